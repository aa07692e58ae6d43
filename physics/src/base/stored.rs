//! Checks on what is read from a saved world.
//!
//! They are wider than the checks on input, since a running world passes those by rounding and by its own motion.

use glam::{DVec3, Quat, Vec3A};

use crate::base::error::{Error, Result};
use crate::base::limits::{MAX_COORDINATE, MAX_SIZE};
use crate::base::math::Pose;
use crate::base::portable::Lanes4;

/// How far the squared length of a unit vector or a rotation may be from 1.
const UNIT_TOLERANCE: f32 = 1e-2;

/// Refuses the bytes for a `reason`, unless a condition holds.
pub(crate) fn require(holds: bool, reason: &str) -> Result<()> {
    if holds { Ok(()) } else { Err(damaged(reason)) }
}

/// The same, for the numbers of a `thing`.
pub(crate) fn in_range(holds: bool, thing: &str) -> Result<()> {
    if holds { Ok(()) } else { Err(damaged(format_args!("{thing} is out of range"))) }
}

pub(crate) fn damaged(reason: impl std::fmt::Display) -> Error {
    Error::DamagedWorld { reason: reason.to_string() }
}

pub(crate) fn are_finite(numbers: &[f32]) -> bool {
    numbers.iter().all(|number| number.is_finite())
}

/// For a force or a rate that a step finds again. A body that was isolated may have left it as NaN, which must not cost the whole world.
pub(crate) fn finite_or_zero(number: f32) -> f32 {
    if number.is_finite() { number } else { 0.0 }
}

pub(crate) fn is_unit(vector: impl Into<Vec3A>) -> bool {
    (vector.into().length_squared() - 1.0).abs() <= UNIT_TOLERANCE
}

pub(crate) fn is_rotation(rotation: Quat) -> bool {
    (rotation.dot4(rotation) - 1.0).abs() <= UNIT_TOLERANCE
}

/// Whether it can be from one point of a body to another.
pub(crate) fn is_arm(vector: impl Into<Vec3A>) -> bool {
    vector.into().length() <= 16.0 * MAX_SIZE
}

/// Whether it can be a point of the world, or from one to another.
pub(crate) fn is_point(point: DVec3) -> bool {
    point.length() <= 8.0 * MAX_COORDINATE
}

pub(crate) fn is_pose(pose: &Pose) -> bool {
    is_point(pose.position) && is_rotation(pose.rotation)
}
