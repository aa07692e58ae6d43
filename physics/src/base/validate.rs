//! Range checks for input.

use std::ops::RangeInclusive;

use glam::{DVec3, Quat, Vec3};

use crate::base::error::{Error, Result};
use crate::base::limits::MAX_COORDINATE;
use crate::base::portable::{Lanes4, Rotation};

/// Returns `value` if it lies in `range`.
pub(crate) fn within(name: &'static str, value: f32, range: RangeInclusive<f32>) -> Result<f32> {
    // Converts through the decimal form, so that 0.1 is not reported as 0.10000000149.
    let widen = |x: f32| x.to_string().parse().unwrap_or(f64::NAN);
    if range.contains(&value) {
        return Ok(value);
    }
    Err(Error::OutOfRange { name, value: widen(value), min: widen(*range.start()), max: widen(*range.end()) })
}

/// Refuses a `count` that is over `limit`.
pub(crate) fn at_most(limit: usize, things: &'static str, count: usize) -> Result<()> {
    if count <= limit { Ok(()) } else { Err(Error::TooMany { things, limit }) }
}

/// Returns `vector` if no component's magnitude exceeds `limit`.
pub(crate) fn components_within(name: &'static str, vector: Vec3, limit: f32) -> Result<Vec3> {
    for component in vector.to_array() {
        within(name, component, -limit..=limit)?;
    }
    Ok(vector)
}

/// Returns `vector` if it is no longer than `limit`.
pub(crate) fn length_within(name: &'static str, vector: Vec3, limit: f32) -> Result<Vec3> {
    let length = vector.as_dvec3().length() as f32;
    // A vector that was clamped to the limit may read back a rounding error above it.
    if length > limit && length <= limit * (1.0 + 4.0 * f32::EPSILON) {
        return Ok(vector);
    }
    within(name, length, 0.0..=limit).map(|_| vector)
}

/// Returns `position` if it lies in the supported range.
pub(crate) fn world_point(name: &'static str, position: DVec3) -> Result<DVec3> {
    match position.to_array().into_iter().find(|c| !(-MAX_COORDINATE..=MAX_COORDINATE).contains(c)) {
        Some(value) => Err(Error::OutOfRange { name, value, min: -MAX_COORDINATE, max: MAX_COORDINATE }),
        None => Ok(position),
    }
}

/// Normalises `rotation`. One that has unit length already is returned bit for bit.
pub(crate) fn unit_rotation(rotation: Quat) -> Result<Quat> {
    let squared = rotation.dot4(rotation);
    if !squared.is_normal() {
        return Err(Error::InvalidRotation);
    }
    Ok(if (squared - 1.0).abs() <= 4.0 * f32::EPSILON { rotation } else { rotation.normalized() })
}

/// Normalises an axis or a direction.
pub(crate) fn unit_vector(vector: Vec3) -> Result<Vec3> {
    vector.as_dvec3().try_normalize().map(|unit| unit.as_vec3()).ok_or(Error::InvalidAxis)
}
