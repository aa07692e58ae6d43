//! The scene's cameras and lights, as the renderer takes them.

use b3d_render::{Ambient, Camera, DirectionalLight, Lighting, Viewport};
use glam::{Vec2, Vec3};

use crate::scene::{Kind, NodeId, Scene};
use crate::units;

/// The cameras and lights that are shown, oldest first.
pub(crate) fn views(scene: &mut Scene, ambient: Ambient, blend: f32) -> (Vec<Camera>, Lighting) {
    let (mut cameras, mut lighting) = (Vec::new(), Lighting::default());
    lighting.ambient = ambient;
    for node in scene.fixtures() {
        if !scene.is_visible(node) {
            continue;
        }
        match scene[node].kind {
            Kind::Camera(ref lens) => {
                let lens = **lens;
                cameras.push(posed(scene, node, lens, blend));
            }
            Kind::Light(light) => {
                let mut sun = DirectionalLight::new(scene.drawn(node, blend).rotation * Vec3::Z);
                (sun.color, sun.intensity) = (units::linear(light.color), light.intensity);
                lighting.directional.push(sun);
            }
            Kind::Pivot | Kind::Model(_) => {}
        }
    }
    (cameras, lighting)
}

fn posed(scene: &mut Scene, node: NodeId, mut camera: Camera, blend: f32) -> Camera {
    let drawn = scene.drawn(node, blend);
    (camera.position, camera.orientation) = (drawn.matrix.translation.into(), drawn.rotation);
    camera
}

/// The pixel on which a camera draws a point, unless the point is behind its near plane.
pub(crate) fn project(
    scene: &mut Scene,
    node: NodeId,
    lens: Camera,
    area: Viewport,
    point: Vec3,
    blend: f32,
) -> Option<Vec2> {
    let camera = posed(scene, node, lens, blend);
    let seen = camera.orientation.conjugate() * (point - camera.position);
    let half = Vec2::new(area.width as f32, area.height as f32) / 2.0;
    let focal_pixels = half.y / (camera.vertical_fov / 2.0).tan();
    let center = Vec2::new(area.x as f32, area.y as f32) + half;
    (seen.z >= camera.near).then(|| center + Vec2::new(seen.x, -seen.y) * focal_pixels / seen.z)
}
