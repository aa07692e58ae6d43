//! The platformer demo's level, played by its autopilot with no graphics.

#[path = "../../examples/platformer/autopilot.rs"]
mod autopilot;
#[path = "../../examples/platformer/game.rs"]
#[expect(dead_code, reason = "nothing here is shown")]
mod game;
#[path = "../../examples/platformer/level.rs"]
#[expect(dead_code, reason = "there is no camera")]
mod level;
#[path = "../../examples/platformer/machines.rs"]
mod machines;
#[path = "../../examples/platformer/player.rs"]
mod player;

use b3d_api::*;

use self::autopilot::Autopilot;
use self::game::Game;
use self::player::Controls;
use crate::support::*;

#[test]
fn the_autopilot_finishes_the_level_with_every_coin_at_any_frame_rate() {
    for rate in [30, 60, 144] {
        b3d_init_physics();
        b3d_set_frame_time(1.0 / rate as f32);
        let (mut game, mut autopilot) = (Game::new(), Autopilot::default());
        for _ in 0..120 * rate {
            if !game.is_won() {
                game.play(autopilot.fly(&game));
                b3d_flip();
            }
        }
        let is_perfect = game.is_won() && game.level.coins.is_empty() && game.falls == 0;
        assert!(is_perfect, "at {rate} Hz: {} at {}", game.score(), game.player.feet());
        assert_no_error();
        b3d_clear_world();
    }
}

#[test]
fn only_the_sphere_fits_through_the_pipe() {
    b3d_init_physics();
    let mut game = Game::new();
    for shape in [CHARACTER_CAPSULE, CHARACTER_CYLINDER, CHARACTER_BOX, CHARACTER_SPHERE] {
        game.player.respawn(Vec3::new(31.0, 5.0, 4.0));
        for frame in 0..130 {
            game.play(Controls {
                run: Vec3::NEG_Z,
                shape: (frame == 0).then_some(shape),
                ..Controls::default()
            });
            b3d_flip();
        }
        let z = game.player.feet().z;
        assert!(if shape == CHARACTER_SPHERE { z < -7.0 } else { z > 2.0 }, "shape {shape} got to {z}");
    }
}
