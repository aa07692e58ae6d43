//! The constraint solver: soft contacts and joints in sub-steps, on every lane and thread.
//!
//! Collision runs once a step. In each sub-step bodies are accelerated, constraints push as damped
//! springs, bodies move, and a rigid pass takes back the speed that the springs added. This is Erin
//! Catto's "soft step". [`passes::sequence`] has the order.

mod bounce;
mod contact;
mod friction;
mod gather;
mod group;
mod gyroscope;
mod joint;
mod joint_passes;
mod motion;
mod normal;
mod passes;
mod rows;
mod schedule;
mod spans;
mod wide;

use std::f32::consts::TAU;

use glam::Vec3;

use crate::body::Bodies;
use crate::ccd::FastBodies;
use crate::colouring::Graph;
use crate::conditions::Conditions;
use crate::contacts::Contacts;
use crate::islands::{Islands, Pace};
use crate::joints::Joints;
use crate::limits::MAX_SPEED;
use crate::parallel::{Disjoint, Workers};
use crate::simd::SimdLevel;
use crate::tuning::{
    ANCHORED_CONTACT_DAMPING, ANCHORED_CONTACT_FREQUENCY, CHASE_SUBSTEPS, CONTACT_DAMPING, CONTACT_FREQUENCY,
    CONTACT_HARDENING, JOINT_DAMPING, JOINT_FREQUENCY, JOINT_HARDENING, LOADED_DAMPING, LOADED_JOINT_DAMPING,
    LOADED_JOINT_FREQUENCY, LOADED_SUBSTEPS, MAX_GIVE_SPEED, SLACK_TIME,
};
use group::Stores;
use schedule::Schedule;
use wide::{AnyWidth, NewSolver};

/// A damped spring, as the coefficients of one implicit sub-step. They hold for any mass.
#[derive(Clone, Copy, Debug)]
struct Spring {
    /// The share of an error that is closed in a second (1/s).
    rate: f32,
    /// The share of the rigid impulse that is applied.
    firmness: f32,
    /// It turns rigid rather than close faster than this (m/s).
    most_give: f32,
    inverse_substep: f32,
    /// An error beyond its threshold counts this many more times.
    hardening: f32,
}

impl Spring {
    /// `frequency` is in cycles a sub-step, so a spring stiffens as the sub-step shortens.
    fn new(frequency: f32, damping_ratio: f32, most_give: f32, substep: f32) -> Self {
        let angle = TAU * frequency;
        let response = angle * (2.0 * damping_ratio + angle);
        Self {
            rate: angle / (substep * (2.0 * damping_ratio + angle)),
            firmness: response / (1.0 + response),
            most_give,
            inverse_substep: substep.recip(),
            hardening: 0.0,
        }
    }
}

/// What is the same for every body of a group.
#[derive(Clone, Copy, Debug)]
struct Timing {
    dt: f32,
    substeps: u32,
    substep: f32,
    gravity: Vec3,
    bounce_threshold: f32,
    spring: Spring,
    anchored_spring: Spring,
    joint_spring: Spring,
    /// How many times stiffer that is than at the usual sub-steps.
    joint_stiffening: f32,
    /// How soon a body closes a small distance to its target (s).
    chase_time: f32,
    /// The share of a joint's slack that a step leaves.
    slack_left: f32,
}

impl Timing {
    fn new(conditions: &Conditions, pace: Pace) -> Self {
        let effort = if let Pace::Loaded(effort) = pace { effort } else { 0 };
        let Conditions { dt, gravity, bounce_threshold } = *conditions;
        let substeps = conditions.substeps() * pace.substep_factor();
        let substep = dt / substeps as f32;
        // Under a heavy body, giving way is what damps the landing.
        let most_give = if effort == 0 { MAX_GIVE_SPEED } else { MAX_SPEED };
        let [spring, anchored_spring] = match effort {
            0 => {
                [(CONTACT_FREQUENCY, CONTACT_DAMPING), (ANCHORED_CONTACT_FREQUENCY, ANCHORED_CONTACT_DAMPING)]
            }
            _ => [(CONTACT_FREQUENCY / LOADED_SUBSTEPS as f32, LOADED_DAMPING * f32::from(1u8 << effort)); 2],
        }
        .map(|(frequency, damping)| Spring::new(frequency, damping, most_give, substep));
        let (frequency, damping) = match effort {
            0 => (JOINT_FREQUENCY, JOINT_DAMPING),
            _ => (LOADED_JOINT_FREQUENCY, LOADED_JOINT_DAMPING),
        };
        let joint_spring = Spring::new(frequency, damping, most_give, substep);
        // Extra sub-steps are the better cure, for the islands that get them.
        let hardened = |spring: Spring, hardening: f32| Spring {
            hardening: if effort == 0 { hardening } else { 0.0 },
            ..spring
        };
        let quickening = frequency / JOINT_FREQUENCY * pace.substep_factor() as f32;
        Self {
            dt,
            substeps,
            substep,
            gravity,
            bounce_threshold,
            spring: hardened(spring, CONTACT_HARDENING),
            anchored_spring,
            joint_spring: hardened(joint_spring, JOINT_HARDENING),
            slack_left: 1.0 / (1.0 + dt / SLACK_TIME),
            joint_stiffening: quickening * quickening,
            chase_time: CHASE_SUBSTEPS * dt / conditions.substeps() as f32,
        }
    }
}

/// A schedule and working memory. It holds nothing that a later step depends on, so a clone starts afresh.
pub(crate) struct Solver {
    level: SimdLevel,
    wide: Box<dyn AnyWidth>,
    narrow: Box<dyn AnyWidth>,
    schedule: Schedule,
    /// The thread count that the schedule was made for, if it still holds.
    planned_for: Option<usize>,
}

impl Clone for Solver {
    fn clone(&self) -> Self {
        Self::new(self.level)
    }
}

impl Solver {
    pub fn new(level: SimdLevel) -> Self {
        let [wide, narrow] = [level, SimdLevel::Sse2].map(|level| level.dispatch(NewSolver));
        Self { level, wide, narrow, schedule: Schedule::default(), planned_for: None }
    }

    /// Sixteen lanes made of narrower instructions, to test that width on any x86-64 processor.
    #[cfg(test)]
    pub fn with_emulated_x16() -> Option<Self> {
        cfg_select! {
            target_arch = "x86_64" => {
                let lanes = crate::simd::X16(fearless_simd::Level::new().as_sse2()?);
                Some(Self { wide: crate::simd::WithLanes::with(NewSolver, lanes), ..Self::new(SimdLevel::Sse2) })
            }
            _ => None,
        }
    }

    pub fn level(&self) -> SimdLevel {
        self.level
    }

    /// Has the next plan start afresh, for other bodies.
    pub fn forget_plan(&mut self) {
        self.planned_for = None;
    }

    /// Orders the work, if the islands have `changed` or there is no order yet for these threads.
    pub fn plan(
        &mut self,
        changed: bool,
        islands: &Islands,
        (graph, joints): (&Graph, &Joints),
        workers: &Workers,
    ) {
        if changed || self.planned_for != Some(workers.count()) {
            self.schedule.plan(islands, graph, joints, self.wide.lanes(), workers.count());
            self.planned_for = Some(workers.count());
        }
    }

    /// Takes every awake dynamic body through the step, and tells `fast` of those that went far.
    /// [`Self::plan`] comes first.
    pub fn solve(
        &mut self,
        bodies: &mut Bodies,
        (contacts, joints): (&mut Contacts, &mut Joints),
        conditions: &Conditions,
        fast: &FastBodies,
        workers: &Workers,
    ) {
        let (bodies, contacts) =
            (Disjoint::new(bodies.all.slots_mut()), Disjoint::new(contacts.all.slots_mut()));
        let joints = Disjoint::new(joints.all.slots_mut());
        let stores = Stores { bodies, contacts, joints, schedule: &self.schedule, conditions, fast };
        self.wide.solve(stores, false, workers);
        self.narrow.solve(stores, true, workers);
    }
}
