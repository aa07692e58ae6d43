//! A third-person course over the sea: stairs, a turntable, a ferry, crates, a gale, a pipe and a lift.
//!
//! `scripts/demo platformer [--autopilot] [--trace]`. The autopilot also plays when there is no window, and with
//! `B3D_FRAMES=4000` it has time to finish. `--trace` prints the state of the game whenever it changes.

mod autopilot;
mod camera;
mod game;
mod level;
mod machines;
mod player;
mod sounds;
mod trace;

use std::env;

use b3d_api::*;
use common::props::{label, outdoors};
use common::{key_axis, stick};

use crate::autopilot::Autopilot;
use crate::camera::ChaseCamera;
use crate::game::Game;
use crate::player::Controls;
use crate::sounds::Sounds;
use crate::trace::Trace;

fn main() -> Result<(), Error> {
    b3d_set_window_title("Platformer");
    b3d_graphics_3d(1280, 720, GRAPHICS_WINDOWED)?;
    b3d_init_physics();
    let has_option = |option: &str| env::args_os().any(|argument| argument == option);
    let mut trace = has_option("--trace").then(Trace::default);
    let is_unattended = common::is_off_screen() || has_option("--autopilot");
    b3d_capture_mouse(!is_unattended);
    let mut hud = common::Hud::new(&[
        "WASD, stick: run",
        "Space, A: jump",
        "Mouse, arrows: look",
        "1-4, X: shape",
        "R: restart",
    ]);
    let start = || {
        b3d_clear_world();
        (
            ChaseCamera::new(outdoors(30.0, level::SEA, [64.0, 156.0, 226.0])),
            Game::new(),
            is_unattended.then(Autopilot::default),
        )
    };
    let (mut camera, mut game, mut autopilot) = start();
    let mut sounds = Sounds::new();

    while b3d_running() && !b3d_key_hit(KEY_ESCAPE) {
        if b3d_key_hit(KEY_R) || b3d_pad_hit(PAD_ANY, PAD_START) {
            (camera, game, autopilot) = start();
        }
        game.play(
            autopilot
                .as_mut()
                .map_or_else(|| controls(camera.facing(), &game), |autopilot| autopilot.fly(&game)),
        );
        camera.follow(game.player.entity);
        sounds.follow(&game);
        if let Some(trace) = &mut trace {
            trace.print(&game);
        }

        let (width, height) = (b3d_graphics_width() as f32, b3d_graphics_height() as f32);
        label((width / 2.0, 30.0), 22.0, &game.score());
        if let Some(hint) = game.hint() {
            label((width / 2.0, height - 90.0), 22.0, hint);
        }
        hud.finish_frame();
    }
    println!("{}", game.score());
    b3d_end();
    Ok(())
}

/// From the keys and any gamepad.
fn controls(facing: Quat, game: &Game) -> Controls {
    let run = glam::vec2(key_axis(KEY_A, KEY_D), key_axis(KEY_S, KEY_W)) + stick(PAD_AXIS_LEFT_X);
    let (shape, ..) = b3d_get_character_controller_shape(game.player.character);
    let chosen = [KEY_1, KEY_2, KEY_3, KEY_4].into_iter().position(b3d_key_hit).map(|shape| shape as i32);
    Controls {
        run: facing * Vec3::new(run.x, 0.0, run.y).clamp_length_max(1.0),
        jump: b3d_key_hit(KEY_SPACE) || b3d_pad_hit(PAD_ANY, PAD_A),
        cut_jump: !b3d_key_down(KEY_SPACE) && !b3d_pad_down(PAD_ANY, PAD_A),
        shape: chosen.or(b3d_pad_hit(PAD_ANY, PAD_X).then_some((shape + 1) % 4)),
    }
}
