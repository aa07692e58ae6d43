//! Entities that show a mesh, and what their copies share.

use std::cell::RefCell;
use std::rc::Rc;

use glam::{Vec2, Vec3};

use super::{Kind, NodeId, Scene, Transform};
use crate::assets::{Geometry, Image};
use crate::error::Outcome;
use crate::units::WHITE;

/// What an entity lays over the colours and textures of its mesh.
#[derive(Clone)]
pub(crate) struct Material {
    /// sRGB, 0 to 255.
    pub color: Vec3,
    pub image: Option<Rc<Image>>,
    pub uv_scale: Vec2,
    pub uv_offset: Vec2,
    pub full_bright: bool,
    pub two_sided: bool,
}

impl Default for Material {
    fn default() -> Self {
        let (uv_scale, uv_offset) = (Vec2::ONE, Vec2::ZERO);
        Self { color: WHITE, image: None, uv_scale, uv_offset, full_bright: false, two_sided: false }
    }
}

/// Whether a change to the material of one copy reaches the others.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Materials {
    Shared,
    Own,
}

/// The geometry of an entity and of its shallow copies. It lives as long as the last of them.
pub(super) struct Mesh {
    /// Other meshes, and collision shapes, may hold the same geometry: an edit copies it first.
    geometry: Rc<Geometry>,
    materials: Materials,
    pub users: Vec<NodeId>,
}

#[derive(Clone)]
pub(crate) struct Model {
    mesh: u32,
    /// Its place among the mesh's users.
    seat: u32,
    /// Copies with their own materials still point to one, until they change it.
    pub material: Rc<RefCell<Material>>,
    /// sRGB, 0 to 255.
    pub tint: Vec3,
}

impl Model {
    pub(super) fn unshare_material(&mut self) {
        let own = self.material.borrow().clone();
        self.material = Rc::new(RefCell::new(own));
    }
}

impl Scene {
    pub fn add_model(&mut self, geometry: Rc<Geometry>, materials: Materials) -> Outcome<NodeId> {
        let node = self.add(Kind::Pivot, Transform::IDENTITY)?;
        let mesh = self.meshes.insert(Mesh { geometry, materials, users: Vec::new() });
        self.seat(node, Model { mesh, seat: 0, material: Rc::default(), tint: WHITE });
        Ok(node)
    }

    /// A copy of a model whose vertices and material are its own.
    pub fn copy_mesh(&mut self, source: NodeId) -> Outcome<NodeId> {
        let node = self.copy(source)?;
        let mut model = self.model(node).clone();
        let Mesh { geometry, materials, .. } = &self.meshes[model.mesh];
        let mesh = Mesh { geometry: Rc::clone(geometry), materials: *materials, users: Vec::new() };
        self.unseat(&model);
        model.mesh = self.meshes.insert(mesh);
        model.unshare_material();
        self.seat(node, model);
        Ok(node)
    }

    /// Makes `node` show `model`, as one more user of its mesh.
    pub(super) fn seat(&mut self, node: NodeId, mut model: Model) {
        let users = &mut self.meshes[model.mesh].users;
        model.seat = users.len() as u32;
        users.push(node);
        self[node].kind = Kind::Model(model);
        self.changes.restyled.insert(node.index());
    }

    pub(super) fn unseat(&mut self, model: &Model) {
        let users = &mut self.meshes[model.mesh].users;
        users.swap_remove(model.seat as usize);
        if let Some(&successor) = users.get(model.seat as usize) {
            self.model_mut(successor).seat = model.seat;
        } else if users.is_empty() {
            self.meshes.remove(model.mesh);
        }
    }

    /// The model of a node that is known to have one.
    pub fn model(&self, node: NodeId) -> &Model {
        let Kind::Model(model) = &self[node].kind else { unreachable!("the node is a model") };
        model
    }

    fn model_mut(&mut self, node: NodeId) -> &mut Model {
        let Kind::Model(model) = &mut self[node].kind else { unreachable!("the node is a model") };
        model
    }

    pub fn geometry(&self, node: NodeId) -> &Rc<Geometry> {
        &self.meshes[self.model(node).mesh].geometry
    }

    pub fn edit_geometry(&mut self, node: NodeId) -> &mut Geometry {
        let mesh = self.model(node).mesh;
        self.changes.restyled_meshes.insert(mesh);
        Rc::make_mut(&mut self.meshes[mesh].geometry)
    }

    pub fn edit_material(&mut self, node: NodeId, edit: impl FnOnce(&mut Material)) {
        let Model { mesh, ref material, .. } = *self.model(node);
        if Rc::strong_count(material) > 1 {
            match self.meshes[mesh].materials {
                Materials::Shared => self.changes.restyled_meshes.insert(mesh),
                Materials::Own => self.model_mut(node).unshare_material(),
            }
        }
        self.changes.restyled.insert(node.index());
        edit(&mut self.model(node).material.borrow_mut());
    }

    pub fn set_tint(&mut self, node: NodeId, tint: Vec3) {
        self.model_mut(node).tint = tint;
        self.changes.restyled.insert(node.index());
    }
}
