//! Motors and servos.

use glam::Quat;

/// Drives a joint at a speed. It slows down as the joint reaches a limit.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Motor {
    /// The target speed (m/s or rad/s). With 0 it is a brake, or friction in the joint.
    pub speed: f32,
    /// The largest force or torque that it applies (N or N·m), which may be infinite. With 0 it is off.
    pub max_force: f32,
}

impl Motor {
    /// No motor. Setting it removes the joint's motor or servo.
    pub const OFF: Self = Self::new(0.0, 0.0);

    /// A motor with a target `speed` (m/s or rad/s), which applies at most `max_force` (N or N·m).
    #[must_use]
    pub const fn new(speed: f32, max_force: f32) -> Self {
        Self { speed, max_force }
    }
}

/// Pulls a joint towards a target, as a damped spring whose stiffness scales with the mass that it moves: that
/// of its bodies and of all that is joined to them. Under that weight it sags by g/(2π·hertz)².
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[doc(alias = "Spring")]
pub struct Servo {
    /// The undamped natural frequency (Hz), up to 10,000. With 0 it is off.
    pub hertz: f32,
    /// 0 is undamped, and 1 is critically damped: the fastest without overshoot. It may be up to 10,000.
    pub damping_ratio: f32,
    /// The largest force or torque that it applies (N or N·m), which may be infinite. With 0 it is off.
    pub max_force: f32,
}

impl Servo {
    /// No servo. Setting it removes the joint's servo or motor, or its target orientation.
    pub const OFF: Self = Self::new(0.0, 0.0, 0.0);

    /// A spring of `hertz` and `damping_ratio`, which applies at most `max_force` (N or N·m).
    #[must_use]
    pub const fn new(hertz: f32, damping_ratio: f32, max_force: f32) -> Self {
        Self { hertz, damping_ratio, max_force }
    }

    pub(crate) fn is_on(&self) -> bool {
        self.max_force > 0.0 && self.hertz > 0.0
    }
}

/// The drive of one coordinate.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum JointDrive {
    Motor(Motor),
    Servo { target: f32, servo: Servo },
}

/// A servo that rotates a joint towards an orientation, about all three axes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct OrientationDrive {
    /// Of B's frame, in A's.
    pub target: Quat,
    pub servo: Servo,
}

impl JointDrive {
    pub fn is_on(&self) -> bool {
        match self {
            Self::Motor(motor) => motor.max_force > 0.0,
            Self::Servo { servo, .. } => servo.is_on(),
        }
    }
}
