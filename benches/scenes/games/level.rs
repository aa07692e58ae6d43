//! A whole level.

use glam::{Quat, Vec3};

use super::in_block;
use crate::scenes::catalogue::{cell, doll, doll_forms, hill_height, hills};
use crate::scenes::mixed::stock;
use crate::scenes::random::Random;
use crate::scenes::{BodyKind, JointType, SceneDef, ShapeDef};

/// Hills with about 150 buildings and walls, 30 sensors, 20 characters, 200 props, doors and ragdolls. Something is
/// thrown in every fifth step, and 50 rays are cast in each.
pub fn level(scene: &mut SceneDef, random: &mut Random) {
    hills(scene, 160);
    (scene.has_sensors, scene.rays_per_step) = (true, 50);
    // Each plot of 5 m gets one thing, so that nothing starts inside another.
    let mut plots: Vec<_> = (0..20 * 20).map(|i| 5.0 * in_block(i, 20)).collect();
    let mut next_plot = |random: &mut Random| {
        let plot = plots.swap_remove(random.count(0..plots.len() as i32) as usize);
        plot.with_y(hill_height(plot.x, plot.z))
    };
    for _ in 0..random.count(120..180) {
        let half = Vec3::new(random.between(0.2..1.6), random.between(1.0..3.0), 1.6);
        scene.cuboid(BodyKind::Static, half, next_plot(random)).rotation =
            Quat::from_rotation_y(random.between(0.0..3.0));
    }
    for _ in 0..random.count(25..35) {
        scene.cuboid(BodyKind::Static, Vec3::splat(2.4), next_plot(random)).sensor = true;
    }
    let capsule = scene.shape_def(ShapeDef::Capsule { half_segment: 0.5, radius: 0.4 });
    for _ in 0..random.count(16..25) {
        let body = scene.body(BodyKind::Character, capsule, next_plot(random) + 1.1 * Vec3::Y);
        (body.mass, body.velocity) =
            (70.0, random.direction(1.0).with_y(0.0).normalize() * random.between(1.5..3.0));
    }
    let stock = stock(scene, random, [0.15, 0.45]);
    for _ in 0..random.count(20..30) {
        let plot = next_plot(random);
        for i in 0..8 {
            scene.thing(random.pick(&stock), plot + in_block(i, 2) + 0.8 * Vec3::Y, random.rotation());
        }
    }
    for _ in 0..random.count(4..9) {
        let (post, hinge) = (scene.bodies.len(), next_plot(random) + 1.5 * Vec3::Y);
        scene.cuboid(BodyKind::Static, Vec3::new(0.05, 1.5, 0.05), hinge);
        let door = scene.cuboid(BodyKind::Dynamic, Vec3::new(0.45, 1.0, 0.03), hinge + 0.5 * Vec3::X);
        (door.mass, door.spin, door.velocity) = (25.0, Vec3::Y, -0.5 * Vec3::Z);
        scene.join([post, post + 1], hinge, JointType::Axle { axis: Vec3::Y, servo: None });
    }
    let forms = doll_forms(scene);
    for _ in 0..random.count(2..5) {
        doll(scene, forms, next_plot(random) + 0.3 * Vec3::Y, random.jitter(2.0));
    }
    for step in (5..scene.steps).step_by(5) {
        let position = cell(0, 8, 0) + random.jitter(30.0).with_y(0.0);
        let body = scene.thing(random.pick(&stock), position, random.rotation());
        (body.spawn_step, body.velocity, body.spin) = (step, random.jitter(8.0), random.jitter(5.0));
    }
}
