//! Steering and changing a character.

use glam::{DVec3, Quat, Vec3};

use super::{BodyMut, CharacterRef, World};
use crate::base::error::Result;
use crate::base::limits::{MAX_SETTING, MAX_SPEED};
use crate::base::math::{add_loads, rotation_by};
use crate::base::validate::within;
use crate::bodies::check;
use crate::characters::{Character, CharacterSettings, CharacterShape, SweptShape};
use crate::solver::sleep;

/// A character to steer or change, from [`World::character_mut`].
///
/// A call that fails changes nothing, and a number that is not finite is always out of range.
pub struct CharacterMut<'a> {
    pub(super) world: &'a mut World,
    pub(super) index: u32,
}

impl std::fmt::Debug for CharacterMut<'_> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.get().fmt(formatter)
    }
}

impl CharacterMut<'_> {
    /// Read access to the character.
    pub fn get(&self) -> CharacterRef<'_> {
        CharacterRef { world: self.world, character: &self.world.state.characters.all[self.index] }
    }

    /// Sets the velocity that it walks at from now on, relative to its ground (m/s). An upward
    /// component is for ladders and flight.
    ///
    /// # Errors
    /// If the speed is above [`MAX_SPEED`].
    pub fn walk(&mut self, velocity: impl Into<Vec3>) -> Result<()> {
        check::velocity(velocity.into()).map(|velocity| self.edit().desired_velocity = velocity)
    }

    /// Leaves the ground at a speed relative to it (m/s). In the air it does nothing.
    ///
    /// # Errors
    /// If the speed is not from 0 to [`MAX_SPEED`].
    pub fn jump(&mut self, speed: f32) -> Result<()> {
        within("the speed", speed, 0.0..=MAX_SPEED).map(|speed| self.edit().jump(speed))
    }

    /// Sets its total velocity (m/s). Setting the velocity that was just read has no effect, and an upward velocity
    /// makes it leave the ground.
    ///
    /// # Errors
    /// If the speed is above [`MAX_SPEED`].
    pub fn set_velocity(&mut self, velocity: impl Into<Vec3>) -> Result<()> {
        check::velocity(velocity.into()).map(|velocity| self.edit().set_velocity(velocity))
    }

    /// Applies an impulse in the next step (N·s).
    ///
    /// # Errors
    /// If a component is beyond [`MAX_LOAD`](crate::MAX_LOAD).
    pub fn apply_impulse(&mut self, impulse: impl Into<Vec3>) -> Result<()> {
        let impulse = check::load("the impulse", impulse.into())?;
        let character = self.edit();
        character.pending_impulse = add_loads(character.pending_impulse, impulse);
        Ok(())
    }

    /// Teleports its feet. It is in the air until the next step finds its ground.
    ///
    /// # Errors
    /// If a coordinate is beyond [`MAX_COORDINATE`](crate::MAX_COORDINATE).
    pub fn set_position(&mut self, position: impl Into<DVec3>) -> Result<()> {
        self.body().set_position(position)?;
        let character = self.edit();
        character.external_velocity *= if character.is_grounded() { Vec3::ZERO } else { Vec3::ONE };
        character.ground = None;
        character.move_result.jumped_from = None;
        character.ground_height = 0.0;
        character.escape = None;
        character.crushers.clear();
        Ok(())
    }

    /// Sets its rotation about +Y (rad), which matters only to a cuboid. It starts at 0.
    ///
    /// # Errors
    /// If the angle is beyond ±10,000.
    pub fn set_heading(&mut self, angle: f32) -> Result<()> {
        let rotation =
            rotation_by(Vec3::Y * within("the heading in radians", angle, -MAX_SETTING..=MAX_SETTING)?);
        if !rotation.abs_diff_eq(self.get().body().rotation(), 1e-6) {
            self.set_rotation(rotation);
        }
        Ok(())
    }

    /// Gives it another shape. Its feet stay where they are, and its other state is kept.
    ///
    /// If the new shape does not fit, the character keeps moving with the old one, and switches as soon as it fits.
    ///
    /// # Errors
    /// If a diameter or a height is not from [`MIN_SIZE`](crate::MIN_SIZE) to [`MAX_SIZE`](crate::MAX_SIZE).
    pub fn set_shape(&mut self, shape: CharacterShape) -> Result<()> {
        let body_shape = shape.to_shape()?;
        if shape != self.get().shape() {
            self.body().set_shape(body_shape);
            let character = self.edit();
            character.shape = shape;
            character.resize_pending = true;
        }
        Ok(())
    }

    /// Replaces its settings.
    ///
    /// # Errors
    /// If a field is outside the range that [`CharacterSettings`] gives for it.
    pub fn set_settings(&mut self, settings: CharacterSettings) -> Result<()> {
        let settings = settings.checked()?;
        let character = self.edit();
        if settings.effective_padding() != character.settings.effective_padding() {
            character.swept_shape =
                SweptShape::new(character.swept_shape.nominal, settings.effective_padding());
        }
        let ground = character.ground.filter(|_| settings != character.settings);
        character.settings = settings;
        let stores = &mut self.world.state.stores;
        // Its weight may have changed.
        if let Some(ground) = ground
            && let Ok(index) = stores.bodies.find(ground.body)
            && stores.bodies.all[index].is_dynamic()
        {
            sleep::wake_with_dependents(stores, index);
        }
        Ok(())
    }

    /// Sets the layers that it is in and those that it collides with, as bits; 1 and all by default.
    pub fn set_layers(&mut self, layers: u32, mask: u32) {
        self.body().set_layers(layers, mask);
    }

    /// Sets its user data.
    pub fn set_user_data(&mut self, data: u64) {
        self.body().set_user_data(data);
    }

    fn set_rotation(&mut self, rotation: Quat) {
        let index = self.edit().body;
        let stores = &mut self.world.state.stores;
        // The centre of mass is above the feet, so neither moves. Only a box occupies different space afterwards.
        stores.bodies.all[index].pose.rotation = rotation;
        stores.contacts.invalidate(index);
        if matches!(self.get().shape(), CharacterShape::Cuboid { .. }) {
            self.world.update_broad_phase(index);
        } else {
            self.world.state.stores.broad_phase.mark_dirty(index);
        }
        // It may still move as a box, while another shape waits for room.
        let character = self.edit();
        character.box_rotated |= matches!(character.swept_shape.nominal, CharacterShape::Cuboid { .. });
    }

    fn edit(&mut self) -> &mut Character {
        &mut self.world.state.characters.all[self.index]
    }

    fn body(&mut self) -> BodyMut<'_> {
        let index = self.edit().body;
        BodyMut { world: self.world, index }
    }
}
