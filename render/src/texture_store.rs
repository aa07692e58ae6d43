//! The store of textures and their samplers.

use std::cell::Cell;
use std::collections::HashMap;
use std::sync::Arc;

use ash::vk;
use b3d_shaders::TEXTURE_SLOTS;
use slotmap::{DefaultKey, SlotMap};

use crate::error::{Result, require};
use crate::gpu::{
    Access, CommandBuffer, DescriptorAllocator, DescriptorBinding, DescriptorSet, Device, GpuImage, GpuQueue,
    ImageDesc, Owned, VkResultExt,
};
use crate::material::MAP_COUNT;
use crate::{
    Error, Filter, MAX_TERRAIN_LAYERS, Sampler, Shader, Texture, TextureId, TextureKind, Wrap, mipmaps,
};

/// More anisotropy costs time for little visible gain.
const MAX_ANISOTROPY: f32 = 8.0;

const SLOTS: usize = MAP_COUNT + TEXTURE_SLOTS;

/// The textures of a material's maps, and then those of a program's own shader. `None` is white.
type MapTextures = [Option<TextureId>; SLOTS];

/// How many textures a terrain binds besides those.
pub const TERRAIN_SLOTS: usize = 4 + 2 * MAX_TERRAIN_LAYERS;
/// Its heights, gradients, holes and splat map, and then the colours and the normal map of each layer.
pub type TerrainTextures = [Option<TextureId>; TERRAIN_SLOTS];

/// A mesh's set has an image and a sampler for each slot. A terrain's goes on with two samplers and its own images.
const KINDS: [vk::DescriptorType; 2 * SLOTS + 2 + TERRAIN_SLOTS] = {
    let mut kinds = [vk::DescriptorType::SAMPLED_IMAGE; _];
    let mut slot = 0;
    while slot <= SLOTS {
        kinds[2 * slot + 1] = vk::DescriptorType::SAMPLER;
        slot += 1;
    }
    kinds[2 * SLOTS] = vk::DescriptorType::SAMPLER;
    kinds
};
/// The images that a terrain's shader binds, with those of the lights.
const TERRAIN_IMAGES: u32 = (SLOTS + TERRAIN_SLOTS) as u32 + 6;
// Lavapipe in Mesa 22.3 crashes in a resolve that follows a draw with more.
const _: () = assert!(TERRAIN_IMAGES <= 32);

/// Its image is ready for shaders to read, except while it is being filled.
pub struct StoredTexture {
    pub image: GpuImage,
    sampler: vk::Sampler,
    pub kind: TextureKind,
    /// Counts the changes to its texels.
    pub revision: Cell<u64>,
}

pub struct TextureStore {
    /// Group 2, in `material.wgsl`.
    pub descriptors: DescriptorAllocator,
    /// The same group with `terrain.wgsl`, unless the adapter binds too few images.
    pub terrain_descriptors: Option<DescriptorAllocator>,
    textures: SlotMap<DefaultKey, StoredTexture>,
    white: DefaultKey,
    samplers: HashMap<Sampler, Owned<vk::Sampler>>,
    sets: HashMap<MapTextures, DescriptorSet>,
    terrain_sets: HashMap<(MapTextures, TerrainTextures), DescriptorSet>,
    /// Whether some of `sets` may name removed textures.
    has_removed: bool,
}

impl TextureStore {
    pub fn new(queue: &mut GpuQueue) -> Result<Self> {
        let stages = vk::ShaderStageFlags::VERTEX | vk::ShaderStageFlags::FRAGMENT;
        let allocator = |kinds| DescriptorAllocator::new(queue.device(), kinds, stages);
        let has_terrain =
            queue.device().adapter.limits.max_per_stage_descriptor_sampled_images >= TERRAIN_IMAGES;
        let mut store = Self {
            descriptors: allocator(&KINDS[..2 * SLOTS])?,
            terrain_descriptors: has_terrain.then(|| allocator(&KINDS)).transpose()?,
            textures: SlotMap::new(),
            white: DefaultKey::default(),
            samplers: HashMap::new(),
            sets: HashMap::new(),
            terrain_sets: HashMap::new(),
            has_removed: false,
        };
        let sampler = Sampler::new(Wrap::Clamp, Wrap::Clamp, Filter::Nearest);
        store.white = store
            .add(queue, Texture { kind: TextureKind::Data, ..Texture::new(1, 1, &[255; 4], sampler) })?
            .0;
        Ok(store)
    }

    pub fn get(&self, id: TextureId) -> Option<&StoredTexture> {
        self.textures.get(id.0)
    }

    /// Fails for a texture that has been removed.
    pub fn find(&self, id: TextureId) -> Result<&StoredTexture> {
        self.get(id).ok_or_else(|| Error::Invalid("the texture does not exist".into()))
    }

    /// For a binding that has no use.
    pub fn white(&self) -> &GpuImage {
        &self.textures[self.white].image
    }

    /// A texture's image and sampler, or white ones if it is absent or has been removed.
    pub fn bindings(&self, id: Option<TextureId>) -> [DescriptorBinding; 2] {
        let texture = id.and_then(|id| self.textures.get(id.0)).unwrap_or(&self.textures[self.white]);
        [DescriptorBinding::texture(texture.image.view()), DescriptorBinding::sampler(texture.sampler)]
    }

    /// The set that binds a material's maps and a shader's textures.
    pub fn maps(
        &mut self,
        maps: [Option<TextureId>; MAP_COUNT],
        shader: Option<&Shader>,
    ) -> Result<vk::DescriptorSet> {
        let textures = self.existing(maps, shader);
        if let Some(set) = self.sets.get(&textures) {
            return Ok(set.raw);
        }
        let set = self.descriptors.create(textures.map(|id| self.bindings(id)).as_flattened())?;
        Ok(self.sets.entry(textures).or_insert(set).raw)
    }

    /// The same with a terrain's textures.
    pub fn terrain_maps(
        &mut self,
        maps: [Option<TextureId>; MAP_COUNT],
        shader: Option<&Shader>,
        terrain: TerrainTextures,
    ) -> Result<vk::DescriptorSet> {
        let key = (self.existing(maps, shader), terrain.map(|id| id.filter(|&id| self.get(id).is_some())));
        if let Some(set) = self.terrain_sets.get(&key) {
            return Ok(set.raw);
        }
        let mut bindings = Vec::from_iter(key.0.into_iter().flat_map(|id| self.bindings(id)));
        let [_, gradients, _, _, first_layer, ..] = key.1;
        bindings.extend([first_layer, gradients].map(|id| self.bindings(id)).map(|[_, sampler]| sampler));
        bindings.extend(key.1.map(|id| self.bindings(id)).map(|[image, _]| image));
        let set = self.require_terrain()?.create(&bindings)?;
        Ok(self.terrain_sets.entry(key).or_insert(set).raw)
    }

    /// Fails for an adapter that cannot draw terrain.
    pub fn require_terrain(&mut self) -> Result<&mut DescriptorAllocator> {
        let too_few = || {
            Error::Invalid(format!(
                "a terrain needs {TERRAIN_IMAGES} textures at once, and this adapter binds fewer"
            ))
        };
        self.terrain_descriptors.as_mut().ok_or_else(too_few)
    }

    fn existing(&self, maps: [Option<TextureId>; MAP_COUNT], shader: Option<&Shader>) -> MapTextures {
        let mut all = maps.into_iter().chain(shader.into_iter().flat_map(|shader| shader.textures));
        std::array::from_fn(|_| all.next()?.filter(|&id| self.get(id).is_some()))
    }

    /// Frees the sets that name removed textures, in one sweep however many were removed.
    pub fn free_stale_sets(&mut self, queue: &mut GpuQueue) {
        if std::mem::take(&mut self.has_removed) {
            let is_stale =
                |ids: &[Option<TextureId>]| ids.iter().flatten().any(|&id| !self.textures.contains_key(id.0));
            self.sets.extract_if(|ids, _| is_stale(ids)).for_each(|(_, set)| queue.defer_delete(set));
            self.terrain_sets
                .extract_if(|(maps, terrain), _| is_stale(maps) || is_stale(terrain))
                .for_each(|(_, set)| queue.defer_delete(set));
        }
    }

    /// Fails for a texture that has been removed.
    pub fn check(&self, id: Option<TextureId>) -> Result<()> {
        id.map_or(Ok(()), |id| self.find(id).map(drop))
    }

    pub fn add(&mut self, queue: &mut GpuQueue, texture: Texture<'_>) -> Result<TextureId> {
        let Texture { width, height, rgba, sampler, kind } = texture;
        check_length(vk::Extent2D { width, height }, rgba)?;
        use vk::ImageUsageFlags as Usage;
        let usage = Usage::SAMPLED | Usage::TRANSFER_DST | Usage::TRANSFER_SRC;
        let format = match kind {
            TextureKind::Color | TextureKind::Sprite => vk::Format::R8G8B8A8_SRGB,
            TextureKind::Data => vk::Format::R8G8B8A8_UNORM,
            TextureKind::Hdr => vk::Format::E5B9G9R9_UFLOAT_PACK32,
        };
        let desc = ImageDesc::new(vk::Extent2D { width, height }, format, usage);
        // A blit cannot write shared exponents.
        let has_mipmaps = sampler.mip_filter.is_some() && kind != TextureKind::Hdr;
        let image = GpuImage::new(queue.device(), if has_mipmaps { desc.with_mipmaps() } else { desc })?;
        let sampler = self.sampler(queue.device(), sampler)?;
        let texture = StoredTexture { image, sampler, kind, revision: Cell::new(0) };
        if let Err(error) = texture.upload(queue.record_upload()?, rgba) {
            queue.defer_delete(texture);
            return Err(error);
        }
        Ok(TextureId(self.textures.insert(texture)))
    }

    /// Adds a clamped texture of zeros in any format, for the renderer's own use.
    pub fn add_zeroed(
        &mut self,
        queue: &mut GpuQueue,
        extent: vk::Extent2D,
        format: vk::Format,
        levels: u32,
    ) -> Result<TextureId> {
        let usage = vk::ImageUsageFlags::SAMPLED | vk::ImageUsageFlags::TRANSFER_DST;
        let image =
            GpuImage::new(queue.device(), ImageDesc { levels, ..ImageDesc::new(extent, format, usage) })?;
        let sampler = self.sampler(queue.device(), Sampler::new(Wrap::Clamp, Wrap::Clamp, Filter::Linear))?;
        let commands = queue.record_upload()?;
        (0..levels).for_each(|level| commands.clear_image(image.discard(commands, level, Access::COPY_TO)));
        image.sampled(commands);
        Ok(TextureId(self.textures.insert(StoredTexture {
            image,
            sampler,
            kind: TextureKind::Data,
            revision: Cell::new(0),
        })))
    }

    pub fn update(&mut self, queue: &mut GpuQueue, id: TextureId, rgba: &[u8]) -> Result<()> {
        let texture = self.find(id)?;
        check_length(texture.image.extent(), rgba)?;
        texture.upload(queue.record_upload()?, rgba)
    }

    pub fn remove(&mut self, queue: &mut GpuQueue, id: TextureId) -> Result<()> {
        self.check(Some(id))?;
        queue.defer_delete(self.textures.remove(id.0));
        self.has_removed = true;
        Ok(())
    }

    pub fn sampler(&mut self, device: &Arc<Device>, sampler: Sampler) -> Result<vk::Sampler> {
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
    /// Fills every level.
    fn upload(&self, commands: &mut CommandBuffer, rgba: &[u8]) -> Result<()> {
        let image = &self.image;
        let mut fill = |index: u32, texels: &[u8]| {
            let level = image.prepare(commands, index, Access::COPY_TO);
            commands.upload_image(texels, level)
        };
        let outcome = if self.kind == TextureKind::Sprite {
            // A blit cannot weight colours by their alpha.
            let vk::Extent2D { width, height } = image.extent();
            let mut mipmaps = (0..image.desc().levels).zip(mipmaps::alpha_weighted(width, height, rgba));
            mipmaps.try_for_each(|(index, texels)| fill(index, texels.as_flattened()))
        } else {
            fill(0, rgba).map(|()| image.build_mipmaps(commands))
        };
        // A level that is left as it was can still be sampled.
        image.sampled(commands);
        self.revision.update(|revision| revision + 1);
        outcome
    }
}
