//! Hills, lakes and the sky. The water lies at a height of 0.

use b3d_api::*;
use common::art::{blend, grid, noise, paint};

/// The colour of the fog, and of the sky at the horizon.
pub const HAZE: Vec3 = Vec3::new(184.0, 206.0, 230.0);
pub const ZENITH: Vec3 = Vec3::new(74.0, 132.0, 208.0);
const SAND: Vec3 = Vec3::new(206.0, 186.0, 138.0);
const GRASS: Vec3 = Vec3::new(104.0, 134.0, 52.0);
const BRACKEN: Vec3 = Vec3::new(158.0, 142.0, 62.0);
const DEEP_WATER: Vec3 = Vec3::new(36.0, 108.0, 156.0);
const SHALLOW_WATER: Vec3 = Vec3::new(84.0, 172.0, 178.0);

/// The land for each tree, in square metres.
const ROOM: f32 = 36.0;
/// The least half-side, which leaves room to fly, in metres.
const LEAST_HALF_SIDE: f32 = 900.0;
/// The quads along a side of the terrain, and the texels along a side of its colours.
const CELLS: i32 = 256;
const TEXELS: i32 = 1024;

/// Rolling hills, with a lake in the valley at the origin.
pub fn height(x: f32, z: f32) -> f32 {
    let octave = |length: f32| noise(x / length + 3.7, z / length + 1.3) - 0.5;
    let hills = 34.0 + 90.0 * octave(330.0) + 30.0 * octave(130.0) + 7.0 * octave(48.0);
    let valley = (-(x * x / 1.1e4 + z * z / 2.2e4)).exp();
    hills + (-9.0 + 22.0 * octave(55.0) - hills) * valley
}

/// How thickly trees stand, from 0 in a meadow or on the shore to 1.
pub fn cover(x: f32, z: f32) -> f32 {
    let inland = ((height(x, z) - 1.5) / 2.0).clamp(0.0, 1.0);
    inland * (8.0 * (noise(x / 60.0, z / 60.0) - 0.12)).clamp(0.02, 1.0)
}

pub struct Land {
    /// In metres.
    pub half_side: f32,
}

impl Land {
    pub fn new(trees: usize) -> Self {
        let half_side = (0.5 * (ROOM * trees as f32).sqrt()).max(LEAST_HALF_SIDE);
        let across = |share: f32| half_side * (2.0 * share - 1.0);
        let ground = grid(CELLS, |u, v| Vec3::new(across(u), height(across(u), across(v)), across(v)));
        let colors = paint(TEXELS, |u, v| {
            let (x, z) = (across(u), across(v));
            let growth =
                blend(GRASS, BRACKEN, noise(x / 25.0, z / 25.0)) * (0.9 + 0.2 * noise(x / 4.0, z / 4.0));
            blend(SAND, growth, height(x, z) - 0.8).extend(1.0)
        });
        b3d_set_entity_texture(ground, colors);
        b3d_set_entity_surface(ground, 0.0, 1.0);

        let water = grid(1, |u, v| Vec3::new(across(u), 0.0, across(v)));
        let depths = paint(TEXELS / 2, |u, v| {
            blend(SHALLOW_WATER, DEEP_WATER, height(across(u), across(v)) / -7.0).extend(1.0)
        });
        b3d_set_entity_texture(water, depths);
        b3d_set_entity_surface(water, 0.0, 0.1);
        b3d_set_entity_fx(water, FX_NO_SHADOW);
        Self { half_side }
    }

    /// The height of the terrain's triangles, which only approximate [`height`].
    pub fn surface(&self, x: f32, z: f32) -> f32 {
        let step = 2.0 * self.half_side / CELLS as f32;
        let (u, v) = ((x / step).rem_euclid(1.0), (z / step).rem_euclid(1.0));
        let corner = |right: f32, up: f32| height(x + step * (right - u), z + step * (up - v));
        let between = if u > v { corner(1.0, 0.0) } else { corner(0.0, 1.0) };
        (1.0 - u.max(v)) * corner(0.0, 0.0) + (u - v).abs() * between + u.min(v) * corner(1.0, 1.0)
    }
}
