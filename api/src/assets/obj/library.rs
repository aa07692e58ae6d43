//! Finds the materials that an OBJ file uses, and turns them into surfaces.

use std::path::{Path, PathBuf};

use b3d_render::{AlphaMode, Blend, Color, Finish};
use rustc_hash::{FxHashMap, FxHashSet};

use super::maps::Maps;
use super::mtl::{self, Definition};
use super::parse::Contents;
use crate::assets::folder::Folder;
use crate::assets::{Content, Mapping, Pixels, Surface, text};

/// A surface for each of a face's numbers of materials. One that is not defined is plain white.
pub(super) fn surfaces(
    contents: &Contents,
    model: &Path,
    folder: &Folder,
    warnings: &mut Vec<String>,
) -> Vec<Surface> {
    let mut definitions = Vec::new();
    for path in files(contents, model, folder, warnings) {
        let parsed = folder.read(&path).and_then(|bytes| {
            mtl::parse(&text::decode(&bytes), &mut definitions).map_err(|cause| format!("{path:?}: {cause}"))
        });
        warnings.extend(parsed.err().map(|cause| format!("materials are left out: {cause}")));
    }
    let loose = |name: &str| text::folded(&name.split_whitespace().collect::<Vec<_>>().join(" "));
    let exactly: FxHashMap<&str, _> = definitions.iter().map(|found| (&*found.name, found)).collect();
    let loosely: FxHashMap<String, _> = definitions.iter().map(|found| (loose(&found.name), found)).collect();

    let (mut maps, mut surfaces) = (Maps::new(folder), vec![Surface::default()]);
    let has_told_why = definitions.is_empty() && !warnings.is_empty();
    for name in &contents.materials {
        let definition = exactly.get(&**name).or_else(|| loosely.get(&loose(name)));
        if definition.is_none() && !has_told_why {
            warnings.push(format!("material {name:?} is not defined"));
        }
        surfaces.push(definition.map(|definition| surface(definition, &mut maps)).unwrap_or_default());
    }
    warnings.append(&mut maps.warnings);
    surfaces
}

fn files(contents: &Contents, model: &Path, folder: &Folder, warnings: &mut Vec<String>) -> Vec<PathBuf> {
    let (mut paths, mut lost) = (Vec::new(), Vec::new());
    for line in &contents.libraries {
        // A line is one name with spaces, or else several names.
        let several = |cause: String| {
            line.split_whitespace().map(|name| folder.search(name).ok()).collect::<Option<_>>().ok_or(cause)
        };
        match folder.search(line).map(|path| vec![path]).or_else(several) {
            Ok(found) => paths.extend(found),
            Err(cause) => lost.push(format!("materials are left out: {cause}")),
        }
    }
    // People rename the two files together, and not the line that joins them.
    let namesake = || folder.find(&format!("{}.mtl", model.file_stem()?.to_str()?)).ok();
    if let Some(path) = (paths.is_empty() && !contents.materials.is_empty()).then(namesake).flatten() {
        return vec![path];
    }
    warnings.append(&mut lost);
    let mut seen = FxHashSet::default();
    paths.retain(|path| seen.insert(path.clone()));
    paths
}

fn surface(definition: &Definition, maps: &mut Maps<'_>) -> Surface {
    let (glow, normals) = (definition.glow_map.as_ref(), definition.normal_map.as_ref());
    let (glow_pixels, normal_pixels) =
        (maps.pixels(glow), maps.pixels(normals).filter(|pixels| holds_normals(pixels)));
    let mut surface = Surface {
        color_map: color_map(definition, maps),
        normal_map: maps.mapping(normal_pixels, normals, Content::Data),
        emissive_map: maps.mapping(glow_pixels, glow, Content::Color),
        ..Surface::default()
    };
    set_finish(&mut surface, definition, maps);

    // Many exporters write black for a colour that a map has taken the place of.
    let unless_black = |color: Option<Color>| color.filter(|&color| color != Color::BLACK);
    let material = &mut surface.material;
    let color =
        if definition.color_map.is_some() { unless_black(definition.color) } else { definition.color };
    material.base_color = color.unwrap_or(Color::WHITE);
    material.emissive = match (&surface.emissive_map, glow) {
        (Some(_), _) => unless_black(definition.glow).unwrap_or(Color::WHITE),
        (None, Some(_)) => Color::BLACK,
        (None, None) => definition.glow.unwrap_or(Color::BLACK),
    };
    material.normal_scale = normals.filter(|_| surface.normal_map.is_some()).map_or(1.0, |map| map.strength);

    // Exporters disagree on which way `Tr` runs, and none means a surface that cannot be seen.
    let from_transparency = definition.transparency.filter(|&value| value < 1.0).map(|value| 1.0 - value);
    material.base_color.a = definition.opacity.or(from_transparency).unwrap_or(1.0);
    material.alpha_mode = match &surface.color_map {
        _ if material.base_color.a < 1.0 => AlphaMode::Blend(Blend::Alpha),
        Some(map) => map.image.pixels.alpha_mode(),
        None => AlphaMode::Opaque,
    };
    surface
}

fn color_map(definition: &Definition, maps: &mut Maps<'_>) -> Option<Mapping> {
    let (colors, alphas) = (definition.color_map.as_ref(), definition.alpha_map.as_ref());
    let (mut pixels, alpha) = (maps.pixels(colors), maps.pixels(alphas));
    // The usual alpha map is the colour map again.
    if alpha.is_some() && colors.map(|map| &map.name) != alphas.map(|map| &map.name) {
        let is_grey = alpha.as_ref().is_some_and(|alpha| alpha.alpha_mode() == AlphaMode::Opaque);
        pixels = match is_grey {
            true => maps.join([pixels, alpha], Content::Color, |[r, g, b, _], [grey, ..]| [r, g, b, grey]),
            false => maps.join([pixels, alpha], Content::Color, |[r, g, b, _], [.., a]| [r, g, b, a]),
        };
    }
    maps.mapping(pixels, colors.or(alphas), Content::Color)
}

fn set_finish(surface: &mut Surface, definition: &Definition, maps: &mut Maps<'_>) {
    let files = [definition.roughness_map.as_ref(), definition.metallic_map.as_ref()];
    let pixels = files.map(|file| maps.pixels(file));
    // The roughness whose highlight is as wide as a Phong exponent's.
    let from_phong = definition.shininess.map(|exponent| (2.0 / (exponent.max(0.0) + 2.0)).sqrt().sqrt());
    let roughness = definition.roughness.or(definition.is_matte.then_some(1.0)).or(from_phong);
    surface.material.finish = Finish::new(
        if pixels[1].is_some() { 1.0 } else { definition.metallic.unwrap_or(0.0) },
        if pixels[0].is_some() { 1.0 } else { roughness.unwrap_or(Finish::default().roughness) },
    );
    let joined = maps.join(pixels, Content::Data, |[rough, ..], [metal, ..]| [0, rough, metal, u8::MAX]);
    surface.finish_map = maps.mapping(joined, files[0].or(files[1]), Content::Data);
}

/// One keyword serves for normals, which are bluish, and for heights, which are grey and are not drawn.
fn holds_normals(pixels: &Pixels) -> bool {
    let sample = pixels.all().iter().step_by(pixels.all().len() / 997 + 1);
    sample.clone().filter(|&&[r, g, b, _]| b > r.max(g)).count() * 2 > sample.count()
}
