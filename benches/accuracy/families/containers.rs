//! Fast bodies in a shut box with thin walls.

use std::f32::consts::TAU;

use glam::{Quat, Vec3};

use super::Feature;
use crate::accuracy::parts::{Floor, Solid, Support, mass_of, time_scale};
use crate::accuracy::record::largest;
use crate::accuracy::scenery::Room;
use crate::accuracy::trial::Trial;
use crate::scenes::catalogue::cell;
use crate::scenes::{BodyKind, GRAVITY, SceneDef, Stroke};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Motion {
    Static,
    /// It is shaken and turned.
    Kinematic,
    /// The same, but it is dynamic, as in a hand.
    Held,
    OnFloor,
    Dropped,
    Thrown,
}

pub fn container(trial: &mut Trial) {
    use Motion::*;
    let size = trial.size();
    let half = size * trial.log_uniform("half the box over size", 2.8..=8.0);
    let room = Room { half: Vec3::splat(half), wall: half * trial.log_uniform("wall over half", 0.02..=0.2) };
    let motion = trial.choose("box", &[Static, Kinematic, Kinematic, Held, OnFloor, Dropped, Thrown]);
    let mut scene = trial.scene(0.5 + 2.0 * time_scale(half));
    let carrier = if motion == Static {
        room.add(&mut scene, trial.choose("walls", Support::PIECED), Vec3::ZERO);
        None
    } else {
        let mass = mass_of(size) * trial.log_uniform("box's mass ratio", 1.0..=1000.0);
        Some(add_moving_box(trial, &mut scene, &room, motion, mass))
    };
    let first = scene.bodies.len();
    add_contents(trial, &mut scene, size, carrier);
    let restitution = trial.choose("restitution", &[0.0, 0.0, 0.5, 0.9]);
    let friction = trial.choose("friction", &[0.0, 0.2, 0.6]);
    scene.for_all(|body| (body.friction, body.restitution) = (friction, restitution));

    let record = trial.run(&scene);
    let furthest = record.worst(|frame| {
        let centre = carrier.map_or(Vec3::ZERO, |body| frame[body].position);
        let to_box = carrier.map_or(Quat::IDENTITY, |body| frame[body].rotation.inverse());
        largest(frame[first..].iter().flat_map(|now| (to_box * (now.position - centre)).abs().to_array()))
    });
    trial.at_most("furthest centre over half the box", furthest / half, 1.0);
}

/// Returns the box's body.
fn add_moving_box(trial: &mut Trial, scene: &mut SceneDef, room: &Room, motion: Motion, mass: f32) -> usize {
    let drawn = trial.choose("walls", &[Support::Compound, Support::Mesh]);
    // Whoever uses an engine that cannot move a mesh builds the box from parts.
    let walls = if trial.engine_has(Feature::MovingMeshes) { drawn } else { Support::Compound };
    let outer = room.half.x + if walls == Support::Mesh { 0.0 } else { room.wall };
    let is_shaken = matches!(motion, Motion::Kinematic | Motion::Held);
    if !is_shaken {
        Floor::new(3.0 * outer, 10.0 * outer).draw(trial, scene);
    }
    let index = scene.solid(room.shape_def(walls), outer * Vec3::Y, mass);
    let body = &mut scene.bodies[index];
    if motion != Motion::OnFloor {
        // Its corners are clear of the floor.
        body.position.y = 2.0 * outer;
        body.rotation = trial.rotation();
    }
    // Its corners turn at under 100 m/s.
    let most_spin = (50.0 / outer).min(20.0);
    match motion {
        Motion::Static | Motion::OnFloor => (),
        Motion::Dropped => {
            // It starts at the end of its fall.
            body.velocity.y = -(2.0 * GRAVITY * trial.log_uniform("fall (m)", 0.5..=20.0)).sqrt();
            body.spin = 0.15 * most_spin * trial.direction();
        }
        Motion::Thrown => {
            let direction = trial.direction();
            let speed = trial.log_uniform("throw (m/s)", 2.0..=50.0);
            body.velocity = speed * direction.with_y(-direction.y.abs());
            body.spin = trial.uniform("tumble (rad/s)", 0.0..=most_spin) * trial.direction();
        }
        Motion::Kinematic => body.kind = BodyKind::Kinematic,
        Motion::Held => body.gravity_scale = 0.0,
    }
    if is_shaken {
        shake(trial, scene, index, most_spin);
    }
    index
}

/// Swings a body's velocity along two axes and its spin about a third, each at its own frequency.
fn shake(trial: &mut Trial, scene: &mut SceneDef, body: usize, most_spin: f32) {
    let speed = trial.log_uniform("shake (m/s)", 0.5..=30.0);
    let spin = trial.uniform("turn (rad/s)", 0.0..=most_spin);
    let hertz = trial.uniform("shakes a second", 0.0..=6.0);
    let axes = [(); 3].map(|()| trial.direction());
    for step in 0..scene.steps {
        let phase = TAU * hertz * step as f32 * scene.dt;
        let velocity = speed * (phase.sin() * axes[0] + (0.9 * phase).cos() * axes[1]);
        scene.strokes.push(Stroke { step, body, velocity, spin: spin * (0.7 * phase).cos() * axes[2] });
    }
}

/// They start in the cells of a 3 × 3 × 3 grid, and their speed is relative to the box.
fn add_contents(trial: &mut Trial, scene: &mut SceneDef, size: f32, carrier: Option<usize>) {
    let count = trial.skewed_count("bodies", 1..=10) as i32;
    let speed = trial.log_uniform("speed (m/s)", 1.0..=300.0);
    let spread = trial.log_uniform("heaviest over lightest", 1.0..=30.0);
    let (centre, rotation, velocity) = match carrier.map(|body| &scene.bodies[body]) {
        Some(body) => (body.position, body.rotation, body.velocity),
        None => (Vec3::ZERO, Quat::IDENTITY, Vec3::ZERO),
    };
    for i in 0..count {
        // 8 and 27 have no common factor, so the cells differ. They are wider than a cube's diagonal.
        let place = (13 + 8 * i) % 27;
        let at = centre + rotation * (1.8 * size * (cell(place % 3, place / 3 % 3, place / 9) - 1.0));
        let solid = trial.choose("shape", Solid::ALL);
        let mass = mass_of(size) * spread.powf(trial.fraction());
        let index = scene.solid(solid.shape_def(size, size), at, mass);
        let body = &mut scene.bodies[index];
        body.rotation = trial.rotation();
        body.velocity = velocity + speed * trial.direction();
        body.spin = (speed / size).min(40.0) * trial.fraction() * trial.direction();
        body.bullet = true;
    }
}
