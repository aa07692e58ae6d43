//! Builds pipelines before the frames that need them.

use std::collections::BTreeSet;

use ash::vk;

use super::destinations::probe_cameras;
use super::{FrameRecorder, RenderResources, between_views, with_textures};
use crate::batch::BatchKey;
use crate::error::Result;
use crate::gpu::{AttachmentFormats, GpuImage, GpuQueue};
use crate::passes::{EnvironmentPass, PassKind, PostSettings, compose};
use crate::plan::{CameraView, DrawList, LightPlan, SceneLight};
use crate::target::{Framebuffer, FramebufferDesc, ShadowMaps, filtered};
use crate::{Camera, Instance, Lighting};

/// Just large enough for every pass of bloom.
const SIZE: vk::Extent2D = vk::Extent2D { width: 64, height: 1 };

impl FrameRecorder {
    /// Draws nothing, on tiny attachments, with each pipeline that these and the present instances may need.
    pub fn warm_up(
        &mut self,
        queue: &mut GpuQueue,
        attachments: AttachmentFormats,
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
        self.lines.prepare(attachments)?;

        self.environment.update(queue, &mut self.full_screen, textures, lighting)?;
        let effects = with_textures(effects, shaders, textures)?;

        let scene = SceneLight::new(lighting, &list, &[], 1, queue.device().adapter.is_lavapipe);
        let probes = Vec::from_iter(lighting.probes.iter().map(|&probe| (0, probe)));
        let of_probe = lighting.probes.first().map(|probe| {
            (probe_cameras(probe, cameras)[0], EnvironmentPass::probe_framebuffer().attachments, None)
        });
        for (camera, attachments, probes) in
            cameras.iter().map(|&camera| (camera, attachments, Some(&probes[..]))).chain(of_probe)
        {
            let desc = FramebufferDesc::unscaled(SIZE, attachments);
            let Some(view) = CameraView::new(Camera { viewport: None, ..camera }, &desc) else { continue };
            let mut targets = (Framebuffer::new(queue.device(), desc)?, ShadowMaps::new(queue.device())?);
            let picture = GpuImage::new(queue.device(), filtered(SIZE, Framebuffer::COLOR_FORMAT))?;
            let settings = PostSettings { bloom: 0.0, effects: &effects, seconds: 0.0 };
            let outcome = self
                .warm_up_view(queue, &mut targets, &list, &view, &LightPlan::new(&view, &scene, probes))
                .and_then(|()| compose(queue, &mut self.full_screen, &mut targets.0, &picture, settings));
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
        let mut calls = self.surfaces.warm_up_calls(queue, list.opaque.iter(), PassKind::Depth)?;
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
        let images = self.light_images(queue)?;
        let light_set = self.lights.bind(queue, light, &images)?;
        if camera_view.camera.occlusion.strength > 0.0 {
            self.occlusion.record(queue, &mut self.full_screen, camera_view, |_| {})?;
        }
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
