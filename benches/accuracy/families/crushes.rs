//! A light body between a thin floor and something that it cannot hold up. It may stay, or be squeezed out.

use glam::{Quat, Vec3};

use crate::accuracy::parts::{Floor, Solid, mass_of, time_scale};
use crate::accuracy::record::Frame;
use crate::accuracy::trial::Trial;
use crate::scenes::{BodyKind, SceneDef, Stroke};

pub fn crush(trial: &mut Trial) {
    let size = trial.size();
    let solid = trial.choose("shape", Solid::ALL);
    let thickness = size * trial.log_uniform("floor's thickness over size", 0.025..=0.2);
    let fall = size * trial.log_uniform("fall over size", 0.1..=10.0);
    let reach = 6.0 * size;
    let mut scene = trial.scene(0.75 + 2.0 * time_scale(fall));
    Floor { thickness, ..Floor::new(size, reach + size) }.draw(trial, &mut scene);
    let at = trial.offset(0.5 * size).with_y(2.1 * size + fall);
    let weight = scene.solid(Solid::Box.shape_def(3.0 * size, 2.0 * size), at, mass_of(size));
    scene.bodies[weight].rotation = Quat::from_rotation_z(trial.choose("tilt (rad)", &[0.0, 0.0, 0.05]));
    if trial.choose("kinematic", &[false, true]) {
        let clearance = size * trial.uniform("clearance over size", 0.1..=0.7);
        press(trial, &mut scene, weight, at.y - size - clearance);
    } else {
        scene.bodies[weight].mass *= trial.log_uniform("mass ratio", 100.0..=100_000.0);
    }
    let light = scene.solid(solid.shape_def(size, size), 0.5 * size * Vec3::Y, mass_of(size));
    scene.bodies[light].rotation = Quat::from_rotation_y(trial.either_way(1.0));
    scene.bodies[light].bullet = true;
    let friction = trial.choose("friction", &[0.2, 0.6]);
    scene.for_all(|body| body.friction = friction);

    let has_left = |frame: &Frame| frame[light].position.with_y(0.0).length() > reach;
    let record = trial.run_until(&scene, has_left);
    let depth = record.worst(|frame| if has_left(frame) { 0.0 } else { -frame[light].position.y });
    trial.at_most("depth of centre over size", depth / size, 0.0);
}

/// Makes a body go down by `travel`, stay, and come back up before the scene ends.
fn press(trial: &mut Trial, scene: &mut SceneDef, body: usize, travel: f32) {
    scene.bodies[body].kind = BodyKind::Kinematic;
    // No faster than 300 m/s.
    let least = (travel / (300.0 * scene.dt)).ceil() as u32;
    let down = least.max(trial.count("steps of the stroke", 2..=scene.steps as usize / 2) as u32);
    let speed = travel / (down as f32 * scene.dt);
    for (step, velocity) in [(0, -speed), (down, 0.0), (scene.steps * 4 / 5, speed)] {
        scene.strokes.push(Stroke { step, body, velocity: velocity * Vec3::Y, spin: Vec3::ZERO });
    }
}
