//! The mouse as a point in the world.

use b3d_api::*;

/// The point under the pointer that is `distance` metres from the camera.
pub fn pointed_at(camera: Entity, distance: f32) -> Vec3 {
    let centre = glam::vec2(b3d_graphics_width() as f32, b3d_graphics_height() as f32) / 2.0;
    let slope = (b3d_get_camera_fov(camera) / 2.0).to_radians().tan() / centre.y;
    let ray = Vec3::new((b3d_mouse_x() - centre.x) * slope, (centre.y - b3d_mouse_y()) * slope, 1.0);
    b3d_get_world_position(camera) + b3d_get_world_orientation(camera) * ray.normalize() * distance
}
