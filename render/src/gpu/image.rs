//! Two-dimensional images, each with its memory and view, and the transfers between them.

use std::ops::Range;
use std::sync::Arc;

use ash::vk;
use gpu_allocator::MemoryLocation;

use super::memory::GpuAllocation;
use super::{Access, Buffer, CommandBuffer, Device, Owned, VkResultExt};
use crate::error::{Result, require};

/// No format in use has more than four bytes a sample.
const SAMPLE_BYTES: u64 = 4;

#[derive(Clone, Copy)]
pub struct ImageDesc {
    pub extent: vk::Extent2D,
    pub format: vk::Format,
    pub usage: vk::ImageUsageFlags,
    pub samples: vk::SampleCountFlags,
    pub levels: u32,
    /// With `Some`, it is an array image.
    pub layers: Option<u32>,
    /// Of its view, which may read and write the same bytes in another way.
    pub view_format: vk::Format,
}

pub struct GpuImage {
    view: Owned<vk::ImageView>,
    raw: Owned<vk::Image>,
    _memory: GpuAllocation,
    desc: ImageDesc,
}

/// One mip level of an image, which may be a swapchain's.
#[derive(Clone, Copy)]
pub struct MipLevel {
    pub image: vk::Image,
    pub aspect: vk::ImageAspectFlags,
    pub index: u32,
    pub extent: vk::Extent2D,
    pub format: vk::Format,
}

impl ImageDesc {
    /// An image with one sample and one level.
    pub fn new(extent: vk::Extent2D, format: vk::Format, usage: vk::ImageUsageFlags) -> Self {
        Self {
            extent,
            format,
            usage,
            samples: vk::SampleCountFlags::TYPE_1,
            levels: 1,
            layers: None,
            view_format: format,
        }
    }

    fn aspect(&self) -> vk::ImageAspectFlags {
        let is_depth = self.usage.contains(vk::ImageUsageFlags::DEPTH_STENCIL_ATTACHMENT);
        if is_depth { vk::ImageAspectFlags::DEPTH } else { vk::ImageAspectFlags::COLOR }
    }

    fn view(
        &self,
        raw: &Owned<vk::Image>,
        kind: vk::ImageViewType,
        layers: Range<u32>,
    ) -> Result<Owned<vk::ImageView>> {
        let range = vk::ImageSubresourceRange::default()
            .aspect_mask(self.aspect())
            .level_count(self.levels)
            .base_array_layer(layers.start)
            .layer_count(layers.len() as u32);
        let info = vk::ImageViewCreateInfo::default()
            .image(**raw)
            .view_type(kind)
            .format(self.view_format)
            .subresource_range(range);
        // SAFETY: the image has memory and these layers, and the view is new.
        Ok(unsafe { Owned::new(raw.device(), raw.device().create_image_view(&info, None).checked()?) })
    }

    fn check(&self, device: &Device) -> Result<()> {
        let vk::Extent2D { width, height } = self.extent;
        let limits = &device.adapter.limits;
        let limit = limits
            .max_image_dimension2_d
            .min(limits.max_framebuffer_width)
            .min(limits.max_framebuffer_height);
        require!(
            (1..=limit).contains(&width) && (1..=limit).contains(&height),
            "the size {width}×{height} is not between 1 and this adapter's limit of {limit} pixels a side"
        );
        let bytes = u64::from(width) * u64::from(height) * u64::from(self.samples.as_raw()) * SAMPLE_BYTES;
        require!(
            bytes < device.adapter.max_allocation,
            "the size {width}×{height} needs {} MiB, which is more than this adapter gives one image",
            bytes >> 20
        );
        Ok(())
    }
}

impl GpuImage {
    pub fn new(device: &Arc<Device>, desc: ImageDesc) -> Result<Self> {
        desc.check(device)?;
        let flags = if desc.view_format == desc.format {
            vk::ImageCreateFlags::empty()
        } else {
            vk::ImageCreateFlags::MUTABLE_FORMAT
        };
        let info = vk::ImageCreateInfo::default()
            .flags(flags)
            .image_type(vk::ImageType::TYPE_2D)
            .format(desc.format)
            .extent(desc.extent.into())
            .mip_levels(desc.levels)
            .array_layers(desc.layers.unwrap_or(1))
            .samples(desc.samples)
            .usage(desc.usage);
        let kind = desc.layers.map_or(vk::ImageViewType::TYPE_2D, |_| vk::ImageViewType::TYPE_2D_ARRAY);
        // SAFETY: the size is within the limits, and the new image is bound once, to memory allocated for it.
        unsafe {
            let raw = Owned::new(device, device.create_image(&info, None).checked()?);
            let requirements = device.get_image_memory_requirements(*raw);
            let memory = GpuAllocation::new(device, requirements, MemoryLocation::GpuOnly, false)?;
            device
                .bind_image_memory(*raw, memory.allocation.memory(), memory.allocation.offset())
                .checked()?;
            let view = desc.view(&raw, kind, 0..desc.layers.unwrap_or(1))?;
            Ok(Self { view, raw, _memory: memory, desc })
        }
    }

    pub fn view(&self) -> vk::ImageView {
        *self.view
    }

    /// A new view of one layer of an array, to draw on.
    pub fn layer_view(&self, layer: u32) -> Result<Owned<vk::ImageView>> {
        self.desc.view(&self.raw, vk::ImageViewType::TYPE_2D, layer..layer + 1)
    }

    pub fn extent(&self) -> vk::Extent2D {
        self.desc.extent
    }

    pub fn level(&self, index: u32) -> MipLevel {
        let vk::Extent2D { width, height } = self.desc.extent;
        let extent = vk::Extent2D { width: (width >> index).max(1), height: (height >> index).max(1) };
        MipLevel { image: *self.raw, aspect: self.desc.aspect(), index, extent, format: self.desc.format }
    }
}

impl MipLevel {
    fn layers(self) -> vk::ImageSubresourceLayers {
        vk::ImageSubresourceLayers::default().aspect_mask(self.aspect).mip_level(self.index).layer_count(1)
    }

    fn corners(self) -> [vk::Offset3D; 2] {
        [
            vk::Offset3D::default(),
            vk::Offset3D { x: self.extent.width as i32, y: self.extent.height as i32, z: 1 },
        ]
    }

    /// The size of its texels, tightly packed.
    fn bytes(self) -> usize {
        let texel = if self.format == vk::Format::R8_UNORM { 1 } else { SAMPLE_BYTES as usize };
        texel * self.extent.width as usize * self.extent.height as usize
    }

    fn as_buffer_region(self) -> vk::BufferImageCopy {
        vk::BufferImageCopy::default().image_subresource(self.layers()).image_extent(self.extent.into())
    }
}

const SOURCE: vk::ImageLayout = Access::COPY_FROM.layout;
const DESTINATION: vk::ImageLayout = Access::COPY_TO.layout;

/// Each of these needs its source in [`Access::COPY_FROM`] and its destination in [`Access::COPY_TO`].
impl CommandBuffer {
    /// Fills a whole mip level with tightly packed `pixels`.
    pub fn upload_image(&mut self, pixels: &[u8], to: MipLevel) -> Result<()> {
        assert!(pixels.len() >= to.bytes());
        let staged = self.staging.write([pixels])?;
        let region = to.as_buffer_region().buffer_offset(staged.offset);
        // SAFETY: the staged bytes cover the level, and last as long as these commands.
        unsafe {
            self.device.cmd_copy_buffer_to_image(self.raw, staged.buffer, to.image, DESTINATION, &[region])
        };
        Ok(())
    }

    /// Copies a level to a buffer of its size.
    pub fn download_image(&self, from: MipLevel, to: &Buffer) {
        assert!(to.size() >= from.bytes());
        let regions = [from.as_buffer_region()];
        // SAFETY: the buffer holds the whole level.
        unsafe { self.device.cmd_copy_image_to_buffer(self.raw, from.image, SOURCE, to.raw(), &regions) };
    }

    /// Copies the bytes of a level to another of the same size, whose format may differ.
    pub fn copy(&self, from: MipLevel, to: MipLevel) {
        let regions = [vk::ImageCopy::default()
            .src_subresource(from.layers())
            .dst_subresource(to.layers())
            .extent(from.extent.into())];
        // SAFETY: the region is the whole of both levels, and all colour formats in use have four bytes a texel.
        unsafe { self.device.cmd_copy_image(self.raw, from.image, SOURCE, to.image, DESTINATION, &regions) };
    }

    /// Scales one mip level onto another, filtering in linear light.
    pub fn blit(&self, from: MipLevel, to: MipLevel) {
        let regions = [vk::ImageBlit {
            src_subresource: from.layers(),
            src_offsets: from.corners(),
            dst_subresource: to.layers(),
            dst_offsets: to.corners(),
        }];
        let filter = if from.extent == to.extent { vk::Filter::NEAREST } else { vk::Filter::LINEAR };
        // SAFETY: each region is its whole level, and Vulkan requires that 8-bit formats can be blitted.
        unsafe {
            self.device.cmd_blit_image(self.raw, from.image, SOURCE, to.image, DESTINATION, &regions, filter)
        };
    }

    /// Averages the samples of a level into another of the same size and format.
    pub fn resolve(&self, from: MipLevel, to: MipLevel) {
        let regions = [vk::ImageResolve::default()
            .src_subresource(from.layers())
            .dst_subresource(to.layers())
            .extent(from.extent.into())];
        // SAFETY: the region is the whole of both levels.
        unsafe {
            self.device.cmd_resolve_image(self.raw, from.image, SOURCE, to.image, DESTINATION, &regions)
        };
    }
}
