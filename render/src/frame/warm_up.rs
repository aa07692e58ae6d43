//! Builds pipelines before the frames that need them.

use std::collections::BTreeSet;

use b3d_shaders::SurfaceKind;

use super::destinations::{framebuffer_for, probe_cameras};
use super::{FrameRecorder, RenderResources, between_views, with_textures};
use crate::batch::BatchKey;
use crate::error::Result;
use crate::features::GLASS;
use crate::gpu::{GpuImage, GpuQueue, Views};
use crate::passes::{EnvironmentPass, PassKind, PostSettings, compose};
use crate::plan::{CameraView, DrawList, LightPlan, SceneLight};
use crate::target::{Framebuffer, FramebufferDesc, ShadowMaps, filtered};
use crate::{Camera, Instance, Lighting};

impl FrameRecorder {
    /// Draws nothing with each pipeline that these and the present instances may need.
    ///
    /// Lavapipe compiles a shader for the formats and sizes of its images, so they are those of a real frame.
    pub fn warm_up(
        &mut self,
        queue: &mut GpuQueue,
        screen: FramebufferDesc,
        resources: &mut RenderResources,
        upcoming: &[Instance],
        cameras: &[Camera],
        lighting: &Lighting,
    ) -> Result<()> {
        self.upload_instances(queue, resources)?;
        let RenderResources { meshes, textures, shaders, instances, effects, .. } = resources;
        let is_skinned =
            |instance: &Instance| meshes.get(instance.mesh).is_some_and(|mesh| mesh.skin.is_some());
        let keys = instances
            .batches()
            .map(|(&key, ..)| key)
            .chain(upcoming.iter().map(|it| BatchKey::of(it, is_skinned(it))));
        let keys = BTreeSet::from_iter(
            keys.flat_map(|key| [BatchKey { faded: false, ..key }, BatchKey { faded: true, ..key }]),
        );
        let list =
            DrawList::new(keys.iter().map(|key| (key, 0, &[][..])), instances, meshes, shaders, textures)?;
        self.surfaces.stage_materials(queue, &list)?;
        self.lines.prepare(screen.attachments)?;

        self.environment.update(queue, &mut self.full_screen, textures, lighting)?;
        let effects = with_textures(effects, shaders, textures)?;

        let scene = SceneLight::new(lighting, &list, &[], 1, queue.device().adapter.is_lavapipe);
        let probes = Vec::from_iter(lighting.probes.iter().map(|&probe| (0, probe)));
        let mut views = Vec::new();
        for &camera in cameras {
            let desc = camera.target.map_or(Ok(screen), |id| framebuffer_for(textures, id, screen))?;
            views.push((camera, desc, Some(&probes[..])));
        }
        if let Some(probe) = lighting.probes.first() {
            views.push((probe_cameras(probe, cameras)[0], EnvironmentPass::probe_framebuffer(), None));
        }
        for (camera, desc, probes) in views {
            let Some(view) = CameraView::new(camera, &desc) else { continue };
            let mut targets = (Framebuffer::new(queue.device(), desc)?, ShadowMaps::new(queue.device())?);
            let picture = GpuImage::new(queue.device(), filtered(desc.extent(), Framebuffer::COLOR_FORMAT))?;
            let settings = PostSettings { bloom: 0.0, effects: &effects, seconds: 0.0 };
            let outcome = self
                .warm_up_view(queue, &mut targets, &list, &view, &LightPlan::new(&view, &scene, probes))
                .and_then(|()| {
                    compose(queue, &mut self.full_screen, (&mut targets.0, 0), &picture, settings)
                });
            queue.defer_delete((targets, picture));
            outcome?;
        }
        queue.submit_and_wait()
    }

    fn warm_up_view(
        &mut self,
        queue: &mut GpuQueue,
        (framebuffer, depth): &mut (Framebuffer, ShadowMaps),
        list: &DrawList<'_>,
        camera_view: &CameraView,
        light: &LightPlan,
    ) -> Result<()> {
        between_views(queue, |queue| self.lights.upload(queue, light))?;
        let view_set = self.surfaces.stage_view(queue, list, &camera_view.view, 0.0)?;
        let mut calls =
            self.surfaces.warm_up_calls(queue, list.opaque.iter(), PassKind::Depth(Views::Mono))?;
        calls.extend(self.surfaces.warm_up_calls(
            queue,
            list.opaque.iter(),
            PassKind::Shadow { of_point_light: false },
        )?);
        depth.prepare_for_drawing(queue.record()?);
        self.surfaces.record(&mut depth.begin_pass(queue.record()?, 0), view_set, None, &calls);

        let kind = PassKind::Shaded {
            light,
            attachments: framebuffer.desc.attachments,
            wireframe: camera_view.camera.wireframe,
        };
        let calls = self.surfaces.warm_up_calls(queue, list.opaque.iter().chain(&list.blended), kind)?;
        let mut images = self.light_images(queue)?;
        if camera_view.camera.occlusion.strength > 0.0 {
            let calls = self.surfaces.warm_up_calls(
                queue,
                list.opaque.iter(),
                PassKind::Depth(camera_view.views()),
            )?;
            (images.occlusion, _) =
                self.occlusion.record(queue, &mut self.full_screen, camera_view, |pass| {
                    self.surfaces.record(pass, view_set, None, &calls)
                })?;
        }
        if list.blended.iter().any(|draw| draw.features & GLASS != 0) {
            images.backdrop = framebuffer.backdrop(queue)?;
        }
        if list.blended.iter().any(|draw| draw.kind == SurfaceKind::Water) {
            images.backdrop_depth = framebuffer.backdrop_depth(queue)?;
        }
        let light_set = self.lights.bind(queue, light, &images)?;
        let sky = self.environment.background(
            queue,
            &mut self.full_screen,
            camera_view,
            light.is_for_probe,
            framebuffer.desc.attachments,
        )?;
        let mut pass = framebuffer.begin_pass(queue.record()?, camera_view.area, None, true);
        self.surfaces.record(&mut pass, view_set, Some(light_set), &calls);
        sky.iter().for_each(|sky| self.full_screen.record(&mut pass, sky));
        Ok(())
    }
}
