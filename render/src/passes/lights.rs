//! Uploads a camera's lights, and binds them with their shadow maps for the surface shaders.

use ash::vk;

use crate::error::Result;
use crate::gpu::{
    Buffer, DescriptorAllocator, DescriptorBinding, GpuQueue, Owned, ScratchBuffer, VkResultExt,
};
use crate::plan::{LOCAL_LIGHT_BYTES, LightPlan};
use crate::target::ShadowMaps;

/// What else the surface shaders read, each ready for them.
pub struct LightImages {
    pub environments: vk::ImageView,
    pub occlusion: vk::ImageView,
    pub backdrop: vk::ImageView,
    pub backdrop_depth: vk::ImageView,
    pub linear_sampler: vk::Sampler,
}

pub struct LightPass {
    pub sun_maps: ShadowMaps,
    pub local_maps: ShadowMaps,
    /// Group 3, in `lights.wgsl`.
    pub descriptors: DescriptorAllocator,
    local: Buffer,
    clusters: ScratchBuffer,
    sampler: Owned<vk::Sampler>,
}

impl LightPass {
    pub fn new(queue: &GpuQueue) -> Result<Self> {
        use vk::DescriptorType as Kind;
        let kinds = &[
            Kind::UNIFORM_BUFFER,
            Kind::UNIFORM_BUFFER,
            Kind::STORAGE_BUFFER,
            Kind::SAMPLED_IMAGE,
            Kind::SAMPLED_IMAGE,
            Kind::SAMPLER,
            Kind::SAMPLED_IMAGE,
            Kind::SAMPLED_IMAGE,
            Kind::SAMPLED_IMAGE,
            Kind::SAMPLER,
            Kind::SAMPLED_IMAGE,
        ];
        let info = vk::SamplerCreateInfo::default()
            .mag_filter(vk::Filter::LINEAR)
            .min_filter(vk::Filter::LINEAR)
            .address_mode_u(vk::SamplerAddressMode::CLAMP_TO_EDGE)
            .address_mode_v(vk::SamplerAddressMode::CLAMP_TO_EDGE)
            .compare_enable(true)
            .compare_op(vk::CompareOp::GREATER_OR_EQUAL);
        let device = queue.device();
        Ok(Self {
            sun_maps: ShadowMaps::new(device)?,
            local_maps: ShadowMaps::new(device)?,
            descriptors: DescriptorAllocator::new(device, kinds, vk::ShaderStageFlags::FRAGMENT)?,
            local: Buffer::on_device(device, LOCAL_LIGHT_BYTES, vk::BufferUsageFlags::UNIFORM_BUFFER)?,
            clusters: ScratchBuffer::new(queue, vk::BufferUsageFlags::empty())?,
            // SAFETY: the sampler is new.
            sampler: unsafe { Owned::new(device, device.create_sampler(&info, None).checked()?) },
        })
    }

    /// The caller adds the barriers.
    pub fn upload(&mut self, queue: &mut GpuQueue, plan: &LightPlan) -> Result<()> {
        queue.record()?.upload(&self.local, &[(0, bytemuck::cast_slice(&plan.local))])?;
        self.clusters.fill(queue, &plan.clusters)
    }

    /// The set for a camera whose lights have been uploaded, and whose shadow maps have been drawn.
    pub fn bind(
        &mut self,
        queue: &mut GpuQueue,
        plan: &LightPlan,
        images: &LightImages,
    ) -> Result<vk::DescriptorSet> {
        let bindings = [
            DescriptorBinding::staged(queue.stage(&[plan.uniform])?),
            DescriptorBinding::buffer(self.local.raw(), 0, vk::WHOLE_SIZE),
            self.clusters.binding(),
            DescriptorBinding::texture(self.sun_maps.sampled(queue.record()?)),
            DescriptorBinding::texture(self.local_maps.sampled(queue.record()?)),
            DescriptorBinding::sampler(*self.sampler),
            DescriptorBinding::texture(images.environments),
            DescriptorBinding::texture(images.occlusion),
            DescriptorBinding::texture(images.backdrop),
            DescriptorBinding::sampler(images.linear_sampler),
            DescriptorBinding::texture(images.backdrop_depth),
        ];
        self.descriptors.create_transient(queue, &bindings)
    }
}
