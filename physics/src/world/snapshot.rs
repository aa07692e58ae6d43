//! Saving a world, and going back to what was saved.

use super::World;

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
#[derive(Clone, Debug)]
pub struct Snapshot(World);

impl World {
    /// Saves the bodies, characters, joints, contacts, sleep, targets, pending forces, gravity and bounce threshold.
    pub fn save(&self) -> Snapshot {
        let mut copy = self.clone();
        copy.contacts.events = Default::default();
        copy.isolated.clear();
        copy.workers = crate::parallel::Workers::new(1);
        Snapshot(copy)
    }

    /// Becomes the world that was saved, which may be another, and drops the unread events. It keeps
    /// its own threads and SIMD width. The same calls then give the same bits as they did after the save.
    ///
    /// They give the same ids too, so forget any id that was given out after the save.
    pub fn restore(&mut self, snapshot: &Snapshot) {
        let before = std::mem::replace(self, snapshot.0.clone());
        (self.workers, self.solver, self.last_step) = (before.workers, before.solver, before.last_step);
        self.solver.forget_plan();
    }
}
