//! Queries agree with parry's on random poses, at sizes from centimetres to hundreds of metres.

use b3d_physics::parry3d::query;

use super::*;

const SIZES: [f32; 3] = [0.01, 1.0, 100.0];

fn vector(random: &mut Rng) -> Vec3 {
    Vec3::from_array([(); 3].map(|()| 2.0 * random.f32() - 1.0))
}

/// parry's GJK stops early, up to a hundredth too far. So a distance is also checked by its points and by its plane.
fn agrees(distance: f32, of_parry: f32) -> bool {
    (-1e-2 * of_parry.abs().max(1.0)..2e-3).contains(&(distance.abs() - of_parry.abs()))
        && (distance * of_parry > 0.0 || distance.abs() < 2e-3)
}

/// parry is asked at a size of 1, for which its tolerances are made.
fn solids(size: f32) -> Vec<SharedShape> {
    let corners: Vec<_> = (0..12).map(|seed| size * vector(&mut Rng::with_seed(seed))).collect();
    vec![
        SharedShape::ball(0.8 * size),
        SharedShape::cuboid(size, 0.3 * size, 0.7 * size),
        SharedShape::capsule_y(size, 0.4 * size),
        SharedShape::cylinder(0.6 * size, size),
        SharedShape::cone(size, 0.8 * size),
        SharedShape::convex_hull(&corners).unwrap(),
    ]
}

/// Those, and then a compound and a mesh.
fn shapes(size: f32) -> Vec<SharedShape> {
    let parts = (0..5u8).map(|nth| {
        let at = Vec3::new(f32::from(nth) - 2.0, f32::from(nth % 2), 0.0) * 0.6 * size;
        (Pose::from_translation(at), SharedShape::cuboid(0.2 * size, 0.25 * size, 0.5 * size))
    });
    let (vertices, triangles) = parry::Ball::new(size).to_trimesh(9, 7);
    let mut all = solids(size);
    all.extend([SharedShape::compound(parts.collect()), SharedShape::trimesh(vertices, triangles).unwrap()]);
    all
}

/// Adds a shape at a random pose within `reach` sizes of the origin. Returns that pose at a size of 1.
fn place(
    world: &mut World,
    shape: &SharedShape,
    [size, reach]: [f32; 2],
    random: &mut Rng,
) -> (BodyId, Pose) {
    let (position, rotation) = (reach * vector(random), Quat::from_scaled_axis(3.0 * vector(random)));
    let def = BodyDef::fixed(Shape::from_parry(&**shape).unwrap());
    (world.add(def.position(size * position).rotation(rotation)), Pose::from_parts(position, rotation))
}

#[test]
fn closest_points_point_tests_and_bounds_agree() {
    let mut random = Rng::with_seed(1);
    for size in SIZES {
        for (kind, (shape, reference)) in shapes(size).iter().zip(shapes(1.0)).enumerate() {
            for _ in 0..100 {
                let mut world = World::new();
                let (body, pose) = place(&mut world, shape, [size, 0.3], &mut random);
                let point = vector(&mut random) * [0.8, 2.0, 50.0][random.usize(..3)];
                let queries = world.queries();
                let hit = queries.closest_point(body, size * point).unwrap().unwrap();

                let is_inside = reference.as_trimesh().is_none() && reference.contains_point(&pose, point);
                let distance = reference.project_point(&pose, point, false).point.distance(point);
                let expected = if is_inside { -distance } else { distance };
                assert!(
                    agrees(hit.distance / size, expected),
                    "kind {kind} at {size}: {hit:?}, not {expected}"
                );
                let on_surface = hit.point.as_vec3() / size;
                assert!(
                    reference.project_point(&pose, on_surface, false).point.distance(on_surface) < 2e-3,
                    "kind {kind}"
                );
                let is_found = queries.overlap_point(size * point, |_| true).unwrap() == [body];
                assert!(is_found == is_inside || distance < 2e-3, "kind {kind}");
                assert_eq!(
                    queries.nearest_body(size * point, 1e9, |_| true).unwrap().map(|it| it.body),
                    Some(body)
                );

                if let Some(convex) = reference.as_support_map() {
                    assert_near(
                        (point - convex.support_point(&pose, hit.normal)).dot(hit.normal),
                        hit.distance / size,
                        1e-3,
                    );
                    let [low, high] = queries.bounds(body).unwrap().map(|corner| corner.as_vec3() / size);
                    let extreme = |sign: f32| {
                        Vec3::from(Vec3::AXES.map(|axis| convex.support_point(&pose, sign * axis).dot(axis)))
                    };
                    assert!(
                        low.abs_diff_eq(extreme(-1.0), 1e-4) && high.abs_diff_eq(extreme(1.0), 1e-4),
                        "kind {kind}"
                    );
                }
            }
        }
    }
}

#[test]
fn distances_agree_and_a_depth_is_the_least_move_that_parts_two_solids() {
    let (mut random, references) = (Rng::with_seed(2), shapes(1.0));
    let (mut apart, mut overlapping) = (0, 0);
    for size in SIZES {
        let all = shapes(size);
        for _ in 0..1500 {
            let (mut world, kinds) = (World::new(), [(); 2].map(|()| random.usize(..all.len())));
            let [(a, pose_a), (b, pose_b)] =
                kinds.map(|kind| place(&mut world, &all[kind], [size, 1.8], &mut random));
            let [shape_a, shape_b] = kinds.map(|kind| &*references[kind]);
            let found = world.queries().separation(a, b).unwrap().unwrap();
            let (distance, case) = (found.distance / size, format!("kinds {kinds:?} at {size}: {found:?}"));
            let gap_after = |shift: Vec3| {
                let moved = Pose::from_parts(pose_b.translation + shift, pose_b.rotation);
                query::distance(&pose_a, shape_a, &moved, shape_b).unwrap().distance
            };

            assert!(
                agrees(distance.max(0.0), gap_after(Vec3::ZERO)),
                "{case}, not {}",
                gap_after(Vec3::ZERO)
            );
            assert!(
                distance.abs() < 3e-3
                    || (world.queries().overlap_body(a, |_| true).unwrap() == [b]) == (distance < 0.0),
                "{case}"
            );
            if let Some((a, b)) = shape_a.as_support_map().zip(shape_b.as_support_map()) {
                let gap = b.support_point(&pose_b, -found.normal) - a.support_point(&pose_a, found.normal);
                assert!((gap.dot(found.normal) - distance).abs() < 1e-3, "{case}");
            }
            if distance > 0.0 {
                apart += 1;
                for ((shape, pose), point) in [(shape_a, pose_a), (shape_b, pose_b)].iter().zip(found.points)
                {
                    assert!(shape.distance_to_point(pose, point.as_vec3() / size, true) < 3e-3, "{case}");
                }
            } else if shape_a.is_convex() && shape_b.is_convex() {
                overlapping += 1;
                assert_near(gap_after(found.normal * (0.05 - distance)), 0.05, 1e-2);
                let depth = -query::contact(&pose_a, shape_a, &pose_b, shape_b, 0.01).unwrap().unwrap().dist;
                assert!(-distance < depth + 1e-2, "{case}, not {depth}");
            }
        }
    }
    assert!(apart > 1000 && overlapping > 200, "{apart}, {overlapping}");
}

#[test]
fn a_ray_from_inside_leaves_where_parry_says() {
    let mut random = Rng::with_seed(3);
    for size in SIZES {
        for (kind, (shape, reference)) in solids(size).iter().zip(solids(1.0)).enumerate() {
            for _ in 0..100 {
                let mut world = World::new();
                let (_, pose) = place(&mut world, shape, [size, 0.2], &mut random);
                let (origin, direction) = (0.4 * vector(&mut random), vector(&mut random).normalize());
                let cast = |length: f32| {
                    world
                        .queries()
                        .ray_cast_from_inside(size * origin, size * length * direction, |_| true)
                        .unwrap()
                };
                if !reference.contains_point(&pose, origin) {
                    assert_eq!(
                        cast(9.0),
                        world.ray_cast(size * origin, size * 9.0 * direction, |_| true).unwrap()
                    );
                    continue;
                }
                let back = Ray::new(origin + 4.0 * direction, -direction);
                let expected = 4.0 - reference.cast_ray(&pose, &back, 4.0, true).unwrap();
                let hit = cast(9.0).unwrap();
                assert!(
                    (hit.distance / size - expected).abs() < 5e-3,
                    "kind {kind} at {size}: {hit:?}, not {expected}"
                );
                assert!(
                    hit.normal.dot(direction) < 0.0 && cast(0.5 * expected).is_none(),
                    "kind {kind} at {size}"
                );
            }
        }
    }
}
