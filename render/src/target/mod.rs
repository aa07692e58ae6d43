//! Where frames go.
//!
//! Draws land on a canvas, usually multisampled. Presenting resolves it into a plain image, which is kept for
//! read-back and, if there is a window, copied to the swapchain. So both modes draw in the same way.

mod canvas;
mod shadow_maps;
mod swapchain;

use ash::vk;

pub use self::canvas::Canvas;
pub use self::shadow_maps::ShadowMaps;
use self::swapchain::Swapchain;
use crate::error::Result;
use crate::gpu::{Access, Attachments, Buffer, Image, ImageDesc, Purpose, Queue, Surface};
use crate::{Error, Options, Screenshot};

pub struct Target {
    /// As last set. It is zero while the window is minimised.
    size: vk::Extent2D,
    pub attachments: Attachments,
    canvas: Option<Canvas>,
    /// Replaces the canvas at the start of the next frame.
    resized: Option<Canvas>,
    presented: Option<Image>,
    /// The pixels of `presented`, once they have been asked for.
    screenshot: Option<Screenshot>,
    swapchain: Option<Swapchain>,
}

impl Target {
    pub fn new(
        queue: &Queue,
        size: vk::Extent2D,
        surface: Option<Surface>,
        options: &Options,
    ) -> Result<Self> {
        let swapchain =
            surface.map(|surface| Swapchain::new(queue.device(), surface, options.vsync)).transpose()?;
        let attachments = Canvas::attachments(options.multisampling);
        let mut target = Self {
            size,
            attachments,
            canvas: None,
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

    pub fn size(&self) -> vk::Extent2D {
        self.size
    }

    /// The new canvas is made at once, so that a size that cannot be had is refused here.
    pub fn resize(&mut self, queue: &Queue, size: vk::Extent2D) -> Result<()> {
        let fits = |canvas: &Option<Canvas>| canvas.as_ref().is_some_and(|canvas| canvas.extent() == size);
        if is_empty(size) || fits(&self.canvas) {
            self.resized = None;
        } else if !fits(&self.resized) {
            self.resized = Some(Canvas::new(queue.device(), size, self.attachments)?);
        }
        if let Some(swapchain) = &mut self.swapchain {
            swapchain.is_stale |= size != self.size;
        }
        self.size = size;
        Ok(())
    }

    /// Starts again on a canvas of another kind, in place of one that the GPU has finished with.
    pub fn set_attachments(&mut self, queue: &Queue, attachments: Attachments) -> Result<()> {
        let canvas = (!is_empty(self.size)).then(|| Canvas::new(queue.device(), self.size, attachments));
        (self.canvas, self.resized, self.attachments) = (canvas.transpose()?, None, attachments);
        Ok(())
    }

    /// The canvas of this frame, or `None` while the window is minimised.
    pub fn canvas(&mut self, queue: &mut Queue) -> Option<&mut Canvas> {
        if !self.canvas.as_ref().is_some_and(Canvas::is_started) {
            if is_empty(self.size) {
                return None;
            }
            if let Some(resized) = self.resized.take() {
                queue.retire(self.canvas.replace(resized));
            }
        }
        self.canvas.as_mut()
    }

    /// Ends the frame that has been resolved.
    pub fn present(&mut self, queue: &mut Queue) -> Result<()> {
        match (&mut self.swapchain, &self.presented) {
            (Some(swapchain), Some(frame)) if !is_empty(self.size) => {
                swapchain.present(queue, frame, self.size)
            }
            _ => queue.submit(Purpose::Present(None)),
        }
    }

    pub fn screenshot(&mut self, queue: &mut Queue) -> Result<&Screenshot> {
        let frame =
            self.presented.as_ref().ok_or_else(|| Error::Invalid("no frame has been presented".into()))?;
        let screenshot = match self.screenshot.take() {
            Some(screenshot) => screenshot,
            None => download(queue, frame)?,
        };
        Ok(self.screenshot.insert(screenshot))
    }

    /// Makes the canvas the presented frame, which is left in [`Access::COPY_FROM`]. There is none while
    /// the window is minimised.
    pub fn resolve(&mut self, queue: &mut Queue) -> Result<Option<&Image>> {
        let Some(extent) = self.canvas(queue).map(|canvas| canvas.extent()) else { return Ok(None) };
        queue.record()?;
        if self.presented.as_ref().is_none_or(|frame| frame.extent() != extent) {
            use vk::ImageUsageFlags as Usage;
            let usage = Usage::TRANSFER_DST | Usage::TRANSFER_SRC | Usage::COLOR_ATTACHMENT;
            let frame = Image::new(queue.device(), ImageDesc::new(extent, Canvas::COLOR_FORMAT, usage))?;
            queue.retire(self.presented.replace(frame));
        }
        if let (Some(canvas), Some(frame)) = (&mut self.canvas, &self.presented) {
            let commands = queue.record()?;
            commands.transition(frame.level(0), Access::COPY_FROM.discarded(), Access::COPY_TO);
            canvas.finish(commands, frame.level(0));
            commands.transition(frame.level(0), Access::COPY_TO, Access::COPY_FROM);
            self.screenshot = None;
        }
        Ok(self.presented.as_ref())
    }
}

fn is_empty(size: vk::Extent2D) -> bool {
    size.width == 0 || size.height == 0
}

fn download(queue: &mut Queue, frame: &Image) -> Result<Screenshot> {
    let vk::Extent2D { width, height } = frame.extent();
    let mut buffer = Buffer::for_download(queue.device(), 4 * width as usize * height as usize)?;
    let commands = queue.record()?;
    commands.download_image(frame.level(0), &buffer);
    commands.barrier(Access::COPY_TO, Access::HOST_READ);
    if let Err(error) = queue.drain() {
        queue.retire(buffer);
        return Err(error);
    }
    Ok(Screenshot { width, height, rgba: buffer.mapped()?.to_vec() })
}
