//! The rows of a moving surface and of rolling resistance, which only some bundles have.
//!
//! A surface velocity s is subtracted from the slip of the [friction](super::friction) rows. Rolling resistance is three angular
//! rows along the world axes, with one limit on the length of their impulse:
//!
//! ```text
//! λ ← λ − m (ω_B − ω_A)      scaled down to |λ| ≤ arm Σ λᵢ
//! ```
//!
//! The effective mass m is one number, so that a torque at its limit is against the rotation, whatever the inertia tensors.

use super::jacobian::{AngularJacobian, BodyA, JacobianBuilder, VelocityPair};
use crate::base::simd::{Lanes, Wide, WideVec3};

/// As gathered from the contacts.
pub(super) struct WideSurface<L: Lanes> {
    pub velocity: WideVec3<L>,
    pub acceleration: WideVec3<L>,
    pub rolling_arm: Wide<L>,
    /// The torque of the last sub-step (N·m).
    pub rolling_torque: WideVec3<L>,
}

#[derive(Clone, Copy)]
pub(super) struct SurfaceRows<L: Lanes, A: BodyA<L>> {
    /// s in the middle of the last sub-step, along the two tangents (m/s).
    pub speeds: [Wide<L>; 2],
    /// What a sub-step adds to those.
    increments: [Wide<L>; 2],
    rolling_arm: Wide<L>,
    jacobians: [AngularJacobian<L, A>; 3],
    effective_mass: Wide<L>,
    pub impulse: WideVec3<L>,
}

impl<L: Lanes, A: BodyA<L>> SurfaceRows<L, A> {
    /// It also applies the warm start over a sub-step `h`.
    #[inline(always)]
    pub fn new(
        source: &WideSurface<L>,
        [u, v]: [WideVec3<L>; 2],
        builder: &JacobianBuilder<L, A>,
        pair: &mut VelocityPair<L, A>,
        h: f32,
    ) -> Self {
        let lanes = source.rolling_arm.lanes();
        let [x, y, z] = WideVec3::axes(lanes);
        let jacobians = [builder.about_axis(x), builder.about_axis(y), builder.about_axis(z)];
        // No eigenvalue of K is above its largest sum of a row (Gershgorin).
        let mut bound = lanes.splat(0.0);
        for row in &jacobians {
            let mut sum = lanes.splat(0.0);
            for column in &jacobians {
                sum += row.angular_inverse_mass(column).abs();
            }
            bound = bound.max(sum);
        }
        let increments = [source.acceleration.dot(u) * h, source.acceleration.dot(v) * h];
        let rows = Self {
            speeds: [
                source.velocity.dot(u) - increments[0] * 0.5,
                source.velocity.dot(v) - increments[1] * 0.5,
            ],
            increments,
            rolling_arm: source.rolling_arm,
            jacobians,
            effective_mass: bound.recip_above(lanes.splat(f32::MIN_POSITIVE)),
            impulse: source.rolling_torque * lanes.splat(h),
        };
        rows.apply(pair, rows.impulse);
        rows
    }

    /// Moves s on by a sub-step.
    #[inline(always)]
    pub fn advance(&mut self) {
        self.speeds = [self.speeds[0] + self.increments[0], self.speeds[1] + self.increments[1]];
    }

    #[inline(always)]
    pub fn resist_rolling(&mut self, pair: &mut VelocityPair<L, A>, normal_impulse: Wide<L>) {
        let [x, y, z] = &self.jacobians;
        let spin = WideVec3 { x: pair.angular(x), y: pair.angular(y), z: pair.angular(z) };
        let impulse = self.impulse - spin * self.effective_mass;
        let (length, limit) = (impulse.length(), self.rolling_arm * normal_impulse);
        let impulse = impulse
            * limit.above(length).select(limit.lanes().splat(1.0), limit * length.recip_above(limit * 0.0));
        self.apply(pair, impulse - self.impulse);
        self.impulse = impulse;
    }

    #[inline(always)]
    fn apply(&self, pair: &mut VelocityPair<L, A>, impulse: WideVec3<L>) {
        for (axis, jacobian) in self.jacobians.iter().enumerate() {
            pair.apply_angular(jacobian, impulse.along(axis));
        }
    }
}
