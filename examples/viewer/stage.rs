//! A camera and lights that go round a model, whatever its size.

use b3d_api::*;

/// The pitch and the yaw from which a model is first seen.
pub const FRONT: (f32, f32) = (20.0, 22.0);
const FIELD_OF_VIEW: f32 = 30.0;

pub struct Stage {
    boom: Entity,
    camera: Entity,
}

impl Stage {
    pub fn new() -> Self {
        let (boom, camera) = (b3d_create_pivot(), b3d_create_camera());
        b3d_set_parent(camera, boom);
        b3d_set_camera_fov(camera, FIELD_OF_VIEW);
        b3d_set_camera_range(camera, 0.02, 25.0);
        b3d_set_sky_gradient([104.0, 110.0, 122.0], [70.0, 76.0, 88.0], [44.0, 46.0, 52.0]);
        b3d_set_sky_intensity(3.2);
        // The lights go with the camera, so that no side is seen in the dark.
        for (pitch, yaw, intensity, is_key) in [(25.0, -30.0, 0.9, true), (-10.0, 55.0, 0.25, false)] {
            let light = b3d_create_light(LIGHT_DIRECTIONAL);
            b3d_set_parent(light, boom);
            b3d_set_rotation(light, pitch, yaw, 0.0);
            b3d_set_light_intensity(light, intensity);
            b3d_set_light_shadows(light, is_key);
        }
        Self { boom, camera }
    }

    /// Fits a model into the sphere of radius 1 about the point that the camera looks at.
    pub fn frame(&self, model: Entity) {
        let (min, max) = b3d_get_mesh_bounds(model);
        let middle = min.midpoint(max);
        let reaches = (0..b3d_count_vertices(model))
            .map(|index| b3d_get_vertex_position(model, index).distance(middle));
        let scale = 1.0 / reaches.fold(1e-6, f32::max);
        b3d_set_scale(model, scale, scale, scale);
        let Vec3 { x, y, z } = b3d_get_world_position(self.boom) - middle * scale;
        b3d_set_position(model, x, y, z);
    }

    pub fn look(&self, (pitch, yaw): (f32, f32), zoom: f32) {
        b3d_set_rotation(self.boom, pitch, yaw, 0.0);
        b3d_set_position(self.camera, 0.0, 0.0, -1.1 / (FIELD_OF_VIEW / 2.0).to_radians().sin() / zoom);
    }
}

pub fn describe(model: Entity) -> String {
    let (min, max) = b3d_get_mesh_bounds(model);
    let Vec3 { x, y, z } = max - min;
    format!("{} triangles, {x:.2} × {y:.2} × {z:.2} m", b3d_count_triangles(model))
}
