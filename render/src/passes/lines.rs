//! Draws lines through a camera: faintly where they are hidden, then fully where they are not.

use std::mem::offset_of;

use ash::vk;
use b3d_shaders::{LINE_FRAGMENT, LINE_VERTEX};

use crate::Blend;
use crate::error::Result;
use crate::gpu::{
    Attachments, Descriptors, Owned, Painter, PipelineDesc, Queue, Sides, Staged, Stream, VEC3, VEC4,
    pipeline_layout,
};
use crate::packed::PackedLine;

const STREAMS: [Stream; 1] = [Stream {
    stride: size_of::<PackedLine>(),
    rate: vk::VertexInputRate::INSTANCE,
    attributes: &[
        (offset_of!(PackedLine, start), VEC3),
        (offset_of!(PackedLine, end), VEC3),
        (offset_of!(PackedLine, color), VEC4),
    ],
}];

pub struct LinePass {
    pipelines: [Owned<vk::Pipeline>; 2],
    layout: Owned<vk::PipelineLayout>,
}

impl LinePass {
    pub fn new(queue: &Queue, views: &Descriptors, canvas: Attachments) -> Result<Self> {
        let layout = pipeline_layout(queue.device(), &[views])?;
        let build = |variant, depth_test| {
            let desc = PipelineDesc {
                fragment: Some(LINE_FRAGMENT),
                variant,
                streams: &STREAMS,
                topology: vk::PrimitiveTopology::LINE_LIST,
                depth_test,
                blend: Some(Blend::Alpha),
                ..PipelineDesc::new(*layout, LINE_VERTEX, canvas)
            };
            desc.build(queue.device())
        };
        Ok(Self {
            pipelines: [build(1, vk::CompareOp::LESS)?, build(0, vk::CompareOp::GREATER_OR_EQUAL)?],
            layout,
        })
    }

    pub fn record(&self, painter: &mut Painter<'_>, view: vk::DescriptorSet, lines: Staged) {
        painter.set(*self.layout, 0, view, &[]);
        painter.stream(0, lines.buffer, lines.offset);
        painter.faces(Sides::Both, false);
        for pipeline in &self.pipelines {
            painter.pipeline(**pipeline);
            // SAFETY: the view and this many lines are bound.
            unsafe { painter.draw(2, (lines.size as usize / size_of::<PackedLine>()) as u32) };
        }
    }
}
