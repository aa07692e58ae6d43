//! Dirty flags and lists of what has moved, so that a frame's work depends on the changes and not on the scene's size.
//!
//! Every descendant of a dirty node is dirty and listed too. So invalidation stops at a node that is already dirty,
//! and any number of edits between two frames cost one traversal. It also means that whoever takes a list must read
//! the world transform of each node in it, or that node is not listed again.

use super::NodeId;
use crate::collections::DirtyList;

/// The state of a node's world transform.
#[derive(Clone, Copy, PartialEq)]
enum DirtyFlag {
    Clean,
    /// Dirty only because a step has moved it or an ancestor, so there is no edit to flush to its body.
    Stepped,
    Dirty,
}

/// A listed node may since have been freed, and its slot reused.
#[derive(Default)]
pub(crate) struct Changes {
    /// By node. They are stored apart from the nodes, so that a step need not touch those.
    flags: Vec<DirtyFlag>,
    /// One bit for each node, up to the last that has had a collider.
    has_collider: Vec<u64>,
    /// Nodes whose world transform or visibility has changed.
    moved: DirtyList,
    /// Nodes whose body or character must follow an edit before the call returns.
    edited_actors: DirtyList,
    /// Nodes whose kinematic body has a new destination. That can wait for the next change to the world.
    moved_kinematics: DirtyList,
    /// Nodes that have been in either list, or whose body has new parts, since the last query.
    unqueried_actors: DirtyList,
    /// Nodes whose collider has moved, changed or been freed.
    colliders: DirtyList,
}

impl Changes {
    /// A new node is dirty, but not listed.
    #[inline]
    pub(super) fn add_node(&mut self, node: NodeId) {
        match self.flags.get_mut(node.slot()) {
            Some(flag) => *flag = DirtyFlag::Dirty,
            None => self.flags.push(DirtyFlag::Dirty),
        }
    }

    #[inline]
    pub(in crate::scene) fn is_clean(&self, node: NodeId) -> bool {
        self.flags[node.slot()] == DirtyFlag::Clean
    }

    #[inline]
    pub(in crate::scene) fn mark_clean(&mut self, node: NodeId) {
        self.flags[node.slot()] = DirtyFlag::Clean;
    }

    /// Returns false if the node was dirty already.
    #[inline]
    pub(super) fn mark_dirty(&mut self, node: NodeId) -> bool {
        if std::mem::replace(&mut self.flags[node.slot()], DirtyFlag::Dirty) == DirtyFlag::Dirty {
            return false;
        }
        self.list_moved(node);
        self.list_collider(node);
        true
    }

    /// Returns false unless the node was clean.
    #[inline]
    pub(super) fn mark_stepped(&mut self, node: NodeId) -> bool {
        if !self.is_clean(node) {
            return false;
        }
        self.flags[node.slot()] = DirtyFlag::Stepped;
        self.list_moved(node);
        self.list_collider(node);
        true
    }

    /// A node that is drawn between two steps must be listed again for the next frame.
    #[inline]
    pub fn list_moved(&mut self, node: NodeId) {
        self.moved.insert(node.index());
    }

    pub(in crate::scene) fn take_moved(&mut self) -> Vec<u32> {
        self.moved.take()
    }

    #[inline]
    pub fn list_edited_actor(&mut self, node: NodeId) {
        self.edited_actors.insert(node.index());
        self.list_unqueried_actor(node);
    }

    #[inline]
    pub fn has_edited_actors(&self) -> bool {
        !self.edited_actors.is_empty()
    }

    pub fn take_edited_actors(&mut self) -> impl Iterator<Item = NodeId> + use<> {
        self.edited_actors.take().into_iter().map(NodeId::new)
    }

    #[inline]
    pub(in crate::scene) fn list_moved_kinematic(&mut self, node: NodeId) {
        self.moved_kinematics.insert(node.index());
        self.list_unqueried_actor(node);
    }

    #[inline]
    pub fn is_moved_kinematic(&self, node: NodeId) -> bool {
        self.moved_kinematics.contains(node.index())
    }

    pub fn moved_kinematics(&self) -> impl Iterator<Item = NodeId> {
        self.moved_kinematics.iter().map(NodeId::new)
    }

    /// Lists the moved kinematic bodies among the edited actors, so that they wait no longer.
    #[inline]
    pub fn expedite_kinematics(&mut self) {
        if !self.moved_kinematics.is_empty() {
            self.moved_kinematics.take().into_iter().for_each(|index| self.edited_actors.insert(index));
        }
    }

    #[inline]
    pub fn list_unqueried_actor(&mut self, node: NodeId) {
        self.unqueried_actors.insert(node.index());
    }

    #[inline]
    pub fn has_unqueried_actors(&self) -> bool {
        !self.unqueried_actors.is_empty()
    }

    pub fn take_unqueried_actors(&mut self) -> Vec<NodeId> {
        self.unqueried_actors.take().into_iter().map(NodeId::new).collect()
    }

    /// Lists a node whose collider is new or has changed, and lists it again whenever it moves.
    #[inline]
    pub(in crate::scene) fn watch_collider(&mut self, node: NodeId) {
        let (word, bit) = word_and_bit(node);
        if word >= self.has_collider.len() {
            self.has_collider.resize(word + 1, 0);
        }
        self.has_collider[word] |= bit;
        self.colliders.insert(node.index());
    }

    /// Lists a node whose collider has been removed. Its later moves are not listed.
    #[inline]
    pub(in crate::scene) fn unwatch_collider(&mut self, node: NodeId) {
        let (word, bit) = word_and_bit(node);
        self.has_collider[word] &= !bit;
        self.colliders.insert(node.index());
    }

    /// Does nothing for a node that has no collider.
    #[inline]
    pub(in crate::scene) fn list_collider(&mut self, node: NodeId) {
        let (word, bit) = word_and_bit(node);
        if self.has_collider.get(word).is_some_and(|word| word & bit != 0) {
            self.colliders.insert(node.index());
        }
    }

    pub(in crate::scene) fn take_colliders(&mut self) -> impl Iterator<Item = NodeId> + use<> {
        self.colliders.take().into_iter().map(NodeId::new)
    }

    #[cfg(test)]
    pub(super) fn slot_count(&self) -> usize {
        self.flags.len()
    }
}

#[inline]
fn word_and_bit(node: NodeId) -> (usize, u64) {
    (node.slot() / 64, 1 << (node.slot() % 64))
}
