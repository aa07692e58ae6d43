//! Textures as the caller hands them over, and how they are read.

use std::fmt;

/// A picture, borrowed while the renderer copies it.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct Texture<'a> {
    /// The width in texels, from 1 to the adapter's limit, which is at least 4,096.
    pub width: u32,
    /// The height in texels, within the same limits.
    pub height: u32,
    /// Four bytes a texel (red, green, blue and alpha), row by row from the top left.
    pub rgba: &'a [u8],
    /// How it is read.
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
    /// Colours in sRGB, for a picture that is cut out or blended by its alpha. The colour of its clear texels
    /// is dropped, so that it leaves no fringe. Its mipmaps are made on the CPU, which takes longer.
    Sprite,
    /// Numbers that are read as they are: normals, finishes and occlusion.
    Data,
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
    /// Its edge goes on for ever.
    Clamp,
}

/// How a texture is read between its texels, or between its mipmaps.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Filter {
    /// Blended.
    #[default]
    Linear,
    /// The nearest one, as for pixel art.
    Nearest,
}

/// How a texture is read. The default repeats and blends, and is anisotropic where the GPU can be.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Sampler {
    /// Wrapping across.
    pub wrap_u: Wrap,
    /// Wrapping down.
    pub wrap_v: Wrap,
    /// Filtering where texels are larger than pixels.
    pub mag_filter: Filter,
    /// Filtering where texels are smaller than pixels.
    pub min_filter: Filter,
    /// Filtering between mipmaps. With `None`, the texture has none.
    pub mip_filter: Option<Filter>,
}

impl Sampler {
    /// A sampler with one filter near and far, and blended mipmaps.
    pub const fn new(wrap_u: Wrap, wrap_v: Wrap, filter: Filter) -> Self {
        Self { wrap_u, wrap_v, mag_filter: filter, min_filter: filter, mip_filter: Some(Filter::Linear) }
    }
}

impl Default for Sampler {
    fn default() -> Self {
        Self::new(Wrap::Repeat, Wrap::Repeat, Filter::Linear)
    }
}
