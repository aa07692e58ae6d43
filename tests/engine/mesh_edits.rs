//! Reading, editing, transforming and merging meshes, and the picks and bodies that follow them.

use b3d_api::*;
use fastrand::Rng;

use crate::support::*;

fn normals_of(mesh: Entity) -> Vec<Vec3> {
    (0..b3d_count_vertices(mesh)).map(|index| b3d_get_vertex_normal(mesh, index)).collect()
}

fn volume(mesh: Entity) -> f32 {
    triangles_of(mesh).into_iter().map(|[a, b, c]| a.dot(b.cross(c)) / 6.0).sum()
}

fn set_height(mesh: Entity, index: i32, height: f32) {
    let Vec3 { x, z, .. } = b3d_get_vertex_position(mesh, index);
    b3d_set_vertex_position(mesh, index, x, height, z);
}

#[test]
fn a_plane_faces_up_and_its_vertices_can_be_read_and_set() {
    let plane = b3d_create_plane(4);
    assert_eq!((b3d_count_vertices(plane), b3d_count_triangles(plane)), (25, 32));
    triangles_of(plane).into_iter().for_each(|[a, b, c]| assert_near((b - a).cross(c - a), [0.0, 0.25, 0.0]));
    assert_eq!(
        (b3d_get_vertex_position(plane, 8), b3d_get_vertex_uv(plane, 8)),
        (Vec3::new(0.5, 0.0, 0.5), (0.75, 0.25))
    );
    b3d_set_vertex_uv(plane, 8, 3.0, -4.0);
    b3d_set_vertex_normal(plane, 8, 0.0, 3e30, 4e30);
    b3d_set_vertex_color(plane, 8, 10.0, 128.0, 300.0, 0.5);
    assert_near(b3d_get_vertex_normal(plane, 8), [0.0, 0.6, 0.8]);
    assert_eq!(
        (b3d_get_vertex_uv(plane, 8), b3d_get_vertex_color(plane, 8)),
        ((3.0, -4.0), (Vec3::new(10.0, 128.0, 255.0), 0.5))
    );
    assert_eq!(b3d_get_triangle(plane, 32), (0, 0, 0));
    assert_blames("index");
}

#[test]
fn a_transformed_mesh_keeps_facing_outwards_and_a_flipped_one_does_not() {
    let mesh = b3d_create_cube();
    b3d_scale_mesh(mesh, -2.0, 1.0, 0.5);
    b3d_rotate_mesh(mesh, 0.0, 90.0, 0.0);
    b3d_position_mesh(mesh, 0.0, 1.0, 0.0);
    assert_near(b3d_get_mesh_bounds(mesh).0, [-0.5, 0.0, -2.0]);
    let outwards = |mesh| {
        vertices_of(mesh)
            .into_iter()
            .zip(normals_of(mesh))
            .filter(|(point, normal)| (point - Vec3::Y).dot(*normal) > 0.4)
            .count()
    };
    assert_within(volume(mesh), 8.0, 1e-3);
    assert_eq!(outwards(mesh), 24);
    b3d_flip_mesh(mesh);
    assert_within(volume(mesh), -8.0, 1e-3);
    assert_eq!(outwards(mesh), 0);
    b3d_scale_mesh(mesh, 1e7, 1e7, 1e7);
    assert_error("beyond the limit");
    assert_within(volume(mesh), -8.0, 1e-3);
    assert_eq!(b3d_get_mesh_bounds(b3d_create_cube()).1, Vec3::ONE);
}

#[test]
fn a_mesh_is_fitted_to_a_box_even_if_it_is_flat() {
    let upright = b3d_create_plane(1);
    b3d_rotate_mesh(upright, 90.0, 0.0, 0.0);
    for (mesh, uniform, expected) in [
        (upright, false, [4.0, 2.0, 4.0]),
        (b3d_create_cube(), false, [4.0, 2.0, 8.0]),
        (b3d_create_cube(), true, [3.0, 2.0, 5.0]),
        (b3d_create_plane(1), true, [4.0, 1.0, 6.0]),
    ] {
        b3d_fit_mesh(mesh, Vec3::ZERO, [4.0, 2.0, 8.0], uniform);
        let (min, max) = b3d_get_mesh_bounds(mesh);
        assert_near(max, expected);
        assert_near(min.midpoint(max), [2.0, 1.0, 4.0]);
    }
}

#[test]
fn a_merged_mesh_has_its_sources_where_they_were() {
    let (whole, group) = (at(b3d_create_mesh(), 0.0, 10.0, 0.0), at(b3d_create_pivot(), 3.0, 0.0, 0.0));
    let mirrored = at(b3d_create_cube(), 5.0, 0.0, 0.0);
    b3d_set_scale(mirrored, -1.0, 2.0, 1.0);
    b3d_set_entity_color(mirrored, 200.0, 100.0, 0.0);
    [mirrored, b3d_create_cube()].into_iter().for_each(|cube| b3d_set_parent(cube, group));
    b3d_merge_mesh(whole, group);
    assert_within(volume(whole), 24.0, 1e-2);
    assert_eq!(b3d_get_mesh_bounds(whole), (Vec3::new(-1.0, -12.0, -1.0), Vec3::new(6.0, -8.0, 1.0)));
    assert_eq!(b3d_get_vertex_color(whole, 0).0, Vec3::new(200.0, 100.0, 0.0));
    b3d_merge_mesh(whole, whole);
    assert_eq!(b3d_count_triangles(whole), 48);
}

#[test]
fn normals_that_are_updated_edit_by_edit_are_those_of_one_update() {
    let mut random = Rng::with_seed(3);
    for (stepwise, at_once) in
        [(b3d_create_sphere(8), b3d_create_sphere(8)), (b3d_create_cylinder(12), b3d_create_cylinder(12))]
    {
        let original = vertices_of(stepwise);
        for _ in 0..30 {
            let point = original[random.usize(..original.len())];
            let Vec3 { x, y, z } = point * (0.8 + 0.4 * random.f32());
            for (index, _) in (0..).zip(&original).filter(|(_, other)| **other == point) {
                [stepwise, at_once]
                    .into_iter()
                    .for_each(|mesh| b3d_set_vertex_position(mesh, index, x, y, z));
            }
            b3d_update_normals(stepwise);
        }
        b3d_update_normals(at_once);
        normals_of(stepwise)
            .into_iter()
            .zip(normals_of(at_once))
            .for_each(|(found, expected)| assert_near(found, expected));
    }
}

#[test]
fn picks_bounds_and_bodies_follow_any_number_of_moved_vertices() {
    off_screen(|camera| {
        b3d_init_physics();
        b3d_set_rotation(camera, 90.0, 0.0, 0.0);
        let mut random = Rng::with_seed(4);
        for scale in [Vec3::splat(0.2), Vec3::new(-20.0, 2.0, 10.0)] {
            let (solid, picked) = (b3d_create_plane(16), at(b3d_create_plane(16), 100.0, 0.0, 0.0));
            [solid, picked].into_iter().for_each(|mesh| b3d_set_scale_vec(mesh, scale));
            b3d_set_entity_collision_mode(picked, COLLIDE_POLYGON);
            let body = b3d_create_physics_body(solid, BODY_MESH, 0.0, 0.0, 0.0, 0.0);
            // The largest number is more than the mesh keeps a log of.
            for count in [1, 1, 3, 100, 1, 5000, 2] {
                for _ in 0..count {
                    let (index, height) = (random.i32(0..289), random.f32() - 0.5);
                    [solid, picked].into_iter().for_each(|mesh| set_height(mesh, index, height));
                }
                b3d_update_physics_body_mesh(body);
                for [a, b, c] in triangles_of(solid) {
                    let middle = (a + b + c) / 3.0 * scale;
                    assert_within(top_at(middle.x, middle.z).unwrap(), middle.y, 1e-3);
                    b3d_set_position(camera, 100.0 + middle.x, 5.0, middle.z);
                    assert_within(b3d_camera_pick(camera, 32.0, 32.0).unwrap().point.y, middle.y, 2e-3);
                }
                let top = vertices_of(picked).into_iter().fold(f32::MIN, |top, point| top.max(point.y));
                assert_eq!(b3d_get_mesh_bounds(picked).1.y, top);
            }
            [solid, picked].into_iter().for_each(b3d_free_entity);
        }
    });
}

#[test]
fn a_dent_wakes_only_what_lies_on_it_and_a_snapshot_undoes_it() {
    for (size, mass) in [(0.1, 0.01), (1.0, 1.0), (10.0, 1000.0)] {
        b3d_init_physics();
        let floor = b3d_create_plane(8);
        b3d_set_scale(floor, 20.0 * size, size, 20.0 * size);
        let body = b3d_create_physics_body(floor, BODY_MESH, 0.0, 0.0, 0.0, 0.0);
        // Contacts then use a copy of the mesh that lacks this triangle.
        if size == 1.0 {
            b3d_set_physics_part_sensor(body, 0, true);
        }
        let twin = at(b3d_copy_mesh(floor), 0.0, -5.0 * size, 0.0);
        b3d_create_physics_body(twin, BODY_MESH, 0.0, 0.0, 0.0, 0.0);
        let [(near, _), (_, far)] = [0.0, 15.0].map(|x| block(mass, [size; 3], [x * size, 0.5 * size, 0.0]));
        steps(120);
        assert!(b3d_is_physics_body_sleeping(far));
        let before = b3d_save_physics();
        [30, 31, 32, 39, 40, 41, 48, 49, 50].into_iter().for_each(|index| set_height(floor, index, -2.0));
        b3d_update_physics_body_mesh(body);
        steps(2);
        assert!(b3d_is_physics_body_sleeping(far));
        steps(240);
        assert_within(b3d_entity_y(near), -1.5 * size, 0.02 * size);

        b3d_restore_physics(before);
        assert_within(top_at(2.0 * size, 0.0).unwrap(), 0.0, 1e-3);
        b3d_update_physics_body_mesh(body);
        assert_within(top_at(2.0 * size, 0.0).unwrap(), -2.0 * size, 1e-3);
        b3d_free_entity(floor);
        assert_within(top_at(2.0 * size, 0.0).unwrap(), -5.0 * size, 1e-3);
        assert_no_error();
        b3d_end();
    }
}

#[test]
fn a_floor_that_rises_lifts_a_sleeping_crate_and_a_standing_character() {
    b3d_init_physics();
    let floor = b3d_create_plane(2);
    b3d_set_scale(floor, 10.0, 1.0, 10.0);
    let body = b3d_create_physics_body(floor, BODY_MESH, 0.0, 0.0, 0.0, 0.0);
    let ((crate_, _), (_, character)) = (block(5.0, [1.0; 3], [3.0, 0.5, 0.0]), walker([-3.0, 0.0, 0.0]));
    steps(120);
    for step in 1..=100 {
        (0..9).for_each(|index| set_height(floor, index, 0.01 * step as f32));
        b3d_update_physics_body_mesh(body);
        steps(1);
    }
    steps(60);
    assert_within(b3d_entity_y(crate_), 1.5, 0.02);
    assert_within(feet(character).y, 1.0, 0.03);
}

#[test]
fn a_body_is_built_again_for_new_or_collapsed_triangles_and_for_a_hull() {
    b3d_init_physics();
    let mesh = b3d_create_plane(1);
    let body = b3d_create_physics_body(mesh, BODY_MESH, 0.0, 0.0, 0.0, 0.0);
    let top_after_update = |x, z| {
        b3d_update_physics_body_mesh(body);
        top_at(x, z).map(f32::round)
    };
    b3d_set_vertex_position(mesh, 1, -1.0, 0.0, 1.0);
    assert_eq!(top_after_update(0.5, 0.5), None);
    b3d_set_vertex_position(mesh, 1, 1.0, 0.0, 1.0);
    assert_eq!(top_after_update(0.5, 0.5), Some(0.0));
    b3d_merge_mesh(mesh, at(b3d_create_cube(), 5.0, 0.0, 0.0));
    assert_eq!(top_after_update(5.0, 0.0), Some(1.0));

    let hull = b3d_create_physics_body(mesh, BODY_HULL, 0.0, 0.0, 0.0, 0.0);
    b3d_position_mesh(mesh, 0.0, 2.0, 0.0);
    b3d_update_physics_body_mesh(hull);
    assert_within(top_at(5.0, 0.0).unwrap(), 3.0, 1e-3);
    b3d_update_physics_body_mesh(b3d_create_physics_body(mesh, BODY_BOX, 0.0, 0.0, 0.0, 0.0));
    assert_blames("body");
}
