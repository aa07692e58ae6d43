//! Draws the overlay on the resolved frame.

use ash::vk;
use b3d_shaders::{QUAD_FRAGMENT, QUAD_VERTEX};
use glam::Vec2;

use crate::error::Result;
use crate::glyph_atlas::GlyphAtlas;
use crate::gpu::{
    Access, AttachmentFormats, CullMode, DescriptorAllocator, DescriptorBinding, GpuImage, GpuQueue, Owned,
    PipelineDesc, RenderPassDesc, VEC4, VertexLayout, Views, pipeline_layout,
};
use crate::overlay::OverlayItem;
use crate::overlay_quads::{Quad, Quads};
use crate::target::Framebuffer;
use crate::texture_store::TextureStore;
use crate::{Blend, Viewport};

/// Each field of a quad is four floats.
const VERTEX_LAYOUTS: [VertexLayout; 1] = [VertexLayout {
    binding: 0,
    location: 0,
    stride: size_of::<Quad>(),
    rate: vk::VertexInputRate::INSTANCE,
    attributes: &[
        (0, VEC4),
        (16, VEC4),
        (32, VEC4),
        (48, VEC4),
        (64, VEC4),
        (80, VEC4),
        (96, VEC4),
        (112, VEC4),
    ],
}];

const _: () = assert!(size_of::<Quad>() == 128);

pub struct OverlayPass {
    pipeline: Owned<vk::Pipeline>,
    layout: Owned<vk::PipelineLayout>,
    descriptors: DescriptorAllocator,
    glyphs: GlyphAtlas,
}

impl OverlayPass {
    pub fn new(queue: &GpuQueue) -> Result<Self> {
        let kinds = &[
            vk::DescriptorType::SAMPLED_IMAGE,
            vk::DescriptorType::SAMPLER,
            vk::DescriptorType::SAMPLED_IMAGE,
        ];
        let descriptors = DescriptorAllocator::new(queue.device(), kinds, vk::ShaderStageFlags::FRAGMENT)?;
        let layout = pipeline_layout(queue.device(), &[&descriptors])?;
        let frame = AttachmentFormats::color(Framebuffer::ENCODED_FORMAT);
        let desc = PipelineDesc {
            fragment: Some(QUAD_FRAGMENT),
            vertex_layouts: &VERTEX_LAYOUTS,
            topology: vk::PrimitiveTopology::TRIANGLE_STRIP,
            blend: Some(Blend::Alpha),
            blends_alpha: true,
            ..PipelineDesc::new(*layout, QUAD_VERTEX, frame)
        };
        Ok(Self { pipeline: desc.build(queue.device())?, layout, descriptors, glyphs: GlyphAtlas::default() })
    }

    /// Draws on the `frame`, and on a cleared image of the same size if there is one for the overlay `alone`. Returns the number of draw calls.
    pub fn record(
        &mut self,
        queue: &mut GpuQueue,
        textures: &TextureStore,
        frame: &GpuImage,
        alone: Option<&GpuImage>,
        items: &[OverlayItem],
    ) -> Result<u64> {
        let vk::Extent2D { width, height } = frame.extent();
        let quads =
            self.glyphs.fit(|glyphs| Quads::of(items, Vec2::new(width as f32, height as f32), glyphs));
        let atlas = self.glyphs.upload(queue)?;
        let staged = queue.stage(&quads.quads)?;
        let mut runs = Vec::new();
        for &(texture, count) in &quads.runs {
            let [image, sampler] = textures.bindings(texture);
            runs.push((
                self.descriptors
                    .create_transient(queue, &[image, sampler, DescriptorBinding::texture(atlas)])?,
                count,
            ));
        }

        let commands = queue.record()?;
        let mut draw_calls = 0;
        for (image, clear) in [(frame, None)].into_iter().chain(alone.map(|image| (image, Some([0.0; 4])))) {
            image.prepare(commands, 0, Access::COLOR_TARGET);
            let desc = RenderPassDesc {
                area: Viewport::whole(width, height),
                colors: &[(image.view(), clear)],
                depth: None,
                views: Views::Mono,
            };
            let mut pass = commands.begin_pass(&desc);
            let mut offset = staged.offset;
            pass.set_cull_mode(CullMode::None, false);
            pass.bind_pipeline(*self.pipeline);
            for &(set, count) in &runs {
                pass.bind_set(*self.layout, 0, set, &[]);
                pass.bind_vertex_buffer(0, staged.buffer, offset);
                // SAFETY: the texture and this many quads are bound.
                unsafe { pass.draw(4, count as u32) };
                offset += (count * size_of::<Quad>()) as u64;
            }
            draw_calls += pass.finish();
        }
        Ok(draw_calls)
    }
}
