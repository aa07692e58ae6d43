//! The parts of compounds and the triangles of meshes: their settings, and editing them.

use b3d_api::*;

use crate::support::*;

/// A static compound of 1 m cubes at these X.
fn row(xs: &[f32]) -> (Entity, Body) {
    b3d_init_physics();
    let entity = b3d_create_pivot();
    let body = b3d_create_physics_body(entity, BODY_COMPOUND, 0.0, 0.0, 0.0, 0.0);
    assert!(xs.iter().all(|&x| b3d_add_physics_body_shape(
        body,
        BODY_BOX,
        Vec3::ONE,
        Vec3::X * x,
        Vec3::ZERO
    )));
    (entity, body)
}

fn hit_at(x: f32, mask: u32) -> Option<(i32, i32)> {
    b3d_ray_cast([x, 9.0, 0.1], [0.0, -20.0, 0.0], mask).map(|hit| (hit.part, hit.material))
}

#[test]
fn a_part_follows_its_body_until_it_has_settings_of_its_own() {
    let (_, body) = row(&[0.0, 2.0]);
    let read = |part| {
        let coefficients =
            (b3d_get_physics_part_friction(body, part), b3d_get_physics_part_restitution(body, part));
        (
            coefficients,
            b3d_get_physics_part_material(body, part),
            b3d_get_physics_part_layers(body, part),
            b3d_get_physics_part_sensor(body, part),
        )
    };
    b3d_set_physics_part_friction(body, 1, 0.1);
    b3d_set_physics_part_restitution(body, 1, 0.7);
    b3d_set_physics_part_material(body, 1, 8);
    assert_eq!((read(1).0, hit_at(2.0, 1)), ((0.1, 0.7), Some((1, 8))));
    b3d_set_physics_body_material(body, 3);
    b3d_set_physics_part_layers(body, 1, 2, 6);
    assert_eq!((hit_at(2.0, 1), hit_at(2.0, 2), hit_at(0.0, 2)), (None, Some((1, 8)), None));
    b3d_set_physics_part_sensor(body, 1, true);
    assert_eq!((hit_at(2.0, 2), b3d_overlap_point(2.0, 0.0, 0.0, 2).len()), (None, 1));
    assert_eq!([read(0), read(1)], [((0.5, 0.0), 3, (1, u32::MAX), false), ((0.1, 0.7), 8, (2, 6), true)]);
    b3d_clear_physics_part_settings(body, 1);
    assert_eq!(read(1), read(0));
    assert_no_error();
}

#[test]
fn friction_that_is_set_on_a_new_part_acts_once_that_is_built() {
    b3d_init_physics();
    let road = b3d_create_physics_body(b3d_create_pivot(), BODY_COMPOUND, 0.0, 0.0, 0.0, 0.0);
    let sliders = [(0, 0.5), (1, 0.08)].map(|(part, friction)| {
        b3d_add_physics_body_shape(
            road,
            BODY_BOX,
            [4.0, 1.0, 40.0],
            [4.0 * part as f32, -0.5, 0.0],
            Vec3::ZERO,
        );
        b3d_set_physics_part_friction(road, part, friction);
        block(1.0, [1.0, 0.2, 1.0], [4.0 * part as f32, 0.1, 0.0])
    });
    for (_, body) in sliders {
        b3d_set_physics_body_damping(body, 0.0, 0.0);
        b3d_set_physics_body_velocity(body, 0.0, 0.0, 4.0);
    }
    steps(180);
    for ((entity, _), friction) in sliders.into_iter().zip([0.5, 0.2]) {
        assert_within(b3d_entity_z(entity), 8.0 / (friction * 9.81), 0.04);
    }
    let event = b3d_get_contacts(sliders[1].0)[0];
    assert_eq!((event.part_a, event.part_b), (0, 1));
    let points = b3d_get_contact_points(sliders[1].0);
    assert!(points.len() == 4 && points.iter().all(|point| point.other == event.b && point.other_part == 1));
    assert_within(points.iter().map(|point| point.impulse).sum(), 9.81 / 60.0, 0.005);
}

#[test]
fn a_group_of_triangles_keeps_its_settings_through_any_scale_and_a_restore() {
    b3d_init_physics();
    let cube = b3d_create_cube();
    let body = b3d_create_physics_body(cube, BODY_MESH, 0.0, 0.0, 0.0, 0.0);
    let tags = || {
        Vec::from_iter(
            (0..b3d_count_physics_parts(body)).map(|part| b3d_get_physics_part_material(body, part)),
        )
    };
    b3d_set_physics_part_material(body, 0, 4);
    b3d_copy_physics_part_settings(body, 0, 8, 3);
    let (snapshot, expected) = (b3d_save_physics(), [4, 0, 0, 0, 0, 0, 0, 0, 4, 4, 4, 0]);
    for scale in [3.0, 0.0, -1.0, 1.0] {
        b3d_set_scale(cube, scale, scale, scale);
        steps(1);
        assert_eq!(tags(), expected, "{scale}");
    }
    b3d_copy_physics_part_settings(body, 0, 0, 12);
    assert_eq!(hit_at(0.3, 1).unwrap().1, 4);
    b3d_restore_physics(snapshot);
    assert_eq!(tags(), expected);
    assert_no_error();
}

#[test]
fn parts_move_and_go_and_the_rest_keep_their_settings() {
    let (entity, body) = row(&[0.0, 2.0, 4.0]);
    b3d_set_physics_part_material(body, 2, 9);
    b3d_set_physics_part_pose(body, 1, [-3.0, 1.0, 0.0], [0.0, 90.0, 0.0]);
    b3d_remove_physics_part(body, 0);
    assert_eq!([-3.0, 0.0, 2.0, 4.0].map(|x| hit_at(x, 1)), [Some((0, 0)), None, None, Some((1, 9))]);
    let (position, angles) = b3d_get_physics_part_pose(body, 0);
    assert_near(position + angles, [-3.0, 91.0, 0.0]);
    b3d_set_scale(entity, 2.0, 2.0, 2.0);
    assert_eq!((b3d_count_physics_parts(body), hit_at(8.0, 1)), (2, Some((1, 9))));
    assert_within(top_at(-6.0, 0.0).unwrap(), 3.0, 1e-4);
    assert_eq!(b3d_get_physics_body_shape(body), BODY_COMPOUND);
    assert_no_error();
}

#[test]
fn reads_see_a_new_part_that_replaces_another_and_give_a_sensor_no_mass() {
    let (_, body) = row(&[5.0]);
    assert!(hit_at(5.0, 1).is_some());
    b3d_remove_physics_part(body, 0);
    let add = |x: f32| b3d_add_physics_body_shape(body, BODY_BOX, Vec3::ONE, Vec3::X * x, Vec3::ZERO);
    add(-5.0);
    assert_eq!((hit_at(5.0, 1), hit_at(-5.0, 1)), (None, Some((0, 0))));
    b3d_set_physics_part_sensor(body, 0, true);
    add(2.0);
    assert_near(b3d_get_physics_body_center_of_mass(body), [2.0, 0.0, 0.0]);
}

#[test]
fn a_sensor_part_stays_one_while_a_kinematic_body_waits_for_its_new_size() {
    let ((entity, body), parent) = (row(&[0.0, 2.0]), b3d_create_pivot());
    b3d_set_physics_body_mode(body, MODE_KINEMATIC);
    b3d_set_physics_part_sensor(body, 0, true);
    b3d_set_parent(entity, parent);
    b3d_set_scale(parent, 1.0, 3.0, 1.0);
    b3d_set_rotation(entity, 90.0, 0.0, 0.0);
    assert_eq!((hit_at(0.0, 1), hit_at(2.0, 1)), (None, Some((1, 0))));
    assert_within(top_at(2.0, 0.0).unwrap(), 1.5, 1e-3);
}

#[test]
fn a_hull_is_a_part_and_a_model_becomes_hulls_that_keep_its_gap() {
    let (entity, body) = row(&[]);
    b3d_set_scale(entity, 1.0, 2.0, 1.0);
    assert!(b3d_add_physics_body_hull(body, &[Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::Z, Vec3::splat(0.1)]));
    assert_within(top_at(0.25, 0.25).unwrap(), 1.0, 1e-4);

    let model = at(b3d_create_mesh(), 10.0, 0.0, 0.0);
    for x in [-2.0, 2.0] {
        let corners = [Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::Z]
            .map(|at| b3d_add_vertex(model, at.x + x, at.y, at.z, 0.0, 0.0));
        for [a, b, c] in [[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]] {
            b3d_add_triangle(model, corners[a], corners[b], corners[c]);
        }
    }
    assert_eq!(b3d_add_physics_body_hulls(body, model, 2), 2);
    assert_within(top_at(12.25, 0.25).unwrap(), 0.5, 0.05);
    assert_eq!(top_at(10.0, 0.25), None);
    assert_eq!(b3d_add_physics_body_hulls(body, model, 1), 1);
    assert_within(top_at(10.0, 0.25).unwrap(), 0.75, 1e-3);
    assert_no_error();
}

#[test]
fn a_part_that_a_body_lacks_is_an_error() {
    let (_, body) = row(&[0.0]);
    let (pivot, plain) = block(0.0, [1.0; 3], [5.0, 0.0, 0.0]);
    let refusals: [(&str, &dyn Fn()); _] = [
        ("part", &|| b3d_set_physics_part_friction(body, 1, 0.3)),
        ("part", &|| b3d_remove_physics_part(body, -1)),
        ("friction", &|| b3d_set_physics_part_friction(body, 0, -0.3)),
        ("count", &|| b3d_copy_physics_part_settings(body, 0, 0, 2)),
        ("body", &|| b3d_remove_physics_part(plain, 0)),
        ("points", &|| _ = b3d_add_physics_body_hull(body, &[])),
        ("mesh", &|| _ = b3d_add_physics_body_hulls(body, pivot, 4)),
        ("max_hulls", &|| _ = b3d_add_physics_body_hulls(body, pivot, 0)),
    ];
    for (argument, call) in refusals {
        call();
        assert_blames(argument);
    }
    assert_eq!((b3d_count_physics_parts(body), b3d_get_physics_part_friction(body, 0)), (1, 0.5));
}
