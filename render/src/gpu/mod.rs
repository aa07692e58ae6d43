//! Thin owners of Vulkan objects, which know nothing of scenes.
//!
//! Every object destroys itself when dropped, and keeps alive the device that made it. One rule is left to
//! the code above: an object that commands may still use goes to [`Queue::retire`] and is not dropped.

mod adapter;
mod barrier;
mod buffer;
mod commands;
mod descriptor;
mod device;
mod image;
mod instance;
mod memory;
mod mirror;
mod owned;
mod painter;
mod pipeline;
mod queue;
mod scratch;
mod staging;
mod status;
mod surface;
#[cfg(test)]
mod tests;
mod timer;

pub use barrier::Access;
pub use buffer::Buffer;
pub use commands::Commands;
pub use descriptor::{Binding, DescriptorSet, Descriptors};
pub use device::Device;
pub use image::{Image, ImageDesc, Level};
pub use instance::Instance;
pub use mirror::Mirror;
pub use owned::Owned;
pub use painter::{Painter, Pass, Sides};
pub use pipeline::{Attachments, PipelineDesc, Stream, VEC2, VEC3, VEC4, compute_pipeline, pipeline_layout};
pub use queue::{Purpose, Queue, SUBMISSIONS_IN_FLIGHT};
pub use scratch::Scratch;
pub use staging::Staged;
pub use status::{Checked, failure};
pub use surface::Surface;
