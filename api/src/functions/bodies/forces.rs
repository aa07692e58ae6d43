//! Forces, torques and impulses on dynamic bodies. Everything here is in world space.

use b3d_physics::{Explosion, MAX_LOAD, MAX_SIZE, MIN_SIZE};
use glam::Vec3;

use super::access::{blame_motion, read, write};
use crate::check;
use crate::engine::call;
use crate::error::Outcome;
use crate::functions::VECTOR;
use crate::handle::{Body, Entity};
use crate::simulate::{ForceAndTorque, entity_of};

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
    apply_force("b3d_apply_physics_force", body, [x, y, z])
}

/// Like [`b3d_apply_physics_force`], with a vector.
#[doc(alias = "b3dApplyPhysicsForceVec")]
#[track_caller]
pub fn b3d_apply_physics_force_vec(body: Body, force: impl Into<Vec3>) {
    apply_force("b3d_apply_physics_force_vec", body, force.into().into())
}

#[track_caller]
fn apply_force(function: &'static str, body: Body, [x, y, z]: [f32; 3]) {
    call(function, |engine| engine.physics().bodies_mut().apply_force(body, ForceAndTorque::force(x, y, z)?))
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
    apply_torque("b3d_apply_physics_torque", body, [x, y, z])
}

/// Like [`b3d_apply_physics_torque`], with a vector.
#[doc(alias = "b3dApplyPhysicsTorqueVec")]
#[track_caller]
pub fn b3d_apply_physics_torque_vec(body: Body, torque: impl Into<Vec3>) {
    apply_torque("b3d_apply_physics_torque_vec", body, torque.into().into())
}

#[track_caller]
fn apply_torque(function: &'static str, body: Body, [x, y, z]: [f32; 3]) {
    call(function, |engine| engine.physics().bodies_mut().apply_force(body, ForceAndTorque::torque(x, y, z)?))
}

/// Applies an impulse to a dynamic body at its centre of mass, in newton-seconds.
///
/// Its velocity changes at once, by the impulse divided by its mass. It fails for a body that is not dynamic.
#[doc(alias = "b3dApplyPhysicsImpulse")]
#[track_caller]
pub fn b3d_apply_physics_impulse(body: Body, x: f32, y: f32, z: f32) {
    apply_impulse("b3d_apply_physics_impulse", body, [x, y, z])
}

/// Like [`b3d_apply_physics_impulse`], with a vector.
#[doc(alias = "b3dApplyPhysicsImpulseVec")]
#[track_caller]
pub fn b3d_apply_physics_impulse_vec(body: Body, impulse: impl Into<Vec3>) {
    apply_impulse("b3d_apply_physics_impulse_vec", body, impulse.into().into())
}

#[track_caller]
fn apply_impulse(function: &'static str, body: Body, [x, y, z]: [f32; 3]) {
    write(function, body, |body| blame_motion(body.apply_impulse(check::vector(x, y, z)?), VECTOR))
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

/// Pushes dynamic bodies and characters away from a point. It returns the entity of each, oldest first, with its impulse in newton-seconds.
///
/// - `impulse` is in newton-seconds on each square metre that faces the centre. It falls in a straight line to nothing at `radius`
///   metres, and a negative one pulls.
/// - `mask` is the layers that it pushes.
/// - `wall_mask` is the layers in which static and kinematic bodies shelter what is behind them. With 0 nothing does.
///
/// A mesh has no outside, so move the centre of a hit on one a little along the hit's normal.
///
/// ```
/// use b3d_api::*;
///
/// b3d_init_physics();
/// let barrel = b3d_create_pivot();
/// let body = b3d_create_physics_body(barrel, BODY_BOX, 20.0, 1.0, 1.0, 1.0);
/// for (entity, impulse) in b3d_explode([-5.5, 0.0, 0.0], 10.0, 400.0, u32::MAX, u32::MAX) {
///     assert!(entity == barrel && (impulse.x - 200.0).abs() < 2.0);
/// }
/// assert!(b3d_get_physics_body_velocity(body).x > 9.9);
/// ```
#[doc(alias = "b3dExplode")]
#[track_caller]
pub fn b3d_explode(
    center: impl Into<Vec3>,
    radius: f32,
    impulse: f32,
    mask: u32,
    wall_mask: u32,
) -> Vec<(Entity, Vec3)> {
    let center = center.into();
    call("b3d_explode", |engine| {
        let mut explosion = Explosion::new(
            check::point("center", center)?,
            check::within("radius", radius, MIN_SIZE..=MAX_SIZE / 2.0)?,
            check::within("impulse", impulse, -MAX_LOAD..=MAX_LOAD)?,
        );
        (explosion.mask, explosion.wall_mask) = (mask, wall_mask);
        let world = &mut engine.physics().world;
        let pushed = world
            .explode(explosion)?
            .into_iter()
            .map(|(id, impulse)| Ok((entity_of(world.body(id)?.user_data()), impulse)));
        let mut pushed: Vec<_> = pushed.collect::<Outcome<_>>()?;
        pushed.sort_unstable_by_key(|&(entity, _)| entity);
        Ok(pushed)
    })
}
