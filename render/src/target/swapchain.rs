//! The swapchain, which is rebuilt as the window changes.

use std::sync::Arc;
use std::time::Instant;

use ash::{khr, vk};

use super::{Framebuffer, is_empty};
use crate::Error;
use crate::error::Result;
use crate::gpu::{
    Access, Device, GpuImage, GpuQueue, ImageDesc, MipLevel, Owned, SUBMISSIONS_IN_FLIGHT, SubmissionKind,
    VkResultExt, WindowSurface, from_vk_result,
};

/// A hidden window may never give an image back. After this long, the frame is not shown.
const ACQUIRE_TIMEOUT_NS: u64 = 250_000_000;
/// The formats that a frame can be shown in, best first. A blit to the first few keeps its bytes as they are. The rest are those
/// of desktops with no sRGB format, such as one of depth 30 or 16.
const SRGB_FORMATS: [vk::Format; 3] =
    [vk::Format::B8G8R8A8_SRGB, vk::Format::R8G8B8A8_SRGB, vk::Format::A8B8G8R8_SRGB_PACK32];
const PLAIN_FORMATS: [vk::Format; 6] = [
    vk::Format::B8G8R8A8_UNORM,
    vk::Format::R8G8B8A8_UNORM,
    vk::Format::A2R10G10B10_UNORM_PACK32,
    vk::Format::A2B10G10R10_UNORM_PACK32,
    vk::Format::R5G6B5_UNORM_PACK16,
    vk::Format::B5G6R5_UNORM_PACK16,
];

pub struct Swapchain {
    /// Whether it must be rebuilt before its next use.
    pub is_stale: bool,
    raw: vk::SwapchainKHR,
    /// Each image has a semaphore of its own, because only acquiring an image again shows that the display
    /// has finished waiting for it.
    images: Vec<(MipLevel, Owned<vk::Semaphore>)>,
    /// One for each slot of the queue's ring.
    acquired: Vec<Owned<vk::Semaphore>>,
    format: vk::SurfaceFormatKHR,
    /// For a plain format: a copy of the frame that a blit does not decode.
    encoded: Option<GpuImage>,
    vsync: bool,
    /// The best mode that does not wait for the display.
    unpaced_mode: vk::PresentModeKHR,
    functions: khr::swapchain::Device,
    device: Arc<Device>,
    surface: WindowSurface,
}

impl Swapchain {
    pub fn new(device: &Arc<Device>, surface: WindowSurface, vsync: bool) -> Result<Self> {
        let queries = &surface.functions;
        let adapter = device.adapter.raw;
        // SAFETY: the adapter was chosen because it supports this surface.
        let (formats, modes) = unsafe {
            (
                queries.get_physical_device_surface_formats(adapter, surface.raw).checked()?,
                queries.get_physical_device_surface_present_modes(adapter, surface.raw).checked()?,
            )
        };
        let color_space = vk::ColorSpaceKHR::SRGB_NONLINEAR;
        let mut wanted = SRGB_FORMATS
            .into_iter()
            .chain(PLAIN_FORMATS)
            .map(|format| vk::SurfaceFormatKHR { format, color_space });
        let format = wanted.find(|format| formats.contains(format)).ok_or_else(|| {
            Error::Window(
                "the driver has no format for this desktop's colour depth: set that to 24 bits".into(),
            )
        })?;
        let unpaced = [vk::PresentModeKHR::MAILBOX, vk::PresentModeKHR::IMMEDIATE];
        let mode = unpaced.into_iter().find(|mode| modes.contains(mode));
        Ok(Self {
            is_stale: true,
            raw: vk::SwapchainKHR::null(),
            images: Vec::new(),
            acquired: (0..SUBMISSIONS_IN_FLIGHT).map(|_| semaphore(device)).collect::<Result<_>>()?,
            format,
            encoded: None,
            vsync,
            unpaced_mode: mode.unwrap_or(vk::PresentModeKHR::FIFO),
            functions: khr::swapchain::Device::new(&device.instance.raw, device),
            device: device.clone(),
            surface,
        })
    }

    pub fn set_vsync(&mut self, on: bool) {
        self.is_stale |= std::mem::replace(&mut self.vsync, on) != on;
    }

    /// Ends the frame and shows it. It is stretched if the window has changed since it was drawn.
    pub fn present(&mut self, queue: &mut GpuQueue, frame: &GpuImage, size: vk::Extent2D) -> Result<()> {
        let source = self.source(queue, frame)?;
        queue.record()?;
        let acquired = *self.acquired[queue.slot()];
        let start = Instant::now();
        let index = self.acquire(acquired, size);
        queue.waited += start.elapsed();
        let Some(index) = index? else { return queue.submit(SubmissionKind::Present(None)) };

        let (image, copied) = &self.images[index as usize];
        let commands = queue.record()?;
        commands.transition(*image, Access::COPY_TO.discarded(), Access::COPY_TO);
        commands.blit(source, *image);
        commands.transition(*image, Access::COPY_TO, Access::PRESENT);
        queue.submit(SubmissionKind::Present(Some((acquired, **copied))))?;

        let waits = [**copied];
        let chains = [self.raw];
        let indices = [index];
        let info =
            vk::PresentInfoKHR::default().wait_semaphores(&waits).swapchains(&chains).image_indices(&indices);
        let start = Instant::now();
        // SAFETY: the image is acquired, and the submission that signals the semaphore leaves it presentable.
        let result = unsafe { self.functions.queue_present(self.device.queue, &info) };
        queue.waited += start.elapsed();
        match result {
            Ok(is_suboptimal) => self.is_stale |= is_suboptimal,
            Err(vk::Result::ERROR_OUT_OF_DATE_KHR) => self.is_stale = true,
            Err(other) => return Err(from_vk_result(other)),
        }
        Ok(())
    }

    /// What to blit to show a frame.
    fn source(&mut self, queue: &mut GpuQueue, frame: &GpuImage) -> Result<MipLevel> {
        let level = frame.prepare(queue.record()?, 0, Access::COPY_FROM);
        if SRGB_FORMATS.contains(&self.format.format) {
            return Ok(level);
        }
        let encoded = match self.encoded.take() {
            Some(image) if image.extent() == frame.extent() => image,
            outdated => {
                queue.defer_delete(outdated);
                let usage = vk::ImageUsageFlags::TRANSFER_DST | vk::ImageUsageFlags::TRANSFER_SRC;
                GpuImage::new(
                    &self.device,
                    ImageDesc::new(frame.extent(), Framebuffer::ENCODED_FORMAT, usage),
                )?
            }
        };
        let (encoded, commands) = (self.encoded.insert(encoded), queue.record()?);
        commands.copy(level, encoded.discard(commands, 0, Access::COPY_TO));
        Ok(encoded.prepare(commands, 0, Access::COPY_FROM))
    }

    /// The index of an image to fill, or `None` if the window cannot take this frame.
    fn acquire(&mut self, signal: vk::Semaphore, size: vk::Extent2D) -> Result<Option<u32>> {
        // A window that is being dragged to a new size can outdate even a fresh swapchain, so try only twice.
        for _ in 0..2 {
            if self.is_stale && !self.rebuild(size)? {
                break;
            }
            // SAFETY: the last submission to wait for this semaphore has finished.
            match unsafe {
                self.functions.acquire_next_image(self.raw, ACQUIRE_TIMEOUT_NS, signal, vk::Fence::null())
            } {
                Ok((index, is_suboptimal)) => {
                    self.is_stale = is_suboptimal;
                    return Ok(Some(index));
                }
                Err(vk::Result::ERROR_OUT_OF_DATE_KHR) => self.is_stale = true,
                Err(vk::Result::TIMEOUT | vk::Result::NOT_READY) => break,
                Err(other) => return Err(from_vk_result(other)),
            }
        }
        Ok(None)
    }

    /// Returns false if the window has no area.
    fn rebuild(&mut self, size: vk::Extent2D) -> Result<bool> {
        self.device.wait_idle()?;
        let surface = &self.surface;
        let adapter = self.device.adapter.raw;
        // SAFETY: the adapter supports this surface.
        let limits =
            unsafe { surface.functions.get_physical_device_surface_capabilities(adapter, surface.raw) }
                .checked()?;
        let extent = choose_extent(&limits, size);
        if is_empty(extent) {
            return Ok(false);
        }
        if !limits.supported_usage_flags.contains(vk::ImageUsageFlags::TRANSFER_DST) {
            return Err(Error::Window("its images cannot be copied to".into()));
        }
        let most_images = if limits.max_image_count == 0 { u32::MAX } else { limits.max_image_count };
        // The lowest bit is opaque, where that is supported.
        let alpha = limits.supported_composite_alpha.as_raw();
        let info = vk::SwapchainCreateInfoKHR::default()
            .surface(surface.raw)
            .min_image_count(limits.min_image_count.max(3).min(most_images))
            .image_format(self.format.format)
            .image_color_space(self.format.color_space)
            .image_extent(extent)
            .image_array_layers(1)
            .image_usage(vk::ImageUsageFlags::TRANSFER_DST)
            .pre_transform(limits.current_transform)
            .composite_alpha(vk::CompositeAlphaFlagsKHR::from_raw(alpha & alpha.wrapping_neg()))
            .present_mode(if self.vsync { vk::PresentModeKHR::FIFO } else { self.unpaced_mode })
            .clipped(true)
            .old_swapchain(self.raw);
        // SAFETY: the device is idle, and the old swapchain is retired whether or not the new one is made.
        let images = unsafe {
            let made = self.functions.create_swapchain(&info, None);
            self.functions.destroy_swapchain(std::mem::take(&mut self.raw), None);
            self.raw = made.checked()?;
            self.functions.get_swapchain_images(self.raw).checked()?
        };
        let format = self.format.format;
        let level = |image| MipLevel::external(image, extent, format);
        self.images = images
            .into_iter()
            .map(|image| Ok((level(image), semaphore(&self.device)?)))
            .collect::<Result<_>>()?;
        self.is_stale = false;
        Ok(true)
    }
}

impl Drop for Swapchain {
    fn drop(&mut self) {
        // SAFETY: the renderer drops its queue first, which waits for the device.
        unsafe { self.functions.destroy_swapchain(self.raw, None) };
    }
}

/// The window's own size, unless it takes its size from the swapchain, as on Wayland.
fn choose_extent(limits: &vk::SurfaceCapabilitiesKHR, wanted: vk::Extent2D) -> vk::Extent2D {
    if limits.current_extent.width != u32::MAX {
        return limits.current_extent;
    }
    let (least, most) = (limits.min_image_extent, limits.max_image_extent);
    vk::Extent2D {
        width: wanted.width.max(least.width).min(most.width),
        height: wanted.height.max(least.height).min(most.height),
    }
}

fn semaphore(device: &Arc<Device>) -> Result<Owned<vk::Semaphore>> {
    // SAFETY: the semaphore is new.
    Ok(unsafe { Owned::new(device, device.create_semaphore(&Default::default(), None).checked()?) })
}
