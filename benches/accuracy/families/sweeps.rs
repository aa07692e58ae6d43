//! A fast body against a flat surface: into it, and along it.

use glam::{Quat, Vec2, Vec3};

use crate::accuracy::parts::{Floor, Solid, mass_of, time_scale};
use crate::accuracy::record::degrees_between;
use crate::accuracy::trial::Trial;
use crate::scenes::GRAVITY;

/// The wall lies at y = 0, and the bullet has no weight.
pub fn bullet(trial: &mut Trial) {
    let size = trial.log_uniform("size (m)", 0.005..=0.5);
    let solid = trial.choose("shape", Solid::ALL);
    let speed = trial.log_uniform("speed (m/s)", 20.0..=450.0);
    let incidence = trial.uniform("angle from the normal (rad)", 0.0..=1.0);
    let thickness = trial.log_uniform("wall's thickness (m)", 0.002..=0.2);
    let restitution = trial.choose("restitution", &[0.0, 0.5]);
    let mut scene = trial.scene(0.0);
    scene.steps = 8;
    let stride = speed * scene.dt;
    // The bullet cannot reach the wall's edge.
    let reach = scene.steps as f32 * stride + 2.0 * size;
    Floor { thickness, ..Floor::new(reach / 8.0, reach) }.draw(trial, &mut scene);
    let direction =
        Quat::from_rotation_y(trial.either_way(3.0)) * Quat::from_rotation_z(incidence) * Vec3::NEG_Y;
    let at = size * Vec3::Y - stride * trial.uniform("steps to the wall", 0.1..=2.0) * direction;
    let index = scene.solid(solid.shape_def(size, size), at, mass_of(size));
    let body = &mut scene.bodies[index];
    body.rotation = trial.rotation();
    body.velocity = speed * direction;
    body.spin = trial.uniform("spin (rad/s)", 0.0..=40.0) * trial.direction();
    body.gravity_scale = 0.0;
    body.bullet = true;
    scene.for_all(|body| body.restitution = restitution);

    let record = trial.run(&scene);
    trial.at_most("depth of centre over size", record.worst(|frame| -frame[index].position.y) / size, 0.0);
}

/// A body slides along X, and Coulomb friction takes up to half of its speed.
pub fn slide(trial: &mut Trial) {
    let size = trial.size();
    let solid = trial.choose("shape", Solid::FLAT);
    let height = size * trial.uniform("height over size", 0.3..=1.0);
    let speed = size / time_scale(size) * trial.log_uniform("speed over √(g size)", 1.0..=6.0);
    let mut scene = trial.scene((10.0 * size / speed).max(0.4));
    let seconds = scene.steps as f32 * scene.dt;
    let loss = trial.choose("share of speed lost", &[0.0, 0.2, 0.5]);
    // A cube tips at a friction of 1.
    let friction = trial.note("friction", (loss * speed / (GRAVITY * seconds)).min(0.5));
    let half = Vec2::new(0.5 * speed * seconds + 2.0 * size, 2.0 * size);
    Floor { half, ..Floor::new(size, 0.0) }.draw(trial, &mut scene);
    let at = Vec3::new(-0.5 * speed * seconds, 0.5 * height, 0.0);
    let index = scene.solid(solid.shape_def(size, height), at, mass_of(size));
    let rotation = Quat::from_rotation_y(trial.choose("yaw (rad)", &[0.0, 0.1, 0.7]));
    scene.bodies[index].rotation = rotation;
    scene.bodies[index].velocity = speed * Vec3::X;
    scene.for_all(|body| body.friction = friction);

    let record = trial.run(&scene);
    let expected = (speed - friction * GRAVITY * seconds) * Vec3::X;
    trial.at_most(
        "velocity error over speed",
        record.last()[index].velocity.distance(expected) / speed,
        0.03,
    );
    trial.at_most("hop over size", record.hop(index, 0.5 * height) / size, 0.01);
    let tilt = |now: Quat| degrees_between(Quat::IDENTITY, Quat::from_rotation_arc(Vec3::Y, now * Vec3::Y));
    trial.at_most("tilt (°)", record.worst(|frame| tilt(frame[index].rotation)), 2.0);
}
