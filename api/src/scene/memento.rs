//! The scene's part of a snapshot: the entities that have a body or a character, and their ancestors.

use rustc_hash::FxHashSet;

use super::recruits::Recruits;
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

pub(super) struct Memento {
    records: Vec<Record>,
    motions: Motions,
    figures: SavedFigures,
    /// The entities with greater handles were made after it.
    pub latest: Entity,
    pub recruits: Recruits,
}

/// What became of the nodes of the records.
struct PutBack {
    /// Those that may have moved, if anything is swept.
    moved: Vec<NodeId>,
    /// Those that have their body, their character or their parent back.
    rejoined: Vec<NodeId>,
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
            .insert(snapshot, Memento { records, motions, figures, latest, recruits: Recruits::new() });
    }

    #[inline]
    fn record(&self, node: NodeId) -> Record {
        let super::Node { local, actor, motion, trail, teleport, .. } = self[node];
        let (parent, displaced) = (self.parent(node), self.changes.displaced.contains(node.index()));
        Record { local, node, parent, actor, motion, trail, teleport, displaced }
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
        let mut memento =
            std::mem::replace(entry, Memento { records, motions, figures, recruits, latest: entry.latest });
        if !memento.recruits.is_empty() {
            memento.records.iter().for_each(|record| _ = memento.recruits.remove(&record.node));
        }

        let before = self.muster(memento.nodes());
        strangers.iter().for_each(|&node| self.detach_actor(node));
        for node in memento.nodes() {
            if self.is_in_limbo(node) {
                self.revive(node, &mut strangers);
            }
        }
        let PutBack { moved, rejoined } = self.put_back(&memento);
        self.discharge(&memento.recruits);
        self.recruit_restored(before, &memento.recruits, &rejoined);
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

    /// Makes each node as its record says.
    fn put_back(&mut self, memento: &Memento) -> PutBack {
        let (mut adopted, mut moved, mut rejoined) = (Vec::new(), Vec::new(), Vec::new());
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
            rejoined.extend((strayed || gained_actor).then_some(id));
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
        PutBack { moved, rejoined }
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
