//! The side, the fall-off and the Doppler shift of sounds in the world.

use b3d_api::*;

use super::signal::*;
use crate::support::*;

#[test]
fn a_sound_falls_off_as_one_over_its_distance_beyond_its_range() {
    let (sound, source) = (hum(), b3d_create_pivot());
    assert_eq!(b3d_get_sound_range(sound), 1.0);
    for range in [1.0, 0.01, 100.0] {
        b3d_set_sound_range(sound, range);
        let channel = b3d_emit_sound(sound, source);
        for distance in [0.0, 0.5, 1.0, 2.0, 10.0, 300.0] {
            at(source, 0.0, 0.0, distance * range);
            assert_gains([1.0 / distance.max(1.0); 2]);
        }
        b3d_stop_channel(channel);
    }
}

#[test]
fn a_sound_is_on_its_side_of_the_oldest_camera_or_of_the_listener() {
    assert_eq!(b3d_get_listener(), Entity::WORLD);
    let (camera, _, head) = (b3d_create_camera(), b3d_create_camera(), at(b3d_create_pivot(), 4.0, 0.0, 0.0));
    b3d_emit_sound_at(hum(), [2.0, 0.0, 0.0]);
    let [on_right, ahead, on_left] =
        [0.95_f32, 0.0, -0.95].map(|pan| [1.0 - pan, 1.0 + pan].map(|power| power.sqrt() / 2.0));
    assert_gains(on_right);
    b3d_point_entity_at(camera, 2.0, 0.0, 0.0);
    assert_gains(ahead);
    b3d_point_entity_at(camera, 0.0, 0.0, -1.0);
    assert_gains(on_left);
    b3d_set_rotation(camera, 0.0, 0.0, 0.0);
    b3d_set_listener(head);
    assert_gains(on_left);
    b3d_free_entity(head);
    assert_gains(on_right);
    assert_eq!(b3d_get_listener(), camera);
}

#[test]
fn the_pitch_shifts_with_the_speeds_of_source_and_listener_at_any_frame_rate() {
    for (rate, factor) in [(30, 1.0), (144, 1.0), (60, 0.0), (60, 1.5)] {
        for (source_speed, listener_speed) in
            [(-30.0, 0.0), (100.0, 0.0), (0.0, 50.0), (20.0, 20.0), (-1.0, 0.0)]
        {
            b3d_end();
            b3d_set_frame_time(1.0 / rate as f32);
            b3d_set_doppler_factor(factor);
            // A body, whose steps do not keep time with the frames.
            let (camera, (source, body)) = (b3d_create_camera(), block(0.0, [1.0; 3], [0.0, 0.0, 100.0]));
            b3d_set_physics_body_mode(body, MODE_KINEMATIC);
            b3d_set_physics_body_velocity(body, 0.0, 0.0, source_speed);
            b3d_emit_sound(hum(), child_of(source));
            let fly = || b3d_move_entity(camera, 0.0, 0.0, listener_speed * b3d_delta_time());
            record_while(rate / 5, fly);
            let sound_speed = 343.0 / b3d_get_doppler_factor().max(1e-9);
            let expected = 440.0 * (sound_speed + listener_speed) / (sound_speed + source_speed);
            record_while(rate / 2, fly)[0]
                .chunks(2400)
                .for_each(|part| assert_within(pitch(part), expected, 0.2));
        }
    }
}

#[test]
fn a_teleport_shifts_nothing() {
    let source = at(b3d_create_pivot(), 0.0, 0.0, 5.0);
    b3d_emit_sound(hum(), source);
    record(6);
    at(source, 0.0, 0.0, 50.0);
    assert_within(pitch(&record(6)[0]), 440.0, 0.1);
}

#[test]
fn a_loop_stops_with_its_entity_and_another_sound_ends_where_that_was() {
    let (sound, source) = (hum(), at(b3d_create_pivot(), 0.0, 0.0, 4.0));
    let [looped, once] = [(); 2].map(|()| b3d_emit_sound(sound, source));
    b3d_set_channel_loop(once, false);
    b3d_free_entity(source);
    assert_gains([0.25; 2]);
    let flat = b3d_play_sound(sound);
    assert_eq!([looped, once, flat].map(b3d_channel_playing), [false, true, true]);
    b3d_clear_world();
    assert_eq!([once, flat].map(b3d_channel_playing), [false, true]);
}

#[test]
fn a_new_sound_that_travels_with_the_listener_has_its_own_pitch_from_the_start() {
    let (sound, camera) = (hum(), b3d_create_camera());
    let car = at(child_of(camera), 0.0, 0.0, 5.0);
    let drive = || b3d_move_entity(camera, 0.0, 0.0, 100.0 / 60.0);
    b3d_set_channel_volume(b3d_emit_sound(sound, car), 0.0);
    record_while(6, drive);
    b3d_emit_sound(sound, car);
    assert_within(pitch(&record_while(4, drive)[0]), 440.0, 0.1);
}
