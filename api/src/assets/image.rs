//! Pixels for textures.

use std::io::Cursor;
use std::path::Path;
use std::rc::Rc;

use b3d_render::{Sampler, TextureId};
use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader};

use super::{Residence, file};

/// Four bytes a pixel, sRGB, row by row from the top left.
pub(crate) struct Pixels {
    pub width: u32,
    pub height: u32,
    pub rgba: Vec<u8>,
}

impl Pixels {
    /// The longest side of an image, in pixels.
    pub const MAX_SIDE: u32 = 16_384;
    /// The most pixels in an image file: 8192 × 8192. A few bytes of header can claim any number.
    const MAX_DECODED: u64 = 1 << 26;

    pub fn load(path: &Path) -> Result<Self, String> {
        Self::decode(&file::read(path)?, ImageFormat::from_path(path).ok())
    }

    /// Decodes by what the bytes are. TGA has no signature, so `fallback` is what they are said to be.
    pub(super) fn decode(bytes: &[u8], fallback: Option<ImageFormat>) -> Result<Self, String> {
        let format = image::guess_format(bytes).ok().or(fallback).filter(ImageFormat::reading_enabled);
        let format = format.ok_or("it is not a PNG, JPEG, BMP or TGA image")?;
        let reader = ImageReader::with_format(Cursor::new(bytes), format);
        let decoder = reader.into_decoder().map_err(|error| error.to_string())?;
        let (width, height) = decoder.dimensions();
        let count = u64::from(width) * u64::from(height);
        if count == 0 || count > Self::MAX_DECODED || width.max(height) > Self::MAX_SIDE {
            let (side, all) = (Self::MAX_SIDE, Self::MAX_DECODED);
            return Err(format!(
                "it is {width} × {height}; an image has 1 to {side} pixels a side, and {all} in all"
            ));
        }
        let image = DynamicImage::from_decoder(decoder).map_err(|error| error.to_string())?;
        Ok(Self { width, height, rgba: image.into_rgba8().into_raw() })
    }
}

/// Pixels, and the way to read them.
pub(crate) struct Image {
    pub pixels: Rc<Pixels>,
    pub sampler: Sampler,
    pub residence: Residence<TextureId>,
}

impl Image {
    pub fn new(pixels: impl Into<Rc<Pixels>>, sampler: Sampler) -> Rc<Self> {
        Rc::new(Self { pixels: pixels.into(), sampler, residence: Residence::default() })
    }
}
