//! Draws meshes: the depth passes of shadow maps and of ambient occlusion, and a camera's opaque and blended passes.

use std::cmp::Reverse;

use ash::vk;
use b3d_shaders::SurfaceKind;
use bytemuck::Zeroable;

use super::surface_pipelines::{PipelineKey, SurfacePipelines};
use super::{CullOutput, PassKind};
use crate::Blend;
use crate::error::Result;
use crate::features::{CUTOUT, HAS_TANGENTS, LIT, LOCAL_LIGHTS, LOCAL_SHADOWS, SKINNED};
use crate::gpu::{CullMode, DescriptorAllocator, DescriptorBinding, GpuQueue, RenderPass, pipeline_layout};
use crate::gpu_instance::GpuInstance;
use crate::plan::{
    Backdrop, BatchDraws, BlendedQueue, CameraView, DrawList, GpuPatch, PartDraw, Patch, UniformBlock, View,
};
use crate::statistics::IndirectCommand;
use crate::texture_store::TextureStore;

/// A draw call whose fallible preparation is done, so that recording it cannot fail.
#[derive(Clone, Copy)]
pub struct DrawCall<'a> {
    pub draw: &'a PartDraw<'a>,
    pub backdrop: Backdrop,
    pipeline: vk::Pipeline,
    cull_mode: CullMode,
    records: (vk::Buffer, u64),
    count: InstanceCount,
}

#[derive(Clone, Copy)]
enum InstanceCount {
    Direct(u32),
    /// The buffer and offset of an indirect command.
    Indirect(vk::Buffer, u64),
    /// The number of a terrain's patches, and the buffer and offset of their placements.
    Patches(u32, vk::Buffer, u64),
}

impl DrawCall<'_> {
    /// The triangles of a terrain's patches. The GPU and the blended queue count all others.
    pub fn patch_triangles(&self) -> u64 {
        // A call that culls everything only warms up its pipeline.
        let (InstanceCount::Patches(count, ..), CullMode::Back | CullMode::None) =
            (self.count, self.cull_mode)
        else {
            return 0;
        };
        u64::from(count) * self.draw.part.indices.len() as u64 / 3
    }

    /// Makes this a call for some patches of a terrain. They go from the nearest if they are opaque, and else from the farthest.
    fn set_patches(&mut self, queue: &mut GpuQueue, mut patches: Vec<Patch>) -> Result<()> {
        patches.sort_by(|one, other| one.distance.total_cmp(&other.distance));
        if self.draw.blend.is_some() {
            patches.reverse();
        }
        let records = queue.stage(&Vec::from_iter(patches.iter().map(|patch| patch.record)))?;
        let placements = queue.stage(&Vec::from_iter(patches.iter().map(|patch| patch.placement)))?;
        self.records = (records.buffer, records.offset);
        self.count = InstanceCount::Patches(patches.len() as u32, placements.buffer, placements.offset);
        Ok(())
    }
}

pub struct SurfacePass {
    /// Group 0, in `view.wgsl` and `skin.wgsl`.
    pub views: DescriptorAllocator,
    pub pipelines: SurfacePipelines,
    materials: DescriptorAllocator,
    material_set: vk::DescriptorSet,

    is_lavapipe: bool,
}

impl SurfacePass {
    pub fn new(queue: &GpuQueue, textures: &TextureStore, lights: &DescriptorAllocator) -> Result<Self> {
        let device = queue.device();
        let stages = vk::ShaderStageFlags::VERTEX | vk::ShaderStageFlags::FRAGMENT;
        let kinds = &[vk::DescriptorType::UNIFORM_BUFFER, vk::DescriptorType::STORAGE_BUFFER];
        let views = DescriptorAllocator::new(device, kinds, stages)?;
        let materials =
            DescriptorAllocator::new(device, &[vk::DescriptorType::UNIFORM_BUFFER_DYNAMIC; 3], stages)?;
        let layout = |maps| pipeline_layout(device, &[&views, &materials, maps, lights]);
        let terrain_layout = textures.terrain_descriptors.as_ref().map(layout).transpose()?;
        let pipelines = SurfacePipelines::new(layout(&textures.descriptors)?, terrain_layout);
        Ok(Self {
            views,
            pipelines,
            materials,
            material_set: vk::DescriptorSet::null(),
            is_lavapipe: device.adapter.is_lavapipe,
        })
    }

    pub fn stage_materials(&mut self, queue: &mut GpuQueue, list: &DrawList<'_>) -> Result<()> {
        if !list.uniforms.is_empty() {
            let staged = queue.stage(&list.uniforms)?;
            let first =
                || DescriptorBinding::buffer(staged.buffer, staged.offset, size_of::<UniformBlock>() as u64);
            self.material_set = self.materials.create_transient(queue, &[first(), first(), first()])?;
        }
        Ok(())
    }

    pub fn stage_view(
        &mut self,
        queue: &mut GpuQueue,
        list: &DrawList<'_>,
        view: &View,
        seconds: f32,
    ) -> Result<vk::DescriptorSet> {
        let staged = queue.stage(&[view.uniform(seconds)])?;
        let palettes = DescriptorBinding::buffer(list.palettes, 0, vk::WHOLE_SIZE);
        self.views.create_transient(queue, &[DescriptorBinding::staged(staged), palettes])
    }

    /// The indirect draws of the opaque parts of `batches`. They are sorted from the highest order to the lowest, then by pipeline,
    /// and then front to back, so that hidden fragments are not shaded.
    pub fn opaque_calls<'a>(
        &mut self,
        queue: &mut GpuQueue,
        list: &'a DrawList<'a>,
        batches: &[&BatchDraws<'a>],
        culled: &CullOutput,
        view: &View,
        kind: PassKind<'_>,
    ) -> Result<Vec<DrawCall<'a>>> {
        let mut sorted = Vec::with_capacity(batches.len());
        for batch in batches {
            let distance = if matches!(kind, PassKind::Shaded { .. }) {
                list.distance(batch, view.frustum.eye)
            } else {
                0.0
            };
            for index in batch.opaque.clone() {
                let (draw, key) = (&list.opaque[index], PipelineKey::new(&list.opaque[index], kind));
                if draw.order == 0 || !matches!(kind, PassKind::Depth(_)) {
                    sorted.push((
                        (Reverse(draw.order), key.variant, key.code_id, distance.to_bits(), index),
                        key,
                        batch,
                    ));
                }
            }
        }
        sorted.sort_unstable_by_key(|&(rank, ..)| rank);

        let mut calls = Vec::with_capacity(sorted.len());
        for neighbours in sorted.chunk_by(|one, other| (one.0.0, one.1) == (other.0.0, other.1)) {
            let ((.., first), key, _) = neighbours[0];
            let pipeline = self.pipeline(queue, key, &list.opaque[first], &mut calls)?;
            for &((.., index), _, batch) in neighbours {
                let draw = &list.opaque[index];
                let command = (culled.first_command + index) * size_of::<IndirectCommand>();
                let mut call = DrawCall {
                    draw,
                    backdrop: Backdrop::Last,
                    pipeline,
                    cull_mode: if draws_both_sides(draw, kind) { CullMode::None } else { CullMode::Back },
                    records: (culled.records, (batch.first_slot * size_of::<GpuInstance>()) as u64),
                    count: InstanceCount::Indirect(culled.commands, command as u64),
                };
                let records = batch.members.iter().map(|&member| list.record(member));
                let chosen = records
                    .filter(|record| batch.is_chosen(&culled.selector, &record.transform.matrix(), 0.0));
                if let Some(patches) = draw.patches(chosen, &view.frustum, &culled.selector) {
                    call.set_patches(queue, patches)?;
                }
                calls.push(call);
            }
        }
        Ok(calls)
    }

    pub fn blended_calls<'a>(
        &mut self,
        queue: &mut GpuQueue,
        list: &'a DrawList<'a>,
        sorted: &BlendedQueue,
        camera_view: &CameraView,
        kind: PassKind<'_>,
    ) -> Result<Vec<DrawCall<'a>>> {
        let staged = queue.stage(&sorted.records)?;
        let (mut calls, mut pipelines) =
            (Vec::with_capacity(sorted.runs.len()), vec![None; list.blended.len()]);
        for run in &sorted.runs {
            let draw = &list.blended[run.draw];
            let pipeline = match pipelines[run.draw] {
                Some(known) => known,
                None => *pipelines[run.draw].insert(self.pipeline(
                    queue,
                    PipelineKey::new(draw, kind),
                    draw,
                    &mut calls,
                )?),
            };
            let records =
                (staged.buffer, staged.offset + (run.records.start * size_of::<GpuInstance>()) as u64);
            let count = InstanceCount::Direct(run.records.len() as u32);
            let mut call = DrawCall {
                draw,
                backdrop: run.backdrop,
                pipeline,
                cull_mode: CullMode::Back,
                records,
                count,
            };
            let members = sorted.records[run.records.clone()].iter().copied();
            if let Some(patches) = draw.patches(members, &camera_view.view.frustum, &camera_view.selector) {
                call.set_patches(queue, patches)?;
            }
            let backdrop = if run.backdrop == Backdrop::New { Backdrop::Last } else { run.backdrop };
            match draw.blend {
                _ if !draw.two_sided => calls.push(call),
                // The back faces of a closed mesh are behind its front faces, so they are drawn first.
                Some(Blend::Alpha) if draw.part.is_closed => calls
                    .extend([DrawCall { cull_mode: CullMode::Front, ..call }, DrawCall { backdrop, ..call }]),
                _ => calls.push(DrawCall { cull_mode: CullMode::None, ..call }),
            }
        }
        Ok(calls)
    }

    /// Builds the pipelines of all draws, with and without local lights and their shadows. Returns the calls that finish the work.
    pub fn warm_up_calls<'a>(
        &mut self,
        queue: &mut GpuQueue,
        draws: impl Iterator<Item = &'a PartDraw<'a>>,
        kind: PassKind<'_>,
    ) -> Result<Vec<DrawCall<'a>>> {
        let mut calls = Vec::new();
        for draw in draws {
            let key = PipelineKey::new(draw, kind);
            self.warm_up(queue, key, draw, &mut calls)?;
            if self.is_lavapipe && key.variant & LIT != 0 && matches!(kind, PassKind::Shaded { .. }) {
                for lights in [0, LOCAL_LIGHTS, LOCAL_LIGHTS | LOCAL_SHADOWS] {
                    self.warm_up(
                        queue,
                        key.with_variant(key.variant & !(LOCAL_LIGHTS | LOCAL_SHADOWS) | lights),
                        draw,
                        &mut calls,
                    )?;
                }
            }
        }
        Ok(calls)
    }

    /// On lavapipe, a new pipeline for no local lights comes with its twin, so that the first such light causes no hitch.
    fn pipeline<'a>(
        &mut self,
        queue: &mut GpuQueue,
        key: PipelineKey,
        draw: &'a PartDraw<'a>,
        calls: &mut Vec<DrawCall<'a>>,
    ) -> Result<vk::Pipeline> {
        let (pipeline, is_new) = self.pipelines.get(key, draw)?;
        if is_new && key.is_shaded() && key.variant & (LIT | LOCAL_LIGHTS) == LIT {
            self.warm_up(queue, key.with_variant(key.variant | LOCAL_LIGHTS), draw, calls)?;
        }
        Ok(pipeline)
    }

    /// Builds a pipeline. Lavapipe compiles it only for a call, so it gets one that draws nothing.
    fn warm_up<'a>(
        &mut self,
        queue: &mut GpuQueue,
        key: PipelineKey,
        draw: &'a PartDraw<'a>,
        calls: &mut Vec<DrawCall<'a>>,
    ) -> Result<()> {
        let (pipeline, is_new) = self.pipelines.get(key, draw)?;
        if is_new && self.is_lavapipe {
            let staged = queue.stage(&[GpuInstance::zeroed()])?;
            let records = (staged.buffer, staged.offset);
            let count = if draw.kind == SurfaceKind::Terrain {
                let placement = queue.stage(&[GpuPatch::zeroed()])?;
                InstanceCount::Patches(1, placement.buffer, placement.offset)
            } else {
                InstanceCount::Direct(1)
            };
            calls.push(DrawCall {
                draw,
                backdrop: Backdrop::Last,
                pipeline,
                cull_mode: CullMode::All,
                records,
                count,
            });
        }
        Ok(())
    }

    /// A pass for depth alone has no `lights`.
    pub fn record(
        &self,
        pass: &mut RenderPass<'_>,
        view: vk::DescriptorSet,
        lights: Option<vk::DescriptorSet>,
        calls: &[DrawCall<'_>],
    ) {
        for DrawCall { draw, backdrop, pipeline, cull_mode, records, count } in calls {
            if matches!(count, InstanceCount::Patches(0, ..)) {
                continue;
            }
            let layout = self.pipelines.layout(draw.kind);
            pass.bind_set(layout, 0, view, &[]);
            let uniforms = [
                draw.material + usize::from(*backdrop == Backdrop::Missing),
                draw.shader.map_or(0, |(_, parameters)| parameters),
                draw.settings,
            ];
            let buffer = draw.mesh.buffer.raw();
            pass.bind_pipeline(*pipeline);
            pass.bind_set(
                layout,
                1,
                self.material_set,
                &uniforms.map(|index| (index * size_of::<UniformBlock>()) as u32),
            );
            pass.bind_set(layout, 2, draw.maps, &[]);
            if let Some(lights) = lights {
                pass.bind_set(layout, 3, lights, &[]);
            }
            pass.set_cull_mode(*cull_mode, draw.mirrored);
            pass.bind_vertex_buffer(0, buffer, draw.mesh.vertex_offset);
            pass.bind_vertex_buffer(1, records.0, records.1);
            if draw.features & SKINNED != 0 {
                pass.bind_vertex_buffer(2, buffer, draw.mesh.influence_offset);
            }
            if let InstanceCount::Patches(_, placements, offset) = *count {
                pass.bind_vertex_buffer(2, placements, offset);
            }
            if draw.features & HAS_TANGENTS != 0 || draw.shader.is_some() {
                pass.bind_vertex_buffer(3, buffer, draw.mesh.tangent_offset);
            }
            pass.bind_index_buffer(buffer);
            // SAFETY: the part was checked against its mesh, and the count is that of the records bound. A posed record names a
            // palette that has all the joints of this mesh, except in a warm-up on lavapipe, which checks the bounds of every read.
            unsafe {
                match *count {
                    InstanceCount::Direct(instances) | InstanceCount::Patches(instances, ..) => {
                        pass.draw_indexed(&draw.part.indices, instances)
                    }
                    InstanceCount::Indirect(buffer, offset) => pass.draw_indirect(buffer, offset),
                }
            }
        }
    }
}

/// An open mesh casts a shadow from either side, and a closed one needs only its front faces. Any mesh shuts in a point
/// light, unless it glows and so may be that light's bulb.
fn draws_both_sides(draw: &PartDraw<'_>, kind: PassKind<'_>) -> bool {
    let has_holes = !draw.part.is_closed
        || draw.features & CUTOUT != 0
        || draw.shader.is_some_and(|(shader, _)| shader.discards());
    match kind {
        PassKind::Shadow { of_point_light: true } => !draw.glows,
        PassKind::Shadow { .. } => draw.two_sided || has_holes,
        _ => draw.two_sided,
    }
}
