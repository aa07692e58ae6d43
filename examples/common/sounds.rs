//! Sounds that are made in code.

use std::f32::consts::TAU;

use b3d_api::*;

/// In Hz.
const RATE: f32 = 22_050.0;
/// A sound rises from silence in this time, so that it does not click (s).
const ATTACK: f32 = 0.003;

/// A sound of one channel. `sample` takes each time in turn, in seconds.
pub fn synthesize(seconds: f32, sample: impl FnMut(f32) -> f32) -> Sound {
    let times = (0..(seconds * RATE) as u32).map(|index| index as f32 / RATE);
    b3d_create_sound(&Vec::from_iter(times.map(sample)), 1, RATE as i32)
}

/// The level of something that is struck at time 0, and has died away after `length`.
fn envelope(time: f32, length: f32) -> f32 {
    (time / ATTACK).clamp(0.0, 1.0) * (1.0 - time / length).max(0.0).powi(3)
}

/// A soft note, in semitones from the A at 440 Hz.
fn note(semitones: f32, time: f32, length: f32) -> f32 {
    let phase = TAU * 440.0 * (semitones / 12.0).exp2() * time;
    envelope(time, length) * (phase.sin() + 0.25 * (2.0 * phase).sin())
}

/// White noise through a low-pass filter, at about the same level for any cut-off (Hz).
fn noise() -> impl FnMut(f32) -> f32 {
    let (mut random, mut level) = (fastrand::Rng::with_seed(1), 0.0);
    move |cutoff| {
        let share = 1.0 - (-TAU * cutoff / RATE).exp();
        level += share * (2.0 * random.f32() - 1.0) / share.sqrt() - share * level;
        level
    }
}

/// Notes that follow each other at an `interval` (s), in semitones from the A at 440 Hz.
pub fn chime(notes: &[f32], interval: f32) -> Sound {
    let length = 5.0 * interval;
    synthesize(interval * notes.len() as f32 + length, |time| {
        let ringing =
            notes.iter().zip(0..).map(|(&pitch, place)| note(pitch, time - interval * place as f32, length));
        0.25 * ringing.sum::<f32>()
    })
}

/// A tone that glides from one frequency to another (Hz), as for a jump or a laser.
pub fn sweep(from: f32, to: f32, seconds: f32) -> Sound {
    let mut phase = 0.0;
    synthesize(seconds, |time| {
        phase += TAU * from * (to / from).powf(time / seconds) / RATE;
        0.3 * envelope(time, seconds) * (phase.sin() + 0.2 * (3.0 * phase).sin())
    })
}

/// Noise that grows duller from a cut-off (Hz) as it dies away, as for a shot, a splash or an explosion.
pub fn burst(cutoff: f32, seconds: f32) -> Sound {
    let mut noise = noise();
    synthesize(seconds, |time| 0.7 * envelope(time, seconds) * noise(cutoff * 0.1_f32.powf(time / seconds)))
}

/// Struck metal, with the overtones of a free bar.
pub fn clang(hertz: f32, seconds: f32) -> Sound {
    let partial =
        |ratio: f32, time: f32| envelope(time, seconds / ratio) * (TAU * hertz * ratio * time).sin() / ratio;
    synthesize(seconds, |time| 0.35 * (partial(1.0, time) + partial(2.76, time) + partial(5.4, time)))
}

/// Steady noise that loops, as for wind or a rocket. Its channels start silent.
pub fn roar(cutoff: f32) -> Sound {
    let mut noise = noise();
    let sound = synthesize(2.0, |_| 0.4 * noise(cutoff));
    b3d_set_sound_loop(sound, true);
    b3d_set_sound_volume(sound, 0.0);
    sound
}

/// Music that loops: each chord in turn, as an arpeggio over its lowest note.
pub fn tune(chords: &[[f32; 4]]) -> Sound {
    const BEAT: f32 = 0.25;
    const PATTERN: [usize; 8] = [0, 1, 2, 3, 2, 1, 2, 1];
    let (bar, beats) = (BEAT * PATTERN.len() as f32, PATTERN.len() * chords.len());
    let sound = synthesize(BEAT * beats as f32, |time| {
        let ringing = (0..3).map(|age| {
            let beat = ((time / BEAT) as usize + beats - age) % beats;
            let pitch = chords[beat / PATTERN.len()][PATTERN[beat % PATTERN.len()]];
            note(pitch, time % BEAT + BEAT * age as f32, 3.0 * BEAT)
        });
        let bass = note(chords[(time / bar) as usize % chords.len()][0] - 12.0, time % bar, bar);
        0.12 * (ringing.sum::<f32>() + bass)
    });
    b3d_set_sound_loop(sound, true);
    b3d_set_sound_group(sound, GROUP_MUSIC);
    sound
}
