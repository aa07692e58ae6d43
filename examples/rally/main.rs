//! Laps against the clock on a dirt track: over hills, a jump across a river, and a ford with floating barrels.
//!
//! `scripts/demo rally [--autopilot]`. The autopilot also plays when there is no window, and with `B3D_FRAMES=2500`
//! it has time for a lap.

mod autopilot;
mod bodywork;
mod camera;
mod car;
mod dashboard;
mod game;
mod gates;
mod land;
mod looks;
mod obstacles;
mod particles;
mod scenery;
mod sounds;
mod track;

use b3d_api::*;

use crate::autopilot::Autopilot;
use crate::bodywork::Bodywork;
use crate::camera::ChaseCamera;
use crate::car::Controls;
use crate::game::Game;
use crate::particles::Particles;
use crate::sounds::Sounds;

fn main() -> Result<(), Error> {
    b3d_set_window_title("Rally");
    b3d_graphics_3d(1280, 720, GRAPHICS_WINDOWED)?;
    b3d_init_physics();
    let mut game = Game::new();
    looks::light_the_world();
    looks::paint_the_land(&game.land);
    let bodywork = Bodywork::new(&game.car);
    let mut camera = ChaseCamera::new(&game);
    let mut particles = Particles::new();
    let mut sounds = Sounds::new();
    let is_unattended =
        common::is_off_screen() || std::env::args_os().any(|argument| argument == "--autopilot");
    let mut autopilot = is_unattended.then(|| Autopilot::new(&game));
    let mut hud = common::Hud::new(&[
        "W, S, triggers: drive and brake",
        "A, D, stick: steer",
        "Space, A: handbrake",
        "R, Y: last gate",
    ]);

    while b3d_running() && !b3d_key_hit(KEY_ESCAPE) {
        game.play(autopilot.as_mut().map_or_else(controls, |autopilot| autopilot.drive(&game)));
        camera.follow(&game);
        bodywork.follow(&game.car);
        particles.follow(&game.car);
        sounds.follow(&game);
        dashboard::draw(&game);
        hud.finish_frame();
    }
    if let Some(best) = game.best_lap {
        println!("Best lap: {best:.2} s");
    }
    b3d_end();
    Ok(())
}

/// From the keys and any gamepad.
fn controls() -> Controls {
    let (keys, pad) = (common::key_axis, |axis| b3d_pad_axis(PAD_ANY, axis));
    let triggers = pad(PAD_AXIS_RIGHT_TRIGGER) - pad(PAD_AXIS_LEFT_TRIGGER);
    // Squared, for fine control near the centre.
    let stick = pad(PAD_AXIS_LEFT_X) * pad(PAD_AXIS_LEFT_X).abs();
    Controls {
        pedal: (keys(KEY_S, KEY_W) + keys(KEY_DOWN, KEY_UP) + triggers).clamp(-1.0, 1.0),
        steering: (keys(KEY_A, KEY_D) + keys(KEY_LEFT, KEY_RIGHT) + stick).clamp(-1.0, 1.0),
        handbrake: b3d_key_down(KEY_SPACE) || b3d_pad_down(PAD_ANY, PAD_A),
        reset: b3d_key_hit(KEY_R) || b3d_pad_hit(PAD_ANY, PAD_Y),
    }
}
