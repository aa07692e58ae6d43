//! Draws meshes: into shadow maps, and solid or blended through a camera.
//!
//! A pipeline is built for each set of features when it is first needed, so that no surface pays for what
//! it does not use.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use ash::vk;
use b3d_shaders::{
    CUTOUT_FRAGMENT, DEPTH_VERTEX, MESH_VERTEX, SKINNED_DEPTH_VERTEX, SKINNED_VERTEX, SURFACE_FRAGMENT,
};

use super::Gathered;
use super::streams::STREAMS;
use crate::Blend;
use crate::census::Command;
use crate::error::Result;
use crate::features::{COLOR_MAP, COVERAGE, CUTOUT, FACING, SKINNED, UPRIGHT, when};
use crate::gpu::{
    Attachments, Binding, Descriptors, Owned, Painter, PipelineDesc, Queue, Sides, pipeline_layout,
};
use crate::plan::{BatchDraws, Draw, DrawList, LightPlan, MaterialUniform, Role, Sorted, View};
use crate::record::Record;
use crate::target::ShadowMaps;

/// How many texels' worth of its slope a caster is pushed from the light, so that it does not shade itself.
const SLOPE_BIAS: f32 = 1.0;

/// A draw with all that can fail already done, so that recording it cannot.
pub struct Call<'a> {
    draw: &'a Draw<'a>,
    pipeline: vk::Pipeline,
    sides: Sides,
    records: (vk::Buffer, u64),
    count: Count,
}

#[derive(Clone, Copy)]
enum Count {
    Known(u32),
    /// The place of an indirect command.
    Culled(vk::Buffer, u64),
}

pub struct SurfacePass {
    /// Group 0, in `view.wgsl` and `skin.wgsl`.
    pub views: Descriptors,
    materials: Descriptors,
    material_set: vk::DescriptorSet,
    pipelines: HashMap<(Role, u32, Option<Blend>), Owned<vk::Pipeline>>,
    layout: Owned<vk::PipelineLayout>,
    canvas: Attachments,
}

impl SurfacePass {
    pub fn new(queue: &Queue, maps: &Descriptors, lights: &Descriptors, canvas: Attachments) -> Result<Self> {
        let (device, stages) =
            (queue.device(), vk::ShaderStageFlags::VERTEX | vk::ShaderStageFlags::FRAGMENT);
        let kinds = &[vk::DescriptorType::UNIFORM_BUFFER, vk::DescriptorType::STORAGE_BUFFER];
        let views = Descriptors::new(device, kinds, stages)?;
        let materials = Descriptors::new(device, &[vk::DescriptorType::UNIFORM_BUFFER_DYNAMIC], stages)?;
        let layout = pipeline_layout(device, &[&views, &materials, maps, lights])?;
        let (material_set, pipelines) = Default::default();
        Ok(Self { views, materials, material_set, pipelines, layout, canvas })
    }

    pub fn stage_materials(&mut self, queue: &mut Queue, list: &DrawList<'_>) -> Result<()> {
        if !list.materials.is_empty() {
            let staged = queue.stage(&list.materials)?;
            let first = Binding::buffer(staged.buffer, staged.offset, size_of::<MaterialUniform>() as u64);
            self.material_set = self.materials.create_transient(queue, &[first])?;
        }
        Ok(())
    }

    pub fn stage_view(
        &mut self,
        queue: &mut Queue,
        list: &DrawList<'_>,
        view: &View,
    ) -> Result<vk::DescriptorSet> {
        let staged = queue.stage(&[view.uniform()])?;
        let palettes = Binding::buffer(list.palettes, 0, vk::WHOLE_SIZE);
        self.views.create_transient(queue, &[Binding::staged(staged), palettes])
    }

    /// The solid parts of `batches`, in `light`, or else for a shadow map.
    pub fn solid_calls<'a>(
        &mut self,
        list: &'a DrawList<'a>,
        batches: &[&BatchDraws<'a>],
        gathered: &Gathered,
        light: Option<&LightPlan>,
    ) -> Result<Vec<Call<'a>>> {
        let mut calls = Vec::with_capacity(batches.len());
        for batch in batches {
            let records = (gathered.records, (batch.first_slot * size_of::<Record>()) as u64);
            for index in batch.solid.clone() {
                let (draw, command) =
                    (&list.solid[index], (gathered.first_command + index) * size_of::<Command>());
                // A sheet shades from either side. The back of a closed shape only repeats its front.
                let both_sides = draw.two_sided
                    || light.is_none() && (!draw.part.is_closed || draw.features & CUTOUT != 0);
                let sides = if both_sides { Sides::Both } else { Sides::Fronts };
                let count = Count::Culled(gathered.commands, command as u64);
                calls.push(Call { draw, pipeline: self.pipeline(draw, light)?, sides, records, count });
            }
        }
        Ok(calls)
    }

    pub fn blended_calls<'a>(
        &mut self,
        queue: &mut Queue,
        list: &'a DrawList<'a>,
        sorted: &Sorted,
        light: &LightPlan,
    ) -> Result<Vec<Call<'a>>> {
        let staged = queue.stage(&sorted.records)?;
        let pipelines = list.blended.iter().map(|draw| self.pipeline(draw, Some(light)));
        let pipelines = pipelines.collect::<Result<Vec<_>>>()?;
        let mut calls = Vec::with_capacity(sorted.runs.len());
        for (index, run) in &sorted.runs {
            let (draw, pipeline) = (&list.blended[*index], pipelines[*index]);
            let records = (staged.buffer, staged.offset + (run.start * size_of::<Record>()) as u64);
            let turns: &[Sides] = match draw.blend {
                _ if !draw.two_sided => &[Sides::Fronts],
                // The inside of a closed shape is behind its outside.
                Some(Blend::Alpha) if draw.part.is_closed => &[Sides::Backs, Sides::Fronts],
                _ => &[Sides::Both],
            };
            let count = Count::Known(run.len() as u32);
            calls.extend(turns.iter().map(|&sides| Call { draw, pipeline, sides, records, count }));
        }
        Ok(calls)
    }

    /// A shadow map has no `lights`.
    pub fn record(
        &self,
        painter: &mut Painter<'_>,
        view: vk::DescriptorSet,
        lights: Option<vk::DescriptorSet>,
        calls: &[Call<'_>],
    ) {
        let layout = *self.layout;
        painter.set(layout, 0, view, &[]);
        if let Some(lights) = lights {
            painter.set(layout, 3, lights, &[]);
        }
        for Call { draw, pipeline, sides, records, count } in calls {
            painter.pipeline(*pipeline);
            painter.set(
                layout,
                1,
                self.material_set,
                &[(draw.material * size_of::<MaterialUniform>()) as u32],
            );
            painter.set(layout, 2, draw.maps, &[]);
            painter.faces(*sides, draw.mirrored);
            painter.stream(0, draw.mesh.buffer.raw(), draw.mesh.vertex_offset);
            painter.stream(1, records.0, records.1);
            if draw.features & SKINNED != 0 {
                painter.stream(2, draw.mesh.buffer.raw(), draw.mesh.influence_offset);
            }
            painter.indices(draw.mesh.buffer.raw());
            // SAFETY: the part was checked against its mesh, and the count is that of the records bound. A
            // posed record names a palette that has all the joints of this mesh.
            unsafe {
                match *count {
                    Count::Known(instances) => painter.draw_indexed(&draw.part.indices, instances),
                    Count::Culled(buffer, offset) => painter.draw_indirect(buffer, offset),
                }
            }
        }
    }

    fn pipeline(&mut self, draw: &Draw<'_>, light: Option<&LightPlan>) -> Result<vk::Pipeline> {
        let is_cutout = draw.features & CUTOUT != 0;
        let covers = is_cutout && draw.blend.is_none() && self.canvas.samples != vk::SampleCountFlags::TYPE_1;
        let (role, variant) = match light {
            Some(light) => (Role::Camera, light.complete(draw.features) | when(covers, COVERAGE)),
            None => (
                Role::Shadow,
                draw.features & (FACING | UPRIGHT | SKINNED | when(is_cutout, CUTOUT | COLOR_MAP)),
            ),
        };
        let vacant = match self.pipelines.entry((role, variant, draw.blend)) {
            Entry::Occupied(built) => return Ok(**built.get()),
            Entry::Vacant(vacant) => vacant,
        };
        let (shaded, depth_only, streams) = match variant & SKINNED {
            0 => (MESH_VERTEX, DEPTH_VERTEX, &STREAMS[..2]),
            _ => (SKINNED_VERTEX, SKINNED_DEPTH_VERTEX, &STREAMS[..]),
        };
        let base = PipelineDesc { variant, streams, ..PipelineDesc::new(*self.layout, shaded, self.canvas) };
        let desc = match role {
            Role::Camera => PipelineDesc {
                fragment: Some(SURFACE_FRAGMENT),
                blend: draw.blend,
                alpha_to_coverage: covers,
                ..base
            },
            Role::Shadow => PipelineDesc {
                vertex: if is_cutout { shaded } else { depth_only },
                fragment: is_cutout.then_some(CUTOUT_FRAGMENT),
                attachments: ShadowMaps::ATTACHMENTS,
                slope_bias: SLOPE_BIAS,
                ..base
            },
        };
        Ok(**vacant.insert(desc.build(self.layout.device())?))
    }
}
