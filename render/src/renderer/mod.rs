//! The public interface of the crate: a file for each family of calls, in the order that the documentation has.

mod setup;

mod assets;

mod terrain;

mod shaders;

mod instances;

mod drawing;

#[cfg(feature = "vr")]
mod headset;

use std::fmt;

pub use self::setup::RENDER_SCALES;
use crate::frame::{FrameRecorder, RenderResources};
use crate::gpu::GpuQueue;
use crate::target::RenderTarget;

/// Holds meshes, textures and instances on the GPU, and draws them to a window or off screen.
///
/// A frame is any number of [`draw`](Self::draw) calls, then one [`present`](Self::present). Renderers share no
/// objects, so each thread may have its own, and one may be sent to another thread. Dropping one waits for the
/// GPU and frees all that it holds.
///
/// # Errors
/// A call that fails with [`Error::Invalid`](crate::Error::Invalid) has changed nothing. Besides the errors that
/// it lists, any call that uses the GPU may fail with [`Error::DeviceLost`](crate::Error::DeviceLost) or
/// [`Error::Vulkan`](crate::Error::Vulkan).
pub struct Renderer {
    // First, because dropping it waits for the GPU to finish with the rest.
    queue: GpuQueue,
    frame: FrameRecorder,
    resources: RenderResources,
    target: RenderTarget,
    #[cfg(feature = "vr")]
    headset: Option<Box<crate::headset::HeadsetSession>>,
}

impl fmt::Debug for Renderer {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Renderer")
            .field("adapter", &self.adapter_name())
            .field("size", &self.size())
            .finish_non_exhaustive()
    }
}
