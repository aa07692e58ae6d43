//! Marbles that hop along drums on springs, and into a bin. Each drum stands where the laws of impact say that they will land.

use std::collections::VecDeque;

use b3d_api::*;
use common::props::*;

use crate::fittings::{STEEL, coil, rope, stretch};

const RADIUS: f32 = 0.13;
/// Of a marble, and of a drum (kg).
const MASSES: (f32, f32) = (0.5, 6.0);
/// Of a drum's spring (N/m).
const STIFFNESS: f32 = 1800.0;
const DRUM: Vec3 = Vec3::new(0.8, 0.14, 0.8);
/// The height of each drum's top (m).
const HEIGHTS: [f32; 3] = [1.1, 0.9, 0.7];
const BIN: Vec3 = Vec3::new(1.5, 0.5, 1.1);
/// Along X (m/s).
const SPEED: f32 = 2.0;
/// Seconds between marbles, in which a drum comes to rest.
const INTERVAL: f32 = 0.6;
const MOST_MARBLES: usize = 18;

pub struct Drums {
    spout: Vec3,
    bin: Vec3,
    /// Each with its coil.
    drums: [(Entity, Entity); 3],
    marbles: VecDeque<Entity>,
    until_next: f32,
    /// How many marbles have been taken away, and how many of those were in the bin.
    pub finished: usize,
    pub caught: usize,
}

impl Drums {
    pub fn new(spout: Vec3) -> Self {
        stretch(rope(0.36, STONE), spout - Vec3::X * 0.7, spout + Vec3::X * 0.15);
        stretch(rope(0.36, STONE), spout.with_y(0.0) - Vec3::X * 0.7, spout + Vec3::new(-0.7, 0.25, 0.0));
        let gravity = b3d_get_gravity().length();
        let (mut marble, mut rise) = (spout, 0.0f32);
        let mut land = |height: f32| {
            let fall = (rise * rise + 2.0 * gravity * (marble.y - height - RADIUS)).sqrt();
            marble = marble.with_y(height + RADIUS) + Vec3::X * SPEED * (rise + fall) / gravity;
            rise = fall * (MASSES.1 - MASSES.0) / (MASSES.1 + MASSES.0);
            marble.with_y(height)
        };
        let drums = HEIGHTS.map(|height| (drum(land(height)), coil(0.2)));
        let bin = land(0.0) + Vec3::X * 0.1;
        for (axis, across) in [(Vec3::X, Vec3::Z), (Vec3::Z, Vec3::X)] {
            for side in [-0.5, 0.5] {
                let size = BIN * (across + Vec3::Y) + 0.08 * (axis + across);
                block(size, bin + BIN * (side * axis + 0.5 * Vec3::Y), WOOD, 0.0);
            }
        }
        Self { spout, bin, drums, marbles: VecDeque::new(), until_next: 0.0, finished: 0, caught: 0 }
    }

    pub fn update(&mut self) {
        self.until_next -= b3d_delta_time();
        if self.until_next > 0.0 {
            return;
        }
        self.until_next = INTERVAL;
        let color = [CORAL, GOLD, TEAL][(self.finished + self.marbles.len()) % 3];
        let marble = dress(b3d_create_sphere(16), [2.0 * RADIUS; 3], self.spout, color);
        b3d_set_entity_surface(marble, 0.0, 0.2);
        let body = b3d_create_physics_body(marble, BODY_SPHERE, MASSES.0, 2.0, 0.0, 0.0);
        b3d_set_physics_body_damping(body, 0.0, 0.0);
        b3d_set_physics_body_rolling_resistance(body, 0.05);
        b3d_set_physics_body_velocity(body, SPEED, 0.0, 0.0);
        self.marbles.push_back(marble);
        if self.marbles.len() > MOST_MARBLES {
            for marble in self.marbles.drain(..1) {
                self.finished += 1;
                self.caught += usize::from(
                    (b3d_get_position(marble) - self.bin).abs().cmplt(BIN * Vec3::new(0.5, 2.0, 0.5)).all(),
                );
                b3d_free_entity(marble);
            }
        }
    }

    pub fn follow_bodies(&self) {
        for (drum, coil) in self.drums {
            let center = b3d_get_drawn_position(drum);
            stretch(coil, center.with_y(0.0), center - Vec3::Y * 0.5 * DRUM.y);
        }
    }
}

fn drum(top: Vec3) -> Entity {
    let drum = dress(b3d_create_cylinder(32), DRUM, top - Vec3::Y * 0.5 * DRUM.y, STEEL);
    let body = b3d_create_physics_body(drum, BODY_CYLINDER, MASSES.1, 2.0, 2.0, 0.0);
    b3d_set_physics_body_friction(body, 0.0);
    b3d_set_physics_body_restitution(body, 1.0);
    let slider = b3d_create_slider_joint(Body::WORLD, body, Vec3::Y);
    // At rest higher up, by the sag under its own weight.
    b3d_set_joint_spring(slider, MASSES.1 * b3d_get_gravity().length() / STIFFNESS, STIFFNESS, 80.0);
    drum
}
