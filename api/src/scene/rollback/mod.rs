//! The scene's snapshots, and the records that keep them restorable while the scene changes.
//!
//! A snapshot copies only the nodes that physics depends on at the save. Its undo log covers nodes that physics comes
//! to depend on later, and tombstones cover nodes that are freed later.

mod snapshot;
mod tombstones;
mod undo_log;

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

pub(super) use self::snapshot::SceneSnapshot;
pub(super) use self::tombstones::Retention;
use self::tombstones::Tombstones;
pub(super) use self::undo_log::{UndoEntry, UndoLog};
use super::models::SavedTerrains;
use super::{Animation, BodyPoses, NodeId, SceneGraph};
use crate::handle::Snapshot;

/// Ordered by handle, and so oldest first.
type SceneSnapshots = BTreeMap<Snapshot, SceneSnapshot>;

#[derive(Default)]
pub(super) struct Rollback {
    snapshots: SceneSnapshots,
    tombstones: Tombstones,
}

/// Snapshots.
impl Rollback {
    pub fn is_empty(&self) -> bool {
        self.snapshots.is_empty()
    }

    pub fn save(
        &mut self,
        snapshot: Snapshot,
        graph: &SceneGraph,
        poses: &BodyPoses,
        animation: &Animation,
        terrains: SavedTerrains,
        actors: impl Iterator<Item = NodeId>,
    ) {
        let on_saved = |node| self.tombstones.add_reference(node, snapshot);
        let saved = SceneSnapshot::new(graph, poses, animation, terrains, actors, on_saved);
        self.snapshots.insert(snapshot, saved);
    }

    /// Returns the roots of the tombstones that no other snapshot needs.
    pub fn free(&mut self, snapshot: Snapshot) -> Vec<NodeId> {
        self.snapshots.remove(&snapshot);
        self.tombstones.release_owned_by(snapshot, &self.snapshots)
    }

    /// Takes a snapshot out until [`end_restore`](Self::end_restore). An empty one stands in for it, so that it still
    /// keeps its tombstones alive.
    pub fn begin_restore(&mut self, snapshot: Snapshot) -> Option<SceneSnapshot> {
        let mut saved = self.snapshots.get_mut(&snapshot)?.take();
        saved.prune_undo_log();
        Some(saved)
    }

    pub fn end_restore(&mut self, snapshot: Snapshot, saved: SceneSnapshot) {
        self.snapshots.insert(snapshot, saved);
    }
}

/// Tombstones.
impl Rollback {
    /// `None` if no snapshot needs any node of a subtree.
    #[inline]
    pub fn retention_of(&self, graph: &SceneGraph, root: NodeId) -> Option<Retention> {
        if self.is_empty() {
            return None;
        }
        self.tombstones.retention_of(graph.subtree(root), &self.snapshots)
    }

    /// Records that a node is becoming a tombstone.
    pub fn record_free(&mut self, node: NodeId, had_actor: bool) {
        self.tombstones.record_free(node, had_actor, &self.snapshots);
    }

    /// Records that a tombstone is coming back, and returns whether it had a body or a character.
    pub fn record_revival(&mut self, node: NodeId) -> bool {
        self.tombstones.record_revival(node, &self.snapshots)
    }

    /// Keeps a freed subtree. Its root must still have its parent and its hidden flag.
    pub fn retain_subtree(&mut self, graph: &SceneGraph, root: NodeId, retention: Retention) {
        let parent = graph.parent(root).map(|parent| graph[parent].handle);
        self.tombstones.retain(root, retention, graph[root].hidden, parent);
    }

    /// If a node is the root of a freed subtree, stops keeping that, and returns whether the node was hidden.
    pub fn release_subtree(&mut self, root: NodeId) -> Option<bool> {
        self.tombstones.release(root)
    }

    /// Whether a node that has come back was a tombstone when a snapshot was saved.
    pub fn was_tombstone(&self, node: NodeId, snapshot: Snapshot) -> bool {
        self.tombstones.was_tombstone(node, snapshot)
    }

    /// For a node that is being destroyed.
    #[inline]
    pub fn forget(&mut self, node: NodeId) {
        self.tombstones.forget(node);
    }
}

/// Undo logs.
impl Rollback {
    /// Logs a node and its ancestors, because a body is about to depend on them.
    pub fn log_with_ancestors(&mut self, graph: &SceneGraph, node: NodeId) {
        if self.is_empty() || graph.is_tombstone(node) {
            return;
        }
        // A node that has a body is already saved or logged, and so are its ancestors.
        for node in graph.self_and_ancestors(node).take_while(|&node| graph[node].actor.is_none()) {
            self.log(graph, node, self.undo_entry(graph, node));
        }
    }

    /// Logs the ancestors of a node that has a new parent, if there are bodies in its subtree.
    pub fn log_new_ancestors(&mut self, graph: &SceneGraph, node: NodeId) {
        if !self.is_empty()
            && let Some(parent) = graph.parent(node)
            && graph.has_actor_within(node)
        {
            self.log_with_ancestors(graph, parent);
        }
    }

    /// The present state of those of `nodes` that have no body, and so may be missing from some snapshot.
    pub fn undo_entries(
        &self,
        graph: &SceneGraph,
        nodes: impl Iterator<Item = NodeId>,
    ) -> FxHashMap<NodeId, UndoEntry> {
        let without_actor = nodes.filter(|&node| graph[node].actor.is_none());
        without_actor.map(|node| (node, self.undo_entry(graph, node))).collect()
    }

    /// Logs a restore's changes in the other snapshots, given the [entries](Self::undo_entries) from `before` it.
    /// The restore has `applied` its own undo log, and has given each of `reattached` a body or another parent.
    pub fn log_restore(
        &mut self,
        graph: &SceneGraph,
        mut before: FxHashMap<NodeId, UndoEntry>,
        applied: &UndoLog,
        reattached: &[NodeId],
    ) {
        for &node in reattached {
            let mut next = if before.contains_key(&node) { Some(node) } else { graph.parent(node) };
            while let Some((node, entry)) = next.and_then(|node| before.remove_entry(&node)) {
                self.log(graph, node, entry);
                next = graph.parent(node);
            }
        }
        for (node, _) in applied.iter() {
            if let Some(entry) = before.remove(&node).filter(|&entry| entry != self.undo_entry(graph, node)) {
                self.log(graph, node, entry);
            }
        }
    }

    fn undo_entry(&self, graph: &SceneGraph, node: NodeId) -> UndoEntry {
        let parent = graph.parent(node).map(|parent| graph[parent].handle);
        UndoEntry { local: graph[node].local, parent: parent.or_else(|| self.tombstones.former_parent(node)) }
    }

    /// Adds an entry to the log of each snapshot at which the node existed.
    fn log(&mut self, graph: &SceneGraph, node: NodeId, entry: UndoEntry) {
        let handle = graph[node].handle;
        for (&snapshot, saved) in self.snapshots.iter_mut().rev() {
            if saved.predates(handle) {
                break;
            }
            if !self.tombstones.was_tombstone(node, snapshot) {
                saved.undo_log_mut().record(node, entry);
                self.tombstones.add_reference(node, snapshot);
            }
        }
    }
}
