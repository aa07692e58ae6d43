//! A motor, a train of gears, and the belt that the last of them drives.

use std::collections::VecDeque;
use std::f32::consts::{PI, TAU};

use b3d_api::*;
use common::props::*;
use fastrand::Rng;

use crate::fittings::wheel;

pub const PARCEL_LAYER: u32 = 2;
const MOST_PARCELS: usize = 45;
/// Along the belt (m).
const PARCEL_SPACING: f32 = 1.0;
const STRIPE_SPACING: f32 = 0.5;
const WIDTH: f32 = 1.1;
/// Of the drum that the belt runs over (m).
const DRUM_RADIUS: f32 = 0.45;
/// A gear's radius for each of its teeth (m).
const TOOTH: f32 = 0.04;
/// From the drum to the motor: each gear's teeth, the direction to it from the last in degrees, and its colour.
const TRAIN: [(u8, f32, Color); 5] =
    [(12, 0.0, GOLD), (24, 245.0, CORAL), (14, 205.0, TEAL), (20, 208.0, GOLD), (9, 200.0, CORAL)];

pub struct Conveyor {
    start: Vec3,
    along: Vec3,
    length: f32,
    belt: Entity,
    drum: Joint,
    motor: Joint,
    /// In degrees a second.
    motor_speed: f32,
    /// The travel of the belt at which the next parcel is due (m).
    next_parcel: f32,
    parcels: VecDeque<Entity>,
    random: Rng,
}

impl Conveyor {
    pub fn new(start: Vec3, end: Vec3) -> Self {
        let (along, length) = (end - start).normalize_and_length();
        let slope = along.y.asin().to_degrees();
        let belt = block([length, 0.2, WIDTH], start.midpoint(end), SLATE, 0.0);
        b3d_set_rotation(belt, 0.0, 0.0, slope);
        b3d_set_physics_body_friction(b3d_get_entity_body(belt), 1.5);
        let stripes =
            common::art::paint(32, |u, _| Vec3::splat(if u < 0.2 { 255.0 } else { 160.0 }).extend(1.0));
        b3d_set_entity_texture(belt, stripes);
        b3d_free_texture(stripes);
        for side in [-0.5, 0.5] {
            let rail = block(
                [length, 0.22, 0.08],
                start.midpoint(end) + Vec3::Z * side * (WIDTH + 0.08),
                STONE,
                0.0,
            );
            b3d_set_rotation(rail, 0.0, 0.0, slope);
        }
        for foot in [0.05, 0.35, 0.65, 0.93].map(|fraction| start.lerp(end, fraction)) {
            block([0.2, foot.y - 0.1, 0.8], foot.with_y(0.5 * foot.y - 0.05), STONE, 0.0);
        }
        let [drum, motor] = gear_train(end - 0.5 * along + Vec3::new(0.0, -0.25, -0.5 * WIDTH - 0.22));
        let (parcels, random) = (VecDeque::new(), Rng::with_seed(1));
        let mut conveyor = Self {
            start,
            along,
            length,
            belt,
            drum,
            motor,
            motor_speed: 240.0,
            next_parcel: 0.0,
            parcels,
            random,
        };
        (1..length as u8).rev().for_each(|nth| conveyor.add_parcel(f32::from(nth) * PARCEL_SPACING + 0.4));
        conveyor
    }

    /// `throttle` is from -1 to 1.
    pub fn update(&mut self, throttle: f32) {
        self.motor_speed = (self.motor_speed + 200.0 * throttle * b3d_delta_time()).clamp(0.0, 500.0);
        b3d_set_joint_motor(self.motor, -self.motor_speed, 400.0);
        let [travel, speed] = [b3d_get_joint_position(self.drum), b3d_get_joint_speed(self.drum)]
            .map(|it| -it.to_radians() * DRUM_RADIUS);
        b3d_set_physics_body_surface_velocity(b3d_get_entity_body(self.belt), speed, 0.0, 0.0);
        b3d_set_entity_uv(
            self.belt,
            self.length / STRIPE_SPACING,
            1.0,
            -(travel / STRIPE_SPACING).fract(),
            0.0,
        );
        if travel >= self.next_parcel {
            self.next_parcel += PARCEL_SPACING;
            self.add_parcel(0.4);
        }
    }

    fn add_parcel(&mut self, distance: f32) {
        let size = [0.45, 0.3, 0.45].map(|least| least + 0.15 * self.random.f32());
        let turn = b3d_get_world_orientation(self.belt);
        let center = self.start + distance * self.along + turn * Vec3::Y * (0.1 + 0.5 * size[1]);
        let parcel = block(size, center, [WOOD, WOOD, CORAL, TEAL, GOLD][self.random.usize(..5)], 4.0);
        b3d_set_world_orientation(parcel, turn * Quat::from_rotation_y(self.random.f32() - 0.5));
        b3d_set_physics_body_layers(b3d_get_entity_body(parcel), PARCEL_LAYER, u32::MAX);
        self.parcels.push_back(parcel);
        if self.parcels.len() > MOST_PARCELS {
            self.parcels.drain(..1).for_each(b3d_free_entity);
        }
    }
}

/// Returns the hinges of its first and its last gear. The teeth are only drawn: gear joints carry the load.
fn gear_train(mut center: Vec3) -> [Joint; 2] {
    let mut hinges: Vec<Joint> = Vec::new();
    let (mut last_teeth, mut phase) = (0.0, 0.0);
    for (teeth, direction, color) in TRAIN {
        let (count, direction) = (f32::from(teeth), direction.to_radians());
        let outwards = |angle: f32| Vec3::new(angle.cos(), angle.sin(), 0.0);
        if !hinges.is_empty() {
            center += outwards(direction) * TOOTH * (last_teeth + count);
            // A gap faces each tooth of the last gear.
            phase = direction + PI + (PI + (direction - phase) * last_teeth) / count;
        }
        let (gear, hinge) = wheel(center, TOOTH * (count - 1.6), color);
        for angle in (0..teeth).map(|nth| phase + TAU * f32::from(nth) / count) {
            let tooth = dress(
                b3d_create_cube(),
                [4.0 * TOOTH, 2.4 * TOOTH, 0.15],
                center + outwards(angle) * TOOTH * (count - 0.6),
                color,
            );
            b3d_set_rotation(tooth, 0.0, 0.0, angle.to_degrees());
            b3d_set_parent(tooth, gear);
        }
        dress(
            b3d_create_cube(),
            [0.16, center.y, 0.1],
            center.with_y(0.5 * center.y) + Vec3::Z * 0.17,
            SLATE,
        );
        hinges.last().inspect(|&&last| _ = b3d_create_gear_joint(last, hinge, -last_teeth / count));
        hinges.push(hinge);
        last_teeth = count;
    }
    [hinges[0], hinges[hinges.len() - 1]]
}
