//! Restitution, as passes after the last sub-step.
//!
//! The sub-steps stop a body at the surface for the rest of the step. These passes estimate the time of impact, and
//! solve for both the velocity and the displacement that the body would have at the end of the step, so a bounce
//! loses neither energy nor time. For an approach speed u, a closing acceleration a and a coefficient e:
//!
//! ```text
//! impact speed   w = √(u² + 2 a C₀)
//! time left      τ = dt − 2 C₀ / (u + w)
//! targets        J v ≥ e w − a (τ − h / 2)      J Δx ≥ (e w − a τ / 2) τ − C₀
//! ```
//!
//! The island's other points are solved too, constrained not to penetrate further, so supports transmit the impulse.

use super::Timing;
use super::contact::ContactBundle;
use super::jacobian::{BodyA, VelocityPair};
use super::normal::NormalSolver;
use crate::base::simd::{Lanes, Wide};
use crate::base::tuning::RESTITUTION_ITERATIONS;
use crate::geometry::MAX_POINTS;

/// A lower bound on J v, or on J Δx, for each point of a manifold, and the impulses accumulated to reach it.
#[derive(Clone, Copy)]
pub(super) struct NormalTarget<L: Lanes> {
    minimum: [Wide<L>; MAX_POINTS],
    impulses: [Wide<L>; MAX_POINTS],
}

#[derive(Clone, Copy)]
pub(super) struct RestitutionTargets<L: Lanes> {
    pub velocity: NormalTarget<L>,
    pub displacement: NormalTarget<L>,
}

/// The motion of a pair over the step.
pub(super) struct StepMotion<L: Lanes, A: BodyA<L>> {
    pub initial: VelocityPair<L, A>,
    /// What gravity and forces add to the velocity in a sub-step.
    pub velocity_change: VelocityPair<L, A>,
    pub velocity: VelocityPair<L, A>,
    pub displacement: VelocityPair<L, A>,
}

impl<L: Lanes> RestitutionTargets<L> {
    pub fn empty(lanes: L) -> Self {
        let target = NormalTarget {
            minimum: [lanes.splat(0.0); MAX_POINTS],
            impulses: [lanes.splat(0.0); MAX_POINTS],
        };
        Self { velocity: target, displacement: target }
    }

    /// Computes the targets. If any point bounces, it returns the normal impulse that is still needed to stop those
    /// that do. An impact at the very end of the step has had only part of its friction.
    #[inline(always)]
    pub fn prepare<A: BodyA<L>>(
        &mut self,
        bundle: &ContactBundle<L, A>,
        motion: &StepMotion<L, A>,
        restitution: Wide<L>,
        timing: &Timing,
    ) -> Option<Wide<L>> {
        let lanes = restitution.lanes();
        let h = timing.substep;
        let zero = lanes.splat(0.0);
        let dt = lanes.splat(timing.dt);
        let closing_acceleration = -(motion.velocity_change.linear().dot(bundle.normal.direction) / h);
        let elastic = restitution.above(zero) & bundle.total_impulse.above(zero);
        let mut any = false;
        let mut compression = zero;
        for (i, point) in bundle.points[..bundle.count].iter().enumerate() {
            let current_speed =
                NormalSolver::new(&bundle.normal, &motion.velocity).speed(&motion.velocity, &point.jacobian);
            let moved = NormalSolver::new(&bundle.normal, &motion.displacement)
                .speed(&motion.displacement, &point.jacobian);
            let initial =
                NormalSolver::new(&bundle.normal, &motion.initial).speed(&motion.initial, &point.jacobian);

            // Semi-implicit Euler follows the parabola whose initial speed is half a sub-step ahead of the stored
            // one.
            let approach_speed = closing_acceleration * (0.5 * h) - initial;
            // Penetration counts as an earlier impact only to the depth that one step at this speed can cause.
            let separation = bundle.initial_separations[i].max(-(approach_speed * dt));
            let impact_speed =
                (approach_speed * approach_speed + closing_acceleration * separation * 2.0).max(zero).sqrt();
            let time_of_impact = (separation + separation)
                / (approach_speed + impact_speed).max(lanes.splat(f32::MIN_POSITIVE));
            let collided =
                (-initial).above(lanes.splat(timing.bounce_threshold)) & (dt + h).above(time_of_impact);
            let bounces = elastic & collided & point.effective_mass.above(zero);
            any |= bounces.any();
            compression = compression.max(bounces.select(-(current_speed * point.effective_mass), zero));

            let rebound = impact_speed * restitution;
            let time_left = (dt - time_of_impact).max(zero);
            let speed = rebound - closing_acceleration * (time_left - 0.5 * h);
            let displacement = (rebound - closing_acceleration * time_left * 0.5) * time_left - separation;
            let clearance = bundle.initial_separations[i] + moved;
            self.velocity.minimum[i] = bounces.select(speed, current_speed.min(-(clearance.max(zero) / dt)));
            self.displacement.minimum[i] =
                bounces.select(displacement, moved.min(-bundle.initial_separations[i]));
            self.velocity.impulses[i] = zero;
            self.displacement.impulses[i] = zero;
        }
        any.then_some(compression)
    }
}

impl<L: Lanes> NormalTarget<L> {
    /// Solves for the bounds, and returns the change in the sum of the impulses.
    #[inline(always)]
    pub fn solve<A: BodyA<L>>(
        &mut self,
        bundle: &ContactBundle<L, A>,
        pair: &mut VelocityPair<L, A>,
    ) -> Wide<L> {
        let zero = bundle.total_impulse.lanes().splat(0.0);
        let mut normals = NormalSolver::new(&bundle.normal, pair);
        for _ in 0..RESTITUTION_ITERATIONS {
            for (i, point) in bundle.points[..bundle.count].iter().enumerate() {
                let impulse = self.impulses[i]
                    + point.effective_mass * (self.minimum[i] - normals.speed(pair, &point.jacobian));
                normals.set(pair, &point.jacobian, &mut self.impulses[i], impulse.max(zero));
            }
        }
        normals.finish(pair, &bundle.normal)
    }
}
