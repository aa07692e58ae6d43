//! Volume, pitch, pan, loops, pauses, fades, groups, and a great many sounds at once.

use std::f32::consts::SQRT_2;

use b3d_api::*;

use super::signal::*;
use crate::support::*;

#[test]
fn a_tone_keeps_its_pitch_level_and_length_at_any_sample_rate() {
    b3d_record_sound(true);
    for rate in [4000, 22_050, 48_000, 384_000] {
        let sound = b3d_create_sound(&sine(440.0, 0.5, rate), 1, rate as i32);
        let channel = b3d_play_sound(sound);
        assert_eq!(b3d_get_sound_length(sound), 0.5);
        b3d_free_sound(sound);
        let [left, right] = record(29);
        assert!(b3d_channel_playing(channel) && left == right);
        assert_within(pitch(&left), 440.0, 0.1);
        assert_within(gain(&left), 1.0, 0.01);
        assert!(listen()[0].iter().all(|&sample| sample == 0.0) && !b3d_channel_playing(channel));
        b3d_set_channel_volume(channel, 0.5);
        assert_no_error();
    }
    b3d_stop_channel(Channel::NULL);
    assert_blames("channel");
}

#[test]
fn each_flip_records_one_frames_time_and_the_same_calls_give_the_same_samples() {
    let [first, second] = [(); 2].map(|()| {
        b3d_end();
        b3d_set_frame_time(1.0 / 144.0);
        b3d_set_time_scale(0.0);
        b3d_fade_channel(b3d_emit_sound_at(hum(), [3.0, 0.0, 1.0]), 2.0, 0.7);
        record(144)
    });
    assert!(first == second && first[0].len() == 48_000 && gain(&first[0]) > 0.05);
}

#[test]
fn pitch_and_pan_act_from_the_first_sample_and_can_be_changed() {
    let channel = b3d_play_sound(hum());
    b3d_set_channel_pan(channel, -1.0);
    assert_eq!(gain(&record(2)[1]), 0.0);
    for (pan, gains) in [(-1.0, [SQRT_2, 0.0]), (0.5, [0.5_f32.sqrt(), 1.5_f32.sqrt()]), (0.0, [1.0; 2])] {
        b3d_set_channel_pan(channel, pan);
        assert_gains(gains);
        assert_eq!(b3d_get_channel_pan(channel), pan);
    }
    for factor in [0.1, 1.5, 16.0] {
        b3d_set_channel_pitch(channel, factor);
        assert_within(pitch(&listen()[0]) / 440.0 / factor, 1.0, 1e-3);
        assert_eq!(b3d_get_channel_pitch(channel), factor);
    }
}

#[test]
fn the_volumes_of_a_channel_its_group_and_the_master_multiply() {
    let sound = hum();
    assert_eq!(b3d_get_sound_group(sound), GROUP_EFFECTS);
    b3d_set_sound_volume(sound, 0.5);
    b3d_set_sound_group(sound, 7);
    let channel = b3d_play_sound(sound);
    b3d_set_sound_group_volume(GROUP_EFFECTS, 0.0);
    assert_gains([b3d_get_sound_volume(sound); 2]);
    b3d_set_channel_volume(channel, 3.0);
    b3d_set_sound_group_volume(7, 0.2);
    b3d_set_master_volume(0.1);
    assert_gains([0.06; 2]);
    assert_eq!(
        [b3d_get_channel_volume(channel), b3d_get_sound_group_volume(7), b3d_get_master_volume()],
        [3.0, 0.2, 0.1]
    );
}

#[test]
fn a_loop_has_no_gap_and_plays_to_its_end_once_it_is_released() {
    let sound = hum();
    let channel = b3d_play_sound(sound);
    let [left, _] = record(150);
    assert_no_click(&left);
    assert_within(pitch(&left), 440.0, 0.01);
    assert!(b3d_get_sound_loop(sound) && b3d_get_channel_loop(channel));
    b3d_set_channel_loop(channel, false);
    assert_within(gain(&record(60)[0]), 0.5_f32.sqrt(), 0.01);
    assert!(!b3d_channel_playing(channel));
}

#[test]
fn pausing_stopping_and_seeking_do_not_click_and_a_pause_keeps_the_place() {
    let channel = b3d_play_sound(hum());
    let changes: [(&dyn Fn(), f32, f32); 7] = [
        (&|| (), 1.0, 7.0 / 60.0),
        (&|| b3d_set_channel_paused(channel, true), 0.0, 7.0 / 60.0),
        (&|| b3d_set_channel_paused(channel, !b3d_get_channel_paused(channel)), 1.0, 14.0 / 60.0),
        (&|| b3d_set_sound_group_paused(GROUP_EFFECTS, true), 0.0, 14.0 / 60.0),
        (
            &|| b3d_set_sound_group_paused(GROUP_EFFECTS, !b3d_get_sound_group_paused(GROUP_EFFECTS)),
            1.0,
            0.35,
        ),
        (&|| b3d_set_channel_position(channel, 2.5), 1.0, 0.5 + 7.0 / 60.0),
        (&|| b3d_stop_channel(channel), 0.0, 0.0),
    ];
    let mut all = Vec::new();
    for (change, level, position) in changes {
        change();
        let [left, _] = record(7);
        assert_within(gain(&left[800..]), level, 0.01);
        assert_within(b3d_get_channel_position(channel), position, 1e-4);
        all.extend(left);
    }
    assert_no_click(&all);
}

#[test]
fn a_fade_is_a_straight_line_and_a_fade_out_ends_the_channel() {
    let channel = b3d_play_sound(hum());
    b3d_set_channel_volume(channel, 0.0);
    b3d_fade_channel(channel, 1.0, 2.0);
    let [left, _] = record(150);
    for (seconds, level) in [(0.5, 0.25), (1.0, 0.5), (1.5, 0.75), (2.3, 1.0)] {
        assert_within(gain(&left[(48_000.0 * seconds) as usize - 1200..][..2400]), level, 0.01);
    }
    b3d_fade_out_channel(channel, 0.5);
    record(15);
    assert_within(b3d_get_channel_volume(channel), 0.5, 1e-3);
    record(16);
    assert!(!b3d_channel_playing(channel));
}

#[test]
fn a_thousand_impacts_in_a_frame_do_not_clip_and_the_level_comes_back() {
    let (music, impact) = (hum(), b3d_create_sound(&sine(1000.0, 0.2, 48_000), 1, 48_000));
    b3d_play_sound(music);
    for (count, volume) in [(1000, 4.0), (10_000, 100.0)] {
        b3d_set_sound_volume(impact, volume);
        (0..count).for_each(|_| _ = b3d_play_sound(impact));
        let [left, _] = record(12);
        let peak = left.iter().fold(0.0, |peak, sample| sample.abs().max(peak));
        // A sine that is turned down keeps its crest factor, and one that is clipped does not.
        assert!((0.9..1.0).contains(&peak), "{peak}");
        assert_within(AMPLITUDE * gain(&left) / peak, 1.0, 0.02);
        record(100);
        assert_gains([1.0; 2]);
    }
}

#[test]
fn the_loudest_are_heard_however_many_quiet_ones_came_first_or_later() {
    let (loud, quiet) = (hum(), b3d_create_sound(&[0.0; 48_000], 1, 48_000));
    b3d_set_sound_volume(quiet, 0.1);
    for sound in [[quiet; 200].as_slice(), &[loud], &[quiet; 200]].concat() {
        b3d_play_sound(sound);
        if sound == loud {
            record(1);
        }
    }
    assert_gains([1.0; 2]);
}

#[test]
fn bad_samples_are_refused() {
    for (samples, channels, rate, argument) in [
        (&[][..], 1, 8000, "samples"),
        (&[0.0; 3], 2, 8000, "samples"),
        (&[f32::NAN], 1, 8000, "samples"),
        (&[0.0; 3], 3, 8000, "channels"),
        (&[0.0], 1, 0, "rate"),
    ] {
        assert!(b3d_create_sound(samples, channels, rate).is_null());
        assert_blames(argument);
    }
}
