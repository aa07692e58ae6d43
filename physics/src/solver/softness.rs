//! Soft constraints: a spring and damper, integrated implicitly, as coefficients of the impulse update.
//!
//! For an angular frequency ω, a damping ratio ζ and a sub-step h:
//!
//! ```text
//! bias rate    β = ω / (2ζ + ωh)
//! mass scale   s = ωh (2ζ + ωh) / (1 + ωh (2ζ + ωh))
//! update       λ ← s (λ − K⁻¹ (J v + β C))
//! ```
//!
//! The coefficients are those of Box2D's `b2MakeSoft`. Its impulse scale is 1 − s, so that is not stored.

use std::f32::consts::TAU;

/// The coefficients of a soft constraint. They do not depend on mass.
#[derive(Clone, Copy, Debug)]
pub(super) struct Softness {
    /// β: the bias velocity for each unit of position error (1/s).
    pub bias_rate: f32,
    /// s: the fraction of the rigid impulse that is applied.
    pub mass_scale: f32,
    pub inverse_substep: f32,
}

impl Softness {
    /// `frequency` is in cycles a sub-step, so a spring stiffens as the sub-step shortens.
    pub fn new(frequency: f32, damping_ratio: f32, substep: f32) -> Self {
        let omega_h = TAU * frequency;
        let response = omega_h * (2.0 * damping_ratio + omega_h);
        Self {
            bias_rate: omega_h / (substep * (2.0 * damping_ratio + omega_h)),
            mass_scale: response / (1.0 + response),
            inverse_substep: substep.recip(),
        }
    }
}
