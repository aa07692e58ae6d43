//! A body's pose and motion. Everything here is in world space.

use b3d_physics::{BodyMut, MAX_ANGULAR_SPEED};
use glam::Vec3;

use super::access::{blame_motion, read, write};
use crate::engine::call;
use crate::error::Outcome;
use crate::functions::VECTOR;
use crate::handle::Body;
use crate::{check, units};

/// Like [`write()`], for a velocity, which decides whether a kinematic body drives its entity.
#[track_caller]
fn write_velocity(function: &'static str, body: Body, change: impl FnOnce(&mut BodyMut<'_>) -> Outcome) {
    call(function, |engine| {
        change(&mut engine.physics().body_mut(body)?)?;
        engine.simulation.bodies_mut().update_sync_mode(&mut engine.scene, body)
    })
}

/// Teleports a body, even a kinematic one, and its entity with it, to a point of the world in metres.
///
/// It keeps its linear and angular velocities. To stop it, set both of those to zero.
#[doc(alias = "b3dSetPhysicsBodyPosition")]
#[track_caller]
pub fn b3d_set_physics_body_position(body: Body, x: f32, y: f32, z: f32) {
    set_position("b3d_set_physics_body_position", body, [x, y, z])
}

/// Like [`b3d_set_physics_body_position`], with a vector.
#[doc(alias = "b3dSetPhysicsBodyPositionVec")]
#[track_caller]
pub fn b3d_set_physics_body_position_vec(body: Body, position: impl Into<Vec3>) {
    set_position("b3d_set_physics_body_position_vec", body, position.into().into())
}

#[track_caller]
fn set_position(function: &'static str, body: Body, [x, y, z]: [f32; 3]) {
    call(function, |engine| {
        let node = engine.physics().bodies().node(body)?;
        engine.scene.set_world_position(node, check::coordinates(x, y, z)?)?;
        engine.simulation.bodies_mut().teleport(&mut engine.scene, body)
    })
}

/// Where a body's origin is in the world, which is its entity's unless it is kinematic and still on its way there.
#[doc(alias = "b3dGetPhysicsBodyPosition")]
#[track_caller]
pub fn b3d_get_physics_body_position(body: Body) -> Vec3 {
    read("b3d_get_physics_body_position", body, |body| body.position().as_vec3())
}

/// Turns a body at once, and its entity with it, to these angles in degrees.
#[doc(alias = "b3dSetPhysicsBodyRotation")]
#[track_caller]
pub fn b3d_set_physics_body_rotation(body: Body, pitch: f32, yaw: f32, roll: f32) {
    call("b3d_set_physics_body_rotation", |engine| {
        let node = engine.physics().bodies().node(body)?;
        check::in_range(engine.scene.world_transform(node).position())?;
        engine.scene.set_world_rotation(node, check::angles(pitch, yaw, roll)?);
        engine.simulation.bodies_mut().teleport(&mut engine.scene, body)
    })
}

/// A body's pitch, yaw and roll, in degrees.
#[doc(alias = "b3dGetPhysicsBodyRotation")]
#[track_caller]
pub fn b3d_get_physics_body_rotation(body: Body) -> Vec3 {
    read("b3d_get_physics_body_rotation", body, |body| units::angles(body.rotation()))
}

/// Sets the velocity of a dynamic or kinematic body, in m/s. Above 500, or for a static body, it fails.
///
/// A kinematic body keeps it and drives its entity, until it is stopped or the entity's pose is set.
#[doc(alias = "b3dSetPhysicsBodyVelocity")]
#[track_caller]
pub fn b3d_set_physics_body_velocity(body: Body, x: f32, y: f32, z: f32) {
    set_velocity("b3d_set_physics_body_velocity", body, [x, y, z])
}

/// Like [`b3d_set_physics_body_velocity`], with a vector.
#[doc(alias = "b3dSetPhysicsBodyVelocityVec")]
#[track_caller]
pub fn b3d_set_physics_body_velocity_vec(body: Body, velocity: impl Into<Vec3>) {
    set_velocity("b3d_set_physics_body_velocity_vec", body, velocity.into().into())
}

#[track_caller]
fn set_velocity(function: &'static str, body: Body, [x, y, z]: [f32; 3]) {
    write_velocity(function, body, |body| blame_motion(body.set_velocity(check::vector(x, y, z)?), VECTOR))
}

/// A body's velocity, in m/s.
#[doc(alias = "b3dGetPhysicsBodyVelocity")]
#[track_caller]
pub fn b3d_get_physics_body_velocity(body: Body) -> Vec3 {
    read("b3d_get_physics_body_velocity", body, |body| body.velocity())
}

/// The velocity of the part of a body that is at a point of the world, in m/s.
#[doc(alias = "b3dGetPhysicsBodyVelocityAt")]
#[track_caller]
pub fn b3d_get_physics_body_velocity_at(body: Body, point: impl Into<Vec3>) -> Vec3 {
    let point = point.into();
    call("b3d_get_physics_body_velocity_at", |engine| {
        let (simulation, point) = (&engine.simulation, check::point("point", point)?);
        let state = simulation.body(body)?;
        let center = state.rotation() * simulation.bodies().center_of_mass(&simulation.world, body)?;
        let arm = (point.as_dvec3() - state.position()).as_vec3() - center;
        Ok(state.velocity() + state.angular_velocity().cross(arm))
    })
}

/// Sets the angular velocity of a dynamic or kinematic body, in degrees a second about the world's axes. +Y lowers
/// its yaw.
///
/// A point at r from the centre moves at ω × r. So a ball that rolls towards +Z spins about +X, and one that rolls
/// towards +X spins about -Z.
///
/// Above 57,295, which is 1,000 radians a second, or for a static body, it fails.
#[doc(alias = "b3dSetPhysicsBodyAngularVelocity")]
#[track_caller]
pub fn b3d_set_physics_body_angular_velocity(body: Body, x: f32, y: f32, z: f32) {
    set_angular_velocity("b3d_set_physics_body_angular_velocity", body, [x, y, z])
}

/// Like [`b3d_set_physics_body_angular_velocity`], with a vector.
#[doc(alias = "b3dSetPhysicsBodyAngularVelocityVec")]
#[track_caller]
pub fn b3d_set_physics_body_angular_velocity_vec(body: Body, velocity: impl Into<Vec3>) {
    set_angular_velocity("b3d_set_physics_body_angular_velocity_vec", body, velocity.into().into())
}

#[track_caller]
fn set_angular_velocity(function: &'static str, body: Body, [x, y, z]: [f32; 3]) {
    write_velocity(function, body, |body| {
        let degrees =
            check::speed_at_most(VECTOR, check::vector(x, y, z)?, MAX_ANGULAR_SPEED.to_degrees().floor())?;
        blame_motion(body.set_angular_velocity(degrees.map(f32::to_radians)), VECTOR)
    })
}

/// A body's angular velocity, in degrees a second about the world's axes.
#[doc(alias = "b3dGetPhysicsBodyAngularVelocity")]
#[track_caller]
pub fn b3d_get_physics_body_angular_velocity(body: Body) -> Vec3 {
    read("b3d_get_physics_body_angular_velocity", body, |body| body.angular_velocity().map(f32::to_degrees))
}

/// Whether a body is asleep. A contact or a change wakes it. A static body is never awake.
#[doc(alias = "b3dIsPhysicsBodySleeping")]
#[track_caller]
pub fn b3d_is_physics_body_sleeping(body: Body) -> bool {
    read("b3d_is_physics_body_sleeping", body, |body| body.is_sleeping())
}

/// Stops a dynamic body and puts it to sleep, with all that it touches or is joined to, even in mid-air.
///
/// That overrides what would keep it awake, such as a constant force or a motor. It wakes as any other does. So to have bodies start asleep, call this for each once they are all set up.
#[doc(alias = "b3dSleepPhysicsBody")]
#[track_caller]
pub fn b3d_sleep_physics_body(body: Body) {
    call("b3d_sleep_physics_body", |engine| engine.physics().bodies_mut().sleep(body))
}

/// Wakes a body, and all that it touches or is joined to. For a static one, that is what rests on it.
#[doc(alias = "b3dWakePhysicsBody")]
#[track_caller]
pub fn b3d_wake_physics_body(body: Body) {
    write("b3d_wake_physics_body", body, |body| {
        body.wake();
        Ok(())
    })
}
