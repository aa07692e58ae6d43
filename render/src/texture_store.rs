//! The store of textures and their samplers.

use std::collections::HashMap;
use std::sync::Arc;

use ash::vk;
use slotmap::{DefaultKey, SlotMap};

use crate::error::{Result, require};
use crate::gpu::{
    Access, CommandBuffer, DescriptorAllocator, DescriptorBinding, DescriptorSet, Device, GpuImage, GpuQueue,
    ImageDesc, Owned, VkResultExt,
};
use crate::material::MAP_COUNT;
use crate::{Filter, Sampler, Texture, TextureId, TextureKind, Wrap, mipmaps};

/// More anisotropy costs time for little visible gain.
const MAX_ANISOTROPY: f32 = 8.0;

/// The textures of a material's maps. `None` is white.
type MapTextures = [Option<TextureId>; MAP_COUNT];

struct StoredTexture {
    image: GpuImage,
    sampler: vk::Sampler,
    kind: TextureKind,
    levels: u32,
}

pub struct TextureStore {
    /// Group 2, in `material.wgsl`.
    pub descriptors: DescriptorAllocator,
    textures: SlotMap<DefaultKey, StoredTexture>,
    white: DefaultKey,
    samplers: HashMap<Sampler, Owned<vk::Sampler>>,
    sets: HashMap<MapTextures, DescriptorSet>,
    /// Whether some of `sets` may name removed textures.
    has_removed: bool,
}

impl TextureStore {
    pub fn new(queue: &mut GpuQueue) -> Result<Self> {
        const KINDS: [[vk::DescriptorType; 2]; MAP_COUNT] =
            [[vk::DescriptorType::SAMPLED_IMAGE, vk::DescriptorType::SAMPLER]; MAP_COUNT];
        let descriptors =
            DescriptorAllocator::new(queue.device(), KINDS.as_flattened(), vk::ShaderStageFlags::FRAGMENT)?;

        let mut store = Self {
            descriptors,
            textures: SlotMap::new(),
            white: DefaultKey::default(),
            samplers: HashMap::new(),
            sets: HashMap::new(),
            has_removed: false,
        };
        let sampler = Sampler::new(Wrap::Clamp, Wrap::Clamp, Filter::Nearest);
        store.white = store
            .add(queue, Texture { kind: TextureKind::Data, ..Texture::new(1, 1, &[255; 4], sampler) })?
            .0;
        Ok(store)
    }

    pub fn contains(&self, id: TextureId) -> bool {
        self.textures.contains_key(id.0)
    }

    /// A texture's image and sampler, or white ones if it is absent or has been removed.
    pub fn bindings(&self, id: Option<TextureId>) -> [DescriptorBinding; 2] {
        let texture = id.and_then(|id| self.textures.get(id.0)).unwrap_or(&self.textures[self.white]);
        [DescriptorBinding::texture(texture.image.view()), DescriptorBinding::sampler(texture.sampler)]
    }

    /// The set that binds a material's maps, none of which has been removed.
    pub fn maps(&mut self, textures: MapTextures) -> Result<vk::DescriptorSet> {
        if let Some(set) = self.sets.get(&textures) {
            return Ok(set.raw);
        }
        let set = self.descriptors.create(textures.map(|id| self.bindings(id)).as_flattened())?;
        Ok(self.sets.entry(textures).or_insert(set).raw)
    }

    /// Frees the sets that name removed textures, in one sweep however many were removed.
    pub fn free_stale_sets(&mut self, queue: &mut GpuQueue) {
        if std::mem::take(&mut self.has_removed) {
            let is_stale =
                |ids: &MapTextures| ids.iter().flatten().any(|&id| !self.textures.contains_key(id.0));
            self.sets.extract_if(|ids, _| is_stale(ids)).for_each(|(_, set)| queue.defer_delete(set));
        }
    }

    /// Fails for a texture that has been removed.
    pub fn check(&self, id: Option<TextureId>) -> Result<()> {
        require!(id.is_none_or(|id| self.textures.contains_key(id.0)), "the texture does not exist");
        Ok(())
    }

    pub fn add(&mut self, queue: &mut GpuQueue, texture: Texture<'_>) -> Result<TextureId> {
        let Texture { width, height, rgba, sampler, kind } = texture;
        check_length(vk::Extent2D { width, height }, rgba)?;
        use vk::ImageUsageFlags as Usage;
        let usage = Usage::SAMPLED | Usage::TRANSFER_DST | Usage::TRANSFER_SRC;
        let levels = sampler.mip_filter.map_or(1, |_| u32::BITS - width.max(height).leading_zeros());
        let format =
            if kind == TextureKind::Data { vk::Format::R8G8B8A8_UNORM } else { vk::Format::R8G8B8A8_SRGB };
        let desc = ImageDesc { levels, ..ImageDesc::new(vk::Extent2D { width, height }, format, usage) };
        let image = GpuImage::new(queue.device(), desc)?;
        let sampler = self.sampler(queue.device(), sampler)?;
        let texture = StoredTexture { image, sampler, kind, levels };
        if let Err(error) = texture.upload(queue.record_upload()?, Access::NONE, rgba) {
            queue.defer_delete(texture);
            return Err(error);
        }
        Ok(TextureId(self.textures.insert(texture)))
    }

    pub fn update(&mut self, queue: &mut GpuQueue, id: TextureId, rgba: &[u8]) -> Result<()> {
        self.check(Some(id))?;
        let texture = &self.textures[id.0];
        check_length(texture.image.extent(), rgba)?;
        texture.upload(queue.record_upload()?, Access::TEXTURE, rgba)
    }

    pub fn remove(&mut self, queue: &mut GpuQueue, id: TextureId) -> Result<()> {
        self.check(Some(id))?;
        queue.defer_delete(self.textures.remove(id.0));
        self.has_removed = true;
        Ok(())
    }

    fn sampler(&mut self, device: &Arc<Device>, sampler: Sampler) -> Result<vk::Sampler> {
        if let Some(made) = self.samplers.get(&sampler) {
            return Ok(**made);
        }
        let address_mode = |wrap| match wrap {
            Wrap::Repeat => vk::SamplerAddressMode::REPEAT,
            Wrap::Mirror => vk::SamplerAddressMode::MIRRORED_REPEAT,
            Wrap::Clamp => vk::SamplerAddressMode::CLAMP_TO_EDGE,
        };
        let filter = |filter| match filter {
            Filter::Linear => vk::Filter::LINEAR,
            Filter::Nearest => vk::Filter::NEAREST,
        };
        let mipmap_mode = match sampler.mip_filter {
            Some(Filter::Linear) => vk::SamplerMipmapMode::LINEAR,
            Some(Filter::Nearest) | None => vk::SamplerMipmapMode::NEAREST,
        };
        let is_smooth = [sampler.mag_filter, sampler.min_filter] == [Filter::Linear; 2];
        let adapter = &device.adapter;
        let info = vk::SamplerCreateInfo::default()
            .mag_filter(filter(sampler.mag_filter))
            .min_filter(filter(sampler.min_filter))
            .mipmap_mode(mipmap_mode)
            .address_mode_u(address_mode(sampler.wrap_u))
            .address_mode_v(address_mode(sampler.wrap_v))
            .anisotropy_enable(adapter.has_anisotropy && is_smooth)
            .max_anisotropy(MAX_ANISOTROPY.min(adapter.limits.max_sampler_anisotropy))
            .max_lod(vk::LOD_CLAMP_NONE);
        // SAFETY: the sampler is new, and anisotropy is asked for only where it is enabled.
        let made = unsafe { Owned::new(device, device.create_sampler(&info, None).checked()?) };
        Ok(**self.samplers.entry(sampler).or_insert(made))
    }
}

fn check_length(vk::Extent2D { width, height }: vk::Extent2D, rgba: &[u8]) -> Result<()> {
    let (needed, given) = (4 * u128::from(width) * u128::from(height), rgba.len());
    require!(needed == given as u128, "a {width}×{height} texture needs {needed} bytes, not {given}");
    Ok(())
}

impl StoredTexture {
    /// Fills every level. `before` is their last use.
    fn upload(&self, commands: &mut CommandBuffer, before: Access, rgba: &[u8]) -> Result<()> {
        let Self { image, levels, .. } = self;
        let mut fill = |index: u32, texels: &[u8]| {
            commands.transition(image.level(index), before, Access::COPY_TO);
            // A level that is left as it was can still be sampled.
            let outcome = commands.upload_image(texels, image.level(index));
            commands.transition(image.level(index), Access::COPY_TO, Access::TEXTURE);
            outcome
        };
        if self.kind == TextureKind::Sprite {
            // A blit cannot weight colours by their alpha.
            let vk::Extent2D { width, height } = image.extent();
            let mut mipmaps = (0..*levels).zip(mipmaps::alpha_weighted(width, height, rgba));
            return mipmaps.try_for_each(|(index, texels)| fill(index, texels.as_flattened()));
        }
        fill(0, rgba)?;
        for index in 1..*levels {
            let (larger, smaller) = (image.level(index - 1), image.level(index));
            commands.transition(larger, Access::TEXTURE, Access::COPY_FROM);
            commands.transition(smaller, before, Access::COPY_TO);
            commands.blit(larger, smaller);
            commands.transition(larger, Access::COPY_FROM, Access::TEXTURE);
            commands.transition(smaller, Access::COPY_TO, Access::TEXTURE);
        }
        Ok(())
    }
}
