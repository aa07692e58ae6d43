//! The scene's part of a snapshot: the entities that have a body or a character, and their ancestors.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::{MotionId, Motions, NodeId, SavedFigures, Scene, Teleport, Transform};
use crate::handle::{Actor, Entity, Snapshot};

/// All of a node that a step can depend on.
struct Record {
    local: Transform,
    node: NodeId,
    parent: Option<NodeId>,
    actor: Option<Actor>,
    motion: Option<MotionId>,
    trail: Option<MotionId>,
    teleport: Teleport,
    /// Whether its body had yet to hear of an edit.
    displaced: bool,
}

/// Where an entity was before it, or one below it, was given a body or a character.
struct Recruit {
    local: Transform,
    parent: Option<Entity>,
}

pub(super) struct Memento {
    records: Vec<Record>,
    motions: Motions,
    figures: SavedFigures,
    /// The entities with greater handles were made after it.
    latest: Entity,
    /// The older entities that have been given a body or a character since, and their ancestors. A
    /// replay may do that again.
    recruits: BTreeMap<NodeId, Recruit>,
}

impl Scene {
    /// Saves the nodes that have a body or a character, which are `actors`, and their ancestors.
    pub fn save(&mut self, snapshot: Snapshot, actors: impl Iterator<Item = NodeId>) {
        let mut records = Vec::with_capacity(actors.size_hint().0);
        let mut ancestors = FxHashSet::default();
        for actor in actors.chain(self.physical_roots()) {
            let mut next = Some(actor);
            while let Some(node) = next {
                records.push(self.record(node));
                self.limbo.claim(node, snapshot);
                next =
                    self.parent(node).filter(|&above| self[above].actor.is_none() && ancestors.insert(above));
            }
        }
        let (motions, figures, latest) = (self.motions.clone(), self.save_figures(), Entity::latest());
        self.mementos
            .insert(snapshot, Memento { records, motions, figures, latest, recruits: BTreeMap::new() });
    }

    #[inline]
    fn record(&self, node: NodeId) -> Record {
        let super::Node { local, actor, motion, trail, teleport, .. } = self[node];
        let (parent, displaced) = (self.parent(node), self.changes.displaced.contains(node.index()));
        Record { local, node, parent, actor, motion, trail, teleport, displaced }
    }

    /// Tells the snapshots where a node and its ancestors are, now that a body is to depend on them.
    pub(super) fn recruit(&mut self, node: NodeId) {
        if self.mementos.is_empty() || self.is_in_limbo(node) {
            return;
        }
        let mut next = Some(node);
        // They have heard of one that has a body already, and of those above it.
        while let Some(node) = next.filter(|&node| self[node].actor.is_none()) {
            self.recruit_alone(node);
            next = self.parent(node);
        }
    }

    /// Tells the snapshots that a node was there for where it is.
    fn recruit_alone(&mut self, node: NodeId) {
        let (handle, local) = (self[node].handle, self[node].local);
        let parent = self.parent(node).map(|parent| self[parent].handle);
        for (&snapshot, memento) in self.mementos.iter_mut().rev() {
            if handle > memento.latest {
                break;
            }
            if self.limbo.was_absent(node, snapshot) {
                continue;
            }
            memento.recruits.entry(node).or_insert(Recruit { local, parent });
            self.limbo.claim(node, snapshot);
        }
    }

    pub fn free_snapshot(&mut self, snapshot: Snapshot) {
        self.mementos.remove(&snapshot);
        self.release_kept_by(snapshot);
    }

    /// Goes back to a snapshot. `strangers` are the nodes whose bodies or characters it does not have.
    pub fn restore(&mut self, snapshot: Snapshot, mut strangers: Vec<NodeId>) {
        let Some(entry) = self.mementos.get_mut(&snapshot) else { return };
        // An empty one holds its place, since the snapshot must go on counting as a keeper.
        let (records, motions, figures, recruits) = Default::default();
        let memento =
            std::mem::replace(entry, Memento { records, motions, figures, recruits, latest: entry.latest });

        strangers.iter().for_each(|&node| self.detach_body(node));
        for node in memento.nodes() {
            if self.is_in_limbo(node) {
                self.revive(node, &mut strangers);
            }
        }
        memento.recruits.iter().for_each(|(&node, recruit)| self.discharge(node, recruit));
        let moved = self.put_back(&memento);
        self.restore_figures(&memento.figures);
        self.remove_new(strangers, snapshot, &memento);
        moved.into_iter().for_each(|node| self.reset_sweeps(node));

        // The bodies are where they should be already, but for the edits that were waiting at the save.
        for node in self.take_displaced() {
            if self.get(node).is_some() {
                self.resolved(node);
            }
        }
        for record in memento.records.iter().filter(|record| record.displaced) {
            self.changes.displaced.insert(record.node.index());
        }
        self.mementos.insert(snapshot, memento);
    }

    /// Puts a recruit back where it was, unless its parent of that time cannot have it.
    fn discharge(&mut self, node: NodeId, recruit: &Recruit) {
        let parent = recruit.parent.and_then(|parent| self.node_of(parent));
        if parent.is_none() && recruit.parent.is_some()
            || parent.is_some_and(|parent| self.is_within(parent, node))
        {
            return;
        }
        if parent != self.parent(node) {
            self.tree.set_parent(node, parent);
        }
        self[node].local = recruit.local;
        self.unsettle(node);
        self.invalidate(node);
        self.reset_sweeps(node);
    }

    /// Makes each node as its record says, and returns those that may have moved if anything is swept.
    fn put_back(&mut self, memento: &Memento) -> Vec<NodeId> {
        let (mut adopted, mut moved) = (Vec::new(), Vec::new());
        self.motions.clone_from(&memento.motions);
        for &Record { local, node: id, parent, actor, motion, trail, teleport, .. } in &memento.records {
            let strayed = self.parent(id) != parent;
            let node = &mut self[id];
            let edited =
                strayed || node.local != local || node.motion_id().is_some() != motion.or(trail).is_some();
            let gained_actor = node.actor.is_none() && actor.is_some();
            (node.local, node.actor, node.motion, node.trail, node.teleport) =
                (local, actor, motion, trail, teleport);
            if strayed {
                // All leave before any joins, so that there is never a cycle.
                self.tree.set_parent(id, None);
                adopted.push((self[id].handle, id, parent));
            }
            if edited || gained_actor {
                self.invalidate(id);
                // It may have been stale since before it had a body, and so not be listed.
                self.changes.displaced.insert(id.index());
            } else if motion.or(trail).is_some() {
                self.invalidate_stepped(id);
            } else {
                continue;
            }
            moved.extend((!self.origins.is_empty()).then_some(id));
        }
        adopted.sort_unstable();
        adopted.into_iter().for_each(|(_, node, parent)| self.tree.set_parent(node, parent));
        moved
    }

    /// Frees those of `nodes` that were not there at the save. Anything below them that was is let go first.
    fn remove_new(&mut self, mut nodes: Vec<NodeId>, snapshot: Snapshot, memento: &Memento) {
        let is_new = |scene: &Self, node: NodeId| {
            scene[node].handle > memento.latest || scene.limbo.was_absent(node, snapshot)
        };
        // A new model goes whole, and not only the bones that have bodies.
        nodes.extend(nodes.iter().filter_map(|&node| self.root_above(node)).collect::<Vec<_>>());
        nodes.retain(|&node| self[node].actor.is_none() && is_new(self, node));
        for root in nodes {
            // It may have gone with an earlier one.
            if self.get(root).is_none() || self.is_in_limbo(root) {
                continue;
            }
            let mut next = Some(root);
            while let Some(node) = next {
                if is_new(self, node) {
                    next = self.tree.after(node, root);
                } else {
                    next = self.tree.skip(node, root);
                    self.orphan(node);
                }
            }
            self.remove(root);
        }
    }

    /// Takes a node from its parent, and leaves it where it is in the world.
    fn orphan(&mut self, node: NodeId) {
        if self.set_parent(node, None).is_err() {
            self.tree.set_parent(node, None);
            self.invalidate(node);
        }
    }
}

impl Memento {
    fn nodes(&self) -> impl Iterator<Item = NodeId> {
        self.records.iter().map(|record| record.node).chain(self.recruits.keys().copied())
    }
}
