//! The scene's cameras and lights, as the renderer takes them.

use std::ops::Range;
use std::rc::Rc;

use b3d_render::{Camera, DirectionalLight, Lighting, LocalLight, Probe, Spot, Viewport};
use glam::{DVec3, Vec2, Vec3};

use crate::assets::{Image, Light, LightKind};
use crate::scene::{CameraSettings, EntityKind, NodeId, Scene};
use crate::units;

type CameraAndTarget = (Camera, Option<Rc<Image>>);

/// The cameras, each with its target, and the lights and probes that are shown, oldest first. `every_camera` adds the hidden ones.
pub(crate) fn views(scene: &mut Scene, blend: f32, every_camera: bool) -> (Vec<CameraAndTarget>, Lighting) {
    let mut cameras = Vec::new();
    let mut lighting = Lighting::default();
    for node in scene.graph.cameras_and_lights() {
        let drawn = scene.drawn(node, blend);
        match scene[node].kind {
            EntityKind::Camera(ref settings) if drawn.visible || every_camera => {
                let CameraSettings { camera, target, .. } = CameraSettings::clone(settings);
                cameras.push((posed(scene, node, camera, blend), target));
            }
            EntityKind::Probe(updates) if drawn.visible => {
                let mut probe = Probe::new(drawn.matrix);
                // A new probe in the place of an old one has a picture of its own.
                probe.revision = (scene[node].handle.0 as u64) << 32 | u64::from(updates);
                lighting.probes.push(probe);
            }
            EntityKind::Light(light) if drawn.visible => {
                add_light(&mut lighting, light, drawn.matrix.translation.into(), drawn.rotation * Vec3::Z);
            }
            _ => {}
        }
    }
    (cameras, lighting)
}

fn add_light(lighting: &mut Lighting, light: Light, position: Vec3, direction: Vec3) {
    let color = units::linear(light.color);
    let Light { intensity, shadows, .. } = light;
    if light.kind == LightKind::Directional {
        let mut sun = DirectionalLight::new(direction);
        sun.color = color;
        sun.intensity = intensity;
        sun.casts_shadow = shadows;
        lighting.directional.push(sun);
        return;
    }
    let mut spot = Spot::new(direction);
    let half = |degrees: f32| (degrees / 2.0).to_radians();
    spot.inner_angle = half(light.cone.0);
    spot.outer_angle = half(light.cone.1);
    spot.casts_shadow = shadows;
    let mut local = LocalLight::point(position, light.range);
    local.inverse_square = light.inverse_square;
    local.color = color;
    local.intensity = intensity;
    local.casts_shadow = shadows;
    local.spot = (light.kind == LightKind::Spot).then_some(spot);
    lighting.local.push(local);
}

pub(crate) fn posed(scene: &mut Scene, node: NodeId, mut camera: Camera, blend: f32) -> Camera {
    let drawn = scene.drawn(node, blend);
    camera.position = drawn.matrix.translation.into();
    camera.orientation = drawn.rotation;
    camera
}

/// Converts between world space and the pixels of a camera's viewport.
pub(crate) struct CameraProjection {
    camera: Camera,
    center: Vec2,
    /// The focal length in pixels or, for an orthographic camera, the pixels in a metre.
    focal_length: f32,
}

impl CameraProjection {
    pub fn new(camera: Camera, area: Viewport) -> Self {
        let half = Vec2::new(area.width as f32, area.height as f32) / 2.0;
        let center = Vec2::new(area.x as f32, area.y as f32) + half;
        Self {
            camera,
            center,
            focal_length: half.y
                / camera.orthographic_height.map_or((camera.vertical_fov / 2.0).tan(), |height| height / 2.0),
        }
    }

    /// The pixel on which a point is drawn, unless the point is behind the near plane.
    pub fn project(&self, point: Vec3) -> Option<Vec2> {
        let seen = self.camera.orientation.conjugate() * (point - self.camera.position);
        let depth = self.camera.orthographic_height.map_or(seen.z, |_| 1.0);
        (seen.z >= self.camera.near)
            .then(|| self.center + Vec2::new(seen.x, -seen.y) * self.focal_length / depth)
    }

    /// The start of a ray, its unit direction through a pixel, and the distances along it that are in range.
    /// An empty viewport has none.
    pub fn ray(&self, pixel: Vec2) -> Option<(DVec3, DVec3, Range<f32>)> {
        let Camera { position, orientation, near, far, .. } = self.camera;
        let offset = (pixel - self.center) / self.focal_length;
        if self.camera.orthographic_height.is_some() {
            let start = position.as_dvec3() + (orientation * Vec3::new(offset.x, -offset.y, 0.0)).as_dvec3();
            return start
                .is_finite()
                .then(|| (start, (orientation * Vec3::Z).as_dvec3().normalize(), near..far));
        }
        let at_one_metre = Vec3::new(offset.x, -offset.y, 1.0);
        let direction = (orientation * at_one_metre).as_dvec3().try_normalize()?;
        let slant = at_one_metre.length();
        Some((position.as_dvec3(), direction, near * slant..far * slant))
    }
}
