//! A gallery in the evening sun: lamps with shadows, metal, glass, a security screen and a shader of its own.
//!
//! WASD walks and the arrows look. T turns the sun, and L switches the lamps. 1 to 4 switch ambient occlusion, bloom, the reflection
//! probe and the wireframe. R loads `hologram.wgsl` again.

mod exhibits;
mod materials;
mod room;

use b3d_api::*;
use common::key_axis;
use common::props::place;

use crate::exhibits::Exhibits;
use crate::room::{HALF_SIZE, Room};

const EYE_HEIGHT: f32 = 1.55;
const BLOOM: f32 = 0.25;

fn main() -> Result<(), Error> {
    b3d_set_window_title("Interior");
    b3d_graphics_3d(1280, 720, GRAPHICS_WINDOWED)?;
    let camera = b3d_create_camera();
    place(camera, [2.3, EYE_HEIGHT, -3.9]);
    b3d_set_rotation(camera, 7.0, 22.0, 0.0);
    b3d_set_camera_fov(camera, 52.0);
    b3d_set_camera_tone_map(camera, TONE_MAP_FILMIC);
    b3d_set_camera_exposure(camera, 1.7);
    b3d_set_bloom(BLOOM);
    b3d_set_screen_effects(&[b3d_create_shader(include_str!("vignette.wgsl")).checked()?]);

    let room = Room::new();
    let mut exhibits = Exhibits::new()?;
    b3d_warm_up();
    let mut hud = common::Hud::new(&[
        "WASD, arrows: walk",
        "T: sun",
        "L: lamps",
        "1 to 4: occlusion, bloom, probe, wireframe",
        "R: reload",
    ]);
    while b3d_running() && !b3d_key_hit(KEY_ESCAPE) {
        walk(camera);
        room.update();
        exhibits.update();
        if b3d_key_hit(KEY_1) {
            b3d_set_camera_ambient_occlusion(camera, 1.0 - b3d_get_camera_ambient_occlusion(camera).0, 0.0);
        }
        if b3d_key_hit(KEY_2) {
            b3d_set_bloom(BLOOM - b3d_get_bloom());
        }
        if b3d_key_hit(KEY_4) {
            b3d_set_camera_wireframe(camera, !b3d_get_camera_wireframe(camera));
        }
        b3d_advance_world();
        hud.finish_frame();
    }
    b3d_end();
    Ok(())
}

fn walk(camera: Entity) {
    let (seconds, angles) = (b3d_delta_time(), b3d_get_rotation(camera));
    let pitch = (angles.x + 70.0 * key_axis(KEY_UP, KEY_DOWN) * seconds).clamp(-80.0, 80.0);
    b3d_set_rotation(camera, pitch, angles.y + 90.0 * key_axis(KEY_RIGHT, KEY_LEFT) * seconds, 0.0);
    b3d_move_entity(
        camera,
        2.0 * key_axis(KEY_A, KEY_D) * seconds,
        0.0,
        2.0 * key_axis(KEY_S, KEY_W) * seconds,
    );
    place(camera, b3d_get_position(camera).clamp(0.4 - HALF_SIZE, HALF_SIZE - 0.4).with_y(EYE_HEIGHT));
}
