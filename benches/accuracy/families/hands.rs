//! A weightless hand that is driven to a pose, with a limited force and torque that are enough for its task.

use std::f32::consts::FRAC_PI_2;

use glam::{Quat, Vec3};

use crate::accuracy::parts::{Floor, Solid, mass_of, time_scale};
use crate::accuracy::record::degrees_between;
use crate::accuracy::trial::Trial;
use crate::scenes::catalogue::cell;
use crate::scenes::{GRAVITY, JointType, SceneDef, ShapeDef, Target};

fn add_hand(scene: &mut SceneDef, at: Vec3, size: f32, mass: f32) -> usize {
    let hand = scene.solid(Solid::Box.shape_def(size, size), at, mass);
    scene.bodies[hand].gravity_scale = 0.0;
    hand
}

/// A hand that is welded to the top of a crate, which lies on the floor or on a bed of boxes.
pub struct Grip {
    /// Of the crate. The hand is a third of that, and each box two thirds.
    pub size: f32,
    /// The crate's mass over the hand's.
    pub ratio: f32,
    /// The boxes along a side of the bed, and its layers.
    pub bed: (i32, i32),
    /// How far above the hand its target is (m).
    pub lift: f32,
    /// The hand's force over the weight of it and the crate.
    pub strength: f32,
}

impl Grip {
    /// Returns the hand.
    pub fn add(&self, scene: &mut SceneDef) -> usize {
        let Self { size, ratio, bed: (side, layers), lift, strength } = *self;
        let pitch = size * 2.0 / 3.0;
        let hand_mass = 0.4 * mass_of(size / 3.0);
        let cube = scene.shape_def(Solid::Box.shape_def(pitch, pitch));
        for i in 0..side * side * layers {
            let place = cell(i % side, i / (side * side), i / side % side) + 0.5 - 0.5 * cell(side, 0, side);
            scene.dynamic(cube, pitch * place, 2.5 * hand_mass);
        }
        let top = (layers as f32 * pitch + size) * Vec3::Y;
        let held =
            scene.solid(Solid::Box.shape_def(size, size), top - 0.5 * size * Vec3::Y, ratio * hand_mass);
        let at = top + size / 6.0 * Vec3::Y;
        let body = add_hand(scene, at, size / 3.0, hand_mass);
        scene.join([body, held], top, JointType::Weld);
        let max_force = strength * (1.0 + ratio) * hand_mass * GRAVITY;
        let position = at + lift * Vec3::Y;
        scene.targets.push(Target {
            body,
            position,
            rotation: Quat::IDENTITY,
            max_force,
            max_torque: max_force * size,
        });
        body
    }
}

pub fn hand(trial: &mut Trial) {
    let size = trial.log_uniform("size (m)", 0.015..=5.0);
    let grip = Grip {
        size,
        ratio: trial.mass_ratio(),
        bed: trial.choose("bed", &[(0, 0), (0, 0), (0, 0), (2, 1), (2, 2), (3, 2), (4, 2), (7, 4)]),
        lift: size * trial.choose("lift over size", &[0.0, 0.5, 2.0]),
        strength: trial.log_uniform("force over weight", 1.5..=10.0),
    };
    // The weakest hand needs 2.5 time scales.
    let mut scene = trial.scene(0.75 + 5.0 * time_scale(grip.lift));
    Floor::new(size, 3.0 * size).draw(trial, &mut scene);
    let hand = grip.add(&mut scene);

    let record = trial.run(&scene);
    let goal = scene.targets[0].position;
    let held = hand - 1;
    let error = record.settled(|frame| record.displacement(frame, held).distance(grip.lift * Vec3::Y));
    trial.at_most("crate's error over size", error / size, 0.02);
    trial.at_most("overshoot over size", record.worst(|frame| frame[hand].position.y - goal.y) / size, 0.05);
    trial.at_most(
        "tilt (°)",
        record.worst(|frame| degrees_between(frame[held].rotation, Quat::IDENTITY)),
        2.0,
    );
    trial.at_most("gap over size", record.widest_gap() / size, 0.01);
}

/// The sword starts upright, and its weight's moment is greatest where it must stop.
pub fn sword(trial: &mut Trial) {
    let length = trial.log_uniform("length (m)", 0.05..=5.0);
    let ratio = trial.mass_ratio();
    let strength = trial.log_uniform("torque over the weight's moment", 1.2..=4.0);
    let hand_mass = 0.4 * mass_of(0.1 * length);
    let arm = 0.45 * length;
    // The weakest hand needs about 4 time scales.
    let mut scene = trial.scene(1.0 + 8.0 * time_scale(length));
    let body = add_hand(&mut scene, Vec3::ZERO, 0.1 * length, hand_mass);
    let blade =
        scene.solid(ShapeDef::Cuboid(length * Vec3::new(0.02, 0.5, 0.004)), arm * Vec3::Y, ratio * hand_mass);
    scene.join([body, blade], Vec3::ZERO, JointType::Weld);
    let weight = ratio * hand_mass * GRAVITY;
    let rotation = Quat::from_rotation_x(FRAC_PI_2);
    // The force is enough to hold the hand in place against the weight and the swing.
    let (max_force, max_torque) = (5.0 * strength * weight, strength * weight * arm);
    scene.targets.push(Target { body, position: Vec3::ZERO, rotation, max_force, max_torque });

    let record = trial.run(&scene);
    let below_level = record.worst(|frame| {
        let along = frame[blade].rotation * Vec3::Y;
        along.z.atan2(along.y).to_degrees() - 90.0
    });
    // At the tip of a sword of 1 m, 2° is 3 cm.
    trial.at_most("overshoot (°)", below_level, 2.0);
    trial.at_most("error (°)", record.settled(|frame| degrees_between(frame[blade].rotation, rotation)), 2.0);
}

/// The hand starts on a block, and its target is below the floor.
pub fn press(trial: &mut Trial) {
    let size = trial.size();
    let solid = trial.choose("block", Solid::FLAT);
    let thickness = size * trial.log_uniform("thickness over size", 0.1..=1.0);
    let block_mass = mass_of(size) * thickness / size;
    let max_force = block_mass * GRAVITY * trial.log_uniform("force over block's weight", 1.0..=10_000.0);
    let mut scene = trial.scene(1.0 + time_scale(size));
    Floor::new(size, 3.0 * size).draw(trial, &mut scene);
    scene.solid(solid.shape_def(size, thickness), 0.5 * thickness * Vec3::Y, block_mass);
    let at = trial.offset(0.1 * size).with_y(thickness + 0.75 * size);
    // A hand of 0.4 kg has about 90 N.
    let body = add_hand(&mut scene, at, 1.5 * size, (max_force / 225.0).max(block_mass));
    let position = at - 2.0 * size * Vec3::Y;
    scene.targets.push(Target {
        body,
        position,
        rotation: Quat::IDENTITY,
        max_force,
        max_torque: max_force * size,
    });

    let record = trial.run(&scene);
    // 1 mm for a block of 20 mm.
    trial.at_most(
        "depth over thickness",
        record.worst(|frame| record.displacement(frame, body).y.abs()) / thickness,
        0.05,
    );
}
