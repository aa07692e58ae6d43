//! The world: its stores, and adding and removing bodies.

mod attachments;
mod body_height_field;
mod body_mesh;
mod body_mut;
mod body_parts;
mod body_ref;
mod body_settings;
mod body_surface;
mod character_mut;
mod character_ref;
mod characters;
mod checksum;
mod collision_steps;
mod debug_lines;
mod explosion;
mod fluids;
mod isolation;
mod joint_frames;
mod joint_mut;
mod joint_ref;
mod joints;
mod push_out;
mod queries;
#[cfg(test)]
mod reference;
mod saved;
mod settings;
mod snapshot;
mod state;
mod step;
#[cfg(test)]
mod tests;
mod vehicle_mut;
mod vehicles;

use glam::Vec3;

pub use body_mut::BodyMut;
pub use body_ref::BodyRef;
pub use character_mut::CharacterMut;
pub use character_ref::CharacterRef;
pub use debug_lines::DebugLine;
pub use explosion::Explosion;
pub use joint_mut::JointMut;
pub use joint_ref::JointRef;
pub use queries::Queries;
pub use saved::Resolver;
pub use snapshot::Snapshot;
pub use step::Stats;
pub use vehicle_mut::VehicleMut;
pub use vehicles::VehicleRef;

use crate::base::error::{Error, Result};
use crate::base::limits::MAX_BODIES;
use crate::base::parallel::Workers;
use crate::base::simd::Width;
use crate::base::validate::at_most;
use crate::bodies::{BodyDef, BodyId};
use crate::contacts::{ContactEvent, lifetime};
use crate::solver::{Solver, sleep};
use crate::stores::Stores;
use state::{State, StepScratch};

/// Bodies, joints and characters, and the state of their simulation. The [front page](crate) has an
/// example, and an overview of its methods.
///
/// A clone shares the shapes and the threads, and simulates exactly as the original would.
pub struct World {
    state: State,
    scratch: StepScratch,
    solver: Solver,
    workers: Workers,
    /// The bodies isolated since the last [`Self::take_isolated`].
    isolated: Vec<BodyId>,
    last_step: Stats,
}

impl Clone for World {
    fn clone(&self) -> Self {
        Self {
            state: self.state.clone(),
            scratch: StepScratch::default(),
            solver: Solver::new(self.solver.width()),
            workers: self.workers.clone(),
            isolated: self.isolated.clone(),
            last_step: self.last_step,
        }
    }
}

impl Default for World {
    fn default() -> Self {
        Self::new()
    }
}

impl World {
    /// An empty world with a gravity of 9.81 m/s² along -Y. It uses every core once there is enough work.
    pub fn new() -> Self {
        Self {
            state: State { gravity: Vec3::new(0.0, -9.81, 0.0), bounce_threshold: 1.0, ..State::default() },
            scratch: StepScratch::default(),
            solver: Solver::new(Width::allowed()),
            workers: Workers::new(0),
            isolated: Vec::new(),
            last_step: Stats::default(),
        }
    }

    /// Adds a body. A dynamic one starts awake.
    ///
    /// # Errors
    /// If a setting is not finite or is beyond its limits, a static body is given a velocity, or the world has
    /// [`MAX_BODIES`] already.
    pub fn add_body(&mut self, def: BodyDef) -> Result<BodyId> {
        let bodies = &mut self.state.stores.bodies;
        at_most(MAX_BODIES, "bodies", bodies.all.len() + 1)?;
        let id = bodies.insert(def.build()?);
        self.update_broad_phase(id.index);
        sleep::wake_with_dependents(&mut self.state.stores, id.index);
        Ok(id)
    }

    /// Removes a body or a character with its joints and its vehicle, detaches its children, and wakes what touched it.
    ///
    /// # Errors
    /// If it has been removed already.
    pub fn remove_body(&mut self, id: BodyId) -> Result<()> {
        let index = self.state.stores.bodies.find(id)?;
        BodyMut { world: self, index }.remove_attachments();
        sleep::wake_with_dependents(&mut self.state.stores, index);
        while let Some(&joint) = self.state.stores.joints.of(index).last() {
            self.remove_joint_at(joint);
        }
        self.end_releases(|_, release| release.bodies.contains(&index));

        let State { stores, characters, kinematics, .. } = &mut self.state;
        lifetime::remove_all(stores, index);
        characters.remove_body(index, stores);
        stores.vehicles.remove_body(index, &mut stores.graph);
        stores.graph.immersed.remove(index);
        stores.broad_phase.remove(index);
        kinematics.cancel(index);
        stores.graph.changed |= stores.bodies.awake.contains(index);
        stores.bodies.remove(index);
        Ok(())
    }

    /// Read access to a body.
    ///
    /// # Errors
    /// If it has been removed.
    pub fn body(&self, id: BodyId) -> Result<BodyRef<'_>> {
        Ok(BodyRef::new(self, self.state.stores.bodies.find(id)?))
    }

    /// Write access to a body.
    ///
    /// # Errors
    /// If it has been removed, or is a character's.
    pub fn body_mut(&mut self, id: BodyId) -> Result<BodyMut<'_>> {
        let index = self.state.stores.bodies.find(id)?;
        if self.state.stores.bodies.all[index].character.is_some() {
            return Err(Error::IsACharacter);
        }
        Ok(BodyMut { world: self, index })
    }

    /// Every body, those of characters too, in an order that depends only on the calls made.
    pub fn bodies(&self) -> impl Iterator<Item = BodyRef<'_>> {
        self.state.stores.bodies.all.iter().map(|(index, _)| BodyRef::new(self, index))
    }

    /// The bodies that were awake in the last step, and so the only ones that it can have moved.
    pub fn moved_bodies(&self) -> impl Iterator<Item = BodyRef<'_>> {
        let State { stores, islands, kinematics, .. } = &self.state;
        let moved = islands.members().iter().chain(kinematics.moving());
        let remaining = moved.filter(|&&index| stores.bodies.predates_last_step(index));
        remaining.map(|&index| BodyRef::new(self, index))
    }

    /// Disables collision between two bodies, or enables it again.
    ///
    /// # Errors
    /// If either has been removed, or they are the same.
    pub fn set_ignored(&mut self, a: BodyId, b: BodyId, ignored: bool) -> Result<()> {
        let stores = &mut self.state.stores;
        let (a, b) = (stores.bodies.find(a)?, stores.bodies.find(b)?);
        if a == b {
            return Err(Error::SameBody);
        }
        if stores.bodies.ignores(a, b) != ignored {
            // Refreshing either body is enough, and a floor has far more contacts than a body on it.
            let cheaper = if stores.contacts.of(a).len() <= stores.contacts.of(b).len() { a } else { b };
            sleep::wake_with_dependents(stores, cheaper);
            stores.bodies.set_ignored(a, b, ignored);
            self.refresh_body(cheaper);
        }
        Ok(())
    }

    /// Whether [`Self::set_ignored`] has disabled collision between two bodies.
    ///
    /// # Errors
    /// If either has been removed.
    pub fn is_ignored(&self, a: BodyId, b: BodyId) -> Result<bool> {
        let bodies = &self.state.stores.bodies;
        Ok(bodies.ignores(bodies.find(a)?, bodies.find(b)?))
    }

    /// Takes the contact events since the last call, oldest first. Dropping the iterator discards the rest. Only
    /// the latest [`MAX_EVENTS`](crate::MAX_EVENTS) are kept, so a program need not read them.
    pub fn take_events(&mut self) -> impl Iterator<Item = ContactEvent> {
        self.state.stores.contacts.events.drain()
    }

    /// Inserts or moves the body's leaf in the broad phase, or removes it if the body is disabled.
    fn update_broad_phase(&mut self, index: u32) {
        let Stores { bodies, broad_phase, .. } = &mut self.state.stores;
        let body = &bodies.all[index];
        if body.enabled {
            broad_phase.insert(index, body);
        } else {
            broad_phase.remove(index);
        }
    }

    /// Updates every store after a change to a body's shape, mode or filter.
    fn refresh_body(&mut self, index: u32) {
        let stores = &mut self.state.stores;
        stores.bodies.update_sets(index);
        stores.graph.changed |= stores.bodies.awake.remove(index);
        stores.bodies.all[index].last_displacement = Vec3::ZERO;
        if !(stores.bodies.all[index].enabled && stores.bodies.all[index].is_dynamic()) {
            stores.vehicles.lift_wheels(index, &mut stores.graph);
        }

        lifetime::recreate_all(stores, index);
        self.update_broad_phase(index);
        self.refresh_joints_of(index);
        sleep::wake_with_dependents(&mut self.state.stores, index);
    }
}

impl std::fmt::Debug for World {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter
            .debug_struct("World")
            .field("gravity", &self.state.gravity)
            .field("stats", &self.stats())
            .finish_non_exhaustive()
    }
}
