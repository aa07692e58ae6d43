//! The three ways to copy an entity.

use super::{Kind, NodeId, Scene};
use crate::error::Outcome;
use crate::handle::Entity;

impl Scene {
    /// A shallow copy of one node, with no parent.
    pub fn copy(&mut self, source: NodeId) -> Outcome<NodeId> {
        self.require_room(1)?;
        let handle = Entity::next()?;
        self.settle(source);
        let node = NodeId::new(self.nodes.duplicate(source.index()));
        self[node].handle = handle;
        if self[source].actor.is_some() {
            let local = self.local(source);
            let copy = &mut self[node];
            (copy.local, (copy.actor, copy.motion, copy.trail, copy.teleport)) = (local, Default::default());
        }
        self.enrol(node, handle);
        if self.has_collider(source) {
            self.origins.insert(node.index(), self[node].local.position);
            self.changes.colliders.insert(node.index());
        }
        Ok(node)
    }

    /// A copy of a model whose vertices and material are its own.
    pub fn copy_mesh(&mut self, source: NodeId) -> Outcome<NodeId> {
        let node = self.copy(source)?;
        self.unshare_mesh(node);
        Ok(node)
    }

    /// A copy of a whole subtree, shown, with its own materials.
    pub fn clone_tree(&mut self, root: NodeId) -> Outcome<NodeId> {
        // Each source on the way down from the root, with its copy.
        let mut path: Vec<(NodeId, NodeId)> = Vec::new();
        let sources: Vec<NodeId> = self.subtree(root).collect();
        self.require_room(sources.len())?;
        let mut pairs = Vec::with_capacity(sources.len());
        for source in sources {
            let node = self.copy(source).inspect_err(|_| {
                if let Some(&(_, unfinished)) = path.first() {
                    self.remove(unfinished);
                }
            })?;
            self[node].hidden = false;
            if let Kind::Model(model) = &mut self[node].kind {
                model.unshare_material();
            }
            while path.pop_if(|(above, _)| Some(*above) != self.parent(source)).is_some() {}
            self.tree.set_parent(node, path.last().map(|&(_, parent)| parent));
            path.push((source, node));
            pairs.push((source, node));
        }
        self.clone_figures(&pairs);
        self.reset_sweeps(path[0].1);
        Ok(path[0].1)
    }
}
