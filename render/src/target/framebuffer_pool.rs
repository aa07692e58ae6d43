//! The framebuffers that render textures are drawn through. Textures of one size share one.

use super::{Framebuffer, FramebufferDesc};
use crate::error::Result;
use crate::gpu::GpuQueue;

/// A texture that is drawn on at least this often needs no new framebuffer.
const KEPT_FRAMES: u32 = 30;

/// Each has the number of frames since it was last used.
#[derive(Default)]
pub struct FramebufferPool(Vec<(Framebuffer, u32)>);

impl FramebufferPool {
    /// Its contents are undefined.
    pub fn take(&mut self, queue: &GpuQueue, desc: FramebufferDesc) -> Result<Framebuffer> {
        match self.0.iter().position(|(framebuffer, _)| framebuffer.desc == desc) {
            Some(index) => Ok(self.0.swap_remove(index).0),
            None => Framebuffer::new(queue.device(), desc),
        }
    }

    pub fn give_back(&mut self, mut framebuffer: Framebuffer) {
        framebuffer.is_started = false;
        self.0.push((framebuffer, 0));
    }

    pub fn end_frame(&mut self, queue: &mut GpuQueue) {
        self.0.iter_mut().for_each(|(_, idle)| *idle += 1);
        self.0.extract_if(.., |(_, idle)| *idle > KEPT_FRAMES).for_each(|old| queue.defer_delete(old));
    }
}
