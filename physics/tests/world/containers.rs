//! Nothing leaves a shut box, and nothing is crushed through a floor.

use std::f32::consts::TAU;

use fastrand::Rng;

use crate::kit::*;

fn vector(rng: &mut Rng) -> Vec3 {
    2.0 * Vec3::from([(); 3].map(|()| rng.f32())) - 1.0
}

/// A box of six walls around a cube of the given size.
fn walled(size: f32, wall: f32) -> Shape {
    let sides = Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]);
    let walls = sides.map(|side| {
        let extents = Vec3::select(side.cmpeq(Vec3::ZERO), Vec3::splat(size + 2.0 * wall), Vec3::splat(wall));
        (cuboid(extents), side * 0.5 * (size + wall), Quat::IDENTITY)
    });
    Shape::compound(walls).unwrap()
}

/// The surface of a cube.
fn shell(size: f32) -> Shape {
    let corner = |i: u8| (Vec3::new(f32::from(i & 1), f32::from(i >> 1 & 1), f32::from(i >> 2)) - 0.5) * size;
    let quads = [[0, 1, 3, 2], [4, 6, 7, 5], [0, 4, 5, 1], [2, 3, 7, 6], [0, 2, 6, 4], [1, 5, 7, 3]];
    let triangles = quads.map(|[a, b, c, d]| [[a, b, c], [a, c, d]]);
    Shape::mesh(&Vec::from_iter((0..8).map(corner)), triangles.as_flattened()).unwrap()
}

fn contents(size: f32) -> [Shape; 5] {
    let [cylinder, capsule] = [Shape::cylinder(0.5 * size, 0.7 * size), Shape::capsule(0.25 * size, size)];
    [
        sphere(0.5 * size),
        cube(size),
        cylinder.unwrap(),
        capsule.unwrap(),
        cuboid([size, 0.1 * size, 0.1 * size]),
    ]
}

/// Adds the bodies at the corners of a cube of size `pitch` about `center`.
fn fill(world: &mut World, center: Vec3, pitch: f32, defs: impl IntoIterator<Item = BodyDef>) -> Vec<BodyId> {
    let corner = |i: u8| Vec3::new(f32::from(i & 1), f32::from(i >> 1 & 1), f32::from(i >> 2)) - 0.5;
    (0..8).zip(defs).map(|(i, def)| world.add(def.position(center + pitch * corner(i)))).collect()
}

#[track_caller]
fn assert_inside(world: &World, container: BodyId, size: f32, bodies: &[BodyId]) {
    for &body in bodies {
        let offset = (world.at(body) - world.at(container)).as_vec3();
        let local = world.get(container).rotation().conjugate() * offset;
        assert!(
            local.abs().max_element() < 0.5 * size,
            "{:?} is out of {:?}",
            world.get(body),
            world.get(container)
        );
    }
}

#[test]
fn nothing_leaves_a_shut_box_of_any_mode_at_any_speed() {
    let rng = &mut Rng::with_seed(1);
    for (size, speed) in [(0.1, 20.0), (0.1, 300.0), (1.0, 5.0), (1.0, 300.0), (10.0, 300.0)] {
        for shape in [walled(size, 0.02 * size), shell(size)] {
            let mass = 50.0 * size.powi(3);
            let turning = BodyDef::kinematic(shape.clone()).angular_velocity(20.0 * vector(rng));
            for def in [fixed(shape.clone()), turning, dynamic(shape.clone(), mass)] {
                let mut world = weightless();
                let container = world.add(def);
                let defs = contents(0.1 * size).map(|shape| {
                    let def =
                        dynamic(shape, mass * 1e-3f32.powf(rng.f32())).restitution(0.9 * rng.f32().round());
                    def.rotation(Quat::from_scaled_axis(3.0 * vector(rng)))
                        .velocity(speed * vector(rng).normalize())
                });
                let bodies = fill(&mut world, Vec3::ZERO, 0.4 * size, defs);
                world.watch(0.5, |world| assert_inside(world, container, 1.02 * size, &bodies));
            }
        }
    }
}

#[test]
fn dice_stay_in_a_box_that_a_hand_shakes() {
    for (size, hertz) in [(0.1, 2.0), (0.1, 4.0), (0.1, 6.0), (1.0, 3.0)] {
        let mut world = World::new();
        let mass = 300.0 * size * size * size;
        let container = world.add(dynamic(walled(size, 0.04 * size), mass));
        let dice = fill(&mut world, Vec3::ZERO, 0.4 * size, vec![dynamic(cube(0.16 * size), mass / 75.0); 5]);
        let mut phase = 0f32;
        world.watch(4.0, |world| {
            assert_inside(world, container, size, &dice);
            phase += TAU * hertz * DT;
            let position = size * Vec3::new(phase.sin(), (0.9 * phase).sin(), 0.0);
            let target = Target::new(position, Quat::IDENTITY, 700.0 * mass, 700.0 * mass * size);
            world.edit(container).set_target(target).unwrap();
        });
    }
}

#[test]
fn a_dropped_chest_keeps_its_contents() {
    let rng = &mut Rng::with_seed(2);
    for (size, height) in [(0.6, 5.0), (0.6, 20.0), (0.06, 5.0), (6.0, 40.0)] {
        for shape in [walled(size, size / 30.0), shell(size)] {
            let mut world = with_floor();
            let chest = world
                .add(dynamic(shape, 20.0).position(Vec3::Y * height).angular_velocity(3.0 * vector(rng)));
            let bodies =
                fill(&mut world, Vec3::Y * height, 0.5 * size, vec![dynamic(sphere(size / 24.0), 0.1); 8]);
            world.watch(4.0, |world| assert_inside(world, chest, size, &bodies));
        }
    }
}

#[test]
fn what_is_crushed_stays_above_the_floor() {
    for size in [0.01, 0.1, 0.5] {
        for shape in contents(size) {
            let weight = dynamic(cube(4.0 * size), 1500.0).velocity([0.0, -3.0, 0.0]);
            let press = BodyDef::kinematic(cube(4.0 * size)).velocity([0.0, -size, 0.0]);
            // A rim that hangs down around the body puts that within the bounds of this one.
            let rim = (cube(size), Vec3::new(5.0, -3.0, 0.0) * size, Quat::IDENTITY);
            let rimmed = Shape::compound([(cube(4.0 * size), Vec3::ZERO, Quat::IDENTITY), rim]).unwrap();
            let rimmed_press = BodyDef::kinematic(rimmed).velocity([0.0, -size, 0.0]);
            for def in [weight, press, rimmed_press] {
                let mut world = World::new();
                world.add(fixed(flat_mesh(100)));
                let can = world.add(dynamic(shape.clone(), 0.015).position(Vec3::new(0.3, 0.5 * size, 0.1)));
                world.add(def.position(Vec3::new(0.3, 3.2 * size, 0.1)));
                // By the end, the press has reached the floor.
                world.watch(1.2, |world| assert!(world.at(can).y > 0.0, "{shape:?}"));
            }
        }
    }
}
