//! The fixed-step accumulator: how many steps fall within a frame, and what time is left over.

/// The most real seconds that one frame simulates. Past this the game slows down: catching up would make
/// the next frame longer still.
const MAX_SIMULATED_SECONDS: f64 = 0.125;
/// A step that is this fraction of a step short of due counts as due. A sixtieth of a second is not exact in binary.
const ROUNDING: f64 = 1e-4;

/// The steps that a frame overlaps. Times are in steps.
#[derive(Clone, Copy)]
pub(crate) struct FrameSteps {
    /// How many steps end within the frame.
    pub count: u32,
    /// How much of the first had passed before the frame.
    before: f64,
    /// How far the frame runs on past the end of the last.
    after: f64,
}

impl FrameSteps {
    /// A manual step, which counts as a whole frame.
    pub const ONE_STEP: Self = Self { count: 1, before: 0.0, after: 0.0 };

    /// The fraction of a step that lies within the frame. Steps are numbered from 0, and step `count` is the
    /// unfinished one.
    pub fn fraction_in_frame(self, step: u32) -> f32 {
        let end = if step < self.count { 1.0 } else { self.after };
        (if step == 0 { end - self.before } else { end }) as f32
    }

    /// The length of the frame, in steps.
    pub fn length(self) -> f64 {
        f64::from(self.count) - self.before + self.after
    }

    /// The fraction of the frame that has passed at the end of a step, up to 1.
    pub fn progress(self, step: u32) -> f64 {
        (f64::from(step + 1) - self.before) / self.length()
    }
}

/// What has happened to the step clock in this frame.
#[derive(Clone, Copy, Default)]
struct FrameActivity {
    /// The frame's time has gone into automatic steps.
    auto_stepped: bool,
    /// The program has asked how many steps are due.
    asked: bool,
    manual_steps: u32,
    /// The program has restored a snapshot, so any steps beyond those that are due are a replay.
    replays: bool,
}

#[derive(Clone, Copy)]
pub(crate) struct StepClock {
    pub hertz: f32,
    /// Whether the program has set that, and so a headset does not.
    pub is_rate_chosen: bool,
    pub automatic: bool,
    /// The seconds of the game in each real one.
    pub time_scale: f32,
    /// The fraction of a step that earlier frames have left over.
    accumulator: f64,
    /// Whether the latest steps were the ones due. If not, `accumulator` says nothing about what to draw.
    is_real_time: bool,
    /// Whether each frame ends with a step, so that nothing need be interpolated.
    pub is_in_phase: bool,
    frame: FrameActivity,
}

impl Default for StepClock {
    fn default() -> Self {
        Self {
            hertz: 60.0,
            automatic: true,
            is_rate_chosen: false,
            is_in_phase: false,
            time_scale: 1.0,
            accumulator: 0.0,
            is_real_time: false,
            frame: FrameActivity::default(),
        }
    }
}

impl StepClock {
    /// A clock with the same settings, on which no time has passed.
    pub fn restarted(self) -> Self {
        Self {
            hertz: self.hertz,
            is_rate_chosen: self.is_rate_chosen,
            is_in_phase: self.is_in_phase,
            automatic: self.automatic,
            time_scale: self.time_scale,
            ..Self::default()
        }
    }

    /// Restores the rate of a saved clock and, under auto-step, its time scale and accumulator. A program
    /// that runs the steps itself keeps its real time, however often it rolls back.
    pub fn restore(&mut self, saved: &Self) {
        self.hertz = saved.hertz;
        self.frame.replays = !self.automatic;
        if self.automatic && saved.automatic {
            self.time_scale = saved.time_scale;
            self.accumulator = saved.accumulator;
            self.is_real_time = saved.is_real_time;
        }
    }

    /// The steps that fall in a frame of `delta` seconds, and the fraction of a step that is left.
    fn steps_and_remainder(&self, delta: f32) -> (u32, f64) {
        let hertz = f64::from(self.hertz);
        let steps = self.accumulator + f64::from(delta) * hertz;
        let whole = (steps + ROUNDING).floor();
        let most = MAX_SIMULATED_SECONDS * f64::from(self.time_scale.max(1.0));
        (whole.min((most * hertz).ceil()) as u32, steps - whole)
    }

    fn awaits_manual_steps(&self) -> bool {
        !self.automatic && !self.frame.auto_stepped
    }

    /// Advances by a frame, and returns the steps to run, unless the program runs them itself.
    pub fn advance(&mut self, delta: f32) -> Option<FrameSteps> {
        if !self.automatic {
            return None;
        }
        let (steps, accumulator) = self.steps_and_remainder(delta);
        let [before, after] =
            [self.accumulator, accumulator].map(|part| if part < ROUNDING { 0.0 } else { part });
        self.accumulator = accumulator;
        self.frame.auto_stepped = true;
        self.is_real_time |= steps > 0;
        Some(FrameSteps { count: steps, before, after })
    }

    /// How many steps the program should run in this frame.
    pub fn steps_due(&mut self, delta: f32) -> u32 {
        self.frame.asked = true;
        if self.awaits_manual_steps() { self.steps_and_remainder(delta).0 } else { 0 }
    }

    pub fn count_manual_step(&mut self) {
        self.frame.manual_steps = self.frame.manual_steps.saturating_add(1);
        self.is_real_time &= self.frame.replays;
    }

    /// `accumulator` and `is_real_time` as they will be when this frame ends.
    fn at_frame_end(&self, delta: f32) -> (f64, bool) {
        if !self.awaits_manual_steps() {
            return (self.accumulator, self.is_real_time);
        }
        let (due, accumulator) = self.steps_and_remainder(delta);
        let FrameActivity { asked, manual_steps, replays, .. } = self.frame;
        let took_those_due = asked && (manual_steps == due || replays && manual_steps > due);
        (accumulator, if due == 0 { self.is_real_time } else { took_those_due })
    }

    /// The interpolation fraction for drawing bodies, from the step before the last (0) to the last (1).
    pub fn blend(&self, delta: f32) -> f32 {
        let (accumulator, is_real_time) = self.at_frame_end(delta);
        self.blend_of(accumulator, is_real_time)
    }

    /// The fraction that was last drawn, until this frame's steps are run. From then on it is [`Self::blend`] or 1.
    pub fn last_blend(&self) -> f32 {
        self.blend_of(self.accumulator, self.is_real_time)
    }

    fn blend_of(&self, accumulator: f64, is_real_time: bool) -> f32 {
        if is_real_time && !(self.is_in_phase && accumulator < ROUNDING) {
            accumulator.clamp(0.0, 1.0) as f32
        } else {
            1.0
        }
    }

    /// For a frame that lasts a whole number of steps at this rate.
    #[cfg(feature = "vr")]
    pub fn follow_display(&mut self, hertz: f32) {
        if !self.is_rate_chosen {
            self.hertz = hertz;
        }
        self.is_in_phase = self.hertz == hertz && self.time_scale.fract() == 0.0;
        if self.is_in_phase {
            self.accumulator = 0.0;
        }
    }

    pub fn end_frame(&mut self, delta: f32) {
        (self.accumulator, self.is_real_time) = self.at_frame_end(delta);
        self.frame = FrameActivity::default();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_second_holds_the_same_steps_at_any_frame_rate() {
        for frame_rate in [10, 24, 30, 50, 60, 75, 144, 240, 1000] {
            let mut clock = StepClock::default();
            let steps: u32 =
                (0..frame_rate).map(|_| clock.advance(1.0 / frame_rate as f32).unwrap().count).sum();
            assert_eq!(steps, 60, "at {frame_rate} frames a second");
        }
    }

    #[test]
    fn a_long_frame_is_capped_and_leaves_no_debt() {
        let mut clock = StepClock::default();
        assert_eq!([10.0, 1.0 / 60.0].map(|delta| clock.advance(delta).unwrap().count), [8, 1]);
    }

    #[test]
    fn a_paused_manual_clock_draws_the_last_step_without_trembling() {
        let (mut clock, delta) = (StepClock { automatic: false, ..StepClock::default() }, 1.0 / 144.0);
        for _ in 0..10 {
            (0..clock.steps_due(delta)).for_each(|_| clock.count_manual_step());
            clock.end_frame(delta);
        }
        assert!(clock.blend(delta) < 1.0);
        for frame in 0..20 {
            clock.steps_due(delta);
            assert!(frame < 3 || clock.blend(delta) == 1.0);
            clock.end_frame(delta);
        }
    }
}
