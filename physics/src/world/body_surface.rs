//! The settings of a body's surface beyond its friction and restitution.

use std::sync::Arc;

use glam::Vec3;

use super::{BodyMut, BodyRef};
use crate::base::error::Result;
use crate::base::validate::unit_vector;
use crate::bodies::{Combine, ContactHook, SurfaceSettings, check};

impl<'a> BodyRef<'a> {
    /// Its coefficient of rolling resistance.
    pub fn rolling_resistance(&self) -> f32 {
        self.body.surface_settings().rolling_resistance
    }

    /// The velocity of its surface, in its own axes (m/s).
    pub fn surface_velocity(&self) -> Vec3 {
        self.body.surface_settings().velocity
    }

    /// The unit direction that it is solid from, in its own axes, if it is [one-way](BodyMut::set_one_way).
    pub fn one_way(&self) -> Option<Vec3> {
        self.body.surface_settings().one_way
    }

    /// Its rule for friction, and that for restitution.
    pub fn combine_rules(&self) -> (Option<Combine>, Option<Combine>) {
        let surface = self.body.surface_settings();
        (surface.friction_rule, surface.restitution_rule)
    }

    /// Its hook.
    pub fn hook(&self) -> Option<&'a Arc<dyn ContactHook>> {
        self.body.surface_settings().hook.as_ref()
    }
}

impl BodyMut<'_> {
    /// Sets its coefficient of [rolling resistance](crate::BodyDef::rolling_resistance).
    ///
    /// # Errors
    /// If it is not from 0 to 10,000.
    pub fn set_rolling_resistance(&mut self, coefficient: f32) -> Result<()> {
        let coefficient = check::rolling_resistance(coefficient)?;
        self.change_surface(|surface| surface.rolling_resistance = coefficient);
        Ok(())
    }

    /// Sets the [velocity of its surface](crate::BodyDef::surface_velocity), in its own axes (m/s). What it drags at stays awake.
    ///
    /// # Errors
    /// If the speed is above [`MAX_SPEED`](crate::MAX_SPEED).
    pub fn set_surface_velocity(&mut self, velocity: impl Into<Vec3>) -> Result<()> {
        let velocity = check::velocity(velocity.into())?;
        self.change_surface(|surface| surface.velocity = velocity);
        Ok(())
    }

    /// Makes it solid only from a `direction` in its own axes or, with `None`, from all sides. With +Y it is a platform to jump
    /// up through.
    ///
    /// It holds the bodies and characters that arrive where its surface faces within 60° of that. Any other passes, and is not
    /// held until it has come out. Queries still hit every side.
    ///
    /// # Errors
    /// If the direction is zero or not finite.
    pub fn set_one_way(&mut self, direction: Option<Vec3>) -> Result<()> {
        let direction = direction.map(unit_vector).transpose()?;
        self.change_surface(|surface| surface.one_way = direction);
        Ok(())
    }

    /// Sets how its friction and its restitution combine with another body's. It starts with no rules.
    pub fn set_combine_rules(&mut self, friction: Option<Combine>, restitution: Option<Combine>) {
        self.change_surface(|surface| {
            (surface.friction_rule, surface.restitution_rule) = (friction, restitution)
        });
    }

    /// Gives it a hook that filters its pairs or changes its contacts, or with `None` takes that away.
    pub fn set_hook(&mut self, hook: Option<Arc<dyn ContactHook>>) {
        self.change_surface(|surface| surface.hook = hook);
    }

    fn change_surface(&mut self, change: impl FnOnce(&mut SurfaceSettings)) {
        self.edit().change_surface(change);
        self.update_materials();
    }

    /// After a change that gives its contacts other materials.
    pub(super) fn update_materials(&mut self) {
        self.world.state.stores.bodies.update_sets(self.index);
        self.world.state.stores.contacts.invalidate(self.index);
    }
}
