//! Emitted light, the maps besides that of colour, and glass.

use b3d_render::Glass;
use glam::Vec3;

use super::{edit, read};
use crate::check;
use crate::engine::call;
use crate::error::Outcome;
use crate::functions::textures::{handle_of, image};
use crate::handle::{Entity, Texture};
use crate::limits::{MAX_COORDINATE, MAX_INTENSITY};
use crate::scene::MapKind;

/// A map whose green multiplies the roughness, and whose blue multiplies how metallic a surface is. Both are 1 unless
/// [`b3d_set_entity_surface`](super::b3d_set_entity_surface) has set them.
pub const MAP_SURFACE: i32 = 1;
/// A tangent-space normal map, whose green points up in the image, as Blender and glTF have it.
pub const MAP_NORMAL: i32 = 2;
/// A map whose red multiplies the ambient light.
pub const MAP_OCCLUSION: i32 = 3;
/// A map that multiplies the emitted light, which is white unless [`b3d_set_entity_emissive`] has set it.
pub const MAP_EMISSIVE: i32 = 4;
/// Baked light, on the second texture coordinates. It takes the place of the diffuse ambient light, and lights still add to it.
pub const MAP_LIGHT: i32 = 5;

fn map_kind(map: i32) -> Outcome<MapKind> {
    let kinds = [
        (MAP_SURFACE, MapKind::Finish),
        (MAP_NORMAL, MapKind::Normal),
        (MAP_OCCLUSION, MapKind::Occlusion),
        (MAP_EMISSIVE, MapKind::Emissive),
        (MAP_LIGHT, MapKind::Light),
    ];
    check::choice("map", map, &kinds, "MAP_SURFACE, MAP_NORMAL, MAP_OCCLUSION, MAP_EMISSIVE or MAP_LIGHT")
}

/// Makes an entity glow in a colour of 0 to 255, times a `strength` of 0 to 10⁶, in place of its file's colour.
///
/// Any emissive map still multiplies it. It lights nothing else. Above a strength of 1 it [blooms](crate::b3d_set_bloom). A full-bright entity ignores it. Entities that differ
/// in this are not drawn together.
#[doc(alias = "b3dSetEntityEmissive")]
#[track_caller]
pub fn b3d_set_entity_emissive(entity: Entity, r: f32, g: f32, b: f32, strength: f32) {
    call("b3d_set_entity_emissive", |engine| {
        let emissive = (check::color(r, g, b)?, check::within("strength", strength, 0.0..=MAX_INTENSITY)?);
        edit(engine, entity, |material| material.emissive = Some(emissive))
    })
}

/// Undoes [`b3d_set_entity_emissive`].
#[doc(alias = "b3dClearEntityEmissive")]
#[track_caller]
pub fn b3d_clear_entity_emissive(entity: Entity) {
    call("b3d_clear_entity_emissive", |engine| edit(engine, entity, |material| material.emissive = None))
}

/// The colour and the strength that [`b3d_set_entity_emissive`] last set, or zeros.
#[doc(alias = "b3dGetEntityEmissive")]
#[track_caller]
pub fn b3d_get_entity_emissive(entity: Entity) -> (Vec3, f32) {
    read("b3d_get_entity_emissive", entity, |model| model.material().emissive.unwrap_or_default())
}

/// Puts a texture on an entity as one of `MAP_*`, in place of any such map that it had.
///
/// All but a light map follow the entity's [texture coordinates](super::b3d_set_entity_uv). A full-bright entity ignores them all.
#[doc(alias("b3dSetEntityMap", "TextureCoords"))]
#[track_caller]
pub fn b3d_set_entity_map(entity: Entity, map: i32, texture: Texture) {
    call("b3d_set_entity_map", |engine| {
        let (kind, image) = (map_kind(map)?, image(engine, texture)?);
        edit(engine, entity, |material| material.maps[kind as usize] = Some(image.clone()))
    })
}

/// What [`b3d_set_entity_map`] set for one of `MAP_*`. It is null if there is none, or once it has been freed.
#[doc(alias = "b3dGetEntityMap")]
#[track_caller]
pub fn b3d_get_entity_map(entity: Entity, map: i32) -> Texture {
    call("b3d_get_entity_map", |engine| {
        let (kind, node) = (map_kind(map)?, engine.scene.find_model(entity)?);
        Ok(handle_of(engine, engine.scene[node].model().material().maps[kind as usize].as_ref()))
    })
}

/// Undoes [`b3d_set_entity_map`] for one of `MAP_*`.
#[doc(alias = "b3dClearEntityMap")]
#[track_caller]
pub fn b3d_clear_entity_map(entity: Entity, map: i32) {
    call("b3d_clear_entity_map", |engine| {
        map_kind(map).and_then(|kind| edit(engine, entity, |material| material.maps[kind as usize] = None))
    })
}

/// Multiplies an entity's [light map](MAP_LIGHT), by 0 to 10⁶. It starts at 1.
#[doc(alias = "b3dSetEntityLightMapIntensity")]
#[track_caller]
pub fn b3d_set_entity_light_map_intensity(entity: Entity, intensity: f32) {
    call("b3d_set_entity_light_map_intensity", |engine| {
        let intensity = check::within("intensity", intensity, 0.0..=MAX_INTENSITY)?;
        edit(engine, entity, |material| material.light_map_intensity = intensity)
    })
}

/// What [`b3d_set_entity_light_map_intensity`] last set.
#[doc(alias = "b3dGetEntityLightMapIntensity")]
#[track_caller]
pub fn b3d_get_entity_light_map_intensity(entity: Entity) -> f32 {
    read("b3d_get_entity_light_map_intensity", entity, |model| model.material().light_map_intensity)
}

/// Makes an entity glass, which refracts what is behind it, tints that with its colour, and casts no shadow.
///
/// `transmission` is the share of the light that passes, up to 1; at 0, where it starts, the entity is not glass. `index_of_refraction` is
/// from 1 to 3: 1.33 for water, and 1.5 for glass. `thickness` is how far a ray travels in it, in metres. It is polished, unless
/// [`b3d_set_entity_surface`](super::b3d_set_entity_surface) frosts it. A full-bright, added or multiplied entity is never glass.
#[doc(alias = "b3dSetEntityGlass")]
#[track_caller]
pub fn b3d_set_entity_glass(entity: Entity, transmission: f32, index_of_refraction: f32, thickness: f32) {
    call("b3d_set_entity_glass", |engine| {
        if transmission == 0.0 && index_of_refraction.is_finite() && thickness.is_finite() {
            return edit(engine, entity, |material| material.glass = None);
        }
        let mut glass = Glass::new(
            check::within("index_of_refraction", index_of_refraction, 1.0..=3.0)?,
            check::within("thickness", thickness, 0.0..=MAX_COORDINATE)?,
        );
        glass.transmission = check::within("transmission", transmission, 0.0..=1.0)?;
        edit(engine, entity, |material| material.glass = Some(glass))
    })
}

/// The transmission, the index of refraction and the thickness of an entity that is glass.
#[doc(alias = "b3dGetEntityGlass")]
#[track_caller]
pub fn b3d_get_entity_glass(entity: Entity) -> Option<(f32, f32, f32)> {
    read("b3d_get_entity_glass", entity, |model| {
        model.material().glass.map(|it| (it.transmission, it.index_of_refraction, it.thickness))
    })
}
