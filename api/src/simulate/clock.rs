//! How many fixed steps fall within a frame, and how far it runs past the last.

/// The most seconds that one frame simulates. Past this the game slows down: catching up would make
/// the next frame longer still.
const LONGEST_CATCH_UP: f64 = 0.125;
/// A step that is this near to due, in steps, is due. A sixtieth of a second is not exact in binary.
const ROUNDING: f64 = 1e-4;

/// How a frame lies across the steps. Lengths are in steps.
#[derive(Clone, Copy)]
pub(crate) struct Span {
    /// How many steps end within the frame.
    pub steps: u32,
    /// How much of the first had passed before the frame.
    before: f64,
    /// How far the frame runs on past the end of the last.
    after: f64,
}

impl Span {
    /// A manual step, which is a frame to itself.
    pub const ONE_STEP: Self = Self { steps: 1, before: 0.0, after: 0.0 };

    /// How much of a step lies within the frame. They count from 0, and step `steps` is the unfinished one.
    pub fn share(self, step: u32) -> f32 {
        let end = if step < self.steps { 1.0 } else { self.after };
        (if step == 0 { end - self.before } else { end }) as f32
    }

    /// How much of the frame has passed at the end of a step, up to 1.
    pub fn progress(self, step: u32) -> f64 {
        (f64::from(step + 1) - self.before) / (f64::from(self.steps) - self.before + self.after)
    }
}

/// What has happened to the step clock in this frame.
#[derive(Clone, Copy, Default)]
struct Frame {
    /// The frame's time has gone into automatic steps.
    spent: bool,
    /// The program has asked how many steps are due.
    asked: bool,
    manual_steps: u32,
    /// The program has gone back to a snapshot, so any steps beyond those that are due are a replay.
    replays: bool,
}

#[derive(Clone, Copy)]
pub(crate) struct StepClock {
    pub hertz: f32,
    pub automatic: bool,
    /// The part of a step that earlier frames have left over.
    carry: f64,
    /// Whether the latest steps were the ones due. If not, `carry` says nothing about what to draw.
    in_time: bool,
    frame: Frame,
}

impl Default for StepClock {
    fn default() -> Self {
        Self { hertz: 60.0, automatic: true, carry: 0.0, in_time: false, frame: Frame::default() }
    }
}

impl StepClock {
    /// A clock with the same settings, on which no time has passed.
    pub fn restarted(self) -> Self {
        Self { hertz: self.hertz, automatic: self.automatic, ..Self::default() }
    }

    /// Goes back to the rate of a saved clock and, under auto-step, to its place between two steps. A program
    /// that runs the steps itself keeps its real time, however often it rolls back.
    pub fn restore(&mut self, saved: &Self) {
        (self.hertz, self.frame.replays) = (saved.hertz, !self.automatic);
        if self.automatic && saved.automatic {
            (self.carry, self.in_time) = (saved.carry, saved.in_time);
        }
    }

    /// The steps that fall in a frame of `delta` seconds, and the part of a step that is left.
    fn divide(&self, delta: f32) -> (u32, f64) {
        let hertz = f64::from(self.hertz);
        let steps = self.carry + f64::from(delta) * hertz;
        let whole = (steps + ROUNDING).floor();
        (whole.min((LONGEST_CATCH_UP * hertz).ceil()) as u32, steps - whole)
    }

    fn awaits_manual_steps(&self) -> bool {
        !self.automatic && !self.frame.spent
    }

    /// Lets a frame's time pass, and gives the steps to run, unless the program runs them itself.
    pub fn advance(&mut self, delta: f32) -> Option<Span> {
        if !self.automatic {
            return None;
        }
        let (steps, carry) = self.divide(delta);
        let [before, after] = [self.carry, carry].map(|part| if part < ROUNDING { 0.0 } else { part });
        (self.carry, self.frame.spent) = (carry, true);
        self.in_time |= steps > 0;
        Some(Span { steps, before, after })
    }

    /// How many steps the program should run in this frame.
    pub fn steps_due(&mut self, delta: f32) -> u32 {
        self.frame.asked = true;
        if self.awaits_manual_steps() { self.divide(delta).0 } else { 0 }
    }

    pub fn count_manual_step(&mut self) {
        self.frame.manual_steps = self.frame.manual_steps.saturating_add(1);
        self.in_time &= self.frame.replays;
    }

    /// `carry` and `in_time` as they will be when this frame ends.
    fn settled(&self, delta: f32) -> (f64, bool) {
        if !self.awaits_manual_steps() {
            return (self.carry, self.in_time);
        }
        let ((due, carry), Frame { asked, manual_steps, replays, .. }) = (self.divide(delta), self.frame);
        let took_those_due = asked && (manual_steps == due || replays && manual_steps > due);
        (carry, if due == 0 { self.in_time } else { took_those_due })
    }

    /// How far to draw bodies from the step before the last (0) to the last (1).
    pub fn blend(&self, delta: f32) -> f32 {
        let (carry, in_time) = self.settled(delta);
        if in_time { carry.clamp(0.0, 1.0) as f32 } else { 1.0 }
    }

    pub fn end_frame(&mut self, delta: f32) {
        (self.carry, self.in_time) = self.settled(delta);
        self.frame = Frame::default();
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
                (0..frame_rate).map(|_| clock.advance(1.0 / frame_rate as f32).unwrap().steps).sum();
            assert_eq!(steps, 60, "at {frame_rate} frames a second");
        }
    }

    #[test]
    fn a_long_frame_is_capped_and_leaves_no_debt() {
        let mut clock = StepClock::default();
        assert_eq!([10.0, 1.0 / 60.0].map(|delta| clock.advance(delta).unwrap().steps), [8, 1]);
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
