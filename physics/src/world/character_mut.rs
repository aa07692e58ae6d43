//! Steering and changing a character.

use glam::{DVec3, Quat, Vec3};

use super::{BodyMut, CharacterRef, World};
use crate::base::error::Result;
use crate::base::limits::{MAX_SETTING, MAX_SPEED};
use crate::base::math::{add_loads, rotation_by};
use crate::base::portable::{MinMax, Rotation};
use crate::base::validate::{unit_vector, within};
use crate::bodies::check;
use crate::characters::{Character, CharacterSettings, CharacterShape, Ground, SweptShape, Up};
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
        self.edit().lift_off();
        self.edit().is_placed = true;
        Ok(())
    }

    /// Sets its rotation about its up direction (rad), which matters only to a cuboid. It starts at 0. For an up other than +Y, it
    /// is counted from the shortest rotation that takes +Y there.
    ///
    /// # Errors
    /// If the angle is beyond ±10,000.
    pub fn set_heading(&mut self, angle: f32) -> Result<()> {
        let turn =
            rotation_by(Vec3::Y * within("the heading in radians", angle, -MAX_SETTING..=MAX_SETTING)?);
        let rotation = self.edit().up.turn_from(Vec3::Y).compose(turn);
        if !rotation.abs_diff_eq(self.get().body().rotation(), 1e-6) {
            self.set_rotation(rotation);
        }
        Ok(())
    }

    /// Sets its heading so that its +Z is as near as it can be to a `direction`. One along its up changes nothing.
    ///
    /// # Errors
    /// If the direction is zero or not finite.
    pub fn face(&mut self, direction: impl Into<Vec3>) -> Result<()> {
        let local = self.edit().up.turn_from(Vec3::Y).conjugate().rotate(unit_vector(direction.into())?);
        if local.y.abs() < 0.9999 { self.set_heading(libm::atan2f(local.x, local.z)) } else { Ok(()) }
    }

    /// Sets the direction in which it stands, which starts as +Y. Slopes, steps and jumps follow that, and from then on its gravity
    /// has the strength of the world's and acts against it. On a small planet, set it before each step.
    ///
    /// It tilts about its feet, and is raised as far as keeps it out of its old floor, unless it has just been added or teleported.
    /// A walk that was level stays level.
    ///
    /// # Errors
    /// If the direction is zero or not finite.
    pub fn set_up(&mut self, direction: impl Into<Vec3>) -> Result<()> {
        let up = Up(unit_vector(direction.into())?);
        let (feet, rotation) = (self.get().position(), self.get().body().rotation());
        let character = self.edit();
        let old = character.up;
        let turn = up.turn_from(old.0);
        let (radius, height) = (character.shape.radius(), character.shape.height());
        let cosine = old.height(up.0);
        // That of a capsule. The rim of a flat base is left to depenetration, since a lift for it would add up in a jump on a planet.
        let lift = radius - (radius * cosine).fmin((height - radius).fmax(radius) * cosine);
        let lift = if character.is_placed { 0.0 } else { lift };
        let feet = check::position(feet + (old.0 * lift).as_dvec3())?;
        character.has_own_up = true;
        if std::mem::replace(&mut character.up, up) == up {
            return Ok(());
        }
        if old.height(character.desired_velocity).abs() <= 1e-4 * character.desired_velocity.length() {
            character.desired_velocity = up.horizontal(turn.rotate(character.desired_velocity));
        }
        let min_cosine = libm::cosf(character.settings.max_slope).fmax(1e-2);
        let stands =
            |ground: Ground| up.height(ground.normal).fmin(up.height(ground.walk_normal)) >= min_cosine;
        if character.walkable_ground().is_some_and(stands) {
            character.external_velocity = turn.rotate(character.external_velocity);
        } else {
            character.external_velocity +=
                character.walkable_ground().map_or(Vec3::ZERO, |ground| ground.velocity);
            character.ground = None;
        }
        self.body().set_pose(feet, up.turn_from(rotation.rotate(Vec3::Y)).compose(rotation).normalized())
    }

    /// Switches it off, as when it gets into a car, or on again. While it is off it does not move, touches nothing, and is missed by
    /// queries. It may still be teleported. It comes back at rest, and with the walk that it was last given.
    pub fn set_enabled(&mut self, enabled: bool) {
        if enabled == self.get().body().is_enabled() {
            return;
        }
        let character = self.edit();
        character.lift_off();
        [character.external_velocity, character.velocity, character.pending_impulse] = [Vec3::ZERO; 3];
        (character.move_result, character.carrier, character.riding_velocity) = Default::default();
        let index = character.body;
        self.world.state.characters.end_contacts(index, &mut self.world.state.stores);
        self.body().cancel_move();
        self.body().set_enabled(enabled);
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
        } else if self.get().body().is_enabled() {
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
