//! Four vectors in structure-of-arrays form, for testing four boxes or triangles at once.

use std::ops::Sub;

use glam::{Mat3A, Vec3A, Vec4};
use serde::{Deserialize, Serialize};

/// Their X, Y and Z.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Vec3x4(pub [Vec4; 3]);

impl Vec3x4 {
    #[inline(always)]
    pub fn splat(vector: Vec3A) -> Self {
        Self([Vec4::splat(vector.x), Vec4::splat(vector.y), Vec4::splat(vector.z)])
    }

    #[inline(always)]
    pub fn from_fn(component: impl Fn(usize) -> Vec4) -> Self {
        Self([component(0), component(1), component(2)])
    }

    #[inline(always)]
    pub fn dot(&self, vector: Vec3A) -> Vec4 {
        self.0[0] * vector.x + self.0[1] * vector.y + self.0[2] * vector.z
    }

    /// The dot product of each with the same lane of `other`.
    #[inline(always)]
    pub fn dot_lanes(&self, other: &Self) -> Vec4 {
        self.0[0] * other.0[0] + self.0[1] * other.0[1] + self.0[2] * other.0[2]
    }

    #[inline(always)]
    pub fn cross(&self, other: &Self) -> Self {
        let ([x, y, z], [u, v, w]) = (self.0, other.0);
        Self([y * w - z * v, z * u - x * w, x * v - y * u])
    }

    /// A lane that is too short to have a direction gets `fallback`.
    #[inline(always)]
    pub fn normalize_or(&self, fallback: Vec3A) -> Self {
        let scale = self.length().recip();
        let is_valid = scale.cmplt(Vec4::INFINITY);
        Self::from_fn(|axis| Vec4::select(is_valid, self.0[axis] * scale, Vec4::splat(fallback[axis])))
    }

    /// `matrix * self + translation`.
    #[inline(always)]
    pub fn transformed(&self, matrix: &Mat3A, translation: Vec3A) -> Self {
        Self::from_fn(|axis| self.dot(matrix.row(axis)) + translation[axis])
    }

    #[inline(always)]
    pub fn length(&self) -> Vec4 {
        self.dot_lanes(self).sqrt()
    }

    #[inline(always)]
    pub fn lane(&self, lane: usize) -> Vec3A {
        Vec3A::new(self.0[0].as_ref()[lane], self.0[1].as_ref()[lane], self.0[2].as_ref()[lane])
    }
}

impl Sub for Vec3x4 {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self::from_fn(|axis| self.0[axis] - other.0[axis])
    }
}
