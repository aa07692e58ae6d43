//! Making tones, and measuring them.

use std::f64::consts::TAU;

use b3d_api::*;

use crate::support::assert_within;

/// Of a [`sine`]: low enough for a few at once to stay under the limiter.
pub const AMPLITUDE: f32 = 0.25;

pub fn sine(hertz: f32, seconds: f32, rate: u32) -> Vec<f32> {
    let sample =
        |index: u32| AMPLITUDE * (TAU * f64::from(hertz) * f64::from(index) / f64::from(rate)).sin() as f32;
    (0..(seconds * rate as f32).round() as u32).map(sample).collect()
}

/// A file of 16 bits a sample.
pub fn wav(samples: &[f32], channels: u16, rate: u32) -> Vec<u8> {
    let data = Vec::from_iter(samples.iter().flat_map(|sample| ((32767.0 * sample) as i16).to_le_bytes()));
    let (length, frame) = (data.len() as u32, 2 * u32::from(channels));
    let format =
        [16, 1 | u32::from(channels) << 16, rate, rate * frame, frame | 16 << 16].map(u32::to_le_bytes);
    [
        b"RIFF",
        &(36 + length).to_le_bytes()[..],
        b"WAVEfmt ",
        format.as_flattened(),
        b"data",
        &length.to_le_bytes(),
        &data,
    ]
    .concat()
}

/// Starts to record, and makes a second of 440 Hz that loops. Its rate is not that of the mix.
pub fn hum() -> Sound {
    b3d_record_sound(true);
    let sound = b3d_create_sound(&sine(440.0, 1.0, 44_100), 1, 44_100);
    b3d_set_sound_loop(sound, true);
    sound
}

/// The left and the right of interleaved samples.
pub fn split(samples: &[f32]) -> [Vec<f32>; 2] {
    [0, 1].map(|side| samples.iter().skip(side).step_by(2).copied().collect())
}

/// Both sides of some frames, before each of which `change` is called.
pub fn record_while(frames: usize, mut change: impl FnMut()) -> [Vec<f32>; 2] {
    b3d_take_recorded_sound();
    for _ in 0..frames {
        change();
        b3d_render_world();
        b3d_flip();
    }
    split(&b3d_take_recorded_sound())
}

pub fn record(frames: usize) -> [Vec<f32>; 2] {
    record_while(frames, || ())
}

/// A tenth of a second, once the latest changes have settled.
pub fn listen() -> [Vec<f32>; 2] {
    record(3);
    record(6)
}

/// The gain that gives a [`sine`] this power.
pub fn gain(samples: &[f32]) -> f32 {
    (2.0 * samples.iter().map(|sample| sample * sample).sum::<f32>() / samples.len() as f32).sqrt()
        / AMPLITUDE
}

/// In hertz, from the rising zero crossings.
pub fn pitch(samples: &[f32]) -> f32 {
    let rises = samples.windows(2).zip(0..).filter(|(pair, _)| pair[0] < 0.0 && pair[1] >= 0.0);
    let times = Vec::from_iter(rises.map(|(pair, index)| index as f32 + pair[0] / (pair[0] - pair[1])));
    48_000.0 * (times.len() - 1) as f32 / (times[times.len() - 1] - times[0])
}

/// The gains of both sides of what is heard now, within 1%.
#[track_caller]
pub fn assert_gains(expected: [f32; 2]) {
    for (side, expected) in listen().iter().zip(expected) {
        assert_within(gain(side), expected, 0.01 * expected + 1e-6);
    }
}

/// No step is steeper than a [`sine`] of 440 Hz can be.
#[track_caller]
pub fn assert_no_click(samples: &[f32]) {
    let steepest = samples.windows(2).map(|pair| (pair[1] - pair[0]).abs()).fold(0.0, f32::max);
    assert_within(steepest, 0.0, 1.15 * AMPLITUDE * TAU as f32 * 440.0 / 48_000.0);
}
