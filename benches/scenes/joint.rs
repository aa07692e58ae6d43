//! The joints of a scene. Angles are in radians, and axes are in world space at the start.

use glam::Vec3;

/// Its bodies do not collide with each other.
pub struct Joint {
    /// Into [`super::SceneDef::bodies`].
    pub bodies: [usize; 2],
    /// In world space.
    pub anchor: Vec3,
    pub joint_type: JointType,
}

#[derive(Clone, Copy)]
pub enum JointType {
    Pin,
    /// About Z.
    Hinge {
        low: f32,
        high: f32,
    },
    /// About Y.
    Cone {
        swing: f32,
        twist: f32,
    },
    Weld,
    /// A hinge with no limits.
    Axle {
        axis: Vec3,
        servo: Option<Servo>,
    },
    /// A hinge about Z, which turns the second body at `speed` (rad/s) with at most `max_torque` (N·m).
    Motor {
        speed: f32,
        max_torque: f32,
    },
    /// Along Y, with no limits. A critically damped spring of `hertz` pulls it back to its start.
    Slider {
        hertz: f32,
    },
    /// Such a slider, which moves by up to `travel` either way (m), and a motor that turns the second body about Z
    /// at `speed` (rad/s) with at most `max_torque` (N·m). The first body must start unrotated.
    Wheel {
        hertz: f32,
        travel: f32,
        speed: f32,
        max_torque: f32,
    },
}

/// A critically damped spring that turns a hinge to the angle `target`.
#[derive(Clone, Copy)]
pub struct Servo {
    pub target: f32,
    pub hertz: f32,
    /// N·m.
    pub max_torque: f32,
}
