//! Forces and torques that last a frame, shared out among the steps that the frame overlaps.

use std::collections::BTreeMap;

use b3d_physics::MAX_LOAD;
use b3d_physics::{BodyId, Error, World};
use glam::Vec3;

use crate::check;
use crate::error::{Blame, Outcome};

/// A force and a torque, in the world's axes.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Load {
    force: Vec3,
    torque: Vec3,
}

impl Load {
    pub fn force(x: f32, y: f32, z: f32) -> Outcome<Self> {
        Ok(Self { force: check::components(x, y, z, MAX_LOAD)?, torque: Vec3::ZERO })
    }

    pub fn torque(x: f32, y: f32, z: f32) -> Outcome<Self> {
        Ok(Self { force: Vec3::ZERO, torque: check::components(x, y, z, MAX_LOAD)? })
    }

    fn plus(self, other: Self, share: f32) -> Self {
        let sum = |a: Vec3, b: Vec3| (a + share * b).clamp(Vec3::splat(-MAX_LOAD), Vec3::splat(MAX_LOAD));
        Self { force: sum(self.force, other.force), torque: sum(self.torque, other.torque) }
    }
}

#[derive(Clone, Default)]
struct Pending {
    /// What acts throughout this frame.
    frame: Load,
    /// What earlier frames have put into the next step, each weighted by its share of that step.
    owed: Load,
}

#[derive(Clone, Default)]
pub(super) struct Loads(BTreeMap<BodyId, Pending>);

impl Loads {
    pub fn add(&mut self, world: &mut World, body: BodyId, load: Load) -> Outcome {
        // This wakes it now, and refuses a body that is not dynamic.
        world.body_mut(body)?.apply_force(Vec3::ZERO).blame("body")?;
        let pending = self.0.entry(body).or_default();
        pending.frame = pending.frame.plus(load, 1.0);
        Ok(())
    }

    pub fn cancel(&mut self, body: BodyId) {
        self.0.remove(&body);
    }

    /// Loads the bodies for a step of which `share` lies within this frame.
    pub fn apply(&mut self, world: &mut World, share: f32) -> Result<(), Error> {
        for (&id, Pending { frame, owed }) in &mut self.0 {
            let (mut body, Load { force, torque }) =
                (world.body_mut(id)?, std::mem::take(owed).plus(*frame, share));
            if body.get().is_enabled() {
                body.apply_force(force)?;
                body.apply_torque(torque)?;
            }
        }
        Ok(())
    }

    /// Ends a frame that covers `share` of a step that has yet to run.
    pub fn end_frame(&mut self, share: f32) {
        self.0.retain(|_, Pending { frame, owed }| {
            *owed = owed.plus(std::mem::take(frame), share);
            *owed != Load::default()
        });
    }
}
