//! Lights, ambient light and shadow settings.

use std::f32::consts::FRAC_PI_2;
use std::ops::RangeInclusive;

use glam::Vec3;

use crate::error::{Result, require};
use crate::{Color, MAX_PROBES, Probe, Sky};

/// The most directional lights that one draw takes. Another version may take more.
pub const MAX_DIRECTIONAL_LIGHTS: usize = 8;
/// What [`Shadows::resolution`] may be, in texels. Another version may allow more.
pub const SHADOW_RESOLUTIONS: RangeInclusive<u32> = 64..=8192;

/// A light so far away that its rays are parallel, like the sun.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct DirectionalLight {
    /// The direction in which its light travels, in world space. It may have any length but zero.
    pub direction: Vec3,
    /// Its colour.
    pub color: Color,
    /// Multiplies the colour, and is not negative. At 1, a white light gives a surface that faces it the
    /// surface's own colour.
    pub intensity: f32,
    /// Whether it casts shadows, as it does by default. Only the first four such lights do.
    pub casts_shadow: bool,
}

impl DirectionalLight {
    /// A white light of intensity 1 whose rays travel along `direction`.
    pub fn new(direction: Vec3) -> Self {
        Self { direction, color: Color::WHITE, intensity: 1.0, casts_shadow: true }
    }
}

/// A point or spot light. Its strength at a distance `d` is `intensity × (1 - (d / range)²)²`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct LocalLight {
    /// Where it is, in world space.
    pub position: Vec3,
    /// The distance at which it has faded to nothing, in metres.
    pub range: f32,
    /// Whether its strength is instead `intensity × (1 - (d / range)⁴) / d²`, as in glTF.
    pub inverse_square: bool,
    /// Its colour.
    pub color: Color,
    /// Multiplies the colour, and is not negative. At 1, it is as strong close up as a directional light.
    pub intensity: f32,
    /// Makes it a spot light. With `None` it is a point light.
    pub spot: Option<Spot>,
    /// Whether a point light casts shadows, which by default it does not. Only the nearest eight such lights in view do. A spot light
    /// goes by [`Spot::casts_shadow`].
    pub casts_shadow: bool,
}

impl LocalLight {
    /// A white light of intensity 1 that shines all around.
    pub fn point(position: Vec3, range: f32) -> Self {
        Self {
            position,
            range,
            inverse_square: false,
            color: Color::WHITE,
            intensity: 1.0,
            spot: None,
            casts_shadow: false,
        }
    }

    /// A white light of intensity 1 that shines along `direction`, with the cone of [`Spot::new`].
    pub fn spot(position: Vec3, direction: Vec3, range: f32) -> Self {
        Self { spot: Some(Spot::new(direction)), ..Self::point(position, range) }
    }

    fn check(&self) -> Result<()> {
        let Self { position, range, color, intensity, spot, .. } = *self;
        require!(position.is_finite(), "a light's position {position} is not finite");
        require!(range >= 0.0 && range.is_finite(), "a light's range {range} is negative or not finite");
        if let Some(Spot { direction, inner_angle, outer_angle, .. }) = spot {
            check_direction(direction)?;
            require!(
                0.0 <= inner_angle && inner_angle <= outer_angle && outer_angle <= FRAC_PI_2,
                "a spot light's angles {inner_angle} and {outer_angle} are not in order between 0 and π/2"
            );
        }
        check_strength(color, intensity)
    }
}

/// The cone of a spot light.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Spot {
    /// The cone's axis, in world space. It may have any length but zero.
    pub direction: Vec3,
    /// The angle from the axis at which the light starts to fade, in radians, from 0 to `outer_angle`.
    pub inner_angle: f32,
    /// The angle from the axis at which the light reaches zero, in radians, up to π/2.
    pub outer_angle: f32,
    /// Whether it casts shadows. Only the nearest eight such lights in view do.
    pub casts_shadow: bool,
}

impl Spot {
    /// A cone that fades between 25° and 35° from `direction`, with no shadows.
    pub fn new(direction: Vec3) -> Self {
        Self {
            direction,
            inner_angle: 25f32.to_radians(),
            outer_angle: 35f32.to_radians(),
            casts_shadow: false,
        }
    }
}

/// Hemispheric ambient light: a blend of two colours, by how far a surface faces up or down. Metals reflect it.
///
/// The default is a cool sky over warm ground, so that the unlit side of a shape still has shading.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Ambient {
    /// The light on surfaces that face +Y.
    pub sky: Color,
    /// The light on surfaces that face -Y.
    pub ground: Color,
    /// From 0 to 1: how much brighter polished surfaces mirror the upper half, and how much darker the lower, so that they show their
    /// shape even in uniform light. The default is 0.
    pub horizon_contrast: f32,
}

impl Ambient {
    /// One light from above, and another from below.
    pub const fn new(sky: Color, ground: Color) -> Self {
        Self { sky, ground, horizon_contrast: 0.0 }
    }

    /// The same light from every side.
    pub const fn uniform(color: Color) -> Self {
        Self::new(color, color)
    }
}

impl Default for Ambient {
    fn default() -> Self {
        Self::new(Color::linear(0.22, 0.25, 0.31), Color::linear(0.11, 0.095, 0.08))
    }
}

/// How far shadows reach, and how sharp they are.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Shadows {
    /// How far from the camera the shadows of directional lights fade out, in metres. A shorter distance
    /// makes them sharper. The default is 200, and a camera's range or fog shortens it.
    pub distance: f32,
    /// The texels along each side of a cascade, from 64 to 8,192. A spot light, and each of the six sides of a
    /// point light, gets half as many.
    /// The default, `None`, follows the frame's height, up to 2,048.
    pub resolution: Option<u32>,
}

impl Default for Shadows {
    fn default() -> Self {
        Self { distance: 200.0, resolution: None }
    }
}

/// All the light in a draw. The default has only the default [`Ambient`] light.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Lighting {
    /// The ambient light.
    pub ambient: Ambient,
    /// At most [`MAX_DIRECTIONAL_LIGHTS`] lights.
    pub directional: Vec<DirectionalLight>,
    /// Any number of point and spot lights. Each camera takes the 1,024 nearest that reach its view.
    pub local: Vec<LocalLight>,
    /// The quality of shadows.
    pub shadows: Shadows,
    /// A sky, which takes the place of `ambient` and of the cameras' clear colours.
    pub sky: Option<Sky>,
    /// At most [`MAX_PROBES`] reflection probes.
    pub probes: Vec<Probe>,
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
        require!(
            (0.0..=1.0).contains(&self.ambient.horizon_contrast),
            "the horizon's contrast is not between 0 and 1"
        );
        self.sky.iter().try_for_each(Sky::check)?;
        require!(
            self.probes.len() <= MAX_PROBES,
            "{} probes are more than the limit of {MAX_PROBES}",
            self.probes.len()
        );
        require!(
            self.probes.iter().all(|probe| probe.transform.is_finite()),
            "a probe's transform is not finite"
        );
        let Shadows { distance, resolution } = self.shadows;
        require!(distance > 0.0 && distance.is_finite(), "the shadow distance {distance} is not positive");
        if let Some(texels) = resolution {
            require!(
                SHADOW_RESOLUTIONS.contains(&texels),
                "the shadow resolution {texels} is not from 64 to 8192"
            );
        }
        for light in &self.directional {
            check_direction(light.direction)?;
            check_strength(light.color, light.intensity)?;
        }
        self.local.iter().try_for_each(LocalLight::check)
    }
}

fn check_direction(direction: Vec3) -> Result<()> {
    require!(direction.try_normalize().is_some(), "a light's direction {direction} is zero or not finite");
    Ok(())
}

fn check_strength(color: Color, intensity: f32) -> Result<()> {
    require!(color.is_finite(), "a light's colour is not finite");
    require!(
        intensity >= 0.0 && intensity.is_finite(),
        "a light's intensity {intensity} is negative or not finite"
    );
    Ok(())
}
