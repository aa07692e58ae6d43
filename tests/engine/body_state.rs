//! A body's properties, in the program's units.

use b3d_api::*;

use crate::bodies::floor;
use crate::support::*;

/// An undamped two-metre cube of 6 kg, with no gravity.
pub fn adrift() -> (Entity, Body) {
    b3d_init_physics();
    let entity = b3d_create_pivot();
    let body = b3d_create_physics_body(entity, BODY_BOX, 6.0, 2.0, 2.0, 2.0);
    b3d_set_physics_body_gravity_scale(body, 0.0);
    b3d_set_physics_body_damping(body, 0.0, 0.0);
    (entity, body)
}

#[test]
fn properties_start_at_their_defaults_and_read_back_as_set() {
    b3d_init_physics();
    let body = b3d_create_physics_body(b3d_create_cube(), BODY_BOX, 5.0, 0.0, 0.0, 0.0);
    let properties = || {
        let (linear, angular) = b3d_get_physics_body_damping(body);
        let (friction, restitution) =
            (b3d_get_physics_body_friction(body), b3d_get_physics_body_restitution(body));
        let (mass, gravity) = (b3d_get_physics_body_mass(body), b3d_get_physics_body_gravity_scale(body));
        ([mass, friction, restitution, linear, angular, gravity], b3d_get_physics_body_can_sleep(body))
    };
    assert_eq!(properties(), ([5.0, 0.5, 0.0, 0.05, 0.05, 1.0], true));
    b3d_set_physics_body_mass(body, 8.0);
    b3d_set_physics_body_friction(body, 0.6);
    b3d_set_physics_body_restitution(body, 0.7);
    b3d_set_physics_body_damping(body, 0.1, 0.3);
    b3d_set_physics_body_gravity_scale(body, -2.0);
    b3d_set_physics_body_can_sleep(body, false);
    assert_eq!(properties(), ([8.0, 0.6, 0.7, 0.1, 0.3, -2.0], false));
}

#[test]
fn switches_and_filters_start_at_their_defaults_and_read_back_as_set() {
    let (_, body) = adrift();
    let read = || {
        let switches = [b3d_get_physics_body_ccd, b3d_get_physics_body_enabled, b3d_get_physics_body_sensor];
        let (material, locks) = (b3d_get_physics_body_material(body), b3d_get_physics_body_locks(body));
        (switches.map(|get| get(body)), material, locks, b3d_get_physics_body_layers(body))
    };
    assert_eq!(read(), ([true, true, false], 0, 0, (1, u32::MAX)));
    b3d_set_physics_body_ccd(body, false);
    b3d_set_physics_body_enabled(body, false);
    b3d_set_physics_body_sensor(body, true);
    b3d_set_physics_body_material(body, -7);
    b3d_set_physics_body_locks(body, LOCK_Z | LOCK_ROTATION_Y);
    b3d_set_physics_body_layers(body, 6, 9);
    b3d_set_physics_body_locks(body, 64);
    assert_error("`locks`");
    assert_eq!(read(), ([false, false, true], -7, LOCK_Z | LOCK_ROTATION_Y, (6, 9)));
}

#[test]
fn a_bullet_passes_a_thin_plate_only_without_ccd() {
    for ccd in [true, false] {
        b3d_clear_world();
        block(0.0, [4.0, 4.0, 0.01], [0.0, 0.0, 10.0]);
        let bullet = b3d_create_pivot();
        let body = b3d_create_physics_body(bullet, BODY_SPHERE, 0.01, 0.02, 0.0, 0.0);
        b3d_set_physics_body_ccd(body, ccd);
        b3d_set_physics_body_velocity(body, 0.0, 0.0, 400.0);
        frames(5);
        assert_eq!(b3d_entity_z(bullet) < 10.0, ccd);
    }
}

#[test]
fn spin_is_in_degrees_a_second_and_about_y_lowers_yaw() {
    let (entity, body) = adrift();
    b3d_set_physics_body_angular_velocity(body, 0.0, 45.0, 0.0);
    frames(60);
    assert_within(b3d_entity_yaw(entity), -45.0, 0.01);
    assert_near(b3d_get_physics_body_angular_velocity(body), [0.0, 45.0, 0.0]);
}

#[test]
fn an_impulse_off_centre_pushes_and_spins() {
    let (entity, body) = adrift();
    b3d_apply_physics_impulse(body, 12.0, 0.0, 0.0);
    // The teleport must be flushed to the body before the impulse is applied.
    b3d_set_position(entity, 10.0, 0.0, 0.0);
    b3d_apply_physics_impulse_at(body, [0.0, 6.0, 0.0], nalgebra::Vector3::new(11.0, 0.0, 0.0));
    assert_near(b3d_get_physics_body_velocity(body), [2.0, 1.0, 0.0]);
    // The cube's inertia is 4 kg·m².
    assert_near(b3d_get_physics_body_angular_velocity(body), [0.0, 0.0, 1.5_f32.to_degrees()]);
}

#[test]
fn a_speed_over_the_limit_is_refused() {
    let (_, body) = adrift();
    b3d_set_physics_body_velocity(body, 0.0, 0.0, 500.0);
    b3d_set_physics_body_velocity(body, 400.0, 0.0, 400.0);
    assert_error("500");
    assert_eq!(b3d_get_physics_body_velocity(body), Vec3::new(0.0, 0.0, 500.0));
}

#[test]
fn an_impact_bounces_only_above_the_threshold() {
    let rebound = |threshold| {
        b3d_clear_world();
        floor();
        b3d_set_physics_bounce_threshold(threshold);
        let (entity, body) = adrift();
        b3d_set_position(entity, 0.0, 2.0, 0.0);
        b3d_set_physics_body_restitution(body, 0.5);
        b3d_set_physics_body_velocity(body, 0.0, -4.0, 0.0);
        frames(30);
        b3d_get_physics_body_velocity(body).y
    };
    assert_within(rebound(1.0), 2.0, 0.1);
    assert!(rebound(5.0) < 0.5);
}

#[test]
fn the_thread_count_does_not_change_the_result() {
    let pile = |threads| {
        b3d_clear_world();
        b3d_set_physics_threads(threads);
        floor();
        let places = (0..300)
            .map(|n| [n % 10, n / 100, n / 10 % 10].map(|cell| 1.0 + 2.1 * cell as f32 + 0.002 * n as f32));
        let cubes: Vec<Entity> = places.map(|[x, y, z]| at(b3d_create_cube(), x, y + 0.6, z)).collect();
        cubes.iter().for_each(|&cube| {
            assert!(!b3d_create_physics_body(cube, BODY_BOX, 1.0, 2.0, 2.0, 2.0).is_null())
        });
        frames(40);
        cubes.into_iter().map(position).collect::<Vec<_>>()
    };
    assert_eq!(pile(1), pile(3));
    assert_no_error();
}
