//! Forces, torques and impulses on dynamic bodies. Everything here is in world space.

use glam::Vec3;

use super::access::{blame_motion, read, write};
use crate::check;
use crate::engine::call;
use crate::functions::VECTOR;
use crate::handle::Body;
use crate::simulate::ForceAndTorque;

/// Applies a force to a dynamic body at its centre of mass, in newtons. Forces add up.
///
/// It acts for the length of the next frame to be advanced, or for the next manual step. So a force
/// applied once a frame does the same at any frame rate. It fails for a body that is not dynamic.
///
/// ```
/// use b3d_api::*;
///
/// b3d_init_physics();
/// let drone = b3d_create_pivot();
/// let body = b3d_create_physics_body(drone, BODY_SPHERE, 2.0, 0.3, 0.0, 0.0);
/// b3d_set_frame_time(1.0 / 144.0);
/// for _ in 0..144 {
///     b3d_apply_physics_force(body, 0.0, 2.0 * 9.81, 0.0);
///     b3d_render_world();
///     b3d_flip();
/// }
/// assert!(b3d_entity_y(drone).abs() < 0.001);
/// ```
#[doc(alias = "b3dApplyPhysicsForce")]
#[track_caller]
pub fn b3d_apply_physics_force(body: Body, x: f32, y: f32, z: f32) {
    call("b3d_apply_physics_force", |engine| {
        engine.physics().bodies_mut().apply_force(body, ForceAndTorque::force(x, y, z)?)
    })
}

/// Like [`b3d_apply_physics_force`], at a point of the world, which also gives the body a torque.
#[doc(alias = "b3dApplyPhysicsForceAt")]
#[track_caller]
pub fn b3d_apply_physics_force_at(body: Body, force: impl Into<Vec3>, point: impl Into<Vec3>) {
    let (force, point) = (force.into(), point.into());
    call("b3d_apply_physics_force_at", |engine| {
        let center = engine.physics().body(body)?.center_of_mass();
        let arm = (check::point("point", point)?.as_dvec3() - center).as_vec3();
        engine.simulation.bodies_mut().apply_force(body, ForceAndTorque::at(force, arm)?)
    })
}

/// Applies a torque to a dynamic body about the world's axes, in newton-metres, for as long as a force from
/// [`b3d_apply_physics_force`] would act.
#[doc(alias = "b3dApplyPhysicsTorque")]
#[track_caller]
pub fn b3d_apply_physics_torque(body: Body, x: f32, y: f32, z: f32) {
    call("b3d_apply_physics_torque", |engine| {
        engine.physics().bodies_mut().apply_force(body, ForceAndTorque::torque(x, y, z)?)
    })
}

/// Applies an impulse to a dynamic body at its centre of mass, in newton-seconds.
///
/// Its velocity changes at once, by the impulse divided by its mass. It fails for a body that is not dynamic.
#[doc(alias = "b3dApplyPhysicsImpulse")]
#[track_caller]
pub fn b3d_apply_physics_impulse(body: Body, x: f32, y: f32, z: f32) {
    write("b3d_apply_physics_impulse", body, |body| {
        blame_motion(body.apply_impulse(check::vector(x, y, z)?), VECTOR)
    })
}

/// Applies an impulse to a dynamic body at a point of the world, in newton-seconds, which also sets it spinning.
///
/// It fails for a body that is not dynamic.
#[doc(alias = "b3dApplyPhysicsImpulseAt")]
#[track_caller]
pub fn b3d_apply_physics_impulse_at(body: Body, impulse: impl Into<Vec3>, point: impl Into<Vec3>) {
    let (impulse, point) = (impulse.into(), point.into());
    write("b3d_apply_physics_impulse_at", body, |body| {
        blame_motion(body.apply_impulse_at(impulse, check::point("point", point)?.as_dvec3()), "impulse")
    })
}

/// Sets a force, in newtons, that acts on a dynamic body in every step. Until it is zero, the body stays awake.
#[doc(alias = "b3dSetPhysicsBodyConstantForce")]
#[track_caller]
pub fn b3d_set_physics_body_constant_force(body: Body, x: f32, y: f32, z: f32) {
    write("b3d_set_physics_body_constant_force", body, |body| {
        blame_motion(body.set_constant_force(check::vector(x, y, z)?), VECTOR)
    })
}

/// The force that acts on a body in every step, in newtons.
#[doc(alias = "b3dGetPhysicsBodyConstantForce")]
#[track_caller]
pub fn b3d_get_physics_body_constant_force(body: Body) -> Vec3 {
    read("b3d_get_physics_body_constant_force", body, |body| body.constant_force())
}

/// Sets a torque, in newton-metres, that acts on a dynamic body in every step. Until it is zero, the body
/// stays awake.
#[doc(alias = "b3dSetPhysicsBodyConstantTorque")]
#[track_caller]
pub fn b3d_set_physics_body_constant_torque(body: Body, x: f32, y: f32, z: f32) {
    write("b3d_set_physics_body_constant_torque", body, |body| {
        blame_motion(body.set_constant_torque(check::vector(x, y, z)?), VECTOR)
    })
}

/// The torque that acts on a body in every step, in newton-metres.
#[doc(alias = "b3dGetPhysicsBodyConstantTorque")]
#[track_caller]
pub fn b3d_get_physics_body_constant_torque(body: Body) -> Vec3 {
    read("b3d_get_physics_body_constant_torque", body, |body| body.constant_torque())
}
