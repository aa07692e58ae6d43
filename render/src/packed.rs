//! Vertices and lines as the GPU reads them. The public types have no fixed layout, so these may change.

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3, Vec4};

use crate::{Influence, Line, Vertex};

/// `Joint` in `skin.wgsl`.
pub type PackedMatrix = [Vec4; 3];

/// `MeshVertex` in `vertex.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct PackedVertex {
    pub position: Vec3,
    pub normal: Vec3,
    pub uv: Vec2,
    pub color: [f32; 4],
    pub second_uv: Vec2,
}

impl PackedVertex {
    pub fn new(&Vertex { position, normal, uv, color, second_uv, .. }: &Vertex) -> Self {
        Self { position, normal, uv, color: color.to_array(), second_uv }
    }
}

/// The joints and weights of `MeshVertex`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct PackedInfluence {
    pub joints: [u16; 4],
    pub weights: [f32; 4],
    /// One more than the index of its first morph delta among the palettes, or 0.
    pub first_delta: u32,
}

impl PackedInfluence {
    /// The shader reads all four joints, and needs weights that add up to 1. `None` if they cannot.
    pub fn new(&Influence { joints, weights }: &Influence) -> Option<Self> {
        let sum: f32 = weights.iter().sum();
        let used = |slot: usize| if weights[slot] > 0.0 { joints[slot] } else { 0 };
        (sum > 0.0 && sum.is_finite() && weights.iter().all(|&weight| weight >= 0.0)).then(|| Self {
            joints: [0, 1, 2, 3].map(used),
            weights: weights.map(|weight| weight / sum),
            first_delta: 0,
        })
    }
}

/// The inputs of `line_vertex` in `lines.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct PackedLine {
    pub start: Vec3,
    pub end: Vec3,
    pub color: [f32; 4],
}

impl PackedLine {
    pub fn new(&Line { start, end, color }: &Line) -> Self {
        Self { start, end, color: color.to_array() }
    }
}
