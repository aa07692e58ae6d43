//! The friction kernel: Coulomb friction for one manifold in each lane.
//!
//! Friction acts once for a manifold, at the weighted centre of its points, which is at r_A and r_B from the centres of
//! mass. There are two tangent rows, solved as a block, and a twist row about the normal n. They constrain only
//! velocity (dC/dt = J v = 0, with no bias), and are solved in the relax pass, twist first.
//!
//! ```text
//! tangent Jacobians   J = [−t, −r_A × t, t, r_B × t]   for t = t₁, t₂
//!                     K = J M⁻¹ Jᵀ                     2 × 2
//!                     λ ← λ − K⁻¹ J v                  scaled down to |λ| ≤ μ Σ λᵢ
//! twist Jacobian      J = [0, −n, 0, n]
//!                     λ ← λ − J v / K                  clamped to |λ| ≤ μ Σ λᵢ dᵢ
//! ```
//!
//! λᵢ is the normal impulse of point i, and dᵢ its distance from the centre.

use super::contact::WideManifold;
use super::jacobian::{AngularJacobian, BodyA, InverseMasses, JacobianBuilder, VelocityPair};
use crate::base::simd::{Lanes, Wide, WideVec3};
use crate::geometry::MAX_POINTS;

/// The two tangent rows and the twist row of a manifold.
#[derive(Clone, Copy)]
pub(super) struct Friction<L: Lanes, A: BodyA<L>> {
    coefficient: Wide<L>,
    pub tangents: [WideVec3<L>; 2],
    jacobians: [AngularJacobian<L, A>; 2],
    /// K⁻¹ of the tangent rows: the two diagonal elements, then the off-diagonal one.
    effective_mass: [Wide<L>; 3],
    impulses: [Wide<L>; 2],
    twist_jacobian: AngularJacobian<L, A>,
    twist_effective_mass: Wide<L>,
    twist_impulse: Wide<L>,
    /// dᵢ: each point's distance from the centre, which is its lever arm against twist (m).
    pub twist_radii: [Wide<L>; MAX_POINTS],
}

impl<L: Lanes, A: BodyA<L>> Friction<L, A> {
    pub fn empty(lanes: L) -> Self {
        let zero = lanes.splat(0.0);
        let jacobian = AngularJacobian::empty(lanes);
        Self {
            coefficient: zero,
            tangents: [WideVec3::zero(lanes); 2],
            jacobians: [jacobian; 2],
            effective_mass: [zero; 3],
            impulses: [zero; 2],
            twist_jacobian: jacobian,
            twist_effective_mass: zero,
            twist_impulse: zero,
            twist_radii: [zero; MAX_POINTS],
        }
    }

    /// The last sub-step's impulse in world axes, and its twist impulse.
    #[inline(always)]
    pub fn impulses(&self) -> (WideVec3<L>, Wide<L>) {
        (self.along_tangents(self.impulses), self.twist_impulse)
    }

    /// Computes the Jacobians and effective masses, and applies the angular part of the warm start. Returns the
    /// linear part, which the caller applies with its own.
    #[inline(always)]
    pub fn prepare(
        &mut self,
        source: &WideManifold<L>,
        builder: &JacobianBuilder<L, A>,
        centre: WideVec3<L>,
        pair: &mut VelocityPair<L, A>,
        h: f32,
    ) -> WideVec3<L> {
        let one = source.count.lanes().splat(1.0);
        self.coefficient = source.friction;
        self.tangents = source.normal.tangents();
        for i in 0..2 {
            self.jacobians[i] = builder.at_point(centre, self.tangents[i]);
            self.impulses[i] = source.forces.friction.dot(self.tangents[i]) * h;
            pair.apply_angular(&self.jacobians[i], self.impulses[i]);
        }
        let [u, v] = &self.jacobians;
        let [along_u, along_v] = self.tangents;
        let (uu, vv) = (
            builder.linear_inverse_mass(along_u, along_u) + u.angular_inverse_mass(u),
            builder.linear_inverse_mass(along_v, along_v) + v.angular_inverse_mass(v),
        );
        let uv = builder.linear_inverse_mass(along_u, along_v) + u.angular_inverse_mass(v);
        // K is divided by its trace before it is inverted, so that the determinant stays in range at any mass. The
        // 1e-5 keeps it invertible where an axis lock leaves only one direction to slide in.
        let inverse_trace = (uu + vv).recip_above(builder.min_inverse_mass());
        let uu = uu * inverse_trace + 1e-5;
        let vv = vv * inverse_trace + 1e-5;
        let uv = uv * inverse_trace;
        let scale = inverse_trace / (uu * vv - uv * uv);
        self.effective_mass = [vv * scale, uu * scale, -(uv * scale)];

        self.twist_jacobian = builder.about_axis(source.normal);
        self.twist_effective_mass = self
            .twist_jacobian
            .angular_inverse_mass(&self.twist_jacobian)
            .recip_above(one * f32::MIN_POSITIVE);
        self.twist_impulse = source.forces.twist * h;
        pair.apply_angular(&self.twist_jacobian, self.twist_impulse);
        self.along_tangents(self.impulses)
    }

    #[inline(always)]
    pub fn solve(
        &mut self,
        pair: &mut VelocityPair<L, A>,
        inverse_masses: &InverseMasses<L>,
        normal_impulse: Wide<L>,
        normal_moment: Wide<L>,
        surface_speeds: Option<&[Wide<L>; 2]>,
    ) {
        let limit = self.coefficient * normal_moment;
        let twist = (self.twist_impulse - self.twist_effective_mass * pair.angular(&self.twist_jacobian))
            .min(limit)
            .max(-limit);
        pair.apply_angular(&self.twist_jacobian, twist - std::mem::replace(&mut self.twist_impulse, twist));
        self.solve_tangents(
            pair,
            inverse_masses,
            normal_impulse,
            normal_impulse.lanes().splat(1.0),
            surface_speeds,
        );
    }

    /// `weight` is 1, or 0 for a lane whose slip is to be left.
    #[inline(always)]
    pub fn solve_tangents(
        &mut self,
        pair: &mut VelocityPair<L, A>,
        inverse_masses: &InverseMasses<L>,
        normal_impulse: Wide<L>,
        weight: Wide<L>,
        surface_speeds: Option<&[Wide<L>; 2]>,
    ) {
        let linear = pair.linear();
        let mut slip_u = linear.dot(self.tangents[0]) + pair.angular(&self.jacobians[0]);
        let mut slip_v = linear.dot(self.tangents[1]) + pair.angular(&self.jacobians[1]);
        if let Some(speeds) = surface_speeds {
            slip_u -= speeds[0];
            slip_v -= speeds[1];
        }
        let (slip_u, slip_v) = (slip_u * weight, slip_v * weight);
        let u = self.impulses[0] - (self.effective_mass[0] * slip_u + self.effective_mass[2] * slip_v);
        let v = self.impulses[1] - (self.effective_mass[1] * slip_v + self.effective_mass[2] * slip_u);

        // A circular friction cone, so that friction is isotropic.
        let limit = self.coefficient * normal_impulse;
        let length = (u * u + v * v).sqrt();
        let fraction = length.above(limit).select(limit / length, normal_impulse.lanes().splat(1.0));
        let change = [u * fraction - self.impulses[0], v * fraction - self.impulses[1]];
        self.impulses = [u * fraction, v * fraction];
        pair.apply_angular(&self.jacobians[0], change[0]);
        pair.apply_angular(&self.jacobians[1], change[1]);
        pair.apply_linear(self.along_tangents(change), inverse_masses);
    }

    #[inline(always)]
    fn along_tangents(&self, [u, v]: [Wide<L>; 2]) -> WideVec3<L> {
        self.tangents[0] * u + self.tangents[1] * v
    }
}
