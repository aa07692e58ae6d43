//! The view-independent draw list: one draw for each part of each batch's mesh.

use std::collections::HashMap;
use std::ops::Range;

use ash::vk;
use b3d_shaders::SurfaceKind;
use bytemuck::{Pod, Zeroable};
use glam::{Affine2, Affine3A, Vec2, Vec3, Vec4};

use super::{Patch, PatchSelector};
use crate::batch::BatchKey;
use crate::bounds::{Frustum, MeshBounds};
use crate::error::Result;
use crate::features::*;
use crate::gpu_instance::{GpuInstance, InstanceAppearance, InstanceTransform};
use crate::instance_store::InstanceStore;
use crate::level::{LevelSelector, LevelThreshold};
use crate::material::{MAP_COUNT, NORMAL_MAP};
use crate::mesh_store::{MeshStore, StoredMesh, StoredPart};
use crate::shader_store::ShaderStore;
use crate::terrain::pack_layers;
use crate::texture_store::TextureStore;
use crate::{AlphaMode, Billboard, Blend, Glass, Map, Shader, Water};

/// A batch of up to this many instances is also culled on the CPU, which costs less than an empty indirect
/// draw.
const MAX_CPU_CULLED: usize = 8;

/// The CPU chooses levels with this relative margin, so that it keeps whichever the GPU's rounding gives.
const LEVEL_MARGIN: f32 = 1e-3;
/// The radius of what is never culled.
const UNBOUNDED: f32 = 1e18;

/// A material, the parameters of a shader, or the settings of terrain or water. Its size is the largest alignment that an adapter asks of uniforms.
pub type UniformBlock = [f32; 64];

/// A kind of view, as a bit.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum ViewKind {
    Camera = 1,
    Shadow = 2,
}

/// `Material` in `material.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct MaterialUniform {
    base_color: [f32; 4],
    emissive: Vec3,
    cutoff: f32,
    finish: Vec2,
    normal_scale: f32,
    occlusion_strength: f32,
    maps: [[Vec4; 2]; MAP_COUNT],
    handedness: f32,
    transmission: f32,
    index_of_refraction: f32,
    thickness: f32,
}

/// One part of a mesh, with a batch's overrides applied.
pub struct PartDraw<'a> {
    pub mesh: &'a StoredMesh,
    pub part: &'a StoredPart,
    /// Its index in [`DrawList::uniforms`]. Glass has a second after it, for when it has no backdrop.
    pub material: usize,
    /// With the index of its parameters there.
    pub shader: Option<(&'a Shader, usize)>,
    pub kind: SurfaceKind,
    /// The index there of a terrain's layers, or of water's settings.
    pub settings: usize,
    pub terrain_variant: u32,
    pub order: i32,
    /// Whether it is unlit or emits light, as the bulb around a lamp does.
    pub glows: bool,
    pub maps: vk::DescriptorSet,
    pub features: u32,
    pub blend: Option<Blend>,
    pub two_sided: bool,
    pub mirrored: bool,
}

/// A batch at one level of detail. The levels of a batch are neighbours in [`DrawList::batches`], and share their bounds and slots.
pub struct BatchDraws<'a> {
    pub threshold: LevelThreshold,
    /// That of the next level, if there is one.
    pub next_threshold: Option<LevelThreshold>,
    pub number: usize,
    pub members: &'a [u32],
    pub bounds: MeshBounds,

    /// For a billboard or a posed instance: its bounds without the reach of its shader.
    pub moving_bounds: Option<MeshBounds>,
    pub casts_shadow: bool,
    pub layers: u32,
    pub order: i32,
    /// Where its instances start in the buffer of visible records.
    pub first_slot: usize,
    /// Its indices in [`DrawList::opaque`].
    pub opaque: Range<usize>,
    /// Its indices in [`DrawList::blended`].
    pub blended: Vec<usize>,
}

#[derive(Default)]
pub struct DrawList<'a> {
    pub transforms: &'a [InstanceTransform],
    pub appearances: &'a [InstanceAppearance],
    pub palettes: vk::Buffer,
    pub batches: Vec<BatchDraws<'a>>,
    /// Opaque and cut-out draws, which are culled on the GPU.
    pub opaque: Vec<PartDraw<'a>>,
    pub blended: Vec<PartDraw<'a>>,
    pub uniforms: Vec<UniformBlock>,
    /// The capacity that the buffer of visible records needs.
    pub slots: usize,
    /// Whether any batch has levels of detail.
    pub has_levels: bool,
}

impl<'a> DrawList<'a> {
    /// `batches` are as [`InstanceStore::batches`] gives them.
    pub fn new(
        batches: impl Iterator<Item = (&'a BatchKey, usize, &'a [u32])>,
        instances: &'a InstanceStore,
        meshes: &'a MeshStore,
        shaders: &'a ShaderStore,
        textures: &mut TextureStore,
    ) -> Result<Self> {
        let mut list = Self {
            transforms: instances.transforms().items(),
            appearances: instances.appearances().items(),
            palettes: instances.palettes.buffer(),
            ..Self::default()
        };
        let mut always_blended = HashMap::new();
        for (key, number, members) in batches {
            let levels = meshes.levels(key.mesh, key.posed);
            let Some(bounds) = levels
                .iter()
                .filter(|(mesh, _)| !mesh.parts.is_empty())
                .map(|(mesh, _)| mesh.bounds)
                .reduce(MeshBounds::merged)
            else {
                continue;
            };
            let shader = key.shader.and_then(|id| shaders.get(id)).map(|shader| {
                list.uniforms.push(shader.values);
                (shader, list.uniforms.len() - 1)
            });
            let (mut bounds, parts_move) = match key.billboard {
                _ if key.posed => (MeshBounds::CUBE, true),
                Billboard::Fixed => (bounds, false),
                _ => (bounds.bounding_sphere(), true),
            };
            let moving_bounds = parts_move.then_some(bounds);
            // The bounds of a posed instance are not in its mesh's space.
            bounds.radius += reach(shader, key.posed);
            let opaque_before = list.opaque.len();
            for (level, &(mesh, threshold)) in levels.iter().enumerate() {
                let first_opaque = list.opaque.len();
                let mut blended = Vec::new();
                for (index, part) in mesh.parts.iter().enumerate() {
                    let draw = list.describe(key, mesh, part, shader, textures)?;
                    if draw.blend.is_none() {
                        list.opaque.push(draw);
                        continue;
                    }
                    // Fading changes nothing about a part that blends anyway, so both batches share its draw.
                    let mut draw_key = *key;
                    draw_key.faded &= draw.features & MATERIAL_ALPHA == 0;
                    blended.push(*always_blended.entry((draw_key, level, index)).or_insert_with(|| {
                        list.blended.push(draw);
                        list.blended.len() - 1
                    }));
                }
                list.batches.push(BatchDraws {
                    threshold,
                    next_threshold: levels.get(level + 1).map(|&(_, next)| next),
                    number,
                    members,
                    bounds,
                    moving_bounds,
                    casts_shadow: key.casts_shadow && key.order == 0,
                    layers: key.layers,
                    order: key.order,
                    first_slot: list.slots,
                    opaque: first_opaque..list.opaque.len(),
                    blended,
                });
            }
            if list.opaque.len() > opaque_before {
                list.slots += members.len();
                list.has_levels |= levels.len() > 1;
            }
        }
        Ok(list)
    }

    pub fn record(&self, member: u32) -> GpuInstance {
        GpuInstance {
            transform: self.transforms[member as usize],
            appearance: self.appearances[member as usize],
        }
    }

    /// The layers in which something is lit and so could receive a shadow, if anything casts one.
    pub fn shadowed_layers(&self) -> u32 {
        if !self.batches.iter().any(|batch| batch.is_drawn_in(ViewKind::Shadow)) {
            return 0;
        }
        let is_lit = |batch: &&BatchDraws<'_>| {
            let blended = batch.blended.iter().map(|&draw| &self.blended[draw]);
            self.opaque[batch.opaque.clone()].iter().chain(blended).any(|draw| draw.features & LIT != 0)
        };
        self.batches.iter().filter(is_lit).fold(0, |layers, batch| layers | batch.layers)
    }

    /// The batches with opaque parts that a view may see.
    pub fn candidates(
        &self,
        frustum: &Frustum,
        view_kind: ViewKind,
        selector: &LevelSelector,
    ) -> Vec<&BatchDraws<'a>> {
        let may_see = |batch: &&BatchDraws<'_>| {
            let sees = |&member: &u32| {
                let transform = self.transforms[member as usize].matrix();
                frustum.intersects_box(&batch.bounds, &transform)
                    && batch.is_chosen(selector, &transform, LEVEL_MARGIN)
            };
            batch.is_drawn_in(view_kind)
                && (batch.members.len() > MAX_CPU_CULLED || batch.members.iter().any(sees))
        };
        self.batches.iter().filter(may_see).collect()
    }

    /// How far a batch is from the eye. One of many instances is everywhere.
    pub fn distance(&self, batch: &BatchDraws<'_>, eye: Vec3) -> f32 {
        let distance = |&member: &u32| {
            self.transforms[member as usize].matrix().transform_point3(batch.bounds.center).distance(eye)
        };
        if batch.members.len() > MAX_CPU_CULLED {
            0.0
        } else {
            batch.members.iter().map(distance).fold(f32::MAX, f32::min)
        }
    }

    /// Returns its index.
    fn add_uniform(&mut self, floats: &[f32]) -> usize {
        self.uniforms.push(std::array::from_fn(|index| floats.get(index).copied().unwrap_or(0.0)));
        self.uniforms.len() - 1
    }

    fn describe(
        &mut self,
        key: &BatchKey,
        mesh: &'a StoredMesh,
        part: &'a StoredPart,
        shader: Option<(&'a Shader, usize)>,
        textures: &mut TextureStore,
    ) -> Result<PartDraw<'a>> {
        let material = &part.material;
        let is_lit = !(material.unlit || key.unlit);
        let mut maps = material.maps();
        for ((map, texture), feature) in maps.iter_mut().zip(key.maps).zip(MAPS) {
            let own =
                texture.map(|texture| Map { uses_second_uv: feature == LIGHT_MAP, ..Map::new(texture) });
            *map = own
                .or(*map)
                .filter(|map| textures.get(map.texture).is_some() && (is_lit || feature == COLOR_MAP));
        }
        // The tangents were made for the part's own mapping.
        let mapping = |map: Option<Map>| {
            map.map_or((Affine2::IDENTITY, false), |map| (map.transform, map.uses_second_uv))
        };
        let has_tangents = part.has_tangents
            && maps[NORMAL_MAP].is_some()
            && mapping(maps[NORMAL_MAP]) == mapping(material.normal_map);

        let faded = key.faded.then_some(Blend::Alpha);
        let (mut blend, cutoff, alpha_features) = match key.alpha_mode().unwrap_or(material.alpha_mode) {
            AlphaMode::Opaque => (faded, 0.0, 0),
            AlphaMode::Cutout(cutoff) => (faded, cutoff, CUTOUT),
            AlphaMode::Blend(blend) => (
                Some(blend),
                0.0,
                MATERIAL_ALPHA
                    | when(blend != Blend::Alpha, FOG_FADES)
                    | when(blend == Blend::Multiply, MULTIPLIES),
            ),
        };
        let refracts = is_lit && alpha_features & FOG_FADES == 0;
        let water = material.water.filter(|_| refracts && mesh.terrain.is_none());
        let glass = water.map(|_| Water::GLASS).or(key.glass()).or(material.glass).filter(|_| refracts);
        let kind = match (&mesh.terrain, water) {
            (Some(_), _) => SurfaceKind::Terrain,
            (None, Some(_)) => SurfaceKind::Water,
            (None, None) => SurfaceKind::Mesh,
        };
        let shader = shader.filter(|(shader, _)| shader.code.stages_for(kind).is_some());
        blend = blend.or(glass.map(|_| Blend::Alpha));
        let features = maps.iter().zip(MAPS).map(|(map, feature)| when(map.is_some(), feature)).sum::<u32>()
            | when(has_tangents && kind == SurfaceKind::Mesh, HAS_TANGENTS)
            | when(glass.is_some(), GLASS)
            | when(is_lit && blend.is_none() && key.order == 0, SCREEN_OCCLUSION)
            | alpha_features
            | when(blend.is_some(), BLENDED)
            | when(is_lit, LIT | when(part.has_flat_triangles, FLAT_TRIANGLES))
            | when(!(material.no_fog || key.no_fog), FOG)
            | match key.billboard {
                _ if key.posed => SKINNED,
                _ if kind == SurfaceKind::Terrain => 0,
                Billboard::Fixed => 0,
                Billboard::Facing => FACING,
                Billboard::Upright => UPRIGHT,
            };

        let Glass { transmission, index_of_refraction, thickness } = glass.unwrap_or(Glass::new(1.0, 0.0));
        let mut uniform = MaterialUniform {
            base_color: material.base_color.to_array(),
            emissive: key.emissive().unwrap_or(material.emissive.rgb()),
            cutoff,
            finish: Vec2::new(material.finish.metallic, material.finish.roughness),
            normal_scale: material.normal_scale,
            occlusion_strength: material.occlusion_strength,
            maps: maps.map(|map| map.map_or([Vec4::ZERO; 2], rows)),
            handedness: if key.mirrored { -1.0 } else { 1.0 },
            transmission,
            index_of_refraction,
            thickness,
        };
        uniform.maps[MAP_COUNT - 1][1].w =
            (material.light_map_intensity * key.light_map_intensity()).min(UNBOUNDED);
        let first_uniform = self.uniforms.len();
        self.uniforms.push(bytemuck::cast(uniform));
        if glass.is_some() {
            self.uniforms.push(bytemuck::cast(MaterialUniform { index_of_refraction: 0.0, ..uniform }));
        }
        let (ids, own_shader) = (maps.map(|map| Some(map?.texture)), shader.map(|(shader, _)| shader));
        let settings = match (&mesh.terrain, water) {
            (Some(terrain), _) => self.add_uniform(bytemuck::cast_slice(&pack_layers(&terrain.layers))),
            (None, Some(water)) => self.add_uniform(&water.packed()),
            (None, None) => 0,
        };
        let (maps, terrain_variant) = match &mesh.terrain {
            Some(terrain) => {
                (textures.terrain_maps(ids, own_shader, terrain.textures())?, terrain.variant(textures))
            }
            None => (textures.maps(ids, own_shader)?, 0),
        };
        Ok(PartDraw {
            kind,
            settings,
            terrain_variant,
            mesh,
            part,
            material: first_uniform,
            shader,
            order: key.order,
            glows: !is_lit || uniform.emissive.max_element() > 0.0,
            maps,
            features,
            blend,
            two_sided: material.two_sided || key.two_sided,
            mirrored: key.mirrored,
        })
    }
}

impl PartDraw<'_> {
    /// If it is a terrain, the patches of these instances that are in a frustum.
    pub fn patches(
        &self,
        records: impl Iterator<Item = GpuInstance>,
        frustum: &Frustum,
        levels: &LevelSelector,
    ) -> Option<Vec<Patch>> {
        let terrain = self.mesh.terrain.as_ref()?;
        let selector = PatchSelector {
            tree: &terrain.tree,
            tolerance: terrain.tolerance,
            reach: reach(self.shader, false),
            frustum,
            levels,
        };
        let mut patches = Vec::new();
        records.for_each(|record| selector.select(record, &mut patches));
        Some(patches)
    }

    /// The indices of each instance. Those of a terrain are counted by its patches instead.
    pub fn instance_indices(&self) -> Range<u32> {
        if self.kind == SurfaceKind::Terrain { 0..0 } else { self.part.indices.clone() }
    }
}

impl BatchDraws<'_> {
    /// Whether the GPU culls and draws it for this kind of view.
    pub fn is_drawn_in(&self, view_kind: ViewKind) -> bool {
        !self.opaque.is_empty() && (view_kind == ViewKind::Camera || self.casts_shadow)
    }

    /// Whether an instance is drawn at this level, or is within a relative `margin` of that.
    #[inline]
    pub fn is_chosen(&self, selector: &LevelSelector, transform: &Affine3A, margin: f32) -> bool {
        let is_unconditional = self.threshold.error == 0.0 && self.threshold.distance == 0.0;
        (is_unconditional || selector.accepts(self.threshold, &self.bounds, transform, 1.0 + margin))
            && !self
                .next_threshold
                .is_some_and(|next| selector.accepts(next, &self.bounds, transform, 1.0 - margin))
    }
}

/// How far a shader may move a vertex.
fn reach(shader: Option<(&Shader, usize)>, is_unknown: bool) -> f32 {
    let moving = shader.filter(|(shader, _)| shader.moves_vertices());
    moving.map_or(0.0, |(shader, _)| {
        shader.reach.filter(|_| !is_unknown).map_or(UNBOUNDED, |reach| reach.min(UNBOUNDED))
    })
}

fn rows(map: Map) -> [Vec4; 2] {
    let [a, b, c, d, x, y] = map.transform.to_cols_array();
    [Vec4::new(a, c, x, map.uses_second_uv.into()), Vec4::new(b, d, y, 0.0)]
}
