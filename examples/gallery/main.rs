//! A shooting range. Bullets at 400 m/s cross it in three steps, and pass through nothing on the way.
//!
//! `scripts/demo gallery`
//!
//! The pointer aims and a click fires, Space sets the targets up again, and Esc quits. Left alone, it
//! fires by itself.

mod art;
mod counter;
mod gun;
mod land;
mod range;

use b3d_api::*;
use fastrand::Rng;

use crate::gun::Gun;
use crate::range::Range;

/// Seconds after the player's last move until the gun takes over.
const PATIENCE: f32 = 6.0;
/// Seconds between shots, when the gun has taken over or the button is held.
const RELOAD: f32 = 0.11;
/// The shots that the gun fires by itself before it has the targets set up again.
const ROUND: usize = 80;

fn main() -> Result<(), Error> {
    b3d_set_window_title("Gallery");
    b3d_graphics_3d(1280, 720, GRAPHICS_WINDOWED)?;
    b3d_init_physics();
    let camera = b3d_create_camera();
    b3d_set_position(camera, 0.0, 2.9, 0.0);
    b3d_set_rotation(camera, 3.0, 0.0, 0.0);
    b3d_set_camera_fov(camera, 34.0);
    b3d_set_camera_range(camera, 0.2, 2000.0);
    let [r, g, b] = land::HAZE.to_array();
    b3d_set_camera_fog(camera, 40.0, 480.0, r, g, b);

    let mut random = Rng::with_seed(1);
    let mut range = Range::new();
    land::create(&mut random);
    range.set_up();
    let mut gun = Gun::new(camera);
    let (mut idle, mut reload, mut shots) = (PATIENCE, 0.0, 0);
    let mut hud =
        common::Hud::new(&["Pointer, stick: aim", "Click, trigger: fire", "Space, X: set up the targets"]);

    while b3d_running() && !b3d_key_hit(KEY_ESCAPE) {
        let seconds = b3d_delta_time();
        let trigger = b3d_mouse_hit(MOUSE_LEFT)
            || b3d_mouse_down(MOUSE_LEFT)
            || [PAD_A, PAD_RIGHT_TRIGGER].into_iter().any(|button| b3d_pad_down(PAD_ANY, button));
        // Pads are read even while another window is in front.
        let is_steered = b3d_window_focused() && steer_pointer(seconds, idle >= PATIENCE);
        let is_playing = trigger || is_steered || b3d_mouse_x_speed() != 0.0 || b3d_mouse_y_speed() != 0.0;
        idle = if is_playing { 0.0 } else { idle + seconds };
        reload -= seconds;

        let is_alone = idle >= PATIENCE;
        if !is_alone {
            gun.aim_at(under_pointer(camera));
        } else if reload <= 0.0 {
            gun.aim_at(range.target(shots));
        }
        if reload <= 0.0 && (trigger || is_alone) {
            gun.fire(&mut random);
            if trigger {
                b3d_rumble_pad(PAD_ANY, 0.3, 0.8, 0.06);
            }
            (reload, shots) = (RELOAD, shots + usize::from(is_alone));
        }
        if b3d_key_hit(KEY_SPACE) || b3d_pad_hit(PAD_ANY, PAD_X) || shots == ROUND {
            range.set_up();
            shots = 0;
        }
        range.update(seconds);

        b3d_advance_world();
        for event in b3d_contact_events().iter().filter(|event| event.began) {
            if let Some(target) = gun.strike(event, &mut random) {
                range.struck(target);
            }
        }
        gun.update(seconds);
        if !is_alone {
            draw_sight();
        }
        hud.finish_frame();
    }

    println!("{} shots, {} on the bullseye", gun.shots(), range.hits());
    b3d_end();
    Ok(())
}

/// Moves the pointer by either stick of a gamepad, from the middle if it was `idle`, and says whether it did.
fn steer_pointer(seconds: f32, idle: bool) -> bool {
    let push = common::stick(PAD_AXIS_LEFT_X) + common::stick(PAD_AXIS_RIGHT_X);
    let size = glam::vec2(b3d_graphics_width() as f32, b3d_graphics_height() as f32);
    // The square of the push makes small corrections easy.
    let step = push * push.length() * size.y * seconds;
    let from = if idle { size / 2.0 } else { glam::vec2(b3d_mouse_x(), b3d_mouse_y()) };
    let to = (from + step.with_y(-step.y)).min(size - 1.0).max(glam::Vec2::ZERO);
    if push.length() > 0.0 {
        b3d_move_mouse(to.x, to.y);
    }
    push.length() > 0.0
}

fn draw_sight() {
    b3d_set_color(255.0, 255.0, 255.0, 0.9);
    b3d_set_outline(2.0);
    b3d_oval(b3d_mouse_x() - 12.0, b3d_mouse_y() - 12.0, 24.0, 24.0);
    b3d_set_outline(0.0);
}

/// The point of the world that the pointer is on.
fn under_pointer(camera: Entity) -> Vec3 {
    let sight = 100.0 * common::pointer_direction(camera);
    let eye = b3d_get_world_position(camera);
    b3d_ray_cast(eye, sight, gun::SCENERY).map_or(eye + sight, |hit| hit.point)
}
