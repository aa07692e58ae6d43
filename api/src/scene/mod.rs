//! Entities: their hierarchy, their transforms and what they show.

mod changes;
mod colliders;
mod copies;
mod directory;
mod figures;
mod kind;
mod limbo;
mod material;
mod memento;
mod models;
mod motion;
mod pose;
mod recruits;
mod transform;
mod tree;
mod world;

use std::collections::BTreeMap;
use std::ops::{Index, IndexMut};
use std::rc::Rc;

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
pub(crate) use self::transform::{Placement, Transform};
pub(crate) use self::tree::NodeId;
use self::tree::Tree;
use self::world::{Freshness, Resolved};
use crate::arena::{Arena, Sparse};
use crate::error::Outcome;
use crate::handle::{Actor, Body, Character, Entity, Snapshot};
use crate::limits::{MAX_ENTITIES, room_for};

/// What every entity has. The scene keeps all that only some have apart, so that a copy is small.
#[derive(Clone)]
pub(crate) struct Node {
    pub handle: Entity,
    pub kind: Kind,
    hidden: bool,
    traits: Option<Rc<Traits>>,
    /// While a body drives the node, this only serves to work out its scale.
    local: Transform,
    actor: Option<Actor>,
    /// Present while a body drives the node.
    motion: Option<MotionId>,
    /// Present while a body travels after the node.
    trail: Option<MotionId>,
    teleport: Teleport,
}

/// What a copy takes and seldom changes, and so shares with its source until it does.
#[derive(Clone, Default)]
struct Traits {
    name: Option<Rc<str>>,
    collider: Option<Collider>,
}

impl Node {
    fn traits_mut(&mut self) -> &mut Traits {
        Rc::make_mut(self.traits.get_or_insert_default())
    }

    pub fn is_hidden(&self) -> bool {
        self.hidden
    }

    pub fn actor(&self) -> Option<Actor> {
        self.actor
    }

    pub fn body(&self) -> Option<Body> {
        if let Some(Actor::Body(body)) = self.actor { Some(body) } else { None }
    }

    pub fn character(&self) -> Option<Character> {
        if let Some(Actor::Character(character)) = self.actor { Some(character) } else { None }
    }

    /// Whether it is wherever its body or its character is, whatever its parent does.
    pub fn is_driven(&self) -> bool {
        self.motion.is_some()
    }

    /// Where the poses go that the steps give its body, unless that is static.
    pub fn motion_id(&self) -> Option<MotionId> {
        self.motion.or(self.trail)
    }
}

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

    /// How many ancestors a node has.
    pub fn depth(&self, node: NodeId) -> usize {
        std::iter::successors(self.parent(node), |&node| self.parent(node)).count()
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

    /// Refuses to take `more` entities if that would be too many.
    #[inline]
    pub fn require_room(&self, more: usize) -> Outcome {
        room_for(self.nodes.len() + more, MAX_ENTITIES, "entities")
    }

    pub fn add(&mut self, kind: Kind, local: Transform) -> Outcome<NodeId> {
        self.require_room(1)?;
        let (handle, (traits, actor, motion, trail, teleport)) = (Entity::next()?, Default::default());
        let node = Node { handle, kind, hidden: false, traits, local, actor, motion, trail, teleport };
        let node = NodeId::new(self.nodes.insert(node));
        self.enrol(node, handle);
        Ok(node)
    }

    /// Enters a new node in all else that the scene keeps.
    #[inline]
    fn enrol(&mut self, node: NodeId, handle: Entity) {
        self.publish(node, handle);
        match self.freshness.get_mut(node.slot()) {
            Some(freshness) => *freshness = Freshness::Stale,
            None => self.freshness.push(Freshness::Stale),
        }
        self.seat(node);
    }

    /// Lets a node be found.
    #[inline]
    fn publish(&mut self, node: NodeId, handle: Entity) {
        self.directory.insert(handle, node);
        if matches!(self[node].kind, Kind::Camera(_) | Kind::Light(_)) {
            self.fixtures.insert(handle, node);
        }
    }

    /// Frees every entity.
    pub fn clear(&mut self) {
        if self.mementos.is_empty() {
            *self = Self::default();
        }
        for root in self.roots() {
            self.remove(root);
        }
    }

    /// Frees a subtree, and returns the bodies and characters that it had.
    pub fn remove(&mut self, root: NodeId) -> Vec<Actor> {
        match self.claim_on(root) {
            Some(claim) => self.send_to_limbo(root, claim),
            None => self.destroy(root),
        }
    }

    /// Like [`remove`](Self::remove), for a subtree that no snapshot can bring back.
    fn destroy(&mut self, root: NodeId) -> Vec<Actor> {
        self.tree.set_parent(root, None);
        let mut actors = Vec::new();
        let mut next = Some(root);
        while let Some(top) = next {
            let leaf = self.tree.first_leaf(top);
            next = self.tree.parent(leaf);
            self.tree.set_parent(leaf, None);
            actors.extend(self.remove_alone(leaf));
        }
        actors
    }

    /// Frees a node that has no relatives.
    fn remove_alone(&mut self, id: NodeId) -> Option<Actor> {
        self.leave_figure(id);
        let node = self.nodes.remove(id.index());
        self.directory.remove(node.handle);
        self.resolved.remove(id.index());
        self.limbo.forget(id);
        self.list_collider(id);
        self.origins.remove(id.index());
        if let Some(motion) = node.motion_id() {
            self.motions.remove(motion);
        }
        match &node.kind {
            Kind::Pivot => {}
            Kind::Model(model) => {
                self.unseat(model);
                self.changes.restyled.insert(id.index());
            }
            Kind::Camera(_) | Kind::Light(_) => drop(self.fixtures.remove(&node.handle)),
        }
        node.actor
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
