//! The kinds of entity, and the data of each.

use std::rc::Rc;

use b3d_render::Camera;

use super::models::{Model, ModelKind};
use crate::assets::{Image, Light};
use crate::error::Fault;
use crate::handle::Entity;

#[derive(Clone)]
pub(crate) enum EntityKind {
    Pivot,
    /// A mesh, a billboard or a terrain.
    Model(Model),
    Camera(Box<CameraSettings>),
    Light(Light),
    /// A reflection probe, with the number of times that it has been updated.
    Probe(u32),
}

impl EntityKind {
    pub fn is_mesh(&self) -> bool {
        matches!(self, Self::Model(Model { kind: ModelKind::Mesh, .. }))
    }

    pub fn is_terrain(&self) -> bool {
        matches!(self, Self::Model(Model { kind: ModelKind::Terrain, .. }))
    }

    /// The error for an entity of this kind that was passed where a `wanted` is needed.
    #[cold]
    pub(super) fn mismatch(&self, argument: &'static str, entity: Entity, wanted: &str) -> Fault {
        let noun = match self {
            Self::Pivot => "pivot",
            Self::Model(Model { kind: ModelKind::Mesh, .. }) => "mesh",
            Self::Model(Model { kind: ModelKind::Billboard(_), .. }) => "billboard",
            Self::Model(Model { kind: ModelKind::Terrain, .. }) => "terrain",
            Self::Camera(_) => "camera",
            Self::Light(_) => "light",
            Self::Probe(_) => "reflection probe",
        };
        Fault::argument(argument, format!("entity {} is a {noun}, not a {wanted}", entity.0))
    }
}

#[derive(Clone, Default)]
pub(crate) struct CameraSettings {
    /// Its position, orientation and target are filled in when it is used.
    pub camera: Camera,
    pub target: Option<Rc<Image>>,
    /// A disabled camera neither draws nor listens, though it is shown.
    pub is_disabled: bool,
}
