//! The axes of a 6DOF joint, and the public unit of a joint's position.

use b3d_physics::{JointAxis, JointKind, JointRef, MAX_ANGULAR_SPEED, MAX_JOINT_POSITION, MAX_SPEED};

use crate::error::Outcome;
use crate::{check, units};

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

/// The public unit of a joint's position.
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

    /// How many of it make a metre or a radian.
    pub fn scale(self) -> f64 {
        match self {
            Self::Metres => 1.0,
            Self::Degrees => 1f64.to_degrees(),
        }
    }

    /// Converts from the solver's metres or radians.
    pub fn to_public(self, value: f32) -> f32 {
        match self {
            Self::Metres => value,
            Self::Degrees => value.to_degrees(),
        }
    }

    /// Like [`to_public`](Self::to_public), for limits, which read back as they were set.
    pub fn limits_to_public(self, (low, high): (f32, f32)) -> (f32, f32) {
        match self {
            Self::Metres => (low, high),
            Self::Degrees => (units::rounded_degrees(low), units::rounded_degrees(high)),
        }
    }

    /// Converts to the solver's unit, in which the value must be within ±`limit`. An error is in the program's unit.
    fn to_solver(self, name: &'static str, value: f32, limit: f32) -> Outcome<f32> {
        let value = check::within(name, value, -self.to_public(limit)..=self.to_public(limit))?;
        Ok(match self {
            Self::Metres => value,
            Self::Degrees => value.to_radians().clamp(-limit, limit),
        })
    }

    pub fn position(self, name: &'static str, value: f32) -> Outcome<f32> {
        self.to_solver(name, value, MAX_JOINT_POSITION)
    }

    pub fn speed(self, name: &'static str, value: f32) -> Outcome<f32> {
        let limit = match self {
            Self::Metres => MAX_SPEED,
            Self::Degrees => MAX_ANGULAR_SPEED,
        };
        self.to_solver(name, value, limit)
    }
}
