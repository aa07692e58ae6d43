//! What is constant throughout a step.

use std::f32::consts::TAU;

use glam::Vec3;

use crate::base::parallel::Workers;
use crate::base::tuning::{CONTACT_FREQUENCY, MIN_SUBSTEP_RATE, MIN_SUBSTEPS};

/// The parameters of a step, and the threads that run it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct StepContext<'a> {
    /// The length of the step (s).
    pub dt: f32,
    pub gravity: Vec3,
    /// The closing speed below which restitution is ignored (m/s).
    pub bounce_threshold: f32,
    pub workers: &'a Workers,
}

impl StepContext<'_> {
    /// The number of sub-steps.
    pub fn substeps(&self) -> u32 {
        // Without the 0.25, rounding could give a step of 1/60 s five sub-steps.
        MIN_SUBSTEPS.max((self.dt * MIN_SUBSTEP_RATE - 0.25).ceil() as u32)
    }

    /// 1/ω² of a soft contact: its penetration divided by the acceleration that its force gives its bodies (s²).
    pub fn contact_compliance(&self) -> f32 {
        let period = self.dt / (self.substeps() as f32 * TAU * CONTACT_FREQUENCY);
        period * period
    }
}
