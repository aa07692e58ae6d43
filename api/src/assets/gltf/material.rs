//! A file's materials and the textures that they use.

use std::rc::Rc;

use b3d_render::{Color, Filter, Sampler, Wrap};
use glam::{Affine2, Vec2};
use gltf::json::texture::{Info, MagFilter, WrappingMode};
use gltf::json::validation::Checked::{self, Valid};
use gltf::json::{self, Index};
use rustc_hash::FxHashMap;

use super::Result;
use super::document::Document;
use crate::assets::{Image, Part, Pixels};

/// The most bytes of pixels that one model's images may unpack to.
const MAX_PIXEL_BYTES: usize = 1 << 31;

/// A material, split into what is baked into vertices and what needs a draw call of its own.
pub(super) struct Surface {
    pub color: Color,
    /// Which of a primitive's sets of texture coordinates to use.
    pub uv_set: u32,
    pub uv_transform: Affine2,
    pub part: Part,
}

pub(super) struct Materials<'a> {
    document: &'a Document,
    /// `None` for an image that could not be read.
    pixels: FxHashMap<usize, Option<Rc<Pixels>>>,
    images: FxHashMap<(usize, Sampler), Rc<Image>>,
    pixel_bytes: usize,
    pub warnings: Vec<String>,
}

impl<'a> Materials<'a> {
    pub fn new(document: &'a Document) -> Self {
        Self {
            document,
            pixels: Default::default(),
            images: Default::default(),
            pixel_bytes: 0,
            warnings: Vec::new(),
        }
    }

    pub fn surface(&mut self, index: Option<Index<json::Material>>) -> Result<Surface> {
        let mut surface = Surface {
            color: Color::WHITE,
            uv_set: 0,
            uv_transform: Affine2::IDENTITY,
            part: Part::default(),
        };
        let Some(index) = index else { return Ok(surface) };
        let material = self.document.get(index, "material")?;
        let pbr = &material.pbr_metallic_roughness;
        surface.color = pbr.base_color_factor.0.map(|channel| channel.clamp(0.0, 1.0)).into();
        surface.part.two_sided = material.double_sided;
        surface.part.unlit =
            material.extensions.as_ref().is_some_and(|extensions| extensions.unlit.is_some());
        if let Some(info) = &pbr.base_color_texture {
            (surface.uv_set, surface.uv_transform) = coordinates(info);
            surface.part.image = self.image(info.index)?;
        }
        Ok(surface)
    }

    /// An image that cannot be read is a warning, because the mesh is of use without it.
    fn image(&mut self, index: Index<json::Texture>) -> Result<Option<Rc<Image>>> {
        let texture = self.document.get(index, "texture")?;
        let sampler = texture.sampler.map(|index| self.document.get(index, "sampler")).transpose()?;
        let (source, sampler) = (texture.source.value(), sampler.map(convert_sampler).unwrap_or_default());
        if !self.pixels.contains_key(&source) {
            let pixels = self.decode(texture.source);
            let warn = |cause: &String| self.warnings.push(format!("texture {index} is left out: {cause}"));
            self.pixels.insert(source, pixels.inspect_err(warn).ok().map(Rc::new));
        }
        let Some(pixels) = &self.pixels[&source] else { return Ok(None) };
        let image =
            self.images.entry((source, sampler)).or_insert_with(|| Image::new(Rc::clone(pixels), sampler));
        Ok(Some(Rc::clone(image)))
    }

    fn decode(&mut self, index: Index<json::Image>) -> Result<Pixels> {
        if self.pixel_bytes >= MAX_PIXEL_BYTES {
            return Err(format!("the model's images are over the limit of {MAX_PIXEL_BYTES} bytes"));
        }
        let image = self.document.root.get(index).ok_or("it has no image in a supported format")?;
        let pixels = match (&image.uri, image.buffer_view) {
            (Some(uri), _) => {
                Pixels::decode(&self.document.fetch(uri)?, image::ImageFormat::from_path(uri).ok())
            }
            (None, Some(view)) => Pixels::decode(self.document.view(view)?.0, None),
            (None, None) => Err("it has no data".into()),
        };
        let pixels = pixels.map_err(|cause| format!("image {index}: {cause}"))?;
        self.pixel_bytes += pixels.rgba.len();
        Ok(pixels)
    }
}

fn coordinates(info: &Info) -> (u32, Affine2) {
    let Some(transform) =
        info.extensions.as_ref().and_then(|extensions| extensions.texture_transform.as_ref())
    else {
        return (info.tex_coord, Affine2::IDENTITY);
    };
    let (scale, offset) = (Vec2::from(transform.scale.0), Vec2::from(transform.offset.0));
    // The angle is anticlockwise as seen, and V runs down.
    let matrix = Affine2::from_scale_angle_translation(scale, -transform.rotation.0, offset);
    (transform.tex_coord.unwrap_or(info.tex_coord), matrix)
}

fn convert_sampler(sampler: &json::texture::Sampler) -> Sampler {
    let wrap = |mode: Checked<WrappingMode>| match mode {
        Valid(WrappingMode::ClampToEdge) => Wrap::Clamp,
        Valid(WrappingMode::MirroredRepeat) => Wrap::Mirror,
        _ => Wrap::Repeat,
    };
    let filter =
        if sampler.mag_filter == Some(Valid(MagFilter::Nearest)) { Filter::Nearest } else { Filter::Linear };
    Sampler::new(wrap(sampler.wrap_s), wrap(sampler.wrap_t), filter)
}
