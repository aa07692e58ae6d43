//! A body's pose, motion and properties. Everything here is in world space.

use b3d_physics::{BodyMut, BodyRef};
use glam::Vec3;

use crate::engine::{Engine, call};
use crate::error::{Blame, Outcome};
use crate::handle::Body;
use crate::{check, units};

/// What to blame when three arguments are wrong only together.
const VECTOR: &str = "x, y, z";

#[track_caller]
fn read<T: Default>(function: &'static str, body: Body, part: impl FnOnce(BodyRef<'_>) -> T) -> T {
    call(function, |engine| engine.physics().body(body).map(part))
}

#[track_caller]
fn write(function: &'static str, body: Body, change: impl FnOnce(&mut BodyMut<'_>) -> Outcome) {
    call(function, |engine| change(&mut engine.physics().body_mut(body)?))
}

/// Teleports a body, and its entity with it. It keeps its velocity.
#[doc(alias = "b3dSetPhysicsBodyPosition")]
#[track_caller]
pub fn b3d_set_physics_body_position(body: Body, x: f32, y: f32, z: f32) {
    call("b3d_set_physics_body_position", |Engine { scene, simulation, .. }| {
        scene.set_world_position(simulation.node(body)?, check::coordinates(x, y, z)?)
    })
}

/// Where a body's origin is, which is its entity's.
#[doc(alias = "b3dGetPhysicsBodyPosition")]
#[track_caller]
pub fn b3d_get_physics_body_position(body: Body) -> Vec3 {
    read("b3d_get_physics_body_position", body, |body| body.position().as_vec3())
}

/// Turns a body at once, and its entity with it, to these angles in degrees.
#[doc(alias = "b3dSetPhysicsBodyRotation")]
#[track_caller]
pub fn b3d_set_physics_body_rotation(body: Body, pitch: f32, yaw: f32, roll: f32) {
    call("b3d_set_physics_body_rotation", |Engine { scene, simulation, .. }| {
        scene.set_world_rotation(simulation.node(body)?, check::angles(pitch, yaw, roll)?);
        Ok(())
    })
}

/// A body's pitch, yaw and roll, in degrees.
#[doc(alias = "b3dGetPhysicsBodyRotation")]
#[track_caller]
pub fn b3d_get_physics_body_rotation(body: Body) -> Vec3 {
    read("b3d_get_physics_body_rotation", body, |body| units::angles(body.rotation()))
}

/// Sets a dynamic body's velocity, of at most 500 m/s.
#[doc(alias = "b3dSetPhysicsBodyVelocity")]
#[track_caller]
pub fn b3d_set_physics_body_velocity(body: Body, x: f32, y: f32, z: f32) {
    write("b3d_set_physics_body_velocity", body, |body| {
        body.set_velocity(check::vector(x, y, z)?).blame(VECTOR)
    })
}

/// A body's velocity, in m/s.
#[doc(alias = "b3dGetPhysicsBodyVelocity")]
#[track_caller]
pub fn b3d_get_physics_body_velocity(body: Body) -> Vec3 {
    read("b3d_get_physics_body_velocity", body, |body| body.velocity())
}

/// Sets a dynamic body's spin, in degrees a second about the world's axes. +Y lowers its yaw.
#[doc(alias = "b3dSetPhysicsBodyAngularVelocity")]
#[track_caller]
pub fn b3d_set_physics_body_angular_velocity(body: Body, x: f32, y: f32, z: f32) {
    write("b3d_set_physics_body_angular_velocity", body, |body| {
        body.set_angular_velocity(check::vector(x, y, z)?.map(f32::to_radians)).blame(VECTOR)
    })
}

/// A body's spin, in degrees a second about the world's axes.
#[doc(alias = "b3dGetPhysicsBodyAngularVelocity")]
#[track_caller]
pub fn b3d_get_physics_body_angular_velocity(body: Body) -> Vec3 {
    read("b3d_get_physics_body_angular_velocity", body, |body| body.angular_velocity().map(f32::to_degrees))
}

/// Strikes a dynamic body through its centre of mass, in newton-seconds.
#[doc(alias = "b3dApplyPhysicsImpulse")]
#[track_caller]
pub fn b3d_apply_physics_impulse(body: Body, x: f32, y: f32, z: f32) {
    write("b3d_apply_physics_impulse", body, |body| body.apply_impulse(check::vector(x, y, z)?).blame(VECTOR))
}

/// Strikes a dynamic body at a point of the world, which also sets it spinning.
#[doc(alias = "b3dApplyPhysicsImpulseAt")]
#[track_caller]
pub fn b3d_apply_physics_impulse_at(body: Body, impulse: impl Into<Vec3>, point: impl Into<Vec3>) {
    let (impulse, point) = (impulse.into(), point.into());
    write("b3d_apply_physics_impulse_at", body, |body| {
        for coordinate in point.to_array() {
            check::coordinate("point", coordinate)?;
        }
        body.apply_impulse_at(impulse, point.as_dvec3()).blame("impulse")
    })
}

/// Sets a dynamic body's mass in kilograms, and its inertia to match.
#[doc(alias = "b3dSetPhysicsBodyMass")]
#[track_caller]
pub fn b3d_set_physics_body_mass(body: Body, mass: f32) {
    write("b3d_set_physics_body_mass", body, |body| body.set_mass(mass).blame("mass"))
}

/// A body's mass in kilograms: 0 if it is static.
#[doc(alias = "b3dGetPhysicsBodyMass")]
#[track_caller]
pub fn b3d_get_physics_body_mass(body: Body) -> f32 {
    read("b3d_get_physics_body_mass", body, |body| body.mass())
}

/// Sets a body's friction: 0 is ice and 1 rubber. It starts at 0.2. A pair of bodies uses √(ab).
#[doc(alias = "b3dSetPhysicsBodyFriction")]
#[track_caller]
pub fn b3d_set_physics_body_friction(body: Body, friction: f32) {
    write("b3d_set_physics_body_friction", body, |body| body.set_friction(friction).blame("friction"))
}

/// A body's friction.
#[doc(alias = "b3dGetPhysicsBodyFriction")]
#[track_caller]
pub fn b3d_get_physics_body_friction(body: Body) -> f32 {
    read("b3d_get_physics_body_friction", body, |body| body.friction())
}

/// Sets how well a body bounces, from 0, the default, to 1. A pair of bodies uses the larger.
#[doc(alias = "b3dSetPhysicsBodyRestitution")]
#[track_caller]
pub fn b3d_set_physics_body_restitution(body: Body, restitution: f32) {
    write("b3d_set_physics_body_restitution", body, |body| {
        body.set_restitution(restitution).blame("restitution")
    })
}

/// How well a body bounces.
#[doc(alias = "b3dGetPhysicsBodyRestitution")]
#[track_caller]
pub fn b3d_get_physics_body_restitution(body: Body) -> f32 {
    read("b3d_get_physics_body_restitution", body, |body| body.restitution())
}

/// Sets the rates, a second, at which a body loses velocity and spin. Both start at 0.05.
#[doc(alias = "b3dSetPhysicsBodyDamping")]
#[track_caller]
pub fn b3d_set_physics_body_damping(body: Body, linear: f32, angular: f32) {
    write("b3d_set_physics_body_damping", body, |body| {
        let (linear, angular) =
            (check::not_negative("linear", linear)?, check::not_negative("angular", angular)?);
        body.set_damping(linear, angular).blame(if linear >= angular { "linear" } else { "angular" })
    })
}

/// A body's linear and angular damping.
#[doc(alias = "b3dGetPhysicsBodyDamping")]
#[track_caller]
pub fn b3d_get_physics_body_damping(body: Body) -> (f32, f32) {
    read("b3d_get_physics_body_damping", body, |body| (body.linear_damping(), body.angular_damping()))
}

/// Multiplies gravity for one body: 0 floats, and a negative scale rises. It starts at 1.
#[doc(alias = "b3dSetPhysicsBodyGravityScale")]
#[track_caller]
pub fn b3d_set_physics_body_gravity_scale(body: Body, scale: f32) {
    write("b3d_set_physics_body_gravity_scale", body, |body| body.set_gravity_scale(scale).blame("scale"))
}

/// What gravity is multiplied by for a body.
#[doc(alias = "b3dGetPhysicsBodyGravityScale")]
#[track_caller]
pub fn b3d_get_physics_body_gravity_scale(body: Body) -> f32 {
    read("b3d_get_physics_body_gravity_scale", body, |body| body.gravity_scale())
}

/// Sets whether a body may sleep once it is at rest, as it may by default. A sleeper costs nothing.
#[doc(alias = "b3dSetPhysicsBodyCanSleep")]
#[track_caller]
pub fn b3d_set_physics_body_can_sleep(body: Body, can: bool) {
    write("b3d_set_physics_body_can_sleep", body, |body| {
        body.set_can_sleep(can);
        Ok(())
    })
}

/// Whether a body may sleep.
#[doc(alias = "b3dGetPhysicsBodyCanSleep")]
#[track_caller]
pub fn b3d_get_physics_body_can_sleep(body: Body) -> bool {
    read("b3d_get_physics_body_can_sleep", body, |body| body.can_sleep())
}

/// Whether a body is asleep. A touch or a change wakes it. A static body is never awake.
#[doc(alias = "b3dIsPhysicsBodySleeping")]
#[track_caller]
pub fn b3d_is_physics_body_sleeping(body: Body) -> bool {
    read("b3d_is_physics_body_sleeping", body, |body| body.is_sleeping())
}
