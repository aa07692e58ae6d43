//! Attaching a static or kinematic body to its carrier: the body or character that drives an ancestor of its entity.

use b3d_physics::{BodyId, World};
use glam::{DVec3, Quat};

use super::BodiesMut;
use crate::error::Outcome;
use crate::handle::Body;
use crate::scene::Scene;
use crate::simulate::pose::RigidPose;

/// The frame in which a body stays put unless its entity is edited: its carrier's, or else the world's.
#[derive(Clone, Copy)]
pub(super) struct CarrierFrame(Option<(DVec3, Quat)>);

impl CarrierFrame {
    pub fn of(world: &World, carrier: Option<BodyId>) -> Self {
        let carrier = carrier.and_then(|id| world.body(id).ok());
        // The program turns a character's entity, so that is an edit of the bodies below it.
        Self(carrier.map(|body| {
            (body.position(), if body.is_character() { Quat::IDENTITY } else { body.rotation() })
        }))
    }

    pub fn to_local(self, position: DVec3, rotation: Quat) -> RigidPose {
        let Some((origin, axes)) = self.0 else {
            return RigidPose { position: position.as_vec3(), rotation };
        };
        let inverse = axes.as_dquat().normalize().conjugate();
        RigidPose {
            position: (inverse * (position - origin)).as_vec3(),
            rotation: axes.conjugate() * rotation,
        }
    }

    pub fn to_world(self, position: DVec3, rotation: Quat) -> (DVec3, Quat) {
        let Some((origin, axes)) = self.0 else { return (position, rotation) };
        (origin + axes.as_dquat().normalize() * position, axes * rotation)
    }
}

impl BodiesMut<'_> {
    /// Attaches a body to its carrier, or detaches it. Its pose must be [synced](Self::sync_pose) next.
    pub(in crate::simulate) fn sync_carrier(
        &mut self,
        scene: &mut Scene,
        body: Body,
        carrier: Option<BodyId>,
    ) -> Outcome {
        let binding = self.bindings.by_handle.get(body)?;
        let state = self.world.body(binding.id)?;
        if binding.carrier == carrier && state.parent() == carrier {
            return Ok(());
        }
        let (position, rotation) = (state.position(), state.rotation());
        let mut state = self.world.body_mut(binding.id)?;
        match carrier {
            Some(carrier) => state.attach_to(carrier)?,
            None => state.detach(),
        }
        // A move in progress was in the old frame, and starts again from where the body is.
        self.bindings.moves.cancel(binding.id);
        scene.record_kinematic_teleport(binding.node, position.as_vec3(), rotation);
        let binding = self.bindings.by_handle.get_mut(body)?;
        binding.carrier = carrier;
        binding.synced_pose = CarrierFrame::of(self.world, carrier).to_local(position, rotation);
        Ok(())
    }
}
