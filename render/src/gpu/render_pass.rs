//! Records a render pass, with dynamic rendering.

use ash::vk;

use super::{Access, CommandBuffer};
use crate::Viewport;

const GRAPHICS: vk::PipelineBindPoint = vk::PipelineBindPoint::GRAPHICS;

/// A colour attachment and its clear colour. Without one, its contents are loaded.
pub type ColorAttachment = (vk::ImageView, Option<[f32; 4]>);

/// What a pass draws at once. With multiview, each eye has a layer of the attachments.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Views {
    Mono,
    Stereo,
}

impl Views {
    pub fn count(self) -> u32 {
        match self {
            Self::Mono => 1,
            Self::Stereo => 2,
        }
    }

    pub fn mask(self) -> u32 {
        match self {
            Self::Mono => 0,
            Self::Stereo => 0b11,
        }
    }
}

/// The attachments of a render pass, in [`Access::COLOR_TARGET`] and [`Access::DEPTH_TARGET`].
pub struct RenderPassDesc<'a> {
    /// Must lie within the attachments.
    pub area: Viewport,
    pub colors: &'a [ColorAttachment],
    /// The depth attachment, and whether it is cleared to the far plane.
    pub depth: Option<(vk::ImageView, bool)>,
    pub views: Views,
}

const FARTHEST: vk::ClearValue =
    vk::ClearValue { depth_stencil: vk::ClearDepthStencilValue { depth: 0.0, stencil: 0 } };

/// Which faces of triangles are culled.
#[derive(Clone, Copy)]
pub enum CullMode {
    Back,
    Front,
    None,
    All,
}

/// Records draws until it is dropped, and skips redundant state changes.
///
/// Every resource that is bound must outlive the execution of its commands.
pub struct RenderPass<'a> {
    commands: &'a CommandBuffer,
    area: vk::Rect2D,
    pipeline: vk::Pipeline,
    sets: [(vk::PipelineLayout, vk::DescriptorSet); 4],
    culling: Option<(vk::CullModeFlags, vk::FrontFace)>,
    draw_calls: u64,
}

impl CommandBuffer {
    pub fn begin_pass(&self, desc: &RenderPassDesc<'_>) -> RenderPass<'_> {
        let attachment = |view, access: Access, clear: Option<vk::ClearValue>| {
            vk::RenderingAttachmentInfo::default()
                .image_view(view)
                .image_layout(access.layout)
                .load_op(clear.map_or(vk::AttachmentLoadOp::LOAD, |_| vk::AttachmentLoadOp::CLEAR))
                .clear_value(clear.unwrap_or_default())
                .store_op(vk::AttachmentStoreOp::STORE)
        };
        let color = |&(view, clear): &ColorAttachment| {
            attachment(
                view,
                Access::COLOR_TARGET,
                clear.map(|float32| vk::ClearValue { color: vk::ClearColorValue { float32 } }),
            )
        };
        let colors = Vec::from_iter(desc.colors.iter().map(color));
        let depth = desc
            .depth
            .map(|(view, clears)| attachment(view, Access::DEPTH_TARGET, clears.then_some(FARTHEST)));
        let Viewport { x, y, width, height } = desc.area;
        let rectangle = vk::Rect2D { offset: vk::Offset2D { x, y }, extent: vk::Extent2D { width, height } };
        let (x, y, width, height) = (x as f32, y as f32, width as f32, height as f32);
        let viewport = vk::Viewport { x, y, width, height, min_depth: 0.0, max_depth: 1.0 };
        let mut info = vk::RenderingInfo::default()
            .render_area(rectangle)
            .layer_count(1)
            .view_mask(desc.views.mask())
            .color_attachments(&colors);
        if let Some(depth) = &depth {
            info = info.depth_attachment(depth);
        }
        // SAFETY: the area is within the images, which are in the layouts named.
        unsafe {
            self.device.cmd_begin_rendering(self.raw, &info);
            self.device.cmd_set_viewport(self.raw, 0, &[viewport]);
            self.device.cmd_set_scissor(self.raw, 0, &[rectangle]);
        }
        RenderPass {
            commands: self,
            area: rectangle,
            pipeline: vk::Pipeline::null(),
            sets: Default::default(),
            culling: None,
            draw_calls: 0,
        }
    }

    /// Copies the first sample of each pixel of a depth image to another of its size. Both are in [`Access::DEPTH_RESOLVE`].
    /// Only a render pass can do that.
    pub fn resolve_depth(&self, from: vk::ImageView, to: vk::ImageView, extent: vk::Extent2D, views: Views) {
        let depth = vk::RenderingAttachmentInfo::default()
            .image_view(from)
            .image_layout(Access::DEPTH_RESOLVE.layout)
            .resolve_mode(vk::ResolveModeFlags::SAMPLE_ZERO)
            .resolve_image_view(to)
            .resolve_image_layout(Access::DEPTH_RESOLVE.layout);
        let info = vk::RenderingInfo::default()
            .render_area(extent.into())
            .layer_count(1)
            .view_mask(views.mask())
            .depth_attachment(&depth);
        // SAFETY: the images have this size and layout, and every adapter has this mode of resolving.
        unsafe {
            self.device.cmd_begin_rendering(self.raw, &info);
            self.device.cmd_end_rendering(self.raw);
        }
    }
}

impl RenderPass<'_> {
    /// Ends the pass, and returns the number of draws in it.
    pub fn finish(self) -> u64 {
        self.draw_calls
    }

    /// For a pass that has a depth attachment.
    pub fn clear_depth(&mut self) {
        let depth =
            vk::ClearAttachment::default().aspect_mask(vk::ImageAspectFlags::DEPTH).clear_value(FARTHEST);
        let area = vk::ClearRect::default().rect(self.area).layer_count(1);
        // SAFETY: the area is the pass's own.
        unsafe { self.commands.device.cmd_clear_attachments(self.commands.raw, &[depth], &[area]) };
    }

    pub fn bind_pipeline(&mut self, pipeline: vk::Pipeline) {
        if std::mem::replace(&mut self.pipeline, pipeline) != pipeline {
            // SAFETY: a pass is open, and a pipeline is dropped only by the deletion queue.
            unsafe { self.commands.device.cmd_bind_pipeline(self.commands.raw, GRAPHICS, pipeline) };
        }
    }

    /// `offsets` has one for each dynamic buffer in the set.
    pub fn bind_set(
        &mut self,
        layout: vk::PipelineLayout,
        group: u32,
        set: vk::DescriptorSet,
        offsets: &[u32],
    ) {
        if std::mem::replace(&mut self.sets[group as usize], (layout, set)) != (layout, set)
            || !offsets.is_empty()
        {
            // A set of another layout disturbs all the others.
            self.sets
                .iter_mut()
                .filter(|(bound, _)| *bound != layout)
                .for_each(|set| *set = Default::default());
            let CommandBuffer { device, raw, .. } = self.commands;
            // SAFETY: the set has the layout of this group.
            unsafe { device.cmd_bind_descriptor_sets(*raw, GRAPHICS, layout, group, &[set], offsets) };
        }
    }

    pub fn set_cull_mode(&mut self, cull_mode: CullMode, mirrored: bool) {
        let cull = match cull_mode {
            CullMode::Back => vk::CullModeFlags::BACK,
            CullMode::Front => vk::CullModeFlags::FRONT,
            CullMode::None => vk::CullModeFlags::NONE,
            CullMode::All => vk::CullModeFlags::FRONT_AND_BACK,
        };
        // In left-handed space, a triangle whose normal faces the eye winds clockwise on the screen.
        let front = if mirrored { vk::FrontFace::COUNTER_CLOCKWISE } else { vk::FrontFace::CLOCKWISE };
        if self.culling.replace((cull, front)) != Some((cull, front)) {
            // SAFETY: both are dynamic in every pipeline.
            unsafe {
                self.commands.device.cmd_set_cull_mode(self.commands.raw, cull);
                self.commands.device.cmd_set_front_face(self.commands.raw, front);
            }
        }
    }

    pub fn bind_vertex_buffer(&mut self, binding: u32, buffer: vk::Buffer, offset: u64) {
        // SAFETY: the buffer was made for vertices, and the offset is within it.
        unsafe {
            self.commands.device.cmd_bind_vertex_buffers(self.commands.raw, binding, &[buffer], &[offset])
        };
    }

    pub fn bind_index_buffer(&mut self, buffer: vk::Buffer) {
        let CommandBuffer { device, raw, .. } = self.commands;
        // SAFETY: the buffer was made for indices.
        unsafe { device.cmd_bind_index_buffer(*raw, buffer, 0, vk::IndexType::UINT32) };
    }

    /// # Safety
    /// All that the pipeline reads is bound, and holds this many vertices and instances.
    pub unsafe fn draw(&mut self, vertices: u32, instances: u32) {
        self.draw_calls += 1;
        // SAFETY: the caller guarantees it.
        unsafe { self.commands.device.cmd_draw(self.commands.raw, vertices, instances, 0, 0) };
    }

    /// # Safety
    /// All that the pipeline reads is bound, and holds these indices, their vertices and this many instances.
    pub unsafe fn draw_indexed(&mut self, indices: &std::ops::Range<u32>, instances: u32) {
        // One that culls everything only warms up its pipeline.
        self.draw_calls +=
            u64::from(self.culling.is_none_or(|(cull, _)| cull != vk::CullModeFlags::FRONT_AND_BACK));
        let CommandBuffer { device, raw, .. } = self.commands;
        // SAFETY: the caller guarantees it.
        unsafe { device.cmd_draw_indexed(*raw, indices.len() as u32, instances, indices.start, 0, 0) };
    }

    /// # Safety
    /// As for [`draw_indexed`](Self::draw_indexed), for the command at `offset`.
    pub unsafe fn draw_indirect(&mut self, buffer: vk::Buffer, offset: u64) {
        self.draw_calls += 1;
        // SAFETY: the caller guarantees it.
        unsafe { self.commands.device.cmd_draw_indexed_indirect(self.commands.raw, buffer, offset, 1, 0) };
    }
}

impl Drop for RenderPass<'_> {
    fn drop(&mut self) {
        // SAFETY: `begin_pass` began this pass, and it ends only here.
        unsafe { self.commands.device.cmd_end_rendering(self.commands.raw) };
    }
}
