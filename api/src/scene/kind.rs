//! What an entity is, beyond its place, and finding one that must be of some kind.

use b3d_render::Camera;
use glam::Vec3;

use super::models::Model;
use super::{NodeId, Scene};
use crate::error::{Fault, Outcome};
use crate::handle::Entity;

#[derive(Clone)]
pub(crate) enum Kind {
    Pivot,
    /// A mesh or a billboard.
    Model(Model),
    /// Its position and orientation are the entity's, and are filled in when it is used.
    Camera(Box<Camera>),
    Light(Light),
}

impl Kind {
    pub fn is_mesh(&self) -> bool {
        matches!(self, Self::Model(Model { facing: None, .. }))
    }

    #[cold]
    fn mismatch(&self, argument: &'static str, entity: Entity, wanted: &str) -> Fault {
        let noun = match self {
            Self::Pivot => "pivot",
            Self::Model(Model { facing: None, .. }) => "mesh",
            Self::Model(_) => "billboard",
            Self::Camera(_) => "camera",
            Self::Light(_) => "light",
        };
        Fault::argument(argument, format!("entity {} is a {noun}, not a {wanted}", entity.0))
    }
}

/// The shape in which a light shines.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Beam {
    Directional,
    Point,
    Spot,
}

/// A light, which shines along its entity's +Z.
#[derive(Clone, Copy)]
pub(crate) struct Light {
    pub beam: Beam,
    /// sRGB, 0 to 255.
    pub color: Vec3,
    pub intensity: f32,
    /// In metres.
    pub range: f32,
    /// The full angles at which a spot light starts and ends its fade, in degrees.
    pub cone: (f32, f32),
    pub shadows: bool,
}

impl Scene {
    fn find_if(
        &self,
        argument: &'static str,
        entity: Entity,
        wanted: &str,
        fits: impl Fn(&Kind) -> bool,
    ) -> Outcome<NodeId> {
        let node = self.find(argument, entity)?;
        let kind = &self[node].kind;
        if fits(kind) { Ok(node) } else { Err(kind.mismatch(argument, entity, wanted)) }
    }

    /// An entity that has a material: a mesh or a billboard.
    pub fn find_model(&self, entity: Entity) -> Outcome<NodeId> {
        self.find_if("entity", entity, "mesh or billboard", |kind| matches!(kind, Kind::Model(_)))
    }

    pub fn find_mesh(&self, argument: &'static str, entity: Entity) -> Outcome<NodeId> {
        self.find_if(argument, entity, "mesh", Kind::is_mesh)
    }

    pub fn find_billboard(&self, entity: Entity) -> Outcome<NodeId> {
        self.find_if("billboard", entity, "billboard", |kind| {
            matches!(kind, Kind::Model(Model { facing: Some(_), .. }))
        })
    }

    pub fn find_camera(&mut self, entity: Entity) -> Outcome<&mut Camera> {
        let node = self.find("camera", entity)?;
        match &mut self[node].kind {
            Kind::Camera(camera) => Ok(camera),
            other => Err(other.mismatch("camera", entity, "camera")),
        }
    }

    pub fn find_light(&mut self, entity: Entity) -> Outcome<&mut Light> {
        let node = self.find("light", entity)?;
        match &mut self[node].kind {
            Kind::Light(light) => Ok(light),
            other => Err(other.mismatch("light", entity, "light")),
        }
    }
}
