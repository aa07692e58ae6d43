//! Keeping a body and its entity in sync, in pose and in scale.

use b3d_physics::{BodyMode, BodyRef};
use glam::Vec3;

use super::carriers::CarrierFrame;
use super::{BodiesMut, BodyBinding, MoveTiming};
use crate::check;
use crate::error::{Fault, Outcome, Site};
use crate::handle::{Actor, Body};
use crate::scene::{Scene, SyncMode};
use crate::simulate::pose::RigidPose;
use crate::simulate::user_data::body_user_data;

/// Not valid for a body with a kinematic move in progress, whose velocities come from that move.
fn sync_mode_for(body: BodyRef<'_>) -> SyncMode {
    match body.mode() {
        BodyMode::Static => SyncMode::Static,
        BodyMode::Kinematic if body.parent().is_some() => SyncMode::Kinematic,
        BodyMode::Kinematic if body.velocity() == Vec3::ZERO && body.angular_velocity() == Vec3::ZERO => {
            SyncMode::Kinematic
        }
        _ => SyncMode::Driving,
    }
}

fn pose_of(body: BodyRef<'_>) -> RigidPose {
    RigidPose { position: body.position().as_vec3(), rotation: body.rotation() }
}

impl BodiesMut<'_> {
    /// Attaches a body to its node, in the sync mode that suits the body's present state.
    pub(in crate::simulate) fn attach(&mut self, scene: &mut Scene, body: Body) -> Outcome {
        let state = self.body(body)?;
        let mode = sync_mode_for(state);
        let pose = pose_of(state);
        let carrier = state.parent();
        let binding = self.bindings.by_handle.get_mut(body)?;
        let node = binding.node;
        scene.attach_actor(node, Actor::Body(body), mode);
        scene.record_kinematic_teleport(node, pose.position, pose.rotation);
        binding.mode = mode;
        binding.carrier = carrier;
        let entity = scene.world_transform(node);
        binding.synced_pose =
            CarrierFrame::of(self.world, carrier).to_local(entity.position().as_dvec3(), entity.rotation);
        self.body_mut(body)?.set_user_data(body_user_data(scene[node].handle, scene[node].body_pose()));
        Ok(())
    }

    /// Must be called after a body's mode or velocities have been set.
    pub fn update_sync_mode(&mut self, scene: &mut Scene, body: Body) -> Outcome {
        let state = self.body(body)?;
        let mode = sync_mode_for(state);
        let parent = state.parent();
        if !state.is_dynamic() {
            self.bindings.forces.cancel(state.id());
        }
        let binding = self.bindings.by_handle.get(body)?;
        if mode == binding.mode {
            // Even a velocity of zero has detached it.
            if parent != binding.carrier {
                scene.graph.changes.list_edited_actor(binding.node);
            }
            return Ok(());
        }
        // A kinematic body may be behind its entity, and the new mode starts from the entity's pose.
        self.finish_move(scene, body);
        self.attach(scene, body)
    }

    pub fn set_mode(&mut self, scene: &mut Scene, body: Body, mode: BodyMode) -> Outcome {
        if self.body(body)?.mode() == mode {
            return Ok(());
        }
        self.body_mut(body)?.set_mode(mode);
        self.update_sync_mode(scene, body)
    }

    pub fn set_enabled(&mut self, scene: &mut Scene, body: Body, enabled: bool) -> Outcome {
        if !enabled {
            self.finish_move(scene, body);
        }
        self.body_mut(body)?.set_enabled(enabled);
        Ok(())
    }

    /// Teleports a body to its entity.
    pub fn teleport(&mut self, scene: &mut Scene, body: Body) -> Outcome {
        let outcome = self.sync_pose(scene, body, MoveTiming::Immediate);
        outcome.map_err(|fault| Fault::new(format!("body {} cannot follow its entity: {fault}", body.0)))
    }

    /// Completes a kinematic move at once. If the entity is out of range the body stays where it is: that was reported
    /// when the entity moved, and must not fail a call that is half done.
    pub(in crate::simulate) fn finish_move(&mut self, scene: &mut Scene, body: Body) {
        _ = self.sync_pose(scene, body, MoveTiming::Immediate);
    }

    /// Teleports a body to its entity or, if it is kinematic, starts a move there.
    pub(in crate::simulate) fn sync_pose(
        &mut self,
        scene: &mut Scene,
        body: Body,
        timing: MoveTiming,
    ) -> Outcome {
        let &BodyBinding { id, node, mode, carrier, synced_pose, .. } = self.bindings.by_handle.get(body)?;
        let pose = RigidPose::from(scene.world_transform(node));
        let local = CarrierFrame::of(self.world, carrier).to_local(pose.position.as_dvec3(), pose.rotation);
        let teleport = scene[node].take_teleport();
        let (moved, turned) = match mode {
            SyncMode::Driving => (teleport.position, teleport.rotation),
            _ if timing == MoveTiming::Immediate && self.bindings.moves.cancel(id) => (true, true),
            _ => (synced_pose.position != local.position, synced_pose.rotation != local.rotation),
        };
        if !moved && !turned {
            return Ok(());
        }
        let mut state = self.world.body_mut(id)?;
        if state.get().mode() == BodyMode::Kinematic
            && state.get().is_enabled()
            && timing != MoveTiming::Immediate
        {
            check::in_range(pose.position)?;
            let mut from = synced_pose;
            if mode == SyncMode::Driving {
                from = pose_of(state.get());
                state.set_velocity(Vec3::ZERO)?;
                state.set_angular_velocity(Vec3::ZERO)?;
                self.attach(scene, body)?;
            }
            self.bindings.moves.start(id, carrier, from, local);
        } else {
            // A body that is only turned keeps its `f64` position, which is more precise than the entity's.
            let position = if moved { pose.position.as_dvec3() } else { state.get().position() };
            let rotation = if turned { pose.rotation } else { state.get().rotation() };
            state.set_pose(position, rotation)?;
            scene.record_kinematic_teleport(node, pose.position, pose.rotation);
        }
        self.bindings.by_handle.get_mut(body)?.synced_pose = local;
        Ok(())
    }

    /// Rebuilds a body's shape if its entity's world scale has changed.
    pub(in crate::simulate) fn sync_scale(&mut self, scene: &mut Scene, body: Body, site: Site) -> Outcome {
        let binding = self.bindings.by_handle.get(body)?;
        let scale = scene.world_transform(binding.node).scale;
        if binding.has_scale(scale) {
            return Ok(());
        }
        self.resize(body, scale)?;
        self.check_roundness(scene, body, None, site)
    }

    #[cold]
    fn resize(&mut self, body: Body, scale: Vec3) -> Outcome {
        let binding = self.bindings.by_handle.get_mut(body)?;
        let shapes = &mut self.bindings.shapes;
        let mut state = self.world.body_mut(binding.id)?;
        let shape = shapes.acquire(&binding.source, scale)?;
        if let Some((center, old_scale)) = binding.center_of_mass {
            let center = Vec3::select(old_scale.cmpeq(Vec3::ZERO), center, center / old_scale * scale);
            state
                .set_local_center_of_mass(Some(center))
                .inspect_err(|_| shapes.release(&binding.source, scale))?;
        }
        shapes.release(&binding.source, std::mem::replace(&mut binding.scale, scale));
        self.bindings.built_parts.remove(&body);
        self.set_shape(body, shape)
    }
}
