//! What lies under a pixel.

use b3d_api::*;

use crate::support::*;

/// At the origin, with a picture of 200 × 100 pixels whose middle is (150, 70).
fn camera() -> Entity {
    let camera = b3d_create_camera();
    b3d_set_camera_viewport(camera, 50, 20, 200, 100);
    camera
}

fn picked(camera: Entity) -> Option<Entity> {
    b3d_camera_pick(camera, 150.0, 70.0).map(|hit| hit.entity)
}

#[test]
fn an_entity_is_picked_as_the_shape_of_its_mode() {
    let (camera, cube) = (camera(), at(b3d_create_cube(), 0.0, 0.0, 10.0));
    b3d_set_entity_radius(cube, 3.0);
    b3d_set_entity_box(cube, Vec3::splat(-2.0), Vec3::ONE);
    assert_eq!(picked(camera), None);
    for (mode, distance) in [(COLLIDE_SPHERE, 7.0), (COLLIDE_BOX, 8.0), (COLLIDE_POLYGON, 9.0)] {
        b3d_set_entity_collision_mode(cube, mode);
        let hit = b3d_camera_pick(camera, 150.0, 70.0).unwrap();
        assert_within(hit.distance, distance, 1e-3);
        assert_near(hit.point, [0.0, 0.0, distance]);
        assert_near(hit.normal, Vec3::NEG_Z);
        assert_eq!(b3d_camera_pick(camera, 60.0, 70.0), None);
    }
    assert_no_error();
}

#[test]
fn picking_undoes_projecting() {
    let (camera, cube) = (at(camera(), 3.0, 8.0, -6.0), b3d_create_cube());
    b3d_set_rotation(camera, 40.0, 15.0, 25.0);
    b3d_set_camera_fov(camera, 80.0);
    b3d_set_scale(cube, 9.0, 1.0, 9.0);
    b3d_set_entity_collision_mode(cube, COLLIDE_POLYGON);
    for point in [Vec3::new(2.0, 1.0, 2.0), Vec3::new(-4.0, 1.0, 0.5)] {
        let (x, y) = b3d_camera_project(camera, point.x, point.y, point.z).unwrap();
        let hit = b3d_camera_pick(camera, x, y).unwrap();
        assert_near(hit.point, point);
        assert_within(hit.distance, point.distance(position(camera)), 1e-3);
    }
}

#[test]
fn the_ray_of_a_pixel_spans_the_range_and_can_be_cast_among_some_layers() {
    let camera = at(camera(), 0.0, 0.0, -2.0);
    b3d_set_camera_range(camera, 1.0, 30.0);
    let (origin, delta) = b3d_camera_ray(camera, 160.0, 65.0).unwrap();
    for (point, z) in [(origin, -1.0), (origin + delta, 28.0)] {
        let (x, y) = b3d_camera_project(camera, point.x, point.y, point.z + 1e-5).unwrap();
        assert_near(Vec3::new(x, y, point.z), [160.0, 65.0, z]);
    }

    let [(near, _), (far, body)] = [5.0, 15.0].map(|z| block(0.0, [9.0, 9.0, 1.0], [0.0, 0.0, z]));
    b3d_set_physics_body_layers(body, 2, u32::MAX);
    assert_eq!([u32::MAX, 2].map(|mask| b3d_ray_cast(origin, delta, mask).unwrap().entity), [near, far]);
    b3d_set_camera_viewport(camera, 0, 0, 0, 0);
    assert_eq!(b3d_camera_ray(camera, 160.0, 65.0), None);
    assert_no_error();
}

#[test]
fn the_nearest_body_or_entity_that_is_shown_and_in_range_is_picked() {
    let camera = camera();
    let [(sensor, body), (near, _), (far, _)] = [2.0, 5.0, 15.0].map(|z| block(0.0, [1.0; 3], [0.0, 0.0, z]));
    let [around, between] = [0.0, 10.0].map(|z| at(b3d_create_pivot(), 0.0, 0.0, z));
    b3d_set_physics_body_sensor(body, true);
    b3d_set_entity_collision_mode(around, COLLIDE_BOX);
    b3d_set_entity_collision_mode(between, COLLIDE_SPHERE);
    b3d_set_parent(between, sensor);

    assert_eq!(picked(camera), Some(near));
    b3d_hide_entity(near);
    assert_eq!(picked(camera), Some(between));
    b3d_hide_entity(sensor);
    assert_eq!(picked(camera), Some(far));
    b3d_set_camera_range(camera, 0.1, 14.0);
    assert_eq!(picked(camera), None);
    b3d_set_position(around, 0.0, 0.0, 3.0);
    assert_eq!(picked(camera), Some(around));
    b3d_set_camera_range(camera, 6.0, f32::MAX);
    assert_eq!(picked(camera), Some(far));
    assert_no_error();
}

#[test]
fn a_picked_body_gives_its_tag_and_its_distance_from_the_camera() {
    let (entity, body) = block(0.0, [2.0; 3], [0.0, 0.0, 10.0]);
    b3d_set_physics_body_material(body, 42);
    let hit = b3d_camera_pick(camera(), 150.0, 70.0).unwrap();
    assert_eq!((hit.entity, hit.material), (entity, 42));
    assert_within(hit.distance, 9.0, 1e-3);
}

#[test]
fn a_pick_needs_a_camera_a_picture_and_a_finite_pixel() {
    for (camera, x, cause) in [
        (b3d_create_cube(), 0.0, "not a camera"),
        (b3d_create_camera(), 0.0, "no graphics"),
        (camera(), f32::NAN, "`x`"),
    ] {
        assert_eq!(b3d_camera_pick(camera, x, 0.0), None);
        assert_error(cause);
    }
}
