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
    /// Where in the world its next sweep starts.
    pub origin: Vec3,
}

impl Default for Collider {
    fn default() -> Self {
        Self { kind: 0, mode: None, radius: 1.0, corners: (Vec3::NEG_ONE, Vec3::ONE), origin: Vec3::ZERO }
    }
}

impl Scene {
    /// `None` for a node that has been freed, or whose settings were never changed.
    #[inline]
    pub fn collider(&self, node: NodeId) -> Option<&Collider> {
        self.colliders.get(node.index())
    }

    pub fn edit_collider(&mut self, node: NodeId) -> &mut Collider {
        self.changes.colliders.insert(node.index());
        self.colliders.get_or_default(node.index())
    }

    /// Starts a node's next sweep from where it is now.
    pub fn reset_sweep(&mut self, node: NodeId) {
        if self.collider(node).is_some() {
            let origin = self.placement(node).position();
            self.colliders.get_or_default(node.index()).origin = origin;
        }
    }

    /// Resets `root` and all below it.
    pub fn reset_sweeps(&mut self, root: NodeId) {
        let mut next = Some(root).filter(|_| !self.colliders.is_empty());
        while let Some(node) = next {
            self.reset_sweep(node);
            next = self.tree.after(node, root);
        }
    }
}
