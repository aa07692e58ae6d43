//! Finding heaps that vibrate in place.
//!
//! Round shapes in a heap can rock on for ever, a little faster than the sleep speed. They go nowhere, so they may sleep.

use rustc_hash::FxHashMap;

use super::{Bodies, Body};
use crate::base::math::Pose;
use crate::base::portable::{MinMax, Rotation};
use crate::base::tuning::SLEEP_SPEED;

/// A heap that is slower than this may only be vibrating, if its bodies are up to 1 m across (m/s).
const JITTER_SPEED: f32 = 4.0 * SLEEP_SPEED;
/// Its poses are then sampled at this interval (s).
const JITTER_INTERVAL: f32 = 0.25;
/// A body is in the same place while it is nearer than its sleep speed would take it in this time (s).
const JITTER_RANGE: f32 = 0.4;
/// The same in an island of over [`HEAP_BODIES`], which one ball that creeps on a crate must not keep awake (s).
const HEAP_JITTER_RANGE: f32 = 2.0;
const HEAP_BODIES: usize = 16;
/// So is one of several that has rocked by less than this (rad).
const JITTER_ANGLE: f32 = 0.07;
/// The heap falls asleep when this many samples in a row have found every body in the same place.
const JITTER_SAMPLES: u32 = 16;

/// Samples of the poses of slow bodies.
#[derive(Clone, Debug, Default)]
pub(crate) struct Jitter {
    /// Since the last sample (s).
    pub time: f32,
    /// By body index: a pose, and for how many samples the body has stayed near it.
    pub anchors: FxHashMap<u32, (Pose, u32)>,
}

impl Jitter {
    /// Advances its clock. Returns whether a sample is due.
    pub fn is_due(&mut self, dt: f32) -> bool {
        self.time += dt;
        let is_due = self.time >= JITTER_INTERVAL;
        if is_due {
            self.time = 0.0;
        }
        is_due
    }

    /// Starts again for a body that was edited or removed.
    #[inline]
    pub fn forget(&mut self, body: u32) {
        if !self.anchors.is_empty() {
            self.anchors.remove(&body);
        }
    }
}

impl Bodies {
    /// Takes a sample of an island. Returns whether it has stayed in place for long enough to sleep.
    pub fn sample_jitter(&mut self, members: &[u32]) -> bool {
        if !members.iter().all(|&index| is_slow(&self.all[index])) {
            members.iter().for_each(|&index| self.jitter.forget(index));
            return false;
        }
        let mut stays = true;
        for &index in members {
            let body = &self.all[index];
            let (anchor, samples) = self.jitter.anchors.entry(index).or_insert((body.pose, 0));
            let chord = 2.0 * body.pose.rotation.compose(anchor.rotation.conjugate()).xyz().length();
            let distance =
                (chord * body.bounding_radius).fmax(body.pose.position.distance(anchor.position) as f32);
            if distance > range(body, members.len()) {
                (*anchor, *samples) = (body.pose, 0);
            }
            *samples += 1;
            stays &= *samples > JITTER_SAMPLES;
        }
        stays
    }
}

/// How far a body may move and still be in the same place, in an island of `count` bodies (m).
fn range(body: &Body, count: usize) -> f32 {
    // Large bodies rock further against each other. A lone one may be turning back on a slope.
    let rocking = if count > 1 { JITTER_ANGLE * body.bounding_radius } else { 0.0 };
    let time = if count > HEAP_BODIES { HEAP_JITTER_RANGE } else { JITTER_RANGE };
    rocking.fmax(time * body.sleep_speed())
}

fn is_slow(body: &Body) -> bool {
    let is_driven =
        body.loads.as_ref().is_some_and(|it| (it.constant_force, it.constant_torque) != Default::default());
    // Rocking speeds grow with the square root of the size.
    body.can_sleep
        && !is_driven
        && body.speed_bound() < JITTER_SPEED * (2.0 * body.bounding_radius).fmax(1.0).sqrt()
}
