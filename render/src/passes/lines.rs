//! Draws debug lines twice: faintly where they are occluded, then fully where they are not.

use std::collections::HashMap;
use std::mem::offset_of;

use ash::vk;
use b3d_shaders::{LINE_FRAGMENT, LINE_VERTEX};

use crate::Blend;
use crate::error::Result;
use crate::gpu::{
    AttachmentFormats, CullMode, DescriptorAllocator, GpuQueue, Owned, PipelineDesc, RenderPass,
    StagingSlice, VEC3, VEC4, VertexLayout, pipeline_layout,
};
use crate::packed::PackedLine;

const VERTEX_LAYOUTS: [VertexLayout; 1] = [VertexLayout {
    binding: 0,
    location: 0,
    stride: size_of::<PackedLine>(),
    rate: vk::VertexInputRate::INSTANCE,
    attributes: &[
        (offset_of!(PackedLine, start), VEC3),
        (offset_of!(PackedLine, end), VEC3),
        (offset_of!(PackedLine, color), VEC4),
    ],
}];

pub struct LinePass {
    pipelines: HashMap<AttachmentFormats, [Owned<vk::Pipeline>; 2]>,
    layout: Owned<vk::PipelineLayout>,
}

impl LinePass {
    pub fn new(queue: &GpuQueue, views: &DescriptorAllocator) -> Result<Self> {
        Ok(Self { pipelines: HashMap::new(), layout: pipeline_layout(queue.device(), &[views])? })
    }

    /// Builds what [`record`](Self::record) needs for these attachments.
    pub fn prepare(&mut self, attachments: AttachmentFormats) -> Result<()> {
        if self.pipelines.contains_key(&attachments) {
            return Ok(());
        }
        let build = |variant, depth_test| {
            let desc = PipelineDesc {
                fragment: Some(LINE_FRAGMENT[usize::from(attachments.has_excess())]),
                variant,
                vertex_layouts: &VERTEX_LAYOUTS,
                topology: vk::PrimitiveTopology::LINE_LIST,
                depth_test,
                blend: Some(Blend::Alpha),
                ..PipelineDesc::new(*self.layout, LINE_VERTEX, attachments)
            };
            desc.build(self.layout.device())
        };
        let pipelines = [build(1, vk::CompareOp::LESS)?, build(0, vk::CompareOp::GREATER_OR_EQUAL)?];
        self.pipelines.insert(attachments, pipelines);
        Ok(())
    }

    pub fn record(
        &self,
        pass: &mut RenderPass<'_>,
        attachments: AttachmentFormats,
        view: vk::DescriptorSet,
        lines: StagingSlice,
    ) {
        pass.bind_set(*self.layout, 0, view, &[]);
        pass.bind_vertex_buffer(0, lines.buffer, lines.offset);
        pass.set_cull_mode(CullMode::None, false);
        for pipeline in &self.pipelines[&attachments] {
            pass.bind_pipeline(**pipeline);
            // SAFETY: the view and this many lines are bound.
            unsafe { pass.draw(2, (lines.size as usize / size_of::<PackedLine>()) as u32) };
        }
    }
}
