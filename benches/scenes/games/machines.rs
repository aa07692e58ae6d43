//! Things that are joined, or set up to fall in turn.

use glam::{Quat, Vec3};

use crate::scenes::catalogue::{cell, ground, hill_height, hills};
use crate::scenes::random::Random;
use crate::scenes::{BodyKind, JointType, SceneDef, ShapeDef};

/// About 36 carts of 300 to 800 kg, which drive over hills on wheels of 5 to 10 kg, each with two loose crates.
pub fn carts(scene: &mut SceneDef, random: &mut Random) {
    hills(scene, 128);
    let radius = random.between(0.3..0.4);
    let wheel = (scene.shape_def(ShapeDef::Sphere(radius)), random.between(5.0..10.0));
    let slab = (Vec3::new(1.2, 0.1, 0.7), Vec3::ZERO);
    let sides = [-1.0, 1.0].into_iter().flat_map(|side| {
        [
            (Vec3::new(1.2, 0.2, 0.05), Vec3::new(0.0, 0.3, 0.65 * side)),
            (Vec3::new(0.05, 0.2, 0.6), Vec3::new(1.15 * side, 0.3, 0.0)),
        ]
    });
    let tray = scene.shape_def(ShapeDef::Cuboids(sides.chain([slab]).collect()));
    for i in 0..random.count(30..42) {
        let place = cell(i % 3 * 20 - 50, 0, i / 3 * 7 - 48) + random.jitter(1.0);
        let center = place.with_y(hill_height(place.x, place.z) + 1.0);
        let (chassis, speed) = (scene.bodies.len(), random.between(2.0..4.0));
        scene.thing((tray, random.between(300.0..800.0)), center, Quat::IDENTITY);
        for (x, z) in [(0.9, 1.1), (0.9, -1.1), (-0.9, 1.1), (-0.9, -1.1)] {
            let hub = center + Vec3::new(x, -0.1, z);
            let motor = JointType::Motor { speed: -speed / radius, max_torque: 600.0 };
            scene.join([chassis, scene.bodies.len()], hub, motor);
            scene.thing(wheel, hub, Quat::IDENTITY).friction = 1.0;
        }
        for x in [-0.5, 0.5] {
            let half = Vec3::splat(0.3) + random.jitter(0.08);
            scene.cuboid(BodyKind::Dynamic, half, center + Vec3::new(x, 0.12 + half.y, 0.0)).mass =
                random.between(20.0..150.0);
        }
    }
}

/// A ball of one to three tonnes, on a chain of 5 kg links, that swings into a wall of about 250 bricks.
pub fn wrecker(scene: &mut SceneDef, random: &mut Random) {
    ground(scene);
    let half = Vec3::new(0.2, 0.15, 0.3) * random.between(0.9..1.2);
    let brick = (scene.shape_def(ShapeDef::Cuboid(half)), random.between(20.0..60.0));
    let (length, courses) = (random.count(17..23), random.count(11..15));
    for course in 0..courses {
        for i in 0..length - course % 2 {
            let place = cell(0, 2 * course + 1, 2 * i + course % 2 - length);
            scene.thing(brick, place * half * Vec3::new(1.0, 1.0, 1.005), Quat::IDENTITY);
        }
    }
    let (links, radius) = (random.count(12..17), random.between(0.6..0.8));
    let pivot = Vec3::new(-1.0, 0.5 * links as f32 + radius + 1.6, 0.0);
    let rotation = Quat::from_rotation_z(-random.between(1.0..1.4));
    let at = |distance: f32| pivot + rotation * Vec3::NEG_Y * distance;
    scene.cuboid(BodyKind::Static, Vec3::splat(0.1), pivot);
    let link = (scene.shape_def(ShapeDef::Capsule { half_segment: 0.17, radius: 0.06 }), 5.0);
    let ball = (scene.shape_def(ShapeDef::Sphere(radius)), random.between(1000.0..3000.0));
    for i in 0..=links {
        let (index, top) = (scene.bodies.len(), 0.5 * i as f32);
        let (thing, reach) = if i < links { (link, 0.25) } else { (ball, radius) };
        scene.thing(thing, at(top + reach), rotation);
        scene.join([index - 1, index], at(top), JointType::Pin);
    }
}

/// About ten winding rows of eighty dominoes, 10 to 50 cm tall. The first of each is tipped.
pub fn dominoes(scene: &mut SceneDef, random: &mut Random) {
    ground(scene);
    let height = random.between(0.1..0.5);
    let half = height * Vec3::new(0.075, 0.5, 0.25);
    let domino = (scene.shape_def(ShapeDef::Cuboid(half)), 80.0 * height.powi(3));
    for row in 0..random.count(8..13) {
        let (pitch, phase) = (height * random.between(0.45..0.65), random.between(0.0..6.0));
        let mut position = Vec3::new(0.0, half.y, 8.0 * height * row as f32);
        for i in 0..random.count(60..100) {
            let rotation = Quat::from_rotation_y(0.5 * (0.15 * i as f32 + phase).sin());
            let body = scene.thing(domino, position, rotation);
            body.friction = 0.4;
            if i == 0 {
                body.spin = rotation * Vec3::NEG_Z * 2.0 / height.sqrt();
                body.velocity = body.spin.cross(half.y * Vec3::Y);
            }
            position += rotation * Vec3::X * pitch;
        }
    }
}
