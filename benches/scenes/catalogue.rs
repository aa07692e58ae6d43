//! The standard scenes, and the pieces that they are made of.

use glam::Vec3;

use super::random::Random;
use super::{BodyKind, Entry, JointType, SceneDef, ShapeDef};

/// The scenes whose mean is the headline figure.
pub const STANDARD: &[Entry] = &[
    ("pyramid", pyramid),
    ("pyramids", pyramids),
    ("rocks", rocks),
    ("drum", drum),
    ("terrain", terrain),
    ("net", net),
    ("ragdolls", ragdolls),
    ("bullets", bullets),
    ("city", city),
];

/// These run only when they are named.
pub const SPECIAL: &[Entry] = &[("crowd", crowd), ("pyramids_x10", || stacks(1960))];

/// 5,050 boxes in one stack: a single island.
fn pyramid() -> SceneDef {
    let mut scene = SceneDef::new(200);
    ground(&mut scene);
    let cube = scene.shape_def(ShapeDef::Cuboid(Vec3::splat(0.5)));
    triangle(&mut scene, cube, 100, 0.0, 0.0);
    scene
}

/// 196 stacks of 55 boxes: many small islands.
fn pyramids() -> SceneDef {
    stacks(196)
}

fn stacks(count: i32) -> SceneDef {
    let mut scene = SceneDef::new(100);
    ground(&mut scene);
    let cube = scene.shape_def(ShapeDef::Cuboid(Vec3::splat(0.5)));
    let side = count.isqrt();
    for i in 0..count {
        let Vec3 { x, z, .. } = 11.0 * cell(i % side - side / 2, 0, i / side - side / 2);
        triangle(&mut scene, cube, 10, x, z);
    }
    scene
}

/// 2,048 hulls of 32 points falling into a heap.
fn rocks() -> SceneDef {
    let mut scene = SceneDef::new(400);
    ground(&mut scene);
    let rock = scene.shape_def(hull(&mut Random::new(), 32, 1.0));
    for i in 0..2048 {
        scene.body(BodyKind::Dynamic, rock, cell(2 * (i % 8 - 4), 1 + 2 * (i / 64), 2 * (i / 8 % 8 - 4)));
    }
    scene
}

/// 4,096 cubes in a turning box.
fn drum() -> SceneDef {
    let mut scene = SceneDef::new(400);
    scene.is_lost = |at| at.truncate().length() > 6.0 * 2f32.sqrt() || at.z.abs() > 6.0;
    let (room, cube) = (scene.shape_def(room(6.0, 0.5)), scene.shape_def(ShapeDef::Cuboid(Vec3::splat(0.2))));
    scene.body(BodyKind::Kinematic, room, Vec3::ZERO).spin = 0.5 * Vec3::Z;
    for i in 0..4096 {
        scene.body(BodyKind::Dynamic, cube, 0.6 * (cell(i % 16, i / 16 % 16, i / 256) - 7.5)).mass = 1.0;
    }
    scene
}

/// 4,000 boxes, balls, capsules and hulls on 131,072 triangles.
fn terrain() -> SceneDef {
    let mut scene = SceneDef::new(400);
    hills(&mut scene, 256);
    scatter(&mut scene);
    scene
}

pub(super) fn scatter(scene: &mut SceneDef) {
    let mut random = Random::new();
    let capsule = ShapeDef::Capsule { half_segment: 0.5, radius: 0.3 };
    let shape_defs = [
        ShapeDef::Cuboid(Vec3::new(0.5, 0.4, 0.6)),
        ShapeDef::Sphere(0.5),
        capsule,
        hull(&mut random, 16, 0.7),
    ];
    let shape_defs = shape_defs.map(|shape_def| scene.shape_def(shape_def));
    for i in 0..4000 {
        let position = cell(3 * (i % 40 - 20), 3 + 2 * (i / 1000), 3 * (i / 40 % 25 - 12));
        scene.body(BodyKind::Dynamic, shape_defs[i as usize % 4], position).spin = random.jitter(1.0);
    }
}

/// 10,000 balls that hang in a net of 19,701 pins.
fn net() -> SceneDef {
    let mut scene = SceneDef { is_lost: |_| false, ..SceneDef::new(100) };
    let ball = scene.shape_def(ShapeDef::Sphere(0.4));
    for (index, (column, row)) in (0..10_000).map(|i| (i / 100, i % 100)).enumerate() {
        let at = cell(column, -row, 0);
        scene.body(if row > 0 { BodyKind::Dynamic } else { BodyKind::Static }, ball, at).ghost = true;
        if row > 0 {
            scene.join([index - 1, index], at + 0.5 * Vec3::Y, JointType::Pin);
        }
        if row > 0 && column > 0 {
            scene.join([index - 100, index], at - 0.5 * Vec3::X, JointType::Pin);
        }
    }
    scene
}

/// 400 ragdolls of 11 bodies falling on a mesh, and on each other.
fn ragdolls() -> SceneDef {
    let (mut scene, mut random) = (SceneDef::new(400), Random::new());
    hills(&mut scene, 64);
    let shape_defs = doll_forms(&mut scene);
    for i in 0..400 {
        let feet = cell(i % 10 - 5, 1 + i / 100, i / 10 % 10 - 5) * Vec3::new(1.2, 2.5, 1.2);
        doll(&mut scene, shape_defs, feet, random.jitter(1.0));
    }
    scene
}

/// A trunk, a head and a limb.
pub(super) fn doll_forms(scene: &mut SceneDef) -> [usize; 3] {
    let capsule = |half_segment, radius| ShapeDef::Capsule { half_segment, radius };
    [capsule(0.05, 0.14), ShapeDef::Sphere(0.11), capsule(0.14, 0.06)]
        .map(|shape_def| scene.shape_def(shape_def))
}

pub(super) fn doll(scene: &mut SceneDef, [trunk, head, limb]: [usize; 3], feet: Vec3, push: Vec3) {
    let (cone, at) =
        (|swing, twist| JointType::Cone { swing, twist }, |x: f32, y: f32| feet + Vec3::new(x, y, 0.0));
    let part = |scene: &mut SceneDef, shape_def: usize, position: Vec3, mass: f32| {
        let body = scene.body(BodyKind::Dynamic, shape_def, position);
        (body.velocity, body.mass) = (push, mass);
        scene.bodies.len() - 1
    };
    let [hips, chest, skull] = [(trunk, 1.0, 14.0), (trunk, 1.36, 20.0), (head, 1.68, 5.0)]
        .map(|(shape_def, y, mass)| part(scene, shape_def, at(0.0, y), mass));
    scene.join([hips, chest], at(0.0, 1.18), cone(0.5, 0.3));
    scene.join([chest, skull], at(0.0, 1.56), cone(0.6, 0.8));
    for (root, x, top, mass) in
        [(hips, 0.1, 0.82, 8.0), (hips, -0.1, 0.82, 8.0), (chest, 0.24, 1.5, 3.0), (chest, -0.24, 1.5, 3.0)]
    {
        let upper = part(scene, limb, at(x, top - 0.2), mass);
        let lower = part(scene, limb, at(x, top - 0.6), mass / 2.0);
        scene.join([root, upper], at(x, top), cone(1.2, 0.4));
        scene.join([upper, lower], at(x, top - 0.4), JointType::Hinge { low: -0.1, high: 2.2 });
    }
}

/// 2,000 balls at 200 m/s in a room with thin walls.
fn bullets() -> SceneDef {
    let (mut scene, mut random) = (SceneDef::new(300), Random::new());
    scene.is_lost = |at| at.abs().max_element() > 20.0;
    let (room, ball) = (scene.shape_def(room(20.0, 0.05)), scene.shape_def(ShapeDef::Sphere(0.05)));
    scene.body(BodyKind::Static, room, Vec3::ZERO);
    for _ in 0..2000 {
        let body = scene.body(BodyKind::Dynamic, ball, random.jitter(19.0));
        (body.velocity, body.mass, body.bullet) = (random.direction(200.0), 0.01, true);
    }
    scene.bodies.iter_mut().for_each(|body| (body.friction, body.restitution) = (0.0, 0.95));
    scene
}

/// 250,000 static tiles, 10,000 boxes that fall asleep, and 100 balls that roll on.
fn city() -> SceneDef {
    let mut scene = SceneDef { sleep: true, ..SceneDef::new(600) };
    let shape_defs = [
        ShapeDef::Cuboid(Vec3::new(2.0, 0.25, 2.0)),
        ShapeDef::Cuboid(Vec3::splat(0.5)),
        ShapeDef::Sphere(0.5),
    ];
    let [tile, cube, ball] = shape_defs.map(|shape_def| scene.shape_def(shape_def));
    for i in 0..250_000 {
        scene.body(BodyKind::Static, tile, cell(4 * (i % 500 - 250), 0, 4 * (i / 500 - 250)).with_y(-0.25));
    }
    for i in 0..10_000 {
        scene.body(BodyKind::Dynamic, cube, cell(16 * (i % 100 - 50), 0, 16 * (i / 100 - 50)).with_y(0.5));
    }
    for i in 0..100 {
        scene.body(BodyKind::Dynamic, ball, cell(-700, 0, 16 * (i - 50) + 8).with_y(0.5)).velocity =
            10.0 * Vec3::X;
    }
    scene
}

/// 1,000 characters who walk over the ground of `terrain`.
fn crowd() -> SceneDef {
    let (mut scene, mut random) = (SceneDef::new(300), Random::new());
    hills(&mut scene, 256);
    let capsule = scene.shape_def(ShapeDef::Capsule { half_segment: 0.5, radius: 0.4 });
    for i in 0..1000 {
        let at = cell(5 * (i % 40 - 20), 0, 8 * (i / 40 - 12));
        scene.body(BodyKind::Character, capsule, at.with_y(hill_height(at.x, at.z) + 1.0)).velocity =
            4.0 * random.direction(1.0).with_y(0.0).normalize();
    }
    scene
}

pub fn cell(x: i32, y: i32, z: i32) -> Vec3 {
    Vec3::new(x as f32, y as f32, z as f32)
}

pub(super) fn hull(random: &mut Random, points: u32, radius: f64) -> ShapeDef {
    ShapeDef::Hull((0..points).map(|_| random.direction(radius)).collect())
}

/// Six slabs that enclose a cube.
pub fn room(half: f32, wall: f32) -> ShapeDef {
    let slab = |axis: Vec3, side: f32| {
        (Vec3::splat(half + 2.0 * wall) * (1.0 - axis) + wall * axis, side * (half + wall) * axis)
    };
    ShapeDef::Cuboids(Vec3::AXES.into_iter().flat_map(|axis| [slab(axis, 1.0), slab(axis, -1.0)]).collect())
}

pub(super) fn hills(scene: &mut SceneDef, cells: u32) {
    let (vertices, triangles) = hill_mesh(cells);
    let mesh = scene.shape_def(ShapeDef::Mesh(vertices, triangles));
    scene.body(BodyKind::Static, mesh, Vec3::ZERO);
    scene.is_lost = |at| at.y < hill_height(at.x, at.z) - 0.05;
}

/// Rolling ground, as a square of 1 m cells.
pub fn hill_mesh(cells: u32) -> (Vec<Vec3>, Vec<[u32; 3]>) {
    let (n, half) = (cells + 1, 0.5 * cells as f32);
    let vertices = (0..n * n).map(|i| ((i / n) as f32 - half, (i % n) as f32 - half));
    let corners = (0..cells * cells).map(|i| i / cells * n + i % cells);
    (
        vertices.map(|(x, z)| Vec3::new(x, hill_height(x, z), z)).collect(),
        corners.flat_map(|a| [[a, a + 1, a + n], [a + n, a + 1, a + n + 1]]).collect(),
    )
}

pub(super) fn hill_height(x: f32, z: f32) -> f32 {
    1.5 * (0.2 * x).sin() * (0.2 * z).cos()
}

pub(super) fn ground(scene: &mut SceneDef) {
    let slab = scene.shape_def(ShapeDef::Cuboid(Vec3::new(400.0, 1.0, 400.0)));
    scene.body(BodyKind::Static, slab, [0.0, -1.0, 0.0]);
}

pub(super) fn triangle(scene: &mut SceneDef, cube: usize, base: u32, x: f32, z: f32) {
    for row in 0..base {
        for i in 0..base - row {
            let position = [x + i as f32 + 0.5 * row as f32 - 0.5 * base as f32, row as f32 + 0.5, z];
            scene.body(BodyKind::Dynamic, cube, position).mass = 100.0;
        }
    }
}
