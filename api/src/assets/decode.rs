//! Decodes one image file.

use std::io::Cursor;
use std::path::Path;

use b3d_render::Color;
use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader, Rgb};

use super::file::{self, MAX_FILE_BYTES};
use super::{Pixels, Result};
use crate::limits::MAX_SIDE;

/// The most pixels in an image file: 8192 × 8192. A few bytes of header can claim any number.
const MAX_DECODED: u64 = 1 << 26;

impl Pixels {
    pub fn load(path: &Path) -> Result<Self> {
        let bytes = file::read(path, MAX_FILE_BYTES)?;
        decode(&bytes, detect_format(&bytes, Some(path))?)
    }
}

/// By the signature in the bytes. TGA has none, and is recognised by the extension of `path`.
pub(super) fn detect_format(bytes: &[u8], path: Option<&Path>) -> Result<ImageFormat> {
    let format = image::guess_format(bytes).ok().or_else(|| ImageFormat::from_path(path?).ok());
    Ok(format
        .filter(ImageFormat::reading_enabled)
        .ok_or("it is not a PNG, JPEG, BMP, TGA or Radiance HDR image")?)
}

/// The number of pixels that [`decode`] will allocate, from the header alone.
pub(super) fn pixel_count(bytes: &[u8], format: ImageFormat) -> Result<u64> {
    let (width, height) = read_header(bytes, format)?.dimensions();
    Ok(u64::from(width) * u64::from(height))
}

pub(super) fn decode(bytes: &[u8], format: ImageFormat) -> Result<Pixels> {
    let decoder = read_header(bytes, format)?;
    let decoded = DynamicImage::from_decoder(decoder).map_err(|error| error.to_string())?;
    if let DynamicImage::ImageRgb32F(light) = &decoded {
        let colors = || light.pixels().map(|&Rgb([r, g, b])| Color::linear(r, g, b));
        let mut pixels =
            Pixels::new(light.width(), light.height(), colors().flat_map(Color::to_srgb).collect());
        pixels.hdr = Some(colors().flat_map(Color::to_hdr_texel).collect());
        return Ok(pixels);
    }
    let mut rgba = decoded.into_rgba8();
    // Old tools leave the fourth byte at zero when they mean no alpha.
    if matches!(format, ImageFormat::Bmp | ImageFormat::Tga) && rgba.pixels().all(|pixel| pixel[3] == 0) {
        rgba.pixels_mut().for_each(|pixel| pixel[3] = u8::MAX);
    }
    Ok(Pixels::new(rgba.width(), rgba.height(), rgba.into_raw()))
}

/// Rejects an image that is empty or too large.
fn read_header(bytes: &[u8], format: ImageFormat) -> Result<impl ImageDecoder> {
    let reader = ImageReader::with_format(Cursor::new(bytes), format);
    let decoder = reader.into_decoder().map_err(|error| error.to_string())?;
    let (width, height) = decoder.dimensions();
    let count = u64::from(width) * u64::from(height);
    if count == 0 || count > MAX_DECODED || width.max(height) > MAX_SIDE {
        return Err(format!(
            "it is {width} × {height}; an image has 1 to {MAX_SIDE} pixels a side, and {MAX_DECODED} in all"
        ));
    }
    Ok(decoder)
}
