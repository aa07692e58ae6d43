//! One member of a family on one engine: the parameters that were drawn, its runs, and its verdict.

use std::fmt::{self, Debug, Display};
use std::ops::RangeInclusive;
use std::time::{Duration, Instant};

use glam::{Quat, Vec3};

use super::families::Feature;
use super::record::{Frame, Record};
use crate::scenes::SceneDef;
use crate::scenes::engine::Build;
use crate::scenes::random::Random;

/// The least step rate of a run that serves as a reference (Hz).
const FINE_RATE: f32 = 2000.0;

/// A measured value, and its bound.
pub struct Check {
    what: &'static str,
    value: f32,
    bound: f32,
    is_upper_bound: bool,
}

impl Check {
    /// NaN fails.
    pub fn passed(&self) -> bool {
        if self.is_upper_bound { self.value <= self.bound } else { self.value >= self.bound }
    }
}

impl Display for Check {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let side = if self.is_upper_bound { "at most" } else { "at least" };
        write!(formatter, "{} {:.4} ({side} {})", self.what, self.value, self.bound)
    }
}

/// How a member is run.
#[derive(Clone, Copy)]
pub struct Setup {
    pub build: Build,
    pub features: &'static [Feature],
    /// Each step is taken as this many shorter ones. A high number shows what the engine converges to.
    pub divisions: u32,
    /// Prints each step, with the state of this body. An index past the end means the last.
    pub trace: Option<usize>,
}

impl Setup {
    /// For an engine that has every feature.
    pub fn new(build: Build) -> Self {
        Self { build, features: Feature::ALL, divisions: 1, trace: None }
    }

    /// Runs a scene on one thread. Also returns the time that the engine spent in its steps.
    fn run(self, scene: &SceneDef, is_over: impl Fn(&Frame) -> bool) -> (Record<'_>, Duration) {
        let mut engine = (self.build)(scene, 1);
        let mut record = Record::new(scene);
        let mut elapsed = Duration::ZERO;
        for step in 0..scene.steps {
            scene.prepare_step(&mut *engine, step);
            let start = Instant::now();
            (0..self.divisions).for_each(|_| engine.advance(scene.dt / self.divisions as f32));
            elapsed += start.elapsed();
            record.frames.push(engine.states());
            if let Some(body) = self.trace {
                println!("{}", record.describe_last(body.min(scene.bodies.len() - 1)));
            }
            if is_over(record.last()) {
                break;
            }
        }
        (record, elapsed)
    }
}

pub struct Trial {
    setup: Setup,
    random: Random,
    /// Each as its name and its value.
    pub parameters: Vec<String>,
    pub checks: Vec<Check>,
    /// The steps of its runs, apart from references, and the time that the engine spent in them.
    pub steps: u32,
    pub elapsed: Duration,
}

impl Trial {
    /// The family's name is part of the key, so that one seed does not give every family the same size.
    pub(super) fn new(family: &str, seed: u32, setup: Setup) -> Self {
        let random = Random::with_key(family.bytes().map(u32::from).chain([seed]));
        Self { setup, random, parameters: Vec::new(), checks: Vec::new(), steps: 0, elapsed: Duration::ZERO }
    }

    /// The checks that failed, or `None` if the member is right.
    pub fn failures(&self) -> Option<String> {
        assert!(!self.checks.is_empty(), "a member must measure something");
        let failed: Vec<_> =
            self.checks.iter().filter(|check| !check.passed()).map(Check::to_string).collect();
        (!failed.is_empty()).then(|| failed.join("; "))
    }

    pub(super) fn engine_has(&self, feature: Feature) -> bool {
        self.setup.features.contains(&feature)
    }

    pub(super) fn run<'a>(&mut self, scene: &'a SceneDef) -> Record<'a> {
        self.run_until(scene, |_| false)
    }

    /// Ends early, after the first frame that `is_over`.
    pub(super) fn run_until<'a>(
        &mut self,
        scene: &'a SceneDef,
        is_over: impl Fn(&Frame) -> bool,
    ) -> Record<'a> {
        let (record, elapsed) = self.setup.run(scene, is_over);
        self.steps += record.frames.len() as u32 - 1;
        self.elapsed += elapsed;
        record
    }

    /// A run to compare with, which is neither timed nor traced.
    pub(super) fn reference<'a>(&self, scene: &'a SceneDef, is_over: impl Fn(&Frame) -> bool) -> Record<'a> {
        Setup { trace: None, ..self.setup }.run(scene, is_over).0
    }

    /// The same at [`FINE_RATE`]. Its frames are at the times of an ordinary run's.
    pub(super) fn fine_reference<'a>(
        &self,
        scene: &'a SceneDef,
        is_over: impl Fn(&Frame) -> bool,
    ) -> Record<'a> {
        let divisions = (FINE_RATE * scene.dt).ceil() as u32;
        Setup { divisions, trace: None, ..self.setup }.run(scene, is_over).0
    }

    pub(super) fn at_most(&mut self, what: &'static str, value: f32, bound: f32) {
        self.checks.push(Check { what, value, bound, is_upper_bound: true });
    }

    pub(super) fn at_least(&mut self, what: &'static str, value: f32, bound: f32) {
        self.checks.push(Check { what, value, bound, is_upper_bound: false });
    }
}

/// Draws. Those that take a name are listed among the member's parameters.
impl Trial {
    pub(super) fn note<T: Debug>(&mut self, name: &str, value: T) -> T {
        self.parameters.push(format!("{name} {value:?}"));
        value
    }

    /// From 0 to 1.
    pub(super) fn fraction(&mut self) -> f32 {
        self.random.uniform() as f32
    }

    /// From `-most` to `most`.
    pub(super) fn either_way(&mut self, most: f32) -> f32 {
        most * (2.0 * self.fraction() - 1.0)
    }

    /// A horizontal vector no longer than `most`.
    pub(super) fn offset(&mut self, most: f32) -> Vec3 {
        self.random.jitter(f64::from(most) / 2f64.sqrt()).with_y(0.0)
    }

    pub(super) fn direction(&mut self) -> Vec3 {
        self.random.direction(1.0)
    }

    pub(super) fn rotation(&mut self) -> Quat {
        Quat::from_axis_angle(self.direction(), self.either_way(std::f32::consts::PI))
    }

    pub(super) fn uniform(&mut self, name: &str, range: RangeInclusive<f32>) -> f32 {
        let value = range.start() + (range.end() - range.start()) * self.fraction();
        self.note(name, value)
    }

    pub(super) fn log_uniform(&mut self, name: &str, range: RangeInclusive<f32>) -> f32 {
        let value = range.start() * (range.end() / range.start()).powf(self.fraction());
        self.note(name, value)
    }

    pub(super) fn count(&mut self, name: &str, range: RangeInclusive<usize>) -> usize {
        let value =
            range.start() + (self.random.uniform() * (range.end() - range.start() + 1) as f64) as usize;
        self.note(name, value)
    }

    /// Large counts are rare, which keeps a run of many members short.
    pub(super) fn skewed_count(&mut self, name: &str, range: RangeInclusive<usize>) -> usize {
        let [least, most] = [*range.start() as f32, *range.end() as f32];
        let value = least * (most / least).powf(self.fraction().powf(1.5));
        self.note(name, value.round() as usize)
    }

    pub(super) fn choose<T: Copy + Debug>(&mut self, name: &str, choices: &[T]) -> T {
        let value = choices[(self.random.uniform() * choices.len() as f64) as usize];
        self.note(name, value)
    }

    /// The full width of the member's typical body (m).
    pub(super) fn size(&mut self) -> f32 {
        self.log_uniform("size (m)", 0.005..=5.0)
    }

    pub(super) fn mass_ratio(&mut self) -> f32 {
        self.log_uniform("mass ratio", 1.0..=10_000.0)
    }

    /// An empty scene with a drawn step rate, which lasts at least `seconds`.
    pub(super) fn scene(&mut self, seconds: f32) -> SceneDef {
        let rate = self.count("steps a second", 30..=144) as f32;
        SceneDef { dt: 1.0 / rate, ..SceneDef::new((seconds * rate).ceil() as u32) }
    }
}
