//! What an entity lays over the colours and textures of its mesh.

use std::rc::Rc;

use b3d_render::{Blend, Finish};
use glam::{Vec2, Vec3};

use crate::assets::Image;
use crate::units::WHITE;

#[derive(Clone, Copy)]
pub(crate) struct Paint {
    /// sRGB, 0 to 255.
    pub color: Vec3,
    pub alpha: f32,
}

impl Default for Paint {
    fn default() -> Self {
        Self { color: WHITE, alpha: 1.0 }
    }
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Effects {
    pub full_bright: bool,
    pub no_fog: bool,
    pub two_sided: bool,
    pub no_shadow: bool,
}

/// Where an option is `None`, the mesh's own holds.
#[derive(Clone)]
pub(crate) struct Material {
    /// Only for copies that share the material: the others keep their own paint.
    pub(super) shared_paint: Paint,
    pub image: Option<Rc<Image>>,
    pub uv_scale: Vec2,
    pub uv_offset: Vec2,
    pub finish: Option<Finish>,
    pub blend: Option<Blend>,
    pub effects: Effects,
}

impl Default for Material {
    fn default() -> Self {
        let (shared_paint, image, uv_offset, finish, blend, effects) = Default::default();
        Self { shared_paint, image, uv_scale: Vec2::ONE, uv_offset, finish, blend, effects }
    }
}
