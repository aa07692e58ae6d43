//! How textures are read.

/// What a texture shows outside 0..1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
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
    pub filter: Filter,
    /// Filtering where texels are smaller than pixels.
    pub min_filter: Filter,
    /// Filtering between mipmaps. With `None`, the texture has none.
    pub mip_filter: Option<Filter>,
}

impl Sampler {
    /// A sampler with one filter near and far, and blended mipmaps.
    pub const fn new(wrap_u: Wrap, wrap_v: Wrap, filter: Filter) -> Self {
        Self { wrap_u, wrap_v, filter, min_filter: filter, mip_filter: Some(Filter::Linear) }
    }
}

impl Default for Sampler {
    fn default() -> Self {
        Self::new(Wrap::Repeat, Wrap::Repeat, Filter::Linear)
    }
}
