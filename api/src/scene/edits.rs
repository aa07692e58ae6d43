//! Reading and editing transforms, parents and visibility. Each works the same on a plain entity, a bone and an entity
//! that a body drives.

use glam::{Quat, Vec3};

use super::{AnimatorId, NodeId, ResolvedNode, Scene, Transform, WorldTransform};
use crate::assets::Property;
use crate::check;
use crate::error::{Fault, Outcome};
use crate::handle::Actor;

impl Scene {
    #[inline(always)]
    pub(super) fn resolve(&mut self, node: NodeId) -> ResolvedNode {
        self.world_cache.resolve(&mut self.graph, &mut self.animation, &self.body_poses, node)
    }

    #[inline(always)]
    pub fn world_transform(&mut self, node: NodeId) -> WorldTransform {
        self.resolve(node).world
    }

    /// The world transform of a node, or the identity for `None`.
    pub fn space(&mut self, node: Option<NodeId>) -> WorldTransform {
        node.map_or(WorldTransform::IDENTITY, |node| self.world_transform(node))
    }

    pub(super) fn parent_space(&mut self, node: NodeId) -> WorldTransform {
        self.space(self.graph.parent(node))
    }

    /// The world transform that a bone would have if no body drove it or any bone above it.
    pub fn animated_transform(&mut self, animator: AnimatorId, bone: usize) -> WorldTransform {
        let root = self.world_transform(self.animation[animator].root());
        self.animation.bone_transform(animator, bone, root)
    }

    /// The body or character that drives a node or, failing that, its nearest ancestor that has such a one.
    #[inline]
    pub fn carrier(&mut self, node: NodeId) -> Option<Actor> {
        let pose = self.resolve(node).interpolated_by?;
        let owner = &self[self.body_poses.node(pose)];
        owner.actor.filter(|_| owner.is_driven())
    }

    /// Whether neither the node nor any ancestor is hidden.
    #[inline]
    pub fn is_visible(&mut self, node: NodeId) -> bool {
        self.resolve(node).visible
    }

    /// A node's transform in its parent's space.
    pub fn local(&mut self, node: NodeId) -> Transform {
        self.animation.flush_pose(&mut self.graph, node);
        let local = self[node].local;
        let Some(pose) = self[node].driving_pose else { return local };
        let (position, rotation) = self.body_poses.latest(pose);
        if self.graph.parent(node).is_none() {
            return Transform { position, rotation, ..local };
        }
        let parent = self.parent_space(node);
        let position = parent.point_to_local(position).unwrap_or_default();
        Transform { position, rotation: parent.rotation_to_local(rotation), ..local }
    }

    /// Must be called before reading any transform that an edit of `node` is computed from. The first edit of an
    /// animated model in a frame then starts from the clip, and not from the edits of the frame before.
    #[inline]
    pub fn begin_edit(&mut self, node: NodeId) {
        self.animation.begin_edit(&mut self.graph, node);
    }

    /// [Begins](Self::begin_edit) and runs an edit. If that fails, an animated model keeps its earlier edits.
    #[inline]
    pub fn try_edit<T>(&mut self, node: NodeId, edit: impl FnOnce(&mut Self) -> Outcome<T>) -> Outcome<T> {
        let expired = self.animation.take_expired_overrides(&mut self.graph, node);
        let outcome = edit(self);
        if let Some(expired) = expired.filter(|_| outcome.is_err()) {
            self.animation.restore_overrides(&mut self.graph, expired);
        }
        outcome
    }

    pub fn set_position(&mut self, node: NodeId, position: Vec3) -> Outcome {
        if self[node].is_driven() {
            let position = self.parent_space(node).matrix.transform_point3(position);
            return self.set_world_position(node, position);
        }
        check::in_range(position)?;
        self.edit_local(node, Property::Position, |local| local.position = position);
        Ok(())
    }

    pub fn set_world_position(&mut self, node: NodeId, position: Vec3) -> Outcome {
        let Some(pose) = self[node].driving_pose else {
            return self.try_edit(node, |scene| {
                let position = scene.parent_space(node).point_to_local(position)?;
                scene.set_position(node, position)
            });
        };
        self.body_poses.teleport_position(pose, check::in_range(position)?);
        self[node].teleport.position = true;
        self.graph.invalidate(node);
        Ok(())
    }

    pub fn set_rotation(&mut self, node: NodeId, rotation: Quat) {
        if self[node].is_driven() {
            let rotation = self.parent_space(node).rotation_to_world(rotation);
            return self.set_world_rotation(node, rotation);
        }
        self.edit_local(node, Property::Rotation, |local| local.rotation = rotation);
    }

    pub fn set_world_rotation(&mut self, node: NodeId, rotation: Quat) {
        let Some(pose) = self[node].driving_pose else {
            self.begin_edit(node);
            let rotation = self.parent_space(node).rotation_to_local(rotation);
            return self.set_rotation(node, rotation);
        };
        self.body_poses.teleport_rotation(pose, rotation);
        self[node].teleport.rotation = true;
        self.graph.invalidate(node);
    }

    pub fn set_scale(&mut self, node: NodeId, scale: Vec3) {
        self.edit_local(node, Property::Scale, |local| local.scale = scale);
        self.graph.changes.expedite_kinematics();
    }

    #[inline(always)]
    fn edit_local(&mut self, node: NodeId, property: Property, edit: impl FnOnce(&mut Transform)) {
        self.begin_edit(node);
        edit(&mut self[node].local);
        self.animation.record_edit(&self.graph, node, property);
        self.graph.invalidate(node);
    }

    /// Moves a node to another parent, and keeps its world transform.
    pub fn set_parent(&mut self, node: NodeId, parent: Option<NodeId>) -> Outcome {
        if parent == self.graph.parent(node) {
            return Ok(());
        }
        self.refuse_cycle(node, parent)?;
        let world = self.world_transform(node);
        let local = self.space(parent).transform_to_local(&world)?;
        self.reparent(node, parent, local);
        Ok(())
    }

    /// Moves a node to another parent, and keeps its local transform.
    pub fn attach(&mut self, node: NodeId, parent: Option<NodeId>) -> Outcome {
        if parent == self.graph.parent(node) {
            return Ok(());
        }
        self.refuse_cycle(node, parent)?;
        let local = self.local(node);
        let world = self.space(parent).child(local);
        check::in_range(local.position).and(check::in_range(world.position()))?;
        self.reparent(node, parent, local);
        if self[node].is_driven() {
            self.set_world_rotation(node, world.rotation);
            self.set_world_position(node, world.position())?;
        }
        Ok(())
    }

    fn refuse_cycle(&self, node: NodeId, parent: Option<NodeId>) -> Outcome {
        if let Some(parent) = parent.filter(|&parent| self.graph.is_within(parent, node)) {
            let (parent, child) = (self[parent].handle.0, self[node].handle.0);
            let reason =
                format!("entity {parent} is entity {child} or one of its descendants, which makes a cycle");
            return Err(Fault::argument("parent", reason));
        }
        Ok(())
    }

    fn reparent(&mut self, node: NodeId, parent: Option<NodeId>, local: Transform) {
        self.begin_edit(node);
        self[node].local = local;
        self.graph.hierarchy.set_parent(node, parent);
        self.graph.invalidate(node);
        self.graph.changes.expedite_kinematics();
        self.animation.record_reparenting(&self.graph, node);
        self.mark_animators_physical(node);
        self.rollback.log_new_ancestors(&self.graph, node);
    }

    pub fn set_hidden(&mut self, node: NodeId, hidden: bool) {
        if std::mem::replace(&mut self[node].hidden, hidden) != hidden {
            self.graph.invalidate(node);
            // Moves that were made while it was hidden are not swept.
            if !hidden {
                self.reset_sweeps(node);
            }
        }
    }

    /// The nodes whose collider has moved, changed or been freed, or whose mesh has been edited. The caller must read
    /// the world transform of each, or it is not listed again.
    pub fn take_changed_colliders(&mut self) -> impl Iterator<Item = NodeId> + use<> {
        for node in self.models.take_reshaped() {
            self.graph.changes.list_collider(node);
        }
        self.graph.changes.take_colliders()
    }

    /// Starts a collider's next sweep from where it is now.
    pub fn reset_sweep(&mut self, node: NodeId) {
        if self.colliders.contains(node) {
            let origin = self.world_transform(node).position();
            self.colliders.set_sweep_origin(node, origin);
        }
    }

    /// Like [`reset_sweep`](Self::reset_sweep), for `root` and its descendants.
    pub fn reset_sweeps(&mut self, root: NodeId) {
        if self.colliders.is_empty() {
            return;
        }
        let mut next = Some(root);
        while let Some(node) = next {
            self.reset_sweep(node);
            next = self.graph.hierarchy.next(node, root);
        }
    }
}
