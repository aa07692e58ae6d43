//! Round bodies that are poured into a bin, with sleep on. A run ends when all are asleep.

use glam::{Quat, Vec3};

use crate::accuracy::parts::{Solid, Support, mass_of, time_scale};
use crate::accuracy::record::{Frame, largest};
use crate::accuracy::scenery::Room;
use crate::accuracy::trial::Trial;
use crate::scenes::SceneDef;
use crate::scenes::catalogue::cell;

/// b3d's default (1/s).
const DEFAULT_DAMPING: f32 = 0.05;

/// A heap before it falls, in units of a body's width, so that it can be built at any size.
struct Pour {
    solid: Solid,
    height: f32,
    support: Support,
    /// Of the bin, whose floor is at y = 0.
    half: Vec3,
    poses: Vec<(Vec3, Quat)>,
}

impl Pour {
    fn draw(trial: &mut Trial, solid: Solid, height: f32, count: usize) -> Self {
        let diagonal = if solid == Solid::Cylinder { height.hypot(1.0) } else { height };
        // Each has room for any rotation, and for its offset.
        let pitch = 1.3 * diagonal;
        let side = (count as f32 / 5.0).cbrt().round() as i32 + 1;
        let pose = |i: i32| {
            let place = cell(i % side, i / (side * side), i / side % side) + 0.5 - 0.5 * cell(side, 0, side);
            (pitch * place + trial.offset(0.2 * diagonal), trial.rotation())
        };
        let poses = (0..count as i32).map(pose).collect();
        let half = 0.5 * pitch * cell(side, count as i32 / (side * side) + 2, side);
        Self { solid, height, support: trial.choose("support", Support::PIECED), half, poses }
    }

    /// Returns the index of the first body of the heap.
    fn add(&self, scene: &mut SceneDef, size: f32, mass: f32) -> usize {
        let half = size * self.half;
        Room { half, wall: size }.add(scene, self.support, half.y * Vec3::Y);
        let shape_def = scene.shape_def(self.solid.shape_def(size, self.height * size));
        let first = scene.bodies.len();
        for &(at, rotation) in &self.poses {
            let body = scene.dynamic(shape_def, size * at, mass);
            scene.bodies[body].rotation = rotation;
        }
        scene.sleep = true;
        first
    }
}

fn all_asleep(first: usize) -> impl Fn(&Frame) -> bool {
    move |frame| frame[first..].iter().all(|state| state.asleep)
}

/// The reference is the same heap of balls of 0.5 m. The damping scales too, so the two differ only as chaos makes them.
pub fn beads(trial: &mut Trial) {
    const REFERENCE_SIZE: f32 = 0.5;
    let size = trial.size();
    let count = trial.count("balls", 60..=120);
    let density = trial.log_uniform("density over water's", 0.01..=10.0);
    let pour = Pour::draw(trial, Solid::Sphere, 1.0, count);
    let dt = trial.scene(0.0).dt;
    let build = |size: f32| {
        let steps = ((2.0 + 100.0 * time_scale(size)) / dt) as u32;
        let mut scene = SceneDef { dt, damping: 0.1 / time_scale(size), ..SceneDef::new(steps) };
        let first = pour.add(&mut scene, size, density * mass_of(size));
        (scene, first)
    };
    let (scene, first) = build(size);
    let mean_height =
        |frame: &Frame| frame[first..].iter().map(|now| now.position.y).sum::<f32>() / count as f32;

    let expected =
        mean_height(trial.reference(&build(REFERENCE_SIZE).0, all_asleep(first)).last()) / REFERENCE_SIZE;
    let record = trial.run_until(&scene, all_asleep(first));
    // Heaps that differ only by rounding end 3% apart, as a root mean square.
    trial.at_most("error of mean height", (mean_height(record.last()) / size / expected - 1.0).abs(), 0.12);
    let balls = &record.last()[first..];
    let distances =
        (0..count).flat_map(|i| (0..i).map(move |j| balls[i].position.distance(balls[j].position)));
    trial.at_most(
        "deepest overlap over size",
        largest(distances.map(|distance| 1.0 - distance / size)),
        0.05,
    );
    trial.at_most("balls awake", record.awake(record.last()) as f32, 0.0);
}

/// A body that spins on one point is slowed by damping alone, which in two minutes leaves 1/400 of its speed.
pub fn barrels(trial: &mut Trial) {
    let size = trial.size();
    let solid = trial.choose("shape", &[Solid::Cylinder, Solid::Cylinder, Solid::Capsule, Solid::Sphere]);
    let height = match solid {
        Solid::Cylinder => trial.uniform("height over size", 0.6..=1.6),
        Solid::Capsule => trial.uniform("height over size", 2.0..=3.0),
        _ => 1.0,
    };
    let count = trial.skewed_count("bodies", 20..=150);
    let mass = mass_of(size) * trial.log_uniform("density over water's", 0.01..=10.0);
    let friction = trial.choose("friction", &[0.2, 0.6]);
    let mut scene = SceneDef { damping: DEFAULT_DAMPING, ..trial.scene(120.0) };
    let first = Pour::draw(trial, solid, height, count).add(&mut scene, size, mass);
    scene.for_all(|body| body.friction = friction);

    let record = trial.run_until(&scene, all_asleep(first));
    trial.note("ended after (s)", (record.frames.len() - 1) as f32 * scene.dt);
    trial.at_most("bodies awake", record.awake(record.last()) as f32, 0.0);
}
