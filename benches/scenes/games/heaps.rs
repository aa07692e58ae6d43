//! Things that fall on each other.

use glam::{Quat, Vec3};

use super::in_block;
use crate::scenes::catalogue::{doll, doll_forms, ground};
use crate::scenes::mixed::stock;
use crate::scenes::random::Random;
use crate::scenes::{BodyKind, SceneDef, ShapeDef, Stroke};

/// A couple of dozen ragdolls, and a dozen crates of 100 to 400 kg that fall on them.
pub fn dolls(scene: &mut SceneDef, random: &mut Random) {
    ground(scene);
    let forms = doll_forms(scene);
    for i in 0..random.count(20..29) {
        let feet = in_block(i, 4) * Vec3::new(1.1, 2.0, 1.1) + random.jitter(0.05) + 0.2 * Vec3::Y;
        doll(scene, forms, feet, random.jitter(1.0));
    }
    let count = random.count(10..16);
    drop_crates(scene, random, count, 6.0);
}

/// About 200 tables and chairs, of five and six boxes each, thrown into a room.
pub fn furniture(scene: &mut SceneDef, random: &mut Random) {
    ground(scene);
    scene.pen(5.5, 6.0);
    let mut piece = |is_chair: bool| {
        let [width, depth, height] = match is_chair {
            true => [0.2..0.26, 0.2..0.26, 0.4..0.5],
            false => [0.5..0.75, 0.35..0.45, 0.65..0.75],
        }
        .map(|range| random.between(range));
        let leg = random.between(0.02..0.04);
        let corners = [(1.0, 1.0), (1.0, -1.0), (-1.0, 1.0), (-1.0, -1.0)];
        let legs = corners.map(|(x, z)| Vec3::new(x * (width - leg), -0.5 * height, z * (depth - leg)));
        let mut boxes = Vec::from(legs.map(|center| (Vec3::new(leg, 0.5 * height, leg), center)));
        boxes.push((Vec3::new(width, 0.025, depth), 0.025 * Vec3::Y));
        boxes.extend(is_chair.then(|| (Vec3::new(width, 0.22, 0.02), Vec3::new(0.0, 0.27, depth - 0.02))));
        let mass = random.between(if is_chair { 4.0..8.0 } else { 15.0..35.0 });
        (scene.shape_def(ShapeDef::Cuboids(boxes)), mass)
    };
    let pieces = [true, true, true, true, false, false].map(&mut piece);
    for i in 0..random.count(160..240) {
        let (piece, position) = (random.pick(&pieces), in_block(i, 5) * 2.0 + 1.2 * Vec3::Y);
        scene.thing(piece, position, random.rotation());
    }
}

/// About 500 things of 6 to 25 cm and under 2 kg, and twenty crates of 100 to 400 kg that fall on them.
pub fn clutter(scene: &mut SceneDef, random: &mut Random) {
    ground(scene);
    scene.pen(3.0, 3.0);
    let stock = stock(scene, random, [0.04, 0.11]);
    for i in 0..random.count(400..600) {
        let (thing, position) = (random.pick(&stock), in_block(i, 16) * 0.3 + 0.15 * Vec3::Y);
        scene.thing(thing, position + random.jitter(0.03), random.rotation());
    }
    let count = random.count(15..25);
    drop_crates(scene, random, count, 3.0);
}

/// About 1,200 marbles of 16 to 30 mm, poured over two ramps into a tray.
pub fn marbles(scene: &mut SceneDef, random: &mut Random) {
    ground(scene);
    let size = random.between(0.016..0.03);
    scene.pen(12.0 * size, 60.0 * size);
    for (side, height) in [(1.0, 10.0), (-1.0, 18.0)] {
        let center = size * Vec3::new(4.0 * side, height, 0.0);
        scene.cuboid(BodyKind::Static, size * Vec3::new(9.0, 0.5, 12.0), center).rotation =
            Quat::from_rotation_z(0.3 * side);
    }
    let marble = (scene.shape_def(ShapeDef::Sphere(0.5 * size)), 1300.0 * size.powi(3));
    for i in 0..random.count(1000..1400) {
        let position = size * (1.4 * in_block(i, 14) + random.jitter(0.15) + 24.0 * Vec3::Y);
        scene.thing(marble, position, Quat::IDENTITY).friction = 0.2;
    }
}

/// About 800 boxes and barrels in a pile, which a charge scatters once it has had two seconds to settle.
pub fn blast(scene: &mut SceneDef, random: &mut Random) {
    ground(scene);
    let mut kind = |is_barrel: bool| {
        let half = random.between(0.2..0.29);
        let shape_def = match is_barrel {
            true => ShapeDef::Cylinder { half_height: 0.3, radius: half },
            false => ShapeDef::Cuboid(Vec3::new(half, 0.3, random.between(0.22..0.29))),
        };
        (scene.shape_def(shape_def), random.between(10.0..60.0))
    };
    let kinds = [true, false, false, false, false, false].map(&mut kind);
    let (charge, speed) = (random.jitter(1.0).with_y(0.0), random.between(15.0..25.0));
    for i in 0..random.count(650..950) {
        let position = 0.6 * in_block(i, 13) + 0.3 * Vec3::Y;
        let away = position - charge;
        let velocity = speed * away.normalize() / (1.0 + 0.15 * away.length_squared());
        let spin = random.jitter(1.0) * velocity.length();
        scene.strokes.push(Stroke { step: 120, body: scene.bodies.len(), velocity, spin });
        scene.thing(random.pick(&kinds), position, Quat::IDENTITY);
    }
}

/// They start in layers of nine, from a `height` up.
fn drop_crates(scene: &mut SceneDef, random: &mut Random, count: i32, height: f32) {
    for i in 0..count {
        let half = Vec3::splat(0.42) + random.jitter(0.1);
        let position = in_block(i, 3) * Vec3::new(1.8, 2.5, 1.8) + height * Vec3::Y;
        let body = scene.cuboid(BodyKind::Dynamic, half, position);
        (body.mass, body.rotation) = (random.between(100.0..400.0), random.rotation());
    }
}
