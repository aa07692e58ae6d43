//! A pose that a body is driven to. To the solver it is a joint to the world that has only drives.

use glam::{DVec3, Quat, Vec3};

use super::{AxisSettings, IDENTITY_POSE, Joint, JointEnd, JointKind, check};
use crate::base::error::Result;
use crate::base::validate::unit_rotation;
use crate::bodies;

/// A pose for a dynamic body to follow, and the most force and torque that it may use. See
/// [`BodyMut::set_target`](crate::BodyMut::set_target).
///
/// The body approaches the pose as fast as it can while still able to brake in time, allowing for the bodies joined
/// to it. It stops at walls, and a larger force pulls it away.
///
/// Bodies that are welded together, such as two hands on one bar, follow the one rigid motion that best fits their targets, so
/// they spend no force on each other. They do pull on a weld that they could break.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Target {
    /// Where the body's origin should be at the end of the next step (m).
    pub position: DVec3,
    /// The rotation that it should have then.
    pub rotation: Quat,
    /// The most force that it may use (N), which may be infinite.
    pub max_force: f32,
    /// The most torque that it may use (N·m), which may be infinite.
    pub max_torque: f32,
    /// How fast the target moves (m/s). With this the body keeps up; without, it lags by a step or more. A target
    /// that is not set again keeps moving for a tenth of a second, and then stands still.
    pub velocity: Vec3,
    /// How fast the target turns about the world axes (rad/s), likewise.
    pub angular_velocity: Vec3,
}

impl Target {
    /// A target that stands still, to be followed with at most `max_force` (N) and `max_torque` (N·m).
    pub fn new(position: impl Into<DVec3>, rotation: Quat, max_force: f32, max_torque: f32) -> Self {
        let velocity = Vec3::ZERO;
        let angular_velocity = Vec3::ZERO;
        Self { position: position.into(), rotation, max_force, max_torque, velocity, angular_velocity }
    }

    /// The same target, moving at `velocity` (m/s) and turning at `angular_velocity` (rad/s).
    #[must_use]
    pub fn moving(self, velocity: impl Into<Vec3>, angular_velocity: impl Into<Vec3>) -> Self {
        Self { velocity: velocity.into(), angular_velocity: angular_velocity.into(), ..self }
    }

    pub(crate) fn checked(self) -> Result<Self> {
        Ok(Self {
            position: bodies::check::position(self.position)?,
            rotation: unit_rotation(self.rotation)?,
            max_force: check::non_negative("the greatest force", self.max_force)?,
            max_torque: check::non_negative("the greatest torque", self.max_torque)?,
            velocity: bodies::check::velocity(self.velocity)?,
            angular_velocity: bodies::check::angular_velocity(self.angular_velocity)?,
        })
    }
}

/// The state of the joint that drives a body to its target.
#[derive(Clone, Debug)]
pub(crate) struct TargetDrive {
    pub target: Target,
    /// The simulated time since the end of the step for which the target was set (s). `None` until that step begins.
    pub age: Option<f32>,
    /// The linear and angular velocities of the joint's first frame in this step.
    pub velocities: [Vec3; 2],
    /// The reciprocals of the linear and the angular deceleration that are available for braking (s²/m, s²/rad).
    pub inverse_deceleration: [f32; 2],
}

impl Joint {
    pub fn for_target(body: u32, target: Target) -> Self {
        let ends = [None, Some(body)].map(|body| JointEnd { body, frame: IDENTITY_POSE });
        let target_drive =
            TargetDrive { target, age: None, velocities: [Vec3::ZERO; 2], inverse_deceleration: [0.0; 2] };
        Self {
            target_drive: Some(Box::new(target_drive)),
            ..Self::new(JointKind::SixDof, ends, [AxisSettings::FREE; 6])
        }
    }
}
