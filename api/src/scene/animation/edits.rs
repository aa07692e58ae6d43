//! Edits to bones, by the program or by bodies.
//!
//! An edit to a property that no clip animates goes into the base pose, and is permanent. Any other is an override,
//! which expires with the frame while a clip is playing.

use std::rc::Rc;

use super::animator::Overrides;
use super::{Animation, Animator, AnimatorId};
use crate::assets::{BoneTransform, Property};
use crate::scene::{NodeId, SceneGraph};

/// The overrides of an earlier frame, which are put back if the edit that dropped them fails.
pub(in crate::scene) struct ExpiredOverrides(AnimatorId, Overrides);

impl Animation {
    /// Prepares a node for an edit, if it is a bone.
    #[inline]
    pub(in crate::scene) fn begin_edit(&mut self, graph: &mut SceneGraph, node: NodeId) {
        if let Some((id, _)) = self.bone_of(node) {
            self.expire_overrides(graph, id);
            self.flush_pose(graph, node);
        }
    }

    #[inline]
    pub(in crate::scene) fn take_expired_overrides(
        &mut self,
        graph: &mut SceneGraph,
        node: NodeId,
    ) -> Option<ExpiredOverrides> {
        self.expire_overrides(graph, self.bone_of(node)?.0)
    }

    pub(in crate::scene) fn restore_overrides(&mut self, graph: &mut SceneGraph, expired: ExpiredOverrides) {
        let ExpiredOverrides(id, overrides) = expired;
        self.animators[id.slot()].state.overrides = overrides;
        self.invalidate_pose(graph, id);
    }

    /// Removes the overrides of an earlier frame, if a clip is playing. If only layers are, it removes those of what they drive.
    pub(super) fn expire_overrides(
        &mut self,
        graph: &mut SceneGraph,
        id: AnimatorId,
    ) -> Option<ExpiredOverrides> {
        let animator = &mut self.animators[id.slot()];
        if animator.state.overrides.is_empty()
            || !animator.state.is_running()
            || animator.overridden_in == Some(self.frame)
        {
            return None;
        }
        let Animator { rig, state, .. } = animator;
        let expired = std::mem::take(&mut state.overrides);
        if !state.player.is_running() {
            let is_driven = |&(entry, property): &(usize, Property)| {
                state.layers.values().any(|layer| layer.drives(state.motions(rig), entry, property))
            };
            state.overrides = expired
                .iter()
                .filter(|(key, _)| !is_driven(key))
                .map(|(&key, &value)| (key, value))
                .collect();
        }
        self.invalidate_pose(graph, id);
        Some(ExpiredOverrides(id, expired))
    }

    /// Copies a property that has just been written to a node into its animator's state, if it is a bone.
    #[inline]
    pub(in crate::scene) fn record_edit(&mut self, graph: &SceneGraph, node: NodeId, property: Property) {
        if let Some((id, bone)) = self.bone_of(node) {
            let is_permanent = !self[id].rig.bones[bone].animated[property as usize];
            self.store_edit(graph, id, bone, property, is_permanent);
        }
    }

    /// Like [`record_edit`](Self::record_edit), for a node that has a new parent.
    pub(in crate::scene) fn record_reparenting(&mut self, graph: &SceneGraph, node: NodeId) {
        for property in [Property::Position, Property::Rotation, Property::Scale] {
            self.record_edit(graph, node, property);
        }
        self.attachment_changed(node);
    }

    /// Like [`record_edit`](Self::record_edit), for a node that a body has ceased to drive. If clips animate any
    /// property of the bone, they take back both its position and its rotation.
    pub(in crate::scene) fn record_release(&mut self, graph: &SceneGraph, node: NodeId) {
        if let Some((id, bone)) = self.bone_of(node) {
            let is_permanent = !self[id].rig.bones[bone].is_animated();
            for property in [Property::Position, Property::Rotation] {
                self.store_edit(graph, id, bone, property, is_permanent);
            }
            self.attachment_changed(node);
        }
    }

    fn store_edit(
        &mut self,
        graph: &SceneGraph,
        id: AnimatorId,
        bone: usize,
        property: Property,
        is_permanent: bool,
    ) {
        let animator = &mut self.animators[id.slot()];
        // A pose is relative to the parents in the rig.
        let Some(node) = animator.node_in_rig(graph, bone) else { return };
        let value = BoneTransform::from(graph[node].local).get(property);
        let state = &mut animator.state;
        if is_permanent {
            Rc::make_mut(&mut state.base)[bone].set(property, value);
            if let Some(frozen) = state.player.frozen_pose_mut() {
                frozen[bone].set(property, value);
            }
            state.overrides.remove(&(bone, property));
        } else {
            state.overrides.insert((bone, property), value);
            animator.overridden_in = Some(self.frame);
        }
        self.pose_changed(id);
    }

    /// Must be called when a node gets another parent, gains or loses a body, or becomes or ceases to be a tombstone.
    #[inline]
    pub(in crate::scene) fn attachment_changed(&mut self, node: NodeId) {
        if let Some((id, _)) = self.bone_of(node) {
            self.animators[id.slot()].detached = None;
            self.pose_changed(id);
        }
    }

    /// If there is a body in a node's subtree, marks the animators of the bones at and above the node as physical.
    /// Returns the roots of those that were not physical before.
    pub(in crate::scene) fn mark_physical(&mut self, graph: &SceneGraph, node: NodeId) -> Vec<NodeId> {
        let mut roots = Vec::new();
        if self.rig_nodes.is_empty() || graph[node].actor.is_none() && graph.children(node).next().is_none() {
            return roots;
        }
        let above = graph.self_and_ancestors(node).filter_map(|node| Some(self.bone_of(node)?.0));
        let mut unmarked: Vec<AnimatorId> = above.filter(|&id| !self[id].state.is_physical).collect();
        if !unmarked.is_empty() && graph.has_actor_within(node) {
            unmarked.dedup();
            for id in unmarked {
                let animator = &mut self.animators[id.slot()];
                animator.state.is_physical = true;
                animator.was_physical = true;
                roots.push(animator.root);
            }
        }
        roots
    }
}
