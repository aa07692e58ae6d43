//! The stiffness of a cluster's rows, which follows from its whole load and not from the bodies at each row.
//!
//! A rigid row is a spring and damper, λ = −ρ (u + β C), of stiffness ρ β / h. A little compliance shares the load
//! evenly among redundant rows, and bounds it where they conflict.

use super::bodies::ClusterBody;
use super::row::{LIMIT_TOLERANCE, Tolerance};
use super::system::{Jacobian, ManifoldLaw};
use crate::base::portable::MinMax;
use crate::base::tuning::STANDARD_GRAVITY;
use crate::base::tuning::{CONTACT_STRAIN, JOINT_STRAIN};

/// A rigid row's gain is at least this many times the cluster's mass, so one solve leaves 0.25% of an impact.
pub(super) const MIN_GAIN: f64 = 400.0;
/// A manifold's gain starts at this many times the mass of its lighter body.
const UNLOADED_GAIN: f64 = 10.0;
/// It stops rising at this many times the cluster's load, which bounds the force between rows that conflict.
const MAX_OVERLOAD: f64 = 10.0;
/// The most that one row may raise the matrix above the identity, which leaves five digits of an `f64`.
const MAX_CONDITION: f64 = 1e11;
/// An error in a speed is negligible if it moves a body by this fraction of its bounding radius in a sub-step.
const TOLERANCE: f64 = 1e-6;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct ClusterScale {
    /// h (s).
    pub substep: f64,
    /// See [`Riding::lead_time`](crate::contacts::modify::Riding::lead_time).
    pub lead_time: f32,
    /// Of all its bodies and riders (kg).
    pub mass: f64,
    /// An estimate of the largest force that a row must carry (N).
    pub load: f64,
    /// The distance from its first body to its furthest point (m).
    pub radius: f64,
    /// Of its fastest body or rider, at the start of the step (m/s).
    pub speed: f64,
}

impl ClusterScale {
    /// Counts a mass, with the acceleration that forces give it. A weightless one counts as under standard gravity.
    pub fn add_mass(&mut self, mass: f64, acceleration: f64) {
        self.mass += mass;
        self.load += mass * acceleration.fmax(STANDARD_GRAVITY.into());
    }

    /// ρ for a joint's row that removes the fraction `correction` of its error in a sub-step.
    pub fn joint_gain(&self, size: f32, correction: f64) -> f64 {
        self.rigid_gain(self.gain_per_impulse(JOINT_STRAIN, size, correction))
    }

    /// The gains of a manifold, likewise. `mass` is that of its lighter body.
    pub fn manifold_law(&self, size: f32, correction: f64, mass: f64) -> ManifoldLaw {
        let gain_per_impulse = self.gain_per_impulse(CONTACT_STRAIN, size, correction);
        let max_gain = conditioned(self.rigid_gain(MAX_OVERLOAD * gain_per_impulse), UNLOADED_GAIN / mass);
        let gain = (UNLOADED_GAIN * mass).fmin(max_gain);
        ManifoldLaw { gain, max_gain, gain_per_impulse, ..ManifoldLaw::default() }
    }

    /// ρ / λ for a row that its impulse deflects by the fraction `strain` of `size`.
    fn gain_per_impulse(&self, strain: f64, size: f32, correction: f64) -> f64 {
        self.substep / (correction * strain * f64::from(size))
    }

    /// ρ for a row that carries the whole load.
    fn rigid_gain(&self, gain_per_impulse: f64) -> f64 {
        (self.load * self.substep * gain_per_impulse).fmax(MIN_GAIN * self.mass)
    }

    /// The factor from the gain of a linear row to that of an angular one (m²).
    pub fn leverage(&self) -> f64 {
        self.radius * self.radius
    }

    /// For a constraint between two bodies, which may be the same.
    pub fn tolerance(&self, [a, b]: [&ClusterBody; 2]) -> Tolerance {
        let speed = TOLERANCE * f64::from(a.bounding_radius.fmin(b.bounding_radius)) / self.substep;
        // With a very short sub-step, that speed could be more than gravity adds.
        let fall = f64::from(STANDARD_GRAVITY) * self.substep;
        Tolerance {
            speed,
            impulse: speed.fmin(1e-3 * fall) * a.mass.fmin(b.mass),
            limit_fraction: LIMIT_TOLERANCE,
        }
    }
}

/// J M⁻¹ Jᵀ.
#[inline]
pub(super) fn inverse_mass([a, b]: &Jacobian) -> f64 {
    (*a * *a + *b * *b).sum()
}

/// Limits a gain to what the factorisation can resolve, for a row of this J M⁻¹ Jᵀ.
#[inline]
pub(super) fn conditioned(gain: f64, inverse_mass: f64) -> f64 {
    if gain * inverse_mass > MAX_CONDITION { MAX_CONDITION / inverse_mass } else { gain }
}
