//! Springs by Hooke's law, and soft limits.

use b3d_physics::{MAX_LOAD, Spring};

use super::access::{read, write};
use super::axes::{Unit, axis_of};
use crate::check;
use crate::error::{Blame, Outcome};
use crate::handle::Joint;

/// The largest stiffness or damping, which is within the solver's in either unit.
const MAX_COEFFICIENT: f32 = MAX_LOAD / 100.0;

fn spring(unit: Unit, stiffness: f32, damping: f32) -> Outcome<Spring> {
    let convert = |name, value| {
        check::within(name, value, 0.0..=MAX_COEFFICIENT)
            .map(|value| (f64::from(value) * unit.scale()) as f32)
    };
    Ok(Spring::new(convert("stiffness", stiffness)?, convert("damping", damping)?))
}

fn coefficients(unit: Unit, spring: Spring) -> (f32, f32) {
    [spring.stiffness, spring.damping].map(|value| (f64::from(value) / unit.scale()) as f32).into()
}

fn settings(unit: Unit, spring: Option<(f32, Spring)>) -> (f32, f32, f32) {
    let (rest, spring) = spring.unwrap_or_default();
    let ((rest, _), (stiffness, damping)) = (unit.limits_to_public((rest, rest)), coefficients(unit, spring));
    (rest, stiffness, damping)
}

/// Gives a hinge, a slider or a distance joint a spring that is at rest at a position, in place of any motor or servo.
///
/// `stiffness` is in N/m and `damping` in N·s/m, or in N·m and N·m·s a degree for a hinge, whatever the masses. Both go up to
/// 10¹⁶, and zeros take the spring away. A distance joint with no limits gives up its fixed length while it has one.
///
/// ```
/// use b3d_api::*;
///
/// b3d_init_physics();
/// let weight = b3d_create_physics_body(b3d_create_pivot(), BODY_SPHERE, 10.0, 0.2, 0.0, 0.0);
/// let spring = b3d_create_distance_joint(Body::WORLD, weight, [0.0, 1.0, 0.0], Vec3::ZERO);
/// b3d_set_joint_spring(spring, 1.0, 981.0, 200.0);
/// for _ in 0..120 {
///     b3d_step_physics();
/// }
/// assert!((b3d_get_joint_position(spring) - 1.1).abs() < 0.002);
/// ```
#[doc(alias = "b3dSetJointSpring")]
#[track_caller]
pub fn b3d_set_joint_spring(joint: Joint, rest: f32, stiffness: f32, damping: f32) {
    write("b3d_set_joint_spring", joint, |joint| {
        let unit = Unit::of(joint.get());
        joint.set_spring(unit.position("rest", rest)?, spring(unit, stiffness, damping)?).blame("joint")
    })
}

/// The rest position, the stiffness and the damping of a joint's spring. They are zeros if it has none.
#[doc(alias = "b3dGetJointSpring")]
#[track_caller]
pub fn b3d_get_joint_spring(joint: Joint) -> (f32, f32, f32) {
    read("b3d_get_joint_spring", joint, |joint| Ok(settings(Unit::of(joint), joint.spring().blame("joint")?)))
}

/// Makes the limits of a hinge, a slider, a distance joint or a cone-twist joint soft: beyond them a spring pushes it back.
///
/// A rope becomes a bungee. The units are as for [`b3d_set_joint_spring`], and zeros make the limits rigid, as they start. Equal
/// limits stay rigid.
#[doc(alias = "b3dSetJointLimitSpring")]
#[track_caller]
pub fn b3d_set_joint_limit_spring(joint: Joint, stiffness: f32, damping: f32) {
    write("b3d_set_joint_limit_spring", joint, |joint| {
        joint.set_limit_spring(spring(Unit::of(joint.get()), stiffness, damping)?).blame("joint")
    })
}

/// The stiffness and the damping beyond a joint's limits. They are zeros while those are rigid.
#[doc(alias = "b3dGetJointLimitSpring")]
#[track_caller]
pub fn b3d_get_joint_limit_spring(joint: Joint) -> (f32, f32) {
    read("b3d_get_joint_limit_spring", joint, |joint| {
        Ok(coefficients(Unit::of(joint), joint.limit_spring().blame("joint")?))
    })
}

/// Like [`b3d_set_joint_spring`], for one of `AXIS_*` of a 6DOF joint. It moves only as far as its
/// [limits](crate::b3d_set_joint_axis_limits) allow, and they start locked.
#[doc(alias = "b3dSetJointAxisSpring")]
#[track_caller]
pub fn b3d_set_joint_axis_spring(joint: Joint, axis: i32, rest: f32, stiffness: f32, damping: f32) {
    write("b3d_set_joint_axis_spring", joint, |joint| {
        let (axis, unit) = axis_of(axis)?;
        joint
            .set_axis_spring(axis, unit.position("rest", rest)?, spring(unit, stiffness, damping)?)
            .blame("joint")
    })
}

/// Like [`b3d_get_joint_spring`], for one of `AXIS_*` of a 6DOF joint.
#[doc(alias = "b3dGetJointAxisSpring")]
#[track_caller]
pub fn b3d_get_joint_axis_spring(joint: Joint, axis: i32) -> (f32, f32, f32) {
    read("b3d_get_joint_axis_spring", joint, |joint| {
        let (axis, unit) = axis_of(axis)?;
        Ok(settings(unit, joint.axis_spring(axis).blame("joint")?))
    })
}

/// Like [`b3d_set_joint_limit_spring`], for one of `AXIS_*` of a 6DOF joint.
#[doc(alias = "b3dSetJointAxisLimitSpring")]
#[track_caller]
pub fn b3d_set_joint_axis_limit_spring(joint: Joint, axis: i32, stiffness: f32, damping: f32) {
    write("b3d_set_joint_axis_limit_spring", joint, |joint| {
        let (axis, unit) = axis_of(axis)?;
        joint.set_axis_limit_spring(axis, spring(unit, stiffness, damping)?).blame("joint")
    })
}

/// Like [`b3d_get_joint_limit_spring`], for one of `AXIS_*` of a 6DOF joint.
#[doc(alias = "b3dGetJointAxisLimitSpring")]
#[track_caller]
pub fn b3d_get_joint_axis_limit_spring(joint: Joint, axis: i32) -> (f32, f32) {
    read("b3d_get_joint_axis_limit_spring", joint, |joint| {
        let (axis, unit) = axis_of(axis)?;
        Ok(coefficients(unit, joint.axis_limit_spring(axis).blame("joint")?))
    })
}
