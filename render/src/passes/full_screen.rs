//! Runs a fragment shader over a whole viewport: what the sky, ambient occlusion, bloom and effects have in common.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};

use ash::vk;
use b3d_shaders::{FULL_SCREEN_VERTEX, Stage};

use crate::error::Result;
use crate::gpu::{
    Access, AttachmentFormats, CullMode, DescriptorAllocator, DescriptorBinding, GpuImage, GpuQueue, Owned,
    PipelineDesc, RenderPass, RenderPassDesc, Views, pipeline_layout,
};
use crate::texture_store::TextureStore;
use crate::{Blend, Filter, Sampler, Shader, Viewport, Wrap};

/// A shader and its inputs, as `full_screen.wgsl` binds them.
#[derive(Clone, Copy)]
pub struct FullScreenDraw<'a> {
    pub fragment: Stage<'a>,
    pub variant: u32,
    pub uniform: &'a [u8],
    pub images: [Option<vk::ImageView>; 2],
    pub blend: Option<Blend>,
    /// Whether the images repeat along U, as a panorama does.
    pub wraps: bool,
    /// For [`FullScreenPass::draw`].
    pub views: Views,
    /// The program's own shader that `fragment` is from, and the set of its textures.
    pub effect: Option<(&'a Shader, vk::DescriptorSet)>,
}

impl<'a> FullScreenDraw<'a> {
    pub fn new(
        fragment: Stage<'a>,
        uniform: &'a impl bytemuck::Pod,
        images: [Option<vk::ImageView>; 2],
    ) -> Self {
        Self {
            fragment,
            variant: 0,
            uniform: bytemuck::bytes_of(uniform),
            images,
            blend: None,
            wraps: false,
            views: Views::Mono,
            effect: None,
        }
    }
}

/// A draw whose fallible preparation is done.
pub struct FullScreenCall {
    pipeline: vk::Pipeline,
    sets: [Option<vk::DescriptorSet>; 2],
}

#[derive(PartialEq, Eq, Hash)]
struct PipelineKey {
    /// The address of the fragment stage, which for a program's own shader is unique only with `code_id`.
    fragment: usize,
    code_id: Option<u64>,
    variant: u32,
    attachments: AttachmentFormats,
    blend: Option<Blend>,
}

pub struct FullScreenPass {
    pipelines: HashMap<PipelineKey, Owned<vk::Pipeline>>,
    layout: Owned<vk::PipelineLayout>,
    descriptors: DescriptorAllocator,
    pub linear_sampler: vk::Sampler,
    wrapping_sampler: vk::Sampler,
    /// For a binding that has no use.
    white: vk::ImageView,
    pub white_array: Owned<vk::ImageView>,
}

impl FullScreenPass {
    pub fn new(queue: &GpuQueue, textures: &mut TextureStore) -> Result<Self> {
        use vk::DescriptorType as Kind;
        let kinds = &[
            Kind::UNIFORM_BUFFER,
            Kind::SAMPLED_IMAGE,
            Kind::SAMPLED_IMAGE,
            Kind::SAMPLER,
            Kind::UNIFORM_BUFFER,
        ];
        let descriptors = DescriptorAllocator::new(queue.device(), kinds, vk::ShaderStageFlags::FRAGMENT)?;
        let mut sampler =
            |wrap| textures.sampler(queue.device(), Sampler::new(wrap, Wrap::Clamp, Filter::Linear));
        Ok(Self {
            linear_sampler: sampler(Wrap::Clamp)?,
            wrapping_sampler: sampler(Wrap::Repeat)?,
            pipelines: HashMap::new(),
            layout: pipeline_layout(queue.device(), &[&descriptors, &textures.descriptors])?,
            descriptors,
            white: textures.white().view(),
            white_array: textures.white().array_view()?,
        })
    }

    /// Frees the pipelines of a program's own shaders, but for those of this code.
    pub fn retain(&mut self, queue: &mut GpuQueue, live: &HashSet<u64>) {
        queue.defer_delete(Vec::from_iter(
            self.pipelines.extract_if(|key, _| key.code_id.is_some_and(|id| !live.contains(&id))),
        ));
    }

    /// Draws on all of an image's first level.
    pub fn draw_on(
        &mut self,
        queue: &mut GpuQueue,
        draw: FullScreenDraw<'_>,
        image: &GpuImage,
    ) -> Result<()> {
        let prepare = if draw.blend.is_some() { GpuImage::prepare } else { GpuImage::discard };
        let level = prepare(image, queue.record()?, 0, Access::COLOR_TARGET);
        self.draw(queue, draw, image.view(), level.format, level.extent)
    }

    /// Draws on the top left of a view that is in [`Access::COLOR_TARGET`].
    pub fn draw(
        &mut self,
        queue: &mut GpuQueue,
        draw: FullScreenDraw<'_>,
        view: vk::ImageView,
        format: vk::Format,
        size: vk::Extent2D,
    ) -> Result<()> {
        let call = self.prepare(
            queue,
            draw,
            AttachmentFormats { views: draw.views, ..AttachmentFormats::color(format) },
        )?;
        let desc = RenderPassDesc {
            area: Viewport::whole(size.width, size.height),
            colors: &[(view, None)],
            depth: None,
            views: draw.views,
        };
        self.record(&mut queue.record()?.begin_pass(&desc), &call);
        Ok(())
    }

    pub fn prepare(
        &mut self,
        queue: &mut GpuQueue,
        draw: FullScreenDraw<'_>,
        attachments: AttachmentFormats,
    ) -> Result<FullScreenCall> {
        let FullScreenDraw { fragment, variant, blend, effect, .. } = draw;
        let key = PipelineKey {
            fragment: fragment.as_ptr().addr(),
            code_id: effect.map(|(shader, _)| shader.code_id),
            variant,
            attachments,
            blend,
        };
        let pipeline = match self.pipelines.entry(key) {
            Entry::Occupied(built) => **built.get(),
            Entry::Vacant(vacant) => {
                let desc = PipelineDesc {
                    fragment: Some(fragment),
                    variant,
                    blend,
                    ..PipelineDesc::new(*self.layout, FULL_SCREEN_VERTEX, attachments)
                };
                **vacant.insert(desc.build(queue.device())?)
            }
        };
        let uniform = queue.stage(draw.uniform)?;
        let parameters = effect.map_or(Ok(uniform), |(shader, _)| queue.stage(&shader.values))?;
        let [first, second] = draw.images.map(|view| DescriptorBinding::texture(view.unwrap_or(self.white)));
        let sampler =
            DescriptorBinding::sampler(if draw.wraps { self.wrapping_sampler } else { self.linear_sampler });
        let bindings = [
            DescriptorBinding::staged(uniform),
            first,
            second,
            sampler,
            DescriptorBinding::staged(parameters),
        ];
        let set = self.descriptors.create_transient(queue, &bindings)?;
        Ok(FullScreenCall { pipeline, sets: [Some(set), effect.map(|(_, textures)| textures)] })
    }

    /// In a pass with a depth attachment, it covers only what is at the far plane.
    pub fn record(&self, pass: &mut RenderPass<'_>, call: &FullScreenCall) {
        pass.bind_pipeline(call.pipeline);
        pass.set_cull_mode(CullMode::None, false);
        for (group, &set) in (0..).zip(call.sets.iter().flatten()) {
            pass.bind_set(*self.layout, group, set, &[]);
        }
        // SAFETY: the shaders read no vertex buffers, and their sets are bound.
        unsafe { pass.draw(3, 1) };
    }
}
