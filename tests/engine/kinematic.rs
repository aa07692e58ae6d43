//! Kinematic bodies, which follow their entities or keep a velocity.

use b3d_api::*;

use crate::body_state::adrift;
use crate::support::*;

/// A slab whose top is at Y = 0.5.
fn platform() -> (Entity, Body) {
    let (entity, body) = block(0.0, [6.0, 1.0, 6.0], [0.0; 3]);
    b3d_set_physics_body_mode(body, MODE_KINEMATIC);
    (entity, body)
}

#[test]
fn it_travels_to_its_entity_over_one_manual_step_and_stops() {
    let (entity, body) = platform();
    b3d_set_position(entity, 1.0, 0.0, 0.0);
    b3d_set_rotation(entity, 0.0, 30.0, 0.0);
    assert_eq!(b3d_get_physics_body_position(body), Vec3::ZERO);
    for speed in [60.0, 0.0] {
        b3d_step_physics();
        assert!(b3d_get_physics_body_position(body).abs_diff_eq(Vec3::X, 1e-4));
        assert!(b3d_get_physics_body_rotation(body).abs_diff_eq(30.0 * Vec3::Y, 1e-4));
        assert_near(b3d_get_physics_body_velocity(body), [speed, 0.0, 0.0]);
        assert_within(b3d_get_physics_body_angular_velocity(body).y, -30.0 * speed, 0.1);
    }
    assert_eq!(b3d_physics_stats().awake_bodies, 0);
}

#[test]
fn it_follows_a_parent_at_an_even_speed_however_long_the_frames_are() {
    for rates in [&[24.0][..], &[30.0], &[60.0], &[144.0], &[1000.0], &[35.0, 200.0, 61.0, 500.0, 17.0]] {
        b3d_clear_world();
        let ((entity, body), parent) = (platform(), b3d_create_pivot());
        b3d_set_parent(entity, parent);
        let mut time = 0.0;
        for rate in rates.iter().cycle().take(50) {
            b3d_set_frame_time(1.0 / rate);
            time += 1.0 / rate;
            b3d_set_position(parent, 3.0 * time, 0.0, 0.0);
            b3d_set_rotation(parent, 0.0, 60.0 * time, 0.0);
            frame();
            if time > 1.0 / 59.0 {
                assert_within(b3d_get_physics_body_velocity(body).x, 3.0, 0.01);
                assert_within(b3d_get_physics_body_angular_velocity(body).y, -60.0, 0.2);
            }
        }
        b3d_set_frame_time(0.0);
        frames(2);
        assert_near(b3d_get_physics_body_position(body), [3.0 * time, 0.0, 0.0]);
        assert_eq!(b3d_get_physics_body_velocity(body), Vec3::ZERO);
    }
}

#[test]
fn a_rider_is_carried_alike_at_any_frame_rate_and_drawn_with_the_platform() {
    let ride = |rate: usize| {
        b3d_clear_world();
        b3d_set_frame_time(1.0 / rate as f32);
        let ((lift, _), (rider, _)) = (platform(), block(1000.0, [1.0; 3], [0.0, 1.0, 0.0]));
        frames(rate);
        for number in 1..=2 * rate {
            let time = number as f32 / rate as f32;
            b3d_set_position(lift, 0.5 * time, 2.0 * time, 0.0);
            b3d_render_world();
            if time > 1.0 {
                assert_within((b3d_get_drawn_position(rider) - b3d_get_drawn_position(lift)).y, 1.0, 0.01);
            }
            b3d_flip();
        }
        assert_near(position(lift), [1.0, 4.0, 0.0]);
        position(rider)
    };
    let expected = ride(60);
    assert!(expected.abs_diff_eq(Vec3::new(1.0, 5.0, 0.0), 0.1), "{expected}");
    assert_near(ride(30), expected);
    assert_near(ride(144), expected);
}

#[test]
fn it_keeps_a_velocity_and_drives_its_entity_until_that_is_moved() {
    let (entity, body) = platform();
    b3d_set_position(entity, 0.0, 5.0, 0.0);
    b3d_set_physics_body_velocity(body, 2.0, 0.0, 0.0);
    b3d_set_physics_body_angular_velocity(body, 0.0, 45.0, 0.0);
    b3d_set_physics_body_mode(body, MODE_KINEMATIC);
    frames(30);
    b3d_set_physics_body_position(body, 1.0, 5.0, 9.0);
    frames(30);
    assert_near(position(entity), [2.0, 5.0, 9.0]);
    assert_within(b3d_entity_yaw(entity), -45.0, 0.01);

    b3d_translate_entity(entity, 0.0, 1.0, 0.0);
    frame();
    assert_near(b3d_get_physics_body_velocity(body), [0.0, 60.0, 0.0]);
    frames(5);
    assert_near(b3d_get_physics_body_position(body), [2.0, 6.0, 9.0]);
    assert_within(b3d_entity_yaw(entity), -45.0, 0.01);
}

#[test]
fn moving_the_entity_pushes_what_is_in_the_way_and_a_teleport_does_not() {
    for teleport in [false, true] {
        b3d_clear_world();
        let ((entity, body), (other, _)) = (platform(), adrift());
        b3d_set_position(other, 5.0, 0.0, 0.0);
        b3d_set_position(entity, 2.0, 0.0, 0.0);
        if teleport {
            b3d_set_physics_body_position(body, 10.0, 0.0, 0.0);
            assert_eq!(b3d_get_drawn_position(entity), 10.0 * Vec3::X);
        }
        frames(2);
        assert_eq!(b3d_get_physics_body_position(body), position(entity));
        assert_eq!(b3d_entity_x(other) > 5.9, !teleport);
    }
}

#[test]
fn one_that_is_disabled_or_freed_on_its_way_leaves_no_journey_behind() {
    let (entity, body) = platform();
    b3d_set_position(entity, 1.0, 0.0, 0.0);
    b3d_set_physics_body_enabled(body, false);
    b3d_set_position(entity, 2.0, 0.0, 0.0);
    b3d_set_physics_body_enabled(body, true);
    frame();
    assert_eq!(
        [b3d_get_physics_body_position(body), b3d_get_physics_body_velocity(body)],
        [2.0 * Vec3::X, Vec3::ZERO]
    );

    b3d_set_position(entity, 3.0, 0.0, 0.0);
    assert!(top_at(5.9, 0.0).is_some());
    b3d_free_physics_body(body);
    assert_eq!(top_at(3.0, 0.0), None);
    frame();
    assert_eq!((b3d_get_drawn_position(entity), b3d_last_error()), (3.0 * Vec3::X, None));
}

#[test]
fn it_is_not_pushed_back_by_a_blow_or_by_gravity() {
    let ((entity, body), (hammer, heavy)) = (platform(), block(1e6, [1.0; 3], [1.0, 3.0, 1.0]));
    b3d_set_physics_body_velocity(heavy, 0.0, -50.0, 0.0);
    b3d_set_physics_body_velocity(body, 0.0, 1.0, 0.0);
    frames(60);
    assert_near(position(entity), Vec3::Y);
    assert_eq!((b3d_get_physics_body_velocity(body), angles(entity)), (Vec3::Y, Vec3::ZERO));
    assert_within(b3d_entity_y(hammer), 2.0, 0.05);
}
