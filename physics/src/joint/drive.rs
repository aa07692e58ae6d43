//! What moves a joint on purpose.

use glam::Quat;

/// Drives a joint at a speed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Motor {
    /// The speed that it seeks (m/s or rad/s). With 0 it is a brake, or friction in the joint.
    pub speed: f32,
    /// The most that it pushes with (N or N·m), which may be infinite. With 0 it is off.
    pub max_force: f32,
}

/// Pulls a joint towards a target, as a damped spring that is tuned to the two bodies' masses.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Servo {
    /// How often it would swing with no damping (Hz).
    pub hertz: f32,
    /// 0 swings for ever, and 1 arrives soonest without overshooting.
    pub damping: f32,
    /// The most that it pushes with (N or N·m), which may be infinite. With 0 it is off.
    pub max_force: f32,
}

/// What drives one coordinate.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Drive {
    Motor(Motor),
    Servo { target: f32, servo: Servo },
}

/// What turns a joint towards an orientation, about all axes at once.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Aim {
    /// Of B's frame, in A's.
    pub target: Quat,
    pub servo: Servo,
}

impl Drive {
    pub fn is_on(&self) -> bool {
        match self {
            Self::Motor(motor) => motor.max_force > 0.0,
            Self::Servo { servo, .. } => servo.is_on(),
        }
    }
}

impl Servo {
    pub(crate) fn is_on(&self) -> bool {
        self.max_force > 0.0 && self.hertz > 0.0
    }
}
