//! The length of a headset's frames, and the step rate that suits it.

use crate::clock::LONGEST_FRAME;

/// A frame has several steps if one would be slower than this (Hz). A runtime halves its rate for a game that cannot keep up.
const MIN_STEP_RATE: f32 = 59.0;
/// A smaller relative change of the headset's rate is jitter.
const RATE_TOLERANCE: f32 = 0.015;
/// The periods that are believed (s).
const PERIODS: [f32; 2] = [0.001, LONGEST_FRAME];

#[derive(Clone, Copy, Default)]
pub(crate) struct FrameTiming {
    /// A whole number of steps.
    pub seconds: f32,
    /// In hertz.
    pub step_rate: f32,
}

impl FrameTiming {
    /// For a frame that is `elapsed` after the last, on a headset that now has this `period` (s).
    pub fn next(self, period: f32, elapsed: f32) -> Self {
        let period = period.clamp(PERIODS[0], PERIODS[1]);
        let steps = (MIN_STEP_RATE * period).ceil();
        let is_steady = (steps / period / self.step_rate - 1.0).abs() < RATE_TOLERANCE;
        let step_rate = if is_steady { self.step_rate } else { (steps / period).round() };
        let frames = (elapsed.min(LONGEST_FRAME) / period).round().max(1.0);
        Self { seconds: frames * steps / step_rate, step_rate }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_step_keeps_its_rate_through_jitter_missed_frames_and_half_rate() {
        let mut timing = FrameTiming::default();
        let frames = [
            (90.0, 1.0, 90.0, 1.0),
            (89.4, 1.02, 90.0, 1.0),
            (90.0, 3.0, 90.0, 3.0),
            (45.0, 1.0, 90.0, 2.0),
            (72.0, 1.0, 72.0, 1.0),
            (144.0, 0.1, 144.0, 1.0),
            (60.0, 500.0, 60.0, 15.0),
        ];
        for (hertz, periods, step_rate, steps) in frames {
            timing = timing.next(1.0 / hertz, periods / hertz);
            assert_eq!((timing.step_rate, timing.seconds), (step_rate, steps / step_rate));
        }
    }
}
