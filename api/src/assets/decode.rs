//! Decodes one image file.

use std::io::Cursor;
use std::panic::catch_unwind;
use std::path::Path;

use b3d_render::Color;
use basisu::{DecodeFlags, SourceFormat, TargetFormat, Transcoder};
use image::metadata::Orientation;
use image::{DynamicImage, ImageBuffer, ImageDecoder, ImageFormat, ImageReader, Luma, Rgb, RgbaImage};

use super::memory::require_memory;
use super::{Pixels, Result};
use crate::limits::MAX_SIDE;

/// The most pixels in an image file: 8192 × 8192. A few bytes of header can claim any number.
const MAX_DECODED: u64 = 1 << 26;
/// What a decoder may need for a pixel besides the result, in bytes.
pub(super) const SCRATCH_BYTES: u64 = 12;
const NOT_BASIS: &str = "it is a KTX2 file that holds neither ETC1S nor UASTC";
const KTX2_SIGNATURE: &[u8] = b"\xabKTX 20\xbb";

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Format {
    Raster(ImageFormat),
    Ktx2,
}

/// Where a texture's alpha comes from.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct AlphaSource {
    /// Whether a file with no alpha takes it from the mean of its red, green and blue.
    pub brightness: bool,
    /// Whether pure black is transparent.
    pub masks_black: bool,
}

#[derive(Clone, Copy, Default)]
pub(super) struct DecodeOptions {
    /// Whether to apply a camera's Exif orientation. A model's texture coordinates are for the pixels as they are stored.
    pub upright: bool,
    pub alpha: AlphaSource,
}

/// By the signature in the bytes. TGA has none, and is recognised by the extension of `path`.
pub(super) fn detect_format(bytes: &[u8], path: Option<&Path>) -> Result<Format> {
    if bytes.starts_with(KTX2_SIGNATURE) {
        return Ok(Format::Ktx2);
    }
    let format = image::guess_format(bytes).ok().or_else(|| ImageFormat::from_path(path?).ok());
    let format = format.filter(ImageFormat::reading_enabled).map(Format::Raster);
    Ok(format.ok_or("it is not a PNG, JPEG, WebP, KTX2, BMP, TGA or Radiance HDR image")?)
}

/// The number of pixels that [`decode`] will allocate, from the header alone. It rejects an image that is empty or too large.
pub(super) fn pixel_count(bytes: &[u8], format: Format) -> Result<u64> {
    let (width, height) = match format {
        Format::Raster(format) => raster_decoder(bytes, format)?.dimensions(),
        Format::Ktx2 => ktx2_size(bytes)?,
    };
    let count = u64::from(width) * u64::from(height);
    if count == 0 || count > MAX_DECODED || width.max(height) > MAX_SIDE {
        return Err(format!(
            "it is {width} × {height}; an image has 1 to {MAX_SIDE} pixels a side, and {MAX_DECODED} in all"
        ));
    }
    Ok(count)
}

pub(super) fn decode(bytes: &[u8], format: Format, options: DecodeOptions) -> Result<Pixels> {
    require_memory(pixel_count(bytes, format)? * (4 + SCRATCH_BYTES))?;
    let (mut pixels, has_alpha) = match format {
        Format::Raster(format) => decode_raster(bytes, format, options.upright)?,
        // The transcoder can panic on a damaged file.
        Format::Ktx2 => catch_unwind(|| decode_ktx2(bytes)).map_err(|_| "it is damaged")??,
    };
    if options.alpha.brightness && !has_alpha {
        for [r, g, b, alpha] in pixels.rgba.as_chunks_mut().0 {
            *alpha = ((u16::from(*r) + u16::from(*g) + u16::from(*b)) / 3) as u8;
        }
    }
    if options.alpha.masks_black {
        mask_black(&mut pixels.rgba);
    }
    // Found now, since this may be another thread.
    pixels.digest();
    Ok(pixels)
}

/// Makes pure black transparent.
pub(crate) fn mask_black(rgba: &mut [u8]) {
    rgba.as_chunks_mut::<4>()
        .0
        .iter_mut()
        .filter(|pixel| pixel[..3] == [0; 3])
        .for_each(|pixel| pixel[3] = 0);
}

fn raster_decoder(bytes: &[u8], format: ImageFormat) -> Result<impl ImageDecoder> {
    ImageReader::with_format(Cursor::new(bytes), format).into_decoder().map_err(|error| error.to_string())
}

/// The brightness of each pixel of an upright image, in 16 bits whatever the file has. That of a colour is the mean of its channels.
pub(super) fn decode_brightness(bytes: &[u8], format: Format) -> Result<ImageBuffer<Luma<u16>, Vec<u16>>> {
    require_memory(pixel_count(bytes, format)? * (8 + SCRATCH_BYTES))?;
    let decoded = match format {
        Format::Raster(format) => decode_image(bytes, format, true)?,
        Format::Ktx2 => {
            let Pixels { width, height, rgba, .. } = decode(bytes, format, DecodeOptions::default())?;
            RgbaImage::from_raw(width, height, rgba).ok_or("it is damaged")?.into()
        }
    };
    if !decoded.color().has_color() {
        return Ok(decoded.into_luma16());
    }
    let colors = decoded.into_rgb16();
    let mean = |x, y| Luma([(colors[(x, y)].0.map(u32::from).iter().sum::<u32>() / 3) as u16]);
    Ok(ImageBuffer::from_fn(colors.width(), colors.height(), mean))
}

fn decode_image(bytes: &[u8], format: ImageFormat, upright: bool) -> Result<DynamicImage> {
    if format == ImageFormat::Jpeg && is_cut_short(bytes) {
        return Err("it is cut short".into());
    }
    let mut decoder = raster_decoder(bytes, format)?;
    let orientation = decoder.orientation().ok().filter(|_| upright).unwrap_or(Orientation::NoTransforms);
    let mut decoded = DynamicImage::from_decoder(decoder).map_err(|error| error.to_string())?;
    decoded.apply_orientation(orientation);
    Ok(decoded)
}

/// Also returns whether the file has alpha.
fn decode_raster(bytes: &[u8], format: ImageFormat, upright: bool) -> Result<(Pixels, bool)> {
    let decoded = decode_image(bytes, format, upright)?;
    if let DynamicImage::ImageRgb32F(light) = &decoded {
        let colors = || light.pixels().map(|&Rgb([r, g, b])| Color::linear(r, g, b));
        let mut pixels =
            Pixels::new(light.width(), light.height(), colors().flat_map(Color::to_srgb).collect());
        pixels.hdr = Some(colors().flat_map(Color::to_hdr_texel).collect());
        return Ok((pixels, false));
    }
    let mut has_alpha = decoded.color().has_alpha();
    let mut rgba = decoded.into_rgba8();
    // Old tools leave the fourth byte at zero when they mean no alpha.
    if matches!(format, ImageFormat::Bmp | ImageFormat::Tga) && rgba.pixels().all(|pixel| pixel[3] == 0) {
        rgba.pixels_mut().for_each(|pixel| pixel[3] = u8::MAX);
        has_alpha = false;
    }
    Ok((Pixels::new(rgba.width(), rgba.height(), rgba.into_raw()), has_alpha))
}

/// Whether a JPEG ends before its end-of-image marker, which the decoder would hide by filling the rest with grey.
fn is_cut_short(mut jpeg: &[u8]) -> bool {
    loop {
        jpeg = match jpeg {
            [0xff, 0xd9, ..] => return false,
            // A segment with a length is skipped whole, since a thumbnail in it has an end of its own.
            [0xff, 0xc0..=0xcf | 0xda..=0xfe, high, low, ..] => {
                jpeg.get(2 + usize::from(u16::from_be_bytes([*high, *low]))..).unwrap_or_default()
            }
            [_, rest @ ..] => rest,
            [] => return true,
        };
    }
}

/// The transcoder allocates by the header's lengths, so those are checked here too.
fn ktx2_size(bytes: &[u8]) -> Result<(u32, u32)> {
    // Offsets from the KTX 2.0 specification.
    const WIDTH: usize = 20;
    const HEIGHT: usize = 24;
    const FIRST_LEVEL_UNCOMPRESSED_LENGTH: usize = 96;
    const BLOCK_BYTES: u64 = 16;
    /// The offsets and lengths of the sections, each with its size: the descriptor, the keys, the global data and the first level.
    const SECTIONS: [(usize, usize); 4] = [(48, 4), (56, 4), (64, 8), (80, 8)];
    const SUPERCOMPRESSION: usize = 44;
    const ZSTANDARD: u64 = 2;
    let field = |offset: usize, size: usize| {
        let field = bytes.get(offset..offset + size).ok_or("it is cut short")?;
        Result::Ok(field.iter().rev().fold(0, |value, &byte| value << 8 | u64::from(byte)))
    };
    for (offset, size) in SECTIONS {
        if field(offset, size)?.saturating_add(field(offset + size, size)?) > bytes.len() as u64 {
            return Err("it is cut short".into());
        }
    }
    if field(SUPERCOMPRESSION, 4)? > ZSTANDARD {
        return Err(NOT_BASIS.into());
    }
    let (width, height) = (field(WIDTH, 4)?, field(HEIGHT, 4)?);
    if field(FIRST_LEVEL_UNCOMPRESSED_LENGTH, 8)? / BLOCK_BYTES > width.div_ceil(4) * height.div_ceil(4) {
        return Err(
            "it is damaged, or is not one Basis Universal picture: it has more data than pixels".into()
        );
    }
    Ok((width as u32, height as u32))
}

/// Only the largest level is read, since the renderer makes its own mipmaps.
fn decode_ktx2(bytes: &[u8]) -> Result<(Pixels, bool)> {
    let damaged = |error| format!("it is damaged, or is not Basis Universal: {error:?}");
    let transcoder = Transcoder::new(bytes).map_err(damaged)?;
    if !matches!(transcoder.source_format(), SourceFormat::Etc1s | SourceFormat::UastcLdr) {
        return Err(NOT_BASIS.into());
    }
    let (width, height) = transcoder.base_dimensions();
    let rgba = transcoder.transcode(0, TargetFormat::Rgba32, DecodeFlags::NONE).map_err(damaged)?;
    Ok((Pixels::new(width, height, rgba), transcoder.has_alpha()))
}
