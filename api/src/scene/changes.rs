//! Lists of what has changed, so that a frame's work follows the changes and not the scene's size.

use super::{NodeId, Scene};
use crate::arena::Pending;

/// A listed node may since have been freed, and its place taken by another.
#[derive(Default)]
pub(super) struct Changes {
    /// Nodes whose world transform or visibility has changed.
    pub moved: Pending,
    /// Models that are new or freed, or look different.
    pub restyled: Pending,
    /// Meshes whose users may all look different.
    pub restyled_meshes: Pending,
    /// Nodes with a body that was moved or scaled by anything but its own simulation.
    pub displaced: Pending,
    /// Nodes with a collider that has moved, changed or gone.
    pub colliders: Pending,
    /// Meshes whose triangles have changed.
    pub reshaped_meshes: Pending,
}

fn nodes(indices: Vec<u32>) -> impl Iterator<Item = NodeId> {
    indices.into_iter().map(NodeId::new)
}

impl Scene {
    /// The caller must ask where each listed model is, or that model is not listed again.
    pub fn take_moved(&mut self) -> impl Iterator<Item = NodeId> + use<> {
        let moved = self.changes.moved.take();
        self.review_moved(&moved);
        nodes(moved)
    }

    /// The caller must ask where each listed node with a body is, or that node is not listed again.
    pub fn take_displaced(&mut self) -> impl Iterator<Item = NodeId> + use<> {
        nodes(self.changes.displaced.take())
    }

    pub fn take_restyled(&mut self) -> impl Iterator<Item = NodeId> + use<> {
        for mesh in self.changes.restyled_meshes.take() {
            for user in self.meshes.get(mesh).iter().flat_map(|mesh| &mesh.users) {
                self.changes.restyled.insert(user.index());
            }
        }
        nodes(self.changes.restyled.take())
    }

    /// The caller must ask where each listed collider is, or that collider is not listed again.
    pub fn take_colliders(&mut self) -> impl Iterator<Item = NodeId> + use<> {
        for mesh in self.changes.reshaped_meshes.take() {
            let users = self.meshes.get(mesh).into_iter().flat_map(|mesh| &mesh.users);
            for user in users.filter(|user| self.origins.get(user.index()).is_some()) {
                self.changes.colliders.insert(user.index());
            }
        }
        nodes(self.changes.colliders.take())
    }

    #[inline]
    pub(super) fn list_collider(&mut self, node: NodeId) {
        if self.has_collider(node) {
            self.changes.colliders.insert(node.index());
        }
    }

    pub fn list_all_colliders(&mut self) {
        self.origins.indices().for_each(|index| self.changes.colliders.insert(index));
    }

    /// Lists a node for the next frame too, because it is drawn between two poses.
    pub fn keep_moving(&mut self, node: NodeId) {
        self.changes.moved.insert(node.index());
    }

    /// Lists a model for the next frame too, because the renderer had no room for it.
    pub fn restyle_again(&mut self, node: NodeId) {
        self.changes.restyled.insert(node.index());
    }

    /// Lists every model, for a renderer that has seen none.
    pub fn restyle_all(&mut self) {
        for (mesh, _) in self.meshes.iter() {
            self.changes.restyled_meshes.insert(mesh);
        }
    }
}
