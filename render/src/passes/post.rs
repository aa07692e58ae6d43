//! From a framebuffer to the finished picture: bloom, a program's own effects, and the render scale.

use ash::vk;
use b3d_shaders::{CustomStages, DOWNSAMPLE_FRAGMENT, UPSAMPLE_FRAGMENT};

use super::FullScreenPass;
use super::full_screen::FullScreenDraw;
use crate::error::Result;
use crate::gpu::{Access, GpuImage, GpuQueue};
use crate::target::Framebuffer;
use crate::{Blend, Shader};

/// The share of each level of the bloom pyramid that comes from the wider ones.
const SPREAD: f32 = 0.7;

#[derive(Clone, Copy)]
pub struct PostSettings<'a> {
    pub bloom: f32,
    /// Each with the set of its textures.
    pub effects: &'a [(&'a Shader, vk::DescriptorSet)],
    pub seconds: f32,
}

/// Fills the first level of `to`, from the layer of an `eye`.
pub fn compose(
    queue: &mut GpuQueue,
    pass: &mut FullScreenPass,
    (framebuffer, eye): (&mut Framebuffer, u32),
    to: &GpuImage,
    settings: PostSettings<'_>,
) -> Result<()> {
    if !framebuffer.desc.attachments.has_excess()
        && settings.effects.is_empty()
        && framebuffer.desc.extent() == to.extent()
    {
        framebuffer.resolve_into(queue.record()?, eye, to);
        return Ok(());
    }
    let resolved = framebuffer.resolve(queue, eye)?;
    let [mut frame, mut spare] = resolved.colors.each_ref();
    add_bloom(queue, pass, &resolved.pyramid, frame, settings.bloom)?;
    for &(shader, textures) in settings.effects {
        let CustomStages::Effect(fragment) = &shader.code.stages else { continue };
        let uniform = [settings.seconds; 4];
        let draw = FullScreenDraw::new(fragment, &uniform, [Some(frame.sampled(queue.record()?)), None]);
        pass.draw_on(queue, FullScreenDraw { effect: Some((shader, textures)), ..draw }, spare)?;
        std::mem::swap(&mut frame, &mut spare);
    }
    let commands = queue.record()?;
    commands.blit(frame.prepare(commands, 0, Access::COPY_FROM), to.discard(commands, 0, Access::COPY_TO));
    Ok(())
}

/// Blurs the excess light, which is first in `pyramid`, and adds this share of it to the frame.
fn add_bloom(
    queue: &mut GpuQueue,
    pass: &mut FullScreenPass,
    pyramid: &[GpuImage],
    frame: &GpuImage,
    strength: f32,
) -> Result<()> {
    let mut filter = |fragment, from: &GpuImage, to: &GpuImage, weights: [f32; 4], blend| {
        let draw = FullScreenDraw::new(fragment, &weights, [Some(from.sampled(queue.record()?)), None]);
        pass.draw_on(queue, FullScreenDraw { blend, ..draw }, to)
    };
    for pair in pyramid.windows(2) {
        filter(DOWNSAMPLE_FRAGMENT, &pair[0], &pair[1], [0.0; 4], None)?;
    }
    let halved = &pyramid[usize::from(pyramid.len() > 1)..];
    for pair in halved.windows(2).rev() {
        filter(UPSAMPLE_FRAGMENT, &pair[1], &pair[0], [SPREAD; 4], Some(Blend::Alpha))?;
    }
    halved.first().map_or(Ok(()), |glow| {
        filter(UPSAMPLE_FRAGMENT, glow, frame, [strength, 0.0, 0.0, 0.0], Some(Blend::Alpha))
    })
}
