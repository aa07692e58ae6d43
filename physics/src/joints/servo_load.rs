//! The mass that a servo moves, which its stiffness is tuned to. The solver updates it before each step.

use glam::{FloatExt, Mat3, Vec3};
use serde::{Deserialize, Serialize};

use super::{Joint, JointDrive};
use crate::base::portable::MinMax;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct ServoLoad {
    /// For a linear axis along gravity, and for one across it, along which the ground does not hold a side (kg).
    pub masses: [f32; 2],
    /// For an angular axis: about the anchor, in world axes (kg·m²).
    pub inertia: Mat3,
    /// The end whose side it last carried, and the fraction of that side.
    pub carried: Option<(usize, f32)>,
}

impl ServoLoad {
    /// For a linear axis along `direction` (kg). `pair` is the effective mass of the joint's own two bodies.
    pub fn mass_along(&self, direction: Vec3, gravity: Vec3, pair: f32) -> f32 {
        let [vertical, lateral] = self.masses;
        let vertical = if self.carried.is_some() { vertical } else { vertical.fmax(pair) };
        let cosine = direction.dot(gravity.normalize_or_zero());
        lateral.fmax(pair).lerp(vertical, cosine * cosine)
    }
}

impl Joint {
    pub fn has_servo(&self) -> bool {
        self.orientation_drive.is_some()
            || self.axes.iter().any(|axis| matches!(axis.drive, Some(JointDrive::Servo { .. })))
    }
}
