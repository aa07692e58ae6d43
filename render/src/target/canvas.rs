//! The colour and depth images that a frame is drawn on.

use std::sync::Arc;

use ash::vk;

use crate::error::Result;
use crate::gpu::{Access, Attachments, Commands, Device, Image, ImageDesc, Level, Painter, Pass};
use crate::{Color, Viewport};

pub struct Canvas {
    color: Image,
    depth: Image,
    is_multisampled: bool,
    /// Whether `color` holds a part of the current frame.
    is_started: bool,
}

impl Canvas {
    /// Shaders write linear light, which the GPU encodes.
    pub const COLOR_FORMAT: vk::Format = vk::Format::R8G8B8A8_SRGB;

    pub fn attachments(multisampling: bool) -> Attachments {
        // Four is the one count besides 1 that Vulkan requires of every adapter.
        let samples = if multisampling { vk::SampleCountFlags::TYPE_4 } else { vk::SampleCountFlags::TYPE_1 };
        // Reversed depth gains its precision only with floats.
        Attachments { color: Self::COLOR_FORMAT, depth: vk::Format::D32_SFLOAT, samples }
    }

    pub(super) fn new(device: &Arc<Device>, extent: vk::Extent2D, kind: Attachments) -> Result<Self> {
        use vk::ImageUsageFlags as Usage;
        let image = |format, usage| {
            Image::new(device, ImageDesc { samples: kind.samples, ..ImageDesc::new(extent, format, usage) })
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

    /// Clears `area`, which is within the canvas, to be drawn on.
    pub fn paint<'a>(&mut self, commands: &'a Commands, area: Viewport, background: Color) -> Painter<'a> {
        if !self.is_started && area != self.whole() {
            self.clear(commands);
        }
        let earlier = if self.is_started { Access::COLOR_TARGET } else { Access::COPY_FROM.discarded() };
        commands.transition(self.color.level(0), earlier, Access::COLOR_TARGET);
        commands.transition(self.depth.level(0), Access::DEPTH_TARGET.discarded(), Access::DEPTH_TARGET);
        self.is_started = true;

        commands.begin_pass(&Pass {
            area,
            color: Some((self.color.view(), Some(Color { a: 1.0, ..background }.to_array()))),
            depth: Some((self.depth.view(), vk::AttachmentStoreOp::DONT_CARE)),
        })
    }

    /// Resolves the frame into `to`, and leaves the canvas ready for the next.
    pub(super) fn finish(&mut self, commands: &Commands, to: Level) {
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

    fn clear(&mut self, commands: &Commands) {
        self.paint(commands, self.whole(), Color::BLACK).finish();
    }

    fn whole(&self) -> Viewport {
        Viewport::whole(self.extent().width, self.extent().height)
    }
}
