//! Internal-edge removal: no ghost collisions where flush pieces of floor meet.

use std::f32::consts::FRAC_PI_2;

use crate::kit::*;
use crate::shapes::{box_triangles, capsule, corners, cylinder, prism};

#[test]
fn shapes_cross_the_seams_between_flush_boxes_without_a_bump() {
    let tiles = || (0..20u8).map(|i| Vec3::new(2.0 * f32::from(i), -1.0, 0.0));
    let separate: Vec<_> = tiles().map(|at| fixed(cube(2.0)).position(at)).collect();
    let compound = vec![fixed(Shape::compound(tiles().map(|at| (cube(2.0), at, Quat::IDENTITY))).unwrap())];
    let sliders = [
        (sphere(0.1), 0.1),
        (Shape::capsule(0.2, 1.0).unwrap(), 0.5),
        (Shape::compound([(capsule(0.2, 1.0), Vec3::ZERO, Quat::from_rotation_z(FRAC_PI_2))]).unwrap(), 0.2),
        (cube(0.5), 0.25),
        (Shape::cylinder(0.3, 0.4).unwrap(), 0.2),
    ];
    for (floor, (shape, height)) in
        [separate, compound].iter().flat_map(|floor| sliders.iter().map(move |it| (floor, it)))
    {
        for speed in [0.5f32, 5.0, 30.0] {
            let mut world = World::new();
            floor.iter().for_each(|tile| _ = world.add(tile.clone()));
            let def = dynamic(shape.clone(), 1.0).friction(0.0).velocity(Vec3::X * speed);
            let body = world.add(def.position([0.0, *height, 0.0]));
            let seconds = (30.0 / speed).min(12.0);
            world.watch(seconds, |world| {
                assert!(world.get(body).velocity().y.abs() < 0.05, "{shape:?} at {speed}")
            });
            assert_near(world.at(body).x, speed * seconds, 0.01 * speed * seconds);
        }
    }
}

#[test]
fn shapes_cross_a_floor_of_hull_mesh_or_kinematic_tiles_at_an_angle() {
    let unit = corners(Vec3::ONE);
    let tiles = [
        fixed(Shape::hull(&unit).unwrap()),
        fixed(Shape::mesh(&unit, &box_triangles()).unwrap()),
        BodyDef::kinematic(cube(1.0)),
    ];
    let sliders = [sphere(0.2), cube(0.4), cylinder(0.3, 0.4), prism(6, 0.3, 0.4)];
    for (tile, shape) in tiles.iter().flat_map(|tile| sliders.iter().map(move |shape| (tile, shape))) {
        for (speed, degrees) in [(0.7, 37f32), (0.3, 61.0), (1.5, 12.0), (6.0, 45.0)] {
            let mut world = World::new();
            (0..225).for_each(|i| {
                _ = world.add(tile.clone().position([f64::from(i % 15), -0.5, f64::from(i / 15)]))
            });
            let velocity = Quat::from_rotation_y(degrees.to_radians()) * Vec3::Z * speed;
            let body = world
                .add(dynamic(shape.clone(), 1.0).friction(0.0).velocity(velocity).position([1.0, 0.2, 1.0]));
            world.watch(12.0 / speed, |world| {
                assert!(
                    world.get(body).velocity().distance(velocity) < 0.05,
                    "{shape:?} at {speed} on {tile:?}"
                );
            });
        }
    }
}

#[test]
fn a_box_pushed_over_chamfered_planks_of_two_bodies_is_not_launched() {
    // Flats 0.3 m wide at y = 0, with 0.04 m chamfers and 0.25 m between them. Planks go to the two bodies in turn.
    let planks = |first: u32| {
        let outline = [(-0.04, -0.2), (-0.04, -0.04), (0.0, 0.0), (0.3, 0.0), (0.34, -0.04), (0.34, -0.2)];
        let starts = (first..80).step_by(2).map(|plank| 0.55 * plank as f32 - 1.0);
        let vertices: Vec<_> = starts
            .flat_map(|x| outline.map(|(dx, y)| [-1.0, 1.0].map(|z| Vec3::new(x + dx, y, z))))
            .flatten()
            .collect();
        let quads = (0..40).flat_map(|plank| (0..5).map(move |side| 12 * plank + 2 * side));
        let triangles: Vec<_> = quads.flat_map(|a| [[a, a + 1, a + 2], [a + 2, a + 1, a + 3]]).collect();
        fixed(Shape::mesh(&vertices, &triangles).unwrap())
    };
    let mut world = World::new();
    world.add(planks(0));
    world.add(planks(1));
    let upright = Locks { rotation: BVec3::TRUE, ..Locks::default() };
    let player = world
        .add(dynamic(cuboid([0.4, 1.8, 0.4]), 80.0).friction(0.0).locks(upright).position([0.0, 0.9, 0.0]));
    world.edit(player).set_velocity([8.0, 0.0, 0.0]).unwrap();
    world.watch(5.0, |world| {
        let rising = world.get(player).velocity().y;
        assert_near(rising, 0.0, 0.1);
        world.edit(player).set_velocity([8.0, rising, 0.0]).unwrap();
    });
    assert_near(world.at(player).x, 40.0, 0.4);
}

#[test]
fn a_real_step_still_stops_a_sliding_box() {
    let mut world = with_floor();
    world.add(fixed(cuboid([2.0, 0.04, 2.0])).position([3.0, 0.0, 0.0]));
    let block = world
        .add(dynamic(cuboid([1.0, 0.2, 1.0]), 1.0).friction(0.0).position([0.0, 0.1, 0.0]).velocity(Vec3::X));
    world.run(3.0);
    assert!(world.at(block).x < 1.51);
}

#[test]
fn a_part_that_hangs_below_the_body_s_other_support_is_still_held_up() {
    let mut world = World::new();
    world.add(fixed(cube(1.0)).position([-1.0, 0.5, 0.0]));
    world
        .add(fixed(cuboid([2.0, 0.2, 2.0])).rotation(Quat::from_rotation_z(0.087)).position([1.0, 0.1, 0.0]));
    let balls =
        [Vec3::new(-1.0, 1.25, 0.0), Vec3::new(1.0, 0.46, 0.0)].map(|at| (sphere(0.25), at, Quat::IDENTITY));
    let dumbbell = world.add(dynamic(Shape::compound(balls).unwrap(), 2.0));
    world.run(2.0);
    assert_near(world.at(dumbbell).length(), 0.0, 0.02);
}

#[test]
fn what_comes_up_through_the_floor_is_no_seam() {
    let mut world = with_floor();
    let ball = world.add(dynamic(sphere(0.1), 1.0).position([0.0, 0.1, 0.0]));
    world.add(BodyDef::kinematic(sphere(0.2)).position([0.1, -0.3, 0.0]).velocity([0.0, 60.0, 0.0]));
    world.run(DT);
    assert!(world.get(ball).velocity().y > 30.0);
}

/// A slope of at most 45° takes at most half of the energy, and a wall would take it all.
#[test]
fn a_wide_slab_slides_up_a_bump_that_it_meets_squarely() {
    let mut rng = fastrand::Rng::with_seed(7);
    for (size, mass) in [(0.05f32, 0.2), (1.0, 1200.0), (5.0, 200_000.0)] {
        for case in 0..216 {
            let (width, height) = ([2.0, 4.0, 8.0][case % 3], [0.25, 0.5, 1.0][case / 3 % 3]);
            let speed = [5.0, 15.0, 40.0][case / 9 % 3] * size.sqrt();
            let extent = Vec3::new(width, 0.3, width) * size;
            let shape = match case / 27 % 4 {
                0 => cuboid(extent),
                1 => Shape::cylinder(0.5 * extent.x, extent.y).unwrap(),
                _ => Shape::hull(&corners(extent)).unwrap(),
            };
            let mut world = World::new();
            if case < 108 {
                let field =
                    HeightField::from_fn(33, 33, |x, z| if (x, z) == (16, 16) { height } else { 0.0 });
                let ground = Shape::height_field(field.unwrap(), Vec3::splat(size)).unwrap();
                world.add(fixed(ground).position(Vec3::new(-16.0, 0.0, -16.0) * size));
            } else {
                let (points, triangles) = grid(32, |x, z| if (x, z) == (0.0, 0.0) { height } else { 0.0 });
                let points: Vec<_> = points.iter().map(|&point| point * size).collect();
                world.add(fixed(Shape::mesh(&points, &triangles).unwrap()));
            }
            let start = Vec3::new(0.1 * width * rng.f32(), 0.15, -2.0 - 0.5 * width - rng.f32()) * size;
            let slab =
                world.add(dynamic(shape, mass).friction(0.0).position(start).velocity(Vec3::Z * speed));
            let before = energy(&world);
            world.run(3.0 * size / speed + 0.02);
            assert!(energy(&world) > 0.35 * before, "size {size}, case {case}: {:?}", world.get(slab));
            assert!(world.at(slab).y > f64::from(0.16 * size), "size {size}, case {case} passed through");
        }
    }
}
