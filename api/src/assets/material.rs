//! A material from a model file, with its images.

use std::rc::Rc;

use b3d_render::{AlphaMode, Blend, Color, Material};
use glam::Affine2;

use super::Image;

/// An image, and how it is mapped onto a surface.
#[derive(Clone)]
pub(crate) struct TextureMap {
    pub image: Rc<Image>,
    pub transform: Affine2,
    pub second_uv: bool,
}

#[derive(Clone, Default)]
pub(crate) struct ModelMaterial {
    /// Everything but the maps, which have no texture ids until they are uploaded.
    pub factors: Material,
    pub color_map: Option<TextureMap>,
    pub finish_map: Option<TextureMap>,
    pub normal_map: Option<TextureMap>,
    pub occlusion_map: Option<TextureMap>,
    pub emissive_map: Option<TextureMap>,
    pub light_map: Option<TextureMap>,
}

impl ModelMaterial {
    pub(super) fn maps(&self) -> [&Option<TextureMap>; 6] {
        [
            &self.color_map,
            &self.finish_map,
            &self.normal_map,
            &self.occlusion_map,
            &self.emissive_map,
            &self.light_map,
        ]
    }

    /// A vertex's colour once the material's is baked into it.
    pub(super) fn bake_color(&self, vertex_color: Color) -> Color {
        let color = self.factors.base_color * vertex_color;
        if self.factors.alpha_mode == AlphaMode::Opaque { Color { a: 1.0, ..color } } else { color }
    }

    /// Equal for materials that differ in nothing but their colour, and so can share a draw call.
    pub(super) fn key(&self) -> Vec<u64> {
        let Material {
            finish,
            normal_scale,
            occlusion_strength,
            emissive,
            alpha_mode,
            two_sided,
            unlit,
            no_fog,
            glass,
            light_map_intensity,
            ..
        } = self.factors;
        let cutoff = match alpha_mode {
            AlphaMode::Opaque => -1.0,
            AlphaMode::Cutout(cutoff) => cutoff,
            AlphaMode::Blend(Blend::Multiply) => -2.0,
            AlphaMode::Blend(Blend::Add) => -3.0,
            _ => -4.0,
        };
        let bits = |number: f32| u64::from(number.to_bits());
        let numbers = [
            finish.metallic,
            finish.roughness,
            normal_scale,
            occlusion_strength,
            emissive.r,
            emissive.g,
            emissive.b,
            cutoff,
            light_map_intensity,
        ];
        let mut key =
            [&numbers.map(bits)[..], &[two_sided, unlit, no_fog, glass.is_some()].map(u64::from)].concat();
        key.extend(
            glass.iter().flat_map(|it| [it.transmission, it.index_of_refraction, it.thickness].map(bits)),
        );
        for map in self.maps() {
            key.push(map.as_ref().map_or(0, |map| Rc::as_ptr(&map.image).addr() as u64));
            key.extend(map.iter().flat_map(|map| {
                map.transform.to_cols_array().map(bits).into_iter().chain([map.second_uv.into()])
            }));
        }
        key
    }
}
