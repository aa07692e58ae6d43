//! The views of a draw, in order: the faces of new reflection probes, the cameras with textures, and those for the screen.

use glam::{Quat, Vec3};

use super::{FrameRecorder, PreparedDraw};
use crate::error::Result;
use crate::gpu::GpuQueue;
use crate::passes::{EnvironmentPass, PostSettings, compose};
use crate::plan::{CameraView, LightPlan, SceneLight};
use crate::sky::CUBE_FACES;
use crate::target::{Framebuffer, FramebufferDesc};
use crate::{AmbientOcclusion, Camera, Lighting, Probe, TextureId};

/// The near plane of a probe, as a fraction of the distance to the nearest side of its box.
const PROBE_NEAR: f32 = 0.01;

#[derive(Clone, Copy, PartialEq)]
enum Destination {
    /// With its cube among the environments.
    Probe(usize, Probe),
    Texture(TextureId),
    Screen,
}

impl FrameRecorder {
    pub(super) fn draw_views(
        &mut self,
        queue: &mut GpuQueue,
        screen: &mut Framebuffer,
        prepared: &PreparedDraw<'_>,
        cameras: &[Camera],
        lighting: &Lighting,
    ) -> Result<()> {
        let Some(first) = cameras.iter().min_by_key(|camera| camera.target.is_some()) else { return Ok(()) };
        let texture_desc = |id| {
            Result::<_>::Ok(FramebufferDesc::unscaled(
                prepared.textures.find(id)?.image.extent(),
                screen.desc.attachments,
            ))
        };
        let mut views = Vec::new();
        for (cube, probe) in
            self.environment.update(queue, &mut self.full_screen, prepared.textures, lighting)?
        {
            let faces = probe_cameras(&probe, first)
                .map(|camera| CameraView::new(camera, &EnvironmentPass::probe_framebuffer()));
            views.extend(faces.into_iter().flatten().map(|view| (Destination::Probe(cube, probe), view)));
        }
        for (&camera, id) in cameras.iter().filter_map(|camera| Some((camera, camera.target?))) {
            views.extend(
                CameraView::new(camera, &texture_desc(id)?).map(|view| (Destination::Texture(id), view)),
            );
        }
        let for_screen = cameras.iter().filter(|camera| camera.target.is_none());
        views.extend(
            for_screen
                .filter_map(|&camera| Some((Destination::Screen, CameraView::new(camera, &screen.desc)?))),
        );

        let all = Vec::from_iter(views.iter().map(|(_, view)| view));
        let scene = SceneLight::new(
            lighting,
            &prepared.list,
            &all,
            screen.desc.output.height,
            queue.device().adapter.is_lavapipe,
        );
        self.draw_local_shadows(queue, prepared, &scene.local_shadows)?;
        let attachments = screen.desc.attachments;
        for group in views.chunk_by(|one, other| one.0 == other.0) {
            let mut views = group.iter().map(|(_, view)| view);
            match group[0].0 {
                Destination::Probe(cube, probe) => {
                    let mut framebuffer =
                        Framebuffer::new(queue.device(), EnvironmentPass::probe_framebuffer())?;
                    let outcome = views.enumerate().try_for_each(|(face, view)| {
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
                    queue.defer_delete(framebuffer);
                    outcome?;
                }
                Destination::Texture(id) => {
                    let texture = prepared.textures.find(id)?;
                    let mut framebuffer = self.take_framebuffer(
                        queue,
                        id,
                        FramebufferDesc::unscaled(texture.image.extent(), attachments),
                    )?;
                    let settings =
                        PostSettings { bloom: prepared.bloom, effects: &[], seconds: prepared.seconds };
                    let outcome = views
                        .try_for_each(|view| self.draw_lit(queue, &mut framebuffer, prepared, view, &scene))
                        .and_then(|()| {
                            compose(queue, &mut self.full_screen, &mut framebuffer, &texture.image, settings)
                        });
                    self.framebuffers.insert(id, framebuffer);
                    texture.image.build_mipmaps(queue.record()?);
                    texture.revision.update(|revision| revision + 1);
                    outcome?;
                }
                Destination::Screen => {
                    views.try_for_each(|view| self.draw_lit(queue, screen, prepared, view, &scene))?
                }
            }
        }
        Ok(())
    }

    fn draw_lit(
        &mut self,
        queue: &mut GpuQueue,
        framebuffer: &mut Framebuffer,
        prepared: &PreparedDraw<'_>,
        view: &CameraView,
        scene: &SceneLight<'_>,
    ) -> Result<()> {
        let light = LightPlan::new(view, scene, Some(&self.environment.probes));
        self.draw_camera(queue, framebuffer, prepared, view, &light)
    }

    fn take_framebuffer(
        &mut self,
        queue: &mut GpuQueue,
        id: TextureId,
        desc: FramebufferDesc,
    ) -> Result<Framebuffer> {
        match self.framebuffers.remove(&id) {
            Some(framebuffer) if framebuffer.desc == desc => Ok(framebuffer),
            outdated => {
                queue.defer_delete(outdated);
                Framebuffer::new(queue.device(), desc)
            }
        }
    }
}

fn probe_cameras(probe: &Probe, &Camera { far, layers, clear_color, .. }: &Camera) -> [Camera; 6] {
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
