//! An entity's overrides of the colours and textures of its mesh.

use std::rc::Rc;

use b3d_render::{AlphaMode, Blend, Color, Finish, Glass};
use glam::{Vec2, Vec3};

use crate::assets::{Image, ShaderAsset};
use crate::units::{self, WHITE};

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

/// Where the program has given a map or glass and not its factors, they are those that show it as it is.
impl MaterialOverrides {
    pub fn effective_finish(&self) -> Option<Finish> {
        let of_map = self.maps[MapKind::Finish as usize].as_ref().map(|_| Finish::new(1.0, 1.0));
        self.finish.or(of_map).or(self.glass.map(|_| Finish::new(0.0, 0.0)))
    }

    pub fn effective_emissive(&self) -> Option<Color> {
        let given = self
            .emissive
            .map(|(color, strength)| units::linear(color) * Color::linear(strength, strength, strength));
        given.or(self.maps[MapKind::Emissive as usize].as_ref().map(|_| Color::WHITE))
    }

    /// That of its blend, or else of a texture that has transparency.
    pub fn alpha_mode(&self) -> Option<AlphaMode> {
        let of_texture = || {
            self.image
                .as_ref()
                .map(|image| image.pixels().alpha_mode())
                .filter(|&mode| mode != AlphaMode::Opaque)
        };
        self.blend.map(AlphaMode::Blend).or_else(of_texture)
    }
}
