//! The choice of GPU.

use std::cmp::Reverse;

use ash::{khr, vk};

use super::instance::{has_extension, loader_lock};
use super::{VulkanInstance, WindowSurface};
use crate::Error;
use crate::error::Result;

/// A GPU or software driver that can run the renderer.
pub struct Adapter {
    pub raw: vk::PhysicalDevice,
    pub name: String,
    pub kind: vk::PhysicalDeviceType,
    pub limits: vk::PhysicalDeviceLimits,
    /// The largest single allocation, in bytes.
    pub max_allocation: u64,
    pub queue_family: u32,
    /// The valid bits of a timestamp; 0 if the queue has no timer.
    pub timestamp_bits: u32,
    /// False for a software driver, where it is slow and blurs even magnified textures.
    pub has_anisotropy: bool,
    /// Whether it is built on another API, as MoltenVK is.
    pub is_portability_subset: bool,
    /// Lavapipe runs both sides of every branch of a shader, and compiles one only when it first draws.
    pub is_lavapipe: bool,
    pub has_wireframe: bool,
    /// Lavapipe in Mesa 22.3 draws the clipped triangles of both eyes on one layer. That in Mesa 25, which has Vulkan 1.4, does not.
    pub has_stereo: bool,
    local_bytes: u64,
}

impl Adapter {
    /// The most powerful adapter that is `wanted`, and can present to `surface` if there is one.
    pub fn choose(
        instance: &VulkanInstance,
        surface: Option<&WindowSurface>,
        wanted: Option<&str>,
    ) -> Result<Self> {
        let _lock = loader_lock();
        // SAFETY: the instance is alive. A failure means that no driver has a device.
        let found = unsafe { instance.raw.enumerate_physical_devices() }.unwrap_or_default();
        let mut usable = Vec::new();
        let mut rejections = Vec::new();
        for raw in found {
            match Self::describe(&instance.raw, raw, surface) {
                Ok(adapter) => usable.push(adapter),
                Err(reason) => rejections.push(reason),
            }
        }
        if usable.is_empty() {
            let reason =
                if rejections.is_empty() { "none has a device".into() } else { rejections.join("; ") };
            return Err(Error::NoDriver(reason));
        }
        usable.sort_by_key(|adapter| rank(adapter.kind, adapter.local_bytes));
        let names: Vec<_> = usable.iter().map(|adapter| adapter.name.as_str()).collect();
        let wanted = wanted.unwrap_or_default();
        let index = find(&names, wanted).ok_or_else(|| {
            let listed = names.iter().enumerate().map(|(index, name)| format!("{index}: {name}"));
            let listed = listed.chain(rejections).collect::<Vec<_>>().join("; ");
            Error::Invalid(format!("no adapter matches {wanted:?} ({listed})"))
        })?;
        Ok(usable.swap_remove(index))
    }

    /// Describes an adapter, or says why it is unsuitable.
    pub fn describe(
        instance: &ash::Instance,
        raw: vk::PhysicalDevice,
        surface: Option<&WindowSurface>,
    ) -> Result<Self, String> {
        // SAFETY: `raw` came from this instance.
        let (properties, features, memory, families, extensions) = unsafe {
            (
                instance.get_physical_device_properties(raw),
                instance.get_physical_device_features(raw),
                instance.get_physical_device_memory_properties(raw),
                instance.get_physical_device_queue_family_properties(raw),
                instance.enumerate_device_extension_properties(raw).unwrap_or_default(),
            )
        };
        let name = properties.device_name_as_c_str().unwrap_or_default().to_string_lossy().into_owned();
        let version = properties.api_version;
        if version < vk::API_VERSION_1_3 {
            let (major, minor) = (vk::api_version_major(version), vk::api_version_minor(version));
            return Err(format!("{name} has only Vulkan {major}.{minor}"));
        }

        let limits = &properties.limits;
        if limits.max_uniform_buffer_range < 64 << 10 || limits.max_per_stage_descriptor_storage_buffers < 8 {
            return Err(format!("{name} gives shaders too few or too small buffers"));
        }

        if features.draw_indirect_first_instance == vk::FALSE {
            return Err(format!("{name} cannot offset the instances of an indirect draw"));
        }
        if features.image_cube_array == vk::FALSE {
            return Err(format!("{name} has no arrays of cube maps"));
        }

        let presents = |family| {
            surface.is_none_or(|surface| {
                // SAFETY: the adapter and the surface share an instance, and the family is the adapter's.
                let support = unsafe {
                    surface.functions.get_physical_device_surface_support(raw, family, surface.raw)
                };
                support == Ok(true) && has_extension(&extensions, khr::swapchain::NAME)
            })
        };
        let work = vk::QueueFlags::GRAPHICS | vk::QueueFlags::COMPUTE;
        let (queue_family, family) = (0..)
            .zip(&families)
            .find(|(index, family)| family.queue_flags.contains(work) && presents(*index))
            .ok_or_else(|| format!("{name} has no queue that can draw to this target"))?;

        let mut allocation = vk::PhysicalDeviceMaintenance3Properties::default();
        let mut query = vk::PhysicalDeviceProperties2::default().push_next(&mut allocation);
        // SAFETY: the adapter has Vulkan 1.3, which includes this query.
        unsafe { instance.get_physical_device_properties2(raw, &mut query) };
        let heaps = memory.memory_heaps_as_slice().iter();
        let local_heaps = heaps.filter(|heap| heap.flags.contains(vk::MemoryHeapFlags::DEVICE_LOCAL));

        let is_lavapipe = name.starts_with("llvmpipe");
        Ok(Self {
            raw,
            is_lavapipe,
            has_stereo: !is_lavapipe || vk::api_version_minor(version) >= 4,
            has_wireframe: features.fill_mode_non_solid == vk::TRUE,
            name,
            kind: properties.device_type,
            limits: properties.limits,
            max_allocation: allocation.max_memory_allocation_size,
            queue_family,
            timestamp_bits: family.timestamp_valid_bits,
            has_anisotropy: features.sampler_anisotropy == vk::TRUE
                && properties.device_type != vk::PhysicalDeviceType::CPU,
            is_portability_subset: has_extension(&extensions, khr::portability_subset::NAME),
            local_bytes: local_heaps.map(|heap| heap.size).sum(),
        })
    }
}

/// A single digit is an index into the list, and anything else a part of a name, such as "3080".
fn find(names: &[&str], wanted: &str) -> Option<usize> {
    let wanted = wanted.trim().to_lowercase();
    match wanted.parse() {
        Ok(index) if wanted.len() == 1 => (index < names.len()).then_some(index),
        _ => names.iter().position(|name| name.to_lowercase().contains(&wanted)),
    }
}

/// Lower is better: first by kind, then by memory.
fn rank(kind: vk::PhysicalDeviceType, local_bytes: u64) -> (u8, Reverse<u64>) {
    let order = match kind {
        vk::PhysicalDeviceType::DISCRETE_GPU => 0,
        vk::PhysicalDeviceType::INTEGRATED_GPU => 1,
        vk::PhysicalDeviceType::VIRTUAL_GPU => 2,
        vk::PhysicalDeviceType::CPU => 4,
        _ => 3,
    };
    (order, Reverse(local_bytes))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_adapter_is_found_by_its_place_or_a_part_of_its_name() {
        let found =
            ["", "1", "2", "LLVM", "3080", "radeon"].map(|it| find(&["GeForce 3080", "llvmpipe"], it));
        assert_eq!(found, [Some(0), Some(1), None, Some(1), Some(0), None]);
    }

    #[test]
    fn a_graphics_card_beats_shared_memory_and_software() {
        use vk::PhysicalDeviceType as Kind;
        let best_first =
            [(Kind::DISCRETE_GPU, 16), (Kind::DISCRETE_GPU, 4), (Kind::INTEGRATED_GPU, 32), (Kind::CPU, 64)];
        assert!(best_first.map(|(kind, gib)| rank(kind, gib << 30)).is_sorted());
    }
}
