//! How an entity takes part in the classic collisions and in picking.

use glam::Vec3;

use super::{NodeId, Scene};

/// The shape that an entity is hit as.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Method {
    Sphere,
    Polygon,
    Box,
}

#[derive(Clone, Copy)]
pub(crate) struct Collider {
    /// The program's number for its sort, which rules name. 0 is none.
    pub kind: i32,
    pub mode: Option<Method>,
    /// In metres, whatever the entity's scale.
    pub radius: f32,
    /// The least and the greatest corner of its box, in the entity's space.
    pub corners: (Vec3, Vec3),
}

impl Default for Collider {
    fn default() -> Self {
        Self { kind: 0, mode: None, radius: 1.0, corners: (Vec3::NEG_ONE, Vec3::ONE) }
    }
}

impl Scene {
    /// Answers without touching the node.
    #[inline]
    pub(super) fn has_collider(&self, node: NodeId) -> bool {
        self.origins.get(node.index()).is_some()
    }

    /// `None` for a node that has been freed, or whose settings were never changed.
    #[inline]
    pub fn collider(&self, node: NodeId) -> Option<&Collider> {
        self.get(node)?.traits.as_ref()?.collider.as_ref()
    }

    pub fn edit_collider(&mut self, node: NodeId) -> &mut Collider {
        self.changes.colliders.insert(node.index());
        self.origins.insert(node.index(), self.sweep_origin(node));
        self[node].traits_mut().collider.get_or_insert_default()
    }

    /// Where in the world a collider's next sweep starts.
    pub fn sweep_origin(&self, node: NodeId) -> Vec3 {
        self.origins.get(node.index()).copied().unwrap_or_default()
    }

    /// Starts a node's next sweep from where it is now.
    pub fn reset_sweep(&mut self, node: NodeId) {
        if self.has_collider(node) {
            let origin = self.placement(node).position();
            self.origins.insert(node.index(), origin);
        }
    }

    /// Resets `root` and all below it.
    pub fn reset_sweeps(&mut self, root: NodeId) {
        let mut next = Some(root).filter(|_| !self.origins.is_empty());
        while let Some(node) = next {
            self.reset_sweep(node);
            next = self.tree.after(node, root);
        }
    }
}
