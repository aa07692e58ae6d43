//! A file's materials.

use std::borrow::Cow;

use b3d_render::{AlphaMode, Blend, Color, Finish, Glass};
use glam::{Affine2, Vec2};
use gltf::json::validation::Checked::Valid;
use gltf::json::{self, Index};
use serde_json::Value;

use super::document::Document;
use super::json::{self as untyped, number};
use super::specular;
use super::textures::TextureLoader;
use crate::assets::{ColorSpace, ModelMaterial, Result, TextureMap};
use crate::limits::MAX_COORDINATE;

const GLOSSY: &str = "KHR_materials_pbrSpecularGlossiness";
/// The bound on factors that the format leaves open.
const MAX_FACTOR: f32 = 1e6;

/// A material, and the primitive's UV sets that its maps use.
#[derive(Clone, Default)]
pub(super) struct GltfMaterial {
    pub material: ModelMaterial,
    /// Only the first two are used, since a vertex has two UVs.
    pub uv_sets: Vec<u32>,
    /// What it uses of the supported extensions, and the engine does not.
    pub left_out: Vec<&'static str>,
    /// The colour that white light has after a distance in its glass (m).
    attenuation: Option<([f32; 3], f32)>,
}

impl GltfMaterial {
    /// For a node that enlarges its mesh. The file has the thickness of glass in the mesh's units, and the renderer takes metres.
    pub fn scaled(&self, scale: f32) -> Cow<'_, Self> {
        let Some(mut glass) = self.material.factors.glass else { return Cow::Borrowed(self) };
        glass.thickness = (glass.thickness * scale).min(MAX_COORDINATE);
        let mut scaled = self.clone();
        let factors = &mut scaled.material.factors;
        factors.glass = Some(glass);
        if let Some((color, distance)) = self.attenuation {
            // By Beer's law, over the whole thickness.
            let [r, g, b] = color.map(|channel| channel.powf(glass.thickness / distance));
            factors.base_color = factors.base_color * Color::linear(r, g, b);
        }
        Cow::Owned(scaled)
    }
}

/// A material's use of a texture.
pub(super) struct TextureRef<'a> {
    pub texture: Index<json::Texture>,
    uv_set: u32,
    /// Its `KHR_texture_transform`, which may be null.
    transform: &'a Value,
}

impl<'a> TextureRef<'a> {
    /// `info` is the untyped part of the same reference.
    fn new(texture: Index<json::Texture>, uv_set: u32, info: &'a Value) -> Self {
        let transform = &info["extensions"]["KHR_texture_transform"];
        Self { texture, uv_set: transform["texCoord"].as_u64().map_or(uv_set, |set| set as u32), transform }
    }

    fn of_extension(info: &'a Value) -> Option<Self> {
        Some(Self::new(untyped::index(&info["index"])?, info["texCoord"].as_u64().unwrap_or(0) as u32, info))
    }
}

/// The colour, finish, normal, occlusion and emissive textures. The first two may be the diffuse and the specular-glossiness ones.
pub(super) fn texture_refs(document: &Document, index: Index<json::Material>) -> [Option<TextureRef<'_>>; 5] {
    let Some(source) = document.root.get(index) else { return Default::default() };
    let (pbr, untyped) = (&source.pbr_metallic_roughness, &document.untyped["materials"][index.value()]);
    let plain = |info: &Option<json::texture::Info>, untyped| {
        info.as_ref().map(|info| TextureRef::new(info.index, info.tex_coord, untyped))
    };
    let [color, finish] = match &untyped["extensions"][GLOSSY] {
        Value::Null => [
            plain(&pbr.base_color_texture, &untyped["pbrMetallicRoughness"]["baseColorTexture"]),
            plain(
                &pbr.metallic_roughness_texture,
                &untyped["pbrMetallicRoughness"]["metallicRoughnessTexture"],
            ),
        ],
        glossy => ["diffuseTexture", "specularGlossinessTexture"]
            .map(|name| TextureRef::of_extension(&glossy[name])),
    };
    [
        color,
        finish,
        source
            .normal_texture
            .as_ref()
            .map(|info| TextureRef::new(info.index, info.tex_coord, &untyped["normalTexture"])),
        source
            .occlusion_texture
            .as_ref()
            .map(|info| TextureRef::new(info.index, info.tex_coord, &untyped["occlusionTexture"])),
        plain(&source.emissive_texture, &untyped["emissiveTexture"]),
    ]
}

/// A primitive with no material is a white dielectric. The format's default, rough metal, looks too dull beside
/// other surfaces.
pub(super) fn load(
    document: &Document,
    textures: &mut TextureLoader,
    index: Option<Index<json::Material>>,
) -> Result<GltfMaterial> {
    let Some(index) = index else { return Ok(GltfMaterial::default()) };
    let source = document.get(index, "material")?;

    let extensions = &document.untyped["materials"][index.value()]["extensions"];
    let mut uv_sets = Vec::new();
    let mut map = |reference: Option<TextureRef<'_>>, color_space| -> Result<Option<TextureMap>> {
        let Some(reference) = reference else { return Ok(None) };
        let Some(image) = textures.image(document, reference.texture, color_space)? else { return Ok(None) };
        let set = reference.uv_set;
        if !uv_sets.contains(&set) {
            uv_sets.push(set);
        }
        let transform = matrix(reference.transform)?;
        Ok(Some(TextureMap { image, transform, second_uv: set != uv_sets[0] }))
    };
    let [color, finish, normal, occlusion, emissive] = texture_refs(document, index);
    let mut material = ModelMaterial {
        factors: factors(source, extensions),
        light_map: None,
        color_map: map(color, ColorSpace::Srgb)?,
        finish_map: map(finish, ColorSpace::Linear)?,
        normal_map: map(normal, ColorSpace::Linear)?,
        occlusion_map: map(occlusion, ColorSpace::Linear)?,
        emissive_map: map(emissive, ColorSpace::Srgb)?,
    };
    // The factors of a map that failed to load would make the whole surface glow, or turn to metal.
    if source.emissive_texture.is_some() && material.emissive_map.is_none() {
        material.factors.emissive = Color::BLACK;
    }
    if source.pbr_metallic_roughness.metallic_roughness_texture.is_some() && material.finish_map.is_none() {
        material.factors.finish = Finish::default();
    }
    if !extensions[GLOSSY].is_null() {
        specular::convert(&mut material, &extensions[GLOSSY], textures);
    }
    add_glass(&mut material.factors, extensions);
    let unused = [
        (!extensions["KHR_materials_transmission"]["transmissionTexture"].is_null(), "transmission textures"),
        (!extensions["KHR_materials_volume"]["thicknessTexture"].is_null(), "thickness textures"),
        (uv_sets.len() > 2, "a material's third set of texture coordinates"),
    ];
    let left_out = unused.into_iter().filter_map(|(is_used, what)| is_used.then_some(what)).collect();
    let volume = &extensions["KHR_materials_volume"];
    let distance =
        volume["attenuationDistance"].as_f64().map(|distance| (distance as f32).max(f32::MIN_POSITIVE));
    Ok(GltfMaterial {
        material,
        uv_sets,
        left_out,
        attenuation: distance.map(|distance| (untyped::factors(&volume["attenuationColor"]), distance)),
    })
}

fn add_glass(material: &mut b3d_render::Material, extensions: &Value) {
    let transmission = number(&extensions["KHR_materials_transmission"]["transmissionFactor"], 0.0, 0.0, 1.0);
    if transmission == 0.0 {
        return;
    }
    let volume = &extensions["KHR_materials_volume"];
    let mut glass = Glass::new(
        number(&extensions["KHR_materials_ior"]["ior"], 1.5, 1.0, 3.0),
        number(&volume["thicknessFactor"], 0.0, 0.0, MAX_COORDINATE),
    );
    glass.transmission = transmission;
    material.glass = Some(glass);
}

fn factors(source: &json::Material, extensions: &Value) -> b3d_render::Material {
    let pbr = &source.pbr_metallic_roughness;

    let unit = |factor: f32| factor.clamp(0.0, 1.0);
    let strength =
        number(&extensions["KHR_materials_emissive_strength"]["emissiveStrength"], 1.0, 0.0, MAX_FACTOR);
    let [r, g, b] = source.emissive_factor.0.map(|channel| unit(channel) * strength);

    let mut material = b3d_render::Material::default();
    material.base_color = pbr.base_color_factor.0.map(unit).into();
    material.finish = Finish::new(unit(pbr.metallic_factor.0), unit(pbr.roughness_factor.0));
    material.emissive = Color::linear(r, g, b);
    material.normal_scale =
        source.normal_texture.as_ref().map_or(1.0, |map| map.scale.clamp(-MAX_FACTOR, MAX_FACTOR));
    material.occlusion_strength = source.occlusion_texture.as_ref().map_or(1.0, |map| unit(map.strength.0));
    material.alpha_mode = match source.alpha_mode {
        Valid(json::material::AlphaMode::Mask) => {
            AlphaMode::Cutout(source.alpha_cutoff.unwrap_or_default().0.clamp(0.0, MAX_FACTOR))
        }
        Valid(json::material::AlphaMode::Blend) => AlphaMode::Blend(Blend::Alpha),
        _ => AlphaMode::Opaque,
    };
    material.two_sided = source.double_sided;
    material.unlit = !extensions["KHR_materials_unlit"].is_null();
    material
}

fn matrix(transform: &Value) -> Result<Affine2> {
    let any = |json: &Value, default| number(json, default, f32::NEG_INFINITY, f32::INFINITY);
    let pair = |name: &str, default| Vec2::from([0, 1].map(|axis| any(&transform[name][axis], default)));
    // The angle is anticlockwise as seen, and V runs down.
    let matrix = Affine2::from_scale_angle_translation(
        pair("scale", 1.0),
        0.0 - any(&transform["rotation"], 0.0),
        pair("offset", 0.0),
    );
    if matrix.is_finite() { Ok(matrix) } else { Err("a texture transform is not finite".into()) }
}

/// Whether any of a mesh's materials has a thickness, and so depends on its node's scale.
pub(super) fn has_volume(document: &Document, mesh: &json::Mesh) -> bool {
    let mut materials = mesh.primitives.iter().filter_map(|primitive| primitive.material);
    materials.any(|index| {
        document.extension("materials", index, "KHR_materials_volume")["thicknessFactor"].is_number()
    })
}
