//! The public types that describe a texture and its sampler.

use std::fmt;

/// An image, borrowed while the renderer copies it.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct Texture<'a> {
    /// The width in texels, from 1 to the adapter's limit, which is at least 4,096.
    pub width: u32,
    /// The height in texels, within the same limits.
    pub height: u32,
    /// Four bytes a texel (red, green, blue and alpha), row by row from the top left.
    pub rgba: &'a [u8],
    /// How it is sampled.
    pub sampler: Sampler,
    /// What the bytes mean.
    pub kind: TextureKind,
}

impl<'a> Texture<'a> {
    /// A texture of sRGB [colours](TextureKind::Color). It is checked when a renderer is given it.
    pub const fn new(width: u32, height: u32, rgba: &'a [u8], sampler: Sampler) -> Self {
        Self { width, height, rgba, sampler, kind: TextureKind::Color }
    }
}

impl fmt::Debug for Texture<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Texture({}×{}, {:?}, {:?})", self.width, self.height, self.kind, self.sampler)
    }
}

/// What the bytes of a [`Texture`] mean.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum TextureKind {
    /// Colours in sRGB.
    #[default]
    Color,
    /// Colours in sRGB, for an image that is cut out or blended by its alpha. Transparent texels take the
    /// colour of their neighbours, so that they leave no fringe. Its mipmaps are made on the CPU, which takes
    /// longer.
    Sprite,
    /// Linear data, with no sRGB decoding: normals, finishes and occlusion.
    Data,
    /// Linear light of any brightness, for a sky or a light map. [`Color::to_hdr_texel`](crate::Color::to_hdr_texel) makes each texel's
    /// bytes. It has no alpha and no mipmaps.
    Hdr,
}

/// What a texture shows outside 0..1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Wrap {
    /// It tiles.
    #[default]
    Repeat,
    /// It tiles, with every other tile reflected.
    Mirror,
    /// The edge texels are repeated.
    Clamp,
}

/// How a texture is filtered between its texels, or between its mipmaps.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Filter {
    /// Linear interpolation.
    #[default]
    Linear,
    /// The nearest one, as for pixel art.
    Nearest,
}

/// How a texture is sampled. The default repeats and is trilinear, and anisotropic where the GPU supports it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Sampler {
    /// Wrapping along U.
    pub wrap_u: Wrap,
    /// Wrapping along V.
    pub wrap_v: Wrap,
    /// Filtering where texels are larger than pixels.
    pub mag_filter: Filter,
    /// Filtering where texels are smaller than pixels.
    pub min_filter: Filter,
    /// Filtering between mipmaps. With `None`, the texture has none.
    pub mip_filter: Option<Filter>,
}

impl Sampler {
    /// A sampler with one filter for magnification and minification, and linear filtering between mipmaps.
    pub const fn new(wrap_u: Wrap, wrap_v: Wrap, filter: Filter) -> Self {
        Self { wrap_u, wrap_v, mag_filter: filter, min_filter: filter, mip_filter: Some(Filter::Linear) }
    }
}

impl Default for Sampler {
    fn default() -> Self {
        Self::new(Wrap::Repeat, Wrap::Repeat, Filter::Linear)
    }
}
