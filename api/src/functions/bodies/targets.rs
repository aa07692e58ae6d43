//! Bodies that are driven to a target pose with a limited force, as a VR player's hands follow the controllers.

use b3d_physics::{MAX_ANGULAR_SPEED, MAX_SPEED, Target};
use glam::{Quat, Vec3};

use crate::check;
use crate::engine::call;
use crate::handle::Body;

/// Drives a dynamic body to a pose in the world, with at most this force (N) and torque (N·m).
///
/// It heads there as fast as it can and still brake in time, allowing for what is joined to it. It stops at
/// walls, and sags under what is too heavy. Either limit may be infinite, and 0 leaves the position or the rotation
/// free. The target lasts until it is set again or [cleared](b3d_clear_physics_body_target). It fails for a body that
/// is not dynamic.
///
/// The pose is for the end of this frame, or of the next [manual step](crate::b3d_step_physics). Set it in each, and the body keeps up
/// and is drawn with no delay. [Hands](crate::functions::hands) are such bodies.
///
/// ```
/// use b3d_api::*;
///
/// b3d_init_physics();
/// let hand = b3d_create_physics_body(b3d_create_pivot(), BODY_BOX, 0.4, 0.1, 0.1, 0.1);
/// b3d_set_physics_body_target(hand, [0.0, 0.5, 0.0], Quat::IDENTITY, 90.0, 10.0);
/// for _ in 0..30 {
///     b3d_step_physics();
/// }
/// assert!((b3d_get_physics_body_position(hand).y - 0.5).abs() < 0.005);
/// ```
#[doc(alias = "b3dSetPhysicsBodyTarget")]
#[track_caller]
pub fn b3d_set_physics_body_target(
    body: Body,
    position: impl Into<Vec3>,
    orientation: impl Into<Quat>,
    max_force: f32,
    max_torque: f32,
) {
    let (position, orientation) = (position.into(), orientation.into());
    call("b3d_set_physics_body_target", |engine| {
        let target = Target::new(
            check::point("position", position)?.as_dvec3(),
            check::orientation("orientation", orientation)?,
            check::upper_limit("max_force", max_force)?,
            check::upper_limit("max_torque", max_torque)?,
        );
        engine.physics().bodies_mut().set_target(body, target)
    })
}

/// The position, orientation, maximum force and maximum torque of a body's target, if it has one.
#[doc(alias = "b3dGetPhysicsBodyTarget")]
#[track_caller]
pub fn b3d_get_physics_body_target(body: Body) -> Option<(Vec3, Quat, f32, f32)> {
    call("b3d_get_physics_body_target", |engine| {
        let target = engine.simulation.bodies().target(&engine.simulation.world, body)?;
        Ok(target
            .map(|target| (target.position.as_vec3(), target.rotation, target.max_force, target.max_torque)))
    })
}

/// Sets how fast a body's target moves (m/s) and turns (degrees a second). Until this is called, both are estimated from the targets.
///
/// It may come before or after [`b3d_set_physics_body_target`], and holds for every target until it is set
/// again or the target is cleared. A target that is not set again keeps moving for a tenth of a second, and stops.
#[doc(alias = "b3dSetPhysicsBodyTargetVelocity")]
#[track_caller]
pub fn b3d_set_physics_body_target_velocity(body: Body, linear: impl Into<Vec3>, angular: impl Into<Vec3>) {
    let (linear, angular) = (linear.into(), angular.into());
    call("b3d_set_physics_body_target_velocity", |engine| {
        let linear = check::speed_at_most("linear", linear, MAX_SPEED)?;
        let angular = check::speed_at_most("angular", angular, MAX_ANGULAR_SPEED.to_degrees().floor())?;
        engine.physics().bodies_mut().set_target_velocities(body, linear, angular.map(f32::to_radians))
    })
}

/// How fast a body's target has been set to move (m/s) and turn (degrees a second).
#[doc(alias = "b3dGetPhysicsBodyTargetVelocity")]
#[track_caller]
pub fn b3d_get_physics_body_target_velocity(body: Body) -> (Vec3, Vec3) {
    call("b3d_get_physics_body_target_velocity", |engine| {
        let (linear, angular) = engine.simulation.bodies().target_velocities(body)?;
        Ok((linear, angular.map(f32::to_degrees)))
    })
}

/// Removes a body's target, if it has one, and the target's velocity. The body keeps its own velocity.
#[doc(alias = "b3dClearPhysicsBodyTarget")]
#[track_caller]
pub fn b3d_clear_physics_body_target(body: Body) {
    call("b3d_clear_physics_body_target", |engine| engine.physics().bodies_mut().clear_target(body))
}
