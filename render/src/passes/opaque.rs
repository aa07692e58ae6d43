//! Draws every batch: one instanced draw for each part of its mesh.

use std::mem::offset_of;
use std::sync::Arc;

use ash::vk;
use b3d_shaders::{MESH_VERTEX, PLAIN_FRAGMENT, TEXTURED_FRAGMENT};
use bytemuck::{Pod, Zeroable};

use super::Stores;
use crate::error::Result;
use crate::gpu::{Commands, Device, Owned, PipelineDesc};
use crate::instances::{Batch, BatchKey};
use crate::meshes::StoredMesh;
use crate::target::Canvas;
use crate::views::{View, Views};
use crate::{Color, Material, Stats, Vertex};

const GRAPHICS: vk::PipelineBindPoint = vk::PipelineBindPoint::GRAPHICS;

const STREAMS: [vk::VertexInputBindingDescription; 2] = [
    stream(0, size_of::<Vertex>(), vk::VertexInputRate::VERTEX),
    stream(1, size_of::<u32>(), vk::VertexInputRate::INSTANCE),
];

/// `Vertex` in `opaque.wgsl`.
const ATTRIBUTES: [vk::VertexInputAttributeDescription; 5] = [
    attribute(0, 0, vk::Format::R32G32B32_SFLOAT, offset_of!(Vertex, position)),
    attribute(1, 0, vk::Format::R32G32B32_SFLOAT, offset_of!(Vertex, normal)),
    attribute(2, 0, vk::Format::R32G32_SFLOAT, offset_of!(Vertex, uv)),
    attribute(3, 0, vk::Format::R32G32B32A32_SFLOAT, offset_of!(Vertex, color)),
    attribute(4, 1, vk::Format::R32_UINT, 0),
];

/// `Material` in `opaque.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct MaterialConstants {
    base_color: Color,
    unlit: u32,
    padding: [u32; 3],
}

pub struct OpaquePass {
    /// Untextured parts have a pipeline of their own, because sampling is most of a software driver's work.
    plain: Owned<vk::Pipeline>,
    textured: Owned<vk::Pipeline>,
    layout: Owned<vk::PipelineLayout>,
}

impl OpaquePass {
    pub fn new(device: &Arc<Device>, views: &Views, stores: &Stores) -> Result<Self> {
        let sets = [views.layout(), stores.textures.layout()];
        let constants = [vk::PushConstantRange::default()
            .stage_flags(vk::ShaderStageFlags::VERTEX)
            .size(size_of::<MaterialConstants>() as u32)];
        let info =
            vk::PipelineLayoutCreateInfo::default().set_layouts(&sets).push_constant_ranges(&constants);
        // SAFETY: the layout is new.
        let layout = unsafe { Owned::new(device, device.create_pipeline_layout(&info, None)?) };
        let desc = |fragment| PipelineDesc {
            layout: *layout,
            vertex: MESH_VERTEX,
            fragment,
            streams: &STREAMS,
            attributes: &ATTRIBUTES,
            color_format: Canvas::COLOR_FORMAT,
            depth_format: Canvas::DEPTH_FORMAT,
            samples: Canvas::SAMPLES,
        };
        let (plain, textured) = (desc(PLAIN_FRAGMENT).build(device)?, desc(TEXTURED_FRAGMENT).build(device)?);
        Ok(Self { plain, textured, layout })
    }

    /// Records the draws inside [`Canvas::paint`], and adds them to `stats`.
    pub fn record(&self, commands: &Commands, stores: &Stores, view: &View, stats: &mut Stats) {
        self.bind_set(commands, 0, view.set);
        let mut bound = vk::Pipeline::null();
        for (key, batch) in stores.instances.batches() {
            let Some(mesh) = stores.meshes.get(key.mesh).filter(|mesh| !mesh.parts.is_empty()) else {
                continue;
            };
            bind_batch(commands, key, batch, mesh);
            let instances = batch.records.len() as u32;
            stats.instances += u64::from(instances);
            for part in &mesh.parts {
                self.bind_material(commands, stores, key, &part.material, &mut bound);
                let (first, count) = (part.indices.start, part.indices.len() as u32);
                // SAFETY: all state is bound, and the part and its indices were checked against the mesh.
                unsafe { commands.device.cmd_draw_indexed(commands.raw, count, instances, first, 0, 0) };
                stats.draw_calls += 1;
                stats.triangles += u64::from(count / 3) * u64::from(instances);
            }
        }
    }

    fn bind_material(
        &self,
        commands: &Commands,
        stores: &Stores,
        key: &BatchKey,
        material: &Material,
        bound: &mut vk::Pipeline,
    ) {
        let texture =
            key.texture.or(material.maps()[0].map(|map| map.texture)).and_then(|id| stores.textures.set(id));
        if let Some(set) = texture {
            self.bind_set(commands, 1, set);
        }
        let pipeline = if texture.is_some() { *self.textured } else { *self.plain };
        let two_sided = key.two_sided || material.two_sided;
        let cull = if two_sided { vk::CullModeFlags::NONE } else { vk::CullModeFlags::BACK };
        let constants = MaterialConstants {
            base_color: material.base_color,
            unlit: material.unlit.into(),
            padding: [0; 3],
        };
        let (device, stage) = (&commands.device, vk::ShaderStageFlags::VERTEX);
        // SAFETY: both pipelines have this layout, and a dynamic cull mode.
        unsafe {
            if std::mem::replace(bound, pipeline) != pipeline {
                device.cmd_bind_pipeline(commands.raw, GRAPHICS, pipeline);
            }
            device.cmd_set_cull_mode(commands.raw, cull);
            device.cmd_push_constants(commands.raw, *self.layout, stage, 0, bytemuck::bytes_of(&constants));
        }
    }

    fn bind_set(&self, commands: &Commands, group: u32, set: vk::DescriptorSet) {
        // SAFETY: the set has the layout of this group, and is retired no sooner than these commands.
        unsafe {
            commands.device.cmd_bind_descriptor_sets(commands.raw, GRAPHICS, *self.layout, group, &[set], &[])
        };
    }
}

fn bind_batch(commands: &Commands, key: &BatchKey, batch: &Batch, mesh: &StoredMesh) {
    // In left-handed space, a triangle whose normal faces the camera winds clockwise on the screen.
    let front = if key.mirrored { vk::FrontFace::COUNTER_CLOCKWISE } else { vk::FrontFace::CLOCKWISE };
    let (device, buffer) = (&commands.device, mesh.buffer.raw());
    // SAFETY: the batch has been flushed, and both buffers are retired no sooner than these commands.
    unsafe {
        device.cmd_bind_vertex_buffers(commands.raw, 0, &[buffer, batch.records.buffer()], &[0, 0]);
        device.cmd_bind_index_buffer(commands.raw, buffer, mesh.index_offset, vk::IndexType::UINT32);
        device.cmd_set_front_face(commands.raw, front);
    }
}

const fn stream(
    binding: u32,
    stride: usize,
    input_rate: vk::VertexInputRate,
) -> vk::VertexInputBindingDescription {
    vk::VertexInputBindingDescription { binding, stride: stride as u32, input_rate }
}

const fn attribute(
    location: u32,
    binding: u32,
    format: vk::Format,
    offset: usize,
) -> vk::VertexInputAttributeDescription {
    vk::VertexInputAttributeDescription { location, binding, format, offset: offset as u32 }
}
