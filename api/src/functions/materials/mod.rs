//! The colour, texture, finish and effects of a mesh or a billboard.
//!
//! These modify or override what a model's file says. Colours are sRGB, and are clamped to 0 to 255. The copies of a
//! loaded mesh share all but the tint, unless it was loaded with [`BBR_TEXTURE_UV`](crate::BBR_TEXTURE_UV).
//!
//! Given a pivot, such as the root of a [level or an animated model](crate::b3d_load_anim_mesh), a setter applies to every mesh and billboard
//! that is now below it, and a getter reads the first. It is an error if there is none. Given a mesh, only the order and the view layers
//! apply to what is below it.
//!
//! ```
//! use b3d_api::*;
//!
//! let bottle = b3d_create_cylinder(24);
//! b3d_set_entity_color(bottle, 170.0, 220.0, 255.0);
//! b3d_set_entity_surface(bottle, 0.0, 0.1);
//! b3d_set_entity_glass(bottle, 1.0, 1.5, 0.5);
//! ```

mod maps;
mod order;

use b3d_render::{Blend, Finish};
use glam::{Vec2, Vec3};

pub use self::maps::*;
pub use self::order::*;
use super::textures::image;
use crate::check;
use crate::engine::{Engine, call};
use crate::error::Outcome;
use crate::handle::{Entity, Texture};
use crate::scene::{BaseColor, Effects, MaterialOverrides, Model};

/// A flag of [`b3d_set_entity_fx`]: lights are ignored, and the colour reaches the screen as given.
pub const FX_FULL_BRIGHT: i32 = 1;
/// A flag of [`b3d_set_entity_fx`]: the camera's fog is ignored, as for a sky.
pub const FX_NO_FOG: i32 = 8;
/// A flag of [`b3d_set_entity_fx`]: the backs of triangles are drawn too.
pub const FX_TWO_SIDED: i32 = 16;
/// A flag of [`b3d_set_entity_fx`]: the mesh casts no shadow.
///
/// Nor does a billboard, or a sky: a full-bright mesh that is also two-sided or ignores the fog.
pub const FX_NO_SHADOW: i32 = 256;

/// An entity is mixed with what is behind it by its alpha, as glass and smoke are.
pub const BLEND_ALPHA: i32 = 1;
/// An entity darkens what is behind it, as a stain does.
pub const BLEND_MULTIPLY: i32 = 2;
/// An entity brightens what is behind it, as fire does.
pub const BLEND_ADD: i32 = 3;

const BLENDS: [(i32, Option<Blend>); 4] = [
    (0, None),
    (BLEND_ALPHA, Some(Blend::Alpha)),
    (BLEND_MULTIPLY, Some(Blend::Multiply)),
    (BLEND_ADD, Some(Blend::Add)),
];

pub(super) fn edit(engine: &mut Engine, entity: Entity, change: impl Fn(&mut MaterialOverrides)) -> Outcome {
    engine
        .scene
        .for_each_model(entity, |scene, node| scene.models.edit_material(&mut scene.graph, node, &change))
}

fn edit_base_color(engine: &mut Engine, entity: Entity, change: impl Fn(&mut BaseColor)) -> Outcome {
    engine
        .scene
        .for_each_model(entity, |scene, node| scene.models.edit_base_color(&mut scene.graph, node, &change))
}

#[track_caller]
fn read<T: Default>(function: &'static str, entity: Entity, part: impl FnOnce(&Model) -> T) -> T {
    call(function, |Engine { scene, .. }| Ok(part(scene[scene.find_model(entity)?].model())))
}

/// Puts a texture on a mesh or a billboard, in place of any that it had.
///
/// The texture's alpha is used: one with hard edges is alpha-tested, and one with soft edges is blended.
#[doc(alias("b3dSetEntityTexture", "EntityTexture"))]
#[track_caller]
pub fn b3d_set_entity_texture(entity: Entity, texture: Texture) {
    call("b3d_set_entity_texture", |engine| {
        let image = image(engine, texture)?;
        edit(engine, entity, |material| material.image = Some(image.clone()))
    })
}

/// Undoes [`b3d_set_entity_texture`].
#[doc(alias = "b3dClearEntityTexture")]
#[track_caller]
pub fn b3d_clear_entity_texture(entity: Entity) {
    call("b3d_clear_entity_texture", |engine| edit(engine, entity, |material| material.image = None))
}

/// Sets an entity's colour, 0 to 255, which multiplies its textures and the colours in its file. It starts white.
///
/// Copies may share it, and all else here but the tint: see [`b3d_copy_entity`](crate::b3d_copy_entity).
#[doc(alias("b3dSetEntityColor", "EntityColor"))]
#[track_caller]
pub fn b3d_set_entity_color(entity: Entity, r: f32, g: f32, b: f32) {
    call("b3d_set_entity_color", |engine| {
        let color = check::color(r, g, b)?;
        edit_base_color(engine, entity, |base| base.color = color)
    })
}

/// An entity's colour, 0 to 255, without its tint.
#[doc(alias = "b3dGetEntityColor")]
#[track_caller]
pub fn b3d_get_entity_color(entity: Entity) -> Vec3 {
    read("b3d_get_entity_color", entity, |model| model.base_color().color)
}

/// Multiplies the colour of this entity alone, even if its copies share that colour. It starts white.
#[doc(alias = "b3dSetEntityTint")]
#[track_caller]
pub fn b3d_set_entity_tint(entity: Entity, r: f32, g: f32, b: f32) {
    call("b3d_set_entity_tint", |Engine { scene, .. }| {
        let tint = check::color(r, g, b)?;
        scene.for_each_model(entity, |scene, node| scene.models.edit(&mut scene.graph, node).tint = tint)
    })
}

/// An entity's tint, 0 to 255.
#[doc(alias = "b3dGetEntityTint")]
#[track_caller]
pub fn b3d_get_entity_tint(entity: Entity) -> Vec3 {
    read("b3d_get_entity_tint", entity, |model| model.tint)
}

/// Fades an entity, from 1 for opaque to 0 for invisible. An alpha that overshoots, as a fade easily does, is clamped.
#[doc(alias("b3dSetEntityAlpha", "EntityAlpha"))]
#[track_caller]
pub fn b3d_set_entity_alpha(entity: Entity, alpha: f32) {
    call("b3d_set_entity_alpha", |engine| {
        let alpha = check::finite("alpha", alpha)?.clamp(0.0, 1.0);
        edit_base_color(engine, entity, |base| base.alpha = alpha)
    })
}

/// An entity's alpha, which starts at 1.
#[doc(alias = "b3dGetEntityAlpha")]
#[track_caller]
pub fn b3d_get_entity_alpha(entity: Entity) -> f32 {
    read("b3d_get_entity_alpha", entity, |model| model.base_color().alpha)
}

/// Sets how an entity reflects, in place of what its file says. Both run from 0 to 1: `metallic` from non-metal
/// to bare metal, and `roughness` from polished to matte. A mesh built in code starts at 0 and 0.6.
///
/// A number outside that range is an error.
#[doc(alias("b3dSetEntitySurface", "EntityShininess"))]
#[track_caller]
pub fn b3d_set_entity_surface(entity: Entity, metallic: f32, roughness: f32) {
    call("b3d_set_entity_surface", |engine| {
        let metallic = check::within("metallic", metallic, 0.0..=1.0)?;
        let roughness = check::within("roughness", roughness, 0.0..=1.0)?;
        edit(engine, entity, |material| material.finish = Some(Finish::new(metallic, roughness)))
    })
}

/// Scales an entity's texture coordinates, and then offsets them. A scale of 4 repeats a texture four times.
///
/// The scales start at 1, and the offsets at 0.
#[doc(alias("b3dSetEntityUV", "ScaleTexture", "PositionTexture"))]
#[track_caller]
pub fn b3d_set_entity_uv(entity: Entity, scale_u: f32, scale_v: f32, offset_u: f32, offset_v: f32) {
    call("b3d_set_entity_uv", |engine| {
        let scale = Vec2::new(check::coordinate("scale_u", scale_u)?, check::coordinate("scale_v", scale_v)?);
        let offset =
            Vec2::new(check::coordinate("offset_u", offset_u)?, check::coordinate("offset_v", offset_v)?);
        edit(engine, entity, |material| (material.uv_scale, material.uv_offset) = (scale, offset))
    })
}

/// Sets an entity's effects: 0, or any of `FX_*` together. Any other bit is an error.
///
/// A mesh starts with none, and a billboard with [`FX_FULL_BRIGHT`].
#[doc(alias("b3dSetEntityFX", "EntityFX"))]
#[track_caller]
pub fn b3d_set_entity_fx(entity: Entity, flags: i32) {
    call("b3d_set_entity_fx", |engine| {
        let known = FX_FULL_BRIGHT | FX_NO_FOG | FX_TWO_SIDED | FX_NO_SHADOW;
        let flags = check::flags(flags, known, "FX_FULL_BRIGHT, FX_NO_FOG, FX_TWO_SIDED or FX_NO_SHADOW")?;
        let [full_bright, no_fog, two_sided, no_shadow] =
            [FX_FULL_BRIGHT, FX_NO_FOG, FX_TWO_SIDED, FX_NO_SHADOW].map(|flag| flags & flag != 0);
        edit(engine, entity, |material| {
            material.effects = Effects { full_bright, no_fog, two_sided, no_shadow }
        })
    })
}

/// An entity's `FX_*` flags.
#[doc(alias = "b3dGetEntityFX")]
#[track_caller]
pub fn b3d_get_entity_fx(entity: Entity) -> i32 {
    read("b3d_get_entity_fx", entity, |model| {
        let Effects { full_bright, no_fog, two_sided, no_shadow } = model.material().effects;
        FX_FULL_BRIGHT * i32::from(full_bright)
            + FX_NO_FOG * i32::from(no_fog)
            + FX_TWO_SIDED * i32::from(two_sided)
            + FX_NO_SHADOW * i32::from(no_shadow)
    })
}

/// Sets how an entity is blended with what is behind it: one of `BLEND_*`. At 0, where it starts, its file or its
/// texture decides.
#[doc(alias("b3dSetEntityBlend", "EntityBlend"))]
#[track_caller]
pub fn b3d_set_entity_blend(entity: Entity, blend: i32) {
    call("b3d_set_entity_blend", |engine| {
        let blend = check::choice("blend", blend, &BLENDS, "0, BLEND_ALPHA, BLEND_MULTIPLY or BLEND_ADD")?;
        edit(engine, entity, |material| material.blend = blend)
    })
}

/// What [`b3d_set_entity_blend`] last set.
#[doc(alias = "b3dGetEntityBlend")]
#[track_caller]
pub fn b3d_get_entity_blend(entity: Entity) -> i32 {
    read("b3d_get_entity_blend", entity, |model| check::number_of(model.material().blend, &BLENDS))
}
