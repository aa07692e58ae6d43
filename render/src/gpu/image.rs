//! Two-dimensional images, each with its memory and view, and the transfers between them.

use std::cell::Cell;
use std::ops::Range;
use std::sync::Arc;

use ash::vk;
use gpu_allocator::MemoryLocation;

use super::memory::GpuAllocation;
use super::{Access, Buffer, CommandBuffer, Device, Owned, VkResultExt};
use crate::error::{Result, require};

#[derive(Clone, Copy)]
pub struct ImageDesc {
    pub extent: vk::Extent2D,
    pub format: vk::Format,
    pub usage: vk::ImageUsageFlags,
    pub samples: vk::SampleCountFlags,
    pub levels: u32,
    /// With `Some`, it is an array image.
    pub layers: Option<u32>,
    /// Whether each six layers are the faces of a cube map.
    pub is_cube: bool,
    /// Of its view, which may read and write the same bytes in another way.
    pub view_format: vk::Format,
}

/// It remembers the last use of each level, so that it can make its own barriers.
pub struct GpuImage {
    view: Owned<vk::ImageView>,
    raw: Owned<vk::Image>,
    _memory: GpuAllocation,
    desc: ImageDesc,
    last_uses: Vec<Cell<Access>>,
}

/// One mip level of an image, which may be a swapchain's.
#[derive(Clone, Copy)]
pub struct MipLevel {
    pub image: vk::Image,
    pub aspect: vk::ImageAspectFlags,
    pub index: u32,
    pub first_layer: u32,
    pub layer_count: u32,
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
            is_cube: false,
            view_format: format,
        }
    }

    /// The same, with every mip level down to one texel.
    pub fn with_mipmaps(self) -> Self {
        Self { levels: u32::BITS - self.extent.width.max(self.extent.height).leading_zeros(), ..self }
    }

    fn aspect(&self) -> vk::ImageAspectFlags {
        let is_depth = self.usage.contains(vk::ImageUsageFlags::DEPTH_STENCIL_ATTACHMENT);
        if is_depth { vk::ImageAspectFlags::DEPTH } else { vk::ImageAspectFlags::COLOR }
    }

    fn view(
        &self,
        raw: &Owned<vk::Image>,
        kind: vk::ImageViewType,
        levels: Range<u32>,
        layers: Range<u32>,
    ) -> Result<Owned<vk::ImageView>> {
        let range = vk::ImageSubresourceRange::default()
            .aspect_mask(self.aspect())
            .base_mip_level(levels.start)
            .level_count(levels.len() as u32)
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

    pub fn check(&self, device: &Device) -> Result<()> {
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
        let bytes = u64::from(width)
            * u64::from(height)
            * u64::from(self.samples.as_raw())
            * u64::from(self.layers.unwrap_or(1))
            * texel_bytes(self.format) as u64;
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
        let mut flags = vk::ImageCreateFlags::empty();
        if desc.view_format != desc.format {
            flags |= vk::ImageCreateFlags::MUTABLE_FORMAT;
        }
        let mut kind = desc.layers.map_or(vk::ImageViewType::TYPE_2D, |_| vk::ImageViewType::TYPE_2D_ARRAY);
        if desc.is_cube {
            flags |= vk::ImageCreateFlags::CUBE_COMPATIBLE;
            kind = vk::ImageViewType::CUBE_ARRAY;
        }
        let info = vk::ImageCreateInfo::default()
            .flags(flags)
            .image_type(vk::ImageType::TYPE_2D)
            .format(desc.format)
            .extent(desc.extent.into())
            .mip_levels(desc.levels)
            .array_layers(desc.layers.unwrap_or(1))
            .samples(desc.samples)
            .usage(desc.usage);
        // SAFETY: the size is within the limits, and the new image is bound once, to memory allocated for it.
        unsafe {
            let raw = Owned::new(device, device.create_image(&info, None).checked()?);
            let requirements = device.get_image_memory_requirements(*raw);
            let memory = GpuAllocation::new(device, requirements, MemoryLocation::GpuOnly, false)?;
            device
                .bind_image_memory(*raw, memory.allocation.memory(), memory.allocation.offset())
                .checked()?;
            let view = desc.view(&raw, kind, 0..desc.levels, 0..desc.layers.unwrap_or(1))?;
            Ok(Self {
                view,
                raw,
                _memory: memory,
                desc,
                last_uses: vec![Cell::new(Access::NONE); desc.levels as usize],
            })
        }
    }

    pub fn view(&self) -> vk::ImageView {
        *self.view
    }

    /// A new view of it as an array.
    pub fn array_view(&self) -> Result<Owned<vk::ImageView>> {
        self.desc.view(&self.raw, vk::ImageViewType::TYPE_2D_ARRAY, 0..1, 0..1)
    }

    /// A new view of one level of one layer, to draw on.
    pub fn layer_view(&self, level: u32, layer: u32) -> Result<Owned<vk::ImageView>> {
        self.desc.view(&self.raw, vk::ImageViewType::TYPE_2D, level..level + 1, layer..layer + 1)
    }

    pub fn extent(&self) -> vk::Extent2D {
        self.desc.extent
    }

    pub fn desc(&self) -> &ImageDesc {
        &self.desc
    }

    /// Makes a level ready for a use, and keeps its contents.
    pub fn prepare(&self, commands: &CommandBuffer, index: u32, access: Access) -> MipLevel {
        let last = self.last_uses[index as usize].replace(access);
        if last != access || ![Access::TEXTURE, Access::COPY_FROM].contains(&access) {
            commands.transition(self.level(index), last, access);
        }
        self.level(index)
    }

    /// Makes a level ready for a use that needs none of its contents.
    pub fn discard(&self, commands: &CommandBuffer, index: u32, access: Access) -> MipLevel {
        self.last_uses[index as usize].update(Access::discarded);
        self.prepare(commands, index, access)
    }

    /// Makes every level ready for shaders to read, and returns the view.
    pub fn sampled(&self, commands: &CommandBuffer) -> vk::ImageView {
        (0..self.desc.levels).for_each(|index| _ = self.prepare(commands, index, Access::TEXTURE));
        self.view()
    }

    /// Fills each further level from the one before, and leaves all ready for shaders to read.
    pub fn build_mipmaps(&self, commands: &CommandBuffer) {
        for index in 1..self.desc.levels {
            commands.blit(
                self.prepare(commands, index - 1, Access::COPY_FROM),
                self.discard(commands, index, Access::COPY_TO),
            );
        }
        self.sampled(commands);
    }

    fn level(&self, index: u32) -> MipLevel {
        let vk::Extent2D { width, height } = self.desc.extent;
        let extent = vk::Extent2D { width: (width >> index).max(1), height: (height >> index).max(1) };
        MipLevel {
            image: *self.raw,
            aspect: self.desc.aspect(),
            index,
            first_layer: 0,
            layer_count: self.desc.layers.unwrap_or(1),
            extent,
            format: self.desc.format,
        }
    }
}

impl MipLevel {
    /// All of an image that has one level and one layer of colour, and that another library owns.
    pub fn external(image: vk::Image, extent: vk::Extent2D, format: vk::Format) -> Self {
        Self {
            image,
            aspect: vk::ImageAspectFlags::COLOR,
            index: 0,
            first_layer: 0,
            layer_count: 1,
            extent,
            format,
        }
    }

    /// One of its layers.
    pub fn layer(self, layer: u32) -> Self {
        Self { first_layer: layer, layer_count: 1, ..self }
    }

    fn layers(self) -> vk::ImageSubresourceLayers {
        vk::ImageSubresourceLayers::default()
            .aspect_mask(self.aspect)
            .mip_level(self.index)
            .base_array_layer(self.first_layer)
            .layer_count(self.layer_count)
    }

    /// The size of its texels, tightly packed.
    fn bytes(self) -> usize {
        texel_bytes(self.format) * self.extent.width as usize * self.extent.height as usize
    }

    fn as_buffer_region(self) -> vk::BufferImageCopy {
        vk::BufferImageCopy::default().image_subresource(self.layers()).image_extent(self.extent.into())
    }
}

fn texel_bytes(format: vk::Format) -> usize {
    match format {
        vk::Format::R8_UNORM => 1,
        vk::Format::R16G16B16A16_SFLOAT | vk::Format::R32G32_SFLOAT => 8,
        _ => 4,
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

    /// Fills areas of a mip level, which do not overlap. `pixels` has those of each in turn, tightly packed.
    pub fn upload_areas(&mut self, pixels: &[u8], areas: &[vk::Rect2D], to: MipLevel) -> Result<()> {
        let staged = self.staging.write([pixels])?;
        let (mut regions, mut start) = (Vec::with_capacity(areas.len()), 0);
        for &vk::Rect2D { offset: vk::Offset2D { x, y }, extent } in areas {
            assert!(x >= 0 && x as u32 + extent.width <= to.extent.width);
            assert!(y >= 0 && y as u32 + extent.height <= to.extent.height);
            let region = to.as_buffer_region().buffer_offset(staged.offset + start as u64);
            regions.push(region.image_offset(vk::Offset3D { x, y, z: 0 }).image_extent(extent.into()));
            start += MipLevel { extent, ..to }.bytes();
        }
        assert!(start > 0 && start == pixels.len());
        // SAFETY: each area is within the level, and the staged bytes cover them all and last as long as these commands.
        unsafe {
            self.device.cmd_copy_buffer_to_image(self.raw, staged.buffer, to.image, DESTINATION, &regions)
        };
        Ok(())
    }

    /// Fills a level of a colour image with zeros.
    pub fn clear_image(&self, to: MipLevel) {
        let range = vk::ImageSubresourceRange::default()
            .aspect_mask(to.aspect)
            .base_mip_level(to.index)
            .level_count(1)
            .layer_count(to.layer_count);
        // SAFETY: the range is the level's own.
        unsafe {
            self.device.cmd_clear_color_image(self.raw, to.image, DESTINATION, &Default::default(), &[range])
        };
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
        // SAFETY: the region is the whole of both levels, and the callers' formats have texels of one size.
        unsafe { self.device.cmd_copy_image(self.raw, from.image, SOURCE, to.image, DESTINATION, &regions) };
    }

    /// Scales one mip level onto another, filtering in linear light.
    pub fn blit(&self, from: MipLevel, to: MipLevel) {
        self.blit_area((from, from.extent.into()), (to, to.extent.into()));
    }

    /// The same for an area of each, which must lie within it.
    pub fn blit_area(
        &self,
        (from, source): (MipLevel, vk::Rect2D),
        (to, destination): (MipLevel, vk::Rect2D),
    ) {
        let corners = |level: MipLevel, vk::Rect2D { offset: vk::Offset2D { x, y }, extent }| {
            let (right, bottom) = (x + extent.width as i32, y + extent.height as i32);
            assert!(
                x.min(y) >= 0 && right as u32 <= level.extent.width && bottom as u32 <= level.extent.height
            );
            [vk::Offset3D { x, y, z: 0 }, vk::Offset3D { x: right, y: bottom, z: 1 }]
        };
        let regions = [vk::ImageBlit {
            src_subresource: from.layers(),
            src_offsets: corners(from, source),
            dst_subresource: to.layers(),
            dst_offsets: corners(to, destination),
        }];
        let filter =
            if source.extent == destination.extent { vk::Filter::NEAREST } else { vk::Filter::LINEAR };
        // SAFETY: each area is within its level, and Vulkan requires that the formats in use can be blitted.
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
