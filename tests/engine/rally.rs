//! The rally demo, driven with no graphics.

#[path = "../../examples/rally/autopilot.rs"]
mod autopilot;
#[path = "../../examples/rally/car.rs"]
mod car;
#[path = "../../examples/rally/game.rs"]
mod game;
#[path = "../../examples/rally/gates.rs"]
mod gates;
#[path = "../../examples/rally/land.rs"]
mod land;
#[path = "../../examples/rally/obstacles.rs"]
mod obstacles;
#[path = "../../examples/rally/scenery.rs"]
mod scenery;
#[path = "../../examples/rally/track.rs"]
mod track;

use b3d_api::*;

use self::autopilot::Autopilot;
use self::car::{Car, Controls, RIDE_HEIGHT};
use self::game::{Event, Game};
use self::land::DIRT;
use crate::support::*;

/// What is seen of a lap, in seconds and metres.
#[derive(Debug, Default)]
struct Lap {
    /// With no wheel on the ground, near the jump, and the most room under the tyres then.
    air_time: f32,
    air_height: f32,
    /// With the chassis in the water and wheels on the bed, at the ford.
    wading_time: f32,
    time_off_dirt: f32,
    barrels_hit: u32,
}

impl Lap {
    fn watch(&mut self, game: &Game) {
        let Game { car, track, land, .. } = game;
        let (position, seconds) = (car.position(), b3d_delta_time());
        if car.is_airborne() {
            if position.distance(track.point(track.jump + 15.0)) < 25.0 {
                self.air_time += seconds;
                self.air_height = self.air_height.max(position.y - RIDE_HEIGHT - land.under(position).y);
            }
        } else if position.distance(track.point(track.ford)) < 15.0 {
            if car.wading_depth() > 0.3 && b3d_get_physics_body_submerged_volume(car.body) > 0.0 {
                self.wading_time += seconds;
            }
        } else if car.wheels().iter().any(|wheel| wheel.ground == land.terrain && wheel.part != DIRT) {
            self.time_off_dirt += seconds;
        }
        for event in &game.events {
            assert!(*event != Event::Reset, "reset before gate {}, from {position}", game.next_gate);
            self.barrels_hit += u32::from(matches!(event, Event::Impact { is_barrel: true, .. }));
        }
    }
}

#[test]
fn the_autopilot_laps_over_the_jump_and_through_the_ford_at_any_frame_rate() {
    for rate in [30, 60, 144] {
        b3d_init_physics();
        b3d_set_frame_time(1.0 / rate as f32);
        let mut game = Game::new();
        let (mut autopilot, mut lap) = (Autopilot::new(&game), Lap::default());
        for _ in 0..60 * rate {
            if game.best_lap.is_none() {
                game.play(autopilot.drive(&game));
                lap.watch(&game);
                b3d_flip();
            }
        }
        let report = format!("at {rate} Hz: {:?} s, {lap:?}", game.best_lap);
        assert!(game.best_lap.is_some_and(|time| time > 25.0), "{report}");
        assert!(lap.air_time > 0.8 && lap.air_height > 2.0, "{report}");
        assert!(lap.wading_time > 0.3 && lap.barrels_hit > 0, "{report}");
        assert_eq!(lap.time_off_dirt, 0.0, "{report}");
        assert_no_error();
        b3d_clear_world();
    }
}

#[test]
fn the_barrels_float_and_an_overturned_car_returns_to_its_last_gate() {
    b3d_init_physics();
    let mut game = Game::new();
    let play = |game: &mut Game, frames: u32, pedal: f32| {
        for _ in 0..frames {
            game.play(Controls { pedal, ..Controls::default() });
            b3d_flip();
        }
    };
    play(&mut game, 150, 1.0);
    assert_eq!((game.lap, game.next_gate), (1, 1));

    // Out of turn, a gate does not count.
    let skipped_to = game.track.point(game.gates[2].along);
    game.car.put(skipped_to + 2.0 * Vec3::Y, Quat::from_rotation_z(std::f32::consts::PI));
    play(&mut game, 240, 0.0);
    assert_eq!((game.lap, game.next_gate), (1, 1));
    assert!(game.car.position().distance(game.track.point(0.0)) < 1.0, "{}", game.car.position());
    assert!(b3d_entity_up(game.car.entity).y > 0.99);

    for &barrel in &game.obstacles.barrels {
        let displaced = 1000.0 * b3d_get_physics_body_submerged_volume(b3d_get_entity_body(barrel));
        let mass = b3d_get_physics_body_mass(b3d_get_entity_body(barrel));
        assert!((displaced / mass - 1.0).abs() < 0.1, "{mass} kg displaces {displaced} kg");
    }
    assert_no_error();
}

#[test]
fn the_handbrake_starts_a_drift_that_ends_when_the_steering_is_released() {
    b3d_init_physics();
    let road =
        b3d_create_physics_body(at(b3d_create_pivot(), 0.0, -0.5, 0.0), BODY_BOX, 0.0, 400.0, 1.0, 400.0);
    b3d_set_physics_body_friction(road, 1.2);
    let car = Car::new();
    car.put(Vec3::ZERO, Quat::IDENTITY);
    let slip_angle_after = |count: u32, steering: f32, handbrake: bool| {
        for _ in 0..count {
            car.obey(Controls { pedal: 1.0, steering, handbrake, reset: false });
            b3d_step_physics();
        }
        b3d_get_physics_body_velocity(car.body).angle_between(b3d_entity_forward(car.entity)).to_degrees()
    };
    slip_angle_after(165, 0.0, false);
    slip_angle_after(25, 1.0, true);
    let (drifting, released) = (slip_angle_after(45, 1.0, false), slip_angle_after(120, 0.0, false));
    assert!(drifting > 30.0 && released < 2.0 && car.speed() > 15.0, "{drifting}°, and then {released}°");
}
