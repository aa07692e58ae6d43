//! Bodies that fall, and either stop dead or rebound.

use glam::Vec3;

use crate::accuracy::parts::{Floor, Solid, mass_of, time_scale};
use crate::accuracy::record::largest;
use crate::accuracy::trial::Trial;
use crate::scenes::catalogue::{cell, room};
use crate::scenes::{BodyKind, GRAVITY, SceneDef};

/// A body lands squarely on the floor, so that it has no reason to tip.
pub fn drop(trial: &mut Trial) {
    let size = trial.size();
    let solid = trial.choose("shape", &[Solid::Box, Solid::Hull, Solid::Cylinder, Solid::Sphere]);
    let fall = size * trial.log_uniform("fall over size", 0.2..=40.0);
    let mut scene = trial.scene(1.0 + 2.5 * time_scale(fall));
    Floor::new(size, 3.0 * size).draw(trial, &mut scene);
    scene.solid(solid.shape_def(size, size), (0.5 * size + fall) * Vec3::Y, mass_of(size));
    judge_landing(trial, &scene, size, 0.5 * size);
}

pub fn landing(trial: &mut Trial) {
    let size = trial.size();
    let ratio = trial.mass_ratio();
    let solid = trial.choose("shape", Solid::FLAT);
    let fall = size * trial.log_uniform("fall over size", 0.5..=10.0);
    let mut scene = trial.scene(1.0 + 3.0 * time_scale(fall));
    Floor::new(size, 3.0 * size).draw(trial, &mut scene);
    scene.solid(Solid::Box.shape_def(size, size), 0.5 * size * Vec3::Y, mass_of(size));
    let at = trial.offset(0.1 * size).with_y(1.5 * size + fall);
    scene.solid(solid.shape_def(size, size), at, ratio * mass_of(size));
    judge_landing(trial, &scene, size, 1.5 * size);
}

/// The last body should stop at the height `rest`.
fn judge_landing(trial: &mut Trial, scene: &SceneDef, size: f32, rest: f32) {
    let record = trial.run(scene);
    let body = scene.bodies.len() - 1;
    trial.at_most("hop over size", record.hop(body, rest) / size, 0.01);
    // The same allowance as for a load that was set down gently.
    trial.at_most(
        "sink over size",
        record.settled(|frame| (frame[body].position.y - rest).abs()) / size,
        0.02,
    );
}

pub fn bounce(trial: &mut Trial) {
    let size = trial.size();
    // It lands at 4.4 m/s or more, far above the bounce threshold.
    let fall = trial.log_uniform("fall (m)", 1.0..=10.0);
    let restitution = trial.choose("restitution", &[0.5, 0.7, 0.9, 1.0]);
    let fall_time = time_scale(2.0 * fall);
    let mut scene = trial.scene(6.0 * fall_time);
    Floor::new(size, 4.0 * size).draw(trial, &mut scene);
    let ball = scene.solid(Solid::Sphere.shape_def(size, size), (0.5 * size + fall) * Vec3::Y, mass_of(size));
    scene.bodies[ball].bullet = true;
    scene.for_all(|body| body.restitution = restitution);

    let record = trial.run(&scene);
    // Sampling at the ends of steps misses the apex by under 2 mm.
    let flight = (1.0 + 0.5 * restitution) * fall_time..(1.0 + 1.5 * restitution) * fall_time;
    let frames = &record.frames[(flight.start / scene.dt) as usize..=(flight.end / scene.dt) as usize];
    let apex = largest(frames.iter().map(|frame| frame[ball].position.y - 0.5 * size));
    trial.at_most("error of rebound over fall", (apex / fall - restitution * restitution).abs(), 0.05);
    trial.at_most("energy gain", record.energy_gain() / (mass_of(size) * GRAVITY * fall), 0.01);
}

/// Up to eight tumbling bodies of unlike shapes and masses, in a closed room.
pub fn rattle(trial: &mut Trial) {
    let size = trial.size();
    let ratio = trial.mass_ratio();
    let count = trial.count("bodies", 2..=8) as i32;
    let restitution = trial.choose("restitution", &[0.5, 0.9, 1.0, 1.0]);
    let friction = trial.choose("friction", &[0.0, 0.5]);
    let half = 3.0 * size;
    let speed = half / time_scale(half);
    let mut scene = trial.scene(0.5 + 6.0 * time_scale(half));
    scene.bounce_threshold = Some(0.05 * speed);
    let walls = scene.shape_def(room(half, size));
    scene.body(BodyKind::Static, walls, half * Vec3::Y);
    for i in 0..count {
        let solid = trial.choose("shape", Solid::ALL);
        // Centres are further apart than a cube's diagonal.
        let at = half * Vec3::Y + 2.0 * size * (cell(i % 2, i / 2 % 2, i / 4) - 0.5);
        let mass = mass_of(size) * ratio.powf(i as f32 / (count - 1) as f32);
        let body = scene.solid(solid.shape_def(size, size), at, mass);
        let body = &mut scene.bodies[body];
        body.rotation = trial.rotation();
        body.velocity = speed * trial.direction();
        body.spin = 0.5 * speed / size * trial.direction();
        body.bullet = true;
    }
    scene.for_all(|body| (body.friction, body.restitution) = (friction, restitution));

    let record = trial.run(&scene);
    trial.at_most("energy gain", record.energy_gain() / record.energy(&record.frames[0]), 0.01);
    let furthest = record.worst(|frame| {
        largest(record.dynamic(frame).map(|(_, now)| (now.position - half * Vec3::Y).abs().max_element()))
    });
    trial.at_most("furthest centre over half the room", furthest / half, 1.0);
}
