//! Frustum and occlusion culling on the GPU, which fills in the indirect draw commands.
//!
//! A coarse cull tests the bounding sphere of every instance, once for the camera and once for each light. A
//! fine cull then tests the box of each candidate against each view, and compacts the visible records, so that
//! draws read them as plain vertex attributes, which every driver fetches quickly. All views reuse one buffer
//! of records, and each has its own indirect commands.

use ash::vk;
use b3d_shaders::{COARSE_CULL, FINE_CULL, PLACE_LEVELS};
use bytemuck::{Pod, Zeroable};
use glam::{Mat4, Vec2, Vec3, Vec4};

use super::depth_tiles::DepthTiles;
use crate::bounds::{Frustum, MAX_PLANES, MeshBounds};
use crate::error::Result;
use crate::gpu::{
    Access, Buffer, CommandBuffer, DescriptorAllocator, DescriptorBinding, GpuQueue, Owned, ScratchBuffer,
    compute_pipeline, pipeline_layout,
};
use crate::gpu_instance::GpuInstance;
use crate::instance_store::InstanceStore;
use crate::level::LevelSelector;
use crate::plan::{DrawList, View, ViewKind};
use crate::statistics::{CountReadback, IndirectCommand};

/// `WORKGROUP` in `cull.wgsl`.
const WORKGROUP: u32 = 64;
/// `MAX_WORKGROUPS` in `cull.wgsl`.
const MAX_WORKGROUPS: u32 = 65_535;
/// There is a pipeline for frustums with up to each of these numbers of planes.
const PLANE_COUNTS: [usize; 2] = [6, MAX_PLANES];

/// The constants of the same names in `cull.wgsl`.
const OCCLUDABLE: u32 = 4;
const OCCLUDERS_ONLY: u32 = 16;
const UNOCCLUDED_ONLY: u32 = 32;

/// Which of the instances in a frustum a fine cull keeps.
#[derive(Clone, Copy)]
pub enum CullTest {
    /// Those that cast shadows.
    Casters,
    /// Those in a camera's layers.
    Layers(u32),
    /// Of those, the ones that are large on the screen.
    Occluders(u32),
    /// Of those, the ones that the occluders do not hide.
    Unoccluded(u32, DepthTiles),
}

/// `CullParams` in `cull.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct CullParams {
    planes: [Vec4; MAX_PLANES],
    eye: Vec3,
    record_count: u32,
    view_kind: u32,
    first_command: u32,
    dispatch: u32,
    layers: u32,
    selector: LevelSelector,
    first_choice: u32,
    padding: [u32; 3],
    view_projection: Mat4,
    view_tiles: Vec2,
    tile_columns: u32,
    vertical_scale: f32,
}

/// `FineDispatch` in `cull.wgsl`, with no candidates.
const EMPTY_DISPATCH: [u32; 4] = [0, 1, 1, 0];

/// `GpuBatch` in `cull.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct GpuBatch {
    center: Vec3,
    radius: f32,
    half_size: Vec3,
    view_kinds: u32,
    first_slot: u32,
    first_command: u32,
    command_count: u32,
    bounding_radius: f32,
    layers: u32,
    next_level: u32,
    level_error: f32,
    level_distance: f32,
}

/// The result of one view's fine cull. It is valid until the next view's.
pub struct CullOutput {
    pub records: vk::Buffer,
    pub commands: vk::Buffer,
    /// The index of the view's first command. It has one for each opaque draw.
    pub first_command: usize,
    /// What chose the levels of detail.
    pub selector: LevelSelector,
}

type Pipelines = [Owned<vk::Pipeline>; PLANE_COUNTS.len()];

pub struct CullPass {
    coarse_cull: Pipelines,
    fine_cull: Pipelines,
    occluder_cull: Owned<vk::Pipeline>,
    occlusion_cull: Owned<vk::Pipeline>,
    place_levels: Owned<vk::Pipeline>,
    layout: Owned<vk::PipelineLayout>,
    descriptors: DescriptorAllocator,
    batches: ScratchBuffer,
    commands: ScratchBuffer,
    visible: ScratchBuffer,
    dispatches: ScratchBuffer,
    candidates: ScratchBuffer,
    transforms: vk::Buffer,
    appearances: vk::Buffer,
    /// The index in `dispatches` that the last coarse cull wrote.
    dispatch: usize,
    /// That of the camera whose views are being culled.
    pub selector: LevelSelector,
}

impl CullPass {
    pub fn new(queue: &GpuQueue) -> Result<Self> {
        use vk::{BufferUsageFlags as Usage, DescriptorType as Kind};
        const STORAGE: Kind = Kind::STORAGE_BUFFER;
        let kinds =
            &[Kind::UNIFORM_BUFFER, STORAGE, STORAGE, STORAGE, STORAGE, STORAGE, STORAGE, STORAGE, STORAGE];
        let descriptors = DescriptorAllocator::new(queue.device(), kinds, vk::ShaderStageFlags::COMPUTE)?;
        let layout = pipeline_layout(queue.device(), &[&descriptors])?;
        let build = |shader| {
            let [few, many] = PLANE_COUNTS.map(|planes| compute_pipeline(&layout, shader, planes as u32));
            Result::<_>::Ok([few?, many?])
        };
        Ok(Self {
            coarse_cull: build(COARSE_CULL)?,
            fine_cull: build(FINE_CULL)?,
            occluder_cull: compute_pipeline(&layout, FINE_CULL, PLANE_COUNTS[0] as u32 | OCCLUDERS_ONLY)?,
            occlusion_cull: compute_pipeline(&layout, FINE_CULL, PLANE_COUNTS[0] as u32 | UNOCCLUDED_ONLY)?,
            place_levels: compute_pipeline(&layout, PLACE_LEVELS, 0)?,
            layout,
            descriptors,
            batches: ScratchBuffer::new(queue, Usage::empty())?,
            commands: ScratchBuffer::new(queue, Usage::INDIRECT_BUFFER | Usage::TRANSFER_SRC)?,
            visible: ScratchBuffer::new(queue, Usage::VERTEX_BUFFER)?,
            dispatches: ScratchBuffer::new(queue, Usage::INDIRECT_BUFFER)?,
            candidates: ScratchBuffer::new(queue, Usage::empty())?,
            transforms: vk::Buffer::null(),
            appearances: vk::Buffer::null(),
            dispatch: 0,
            selector: LevelSelector::default(),
        })
    }

    /// Uploads the batches of a draw, whose instances have been flushed. The caller adds the barriers.
    pub fn upload_batches(
        &mut self,
        queue: &mut GpuQueue,
        instances: &InstanceStore,
        list: &DrawList<'_>,
    ) -> Result<()> {
        let mut table =
            vec![GpuBatch { bounding_radius: -1.0, ..Zeroable::zeroed() }; instances.batch_count()];
        for levels in list.batches.chunk_by(|one, other| one.number == other.number) {
            let is_drawn = |&kind: &ViewKind| levels.iter().any(|level| level.is_drawn_in(kind));
            let view_kinds: u32 = [ViewKind::Camera, ViewKind::Shadow]
                .into_iter()
                .filter(is_drawn)
                .map(|kind| kind as u32)
                .sum();
            if view_kinds == 0 {
                continue;
            }
            // The full mesh has the entry that its records name, and the other levels are appended.
            let mut entry = levels[0].number;
            for level in levels {
                let MeshBounds { center, half_size, radius } = level.bounds;
                let next_level = level.next_threshold.map_or(0, |_| table.len());
                table[entry] = GpuBatch {
                    center,
                    radius,
                    half_size,
                    view_kinds: view_kinds | if level.order == 0 { OCCLUDABLE } else { 0 },
                    first_slot: level.first_slot as u32,
                    first_command: level.opaque.start as u32,
                    command_count: level.opaque.len() as u32,
                    bounding_radius: level.bounds.bounding_sphere().radius,
                    layers: level.layers,
                    next_level: next_level as u32,
                    level_error: level.threshold.error,
                    level_distance: level.threshold.distance,
                };
                if next_level != 0 {
                    table.push(GpuBatch::zeroed());
                }
                entry = next_level;
            }
        }
        self.transforms = instances.transforms().buffer();
        self.appearances = instances.appearances().buffer();
        self.visible.reserve(queue, list.slots * size_of::<GpuInstance>())?;
        self.candidates.reserve(queue, (1 + usize::from(list.has_levels)) * list.slots * size_of::<u32>())?;
        self.batches.fill(queue, &table)
    }

    /// Uploads indirect commands with no instances, for `views` views. The caller adds the barriers.
    pub fn upload_commands(&mut self, queue: &mut GpuQueue, list: &DrawList<'_>, views: usize) -> Result<()> {
        let commands: Vec<_> =
            list.opaque.iter().map(|draw| IndirectCommand::empty(&draw.instance_indices())).collect();
        self.dispatches.fill(queue, &vec![EMPTY_DISPATCH; views])?;
        self.commands.fill(queue, &commands.repeat(views))
    }

    /// Lists the candidates that may intersect `frustum`, which contains the frustums of one or more views.
    /// `view` is the index of the first.
    pub fn coarse_cull(
        &mut self,
        queue: &mut GpuQueue,
        list: &DrawList<'_>,
        view: usize,
        frustum: &Frustum,
    ) -> Result<()> {
        self.dispatch = view;
        let groups = (list.transforms.len() as u32).div_ceil(WORKGROUP);
        let params = CullParams { record_count: list.transforms.len() as u32, ..self.params(frustum) };
        let commands = self.begin(queue, pipeline_for(&self.coarse_cull, frustum), params, None)?;
        // SAFETY: the list has room for every instance that is drawn, and the shader skips spare threads.
        unsafe {
            commands.device.cmd_dispatch(
                commands.raw,
                groups.min(MAX_WORKGROUPS),
                groups.div_ceil(MAX_WORKGROUPS),
                1,
            )
        };
        Ok(())
    }

    /// Tests the candidates of the last coarse cull against one view, and fills in its indirect commands.
    pub fn fine_cull(
        &mut self,
        queue: &mut GpuQueue,
        list: &DrawList<'_>,
        index: usize,
        view: &View,
        test: CullTest,
    ) -> Result<CullOutput> {
        let (frustum, first_command) = (&view.frustum, index * list.opaque.len());
        let (pipeline, view_kind, layers, tiles) = match test {
            CullTest::Casters => (pipeline_for(&self.fine_cull, frustum), ViewKind::Shadow, 0, None),
            CullTest::Layers(layers) => {
                (pipeline_for(&self.fine_cull, frustum), ViewKind::Camera, layers, None)
            }
            CullTest::Occluders(layers) => (*self.occluder_cull, ViewKind::Camera, layers, None),
            CullTest::Unoccluded(layers, tiles) => {
                (*self.occlusion_cull, ViewKind::Camera, layers, Some(tiles))
            }
        };
        let params = CullParams {
            view_kind: view_kind as u32,
            first_command: first_command as u32,
            layers,
            selector: self.selector,
            first_choice: list.slots as u32,
            view_projection: view.view_projection,
            view_tiles: tiles.map_or(Vec2::ZERO, |tiles| tiles.view_size),
            tile_columns: tiles.map_or(0, |tiles| tiles.columns),
            vertical_scale: view.view_projection.row(1).truncate().dot(view.axes.y_axis).abs(),
            ..self.params(frustum)
        };
        let dispatches = self.dispatches.buffer().raw();
        let offset = self.dispatch * size_of_val(&EMPTY_DISPATCH);
        let commands = self.begin(queue, pipeline, params, tiles)?;
        // SAFETY: the indirect dispatch is within the limits, and there is room for every record and command.
        unsafe { commands.device.cmd_dispatch_indirect(commands.raw, dispatches, offset as u64) };
        if list.has_levels {
            commands.barrier(Access::COMPUTE, Access::COMPUTE);
            // SAFETY: this pipeline has the same layout and the same dispatch.
            unsafe {
                commands.device.cmd_bind_pipeline(
                    commands.raw,
                    vk::PipelineBindPoint::COMPUTE,
                    *self.place_levels,
                );
                commands.device.cmd_dispatch_indirect(commands.raw, dispatches, offset as u64);
            }
        }
        // No validation layer sees the atomic writes that indirect draws read: only this barrier orders them.
        commands.barrier(Access::COMPUTE, Access::GEOMETRY.or(Access::COPY_FROM));
        Ok(CullOutput {
            records: self.visible.buffer().raw(),
            commands: self.commands.buffer().raw(),
            first_command,
            selector: self.selector,
        })
    }

    fn params(&self, frustum: &Frustum) -> CullParams {
        let mut params =
            CullParams { eye: frustum.eye, dispatch: self.dispatch as u32, ..CullParams::zeroed() };
        params.planes[..frustum.planes.len()].copy_from_slice(&frustum.planes);
        params
    }

    /// Binds all that a dispatch needs.
    fn begin<'a>(
        &mut self,
        queue: &'a mut GpuQueue,
        pipeline: vk::Pipeline,
        params: CullParams,
        tiles: Option<DepthTiles>,
    ) -> Result<&'a CommandBuffer> {
        let bindings = [
            DescriptorBinding::staged(queue.stage(&[params])?),
            DescriptorBinding::buffer(self.transforms, 0, vk::WHOLE_SIZE),
            self.batches.binding(),
            self.commands.binding(),
            self.visible.binding(),
            self.dispatches.binding(),
            self.candidates.binding(),
            DescriptorBinding::buffer(self.appearances, 0, vk::WHOLE_SIZE),
            // Any buffer will do where no tiles are read.
            tiles.map_or(self.batches.binding(), |tiles| {
                DescriptorBinding::buffer(tiles.buffer, 0, vk::WHOLE_SIZE)
            }),
        ];
        let set = self.descriptors.create_transient(queue, &bindings)?;
        let commands = queue.record()?;
        // The last view may still be drawing from these buffers, and the coarse cull writes the fine cull's
        // dispatch.
        let accesses = Access::GEOMETRY.or(Access::COMPUTE);
        commands.barrier(accesses, accesses);
        let device = &commands.device;
        let point = vk::PipelineBindPoint::COMPUTE;
        // SAFETY: the pipeline and the set have this layout, and the set lasts as long as the commands.
        unsafe {
            device.cmd_bind_pipeline(commands.raw, point, pipeline);
            device.cmd_bind_descriptor_sets(commands.raw, point, *self.layout, 0, &[set], &[]);
        }
        Ok(commands)
    }

    /// Reads back the commands of `views` views, of which the first may be a camera's, for the statistics.
    pub fn download(
        &self,
        queue: &mut GpuQueue,
        list: &DrawList<'_>,
        views: usize,
        has_camera: bool,
    ) -> Result<CountReadback> {
        let buffer =
            Buffer::for_download(queue.device(), views * list.opaque.len() * size_of::<IndirectCommand>())?;
        let commands = queue.record()?;
        commands.download(self.commands.buffer(), &buffer);
        commands.barrier(Access::COPY_TO, Access::HOST_READ);
        let opaque = list.batches.iter().filter(|batch| !batch.opaque.is_empty());
        let first_parts = opaque.map(|batch| batch.opaque.start).collect();
        Ok(CountReadback {
            submission: queue.next_submission(),
            buffer,
            has_camera,
            commands_per_view: list.opaque.len(),
            first_parts,
        })
    }
}

fn pipeline_for(pipelines: &Pipelines, frustum: &Frustum) -> vk::Pipeline {
    *pipelines[usize::from(frustum.planes.len() > PLANE_COUNTS[0])]
}
