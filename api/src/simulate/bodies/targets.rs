//! The target poses that bodies are driven to, and the velocities of those targets, which may be set first.

use std::collections::BTreeMap;

use b3d_physics::{BodyId, Error, Target, World};
use glam::{DVec3, Vec3};

use super::moving_target::MovingTarget;
use super::{BodiesMut, BodyBindings};
use crate::error::{Blame, Fault, Outcome};
use crate::handle::Body;

/// What drives one body.
#[derive(Clone, Default)]
pub(super) struct Drive {
    pub own: Option<MovingTarget>,
    /// Linear and angular, if the program has given them.
    velocities: Option<(Vec3, Vec3)>,
    /// For a torso that climbs: where its hands pull it. That takes the place of its own target's position and force.
    pub pull: Option<MovingTarget>,
    /// For a hand: its torso, and where that was when the hand was last given a target.
    pub torso: Option<(Body, BodyId, DVec3)>,
}

#[derive(Clone, Default)]
pub(super) struct Drives(pub BTreeMap<BodyId, Drive>);

impl Drives {
    /// Gives each body its target for a step that ends `until_end` before the frame does (s).
    pub fn apply(&mut self, world: &mut World, until_end: f32) -> Result<(), Error> {
        for (&id, Drive { own, pull, .. }) in &mut self.0 {
            let own = own
                .as_mut()
                .filter(|own| own.is_pending || pull.is_some())
                .map(|own| own.for_step(until_end));
            let pulled = pull.as_mut().map(|pull| {
                let mut target = pull.for_step(until_end);
                if let Some(own) = own {
                    (target.rotation, target.angular_velocity, target.max_torque) =
                        (own.rotation, own.angular_velocity, own.max_torque);
                }
                target
            });
            if let Some(target) = pulled.or(own)
                && world.body(id)?.is_dynamic()
            {
                world.body_mut(id)?.set_target(target)?;
            }
        }
        Ok(())
    }

    pub fn remove(&mut self, body: BodyId) {
        self.0.remove(&body);
    }
}

impl BodyBindings {
    pub(super) fn drive(&self, body: Body) -> Outcome<Option<&Drive>> {
        Ok(self.drives.0.get(&self.id("body", body)?))
    }

    /// As the program gave it, or else as a ragdoll did.
    pub fn target(&self, world: &World, body: Body) -> Outcome<Option<Target>> {
        Ok(match self.drive(body)? {
            Some(Drive { own: Some(own), .. }) => Some(own.goal),
            Some(Drive { pull: Some(_), .. }) => None,
            _ => world.body(self.id("body", body)?)?.target(),
        })
    }

    /// The linear and angular velocities that a body's target has been given.
    pub fn target_velocities(&self, body: Body) -> Outcome<(Vec3, Vec3)> {
        Ok(self.drive(body)?.and_then(|drive| drive.velocities).unwrap_or_default())
    }

    /// The bodies to which the program has given a target, or that climb.
    pub(in crate::simulate) fn driven(&self) -> impl Iterator<Item = BodyId> {
        self.drives
            .0
            .iter()
            .filter(|(_, drive)| drive.own.is_some() || drive.pull.is_some())
            .map(|(&id, _)| id)
    }
}

impl BodiesMut<'_> {
    /// The target moves with any velocities that have been set for it.
    pub fn set_target(&mut self, body: Body, target: Target) -> Outcome {
        let (linear, angular) = self.bindings.target_velocities(body)?;
        if !self.bindings.is_climbing(body)? {
            self.body_mut(body)?.set_target(target.moving(linear, angular)).blame("body")?;
        }
        let id = self.bindings.id("body", body)?;
        let drive = self.bindings.drives.0.entry(id).or_default();
        MovingTarget::set(&mut drive.own, target, drive.velocities);
        if let Some((_, torso, position)) = &mut drive.torso
            && let Ok(torso) = self.world.body(*torso)
        {
            *position = torso.position();
        }
        Ok(())
    }

    pub fn set_target_velocities(&mut self, body: Body, linear: Vec3, angular: Vec3) -> Outcome {
        let state = self.body(body)?;
        if !state.is_dynamic() {
            return Err(Fault::argument(
                "body",
                format!("body {} is not dynamic, and cannot have a target", body.0),
            ));
        }
        let id = state.id();
        self.bindings.drives.0.entry(id).or_default().velocities = Some((linear, angular));
        self.bindings.target(self.world, body)?.map_or(Ok(()), |target| self.set_target(body, target))
    }

    pub fn clear_target(&mut self, body: Body) -> Outcome {
        self.body_mut(body)?.clear_target();
        let id = self.bindings.id("body", body)?;
        if let Some(drive) = self.bindings.drives.0.get_mut(&id) {
            (drive.own, drive.velocities) = (None, None);
        }
        Ok(())
    }

    /// For a frame, or a step that the program runs itself.
    pub(in crate::simulate) fn begin_frame(&mut self, seconds: f32) -> Outcome {
        self.update_pulls(seconds)?;
        for Drive { own, pull, .. } in self.bindings.drives.0.values_mut() {
            own.iter_mut().chain(pull).for_each(|target| target.begin_frame(seconds));
        }
        Ok(())
    }
}
