//! Finds the materials that an OBJ file uses, and converts them.

use std::path::{Path, PathBuf};

use b3d_render::{AlphaMode, Blend, Color, Finish};
use rustc_hash::{FxHashMap, FxHashSet};

use super::maps::MapLoader;
use super::mtl::{self, MtlMaterial};
use super::parse::ObjFile;
use crate::assets::folder::ModelFolder;
use crate::assets::warnings::Warnings;
use crate::assets::{ColorSpace, ModelMaterial, Pixels, Result, TextureMap, text};

/// The materials, indexed by `ObjFace::material`. One that is not defined is plain white.
pub(super) fn materials(
    obj: &ObjFile,
    model: &Path,
    folder: &ModelFolder,
    warnings: &mut Warnings,
) -> Result<Vec<ModelMaterial>> {
    let mut definitions = Vec::new();
    for path in files(obj, model, folder, warnings) {
        let parsed = folder.read(&path).and_then(|bytes| {
            mtl::parse(&folder.text.decode(&bytes), &mut definitions)
                .map_err(|cause| format!("{path:?}: {cause}"))
        });
        if let Err(cause) = parsed {
            warnings.faults.push(format!("materials are left out: {cause}"));
        }
    }
    let loose = |name: &str| text::fold_name(&name.split_whitespace().collect::<Vec<_>>().join(" "));
    let exactly: FxHashMap<&str, _> = definitions.iter().map(|found| (&*found.name, found)).collect();
    let loosely: FxHashMap<String, _> = definitions.iter().map(|found| (loose(&found.name), found)).collect();

    let already_warned = definitions.is_empty() && !warnings.faults.is_empty();
    let mut used: Vec<Option<&MtlMaterial>> = Vec::new();
    for name in &obj.materials {
        let definition = exactly.get(&**name).or_else(|| loosely.get(&loose(name)));
        if definition.is_none() && !already_warned {
            warnings.faults.push(format!("material {name:?} is not defined"));
        }
        used.push(definition.copied());
    }

    let mut maps = MapLoader::new(folder, used.iter().flatten().copied())?;
    let mut materials = vec![ModelMaterial::default()];
    for definition in &used {
        materials
            .push(definition.map(|definition| convert(definition, &mut maps, warnings)).unwrap_or_default());
    }
    warnings.faults.append(&mut maps.warnings);
    Ok(materials)
}

fn files(obj: &ObjFile, model: &Path, folder: &ModelFolder, warnings: &mut Warnings) -> Vec<PathBuf> {
    let mut paths = Vec::new();
    let mut missing = Vec::new();
    for line in &obj.libraries {
        // A line is one name with spaces, or else several names.
        let several = |cause: String| {
            line.split_whitespace().map(|name| folder.search(name).ok()).collect::<Option<_>>().ok_or(cause)
        };
        match folder.search(line).map(|path| vec![path]).or_else(several) {
            Ok(found) => paths.extend(found),
            Err(cause) => missing.push(format!("materials are left out: {cause}")),
        }
    }
    // Users often rename both files and leave the `mtllib` line as it was.
    let same_stem = || folder.find(&format!("{}.mtl", model.file_stem()?.to_str()?)).ok();
    if paths.is_empty()
        && !obj.materials.is_empty()
        && let Some(path) = same_stem()
    {
        return vec![path];
    }
    warnings.faults.append(&mut missing);
    let mut seen = FxHashSet::default();
    paths.retain(|path| seen.insert(path.clone()));
    paths
}

fn convert(definition: &MtlMaterial, maps: &mut MapLoader<'_>, warnings: &mut Warnings) -> ModelMaterial {
    definition.unused_maps.iter().for_each(|keyword| warnings.leave_out(format!("the maps of `{keyword}`")));
    let emissive = definition.emissive_map.as_ref();
    let normals = definition.normal_map.as_ref();
    let emissive_pixels = maps.pixels(emissive);
    let mut normal_pixels = maps.pixels(normals);
    if normal_pixels.take_if(|pixels| !is_normal_map(pixels)).is_some() {
        warnings.leave_out("height maps");
    }
    let mut material = ModelMaterial {
        color_map: color_map(definition, maps),
        normal_map: maps.mapping(normal_pixels, normals, ColorSpace::Linear),
        emissive_map: maps.mapping(emissive_pixels, emissive, ColorSpace::Srgb),
        ..ModelMaterial::default()
    };
    set_finish(&mut material, definition, maps);

    // Many exporters write black for a colour that a map replaces.
    let unless_black = |color: Option<Color>| color.filter(|&color| color != Color::BLACK);
    let factors = &mut material.factors;
    let color =
        if definition.color_map.is_some() { unless_black(definition.color) } else { definition.color };
    factors.base_color = color.unwrap_or(Color::WHITE);
    factors.emissive = match (&material.emissive_map, emissive) {
        (Some(_), _) => unless_black(definition.emissive).unwrap_or(Color::WHITE),
        (None, Some(_)) => Color::BLACK,
        (None, None) => definition.emissive.unwrap_or(Color::BLACK),
    };
    factors.normal_scale = normals.filter(|_| material.normal_map.is_some()).map_or(1.0, |map| map.strength);

    // Exporters disagree on the direction of `Tr`, and none means an invisible surface, so `Tr 1` is taken as
    // opaque.
    let from_transparency = definition.transparency.filter(|&value| value < 1.0).map(|value| 1.0 - value);
    factors.base_color.a = definition.opacity.or(from_transparency).unwrap_or(1.0);
    factors.alpha_mode = match &material.color_map {
        _ if factors.base_color.a < 1.0 => AlphaMode::Blend(Blend::Alpha),
        Some(map) => map.image.pixels().alpha_mode(),
        None => AlphaMode::Opaque,
    };
    material
}

fn color_map(definition: &MtlMaterial, maps: &mut MapLoader<'_>) -> Option<TextureMap> {
    let colors = definition.color_map.as_ref();
    let alphas = definition.alpha_map.as_ref();
    let mut pixels = maps.pixels(colors);
    let alpha = maps.pixels(alphas);
    if alpha.is_some() && definition.has_separate_alpha() {
        let is_grey = alpha.as_ref().is_some_and(|alpha| alpha.alpha_mode() == AlphaMode::Opaque);
        pixels = match is_grey {
            true => {
                maps.combine([pixels, alpha], ColorSpace::Srgb, |[r, g, b, _], [grey, ..]| [r, g, b, grey])
            }
            false => maps.combine([pixels, alpha], ColorSpace::Srgb, |[r, g, b, _], [.., a]| [r, g, b, a]),
        };
    }
    maps.mapping(pixels, colors.or(alphas), ColorSpace::Srgb)
}

fn set_finish(material: &mut ModelMaterial, definition: &MtlMaterial, maps: &mut MapLoader<'_>) {
    let files = [definition.roughness_map.as_ref(), definition.metallic_map.as_ref()];
    let pixels = files.map(|file| maps.pixels(file));
    material.factors.finish = Finish::new(
        if pixels[1].is_some() { 1.0 } else { definition.metallic() },
        if pixels[0].is_some() { 1.0 } else { definition.roughness().unwrap_or(Finish::default().roughness) },
    );
    let combined =
        maps.combine(pixels, ColorSpace::Linear, |[rough, ..], [metal, ..]| [0, rough, metal, u8::MAX]);
    material.finish_map = maps.mapping(combined, files[0].or(files[1]), ColorSpace::Linear);
}

/// `bump` is used both for normal maps, which are bluish, and for height maps, which are grey  and are left out.
fn is_normal_map(pixels: &Pixels) -> bool {
    let sample = pixels.all().iter().step_by(pixels.all().len() / 997 + 1);
    sample.clone().filter(|&&[r, g, b, _]| b > r.max(g)).count() * 2 > sample.count()
}
