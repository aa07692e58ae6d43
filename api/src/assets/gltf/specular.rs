//! Converts specular-glossiness materials to metallic-roughness, by the method in the samples of `KHR_materials_pbrSpecularGlossiness`.

use std::rc::Rc;

use b3d_render::{Color, Finish};
use glam::Vec3;
use serde_json::Value;

use super::json::{factors, number};
use super::textures::TextureLoader;
use crate::assets::{ColorSpace, ModelMaterial, Pixels, TextureMap};

/// The reflectance of a non-metal at normal incidence.
const DIELECTRIC: f32 = 0.04;

/// `material` has the diffuse map as its colour map, and the specular-glossiness map as its finish map.
pub(super) fn convert(material: &mut ModelMaterial, source: &Value, textures: &mut TextureLoader) {
    let [r, g, b, alpha] = factors(&source["diffuseFactor"]);
    let diffuse = Vec3::new(r, g, b);
    let glossiness = number(&source["glossinessFactor"], 1.0, 0.0, 1.0);
    // The factor of a map that failed to load would turn the whole surface to metal.
    let has_lost_map = source["specularGlossinessTexture"].is_object() && material.finish_map.is_none();
    let specular =
        if has_lost_map { Vec3::splat(DIELECTRIC) } else { factors(&source["specularFactor"]).into() };
    let (color, metallic) = to_metallic(diffuse, specular);
    material.factors.base_color = Color::from(color.extend(alpha).to_array());
    material.factors.finish =
        if has_lost_map { Finish::default() } else { Finish::new(metallic, 1.0 - glossiness) };

    // With no metal the colour is in proportion to the diffuse map, which can then stay.
    let maps = [material.color_map.clone(), material.finish_map.clone()];
    let Some(mapping) = maps.iter().flatten().next().filter(|_| maps[1].is_some() || metallic > 0.0) else {
        return;
    };
    let pixels = maps.each_ref().map(|map| map.as_ref().map(|map| map.image.pixels()));
    let size = pixels
        .iter()
        .flatten()
        .fold((1, 1), |(width, height), it| (it.width.max(width), it.height.max(height)));
    let key = (
        pixels.each_ref().map(|it| it.as_ref().map(Rc::as_ptr)),
        [r, g, b, specular.x, specular.y, specular.z, glossiness].map(f32::to_bits),
    );
    let convert =
        || convert_texels(pixels.each_ref().map(Option::as_deref), size, (diffuse, specular, glossiness));
    let Some([colors, finishes]) =
        textures.converted(key, 2 * u64::from(size.0) * u64::from(size.1), convert)
    else {
        material.finish_map = None;
        return;
    };
    let mut map = |pixels, color_space| {
        Some(TextureMap {
            image: textures.image_of(pixels, color_space, mapping.image.sampler),
            ..mapping.clone()
        })
    };
    material.color_map = map(colors, ColorSpace::Srgb);
    material.finish_map = map(finishes, ColorSpace::Linear);
    material.factors.base_color = Color { a: alpha, ..Color::WHITE };
    material.factors.finish = Finish::new(1.0, 1.0);
}

/// The colour and finish maps for a diffuse and a specular-glossiness map with their factors.
fn convert_texels(
    maps: [Option<&Pixels>; 2],
    size: (u32, u32),
    (diffuse, specular, glossiness): (Vec3, Vec3, f32),
) -> [Pixels; 2] {
    let decoded: [f32; 256] = std::array::from_fn(|byte| Color::from_srgb(byte as f32, 0.0, 0.0).r);
    let linear = |[r, g, b, _]: [u8; 4]| Vec3::from([r, g, b].map(|byte| decoded[usize::from(byte)]));
    let byte = |fraction: f32| (255.0 * fraction).round() as u8;
    let mut finishes = Vec::new();
    let colors = Pixels::combined(maps, size, |diffuse_texel, specular_texel| {
        let (color, metallic) =
            to_metallic(diffuse * linear(diffuse_texel), specular * linear(specular_texel));
        finishes.extend([
            0,
            byte(1.0 - glossiness * f32::from(specular_texel[3]) / 255.0),
            byte(metallic),
            u8::MAX,
        ]);
        let [r, g, b, _] = Color::linear(color.x, color.y, color.z).to_srgb();
        [r, g, b, diffuse_texel[3]]
    });
    [colors, Pixels::new(size.0, size.1, finishes)]
}

/// The base colour and the metallic factor that reflect as much, diffusely and specularly.
fn to_metallic(diffuse: Vec3, specular: Vec3) -> (Vec3, f32) {
    let brightness = |color: Vec3| (color * color).dot(Vec3::new(0.299, 0.587, 0.114)).sqrt();
    if brightness(specular) <= DIELECTRIC {
        return (diffuse, 0.0);
    }
    let unreflected = (1.0 - specular.max_element()) / (1.0 - DIELECTRIC);
    // The positive root of DIELECTRIC m² + b m + c = 0.
    let b = brightness(diffuse) * unreflected + brightness(specular) - 2.0 * DIELECTRIC;
    let c = DIELECTRIC - brightness(specular);
    let metallic = (((b * b - 4.0 * DIELECTRIC * c).sqrt() - b) / (2.0 * DIELECTRIC)).clamp(0.0, 1.0);
    let from_diffuse = diffuse * unreflected / (1.0 - metallic).max(1e-6);
    let from_specular = (specular - DIELECTRIC * (1.0 - metallic)) / metallic.max(1e-6);
    (from_diffuse.lerp(from_specular, metallic * metallic).clamp(Vec3::ZERO, Vec3::ONE), metallic)
}
