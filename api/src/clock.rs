//! The length of a frame.

use std::time::Instant;

/// The length of a frame that has not been measured, in seconds.
const NOMINAL_FRAME: f32 = 1.0 / 60.0;
/// A longer frame, in seconds, is caused by a debugger or a loading screen, and is clamped so that the game does not
/// jump ahead.
pub(crate) const LONGEST_FRAME: f32 = 0.25;

#[derive(Default)]
pub(crate) struct FrameClock {
    pub fixed: Option<f32>,
    pub measured: Option<f32>,
    last_flip: Option<Instant>,
    /// Frames flipped so far.
    pub frames: u64,
    /// The game's time so far, in seconds.
    pub elapsed: f64,
}

impl FrameClock {
    /// The length of this frame, in seconds.
    pub fn delta(&self) -> f32 {
        self.fixed.or(self.measured).unwrap_or(NOMINAL_FRAME)
    }

    /// Starts the next frame. `now` is `None` without a window, where real time means nothing.
    pub fn flip(&mut self, now: Option<Instant>) {
        let elapsed = now.zip(self.last_flip).map(|(now, last)| now.duration_since(last));
        self.measured = elapsed.map(|elapsed| elapsed.as_secs_f32().min(LONGEST_FRAME));
        self.last_flip = now;
        self.frames += 1;
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    #[test]
    fn real_time_is_measured_between_flips_up_to_a_limit() {
        let (mut clock, start) = (FrameClock::default(), Instant::now());
        let mut delta_after = |millis| {
            clock.flip(Some(start + Duration::from_millis(millis)));
            clock.delta()
        };
        assert_eq!(
            [delta_after(0), delta_after(125), delta_after(60_000)],
            [NOMINAL_FRAME, 0.125, LONGEST_FRAME]
        );
    }
}
