//! Keys and sticks as axes, and the mouse as a point in the world.

use b3d_api::*;

/// Whether `B3D_SCREENSHOT` has taken the place of the window, so that there is no player.
pub fn is_off_screen() -> bool {
    std::env::var_os("B3D_SCREENSHOT").is_some_and(|path| !path.is_empty())
}

/// -1 while the key `less` is held, 1 while `more` is, and 0 for both or neither.
pub fn key_axis(less: i32, more: i32) -> f32 {
    f32::from(b3d_key_down(more)) - f32::from(b3d_key_down(less))
}

/// A stick of any gamepad, by its X axis. Right and up are positive.
pub fn stick(x_axis: i32) -> glam::Vec2 {
    glam::vec2(b3d_pad_axis(PAD_ANY, x_axis), b3d_pad_axis(PAD_ANY, x_axis + 1))
}

/// The unit vector from a camera that fills the window, through the pointer.
pub fn pointer_direction(camera: Entity) -> Vec3 {
    let centre = glam::vec2(b3d_graphics_width() as f32, b3d_graphics_height() as f32) / 2.0;
    let slope = (b3d_get_camera_fov(camera) / 2.0).to_radians().tan() / centre.y;
    let ray = Vec3::new((b3d_mouse_x() - centre.x) * slope, (centre.y - b3d_mouse_y()) * slope, 1.0);
    b3d_get_world_orientation(camera) * ray.normalize()
}

/// The point under the pointer that is `distance` metres from the camera.
pub fn pointed_at(camera: Entity, distance: f32) -> Vec3 {
    b3d_get_world_position(camera) + distance * pointer_direction(camera)
}
