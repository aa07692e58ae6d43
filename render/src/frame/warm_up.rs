//! Builds pipelines before the frames that need them.

use std::collections::BTreeSet;

use ash::vk;

use super::{FrameRecorder, RenderResources, between_views};
use crate::batch::BatchKey;
use crate::error::Result;
use crate::gpu::{AttachmentFormats, GpuQueue};
use crate::passes::PassKind;
use crate::plan::{CameraView, DrawList, LightPlan, SceneLight};
use crate::target::{Framebuffer, FramebufferDesc, ShadowMaps};
use crate::{Camera, Instance, Lighting};

impl FrameRecorder {
    /// Draws nothing, on attachments of one pixel, with each pipeline that these and the present instances may need.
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
        let RenderResources { meshes, textures, shaders, instances, .. } = resources;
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

        let desc = FramebufferDesc::unscaled(vk::Extent2D { width: 1, height: 1 }, attachments);
        let mut targets = (Framebuffer::new(queue.device(), desc)?, ShadowMaps::new(queue.device())?);
        let scene = SceneLight::new(lighting, &list, &[], 1, queue.device().adapter.is_lavapipe);
        let probes = Vec::from_iter(lighting.probes.iter().map(|&probe| (0, probe)));
        let mut views =
            cameras.iter().filter_map(|&camera| CameraView::new(Camera { viewport: None, ..camera }, &desc));
        let outcome = views.try_for_each(|view| {
            self.warm_up_view(
                queue,
                &mut targets,
                &list,
                &view,
                &LightPlan::new(&view, &scene, Some(&probes)),
            )
        });
        queue.defer_delete(targets);
        outcome.and_then(|()| queue.submit_and_wait())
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
        self.surfaces.record(
            &mut framebuffer.begin_pass(queue.record()?, camera_view.area, None, true),
            view_set,
            Some(light_set),
            &calls,
        );
        Ok(())
    }
}
