//! Checks of the numbers that a program passes, each of which names the argument at fault.

use std::fmt::Debug;
use std::ops::RangeInclusive;

use glam::{Quat, Vec3};

use crate::error::{Blame, Fault, Outcome};
use crate::limits::{MAX_COORDINATE, MAX_SIDE};
use crate::units;

#[inline]
pub(crate) fn finite(name: &'static str, value: f32) -> Outcome<f32> {
    if value.is_finite() {
        Ok(value)
    } else {
        Err(Fault::argument(name, format!("must be finite, not {value}")))
    }
}

pub(crate) fn not_negative(name: &'static str, value: f32) -> Outcome<f32> {
    match finite(name, value)? {
        0.0.. => Ok(value),
        _ => Err(Fault::argument(name, format!("must be 0 or more, not {value}"))),
    }
}

pub(crate) fn positive(name: &'static str, value: f32) -> Outcome<f32> {
    if finite(name, value)? > 0.0 {
        return Ok(value);
    }
    Err(Fault::argument(name, format!("must be above 0, not {value}")))
}

/// An upper limit on a force, a length or an angle: 0 or more, where infinity is no limit.
pub(crate) fn upper_limit(name: &'static str, value: f32) -> Outcome<f32> {
    match value {
        0.0.. => Ok(value),
        _ => Err(Fault::argument(name, format!("must be 0 or more, or infinite, not {value}"))),
    }
}

pub(crate) fn within<T: PartialOrd + Debug>(
    name: &'static str,
    value: T,
    range: RangeInclusive<T>,
) -> Outcome<T> {
    if range.contains(&value) {
        return Ok(value);
    }
    Err(Fault::argument(
        name,
        format!("must be from {:?} to {:?}, not {value:?}", range.start(), range.end()),
    ))
}

pub(crate) fn coordinate(name: &'static str, value: f32) -> Outcome<f32> {
    within(name, finite(name, value)?, -MAX_COORDINATE..=MAX_COORDINATE)
}

/// A position, offset or scale, given as the arguments `x`, `y` and `z`.
#[inline]
pub(crate) fn coordinates(x: f32, y: f32, z: f32) -> Outcome<Vec3> {
    if [x, y, z].iter().all(|value| value.abs() <= MAX_COORDINATE) {
        return Ok(Vec3::new(x, y, z));
    }
    Ok(Vec3::new(coordinate("x", x)?, coordinate("y", y)?, coordinate("z", z)?))
}

/// Any finite vector, given as the arguments `x`, `y` and `z`.
pub(crate) fn vector(x: f32, y: f32, z: f32) -> Outcome<Vec3> {
    Ok(Vec3::new(finite("x", x)?, finite("y", y)?, finite("z", z)?))
}

/// A vector that is within ±`limit` on each axis, given as the arguments `x`, `y` and `z`.
pub(crate) fn components(x: f32, y: f32, z: f32, limit: f32) -> Outcome<Vec3> {
    let component = |name, value| within(name, value, -limit..=limit);
    Ok(Vec3::new(component("x", x)?, component("y", y)?, component("z", z)?))
}

pub(crate) fn speed_at_most(name: &'static str, velocity: Vec3, limit: f32) -> Outcome<Vec3> {
    if velocity.length() <= limit {
        return Ok(velocity);
    }
    Err(Fault::argument(name, format!("must be finite and no longer than {limit}, not {velocity}")))
}

/// A position or offset, given as one argument.
pub(crate) fn point(name: &'static str, point: Vec3) -> Outcome<Vec3> {
    point.to_array().into_iter().try_for_each(|value| coordinate(name, value).map(drop)).map(|()| point)
}

/// A vector of any length but zero, given as one argument.
pub(crate) fn direction(name: &'static str, value: Vec3) -> Outcome<Vec3> {
    let unit = value.as_dvec3().try_normalize().map(|unit| unit.as_vec3());
    unit.ok_or_else(|| Fault::argument(name, format!("must be finite and not zero, not {value}")))
}

/// A position that was computed from the arguments.
#[inline]
pub(crate) fn in_range(position: Vec3) -> Outcome<Vec3> {
    if position.abs().cmple(Vec3::splat(MAX_COORDINATE)).all() {
        return Ok(position);
    }
    Err(Fault::new(format!("the position would be {position}, beyond the limit of {MAX_COORDINATE} m")))
}

/// The width and the height of an image or of the picture, in pixels.
pub(crate) fn sides(width: i32, height: i32) -> Outcome<[u32; 2]> {
    let side = |name, pixels| within(name, pixels, 1..=MAX_SIDE as i32).map(i32::unsigned_abs);
    Ok([side("width", width)?, side("height", height)?])
}

pub(crate) fn angles(pitch: f32, yaw: f32, roll: f32) -> Outcome<Quat> {
    Ok(units::rotation(Vec3::new(finite("pitch", pitch)?, finite("yaw", yaw)?, finite("roll", roll)?)))
}

/// Pitch, yaw and roll, given as one argument.
pub(crate) fn euler(name: &'static str, value: Vec3) -> Outcome<Quat> {
    angles(value.x, value.y, value.z).blame(name)
}

pub(crate) fn orientation(name: &'static str, value: Quat) -> Outcome<Quat> {
    let unit = glam::Vec4::from(value).try_normalize();
    unit.map(Quat::from_vec4).ok_or_else(|| Fault::argument(name, format!("{value} is not a rotation")))
}

/// An sRGB colour, 0 to 255. One that overshoots, as a fade easily does, is clamped.
#[inline]
pub(crate) fn color(r: f32, g: f32, b: f32) -> Outcome<Vec3> {
    Ok(Vec3::new(finite("r", r)?, finite("g", g)?, finite("b", b)?).clamp(Vec3::ZERO, Vec3::splat(255.0)))
}

/// Rejects any bit outside `known`, whose names are `names`.
pub(crate) fn flags(value: i32, known: i32, names: &str) -> Outcome<i32> {
    if value & !known == 0 {
        return Ok(value);
    }
    Err(Fault::argument("flags", format!("{value} has an unknown flag; use {names}")))
}

/// The value that `choices` maps a public constant to. `names` lists them.
pub(crate) fn choice<T: Copy>(
    name: &'static str,
    value: i32,
    choices: &[(i32, T)],
    names: &str,
) -> Outcome<T> {
    let found = choices.iter().find(|&&(number, _)| number == value);
    found
        .map(|&(_, choice)| choice)
        .ok_or_else(|| Fault::argument(name, format!("must be {names}, not {value}")))
}

/// The inverse of [`choice`].
pub(crate) fn number_of<T: PartialEq>(value: T, choices: &[(i32, T)]) -> i32 {
    choices.iter().find(|(_, choice)| *choice == value).map_or(0, |&(number, _)| number)
}
