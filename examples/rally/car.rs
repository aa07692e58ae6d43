//! The car's physics, and what a driver does to it.

use b3d_api::*;
use common::props::place;

/// In metres.
pub const WHEEL_RADIUS: f32 = 0.38;
pub const WHEELBASE: f32 = 2.6;
const HALF_TRACK: f32 = 0.88;
/// Of the chassis' origin above the ground (m).
pub const RIDE_HEIGHT: f32 = 0.66;
pub const MAX_RPM: f32 = 7000.0;
/// Below this speed a pedal drives the car, whichever way it rolls (m/s).
const CRAWL: f32 = 1.0;
/// The car drifts while it slides out of a turn faster than this (m/s).
const DRIFT_SPEED: f32 = 2.5;

#[derive(Clone, Copy, Default)]
pub struct Controls {
    /// From -1 to 1. Against the direction of travel it brakes, and then it drives the other way.
    pub pedal: f32,
    /// From -1 to 1, which is to the right.
    pub steering: f32,
    pub handbrake: bool,
    /// Returns the car to the last gate.
    pub reset: bool,
}

pub struct Car {
    pub entity: Entity,
    pub body: Body,
    pub vehicle: Vehicle,
}

impl Car {
    pub fn new() -> Self {
        let entity = b3d_create_pivot();
        let body = b3d_create_physics_body(entity, BODY_COMPOUND, 1200.0, 0.0, 0.0, 0.0);
        b3d_add_physics_body_shape(body, BODY_BOX, [1.8, 0.56, 4.0], Vec3::ZERO, Vec3::ZERO);
        b3d_add_physics_body_shape(body, BODY_BOX, [1.4, 0.5, 1.9], [0.0, 0.53, -0.4], Vec3::ZERO);
        // The engine and the floor weigh more than the cabin.
        b3d_set_physics_body_center_of_mass(body, 0.0, -0.15, 0.0);
        b3d_set_physics_body_friction(body, 0.2);

        let vehicle = b3d_create_vehicle(body);
        for (side, end) in [(-1.0, 0.5), (1.0, 0.5), (-1.0, -0.5), (1.0, -0.5)] {
            let wheel = b3d_create_pivot();
            place(wheel, [side * HALF_TRACK, WHEEL_RADIUS - RIDE_HEIGHT, end * WHEELBASE]);
            let flags = if end > 0.0 { WHEEL_DRIVEN | WHEEL_STEERED } else { WHEEL_DRIVEN };
            b3d_add_vehicle_wheel(vehicle, wheel, WHEEL_RADIUS, flags);
        }
        b3d_set_vehicle_engine(vehicle, 160_000.0, MAX_RPM);
        Self { entity, body, vehicle }
    }

    pub fn obey(&self, Controls { pedal, steering, handbrake, .. }: Controls) {
        let speed = self.speed();
        let is_braking = pedal * speed < 0.0 && speed.abs() > CRAWL;
        let (throttle, brake) = if is_braking { (0.0, pedal.abs()) } else { (pedal, 0.0) };
        b3d_drive_vehicle(self.vehicle, throttle, brake, steering, f32::from(handbrake));

        // Stability control would undo a handbrake turn, so it waits until the driver stops steering into the turn.
        let sideways = b3d_get_physics_body_velocity(self.body).dot(b3d_entity_right(self.entity));
        let is_drifting = sideways * steering < 0.0 && sideways.abs() > DRIFT_SPEED;
        let assists = ASSIST_ANTI_LOCK | if is_drifting { 0 } else { ASSIST_TRACTION | ASSIST_STABILITY };
        if assists != b3d_get_vehicle_assists(self.vehicle) {
            b3d_set_vehicle_assists(self.vehicle, assists);
        }
    }

    /// Stands it still on a point of the ground.
    pub fn put(&self, ground: Vec3, orientation: Quat) {
        place(self.entity, ground + orientation * Vec3::Y * RIDE_HEIGHT);
        b3d_set_world_orientation(self.entity, orientation);
        b3d_set_physics_body_velocity_vec(self.body, Vec3::ZERO);
        b3d_set_physics_body_angular_velocity_vec(self.body, Vec3::ZERO);
    }

    pub fn position(&self) -> Vec3 {
        b3d_get_world_position(self.entity)
    }

    /// Forwards, in m/s.
    pub fn speed(&self) -> f32 {
        b3d_get_vehicle_speed(self.vehicle)
    }

    /// The front pair and then the rear pair, each from left to right.
    pub fn wheels(&self) -> [Wheel; 4] {
        [0, 1, 2, 3].map(|wheel| b3d_get_vehicle_wheel(self.vehicle, wheel))
    }

    /// Whether no wheel is on the ground.
    pub fn is_airborne(&self) -> bool {
        (0..4).all(|wheel| b3d_get_vehicle_wheel(self.vehicle, wheel).ground == Entity::NULL)
    }

    /// Of the water above the bottom of its tyres (m).
    pub fn wading_depth(&self) -> f32 {
        let Vec3 { x, y, z } = self.position();
        b3d_fluid_depth(x, y - RIDE_HEIGHT, z)
    }
}
