//! The few pieces of geometry that glam and parry do not have.

use glam::{DVec3, Mat3, Quat, Vec3};
use parry3d::bounding_volume::Aabb;

/// A place in the world. Only this position is `f64`: all that is relative to a body is `f32`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Pose {
    pub position: DVec3,
    pub rotation: Quat,
}

impl Pose {
    /// This pose as seen from `frame`.
    #[inline]
    pub fn relative_to(&self, frame: &Pose) -> Pose {
        let inverse = frame.rotation.conjugate();
        Pose {
            position: inverse.as_dquat() * (self.position - frame.position),
            rotation: inverse * self.rotation,
        }
    }

    /// The world pose of a local one: the inverse of [`Self::relative_to`].
    #[inline]
    pub fn then(&self, local: &Pose) -> Pose {
        Pose {
            position: self.position + self.rotation.as_dquat() * local.position,
            rotation: self.rotation * local.rotation,
        }
    }

    /// The world position of a local point.
    #[inline]
    pub fn point(&self, local: Vec3) -> DVec3 {
        self.position + (self.rotation * local).as_dvec3()
    }

    /// This pose moved by `shift` and turned by the rotation vector `turn`.
    #[inline]
    pub fn advanced(&self, shift: Vec3, turn: Vec3) -> Pose {
        let rotation =
            if turn == Vec3::ZERO { self.rotation } else { (rotation_by(turn) * self.rotation).normalize() };
        Pose { position: self.position + shift.as_dvec3(), rotation }
    }
}

/// The rotation by `turn.length()` radians about `turn`, with the same bits on every platform.
#[inline]
pub(crate) fn rotation_by(turn: Vec3) -> Quat {
    let squared = turn.length_squared();
    let (scale, cosine) = if squared < 0.04 {
        // Below 0.2 rad these terms of the series are exact in f32.
        (0.5 - squared * (1.0 / 48.0 - squared / 3840.0), 1.0 - squared * (0.125 - squared / 384.0))
    } else {
        let angle = squared.sqrt();
        let (sine, cosine) = libm::sincosf(0.5 * angle);
        (sine / angle, cosine)
    };
    Quat::from_vec4((turn * scale).extend(cosine))
}

/// The inverse of [`rotation_by`], the short way round.
pub(crate) fn rotation_vector(rotation: Quat) -> Vec3 {
    let (axis, sine) = (rotation.xyz() * 1f32.copysign(rotation.w), rotation.xyz().length());
    axis * if sine < 1e-4 { 2.0 } else { 2.0 * libm::atan2f(sine, rotation.w.abs()) / sine }
}

/// The half-sizes of the axis-aligned box around a turned box.
#[inline]
pub(crate) fn turned_extents(rotation: &Mat3, half: Vec3) -> Vec3 {
    rotation.abs() * half
}

/// The box `center ± half`, rounded outwards to `f32`.
#[inline]
pub(crate) fn world_bounds(center: DVec3, half: Vec3) -> Aabb {
    let center = center.as_vec3();
    let half = half + center.abs() * (2.0 * f32::EPSILON);
    Aabb::new(center - half, center + half)
}

/// The bounds of all that `bounds` passes through when moved by `shift`.
#[inline]
pub(crate) fn stretched(bounds: Aabb, shift: Vec3) -> Aabb {
    Aabb::new(bounds.mins + shift.min(Vec3::ZERO), bounds.maxs + shift.max(Vec3::ZERO))
}

/// `vector`, no longer than `limit`. Unlike glam's, it is right where the squared length overflows.
#[inline]
pub(crate) fn capped(vector: Vec3, limit: f32) -> Vec3 {
    if vector.length_squared() <= limit * limit {
        vector
    } else {
        vector.as_dvec3().clamp_length_max(limit.into()).as_vec3()
    }
}

/// Rounds what is under 1e-19 to +0. Subnormal numbers are slow, and the sign of a zero is the one
/// bit that padding lanes can change.
#[inline]
pub(crate) fn flush_to_zero(vector: Vec3) -> Vec3 {
    (vector + 1e-12) - 1e-12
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

    #[test]
    fn bounds_far_from_the_origin_still_contain_the_box() {
        let center = DVec3::splat(9_999_999.4);
        let bounds = world_bounds(center, Vec3::splat(0.01));
        assert!(f64::from(bounds.mins.x) <= center.x - 0.01 && f64::from(bounds.maxs.x) >= center.x + 0.01);
    }
}
