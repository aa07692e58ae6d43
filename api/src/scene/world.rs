//! World transforms, which an edit marks as stale and the next reader works out.
//!
//! All below a stale node is stale, and is in the lists of changes. So marking stops at a node
//! that is already marked, and any number of edits between two frames cost one walk.

use super::motion::MotionId;
use super::{NodeId, Placement, Scene, Transform};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Freshness {
    Fresh,
    /// Stale because its own body has moved, which that body need not be told.
    Stepped,
    Stale,
}

/// All that a node inherits from its ancestors.
#[derive(Clone, Copy)]
pub(super) struct Resolved {
    pub placement: Placement,
    /// The motion of the nearest node, itself included, that a body drives, or else the topmost trail.
    pub driver: Option<MotionId>,
    pub visible: bool,
}

impl Resolved {
    pub const WORLD: Self = Self { placement: Placement::WORLD, driver: None, visible: true };
}

impl Scene {
    pub fn placement(&mut self, node: NodeId) -> Placement {
        self.resolved(node).placement
    }

    /// The placement of a node, or of the world for `None`.
    pub fn space(&mut self, node: Option<NodeId>) -> Placement {
        node.map_or(Placement::WORLD, |node| self.placement(node))
    }

    /// Whether neither the node nor any ancestor is hidden.
    pub fn is_visible(&mut self, node: NodeId) -> bool {
        self.resolved(node).visible
    }

    pub(super) fn resolved(&mut self, node: NodeId) -> &Resolved {
        let mut next = Some(node);
        while let Some(stale) = next.filter(|node| self.freshness[node.slot()] != Freshness::Fresh) {
            self.stale_path.push(stale);
            next = self.tree.parent(stale);
        }
        while let Some(stale) = self.stale_path.pop() {
            self[stale].resolved = self.resolve(stale);
            self.freshness[stale.slot()] = Freshness::Fresh;
        }
        &self[node].resolved
    }

    /// Works out a node whose parent is fresh.
    fn resolve(&self, id: NodeId) -> Resolved {
        let (node, parent) = (&self[id], self.tree.parent(id).map(|parent| &self[parent].resolved));
        let placement = match node.motion {
            Some(motion) => {
                let scale =
                    parent.map_or(node.local.scale, |parent| parent.placement.child(node.local).scale);
                let (position, rotation) = self.motions.pose(motion);
                Transform { position, rotation, scale }.into()
            }
            None => parent.map_or_else(|| node.local.into(), |parent| parent.placement.child(node.local)),
        };
        let inherited = parent.unwrap_or(&Resolved::WORLD);
        Resolved {
            placement,
            driver: node.motion.or(inherited.driver).or(node.trail),
            visible: inherited.visible && !node.hidden,
        }
    }

    /// Marks `root` and all below it as stale.
    pub(super) fn invalidate(&mut self, root: NodeId) {
        self.invalidate_from(Some(root), root);
    }

    /// Marks a node that its own body has moved. This runs for every awake body in every step.
    #[inline]
    pub(super) fn invalidate_stepped(&mut self, node: NodeId) {
        if self.freshness[node.slot()] == Freshness::Fresh {
            self.freshness[node.slot()] = Freshness::Stepped;
            self.changes.moved.insert(node.index());
            if let child @ Some(_) = self.tree.first_child(node) {
                self.invalidate_from(child, node);
            }
        }
    }

    fn invalidate_from(&mut self, mut next: Option<NodeId>, root: NodeId) {
        while let Some(node) = next {
            if std::mem::replace(&mut self.freshness[node.slot()], Freshness::Stale) == Freshness::Stale {
                next = self.tree.skip(node, root);
                continue;
            }
            self.changes.moved.insert(node.index());
            if self[node].body.is_some() {
                self.changes.displaced.insert(node.index());
            }
            next = self.tree.first_child(node).or_else(|| self.tree.skip(node, root));
        }
    }
}
