//! The logical device, with its one queue and its allocator.

use std::sync::Arc;

use ash::{khr, vk};

use super::adapter::Adapter;
use super::instance::loader_lock;
use super::memory::GpuAllocator;
use super::pipeline_cache::PipelineCache;
use super::{VkResultExt, VulkanHost, VulkanInstance, WindowSurface};
use crate::error::Result;
use crate::{Error, Options};

/// Dereferences to ash's device, for Vulkan calls.
pub struct Device {
    // Fields drop in this order: the cache, memory, then the device, then the instance.
    pub pipeline_cache: PipelineCache,
    pub allocator: GpuAllocator,
    raw: RawDevice,
    pub instance: Arc<VulkanInstance>,
    pub adapter: Adapter,
    /// The only queue, because lavapipe and MoltenVK have no second.
    pub queue: vk::Queue,
}

struct RawDevice(ash::Device);

impl Device {
    pub fn new(
        instance: Arc<VulkanInstance>,
        surface: Option<&WindowSurface>,
        options: &Options,
        host: Option<&dyn VulkanHost>,
    ) -> Result<Arc<Self>> {
        let adapter = match host {
            Some(host) => Adapter::describe(&instance.raw, host.adapter(&instance)?, surface)
                .map_err(Error::NoDriver)?,
            None => Adapter::choose(&instance, surface, options.adapter.as_deref())?,
        };
        let raw = create(&instance, &adapter, surface.is_some(), host)?;
        let allocator =
            GpuAllocator::new(&instance.raw, &raw.0, adapter.raw, options.memory_limit.unwrap_or(u64::MAX))?;
        // SAFETY: the device was made with this queue.
        let queue = unsafe { raw.0.get_device_queue(adapter.queue_family, 0) };
        let pipeline_cache = PipelineCache::open(&raw.0, options.pipeline_cache.clone())?;
        Ok(Arc::new(Self { pipeline_cache, allocator, raw, instance, adapter, queue }))
    }

    /// Waits for all submitted work.
    pub fn wait_idle(&self) -> Result<()> {
        // SAFETY: the queue is only used through the renderer's `&mut self`, so by no other thread.
        unsafe { self.device_wait_idle() }.checked()
    }
}

impl std::ops::Deref for Device {
    type Target = ash::Device;

    fn deref(&self) -> &ash::Device {
        &self.raw.0
    }
}

impl Drop for RawDevice {
    fn drop(&mut self) {
        let _lock = loader_lock();
        // SAFETY: every object of the device keeps it alive, so all are gone.
        unsafe { self.0.destroy_device(None) };
    }
}

fn create(
    instance: &VulkanInstance,
    adapter: &Adapter,
    presents: bool,
    host: Option<&dyn VulkanHost>,
) -> Result<RawDevice> {
    let queues = [vk::DeviceQueueCreateInfo::default()
        .queue_family_index(adapter.queue_family)
        .queue_priorities(&[1.0])];
    let features = vk::PhysicalDeviceFeatures::default()
        .sampler_anisotropy(adapter.has_anisotropy)
        .image_cube_array(true)
        .draw_indirect_first_instance(true)
        .fill_mode_non_solid(adapter.has_wireframe);
    let mut features_1_1 = vk::PhysicalDeviceVulkan11Features::default().multiview(true);
    let mut features_1_3 = vk::PhysicalDeviceVulkan13Features::default()
        .dynamic_rendering(true)
        .synchronization2(true)
        .robust_image_access(true);
    let mut info = vk::DeviceCreateInfo::default()
        .queue_create_infos(&queues)
        .enabled_features(&features)
        .push_next(&mut features_1_1)
        .push_next(&mut features_1_3);

    let mut extensions = Vec::new();
    if presents {
        extensions.push(khr::swapchain::NAME.as_ptr());
    }
    // A portability adapter disables parts of Vulkan unless they are requested, so request all that it
    // supports.
    let mut portability = vk::PhysicalDevicePortabilitySubsetFeaturesKHR::default();
    if adapter.is_portability_subset {
        let mut query = vk::PhysicalDeviceFeatures2::default().push_next(&mut portability);
        // SAFETY: the adapter lists the extension that defines this structure.
        unsafe { instance.raw.get_physical_device_features2(adapter.raw, &mut query) };
        extensions.push(khr::portability_subset::NAME.as_ptr());
        info = info.push_next(&mut portability);
    }

    let info = info.enabled_extension_names(&extensions);
    let _lock = loader_lock();
    // SAFETY: the adapter has these features and extensions, and all that `info` points to is alive.
    let made = unsafe {
        match host {
            Some(host) => host.create_device(instance, adapter.raw, &info)?,
            None => instance.raw.create_device(adapter.raw, &info, None),
        }
    };
    made.checked().map(RawDevice)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Error;
    use crate::gpu::{GpuQueue, SubmissionKind};

    extern "system" fn lose(_: vk::Queue, _: u32, _: *const vk::SubmitInfo2<'_>, _: vk::Fence) -> vk::Result {
        vk::Result::ERROR_DEVICE_LOST
    }

    #[test]
    fn a_lost_device_is_an_error_from_then_on_and_nothing_waits_for_it() {
        let mut device =
            Device::new(VulkanInstance::new(&[], false, None).unwrap(), None, &Options::default(), None)
                .unwrap();
        let raw = &mut Arc::get_mut(&mut device).unwrap().raw.0;
        let failing = ash::DeviceFnV1_3 { queue_submit2: lose, ..raw.fp_v1_3().clone() };
        let (v1_0, v1_1, v1_2) = (raw.fp_v1_0().clone(), raw.fp_v1_1().clone(), raw.fp_v1_2().clone());
        *raw = ash::Device::from_parts_1_3(raw.handle(), v1_0, v1_1, v1_2, failing);

        let mut queue = GpuQueue::new(&device).unwrap();
        assert_eq!(queue.submit(SubmissionKind::Draw), Err(Error::DeviceLost));
        assert_eq!(queue.record().err(), Some(Error::DeviceLost));
        assert_eq!(queue.submit_and_wait(), Err(Error::DeviceLost));
        assert!(!queue.wait_for(0));
    }
}
