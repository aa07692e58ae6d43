//! Changing a model's layers, blends, morph weights, events and root motion.

use std::rc::Rc;

use glam::Vec4;

use super::{Animation, Animator, AnimatorId, ClipBlend, EventMarker, Layer, Motions, RootMotion};
use crate::assets::{Property, Rig};
use crate::scene::SceneGraph;

impl Animation {
    pub fn edit_layer(
        &mut self,
        graph: &mut SceneGraph,
        id: AnimatorId,
        number: u8,
        edit: impl FnOnce(&mut Layer, &Rig, Motions<'_>),
    ) {
        let Animator { rig, state, .. } = &mut self.animators[id.slot()];
        edit(
            state.layers.entry(number).or_default(),
            rig,
            Motions { clips: &rig.clips, blends: &state.blends },
        );
        self.invalidate_pose(graph, id);
    }

    /// Replaces the blend that has an index, or adds one if that is their number.
    pub fn set_blend(&mut self, graph: &mut SceneGraph, id: AnimatorId, index: usize, blend: ClipBlend) {
        let Animator { rig, state, .. } = &mut self.animators[id.slot()];
        match state.blends.get_mut(index) {
            Some(old) => *old = blend,
            None => state.blends.push(blend),
        }
        let motion = rig.clips.len() + index;
        let length = state.motions(rig).length(motion);
        state.player.resize(motion, length);
        state.layers.values_mut().for_each(|layer| layer.player.resize(motion, length));
        self.invalidate_pose(graph, id);
    }

    /// `weight` is an index into [`Rig::weights`]. The value stays wherever no clip has keys for it, and overrides one that has for a frame.
    pub fn set_morph_weight(&mut self, graph: &mut SceneGraph, id: AnimatorId, weight: usize, value: f32) {
        self.expire_overrides(graph, id);
        let animator = &mut self.animators[id.slot()];
        let (entry, value) = (animator.rig.bones.len() + weight, Vec4::X * value);
        Rc::make_mut(&mut animator.state.base)[entry].set(Property::Position, value);
        if let Some(frozen) = animator.state.player.frozen_pose_mut() {
            frozen[entry].set(Property::Position, value);
        }
        if animator.rig.weights[weight].is_animated {
            animator.state.overrides.insert((entry, Property::Position), value);
            animator.overridden_in = Some(self.frame);
        }
        self.pose_changed(id);
    }

    pub fn take_events(&mut self, id: AnimatorId) -> Vec<Rc<str>> {
        std::mem::take(&mut self.animators[id.slot()].state.events)
    }

    pub fn edit_markers(&mut self, id: AnimatorId, edit: impl FnOnce(&mut Vec<EventMarker>)) {
        edit(Rc::make_mut(&mut self.animators[id.slot()].state.markers));
    }

    pub(in crate::scene) fn set_root_motion(
        &mut self,
        graph: &mut SceneGraph,
        id: AnimatorId,
        root_motion: Option<RootMotion>,
    ) {
        let animator = &mut self.animators[id.slot()];
        animator.state.is_physical |= root_motion.is_some();
        animator.was_physical |= root_motion.is_some();
        if let Some(former) = std::mem::replace(&mut animator.state.root_motion, root_motion) {
            animator.state.player.end_root_motion(former);
        }
        self.invalidate_pose(graph, id);
    }
}
