//! Forces and torques that last a frame, spread over the steps that the frame overlaps.

use std::collections::BTreeMap;

use b3d_physics::{BodyId, Error, MAX_LOAD, World};
use glam::Vec3;

use crate::check;
use crate::error::{Blame, Outcome};

/// In the world's axes.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct ForceAndTorque {
    force: Vec3,
    torque: Vec3,
}

impl ForceAndTorque {
    pub fn force(x: f32, y: f32, z: f32) -> Outcome<Self> {
        Ok(Self { force: check::components(x, y, z, MAX_LOAD)?, torque: Vec3::ZERO })
    }

    pub fn torque(x: f32, y: f32, z: f32) -> Outcome<Self> {
        Ok(Self { force: Vec3::ZERO, torque: check::components(x, y, z, MAX_LOAD)? })
    }

    /// Of a force at `arm` from the centre of mass.
    pub fn at(force: Vec3, arm: Vec3) -> Outcome<Self> {
        let force = check::components(force.x, force.y, force.z, MAX_LOAD).blame("force")?;
        Ok(Self { force, torque: arm.cross(force) })
    }

    fn plus(self, other: Self, fraction: f32) -> Self {
        let sum = |a: Vec3, b: Vec3| (a + fraction * b).clamp(Vec3::splat(-MAX_LOAD), Vec3::splat(MAX_LOAD));
        Self { force: sum(self.force, other.force), torque: sum(self.torque, other.torque) }
    }
}

#[derive(Clone, Default)]
struct PendingForce {
    /// Acts throughout this frame.
    frame: ForceAndTorque,
    /// The sum from earlier frames for the next step, each weighted by the fraction of that step that it covered.
    carried_over: ForceAndTorque,
}

#[derive(Clone, Default)]
pub(super) struct FrameForces(BTreeMap<BodyId, PendingForce>);

impl FrameForces {
    pub fn add(&mut self, world: &mut World, body: BodyId, added: ForceAndTorque) -> Outcome {
        // This wakes the body now, and fails for a body that is not dynamic.
        world.body_mut(body)?.apply_force(Vec3::ZERO).blame("body")?;
        let pending = self.0.entry(body).or_default();
        pending.frame = pending.frame.plus(added, 1.0);
        Ok(())
    }

    pub fn cancel(&mut self, body: BodyId) {
        self.0.remove(&body);
    }

    pub fn cancel_asleep(&mut self, world: &World) {
        self.0.retain(|&id, _| world.body(id).is_ok_and(|body| !body.is_sleeping()));
    }

    /// Applies the forces for a step of which `fraction` lies within this frame.
    pub fn apply(&mut self, world: &mut World, fraction: f32) -> Result<(), Error> {
        for (&id, PendingForce { frame, carried_over }) in &mut self.0 {
            let mut body = world.body_mut(id)?;
            let ForceAndTorque { force, torque } = std::mem::take(carried_over).plus(*frame, fraction);
            if body.get().is_enabled() {
                body.apply_force(force)?;
                body.apply_torque(torque)?;
            }
        }
        Ok(())
    }

    /// Ends a frame that covers `fraction` of a step that has yet to run.
    pub fn end_frame(&mut self, fraction: f32) {
        self.0.retain(|_, PendingForce { frame, carried_over }| {
            *carried_over = carried_over.plus(std::mem::take(frame), fraction);
            *carried_over != ForceAndTorque::default()
        });
    }
}
