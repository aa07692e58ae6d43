//! The direction in which a character stands, and the heights and horizontal vectors that follow from it.

use glam::{Quat, Vec3};

use crate::base::portable::{Rotation, rotation_between};

/// A unit vector.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Up(pub Vec3);

impl Up {
    #[inline]
    pub fn height(self, vector: Vec3) -> f32 {
        vector.dot(self.0)
    }

    #[inline]
    pub fn horizontal(self, vector: Vec3) -> Vec3 {
        vector - self.0 * self.height(vector)
    }

    #[inline]
    pub fn with_height(self, vector: Vec3, height: f32) -> Vec3 {
        self.horizontal(vector) + self.0 * height
    }

    /// Projects a horizontal motion vertically onto the plane with this normal.
    pub fn onto_plane(self, motion: Vec3, normal: Vec3) -> Vec3 {
        self.with_height(motion, -normal.dot(self.horizontal(motion)) / self.height(normal))
    }

    /// The shortest rotation that takes a unit vector to it.
    pub fn turn_from(self, from: Vec3) -> Quat {
        rotation_between(from.as_dvec3().normalize(), self.0.as_dvec3().normalize())
    }

    /// A horizontal unit vector, which is +X for +Y.
    pub fn side(self) -> Vec3 {
        self.turn_from(Vec3::Y).rotate(Vec3::X)
    }
}
