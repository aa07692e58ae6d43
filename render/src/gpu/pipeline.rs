//! Builds graphics and compute pipelines from short descriptions.

use std::sync::Arc;

use ash::vk;
use b3d_shaders::Stage;

use super::{DescriptorAllocator, Device, Owned, Views, VkResultExt};
use crate::Blend;
use crate::error::Result;

/// Dynamic state, so that viewports, two-sided parts and mirrored instances need no more pipelines.
const DYNAMIC: [vk::DynamicState; 4] = [
    vk::DynamicState::VIEWPORT,
    vk::DynamicState::SCISSOR,
    vk::DynamicState::CULL_MODE,
    vk::DynamicState::FRONT_FACE,
];
const SPECIALISATION_MAP: [vk::SpecializationMapEntry; 3] = [constant(0), constant(1), constant(2)];

const fn constant(constant_id: u32) -> vk::SpecializationMapEntry {
    vk::SpecializationMapEntry {
        constant_id,
        offset: constant_id * size_of::<u32>() as u32,
        size: size_of::<u32>(),
    }
}

/// The formats of a render pass's attachments. `UNDEFINED` stands for none.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct AttachmentFormats {
    pub color: vk::Format,
    /// A second colour attachment, for the light that tone mapping takes from the first.
    pub excess: vk::Format,
    pub depth: vk::Format,
    pub samples: vk::SampleCountFlags,
    pub views: Views,
}

impl AttachmentFormats {
    /// One colour attachment, with one sample.
    pub const fn color(color: vk::Format) -> Self {
        Self {
            color,
            excess: vk::Format::UNDEFINED,
            depth: vk::Format::UNDEFINED,
            samples: vk::SampleCountFlags::TYPE_1,
            views: Views::Mono,
        }
    }

    pub fn has_excess(self) -> bool {
        self.excess != vk::Format::UNDEFINED
    }
}

/// A vertex buffer's layout.
#[derive(Clone, Copy)]
pub struct VertexLayout {
    pub binding: u32,
    /// That of its first attribute. The others follow.
    pub location: u32,
    pub stride: usize,
    pub rate: vk::VertexInputRate,
    /// The offset of each, and its format.
    pub attributes: &'static [(usize, vk::Format)],
}

pub const VEC2: vk::Format = vk::Format::R32G32_SFLOAT;
pub const VEC3: vk::Format = vk::Format::R32G32B32_SFLOAT;
pub const VEC4: vk::Format = vk::Format::R32G32B32A32_SFLOAT;

/// A graphics pipeline, with reversed depth.
pub struct PipelineDesc<'a> {
    pub layout: vk::PipelineLayout,
    pub vertex: Stage<'a>,
    pub fragment: Option<Stage<'a>>,
    /// The shaders' specialisation constants.
    pub variant: u32,
    pub terrain_variant: u32,
    pub vertex_layouts: &'a [VertexLayout],
    pub topology: vk::PrimitiveTopology,
    pub attachments: AttachmentFormats,
    pub depth_test: vk::CompareOp,
    /// The slope-scaled depth bias, in pixels. It moves triangles away from the viewer.
    pub slope_bias: f32,
    /// Expects premultiplied alpha. A pipeline that blends writes no depth.
    pub blend: Option<Blend>,
    /// Whether the attachment's alpha is blended too, and not kept.
    pub blends_alpha: bool,
    pub alpha_to_coverage: bool,
    pub wireframe: bool,
}

impl<'a> PipelineDesc<'a> {
    /// Opaque triangles with no vertex buffers.
    pub fn new(layout: vk::PipelineLayout, vertex: Stage<'a>, attachments: AttachmentFormats) -> Self {
        Self {
            layout,
            vertex,
            fragment: None,
            variant: 0,
            terrain_variant: 0,
            vertex_layouts: &[],
            topology: vk::PrimitiveTopology::TRIANGLE_LIST,
            attachments,
            depth_test: vk::CompareOp::GREATER_OR_EQUAL,
            slope_bias: 0.0,
            blend: None,
            blends_alpha: false,
            alpha_to_coverage: false,
            wireframe: false,
        }
    }

    pub fn build(&self, device: &Arc<Device>) -> Result<Owned<vk::Pipeline>> {
        let constants = [self.variant, self.terrain_variant, self.attachments.views.count()];
        let variant = specialisation(&constants);
        let vertex = ShaderStage::new(device, self.vertex, vk::ShaderStageFlags::VERTEX)?;
        let fragment = self.fragment.map(|it| ShaderStage::new(device, it, vk::ShaderStageFlags::FRAGMENT));
        let fragment = fragment.transpose()?;
        let stages: Vec<_> = [&vertex].into_iter().chain(&fragment).map(|it| it.info(&variant)).collect();
        let (vertex_layouts, attributes) = self.inputs();
        let input = vk::PipelineVertexInputStateCreateInfo::default()
            .vertex_binding_descriptions(&vertex_layouts)
            .vertex_attribute_descriptions(&attributes);
        let assembly = vk::PipelineInputAssemblyStateCreateInfo::default().topology(self.topology);
        let viewport = vk::PipelineViewportStateCreateInfo::default().viewport_count(1).scissor_count(1);
        let raster = vk::PipelineRasterizationStateCreateInfo::default()
            .polygon_mode(if self.wireframe { vk::PolygonMode::LINE } else { vk::PolygonMode::FILL })
            .line_width(1.0)
            .depth_bias_enable(self.slope_bias != 0.0)
            .depth_bias_slope_factor(-self.slope_bias);
        let multisample = vk::PipelineMultisampleStateCreateInfo::default()
            .rasterization_samples(self.attachments.samples)
            .alpha_to_coverage_enable(self.alpha_to_coverage);
        let depth = vk::PipelineDepthStencilStateCreateInfo::default()
            .depth_test_enable(self.attachments.depth != vk::Format::UNDEFINED)
            .depth_write_enable(self.blend.is_none())
            .depth_compare_op(self.depth_test);
        let colors = usize::from(self.attachments.color != vk::Format::UNDEFINED)
            + usize::from(self.attachments.has_excess());
        let writes = [self.color_writes(); 2];
        let color_formats = [self.attachments.color, self.attachments.excess];
        let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(&writes[..colors]);
        let dynamic = vk::PipelineDynamicStateCreateInfo::default().dynamic_states(&DYNAMIC);
        let mut formats = vk::PipelineRenderingCreateInfo::default()
            .view_mask(self.attachments.views.mask())
            .color_attachment_formats(&color_formats[..colors])
            .depth_attachment_format(self.attachments.depth);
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
            let made = device.create_graphics_pipelines(device.pipeline_cache.raw, &[info], None);
            Ok(Owned::new(device, made.map_err(|(_, result)| result).checked()?[0]))
        }
    }

    fn inputs(&self) -> (Vec<vk::VertexInputBindingDescription>, Vec<vk::VertexInputAttributeDescription>) {
        let mut vertex_layouts = Vec::new();
        let mut attributes = Vec::new();
        for layout in self.vertex_layouts {
            let (binding, stride) = (layout.binding, layout.stride as u32);
            let input_rate = layout.rate;
            vertex_layouts.push(vk::VertexInputBindingDescription { binding, stride, input_rate });
            for (location, &(offset, format)) in (layout.location..).zip(layout.attributes) {
                let offset = offset as u32;
                attributes.push(vk::VertexInputAttributeDescription { location, binding, format, offset });
            }
        }
        (vertex_layouts, attributes)
    }

    /// A frame's alpha stays 1.
    fn color_writes(&self) -> vk::PipelineColorBlendAttachmentState {
        use vk::{BlendFactor as Factor, ColorComponentFlags as Channel};
        let (source_factor, destination_factor) = match self.blend {
            None | Some(Blend::Alpha) => (Factor::ONE, Factor::ONE_MINUS_SRC_ALPHA),
            Some(Blend::Multiply) => (Factor::DST_COLOR, Factor::ONE_MINUS_SRC_ALPHA),
            Some(Blend::Add) => (Factor::ONE, Factor::ONE),
        };
        let channels =
            if self.alpha_to_coverage { Channel::R | Channel::G | Channel::B } else { Channel::RGBA };
        vk::PipelineColorBlendAttachmentState::default()
            .color_write_mask(channels)
            .blend_enable(self.blend.is_some())
            .src_color_blend_factor(source_factor)
            .dst_color_blend_factor(destination_factor)
            .src_alpha_blend_factor(if self.blends_alpha { source_factor } else { Factor::ZERO })
            .dst_alpha_blend_factor(if self.blends_alpha { destination_factor } else { Factor::ONE })
    }
}

/// A layout whose groups are `groups`, in order.
pub fn pipeline_layout(
    device: &Arc<Device>,
    groups: &[&DescriptorAllocator],
) -> Result<Owned<vk::PipelineLayout>> {
    let sets: Vec<_> = groups.iter().map(|group| group.layout()).collect();
    let info = vk::PipelineLayoutCreateInfo::default().set_layouts(&sets);
    // SAFETY: the layout is new.
    Ok(unsafe { Owned::new(device, device.create_pipeline_layout(&info, None).checked()?) })
}

pub fn compute_pipeline(
    layout: &Owned<vk::PipelineLayout>,
    shader: Stage<'_>,
    variant: u32,
) -> Result<Owned<vk::Pipeline>> {
    let device = layout.device();
    let constants = [variant, 0, 1];
    let variant = specialisation(&constants);
    let stage = ShaderStage::new(device, shader, vk::ShaderStageFlags::COMPUTE)?;
    let info = vk::ComputePipelineCreateInfo::default().stage(stage.info(&variant)).layout(**layout);
    // SAFETY: all that `info` points to is alive, and the pipeline is new.
    unsafe {
        let made = device.create_compute_pipelines(device.pipeline_cache.raw, &[info], None);
        Ok(Owned::new(device, made.map_err(|(_, result)| result).checked()?[0]))
    }
}

fn specialisation(constants: &[u32; 3]) -> vk::SpecializationInfo<'_> {
    vk::SpecializationInfo::default().map_entries(&SPECIALISATION_MAP).data(bytemuck::bytes_of(constants))
}

struct ShaderStage {
    module: Owned<vk::ShaderModule>,
    kind: vk::ShaderStageFlags,
}

impl ShaderStage {
    fn new(device: &Arc<Device>, shader: Stage<'_>, kind: vk::ShaderStageFlags) -> Result<Self> {
        let info = vk::ShaderModuleCreateInfo::default().code(shader);
        // SAFETY: naga validated the code when it compiled it, and the module is new.
        let module = unsafe { Owned::new(device, device.create_shader_module(&info, None).checked()?) };
        Ok(Self { module, kind })
    }

    fn info<'a>(&self, variant: &'a vk::SpecializationInfo<'_>) -> vk::PipelineShaderStageCreateInfo<'a> {
        let info = vk::PipelineShaderStageCreateInfo::default().specialization_info(variant);
        info.stage(self.kind).module(*self.module).name(c"main")
    }
}
