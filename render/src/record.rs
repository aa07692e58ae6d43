//! An instance as the GPU holds it. It is kept in two halves, so that moving it sends only one.

use bytemuck::{Pod, Zeroable};
use glam::{Affine3A, Mat3A, Vec2, Vec3A, Vec4};

use crate::Color;

/// `Placement` in `cull.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Placement {
    /// Each axis, followed by one coordinate of the translation.
    pub axes: [Vec4; 3],
    /// Metallic and roughness, or negative to keep the material's. It is here to fill the last 16 bytes.
    pub finish: Vec2,
    pub batch: u32,
    /// No squared length grows by more than this factor.
    stretch_squared: f32,
}

/// `Paint` in `cull.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Paint {
    pub color: Color,
    pub uv_scale_and_offset: [Vec2; 2],
}

/// `Record` in `cull.wgsl`, and `Instance` in `vertex.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Record {
    pub placement: Placement,
    pub paint: Paint,
}

impl Placement {
    #[inline]
    pub fn set_transform(&mut self, transform: &Affine3A) {
        let (Mat3A { x_axis: x, y_axis: y, z_axis: z }, origin) = (transform.matrix3, transform.translation);
        self.axes = [x.extend(origin.x), y.extend(origin.y), z.extend(origin.z)];
        self.stretch_squared = (x * x + y * y + z * z).element_sum();
    }

    pub fn transform(&self) -> Affine3A {
        let [x, y, z] = self.axes.map(Vec3A::from_vec4);
        Affine3A { matrix3: Mat3A::from_cols(x, y, z), translation: self.axes.map(|axis| axis.w).into() }
    }
}
