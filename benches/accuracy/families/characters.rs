//! A character of 70 kg who stands still on dynamic bodies, with sleep on. Sizes are those of a person.

use glam::{Quat, Vec3};

use crate::accuracy::parts::Floor;
use crate::accuracy::trial::Trial;
use crate::scenes::catalogue::cell;
use crate::scenes::{BodyKind, JointType, SceneDef, ShapeDef};

/// The default of b3d's characters (kg).
const MASS: f32 = 70.0;
const RADIUS: f32 = 0.4;
const HALF_HEIGHT: f32 = 0.9;

fn add_character(scene: &mut SceneDef, feet: Vec3) -> usize {
    let capsule = scene.shape_def(ShapeDef::Capsule { half_segment: HALF_HEIGHT - RADIUS, radius: RADIUS });
    scene.body(BodyKind::Character, capsule, feet + HALF_HEIGHT * Vec3::Y).mass = MASS;
    scene.bodies.len() - 1
}

/// The bridge starts in its equilibrium under the character, since nothing would damp a swing.
pub fn bridge(trial: &mut Trial) {
    const PITCH: f32 = 0.5;
    const THICKNESS: f32 = 0.05;
    let count = trial.count("planks", 8..=24);
    let mass = trial.log_uniform("plank's mass (kg)", 1.0..=20.0);
    let span = count as f32 * PITCH;
    // A straight bridge is the limit of a taut one, and what a game makes when it lays planks in a row.
    let sag = span * trial.choose("sag over span", &[0.0, 0.005, 0.02, 0.05]);
    let loaded = trial.count("plank under the character", count / 3..=count * 2 / 3);
    // A hanging chain has the shape of a beam's bending moment under the same loads.
    let moment = |hinge: usize| {
        let of_plank = |plank: usize| {
            let (x, load_at) = (hinge as f32, plank as f32 + 0.5);
            let load = if plank == loaded { mass + MASS } else { mass };
            load * x.min(load_at) * (count as f32 - x.max(load_at))
        };
        (0..count).map(of_plank).sum::<f32>()
    };
    let greatest = (0..=count).map(moment).fold(0.0, f32::max);
    let hinge = |i: usize| Vec3::new(i as f32 * PITCH - 0.5 * span, -sag * moment(i) / greatest, 0.0);

    let mut scene = SceneDef { sleep: true, ..trial.scene(10.0) };
    let plank = scene.shape_def(ShapeDef::Cuboid(Vec3::new(0.45 * PITCH, 0.5 * THICKNESS, 0.75)));
    let joint_type = JointType::Axle { axis: Vec3::Z, servo: None };
    let mut last = scene.mount(hinge(0), PITCH);
    for i in 0..count {
        let next = scene.dynamic(plank, hinge(i).midpoint(hinge(i + 1)), mass);
        scene.bodies[next].rotation = Quat::from_rotation_z((hinge(i + 1).y - hinge(i).y).atan2(PITCH));
        scene.join([last, next], hinge(i), joint_type);
        last = next;
    }
    let far_end = scene.mount(hinge(count), PITCH);
    scene.join([far_end, last], hinge(count), joint_type);
    // The capsule starts in touch with the middle of its plank: a fall of even a millimetre would start a swing.
    let normal = Vec3::Z.cross(hinge(loaded + 1) - hinge(loaded)).normalize();
    let feet =
        hinge(loaded).midpoint(hinge(loaded + 1)) + (0.5 * THICKNESS + RADIUS) * normal - RADIUS * Vec3::Y;
    let character = add_character(&mut scene, feet);

    let record = trial.run(&scene);
    // A straight bridge dips this far if it stretches by 0.2%.
    let fall = record.worst(|frame| record.displacement(frame, character).length());
    trial.at_most("character's movement over span", fall / span, 0.03);
    trial.at_most("fastest plank (m/s)", record.settled(|frame| record.fastest(frame)), 0.05);
    trial.at_most("planks awake", record.awake(record.last()) as f32, 0.0);
}

/// Bricks fall into a bin, and the character falls on them.
pub fn rubble(trial: &mut Trial) {
    /// More than a brick's diagonal (m).
    const PITCH: f32 = 0.35;
    let count = trial.skewed_count("bricks", 20..=200) as i32;
    let mass = trial.log_uniform("brick's mass (kg)", 0.5..=5.0);
    let side = if count > 80 { 5 } else { 4 };
    let half = 0.5 * side as f32 * PITCH;
    // They land within 2 s.
    let mut scene = SceneDef { sleep: true, ..trial.scene(10.0) };
    Floor::new(0.5, half + 0.5).draw(trial, &mut scene);
    for axis in [Vec3::X, Vec3::Z] {
        let wall = scene
            .shape_def(ShapeDef::Cuboid(Vec3::new(half + 0.5, 3.0, half + 0.5) * (1.0 - axis) + 0.25 * axis));
        for sign in [-1.0, 1.0] {
            scene.body(BodyKind::Static, wall, sign * (half + 0.25) * axis + 3.0 * Vec3::Y);
        }
    }
    let brick = scene.shape_def(ShapeDef::Cuboid(Vec3::new(0.125, 0.05, 0.1)));
    for i in 0..count {
        let place = cell(i % side, i / (side * side), i / side % side) + 0.5 - 0.5 * cell(side, 0, side);
        let body = scene.dynamic(brick, PITCH * place, mass);
        scene.bodies[body].rotation = trial.rotation();
    }
    let character = add_character(&mut scene, (count / (side * side) + 1) as f32 * PITCH * Vec3::Y);

    let record = trial.run(&scene);
    trial.at_most("bricks awake", record.awake(record.last()) as f32, 0.0);
    trial.at_least(
        "height of the character's feet (m)",
        record.last()[character].position.y - HALF_HEIGHT,
        -0.02,
    );
}
