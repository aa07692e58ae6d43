//! Sound in real time, through ALSA, whose default device is made to write to a file.

use std::fs;

use b3d_api::*;

use super::files::in_every_format;
use super::signal::*;
use crate::support::*;

/// Runs a test with no device until it [plugs one in](plug_in), and returns its warnings.
fn with_alsa(name: &str, test: impl FnOnce()) -> Option<usize> {
    let settings = write(&format!("sounds/{name}.conf"), "");
    _ = fs::remove_file(settings.with_extension("raw"));
    let variables = [("ALSA_CONFIG_PATH", settings.to_str().unwrap())];
    let stderr = isolated_as(std::any::type_name_of_val(&test), &variables, || {
        test();
        b3d_end();
        assert_no_error();
    })?;
    assert!(stderr.lines().all(|line| line.contains("there is no sound device")), "{stderr}");
    Some(stderr.lines().count())
}

/// A device that fails after this many seconds.
fn plug_in(name: &str, seconds: u32) {
    let path = scratch(&format!("sounds/{name}.conf"));
    let sink = format!("|head -c {} >>'{}'", seconds * 48_000 * 8, path.with_extension("raw").display());
    // ALSA reads its settings again when they are another file.
    let settings =
        format!("pcm.default {{ type file slave.pcm {{ type null }} format raw file \"{sink}\" }}");
    fs::rename(write(&format!("sounds/{name}.new"), settings), path).unwrap();
}

fn heard(name: &str) -> [Vec<f32>; 2] {
    let bytes = fs::read(scratch(&format!("sounds/{name}.raw"))).unwrap_or_default();
    split(&Vec::from_iter(bytes.as_chunks().0.iter().map(|&bytes| f32::from_ne_bytes(bytes))))
}

/// Of each 50 ms that is not silent. A busy machine may starve a stream now and then, which this passes over.
fn median(samples: &[f32], measure: fn(&[f32]) -> f32) -> f32 {
    let mut values = Vec::from_iter(samples.chunks_exact(2400).filter(|part| gain(part) > 0.2).map(measure));
    values.sort_by(f32::total_cmp);
    values[values.len() / 2]
}

#[test]
fn a_device_gets_streamed_music_of_every_format_as_it_seeks_and_loops() {
    let warnings = with_alsa("streamed", || {
        plug_in("streamed", 1000);
        for path in in_every_format("streamed", 44_100) {
            let (start, channel) = (heard("streamed")[0].len(), b3d_play_sound(b3d_load_music(path)));
            b3d_set_channel_position(channel, 0.8);
            b3d_set_channel_loop(channel, true);
            b3d_set_channel_volume(channel, 0.5);
            run_until(|| (0.1..0.7).contains(&b3d_get_channel_position(channel)));
            b3d_set_channel_loop(channel, false);
            run_until(|| !b3d_channel_playing(channel));
            for (side, hertz) in heard("streamed").iter().zip([440.0, 660.0]) {
                assert_within(median(&side[start..], pitch), hertz, 0.2);
                assert_within(median(&side[start..], gain), 0.5, 0.015);
            }
        }
        assert!(b3d_has_sound_device());
    });
    assert!(warnings.is_none_or(|count| count == 0));
}

#[test]
fn with_no_device_sounds_take_their_time_after_one_warning_and_one_may_come_and_go() {
    let warnings = with_alsa("absent", || {
        let short = b3d_play_sound(b3d_create_sound(&sine(440.0, 0.2, 8000), 1, 8000));
        b3d_play_sound(hum());
        b3d_record_sound(false);
        run_until(|| !b3d_channel_playing(short));
        assert!(!b3d_has_sound_device());
        plug_in("absent", 1);
        for is_there in [true, false, true] {
            run_until(|| b3d_has_sound_device() == is_there);
        }
        run_until(|| heard("absent")[0].len() > 72_000);
        assert_within(median(&heard("absent")[0][48_000..], pitch), 440.0, 0.1);
    });
    assert!(warnings.is_none_or(|count| count == 1));
}

#[test]
fn a_stream_whose_loop_is_released_near_its_end_does_not_go_round_again() {
    with_alsa("released", || {
        plug_in("released", 1000);
        // At this rate, a stream reads four seconds ahead.
        let music = b3d_load_music(write("sounds/released.wav", wav(&sine(440.0, 3.0, 4000), 1, 4000)));
        let channel = b3d_play_sound(music);
        b3d_set_channel_loop(channel, true);
        run_until(|| (0.2..2.0).contains(&b3d_get_channel_position(channel)));
        b3d_set_channel_loop(channel, false);
        run_until(|| !b3d_channel_playing(channel));
        run_until(|| heard("released")[0].iter().rev().take(24_000).all(|&sample| sample == 0.0));
        let sounding = heard("released")[0].chunks(480).filter(|part| gain(part) > 0.5).count();
        assert_within(sounding as f32 / 100.0, 3.0, 0.1);
    });
}

#[test]
fn a_stream_whose_file_has_gone_ends_with_an_error() {
    isolated(&[], || {
        let path = write("sounds/gone stream.wav", wav(&sine(440.0, 0.2, 8000), 1, 8000));
        let channel = b3d_play_sound(b3d_load_music(&path));
        b3d_set_channel_loop(channel, true);
        run_until(b3d_has_sound_device);
        fs::remove_file(path).unwrap();
        run_until(|| !b3d_channel_playing(channel));
        frame();
        assert_error("gone stream.wav");
    });
}
