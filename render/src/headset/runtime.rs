//! Finding the OpenXR loader, a runtime and a headset, and starting Vulkan through them.

use std::fmt;
use std::sync::OnceLock;

use ash::prelude::VkResult;
use ash::vk::{self, Handle};
use openxr as xr;

use crate::Error;
use crate::error::Result;
use crate::gpu::{VulkanHost, VulkanInstance};

const INSTALL_LOADER: &str = if cfg!(windows) {
    "put Khronos's openxr_loader.dll beside the program"
} else {
    "install it (on Debian or Ubuntu, `apt install libopenxr-loader1`)"
};

/// A headset that is ready to be drawn to, by [`Renderer::for_headset`](crate::Renderer::for_headset). A process can have one at a time.
pub struct Headset {
    pub(super) instance: xr::Instance,
    pub(super) system: xr::SystemId,
    pub(super) name: String,
}

impl Headset {
    /// Asks the active OpenXR runtime for its headset. The runtime may show the name of the `application` to the player.
    ///
    /// # Errors
    /// [`Error::Headset`], which says what to install or plug in.
    pub fn find(application: &str) -> Result<Self> {
        let no_runtime = |cause| {
            Error::Headset(format!(
                "no OpenXR runtime answered ({cause}): install one, such as SteamVR, Meta Quest Link or Monado, make it the active runtime, and start it"
            ))
        };
        let entry = load()?;
        let offered = entry.enumerate_extensions().map_err(no_runtime)?;
        if !offered.khr_vulkan_enable2 {
            return Err(Error::Headset(
                "the active OpenXR runtime lacks XR_KHR_vulkan_enable2: update it, or make another active"
                    .into(),
            ));
        }
        let mut extensions = xr::ExtensionSet::default();
        (extensions.khr_vulkan_enable2, extensions.ext_local_floor) = (true, offered.ext_local_floor);
        let name = application.split('\0').next().filter(|name| !name.is_empty()).unwrap_or("b3d");
        let application_name = &name[..name.floor_char_boundary(xr::sys::MAX_APPLICATION_NAME_SIZE - 1)];
        let info = xr::ApplicationInfo { application_name, engine_name: "b3d", ..Default::default() };
        let instance = entry.create_instance(&info, &extensions, &[], &()).map_err(no_runtime)?;

        let system = instance.system(xr::FormFactor::HEAD_MOUNTED_DISPLAY).map_err(|cause| {
            Error::Headset(format!(
                "the OpenXR runtime has no headset ({cause}): plug one in, and switch it on"
            ))
        })?;
        // A session is refused until this has been asked.
        instance.graphics_requirements::<xr::Vulkan>(system)?;
        Ok(Self { name: instance.system_properties(system)?.system_name, instance, system })
    }
}

impl fmt::Debug for Headset {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Headset").field("name", &self.name).finish_non_exhaustive()
    }
}

/// Opens the loader, which then stays open for the life of the process.
fn load() -> Result<&'static xr::Entry> {
    static ENTRY: OnceLock<xr::Entry> = OnceLock::new();
    if let Some(entry) = ENTRY.get() {
        return Ok(entry);
    }
    // SAFETY: this is the system's OpenXR loader, and the one that is kept is never closed.
    let entry = unsafe { xr::Entry::load(&()) }
        .map_err(|_| Error::Headset(format!("the OpenXR loader could not be opened: {INSTALL_LOADER}")))?;
    Ok(ENTRY.get_or_init(|| entry))
}

fn loader_function(entry: &ash::Entry) -> xr::sys::platform::VkGetInstanceProcAddr {
    // SAFETY: both are declarations of `vkGetInstanceProcAddr`.
    unsafe { std::mem::transmute(entry.static_fn().get_instance_proc_addr) }
}

impl VulkanHost for Headset {
    unsafe fn create_instance(
        &self,
        entry: &ash::Entry,
        info: &vk::InstanceCreateInfo<'_>,
    ) -> Result<VkResult<ash::Instance>> {
        // SAFETY: the caller guarantees `info`, and the instance is made with this loader.
        unsafe {
            let made = self.instance.create_vulkan_instance(
                self.system,
                loader_function(entry),
                std::ptr::from_ref(info).cast(),
            )?;
            Ok(made
                .map(|raw| ash::Instance::load(entry.static_fn(), vk::Instance::from_raw(raw as u64)))
                .map_err(vk::Result::from_raw))
        }
    }

    fn adapter(&self, instance: &VulkanInstance) -> Result<vk::PhysicalDevice> {
        // SAFETY: the instance is alive.
        let raw = unsafe {
            self.instance.vulkan_graphics_device(self.system, instance.raw.handle().as_raw() as _)
        }?;
        Ok(vk::PhysicalDevice::from_raw(raw as u64))
    }

    unsafe fn create_device(
        &self,
        instance: &VulkanInstance,
        adapter: vk::PhysicalDevice,
        info: &vk::DeviceCreateInfo<'_>,
    ) -> Result<VkResult<ash::Device>> {
        // SAFETY: the caller guarantees `info` and the adapter, and the device is made on this instance.
        unsafe {
            let made = self.instance.create_vulkan_device(
                self.system,
                loader_function(instance.entry),
                adapter.as_raw() as _,
                std::ptr::from_ref(info).cast(),
            )?;
            Ok(made
                .map(|raw| ash::Device::load(instance.raw.fp_v1_0(), vk::Device::from_raw(raw as u64)))
                .map_err(vk::Result::from_raw))
        }
    }
}
