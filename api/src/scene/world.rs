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
    /// Whether it is, or lies below, a joint of a skin.
    is_on_skin: bool,
}

impl Scene {
    #[inline]
    pub fn placement(&mut self, node: NodeId) -> Placement {
        self.resolved(node).placement
    }

    /// The placement of a node, or of the world for `None`.
    pub fn space(&mut self, node: Option<NodeId>) -> Placement {
        node.map_or(Placement::WORLD, |node| self.placement(node))
    }

    /// Whether neither the node nor any ancestor is hidden.
    #[inline]
    pub fn is_visible(&mut self, node: NodeId) -> bool {
        self.resolved(node).visible
    }

    /// Whether the steps move a node, because a body or a character moves it or an ancestor.
    pub fn is_carried(&self, node: NodeId) -> bool {
        self.lineage(node).any(|node| self[node].is_driven())
    }

    #[inline(always)]
    pub(super) fn resolved(&mut self, node: NodeId) -> Resolved {
        if self.tree.parent(node).is_none() {
            self.mark_fresh(node);
            return self.resolve_root(node);
        }
        self.freshen(node);
        self.recall(node)
    }

    #[inline]
    pub(super) fn mark_fresh(&mut self, node: NodeId) {
        self.freshness[node.slot()] = Freshness::Fresh;
    }

    fn freshen(&mut self, node: NodeId) {
        let mut next = Some(node);
        while let Some(stale) = next.filter(|node| self.freshness[node.slot()] != Freshness::Fresh) {
            self.stale_path.push(stale);
            next = self.tree.parent(stale);
        }
        while let Some(stale) = self.stale_path.pop() {
            if let Some(parent) = self.tree.parent(stale) {
                self.settle(stale);
                self.resolved.insert(stale.index(), self.resolve_child(stale, &self.recall(parent)));
            }
            self.mark_fresh(stale);
        }
    }

    /// What a node that is fresh was resolved to.
    pub(super) fn recall(&self, node: NodeId) -> Resolved {
        let kept = self.tree.parent(node).and_then(|_| self.resolved.get(node.index()));
        kept.copied().unwrap_or_else(|| self.resolve_root(node))
    }

    /// Working out a node with no parent takes less time than fetching the result would, and inlined, a caller pays
    /// only for the parts that it reads.
    #[inline(always)]
    fn resolve_root(&self, id: NodeId) -> Resolved {
        let node = &self[id];
        let mut world = node.local;
        if let Some(motion) = node.motion {
            (world.position, world.rotation) = self.motions.pose(motion);
        }
        Resolved {
            placement: world.into(),
            driver: node.motion_id(),
            visible: !node.hidden,
            is_on_skin: false,
        }
    }

    fn resolve_child(&self, id: NodeId, parent: &Resolved) -> Resolved {
        let node = &self[id];
        let mut placement = parent.placement.child(node.local);
        if let Some(motion) = node.motion {
            let (position, rotation) = self.motions.pose(motion);
            placement = Transform { position, rotation, scale: placement.scale }.into();
        }
        // A skin is drawn as its clip has it, so what it holds must not be drawn where a body has got to.
        let is_on_skin = parent.is_on_skin || self.is_joint(id);
        let driver = node.motion.or(parent.driver).or(node.trail.filter(|_| !is_on_skin));
        Resolved { placement, driver, visible: parent.visible && !node.hidden, is_on_skin }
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
            self.list_collider(node);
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
            self.list_collider(node);
            if self[node].actor.is_some() {
                self.changes.displaced.insert(node.index());
            }
            next = self.tree.after(node, root);
        }
    }
}
