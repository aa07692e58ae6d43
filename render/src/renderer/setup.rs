//! Starting a renderer, and the size and quality of its frames.

use std::sync::Arc;

use ash::vk::Extent2D;
use raw_window_handle::{HasDisplayHandle, HasWindowHandle};

use super::Renderer;
use crate::error::require;
use crate::frame::{FrameRecorder, RenderResources};
use crate::gpu::{Device, GpuQueue, VulkanInstance, WindowSurface};
use crate::instance_store::InstanceStore;
use crate::mesh_store::MeshStore;
use crate::target::{Framebuffer, RenderTarget};
use crate::texture_store::TextureStore;
use crate::{Error, Options, ValidationLog};

/// # Starting, and settings
impl Renderer {
    /// Starts a renderer whose frames, of `width` by `height` pixels, are only read back. It needs no display.
    ///
    /// # Errors
    /// - [`Error::NoLoader`], [`Error::NoDriver`] or [`Error::NoValidationLayer`] if the machine lacks that
    ///   part of Vulkan.
    /// - [`Error::Invalid`] if a side is 0 or past the adapter's limit, or no adapter matches
    ///   [`Options::adapter`].
    /// - [`Error::OutOfMemory`] if there is no room for frames of this size.
    pub fn offscreen(width: u32, height: u32, options: &Options) -> Result<Self, Error> {
        require!(width > 0 && height > 0, "the size {width}×{height} is empty");
        let device = Device::new(VulkanInstance::new(&[], options.validation)?, None, options)?;
        Self::new(&device, None, Extent2D { width, height }, options)
    }

    /// Starts a renderer that presents to `window`, whose client area measures `width` by `height` pixels.
    ///
    /// Any window of [`raw_window_handle`] will do, such as winit's. The renderer keeps it alive.
    ///
    /// # Errors
    /// [`Error::Window`] if Vulkan cannot draw to this window, and otherwise as
    /// [`offscreen`](Self::offscreen), except that a side may be 0.
    pub fn for_window<W>(window: Arc<W>, width: u32, height: u32, options: &Options) -> Result<Self, Error>
    where
        W: HasWindowHandle + HasDisplayHandle + Send + Sync + 'static,
    {
        let surface = WindowSurface::new(window, options.validation)?;
        let device = Device::new(surface.instance.clone(), Some(&surface), options)?;
        Self::new(&device, Some(surface), Extent2D { width, height }, options)
    }

    fn new(
        device: &Arc<Device>,
        surface: Option<WindowSurface>,
        size: Extent2D,
        options: &Options,
    ) -> Result<Self, Error> {
        let mut queue = GpuQueue::new(device)?;
        let target = RenderTarget::new(&queue, size, surface, options)?;
        let resources = RenderResources {
            meshes: MeshStore::default(),
            textures: TextureStore::new(&mut queue)?,
            instances: InstanceStore::new(device),
            lines: Vec::new(),
            overlay: Vec::new(),
        };
        let frame = FrameRecorder::new(&queue, &resources.textures, target.attachments)?;
        Ok(Self { queue, frame, resources, target })
    }

    /// The name of the GPU or software driver in use.
    pub fn adapter_name(&self) -> &str {
        &self.queue.device().adapter.name
    }

    /// Whether the adapter is a driver that draws on the CPU.
    pub fn is_software(&self) -> bool {
        self.queue.device().adapter.kind == ash::vk::PhysicalDeviceType::CPU
    }

    /// The validation layer's messages. There are none unless [`Options::validation`] is on.
    pub fn validation_log(&self) -> ValidationLog {
        ValidationLog::clone(&self.queue.device().instance.log)
    }

    /// The width and height of frames, in pixels, as last set.
    pub fn size(&self) -> (u32, u32) {
        let Extent2D { width, height } = self.target.size();
        (width, height)
    }

    /// Sets the size of frames, from the next one that has not been drawn to. Call it whenever the window's
    /// size changes.
    ///
    /// A zero stands for a minimised window: drawing and presenting then show nothing and do not wait.
    ///
    /// # Errors
    /// [`Error::Invalid`] if a side is past the adapter's limit, and [`Error::OutOfMemory`] if there is no
    /// room for such frames. The size then stays as it was.
    pub fn resize(&mut self, width: u32, height: u32) -> Result<(), Error> {
        self.target.resize(&self.queue, Extent2D { width, height })
    }

    /// Says whether the window is out of sight. Drawing and presenting then show nothing and do not wait, and the size stays.
    pub fn set_hidden(&mut self, hidden: bool) {
        self.target.is_hidden = hidden;
    }

    /// Changes [`Options::vsync`], from the next present.
    pub fn set_vsync(&mut self, on: bool) {
        self.target.set_vsync(on);
    }

    /// Changes [`Options::multisampling`]. A change waits for the GPU, and loses what has been drawn since the
    /// last [`present`](Self::present).
    ///
    /// # Errors
    /// [`Error::OutOfMemory`] if there is no room for the new frames, and [`Error::Invalid`] if they are more
    /// than the adapter gives one image. The setting then stays as it was.
    pub fn set_multisampling(&mut self, on: bool) -> Result<(), Error> {
        let attachments = Framebuffer::attachments(on);
        if attachments.samples != self.target.attachments.samples {
            self.queue.submit_and_wait()?;
            let frame = FrameRecorder::new(&self.queue, &self.resources.textures, attachments)?;
            self.target.set_attachments(&self.queue, attachments)?;
            self.frame = frame;
        }
        Ok(())
    }
}
