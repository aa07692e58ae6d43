//! Entities: their hierarchy, their transforms and what they show.

mod changes;
mod kind;
mod models;
mod motion;
mod pose;
mod transform;
mod tree;
mod world;

use std::collections::BTreeMap;
use std::ops::{Index, IndexMut};
use std::rc::Rc;

use rustc_hash::FxHashMap;

use self::changes::Changes;
pub(crate) use self::kind::{Kind, Light};
use self::models::Mesh;
pub(crate) use self::models::{Material, Materials};
pub(crate) use self::motion::{MotionId, Tie};
use self::motion::{Motions, Teleport};
pub(crate) use self::transform::{Placement, Transform};
pub(crate) use self::tree::NodeId;
use self::tree::Tree;
use self::world::{Freshness, Resolved};
use crate::arena::Arena;
use crate::error::{Fault, Outcome};
use crate::handle::{Body, Entity};

pub(crate) struct Node {
    pub handle: Entity,
    pub kind: Kind,
    pub name: Option<Rc<str>>,
    hidden: bool,
    /// While a body drives the node, this only serves to work out its scale.
    local: Transform,
    /// Valid while the node is fresh.
    resolved: Resolved,
    body: Option<Body>,
    /// Present while a body drives the node.
    motion: Option<MotionId>,
    /// Present while a body travels after the node.
    trail: Option<MotionId>,
    teleport: Teleport,
}

impl Node {
    pub fn is_hidden(&self) -> bool {
        self.hidden
    }

    pub fn body(&self) -> Option<Body> {
        self.body
    }

    /// Where the poses go that the steps give its body, unless that is static.
    pub fn motion_id(&self) -> Option<MotionId> {
        self.motion.or(self.trail)
    }
}

#[derive(Default)]
pub(crate) struct Scene {
    ids: FxHashMap<Entity, NodeId>,
    nodes: Arena<Node>,
    tree: Tree,
    /// By node. Apart from the nodes, so that a step need not touch them.
    freshness: Vec<Freshness>,
    /// Scratch space for the climb to a fresh ancestor.
    stale_path: Vec<NodeId>,
    meshes: Arena<Mesh>,
    motions: Motions,
    /// Cameras and lights, oldest first.
    fixtures: BTreeMap<Entity, NodeId>,
    changes: Changes,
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
    pub fn contains(&self, entity: Entity) -> bool {
        self.ids.contains_key(&entity)
    }

    /// A node that may have been freed.
    pub fn get(&self, node: NodeId) -> Option<&Node> {
        self.nodes.get(node.index())
    }

    /// The node of an entity that was passed as `argument`.
    pub fn find(&self, argument: &'static str, entity: Entity) -> Outcome<NodeId> {
        self.ids.get(&entity).copied().ok_or_else(|| entity.unknown(argument))
    }

    /// Like [`find`](Self::find), with `None` for [`Entity::WORLD`].
    pub fn find_space(&self, argument: &'static str, entity: Entity) -> Outcome<Option<NodeId>> {
        (entity != Entity::WORLD).then(|| self.find(argument, entity)).transpose()
    }

    /// Like [`find`](Self::find), for an entity that must be a mesh.
    pub fn find_model(&self, argument: &'static str, entity: Entity) -> Outcome<NodeId> {
        let node = self.find(argument, entity)?;
        match &self[node].kind {
            Kind::Model(_) => Ok(node),
            other => Err(wrong_kind(argument, entity, other, "mesh")),
        }
    }

    pub fn find_camera(&mut self, entity: Entity) -> Outcome<&mut b3d_render::Camera> {
        let node = self.find("camera", entity)?;
        match &mut self[node].kind {
            Kind::Camera(camera) => Ok(camera),
            other => Err(wrong_kind("camera", entity, other, "camera")),
        }
    }

    pub fn find_light(&mut self, entity: Entity) -> Outcome<&mut Light> {
        let node = self.find("light", entity)?;
        match &mut self[node].kind {
            Kind::Light(light) => Ok(light),
            other => Err(wrong_kind("light", entity, other, "light")),
        }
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

    /// The nodes that have no parent, oldest first.
    pub fn roots(&self) -> Vec<NodeId> {
        let nodes = self.nodes.iter().map(|(index, _)| NodeId::new(index));
        let mut roots: Vec<NodeId> = nodes.filter(|&node| self.parent(node).is_none()).collect();
        roots.sort_unstable_by_key(|&node| self[node].handle);
        roots
    }

    /// The cameras and lights, oldest first.
    pub fn fixtures(&self) -> Vec<NodeId> {
        self.fixtures.values().copied().collect()
    }

    /// Adds a pivot, a camera or a light. A model starts as a pivot, and is then seated.
    pub fn add(&mut self, kind: Kind, local: Transform) -> Outcome<NodeId> {
        let handle = Entity::next()?;
        let is_fixture = matches!(kind, Kind::Camera(_) | Kind::Light(_));
        let node = NodeId::new(self.nodes.insert(Node {
            handle,
            kind,
            name: None,
            hidden: false,
            local,
            resolved: Resolved::WORLD,
            body: None,
            motion: None,
            trail: None,
            teleport: Teleport::default(),
        }));
        self.ids.insert(handle, node);
        self.tree.insert(node);
        self.freshness.resize(self.freshness.len().max(node.slot() + 1), Freshness::Stale);
        self.freshness[node.slot()] = Freshness::Stale;
        if is_fixture {
            self.fixtures.insert(handle, node);
        }
        Ok(node)
    }

    /// A shallow copy of one node, with no parent.
    pub fn copy(&mut self, source: NodeId) -> Outcome<NodeId> {
        let (kind, model) = match &self[source].kind {
            Kind::Pivot => (Kind::Pivot, None),
            Kind::Model(model) => (Kind::Pivot, Some(model.clone())),
            Kind::Camera(camera) => (Kind::Camera(camera.clone()), None),
            Kind::Light(light) => (Kind::Light(*light), None),
        };
        let local = self.local(source);
        let node = self.add(kind, local)?;
        (self[node].name, self[node].hidden) = (self[source].name.clone(), self[source].hidden);
        if let Some(model) = model {
            self.seat(node, model);
        }
        Ok(node)
    }

    /// A copy of a whole subtree, shown, with its own materials.
    pub fn clone_tree(&mut self, root: NodeId) -> Outcome<NodeId> {
        // Each source on the way down from the root, with its copy.
        let mut path: Vec<(NodeId, NodeId)> = Vec::new();
        for source in self.subtree(root).collect::<Vec<_>>() {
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
        }
        Ok(path[0].1)
    }

    /// Frees a subtree, and returns the bodies that it had.
    pub fn remove(&mut self, root: NodeId) -> Vec<Body> {
        self.tree.set_parent(root, None);
        let mut bodies = Vec::new();
        let mut next = Some(root);
        while let Some(id) = next {
            next = self.tree.first_child(id).or_else(|| self.tree.skip(id, root));
            let node = self.nodes.remove(id.index());
            self.ids.remove(&node.handle);
            bodies.extend(node.body);
            if let Some(motion) = node.motion.or(node.trail) {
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
        }
        bodies
    }

    pub fn set_hidden(&mut self, node: NodeId, hidden: bool) {
        if std::mem::replace(&mut self[node].hidden, hidden) != hidden {
            self.invalidate(node);
        }
    }
}

fn wrong_kind(argument: &'static str, entity: Entity, kind: &Kind, wanted: &str) -> Fault {
    Fault::argument(argument, format!("entity {} is a {}, not a {wanted}", entity.0, kind.noun()))
}

#[cfg(test)]
mod tests;
