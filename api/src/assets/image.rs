//! Pixels for textures.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use b3d_render::{AlphaMode, Blend, Sampler, TextureId};

use super::GpuHandle;

/// Four bytes a pixel, row by row from the top left.
#[derive(Clone)]
pub(crate) struct Pixels {
    pub width: u32,
    pub height: u32,
    pub rgba: Vec<u8>,
    alpha_mode: OnceCell<AlphaMode>,
}

impl Pixels {
    pub fn new(width: u32, height: u32, rgba: Vec<u8>) -> Self {
        Self { width, height, rgba, alpha_mode: OnceCell::new() }
    }

    pub(super) fn all(&self) -> &[[u8; 4]] {
        self.rgba.as_chunks().0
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

/// Pixels, with their colour space and sampler.
pub(crate) struct Image {
    pixels: RefCell<Rc<Pixels>>,
    pub color_space: ColorSpace,
    pub sampler: Sampler,
    pub gpu_handle: GpuHandle<TextureId>,
    /// A second upload, for blended and cut-out uses, with the colour of transparent texels replaced. Opaque
    /// uses show those texels, and need the original.
    pub sprite_gpu_handle: GpuHandle<TextureId>,
}

impl Image {
    pub fn new(pixels: impl Into<Rc<Pixels>>, color_space: ColorSpace, sampler: Sampler) -> Rc<Self> {
        Rc::new(Self {
            pixels: RefCell::new(pixels.into()),
            color_space,
            sampler,
            gpu_handle: GpuHandle::default(),
            sprite_gpu_handle: GpuHandle::default(),
        })
    }

    pub fn pixels(&self) -> Rc<Pixels> {
        self.pixels.borrow().clone()
    }

    /// The GPU's copies must be updated afterwards.
    pub fn edit(&self, change: impl FnOnce(&mut [u8])) {
        let mut shared = self.pixels.borrow_mut();
        let pixels = Rc::make_mut(&mut shared);
        pixels.alpha_mode.take();
        change(&mut pixels.rgba);
    }
}
