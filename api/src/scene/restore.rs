//! Saving the scene to a snapshot, and restoring it.

use super::rollback::{Retention, SceneSnapshot, UndoEntry, UndoLog};
use super::{NodeId, Scene};
use crate::handle::{Actor, Snapshot};

impl Scene {
    /// Saves `actors`, which are the nodes that have a body or a character, and their ancestors.
    pub fn save(&mut self, snapshot: Snapshot, actors: impl Iterator<Item = NodeId>) {
        self.rollback.save(
            snapshot,
            &self.graph,
            &self.body_poses,
            &self.animation,
            self.models.save_terrains(),
            actors,
        );
    }

    /// Frees a snapshot, and the tombstones that only it could have brought back.
    pub fn free_snapshot(&mut self, snapshot: Snapshot) {
        for root in self.rollback.free(snapshot) {
            self.destroy(root);
        }
    }

    /// Restores a snapshot. `unsaved_actors` are the nodes whose bodies or characters it does not have.
    pub fn restore(&mut self, snapshot: Snapshot, mut unsaved_actors: Vec<NodeId>) {
        let Some(saved) = self.rollback.begin_restore(snapshot) else { return };
        let before = self.rollback.undo_entries(&self.graph, saved.nodes());

        for &node in &unsaved_actors {
            self.detach_actor(node);
        }
        for node in saved.nodes() {
            if self.graph.is_tombstone(node) {
                self.revive(node, &mut unsaved_actors);
            }
        }
        let restored = saved.restore_nodes(&mut self.graph, &mut self.body_poses, &self.colliders);
        self.apply_undo_log(saved.undo_log());
        self.rollback.log_restore(&self.graph, before, saved.undo_log(), &restored.reattached);
        self.animation.restore(&mut self.graph, saved.animation());
        self.models.restore_terrains(saved.terrains());
        self.remove_new(unsaved_actors, snapshot, &saved);
        for node in restored.moved {
            self.reset_sweeps(node);
        }

        // The bodies are restored too, so the only edits to flush are those that were pending at the save.
        self.graph.changes.expedite_kinematics();
        for node in self.graph.changes.take_edited_actors() {
            if self.graph.get(node).is_some() {
                self.resolve(node);
            }
        }
        for node in saved.moved_kinematics() {
            self.graph.changes.list_moved_kinematic(node);
        }
        self.rollback.end_restore(snapshot, saved);
    }

    /// Frees a subtree as far as the program can tell, and returns the bodies and characters that it had.
    pub(super) fn make_tombstones(&mut self, root: NodeId, retention: Retention) -> Vec<Actor> {
        let mut actors = Vec::new();
        for node in self.graph.subtree(root).collect::<Vec<_>>() {
            let actor = self[node].actor;
            self.rollback.record_free(node, actor.is_some());
            actors.extend(actor);
            self.detach_actor(node);
            self.animation.attachment_changed(node);
            self.graph.unmap_handle(node);
        }
        self.rollback.retain_subtree(&self.graph, root, retention);
        self[root].hidden = true;
        self.graph.hierarchy.set_parent(root, None);
        self.graph.invalidate(root);
        actors
    }

    /// Brings back a tombstone and its descendants, with no parent. Those that had a body or a character when they
    /// were freed are added to `former_actors`.
    fn revive(&mut self, root: NodeId, former_actors: &mut Vec<NodeId>) {
        for node in self.graph.subtree(root).collect::<Vec<_>>() {
            let had_actor = self.rollback.record_revival(node);
            if had_actor {
                former_actors.push(node);
            }
            self.graph.map_handle(node, self.graph[node].handle);
            self.animation.attachment_changed(node);
        }
        if let Some(was_hidden) = self.rollback.release_subtree(root) {
            self[root].hidden = was_hidden;
        }
        self.graph.hierarchy.set_parent(root, None);
        self.graph.invalidate(root);
        self.reset_sweeps(root);
    }

    fn apply_undo_log(&mut self, log: &UndoLog) {
        let mut pending: Vec<(NodeId, &UndoEntry)> = log.iter().collect();
        // Sorted by age, because node ids depend on which slots were free, and no snapshot holds that.
        pending.sort_unstable_by_key(|&(node, _)| self[node].handle);
        // An entry whose parent is now a descendant must wait until that has been moved back.
        while pending.extract_if(.., |&mut (node, entry)| self.undo(node, entry)).count() > 0 {}
    }

    /// Returns false, and changes nothing, if the entry's parent has been freed or would make a cycle.
    fn undo(&mut self, node: NodeId, entry: &UndoEntry) -> bool {
        let parent = entry.parent.and_then(|parent| self.graph.node_of(parent));
        if parent.map_or(entry.parent.is_some(), |parent| self.graph.is_within(parent, node)) {
            return false;
        }
        if parent != self.graph.parent(node) {
            self.graph.hierarchy.set_parent(node, parent);
        }
        self[node].local = entry.local;
        self.animation.reapply_pose(&mut self.graph, node);
        self.graph.invalidate(node);
        self.reset_sweeps(node);
        true
    }

    /// Frees those of `nodes` that did not exist at the save. Any descendant that did exist is unparented first.
    fn remove_new(&mut self, mut nodes: Vec<NodeId>, snapshot: Snapshot, saved: &SceneSnapshot) {
        let is_new = |scene: &Self, node: NodeId| {
            saved.predates(scene[node].handle) || scene.rollback.was_tombstone(node, snapshot)
        };
        // A new animated model is freed whole, and not only the bones that have bodies.
        nodes.extend(nodes.iter().filter_map(|&node| self.animation.root_of_bone(node)).collect::<Vec<_>>());
        nodes.retain(|&node| self[node].actor.is_none() && is_new(self, node));
        for root in nodes {
            // It may have been freed with an earlier one.
            if self.graph.get(root).is_none() || self.graph.is_tombstone(root) {
                continue;
            }
            let mut next = Some(root);
            while let Some(node) = next {
                if is_new(self, node) {
                    next = self.graph.hierarchy.next(node, root);
                } else {
                    next = self.graph.hierarchy.next_after_subtree(node, root);
                    self.unparent(node);
                }
            }
            self.remove(root);
        }
    }

    /// Keeps the node's world transform, if that is possible.
    fn unparent(&mut self, node: NodeId) {
        if self.set_parent(node, None).is_err() {
            self.graph.hierarchy.set_parent(node, None);
            self.graph.invalidate(node);
        }
    }
}
