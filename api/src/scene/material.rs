//! An entity's overrides of the colours and textures of its mesh.

use std::rc::Rc;

use b3d_render::{Blend, Finish, Glass};
use glam::{Vec2, Vec3};

use crate::assets::{Image, ShaderAsset};
use crate::units::WHITE;

#[derive(Clone, Copy)]
pub(crate) struct BaseColor {
    /// sRGB, 0 to 255.
    pub color: Vec3,
    pub alpha: f32,
}

impl Default for BaseColor {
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

/// A map besides that of colour.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum MapKind {
    Finish,
    Normal,
    Occlusion,
    Emissive,
    Light,
}

/// Where an option is `None`, the mesh's own value applies.
#[derive(Clone)]
pub(crate) struct MaterialOverrides {
    /// Used only by copies that share the material. The others store a base colour in their node.
    pub(super) shared_color: BaseColor,
    pub image: Option<Rc<Image>>,
    pub uv_scale: Vec2,
    pub uv_offset: Vec2,
    pub finish: Option<Finish>,
    pub blend: Option<Blend>,
    pub effects: Effects,
    /// In sRGB from 0 to 255, and its strength.
    pub emissive: Option<(Vec3, f32)>,
    /// By [`MapKind`].
    pub maps: [Option<Rc<Image>>; 5],
    pub light_map_intensity: f32,
    pub glass: Option<Glass>,
    pub shader: Option<Rc<ShaderAsset>>,
}

impl Default for MaterialOverrides {
    fn default() -> Self {
        Self {
            shared_color: BaseColor::default(),
            image: None,
            uv_scale: Vec2::ONE,
            uv_offset: Vec2::ZERO,
            finish: None,
            blend: None,
            effects: Effects::default(),
            emissive: None,
            maps: Default::default(),
            light_map_intensity: 1.0,
            glass: None,
            shader: None,
        }
    }
}
