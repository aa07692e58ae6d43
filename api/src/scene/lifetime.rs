//! Making, copying and freeing entities, and attaching bodies and characters to them.

use std::rc::Rc;

use super::{
    AnimatorId, CameraSettings, EntityKind, MaterialSharing, NodeId, RootMotion, Scene, SyncMode, Transform,
};
use crate::assets::{Attachment, Rig};
use crate::error::Outcome;
use crate::handle::{Actor, Entity};

impl Scene {
    /// Makes a pivot, a camera or a light. Meshes and billboards are made by [`Models::add`](super::Models::add).
    pub fn add(&mut self, kind: EntityKind, local: Transform) -> Outcome<NodeId> {
        self.graph.insert(kind, local)
    }

    /// Makes a pivot with a descendant for each bone.
    pub fn add_animated_model(&mut self, rig: Rc<Rig>, sharing: MaterialSharing) -> Outcome<NodeId> {
        self.graph.require_room(1 + rig.bones.len())?;
        let root = self.add(EntityKind::Pivot, Transform::IDENTITY)?;
        self[root].properties_mut().clone_from(&rig.properties);
        let mut nodes: Vec<NodeId> = Vec::with_capacity(rig.bones.len());
        for (bone, &rest) in rig.bones.iter().zip(&*rig.rest) {
            let added = match &bone.mesh {
                Some(geometry) => self.models.add(&mut self.graph, geometry.clone(), sharing),
                None => {
                    let kind = match &bone.attachment {
                        Some(Attachment::Light(light)) => EntityKind::Light(*light),
                        Some(Attachment::Camera(camera)) => EntityKind::Camera(Box::new(CameraSettings {
                            camera: **camera,
                            target: None,
                            is_disabled: true,
                        })),
                        None => EntityKind::Pivot,
                    };
                    self.add(kind, Transform::IDENTITY)
                }
            };
            let node = added.inspect_err(|_| drop(self.remove(root)))?;
            self[node].local = rest.into();
            self[node].set_name(bone.name.clone());
            self[node].properties_mut().clone_from(&bone.properties);
            self.graph.hierarchy.set_parent(node, Some(bone.parent.map_or(root, |parent| nodes[parent])));
            nodes.push(node);
        }
        self.animation.add(&mut self.graph, rig, root, nodes);
        Ok(root)
    }

    /// A shallow copy of one node, with no parent.
    pub fn copy(&mut self, source: NodeId) -> Outcome<NodeId> {
        self.graph.require_room(1)?;
        let handle = Entity::next()?;
        self.animation.flush_pose(&mut self.graph, source);
        let node = self.graph.duplicate(source, handle);
        if self[source].actor.is_some() {
            let local = self.local(source);
            let copy = &mut self[node];
            copy.local = local;
            copy.actor = None;
            copy.driving_pose = None;
            copy.kinematic_pose = None;
            copy.take_teleport();
        }
        self.models.add_user(&mut self.graph, node);
        if self.colliders.contains(source) {
            let position = self[node].local.position;
            self.colliders.insert(&mut self.graph, node, position);
        }
        Ok(node)
    }

    /// A copy of a model that has its own vertices and material.
    pub fn copy_mesh(&mut self, source: NodeId) -> Outcome<NodeId> {
        let node = self.copy(source)?;
        self.models.unshare_mesh(&mut self.graph, node);
        Ok(node)
    }

    /// A copy of a whole subtree, shown, with its own materials.
    pub fn clone_tree(&mut self, root: NodeId) -> Outcome<NodeId> {
        // Each source on the path down from the root, with its copy.
        let mut path: Vec<(NodeId, NodeId)> = Vec::new();
        let sources: Vec<NodeId> = self.graph.subtree(root).collect();
        self.graph.require_room(sources.len())?;
        let mut pairs = Vec::with_capacity(sources.len());
        for source in sources {
            let node = self.copy(source).inspect_err(|_| {
                if let Some(&(_, unfinished)) = path.first() {
                    self.remove(unfinished);
                }
            })?;
            self[node].hidden = false;
            if let EntityKind::Model(model) = &mut self[node].kind {
                model.unshare_material();
            }
            while path.pop_if(|(ancestor, _)| Some(*ancestor) != self.graph.parent(source)).is_some() {}
            self.graph.hierarchy.set_parent(node, path.last().map(|&(_, parent)| parent));
            path.push((source, node));
            pairs.push((source, node));
        }
        self.animation.clone_animators(&mut self.graph, &pairs);
        self.reset_sweeps(path[0].1);
        Ok(path[0].1)
    }

    /// Frees every entity.
    pub fn clear(&mut self) {
        if self.rollback.is_empty() {
            *self = Self::default();
        }
        for root in self.graph.roots() {
            self.remove(root);
        }
    }

    /// Frees a subtree, and returns the bodies and characters that it had. If a snapshot may bring it back, its nodes
    /// stay as tombstones.
    pub fn remove(&mut self, root: NodeId) -> Vec<Actor> {
        match self.rollback.retention_of(&self.graph, root) {
            Some(retention) => self.make_tombstones(root, retention),
            None => self.destroy(root),
        }
    }

    /// Like [`remove`](Self::remove), for a subtree that no snapshot can bring back.
    pub(super) fn destroy(&mut self, root: NodeId) -> Vec<Actor> {
        self.graph.hierarchy.set_parent(root, None);
        let mut actors = Vec::new();
        let mut next = Some(root);
        while let Some(top) = next {
            let leaf = self.graph.hierarchy.first_leaf(top);
            next = self.graph.parent(leaf);
            self.graph.hierarchy.set_parent(leaf, None);
            actors.extend(self.destroy_node(leaf));
        }
        actors
    }

    /// For a node that has no relatives.
    fn destroy_node(&mut self, id: NodeId) -> Option<Actor> {
        self.animation.remove_node(&mut self.graph, &mut self.models, id);
        self.models.remove_user(&mut self.graph, id);
        self.colliders.remove(&mut self.graph, id);
        self.world_cache.remove(id);
        self.rollback.forget(id);
        let node = self.graph.remove(id);
        if let Some(pose) = node.body_pose() {
            self.body_poses.remove(pose);
        }
        node.actor
    }

    /// Gives a node a body or a character in place of any that it had, or changes the sync mode of the same one.
    pub fn attach_actor(&mut self, node: NodeId, actor: Actor, mode: SyncMode) {
        if self[node].actor.is_none() {
            self.rollback.log_with_ancestors(&self.graph, node);
        }
        if mode != SyncMode::Driving || !self[node].is_driven() {
            self.detach_actor(node);
            if mode != SyncMode::Static {
                let world = self.world_transform(node);
                let pose = Some(self.body_poses.insert(node, world.position(), world.rotation, mode));
                if mode == SyncMode::Driving {
                    self[node].driving_pose = pose;
                } else {
                    self[node].kinematic_pose = pose;
                }
                self.graph.invalidate(node);
            }
        } else if self[node].actor != Some(actor) {
            // The bodies below it have a new carrier.
            self.graph.invalidate(node);
        }
        self[node].actor = Some(actor);
        // This also cleans the node. The next edit would not list one that is already dirty.
        if self.carrier(node).is_some_and(|carrier| carrier != actor) {
            self.graph.changes.list_edited_actor(node);
        }
        self.graph.changes.expedite_kinematics();
        self.animation.attachment_changed(node);
        self.mark_animators_physical(node);
    }

    /// Takes a node's body or character away, and leaves the node where it is.
    pub fn detach_actor(&mut self, node: NodeId) {
        if let Some(pose) = self[node].driving_pose {
            self.begin_edit(node);
            let world = self.world_transform(node);
            let mut local = self.parent_space(node).transform_to_local(&world).unwrap_or(self[node].local);
            // A bone's scale is set by its animator.
            if self.animation.bone_of(node).is_some() {
                local.scale = self[node].local.scale;
            }
            self[node].local = local;
            self[node].driving_pose = None;
            self.body_poses.remove(pose);
            self.graph.invalidate(node);
            self.animation.record_release(&self.graph, node);
        }
        if let Some(pose) = self[node].kinematic_pose.take() {
            self.body_poses.remove(pose);
            self.graph.invalidate(node);
        }
        self.graph.changes.expedite_kinematics();
        self[node].actor = None;
        self[node].take_teleport();
    }

    /// Physics may depend on the model's clips from now on, so snapshots hold it.
    pub fn set_root_motion(&mut self, animator: AnimatorId, root_motion: Option<RootMotion>) {
        if root_motion.is_some() {
            self.rollback.log_with_ancestors(&self.graph, self.animation[animator].root());
        }
        self.animation.set_root_motion(&mut self.graph, animator, root_motion);
    }

    /// For a node that has a new body or a new parent. Physics may now depend on the clips of the models above it.
    pub(super) fn mark_animators_physical(&mut self, node: NodeId) {
        for root in self.animation.mark_physical(&self.graph, node) {
            self.rollback.log_with_ancestors(&self.graph, root);
        }
    }
}
