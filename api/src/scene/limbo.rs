//! Freed entities that a snapshot may bring back.
//!
//! They keep their nodes, hidden and with no handle to find them by. So a snapshot copies nothing of how an
//! entity looks, and every node that it names is there for as long as it is.

use std::collections::BTreeSet;
use std::ops::Bound::{self, Excluded, Included};
use std::ops::RangeBounds;

use rustc_hash::FxHashMap;

use super::{NodeId, Scene};
use crate::handle::{Actor, Entity, Snapshot};

/// The oldest and the newest snapshot that name a node, or any node of a subtree.
#[derive(Clone, Copy)]
pub(super) struct Claim {
    oldest: Snapshot,
    newest: Snapshot,
}

impl Claim {
    fn union(self, other: Self) -> Self {
        Self { oldest: self.oldest.min(other.oldest), newest: self.newest.max(other.newest) }
    }
}

/// What snapshots have had to do with a node.
#[derive(Clone, Copy, Default)]
struct Past {
    claim: Option<Claim>,
    /// The newest snapshot that there was when it was last freed.
    freed_after: Snapshot,
    /// Whether it had a body or a character when it was last freed.
    had_actor: bool,
}

/// The snapshots that were saved between the freeing of a node and its return.
type Gap = (Bound<Snapshot>, Bound<Snapshot>);

/// A subtree that was freed by one call.
struct Group {
    claim: Claim,
    /// The newest snapshot of the claim that still exists.
    keeper: Snapshot,
    was_hidden: bool,
    parent: Option<Entity>,
}

#[derive(Default)]
pub(super) struct Limbo {
    /// By node, as far as the last that has one.
    pasts: Vec<Past>,
    /// By node. Only those with a snapshot in them outlast its next return, so they cannot pile up.
    gaps: FxHashMap<NodeId, Vec<Gap>>,
    /// By root.
    groups: FxHashMap<NodeId, Group>,
    /// The roots by keeper, so that freeing a snapshot looks only at its own.
    kept: BTreeSet<(Snapshot, NodeId)>,
}

impl Limbo {
    #[inline]
    fn past(&mut self, node: NodeId) -> &mut Past {
        if node.slot() >= self.pasts.len() {
            self.pasts.resize(node.slot() + 1, Past::default());
        }
        &mut self.pasts[node.slot()]
    }

    /// Notes that a snapshot names a node.
    #[inline]
    pub fn claim(&mut self, node: NodeId, snapshot: Snapshot) {
        let (past, own) = (self.past(node), Claim { oldest: snapshot, newest: snapshot });
        past.claim = Some(past.claim.map_or(own, |claim| claim.union(own)));
    }

    /// For a node that is gone for good.
    #[inline]
    pub fn forget(&mut self, node: NodeId) {
        if let Some(past) = self.pasts.get_mut(node.slot()) {
            *past = Past::default();
            self.gaps.remove(&node);
        }
    }

    /// Whether a node that has come back was in limbo when a snapshot was saved.
    pub fn was_absent(&self, node: NodeId, snapshot: Snapshot) -> bool {
        self.gaps.get(&node).is_some_and(|gaps| gaps.iter().any(|gap| gap.contains(&snapshot)))
    }

    /// The parent that the root of a freed subtree had.
    pub fn former_parent(&self, root: NodeId) -> Option<Entity> {
        self.groups.get(&root)?.parent
    }

    fn keep(&mut self, root: NodeId, group: Group) {
        self.kept.insert((group.keeper, root));
        self.groups.insert(root, group);
    }

    fn release(&mut self, root: NodeId) -> Option<Group> {
        self.groups.remove(&root).inspect(|group| _ = self.kept.remove(&(group.keeper, root)))
    }
}

impl Scene {
    /// Whether a node's entity has been freed.
    #[inline]
    pub fn is_in_limbo(&self, node: NodeId) -> bool {
        !self.limbo.groups.is_empty() && self.node_of(self[node].handle).is_none()
    }

    fn newest_snapshot(&self) -> Snapshot {
        self.mementos.keys().next_back().copied().unwrap_or_default()
    }

    fn keeper(&self, claim: Claim) -> Option<Snapshot> {
        self.mementos.range(claim.oldest..=claim.newest).next_back().map(|(&snapshot, _)| snapshot)
    }

    /// The claim on a subtree and its keeper, if any snapshot may need it.
    pub(super) fn claim_on(&self, root: NodeId) -> Option<(Claim, Snapshot)> {
        if self.mementos.is_empty() {
            return None;
        }
        let claims = self.subtree(root).filter_map(|node| self.limbo.pasts.get(node.slot())?.claim);
        let claim = claims.reduce(Claim::union)?;
        Some((claim, self.keeper(claim)?))
    }

    /// Frees a subtree as far as the program can tell, and returns the bodies and characters that it had.
    pub(super) fn send_to_limbo(&mut self, root: NodeId, (claim, keeper): (Claim, Snapshot)) -> Vec<Actor> {
        let (mut actors, newest) = (Vec::new(), self.newest_snapshot());
        for node in self.subtree(root).collect::<Vec<_>>() {
            let (handle, actor) = (self[node].handle, self[node].actor);
            let past = self.limbo.past(node);
            (past.freed_after, past.had_actor) = (newest, actor.is_some());
            actors.extend(actor);
            self.detach_actor(node);
            self.review_ties(node);
            self.directory.remove(handle);
            self.fixtures.remove(&handle);
        }
        let was_hidden = std::mem::replace(&mut self[root].hidden, true);
        let parent = self.parent(root).map(|parent| self[parent].handle);
        self.tree.set_parent(root, None);
        self.invalidate(root);
        self.limbo.keep(root, Group { claim, keeper, was_hidden, parent });
        actors
    }

    /// Brings back a node, with no parent and with all that was below it. Those of them that had a body or a
    /// character are added to `bereft`.
    pub(super) fn revive(&mut self, root: NodeId, bereft: &mut Vec<NodeId>) {
        let newest = self.newest_snapshot();
        for node in self.subtree(root).collect::<Vec<_>>() {
            let Past { freed_after, had_actor, .. } = *self.limbo.past(node);
            if freed_after < newest {
                let gaps = self.limbo.gaps.entry(node).or_default();
                gaps.retain(|&gap| self.mementos.range(gap).next().is_some());
                gaps.push((Excluded(freed_after), Included(newest)));
            }
            bereft.extend(had_actor.then_some(node));
            self.publish(node, self[node].handle);
            self.review_ties(node);
        }
        if let Some(group) = self.limbo.release(root) {
            self[root].hidden = group.was_hidden;
        }
        self.tree.set_parent(root, None);
        self.invalidate(root);
        self.reset_sweeps(root);
    }

    /// Hands on what a freed snapshot kept, or destroys it if no other needs it.
    pub(super) fn release_kept_by(&mut self, snapshot: Snapshot) {
        let own = self.limbo.kept.range((snapshot, NodeId::new(0))..=(snapshot, NodeId::new(u32::MAX)));
        for root in own.map(|&(_, root)| root).collect::<Vec<_>>() {
            let Some(group) = self.limbo.release(root) else { continue };
            match self.keeper(group.claim) {
                Some(keeper) => self.limbo.keep(root, Group { keeper, ..group }),
                None => _ = self.destroy(root),
            }
        }
    }
}
