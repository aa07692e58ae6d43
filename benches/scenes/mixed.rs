//! Untidy scenes, of many shapes, sizes and masses. They show whether speed on the standard ones is general.

use glam::Vec3;

use super::catalogue::{cell, doll, doll_forms, ground, hills, hull, room, triangle};
use super::random::Random;
use super::{BodyKind, Entry, JointType, SceneDef, ShapeDef};

pub const MIXED: &[Entry] = &[("junk", junk), ("yards", yards), ("game", game)];

/// 2,000 things from 0.3 to 1.8 m across and from 1 kg to a tonne, poured into one heap.
fn junk() -> SceneDef {
    let (mut scene, mut random) = (SceneDef::new(300), Random::new());
    scene.is_lost = |at| at.abs().max_element() > 14.0;
    let room = scene.shape_def(room(14.0, 0.5));
    scene.body(BodyKind::Static, room, Vec3::ZERO);
    let stock = stock(&mut scene, &mut random, [0.15, 0.9]);
    for i in 0..2000 {
        let at = 2.0 * cell(i % 13 - 6, i / 169 - 6, i / 13 % 13 - 6);
        throw(&mut scene, &mut random, &stock, at);
    }
    scene
}

/// 150 little heaps of 12 such things, none over 1 m, on a mesh.
fn yards() -> SceneDef {
    let (mut scene, mut random) = (SceneDef::new(300), Random::new());
    hills(&mut scene, 128);
    let stock = stock(&mut scene, &mut random, [0.15, 0.5]);
    for (heap, i) in (0..1800).map(|i| (i / 12, i % 12)) {
        let at = 6.0 * cell(heap % 15 - 7, 0, heap / 15 - 5) + 1.1 * cell(i % 2, 2 + i / 4, i / 2 % 2);
        throw(&mut scene, &mut random, &stock, at);
    }
    scene
}

/// 60 bodies, as a small game has: crates, loose things, a ragdoll and a chain, and a paddle that stirs them.
fn game() -> SceneDef {
    let (mut scene, mut random) = (SceneDef { sleep: true, ..SceneDef::new(1800) }, Random::new());
    ground(&mut scene);
    let shape_defs = [
        ShapeDef::Cuboid(Vec3::new(5.0, 0.4, 0.15)),
        ShapeDef::Cuboid(Vec3::splat(0.5)),
        ShapeDef::Sphere(0.2),
    ];
    let [paddle, cube, link] = shape_defs.map(|shape_def| scene.shape_def(shape_def));
    scene.body(BodyKind::Kinematic, paddle, [0.0, 0.45, 0.0]).spin = 0.5 * Vec3::Y;
    triangle(&mut scene, cube, 5, 0.5, 2.5);
    let stock = stock(&mut scene, &mut random, [0.25, 0.5]);
    for i in 0..24 {
        throw(&mut scene, &mut random, &stock, 1.2 * cell(i % 6 - 3, 1 + i / 12, i / 6 % 2 - 2));
    }
    let shape_defs = doll_forms(&mut scene);
    doll(&mut scene, shape_defs, Vec3::new(1.0, 0.5, 1.0), Vec3::X);
    for i in 0..8 {
        let (index, at) = (scene.bodies.len(), Vec3::new(3.0 + 0.5 * i as f32, 4.2, 0.0));
        scene.body(if i == 0 { BodyKind::Static } else { BodyKind::Dynamic }, link, at);
        if i > 0 {
            scene.join([index - 1, index], at - 0.25 * Vec3::X, JointType::Pin);
        }
    }
    scene
}

/// Forty boxes, balls, capsules and hulls with half-sizes of about `least` to `most` metres, each with its mass.
pub(super) fn stock(scene: &mut SceneDef, random: &mut Random, [least, most]: [f64; 2]) -> Vec<(usize, f32)> {
    let make = |i: usize| {
        let reach = least * (most / least).powf(random.uniform());
        let (size, density) = (reach as f32, 300.0 + 1200.0 * random.uniform() as f32);
        let shape_def = match i % 4 {
            0 => ShapeDef::Cuboid((0.55 + random.jitter(0.3)).normalize() * size),
            1 => ShapeDef::Sphere(0.7 * size),
            2 => ShapeDef::Capsule { half_segment: 0.6 * size, radius: 0.4 * size },
            // A few random points need not surround the origin, by which a body is judged to be lost.
            _ => centered(hull(random, 12 + i as u32 / 2, reach)),
        };
        (scene.shape_def(shape_def), 1.2 * size.powi(3) * density)
    };
    (0..40).map(make).collect()
}

fn centered(mut shape_def: ShapeDef) -> ShapeDef {
    if let ShapeDef::Hull(points) = &mut shape_def {
        let mean = points.iter().sum::<Vec3>() / points.len() as f32;
        points.iter_mut().for_each(|point| *point -= mean);
    }
    shape_def
}

fn throw(scene: &mut SceneDef, random: &mut Random, stock: &[(usize, f32)], at: Vec3) {
    let (shape_def, mass) = stock[(random.uniform() * stock.len() as f64) as usize];
    let body = scene.body(BodyKind::Dynamic, shape_def, at);
    (body.mass, body.velocity, body.spin) = (mass, random.jitter(1.0), random.jitter(2.0));
}
