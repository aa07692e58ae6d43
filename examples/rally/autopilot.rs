//! A driver that follows the centre line by pure pursuit, and brakes in time for each bend.

use b3d_api::*;

use super::car::{Controls, WHEELBASE};
use super::game::{Event, Game};
use super::track::{SPACING, Track};

/// The accelerations that it plans for, in m/s².
const CORNERING: f32 = 8.5;
const BRAKING: f32 = 6.5;
/// In m/s.
const TOP_SPEED: f32 = 32.0;
const JUMP_SPEED: f32 = 25.0;
const FORD_SPEED: f32 = 15.0;
/// It asks for a reset after standing for this long (s).
const PATIENCE: f32 = 4.0;

pub struct Autopilot {
    /// For each point of the track (m/s).
    speeds: Vec<f32>,
    /// The car's distance from the start line (m).
    along: f32,
    stuck_for: f32,
}

impl Autopilot {
    pub fn new(game: &Game) -> Self {
        Self { speeds: plan_speeds(&game.track), along: game.checkpoint, stuck_for: 0.0 }
    }

    pub fn drive(&mut self, game: &Game) -> Controls {
        let Game { track, car, .. } = game;
        if game.events.contains(&Event::Reset) {
            (self.along, self.stuck_for) = (game.checkpoint, 0.0);
        }
        let (position, speed) = (car.position(), car.speed());
        self.along += (position - track.point(self.along)).dot(track.heading(self.along) * Vec3::Z);
        self.along = self.along.rem_euclid(track.length());
        self.stuck_for = if speed < 1.0 { self.stuck_for + b3d_delta_time() } else { 0.0 };

        // The arc that leads to a point ahead has the curvature 2 x / distance².
        let target = track.point(self.along + 4.0 + 0.35 * speed.abs()) - position;
        let curvature = 2.0 * target.dot(b3d_entity_right(car.entity)) / target.length_squared();
        // The tyres slip, so the wheels must point further than the geometry says.
        let angle = (curvature * (WHEELBASE + 0.006 * speed * speed)).atan().to_degrees();
        let wanted = self.speeds[((self.along + 0.2 * speed) / SPACING) as usize % self.speeds.len()];
        Controls {
            pedal: (0.6 * (wanted - speed)).clamp(-1.0, 1.0),
            steering: (angle / b3d_get_vehicle_max_steering(car.vehicle)).clamp(-1.0, 1.0),
            handbrake: false,
            reset: self.stuck_for > PATIENCE,
        }
    }
}

/// The most that each point's curvature allows, and from which the car can brake for those after it.
fn plan_speeds(track: &Track) -> Vec<f32> {
    let count = track.points.len();
    let limit = |index: usize| {
        let along = SPACING * index as f32;
        let curvature = track.heading(along - 6.0).angle_between(track.heading(along + 6.0)) / 12.0;
        (CORNERING / curvature).sqrt().min(TOP_SPEED)
    };
    let mut speeds: Vec<f32> = (0..count).map(limit).collect();
    speeds[(track.jump / SPACING) as usize] = JUMP_SPEED;
    speeds[(track.ford / SPACING) as usize] = FORD_SPEED;
    // Twice round, since the end of a lap depends on the start of the next.
    for index in (0..2 * count).rev() {
        let from_next = (speeds[(index + 1) % count].powi(2) + 2.0 * BRAKING * SPACING).sqrt();
        speeds[index % count] = speeds[index % count].min(from_next);
    }
    speeds
}
