//! Reading a character.

use glam::{DVec3, Vec3};

use super::{BodyRef, World};
use crate::base::error::Result;
use crate::base::math::rotation_vector;
use crate::base::portable::Rotation;
use crate::characters::{Character, CharacterSettings, CharacterShape, Ground, shape_fits};

/// Read access to a character, from [`World::character`].
#[derive(Clone, Copy)]
pub struct CharacterRef<'a> {
    pub(super) world: &'a World,
    pub(super) character: &'a Character,
}

impl<'a> CharacterRef<'a> {
    /// Its body, which has its id, layers and user data, whether it is enabled, and [what it touches](BodyRef::contact_points).
    pub fn body(&self) -> BodyRef<'a> {
        BodyRef::new(self.world, self.character.body)
    }

    /// The position of its feet, in world space (m).
    pub fn position(&self) -> DVec3 {
        self.body().position()
    }

    /// Its rotation about its up direction, from -π to π (rad).
    pub fn heading(&self) -> f32 {
        rotation_vector(self.character.up.turn_from(Vec3::Y).conjugate().compose(self.body().rotation())).y
    }

    /// The unit direction in which it stands.
    pub fn up(&self) -> Vec3 {
        self.character.up.0
    }

    /// Its total velocity, including that of its ground, after collisions have clipped it (m/s).
    pub fn velocity(&self) -> Vec3 {
        self.character.velocity
    }

    /// The velocity set by [`CharacterMut::walk`](crate::CharacterMut::walk) (m/s).
    pub fn wanted_velocity(&self) -> Vec3 {
        self.character.desired_velocity
    }

    /// Whether it stands on ground that is not too steep.
    pub fn is_grounded(&self) -> bool {
        self.character.is_grounded()
    }

    /// What is under its feet, steep or not.
    pub fn ground(&self) -> Option<Ground> {
        self.character.ground
    }

    /// The shape that was last set, even if that does not fit yet.
    pub fn shape(&self) -> CharacterShape {
        self.character.shape
    }

    /// Its settings.
    pub fn settings(&self) -> CharacterSettings {
        self.character.settings
    }

    /// Whether a shape would overlap nothing at the character's position, even while it is switched off.
    ///
    /// # Errors
    /// If a diameter or a height is not from [`MIN_SIZE`](crate::MIN_SIZE) to [`MAX_SIZE`](crate::MAX_SIZE).
    pub fn shape_fits(&self, shape: CharacterShape) -> Result<bool> {
        let World { state, workers, .. } = self.world;
        shape
            .to_shape()
            .map(|_| shape_fits(&state.stores, &state.step_context(0.0, workers), self.character, shape))
    }
}

impl std::fmt::Debug for CharacterRef<'_> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter
            .debug_struct("CharacterRef")
            .field("id", &self.body().id())
            .field("shape", &self.shape())
            .field("position", &self.position())
            .field("velocity", &self.velocity())
            .field("ground", &self.ground())
            .finish_non_exhaustive()
    }
}
