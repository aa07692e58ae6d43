//! The sub-step length, and the softness of the iterative solver's constraints.

use glam::Vec3;

use super::Softness;
use crate::base::step::StepContext;
use crate::base::tuning::{
    CONTACT_DAMPING, CONTACT_FREQUENCY, JOINT_DAMPING, JOINT_FREQUENCY, STATIC_CONTACT_DAMPING,
    STATIC_CONTACT_FREQUENCY, TARGET_SUBSTEPS,
};

/// The parameters that all bodies and constraints of a step share.
#[derive(Clone, Copy, Debug)]
pub(super) struct Timing {
    pub dt: f32,
    pub substeps: u32,
    /// h, the length of a sub-step (s).
    pub substep: f32,
    pub gravity: Vec3,
    pub bounce_threshold: f32,
    /// Of contacts between dynamic bodies.
    pub softness: Softness,
    /// Of contacts with a static body.
    pub static_softness: Softness,
    pub joint_softness: Softness,
    /// The time constant of a target drive, for small errors. It is the same whatever the body touches (s).
    pub target_time: f32,
}

impl Timing {
    pub fn new(step: &StepContext, substeps: u32) -> Self {
        let StepContext { dt, gravity, bounce_threshold, .. } = *step;
        let substep = dt / substeps as f32;
        Self {
            dt,
            substeps,
            substep,
            gravity,
            bounce_threshold,
            softness: Softness::new(CONTACT_FREQUENCY, CONTACT_DAMPING, substep),
            static_softness: Softness::new(STATIC_CONTACT_FREQUENCY, STATIC_CONTACT_DAMPING, substep),
            joint_softness: Softness::new(JOINT_FREQUENCY, JOINT_DAMPING, substep),
            target_time: TARGET_SUBSTEPS * (dt / step.substeps() as f32),
        }
    }
}
