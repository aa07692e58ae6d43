//! The render target.
//!
//! Draws go to a framebuffer, usually multisampled. Presenting resolves it into a plain image, which is kept
//! for read-back and, if there is a window, copied to the swapchain. So both modes draw in the same way.

mod framebuffer;
mod shadow_maps;
mod swapchain;

use ash::vk;

pub use self::framebuffer::Framebuffer;
pub use self::shadow_maps::ShadowMaps;
use self::swapchain::Swapchain;
use crate::error::Result;
use crate::gpu::{
    Access, AttachmentFormats, Buffer, GpuImage, GpuQueue, ImageDesc, SubmissionKind, WindowSurface,
};
use crate::{Error, Options, Screenshot};

pub struct RenderTarget {
    /// As last set. It is zero while the window is minimised.
    size: vk::Extent2D,
    pub is_hidden: bool,
    pub attachments: AttachmentFormats,
    framebuffer: Option<Framebuffer>,
    /// Replaces the framebuffer at the start of the next frame.
    resized: Option<Framebuffer>,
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
        let attachments = Framebuffer::attachments(options.multisampling);
        let mut target = Self {
            size,
            is_hidden: false,
            attachments,
            framebuffer: None,
            resized: None,
            presented: None,
            screenshot: None,
            swapchain,
        };
        target.resize(queue, size)?;
        Ok(target)
    }

    pub fn has_window(&self) -> bool {
        self.swapchain.is_some()
    }

    pub fn set_vsync(&mut self, on: bool) {
        self.swapchain.iter_mut().for_each(|swapchain| swapchain.set_vsync(on));
    }

    pub fn size(&self) -> vk::Extent2D {
        self.size
    }

    /// The new framebuffer is made at once, so that a size that cannot be allocated fails here.
    pub fn resize(&mut self, queue: &GpuQueue, size: vk::Extent2D) -> Result<()> {
        let fits = |framebuffer: &Option<Framebuffer>| {
            framebuffer.as_ref().is_some_and(|framebuffer| framebuffer.extent() == size)
        };
        if is_empty(size) || fits(&self.framebuffer) {
            self.resized = None;
        } else if !fits(&self.resized) {
            self.resized = Some(Framebuffer::new(queue.device(), size, self.attachments)?);
        }
        if let Some(swapchain) = &mut self.swapchain {
            swapchain.is_stale |= size != self.size;
        }
        self.size = size;
        Ok(())
    }

    /// Replaces the framebuffer with one of other formats. The GPU must have finished with the old one.
    pub fn set_attachments(&mut self, queue: &GpuQueue, attachments: AttachmentFormats) -> Result<()> {
        let framebuffer =
            (!is_empty(self.size)).then(|| Framebuffer::new(queue.device(), self.size, attachments));
        (self.framebuffer, self.resized, self.attachments) = (framebuffer.transpose()?, None, attachments);
        Ok(())
    }

    /// The framebuffer of this frame, or `None` while the window is minimised.
    pub fn framebuffer(&mut self, queue: &mut GpuQueue) -> Option<&mut Framebuffer> {
        if !self.framebuffer.as_ref().is_some_and(Framebuffer::is_started) {
            if self.is_hidden || is_empty(self.size) {
                return None;
            }
            if let Some(resized) = self.resized.take() {
                queue.defer_delete(self.framebuffer.replace(resized));
            }
        }
        self.framebuffer.as_mut()
    }

    /// Ends the frame that has been resolved.
    pub fn present(&mut self, queue: &mut GpuQueue) -> Result<()> {
        match (&mut self.swapchain, &self.presented) {
            (Some(swapchain), Some(frame)) if !self.is_hidden && !is_empty(self.size) => {
                swapchain.present(queue, frame, self.size)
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

    /// Resolves the framebuffer into the presented image, which is left in [`Access::COPY_FROM`]. There is none
    /// while the window is minimised.
    pub fn resolve(&mut self, queue: &mut GpuQueue) -> Result<Option<&GpuImage>> {
        let Some(extent) = self.framebuffer(queue).map(|framebuffer| framebuffer.extent()) else {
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
        if let (Some(framebuffer), Some(frame)) = (&mut self.framebuffer, &self.presented) {
            let commands = queue.record()?;
            commands.transition(frame.level(0), Access::COPY_FROM.discarded(), Access::COPY_TO);
            framebuffer.finish(commands, frame.level(0));
            commands.transition(frame.level(0), Access::COPY_TO, Access::COPY_FROM);
            self.screenshot = None;
        }
        Ok(self.presented.as_ref())
    }
}

fn is_empty(size: vk::Extent2D) -> bool {
    size.width == 0 || size.height == 0
}

fn download(queue: &mut GpuQueue, frame: &GpuImage) -> Result<Screenshot> {
    let vk::Extent2D { width, height } = frame.extent();
    let mut buffer = Buffer::for_download(queue.device(), 4 * width as usize * height as usize)?;
    let commands = queue.record()?;
    commands.download_image(frame.level(0), &buffer);
    commands.barrier(Access::COPY_TO, Access::HOST_READ);
    if let Err(error) = queue.submit_and_wait() {
        queue.defer_delete(buffer);
        return Err(error);
    }
    Ok(Screenshot { width, height, rgba: buffer.mapped()?.to_vec() })
}
