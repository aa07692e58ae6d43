//! Saving a world, and going back to what was saved.

use std::mem::{replace, take};

use super::World;
use crate::arena::Arena;
use crate::body::Body;
use crate::contacts::Contact;
use crate::joint::Joint;
use crate::parallel::Workers;
use crate::simd::prefetch;

/// All that affects a [`World`]'s later steps, as [`World::save`] found it. It shares the shapes.
///
/// ```
/// use b3d_physics::{BodyDef, Shape, World};
///
/// let mut world = World::new();
/// world.add_body(BodyDef::dynamic(Shape::sphere(0.5)?, 2.0))?;
/// let snapshot = world.save();
/// world.step(1.0 / 60.0)?;
/// let first_time = world.checksum();
///
/// world.restore(&snapshot);
/// world.step(1.0 / 60.0)?;
/// assert_eq!(world.checksum(), first_time);
/// # Ok::<(), b3d_physics::Error>(())
/// ```
#[derive(Clone)]
pub struct Snapshot {
    /// These are nearly all of its size, and are restored into the memory that the world has already.
    bodies: Arena<Body>,
    contacts: Arena<Contact>,
    joints: Arena<Joint>,
    /// A world that lacks them.
    rest: World,
}

impl World {
    /// Saves the bodies, characters, joints, contacts, sleep, targets, pending forces, gravity and bounce threshold.
    pub fn save(&self) -> Snapshot {
        let mut rest = self.clone();
        rest.contacts.events = Default::default();
        rest.isolated.clear();
        // So that it keeps no thread alive.
        rest.workers = Workers::new(1);
        let (bodies, contacts) = (take(&mut rest.bodies.all), take(&mut rest.contacts.all));
        Snapshot { bodies, contacts, joints: take(&mut rest.joints.all), rest }
    }

    /// Becomes the world that was saved, which may be another, and drops the unread events. It keeps
    /// its own threads and SIMD width. The same calls then give the same bits as they did after the save.
    ///
    /// They give the same ids too, so forget any id that was given out after the save.
    pub fn restore(&mut self, snapshot: &Snapshot) {
        let before = replace(self, snapshot.rest.clone());
        (self.workers, self.solver, self.last_step) = (before.workers, before.solver, before.last_step);
        self.solver.forget_plan();
        (self.bodies.all, self.contacts.all) = (before.bodies.all, before.contacts.all);
        self.joints.all = before.joints.all;
        copy(&mut self.bodies.all, &snapshot.bodies, &self.workers);
        copy(&mut self.contacts.all, &snapshot.contacts, &self.workers);
        copy(&mut self.joints.all, &snapshot.joints, &self.workers);
    }
}

/// A snapshot has mostly left the caches by the time that it is restored, so the time goes on waiting for memory.
fn copy<T: Clone + Send + Sync>(target: &mut Arena<T>, source: &Arena<T>, workers: &Workers) {
    const CHUNK: usize = 128;
    const AHEAD: usize = 4;
    let (target, source) = target.imitate(source);
    let mut threads = vec![(); workers.worth_using(source.len())];
    workers.share(
        &mut threads,
        target.chunks_mut(CHUNK).zip(source.chunks(CHUNK)),
        |(), (target, source)| {
            for (to, from) in target.iter_mut().zip(source) {
                for slot in [&*to, from] {
                    prefetch(std::ptr::from_ref(slot).wrapping_add(AHEAD), size_of::<Option<T>>());
                }
                to.clone_from(from);
            }
        },
    );
}

impl std::fmt::Debug for Snapshot {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("Snapshot").field("bodies", &self.bodies.len()).finish_non_exhaustive()
    }
}
