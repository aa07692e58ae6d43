//! Finds the instances that a view can see, on the GPU.
//!
//! It copies their records side by side, so that draws read them as plain vertex attributes, which every
//! driver fetches quickly. All views use one buffer for that, in turn. Each has its own indirect commands.

use ash::vk;
use b3d_shaders::CULL;
use bytemuck::{Pod, Zeroable};
use glam::{Vec3, Vec4};

use crate::bounds::{Bounds, MAX_PLANES, Volume};
use crate::census::{Command, Receipt};
use crate::error::Result;
use crate::gpu::{
    Access, Binding, Buffer, Descriptors, Owned, Queue, Scratch, compute_pipeline, pipeline_layout,
};
use crate::instances::{Instances, Record};
use crate::plan::{DrawList, Role};

/// `WORKGROUP` in `cull.wgsl`.
const WORKGROUP: u32 = 64;
/// The most workgroups in a row that every adapter allows.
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
    padding: [u32; 2],
}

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
    padding: u32,
}

/// What one view's culling leaves, until the next view's.
pub struct Gathered {
    pub records: vk::Buffer,
    pub commands: vk::Buffer,
    /// The place of the view's first command. It has one for each solid draw.
    pub first_command: usize,
}

pub struct CullPass {
    pipelines: [Owned<vk::Pipeline>; 2],
    layout: Owned<vk::PipelineLayout>,
    descriptors: Descriptors,
    batches: Scratch,
    commands: Scratch,
    visible: Scratch,
    records: vk::Buffer,
}

impl CullPass {
    pub fn new(queue: &Queue) -> Result<Self> {
        use vk::{BufferUsageFlags as Usage, DescriptorType as Kind};
        const STORAGE: Kind = Kind::STORAGE_BUFFER;
        let kinds = &[Kind::UNIFORM_BUFFER, STORAGE, STORAGE, STORAGE, STORAGE];
        let descriptors = Descriptors::new(queue.device(), kinds, vk::ShaderStageFlags::COMPUTE)?;
        let layout = pipeline_layout(queue.device(), &[&descriptors])?;
        let [few, many] = PLANE_COUNTS.map(|planes| compute_pipeline(&layout, CULL, planes as u32));
        Ok(Self {
            pipelines: [few?, many?],
            layout,
            descriptors,
            batches: Scratch::new(queue, Usage::empty())?,
            commands: Scratch::new(queue, Usage::INDIRECT_BUFFER | Usage::TRANSFER_SRC)?,
            visible: Scratch::new(queue, Usage::VERTEX_BUFFER)?,
            records: vk::Buffer::null(),
        })
    }

    /// Uploads the batches of a draw, whose instances have been flushed. The caller adds the barriers.
    pub fn upload_batches(
        &mut self,
        queue: &mut Queue,
        instances: &Instances,
        list: &DrawList<'_>,
    ) -> Result<()> {
        let mut table = vec![BatchRecord::zeroed(); instances.batch_count()];
        for batch in &list.batches {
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
                padding: 0,
            };
        }
        self.records = instances.records().buffer();
        self.visible.reserve(queue, list.slots * size_of::<Record>())?;
        self.batches.fill(queue, &table)
    }

    /// Uploads commands that draw nothing, for so many views. The caller adds the barriers.
    pub fn upload_commands(&mut self, queue: &mut Queue, list: &DrawList<'_>, views: usize) -> Result<()> {
        let commands: Vec<_> = list.solid.iter().map(|draw| Command::empty(&draw.part.indices)).collect();
        self.commands.fill(queue, &commands.repeat(views))
    }

    /// Fills in the commands of view number `view`.
    pub fn record(
        &mut self,
        queue: &mut Queue,
        list: &DrawList<'_>,
        view: usize,
        volume: &Volume,
        role: Role,
    ) -> Result<Gathered> {
        let (first_command, record_count) = (view * list.solid.len(), list.records.len() as u32);
        let mut planes = [Vec4::ZERO; MAX_PLANES];
        planes[..volume.planes.len()].copy_from_slice(&volume.planes);
        let (eye, role, padding) = (volume.eye, role as u32, [0; 2]);
        let job = queue.stage(&[Job {
            planes,
            eye,
            record_count,
            role,
            first_command: first_command as u32,
            padding,
        }])?;
        let bindings = [
            Binding::staged(job),
            Binding::buffer(self.records, 0, vk::WHOLE_SIZE),
            self.batches.binding(),
            self.commands.binding(),
            self.visible.binding(),
        ];
        let set = self.descriptors.create_transient(queue, &bindings)?;
        let pipeline = *self.pipelines[usize::from(volume.planes.len() > PLANE_COUNTS[0])];
        let groups = record_count.div_ceil(WORKGROUP);

        let commands = queue.record()?;
        // The last view may still be drawing from the buffer that this one fills.
        commands.barrier(Access::GEOMETRY.or(Access::COMPUTE), Access::COMPUTE);
        let (device, point) = (&commands.device, vk::PipelineBindPoint::COMPUTE);
        // SAFETY: the buffers have room for every instance and command, and the shader skips spare threads.
        unsafe {
            device.cmd_bind_pipeline(commands.raw, point, pipeline);
            device.cmd_bind_descriptor_sets(commands.raw, point, *self.layout, 0, &[set], &[]);
            device.cmd_dispatch(commands.raw, groups.min(MAX_ROW), groups.div_ceil(MAX_ROW), 1);
        }
        // No validation layer sees the atomic writes that indirect draws read: this alone orders them.
        commands.barrier(Access::COMPUTE, Access::GEOMETRY.or(Access::COPY_FROM));
        Ok(Gathered {
            records: self.visible.buffer().raw(),
            commands: self.commands.buffer().raw(),
            first_command,
        })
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
