//! Finds the instances that a view can see, on the GPU.
//!
//! Every instance is sifted once for the camera and once for each light, by a cheap test. What is left is
//! tested exactly for each view, and its records are gathered side by side, so that draws read them as plain
//! vertex attributes, which every driver fetches quickly. All views use one buffer for that, in turn. Each
//! has its own indirect commands.

use ash::vk;
use b3d_shaders::{GATHER, SIFT};
use bytemuck::{Pod, Zeroable};
use glam::{Vec3, Vec4};

use crate::bounds::{Bounds, MAX_PLANES, Volume};
use crate::census::{Command, Receipt};
use crate::error::Result;
use crate::gpu::{
    Access, Binding, Buffer, Commands, Descriptors, Owned, Queue, Scratch, compute_pipeline, pipeline_layout,
};
use crate::instances::Instances;
use crate::plan::{DrawList, Role};
use crate::record::Record;

/// `WORKGROUP` in `cull.wgsl`.
const WORKGROUP: u32 = 64;
/// `MAX_ROW` in `cull.wgsl`.
const MAX_ROW: u32 = 65_535;
/// There is a pipeline for volumes with up to each of these numbers of planes.
const PLANE_COUNTS: [usize; 2] = [6, MAX_PLANES];

/// `Job` in `cull.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Job {
    planes: [Vec4; MAX_PLANES],
    eye: Vec3,
    record_count: u32,
    role: u32,
    first_command: u32,
    tally: u32,
    padding: u32,
}

/// `Tally` in `cull.wgsl`, before anything is listed.
const EMPTY_TALLY: [u32; 4] = [0, 1, 1, 0];

/// `Batch` in `cull.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct BatchRecord {
    center: Vec3,
    radius: f32,
    half_size: Vec3,
    roles: u32,
    first_slot: u32,
    first_command: u32,
    command_count: u32,
    reach: f32,
}

/// What one view's culling leaves, until the next view's.
pub struct Gathered {
    pub records: vk::Buffer,
    pub commands: vk::Buffer,
    /// The place of the view's first command. It has one for each solid draw.
    pub first_command: usize,
}

type Pipelines = [Owned<vk::Pipeline>; PLANE_COUNTS.len()];

pub struct CullPass {
    sift: Pipelines,
    gather: Pipelines,
    layout: Owned<vk::PipelineLayout>,
    descriptors: Descriptors,
    batches: Scratch,
    commands: Scratch,
    visible: Scratch,
    tallies: Scratch,
    sifted: Scratch,
    placements: vk::Buffer,
    paints: vk::Buffer,
    /// The number of the view that the last sift was for.
    tally: usize,
}

impl CullPass {
    pub fn new(queue: &Queue) -> Result<Self> {
        use vk::{BufferUsageFlags as Usage, DescriptorType as Kind};
        const STORAGE: Kind = Kind::STORAGE_BUFFER;
        let kinds = &[Kind::UNIFORM_BUFFER, STORAGE, STORAGE, STORAGE, STORAGE, STORAGE, STORAGE, STORAGE];
        let descriptors = Descriptors::new(queue.device(), kinds, vk::ShaderStageFlags::COMPUTE)?;
        let layout = pipeline_layout(queue.device(), &[&descriptors])?;
        let build = |shader| {
            let [few, many] = PLANE_COUNTS.map(|planes| compute_pipeline(&layout, shader, planes as u32));
            Result::<_>::Ok([few?, many?])
        };
        Ok(Self {
            sift: build(SIFT)?,
            gather: build(GATHER)?,
            layout,
            descriptors,
            batches: Scratch::new(queue, Usage::empty())?,
            commands: Scratch::new(queue, Usage::INDIRECT_BUFFER | Usage::TRANSFER_SRC)?,
            visible: Scratch::new(queue, Usage::VERTEX_BUFFER)?,
            tallies: Scratch::new(queue, Usage::INDIRECT_BUFFER)?,
            sifted: Scratch::new(queue, Usage::empty())?,
            placements: vk::Buffer::null(),
            paints: vk::Buffer::null(),
            tally: 0,
        })
    }

    /// Uploads the batches of a draw, whose instances have been flushed. The caller adds the barriers.
    pub fn upload_batches(
        &mut self,
        queue: &mut Queue,
        instances: &Instances,
        list: &DrawList<'_>,
    ) -> Result<()> {
        let mut table = vec![BatchRecord { reach: -1.0, ..Zeroable::zeroed() }; instances.batch_count()];
        for batch in list.batches.iter().filter(|batch| !batch.solid.is_empty()) {
            let Bounds { center, half_size, radius } = batch.bounds;
            let roles = [Role::Camera, Role::Shadow].into_iter().filter(|&role| batch.has_role(role));
            table[batch.number] = BatchRecord {
                center,
                radius,
                half_size,
                roles: roles.map(|role| role as u32).sum(),
                first_slot: batch.first_slot as u32,
                first_command: batch.solid.start as u32,
                command_count: batch.solid.len() as u32,
                reach: batch.bounds.turning().radius,
            };
        }
        (self.placements, self.paints) = (instances.placements().buffer(), instances.paints().buffer());
        self.visible.reserve(queue, list.slots * size_of::<Record>())?;
        self.sifted.reserve(queue, list.slots * size_of::<u32>())?;
        self.batches.fill(queue, &table)
    }

    /// Uploads commands that draw nothing, for so many views. The caller adds the barriers.
    pub fn upload_commands(&mut self, queue: &mut Queue, list: &DrawList<'_>, views: usize) -> Result<()> {
        let commands: Vec<_> = list.solid.iter().map(|draw| Command::empty(&draw.part.indices)).collect();
        self.tallies.fill(queue, &vec![EMPTY_TALLY; views])?;
        self.commands.fill(queue, &commands.repeat(views))
    }

    /// Lists what may touch `volume`, for the views within it, of which number `view` is the first.
    pub fn sift(
        &mut self,
        queue: &mut Queue,
        list: &DrawList<'_>,
        view: usize,
        volume: &Volume,
    ) -> Result<()> {
        self.tally = view;
        let groups = (list.placements.len() as u32).div_ceil(WORKGROUP);
        let job = Job { record_count: list.placements.len() as u32, ..self.job(volume) };
        let commands = self.begin(queue, for_planes(&self.sift, volume), job)?;
        // SAFETY: the list has room for every instance that is drawn, and the shader skips spare threads.
        unsafe {
            commands.device.cmd_dispatch(commands.raw, groups.min(MAX_ROW), groups.div_ceil(MAX_ROW), 1)
        };
        Ok(())
    }

    /// Fills in the commands of view number `view`, from the last sift.
    pub fn gather(
        &mut self,
        queue: &mut Queue,
        list: &DrawList<'_>,
        view: usize,
        volume: &Volume,
        role: Role,
    ) -> Result<Gathered> {
        let first_command = view * list.solid.len();
        let job = Job { role: role as u32, first_command: first_command as u32, ..self.job(volume) };
        let (tallies, offset) = (self.tallies.buffer().raw(), self.tally * size_of_val(&EMPTY_TALLY));
        let commands = self.begin(queue, for_planes(&self.gather, volume), job)?;
        // SAFETY: the tally is a dispatch within the limits, and there is room for every record and command.
        unsafe { commands.device.cmd_dispatch_indirect(commands.raw, tallies, offset as u64) };
        // No validation layer sees the atomic writes that indirect draws read: this alone orders them.
        commands.barrier(Access::COMPUTE, Access::GEOMETRY.or(Access::COPY_FROM));
        Ok(Gathered {
            records: self.visible.buffer().raw(),
            commands: self.commands.buffer().raw(),
            first_command,
        })
    }

    fn job(&self, volume: &Volume) -> Job {
        let mut job = Job { eye: volume.eye, tally: self.tally as u32, ..Job::zeroed() };
        job.planes[..volume.planes.len()].copy_from_slice(&volume.planes);
        job
    }

    /// Binds all that a dispatch needs.
    fn begin<'a>(&mut self, queue: &'a mut Queue, pipeline: vk::Pipeline, job: Job) -> Result<&'a Commands> {
        let bindings = [
            Binding::staged(queue.stage(&[job])?),
            Binding::buffer(self.placements, 0, vk::WHOLE_SIZE),
            self.batches.binding(),
            self.commands.binding(),
            self.visible.binding(),
            self.tallies.binding(),
            self.sifted.binding(),
            Binding::buffer(self.paints, 0, vk::WHOLE_SIZE),
        ];
        let set = self.descriptors.create_transient(queue, &bindings)?;
        let commands = queue.record()?;
        // The last view may still be drawing from these buffers, and a gather is dispatched by its sift.
        let users = Access::GEOMETRY.or(Access::COMPUTE);
        commands.barrier(users, users);
        let (device, point) = (&commands.device, vk::PipelineBindPoint::COMPUTE);
        // SAFETY: the pipeline and the set have this layout, and the set lasts as long as the commands.
        unsafe {
            device.cmd_bind_pipeline(commands.raw, point, pipeline);
            device.cmd_bind_descriptor_sets(commands.raw, point, *self.layout, 0, &[set], &[]);
        }
        Ok(commands)
    }

    /// Copies back the commands of so many views, of which the camera's is the first, for their counts.
    pub fn download(&self, queue: &mut Queue, list: &DrawList<'_>, views: usize) -> Result<Receipt> {
        let buffer = Buffer::for_download(queue.device(), views * list.solid.len() * size_of::<Command>())?;
        let commands = queue.record()?;
        commands.download(self.commands.buffer(), &buffer);
        commands.barrier(Access::COPY_TO, Access::HOST_READ);
        let solid = list.batches.iter().filter(|batch| !batch.solid.is_empty());
        let first_parts = solid.map(|batch| batch.solid.start).collect();
        Ok(Receipt { submission: queue.upcoming(), buffer, commands_per_view: list.solid.len(), first_parts })
    }
}

fn for_planes(pipelines: &Pipelines, volume: &Volume) -> vk::Pipeline {
    *pipelines[usize::from(volume.planes.len() > PLANE_COUNTS[0])]
}
