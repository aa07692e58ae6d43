//! Making and freeing entities.

use super::{Freshness, Kind, Node, NodeId, Scene, Transform};
use crate::error::Outcome;
use crate::handle::{Actor, Entity};
use crate::limits::{MAX_ENTITIES, room_for};

impl Scene {
    /// Refuses to take `more` entities if that would be too many.
    #[inline]
    pub fn require_room(&self, more: usize) -> Outcome {
        room_for(self.nodes.len() + more, MAX_ENTITIES, "entities")
    }

    pub fn add(&mut self, kind: Kind, local: Transform) -> Outcome<NodeId> {
        self.require_room(1)?;
        let (handle, (traits, actor, motion, trail, teleport)) = (Entity::next()?, Default::default());
        let node = Node { handle, kind, hidden: false, traits, local, actor, motion, trail, teleport };
        let node = NodeId::new(self.nodes.insert(node));
        self.enrol(node, handle);
        Ok(node)
    }

    /// Enters a new node in all else that the scene keeps.
    #[inline]
    pub(super) fn enrol(&mut self, node: NodeId, handle: Entity) {
        self.publish(node, handle);
        match self.freshness.get_mut(node.slot()) {
            Some(freshness) => *freshness = Freshness::Stale,
            None => self.freshness.push(Freshness::Stale),
        }
        self.seat(node);
    }

    /// Lets a node be found.
    #[inline]
    pub(super) fn publish(&mut self, node: NodeId, handle: Entity) {
        self.directory.insert(handle, node);
        if matches!(self[node].kind, Kind::Camera(_) | Kind::Light(_)) {
            self.fixtures.insert(handle, node);
        }
    }

    /// Frees every entity.
    pub fn clear(&mut self) {
        if self.mementos.is_empty() {
            *self = Self::default();
        }
        for root in self.roots() {
            self.remove(root);
        }
    }

    /// Frees a subtree, and returns the bodies and characters that it had.
    pub fn remove(&mut self, root: NodeId) -> Vec<Actor> {
        match self.claim_on(root) {
            Some(claim) => self.send_to_limbo(root, claim),
            None => self.destroy(root),
        }
    }

    /// Like [`remove`](Self::remove), for a subtree that no snapshot can bring back.
    pub(super) fn destroy(&mut self, root: NodeId) -> Vec<Actor> {
        self.tree.set_parent(root, None);
        let mut actors = Vec::new();
        let mut next = Some(root);
        while let Some(top) = next {
            let leaf = self.tree.first_leaf(top);
            next = self.tree.parent(leaf);
            self.tree.set_parent(leaf, None);
            actors.extend(self.remove_alone(leaf));
        }
        actors
    }

    /// Frees a node that has no relatives.
    fn remove_alone(&mut self, id: NodeId) -> Option<Actor> {
        self.leave_figure(id);
        let node = self.nodes.remove(id.index());
        self.directory.remove(node.handle);
        self.resolved.remove(id.index());
        self.limbo.forget(id);
        self.list_collider(id);
        self.origins.remove(id.index());
        if let Some(motion) = node.motion_id() {
            self.motions.remove(motion);
        }
        match &node.kind {
            Kind::Pivot => {}
            Kind::Model(model) => {
                self.unseat(model);
                self.changes.restyled.insert(id.index());
            }
            Kind::Camera(_) | Kind::Light(_) => drop(self.fixtures.remove(&node.handle)),
        }
        node.actor
    }
}
