//! The data that binds each body to its entity.

use std::collections::BTreeMap;
use std::rc::Rc;

use b3d_physics::{BodyId, PartSettings};
use glam::Vec3;
use rustc_hash::FxHashMap;

use crate::assets::MeshRevision;
use crate::error::Outcome;
use crate::handle::Body;
use crate::scene::{NodeId, SyncMode};
use crate::simulate::ShapeSource;
use crate::simulate::pose::RigidPose;

/// A smaller relative change of scale is rounding error from the hierarchy, and does not resize a body.
const SCALE_TOLERANCE: f32 = 1e-5;

#[derive(Clone)]
pub(super) struct BodyBinding {
    pub id: BodyId,
    pub node: NodeId,
    pub source: ShapeSource,
    /// The revision of its entity's mesh that its source has the positions of, once it has been deformed.
    pub mesh_revision: MeshRevision,
    /// The world scale that its shape was made for.
    pub scale: Vec3,
    pub material: i32,
    /// The settings of parts that its shape lacks for now: new ones, or those of a mesh that is scaled to nothing.
    pub unbuilt_settings: BTreeMap<u32, PartSettings>,
    pub mode: SyncMode,
    /// The body or character that it is attached to.
    pub carrier: Option<BodyId>,
    /// The entity's pose in the carrier's frame when it was last flushed to the body. It is unused while the body drives
    /// the entity.
    pub synced_pose: RigidPose,
    /// A centre of mass that the program has set, and the scale at that time.
    pub center_of_mass: Option<(Vec3, Vec3)>,
    /// Whether the program has been told that its shape cannot take the entity's scale.
    pub has_warned: bool,
}

impl BodyBinding {
    pub fn new(id: BodyId, node: NodeId, source: ShapeSource, scale: Vec3) -> Self {
        Self {
            id,
            node,
            source,
            mesh_revision: MeshRevision::default(),
            scale,
            material: 0,
            unbuilt_settings: BTreeMap::new(),

            mode: SyncMode::Static,
            carrier: None,
            synced_pose: RigidPose::default(),
            center_of_mass: None,
            has_warned: false,
        }
    }

    /// Whether its shape was made for this world scale.
    pub fn has_scale(&self, scale: Vec3) -> bool {
        (scale - self.scale).abs().cmple(self.scale.abs() * SCALE_TOLERANCE).all()
    }
}

/// The map and each binding are copied on write. Steps seldom change them, so snapshots mostly share them.
#[derive(Clone, Default)]
pub(super) struct BindingMap(Rc<FxHashMap<Body, BindingEntry>>);

#[derive(Clone)]
struct BindingEntry {
    /// A copy of the binding's node, so that listing the nodes follows no pointers.
    node: NodeId,
    binding: Rc<BodyBinding>,
}

impl BindingMap {
    pub fn contains(&self, body: Body) -> bool {
        self.0.contains_key(&body)
    }

    #[inline]
    pub fn find(&self, body: Body) -> Option<&BodyBinding> {
        self.0.get(&body).map(|entry| &*entry.binding)
    }

    #[inline]
    pub fn get(&self, body: Body) -> Outcome<&BodyBinding> {
        self.find(body).ok_or_else(|| body.unknown("body"))
    }

    pub fn get_mut(&mut self, body: Body) -> Outcome<&mut BodyBinding> {
        let entry = Rc::make_mut(&mut self.0).get_mut(&body).ok_or_else(|| body.unknown("body"))?;
        Ok(Rc::make_mut(&mut entry.binding))
    }

    pub fn insert(&mut self, body: Body, binding: BodyBinding) {
        Rc::make_mut(&mut self.0)
            .insert(body, BindingEntry { node: binding.node, binding: Rc::new(binding) });
    }

    pub fn remove(&mut self, body: Body) -> Outcome<Rc<BodyBinding>> {
        Ok(Rc::make_mut(&mut self.0).remove(&body).ok_or_else(|| body.unknown("body"))?.binding)
    }

    pub fn nodes(&self) -> impl Iterator<Item = NodeId> {
        self.0.values().map(|entry| entry.node)
    }

    pub fn nodes_missing_from(&self, other: &Self) -> impl Iterator<Item = NodeId> {
        let entries = (!Rc::ptr_eq(&self.0, &other.0)).then(|| self.0.iter()).into_iter().flatten();
        entries.filter(|&(&body, _)| !other.contains(body)).map(|(_, entry)| entry.node)
    }
}
