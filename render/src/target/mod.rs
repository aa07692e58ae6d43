//! The render target.
//!
//! Draws go to a framebuffer, usually multisampled. Presenting resolves it into a plain image, which is kept
//! for read-back and, if there is a window, copied to the swapchain. So both modes draw in the same way.

mod framebuffer;
mod framebuffer_pool;
mod shadow_maps;
mod stereo;
mod swapchain;

use ash::vk;

pub use self::framebuffer::{Framebuffer, FramebufferDesc, filtered};
pub use self::framebuffer_pool::FramebufferPool;
pub use self::shadow_maps::ShadowMaps;
pub use self::stereo::StereoPictures;
use self::swapchain::Swapchain;
use crate::error::Result;
use crate::gpu::{Access, Buffer, GpuImage, GpuQueue, ImageDesc, SubmissionKind, Views, WindowSurface};
use crate::{Error, Mirror, Options, Screenshot};

pub struct RenderTarget {
    /// Of the picture, as last set. It is zero while the window is minimised.
    size: vk::Extent2D,
    /// As last set. Its output is that size, or else the size of an eye.
    desc: FramebufferDesc,
    pub mirror: Mirror,
    stereo: Option<StereoPictures>,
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
            size,
            desc,
            mirror: Mirror::default(),
            stereo: None,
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

    pub fn size(&self) -> vk::Extent2D {
        self.size
    }

    pub fn is_stereo(&self) -> bool {
        self.desc.attachments.views == Views::Stereo
    }

    pub fn resize(&mut self, queue: &GpuQueue, size: vk::Extent2D) -> Result<()> {
        if !self.is_stereo() {
            self.configure(queue, FramebufferDesc { output: size, ..self.desc })?;
        } else if !is_empty(size) {
            picture_desc(size).check(queue.device())?;
        }
        self.swapchain.iter_mut().for_each(|swapchain| swapchain.is_stale |= size != self.size);
        self.size = size;
        Ok(())
    }

    /// With the size of an eye, or `None` for plain frames.
    pub fn set_stereo(&mut self, queue: &mut GpuQueue, eye: Option<vk::Extent2D>) -> Result<()> {
        let mut desc = FramebufferDesc { output: eye.unwrap_or(self.size), ..self.desc };
        desc.attachments.views = eye.map_or(Views::Mono, |_| Views::Stereo);
        if desc != self.desc {
            let pictures = eye.map(|eye| StereoPictures::new(queue.device(), eye)).transpose()?;
            self.configure(queue, desc)?;
            // Later cameras would not suit what has been drawn.
            self.framebuffer.iter_mut().for_each(|framebuffer| framebuffer.is_started = false);
            queue.defer_delete(std::mem::replace(&mut self.stereo, pictures));
        }
        Ok(())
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

        self.desc = desc;
        Ok(())
    }

    /// The framebuffer of this frame, or `None` while the window is minimised.
    pub fn framebuffer(&mut self, queue: &mut GpuQueue) -> Option<&mut Framebuffer> {
        if !self.framebuffer.as_ref().is_some_and(|framebuffer| framebuffer.is_started) {
            if !self.is_stereo() && !self.is_shown() {
                return None;
            }
            if let Some(replacement) = self.replacement.take() {
                queue.defer_delete(self.framebuffer.replace(replacement));
            }
        }
        self.framebuffer.as_mut()
    }

    fn is_shown(&self) -> bool {
        !self.is_hidden && !is_empty(self.size)
    }

    /// Ends the frame that has been resolved.
    pub fn present(&mut self, queue: &mut GpuQueue) -> Result<()> {
        let is_shown = self.is_shown();
        match (&mut self.swapchain, &self.presented) {
            (Some(swapchain), Some(frame)) if is_shown => swapchain.present(queue, frame, self.size),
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

    /// There is none while the window is minimised, unless the frame is stereo.
    pub fn finish(&mut self, queue: &mut GpuQueue) -> Result<Option<FinishedFrame<'_>>> {
        let Some(mut extent) = self.framebuffer(queue).map(|framebuffer| framebuffer.desc.output) else {
            return Ok(None);
        };
        if self.is_stereo() {
            extent = if is_empty(self.size) {
                self.presented.as_ref().map_or(extent, GpuImage::extent)
            } else {
                self.size
            };
        }
        queue.record()?;
        if self.presented.as_ref().is_none_or(|frame| frame.extent() != extent) {
            queue.defer_delete(self.presented.replace(GpuImage::new(queue.device(), picture_desc(extent))?));
        }
        self.screenshot = None;
        let (stereo, mirror) = (self.stereo.as_mut(), self.mirror);
        Ok(self
            .framebuffer
            .as_mut()
            .zip(self.presented.as_ref())
            .map(|(framebuffer, picture)| FinishedFrame { framebuffer, picture, stereo, mirror }))
    }
}

/// A framebuffer, and the images that are to be filled from it.
pub struct FinishedFrame<'a> {
    pub framebuffer: &'a mut Framebuffer,
    /// The one that is presented.
    pub picture: &'a GpuImage,
    pub stereo: Option<&'a mut StereoPictures>,
    pub mirror: Mirror,
}

fn picture_desc(extent: vk::Extent2D) -> ImageDesc {
    use vk::ImageUsageFlags as Usage;
    let usage = Usage::TRANSFER_DST | Usage::TRANSFER_SRC | Usage::COLOR_ATTACHMENT;
    ImageDesc {
        view_format: Framebuffer::ENCODED_FORMAT,
        ..ImageDesc::new(extent, Framebuffer::COLOR_FORMAT, usage)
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
