//! Materials, texture maps and alpha modes.

use glam::Affine2;

use crate::error::{Result, is_amount, require};
use crate::{Color, TextureId, Water};

/// The material of one [`Part`](crate::Part) of a mesh, in glTF's metallic-roughness model. The default is
/// white, opaque, one-sided, lit and fogged, with the default [`Finish`] and no maps.
///
/// A surface's colour is the product of `base_color`, its map, the vertex colour and the instance's colour.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Material {
    /// The surface's own colour and alpha.
    pub base_color: Color,
    /// Multiplies `base_color`, unless the instance has a texture of its own.
    pub color_map: Option<Map>,
    /// How metallic and how rough it is.
    pub finish: Finish,
    /// A [data](crate::TextureKind::Data) texture whose blue channel multiplies `finish.metallic`, and whose
    /// green channel multiplies `finish.roughness`.
    pub finish_map: Option<Map>,
    /// A tangent-space normal map, as a data texture: red points right in the image, green up, and blue out of
    /// the surface. It follows the [tangents](crate::Vertex::tangent).
    pub normal_map: Option<Map>,
    /// Multiplies the slopes in `normal_map`. The default is 1.
    pub normal_scale: f32,
    /// A data texture whose red channel multiplies the ambient light.
    pub occlusion_map: Option<Map>,
    /// The strength of `occlusion_map`, from 0 to the default of 1.
    pub occlusion_strength: f32,
    /// The emitted light. It may exceed 1, and lights no other surface. The default is black.
    pub emissive: Color,
    /// Multiplies `emissive`.
    pub emissive_map: Option<Map>,
    /// Baked light, which takes the place of the diffuse ambient light. Lights still add to it.
    pub light_map: Option<Map>,
    /// Multiplies `light_map`. The default is 1.
    pub light_map_intensity: f32,
    /// Makes it refract what is behind it. The default is none.
    pub glass: Option<Glass>,
    /// Makes it a water surface, in place of any glass. A terrain ignores it. The default is none.
    pub water: Option<Water>,
    /// What its alpha means.
    pub alpha_mode: AlphaMode,
    /// Whether the backs of triangles are drawn too.
    pub two_sided: bool,
    /// Whether lights are ignored, so that the colour is drawn with no shading or tone mapping.
    pub unlit: bool,
    /// Whether the camera's fog is ignored.
    pub no_fog: bool,
}

impl Default for Material {
    fn default() -> Self {
        Self {
            base_color: Color::WHITE,
            color_map: None,
            finish: Finish::default(),
            finish_map: None,
            normal_map: None,
            normal_scale: 1.0,
            occlusion_map: None,
            occlusion_strength: 1.0,
            emissive: Color::BLACK,
            emissive_map: None,
            light_map: None,
            light_map_intensity: 1.0,
            glass: None,
            water: None,
            alpha_mode: AlphaMode::Opaque,
            two_sided: false,
            unlit: false,
            no_fog: false,
        }
    }
}

/// How many maps a material has.
pub(crate) const MAP_COUNT: usize = 6;
/// The place of the normal map among them.
pub(crate) const NORMAL_MAP: usize = 2;

impl Material {
    /// In the order of `material.wgsl`.
    pub(crate) fn maps(&self) -> [Option<Map>; MAP_COUNT] {
        [
            self.color_map,
            self.finish_map,
            self.normal_map,
            self.occlusion_map,
            self.emissive_map,
            self.light_map,
        ]
    }

    pub(crate) fn check(&self, part: usize) -> Result<()> {
        require!(self.base_color.is_finite(), "the colour of part {part} is not finite");
        require!(self.emissive.is_finite(), "the emissive colour of part {part} is not finite");
        require!(self.finish.is_valid(), "the finish of part {part} is not between 0 and 1");
        require!(self.normal_scale.is_finite(), "the normal scale of part {part} is not finite");
        require!(
            (0.0..=1.0).contains(&self.occlusion_strength),
            "the occlusion strength of part {part} is not between 0 and 1"
        );
        require!(
            is_amount(self.light_map_intensity),
            "the light map of part {part} has an intensity that is negative or not finite"
        );
        require!(
            self.glass.is_none_or(Glass::is_valid),
            "the glass of part {part} has a number out of its range"
        );
        require!(
            self.water.is_none_or(Water::is_valid),
            "the water of part {part} has a number out of its range"
        );
        require!(self.alpha_mode.is_valid(), "the alpha cut-off of part {part} is not finite");
        require!(
            self.maps().iter().flatten().all(|map| map.transform.is_finite()),
            "a map of part {part} has a transform that is not finite"
        );
        Ok(())
    }
}

/// The metallic and roughness factors of the BRDF. The default is not metallic, with a roughness of 0.6.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Finish {
    /// From 0 for paint, wood or stone, to 1 for bare metal.
    pub metallic: f32,
    /// Perceptual roughness, from 0 for a polished surface to 1 for a matte one.
    pub roughness: f32,
}

impl Default for Finish {
    fn default() -> Self {
        Self { metallic: 0.0, roughness: 0.6 }
    }
}

impl Finish {
    /// A finish of two factors, each from 0 to 1.
    pub const fn new(metallic: f32, roughness: f32) -> Self {
        Self { metallic, roughness }
    }

    pub(crate) fn is_valid(self) -> bool {
        (0.0..=1.0).contains(&self.metallic) && (0.0..=1.0).contains(&self.roughness)
    }
}

/// A surface that lets light through, tinted by its colour and blurred by its roughness. It is sorted with those that are blended,
/// and casts no shadow.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Glass {
    /// The share of the light that it does not reflect which passes through, from 0 to 1.
    pub transmission: f32,
    /// From 1 to 3: 1.33 for water, and 1.5 for glass.
    pub index_of_refraction: f32,
    /// How far a ray travels in it, in metres. At 0 it does not displace what is behind it.
    pub thickness: f32,
}

impl Glass {
    /// Clear glass, with a transmission of 1.
    pub const fn new(index_of_refraction: f32, thickness: f32) -> Self {
        Self { transmission: 1.0, index_of_refraction, thickness }
    }

    pub(crate) fn is_valid(self) -> bool {
        (0.0..=1.0).contains(&self.transmission)
            && (1.0..=3.0).contains(&self.index_of_refraction)
            && is_amount(self.thickness)
    }
}

/// A texture, and how it is mapped onto a surface.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Map {
    /// The texture.
    pub texture: TextureId,
    /// Applied to the texture coordinates, after the instance's own scale and offset.
    pub transform: Affine2,
    /// Whether it follows [`Vertex::second_uv`](crate::Vertex::second_uv), which instances do not alter.
    pub uses_second_uv: bool,
}

impl Map {
    /// A map that follows the first texture coordinates as they are.
    pub const fn new(texture: TextureId) -> Self {
        Self { texture, transform: Affine2::IDENTITY, uses_second_uv: false }
    }
}

/// What a surface's alpha means.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum AlphaMode {
    /// Alpha is ignored.
    #[default]
    Opaque,
    /// Alpha testing: the surface and its shadow have holes where alpha is below this cut-off, as for leaves
    /// and fences.
    Cutout(f32),
    /// The surface is blended over what is behind it, farthest first, and casts no shadow.
    Blend(Blend),
}

impl AlphaMode {
    pub(crate) fn is_valid(self) -> bool {
        !matches!(self, Self::Cutout(cutoff) if !cutoff.is_finite())
    }
}

/// How a transparent surface is blended with what is behind it, in linear light.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Blend {
    /// `mix(behind, colour, alpha)`, as for glass and smoke.
    #[default]
    Alpha,
    /// `behind × mix(1, colour, alpha)`, as for stains.
    Multiply,
    /// `behind + colour × alpha`, as for fire and sparks.
    Add,
}
