//! The few mathematical helpers that glam and parry lack.

use glam::{DVec3, Mat3A, Quat, Vec3, Vec3A};
use serde::{Deserialize, Serialize};

use crate::base::limits::MAX_LOAD;
use crate::base::portable::Rotation;

/// A rigid transform. Only its position is `f64`: quantities relative to a body are `f32`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Pose {
    pub position: DVec3,
    pub rotation: Quat,
}

impl Pose {
    /// This pose in the space of `frame`.
    #[inline]
    pub fn relative_to(&self, frame: &Pose) -> Pose {
        let inverse = frame.rotation.conjugate();
        Pose {
            position: inverse.as_dquat() * (self.position - frame.position),
            rotation: inverse.compose(self.rotation),
        }
    }

    /// The world pose of a local one: the inverse of [`Self::relative_to`].
    #[inline]
    pub fn then(&self, local: &Pose) -> Pose {
        Pose {
            position: self.position + self.rotation.as_dquat() * local.position,
            rotation: self.rotation.compose(local.rotation),
        }
    }

    /// The world position of a local point.
    #[inline]
    pub fn point(&self, local: Vec3) -> DVec3 {
        self.position + self.rotation.rotate(local).as_dvec3()
    }

    /// This pose moved by `translation` and rotated by the rotation vector `scaled_axis`.
    #[inline]
    pub fn advanced(&self, translation: impl Into<Vec3A>, scaled_axis: impl Into<Vec3A>) -> Pose {
        let translation = translation.into();
        let scaled_axis = scaled_axis.into();
        let rotation = if scaled_axis == Vec3A::ZERO {
            self.rotation
        } else {
            rotation_by(scaled_axis).compose(self.rotation).normalized()
        };
        Pose { position: self.position + translation.as_dvec3(), rotation }
    }
}

/// The rotation by `scaled_axis.length()` radians about `scaled_axis`, with the same bits on every platform.
#[inline]
pub(crate) fn rotation_by(scaled_axis: impl Into<Vec3A>) -> Quat {
    let scaled_axis = scaled_axis.into();
    let squared = scaled_axis.length_squared();
    let (scale, cosine) = if squared < 0.04 {
        // Below 0.2 rad these terms of the series are exact in f32.
        (
            0.5 - squared * (1.0 / 48.0 - squared * (1.0 / 3840.0)),
            1.0 - squared * (0.125 - squared * (1.0 / 384.0)),
        )
    } else {
        let angle = squared.sqrt();
        let (sine, cosine) = libm::sincosf(0.5 * angle);
        (sine / angle, cosine)
    };
    Quat::from_vec4((scaled_axis * scale).extend(cosine))
}

/// The inverse of [`rotation_by`], with an angle of at most π.
pub(crate) fn rotation_vector(rotation: Quat) -> Vec3 {
    let axis = rotation.xyz() * 1f32.copysign(rotation.w);
    let sine = rotation.xyz().length();
    axis * if sine < 1e-4 { 2.0 } else { 2.0 * libm::atan2f(sine, rotation.w.abs()) / sine }
}

/// The half extents of the AABB of a rotated box.
#[inline]
pub(crate) fn rotated_extents(rotation: &Mat3A, half_extents: Vec3A) -> Vec3A {
    rotation.abs() * half_extents
}

/// Clamps the length of `vector` to `limit`. Unlike glam's version, it is correct when the squared length overflows.
#[inline]
pub(crate) fn clamp_length<V: Into<Vec3A> + From<Vec3A>>(vector: V, limit: f32) -> V {
    let vector = vector.into();
    let is_within = vector.length_squared() <= limit * limit;
    V::from(if is_within { vector } else { vector.as_dvec3().clamp_length_max(limit.into()).as_vec3a() })
}

/// The sum of two forces, torques or impulses, kept within [`MAX_LOAD`] on each axis.
pub(crate) fn add_loads(a: Vec3, b: Vec3) -> Vec3 {
    (a + b).clamp(Vec3::splat(-MAX_LOAD), Vec3::splat(MAX_LOAD))
}

/// Rounds magnitudes under 1e-19 to +0. Subnormal numbers are slow, and the sign of a zero is the one
/// bit that padding lanes can change.
#[inline]
pub(crate) fn flush_to_zero<V: Into<Vec3A> + From<Vec3A>>(vector: V) -> V {
    V::from((vector.into() + 1e-12) - 1e-12)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rotation_vectors_agree_with_axis_and_angle_on_both_sides_of_the_series() {
        let axis = Vec3::new(1.0, -2.0, 3.0).normalize();
        for angle in [0.0, 1e-4, 0.1, 0.199, 0.201, 1.0, 3.0, 10.0] {
            assert!(
                rotation_by(axis * angle).abs_diff_eq(Quat::from_axis_angle(axis, angle), 1e-6),
                "{angle}"
            );
        }
    }
}
