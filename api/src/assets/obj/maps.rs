//! The images that MTL files name, each read once, and combined where the renderer needs two in one texture.

use std::path::PathBuf;
use std::rc::Rc;

use b3d_render::Sampler;
use rustc_hash::{FxHashMap, FxHashSet};

use super::mtl::{MapFile, MtlMaterial};
use crate::assets::folder::ModelFolder;
use crate::assets::image_batch::{DecodedImages, EncodedImage, ImageBatch};
use crate::assets::{ColorSpace, Image, Pixels, Result, TextureMap};

/// Makes a pixel from those of two images.
pub(super) type CombinePixels = fn([u8; 4], [u8; 4]) -> [u8; 4];

/// Identifies, by address, pixels that [`MapLoader`] keeps alive.
type PixelsKey = Option<*const Pixels>;

#[derive(Default)]
pub(super) struct MapLoader<'a> {
    /// The key in `files` of each name: the path that it leads to or, if it leads nowhere, the name itself.
    paths: FxHashMap<&'a str, PathBuf>,
    files: DecodedImages<PathBuf>,
    combined: FxHashMap<([PixelsKey; 2], ColorSpace), Option<Rc<Pixels>>>,
    images: FxHashMap<(PixelsKey, ColorSpace, Sampler), Rc<Image>>,
    pub warnings: Vec<String>,
}

impl<'a> MapLoader<'a> {
    /// Decodes the images of `materials`, which are all that will be converted, in that order.
    pub fn new(folder: &ModelFolder, materials: impl Iterator<Item = &'a MtlMaterial>) -> Result<Self> {
        let mut paths = FxHashMap::default();
        let mut batch = ImageBatch::default();
        let mut reserved = FxHashSet::default();
        for material in materials {
            for MapFile { name, .. } in material.maps() {
                paths.entry(name.as_str()).or_insert_with(|| {
                    let found = folder.search(name);
                    let key = found.clone().unwrap_or_else(|_| name.into());
                    batch.add(key.clone(), || {
                        let path = found?;
                        let bytes = folder.read(&path)?.into();
                        Ok(EncodedImage { bytes, error_prefix: format!("{path:?}: "), path: Some(path) })
                    });
                    key
                });
            }
            for pair in material.combined_maps() {
                let keys = pair.map(|map| map.map(|map| &paths[map.name.as_str()]));
                if reserved.insert(keys.map(Option::<&PathBuf>::cloned)) {
                    batch.reserve_combined(keys);
                }
            }
        }
        Ok(Self { paths, files: batch.decode(&folder.progress)?, ..Self::default() })
    }

    /// An image that cannot be read is a warning, because the mesh is usable without it.
    pub fn pixels(&mut self, map: Option<&MapFile>) -> Option<Rc<Pixels>> {
        let path = self.paths.get(map?.name.as_str())?;
        self.files.get(path, |cause| self.warnings.push(format!("a texture is left out: {cause}")))
    }

    /// Combines two images into one of the larger size. An absent one counts as white. Results are cached by
    /// colour space, so each colour space must always use the same `combine` for a pair.
    pub fn combine(
        &mut self,
        pair: [Option<Rc<Pixels>>; 2],
        color_space: ColorSpace,
        combine: CombinePixels,
    ) -> Option<Rc<Pixels>> {
        let (width, height) = pair.iter().flatten().map(|pixels| (pixels.width, pixels.height)).max()?;
        let key = pair.each_ref().map(|pixels| pixels.as_ref().map(Rc::as_ptr));
        let combined = self.combined.entry((key, color_space)).or_insert_with(|| {
            let charged = self.files.budget.charge(u64::from(width) * u64::from(height));
            charged
                .inspect_err(|cause| self.warnings.push(format!("a texture is left out: {cause}")))
                .ok()?;
            Some(Rc::new(Pixels::combined(pair.each_ref().map(Option::as_deref), (width, height), combine)))
        });
        combined.clone()
    }

    /// A texture map with the transform and sampler of `map`.
    pub fn mapping(
        &mut self,
        pixels: Option<Rc<Pixels>>,
        map: Option<&MapFile>,
        color_space: ColorSpace,
    ) -> Option<TextureMap> {
        let pixels = pixels?;
        let &MapFile { transform, sampler, .. } = map?;
        let image = self.images.entry((Some(Rc::as_ptr(&pixels)), color_space, sampler));
        let image = Rc::clone(image.or_insert_with(|| Image::new(pixels, color_space, sampler)));
        Some(TextureMap { image, transform, second_uv: false })
    }
}
