//! Pipeline barriers, each expressed as an earlier and a later access to a resource.

use ash::vk::{self, AccessFlags2 as Mask, ImageLayout as Layout, PipelineStageFlags2 as Stage};

use super::{CommandBuffer, MipLevel};

/// The pipeline stages, access mask and image layout of one use of a buffer or an image.
#[derive(Clone, Copy, PartialEq)]
pub struct Access {
    pub stages: Stage,
    mask: Mask,
    /// Ignored for buffers.
    pub layout: Layout,
}

/// Combines flags in a constant, where `|` cannot be used.
macro_rules! flags {
    ($kind:ident: $($flag:ident)|+) => { $kind::from_raw($($kind::$flag.as_raw())|+) };
}

impl Access {
    /// No use: the state of a new image.
    pub const NONE: Self = Self::new(Stage::NONE, Mask::NONE, Layout::UNDEFINED);
    pub const COPY_FROM: Self = Self::new(Stage::TRANSFER, Mask::TRANSFER_READ, Layout::TRANSFER_SRC_OPTIMAL);
    pub const COPY_TO: Self = Self::new(Stage::TRANSFER, Mask::TRANSFER_WRITE, Layout::TRANSFER_DST_OPTIMAL);
    /// A draw's reads of indirect commands, vertices, indices, instances and joints.
    pub const GEOMETRY: Self = Self::new(
        flags!(Stage: DRAW_INDIRECT | VERTEX_INPUT | VERTEX_SHADER),
        flags!(Mask: INDIRECT_COMMAND_READ | VERTEX_ATTRIBUTE_READ | INDEX_READ | SHADER_READ),
        Layout::UNDEFINED,
    );
    pub const COMPUTE: Self =
        Self::new(Stage::COMPUTE_SHADER, flags!(Mask: SHADER_READ | SHADER_WRITE), Layout::UNDEFINED);
    /// A compute shader's reads of an image.
    pub const COMPUTE_TEXTURE: Self =
        Self::new(Stage::COMPUTE_SHADER, Mask::SHADER_READ, Layout::SHADER_READ_ONLY_OPTIMAL);
    /// A draw's reads of images and buffers.
    pub const TEXTURE: Self = Self::new(
        flags!(Stage: VERTEX_SHADER | FRAGMENT_SHADER),
        flags!(Mask: SHADER_READ | UNIFORM_READ),
        Layout::SHADER_READ_ONLY_OPTIMAL,
    );
    pub const COLOR_TARGET: Self = Self::new(
        Stage::COLOR_ATTACHMENT_OUTPUT,
        flags!(Mask: COLOR_ATTACHMENT_READ | COLOR_ATTACHMENT_WRITE),
        Layout::COLOR_ATTACHMENT_OPTIMAL,
    );
    pub const DEPTH_TARGET: Self = Self::new(
        flags!(Stage: EARLY_FRAGMENT_TESTS | LATE_FRAGMENT_TESTS),
        flags!(Mask: DEPTH_STENCIL_ATTACHMENT_READ | DEPTH_STENCIL_ATTACHMENT_WRITE),
        Layout::DEPTH_STENCIL_ATTACHMENT_OPTIMAL,
    );
    /// Either image of a depth resolve. Vulkan counts that as an access to colour attachments.
    pub const DEPTH_RESOLVE: Self = Self::new(
        flags!(Stage: EARLY_FRAGMENT_TESTS | LATE_FRAGMENT_TESTS | COLOR_ATTACHMENT_OUTPUT),
        flags!(Mask: DEPTH_STENCIL_ATTACHMENT_READ | DEPTH_STENCIL_ATTACHMENT_WRITE | COLOR_ATTACHMENT_READ | COLOR_ATTACHMENT_WRITE),
        Layout::DEPTH_STENCIL_ATTACHMENT_OPTIMAL,
    );
    pub const HOST_READ: Self = Self::new(Stage::HOST, Mask::HOST_READ, Layout::UNDEFINED);
    /// Whatever a headset's runtime does with one of its images.
    #[cfg(feature = "vr")]
    pub const EXTERNAL: Self = Self::new(
        Stage::ALL_COMMANDS,
        flags!(Mask: MEMORY_READ | MEMORY_WRITE),
        Layout::COLOR_ATTACHMENT_OPTIMAL,
    );
    pub const PRESENT: Self = Self::new(Stage::ALL_COMMANDS, Mask::NONE, Layout::PRESENT_SRC_KHR);

    const fn new(stages: Stage, mask: Mask, layout: Layout) -> Self {
        Self { stages, mask, layout }
    }

    /// Either of two uses, in the layout of the first.
    pub fn or(self, other: Self) -> Self {
        Self { stages: self.stages | other.stages, mask: self.mask | other.mask, layout: self.layout }
    }

    /// The same access with an undefined layout, so that the transition may discard the image's contents.
    pub fn discarded(self) -> Self {
        Self { layout: Layout::UNDEFINED, ..self }
    }
}

impl CommandBuffer {
    /// Orders the uses of all buffers, in this submission and across earlier ones.
    pub fn barrier(&self, before: Access, after: Access) {
        let barriers = [vk::MemoryBarrier2::default()
            .src_stage_mask(before.stages)
            .src_access_mask(before.mask)
            .dst_stage_mask(after.stages)
            .dst_access_mask(after.mask)];
        self.pipeline_barrier(&vk::DependencyInfo::default().memory_barriers(&barriers));
    }

    /// Orders two uses of a mip level, in all layers, and changes its layout to suit the second.
    pub fn transition(&self, level: MipLevel, before: Access, after: Access) {
        let range = vk::ImageSubresourceRange::default()
            .aspect_mask(level.aspect)
            .base_mip_level(level.index)
            .level_count(1)
            .layer_count(vk::REMAINING_ARRAY_LAYERS);
        let barriers = [vk::ImageMemoryBarrier2::default()
            .src_stage_mask(before.stages)
            .src_access_mask(before.mask)
            .old_layout(before.layout)
            .dst_stage_mask(after.stages)
            .dst_access_mask(after.mask)
            .new_layout(after.layout)
            .src_queue_family_index(vk::QUEUE_FAMILY_IGNORED)
            .dst_queue_family_index(vk::QUEUE_FAMILY_IGNORED)
            .image(level.image)
            .subresource_range(range)];
        self.pipeline_barrier(&vk::DependencyInfo::default().image_memory_barriers(&barriers));
    }

    fn pipeline_barrier(&self, dependency: &vk::DependencyInfo<'_>) {
        // SAFETY: the commands are recording, and barriers are only made between passes.
        unsafe { self.device.cmd_pipeline_barrier2(self.raw, dependency) };
    }
}
