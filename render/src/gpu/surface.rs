//! The Vulkan surface of a window.

use std::any::Any;
use std::sync::Arc;

use ash::{khr, vk};
use raw_window_handle::{HasDisplayHandle, HasWindowHandle};

use super::{VulkanHost, VulkanInstance};
use crate::Error;
use crate::error::Result;

pub struct WindowSurface {
    pub raw: vk::SurfaceKHR,
    pub functions: khr::surface::Instance,
    pub instance: Arc<VulkanInstance>,
    _window: Arc<dyn Any + Send + Sync>,
}

impl WindowSurface {
    /// Makes the surface, on a new instance that has the extensions for its kind of window.
    pub fn new<W>(window: Arc<W>, validation: bool, host: Option<&dyn VulkanHost>) -> Result<Self>
    where
        W: HasWindowHandle + HasDisplayHandle + Send + Sync + 'static,
    {
        let display = window.display_handle().map_err(window_error)?.as_raw();
        let handle = window.window_handle().map_err(window_error)?.as_raw();
        let extensions = ash_window::enumerate_required_extensions(display)
            .map_err(|_| window_error("Vulkan does not support its window system"))?;
        let instance = VulkanInstance::new(extensions, validation, host)?;
        // SAFETY: the extensions are enabled, and the surface keeps the window and the instance alive.
        let raw = unsafe { ash_window::create_surface(instance.entry, &instance.raw, display, handle, None) }
            .map_err(window_error)?;
        let functions = khr::surface::Instance::new(instance.entry, &instance.raw);
        Ok(Self { raw, functions, instance, _window: window })
    }
}

impl Drop for WindowSurface {
    fn drop(&mut self) {
        // SAFETY: the swapchain owns this surface, and destroys its own objects first.
        unsafe { self.functions.destroy_surface(self.raw, None) };
    }
}

fn window_error(cause: impl ToString) -> Error {
    Error::Window(cause.to_string())
}
