//! Thin RAII wrappers of Vulkan objects, which know nothing of scenes.
//!
//! Every object destroys itself when dropped, and keeps alive the device that made it. Callers must keep one
//! rule: an object that the GPU may still use goes to [`GpuQueue::defer_delete`] and is not dropped.

mod adapter;
mod barrier;
mod buffer;
mod command_buffer;
mod descriptor;
mod device;
mod host;
mod image;
mod instance;
mod memory;
mod owned;
mod pipeline;
mod pipeline_cache;
mod queue;
mod render_pass;
mod scratch_buffer;
mod staging;
mod status;
mod surface;
mod synced_buffer;
#[cfg(test)]
mod tests;
mod timer;

pub use barrier::Access;
pub use buffer::Buffer;
pub use command_buffer::CommandBuffer;
pub use descriptor::{DescriptorAllocator, DescriptorBinding, DescriptorSet};
pub use device::Device;
pub use host::VulkanHost;
pub use image::{GpuImage, ImageDesc, MipLevel};
pub use instance::VulkanInstance;
pub use owned::Owned;
pub use pipeline::{
    AttachmentFormats, PipelineDesc, VEC2, VEC3, VEC4, VertexLayout, compute_pipeline, pipeline_layout,
};
pub use queue::{GpuQueue, SUBMISSIONS_IN_FLIGHT, SubmissionKind};
pub use render_pass::{CullMode, RenderPass, RenderPassDesc, Views};
pub use scratch_buffer::ScratchBuffer;
pub use staging::StagingSlice;
pub use status::{VkResultExt, from_vk_result};
pub use surface::WindowSurface;
pub use synced_buffer::SyncedBuffer;
