//! How long a force or a torque acts. The body is 6 kg, with an inertia of 4 kg·m².

use b3d_api::*;

use crate::bodies::floor;
use crate::body_state::adrift;
use crate::support::*;

#[test]
fn forces_add_up_and_act_for_one_manual_step() {
    let (_, body) = adrift();
    b3d_apply_physics_force(body, 360.0, 0.0, 0.0);
    b3d_apply_physics_force(body, 360.0, 0.0, 0.0);
    b3d_apply_physics_torque(body, 0.0, 240.0, 0.0);
    for _ in 0..2 {
        b3d_step_physics();
        assert_near(b3d_get_physics_body_velocity(body), [2.0, 0.0, 0.0]);
        assert_near(b3d_get_physics_body_angular_velocity(body), [0.0, 1.0_f32.to_degrees(), 0.0]);
    }
}

#[test]
fn a_force_applied_once_a_frame_does_the_same_at_any_frame_rate() {
    let after_a_second = |rate: usize| {
        b3d_clear_world();
        b3d_set_frame_time(1.0 / rate as f32);
        let (entity, body) = adrift();
        for _ in 0..rate {
            b3d_apply_physics_force(body, 12.0, 0.0, 0.0);
            b3d_apply_physics_torque(body, 0.0, 0.0, 4.0);
            frame();
        }
        assert_near(b3d_get_physics_body_velocity(body), [2.0, 0.0, 0.0]);
        assert_near(b3d_get_physics_body_angular_velocity(body), [0.0, 0.0, 1.0_f32.to_degrees()]);
        position(entity)
    };
    let expected = after_a_second(60);
    assert_within(expected.x, 1.0, 0.02);
    for rate in [24, 30, 50, 144, 1000] {
        assert!(after_a_second(rate).abs_diff_eq(expected, 1e-4), "at {rate} frames a second");
    }
}

#[test]
fn a_force_in_one_frame_acts_for_that_frames_length_even_if_no_step_runs_in_it() {
    for seconds in [0.001, 0.012, 0.04] {
        b3d_clear_world();
        b3d_set_frame_time(seconds);
        let (_, body) = adrift();
        frame();
        b3d_apply_physics_force(body, 0.0, 0.0, 6000.0);
        frames(40);
        assert_near(b3d_get_physics_body_velocity(body), [0.0, 0.0, 1000.0 * seconds]);
    }
}

#[test]
fn a_constant_force_acts_until_it_is_zero() {
    let (_, body) = adrift();
    b3d_set_physics_body_constant_force(body, 0.0, 6.0, 0.0);
    b3d_set_physics_body_constant_torque(body, 4.0, 0.0, 0.0);
    assert_eq!(b3d_get_physics_body_constant_force(body), 6.0 * Vec3::Y);
    assert_eq!(b3d_get_physics_body_constant_torque(body), 4.0 * Vec3::X);
    frames(60);
    b3d_set_physics_body_constant_force(body, 0.0, 0.0, 0.0);
    frames(60);
    assert_near(b3d_get_physics_body_velocity(body), Vec3::Y);
    assert_within(b3d_get_physics_body_angular_velocity(body).x, 2.0_f32.to_degrees(), 0.01);
}

#[test]
fn a_force_wakes_a_sleeper_and_is_refused_by_a_static_body() {
    let (floor, (_, body)) = (floor(), block(1.0, [1.0; 3], [0.0, 1.0, 0.0]));
    frames(60);
    assert!(b3d_is_physics_body_sleeping(body));
    b3d_apply_physics_force(body, 0.0, 600.0, 0.0);
    frame();
    assert!(b3d_get_physics_body_velocity(body).y > 9.0);
    b3d_apply_physics_force(floor, 1.0, 0.0, 0.0);
    assert_error("a static body cannot");
}

#[test]
fn a_pending_force_goes_with_the_body_or_its_mode() {
    let changes: [fn(Entity, Body); 2] = [
        |_, body| {
            [MODE_STATIC, MODE_DYNAMIC].into_iter().for_each(|mode| b3d_set_physics_body_mode(body, mode))
        },
        |entity, _| _ = b3d_create_physics_body(entity, BODY_SPHERE, 1.0, 1.0, 0.0, 0.0),
    ];
    for change in changes {
        b3d_clear_world();
        let (entity, body) = adrift();
        b3d_apply_physics_force(body, 600.0, 0.0, 0.0);
        change(entity, body);
        frames(2);
        assert_eq!((b3d_entity_x(entity), b3d_last_error()), (0.0, None));
    }
}

#[test]
fn a_force_at_a_point_turns_a_body_by_the_inertia_that_it_was_given() {
    let (_, body) = block(2.0, [1.0; 3], [5.0, 0.0, 0.0]);
    b3d_set_gravity(0.0, 0.0, 0.0);
    b3d_set_physics_body_damping(body, 0.0, 0.0);
    b3d_set_physics_body_inertia(body, 1.0, 2.0, 4.0);
    assert_near(b3d_get_physics_body_inertia(body), [1.0, 2.0, 4.0]);
    b3d_apply_physics_force_at(body, [0.0, 120.0, 0.0], [7.0, 0.0, 0.0]);
    frame();
    let center = b3d_get_physics_body_position(body);
    assert_near(b3d_get_physics_body_velocity_at(body, center + 3.0 * Vec3::X), [0.0, 4.0, 0.0]);

    b3d_set_physics_body_inertia(body, 1.0, 0.0, 1.0);
    assert_blames("x, y, z");
    b3d_set_physics_body_inertia(body, 0.0, 0.0, 0.0);
    assert_near(b3d_get_physics_body_inertia(body), [1.0 / 3.0; 3]);
}

#[test]
fn a_body_that_is_put_to_sleep_hangs_in_the_air_until_it_is_woken() {
    let (entity, body) = block(1.0, [1.0; 3], [0.0; 3]);
    b3d_set_position(entity, 0.0, 5.0, 0.0);
    b3d_apply_physics_force(body, 100.0, 0.0, 0.0);
    b3d_sleep_physics_body(body);
    frames(30);
    assert_eq!((position(entity), b3d_is_physics_body_sleeping(body)), (5.0 * Vec3::Y, true));
    b3d_wake_physics_body(body);
    frames(30);
    assert!(b3d_entity_y(entity) < 4.0 && b3d_entity_x(entity) == 0.0);
}
