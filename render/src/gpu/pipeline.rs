//! Graphics pipelines, from the few things in which ours differ.

use std::sync::Arc;

use ash::vk;
use b3d_shaders::Shader;

use super::{Device, Owned};
use crate::error::Result;

/// Set while drawing, so that viewports, two-sided parts and mirrored instances need no more pipelines.
const DYNAMIC: [vk::DynamicState; 4] = [
    vk::DynamicState::VIEWPORT,
    vk::DynamicState::SCISSOR,
    vk::DynamicState::CULL_MODE,
    vk::DynamicState::FRONT_FACE,
];

/// A pipeline that draws opaque triangle lists, with reversed depth.
pub struct PipelineDesc<'a> {
    pub layout: vk::PipelineLayout,
    pub vertex: Shader,
    pub fragment: Shader,
    pub streams: &'a [vk::VertexInputBindingDescription],
    pub attributes: &'a [vk::VertexInputAttributeDescription],
    pub color_format: vk::Format,
    pub depth_format: vk::Format,
    pub samples: vk::SampleCountFlags,
}

impl PipelineDesc<'_> {
    pub fn build(&self, device: &Arc<Device>) -> Result<Owned<vk::Pipeline>> {
        let (vertex, fragment) = (module(device, self.vertex)?, module(device, self.fragment)?);
        let stage = vk::PipelineShaderStageCreateInfo::default();
        let stages = [
            stage.stage(vk::ShaderStageFlags::VERTEX).module(*vertex).name(self.vertex.entry),
            stage.stage(vk::ShaderStageFlags::FRAGMENT).module(*fragment).name(self.fragment.entry),
        ];
        let input = vk::PipelineVertexInputStateCreateInfo::default()
            .vertex_binding_descriptions(self.streams)
            .vertex_attribute_descriptions(self.attributes);
        let assembly = vk::PipelineInputAssemblyStateCreateInfo::default()
            .topology(vk::PrimitiveTopology::TRIANGLE_LIST);
        let viewport = vk::PipelineViewportStateCreateInfo::default().viewport_count(1).scissor_count(1);
        let raster = vk::PipelineRasterizationStateCreateInfo::default().line_width(1.0);
        let multisample =
            vk::PipelineMultisampleStateCreateInfo::default().rasterization_samples(self.samples);
        let depth = vk::PipelineDepthStencilStateCreateInfo::default()
            .depth_test_enable(true)
            .depth_write_enable(true)
            .depth_compare_op(vk::CompareOp::GREATER_OR_EQUAL);
        let writes =
            [vk::PipelineColorBlendAttachmentState::default()
                .color_write_mask(vk::ColorComponentFlags::RGBA)];
        let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(&writes);
        let dynamic = vk::PipelineDynamicStateCreateInfo::default().dynamic_states(&DYNAMIC);
        let mut formats = vk::PipelineRenderingCreateInfo::default()
            .color_attachment_formats(std::slice::from_ref(&self.color_format))
            .depth_attachment_format(self.depth_format);
        let info = vk::GraphicsPipelineCreateInfo::default()
            .stages(&stages)
            .vertex_input_state(&input)
            .input_assembly_state(&assembly)
            .viewport_state(&viewport)
            .rasterization_state(&raster)
            .multisample_state(&multisample)
            .depth_stencil_state(&depth)
            .color_blend_state(&blend)
            .dynamic_state(&dynamic)
            .layout(self.layout)
            .push_next(&mut formats);
        // SAFETY: all that `info` points to is alive, and the pipeline is new.
        unsafe {
            let made = device.create_graphics_pipelines(vk::PipelineCache::null(), &[info], None);
            Ok(Owned::new(device, made.map_err(|(_, result)| result)?[0]))
        }
    }
}

fn module(device: &Arc<Device>, shader: Shader) -> Result<Owned<vk::ShaderModule>> {
    let info = vk::ShaderModuleCreateInfo::default().code(shader.spirv);
    // SAFETY: naga validated the code when it was built, and the module is new.
    Ok(unsafe { Owned::new(device, device.create_shader_module(&info, None)?) })
}
