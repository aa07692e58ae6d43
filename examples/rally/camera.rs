//! A chase camera that swings round after the car, and stays above the ground and the water.

use std::f32::consts::{PI, TAU};

use b3d_api::*;
use common::props::place;

use crate::game::{Event, Game};
use crate::looks::HAZE;

/// Behind the car, above it, and the least above the ground (m).
const DISTANCE: f32 = 6.8;
const HEIGHT: f32 = 2.3;
const CLEARANCE: f32 = 1.0;

pub struct ChaseCamera {
    camera: Entity,
    /// From +Z towards +X (rad).
    heading: f32,
    /// The car's height (m), its speed (m/s) and the right stick's turn (rad), all smoothed.
    height: f32,
    speed: f32,
    look: f32,
}

impl ChaseCamera {
    pub fn new(game: &Game) -> Self {
        let (camera, [r, g, b]) = (b3d_create_camera(), HAZE);
        b3d_set_camera_range(camera, 0.3, 600.0);
        b3d_set_camera_fog(camera, 70.0, 600.0, r, g, b);
        let mut chase = Self { camera, heading: 0.0, height: 0.0, speed: 0.0, look: 0.0 };
        chase.follow(game);
        chase
    }

    pub fn follow(&mut self, game: &Game) {
        let is_cut = game.events.contains(&Event::Reset);
        let ease = |rate: f32| if is_cut { 1.0 } else { 1.0 - (-rate * b3d_delta_time()).exp() };
        let car = b3d_get_drawn_position(game.car.entity);
        let (speed, velocity) = (game.car.speed(), b3d_get_physics_body_velocity(game.car.body));

        // At speed it looks along the path more than along the car, so that a slide shows.
        let forward = b3d_get_drawn_orientation(game.car.entity) * Vec3::Z;
        let ahead = forward + 0.1 * velocity * speed.clamp(0.0, 1.0);
        self.heading += ((ahead.x.atan2(ahead.z) - self.heading + PI).rem_euclid(TAU) - PI) * ease(5.0);
        self.height += (car.y - self.height) * ease(6.0);
        self.speed += (velocity.length() - self.speed) * ease(2.0);
        self.look += (0.5 * PI * b3d_pad_axis(PAD_ANY, PAD_AXIS_RIGHT_X) - self.look) * ease(8.0);

        let direction = Quat::from_rotation_y(self.heading + self.look) * Vec3::Z;
        let focus = car.with_y(self.height);
        let mut eye = focus - DISTANCE * direction + HEIGHT * Vec3::Y;
        eye.y = eye.y.max(game.land.under(eye).y.max(0.0) + CLEARANCE);
        place(self.camera, eye);
        b3d_point_entity_at_vec(self.camera, focus.midpoint(car) + 3.0 * direction + 0.8 * Vec3::Y);
        b3d_set_camera_fov(self.camera, 52.0 + 0.4 * self.speed.min(40.0));
    }
}
