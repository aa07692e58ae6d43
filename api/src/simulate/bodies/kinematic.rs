//! Kinematic bodies that are moving to where their entities have been put.

use std::collections::BTreeMap;

use b3d_physics::{BodyId, Error, MAX_COORDINATE, World};
use glam::DVec3;

use super::carriers::CarrierFrame;
use crate::simulate::pose::RigidPose;

/// How long a kinematic body takes to reach its entity.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::simulate) enum MoveTiming {
    OverFrame,
    Immediate,
}

/// Where a body should be at the start of the frame and at its end, in its carrier's frame.
#[derive(Clone)]
struct KinematicMove {
    carrier: Option<BodyId>,
    from: RigidPose,
    to: RigidPose,
}

#[derive(Clone, Default)]
pub(in crate::simulate) struct KinematicMoves(BTreeMap<BodyId, KinematicMove>);

impl KinematicMoves {
    pub fn contains(&self, body: BodyId) -> bool {
        self.0.contains_key(&body)
    }

    pub(super) fn bodies(&self) -> impl Iterator<Item = BodyId> {
        self.0.keys().copied()
    }

    /// `from` is ignored if the body is already moving.
    pub(super) fn start(&mut self, body: BodyId, carrier: Option<BodyId>, from: RigidPose, to: RigidPose) {
        self.0.entry(body).or_insert(KinematicMove { carrier, from, to }).to = to;
    }

    /// Returns whether the body was moving.
    pub(super) fn cancel(&mut self, body: BodyId) -> bool {
        self.0.remove(&body).is_some()
    }

    /// Gives each body its target for a step that ends at the fraction `progress` of the frame.
    pub(super) fn apply(&mut self, world: &mut World, progress: f64) -> Result<(), Error> {
        for (&body, KinematicMove { carrier, from, to }) in &self.0 {
            let mut position = to.position.as_dvec3();
            if progress < 1.0 && from.position != to.position {
                position = from.position.as_dvec3().lerp(position, progress);
            }
            let mut rotation = to.rotation;
            if progress < 1.0 && from.rotation != to.rotation {
                rotation = from.rotation.as_dquat().slerp(rotation.as_dquat(), progress).as_quat();
            }
            let (position, rotation) = CarrierFrame::of(world, *carrier).to_world(position, rotation);
            let limit = DVec3::splat(MAX_COORDINATE);
            world.body_mut(body)?.move_to(position.clamp(-limit, limit), rotation)?;
        }
        self.0.retain(|_, KinematicMove { from, to, .. }| progress < 1.0 && from != to);
        Ok(())
    }

    /// A body that has not arrived covers the rest of its move in the next step.
    pub(super) fn end_frame(&mut self) {
        for KinematicMove { from, to, .. } in self.0.values_mut() {
            *from = *to;
        }
    }
}
