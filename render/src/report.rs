//! Screenshots, statistics and validation messages.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// The pixels of a presented frame, from [`Renderer::screenshot`](crate::Renderer::screenshot).
#[derive(Clone, PartialEq, Eq)]
pub struct Screenshot {
    pub(crate) width: u32,
    pub(crate) height: u32,
    pub(crate) rgba: Vec<u8>,
}

impl Screenshot {
    /// The width in pixels.
    pub fn width(&self) -> u32 {
        self.width
    }

    /// The height in pixels.
    pub fn height(&self) -> u32 {
        self.height
    }

    /// Four bytes a pixel (sRGB red, green and blue, then 255), row by row from the top left.
    pub fn rgba(&self) -> &[u8] {
        &self.rgba
    }

    /// One pixel, or `None` outside the frame.
    pub fn pixel(&self, x: u32, y: u32) -> Option<[u8; 4]> {
        let (pixels, _) = self.rgba.as_chunks();
        (x < self.width && y < self.height).then(|| pixels[y as usize * self.width as usize + x as usize])
    }
}

impl std::fmt::Debug for Screenshot {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "Screenshot({}×{})", self.width, self.height)
    }
}

/// The statistics of a frame. Counts are summed over its draws and their cameras.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Stats {
    /// Vulkan draw commands, with those of shadow maps, the depth for ambient occlusion, the sky, lines and the overlay. The passes that
    /// only filter an image are left out.
    pub draw_calls: u64,
    /// Instances that cameras drew, after culling. One with several parts counts once.
    pub instances: u64,
    /// The triangles of those instances.
    pub triangles: u64,
    /// Instances drawn into shadow maps, after culling. One counts again for each map that it is in.
    pub shadow_casters: u64,
    /// Bytes of instances and joints sent to the GPU: 0 while nothing changes.
    pub instance_upload_bytes: u64,
    /// Bytes of vertices, influences and indices that the renderer holds now.
    pub mesh_bytes: u64,
    /// Bytes of all its buffers and images now, including those that wait for the GPU to finish with them.
    pub gpu_bytes: u64,
    /// Milliseconds spent preparing the frame's commands, without waits for the GPU or the display.
    pub cpu_ms: f32,
    /// Milliseconds that the GPU spent drawing a recent frame, usually two back; 0 if it has no timer.
    pub gpu_ms: f32,
}

/// The warnings and errors of the Vulkan validation layer, which also go to the `log` crate.
///
/// Clones share one list, which outlives the renderer, so that a test can check the shut-down too.
#[derive(Clone, Debug, Default)]
pub struct ValidationLog(Arc<Mutex<Vec<String>>>);

impl ValidationLog {
    /// A fault that repeats every frame must not fill the memory of a program that never reads the log.
    const CAPACITY: usize = 1000;

    /// Removes and returns the messages so far, oldest first, up to a thousand.
    pub fn take(&self) -> Vec<String> {
        std::mem::take(&mut self.messages())
    }

    pub(crate) fn push(&self, message: String) {
        let mut messages = self.messages();
        if messages.len() < Self::CAPACITY {
            messages.push(message);
        }
    }

    fn messages(&self) -> MutexGuard<'_, Vec<String>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
