//! How far a joint may move, and what moves it: limits, motors and servos.

use b3d_physics::{JointKind, Motor, OvalCone, Servo};
use glam::{Quat, Vec3};

use super::access::{read, write};
use super::axes::{Unit, axis_of};
use super::creation::cone;
use crate::check;
use crate::error::{Blame, Fault, Outcome};
use crate::handle::Joint;

/// The highest frequency (Hz) and damping ratio of a servo.
const MAX_SERVO_PARAMETER: f32 = 1e4;

fn limits(unit: Unit, low: f32, high: f32) -> Outcome<(f32, f32)> {
    if low > high {
        return Err(Fault::argument(
            "low",
            format!("the limits are reversed: {low} is above `high`, {high}"),
        ));
    }
    let low = if low == f32::NEG_INFINITY { low } else { unit.position("low", low)? };
    Ok((low, if high == f32::INFINITY { high } else { unit.position("high", high)? }))
}

fn motor(unit: Unit, speed: f32, max_force: f32) -> Outcome<Motor> {
    Ok(Motor::new(unit.speed("speed", speed)?, check::upper_limit("max_force", max_force)?))
}

fn servo(hertz: f32, damping: f32, (name, limit): (&'static str, f32)) -> Outcome<Servo> {
    Ok(Servo::new(
        check::within("hertz", hertz, 0.0..=MAX_SERVO_PARAMETER)?,
        check::within("damping", damping, 0.0..=MAX_SERVO_PARAMETER)?,
        check::upper_limit(name, limit)?,
    ))
}

/// Keeps a hinge (degrees), a slider or a distance joint (metres) within a range.
///
/// Either end may be infinite, and a hinge's range may span many turns. A distance joint from 0 is a rope.
/// A hinge and a slider start with no limits. It fails if `low` is above `high`, and for any other kind of joint.
#[doc(alias = "b3dSetJointLimits")]
#[track_caller]
pub fn b3d_set_joint_limits(joint: Joint, low: f32, high: f32) {
    write("b3d_set_joint_limits", joint, |joint| {
        let (low, high) = limits(Unit::of(joint.get()), low, high)?;
        if joint.get().kind() == JointKind::Distance {
            check::upper_limit("high", high)?;
        }
        joint.set_limits(low, high).blame("joint")
    })
}

/// The low and the high limit of a hinge (degrees), a slider or a distance joint (metres).
///
/// An end with no limit is infinite, and both ends of a rod are its length. It fails for any other kind of joint.
#[doc(alias = "b3dGetJointLimits")]
#[track_caller]
pub fn b3d_get_joint_limits(joint: Joint) -> (f32, f32) {
    read("b3d_get_joint_limits", joint, |joint| {
        Ok(Unit::of(joint).limits_to_public(joint.limits().blame("joint")?))
    })
}

/// Drives a hinge (degrees a second), a slider or a distance joint (m/s) at a speed, in place of any servo or spring.
///
/// It applies at most `max_force`, in N·m or N whatever the step rate, which may be infinite. A speed of 0
/// is a brake, or friction in the joint, and a `max_force` of 0 is off, as a joint starts. A distance joint
/// with no limits gives up its fixed length while it is driven.
///
/// It fails for any other kind of joint, and above 500 m/s or 1,000 radians a second.
#[doc(alias = "b3dSetJointMotor")]
#[track_caller]
pub fn b3d_set_joint_motor(joint: Joint, speed: f32, max_force: f32) {
    write("b3d_set_joint_motor", joint, |joint| {
        joint.set_motor(motor(Unit::of(joint.get()), speed, max_force)?).blame("joint")
    })
}

/// Pulls a hinge (degrees), a slider or a distance joint (metres) towards a position, in place of any motor or spring.
///
/// It is a spring that is tuned to the mass that it carries, with a natural frequency of `hertz`. `damping` is
/// the damping ratio: 0 oscillates for ever, and 1 is critical damping. Both go up to 10,000.
/// `max_force` is as for [`b3d_set_joint_motor`]. It fails for any other kind of joint.
#[doc(alias = "b3dSetJointServo")]
#[track_caller]
pub fn b3d_set_joint_servo(joint: Joint, target: f32, hertz: f32, damping: f32, max_force: f32) {
    write("b3d_set_joint_servo", joint, |joint| {
        let target = Unit::of(joint.get()).position("target", target)?;
        joint.set_servo(target, servo(hertz, damping, ("max_force", max_force))?).blame("joint")
    })
}

/// Turns the second body of a pin or a cone-twist joint towards an orientation, as a muscle does.
///
/// `target` is a rotation about the first body's axes, relative to their orientations when the joint was made. The
/// rest is as for [`b3d_set_joint_servo`], and a `max_torque` of 0 turns it off.
#[doc(alias = "b3dSetJointTargetOrientation")]
#[track_caller]
pub fn b3d_set_joint_target_orientation(
    joint: Joint,
    target: impl Into<Quat>,
    hertz: f32,
    damping: f32,
    max_torque: f32,
) {
    let target = target.into();
    write("b3d_set_joint_target_orientation", joint, |joint| {
        let target = check::orientation("target", target)?;
        joint
            .set_target_orientation(target, servo(hertz, damping, ("max_torque", max_torque))?)
            .blame("joint")
    })
}

/// Sets the half-angles of a cone-twist joint, in degrees. 180 or more is no limit, and below 0 is an error.
#[doc(alias = "b3dSetJointCone")]
#[track_caller]
pub fn b3d_set_joint_cone(joint: Joint, swing: f32, twist: f32) {
    write("b3d_set_joint_cone", joint, |joint| {
        let (swing, twist) = cone(swing, twist)?;
        joint.set_cone(swing, twist).blame("joint")
    })
}

/// The half-angles of a cone-twist joint's swing and twist, in degrees.
///
/// One that has no limit is infinite, and one that is uneven gives its largest. It fails for any other kind of joint.
#[doc(alias = "b3dGetJointCone")]
#[track_caller]
pub fn b3d_get_joint_cone(joint: Joint) -> (f32, f32) {
    read(
        "b3d_get_joint_cone",
        joint,
        |joint| Ok(Unit::Degrees.limits_to_public(joint.cone().blame("joint")?)),
    )
}

/// Lets a cone-twist joint twist from `low` to `high` degrees, within ±180, as a wrist turns further one way than the other.
#[doc(alias = "b3dSetJointTwistLimits")]
#[track_caller]
pub fn b3d_set_joint_twist_limits(joint: Joint, low: f32, high: f32) {
    write("b3d_set_joint_twist_limits", joint, |joint| {
        let (low, high) =
            (check::within("low", low, -180.0..=180.0)?, check::within("high", high, -180.0..=180.0)?);
        let (low, high) = limits(Unit::Degrees, low, high)?;
        joint.set_twist_limits(low, high).blame("joint")
    })
}

/// The lowest and the highest twist of a cone-twist joint, in degrees. They are infinite with no limit.
#[doc(alias = "b3dGetJointTwistLimits")]
#[track_caller]
pub fn b3d_get_joint_twist_limits(joint: Joint) -> (f32, f32) {
    read("b3d_get_joint_twist_limits", joint, |joint| {
        Ok(Unit::Degrees.limits_to_public(joint.twist_limits().blame("joint")?))
    })
}

/// Makes the cone of a cone-twist joint an ellipse, as a hip swings further forward than sideways.
///
/// The axis may tilt by `along` degrees towards `direction` and away from it, and by `across` degrees sideways. The direction is in
/// the world, and must not be along the axis. A swing that is not 0 is raised to a fiftieth of the other.
#[doc(alias = "b3dSetJointOvalCone")]
#[track_caller]
pub fn b3d_set_joint_oval_cone(joint: Joint, direction: impl Into<Vec3>, along: f32, across: f32) {
    let direction = direction.into();
    write("b3d_set_joint_oval_cone", joint, |joint| {
        joint.get().oval_cone().blame("joint")?;
        let cone = OvalCone {
            direction: check::direction("direction", direction)?,
            swing_along: check::upper_limit("along", along)?.to_radians(),
            swing_across: check::upper_limit("across", across)?.to_radians(),
        };
        joint.set_oval_cone(cone).blame("direction")
    })
}

/// The direction of a cone-twist joint's oval in the world, and its swings along and across that in degrees.
#[doc(alias = "b3dGetJointOvalCone")]
#[track_caller]
pub fn b3d_get_joint_oval_cone(joint: Joint) -> (Vec3, f32, f32) {
    read("b3d_get_joint_oval_cone", joint, |joint| {
        let cone = joint.oval_cone().blame("joint")?;
        let (along, across) = Unit::Degrees.limits_to_public((cone.swing_along, cone.swing_across));
        Ok((cone.direction, along, across))
    })
}

/// Like [`b3d_set_joint_limits`], for one of `AXIS_*` of a 6DOF joint. Equal limits lock it, and infinite
/// ones free it.
///
/// The angles are Euler angles, whose middle axis is one that stays within ±80°. If none does, they are a twist about
/// one axis and the rotation vector of its swing.
#[doc(alias = "b3dSetJointAxisLimits")]
#[track_caller]
pub fn b3d_set_joint_axis_limits(joint: Joint, axis: i32, low: f32, high: f32) {
    write("b3d_set_joint_axis_limits", joint, |joint| {
        let (axis, unit) = axis_of(axis)?;
        let (low, high) = limits(unit, low, high)?;
        joint.set_axis_limits(axis, low, high).blame("joint")
    })
}

/// Like [`b3d_get_joint_limits`], for one of `AXIS_*` of a 6DOF joint. Both start at 0.
#[doc(alias = "b3dGetJointAxisLimits")]
#[track_caller]
pub fn b3d_get_joint_axis_limits(joint: Joint, axis: i32) -> (f32, f32) {
    read("b3d_get_joint_axis_limits", joint, |joint| {
        let (axis, unit) = axis_of(axis)?;
        Ok(unit.limits_to_public(joint.axis_limits(axis).blame("joint")?))
    })
}

/// Like [`b3d_set_joint_motor`], for one of `AXIS_*` of a 6DOF joint. It moves only as far as its
/// [limits](b3d_set_joint_axis_limits) allow, and they start locked.
#[doc(alias = "b3dSetJointAxisMotor")]
#[track_caller]
pub fn b3d_set_joint_axis_motor(joint: Joint, axis: i32, speed: f32, max_force: f32) {
    write("b3d_set_joint_axis_motor", joint, |joint| {
        let (axis, unit) = axis_of(axis)?;
        joint.set_axis_motor(axis, motor(unit, speed, max_force)?).blame("joint")
    })
}

/// Like [`b3d_set_joint_servo`], for one of `AXIS_*` of a 6DOF joint. It moves only as far as its
/// [limits](b3d_set_joint_axis_limits) allow, and they start locked.
#[doc(alias = "b3dSetJointAxisServo")]
#[track_caller]
pub fn b3d_set_joint_axis_servo(
    joint: Joint,
    axis: i32,
    target: f32,
    hertz: f32,
    damping: f32,
    max_force: f32,
) {
    write("b3d_set_joint_axis_servo", joint, |joint| {
        let (axis, unit) = axis_of(axis)?;
        let target = unit.position("target", target)?;
        joint.set_axis_servo(axis, target, servo(hertz, damping, ("max_force", max_force))?).blame("joint")
    })
}
