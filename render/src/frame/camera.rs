//! Draws one camera's view.

use std::collections::BTreeSet;

use ash::vk;
use b3d_shaders::SurfaceKind;

use super::{FrameRecorder, PreparedDraw, between_views};
use crate::error::Result;
use crate::features::SCREEN_OCCLUSION;
use crate::gpu::{CommandBuffer, GpuQueue, StagingSlice, Views};
use crate::passes::{CullTest, DrawCall, FullScreenCall, LightImages, PassKind};
use crate::plan::{Backdrop, BlendedQueue, CameraView, LightPlan, ViewKind};
use crate::target::Framebuffer;

/// All that a camera's own pass records. The calls are sorted from the highest order to the lowest.
struct CameraCalls<'a> {
    opaque: Vec<DrawCall<'a>>,
    blended: Vec<DrawCall<'a>>,
    sky: Option<FullScreenCall>,
    lines: Option<StagingSlice>,
    has_water: bool,
    view_set: vk::DescriptorSet,
    light_set: vk::DescriptorSet,
}

impl FrameRecorder {
    /// Draws a camera's cascades, its ambient occlusion, and then what it sees.
    pub(super) fn draw_camera(
        &mut self,
        queue: &mut GpuQueue,
        framebuffer: &mut Framebuffer,
        prepared: &PreparedDraw<'_>,
        camera_view: &CameraView,
        light: &LightPlan,
    ) -> Result<()> {
        let (list, CameraView { camera, view, .. }) = (&prepared.list, camera_view);
        self.cull.selector = camera_view.selector;
        // The camera's view is number 0. Its occluders come after the cascades, where the statistics do not count them.
        // What is hidden from between two eyes may be seen by either.
        let culls_occluded = camera.occlusion_culling && !camera.wireframe && camera.eyes.is_none();
        let views = 1 + light.cascade_count();
        between_views(queue, |queue| {
            self.cull
                .upload_commands(queue, list, views + usize::from(culls_occluded))
                .and_then(|()| self.lights.upload(queue, light))
        })?;
        self.lights.sun_maps.reserve(queue, light.cascade_texels, light.cascade_count())?;
        self.draw_shadow_maps(queue, prepared, |lights| &lights.sun_maps, &light.suns, 1)?;

        let attachments = framebuffer.desc.attachments;
        let kind = PassKind::Shaded { light, attachments, wireframe: camera.wireframe };
        let view_set = self.surfaces.stage_view(queue, list, view, prepared.seconds)?;
        let (mut images, mut opaque) = (self.light_images(queue)?, Vec::new());
        let mut batches = list.candidates(&view.frustum, ViewKind::Camera, &camera_view.selector);
        batches.retain(|batch| batch.layers & camera.layers != 0);
        if !batches.is_empty() {
            self.cull.coarse_cull(queue, list, 0, &view.frustum)?;
            let mut test = CullTest::Layers(camera.layers);
            if culls_occluded {
                let occluders =
                    self.cull.fine_cull(queue, list, views, view, CullTest::Occluders(camera.layers))?;
                let calls = self.surfaces.opaque_calls(
                    queue,
                    list,
                    &batches,
                    &occluders,
                    view,
                    PassKind::Depth(Views::Mono),
                )?;
                let (tiles, draw_calls) = self.depth_tiles.record(queue, camera_view.area, |pass| {
                    self.surfaces.record(pass, view_set, None, &calls)
                })?;
                self.stats.draw_calls += draw_calls;
                test = CullTest::Unoccluded(camera.layers, tiles);
            }
            let culled = self.cull.fine_cull(queue, list, 0, view, test)?;
            opaque = self.surfaces.opaque_calls(queue, list, &batches, &culled, view, kind)?;
            if opaque.iter().any(|call| light.with_light_features(call.draw.features) & SCREEN_OCCLUSION != 0)
            {
                let calls = self.surfaces.opaque_calls(
                    queue,
                    list,
                    &batches,
                    &culled,
                    view,
                    PassKind::Depth(attachments.views),
                )?;
                let (occlusion, draw_calls) =
                    self.occlusion.record(queue, &mut self.full_screen, camera_view, |pass| {
                        self.surfaces.record(pass, view_set, None, &calls)
                    })?;
                images.occlusion = occlusion;
                self.stats.draw_calls += draw_calls;
            }
        }
        let sorted = BlendedQueue::new(list, camera_view);
        let mut blended = self.surfaces.blended_calls(queue, list, &sorted, camera_view, kind)?;
        if blended.iter().any(|call| call.backdrop == Backdrop::New) {
            images.backdrop = framebuffer.backdrop(queue)?;
        }
        let has_water = blended.iter().any(|call| call.draw.kind == SurfaceKind::Water);
        if has_water {
            images.backdrop_depth = framebuffer.backdrop_depth(queue)?;
        }
        if light.is_for_probe {
            // What is drawn in front of the world, such as a gun, is no part of a room.
            [&mut opaque, &mut blended]
                .into_iter()
                .for_each(|calls| calls.retain(|call| call.draw.order >= 0));
        }
        let lines = prepared.lines.filter(|_| !light.is_for_probe && camera.layers & 1 != 0);
        lines.map(|_| self.lines.prepare(attachments)).transpose()?;
        let sky = self.environment.background(
            queue,
            &mut self.full_screen,
            camera_view,
            light.is_for_probe,
            attachments,
        )?;
        let patch_triangles: u64 = opaque.iter().chain(&blended).map(DrawCall::patch_triangles).sum();
        let calls = CameraCalls {
            opaque,
            blended,
            sky,
            lines,
            has_water,
            view_set,
            light_set: self.lights.bind(queue, light, &images)?,
        };
        self.stats.draw_calls += self.record_camera(queue.record()?, framebuffer, camera_view, calls);

        let count = &mut self.statistics.latest;
        count.known.instances += sorted.instances;
        count.known.triangles += sorted.triangles + patch_triangles;
        if !list.opaque.is_empty() {
            count.pending.push(self.cull.download(queue, list, views, true)?);
        }
        Ok(())
    }

    /// For a view with neither ambient occlusion nor glass.
    pub(super) fn light_images(&self, queue: &mut GpuQueue) -> Result<LightImages> {
        let (white, linear_sampler) = (*self.full_screen.white_array, self.full_screen.linear_sampler);
        Ok(LightImages {
            environments: self.environment.view(queue)?,
            occlusion: white,
            backdrop: white,
            backdrop_depth: white,
            linear_sampler,
        })
    }

    /// Each order has a depth buffer to itself: opaque surfaces, then blended ones. Returns the number of draw calls.
    fn record_camera(
        &self,
        commands: &CommandBuffer,
        framebuffer: &mut Framebuffer,
        &CameraView { ref camera, area, .. }: &CameraView,
        mut calls: CameraCalls<'_>,
    ) -> u64 {
        let orders = BTreeSet::from_iter(
            calls.opaque.iter().chain(&calls.blended).map(|call| call.draw.order).chain([0]),
        );
        let mut pass = framebuffer.begin_pass(
            commands,
            area,
            camera.clears_color.then_some(camera.clear_color),
            camera.clears_depth,
        );
        let mut draw_calls = 0;
        for (index, &order) in orders.iter().rev().enumerate() {
            if index > 0 {
                pass.clear_depth();
            }
            self.surfaces.record(
                &mut pass,
                calls.view_set,
                Some(calls.light_set),
                of_order(&calls.opaque, order),
            );
            // After the first opaque surfaces, so that it is shaded only where it shows.
            if let Some(sky) = calls.sky.take() {
                self.full_screen.record(&mut pass, &sky);
            }
            for run in of_order(&calls.blended, order).chunk_by(|_, next| next.backdrop != Backdrop::New) {
                if run[0].backdrop == Backdrop::New {
                    draw_calls += pass.finish();
                    framebuffer.copy_backdrop(commands);
                    if calls.has_water {
                        framebuffer.copy_backdrop_depth(commands);
                    }
                    pass = framebuffer.begin_pass(commands, area, None, false);
                }
                self.surfaces.record(&mut pass, calls.view_set, Some(calls.light_set), run);
            }
            if let Some(lines) = calls.lines.filter(|_| order == 0) {
                self.lines.record(&mut pass, framebuffer.desc.attachments, calls.view_set, lines);
            }
        }
        draw_calls + pass.finish()
    }
}

fn of_order<'a, 'b>(calls: &'a [DrawCall<'b>], order: i32) -> &'a [DrawCall<'b>] {
    &calls[calls.partition_point(|call| call.draw.order > order)
        ..calls.partition_point(|call| call.draw.order >= order)]
}
