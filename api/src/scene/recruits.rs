//! Older entities that a body has come to depend on since a save.
//!
//! A snapshot holds only the entities that mattered to physics when it was saved. Any other is noted, where it
//! stands, at the moment that it starts to matter, so that a replay which does the same finds it there again.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::{NodeId, Scene, Transform};
use crate::handle::Entity;

/// Where a node stood.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Post {
    local: Transform,
    parent: Option<Entity>,
}

pub(super) type Recruits = BTreeMap<NodeId, Post>;

impl Scene {
    fn post(&self, node: NodeId) -> Post {
        let parent = self.parent(node).map(|parent| self[parent].handle);
        Post { local: self[node].local, parent: parent.or_else(|| self.limbo.former_parent(node)) }
    }

    /// Tells the snapshots where a node and its ancestors are, now that a body is to depend on them.
    pub(super) fn recruit(&mut self, node: NodeId) {
        if self.mementos.is_empty() || self.is_in_limbo(node) {
            return;
        }
        let mut next = Some(node);
        // They have heard of one that has a body already, and of those above it.
        while let Some(node) = next.filter(|&node| self[node].actor.is_none()) {
            self.recruit_at(node, self.post(node));
            next = self.parent(node);
        }
    }

    /// For a node that has been given another parent, and may have brought bodies along.
    pub(super) fn recruit_carriers(&mut self, node: NodeId) {
        if let Some(parent) = self.parent(node).filter(|_| !self.mementos.is_empty())
            && self.has_actor_within(node)
        {
            self.recruit(parent);
        }
    }

    /// Tells the snapshots that a node was there for, unless they know of it.
    fn recruit_at(&mut self, node: NodeId, post: Post) {
        let handle = self[node].handle;
        for (&snapshot, memento) in self.mementos.iter_mut().rev() {
            if handle > memento.latest {
                break;
            }
            if !self.limbo.was_absent(node, snapshot) {
                memento.recruits.entry(node).or_insert(post);
                self.limbo.claim(node, snapshot);
            }
        }
    }

    /// Where those of `nodes` stand that have no body, and so may be unknown to some snapshot.
    pub(super) fn muster(&self, nodes: impl Iterator<Item = NodeId>) -> FxHashMap<NodeId, Post> {
        nodes.filter(|&node| self[node].actor.is_none()).map(|node| (node, self.post(node))).collect()
    }

    /// Tells the other snapshots of what a restore has done, given the [`muster`](Self::muster) from before it.
    /// It has put back its own `recruits`, and has given each of `rejoined` a body or another parent.
    pub(super) fn recruit_restored(
        &mut self,
        mut before: FxHashMap<NodeId, Post>,
        recruits: &Recruits,
        rejoined: &[NodeId],
    ) {
        for &node in rejoined {
            let mut next = if before.contains_key(&node) { Some(node) } else { self.parent(node) };
            while let Some((node, post)) = next.and_then(|node| before.remove_entry(&node)) {
                self.recruit_at(node, post);
                next = self.parent(node);
            }
        }
        for &node in recruits.keys() {
            if let Some(post) = before.remove(&node).filter(|&post| post != self.post(node)) {
                self.recruit_at(node, post);
            }
        }
    }

    /// Puts each recruit back at its post, unless its parent of that time cannot have it.
    pub(super) fn discharge(&mut self, recruits: &Recruits) {
        let mut waiting: Vec<(&NodeId, &Post)> = recruits.iter().collect();
        // By age, since which nodes were free is no part of a snapshot.
        waiting.sort_unstable_by_key(|&(&node, _)| self[node].handle);
        // One whose parent now lies below it must wait for that to go back.
        while waiting.extract_if(.., |&mut (&node, post)| self.return_to(node, post)).count() > 0 {}
    }

    fn return_to(&mut self, node: NodeId, post: &Post) -> bool {
        let parent = post.parent.and_then(|parent| self.node_of(parent));
        if parent.map_or(post.parent.is_some(), |parent| self.is_within(parent, node)) {
            return false;
        }
        if parent != self.parent(node) {
            self.tree.set_parent(node, parent);
        }
        self[node].local = post.local;
        self.unsettle(node);
        self.invalidate(node);
        self.reset_sweeps(node);
        true
    }
}
