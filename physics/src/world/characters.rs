//! Adding characters, reading them and steering them. A character goes by the id of its body.

use glam::{DVec3, Quat, Vec3};

use super::{BodyMut, BodyRef, World};
use crate::body::{BodyDef, BodyId, check};
use crate::character::{Character, CharacterSettings, CharacterShape, Figure, Ground, Scene, has_room};
use crate::error::{Error, Result, within};
use crate::limits::{MAX_LOAD, MAX_SETTING, MAX_SPEED};
use crate::math::rotation_by;

impl World {
    /// Adds a character with its feet at `position`. [`Self::remove_body`] removes it.
    ///
    /// The id is that of its kinematic body, by which queries, sensors, events and [`Self::set_ignored`] know it.
    ///
    /// ```
    /// use b3d_physics::{BodyDef, CharacterShape, Shape, World};
    ///
    /// let mut world = World::new();
    /// world.add_body(BodyDef::fixed(Shape::cuboid([100.0, 1.0, 100.0])?).position([0.0, -0.5, 0.0]))?;
    /// let hero = world.add_character(CharacterShape::Capsule { radius: 0.4, height: 1.8 }, [0.0, 1.0, 0.0])?;
    /// world.character_mut(hero)?.walk([4.0, 0.0, 0.0])?;
    ///
    /// for _ in 0..60 {
    ///     world.step(1.0 / 60.0)?;
    /// }
    /// let hero = world.character(hero)?;
    /// assert!(hero.is_grounded() && hero.position().distance([4.0, 0.0, 0.0].into()) < 0.001);
    /// # Ok::<(), b3d_physics::Error>(())
    /// ```
    ///
    /// # Errors
    /// If a size or the position is not finite, or is beyond its limits.
    pub fn add_character(&mut self, shape: CharacterShape, position: impl Into<DVec3>) -> Result<BodyId> {
        let id = self.add_body(BodyDef::kinematic(shape.to_shape()?).position(position))?;
        self.bodies.all[id.index].character =
            Some(self.characters.all.insert(Character::new(id.index, shape)));
        Ok(id)
    }

    /// A character, to read.
    ///
    /// # Errors
    /// If it has been removed, or the body is not a character's.
    pub fn character(&self, id: BodyId) -> Result<CharacterRef<'_>> {
        Ok(CharacterRef { world: self, character: &self.characters.all[self.find_character(id)?] })
    }

    /// A character, to change.
    ///
    /// # Errors
    /// If it has been removed, or the body is not a character's.
    pub fn character_mut(&mut self, id: BodyId) -> Result<CharacterMut<'_>> {
        let index = self.find_character(id)?;
        Ok(CharacterMut { world: self, index })
    }

    /// Every character.
    pub fn characters(&self) -> impl Iterator<Item = CharacterRef<'_>> {
        self.characters.all.iter().map(|(_, character)| CharacterRef { world: self, character })
    }

    fn find_character(&self, id: BodyId) -> Result<u32> {
        self.bodies.all[self.bodies.find(id)?].character.ok_or(Error::NotACharacter)
    }
}

/// A character of a [`World`], to read.
#[derive(Clone, Copy)]
pub struct CharacterRef<'a> {
    world: &'a World,
    character: &'a Character,
}

impl<'a> CharacterRef<'a> {
    /// Its body, which has its id, layers, user data and contacts.
    pub fn body(&self) -> BodyRef<'a> {
        BodyRef::new(self.world, self.character.body)
    }

    /// Where its feet are.
    pub fn position(&self) -> DVec3 {
        self.body().position()
    }

    /// Its whole velocity, with what it has from its ground and less what walls have stopped (m/s).
    pub fn velocity(&self) -> Vec3 {
        self.character.velocity
    }

    /// The velocity that it was told to walk at (m/s).
    pub fn wanted_velocity(&self) -> Vec3 {
        self.character.wanted
    }

    /// Whether it stands on ground that is not too steep.
    pub fn is_grounded(&self) -> bool {
        self.character.support().is_some()
    }

    /// What is under its feet, steep or not.
    pub fn ground(&self) -> Option<Ground> {
        self.character.ground
    }

    /// Its shape, as that was set.
    pub fn shape(&self) -> CharacterShape {
        self.character.shape
    }

    /// Its settings.
    pub fn settings(&self) -> CharacterSettings {
        self.character.settings
    }

    /// Whether a shape would overlap nothing where it stands.
    ///
    /// # Errors
    /// If a size is not finite, or is beyond its limits.
    pub fn shape_fits(&self, shape: CharacterShape) -> Result<bool> {
        let World { bodies, broad_phase, gravity, .. } = self.world;
        let scene = Scene { bodies, broad_phase, gravity: *gravity, dt: 0.0 };
        shape.to_shape().map(|_| has_room(scene, self.character, shape))
    }
}

impl std::fmt::Debug for CharacterRef<'_> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.character.fmt(formatter)
    }
}

/// A character of a [`World`], to change. A setter fails, and changes nothing, for a number that is not
/// finite or is beyond its limits.
#[derive(Debug)]
pub struct CharacterMut<'a> {
    world: &'a mut World,
    index: u32,
}

impl CharacterMut<'_> {
    /// The character, to read.
    pub fn get(&self) -> CharacterRef<'_> {
        CharacterRef { world: self.world, character: &self.world.characters.all[self.index] }
    }

    /// Sets the velocity that it walks at until told otherwise, relative to its ground (m/s). An upward
    /// part is for ladders and flight.
    pub fn walk(&mut self, velocity: impl Into<Vec3>) -> Result<()> {
        check::velocity(velocity.into()).map(|velocity| self.edit().wanted = velocity)
    }

    /// Leaves the ground at a speed relative to it (m/s). In the air it does nothing.
    pub fn jump(&mut self, speed: f32) -> Result<()> {
        within("the speed", speed, 0.0..=MAX_SPEED).map(|speed| self.edit().jump(speed))
    }

    /// Sets its whole velocity (m/s). What is read can be set with no effect, and an upward one leaves the ground.
    pub fn set_velocity(&mut self, velocity: impl Into<Vec3>) -> Result<()> {
        check::velocity(velocity.into()).map(|velocity| self.edit().set_velocity(velocity))
    }

    /// Strikes it at the next step (N·s).
    pub fn apply_impulse(&mut self, impulse: impl Into<Vec3>) -> Result<()> {
        let pending = check::load("the impulse", impulse.into())? + self.edit().pending;
        self.edit().pending = pending.clamp(Vec3::splat(-MAX_LOAD), Vec3::splat(MAX_LOAD));
        Ok(())
    }

    /// Teleports its feet. It is in the air until the next step finds its ground.
    pub fn set_position(&mut self, position: impl Into<DVec3>) -> Result<()> {
        self.body().set_position(position)?;
        let character = self.edit();
        character.drift *= if character.support().is_some() { Vec3::ZERO } else { Vec3::ONE };
        (character.ground, character.outcome.jumped_from, character.footing) = (None, None, 0.0);
        Ok(())
    }

    /// Turns it to an angle about +Y (rad), which matters only to a box.
    pub fn set_heading(&mut self, angle: f32) -> Result<()> {
        let rotation =
            rotation_by(Vec3::Y * within("the heading in radians", angle, -MAX_SETTING..=MAX_SETTING)?);
        if !rotation.abs_diff_eq(self.get().body().rotation(), 1e-6) {
            self.turn(rotation);
        }
        Ok(())
    }

    /// Gives it another shape. Its feet stay where they are, and all else is kept.
    ///
    /// Where there is no room, it moves as it did before, and takes on the shape as soon as there is.
    pub fn set_shape(&mut self, shape: CharacterShape) -> Result<()> {
        let solid = shape.to_shape()?;
        if shape != self.get().shape() {
            self.body().set_shape(solid);
            (self.edit().shape, self.edit().unfitted) = (shape, true);
        }
        Ok(())
    }

    /// Replaces its settings.
    pub fn set_settings(&mut self, settings: CharacterSettings) -> Result<()> {
        let (settings, character) = (settings.checked()?, self.edit());
        if settings.margin() != character.settings.margin() {
            character.figure = Figure::new(character.figure.size, settings.margin());
        }
        let ground = character.ground.filter(|_| settings != character.settings);
        character.settings = settings;
        // Its weight may have changed.
        if let Some(index) = ground
            .and_then(|ground| self.world.bodies.find(ground.body).ok())
            .filter(|&index| self.world.bodies.all[index].is_dynamic())
        {
            self.world.sleep().disturb(index);
        }
        Ok(())
    }

    /// Sets the layers that it is in and those that it meets.
    pub fn set_layers(&mut self, layers: u32, mask: u32) {
        self.body().set_layers(layers, mask);
    }

    /// Sets the caller's own number.
    pub fn set_user_data(&mut self, data: u64) {
        self.body().set_user_data(data);
    }

    fn turn(&mut self, rotation: Quat) {
        let index = self.edit().body;
        // It turns about its centre, which is over its feet. Only a box covers other ground afterwards.
        self.world.bodies.all[index].pose.rotation = rotation;
        self.world.contacts.expire(index);
        if matches!(self.get().shape(), CharacterShape::Box { .. }) {
            self.world.place(index);
            self.edit().turned = true;
        }
    }

    fn edit(&mut self) -> &mut Character {
        &mut self.world.characters.all[self.index]
    }

    fn body(&mut self) -> BodyMut<'_> {
        let index = self.edit().body;
        BodyMut { world: self.world, index }
    }
}
