//! Ray casts, shape casts and overlaps.

use fastrand::Rng;

use crate::kit::*;
use crate::shapes::{capsule, cylinder, every_kind};

fn any(_: BodyRef) -> bool {
    true
}

fn vector(rng: &mut Rng) -> Vec3 {
    Vec3::new(rng.f32(), rng.f32(), rng.f32()) * 2.0 - 1.0
}

fn rotation(rng: &mut Rng) -> Quat {
    Quat::from_scaled_axis(3.0 * vector(rng))
}

/// Bodies of every kind, static and dynamic, within 2 m of `middle`.
fn clutter(middle: DVec3, rng: &mut Rng) -> World {
    let mut world = World::new();
    for (i, shape) in every_kind().into_iter().cycle().take(70).enumerate() {
        let shape = shape.with_offset(0.2 * vector(rng)).unwrap();
        let def = if i % 2 == 0 { fixed(shape) } else { dynamic(shape, 1.0) };
        world.add(def.rotation(rotation(rng)).position(middle + 2.0 * vector(rng).as_dvec3()));
    }
    world
}

/// A path from outside the clutter to within it.
fn path(middle: DVec3, rng: &mut Rng) -> (DVec3, Vec3) {
    let start = 5.5 * vector(rng).normalize();
    (middle + start.as_dvec3(), 2.0 * vector(rng) - start)
}

#[test]
fn a_ray_hits_the_top_of_every_kind_of_shape() {
    for shape in every_kind() {
        let mut world = World::new();
        let body = world.add(fixed(shape).position([3.0, 1.0, -2.0]));
        let hit = world.ray_cast([3.0, 5.0, -2.0], [0.0, -10.0, 0.0], any).unwrap().unwrap();
        assert!(hit.body == body && hit.normal.abs_diff_eq(Vec3::Y, 1e-6), "{hit:?}");
        assert!(hit.point.abs_diff_eq(DVec3::new(3.0, 1.25, -2.0), 1e-6), "{hit:?}");
        assert_near(hit.distance, 3.75, 1e-6);
        for delta in [Vec3::NEG_Y * 3.74, Vec3::Y, Vec3::ZERO] {
            assert_eq!(world.ray_cast([3.0, 5.0, -2.0], delta, any), Ok(None));
        }
    }
}

#[test]
fn casts_skip_a_solid_that_contains_their_origin_but_not_a_mesh() {
    for shape in every_kind() {
        let mut world = with_floor();
        let body = world.add(fixed(shape.clone()).position([0.0, 1.0, 0.0]));
        let ray = world.ray_cast([0.0, 1.2, 0.0], [0.0, -2.0, 0.0], any);
        let ball = world.shape_cast(&sphere(0.01), [0.0, 1.2, 0.0], Quat::IDENTITY, [0.0, -2.0, 0.0], any);
        for hit in [ray, ball] {
            assert_eq!(hit.unwrap().unwrap().body == body, shape.triangle_count() > 0, "{shape:?}");
        }
    }
}

#[test]
fn queries_see_a_body_as_soon_as_it_is_added_moved_or_removed() {
    let mut world = World::new();
    let sees = |world: &World, x: f64| {
        let by_ray = world.ray_cast([x, 5.0, 0.0], [0.0, -10.0, 0.0], any).unwrap().is_some();
        assert_eq!(
            world.overlap(&sphere(0.1), [x, 0.0, 0.0], Quat::IDENTITY, any).unwrap().len(),
            by_ray.into()
        );
        by_ray
    };
    assert!(!sees(&world, 0.0));
    let body = world.add(dynamic(cube(1.0), 1.0));
    assert!(sees(&world, 0.0));
    world.edit(body).set_position([9.0, 0.0, 0.0]).unwrap();
    assert!(sees(&world, 9.0) && !sees(&world, 0.0));
    world.remove_body(body).unwrap();
    assert!(!sees(&world, 9.0));
}

#[test]
fn no_ray_slips_between_the_triangles_of_a_mesh() {
    let (vertices, triangles) = grid(20, |x, z| 0.2 * (x + 2.0 * z).sin());
    let mut world = World::new();
    world.add(fixed(Shape::mesh(&vertices, &triangles).unwrap()));
    for pair in vertices.windows(2).filter(|pair| pair.iter().all(|vertex| vertex.abs().max_element() < 10.0))
    {
        for target in [pair[0], pair[0].midpoint(pair[1])] {
            for delta in [Vec3::NEG_Y, Vec3::Y, Vec3::new(0.3, -1.0, 0.7)] {
                let hit =
                    world.ray_cast(target.as_dvec3() - delta.as_dvec3(), 2.0 * delta, any).unwrap().unwrap();
                assert!(hit.point.distance(target.as_dvec3()) < 1e-5 && hit.normal.dot(delta) < 0.0);
            }
        }
    }
}

#[test]
fn rays_agree_with_a_speck_cast_at_each_body_in_turn() {
    let (rng, speck, mut hits) = (&mut Rng::with_seed(1), sphere(5e-5), 0);
    for middle in [DVec3::ZERO, DVec3::new(9e6, -1e5, 3e6)] {
        let world = clutter(middle, rng);
        for (origin, delta) in (0..300).map(|_| path(middle, rng)) {
            let all = world.ray_cast_all(origin, delta, any).unwrap();
            assert!(all.is_sorted_by_key(|hit| hit.distance));
            assert_eq!(world.ray_cast(origin, delta, any).unwrap(), all.first().copied());
            for id in world.bodies().map(|body| body.id()) {
                let cast =
                    world.shape_cast(&speck, origin, Quat::IDENTITY, delta, |body| body.id() == id).unwrap();
                match (all.iter().find(|hit| hit.body == id), cast) {
                    (Some(ray), Some(cast)) => {
                        assert!(ray.normal.dot(delta) < 0.0 && ray.point.distance(cast.point) < 0.01);
                        assert_near((ray.point - cast.point).as_vec3().dot(ray.normal), 0.0, 2e-4);
                        hits += 1;
                    }
                    (ray, cast) => assert_eq!(ray.copied(), cast),
                }
            }
        }
    }
    assert!(hits > 300);
}

#[test]
fn a_shape_cast_stops_where_stepping_along_its_path_first_overlaps() {
    let (rng, mut hits) = (&mut Rng::with_seed(2), 0);
    for middle in [DVec3::ZERO, DVec3::new(9e6, -1e5, 3e6)] {
        let world = clutter(middle, rng);
        for shape in every_kind().into_iter().cycle().take(210) {
            let ((origin, delta), rotation) = (path(middle, rng), rotation(rng));
            let overlaps = |distance: f32| {
                world
                    .overlap(&shape, origin + (delta.normalize() * distance).as_dvec3(), rotation, any)
                    .unwrap()
            };
            let hit = world.shape_cast(&shape, origin, rotation, delta, any).unwrap();
            let clear = hit.map_or(delta.length(), |hit| hit.distance) - 1e-3;
            assert!(
                (0..=40).all(|i| overlaps(clear * i as f32 / 40.0).is_empty()),
                "{shape:?} passed a body"
            );
            if let Some(hit) = hit {
                assert!(
                    overlaps(hit.distance + 2e-3).contains(&hit.body),
                    "{shape:?} stopped short: {hit:?}"
                );
                let there = world.overlap(&sphere(2e-3), hit.point, Quat::IDENTITY, any).unwrap();
                assert!(there.contains(&hit.body) && hit.normal.dot(delta) < 0.0, "{shape:?}: {hit:?}");
                hits += 1;
            }
        }
    }
    assert!(hits > 300);
}

#[test]
fn shape_casts_are_exact_on_huge_boxes_and_at_grazing_starts() {
    let rng = &mut Rng::with_seed(3);
    let shapes = [sphere(0.9), capsule(0.4, 1.8), cylinder(0.4, 1.8), cuboid([0.8, 1.8, 0.8])];
    let grazing = Quat::from_rotation_z(-0.5f32.to_radians()) * Vec3::X;
    for (width, height) in [(10.0, 1.0), (100.0, 1.0), (1e3, 1.0), (1e4, 1.0), (1e4, 1e4)] {
        let mut world = World::new();
        let def = fixed(cuboid([width, height, width])).rotation(Quat::from_rotation_y(0.3));
        world.add(def.position([0.0, -0.5 * f64::from(height), 0.0]));
        for shape in shapes.iter().cycle().take(800) {
            let spot = (0.3 * width * vector(rng)).as_dvec3();
            let cast =
                |gap: f64, delta| world.shape_cast(shape, spot.with_y(0.9 + gap), Quat::IDENTITY, delta, any);
            let hit = cast(1.5, 3.0 * Vec3::NEG_Y).unwrap().unwrap();
            assert_near(hit.distance, 1.5, 1e-3);
            assert_near(hit.point.distance(spot.with_y(0.0)), 0.0, 2e-3);
            assert_near(hit.normal.distance(Vec3::Y).to_degrees(), 0.0, 0.1);
            for gap in [-1e-3, 0.0, 1e-3] {
                assert_near(
                    cast(gap, grazing).unwrap().unwrap().normal.distance(Vec3::Y).to_degrees(),
                    0.0,
                    1.0,
                );
                assert_eq!(cast(gap, -grazing), Ok(None));
            }
        }
    }
}

#[test]
fn a_shape_that_touches_a_mesh_floor_is_cast_along_it_without_meeting_its_edges() {
    let mut world = World::new();
    world.add(fixed(flat_mesh(20)));
    let wall = world.add(fixed(cuboid([2.0, 4.0, 20.0])).position([7.0, 0.0, 0.0]));
    for shape in &every_kind()[..6] {
        for gap in [-1e-3, 0.0, 1e-3] {
            let hit = world.shape_cast(shape, [0.1, 0.25 + gap, 0.2], Quat::IDENTITY, [8.0, 0.0, 1.0], any);
            assert_eq!(hit.unwrap().unwrap().body, wall, "{shape:?} at {gap}");
        }
    }
}

/// A floor of 8 × 8 tiles around the origin, whose tops are at y = 0. With `mixed`, they are of every kind.
fn tiled_floor(tile: f32, mixed: bool, rng: &mut Rng) -> Vec<(Shape, Vec3)> {
    let (points, triangles) = grid(2, |_, _| 0.0);
    let top: Vec<_> = points.iter().map(|&point| (point * 0.5 + Vec3::Y * 0.5) * tile).collect();
    let both_faces: Vec<_> = top.iter().flat_map(|&point| [point, point.with_y(0.0)]).collect();
    let half = |x: f32| (cuboid(Vec3::new(0.5, 1.0, 1.0) * tile), Vec3::X * x * tile, Quat::IDENTITY);
    let kinds = [
        cube(tile),
        Shape::mesh(&top, &triangles).unwrap(),
        Shape::hull(&both_faces).unwrap(),
        Shape::compound([half(-0.25), half(0.25)]).unwrap(),
    ];
    let place = |i: u8| Vec3::new(f32::from(i % 8) - 3.5, -0.5, f32::from(i / 8) - 3.5) * tile;
    (0..64).map(|i| (kinds[if mixed { rng.usize(..4) } else { 0 }].clone(), place(i))).collect()
}

/// Shapes of about `size`, with the rotation that each is cast with, and how far it then reaches below its origin.
fn sliders(size: f32, rng: &mut Rng) -> Vec<(Shape, Quat, f32)> {
    let half = 0.5 * size;
    let corners: Vec<_> =
        (0..8).map(|i| Vec3::from([1, 2, 4].map(|bit| if i & bit == 0 { -half } else { half }))).collect();
    let pair = [-half, half].map(|x| (sphere(half), Vec3::X * x, Quat::IDENTITY));
    let tetrahedron = [corners[0], corners[3], corners[5], corners[6]];
    let hollow = Shape::mesh(&tetrahedron, &[[0, 1, 2], [0, 2, 3], [0, 3, 1], [1, 3, 2]]).unwrap();
    let (yaw, tilt) = (Quat::from_rotation_y(6.0 * rng.f32()), rotation(rng));
    let depth = |points: &[Vec3]| points.iter().map(|&point| -(tilt * point).y).fold(0.0, f32::max);
    let lying = yaw * Quat::from_rotation_x(std::f32::consts::FRAC_PI_2);
    vec![
        (sphere(half), tilt, half),
        (capsule(half, 2.0 * size), Quat::IDENTITY, size),
        (capsule(half, 2.0 * size), lying, half),
        (cylinder(half, size), yaw, half),
        (cylinder(half, size), lying, half),
        (Shape::cone(half, size).unwrap(), yaw, half),
        (Shape::cone(half, size).unwrap(), Quat::from_rotation_x(std::f32::consts::PI), half),
        (cube(size), yaw, half),
        (cube(size), tilt, depth(&corners)),
        (Shape::hull(&corners).unwrap(), yaw, half),
        (Shape::hull(&corners).unwrap(), tilt, depth(&corners)),
        (Shape::compound(pair).unwrap(), yaw, half),
        (hollow, tilt, depth(&tetrahedron)),
    ]
}

#[test]
fn a_cast_along_flush_tiles_passes_their_seams_and_hits_a_step() {
    for seed in 0..std::env::var("B3D_TEST_SEEDS").map_or(120, |seeds| seeds.parse().unwrap()) {
        let rng = &mut Rng::with_seed(seed);
        let size = 0.01 * 500f32.powf(rng.f32());
        let tile = size * (1.0 + 3.0 * rng.f32());
        let tilt = if seed % 3 == 0 { rotation(rng) } else { Quat::IDENTITY };
        let origin = DVec3::splat(if seed % 5 == 0 { 5e3 } else { 0.0 });
        let place = |point: Vec3| origin + (tilt * point).as_dvec3();
        let mut world = World::new();
        for (shape, at) in tiled_floor(tile, seed % 2 == 0, rng) {
            world.add(fixed(shape).position(place(at)).rotation(tilt));
        }
        let kerb = cuboid([tile, 0.06 * size, 8.0 * tile]);
        let step = world.add(fixed(kerb).position(place(Vec3::X * 3.5 * tile)).rotation(tilt));
        for (shape, turn, depth) in sliders(size, rng) {
            // Some start on a seam, or where four tiles meet.
            let on_seams = Vec3::from([(); 3].map(|()| f32::from(rng.bool())));
            let start = tile * (Vec3::NEG_X * 2.0 + 0.5 * vector(rng) * on_seams);
            let sideways = tile * 2.0 * vector(rng).z * on_seams.y;
            for sink in [-1e-5, 0.0, 1e-4, 2e-3, 0.02] {
                let from = place(start.with_y(depth - sink * size));
                let delta = tilt * Vec3::new(6.0 * tile, 0.0, sideways);
                let hit = world.shape_cast(&shape, from, tilt * turn, delta, any).unwrap();
                assert!(
                    hit.is_some_and(|hit| hit.body == step),
                    "seed {seed}: {shape:?}, sunk by {sink}: {hit:?}"
                );
            }
        }
    }
}

#[test]
fn a_cast_that_starts_deep_passes_the_seams_of_a_floor_but_not_the_next_post_of_a_row() {
    let mut world = World::new();
    for (shape, at) in tiled_floor(1.0, true, &mut Rng::with_seed(1)) {
        world.add(fixed(shape).position(at));
    }
    let posts = [0.0, 2.0].map(|x| world.add(fixed(cube(0.2)).position([x, 5.0, 0.0])));
    let cast =
        |from: [f64; 3]| world.shape_cast(&sphere(0.5), from, Quat::IDENTITY, [3.0, 0.0, 0.0], any).unwrap();
    assert_eq!(cast([-2.3, 0.2, 0.4]), None);
    assert_eq!(cast([0.0, 5.0, 0.3]).map(|hit| hit.body), Some(posts[1]));
}

#[test]
fn a_cast_that_starts_against_a_low_step_hits_it_at_once() {
    for (shape, reach) in [(cube(1.0), 0.5), (cylinder(0.5, 1.0), 0.5), (sphere(0.5), 0.14)] {
        let mut world = with_floor();
        let tiles = [-1.0, 1.0].map(|z| world.add(fixed(cuboid([2.0, 0.04, 2.0])).position([1.0, 0.0, z])));
        for overlap in [0.0, 1e-3, 5e-3] {
            let hit =
                world.shape_cast(&shape, [overlap - reach, 0.5, 0.0], Quat::IDENTITY, Vec3::X, any).unwrap();
            assert!(
                hit.is_some_and(|hit| tiles.contains(&hit.body) && hit.distance < 1e-3),
                "{shape:?}: {hit:?}"
            );
        }
    }
}

#[test]
fn a_query_refuses_numbers_that_are_not_finite() {
    let (world, ball) = (with_floor(), sphere(1.0));
    for bad in [f32::NAN, f32::INFINITY, 1e30].map(Vec3::splat) {
        assert!(world.ray_cast(bad.as_dvec3(), Vec3::Y, any).is_err());
        assert!(world.ray_cast_all(DVec3::ZERO, bad, any).is_err());
        assert!(world.shape_cast(&ball, DVec3::ZERO, Quat::IDENTITY, bad, any).is_err());
        assert!(world.overlap(&ball, bad.as_dvec3(), Quat::IDENTITY, any).is_err());
    }
    assert_eq!(world.overlap(&ball, DVec3::ZERO, Quat::IDENTITY * 0.0, any), Err(Error::InvalidRotation));
}
