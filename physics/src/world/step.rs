//! A step: the only place that knows the order of the stages.

use std::time::{Duration, Instant};

use super::World;
use crate::error::{Result, within};
use crate::limits::{MAX_STEP, MIN_STEP};
use crate::sleep::Sleep;
use crate::solver::Timing;

/// What a world holds now, and where the time of its last step went.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Stats {
    /// All bodies.
    pub bodies: usize,
    /// The dynamic bodies that are not asleep.
    pub awake_bodies: usize,
    /// The pairs of bodies that touch, or are within 2 cm of it.
    pub contacts: usize,
    /// The whole step.
    pub step: Duration,
    /// Finding new pairs.
    pub broad_phase: Duration,
    /// Updating their manifolds.
    pub narrow_phase: Duration,
    /// Finding islands and ordering the work.
    pub islands: Duration,
    /// The sub-steps.
    pub solver: Duration,
    /// Updating bounds, and sleep.
    pub finish: Duration,
}

impl World {
    /// Advances the world by `dt` seconds. Keep it the same from step to step; 0 changes nothing.
    ///
    /// # Errors
    /// If `dt` is neither 0 nor from [`MIN_STEP`] to [`MAX_STEP`].
    pub fn step(&mut self, dt: f32) -> Result<()> {
        if dt == 0.0 {
            return Ok(());
        }
        within("the step", dt, MIN_STEP..=MAX_STEP)?;
        let (start, mut stats) = (Instant::now(), Stats::default());
        self.bodies.begin_step();

        stats.broad_phase = timed(|| self.find_pairs());
        stats.narrow_phase = timed(|| self.update_contacts());
        stats.islands =
            timed(|| self.solver.plan(&mut self.islands, &self.bodies, &mut self.graph, &self.workers));
        stats.solver = timed(|| self.solve(dt));
        stats.finish = timed(|| self.finish(dt));

        self.last_step = Stats { step: start.elapsed(), ..stats };
        Ok(())
    }

    /// Counts and timings.
    pub fn stats(&self) -> Stats {
        Stats {
            bodies: self.bodies.all.len(),
            awake_bodies: self.bodies.awake.len(),
            contacts: self.contacts.touching_count(),
            ..self.last_step
        }
    }

    fn find_pairs(&mut self) {
        for &pair in self.broad_phase.new_pairs(&self.bodies, &self.workers) {
            self.contacts.add(pair, &self.bodies);
        }
    }

    fn update_contacts(&mut self) {
        self.contacts.update(&self.bodies, &self.broad_phase, &self.workers);
        while let Some((a, b)) =
            self.contacts.next_to_wake(&self.bodies, &mut self.broad_phase, &mut self.graph)
        {
            self.sleep().wake(a);
            self.sleep().wake(b);
        }
    }

    fn solve(&mut self, dt: f32) {
        let timing = Timing::new(dt, self.gravity, self.bounce_threshold);
        self.solver.solve(&mut self.bodies, &mut self.contacts, &timing, &self.workers);
    }

    fn finish(&mut self, dt: f32) {
        self.broad_phase.follow(&mut self.bodies, &self.workers);
        let Self { bodies, contacts, graph, .. } = self;
        Sleep { bodies, contacts, graph }.settle(&self.islands, dt);
    }
}

fn timed(stage: impl FnOnce()) -> Duration {
    let start = Instant::now();
    stage();
    start.elapsed()
}
