//! Frames, fixed steps, and what is drawn between them.

use b3d_api::*;

use crate::body_state::adrift;
use crate::support::*;

/// An entity whose X counts the steps taken at 60 Hz.
fn odometer() -> Entity {
    let (entity, body) = adrift();
    b3d_set_physics_body_velocity(body, 60.0, 0.0, 0.0);
    entity
}

#[test]
fn without_graphics_time_passes_from_the_first_frame() {
    let entity = odometer();
    assert_eq!(b3d_delta_time(), 1.0 / 60.0);
    b3d_render_world();
    assert_within(b3d_entity_x(entity), 1.0, 1e-4);
}

#[test]
fn rendering_advances_once_a_frame() {
    let entity = odometer();
    b3d_advance_world();
    b3d_render_world();
    b3d_render_world();
    b3d_flip();
    b3d_draw_world();
    b3d_flip();
    assert_within(b3d_entity_x(entity), 1.0, 1e-4);
}

#[test]
fn a_second_is_the_same_at_any_frame_rate_and_with_manual_steps() {
    let after_a_second = |frame_rate: usize, automatic| {
        b3d_clear_world();
        b3d_set_physics_auto_step(automatic);
        b3d_set_frame_time(1.0 / frame_rate as f32);
        let entity = odometer();
        for _ in 0..frame_rate {
            let due = b3d_physics_steps_due();
            assert!(!automatic || due == 0);
            (0..due).for_each(|_| b3d_step_physics());
            assert_eq!(b3d_physics_steps_due(), due);
            frame();
        }
        b3d_entity_x(entity)
    };
    let expected = after_a_second(60, true);
    assert_within(expected, 60.0, 1e-3);
    assert_eq!(
        [(30, true), (144, true), (30, false), (144, false)].map(|run| after_a_second(run.0, run.1)),
        [expected; 4]
    );
}

#[test]
fn the_rate_sets_the_length_of_a_step() {
    let entity = odometer();
    b3d_set_physics_rate(240.0);
    b3d_step_physics();
    assert_within(b3d_entity_x(entity), 0.25, 1e-4);
    b3d_set_physics_auto_step(false);
    assert_eq!(b3d_physics_steps_due(), 4);
}

#[test]
fn a_long_frame_runs_a_capped_number_of_steps() {
    let entity = odometer();
    b3d_set_frame_time(100.0);
    frame();
    b3d_set_frame_time(0.0);
    frame();
    assert_within(b3d_entity_x(entity), 9.0, 1e-3);
}

#[test]
fn a_body_and_its_children_are_drawn_moving_evenly_between_steps() {
    for automatic in [true, false] {
        b3d_clear_world();
        b3d_set_physics_auto_step(automatic);
        b3d_set_frame_time(1.0 / 150.0);
        let entity = odometer();
        b3d_set_physics_body_angular_velocity(b3d_get_entity_body(entity), 60.0, 0.0, 0.0);
        let rider = at(child_of(entity), 0.0, 2.0, 0.0);
        for number in 1..=20 {
            (0..b3d_physics_steps_due()).for_each(|_| b3d_step_physics());
            b3d_render_world();
            // Drawing is one step behind the clock, so that there are two steps to interpolate between.
            let steps = (0.4 * number as f32 - 1.0).max(0.0);
            let up = Quat::from_rotation_x(steps.to_radians()) * Vec3::Y;
            assert_near(b3d_get_drawn_position(entity), [steps, 0.0, 0.0]);
            assert_near(b3d_get_drawn_orientation(rider) * Vec3::Y, up);
            assert_near(b3d_get_drawn_position(rider), steps * Vec3::X + 2.0 * up);
            assert_within(b3d_entity_x(entity), (number * 2 / 5) as f32, 1e-3);
            b3d_flip();
        }
    }
}

#[test]
fn a_step_taken_off_the_clock_is_drawn_as_it_is() {
    let entity = odometer();
    b3d_set_physics_auto_step(false);
    for _ in 0..3 {
        b3d_step_physics();
        b3d_render_world();
        assert_eq!(b3d_get_drawn_position(entity), position(entity));
        b3d_flip();
    }
}

#[test]
fn a_fixed_frame_time_holds_from_this_frame_until_it_is_zero() {
    let entity = odometer();
    b3d_set_frame_time(0.05);
    assert_eq!(b3d_delta_time(), 0.05);
    frames(2);
    assert_within(b3d_entity_x(entity), 6.0, 1e-3);
    b3d_set_frame_time(0.0);
    assert_eq!(b3d_delta_time(), 1.0 / 60.0);
}

#[test]
fn manual_steps_take_nothing_from_the_automatic_ones() {
    let entity = odometer();
    b3d_set_frame_time(1.0 / 150.0);
    for _ in 0..150 {
        b3d_step_physics();
        frame();
    }
    assert_within(b3d_entity_x(entity), 150.0 + 60.0, 1e-2);
}

#[test]
fn the_stages_of_a_step_add_up_to_no_more_than_its_time() {
    ground();
    (0..20).for_each(|n| _ = block(1.0, [1.0; 3], [0.0, 0.5 + n as f32, 0.0]));
    walker([5.0, 0.0, 0.0]);
    steps(3);
    let stats = b3d_physics_stats();
    let stages = [
        stats.characters_ms,
        stats.broad_phase_ms,
        stats.narrow_phase_ms,
        stats.islands_ms,
        stats.solver_ms,
        stats.ccd_ms,
        stats.finish_ms,
    ];
    assert!(stats.solver_ms > 0.0 && stages.iter().sum::<f32>() <= 1.001 * stats.step_ms, "{stats:?}");
}

#[test]
fn the_time_scale_changes_how_many_frames_a_fall_takes_and_not_the_fall() {
    let mut ends = Vec::new();
    for (scale, count) in [(1.0, 60), (0.25, 240), (20.0, 3)] {
        let (entity, body) = block(1.0, [1.0; 3], [0.0; 3]);
        b3d_set_time_scale(scale);
        assert_eq!((b3d_get_time_scale(), b3d_delta_time()), (scale, scale * b3d_unscaled_delta_time()));
        for _ in 0..count {
            b3d_apply_physics_force(body, 2.0, 0.0, 0.0);
            frame();
        }
        ends.push(position(entity));
        b3d_clear_world();
    }
    assert_within(ends[0].y, -4.85, 0.05);
    ends.iter().for_each(|&end| assert_near(end, ends[0]));
}

#[test]
fn a_pause_holds_what_is_drawn_drops_forces_and_is_saved_by_a_snapshot() {
    let (entity, body) = block(1.0, [1.0; 3], [0.0; 3]);
    b3d_set_frame_time(0.01);
    frames(33);
    b3d_set_time_scale(0.0);
    let (drawn, paused) = (b3d_get_drawn_position(entity), b3d_save_physics());
    for _ in 0..20 {
        b3d_apply_physics_force(body, 1000.0, 0.0, 0.0);
        frame();
    }
    assert_eq!((b3d_get_drawn_position(entity), b3d_delta_time()), (drawn, 0.0));
    b3d_set_time_scale(1.0);
    frames(5);
    assert!(b3d_entity_y(entity) < drawn.y - 0.1 && b3d_entity_x(entity) == 0.0);
    b3d_restore_physics(paused);
    b3d_set_time_scale(-1.0);
    assert_blames("scale");
    assert_eq!(b3d_get_time_scale(), 0.0);
}
