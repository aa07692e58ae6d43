//! The views of a draw, in order: the faces of new reflection probes, the cameras with textures, and those for the screen.

use b3d_shaders::RESTORE_FRAGMENT;
use glam::{Quat, Vec3, Vec4};

use super::{FrameRecorder, PreparedDraw};
use crate::error::Result;
use crate::gpu::{AttachmentFormats, GpuQueue, Views};
use crate::passes::{EnvironmentPass, FullScreenDraw, PostSettings, compose};
use crate::plan::{CameraView, LAYERS_OF_A_CAMERA, LightPlan, SceneLight};
use crate::sky::CUBE_FACES;
use crate::target::{Framebuffer, FramebufferDesc};
use crate::texture_store::TextureStore;
use crate::{AmbientOcclusion, Camera, Color, Probe, TextureId};

/// The near plane of a probe, as a fraction of the distance to the nearest side of its box.
const PROBE_NEAR: f32 = 0.01;

impl FrameRecorder {
    /// There is no `screen` while the window is hidden. A view that runs out of memory does not keep the others from being drawn.
    pub(super) fn draw_views(
        &mut self,
        queue: &mut GpuQueue,
        screen: Option<&mut Framebuffer>,
        prepared: &PreparedDraw<'_>,
        cameras: &[Camera],
    ) -> Result<()> {
        let (mut for_textures, mut for_screen) = (Vec::new(), Vec::new());
        for &camera in cameras {
            if let Some(id) = camera.target {
                for_textures.extend(CameraView::new(
                    camera,
                    &framebuffer_for(prepared.textures, id, prepared.screen)?,
                ));
            } else if let Some(screen) = &screen {
                for_screen.extend(CameraView::new(camera, &screen.desc));
            }
        }
        // The screen has the first claim on shadow maps.
        let all = Vec::from_iter(for_screen.iter().chain(&for_textures));
        if all.is_empty() {
            return Ok(());
        }
        let mut outcome = self.update_environment(queue, prepared, cameras);

        let scene = prepared.scene_light(queue, &all);
        self.draw_local_shadows(queue, prepared, &scene.local_shadows, all[0])?;
        for views in for_textures.chunk_by(|one, other| one.camera.target == other.camera.target) {
            let Some(id) = views[0].camera.target else { continue };
            outcome = outcome.and(self.draw_on_texture(queue, id, prepared, views, &scene));
        }
        outcome
            .and(screen.map_or(Ok(()), |screen| self.draw_lit(queue, screen, prepared, &for_screen, &scene)))
    }

    fn update_environment(
        &mut self,
        queue: &mut GpuQueue,
        prepared: &PreparedDraw<'_>,
        cameras: &[Camera],
    ) -> Result<()> {
        for (cube, probe) in
            self.environment.update(queue, &mut self.full_screen, prepared.textures, prepared.lighting)?
        {
            let desc = EnvironmentPass::probe_framebuffer();
            let views = Vec::from_iter(
                probe_cameras(&probe, cameras)
                    .into_iter()
                    .filter_map(|camera| CameraView::new(camera, &desc)),
            );
            let scene = prepared.scene_light(queue, &Vec::from_iter(&views));
            self.draw_local_shadows(queue, prepared, &scene.local_shadows, &views[0])?;
            let mut framebuffer = self.framebuffers.take(queue, desc)?;
            let outcome = views.iter().enumerate().try_for_each(|(face, view)| {
                self.draw_camera(
                    queue,
                    &mut framebuffer,
                    prepared,
                    view,
                    &LightPlan::new(view, &scene, None),
                )?;
                self.environment.add_probe_face(
                    queue,
                    &mut self.full_screen,
                    &mut framebuffer,
                    (cube, probe),
                    face,
                )
            });
            self.framebuffers.give_back(framebuffer);
            outcome?;
            self.lights.local_maps.trim(queue, LAYERS_OF_A_CAMERA)?;
        }
        Ok(())
    }

    fn draw_on_texture(
        &mut self,
        queue: &mut GpuQueue,
        id: TextureId,
        prepared: &PreparedDraw<'_>,
        views: &[CameraView],
        scene: &SceneLight<'_>,
    ) -> Result<()> {
        let texture = prepared.textures.find(id)?;
        let mut framebuffer =
            self.framebuffers.take(queue, framebuffer_for(prepared.textures, id, prepared.screen)?)?;
        let mut draw = || {
            let (whole, attachments) = (framebuffer.whole(), framebuffer.desc.attachments);
            if !views[0].camera.clears_color || views[0].area != whole {
                let images = [Some(texture.image.sampled(queue.record()?)), None];
                let restore = FullScreenDraw::new(
                    RESTORE_FRAGMENT[usize::from(attachments.has_excess())],
                    &Vec4::ZERO,
                    images,
                );
                let call = self.full_screen.prepare(queue, restore, attachments)?;
                self.full_screen.record(
                    &mut framebuffer.begin_pass(queue.record()?, whole, Some(Color::BLACK), true),
                    &call,
                );
            }
            self.draw_lit(queue, &mut framebuffer, prepared, views, scene)?;
            let settings = PostSettings { bloom: prepared.bloom, effects: &[], seconds: prepared.seconds };
            compose(queue, &mut self.full_screen, (&mut framebuffer, 0), &texture.image, settings)
        };
        let outcome = draw();
        self.framebuffers.give_back(framebuffer);
        texture.image.build_mipmaps(queue.record()?);
        texture.revision.update(|revision| revision + 1);
        outcome
    }

    fn draw_lit(
        &mut self,
        queue: &mut GpuQueue,
        framebuffer: &mut Framebuffer,
        prepared: &PreparedDraw<'_>,
        views: &[CameraView],
        scene: &SceneLight<'_>,
    ) -> Result<()> {
        let probes = self.environment.probes(prepared.lighting);
        views.iter().try_for_each(|view| {
            self.draw_camera(queue, framebuffer, prepared, view, &LightPlan::new(view, scene, Some(&probes)))
        })
    }
}

impl<'a> PreparedDraw<'a> {
    fn scene_light(&self, queue: &GpuQueue, views: &[&CameraView]) -> SceneLight<'a> {
        SceneLight::new(
            self.lighting,
            &self.list,
            views,
            self.screen.output.height,
            queue.device().adapter.is_lavapipe,
        )
    }
}

/// A texture is drawn with the screen's multisampling.
pub(super) fn framebuffer_for(
    textures: &TextureStore,
    id: TextureId,
    screen: FramebufferDesc,
) -> Result<FramebufferDesc> {
    Ok(FramebufferDesc::unscaled(
        textures.find(id)?.image.extent(),
        AttachmentFormats { views: Views::Mono, ..screen.attachments },
    ))
}

/// A probe sees all that the screen's cameras do, or else all that the others do.
pub(super) fn probe_cameras(probe: &Probe, cameras: &[Camera]) -> [Camera; 6] {
    let has_screen = cameras.iter().any(|camera| camera.target.is_none());
    let viewers = || cameras.iter().filter(|camera| camera.target.is_none() == has_screen);
    let (far, layers) = viewers().fold((0.0, 0), |(far, layers), it| (it.far.max(far), it.layers | layers));
    let clear_color = viewers().next().map_or(Color::BLACK, |camera| camera.clear_color);
    let sides = Vec3::from([0, 1, 2].map(|axis| probe.transform.matrix3.col(axis).length()));
    CUBE_FACES.map(|face| Camera {
        position: probe.transform.translation.into(),
        orientation: Quat::from_mat3(&face),
        vertical_fov: std::f32::consts::FRAC_PI_2,
        near: PROBE_NEAR * sides.min_element(),
        far: far.max(2.0 * sides.length()),
        layers,
        clear_color,
        occlusion: AmbientOcclusion { strength: 0.0, radius: None },
        ..Camera::default()
    })
}
