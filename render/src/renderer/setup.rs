//! Starting a renderer, and the size and quality of its frames.

use std::ops::RangeInclusive;
use std::sync::Arc;

use ash::vk::Extent2D;
use raw_window_handle::{HasDisplayHandle, HasWindowHandle};

use super::Renderer;
use crate::error::require;
use crate::frame::{FrameRecorder, RenderResources};
use crate::gpu::{Device, GpuQueue, VulkanInstance, WindowSurface};
use crate::instance_store::InstanceStore;
use crate::mesh_store::MeshStore;
use crate::shader_store::ShaderStore;
use crate::target::{Framebuffer, FramebufferDesc, RenderTarget};
use crate::texture_store::TextureStore;
use crate::{Error, Mirror, Options, ValidationLog};

/// What [`Renderer::set_render_scale`] takes. Another version may allow more.
pub const RENDER_SCALES: RangeInclusive<f32> = 0.25..=2.0;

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
        let device = Device::new(VulkanInstance::new(&[], options.validation, None)?, None, options, None)?;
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
        let surface = WindowSurface::new(window, options.validation, None)?;
        let device = Device::new(surface.instance.clone(), Some(&surface), options, None)?;
        Self::new(&device, Some(surface), Extent2D { width, height }, options)
    }

    pub(super) fn new(
        device: &Arc<Device>,
        surface: Option<WindowSurface>,
        size: Extent2D,
        options: &Options,
    ) -> Result<Self, Error> {
        let mut queue = GpuQueue::new(device)?;
        let target = RenderTarget::new(&queue, size, surface, options)?;
        let mut resources = RenderResources {
            meshes: MeshStore::default(),
            textures: TextureStore::new(&mut queue)?,
            instances: InstanceStore::new(device),
            lines: Vec::new(),
            overlay: Vec::new(),
            shaders: ShaderStore::default(),
            effects: Vec::new(),
            bloom: 0.0,
            seconds: 0.0,
        };
        let frame = FrameRecorder::new(&queue, &mut resources.textures)?;
        Ok(Self {
            queue,
            frame,
            resources,
            target,
            #[cfg(feature = "vr")]
            headset: None,
        })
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

    /// Draws frames for two eyes, each of this width and height, or for one again with `None`. What this frame has drawn so far is dropped.
    ///
    /// Each camera for the frame must then have [eyes](crate::Camera::eyes). Both are drawn in one pass, and share their culling and
    /// their shadows. A window or a screenshot keeps its size, and shows the [mirror](Self::set_mirror) under the overlay.
    ///
    /// # Errors
    /// As [`resize`](Self::resize), and [`Error::Invalid`] if a side is 0, or the adapter is a lavapipe older than Mesa 25.
    pub fn set_stereo(&mut self, eye_size: Option<(u32, u32)>) -> Result<(), Error> {
        require!(
            eye_size.is_none() || self.queue.device().adapter.has_stereo,
            "this software driver cannot draw in stereo: use a GPU, or Mesa 25"
        );
        self.target.set_stereo(&mut self.queue, eye_size.map(|(width, height)| Extent2D { width, height }))
    }

    /// Chooses what a window or a screenshot shows of a stereo frame.
    pub fn set_mirror(&mut self, mirror: Mirror) {
        self.target.mirror = mirror;
    }

    /// Says whether the window is out of sight. Drawing and presenting then show nothing and do not wait, and the size stays.
    pub fn set_hidden(&mut self, hidden: bool) {
        self.target.is_hidden = hidden;
    }

    /// Changes [`Options::vsync`], from the next present.
    pub fn set_vsync(&mut self, on: bool) {
        self.target.set_vsync(on);
    }

    /// Changes [`Options::multisampling`], from the next frame that has not been drawn to.
    ///
    /// # Errors
    /// [`Error::OutOfMemory`] if there is no room for the new frames, and [`Error::Invalid`] if they are more
    /// than the adapter gives one image. The setting then stays as it was.
    pub fn set_multisampling(&mut self, on: bool) -> Result<(), Error> {
        let mut desc = self.target.desc();
        desc.attachments.samples = Framebuffer::attachments(on, false).samples;
        self.target.configure(&self.queue, desc)
    }

    /// Makes light that is too bright for the screen glow around its source. `strength` is the share of it that does, from 0, where
    /// it starts, to 1. Turning it on or off applies from the next frame that has not been drawn to.
    ///
    /// # Errors
    /// [`Error::Invalid`] if it is out of that range, and otherwise as [`set_multisampling`](Self::set_multisampling).
    pub fn set_bloom(&mut self, strength: f32) -> Result<(), Error> {
        require!((0.0..=1.0).contains(&strength), "the bloom's strength {strength} is not between 0 and 1");
        let mut desc = self.target.desc();
        desc.attachments.excess = Framebuffer::attachments(false, strength > 0.0).excess;
        self.target.configure(&self.queue, desc).map(|()| self.resources.bloom = strength)
    }

    /// Draws the world at this multiple of the frame's size and stretches it to fit, from the next frame that has not been drawn to.
    /// It starts at 1. Viewports, the overlay and screenshots keep the frame's own pixels.
    ///
    /// # Errors
    /// [`Error::Invalid`] if it is not within [`RENDER_SCALES`], and otherwise as [`resize`](Self::resize).
    pub fn set_render_scale(&mut self, scale: f32) -> Result<(), Error> {
        require!(RENDER_SCALES.contains(&scale), "the render scale {scale} is not between 0.25 and 2");
        self.target.configure(&self.queue, FramebufferDesc { scale, ..self.target.desc() })
    }
}
