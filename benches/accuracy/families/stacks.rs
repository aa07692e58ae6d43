//! Stacks of equal bodies, with sleep off. Each is statically stable, so nothing should move.

use std::f32::consts::FRAC_PI_2;

use glam::{Quat, Vec3};

use crate::accuracy::parts::{Floor, Solid, mass_of, time_scale};
use crate::accuracy::record::largest;
use crate::accuracy::trial::Trial;
use crate::scenes::{SceneDef, ShapeDef};

pub fn tower(trial: &mut Trial) {
    let size = trial.size();
    let count = trial.count("cubes", 2..=40);
    let solid = trial.choose("shape", &[Solid::Box, Solid::Box, Solid::Hull]);
    let pile = Pile { count, size, thickness: size, disorder: 0.01, seconds: 5.0, bound: 0.01 };
    pile.run(trial, solid.shape_def(size, size));
}

pub fn coins(trial: &mut Trial) {
    let size = trial.size();
    let count = trial.count("coins", 2..=25);
    let thickness = size / trial.uniform("diameter over thickness", 6.0..=15.0);
    let pile = Pile { count, size, thickness, disorder: 0.02, seconds: 3.0, bound: 0.01 };
    pile.run(trial, Solid::Cylinder.shape_def(size, thickness));
}

pub fn cards(trial: &mut Trial) {
    // The smallest card is just above the least thickness of a shape, 0.1 mm.
    let size = trial.log_uniform("size (m)", 0.04..=5.0);
    let count = trial.count("cards", 5..=52);
    let thickness = size / trial.log_uniform("length over thickness", 50.0..=300.0);
    let pile = Pile { count, size, thickness, disorder: 0.03, seconds: 1.0, bound: 0.01 };
    pile.run(trial, ShapeDef::Cuboid(0.5 * Vec3::new(size, thickness, 0.7 * size)));
}

pub fn column(trial: &mut Trial) {
    let size = trial.size();
    let count = trial.count("boxes", 30..=60);
    // Nothing tips an aligned column, so this measures sag alone and can ask for more.
    let pile = Pile { count, size, thickness: size, disorder: 0.0, seconds: 2.0, bound: 0.005 };
    pile.run(trial, Solid::Box.shape_def(size, size));
}

/// Bodies set one on another.
struct Pile {
    count: usize,
    size: f32,
    thickness: f32,
    /// The most that a body is off the axis, as a fraction of its size. It is turned by up to 5 times that (rad).
    disorder: f32,
    seconds: f32,
    /// On the error in height, as a fraction of the height.
    bound: f32,
}

impl Pile {
    fn run(self, trial: &mut Trial, shape_def: ShapeDef) {
        let Self { count, size, thickness, disorder, seconds, bound } = self;
        let height = count as f32 * thickness;
        let mut scene = trial.scene(seconds + time_scale(height));
        Floor::new(size, 3.0 * size).draw(trial, &mut scene);
        let shape_def = scene.shape_def(shape_def);
        for level in 0..count {
            let at = trial.offset(disorder * size).with_y((level as f32 + 0.5) * thickness);
            let body = scene.dynamic(shape_def, at, mass_of(size) * thickness / size);
            scene.bodies[body].rotation = Quat::from_rotation_y(trial.either_way(5.0 * disorder));
        }
        judge(trial, &scene, size, height, bound);
    }
}

pub fn jenga(trial: &mut Trial) {
    let length = trial.log_uniform("block length (m)", 0.025..=5.0);
    let layers = trial.count("layers", 4..=18);
    let missing = trial.choose("share of middle blocks taken out", &[0.0, 0.5]);
    let (pitch, thickness) = (length / 3.0, length / 5.0);
    let height = layers as f32 * thickness;
    let mut scene = trial.scene(6.0 + time_scale(height));
    Floor::new(length, 2.0 * length).draw(trial, &mut scene);
    // The blocks of a layer are 2% apart, which leaves room for their offsets.
    let block = scene.shape_def(ShapeDef::Cuboid(0.5 * Vec3::new(length, thickness, 0.98 * pitch)));
    for layer in 0..layers {
        let rotation = Quat::from_rotation_y((layer % 2) as f32 * FRAC_PI_2);
        for place in [-1.0, 0.0, 1.0] {
            if place == 0.0 && trial.fraction() < missing {
                continue;
            }
            let at =
                trial.offset(0.01 * pitch) + Vec3::new(0.0, (layer as f32 + 0.5) * thickness, place * pitch);
            let body = scene.dynamic(block, rotation * at, mass_of(length) / 25.0);
            scene.bodies[body].rotation = rotation;
        }
    }
    judge(trial, &scene, length, height, 0.01);
}

/// Bricks in running bond, with too many loops to be solved directly.
pub fn wall(trial: &mut Trial) {
    let size = trial.log_uniform("course (m)", 0.01..=2.0);
    let courses = trial.count("courses", 10..=40);
    let bricks = trial.count("bricks in a course", 4..=10);
    let brick = size
        * trial.choose("brick over course", &[Vec3::ONE, Vec3::new(2.0, 1.0, 1.0), Vec3::new(3.0, 1.0, 1.5)]);
    let turn = Quat::from_rotation_y(trial.either_way(FRAC_PI_2));
    let height = courses as f32 * size;
    let mut scene = trial.scene(1.0 + 6.0 * time_scale(height));
    Floor::new(brick.x, bricks as f32 * brick.x).draw(trial, &mut scene);
    let shape_def = scene.shape_def(ShapeDef::Cuboid(0.5 * brick.with_x(0.98 * brick.x)));
    for course in 0..courses {
        for place in 0..bricks {
            // Each course is shifted by a third of a brick, so the ends overhang without tipping.
            let along = (place as f32 + (course % 2) as f32 / 3.0 - 0.5 * bricks as f32) * brick.x;
            let at = Vec3::new(along, (course as f32 + 0.5) * size, trial.either_way(0.02 * brick.z));
            let body = scene.dynamic(shape_def, turn * at, mass_of(size));
            scene.bodies[body].rotation = turn;
        }
    }
    judge(trial, &scene, brick.z, height, 0.01);
}

fn judge(trial: &mut Trial, scene: &SceneDef, width: f32, height: f32, bound: f32) {
    let record = trial.run(scene);
    let moved = |part: fn(Vec3) -> f32| {
        record.settled(|frame| {
            largest(record.dynamic(frame).map(|(body, now)| part(now.position - body.position)))
        })
    };
    trial.at_most("height error over height", moved(|by| by.y.abs()) / height, bound);
    // A stack that has leant or crept by a tenth of its width is on its way down.
    trial.at_most("drift over width", moved(|by| by.with_y(0.0).length()) / width, 0.1);
}
