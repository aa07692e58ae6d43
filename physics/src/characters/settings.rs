//! How a character behaves.

use std::f32::consts::FRAC_PI_2;

use glam::Vec3;

use crate::base::error::Result;
use crate::base::limits::{MAX_LOAD, MAX_SETTING};
use crate::base::portable::MinMax;
use crate::base::tuning::MIN_PADDING;
use crate::base::validate::within;
use crate::bodies::check;

/// The settings of a character. Read them, change some, and set them again.
///
/// Each field's default follows its description. A distance may be from 0 to 10,000 m. Masses, forces
/// and the gravity scale have the same ranges as for a body.
///
/// ```
/// # use b3d_physics::{CharacterShape, World};
/// # let mut world = World::new();
/// # let hero = world.add_character(CharacterShape::Sphere { radius: 0.5 }, [0.0; 3])?;
/// let mut settings = world.character(hero)?.settings();
/// settings.step_height = 0.25;
/// world.character_mut(hero)?.set_settings(settings)?;
/// # Ok::<(), b3d_physics::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct CharacterSettings {
    /// The mass, for its response to impulses and forces, and for its weight on the ground (kg); 70.
    pub mass: f32,
    /// The maximum force with which it pushes bodies or resists them, from 0 to infinity (N); 500.
    pub max_strength: f32,
    /// The steepest ground that it stands on, from 0 to π/2 (rad); 50°.
    pub max_slope: f32,
    /// The highest step that it walks up (m); 0.4.
    pub step_height: f32,
    /// The furthest that it snaps down to the ground in one step, instead of falling (m); 0.5. It also leaves a
    /// slope that falls away by more than this in a step.
    pub floor_snap: f32,
    /// The skin width: the gap that it keeps at its sides and head (m); 0.02. Its feet touch the floor. At least 1 mm is used.
    pub padding: f32,
    /// The fraction of a penetration that is resolved in each step, from 0 to 1; 1. A character that is wedged in
    /// several obstacles leaves them at no more than 3 m/s.
    pub recovery_speed: f32,
    /// How far ahead a body that it is pushing may get, and still be pushed and count as touching (m); 0.1.
    pub predictive_distance: f32,
    /// Whether it collides with the back faces of a mesh; `true`. If not, it can jump up through a floor and land on it.
    pub back_faces: bool,
    /// The factor on the world's gravity; 1.
    pub gravity_scale: f32,
    /// A constant force that is scaled by `1 - wind_resistance` (N); zero.
    pub wind: Vec3,
    /// The fraction of the wind that has no effect, from 0 to 1; 0.
    pub wind_resistance: f32,
    /// A constant force that is applied in full (N); zero.
    pub force: Vec3,
}

impl Default for CharacterSettings {
    fn default() -> Self {
        Self {
            mass: 70.0,
            max_strength: 500.0,
            max_slope: 50f32.to_radians(),
            step_height: 0.4,
            floor_snap: 0.5,
            padding: 0.02,
            recovery_speed: 1.0,
            predictive_distance: 0.1,
            back_faces: true,
            gravity_scale: 1.0,
            wind: Vec3::ZERO,
            wind_resistance: 0.0,
            force: Vec3::ZERO,
        }
    }
}

impl CharacterSettings {
    pub(crate) fn checked(self) -> Result<Self> {
        check::mass(self.mass)?;
        check::gravity_scale(self.gravity_scale)?;
        check::load("the wind", self.wind)?;
        check::load("the force", self.force)?;
        for (name, value, max) in [
            ("the strength", self.max_strength, f32::INFINITY),
            ("the slope in radians", self.max_slope, FRAC_PI_2),
            ("the step height", self.step_height, MAX_SETTING),
            ("the floor snap", self.floor_snap, MAX_SETTING),
            ("the padding", self.padding, MAX_SETTING),
            ("the recovery speed", self.recovery_speed, 1.0),
            ("the predictive distance", self.predictive_distance, MAX_SETTING),
            ("the wind resistance", self.wind_resistance, 1.0),
        ] {
            within(name, value, 0.0..=max)?;
        }
        Ok(self)
    }

    /// The padding, raised to [`MIN_PADDING`] (m).
    pub(crate) fn effective_padding(&self) -> f32 {
        self.padding.fmax(MIN_PADDING)
    }

    pub(crate) fn strength(&self) -> f32 {
        self.max_strength.fmin(MAX_LOAD)
    }

    /// From the wind and the constant force, without gravity (m/s²).
    pub(crate) fn acceleration(&self) -> Vec3 {
        (self.wind * (1.0 - self.wind_resistance) + self.force) / self.mass
    }
}
