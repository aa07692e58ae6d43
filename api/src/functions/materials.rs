//! Textures, and the colour and texture that an entity lays over its mesh.

use std::path::Path;
use std::rc::Rc;

use b3d_render::{Filter, Sampler, Wrap};
use glam::{Vec2, Vec3};

use crate::assets::{Image, Pixels};
use crate::check;
use crate::engine::{Engine, call};
use crate::error::{Fault, Outcome};
use crate::handle::{Entity, Texture};
use crate::scene::{Material, Scene};

/// A flag of [`b3d_load_texture`]: the texture does not repeat across.
pub const TEXTURE_CLAMP_U: i32 = 16;
/// A flag of [`b3d_load_texture`]: the texture does not repeat down.
pub const TEXTURE_CLAMP_V: i32 = 32;
/// A flag of [`b3d_load_texture`]: pixels are not blended, for pixel art.
pub const TEXTURE_NEAREST: i32 = 1024;
/// Blitz3D's flags for colour, alpha and mipmaps, all of which every texture keeps.
const TEXTURE_ALWAYS: i32 = 1 | 2 | 8;

/// A flag of [`b3d_set_entity_fx`]: lights are ignored, and the colour reaches the screen as given.
pub const FX_FULL_BRIGHT: i32 = 1;
/// A flag of [`b3d_set_entity_fx`]: the backs of triangles are drawn too.
pub const FX_TWO_SIDED: i32 = 16;

fn register(engine: &mut Engine, pixels: Pixels, sampler: Sampler) -> Outcome<Texture> {
    let texture = Texture::next()?;
    engine.textures.insert(texture, Image::new(pixels, sampler));
    Ok(texture)
}

/// Loads a PNG, JPEG, BMP or TGA file, with mipmaps. `flags` is 0, or any of `TEXTURE_*` together.
#[doc(alias("b3dLoadTexture", "LoadTexture"))]
#[track_caller]
pub fn b3d_load_texture(path: impl AsRef<Path>, flags: i32) -> Texture {
    let path = path.as_ref();
    call("b3d_load_texture", |engine| {
        let known = TEXTURE_ALWAYS | TEXTURE_CLAMP_U | TEXTURE_CLAMP_V | TEXTURE_NEAREST;
        let flags = check::flags(flags, known, "TEXTURE_CLAMP_U, TEXTURE_CLAMP_V or TEXTURE_NEAREST")?;
        let wrap = |clamp| if flags & clamp == 0 { Wrap::Repeat } else { Wrap::Clamp };
        let filter = if flags & TEXTURE_NEAREST == 0 { Filter::Linear } else { Filter::Nearest };
        let pixels = Pixels::load(path).map_err(|cause| Fault::unreadable(path, cause))?;
        register(engine, pixels, Sampler::new(wrap(TEXTURE_CLAMP_U), wrap(TEXTURE_CLAMP_V), filter))
    })
}

/// Makes a texture from four bytes a pixel (sRGB red, green and blue, then alpha), row by row from
/// the top left.
#[doc(alias("b3dCreateTexture", "CreateTexture"))]
#[track_caller]
pub fn b3d_create_texture(width: i32, height: i32, rgba: &[u8]) -> Texture {
    call("b3d_create_texture", |engine| {
        let side =
            |name, pixels| check::within(name, pixels, 1..=Pixels::MAX_SIDE as i32).map(i32::unsigned_abs);
        let (width, height) = (side("width", width)?, side("height", height)?);
        let needed = 4 * width as usize * height as usize;
        if rgba.len() != needed {
            let reason = format!("{width} × {height} pixels take {needed} bytes, not {}", rgba.len());
            return Err(Fault::argument("rgba", reason));
        }
        register(engine, Pixels { width, height, rgba: rgba.to_vec() }, Sampler::default())
    })
}

/// Frees a texture's handle. Entities that wear it keep it, and its memory goes with the last of them.
#[doc(alias("b3dFreeTexture", "FreeTexture"))]
#[track_caller]
pub fn b3d_free_texture(texture: Texture) {
    call("b3d_free_texture", |engine| {
        engine.textures.remove(&texture).map(drop).ok_or_else(|| texture.unknown("texture"))
    })
}

fn edit(scene: &mut Scene, entity: Entity, change: impl FnOnce(&mut Material)) -> Outcome {
    scene.edit_material(scene.find_model("entity", entity)?, change);
    Ok(())
}

/// Puts a texture on a mesh, in place of any that its file gave it.
#[doc(alias("b3dSetEntityTexture", "EntityTexture"))]
#[track_caller]
pub fn b3d_set_entity_texture(entity: Entity, texture: Texture) {
    call("b3d_set_entity_texture", |Engine { scene, textures, .. }| {
        let image = textures.get(&texture).ok_or_else(|| texture.unknown("texture"))?;
        edit(scene, entity, |material| material.image = Some(Rc::clone(image)))
    })
}

/// Undoes [`b3d_set_entity_texture`].
#[doc(alias = "b3dClearEntityTexture")]
#[track_caller]
pub fn b3d_clear_entity_texture(entity: Entity) {
    call("b3d_clear_entity_texture", |engine| {
        edit(&mut engine.scene, entity, |material| material.image = None)
    })
}

/// Sets a mesh's colour, which multiplies its textures and the colours in its file. It starts white.
///
/// Copies may share it: see [`b3d_copy_entity`](crate::b3d_copy_entity).
#[doc(alias("b3dSetEntityColor", "EntityColor"))]
#[track_caller]
pub fn b3d_set_entity_color(entity: Entity, r: f32, g: f32, b: f32) {
    call("b3d_set_entity_color", |engine| {
        let color = check::color(r, g, b)?;
        edit(&mut engine.scene, entity, |material| material.color = color)
    })
}

/// A mesh's colour, without its tint.
#[doc(alias = "b3dGetEntityColor")]
#[track_caller]
pub fn b3d_get_entity_color(entity: Entity) -> Vec3 {
    call("b3d_get_entity_color", |Engine { scene, .. }| {
        Ok(scene.model(scene.find_model("entity", entity)?).material.borrow().color)
    })
}

/// Multiplies the colour of this entity alone, even if its copies share that colour. It starts white.
#[doc(alias = "b3dSetEntityTint")]
#[track_caller]
pub fn b3d_set_entity_tint(entity: Entity, r: f32, g: f32, b: f32) {
    call("b3d_set_entity_tint", |Engine { scene, .. }| {
        scene.set_tint(scene.find_model("entity", entity)?, check::color(r, g, b)?);
        Ok(())
    })
}

/// A mesh's tint.
#[doc(alias = "b3dGetEntityTint")]
#[track_caller]
pub fn b3d_get_entity_tint(entity: Entity) -> Vec3 {
    call("b3d_get_entity_tint", |Engine { scene, .. }| {
        Ok(scene.model(scene.find_model("entity", entity)?).tint)
    })
}

/// Scales a mesh's texture coordinates, and then offsets them. A scale of 4 repeats a texture four times.
#[doc(alias("b3dSetEntityUV", "ScaleTexture", "PositionTexture"))]
#[track_caller]
pub fn b3d_set_entity_uv(entity: Entity, scale_u: f32, scale_v: f32, offset_u: f32, offset_v: f32) {
    call("b3d_set_entity_uv", |engine| {
        let scale = Vec2::new(check::coordinate("scale_u", scale_u)?, check::coordinate("scale_v", scale_v)?);
        let offset =
            Vec2::new(check::coordinate("offset_u", offset_u)?, check::coordinate("offset_v", offset_v)?);
        edit(&mut engine.scene, entity, |material| (material.uv_scale, material.uv_offset) = (scale, offset))
    })
}

/// Sets a mesh's effects: 0, or any of `FX_*` together.
#[doc(alias("b3dSetEntityFX", "EntityFX"))]
#[track_caller]
pub fn b3d_set_entity_fx(entity: Entity, flags: i32) {
    call("b3d_set_entity_fx", |engine| {
        let flags = check::flags(flags, FX_FULL_BRIGHT | FX_TWO_SIDED, "FX_FULL_BRIGHT or FX_TWO_SIDED")?;
        edit(&mut engine.scene, entity, |material| {
            material.full_bright = flags & FX_FULL_BRIGHT != 0;
            material.two_sided = flags & FX_TWO_SIDED != 0;
        })
    })
}
