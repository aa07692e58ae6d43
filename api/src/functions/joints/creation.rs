//! Making and freeing joints. Anchors and axes are in world space, at the bodies' present poses.

use b3d_physics::{BodyId, JointDef};
use glam::{DVec3, Vec3};

use crate::check;
use crate::engine::call;
use crate::error::Outcome;
use crate::handle::{Body, Joint};
use crate::simulate::joint_of;

#[track_caller]
fn join(
    function: &'static str,
    bodies: [Body; 2],
    define: impl Fn(Option<BodyId>, BodyId) -> Outcome<JointDef>,
) -> Joint {
    call(function, |engine| {
        engine.physics();
        engine.simulation.create_joint(&mut engine.scene, bodies, define)
    })
}

fn place(name: &'static str, point: Vec3) -> Outcome<DVec3> {
    check::point(name, point).map(|point| point.as_dvec3())
}

/// The half-angles of a cone, in radians.
pub(super) fn cone(swing: f32, twist: f32) -> Outcome<(f32, f32)> {
    Ok((check::upper_limit("swing", swing)?.to_radians(), check::upper_limit("twist", twist)?.to_radians()))
}

/// Makes a ball-and-socket joint: two bodies share the point `anchor`, and turn freely about it.
///
/// See [joints](crate::functions::joints) for what every kind shares, and how making one fails.
#[doc(alias = "b3dCreatePinJoint")]
#[track_caller]
pub fn b3d_create_pin_joint(a: Body, b: Body, anchor: impl Into<Vec3>) -> Joint {
    let anchor = anchor.into();
    join("b3d_create_pin_joint", [a, b], |a, b| Ok(JointDef::pin(a, b, place("anchor", anchor)?)))
}

/// Makes a hinge joint, as for a door or a wheel. Its position starts at 0 degrees, and increases as `b` turns about
/// the axis.
///
/// See [joints](crate::functions::joints) for what every kind shares, and how making one fails.
///
/// ```
/// use b3d_api::*;
///
/// b3d_init_physics();
/// let door = b3d_create_physics_body(b3d_create_pivot(), BODY_BOX, 20.0, 1.0, 2.0, 0.05);
/// let hinge = b3d_create_hinge_joint(Body::WORLD, door, [-0.5, 0.0, 0.0], Vec3::Y);
/// b3d_set_joint_limits(hinge, 0.0, 90.0);
/// b3d_set_joint_motor(hinge, 120.0, 50.0);
/// for _ in 0..120 {
///     b3d_step_physics();
/// }
/// assert!((b3d_get_joint_position(hinge) - 90.0).abs() < 1.0);
/// ```
#[doc(alias = "b3dCreateHingeJoint")]
#[track_caller]
pub fn b3d_create_hinge_joint(a: Body, b: Body, anchor: impl Into<Vec3>, axis: impl Into<Vec3>) -> Joint {
    let (anchor, axis) = (anchor.into(), axis.into());
    join("b3d_create_hinge_joint", [a, b], |a, b| {
        Ok(JointDef::hinge(a, b, place("anchor", anchor)?, check::direction("axis", axis)?))
    })
}

/// Makes a slider joint, as for a drawer or a piston. Its position starts at 0 metres, and increases as `b` moves
/// along the axis.
///
/// See [joints](crate::functions::joints) for what every kind shares, and how making one fails.
#[doc(alias = "b3dCreateSliderJoint")]
#[track_caller]
pub fn b3d_create_slider_joint(a: Body, b: Body, axis: impl Into<Vec3>) -> Joint {
    let axis = axis.into();
    join("b3d_create_slider_joint", [a, b], |a, b| {
        Ok(JointDef::slider(a, b, check::direction("axis", axis)?))
    })
}

/// Makes a cone-twist joint, as for a shoulder. The axis may tilt by `swing` degrees in any direction, and `b` may
/// turn about it by `twist` degrees either way. 180 or more is no limit.
///
/// See [joints](crate::functions::joints) for what every kind shares, and how making one fails.
#[doc(alias = "b3dCreateConeTwistJoint")]
#[track_caller]
pub fn b3d_create_cone_twist_joint(
    a: Body,
    b: Body,
    anchor: impl Into<Vec3>,
    axis: impl Into<Vec3>,
    swing: f32,
    twist: f32,
) -> Joint {
    let (anchor, axis) = (anchor.into(), axis.into());
    join("b3d_create_cone_twist_joint", [a, b], |a, b| {
        let anchor = place("anchor", anchor)?;
        let axis = check::direction("axis", axis)?;
        let (swing, twist) = cone(swing, twist)?;
        Ok(JointDef::cone_twist(a, b, anchor, axis, swing, twist))
    })
}

/// Makes a weld joint, which fixes two bodies in their present relative pose, as for a hand and what it has grabbed.
///
/// See [joints](crate::functions::joints) for what every kind shares, and how making one fails.
#[doc(alias = "b3dCreateWeldJoint")]
#[track_caller]
pub fn b3d_create_weld_joint(a: Body, b: Body) -> Joint {
    join("b3d_create_weld_joint", [a, b], |a, b| Ok(JointDef::weld(a, b)))
}

/// Makes a distance joint, which is a rigid rod between a point of each body. Its position is its length in metres.
///
/// With [limits](crate::b3d_set_joint_limits) it is a rope, and it may have a
/// [spring](crate::b3d_set_joint_spring).
///
/// See [joints](crate::functions::joints) for what every kind shares, and how making one fails.
#[doc(alias = "b3dCreateDistanceJoint")]
#[track_caller]
pub fn b3d_create_distance_joint(
    a: Body,
    b: Body,
    anchor_a: impl Into<Vec3>,
    anchor_b: impl Into<Vec3>,
) -> Joint {
    let (anchor_a, anchor_b) = (anchor_a.into(), anchor_b.into());
    join("b3d_create_distance_joint", [a, b], |a, b| {
        Ok(JointDef::distance(a, b, place("anchor_a", anchor_a)?, place("anchor_b", anchor_b)?))
    })
}

/// Makes a joint that starts locked, and that can be [unlocked](crate::b3d_set_joint_axis_limits) and driven
/// along and about each axis of `a`.
///
/// See [joints](crate::functions::joints) for what every kind shares, and how making one fails.
#[doc(alias("b3dCreate6DOFJoint", "b3dCreate6dofJoint"))]
#[track_caller]
pub fn b3d_create_6dof_joint(a: Body, b: Body, anchor: impl Into<Vec3>) -> Joint {
    let anchor = anchor.into();
    join("b3d_create_6dof_joint", [a, b], |a, b| Ok(JointDef::six_dof(a, b, place("anchor", anchor)?)))
}

/// Frees a joint, with its gears and pulleys. Its bodies wake, and keep their velocities.
#[doc(alias = "b3dFreeJoint")]
#[track_caller]
pub fn b3d_free_joint(joint: Joint) {
    call("b3d_free_joint", |engine| engine.simulation.remove_joint(joint))
}

/// Whether a handle names a joint of this thread's engine, broken or not. It never fails.
#[doc(alias = "b3dJointExists")]
#[track_caller]
pub fn b3d_joint_exists(joint: Joint) -> bool {
    call("b3d_joint_exists", |engine| Ok(engine.simulation.joints().contains(joint)))
}

/// The two bodies that a joint was made with.
#[doc(alias = "b3dGetJointBodies")]
#[track_caller]
pub fn b3d_get_joint_bodies(joint: Joint) -> (Body, Body) {
    call("b3d_get_joint_bodies", |engine| {
        engine.simulation.joints().bodies(&engine.simulation.world, &engine.scene, joint)
    })
}

/// A body's joints, broken ones too, oldest first. Gears and pulleys are [on those](crate::b3d_get_joint_couplings).
#[doc(alias = "b3dGetPhysicsBodyJoints")]
#[track_caller]
pub fn b3d_get_physics_body_joints(body: Body) -> Vec<Joint> {
    call("b3d_get_physics_body_joints", |engine| {
        let mut joints: Vec<Joint> =
            engine.simulation.body(body)?.joints().map(|joint| joint_of(joint.user_data())).collect();
        joints.sort_unstable();
        Ok(joints)
    })
}
