//! The render target.
//!
//! Draws go to a framebuffer, usually multisampled. Presenting resolves it into a plain image, which is kept
//! for read-back and, if there is a window, copied to the swapchain. So both modes draw in the same way.

mod framebuffer;
mod framebuffer_pool;
mod shadow_maps;
mod swapchain;

use ash::vk;

pub use self::framebuffer::{Framebuffer, FramebufferDesc, filtered};
pub use self::framebuffer_pool::FramebufferPool;
pub use self::shadow_maps::ShadowMaps;
use self::swapchain::Swapchain;
use crate::error::Result;
use crate::gpu::{Access, Buffer, GpuImage, GpuQueue, ImageDesc, SubmissionKind, WindowSurface};
use crate::{Error, Options, Screenshot};

pub struct RenderTarget {
    /// As last set. Its size is zero while the window is minimised.
    desc: FramebufferDesc,
    pub is_hidden: bool,

    framebuffer: Option<Framebuffer>,
    /// Replaces the framebuffer at the start of the next frame.
    replacement: Option<Framebuffer>,
    presented: Option<GpuImage>,
    /// The pixels of `presented`, once they have been asked for.
    screenshot: Option<Screenshot>,
    swapchain: Option<Swapchain>,
}

impl RenderTarget {
    pub fn new(
        queue: &GpuQueue,
        size: vk::Extent2D,
        surface: Option<WindowSurface>,
        options: &Options,
    ) -> Result<Self> {
        let swapchain =
            surface.map(|surface| Swapchain::new(queue.device(), surface, options.vsync)).transpose()?;
        let desc = FramebufferDesc::unscaled(size, Framebuffer::attachments(options.multisampling, false));
        let mut target = Self {
            desc,
            is_hidden: false,
            framebuffer: None,
            replacement: None,
            presented: None,
            screenshot: None,
            swapchain,
        };
        target.configure(queue, desc)?;
        Ok(target)
    }

    pub fn has_window(&self) -> bool {
        self.swapchain.is_some()
    }

    pub fn set_vsync(&mut self, on: bool) {
        self.swapchain.iter_mut().for_each(|swapchain| swapchain.set_vsync(on));
    }

    pub fn desc(&self) -> FramebufferDesc {
        self.desc
    }

    /// The new framebuffer is made at once, so that one that cannot be allocated fails here.
    pub fn configure(&mut self, queue: &GpuQueue, desc: FramebufferDesc) -> Result<()> {
        let fits = |framebuffer: &Option<Framebuffer>| {
            framebuffer.as_ref().is_some_and(|framebuffer| framebuffer.desc == desc)
        };
        if is_empty(desc.output) || fits(&self.framebuffer) {
            self.replacement = None;
        } else if !fits(&self.replacement) {
            self.replacement = Some(Framebuffer::new(queue.device(), desc)?);
        }
        if let Some(swapchain) = &mut self.swapchain {
            swapchain.is_stale |= desc.output != self.desc.output;
        }
        self.desc = desc;
        Ok(())
    }

    /// The framebuffer of this frame, or `None` while the window is minimised.
    pub fn framebuffer(&mut self, queue: &mut GpuQueue) -> Option<&mut Framebuffer> {
        if !self.framebuffer.as_ref().is_some_and(|framebuffer| framebuffer.is_started) {
            if self.is_hidden || is_empty(self.desc.output) {
                return None;
            }
            if let Some(replacement) = self.replacement.take() {
                queue.defer_delete(self.framebuffer.replace(replacement));
            }
        }
        self.framebuffer.as_mut()
    }

    /// Ends the frame that has been resolved.
    pub fn present(&mut self, queue: &mut GpuQueue) -> Result<()> {
        match (&mut self.swapchain, &self.presented) {
            (Some(swapchain), Some(frame)) if !self.is_hidden && !is_empty(self.desc.output) => {
                swapchain.present(queue, frame, self.desc.output)
            }
            _ => queue.submit(SubmissionKind::Present(None)),
        }
    }

    pub fn screenshot(&mut self, queue: &mut GpuQueue) -> Result<&Screenshot> {
        let frame =
            self.presented.as_ref().ok_or_else(|| Error::Invalid("no frame has been presented".into()))?;
        let screenshot = match self.screenshot.take() {
            Some(screenshot) => screenshot,
            None => download(queue, frame)?,
        };
        Ok(self.screenshot.insert(screenshot))
    }

    /// The framebuffer, and the image that is to be filled from it and presented. There are none while the window is minimised.
    pub fn finish(&mut self, queue: &mut GpuQueue) -> Result<Option<(&mut Framebuffer, &GpuImage)>> {
        let Some(extent) = self.framebuffer(queue).map(|framebuffer| framebuffer.desc.output) else {
            return Ok(None);
        };
        queue.record()?;
        if self.presented.as_ref().is_none_or(|frame| frame.extent() != extent) {
            use vk::ImageUsageFlags as Usage;
            let usage = Usage::TRANSFER_DST | Usage::TRANSFER_SRC | Usage::COLOR_ATTACHMENT;
            let desc = ImageDesc::new(extent, Framebuffer::COLOR_FORMAT, usage);
            let frame = GpuImage::new(
                queue.device(),
                ImageDesc { view_format: Framebuffer::ENCODED_FORMAT, ..desc },
            )?;
            queue.defer_delete(self.presented.replace(frame));
        }
        self.screenshot = None;
        Ok(self.framebuffer.as_mut().zip(self.presented.as_ref()))
    }
}

fn is_empty(size: vk::Extent2D) -> bool {
    size.width == 0 || size.height == 0
}

/// Waits for the first level of an image.
pub fn download(queue: &mut GpuQueue, frame: &GpuImage) -> Result<Screenshot> {
    let vk::Extent2D { width, height } = frame.extent();
    let mut buffer = Buffer::for_download(queue.device(), 4 * width as usize * height as usize)?;
    let commands = queue.record()?;
    commands.download_image(frame.prepare(commands, 0, Access::COPY_FROM), &buffer);
    commands.barrier(Access::COPY_TO, Access::HOST_READ);
    if let Err(error) = queue.submit_and_wait() {
        queue.defer_delete(buffer);
        return Err(error);
    }
    Ok(Screenshot { width, height, rgba: buffer.mapped()?.to_vec() })
}
