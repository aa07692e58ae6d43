//! The scene graph: the nodes, their handles, their hierarchy and their dirty flags.

mod changes;
mod handles;
mod hierarchy;

use std::collections::BTreeMap;
use std::ops::{Index, IndexMut};

use slab::Slab;

use self::changes::Changes;
use self::handles::HandleMap;
use self::hierarchy::Hierarchy;
pub(crate) use self::hierarchy::NodeId;
use super::{EntityKind, SceneNode, Transform};
use crate::error::Outcome;
use crate::handle::Entity;
use crate::limits::{MAX_ENTITIES, room_for};

#[derive(Default)]
pub(crate) struct SceneGraph {
    nodes: Slab<SceneNode>,
    handles: HandleMap,
    /// Ordered by handle, and so oldest first.
    cameras: BTreeMap<Entity, NodeId>,
    /// With the reflection probes.
    lights: BTreeMap<Entity, NodeId>,
    pub(super) hierarchy: Hierarchy,
    pub changes: Changes,
}

impl Index<NodeId> for SceneGraph {
    type Output = SceneNode;

    fn index(&self, node: NodeId) -> &SceneNode {
        &self.nodes[node.slot()]
    }
}

impl IndexMut<NodeId> for SceneGraph {
    fn index_mut(&mut self, node: NodeId) -> &mut SceneNode {
        &mut self.nodes[node.slot()]
    }
}

impl SceneGraph {
    /// Fails if `more` entities would exceed the limit.
    #[inline]
    pub(super) fn require_room(&self, more: usize) -> Outcome {
        room_for(self.nodes.len() + more, MAX_ENTITIES, "entities")
    }

    pub(super) fn insert(&mut self, kind: EntityKind, local: Transform) -> Outcome<NodeId> {
        self.require_room(1)?;
        let handle = Entity::next()?;
        self.reserve();
        let slot = self.nodes.insert(SceneNode::new(handle, kind, local));
        Ok(self.register(slot, handle))
    }

    /// Inserts a clone of `source` that has no relatives.
    #[inline]
    pub(super) fn duplicate(&mut self, source: NodeId, handle: Entity) -> NodeId {
        self.reserve();
        let slot = self.nodes.insert(self[source].clone());
        self.nodes[slot].handle = handle;
        self.register(slot, handle)
    }

    /// Grows by half and not twofold, because the nodes are most of an entity's memory.
    #[inline]
    fn reserve(&mut self) {
        if self.nodes.len() == self.nodes.capacity() {
            self.nodes.reserve_exact(self.nodes.len() / 2 + 4);
        }
    }

    #[inline]
    fn register(&mut self, slot: usize, handle: Entity) -> NodeId {
        let node = NodeId::new(slot as u32);
        self.map_handle(node, handle);
        self.changes.add_node(node);
        node
    }

    /// Removes a node that has no relatives.
    #[inline]
    pub(super) fn remove(&mut self, node: NodeId) -> SceneNode {
        self.unmap_handle(node);
        self.nodes.remove(node.slot())
    }

    /// Lets a node be found by its handle.
    #[inline]
    pub(super) fn map_handle(&mut self, node: NodeId, handle: Entity) {
        self.handles.insert(handle, node);
        match self[node].kind {
            EntityKind::Camera(_) => _ = self.cameras.insert(handle, node),
            EntityKind::Light(_) | EntityKind::Probe(_) => _ = self.lights.insert(handle, node),
            _ => (),
        }
    }

    /// Makes a node a [tombstone](Self::is_tombstone).
    #[inline]
    pub(super) fn unmap_handle(&mut self, node: NodeId) {
        let SceneNode { handle, kind, .. } = &self.nodes[node.slot()];
        self.handles.remove(*handle);
        match kind {
            EntityKind::Camera(_) => _ = self.cameras.remove(handle),
            EntityKind::Light(_) | EntityKind::Probe(_) => _ = self.lights.remove(handle),
            _ => (),
        }
    }

    /// Whether a node's entity has been freed, and is kept only so that a snapshot can bring it back.
    #[inline]
    pub fn is_tombstone(&self, node: NodeId) -> bool {
        self.handles.len() != self.nodes.len() && self.node_of(self[node].handle).is_none()
    }

    #[inline]
    pub fn node_of(&self, entity: Entity) -> Option<NodeId> {
        self.handles.get(entity)
    }

    /// `None` for a node that has been removed.
    pub fn get(&self, node: NodeId) -> Option<&SceneNode> {
        self.nodes.get(node.slot())
    }

    /// All nodes, including tombstones.
    pub(super) fn ids(&self) -> impl Iterator<Item = NodeId> {
        self.nodes.iter().map(|(slot, _)| NodeId::new(slot as u32))
    }

    /// The nodes that have no parent, oldest first.
    pub fn roots(&self) -> Vec<NodeId> {
        let is_root = |&node: &NodeId| self.parent(node).is_none() && !self.is_tombstone(node);
        let mut roots: Vec<NodeId> = self.ids().filter(is_root).collect();
        roots.sort_unstable_by_key(|&node| self[node].handle);
        roots
    }

    /// Oldest first.
    pub fn cameras(&self) -> impl Iterator<Item = NodeId> {
        self.cameras
            .values()
            .copied()
            .filter(|&node| matches!(&self[node].kind, EntityKind::Camera(settings) if !settings.is_disabled))
    }

    /// The cameras and then the lights and reflection probes, each oldest first.
    pub fn cameras_and_lights(&self) -> Vec<NodeId> {
        self.cameras().chain(self.lights.values().copied()).collect()
    }

    pub fn parent(&self, node: NodeId) -> Option<NodeId> {
        self.hierarchy.parent(node)
    }

    pub fn children(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        self.hierarchy.children(node)
    }

    /// `root` and its descendants, each parent before its children.
    pub fn subtree(&self, root: NodeId) -> impl Iterator<Item = NodeId> {
        self.hierarchy.subtree(root)
    }

    /// Nearest first.
    pub fn self_and_ancestors(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        self.hierarchy.self_and_ancestors(node)
    }

    /// The number of a node's ancestors.
    pub fn depth(&self, node: NodeId) -> usize {
        self.self_and_ancestors(node).count() - 1
    }

    /// Whether `node` is `root` or a descendant of it.
    #[inline]
    pub fn is_within(&self, node: NodeId, root: NodeId) -> bool {
        node == root || (self.hierarchy.first_child(root).is_some() && self.hierarchy.is_within(node, root))
    }

    /// Whether `root` or any descendant has a body or a character.
    pub(super) fn has_actor_within(&self, root: NodeId) -> bool {
        self.subtree(root).any(|node| self[node].actor.is_some())
    }

    /// Marks the world transforms of `root` and its descendants as dirty, and lists their bodies and characters.
    pub fn invalidate(&mut self, root: NodeId) {
        let mut next = Some(root);
        while let Some(node) = next {
            if !self.changes.mark_dirty(node) {
                next = self.hierarchy.next_after_subtree(node, root);
                continue;
            }
            if self[node].kinematic_pose.is_some() {
                self.changes.list_moved_kinematic(node);
            } else if self[node].actor.is_some() {
                self.changes.list_edited_actor(node);
            }
            next = self.hierarchy.next(node, root);
        }
    }

    /// Like [`invalidate`](Self::invalidate), for a node that its own body has moved. The bodies below it have moved
    /// too, and so are not listed. This runs for every awake body in every step.
    #[inline]
    pub(super) fn invalidate_stepped(&mut self, root: NodeId) {
        let mut next = self.changes.mark_stepped(root).then(|| self.hierarchy.first_child(root)).flatten();
        while let Some(node) = next {
            next = match self.changes.mark_stepped(node) {
                true => self.hierarchy.next(node, root),
                false => self.hierarchy.next_after_subtree(node, root),
            };
        }
    }

    /// The number of node slots that have ever been used, and the number of pages of handles.
    #[cfg(test)]
    pub(super) fn footprint(&self) -> (usize, usize) {
        (self.changes.slot_count(), self.handles.page_count())
    }
}
