//! The parts that hits name, casts and overlaps of any shape, closest points and distances.

use b3d_api::*;

use crate::support::*;

const ALL: u32 = u32::MAX;
const DOWN: [f32; 3] = [0.0, -20.0, 0.0];

/// Three cubes of 1 m that abut along X, from -1.5 to 1.5. `between` is called after each is added.
fn beam(mut between: impl FnMut()) -> (Entity, Body) {
    b3d_init_physics();
    let entity = b3d_create_pivot();
    let body = b3d_create_physics_body(entity, BODY_COMPOUND, 0.0, 0.0, 0.0, 0.0);
    for x in [1.0, -1.0, 0.0] {
        b3d_add_physics_body_shape(body, BODY_BOX, Vec3::ONE, Vec3::X * x, Vec3::ZERO);
        between();
    }
    (entity, body)
}

#[test]
fn a_hit_names_the_part_whether_or_not_a_step_has_built_it() {
    for steps_between in [vec![0, 0, 0], vec![1, 0, 0], vec![1, 1, 1]] {
        let mut counts = steps_between.into_iter();
        let (_, body) = beam(|| {
            steps(counts.next().unwrap());
            b3d_ray_cast(Vec3::Y, DOWN, ALL);
        });
        for (part, x) in (0..).zip([1.0, -1.0, 0.0]) {
            let above = [x, 3.0, 0.0];
            let hits = [
                b3d_ray_cast(above, DOWN, ALL),
                b3d_sphere_cast(above, DOWN, 0.2, ALL),
                b3d_closest_point(body, above),
            ];
            assert_eq!(hits.map(|hit| hit.unwrap().part), [part; 3]);
        }
        let out = b3d_ray_cast_from_inside([-1.0, 0.0, 0.0], [9.0, 0.0, 0.0], ALL).unwrap();
        assert_near(out.point, [1.5, 0.0, 0.0]);
        assert_eq!((out.part, out.normal), (0, Vec3::NEG_X));
        b3d_clear_world();
    }
}

#[test]
fn a_triangle_keeps_its_number_though_others_are_left_out() {
    b3d_init_physics();
    let (mesh, camera) = (b3d_create_mesh(), b3d_create_camera());
    for x in [0.0, 2.0, 4.0] {
        let [a, b, c] =
            [[x, 0.0], [x, 1.0], [x + 1.0, 0.0]].map(|[x, z]| b3d_add_vertex(mesh, x, 0.0, z, 0.0, 0.0));
        for [a, b, c] in [[a, a, b], [a, b, c], [c, b, a]] {
            b3d_add_triangle(mesh, a, b, c);
        }
    }
    let body = b3d_create_physics_body(mesh, BODY_MESH, 0.0, 0.0, 0.0, 0.0);
    assert_eq!([0.2, 2.2, 4.2].map(|x| b3d_ray_cast([x, 1.0, 0.2], DOWN, ALL).unwrap().part), [1, 4, 7]);
    assert_eq!(b3d_closest_point(body, [9.0, -1.0, 0.0]).unwrap().part, 7);

    b3d_free_physics_body(body);
    b3d_set_entity_collision_mode(mesh, COLLIDE_POLYGON);
    b3d_set_camera_viewport(at(camera, 2.2, 5.0, 0.2), 0, 0, 100, 100);
    b3d_set_rotation(camera, 90.0, 0.0, 0.0);
    assert!(matches!(b3d_camera_pick(camera, 50.0, 50.0).unwrap().part, 4 | 5));
}

#[test]
fn a_seam_of_a_compound_is_inside_it_whether_or_not_its_parts_are_built() {
    for steps_between in [[0, 0, 0], [1, 0, 0], [1, 1, 1]] {
        let mut counts = steps_between.into_iter();
        let (entity, body) = beam(|| steps(counts.next().unwrap()));
        for x in [0.45, 0.5, -0.5] {
            let hit = b3d_closest_point(body, [x, 0.2, 0.0]).unwrap();
            assert!(hit.point.abs_diff_eq(Vec3::new(x, 0.5, 0.0), 1e-4), "{hit:?}");
            assert_within(hit.distance, -0.3, 1e-4);
            assert_eq!((hit.normal, b3d_overlap_point(x, 0.2, 0.0, ALL)), (Vec3::Y, vec![entity]));
            assert_within(b3d_ray_cast_from_inside([x, 0.2, 0.0], DOWN, ALL).unwrap().distance, 0.7, 1e-4);
        }
        assert_eq!(b3d_overlap_point(0.5, 0.5, 0.0, ALL), []);
        assert_within(b3d_closest_point(body, [3e6, 2e6, 1e6]).unwrap().point.x, 1.5, 1e-4);
        b3d_clear_world();
    }
}

#[test]
fn a_disabled_body_whose_origin_is_in_the_floor_is_cast_from_its_entity_and_hits_that_floor() {
    let (floor, _) = block(0.0, [20.0, 2.0, 20.0], [0.0, -1.0, 0.0]);
    let entity = b3d_create_pivot();
    let body = b3d_create_physics_body(entity, BODY_COMPOUND, 0.0, 0.0, 0.0, 0.0);
    b3d_add_physics_body_shape(body, BODY_BOX, Vec3::ONE, 3.0 * Vec3::Y, Vec3::ZERO);
    b3d_set_physics_body_mode(body, MODE_KINEMATIC);
    b3d_set_physics_body_enabled(body, false);
    b3d_set_position(entity, 0.0, -0.5, 0.0);
    let hit = b3d_body_cast(body, DOWN, ALL).unwrap();
    assert_eq!(hit.entity, floor);
    assert_within(hit.distance, 2.0, 1e-3);
    assert_eq!(b3d_ray_cast(9.0 * Vec3::Y, DOWN, ALL).unwrap().entity, floor);
}

/// Cubes of 2 m at Y = 0, -5 and -10, in the layers 1, 2 and 3.
fn column() -> [(Entity, Body); 3] {
    [(0.0, 1), (-5.0, 2), (-10.0, 4)].map(|(y, layer)| {
        let (entity, body) = block(0.0, [2.0; 3], [0.0, y, 0.0]);
        b3d_set_physics_body_layers(body, layer, 0);
        (entity, body)
    })
}

#[test]
fn a_ray_passes_through_what_it_ignores_and_a_pick_through_other_layers() {
    let [(top, _), (middle, _), (bottom, _)] = column();
    let first =
        |ignored: &[Entity]| b3d_ray_cast_ignoring([0.0, 5.0, 0.0], DOWN, ALL, ignored).map(|hit| hit.entity);
    assert_eq!([first(&[]), first(&[top]), first(&[middle, top])], [top, middle, bottom].map(Some));
    assert_eq!(first(&[Entity::NULL]), None);
    assert_blames("ignored");

    let camera = at(b3d_create_camera(), 0.0, 5.0, 0.0);
    b3d_set_camera_viewport(camera, 0, 0, 100, 100);
    b3d_set_rotation(camera, 90.0, 0.0, 0.0);
    let hit = b3d_camera_pick_layers(camera, 50.0, 50.0, 6).unwrap();
    assert_eq!(hit.entity, middle);
    assert_within(hit.distance, 9.0, 1e-3);
}

#[test]
fn a_batch_gives_what_each_ray_gives_alone_on_any_number_of_threads() {
    column();
    let origin = |nth: u16| Vec3::new(0.003 * f32::from(nth) - 1.5, 5.0 - f32::from(nth % 17), 0.0);
    let mut rays: Vec<_> = (0..1000).map(|nth| (origin(nth), Vec3::from(DOWN))).collect();
    let alone: Vec<_> = rays.iter().map(|&(origin, delta)| b3d_ray_cast(origin, delta, 5)).collect();
    assert!(alone.iter().flatten().count() > 300 && alone.contains(&None));
    for threads in [1, 3] {
        b3d_set_physics_threads(threads);
        assert_eq!(b3d_ray_cast_batch(&rays, 5), alone);
    }
    rays[999].1.x = f32::NAN;
    assert_eq!(b3d_ray_cast_batch(&rays, 5), []);
    assert_blames("rays");
}

#[test]
fn a_tilted_box_is_cast_and_overlaps_by_its_corners() {
    let [(top, _), (middle, _), (bottom, _)] = column();
    let (size, tilt, reach) = (Vec3::ONE, [0.0, 0.0, 45.0], 0.5f32.sqrt());
    let hit = b3d_shape_cast(BODY_BOX, size, [0.0, 5.0, 0.0], tilt, DOWN, ALL).unwrap();
    assert_within(hit.distance, 4.0 - reach, 1e-3);
    let all = b3d_shape_cast_all(BODY_BOX, size, [0.0, 5.0, 0.0], tilt, DOWN, ALL);
    assert_eq!(Vec::from_iter(all.iter().map(|hit| hit.entity)), [top, middle, bottom]);
    assert_eq!(all[0], hit);

    assert_eq!(b3d_overlap_shape(BODY_BOX, size, [0.0, 1.65, 0.0], tilt, ALL), [top]);
    assert_eq!(b3d_overlap_shape(BODY_BOX, size, [0.0, 1.65, 0.0], Vec3::ZERO, ALL), []);
    assert_eq!(b3d_overlap_box([0.9, -0.9, 0.9], [5.0, -9.1, 5.0], 3), [top, middle]);
    assert_eq!([-4.1, -3.9].map(|y| b3d_overlap_point(0.0, y, 0.0, ALL)), [vec![middle], vec![]]);
    assert_eq!(b3d_shape_cast(BODY_MESH, size, Vec3::ZERO, tilt, DOWN, ALL), None);
    assert_blames("shape");
}

#[test]
fn a_kinematic_body_is_measured_where_its_entity_is() {
    let [(top, top_body), (middle, _), _] = column();
    let (entity, body) = beam(|| ());
    b3d_set_physics_body_mode(body, MODE_KINEMATIC);
    b3d_set_position(entity, 2.0, 4.0, 0.0);
    assert_eq!(b3d_get_physics_body_bounds(body), (Vec3::new(0.5, 3.5, -0.5), Vec3::new(3.5, 4.5, 0.5)));
    let [first, second] = [ALL, 2].map(|mask| b3d_body_cast(body, DOWN, mask).unwrap());
    assert_eq!([first.entity, second.entity], [top, middle]);
    assert_within(first.distance, 2.5, 1e-3);
    assert_eq!(b3d_overlap_body(body, ALL), []);

    b3d_set_position(entity, 2.0, 1.25, 0.0);
    assert_eq!(b3d_overlap_body(body, ALL), [top]);
    let hit = b3d_body_separation(body, top_body).unwrap();
    assert_eq!((hit.entity, hit.normal, hit.distance), (top, Vec3::Y, -0.25));
    assert_eq!(b3d_body_separation(top_body, body).unwrap().part, 1);
    assert_eq!(b3d_body_separation(body, body), None);
    assert_blames("other");
}

#[test]
fn the_nearest_body_is_within_its_range_and_its_layers() {
    let [(top, _), (middle, _), _] = column();
    let nearest =
        |range, mask| b3d_nearest_body([4.0, 5.0, 0.0], range, mask).map(|hit| (hit.entity, hit.point));
    assert_eq!(nearest(4.9, ALL), None);
    for (found, entity, point) in
        [(nearest(5.1, ALL), top, [1.0, 1.0, 0.0]), (nearest(1e6, 6), middle, [1.0, -4.0, 0.0])]
    {
        assert_eq!(found.unwrap().0, entity);
        assert_near(found.unwrap().1, point);
    }
    assert_eq!(nearest(1e9, 8), None);
    assert_no_error();
}

#[test]
fn building_the_new_parts_of_a_compound_leaves_the_checksum_as_it_was() {
    let (_, body) = beam(|| ());
    b3d_add_physics_body_shape(body, BODY_BOX, Vec3::ONE, Vec3::Y, Vec3::ZERO);
    let before = b3d_physics_checksum();
    b3d_set_physics_body_friction(body, -1.0);
    assert_blames("friction");
    assert_eq!(b3d_physics_checksum(), before);
}
