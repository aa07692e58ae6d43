//! The multisampled colour and depth images that a frame is drawn on.

use std::sync::Arc;

use ash::vk;

use crate::error::Result;
use crate::gpu::{Access, Commands, Device, Image, ImageDesc, Level};
use crate::{Color, Viewport};

pub struct Canvas {
    color: Image,
    depth: Image,
    /// Whether `color` holds a part of the current frame.
    is_started: bool,
}

impl Canvas {
    /// Shaders write linear light, which the GPU encodes.
    pub const COLOR_FORMAT: vk::Format = vk::Format::R8G8B8A8_SRGB;
    /// Reversed depth gains its precision only with floats.
    pub const DEPTH_FORMAT: vk::Format = vk::Format::D32_SFLOAT;
    /// The one count besides 1 that Vulkan requires of every adapter.
    pub const SAMPLES: vk::SampleCountFlags = vk::SampleCountFlags::TYPE_4;

    pub(super) fn new(device: &Arc<Device>, extent: vk::Extent2D) -> Result<Self> {
        use vk::ImageUsageFlags as Usage;
        let image = |format, usage| {
            Image::new(device, ImageDesc { samples: Self::SAMPLES, ..ImageDesc::new(extent, format, usage) })
        };
        Ok(Self {
            color: image(Self::COLOR_FORMAT, Usage::COLOR_ATTACHMENT | Usage::TRANSFER_SRC)?,
            depth: image(Self::DEPTH_FORMAT, Usage::DEPTH_STENCIL_ATTACHMENT)?,
            is_started: false,
        })
    }

    pub fn extent(&self) -> vk::Extent2D {
        self.color.extent()
    }

    pub(super) fn is_started(&self) -> bool {
        self.is_started
    }

    /// Clears `area`, which is within the canvas, and lets `draw` record draw commands that fill it.
    pub fn paint(&mut self, commands: &Commands, area: Viewport, background: Color, draw: impl FnOnce()) {
        if !self.is_started && area != self.whole() {
            self.clear(commands);
        }
        let earlier = if self.is_started { Access::COLOR_TARGET } else { Access::COPY_FROM.discarded() };
        commands.transition(self.color.level(0), earlier, Access::COLOR_TARGET);
        commands.transition(self.depth.level(0), Access::DEPTH_TARGET.discarded(), Access::DEPTH_TARGET);
        self.is_started = true;

        let cleared = |image: &Image, access: Access, value| {
            vk::RenderingAttachmentInfo::default()
                .image_view(image.view())
                .image_layout(access.layout)
                .load_op(vk::AttachmentLoadOp::CLEAR)
                .clear_value(value)
        };
        let background = vk::ClearColorValue { float32: Color { a: 1.0, ..background }.to_array() };
        let farthest = vk::ClearDepthStencilValue { depth: 0.0, stencil: 0 };
        let color = [cleared(&self.color, Access::COLOR_TARGET, vk::ClearValue { color: background })
            .store_op(vk::AttachmentStoreOp::STORE)];
        let depth = cleared(&self.depth, Access::DEPTH_TARGET, vk::ClearValue { depth_stencil: farthest })
            .store_op(vk::AttachmentStoreOp::DONT_CARE);
        let Viewport { x, y, width, height } = area;
        let rectangle = vk::Rect2D { offset: vk::Offset2D { x, y }, extent: vk::Extent2D { width, height } };
        let (x, y, width, height) = (x as f32, y as f32, width as f32, height as f32);
        let viewport = vk::Viewport { x, y, width, height, min_depth: 0.0, max_depth: 1.0 };
        let info = vk::RenderingInfo::default()
            .render_area(rectangle)
            .layer_count(1)
            .color_attachments(&color)
            .depth_attachment(&depth);

        // SAFETY: the area is within both images, which are in the layouts named.
        unsafe {
            commands.device.cmd_begin_rendering(commands.raw, &info);
            commands.device.cmd_set_viewport(commands.raw, 0, &[viewport]);
            commands.device.cmd_set_scissor(commands.raw, 0, &[rectangle]);
        }
        draw();
        // SAFETY: this ends the pass begun above.
        unsafe { commands.device.cmd_end_rendering(commands.raw) };
    }

    /// Resolves the frame into `to`, and leaves the canvas ready for the next.
    pub(super) fn finish(&mut self, commands: &Commands, to: Level) {
        if !self.is_started {
            self.clear(commands);
        }
        commands.transition(self.color.level(0), Access::COLOR_TARGET, Access::COPY_FROM);
        commands.resolve(self.color.level(0), to);
        self.is_started = false;
    }

    fn clear(&mut self, commands: &Commands) {
        self.paint(commands, self.whole(), Color::BLACK, || {});
    }

    fn whole(&self) -> Viewport {
        Viewport::whole(self.extent().width, self.extent().height)
    }
}
