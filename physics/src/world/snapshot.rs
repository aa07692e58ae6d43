//! Saving a world, and going back to what was saved.

use super::{State, World};
use crate::base::events::Events;

/// All that affects a [`World`]'s later steps, as [`World::save`] found it. It shares the shapes, and can
/// be restored any number of times.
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
pub struct Snapshot(State);

impl World {
    /// Saves the bodies, characters, vehicles, joints, contacts, sleep, targets, pending forces, gravity and bounce threshold.
    pub fn save(&self) -> Snapshot {
        let mut state = self.state.clone();
        state.stores.contacts.events = Events::default();
        state.stores.joints.breaks = Events::default();
        Snapshot(state)
    }

    /// Becomes the world that was saved, which may be another, and drops the unread events. It keeps
    /// its own threads and SIMD width. The same calls then give the same bits as they did after the save.
    ///
    /// They give the same ids too, so forget any id that was given out after the save.
    pub fn restore(&mut self, snapshot: &Snapshot) {
        self.state.clone_from(&snapshot.0);
        self.isolated.clear();
        self.solver.forget_plan();
    }
}

impl std::fmt::Debug for Snapshot {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter
            .debug_struct("Snapshot")
            .field("bodies", &self.0.stores.bodies.all.len())
            .finish_non_exhaustive()
    }
}
