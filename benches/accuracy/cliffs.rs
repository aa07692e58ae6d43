//! How the time of a step changes with the mass ratio, when nothing else does.

use std::time::Instant;

use glam::Vec3;

use super::families::Feature;
use super::families::cars::{Car, FRICTION};
use super::families::hands::Grip;
use super::families::joints::Chain;
use super::families::servos::Spring;
use super::parts::{Floor, Solid, Support};
use crate::scenes::SceneDef;
use crate::scenes::engine::Build;

pub const RATIOS: [f32; 5] = [1.0, 10.0, 100.0, 1000.0, 10_000.0];
/// Steps before the timed ones, in which the load arrives and memory is allocated.
const WARM_UP: u32 = 30;
const TIMED: u32 = 120;

pub struct Case {
    pub name: &'static str,
    pub needs: Option<Feature>,
    /// Fills an empty scene, for a mass ratio.
    fill: fn(&mut SceneDef, f32),
}

pub const CASES: &[Case] = &[
    Case { name: "stack", needs: None, fill: stack },
    Case { name: "chain", needs: None, fill: chain },
    Case { name: "car", needs: None, fill: |scene, ratio| cars(scene, ratio, 1) },
    Case { name: "8 cars", needs: None, fill: |scene, ratio| cars(scene, ratio, 8) },
    Case { name: "hand", needs: Some(Feature::Targets), fill: |scene, ratio| hand(scene, ratio, (0, 0)) },
    Case {
        name: "hand on 196 boxes",
        needs: Some(Feature::Targets),
        fill: |scene, ratio| hand(scene, ratio, (7, 4)),
    },
];

impl Case {
    /// The mean time of a step on one thread at each of [`RATIOS`] (µs). The ratios take turns, and the best round counts.
    pub fn measure(&self, build: Build, rounds: usize) -> [f64; RATIOS.len()] {
        let mut best = [f64::INFINITY; RATIOS.len()];
        for _ in 0..rounds {
            for (ratio, best) in RATIOS.into_iter().zip(&mut best) {
                let mut scene = SceneDef::new(WARM_UP + TIMED);
                (self.fill)(&mut scene, ratio);
                let mut engine = build(&scene, 1);
                (0..WARM_UP).for_each(|_| engine.advance(scene.dt));
                let start = Instant::now();
                (0..TIMED).for_each(|_| engine.advance(scene.dt));
                *best = best.min(1e6 * start.elapsed().as_secs_f64() / f64::from(TIMED));
            }
        }
        best
    }
}

fn floor(scene: &mut SceneDef) {
    Floor::new(1.0, 50.0).add(scene, Support::Box, Vec3::ZERO);
}

/// Nine crates of 1 kg, and the load on top.
fn stack(scene: &mut SceneDef, ratio: f32) {
    floor(scene);
    let cube = scene.shape_def(Solid::Box.shape_def(0.5, 0.5));
    for level in 0..10 {
        scene.dynamic(cube, (0.25 + 0.5 * level as f32) * Vec3::Y, if level == 9 { ratio } else { 1.0 });
    }
}

fn chain(scene: &mut SceneDef, ratio: f32) {
    let mount = scene.mount(Vec3::ZERO, 0.2);
    Chain { links: 20, size: 0.2, ratio, angle: 0.5 }.add(scene, mount, Vec3::ZERO);
}

fn cars(scene: &mut SceneDef, ratio: f32, count: u32) {
    floor(scene);
    let car = Car { size: 0.6, ratio, wheel: Solid::Cylinder };
    for lane in 0..count {
        car.add(scene, 4.0 * lane as f32 * Vec3::Z, Spring(0.06), 5.0);
    }
    scene.for_all(|body| body.friction = FRICTION);
}

/// The hand presses down a little, so that the crate stays on what it lies on.
fn hand(scene: &mut SceneDef, ratio: f32, bed: (i32, i32)) {
    floor(scene);
    Grip { size: 0.3, ratio, bed, lift: -0.01, strength: 1.2 }.add(scene);
}
