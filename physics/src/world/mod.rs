//! The world: its stores, its settings, and adding and removing bodies.

mod body_mut;
mod body_ref;
mod checksum;
mod queries;
mod step;
#[cfg(test)]
mod tests;

use glam::Vec3;

pub use body_mut::BodyMut;
pub use body_ref::BodyRef;
pub use step::Stats;

use crate::body::{Bodies, BodyDef, BodyId};
use crate::broad_phase::BroadPhase;
use crate::colouring::Graph;
use crate::contacts::Contacts;
use crate::error::{Result, components_within, within};
use crate::islands::Islands;
use crate::limits::{MAX_SETTING, MAX_SPEED, MAX_THREADS};
use crate::parallel::Workers;
use crate::simd::SimdLevel;
use crate::sleep::Sleep;
use crate::solver::Solver;

/// Bodies, and all that a step needs to know of them.
///
/// A clone shares the shapes and the threads, and goes on exactly as the original would.
#[derive(Clone)]
pub struct World {
    bodies: Bodies,
    broad_phase: BroadPhase,
    contacts: Contacts,
    graph: Graph,
    islands: Islands,
    solver: Solver,
    workers: Workers,
    gravity: Vec3,
    bounce_threshold: f32,
    last_step: Stats,
}

impl Default for World {
    fn default() -> Self {
        Self::new()
    }
}

impl World {
    /// An empty world with the Earth's gravity along -Y. It uses every core once there is enough to do.
    pub fn new() -> Self {
        Self {
            bodies: Bodies::default(),
            broad_phase: BroadPhase::default(),
            contacts: Contacts::default(),
            graph: Graph::default(),
            islands: Islands::default(),
            solver: Solver::new(SimdLevel::from_environment()),
            workers: Workers::new(0),
            gravity: Vec3::new(0.0, -9.81, 0.0),
            bounce_threshold: 1.0,
            last_step: Stats::default(),
        }
    }

    /// The acceleration of free fall (m/s²).
    pub fn gravity(&self) -> Vec3 {
        self.gravity
    }

    /// Sets the acceleration of free fall (m/s²). A change wakes every body.
    ///
    /// # Errors
    /// If a component is not finite, or is beyond ±10,000.
    pub fn set_gravity(&mut self, gravity: impl Into<Vec3>) -> Result<()> {
        let gravity = components_within("the gravity", gravity.into(), MAX_SETTING)?;
        if std::mem::replace(&mut self.gravity, gravity) != gravity {
            let dynamic = self.bodies.all.iter().filter(|(_, body)| body.is_dynamic());
            for index in dynamic.map(|(index, _)| index).collect::<Vec<_>>() {
                self.sleep().disturb(index);
            }
        }
        Ok(())
    }

    /// The closing speed below which an impact does not bounce (m/s).
    pub fn bounce_threshold(&self) -> f32 {
        self.bounce_threshold
    }

    /// Sets the closing speed below which an impact does not bounce; 1 m/s by default, so that bouncy things settle.
    ///
    /// # Errors
    /// If it is not from 0 to [`MAX_SPEED`].
    pub fn set_bounce_threshold(&mut self, speed: f32) -> Result<()> {
        self.bounce_threshold = within("the bounce threshold", speed, 0.0..=MAX_SPEED)?;
        Ok(())
    }

    /// How many threads a step may use, the caller's included.
    pub fn threads(&self) -> usize {
        self.workers.count()
    }

    /// Sets how many threads a step may use; 0, the default, is one for each core. It changes no result.
    ///
    /// # Errors
    /// If it is above [`MAX_THREADS`].
    pub fn set_threads(&mut self, threads: usize) -> Result<()> {
        within("the thread count", threads as f32, 0.0..=MAX_THREADS as f32)?;
        let workers = Workers::new(threads);
        if workers.count() != self.workers.count() {
            self.workers = workers;
        }
        Ok(())
    }

    /// The SIMD width in use: by default the widest that the processor and `B3D_SIMD` allow.
    pub fn simd_level(&self) -> SimdLevel {
        self.solver.level()
    }

    /// Uses `level`, or the processor's widest if that is less. It changes no result.
    pub fn set_simd_level(&mut self, level: SimdLevel) {
        self.solver = Solver::new(level.min(SimdLevel::detect()));
    }

    /// Adds a body. A dynamic one starts awake.
    ///
    /// # Errors
    /// If a setting is not finite or is beyond its limits, or a static body is given a velocity.
    pub fn add_body(&mut self, def: BodyDef) -> Result<BodyId> {
        let id = self.bodies.insert(def.build()?);
        self.broad_phase.place(id.index, &self.bodies.all[id.index]);
        self.sleep().wake(id.index);
        Ok(id)
    }

    /// Removes a body, and wakes what touched it.
    ///
    /// # Errors
    /// If it has been removed already.
    pub fn remove_body(&mut self, id: BodyId) -> Result<()> {
        let index = self.bodies.find(id)?;
        self.sleep().disturb(index);
        self.contacts.remove_all(index, &mut self.broad_phase, &mut self.graph);
        self.broad_phase.remove(index);
        self.graph.changed |= self.bodies.awake.remove(index);
        self.bodies.all.remove(index);
        Ok(())
    }

    /// A body, to read.
    ///
    /// # Errors
    /// If it has been removed.
    pub fn body(&self, id: BodyId) -> Result<BodyRef<'_>> {
        Ok(BodyRef::new(self, self.bodies.find(id)?))
    }

    /// A body, to change.
    ///
    /// # Errors
    /// If it has been removed.
    pub fn body_mut(&mut self, id: BodyId) -> Result<BodyMut<'_>> {
        let index = self.bodies.find(id)?;
        Ok(BodyMut::new(self, index))
    }

    /// Every body.
    pub fn bodies(&self) -> impl Iterator<Item = BodyRef<'_>> {
        self.bodies.all.iter().map(|(index, _)| BodyRef::new(self, index))
    }

    /// The bodies that were awake in the last step, and so the only ones that it can have moved.
    pub fn moved_bodies(&self) -> impl Iterator<Item = BodyRef<'_>> {
        let remaining = self.islands.members().iter().filter(|&&index| self.bodies.predates_last_step(index));
        remaining.map(|&index| BodyRef::new(self, index))
    }

    fn sleep(&mut self) -> Sleep<'_> {
        Sleep { bodies: &mut self.bodies, contacts: &mut self.contacts, graph: &mut self.graph }
    }
}

impl std::fmt::Debug for World {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter
            .debug_struct("World")
            .field("gravity", &self.gravity)
            .field("stats", &self.stats())
            .finish_non_exhaustive()
    }
}
