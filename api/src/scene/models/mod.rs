//! The meshes and materials of entities, and how copies share them.

mod terrains;

use std::cell::{Ref, RefCell};
use std::rc::Rc;

use b3d_render::{Billboard, Color};
use glam::Vec3;
use rustc_hash::{FxHashMap, FxHashSet};
use slab::Slab;

pub(super) use self::terrains::SavedTerrains;
use self::terrains::SharedTerrain;
use super::{BaseColor, EntityKind, MaterialOverrides, NodeId, SceneGraph, SceneNode, Transform};
use crate::assets::MeshData;
use crate::collections::DirtyList;
use crate::error::{Fault, Outcome};
use crate::units::{self, WHITE};

/// Whether a change to the material of one copy applies to the others.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum MaterialSharing {
    Shared,
    Own,
}

/// What a model's geometry is.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum ModelKind {
    Mesh,
    Billboard(Billboard),
    /// Its mesh is empty, and has a [`SharedTerrain`].
    Terrain,
}

/// The geometry of an entity and of its shallow copies. It is freed with the last of them.
struct SharedMesh {
    /// Copied on write, because other meshes and collision shapes may hold it too.
    geometry: Rc<MeshData>,
    users: Vec<NodeId>,
}

/// Which cameras draw a model, and in front of what.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct DrawGroup {
    pub layers: u32,
    pub order: i32,
}

impl Default for DrawGroup {
    fn default() -> Self {
        Self { layers: 1, order: 0 }
    }
}

/// The data of a mesh, billboard or terrain entity, which is stored in its node.
#[derive(Clone)]
pub(crate) struct Model {
    mesh: u32,
    /// Its index in the mesh's `users`.
    user_index: u32,
    sharing: MaterialSharing,
    /// Copied on write under [`MaterialSharing::Own`].
    material: Rc<RefCell<MaterialOverrides>>,
    /// Used under [`MaterialSharing::Own`], so that colouring a million copies allocates nothing.
    own_color: BaseColor,
    /// sRGB, 0 to 255.
    pub tint: Vec3,
    pub kind: ModelKind,
    /// Its place in [`Models::groups`], from 1, or 0 for the default. A node has no room for the group itself.
    group: u16,
}

impl Model {
    pub fn material(&self) -> Ref<'_, MaterialOverrides> {
        self.material.borrow()
    }

    pub fn base_color(&self) -> BaseColor {
        match self.sharing {
            MaterialSharing::Shared => self.material().shared_color,
            MaterialSharing::Own => self.own_color,
        }
    }

    /// Present for a billboard.
    pub fn facing(&self) -> Option<Billboard> {
        if let ModelKind::Billboard(facing) = self.kind { Some(facing) } else { None }
    }

    /// Its colour times its tint, with its alpha.
    pub fn color(&self) -> Color {
        let BaseColor { color, alpha } = self.base_color();
        Color { a: alpha, ..units::linear(color) * units::linear(self.tint) }
    }

    /// Makes its material independent of every other model's.
    pub(super) fn unshare_material(&mut self) {
        if self.sharing == MaterialSharing::Shared {
            self.copy_material();
        }
    }

    fn copy_material(&mut self) {
        let copy = self.material().clone();
        self.material = Rc::new(RefCell::new(copy));
    }
}

/// All meshes, and the lists of the models that have changed. A listed node or mesh may since have been freed.
#[derive(Default)]
pub(crate) struct Models {
    meshes: Slab<SharedMesh>,
    /// By the index of their mesh.
    terrains: FxHashMap<u32, Box<SharedTerrain>>,
    /// Nodes whose model is new or freed, or whose appearance has changed.
    restyled: DirtyList,
    /// Meshes whose users may all have changed in appearance.
    restyled_meshes: DirtyList,
    /// Meshes in which single vertices have been edited.
    edited_meshes: DirtyList,
    /// Meshes whose triangles have changed.
    reshaped_meshes: DirtyList,
    groups: Slab<DrawGroup>,
    group_numbers: FxHashMap<DrawGroup, u16>,
}

impl Models {
    /// Makes an entity that shows a geometry.
    pub fn add(
        &mut self,
        graph: &mut SceneGraph,
        geometry: Rc<MeshData>,
        sharing: MaterialSharing,
    ) -> Outcome<NodeId> {
        let model = Model {
            mesh: self.meshes.vacant_key() as u32,
            user_index: 0,
            sharing,
            material: Rc::default(),
            own_color: BaseColor::default(),
            tint: WHITE,
            kind: ModelKind::Mesh,
            group: 0,
        };
        let node = graph.insert(EntityKind::Model(model), Transform::IDENTITY)?;
        self.meshes.insert(SharedMesh { geometry, users: Vec::new() });
        self.add_user(graph, node);
        Ok(node)
    }

    /// Adds a new node to the users of its mesh, if it has one.
    #[inline]
    pub(super) fn add_user(&mut self, graph: &mut SceneGraph, node: NodeId) {
        let EntityKind::Model(model) = &mut graph[node].kind else { return };
        let users = &mut self.meshes[model.mesh as usize].users;
        model.user_index = users.len() as u32;
        users.push(node);
        self.list_restyled(node);
    }

    /// Removes a node from the users of its mesh, if it has one, and frees a mesh that has none left.
    #[inline]
    pub(super) fn remove_user(&mut self, graph: &mut SceneGraph, node: NodeId) {
        let EntityKind::Model(Model { mesh, user_index, kind, .. }) = graph[node].kind else { return };
        let users = &mut self.meshes[mesh as usize].users;
        users.swap_remove(user_index as usize);
        if let Some(&swapped) = users.get(user_index as usize) {
            graph[swapped].model_mut().user_index = user_index;
        } else if users.is_empty() {
            self.meshes.remove(mesh as usize);
            if kind == ModelKind::Terrain {
                self.terrains.remove(&mesh);
            }
        }
        self.list_restyled(node);
    }

    /// Makes a model's vertices and material independent of every other model's.
    pub(super) fn unshare_mesh(&mut self, graph: &mut SceneGraph, node: NodeId) {
        let mesh = SharedMesh { geometry: Rc::clone(self.geometry(&graph[node])), users: Vec::new() };
        let creator = graph[node].handle;
        let terrain =
            self.terrain(&graph[node]).map(|data| Box::new(SharedTerrain { data: data.clone(), creator }));
        self.remove_user(graph, node);
        let model = graph[node].model_mut();
        model.mesh = self.meshes.insert(mesh) as u32;
        if let Some(terrain) = terrain {
            self.terrains.insert(model.mesh, terrain);
        }
        model.unshare_material();
        self.add_user(graph, node);
    }

    /// The geometry of a node that is known to be a model.
    pub fn geometry(&self, node: &SceneNode) -> &Rc<MeshData> {
        &self.meshes[node.model().mesh as usize].geometry
    }

    /// The geometry of any node, if that is a mesh with at least one triangle.
    pub fn triangles(&self, node: &SceneNode) -> Option<&Rc<MeshData>> {
        node.kind.is_mesh().then(|| self.geometry(node)).filter(|mesh| !mesh.triangles().is_empty())
    }

    /// For a change that applies to this model alone.
    #[inline]
    pub fn edit<'a>(&mut self, graph: &'a mut SceneGraph, node: NodeId) -> &'a mut Model {
        self.list_restyled(node);
        graph[node].model_mut()
    }

    pub fn edit_geometry(&mut self, graph: &SceneGraph, node: NodeId) -> &mut MeshData {
        let mesh = graph[node].model().mesh;
        self.restyled_meshes.insert(mesh);
        self.reshaped_meshes.insert(mesh);
        Rc::make_mut(&mut self.meshes[mesh as usize].geometry)
    }

    /// For a model and its shallow copies. The new geometry has the same triangles.
    pub fn set_geometry(&mut self, graph: &SceneGraph, node: NodeId, geometry: Rc<MeshData>) {
        let mesh = graph[node].model().mesh;
        self.restyled_meshes.insert(mesh);
        self.meshes[mesh as usize].geometry = geometry;
    }

    /// For edits of single vertices, which the mesh's instances need not hear of.
    pub fn edit_vertices(&mut self, graph: &SceneGraph, node: NodeId) -> &mut MeshData {
        let mesh = graph[node].model().mesh;
        self.edited_meshes.insert(mesh);
        self.reshaped_meshes.insert(mesh);
        Rc::make_mut(&mut self.meshes[mesh as usize].geometry)
    }

    /// Passes each mesh in which single vertices have been edited. Its users are restyled unless `update` returns true.
    pub fn update_edited(&mut self, mut update: impl FnMut(&MeshData) -> bool) {
        for mesh in self.edited_meshes.take() {
            if self.meshes.get(mesh as usize).is_some_and(|mesh| !update(&mesh.geometry)) {
                self.restyled_meshes.insert(mesh);
            }
        }
    }

    pub fn edit_material(
        &mut self,
        graph: &mut SceneGraph,
        node: NodeId,
        edit: impl FnOnce(&mut MaterialOverrides),
    ) {
        let model = self.edit(graph, node);
        if Rc::strong_count(&model.material) > 1 {
            match model.sharing {
                MaterialSharing::Shared => self.restyled_meshes.insert(model.mesh),
                MaterialSharing::Own => model.copy_material(),
            }
        }
        edit(&mut model.material.borrow_mut());
    }

    pub fn edit_base_color(
        &mut self,
        graph: &mut SceneGraph,
        node: NodeId,
        edit: impl FnOnce(&mut BaseColor),
    ) {
        match graph[node].model().sharing {
            MaterialSharing::Shared => {
                self.edit_material(graph, node, |material| edit(&mut material.shared_color))
            }
            MaterialSharing::Own => edit(&mut self.edit(graph, node).own_color),
        }
    }

    pub fn group(&self, model: &Model) -> DrawGroup {
        model.group.checked_sub(1).map_or_else(DrawGroup::default, |index| self.groups[usize::from(index)])
    }

    /// Whether a camera with these layers may see a node. One that is not a model is in them all.
    pub fn is_in_layers(&self, node: &SceneNode, layers: u32) -> bool {
        !matches!(&node.kind, EntityKind::Model(model) if self.group(model).layers & layers == 0)
    }

    pub fn edit_groups(
        &mut self,
        graph: &mut SceneGraph,
        nodes: &[NodeId],
        edit: impl Fn(DrawGroup) -> DrawGroup,
    ) -> Outcome {
        if self.groups.len() + nodes.len() > usize::from(u16::MAX) {
            let used = FxHashSet::from_iter(self.nodes().map(|node| graph[node].model().group));
            self.group_numbers.retain(|_, number| used.contains(number));
            self.groups.retain(|index, _| used.contains(&(index as u16 + 1)));
        }
        let numbers = nodes
            .iter()
            .map(|&node| self.group_number(edit(self.group(graph[node].model()))))
            .collect::<Outcome<Vec<_>>>()?;
        nodes.iter().zip(numbers).for_each(|(&node, number)| self.edit(graph, node).group = number);
        Ok(())
    }

    fn group_number(&mut self, group: DrawGroup) -> Outcome<u16> {
        if group == DrawGroup::default() {
            return Ok(0);
        }
        if let Some(&number) = self.group_numbers.get(&group) {
            return Ok(number);
        }
        let too_many =
            |_| Fault::new(format!("a world has at most {} pairs of an order and view layers", u16::MAX));
        let number = u16::try_from(self.groups.vacant_key() + 1).map_err(too_many)?;
        self.groups.insert(group);
        self.group_numbers.insert(group, number);
        Ok(number)
    }

    /// Every mesh, billboard and terrain.
    pub fn nodes(&self) -> impl Iterator<Item = NodeId> {
        self.meshes.iter().flat_map(|(_, mesh)| mesh.users.iter().copied())
    }

    /// A model that the renderer had no memory for must be listed again for the next frame.
    #[inline]
    pub fn list_restyled(&mut self, node: NodeId) {
        self.restyled.insert(node.index());
    }

    /// Lists every model, for a new renderer.
    pub fn restyle_all(&mut self) {
        for (mesh, _) in &self.meshes {
            self.restyled_meshes.insert(mesh as u32);
        }
    }

    /// The nodes whose model is new or freed, or whose appearance has changed.
    pub fn take_restyled(&mut self) -> impl Iterator<Item = NodeId> + use<> {
        for mesh in self.restyled_meshes.take() {
            for user in self.meshes.get(mesh as usize).iter().flat_map(|mesh| &mesh.users) {
                self.restyled.insert(user.index());
            }
        }
        self.restyled.take().into_iter().map(NodeId::new)
    }

    /// The nodes whose triangles have changed.
    pub(super) fn take_reshaped(&mut self) -> impl Iterator<Item = NodeId> {
        let meshes = self.reshaped_meshes.take().into_iter();
        meshes.filter_map(|mesh| self.meshes.get(mesh as usize)).flat_map(|mesh| mesh.users.iter().copied())
    }
}
