//! The limits on a body's settings. Each function returns its argument if that is in range.

use glam::{DVec3, Vec3};

use super::Body;
use crate::base::error::Result;
use crate::base::limits::{
    MAX_ANGULAR_SPEED, MAX_LOAD, MAX_MASS, MAX_SETTING, MAX_SIZE, MAX_SPEED, MIN_MASS,
};
use crate::base::validate::{components_within, length_within, within, world_point};

/// How far a moment of inertia may be from that of the mass at the bounding radius, either way.
const MAX_INERTIA_RATIO: f32 = 1e6;

pub fn position(position: DVec3) -> Result<DVec3> {
    world_point("the position", position)
}

pub fn mass(mass: f32) -> Result<f32> {
    within("the mass", mass, MIN_MASS..=MAX_MASS)
}

pub fn velocity(velocity: Vec3) -> Result<Vec3> {
    length_within("the speed", velocity, MAX_SPEED)
}

pub fn angular_velocity(velocity: Vec3) -> Result<Vec3> {
    length_within("the angular speed in radians a second", velocity, MAX_ANGULAR_SPEED)
}

pub fn friction(friction: f32) -> Result<f32> {
    within("the friction", friction, 0.0..=MAX_SETTING)
}

pub fn restitution(restitution: f32) -> Result<f32> {
    within("the restitution", restitution, 0.0..=1.0)
}

pub fn rolling_resistance(coefficient: f32) -> Result<f32> {
    within("the rolling resistance", coefficient, 0.0..=MAX_SETTING)
}

pub fn damping(linear: f32, angular: f32) -> Result<(f32, f32)> {
    let linear = within("the linear damping", linear, 0.0..=MAX_SETTING)?;
    Ok((linear, within("the angular damping", angular, 0.0..=MAX_SETTING)?))
}

pub fn gravity_scale(scale: f32) -> Result<f32> {
    within("the gravity scale", scale, -MAX_SETTING..=MAX_SETTING)
}

pub fn center_of_mass(center: Vec3) -> Result<Vec3> {
    components_within("the centre of mass", center, MAX_SIZE)
}

/// Returns the radii of gyration that three moments of inertia give a body (m).
pub fn inertia(moments: Vec3, body: &Body) -> Result<Vec3> {
    let of_hoop = body.mass * body.bounding_radius * body.bounding_radius;
    for moment in moments.to_array() {
        within("a moment of inertia", moment, of_hoop / MAX_INERTIA_RATIO..=of_hoop * MAX_INERTIA_RATIO)?;
    }
    Ok((moments / body.mass).map(f32::sqrt))
}

/// A force, a torque or an impulse.
pub fn load(name: &'static str, load: Vec3) -> Result<Vec3> {
    components_within(name, load, MAX_LOAD)
}
