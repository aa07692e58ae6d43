//! A light, made in code or read from a model file.

use glam::Vec3;

use crate::units;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum LightKind {
    Directional,
    Point,
    Spot,
}

/// A light, which shines along its entity's +Z.
#[derive(Clone, Copy)]
pub(crate) struct Light {
    pub kind: LightKind,
    /// sRGB, 0 to 255.
    pub color: Vec3,
    pub intensity: f32,
    /// In metres.
    pub range: f32,
    pub inverse_square: bool,
    /// The full angles at which a spot light starts and ends its fade, in degrees.
    pub cone: (f32, f32),
    pub shadows: bool,
}

impl Light {
    /// A white one. Only a directional light starts with shadows.
    pub fn new(kind: LightKind) -> Self {
        Self {
            kind,
            color: units::WHITE,
            intensity: 1.0,
            range: 20.0,
            inverse_square: false,
            cone: (50.0, 70.0),
            shadows: kind == LightKind::Directional,
        }
    }
}
