//! A round shape that rolls fast for its size follows the slope of each facet, and does not hit the internal edges.

use std::f32::consts::{PI, TAU};

use crate::kit::*;

const GOLF_BALL: f32 = 0.0215;

fn roll(world: &mut World, radius: f32, [x, z]: [f32; 2], speed: f32) -> BodyId {
    let ball = dynamic(sphere(radius), 1.0).position(Vec3::new(x, radius, z)).velocity(Vec3::Z * speed);
    world.add(ball.angular_velocity(Vec3::X * speed / radius))
}

/// A smooth rise of 1.2 cells from z = 0 to 10 cells, whose facets meet at up to 3.3°.
fn height(z: f32) -> f32 {
    0.6 * (1.0 - (PI * (z / 10.0).clamp(0.0, 1.0)).cos())
}

/// That hill as one mesh, as one compound, and as a body for each facet.
fn hills(cell: f32) -> [Vec<Shape>; 3] {
    let (vertices, triangles) = grid(60, |_, z| height(z));
    let mesh = Shape::mesh(&Vec::from_iter(vertices.into_iter().map(|vertex| vertex * cell)), &triangles);
    let edges = Vec::from_iter([-30.0].into_iter().chain((0..=10u8).map(f32::from)).chain([30.0]));
    let section = |z: f32| [-30.0, 30.0].map(|x| [height(z), -2.0].map(|y| Vec3::new(x, y, z) * cell));
    let slab = |ends: &[f32; 2]| Shape::hull(ends.map(section).as_flattened().as_flattened()).unwrap();
    let slabs = Vec::from_iter(edges.array_windows().map(slab));
    let compound = Shape::compound(slabs.iter().map(|slab| (slab.clone(), Vec3::ZERO, Quat::IDENTITY)));
    [vec![mesh.unwrap()], vec![compound.unwrap()], slabs]
}

/// The fraction of its kinetic energy that a shape loses as it rolls from `start` to the top, or back down if it is too slow.
fn loss(hill: &[Shape], cell: f32, shape: &Shape, start: Vec3, speed: f32, dt: f32) -> f32 {
    let mut world = World::new();
    hill.iter().for_each(|part| _ = world.add(fixed(part.clone())));
    let def = dynamic(shape.clone(), 1.0).position(start).rotation(Quat::from_rotation_z(PI / 2.0));
    let roller = world.add(def.velocity(Vec3::Z * speed).angular_velocity(Vec3::X * speed / start.y));
    let before = energy(&world);
    for _ in 0..(10.0 / dt) as u32 {
        if !(-3.0..10.0).contains(&(world.at(roller).z as f32 / cell)) {
            return (before - energy(&world)) / (before - G * start.y);
        }
        world.step(dt).unwrap();
    }
    panic!("{shape:?} stopped on the hill");
}

#[test]
fn every_roller_keeps_its_energy_over_a_hill_of_facets() {
    for (radius, cell) in [(GOLF_BALL, 0.1), (0.11, 0.3), (0.3, 1.0)] {
        let [cylinder, capsule] =
            [Shape::cylinder(radius, 0.7 * radius), Shape::capsule(radius, 3.0 * radius)];
        let rollers = [sphere(radius), cylinder.unwrap(), capsule.unwrap()];
        for (hill, shape) in
            hills(cell).iter().flat_map(|hill| rollers.iter().map(move |shape| (hill, shape)))
        {
            for speed in [2.0, 3.0, 5.0, 8.0, 13.0, 19.0].map(|pace: f32| pace * cell.sqrt()) {
                let start =
                    |phase: u8| Vec3::new(0.3 * cell, radius, -cell - speed * DT * f32::from(phase) / 6.0);
                // An edge of angle θ physically takes about θ² of the energy: 1% in all, and 2% there and back. A
                // ghost collision takes a tenth or more.
                let fine = loss(hill, cell, shape, start(0), speed, 1.0 / 2000.0);
                for lost in (0..6).map(|phase| loss(hill, cell, shape, start(phase), speed, DT)) {
                    assert!(
                        (-0.01..0.06f32.min(fine + 0.03)).contains(&lost),
                        "{shape:?} at {speed} m/s lost {lost}, not {fine}"
                    );
                }
            }
        }
    }
}

#[test]
fn a_ball_drops_into_a_gap_below_a_speed_and_clears_it_above() {
    // At 3,000 steps a second, a golf ball drops into a gap of 108 mm at up to 1.6 m/s.
    for (scale, speed, drops) in
        [(1.0, 1.5, true), (1.0, 2.0, false), (0.5, 1.5, true), (10.0, 1.5, true), (10.0, 2.0, false)]
    {
        let speed = speed * f32::sqrt(scale);
        for phase in 0..20u8 {
            let mut world = World::new();
            for [z, y] in [[-5.054, -0.05], [5.054, -0.05], [0.0, -0.15]] {
                world.add(
                    fixed(cuboid(Vec3::new(2.0, 0.1, 10.0) * scale))
                        .position(Vec3::new(0.0, y, z) * scale)
                        .friction(0.08),
                );
            }
            let ball = roll(
                &mut world,
                GOLF_BALL * scale,
                [0.0, -0.3 * scale - speed * DT * f32::from(phase) / 20.0],
                speed,
            );
            world.run(0.8 * scale.sqrt());
            assert_eq!(world.at(ball).y < 0.0, drops, "at {speed} m/s and scale {scale}");
        }
    }
}

/// A green with a hole 108 mm across at the origin.
fn green() -> Shape {
    let around = |side: u8| {
        let (sin, cos) = (f32::from(side) * TAU / 32.0).sin_cos();
        [(2.0, 0.0), (0.054, 0.0), (0.054, -0.1), (0.001, -0.1)]
            .map(|(out, y)| Vec3::new(out * sin, y, out * cos))
    };
    let quads = (0..128).filter(|a| a % 4 < 3).map(|a| (a, (a + 4) % 128));
    let triangles = Vec::from_iter(quads.flat_map(|(a, b)| [[a, b, b + 1], [a, b + 1, a + 1]]));
    Shape::mesh(&Vec::from_iter((0..32).flat_map(around)), &triangles).unwrap()
}

/// Whether each of ten putts drops, and how high it hops.
fn putts(green: &Shape, off_center: f32, speed: f32) -> [(bool, f32); 10] {
    std::array::from_fn(|phase| {
        let (mut world, mut hop) = (World::new(), 0f32);
        world.add(fixed(green.clone()));
        let ball = roll(&mut world, GOLF_BALL, [off_center, -0.2 - speed * DT * phase as f32 / 10.0], speed);
        world.watch(0.4 + 0.2 / speed, |world| hop = hop.max(world.at(ball).y as f32 - GOLF_BALL));
        (world.at(ball).y < 0.0 && world.at(ball).length() < 0.2, hop)
    })
}

#[test]
fn a_putt_drops_in_the_middle_of_the_cup_and_runs_on_over_its_lip() {
    let green = green();
    for speed in [0.5, 0.8, 1.1] {
        assert!(putts(&green, 0.0, speed).iter().all(|putt| putt.0), "at {speed} m/s");
    }
    // At 1,000 steps a second these hop by up to 4 mm.
    for speed in [0.5, 0.8, 1.4, 2.0, 2.5, 3.0] {
        let putts = putts(&green, 0.045, speed);
        assert!(putts.iter().all(|&(drops, hop)| !drops && hop < 0.008), "at {speed} m/s: {putts:?}");
    }
}
