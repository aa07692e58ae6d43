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
use crate::assets::{ColorSpace, Image, Pixels, Result};

/// The addresses of two images that the loader keeps alive, and the bits of the factors that they are converted with.
type ConversionKey = ([Option<*const Pixels>; 2], [u32; 7]);

#[derive(Default)]
pub(super) struct TextureLoader {
    /// By the index of the image.
    pixels: DecodedImages<usize>,
    images: FxHashMap<(*const Pixels, ColorSpace, Sampler), Rc<Image>>,
    converted: FxHashMap<ConversionKey, Option<[Rc<Pixels>; 2]>>,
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

    /// Two images, of so many pixels in all, that are made from others once. It warns if they are over the limit.
    pub fn converted(
        &mut self,
        key: ConversionKey,
        pixels: u64,
        convert: impl FnOnce() -> [Pixels; 2],
    ) -> Option<[Rc<Pixels>; 2]> {
        let converted = self.converted.entry(key).or_insert_with(|| {
            let charged = self.pixels.budget.charge(pixels);
            charged
                .inspect_err(|cause| self.warnings.push(format!("a specular map is left out: {cause}")))
                .ok()?;
            Some(convert().map(Rc::new))
        });
        converted.clone()
    }

    pub fn image_of(&mut self, pixels: Rc<Pixels>, color_space: ColorSpace, sampler: Sampler) -> Rc<Image> {
        self.images
            .entry((Rc::as_ptr(&pixels), color_space, sampler))
            .or_insert_with(|| Image::new(pixels, color_space, sampler))
            .clone()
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
        Ok(Some(self.image_of(pixels, color_space, sampler)))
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
