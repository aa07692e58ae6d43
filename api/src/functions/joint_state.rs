//! Where a joint stands, what it bears, and when it breaks.

use b3d_physics::{
    JointAxis, JointKind, JointMut, JointRef, MAX_ANGULAR_SPEED, MAX_JOINT_POSITION, MAX_SPEED,
};
use glam::Vec3;

use crate::check;
use crate::engine::call;
use crate::error::{Blame, Outcome};
use crate::handle::Joint;

/// Along X of a 6DOF joint's first body, in metres.
pub const AXIS_X: i32 = 0;
/// Along Y, in metres.
pub const AXIS_Y: i32 = 1;
/// Along Z, in metres.
pub const AXIS_Z: i32 = 2;
/// About X, in degrees.
pub const AXIS_ROTATION_X: i32 = 3;
/// About Y, in degrees.
pub const AXIS_ROTATION_Y: i32 = 4;
/// About Z, in degrees.
pub const AXIS_ROTATION_Z: i32 = 5;

const AXES: [(i32, (JointAxis, Unit)); 6] = [
    (AXIS_X, (JointAxis::X, Unit::Metres)),
    (AXIS_Y, (JointAxis::Y, Unit::Metres)),
    (AXIS_Z, (JointAxis::Z, Unit::Metres)),
    (AXIS_ROTATION_X, (JointAxis::RotationX, Unit::Degrees)),
    (AXIS_ROTATION_Y, (JointAxis::RotationY, Unit::Degrees)),
    (AXIS_ROTATION_Z, (JointAxis::RotationZ, Unit::Degrees)),
];

pub(super) fn axis_of(axis: i32) -> Outcome<(JointAxis, Unit)> {
    check::choice("axis", axis, &AXES, "one of AXIS_*")
}

/// What the program counts a joint's position in.
#[derive(Clone, Copy)]
pub(super) enum Unit {
    Metres,
    Degrees,
}

impl Unit {
    pub fn of(joint: JointRef<'_>) -> Self {
        match joint.kind() {
            JointKind::Slider | JointKind::Distance => Self::Metres,
            _ => Self::Degrees,
        }
    }

    /// The solver's metres or radians, for the program.
    fn shown(self, value: f32) -> f32 {
        match self {
            Self::Metres => value,
            Self::Degrees => value.to_degrees(),
        }
    }

    /// The program's number, for a solver that takes up to `limit`. An error is in the program's unit.
    fn taken(self, name: &'static str, value: f32, limit: f32) -> Outcome<f32> {
        let value = check::within(name, value, -self.shown(limit)..=self.shown(limit))?;
        Ok(match self {
            Self::Metres => value,
            Self::Degrees => value.to_radians().clamp(-limit, limit),
        })
    }

    pub fn position(self, name: &'static str, value: f32) -> Outcome<f32> {
        self.taken(name, value, MAX_JOINT_POSITION)
    }

    pub fn speed(self, name: &'static str, value: f32) -> Outcome<f32> {
        let limit = match self {
            Self::Metres => MAX_SPEED,
            Self::Degrees => MAX_ANGULAR_SPEED,
        };
        self.taken(name, value, limit)
    }
}

#[track_caller]
fn read<T: Default>(
    function: &'static str,
    joint: Joint,
    part: impl FnOnce(JointRef<'_>) -> Outcome<T>,
) -> T {
    call(function, |engine| part(engine.physics().joint(joint)?))
}

#[track_caller]
pub(super) fn write(function: &'static str, joint: Joint, change: impl FnOnce(&mut JointMut<'_>) -> Outcome) {
    call(function, |engine| change(&mut engine.physics().joint_mut(joint)?))
}

/// The angle of a hinge in degrees, with its whole turns; the travel of a slider, or the length of a
/// distance joint, in metres.
#[doc(alias = "b3dGetJointPosition")]
#[track_caller]
pub fn b3d_get_joint_position(joint: Joint) -> f32 {
    read("b3d_get_joint_position", joint, |joint| Ok(Unit::of(joint).shown(joint.position().blame("joint")?)))
}

/// How fast [`b3d_get_joint_position`] rises, in degrees or metres a second.
#[doc(alias = "b3dGetJointSpeed")]
#[track_caller]
pub fn b3d_get_joint_speed(joint: Joint) -> f32 {
    read("b3d_get_joint_speed", joint, |joint| Ok(Unit::of(joint).shown(joint.speed().blame("joint")?)))
}

/// How far a 6DOF joint has moved along one of `AXIS_*` in metres, or turned about it in degrees.
#[doc(alias = "b3dGetJointAxisPosition")]
#[track_caller]
pub fn b3d_get_joint_axis_position(joint: Joint, axis: i32) -> f32 {
    read("b3d_get_joint_axis_position", joint, |joint| {
        let (axis, unit) = axis_of(axis)?;
        Ok(unit.shown(joint.axis_position(axis).blame("joint")?))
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

/// Has a joint break when a step asks more than this force (N) or torque (N·m) of it. Both start infinite.
#[doc(alias = "b3dSetJointBreakLimits")]
#[track_caller]
pub fn b3d_set_joint_break_limits(joint: Joint, force: f32, torque: f32) {
    write("b3d_set_joint_break_limits", joint, |joint| {
        Ok(joint.set_break_limits(check::budget("force", force)?, check::budget("torque", torque)?)?)
    })
}

/// The force (N) and the torque (N·m) that break a joint.
#[doc(alias = "b3dGetJointBreakLimits")]
#[track_caller]
pub fn b3d_get_joint_break_limits(joint: Joint) -> (f32, f32) {
    read("b3d_get_joint_break_limits", joint, |joint| Ok(joint.break_limits()))
}

/// Whether a joint has broken. It then does nothing and its bodies collide again, but its handle is good
/// until it is freed.
#[doc(alias = "b3dIsJointBroken")]
#[track_caller]
pub fn b3d_is_joint_broken(joint: Joint) -> bool {
    read("b3d_is_joint_broken", joint, |joint| Ok(joint.is_broken()))
}

/// Sets whether a joint's bodies collide with each other. They do not, until every joint between them says so.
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
