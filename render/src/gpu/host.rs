//! Another library that must have a say in starting Vulkan, as an OpenXR runtime does.

use ash::prelude::VkResult;
use ash::vk;

use super::VulkanInstance;
use crate::error::Result;

/// Each outer error is the host's own.
pub trait VulkanHost {
    /// # Safety
    /// As for `vkCreateInstance`.
    unsafe fn create_instance(
        &self,
        entry: &ash::Entry,
        info: &vk::InstanceCreateInfo<'_>,
    ) -> Result<VkResult<ash::Instance>>;

    /// The only one that will do.
    fn adapter(&self, instance: &VulkanInstance) -> Result<vk::PhysicalDevice>;

    /// # Safety
    /// As for `vkCreateDevice`.
    unsafe fn create_device(
        &self,
        instance: &VulkanInstance,
        adapter: vk::PhysicalDevice,
        info: &vk::DeviceCreateInfo<'_>,
    ) -> Result<VkResult<ash::Device>>;
}
