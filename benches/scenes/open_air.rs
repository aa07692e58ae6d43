//! Scenes on a height field, with and without cars.

use glam::{Quat, Vec3};

use super::catalogue::{cell, hill_height, scatter};
use super::random::Random;
use super::{BodyKind, Entry, SceneDef, ShapeDef};

pub const OPEN_AIR: &[Entry] = &[("field", field), ("cars", cars)];

/// A square of cells, centred on the origin.
pub struct Heights {
    /// Along each side.
    pub cells: u32,
    /// In metres.
    pub cell_size: f32,
    /// Of the corners, row by row along Z (m).
    pub heights: Vec<f32>,
}

/// A car with four wheels, of which the front two steer and the rear two drive. It faces +Z.
#[derive(Clone, Copy)]
pub struct Car {
    /// Into [`SceneDef::bodies`].
    pub body: usize,
    /// In m/s. It drives in a circle at this speed.
    pub speed: f32,
    /// From -1 to 1.
    pub steering: f32,
}

impl Heights {
    fn new(cells: u32, cell_size: f32, height: impl Fn(f32, f32) -> f32) -> Self {
        let at = |nth: u32| (nth as f32 - 0.5 * cells as f32) * cell_size;
        Self {
            cells,
            cell_size,
            heights: (0..(cells + 1).pow(2))
                .map(|i| height(at(i % (cells + 1)), at(i / (cells + 1))))
                .collect(),
        }
    }

    /// The first corner, at the height 0.
    pub fn origin(&self) -> Vec3 {
        Vec3::new(-0.5, 0.0, -0.5) * self.cells as f32 * self.cell_size
    }
}

impl Car {
    /// Where the hubs rest, from the centre of the chassis (m).
    pub const WHEELS: [Vec3; 4] = [
        Vec3::new(-0.85, -0.3, 1.35),
        Vec3::new(0.85, -0.3, 1.35),
        Vec3::new(-0.85, -0.3, -1.35),
        Vec3::new(0.85, -0.3, -1.35),
    ];
    /// In metres.
    pub const WHEEL_RADIUS: f32 = 0.35;
    /// At full lock (rad).
    pub const MAX_STEERING: f32 = 0.6;

    /// What holds its speed, given the present one.
    pub fn throttle(&self, speed: f32) -> f32 {
        (0.3 * (self.speed - speed)).clamp(0.0, 0.7)
    }
}

/// The bodies and the hills of `terrain`, on a height field.
fn field() -> SceneDef {
    let mut scene = SceneDef::new(400);
    let ground = scene.shape_def(ShapeDef::HeightField(Heights::new(256, 1.0, hill_height)));
    scene.body(BodyKind::Static, ground, Vec3::ZERO);
    scene.is_lost = |at| at.y < hill_height(at.x, at.z) - 0.05;
    scatter(&mut scene);
    scene
}

/// 500 cars, each of which drives in its own circle over hills.
fn cars() -> SceneDef {
    fn height(x: f32, z: f32) -> f32 {
        1.2 * (0.09 * x).sin() * (0.08 * z).cos() + 0.04 * (0.9 * x + 0.7 * z).sin()
    }
    let (mut scene, mut random) = (SceneDef::new(600), Random::new());
    let ground = scene.shape_def(ShapeDef::HeightField(Heights::new(1024, 1.0, height)));
    scene.body(BodyKind::Static, ground, Vec3::ZERO).friction = 1.0;
    // A car that has rolled over is as low as one that has sunk.
    scene.is_lost = |at| at.y < height(at.x, at.z) + 0.4;
    let chassis = scene.shape_def(ShapeDef::Cuboid(Vec3::new(0.9, 0.25, 2.0)));
    for i in 0..500 {
        let (at, jitter) = (cell(40 * (i % 23 - 11), 0, 40 * (i / 23 - 11)), random.jitter(1.0));
        let body = scene.body(BodyKind::Dynamic, chassis, at.with_y(height(at.x, at.z) + 0.95));
        (body.mass, body.rotation) = (1400.0, Quat::from_rotation_y(3.0 * jitter.x));
        scene.cars.push(Car {
            body: scene.bodies.len() - 1,
            speed: 9.5 + 1.5 * jitter.y,
            steering: 0.25f32.copysign(jitter.z),
        });
    }
    scene
}
