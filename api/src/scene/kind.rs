//! What an entity is, beyond its place.

use b3d_render::Camera;
use glam::Vec3;

use super::models::Model;

pub(crate) enum Kind {
    Pivot,
    Model(Model),
    /// Its position and orientation are the entity's, and are filled in when it is used.
    Camera(Box<Camera>),
    Light(Light),
}

impl Kind {
    pub fn noun(&self) -> &'static str {
        match self {
            Self::Pivot => "pivot",
            Self::Model(_) => "mesh",
            Self::Camera(_) => "camera",
            Self::Light(_) => "light",
        }
    }
}

/// A directional light, which shines along its entity's +Z.
#[derive(Clone, Copy)]
pub(crate) struct Light {
    /// sRGB, 0 to 255.
    pub color: Vec3,
    pub intensity: f32,
}
