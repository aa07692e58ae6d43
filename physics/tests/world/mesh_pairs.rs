//! Detailed meshes and large compounds on each other.

use std::f32::consts::{FRAC_PI_2, TAU};

use fastrand::Rng;

use crate::kit::*;

/// Of a tyre of size 1: from its axis to the middle of its tube, and of the tube (m).
const RING: f32 = 0.4;
const TUBE: f32 = 0.15;

fn vector(rng: &mut Rng) -> Vec3 {
    Vec3::new(rng.f32(), rng.f32(), rng.f32()) * 2.0 - 1.0
}

/// A grid of cells, with x and z from -0.5 to 0.5, that `map` puts in place.
fn surface(cells: u32, map: impl Fn(f32, f32) -> Vec3) -> (Vec<Vec3>, Vec<[u32; 3]>) {
    let (vertices, triangles) = grid(cells, |_, _| 0.0);
    (vertices.iter().map(|vertex| map(vertex.x / cells as f32, vertex.z / cells as f32)).collect(), triangles)
}

fn mesh((vertices, triangles): (Vec<Vec3>, Vec<[u32; 3]>)) -> Shape {
    Shape::mesh(&vertices, &triangles).unwrap()
}

fn sheet(cells: u32, size: f32) -> Shape {
    mesh(surface(cells, |x, z| Vec3::new(x, 0.0, z) * size))
}

/// A torus about Y.
fn tyre(cells: u32, size: f32) -> Shape {
    let turn = |fraction: f32| TAU * (fraction + 0.5).fract();
    let point = |x, z| {
        Quat::from_rotation_y(turn(x)) * (RING * Vec3::X + Quat::from_rotation_z(turn(z)) * Vec3::X * TUBE)
    };
    mesh(surface(cells, |x, z| point(x, z) * size))
}

/// A box whose faces are grids, turned within its own space so that no AABB fits them.
fn crate_mesh(cells: u32, size: Vec3, turn: Quat) -> Shape {
    let (mut vertices, mut triangles) = (Vec::new(), Vec::new());
    for (axis, side) in (0..3).flat_map(|axis| [(axis, -1.0), (axis, 1.0)]) {
        let point = |x: f32, z: f32| Vec3::from([0, 1, 2].map(|i| [side * x, side * 0.5, z][(i + axis) % 3]));
        let (points, faces) = surface(cells, |x, z| turn * (point(x, z) * size));
        triangles.extend(faces.iter().map(|face| face.map(|corner| corner + vertices.len() as u32)));
        vertices.extend(points);
    }
    mesh((vertices, triangles))
}

/// A box made of `counts` smaller ones.
fn bricks(counts: [u32; 3], size: Vec3, turn: Quat) -> Shape {
    let [x, y, z] = counts;
    let counts = Vec3::from(counts.map(|count| count as f32));
    let brick = cuboid(size / counts);
    let cell = |i: u32| Vec3::new((i % x) as f32, (i / x % y) as f32, (i / x / y) as f32);
    Shape::compound(
        (0..x * y * z).map(|i| (brick.clone(), turn * (((cell(i) + 0.5) / counts - 0.5) * size), turn)),
    )
    .unwrap()
}

fn askew() -> Quat {
    Quat::from_scaled_axis(Vec3::new(0.5, 0.3, 0.7))
}

/// The most by which the facets of two tyres of size 1 fall short of true tori (m).
fn facet_error(cells: u32) -> f32 {
    2.0 * (RING + 2.0 * TUBE) * (1.0 - (0.5 * TAU / cells as f32).cos())
}

/// How far the tubes of two true tori overlap, as a fraction of their size.
fn overlap(world: &World, [a, b]: [BodyId; 2], size: f32) -> f32 {
    let (a, b) = (world.get(a), world.get(b));
    let distance = |step: u16| {
        let on_b = b.rotation() * Quat::from_rotation_y(TAU * f32::from(step) / 360.0) * Vec3::X * RING;
        let point = a.rotation().conjugate() * ((b.position() - a.position()).as_vec3() / size + on_b);
        (point.with_y(0.0).length() - RING).hypot(point.y)
    };
    2.0 * TUBE - (0..360).map(distance).fold(f32::MAX, f32::min)
}

#[test]
fn tyres_of_any_size_and_detail_pile_up_and_sleep_without_passing_into_each_other() {
    let rng = &mut Rng::with_seed(1);
    for (size, mass) in [(0.1, 0.01), (1.0, 10.0), (10.0, 1e4)] {
        for cells in [24, 32, 64] {
            let (mut world, shape) = (World::new(), tyre(cells, size));
            world.add(fixed(sheet(cells, 30.0 * size)));
            let tyres = [0.2, 1.0, 1.8].map(|height| {
                let def = dynamic(shape.clone(), mass)
                    .damping(0.1, 1.0)
                    .can_sleep(false)
                    .rotation(Quat::from_scaled_axis(0.2 * vector(rng)));
                world.add(def.position((0.05 * vector(rng) + Vec3::Y * height) * size))
            });
            let pairs = [[0, 1], [0, 2], [1, 2]].map(|pair| pair.map(|i| tyres[i]));
            let deepest = |world: &World| {
                pairs.map(|pair| overlap(world, pair, size)).into_iter().fold(f32::MIN, f32::max)
            };
            let mut worst = f32::MIN;
            world.watch(20.0, |world| worst = worst.max(deepest(world)));
            // They are kept awake until then, since an overlap is pushed out more slowly than a body must move not to sleep.
            tyres.into_iter().for_each(|id| world.edit(id).set_can_sleep(true));
            world.run(1.0);
            let case = format!("{cells} cells, {size} m: {worst} at worst, {} at rest", deepest(&world));
            assert!(worst < 0.5 * TUBE && deepest(&world) < facet_error(cells), "{case}");
            assert!(tyres.iter().all(|&id| world.at(id).y as f32 > 0.98 * TUBE * size), "{case}");
            assert_eq!(world.stats().awake_bodies, 0, "{case}");
        }
    }
}

#[test]
fn meshes_at_rest_on_each_other_touch() {
    for (size, cells) in [0.1, 1.0, 10.0].into_iter().flat_map(|size| [(size, 1), (size, 12)]) {
        let block = crate_mesh(cells, Vec3::new(1.0, 0.5, 1.0) * size, askew());
        for (shape, height, turn) in
            [(block, 0.5, askew().conjugate()), (sheet(cells, size), 0.0, Quat::IDENTITY)]
        {
            let mut world = World::new();
            world.add(fixed(sheet(7, 20.0 * size)));
            let stack = [0.0, 1.0, 2.0].map(|level: f32| {
                let def = dynamic(shape.clone(), size.powi(3)).rotation(Quat::from_rotation_y(level) * turn);
                world.add(def.position(Vec3::new(0.03 * level, (height + 0.05) * (level + 0.5), 0.0) * size))
            });
            world.run(4.0);
            let mut top = 0.0;
            for id in stack {
                let gap = world.at(id).y as f32 / size - 0.5 * height - top;
                assert!(gap.abs() < 7e-4 && world.get(id).is_sleeping(), "{shape:?} of {size} m: {gap}");
                top += gap + height;
            }
        }
    }
}

#[test]
fn a_thrown_mesh_does_not_pass_through_a_sheet() {
    let rng = &mut Rng::with_seed(2);
    const SPEEDS: [f32; 5] = [0.3, 1.0, 4.0, 20.0, 300.0];
    let mut lost = Vec::new();
    for (size, speeds) in [(0.05, &SPEEDS[..3]), (0.5, &SPEEDS), (5.0, &SPEEDS)] {
        let shapes = [
            tyre(20, size),
            crate_mesh(1, Vec3::splat(size), Quat::IDENTITY),
            sheet(1, size),
            sheet(12, size),
        ];
        for (shape, speed) in shapes.iter().flat_map(|shape| speeds.iter().map(move |&speed| (shape, speed)))
        {
            for round in 0..6 {
                let mut world = World::new();
                world.add(fixed(sheet([1, 60][round % 2], 200.0 * size)));
                // The first rounds land flat.
                let turn = vector(rng) * (round / 2) as f32;
                let def = dynamic(shape.clone(), 1.0)
                    .rotation(Quat::from_scaled_axis(turn))
                    .angular_velocity(5.0 * turn);
                let velocity = (0.1 * vector(rng) - Vec3::Y) * speed;
                let body = world.add(def.position(Vec3::Y * size * (1.0 + rng.f32())).velocity(velocity));
                world.watch(2.0, |world| {
                    // What skids off the edge is put back.
                    if world.at(body).with_y(0.0).length() as f32 > 50.0 * size {
                        let position = DVec3::Y * world.at(body).y.max(0.0) + DVec3::Y * f64::from(size);
                        world.edit(body).set_position(position).unwrap();
                        world.edit(body).set_velocity(Vec3::ZERO).unwrap();
                    }
                });
                if world.at(body).y < -1e-3 {
                    lost.push(format!(
                        "{shape:?} of {size} m at {speed} m/s, round {round}: {}",
                        world.at(body).y
                    ));
                }
            }
        }
    }
    assert!(lost.is_empty(), "{lost:#?}");
}

#[test]
fn sheets_and_boxes_that_slap_onto_each_other_keep_their_order() {
    let mut wrong = Vec::new();
    for seed in 0..120 {
        let rng = &mut Rng::with_seed(seed);
        let (size, mut world) = ([0.1, 1.0, 10.0][seed as usize % 3], World::new());
        world.add(fixed(sheet(rng.u32(1..40), 30.0 * size)));
        let stack = [0.3, 0.9, 1.5].map(|height| {
            let cells = [1, 1, 5][rng.usize(..3)];
            let slab = Vec3::new(1.0, 0.02, 1.0) * size;
            let shape =
                if rng.u8(..4) == 0 { crate_mesh(cells, slab, Quat::IDENTITY) } else { sheet(cells, size) };
            let turn =
                Quat::from_rotation_y(TAU * rng.f32()) * Quat::from_rotation_x(0.3 * rng.f32().powi(3));
            let def = dynamic(shape, 10f32.powf(rng.f32())).rotation(turn).can_sleep(false);
            world.add(def.position((0.1 * vector(rng) + Vec3::Y * height) * size))
        });
        world.run(8.0);
        let heights = stack.map(|id| world.at(id).y as f32 / size);
        if !(heights[0] > -2e-3 && heights[1] > heights[0] - 2e-3 && heights[2] > heights[1] - 2e-3) {
            wrong.push(format!("seed {seed}, {size} m: {heights:?}"));
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn tyres_thrown_at_each_other_do_not_interlock() {
    let rng = &mut Rng::with_seed(3);
    for (size, speed) in
        [0.1, 1.0, 10.0].into_iter().flat_map(|size| [1.0, 10.0, 50.0].map(|speed| (size, speed)))
    {
        let shape = tyre(24, size);
        for round in 0..8 {
            let mut world = weightless();
            let pair = [(-1.0, 1.0), (1.0, [1.0, 30.0][round % 2])].map(|(side, mass)| {
                let def = dynamic(shape.clone(), mass).rotation(Quat::from_scaled_axis(3.0 * vector(rng)));
                world.add(
                    def.position((Vec3::X * side * 0.7 + 0.1 * vector(rng)) * size)
                        .velocity(Vec3::X * -side * speed),
                )
            });
            world.run(1.0 + size / speed);
            let (depth, speed_left) = (overlap(&world, pair, size), world.get(pair[0]).velocity().x);
            assert!(
                depth < facet_error(24) && speed_left < 0.9 * speed,
                "{size} m at {speed} m/s, round {round}: {depth}, {speed_left}"
            );
        }
    }
}

#[test]
fn a_ring_swings_from_another_and_stays_linked() {
    for size in [0.1, 1.0, 10.0] {
        let (mut world, link) = (World::new(), tyre(24, size));
        let pitch = 2.0 * (RING - TUBE) * size;
        let links = [0u8, 1].map(|i| {
            let def = if i == 0 { fixed(link.clone()) } else { dynamic(link.clone(), 1.0).damping(0.5, 0.5) };
            let turn = Quat::from_rotation_y(FRAC_PI_2 * f32::from(i)) * Quat::from_rotation_x(FRAC_PI_2);
            world.add(def.rotation(turn).position(Vec3::NEG_Y * 0.99 * pitch * f32::from(i)))
        });
        world.edit(links[1]).set_velocity(Vec3::new(1.0, 0.0, 0.5) * size.sqrt()).unwrap();
        world.run(10.0);
        assert!(overlap(&world, links, size) < facet_error(24), "{size} m: {}", overlap(&world, links, size));
        assert_near(world.at(links[1]).length() as f32 / pitch, 1.0, 0.1);
    }
}

#[test]
fn a_sheet_that_is_hammered_stays_above_the_sheet_under_it() {
    for (cells, mass, speed) in [(1, 10.0, 5.0), (10, 100.0, 5.0), (1, 100.0, 30.0), (10, 10.0, 30.0)] {
        let mut world = World::new();
        world.add(fixed(sheet(9, 20.0)));
        let mat = world.add(dynamic(sheet(cells, 1.0), 1.0).position([0.0, 0.001, 0.0]));
        world.run(0.2);
        let block =
            world.add(dynamic(cube(0.6), mass).position([0.0, 1.0, 0.0]).velocity(Vec3::NEG_Y * speed));
        world.run(4.0);
        assert_near(world.at(mat).y, 0.0, 1e-3);
        assert_near(world.at(block).y, 0.3, 2e-3);
    }
}

#[test]
fn detailed_shapes_land_and_slide_on_each_other_without_tripping() {
    for size in [0.1, 1.0, 10.0] {
        let block = Vec3::new(1.0, 0.5, 1.0) * size;
        let floor = Vec3::new(30.0, 1.0, 10.0) * size;
        for (kind, shape) in
            [crate_mesh(10, block, askew()), bricks([8, 2, 8], block, askew())].iter().enumerate()
        {
            let grounds = [
                fixed(sheet(150, 30.0 * size)),
                fixed(bricks([90, 1, 30], floor, Quat::IDENTITY)).position(Vec3::NEG_Y * 0.5 * size),
                fixed(cuboid(floor)).position(Vec3::NEG_Y * 0.5 * size),
            ];
            for (ground, def) in grounds.into_iter().enumerate() {
                let mut world = World::new();
                world.add(def);
                let velocity = Vec3::new(5.0, 0.0, 0.7) * size.sqrt();
                let def = dynamic(shape.clone(), 1.0)
                    .friction(0.0)
                    .rotation(askew().conjugate())
                    .velocity(velocity);
                let body = world.add(def.position(Vec3::new(-12.0, 0.35, 0.0) * size));
                world.run(4.0 * size.sqrt());
                let error = world.get(body).velocity().distance(velocity) / velocity.length();
                assert!(error < 0.01, "shape {kind} of {size} m on ground {ground}: {error}");
                assert_near(world.at(body).y as f32 / size, 0.25, 3e-3);
            }
        }
    }
}

#[test]
fn a_detailed_mesh_stops_flat_against_a_wall_of_the_mesh_that_it_slides_on() {
    for (cells, speed) in [(4, 0.2), (20, 0.2), (20, 3.0), (4, 40.0), (20, 40.0)] {
        let mut world = World::new();
        world.add(fixed(crate_mesh(cells * 3, Vec3::splat(4.0), Quat::IDENTITY)).position([0.0, 2.0, 0.0]));
        let def = dynamic(crate_mesh(cells, Vec3::ONE, Quat::IDENTITY), 1.0).friction(0.0);
        let body = world.add(def.position([1.2, 0.501, 0.0]).velocity(Vec3::X * speed));
        world.watch(2.0, |world| {
            assert!(world.at(body).x < 1.506, "{cells} cells at {speed} m/s: {}", world.at(body))
        });
        assert!(
            world.at(body).x > 1.45 && world.get(body).velocity().length() < 0.05,
            "{cells} cells at {speed} m/s: {}",
            world.at(body)
        );
    }
}

#[test]
fn a_narrow_plank_of_many_parts_stands_on_its_edge() {
    let size = Vec3::new(3.0, 0.3, 0.1);
    for shape in [bricks([60, 2, 4], size, askew()), crate_mesh(16, size, askew())] {
        for ground in [floor(), fixed(sheet(100, 10.0))] {
            let mut world = World::new();
            world.add(ground);
            let turn = Quat::from_rotation_x(0.1) * askew().conjugate();
            let plank = world.add(dynamic(shape.clone(), 20.0).rotation(turn).position([0.0, 0.17, 0.0]));
            world.run(4.0);
            assert_near(world.at(plank).y, 0.15, 1.5e-3);
            assert!(world.get(plank).is_sleeping(), "{shape:?}");
        }
    }
}

#[test]
fn large_compounds_and_meshes_stack_and_sleep() {
    for (size, count) in [(0.2, 4), (2.0, 10), (20.0, 6)] {
        let block = Vec3::splat(size);
        let shapes = [bricks([count; 3], block, Quat::IDENTITY), crate_mesh(count, block, Quat::IDENTITY)];
        let mut world = World::new();
        world.add(floor());
        let stack = [0, 0, 1, 0].into_iter().zip(0u8..).map(|(kind, level)| {
            let level = f32::from(level);
            let def =
                dynamic(shapes[kind].clone(), size.powi(3)).rotation(Quat::from_rotation_y(0.2 * level));
            world.add(def.position(Vec3::new(0.05 * level, 0.55 + 1.05 * level, 0.0) * size))
        });
        let top = stack.collect::<Vec<_>>()[3];
        world.run(6.0);
        assert_near(world.at(top).distance(DVec3::new(0.15, 3.5, 0.0) * f64::from(size)), 0.0, 0.01 * size);
        assert_eq!(world.stats().awake_bodies, 0, "{size} m");
    }
}

#[test]
fn tyres_made_inside_each_other_come_apart() {
    for (offset, cells) in [([0.0, 0.28, 0.0], 16), ([0.03, 0.1, 0.0], 40), ([0.9, 0.0, 0.05], 30)] {
        let mut world = weightless();
        let pair = [fixed(tyre(cells, 1.0)), dynamic(tyre(cells, 1.0), 1.0).position(Vec3::from(offset))]
            .map(|def| world.add(def));
        world.run(2.0);
        assert!(
            overlap(&world, pair, 1.0) < facet_error(cells),
            "{offset:?}: {}",
            overlap(&world, pair, 1.0)
        );
    }
}

#[test]
fn a_mesh_sensor_reports_a_mesh_that_falls_through_it_once() {
    let mut world = World::new();
    world.add(fixed(sheet(20, 4.0)).sensor(true));
    let body = world.add(dynamic(tyre(20, 1.0), 1.0).position([0.0, 0.3, 0.0]));
    world.run(1.0);
    assert_eq!(world.take_events().count(), 2);
    assert_near(world.get(body).velocity().y, -G, 0.01);
}

/// Three shapes that tumble onto each other, and never sleep.
fn pile(shape: &Shape, threads: usize) -> World {
    let mut world = World::new();
    world.set_threads(threads).unwrap();
    world.add(fixed(sheet(40, 10.0)));
    for level in [0.0, 1.0, 2.0] {
        let def = dynamic(shape.clone(), 10.0).damping(0.5, 2.0).can_sleep(false);
        world.add(
            def.rotation(Quat::from_rotation_x(0.05 * level))
                .position(Vec3::new(0.01, 0.5, 0.0) * (level + 0.5)),
        );
    }
    world
}

#[test]
fn the_memory_of_a_step_does_not_grow_with_the_detail() {
    let block = Vec3::new(1.0, 0.3, 1.0);
    let of_bricks = |count| bricks([count; 3], block, Quat::IDENTITY);
    for shapes in [[tyre(20, 1.0), tyre(120, 1.0)], [of_bricks(5), of_bricks(16)]] {
        let [coarse, fine] = shapes.map(|shape| {
            let mut world = pile(&shape, 1);
            let peak = allocation_counter::measure(|| world.run(10.0)).bytes_max;
            assert_eq!(allocation_counter::measure(|| world.run(1.0)).count_total, 0, "{shape:?}");
            peak
        });
        assert!(fine < 2 * coarse && fine < 1 << 20, "{coarse} and {fine} bytes");
    }
}

#[test]
fn a_pile_of_meshes_replays_from_a_snapshot_and_on_any_threads() {
    let shape = tyre(24, 1.0);
    let [mut first, mut second] = [1, 3].map(|threads| pile(&shape, threads));
    second.set_simd_lanes(4);
    first.run(0.5);
    let snapshot = first.save();
    first.run(1.0);
    second.run(1.5);
    assert_eq!(first.checksum(), second.checksum());
    first.restore(&snapshot);
    first.run(1.0);
    assert_eq!(first.checksum(), second.checksum());
}
