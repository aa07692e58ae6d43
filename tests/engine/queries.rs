//! Rays, sphere casts and overlaps.

use b3d_api::*;

use crate::support::*;

const ALL: u32 = u32::MAX;
const AHEAD: [f32; 3] = [0.0, 0.0, 100.0];

/// Cubes of 2 m at Z = 15, 5 and 10, in the layers 1, 2 and 3.
fn row() -> [(Entity, Body); 3] {
    [(15.0, 1), (5.0, 2), (10.0, 4)].map(|(z, layer)| {
        let (entity, body) = block(0.0, [2.0; 3], [0.0, 0.0, z]);
        b3d_set_physics_body_layers(body, layer, 0);
        (entity, body)
    })
}

fn entities_ahead(z: f32, mask: u32) -> Vec<Entity> {
    b3d_ray_cast_all([0.0, 0.0, z], AHEAD, mask).iter().map(|hit| hit.entity).collect()
}

#[test]
fn a_hit_gives_the_entity_the_surface_the_metres_and_the_tag() {
    let [_, (near, body), _] = row();
    b3d_set_physics_body_material(body, 42);
    b3d_hide_entity(near);
    let origin = nalgebra::Vector3::new(0.25, 0.5, 0.0);
    let hits = [(b3d_ray_cast(origin, AHEAD, ALL), 4.0), (b3d_sphere_cast(origin, AHEAD, 0.3, ALL), 3.7)];
    for (hit, distance) in hits {
        let hit = hit.unwrap();
        assert_eq!((hit.entity, hit.material), (near, 42));
        assert_near(hit.point, [0.25, 0.5, 4.0]);
        assert_near(hit.normal, -Vec3::Z);
        assert_within(hit.distance, distance, 1e-3);
    }
    assert_eq!(b3d_ray_cast(origin, [0.0, 0.0, 3.9], ALL), None);
}

#[test]
fn casts_go_nearest_first_and_skip_other_layers_sensors_and_what_they_start_in() {
    let [(far, _), (near, body), (middle, _)] = row();
    assert_eq!(entities_ahead(0.0, ALL), [near, middle, far]);
    assert_eq!(entities_ahead(0.0, 5), [middle, far]);
    assert_eq!(entities_ahead(5.0, ALL), [middle, far]);
    assert_eq!(b3d_sphere_cast([0.0, 0.0, 5.0], AHEAD, 0.5, 3).unwrap().entity, far);
    b3d_set_physics_body_sensor(body, true);
    assert_eq!(entities_ahead(0.0, ALL), [middle, far]);
    assert_eq!(b3d_overlap_sphere(0.0, 0.0, 7.5, 1.6, ALL), [near, middle]);
    assert_eq!(b3d_overlap_sphere(0.0, 0.0, 7.5, 1.6, 4), [middle]);
    assert_eq!(b3d_overlap_sphere(0.0, 0.0, 7.5, 1.4, ALL), []);
}

#[test]
fn a_body_of_any_mode_is_seen_where_its_entity_is_with_no_step() {
    for mode in [MODE_STATIC, MODE_KINEMATIC, MODE_DYNAMIC] {
        b3d_clear_world();
        let [(far, _), (moved, body), (middle, _)] = row();
        b3d_set_physics_body_mode(body, mode);
        b3d_set_position(moved, 0.0, 0.0, 20.0);
        assert_eq!(entities_ahead(0.0, ALL), [middle, far, moved]);
        b3d_set_position(moved, 0.0, 0.0, 3.0);
        b3d_set_scale(moved, 0.5, 0.5, 0.5);
        assert_within(b3d_ray_cast(Vec3::ZERO, AHEAD, ALL).unwrap().distance, 2.5, 1e-3);
        assert_eq!(b3d_overlap_sphere(0.0, 0.0, 3.0, 0.0, ALL), [moved]);
        b3d_set_physics_body_layers(body, 8, 0);
        assert_eq!(entities_ahead(0.0, 7), [middle, far]);
        frame();
        assert_eq!(entities_ahead(0.0, ALL), [moved, middle, far]);
    }
    assert_no_error();
}

#[test]
fn a_bad_query_finds_nothing_and_names_the_argument() {
    row();
    assert_eq!(b3d_ray_cast(Vec3::NAN, AHEAD, ALL), None);
    assert_error("`origin`");
    assert_eq!(b3d_ray_cast_all(Vec3::ZERO, Vec3::INFINITY, ALL), []);
    assert_error("`delta`");
    assert_eq!(b3d_sphere_cast(Vec3::ZERO, AHEAD, -1.0, ALL), None);
    assert_error("`radius`");
    assert_eq!(b3d_overlap_sphere(0.0, 0.0, 5.0, f32::NAN, ALL), []);
    assert_error("`radius`");
    assert_eq!((b3d_ray_cast(Vec3::ZERO, Vec3::ZERO, ALL), b3d_last_error()), (None, None));
}

#[test]
fn every_cast_skips_a_sensor_and_a_character_that_it_starts_in() {
    let [_, (_, sensor), (middle, _)] = row();
    b3d_set_physics_body_sensor(sensor, true);
    let (around, _) = walker([0.0, -1.0, 0.0]);
    for hit in [b3d_ray_cast(Vec3::ZERO, AHEAD, ALL), b3d_sphere_cast(Vec3::ZERO, AHEAD, 0.1, ALL)] {
        assert_eq!(hit.unwrap().entity, middle);
    }
    assert_eq!((entities_ahead(0.0, ALL)[0], entities_ahead(-2.0, ALL)[0]), (middle, around));
}
