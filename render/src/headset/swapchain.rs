//! The runtime's images, to which a finished picture is copied.

use ash::vk::{self, Handle};
use openxr as xr;

use crate::Error;
use crate::error::Result;
use crate::gpu::{Access, GpuImage, GpuQueue, MipLevel};

const FORMATS: [vk::Format; 2] = [vk::Format::R8G8B8A8_SRGB, vk::Format::B8G8R8A8_SRGB];

pub(super) struct HeadsetSwapchain {
    raw: xr::Swapchain<xr::Vulkan>,
    images: Vec<MipLevel>,
    pub extent: vk::Extent2D,
}

impl HeadsetSwapchain {
    pub fn new(session: &xr::Session<xr::Vulkan>, extent: vk::Extent2D) -> Result<Self> {
        let offered = session.enumerate_swapchain_formats()?;
        let format = FORMATS
            .into_iter()
            .find(|format| offered.contains(&format.as_raw().cast_unsigned()))
            .ok_or_else(|| {
                Error::Headset(
                    "the OpenXR runtime takes no 8-bit sRGB images: make another runtime active".into(),
                )
            })?;
        let raw = session.create_swapchain(&xr::SwapchainCreateInfo {
            create_flags: xr::SwapchainCreateFlags::EMPTY,
            usage_flags: xr::SwapchainUsageFlags::COLOR_ATTACHMENT | xr::SwapchainUsageFlags::TRANSFER_DST,
            format: format.as_raw().cast_unsigned(),
            sample_count: 1,
            width: extent.width,
            height: extent.height,
            face_count: 1,
            array_size: 1,
            mip_count: 1,
        })?;
        let level = |image| MipLevel::external(vk::Image::from_raw(image), extent, format);
        Ok(Self { images: raw.enumerate_images()?.into_iter().map(level).collect(), raw, extent })
    }

    /// Records the copy. [`release`](Self::release) must follow its submission.
    pub fn fill(&mut self, queue: &mut GpuQueue, picture: &GpuImage) -> Result<()> {
        let commands = queue.record()?;
        let image = self.images[self.raw.acquire_image()? as usize];
        self.raw.wait_image(xr::Duration::INFINITE)?;
        // The runtime gives and takes it as a colour attachment.
        commands.transition(image, Access::EXTERNAL.discarded(), Access::COPY_TO);
        commands.blit(picture.prepare(commands, 0, Access::COPY_FROM), image);
        commands.transition(image, Access::COPY_TO, Access::EXTERNAL);
        Ok(())
    }

    pub fn release(&mut self) -> Result<()> {
        Ok(self.raw.release_image()?)
    }

    pub fn sub_image(&self) -> xr::SwapchainSubImage<'_, xr::Vulkan> {
        let extent = xr::Extent2Di { width: self.extent.width as i32, height: self.extent.height as i32 };
        xr::SwapchainSubImage::new()
            .swapchain(&self.raw)
            .image_rect(xr::Rect2Di { offset: Default::default(), extent })
    }
}
