//! How surfaces look, and how their textures are read.

use crate::{Color, TextureId};

/// The look of one [`Part`](crate::Part) of a mesh. The default is white, lit and one-sided.
///
/// A surface's colour is the product of `base_color`, the texture, the vertex colour and the instance's
/// colour.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Material {
    /// The surface's own colour.
    pub base_color: Color,
    /// The colour texture, unless the instance has one of its own.
    pub texture: Option<TextureId>,
    /// Whether the backs of triangles are drawn too.
    pub two_sided: bool,
    /// Whether lights are ignored, so that the colour reaches the screen as it is.
    pub unlit: bool,
}

impl Default for Material {
    fn default() -> Self {
        Self { base_color: Color::WHITE, texture: None, two_sided: false, unlit: false }
    }
}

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

/// How a texture is read between its texels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Filter {
    /// Blended, and anisotropic where the GPU can.
    #[default]
    Linear,
    /// The nearest texel, for pixel art. Distant surfaces still use the mipmaps.
    Nearest,
}

/// How a texture is read. The default repeats and blends.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Sampler {
    /// Wrapping across.
    pub wrap_u: Wrap,
    /// Wrapping down.
    pub wrap_v: Wrap,
    /// Filtering.
    pub filter: Filter,
}

impl Sampler {
    /// A sampler with these settings.
    pub const fn new(wrap_u: Wrap, wrap_v: Wrap, filter: Filter) -> Self {
        Self { wrap_u, wrap_v, filter }
    }
}
