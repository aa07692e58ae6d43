//! A file's images and samplers, each read once.

use std::rc::Rc;

use b3d_render::{Filter, Sampler, Wrap};
use gltf::json::texture::{MagFilter, MinFilter, WrappingMode};
use gltf::json::validation::Checked::{self, Valid};
use gltf::json::{self, Index};
use rustc_hash::FxHashMap;

use super::document::Document;
use crate::assets::folder::ModelFolder;
use crate::assets::image_batch::{DecodedImages, EncodedImage, ImageBatch};
use crate::assets::{ColorSpace, Image, Result};

#[derive(Default)]
pub(super) struct TextureLoader {
    /// By the index of the image.
    pixels: DecodedImages<usize>,
    images: FxHashMap<(usize, ColorSpace, Sampler), Rc<Image>>,
    pub warnings: Vec<String>,
}

impl TextureLoader {
    /// Decodes the images of `textures`, which are all that will be asked for, in the order of their use.
    pub fn new(document: &Document, textures: impl Iterator<Item = Index<json::Texture>>) -> Result<Self> {
        let mut batch = ImageBatch::default();
        for texture in textures.filter_map(|index| document.root.get(index)) {
            batch.add(texture.source.value(), || read(document, texture.source));
        }
        Ok(Self { pixels: batch.decode(&document.folder.progress)?, ..Self::default() })
    }

    /// Counts an image that is about to be made from others against the limit.
    pub fn charge(&mut self, pixels: u64) -> Result<()> {
        self.pixels.budget.charge(pixels)
    }

    /// An image that cannot be read is a warning, because the mesh is usable without it.
    pub fn image(
        &mut self,
        document: &Document,
        index: Index<json::Texture>,
        color_space: ColorSpace,
    ) -> Result<Option<Rc<Image>>> {
        let texture = document.get(index, "texture")?;
        let sampler = texture.sampler.map(|index| document.get(index, "sampler")).transpose()?;
        let source = texture.source.value();
        let sampler = sampler.map(convert_sampler).unwrap_or_default();
        let warn = |cause| self.warnings.push(format!("texture {index} is left out: {cause}"));
        let Some(pixels) = self.pixels.get(&source, warn) else { return Ok(None) };
        let image = self.images.entry((source, color_space, sampler));
        Ok(Some(Rc::clone(image.or_insert_with(|| Image::new(pixels, color_space, sampler)))))
    }
}

fn read(document: &Document, index: Index<json::Image>) -> Result<EncodedImage<'_>> {
    let image = document.root.get(index).ok_or("it has no image in a supported format")?;
    let (bytes, path) = match (&image.uri, image.buffer_view) {
        (Some(uri), _) => {
            document.fetch(uri, ModelFolder::search).map(|(bytes, path)| (bytes.into(), path))?
        }
        (None, Some(view)) => (document.view(view)?.0.into(), None),
        (None, None) => return Err(format!("image {index}: it has no data")),
    };
    let error_prefix = match &path {
        Some(path) => format!("image {index}: {path:?}: "),
        None => format!("image {index}: "),
    };
    Ok(EncodedImage { bytes, path, error_prefix })
}

fn convert_sampler(sampler: &json::texture::Sampler) -> Sampler {
    let wrap = |mode: Checked<WrappingMode>| match mode {
        Valid(WrappingMode::ClampToEdge) => Wrap::Clamp,
        Valid(WrappingMode::MirroredRepeat) => Wrap::Mirror,
        _ => Wrap::Repeat,
    };
    let filter =
        if sampler.mag_filter == Some(Valid(MagFilter::Nearest)) { Filter::Nearest } else { Filter::Linear };
    let mut converted = Sampler::new(wrap(sampler.wrap_s), wrap(sampler.wrap_t), filter);
    if let Some(Valid(filter)) = sampler.min_filter {
        (converted.min_filter, converted.mip_filter) = match filter {
            MinFilter::Nearest => (Filter::Nearest, None),
            MinFilter::Linear => (Filter::Linear, None),
            MinFilter::NearestMipmapNearest => (Filter::Nearest, Some(Filter::Nearest)),
            MinFilter::LinearMipmapNearest => (Filter::Linear, Some(Filter::Nearest)),
            MinFilter::NearestMipmapLinear => (Filter::Nearest, Some(Filter::Linear)),
            MinFilter::LinearMipmapLinear => (Filter::Linear, Some(Filter::Linear)),
        };
    }
    converted
}
