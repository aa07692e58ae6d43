//! Entities: their hierarchy, their transforms and what they show.

mod changes;
mod colliders;
mod copies;
mod directory;
mod figures;
mod kind;
mod lifetime;
mod limbo;
mod material;
mod memento;
mod models;
mod motion;
mod node;
mod pose;
mod recruits;
mod transform;
mod tree;
mod world;

use std::collections::BTreeMap;
use std::ops::{Index, IndexMut};

use glam::Vec3;

use self::changes::Changes;
pub(crate) use self::colliders::{Collider, Method};
use self::directory::Directory;
pub(crate) use self::figures::{Cue, FigureId, Repeat};
use self::figures::{Figures, SavedFigures};
pub(crate) use self::kind::{Beam, Kind, Light};
use self::limbo::Limbo;
pub(crate) use self::material::{Effects, Material, Paint};
use self::memento::Memento;
use self::models::Mesh;
pub(crate) use self::models::{Materials, Model};
pub(crate) use self::motion::{MotionId, Tie};
use self::motion::{Motions, Teleport};
pub(crate) use self::node::Node;
pub(crate) use self::transform::{Placement, Transform};
pub(crate) use self::tree::NodeId;
use self::tree::Tree;
use self::world::{Freshness, Resolved};
use crate::arena::{Arena, Sparse};
use crate::error::Outcome;
use crate::handle::{Entity, Snapshot};

#[derive(Default)]
pub(crate) struct Scene {
    directory: Directory,
    nodes: Arena<Node>,
    tree: Tree,
    /// By node. Apart from the nodes, so that a step need not touch them.
    freshness: Vec<Freshness>,
    /// For the nodes that have a parent, and valid while they are fresh. The others are their own.
    resolved: Sparse<Resolved>,
    /// For the nodes that have a collider: where in the world the next sweep starts.
    origins: Sparse<Vec3>,
    /// Scratch space for the climb to a fresh ancestor.
    stale_path: Vec<NodeId>,
    meshes: Arena<Mesh>,
    motions: Motions,
    figures: Figures,
    /// Cameras and lights, oldest first.
    fixtures: BTreeMap<Entity, NodeId>,
    changes: Changes,
    /// The scene's part of each snapshot.
    mementos: BTreeMap<Snapshot, Memento>,
    limbo: Limbo,
}

impl Index<NodeId> for Scene {
    type Output = Node;

    fn index(&self, node: NodeId) -> &Node {
        &self.nodes[node.index()]
    }
}

impl IndexMut<NodeId> for Scene {
    fn index_mut(&mut self, node: NodeId) -> &mut Node {
        &mut self.nodes[node.index()]
    }
}

impl Scene {
    #[inline]
    pub fn node_of(&self, entity: Entity) -> Option<NodeId> {
        self.directory.get(entity)
    }

    /// A node that may have been freed.
    pub fn get(&self, node: NodeId) -> Option<&Node> {
        self.nodes.get(node.index())
    }

    /// The node of an entity that was passed as `argument`.
    #[inline]
    pub fn find(&self, argument: &'static str, entity: Entity) -> Outcome<NodeId> {
        self.node_of(entity).ok_or_else(|| entity.unknown(argument))
    }

    /// Like [`find`](Self::find), with `None` for [`Entity::WORLD`].
    pub fn find_space(&self, argument: &'static str, entity: Entity) -> Outcome<Option<NodeId>> {
        (entity != Entity::WORLD).then(|| self.find(argument, entity)).transpose()
    }

    pub fn parent(&self, node: NodeId) -> Option<NodeId> {
        self.tree.parent(node)
    }

    pub fn children(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        self.tree.children(node)
    }

    /// `root` and all below it, each parent before its children.
    pub fn subtree(&self, root: NodeId) -> impl Iterator<Item = NodeId> {
        self.tree.subtree(root)
    }

    /// Whether `node` is `root` or lies below it.
    #[inline]
    pub fn is_within(&self, node: NodeId, root: NodeId) -> bool {
        node == root || (self.tree.first_child(root).is_some() && self.tree.is_within(node, root))
    }

    /// Whether `root`, or anything below it, has a body or a character.
    fn has_actor_within(&self, root: NodeId) -> bool {
        self.subtree(root).any(|node| self[node].actor.is_some())
    }

    /// `node` and all above it, nearest first.
    pub fn lineage(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        self.tree.lineage(node)
    }

    /// How many ancestors a node has.
    pub fn depth(&self, node: NodeId) -> usize {
        self.lineage(node).count() - 1
    }

    pub fn name(&self, node: NodeId) -> Option<&str> {
        self[node].traits.as_ref()?.name.as_deref()
    }

    pub fn set_name(&mut self, node: NodeId, name: &str) {
        self[node].traits_mut().name = Some(name.into());
    }

    /// The nodes that have no parent, oldest first.
    pub fn roots(&self) -> Vec<NodeId> {
        let nodes = self.nodes.iter().map(|(index, _)| NodeId::new(index));
        let is_root = |&node: &NodeId| self.parent(node).is_none() && !self.is_in_limbo(node);
        let mut roots: Vec<NodeId> = nodes.filter(is_root).collect();
        roots.sort_unstable_by_key(|&node| self[node].handle);
        roots
    }

    /// The cameras and lights, oldest first.
    pub fn fixtures(&self) -> Vec<NodeId> {
        self.fixtures.values().copied().collect()
    }

    pub fn set_hidden(&mut self, node: NodeId, hidden: bool) {
        if std::mem::replace(&mut self[node].hidden, hidden) != hidden {
            self.invalidate(node);
            // It was not on its way here while it was hidden.
            if !hidden {
                self.reset_sweeps(node);
            }
        }
    }
}

#[cfg(test)]
mod tests;
