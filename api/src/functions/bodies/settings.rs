//! A body's friction, restitution, damping and other settings.

use super::access::{read, write};
use crate::check;
use crate::engine::call;
use crate::error::Blame;
use crate::handle::Body;

/// Sets a body's friction: 0 is ice and 1 rubber, and the most is 10,000. It starts at 0.5.
///
/// A pair of bodies uses √(ab), [by default](crate::b3d_set_physics_body_combine). Friction makes a ball roll, but does not slow it
/// once it does: that takes [rolling resistance](crate::b3d_set_physics_body_rolling_resistance).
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

/// Sets a body's restitution, which is how well it bounces, from 0, the default, to 1. A pair of bodies uses the
/// larger.
///
/// An impact below the [threshold](crate::b3d_set_physics_bounce_threshold), 1 m/s, does not bounce, so lower
/// that for small things. For a ball that bounces off some surfaces only, leave its own at 0 and set theirs.
#[doc(alias = "b3dSetPhysicsBodyRestitution")]
#[track_caller]
pub fn b3d_set_physics_body_restitution(body: Body, restitution: f32) {
    write("b3d_set_physics_body_restitution", body, |body| {
        body.set_restitution(restitution).blame("restitution")
    })
}

/// A body's restitution.
#[doc(alias = "b3dGetPhysicsBodyRestitution")]
#[track_caller]
pub fn b3d_get_physics_body_restitution(body: Body) -> f32 {
    read("b3d_get_physics_body_restitution", body, |body| body.restitution())
}

/// Sets the rates at which a body loses velocity and spin, from 0 to 10,000 per second. Both start at 0.05.
///
/// At a rate of 1, a speed falls to 37% in a second. With both rates at r, a ball that has no rolling resistance
/// rolls a distance of its speed divided by r.
#[doc(alias = "b3dSetPhysicsBodyDamping")]
#[track_caller]
pub fn b3d_set_physics_body_damping(body: Body, linear: f32, angular: f32) {
    write("b3d_set_physics_body_damping", body, |body| {
        let linear = check::not_negative("linear", linear)?;
        let angular = check::not_negative("angular", angular)?;
        body.set_damping(linear, angular).blame(if linear >= angular { "linear" } else { "angular" })
    })
}

/// A body's linear and angular damping, each in 1/s.
#[doc(alias = "b3dGetPhysicsBodyDamping")]
#[track_caller]
pub fn b3d_get_physics_body_damping(body: Body) -> (f32, f32) {
    read("b3d_get_physics_body_damping", body, |body| (body.linear_damping(), body.angular_damping()))
}

/// Multiplies gravity for one body: 0 floats, and a negative scale rises. It starts at 1, and is within ±10,000.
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

/// Sets whether a body may sleep once it is at rest, as it may by default. A sleeping body costs nothing.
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

/// Gives a body a tag of the program's own, such as wood or steel, which a [`Hit`](crate::Hit) reports. It
/// starts at 0, and changes nothing else.
#[doc(alias = "b3dSetPhysicsBodyMaterial")]
#[track_caller]
pub fn b3d_set_physics_body_material(body: Body, tag: i32) {
    call("b3d_set_physics_body_material", |engine| engine.simulation.bodies_mut().set_material(body, tag))
}

/// A body's tag.
#[doc(alias = "b3dGetPhysicsBodyMaterial")]
#[track_caller]
pub fn b3d_get_physics_body_material(body: Body) -> i32 {
    call("b3d_get_physics_body_material", |engine| engine.simulation.bodies().material(body))
}

/// Sets whether a body has continuous collision detection, as it does by default, so that it cannot tunnel at any
/// speed.
#[doc(alias = "b3dSetPhysicsBodyCCD")]
#[track_caller]
pub fn b3d_set_physics_body_ccd(body: Body, on: bool) {
    write("b3d_set_physics_body_ccd", body, |body| {
        body.set_ccd(on);
        Ok(())
    })
}

/// Whether a body has continuous collision detection.
#[doc(alias = "b3dGetPhysicsBodyCCD")]
#[track_caller]
pub fn b3d_get_physics_body_ccd(body: Body) -> bool {
    read("b3d_get_physics_body_ccd", body, |body| body.has_ccd())
}
