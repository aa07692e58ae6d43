//! Pixels for textures.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use b3d_render::{AlphaMode, Blend, Sampler, TextureId, TextureKind};
use xxhash_rust::xxh3::xxh3_128_with_seed;

use super::GpuHandle;

/// Four bytes a pixel, row by row from the top left.
#[derive(Clone)]
pub(crate) struct Pixels {
    pub width: u32,
    pub height: u32,
    pub rgba: Vec<u8>,
    /// From an HDR file: the same pixels as [`TextureKind::Hdr`] has them, where `rgba` is clipped.
    pub hdr: Option<Vec<u8>>,
    alpha_mode: OnceCell<AlphaMode>,
    digest: OnceCell<u128>,
}

impl Pixels {
    pub fn new(width: u32, height: u32, rgba: Vec<u8>) -> Self {
        Self { width, height, rgba, hdr: None, alpha_mode: OnceCell::new(), digest: OnceCell::new() }
    }

    /// Six square images of one size as one: three across, and two down.
    pub fn cube_map(faces: &[Rc<Self>; 6]) -> Self {
        let side = faces[0].width;
        let join = |faces: Vec<&Vec<u8>>| {
            let row_bytes = 4 * side as usize;
            let rows = faces.chunks(3).flat_map(|three| {
                (0..side as usize)
                    .flat_map(move |row| three.iter().map(move |face| &face[row * row_bytes..][..row_bytes]))
            });
            Vec::from_iter(rows).concat()
        };
        let hdr = faces.iter().map(|face| face.hdr.as_ref()).collect::<Option<_>>().map(join);
        Self { hdr, ..Self::new(3 * side, 2 * side, join(faces.iter().map(|face| &face.rgba).collect())) }
    }

    /// An image of a size, made from the nearest pixel in each of two. An absent one counts as white.
    pub(super) fn combined(
        pair: [Option<&Self>; 2],
        (width, height): (u32, u32),
        mut combine: impl FnMut([u8; 4], [u8; 4]) -> [u8; 4],
    ) -> Self {
        let mut rgba = Vec::with_capacity(4 * width as usize * height as usize);
        for (x, y) in (0..height).flat_map(|y| (0..width).map(move |x| (x, y))) {
            let nearest =
                |of: &Self| of.all()[(y * of.height / height * of.width + x * of.width / width) as usize];
            let [first, second] = pair.map(|pixels| pixels.map_or([u8::MAX; 4], nearest));
            rgba.extend(combine(first, second));
        }
        Self::new(width, height, rgba)
    }

    pub(super) fn all(&self) -> &[[u8; 4]] {
        self.rgba.as_chunks().0
    }

    /// A hash that tells it from any other image.
    pub fn digest(&self) -> u128 {
        let seed = u64::from(self.width) << 1 | u64::from(self.hdr.is_some());
        *self.digest.get_or_init(|| xxh3_128_with_seed(self.hdr.as_ref().unwrap_or(&self.rgba), seed))
    }

    /// The alpha mode that suits the image: cut-out if its alpha has hard edges, and blended if it has
    /// gradients.
    pub fn alpha_mode(&self) -> AlphaMode {
        *self.alpha_mode.get_or_init(|| {
            let mut clear = 0_usize;
            let mut soft = 0_usize;
            for &[.., alpha] in self.all() {
                clear += usize::from(alpha < 8);
                soft += usize::from((8..248).contains(&alpha));
            }
            // Even a hard edge has some antialiased texels.
            let is_antialiased_edge = soft <= clear && 4 * soft <= self.all().len() - clear;
            match (clear + soft, is_antialiased_edge) {
                (0, _) => AlphaMode::Opaque,
                (_, true) => AlphaMode::Cutout(0.5),
                (_, false) => AlphaMode::Blend(Blend::Alpha),
            }
        })
    }
}

/// How an image's values are encoded.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum ColorSpace {
    /// Colours.
    Srgb,
    /// Data such as normals, with no sRGB decoding.
    Linear,
}

/// Pixels and their uploads, which equal images share. A clone has no uploads.
#[derive(Clone)]
pub(crate) struct ImageContent {
    pixels: Rc<Pixels>,
    /// An upload for each of [`Image::KINDS`] that it is used as. A sprite has the colour of its transparent texels replaced,
    /// which an opaque use would show.
    pub gpu_handles: [GpuHandle<TextureId>; 4],
}

/// Pixels, with their colour space and sampler.
pub(crate) struct Image {
    content: RefCell<Rc<ImageContent>>,
    pub color_space: ColorSpace,
    pub sampler: Sampler,
    /// Whether cameras may draw on it. Its pixels are then only those that it starts with.
    pub is_target: bool,
}

impl ImageContent {
    fn new(pixels: Rc<Pixels>) -> RefCell<Rc<Self>> {
        RefCell::new(Rc::new(Self { pixels, gpu_handles: Default::default() }))
    }
}

impl Image {
    pub const KINDS: [TextureKind; 4] =
        [TextureKind::Color, TextureKind::Sprite, TextureKind::Data, TextureKind::Hdr];

    pub fn new(pixels: impl Into<Rc<Pixels>>, color_space: ColorSpace, sampler: Sampler) -> Rc<Self> {
        Rc::new(Self { content: ImageContent::new(pixels.into()), color_space, sampler, is_target: false })
    }

    /// A black image for cameras to draw on.
    pub fn target(width: u32, height: u32, sampler: Sampler) -> Rc<Self> {
        let pixels = Pixels::new(width, height, [0, 0, 0, u8::MAX].repeat(width as usize * height as usize));
        Rc::new(Self {
            content: ImageContent::new(pixels.into()),
            color_space: ColorSpace::Srgb,
            sampler,
            is_target: true,
        })
    }

    pub fn pixels(&self) -> Rc<Pixels> {
        self.content.borrow().pixels.clone()
    }

    pub fn content(&self) -> Rc<ImageContent> {
        self.content.borrow().clone()
    }

    pub(super) fn set_content(&self, content: Rc<ImageContent>) {
        self.content.replace(content);
    }

    /// Gives it uploads of its own, for good. Returns whether it has lost any that were in use.
    pub fn unshare(&self) -> bool {
        let mut content = self.content.borrow_mut();
        let was_shared = Rc::strong_count(&content) > 1;
        Rc::make_mut(&mut content);
        was_shared
    }

    /// It must have been [unshared](Self::unshare), and the GPU's copies must be updated afterwards.
    pub fn edit(&self, change: impl FnOnce(&mut [u8])) {
        let mut content = self.content.borrow_mut();
        let pixels = Rc::make_mut(&mut Rc::make_mut(&mut content).pixels);
        pixels.digest.take();
        pixels.alpha_mode.take();
        change(&mut pixels.rgba);
    }
}
