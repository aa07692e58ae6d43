//! Capsules, cylinders, hulls and compounds: their mass, and how they rest and roll.

use std::f32::consts::{FRAC_PI_2, TAU};

use crate::kit::*;

pub fn capsule(radius: f32, height: f32) -> Shape {
    Shape::capsule(radius, height).unwrap()
}

pub fn cylinder(radius: f32, height: f32) -> Shape {
    Shape::cylinder(radius, height).unwrap()
}

/// Corner `i` is on the high side of X, Y and Z as bits 0, 1 and 2 of `i` say.
pub fn corners(size: Vec3) -> Vec<Vec3> {
    (0..8).map(|i| (Vec3::new((i & 1) as f32, (i >> 1 & 1) as f32, (i >> 2) as f32) - 0.5) * size).collect()
}

/// Of a box with those corners, wound outwards. The top is last.
pub fn box_triangles() -> Vec<[u32; 3]> {
    let quads = [[0, 4, 6, 2], [1, 3, 7, 5], [0, 2, 3, 1], [4, 5, 7, 6], [0, 1, 5, 4], [2, 6, 7, 3]];
    quads.into_iter().flat_map(|[a, b, c, d]| [[a, b, c], [a, c, d]]).collect()
}

pub fn prism(sides: u32, radius: f32, height: f32) -> Shape {
    let corner = |i: u32| Quat::from_rotation_y(TAU * i as f32 / sides as f32) * Vec3::X * radius;
    let points = (0..sides).flat_map(|i| [-0.5, 0.5].map(|end| corner(i) + Vec3::Y * end * height));
    Shape::hull(&points.collect::<Vec<_>>()).unwrap()
}

/// A slab of 0.8 × 0.1 × 0.8 on four legs, 0.5 m tall in all.
pub fn table() -> Shape {
    let leg = |(x, z)| (cylinder(0.05, 0.4), Vec3::new(x, -0.05, z), Quat::IDENTITY);
    let legs = [(-0.3, -0.3), (-0.3, 0.3), (0.3, -0.3), (0.3, 0.3)].map(leg);
    Shape::compound(legs.into_iter().chain([(cuboid([0.8, 0.1, 0.8]), Vec3::Y * 0.2, Quat::IDENTITY)]))
        .unwrap()
}

/// One of each kind, all with their lowest point 0.25 m under their origin.
pub fn every_kind() -> [Shape; 7] {
    let hollow = Shape::mesh(&corners(Vec3::splat(0.5)), &box_triangles()).unwrap();
    [sphere(0.25), capsule(0.15, 0.5), cylinder(0.3, 0.5), cube(0.5), prism(7, 0.3, 0.5), table(), hollow]
}

/// Level surfaces of each kind, at least 2 m across, whose tops are at y = 0.
fn every_floor() -> [BodyDef; 5] {
    let tile =
        |i: u8| (cube(1.0), Vec3::new(f32::from(i % 4) - 1.5, 0.0, f32::from(i / 4) - 1.5), Quat::IDENTITY);
    let solids = [cylinder(2.0, 1.0), prism(9, 2.0, 1.0), Shape::compound((0..16).map(tile)).unwrap()];
    let [disc, slab, tiles] = solids.map(|shape| fixed(shape).position([0.0, -0.5, 0.0]));
    [floor(), fixed(flat_mesh(4)), disc, slab, tiles]
}

fn tilt(world: &World, body: BodyId) -> f32 {
    (world.get(body).rotation() * Vec3::Y).cross(Vec3::Y).length().to_degrees()
}

fn on_its_side() -> Quat {
    Quat::from_rotation_x(FRAC_PI_2)
}

#[test]
fn mass_and_inertia_follow_from_the_shape_and_a_density() {
    let far = Shape::compound([(sphere(0.5), Vec3::X * 100.0, Quat::IDENTITY)]).unwrap();
    let expected = [
        (sphere(0.5), 523.6, 52.36, 52.36),
        (far, 523.6, 52.36, 52.36),
        (sphere(0.5).with_offset([0.0, 100.0, 0.0]).unwrap(), 523.6, 52.36, 52.36),
        (capsule(0.5, 0.3), 523.6, 52.36, 52.36),
        (capsule(0.4, 1.8), 770.7, 57.37, 186.38),
        (cylinder(0.5, 2.0), 1570.8, 196.35, 621.77),
        (prism(400, 0.5, 2.0), 1570.8, 196.35, 621.77),
    ];
    for (shape, mass, axial, across) in expected {
        let mut world = World::new();
        let body = world.add(dynamic(shape.clone(), 1000.0 * shape.volume()));
        let inertia = world.get(body).inertia();
        let found = [world.get(body).mass(), inertia.y_axis.y, inertia.x_axis.x, inertia.z_axis.z];
        for (found, expected) in found.into_iter().zip([mass, axial, across, across]) {
            assert_near(found, expected, 1e-3 * expected);
        }
    }
}

#[test]
fn every_kind_of_shape_comes_to_rest_on_every_kind_of_floor() {
    for shape in every_kind() {
        for (kind, ground) in every_floor().into_iter().enumerate() {
            let mut world = World::new();
            world.add(ground);
            let body = world.add(dynamic(shape.clone(), 1.0).position([0.02, 0.3, 0.01]));
            world.run(2.0);
            let error = world.at(body).distance(DVec3::new(0.02, 0.25, 0.01));
            assert!(error < 0.003 && world.get(body).is_sleeping(), "{shape:?} on floor {kind}: {error}");
        }
    }
}

#[test]
fn capsules_and_cylinders_lie_still_on_every_kind_of_floor() {
    for shape in [capsule(0.2, 1.5), cylinder(0.2, 1.5)] {
        for (kind, ground) in every_floor().into_iter().enumerate() {
            let mut world = World::new();
            world.add(ground);
            let askew = Quat::from_rotation_y(0.4) * Quat::from_rotation_x(1.5);
            let body = world.add(dynamic(shape.clone(), 1.0).rotation(askew).position([0.0, 0.3, 0.0]));
            world.run(2.0);
            assert_near(world.at(body).y, 0.2, 0.002);
            assert!(world.get(body).is_sleeping(), "{shape:?} on floor {kind}");
        }
    }
}

#[test]
fn a_log_lies_level_along_two_others_and_across_them() {
    for log in [capsule(0.2, 2.0), cylinder(0.2, 2.0)] {
        for (turn, height) in [(0.0, (0.16f32 - 0.09).sqrt()), (FRAC_PI_2, 0.4)] {
            let mut world = World::new();
            for x in [-0.3, 0.3] {
                world.add(fixed(log.clone()).rotation(on_its_side()).position([x, 0.0, 0.0]));
            }
            let def = dynamic(log.clone(), 1.0).rotation(Quat::from_rotation_y(turn) * on_its_side());
            let top = world.add(def.position([0.0, 0.45, 0.4]));
            world.run(2.0);
            assert_near(world.at(top).distance(DVec3::new(0.0, height.into(), 0.4)), 0.0, 0.005);
            assert!(world.get(top).is_sleeping(), "{log:?} at {turn}");
        }
    }
}

#[test]
fn a_cylinder_rolls_down_a_slope_as_the_textbook_says() {
    for ground in [floor(), fixed(flat_mesh(20)), fixed(prism(5, 20.0, 2.0)).position([0.0, -1.0, 0.0])] {
        let mut world = World::new();
        world.set_gravity(Quat::from_rotation_z(20f32.to_radians()) * Vec3::NEG_Y * G).unwrap();
        world.add(ground);
        let wheel =
            world.add(dynamic(cylinder(0.5, 1.0), 1.0).rotation(on_its_side()).position([0.0, 0.5, 0.3]));
        world.watch(2.0, |world| assert_near(world.at(wheel).y, 0.5, 0.002));
        assert_near(world.at(wheel).x, 4.474, 0.02 * 4.474);
        assert_near(world.at(wheel).z, 0.3, 0.01);
        let (speed, spin) = (world.get(wheel).velocity().x, -world.get(wheel).angular_velocity().z);
        assert_near(0.5 * spin, speed, 0.01 * speed);
    }
}

#[test]
fn a_tower_of_cylinders_stands() {
    let mut world = with_floor();
    let place =
        |i: u8| DVec3::new(0.05 * f64::from(i % 2), 0.25 + 0.5 * f64::from(i), 0.03 * f64::from(i % 3));
    let drums: Vec<_> =
        (0..8).map(|i| world.add(dynamic(cylinder(0.5, 0.5), 1.0).position(place(i)))).collect();
    world.run(4.0);
    assert_eq!(world.stats().awake_bodies, 0);
    assert_near(world.at(drums[7]).distance(place(7)), 0.0, 0.03);
}

#[test]
fn a_cube_rests_flat_anywhere_on_a_face_of_many_sides() {
    let round = (cylinder(1.0, 1.0), 0.95);
    for (stand, out) in
        [(prism(6, 1.0, 1.0), 0.6), (prism(16, 1.0, 1.0), 0.6), (prism(200, 1.0, 1.0), 0.95), round]
    {
        let mut world = World::new();
        world.add(fixed(stand).position([0.0, -0.5, 0.0]));
        let place = |i: u8| Quat::from_rotation_y(TAU * f32::from(i) / 12.0) * Vec3::new(out, 0.11, 0.0);
        let cubes: Vec<_> =
            (0..12).map(|i| world.add(dynamic(cube(0.2), 1.0).position(place(i).as_dvec3()))).collect();
        world.run(3.0);
        assert_eq!(world.stats().awake_bodies, 0);
        for cube in cubes {
            assert_near(world.at(cube).y, 0.1, 0.005);
            assert_near(tilt(&world, cube), 0.0, 0.5);
        }
    }
}

#[test]
fn a_prism_dropped_flat_stays_flat() {
    for (sides, ground) in
        [6, 16, 200].into_iter().flat_map(|sides| every_floor().map(|floor| (sides, floor)))
    {
        let mut world = World::new();
        world.add(ground);
        let body = world.add(dynamic(prism(sides, 1.0, 0.2), 1.0).position([0.0, 0.2, 0.0]));
        world.run(3.0);
        assert_near(world.at(body).y, 0.1, 0.005);
        assert!(tilt(&world, body) < 0.5 && world.get(body).is_sleeping(), "{sides} sides");
    }
}

#[test]
fn points_that_hold_no_volume_make_no_hull() {
    let turn = Quat::from_scaled_axis(Vec3::new(1.0, 2.0, 3.0));
    let clouds = [
        vec![],
        vec![Vec3::ONE],
        vec![Vec3::ONE; 9],
        vec![Vec3::X, Vec3::Y],
        (0..9).map(|i| turn * Vec3::X * i as f32).collect(),
        grid(5, |_, _| 0.0).0.into_iter().map(|point| turn * point * 1000.0).collect(),
        corners(Vec3::splat(1e-23)),
    ];
    for cloud in clouds {
        assert_eq!(Shape::hull(&cloud).unwrap_err(), Error::FlatHull);
    }
    assert!(matches!(Shape::hull(&[Vec3::NAN; 4]), Err(Error::OutOfRange { .. })));
    assert_near(Shape::hull(&corners(Vec3::new(100.0, 0.001, 100.0))).unwrap().volume(), 10.0, 1e-3);
}

#[test]
fn bad_sizes_and_parts_are_refused() {
    for bad in [0.0, -0.0, -1.0, f32::NAN, f32::INFINITY, 1e30] {
        for make in [Shape::capsule, Shape::cylinder] {
            assert!(make(bad, 1.0).is_err() && make(1.0, bad).is_err());
        }
    }
    let of = |shape, position, rotation| Shape::compound([(shape, position, rotation)]).unwrap_err();
    assert_eq!(of(flat_mesh(1), Vec3::ZERO, Quat::IDENTITY), Error::MeshInCompound);
    assert_eq!(of(cube(1.0), Vec3::ZERO, Quat::IDENTITY * 0.0), Error::InvalidRotation);
    assert!(matches!(of(cube(1.0), Vec3::NAN, Quat::IDENTITY), Error::OutOfRange { .. }));
}

#[test]
fn an_empty_compound_touches_nothing() {
    let mut world = with_floor();
    let body = world.add(dynamic(Shape::compound([]).unwrap(), 1.0).angular_velocity([1.0, 2.0, 3.0]));
    world.run(1.0);
    assert_near(world.at(body).y, -0.5 * G, 0.05);
}

#[test]
fn shapes_slide_over_the_seams_of_a_compound_without_a_bump() {
    let row =
        Shape::compound((0..20).map(|i| (cube(2.0), Vec3::new(2.0 * i as f32, -1.0, 0.0), Quat::IDENTITY)));
    for shape in every_kind() {
        let mut world = World::new();
        world.add(fixed(row.clone().unwrap()));
        let def = dynamic(shape.clone(), 1.0).friction(0.0).velocity([5.0, 0.0, 0.0]);
        let body = world.add(def.position([0.0, 0.25, 0.0]));
        world.watch(6.0, |world| assert!(world.get(body).velocity().y.abs() < 0.05, "{shape:?}"));
        assert_near(world.at(body).x, 30.0, 0.3);
    }
}

#[test]
fn mirrored_and_stretched_shapes_still_collide() {
    for scale in [Vec3::new(-1.0, 1.0, 1.0), Vec3::NEG_ONE, Vec3::new(2.0, 0.5, 3.0)] {
        for stand in [Shape::hull(&corners(scale)), Shape::mesh(&corners(scale), &box_triangles())] {
            let mut world = World::new();
            world.add(fixed(stand.unwrap()));
            let ball = world.add(dynamic(sphere(0.25), 1.0).position([0.1, 1.0, 0.1]));
            world.run(2.0);
            assert_near(world.at(ball).y, 0.5 * scale.y.abs() + 0.25, 0.01);
        }
    }
}

#[test]
fn a_stretched_ramp_has_the_slope_that_it_shows() {
    let wedge: Vec<_> =
        corners(Vec3::new(20.0, 10.0, 10.0)).iter().map(|c| c.with_y(c.y.min(-0.5 * c.x))).collect();
    let slope = Quat::from_rotation_z(-0.5f32.atan());
    for ramp in [Shape::hull(&wedge), Shape::mesh(&wedge, &box_triangles())] {
        let mut world = World::new();
        world.add(fixed(ramp.unwrap()));
        let def = dynamic(cube(1.0), 1.0).friction(0.0).rotation(slope);
        let block = world.add(def.position((slope * Vec3::new(-1.0, 0.5, 0.0)).as_dvec3()));
        world.run(1.0);
        assert_near(world.get(block).velocity().length(), 4.387, 0.02 * 4.387);
    }
}
