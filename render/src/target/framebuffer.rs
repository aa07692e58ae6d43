//! The colour and depth attachments that a frame is drawn to.

use std::sync::Arc;

use ash::vk;

use crate::error::Result;
use crate::gpu::{
    Access, AttachmentFormats, CommandBuffer, Device, GpuImage, ImageDesc, MipLevel, RenderPass,
    RenderPassDesc,
};
use crate::{Color, Viewport};

pub struct Framebuffer {
    color: GpuImage,
    depth: GpuImage,
    is_multisampled: bool,
    /// Whether `color` holds a part of the current frame.
    is_started: bool,
}

impl Framebuffer {
    /// Shaders write linear light, which the GPU encodes.
    pub const COLOR_FORMAT: vk::Format = vk::Format::R8G8B8A8_SRGB;

    /// The same bytes with no decoding, so that they are blended and copied as sRGB values.
    pub const ENCODED_FORMAT: vk::Format = vk::Format::R8G8B8A8_UNORM;

    pub fn attachments(multisampling: bool) -> AttachmentFormats {
        // Four is the one count besides 1 that Vulkan requires of every adapter.
        let samples = if multisampling { vk::SampleCountFlags::TYPE_4 } else { vk::SampleCountFlags::TYPE_1 };
        // Reversed depth gains its precision only with floats.
        AttachmentFormats { color: Self::COLOR_FORMAT, depth: vk::Format::D32_SFLOAT, samples }
    }

    pub(super) fn new(device: &Arc<Device>, extent: vk::Extent2D, kind: AttachmentFormats) -> Result<Self> {
        use vk::ImageUsageFlags as Usage;
        let image = |format, usage| {
            GpuImage::new(
                device,
                ImageDesc { samples: kind.samples, ..ImageDesc::new(extent, format, usage) },
            )
        };
        Ok(Self {
            color: image(kind.color, Usage::COLOR_ATTACHMENT | Usage::TRANSFER_SRC)?,
            depth: image(kind.depth, Usage::DEPTH_STENCIL_ATTACHMENT)?,
            is_multisampled: kind.samples != vk::SampleCountFlags::TYPE_1,
            is_started: false,
        })
    }

    pub fn extent(&self) -> vk::Extent2D {
        self.color.extent()
    }

    pub(super) fn is_started(&self) -> bool {
        self.is_started
    }

    /// Begins a render pass that clears `area`, which is within the framebuffer.
    pub fn begin_pass<'a>(
        &mut self,
        commands: &'a CommandBuffer,
        area: Viewport,
        background: Color,
    ) -> RenderPass<'a> {
        if !self.is_started && area != self.whole() {
            self.clear(commands);
        }
        let earlier = if self.is_started { Access::COLOR_TARGET } else { Access::COPY_FROM.discarded() };
        commands.transition(self.color.level(0), earlier, Access::COLOR_TARGET);
        commands.transition(self.depth.level(0), Access::DEPTH_TARGET.discarded(), Access::DEPTH_TARGET);
        self.is_started = true;

        commands.begin_pass(&RenderPassDesc {
            area,
            color: Some((self.color.view(), Some(Color { a: 1.0, ..background }.to_array()))),
            depth: Some((self.depth.view(), vk::AttachmentStoreOp::DONT_CARE)),
        })
    }

    /// Resolves the frame into `to`, and leaves the framebuffer ready for the next.
    pub(super) fn finish(&mut self, commands: &CommandBuffer, to: MipLevel) {
        if !self.is_started {
            self.clear(commands);
        }
        commands.transition(self.color.level(0), Access::COLOR_TARGET, Access::COPY_FROM);
        if self.is_multisampled {
            commands.resolve(self.color.level(0), to);
        } else {
            commands.blit(self.color.level(0), to);
        }
        self.is_started = false;
    }

    fn clear(&mut self, commands: &CommandBuffer) {
        self.begin_pass(commands, self.whole(), Color::BLACK).finish();
    }

    fn whole(&self) -> Viewport {
        Viewport::whole(self.extent().width, self.extent().height)
    }
}
