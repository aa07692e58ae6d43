//! Validation of a joint's settings. Each function returns its value if that is allowed.

use std::f32::consts::PI;

use super::{AxisSettings, JointKind, Motor, Servo, Spring};
use crate::base::error::{Error, Result};
use crate::base::limits::{
    MAX_ANGULAR_SPEED, MAX_JOINT_POSITION, MAX_LOAD, MAX_RATIO, MAX_SETTING, MAX_SPEED,
};
use crate::base::validate::within;

pub fn non_negative(name: &'static str, non_negative: f32) -> Result<f32> {
    within(name, non_negative, 0.0..=f32::INFINITY)
}

pub fn position(name: &'static str, position: f32) -> Result<f32> {
    within(name, position, -MAX_JOINT_POSITION..=MAX_JOINT_POSITION)
}

pub fn limits(low: f32, high: f32) -> Result<(f32, f32)> {
    if low > high {
        return Err(Error::ReversedLimits);
    }
    let low = if low == f32::NEG_INFINITY { low } else { position("the low limit", low)? };
    Ok((low, if high == f32::INFINITY { high } else { position("the high limit", high)? }))
}

/// The limits of the twist and of both swings, for these half-angles. π or more is no limit.
pub fn cone(swing: f32, twist: f32) -> Result<[AxisSettings; 3]> {
    let swing = non_negative("the swing in radians", swing)?;
    let twist = non_negative("the twist in radians", twist)?;
    let [swing, twist] = [swing, twist].map(|angle| if angle < PI { angle } else { f32::INFINITY });
    Ok([twist, swing, swing].map(|angle| AxisSettings::within(-angle, angle)))
}

pub fn motor(motor: Motor, angular: bool) -> Result<Motor> {
    match angular {
        true => within("the speed in radians a second", motor.speed, -MAX_ANGULAR_SPEED..=MAX_ANGULAR_SPEED)?,
        false => within("the speed", motor.speed, -MAX_SPEED..=MAX_SPEED)?,
    };
    non_negative("the greatest force", motor.max_force).map(|_| motor)
}

pub fn servo(servo: Servo) -> Result<Servo> {
    within("the frequency", servo.hertz, 0.0..=MAX_SETTING)?;
    within("the damping ratio", servo.damping_ratio, 0.0..=MAX_SETTING)?;
    non_negative("the greatest force", servo.max_force).map(|_| servo)
}

pub fn spring(spring: Spring) -> Result<Spring> {
    within("the stiffness", spring.stiffness, 0.0..=MAX_LOAD)?;
    within("the damping", spring.damping, 0.0..=MAX_LOAD).map(|_| spring)
}

/// Of a gear or a pulley.
pub fn ratio(kind: JointKind, ratio: f32) -> Result<f32> {
    let min = if kind == JointKind::Gear { -MAX_RATIO } else { MAX_RATIO.recip() };
    within("the ratio", ratio, min..=MAX_RATIO)
}
