//! The layers of a terrain: textures, and the rules that blend them.

use std::f32::consts::FRAC_PI_2;

use glam::Vec4;

use crate::TextureId;
use crate::error::{Result, is_amount, require};

/// The most [layers](TerrainLayer) that a terrain has.
pub const MAX_TERRAIN_LAYERS: usize = 6;
/// The most cells along a side of a terrain. Its heights then fill the largest texture of most adapters.
pub const MAX_TERRAIN_CELLS: u32 = 16_383;

/// The constants of the same names in `terrain.wgsl`.
const LAYER_NORMAL_MAP: u32 = 1;
const LAYER_SPLAT: u32 = 2;
const LAYER_TRIPLANAR: u32 = 4;
const LAYER_COUNT_SHIFT: u32 = 24;
pub(crate) const TERRAIN_HOLES: u32 = 1 << 28;
pub(crate) const TERRAIN_SPLAT_MAP: u32 = 1 << 29;

/// Stands for infinity in a shader, and leaves room for a product of two.
const HUGE: f32 = 1e18;
/// Keeps rounding from speckling a plateau that lies at the end of a band.
const MIN_FADE: f32 = 1e-4;

/// A texture that repeats across a terrain. It covers the layers before it wherever its bands and the splat map all let it.
/// The first layer shows wherever the others do not.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct TerrainLayer {
    /// Its colours. All of a terrain's layers have the sampler of the first.
    pub texture: TextureId,
    /// The length of one repeat, in metres after the instance's scale.
    pub size: f32,
    /// A tangent-space normal map that repeats with it.
    pub normal_map: Option<TextureId>,
    /// The channel of the terrain's splat map that is its share of each point, from 0 for red to 3 for alpha.
    pub splat_channel: Option<u8>,
    /// The heights at which it shows, in the terrain's own space.
    pub heights: Band,
    /// The slopes at which it shows, in radians after the instance's scale. A layer whose least slope is above 0 is
    /// projected along all three axes, so that a cliff does not stretch it.
    pub slopes: Band,
}

/// The values at which a [`TerrainLayer`] shows.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Band {
    /// The least at which it shows in full. It may be infinite.
    pub min: f32,
    /// The greatest, which may be too.
    pub max: f32,
    /// How far beyond those it has faded out.
    pub fade: f32,
}

impl Band {
    /// Every value.
    pub const ALL: Self = Self::new(f32::NEG_INFINITY, f32::INFINITY, 0.0);

    /// A band from `min` to `max`. It is checked when a renderer is given it.
    pub const fn new(min: f32, max: f32, fade: f32) -> Self {
        Self { min, max, fade }
    }

    fn is_valid(self) -> bool {
        self.min <= self.max && is_amount(self.fade)
    }

    fn packed(self, fourth: f32) -> Vec4 {
        Vec4::new(self.min, self.max, self.fade.max(MIN_FADE).recip(), fourth)
            .clamp(Vec4::splat(-HUGE), Vec4::splat(HUGE))
    }
}

impl TerrainLayer {
    /// A layer that shows everywhere.
    pub const fn new(texture: TextureId, size: f32) -> Self {
        Self { texture, size, normal_map: None, splat_channel: None, heights: Band::ALL, slopes: Band::ALL }
    }

    /// In the order of `terrain.wgsl`.
    pub(crate) fn textures(&self) -> [Option<TextureId>; 2] {
        [Some(self.texture), self.normal_map]
    }

    pub(crate) fn check(&self, number: usize) -> Result<()> {
        require!(
            self.size > 0.0 && self.size.is_finite(),
            "the size of layer {number} is not finite and above 0"
        );
        require!(self.splat_channel < Some(4), "the splat channel of layer {number} is not from 0 to 3");
        require!(
            self.heights.is_valid() && self.slopes.is_valid(),
            "a band of layer {number} is not in order, or has a fade that is negative or not finite"
        );
        Ok(())
    }
}

/// `terrain_layers` in `terrain.wgsl`.
pub(crate) fn pack_layers(layers: &[TerrainLayer]) -> [[Vec4; 2]; MAX_TERRAIN_LAYERS] {
    let mut packed = [[Vec4::ZERO; 2]; MAX_TERRAIN_LAYERS];
    for (packed, layer) in packed.iter_mut().zip(layers) {
        // A shader's arc tangent may round to just beyond the range of slopes.
        let Band { min, max, fade } = layer.slopes;
        let slopes =
            Band::new(if min > 0.0 { min } else { -HUGE }, if max < FRAC_PI_2 { max } else { HUGE }, fade);
        *packed = [
            layer.heights.packed(layer.size.recip()),
            slopes.packed(layer.splat_channel.unwrap_or(0).into()),
        ];
    }
    packed
}

/// The bits of `terrain_variant()` that describe layers. `exists` is false for a texture that has been removed.
pub(crate) fn layer_variant(layers: &[TerrainLayer], exists: impl Fn(TextureId) -> bool) -> u32 {
    let bits = |(index, layer): (usize, &TerrainLayer)| {
        let features = [
            (layer.normal_map.is_some_and(&exists), LAYER_NORMAL_MAP),
            (layer.splat_channel.is_some(), LAYER_SPLAT),
            (layer.slopes.min > 0.0, LAYER_TRIPLANAR),
        ];
        features.into_iter().map(|(has, bit)| u32::from(has) * bit).sum::<u32>() << (3 * index)
    };
    layers.iter().enumerate().map(bits).sum::<u32>() | (layers.len() as u32) << LAYER_COUNT_SHIFT
}
