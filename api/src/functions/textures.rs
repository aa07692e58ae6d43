//! Images, from files or from code, for meshes, billboards and the overlay.
//!
//! A texture needs no graphics, has mipmaps, and outlasts [`b3d_clear_world`](crate::b3d_clear_world). Its sides are
//! 1 to 16,384 pixels. It repeats, unless it was given a flag that clamps it.
//!
//! ```
//! use b3d_api::*;
//!
//! let (dark, light) = ([40, 110, 50, 255], [60, 150, 70, 255]);
//! let lawn = b3d_create_cube();
//! b3d_set_entity_texture(lawn, b3d_create_texture_with_flags(2, 1, [dark, light].as_flattened(), TEXTURE_NEAREST));
//! b3d_set_entity_uv(lawn, 8.0, 1.0, 0.0, 0.0);
//! ```

use std::ops::Range;
use std::path::Path;
use std::rc::Rc;

use b3d_render::{Filter, Sampler, Wrap};

use crate::assets::{AlphaSource, Asset, AssetKind, ColorSpace, Image, Pixels, mask_black};
use crate::check;
use crate::engine::{Engine, call};
use crate::error::{Fault, Outcome};
use crate::handle::Texture;

/// A flag of [`b3d_load_texture`]: a file that has no alpha takes it from its brightness, as for smoke or a flare on black.
pub const TEXTURE_ALPHA: i32 = 2;
/// A flag of [`b3d_load_texture`]: pure black is transparent.
pub const TEXTURE_MASKED: i32 = 4;
/// A flag of [`b3d_load_texture`]: the texture does not repeat across.
pub const TEXTURE_CLAMP_U: i32 = 16;
/// A flag of [`b3d_load_texture`]: the texture does not repeat down.
pub const TEXTURE_CLAMP_V: i32 = 32;
/// A flag of [`b3d_load_texture`]: pixels are not blended, for pixel art.
pub const TEXTURE_NEAREST: i32 = 1024;
/// A flag of [`b3d_load_texture`]: the bytes are numbers and not sRGB colours, for a [shader](crate::b3d_set_shader_texture) that
/// reads noise, heights or normals. [Maps](crate::b3d_set_entity_map) need no flag.
pub const TEXTURE_DATA: i32 = 4096;
/// Blitz3D's flags for colour and mipmaps, both of which every texture has.
const TEXTURE_ALWAYS: i32 = 1 | 8;

pub(super) struct TextureFlags {
    pub alpha: AlphaSource,
    color_space: ColorSpace,
    sampler: Sampler,
}

pub(super) fn texture_flags(flags: i32) -> Outcome<TextureFlags> {
    let known = TEXTURE_ALWAYS
        | TEXTURE_ALPHA
        | TEXTURE_MASKED
        | TEXTURE_CLAMP_U
        | TEXTURE_CLAMP_V
        | TEXTURE_NEAREST
        | TEXTURE_DATA;
    let flags = check::flags(
        flags,
        known,
        "TEXTURE_ALPHA, TEXTURE_MASKED, TEXTURE_CLAMP_U, TEXTURE_CLAMP_V, TEXTURE_NEAREST or TEXTURE_DATA",
    )?;
    let wrap = |clamp| if flags & clamp == 0 { Wrap::Repeat } else { Wrap::Clamp };
    let filter = if flags & TEXTURE_NEAREST == 0 { Filter::Linear } else { Filter::Nearest };
    let color_space = if flags & TEXTURE_DATA == 0 { ColorSpace::Srgb } else { ColorSpace::Linear };
    let alpha =
        AlphaSource { brightness: flags & TEXTURE_ALPHA != 0, masks_black: flags & TEXTURE_MASKED != 0 };
    Ok(TextureFlags {
        alpha,
        color_space,
        sampler: Sampler::new(wrap(TEXTURE_CLAMP_U), wrap(TEXTURE_CLAMP_V), filter),
    })
}

fn pixels(width: i32, height: i32, rgba: &[u8]) -> Outcome<Pixels> {
    let [width, height] = check::sides(width, height)?;
    check_length(width, height, rgba).map(|()| Pixels::new(width, height, rgba.to_vec()))
}

fn check_length(width: u32, height: u32, rgba: &[u8]) -> Outcome {
    let needed = 4 * width as usize * height as usize;
    if rgba.len() != needed {
        let reason = format!("{width} × {height} pixels take {needed} bytes, not {}", rgba.len());
        return Err(Fault::argument("rgba", reason));
    }
    Ok(())
}

fn create(engine: &mut Engine, mut pixels: Pixels, flags: TextureFlags) -> Outcome<Texture> {
    if flags.alpha.masks_black {
        mask_black(&mut pixels.rgba);
    }
    register_image(engine, Image::new(pixels, flags.color_space, flags.sampler))
}

fn register_image(engine: &mut Engine, image: Rc<Image>) -> Outcome<Texture> {
    Texture::next().inspect(|&texture| _ = engine.textures.insert(texture, image))
}

/// Loads a PNG, JPEG, WebP, KTX2, BMP, TGA or Radiance HDR file, upright and with mipmaps. `flags` is 0, or any of `TEXTURE_*` together.
///
/// An HDR file keeps its full brightness, and has no mipmaps, as a sky, as a light or emissive map and in a shader. Elsewhere it is clipped.
///
/// Blitz3D's flags 1 and 8 are accepted too, and change nothing. It returns a null texture for any other flag, and
/// for a file that is missing, damaged or of more than 2²⁶ pixels; [`checked`](Texture::checked) gives the cause.
#[doc(alias("b3dLoadTexture", "LoadTexture", "LoadImage"))]
#[track_caller]
pub fn b3d_load_texture(path: impl AsRef<Path>, flags: i32) -> Texture {
    let path = path.as_ref();
    call("b3d_load_texture", |engine| {
        let TextureFlags { alpha, color_space, sampler } = texture_flags(flags)?;
        let Asset::Pixels(pixels) = super::files::load(engine, path, AssetKind::Texture(alpha))? else {
            unreachable!("an asset is of its kind")
        };
        let image = Image::new(pixels, color_space, sampler);
        engine.assets.share(&image);
        register_image(engine, image)
    })
}

/// Makes a texture from four bytes a pixel (sRGB red, green and blue, then alpha), row by row from
/// the top left.
///
/// It fails unless each side is from 1 to 16,384, and `rgba` has exactly that many bytes.
#[doc(alias("b3dCreateTexture", "CreateTexture"))]
#[track_caller]
pub fn b3d_create_texture(width: i32, height: i32, rgba: &[u8]) -> Texture {
    call("b3d_create_texture", |engine| create(engine, pixels(width, height, rgba)?, texture_flags(0)?))
}

/// Like [`b3d_create_texture`], with the `flags` of [`b3d_load_texture`].
#[doc(alias = "b3dCreateTextureWithFlags")]
#[track_caller]
pub fn b3d_create_texture_with_flags(width: i32, height: i32, rgba: &[u8], flags: i32) -> Texture {
    call("b3d_create_texture_with_flags", |engine| {
        create(engine, pixels(width, height, rgba)?, texture_flags(flags)?)
    })
}

/// Makes a black texture for [cameras to draw on](crate::b3d_set_camera_target). It does not repeat, and is otherwise used like any other.
///
/// Its picture is on the GPU, and is lost when graphics start again. It fails unless each side is from 1 to 16,384.
#[doc(alias = "b3dCreateRenderTexture")]
#[track_caller]
pub fn b3d_create_render_texture(width: i32, height: i32) -> Texture {
    call("b3d_create_render_texture", |engine| {
        let [width, height] = check::sides(width, height)?;
        register_image(
            engine,
            Image::target(width, height, Sampler::new(Wrap::Clamp, Wrap::Clamp, Filter::Linear)),
        )
    })
}

/// Frees a texture's handle. Entities that use it keep it, and its memory is freed with the last of them.
#[doc(alias("b3dFreeTexture", "FreeTexture"))]
#[track_caller]
pub fn b3d_free_texture(texture: Texture) {
    call("b3d_free_texture", |engine| {
        engine.textures.remove(&texture).map(drop).ok_or_else(|| texture.unknown("texture"))
    })
}

/// The width and the height of a texture, in pixels.
#[doc(alias("b3dGetTextureSize", "TextureWidth", "TextureHeight"))]
#[track_caller]
pub fn b3d_get_texture_size(texture: Texture) -> (i32, i32) {
    call("b3d_get_texture_size", |engine| {
        image(engine, texture)
            .map(|image| image.pixels())
            .map(|pixels| (pixels.width as i32, pixels.height as i32))
    })
}

/// Replaces a rectangle of a texture's pixels, which are given as for [`b3d_create_texture`]. Everything that uses the texture shows them.
///
/// However many calls change a texture in a frame, it is sent to the GPU once, whole. If it has transparency, the CPU makes its
/// mipmaps again too, so keep such a texture small if it changes in every frame.
///
/// ```
/// use b3d_api::*;
///
/// let map = b3d_create_texture(8, 8, &[0; 256]);
/// b3d_set_texture_pixels(map, 3, 5, 1, 1, &[255, 0, 0, 255]);
/// assert_eq!(b3d_get_texture_pixels(map, 2, 5, 2, 1), [0, 0, 0, 0, 255, 0, 0, 255]);
/// ```
#[doc(alias("b3dSetTexturePixels", "WritePixel"))]
#[track_caller]
pub fn b3d_set_texture_pixels(texture: Texture, x: i32, y: i32, width: i32, height: i32, rgba: &[u8]) {
    call("b3d_set_texture_pixels", |engine| {
        let image = image(engine, texture)?;
        if image.is_target || image.pixels().hdr.is_some() {
            return Err(Fault::argument("texture", "a render texture or an HDR texture cannot be edited"));
        }
        let rows = rows(&image.pixels(), [x, y, width, height])?;
        check_length(width.unsigned_abs(), height.unsigned_abs(), rgba)?;
        unshare(engine, &image);
        engine.edited_textures.entry(texture).or_insert_with(|| (image.clone(), image.pixels().alpha_mode()));
        image.edit(|bytes| {
            rows.zip(rgba.chunks(4 * width as usize)).for_each(|(row, new)| bytes[row].copy_from_slice(new))
        });
        Ok(())
    })
}

/// A rectangle of a texture's pixels, as [`b3d_create_texture`] takes them. For a render texture, it waits for the GPU.
#[doc(alias = "b3dGetTexturePixels")]
#[track_caller]
pub fn b3d_get_texture_pixels(texture: Texture, x: i32, y: i32, width: i32, height: i32) -> Vec<u8> {
    call("b3d_get_texture_pixels", |engine| {
        let image = image(engine, texture)?;
        let pixels = image.pixels();
        let rows = rows(&pixels, [x, y, width, height])?;
        let drawn = engine
            .graphics
            .as_mut()
            .filter(|_| image.is_target)
            .map_or(Ok(None), |graphics| graphics.read_image(&image))?;
        let rgba = drawn.as_ref().map_or(&pixels.rgba[..], |drawn| drawn.rgba());
        Ok(rows.flat_map(|row| &rgba[row]).copied().collect())
    })
}

/// The bytes of each row of a rectangle, which must lie within the pixels.
fn rows(
    pixels: &Pixels,
    [x, y, width, height]: [i32; 4],
) -> Outcome<impl Iterator<Item = Range<usize>> + use<>> {
    let [columns, rows] = [pixels.width, pixels.height].map(u32::cast_signed);
    let (x, y) = (check::within("x", x, 0..=columns - 1)?, check::within("y", y, 0..=rows - 1)?);
    let (width, height) =
        (check::within("width", width, 1..=columns - x)?, check::within("height", height, 1..=rows - y)?);
    Ok((y..y + height)
        .map(move |row| 4 * (row * columns + x) as usize)
        .map(move |start| start..start + 4 * width as usize))
}

pub(super) fn image(engine: &Engine, texture: Texture) -> Outcome<Rc<Image>> {
    engine.textures.get(&texture).cloned().ok_or_else(|| texture.unknown("texture"))
}

/// The handle of an image, or a null one if there is none or it has been freed.
pub(super) fn handle_of(engine: &Engine, image: Option<&Rc<Image>>) -> Texture {
    let found = image.and_then(|image| engine.textures.iter().find(|(_, other)| Rc::ptr_eq(image, other)));
    found.map_or(Texture::NULL, |(&texture, _)| texture)
}

/// For an image that is about to be edited, or whose upload is about to be named where an edit would not update it.
pub(super) fn unshare(engine: &mut Engine, image: &Image) {
    if image.unshare() {
        engine.scene.models.restyle_all();
    }
}
