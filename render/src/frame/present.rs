//! Ends a frame: from the framebuffer to the pictures that are shown.

use b3d_shaders::PANEL_FRAGMENT;
use glam::Vec4;

use super::{FrameRecorder, RenderResources, with_textures};
use crate::error::Result;
use crate::gpu::{GpuImage, GpuQueue};
use crate::overlay::OverlayItem;
use crate::passes::{FullScreenDraw, PostSettings, compose};
use crate::target::{FinishedFrame, RenderTarget, StereoPictures};
use crate::texture_store::TextureStore;

/// What takes the pictures of both eyes, and that of the overlay if it has anything. It may submit the commands so far.
pub type Compositor<'a> = &'a mut dyn FnMut(&mut GpuQueue, &[GpuImage; 2], Option<&GpuImage>) -> Result<()>;

impl FrameRecorder {
    pub fn present(
        &mut self,
        queue: &mut GpuQueue,
        target: &mut RenderTarget,
        resources: &mut RenderResources,
        compositor: Option<Compositor<'_>>,
    ) -> Result<()> {
        let items = std::mem::take(&mut resources.overlay);
        let outcome = self.timed(queue, |frame, queue| {
            frame.free_unused(queue, resources);
            frame.framebuffers.end_frame(queue);
            frame.environment.end_frame(queue)?;
            let RenderResources { textures, shaders, effects, bloom, seconds, .. } = resources;
            let effects = with_textures(effects, shaders, textures)?;
            let mut shown = Ok(());
            if let Some(mut finished) = target.finish(queue)? {
                let composed = frame.compose(
                    queue,
                    &mut finished,
                    PostSettings { bloom: *bloom, effects: &effects, seconds: *seconds },
                );
                finished.framebuffer.is_started = false;
                composed?;
                shown = frame.add_overlay(queue, finished, textures, &items, compositor);
            }
            // A frame whose overlay ran out of memory is still shown.
            target.present(queue).and(shown)
        });
        self.in_frame = false;
        outcome
    }

    fn compose(
        &mut self,
        queue: &mut GpuQueue,
        finished: &mut FinishedFrame<'_>,
        settings: PostSettings<'_>,
    ) -> Result<()> {
        let FinishedFrame { framebuffer, picture, stereo, mirror } = finished;
        let pictures = stereo.as_ref().map_or(std::slice::from_ref(*picture), |stereo| &stereo.eyes);
        for (eye, to) in (0..).zip(pictures) {
            compose(queue, &mut self.full_screen, (framebuffer, eye), to, settings)?;
        }
        let commands = queue.record()?;
        stereo.iter().for_each(|stereo| stereo.mirror(commands, *mirror, picture));
        Ok(())
    }

    fn add_overlay(
        &mut self,
        queue: &mut GpuQueue,
        FinishedFrame { picture, stereo, .. }: FinishedFrame<'_>,
        textures: &TextureStore,
        items: &[OverlayItem],
        compositor: Option<Compositor<'_>>,
    ) -> Result<()> {
        let mut draw = |queue: &mut GpuQueue, alone| -> Result<()> {
            if !items.is_empty() {
                self.stats.draw_calls += self.overlay.record(queue, textures, picture, alone, items)?;
            }
            Ok(())
        };
        let (Some(StereoPictures { eyes, panel }), Some(compositor)) = (stereo, compositor) else {
            return draw(queue, None);
        };
        if items.is_empty() {
            return compositor(queue, eyes, None);
        }
        let [drawn, converted] = &*match panel.take() {
            Some(images) if images[0].extent() == picture.extent() => panel.insert(images),
            outdated => {
                queue.defer_delete(outdated);
                panel.insert(StereoPictures::new_panel(queue.device(), picture.extent())?)
            }
        };
        draw(queue, Some(drawn))?;
        let images = [Some(drawn.sampled(queue.record()?)), None];
        self.full_screen.draw_on(
            queue,
            FullScreenDraw::new(PANEL_FRAGMENT, &Vec4::ZERO, images),
            converted,
        )?;
        compositor(queue, eyes, Some(converted))
    }
}
