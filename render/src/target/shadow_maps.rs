//! A texture array of shadow maps.

use std::sync::Arc;

use ash::vk;

use crate::Viewport;
use crate::error::Result;
use crate::gpu::{
    Access, AttachmentFormats, CommandBuffer, Device, GpuImage, GpuQueue, ImageDesc, Owned, RenderPass,
    RenderPassDesc, Views,
};

pub struct ShadowMaps {
    layers: Vec<Owned<vk::ImageView>>,
    image: GpuImage,
}

impl ShadowMaps {
    pub const ATTACHMENTS: AttachmentFormats = AttachmentFormats {
        depth: vk::Format::D32_SFLOAT,
        ..AttachmentFormats::color(vk::Format::UNDEFINED)
    };

    /// One texel, since shaders need something bound even when there are no shadows.
    pub fn new(device: &Arc<Device>) -> Result<Self> {
        Self::with_size(device, 1, 1)
    }

    fn with_size(device: &Arc<Device>, texels: u32, layers: u32) -> Result<Self> {
        let extent = vk::Extent2D { width: texels, height: texels };
        let usage = vk::ImageUsageFlags::DEPTH_STENCIL_ATTACHMENT | vk::ImageUsageFlags::SAMPLED;
        let desc =
            ImageDesc { layers: Some(layers), ..ImageDesc::new(extent, Self::ATTACHMENTS.depth, usage) };
        let image = GpuImage::new(device, desc)?;
        Ok(Self {
            layers: (0..layers).map(|layer| image.layer_view(0, layer)).collect::<Result<_>>()?,
            image,
        })
    }

    pub fn reserve(&mut self, queue: &mut GpuQueue, texels: u32, layers: usize) -> Result<()> {
        if layers > self.layers.len() || (layers > 0 && texels != self.image.extent().width) {
            let larger = Self::with_size(queue.device(), texels, layers as u32)?;
            queue.defer_delete(std::mem::replace(self, larger));
        }
        Ok(())
    }

    /// Frees them if there are more than this many.
    pub fn trim(&mut self, queue: &mut GpuQueue, layers: usize) -> Result<()> {
        if self.layers.len() > layers {
            let empty = Self::new(queue.device())?;
            queue.defer_delete(std::mem::replace(self, empty));
        }
        Ok(())
    }

    /// Discards the contents of the layers, and transitions them for [`begin_pass`](Self::begin_pass).
    pub fn prepare_for_drawing(&self, commands: &CommandBuffer) {
        self.image.discard(commands, 0, Access::DEPTH_TARGET);
    }

    /// Begins a depth pass that clears one layer.
    pub fn begin_pass<'a>(&self, commands: &'a CommandBuffer, layer: usize) -> RenderPass<'a> {
        let vk::Extent2D { width, height } = self.image.extent();
        let depth = Some((*self.layers[layer], true));
        commands.begin_pass(&RenderPassDesc {
            area: Viewport::whole(width, height),
            colors: &[],
            depth,
            views: Views::Mono,
        })
    }

    /// Transitions the layers for shaders to read, and returns their view.
    pub fn sampled(&self, commands: &CommandBuffer) -> vk::ImageView {
        self.image.sampled(commands)
    }
}
