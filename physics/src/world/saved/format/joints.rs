//! The joints of format 1.

use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};

use super::{Pose, settings};

#[derive(Serialize, Deserialize)]
pub(crate) struct Joint {
    pub serial: u64,
    pub user_data: u64,
    pub constraint: Constraint,
    pub collide_connected: bool,
    /// A force and a torque.
    pub break_limits: [f32; 2],
    pub is_broken: bool,
    /// The mean force and torque on its second body in the last step.
    pub load: [Vec3; 2],
    /// The magnitude of that force in the step before, or 0 if it is not known.
    pub previous_force: f32,
    /// Those that are not zero. A reader may ignore them, at the cost of a jolt.
    pub forces: Vec<RowForce>,
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Constraint {
    Frames {
        ends: [End; 2],
        motion: Motion,
        /// Roughly, about X, Y and Z. They tell how many whole turns each has made.
        angles: [f64; 3],
    },
    /// A gear holds `constant - ratio × first + second` at 0, for the positions of its joints. A pulley keeps
    /// `constant - first - ratio × second` from falling below that.
    Coupling {
        is_pulley: bool,
        joints: [u32; 2],
        ratio: f32,
        constant: f64,
        /// The bodies that it may keep from colliding.
        wheels: Option<(u32, u32)>,
    },
    /// It has no id.
    Target {
        body: u32,
        #[serde(with = "settings::Target")]
        target: crate::Target,
        /// The time since the end of the step that it was set for. `None` before that step.
        age: Option<f32>,
    },
}

#[derive(Serialize, Deserialize)]
pub(crate) struct End {
    /// `None` is the world.
    pub body: Option<u32>,
    /// From the body's centre of mass, in its axes.
    pub frame: Pose,
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Motion {
    Pin(Option<Orientation>),
    Hinge(Axis),
    Slider(Axis),
    ConeTwist {
        /// Its low and high limits.
        twist: [f32; 2],
        /// The most about Y, and about Z.
        swing: [f32; 2],
        #[serde(with = "settings::Spring")]
        limit_spring: crate::Spring,
        orientation: Option<Orientation>,
    },
    Weld,
    /// With its fixed length, if it has one.
    Distance(Axis, Option<f32>),
    SixDof(Box<[Axis; 6]>),
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Axis {
    pub low: f32,
    pub high: f32,
    #[serde(with = "settings::Spring")]
    pub limit_spring: crate::Spring,
    pub drive: Option<Drive>,
}

/// A servo is after its target, and a spring after the position at which it rests.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) enum Drive {
    Motor(#[serde(with = "settings::Motor")] crate::Motor),
    Servo(f32, #[serde(with = "settings::Servo")] crate::Servo),
    Spring(f32, #[serde(with = "settings::Spring")] crate::Spring),
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Orientation {
    /// Of the second frame in the first.
    pub target: Quat,
    #[serde(with = "settings::Servo")]
    pub servo: crate::Servo,
}

/// The force or the torque along one coordinate, at the end of the last step.
#[derive(Serialize, Deserialize)]
pub(crate) struct RowForce {
    /// 0 to 2 are linear, 3 to 5 are angular, and 6 to 8 are those of a target orientation.
    pub slot: u8,
    pub force: f32,
    /// A drive's part of that.
    pub drive_force: f32,
}
