//! Motors, servos and springs.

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

/// A spring and a damper by Hooke's law, whatever the masses.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Spring {
    /// The force for each unit of stretch (N/m or N·m/rad), up to [`MAX_LOAD`](crate::MAX_LOAD).
    pub stiffness: f32,
    /// The force for each unit of speed (N·s/m or N·m·s/rad), likewise.
    pub damping: f32,
}

impl Spring {
    /// No spring. Setting it removes the joint's spring, motor or servo, or makes its limits rigid.
    pub const OFF: Self = Self::new(0.0, 0.0);

    /// A spring of this `stiffness` and `damping`.
    #[must_use]
    pub const fn new(stiffness: f32, damping: f32) -> Self {
        Self { stiffness, damping }
    }

    pub(crate) fn is_on(&self) -> bool {
        *self != Self::OFF
    }
}

/// The drive of one coordinate.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum JointDrive {
    Motor(Motor),
    Servo { target: f32, servo: Servo },
    Spring { rest: f32, spring: Spring },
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
            Self::Spring { spring, .. } => spring.is_on(),
        }
    }
}
