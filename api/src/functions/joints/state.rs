//! A joint's position, the load on it, and when it breaks.

use glam::Vec3;

use super::access::{read, write};
use super::axes::{Unit, axis_of};
use crate::check;
use crate::engine::call;
use crate::error::Blame;
use crate::handle::Joint;
use crate::simulate::joint_of;

/// A joint has broken.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct JointBreak {
    /// The joint, which may have been freed since.
    pub joint: Joint,
    /// Its anchor on the second body at the end of that step, in the world.
    pub point: Vec3,
    /// Its [force](b3d_get_joint_force) in that step, in newtons.
    pub force: Vec3,
    /// Its [torque](b3d_get_joint_torque) in that step, in newton-metres.
    pub torque: Vec3,
}

/// The angle of a hinge in degrees, including whole turns; the travel of a slider, or the length of a
/// distance joint, in metres. Any other kind has no position, and asking is an error.
#[doc(alias = "b3dGetJointPosition")]
#[track_caller]
pub fn b3d_get_joint_position(joint: Joint) -> f32 {
    read("b3d_get_joint_position", joint, |joint| {
        Ok(Unit::of(joint).to_public(joint.position().blame("joint")?))
    })
}

/// How fast [`b3d_get_joint_position`] increases, in degrees or metres a second.
#[doc(alias = "b3dGetJointSpeed")]
#[track_caller]
pub fn b3d_get_joint_speed(joint: Joint) -> f32 {
    read("b3d_get_joint_speed", joint, |joint| Ok(Unit::of(joint).to_public(joint.speed().blame("joint")?)))
}

/// How far a 6DOF joint has moved along one of `AXIS_*` in metres, or turned about it in degrees.
#[doc(alias = "b3dGetJointAxisPosition")]
#[track_caller]
pub fn b3d_get_joint_axis_position(joint: Joint, axis: i32) -> f32 {
    read("b3d_get_joint_axis_position", joint, |joint| {
        let (axis, unit) = axis_of(axis)?;
        Ok(unit.to_public(joint.axis_position(axis).blame("joint")?))
    })
}

/// Where a joint's anchor on each of its bodies is now, in the world.
#[doc(alias = "b3dGetJointAnchors")]
#[track_caller]
pub fn b3d_get_joint_anchors(joint: Joint) -> (Vec3, Vec3) {
    read("b3d_get_joint_anchors", joint, |joint| Ok(joint.anchors().map(|anchor| anchor.as_vec3()).into()))
}

/// The mean force that a joint put on its second body in the last step, in newtons along the world's axes.
/// That includes its drives and its limits.
#[doc(alias = "b3dGetJointForce")]
#[track_caller]
pub fn b3d_get_joint_force(joint: Joint) -> Vec3 {
    read("b3d_get_joint_force", joint, |joint| Ok(joint.force()))
}

/// Like [`b3d_get_joint_force`], for the torque about the anchor, in newton-metres.
#[doc(alias = "b3dGetJointTorque")]
#[track_caller]
pub fn b3d_get_joint_torque(joint: Joint) -> Vec3 {
    read("b3d_get_joint_torque", joint, |joint| Ok(joint.torque()))
}

/// Makes a joint break when its force (N) or torque (N·m) in a step exceeds these limits. Both start infinite.
#[doc(alias = "b3dSetJointBreakLimits")]
#[track_caller]
pub fn b3d_set_joint_break_limits(joint: Joint, force: f32, torque: f32) {
    write("b3d_set_joint_break_limits", joint, |joint| {
        Ok(joint
            .set_break_limits(check::upper_limit("force", force)?, check::upper_limit("torque", torque)?)?)
    })
}

/// The force (N) and the torque (N·m) that break a joint.
#[doc(alias = "b3dGetJointBreakLimits")]
#[track_caller]
pub fn b3d_get_joint_break_limits(joint: Joint) -> (f32, f32) {
    read("b3d_get_joint_break_limits", joint, |joint| Ok(joint.break_limits()))
}

/// Whether a joint has broken. It then does nothing and its bodies collide again, but its handle is valid
/// until it is freed.
#[doc(alias = "b3dIsJointBroken")]
#[track_caller]
pub fn b3d_is_joint_broken(joint: Joint) -> bool {
    read("b3d_is_joint_broken", joint, |joint| Ok(joint.is_broken()))
}

/// Takes the joints that have broken since the last call, oldest first. Past 100,000 unread, the oldest are dropped.
#[doc(alias = "b3dJointBreaks")]
#[track_caller]
pub fn b3d_joint_breaks() -> Vec<JointBreak> {
    call("b3d_joint_breaks", |engine| {
        let convert = |b3d_physics::JointBreak { user_data, point, force, torque, .. }| JointBreak {
            joint: joint_of(user_data),
            point: point.as_vec3(),
            force,
            torque,
        };
        Ok(engine.simulation.world.take_joint_breaks().map(convert).collect())
    })
}

/// Sets whether a joint's bodies collide with each other. They do so only if this is set on every joint between them.
#[doc(alias = "b3dSetJointCollideConnected")]
#[track_caller]
pub fn b3d_set_joint_collide_connected(joint: Joint, collide: bool) {
    write("b3d_set_joint_collide_connected", joint, |joint| {
        joint.set_collide_connected(collide);
        Ok(())
    })
}

/// Whether a joint lets its bodies collide with each other.
#[doc(alias = "b3dGetJointCollideConnected")]
#[track_caller]
pub fn b3d_get_joint_collide_connected(joint: Joint) -> bool {
    read("b3d_get_joint_collide_connected", joint, |joint| Ok(joint.collide_connected()))
}
