//! The finished pictures of a stereo frame, and their mirror.

use std::sync::Arc;

use ash::vk;

use super::{Framebuffer, filtered};
use crate::Mirror;
use crate::error::Result;
use crate::gpu::{Access, CommandBuffer, Device, GpuImage};

pub struct StereoPictures {
    /// Left and right.
    pub eyes: [GpuImage; 2],
    /// The overlay alone: as it is drawn, and for a compositor. It is kept from the last frame that wanted one.
    pub panel: Option<[GpuImage; 2]>,
}

impl StereoPictures {
    pub fn new(device: &Arc<Device>, extent: vk::Extent2D) -> Result<Self> {
        let eye = || GpuImage::new(device, filtered(extent, Framebuffer::COLOR_FORMAT));
        Ok(Self { eyes: [eye()?, eye()?], panel: None })
    }

    pub fn new_panel(device: &Arc<Device>, extent: vk::Extent2D) -> Result<[GpuImage; 2]> {
        let image = |format| GpuImage::new(device, filtered(extent, format));
        Ok([image(Framebuffer::ENCODED_FORMAT)?, image(Framebuffer::COLOR_FORMAT)?])
    }

    /// Fills a picture with one eye or both.
    pub fn mirror(&self, commands: &CommandBuffer, mirror: Mirror, picture: &GpuImage) {
        let shown = match mirror {
            Mirror::Left => &self.eyes[..1],
            Mirror::Right => &self.eyes[1..],
            Mirror::Both => &self.eyes,
        };
        let to = picture.discard(commands, 0, Access::COPY_TO);
        for (place, eye) in (0..).zip(shown) {
            let [left, right] = [place, place + 1].map(|side| to.extent.width * side / shown.len() as u32);
            if left < right {
                let area = vk::Rect2D {
                    offset: vk::Offset2D { x: left as i32, y: 0 },
                    extent: to.extent.width(right - left),
                };
                commands.blit_area(
                    (eye.prepare(commands, 0, Access::COPY_FROM), crop(eye.extent(), area.extent)),
                    (to, area),
                );
            }
        }
    }
}

/// The largest area in the middle of `whole` that has the proportions of `shape`.
fn crop(whole: vk::Extent2D, shape: vk::Extent2D) -> vk::Rect2D {
    let width = (whole.height * shape.width / shape.height).clamp(1, whole.width);
    let height = (whole.width * shape.height / shape.width).clamp(1, whole.height);
    let offset = vk::Offset2D { x: (whole.width - width) as i32 / 2, y: (whole.height - height) as i32 / 2 };
    vk::Rect2D { offset, extent: vk::Extent2D { width, height } }
}
