//! The light that falls on a scene.

use glam::Vec3;

use crate::Color;
use crate::error::{Result, require};

/// The most directional lights that one draw takes.
pub const MAX_DIRECTIONAL_LIGHTS: usize = 8;

/// A light so far away that its rays are parallel, like the sun.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct DirectionalLight {
    /// The way its rays travel, in world space. Any length but zero will do.
    pub direction: Vec3,
    /// Its colour.
    pub color: Color,
    /// Multiplies the colour. At 1, a white light gives a surface that faces it the surface's own colour.
    pub intensity: f32,
}

impl DirectionalLight {
    /// A white light of intensity 1 whose rays travel along `direction`.
    pub fn new(direction: Vec3) -> Self {
        Self { direction, color: Color::WHITE, intensity: 1.0 }
    }
}

/// Light from all around, blended by how far a surface faces up or down.
///
/// The default is a cool sky over warm ground, so that shapes read even on their unlit side.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ambient {
    /// The light on surfaces that face +Y.
    pub sky: Color,
    /// The light on surfaces that face -Y.
    pub ground: Color,
}

impl Ambient {
    /// The same light from every side.
    pub const fn uniform(color: Color) -> Self {
        Self { sky: color, ground: color }
    }
}

impl Default for Ambient {
    fn default() -> Self {
        Self { sky: Color::linear(0.22, 0.25, 0.31), ground: Color::linear(0.11, 0.095, 0.08) }
    }
}

/// All the light in a draw.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Lighting {
    /// The light from all around.
    pub ambient: Ambient,
    /// At most [`MAX_DIRECTIONAL_LIGHTS`] lights.
    pub directional: Vec<DirectionalLight>,
}

impl Lighting {
    pub(crate) fn check(&self) -> Result<()> {
        let count = self.directional.len();
        require!(
            count <= MAX_DIRECTIONAL_LIGHTS,
            "{count} directional lights are more than the limit of {MAX_DIRECTIONAL_LIGHTS}"
        );
        require!(
            self.ambient.sky.is_finite() && self.ambient.ground.is_finite(),
            "the ambient light is not finite"
        );
        for &DirectionalLight { direction, color, intensity } in &self.directional {
            require!(
                direction.try_normalize().is_some(),
                "a light's direction {direction} is zero or not finite"
            );
            require!(color.is_finite(), "a light's colour is not finite");
            require!(
                intensity >= 0.0 && intensity.is_finite(),
                "a light's intensity {intensity} is negative or not finite"
            );
        }
        Ok(())
    }
}
