//! The contact kernel: non-penetration constraints, with one manifold in each lane.
//!
//! For a point at r_A and r_B from the centres of mass, and the normal n from A to B:
//!
//! ```text
//! Jacobian                 J = [−n, −r_A × n, n, r_B × n]     constant over the step
//! separation               C = C₀ + J Δx ≥ 0                  Δx is the displacement so far
//! inverse effective mass   K = J M⁻¹ Jᵀ
//!
//! solve, C > 0             λ ← max(0, λ − (J v + C / h) / K)
//! solve, C ≤ 0             λ ← max(0, s (λ − (J v + b) / K), λ − (J v + v_max) / K)
//! relax                    λ ← max(0, λ − (J v + max(C, 0) / h) / K)
//! ```
//!
//! The mass scale s and the bias rate β are in [`Softness`], and v_max is [`MAX_CLOSING_SPEED`]. The bias b is β C,
//! limited to [`MAX_DEPENETRATION_SPEED`]. The solve counts a point within [`TOUCHING_SEPARATION`] as touching.
//!
//! A lane with fewer points than others is padded with rows of zero effective mass, which apply no impulse.
//! A disabled manifold has no points.

use super::Softness;
use super::friction::Friction;
use super::jacobian::{AngularJacobian, BodyA, JacobianBuilder, VelocityPair};
use super::normal::{NormalSolver, SharedNormal};
use super::surface::{SurfaceRows, WideSurface};
use crate::base::simd::{Lanes, Wide, WideMat3, WideVec3};
use crate::base::tuning::{
    MANIFOLD_TOLERANCE, MAX_CLOSING_SPEED, MAX_DEPENETRATION_SPEED, MAX_MANIFOLD_ITERATIONS, MIN_COMPLIANCE,
    MIN_FRICTION_WEIGHT, SLOP, SLOP_FRACTION, SOFT_RADIUS, SPECULATIVE_GAP, TOUCHING_SEPARATION,
};
use crate::geometry::MAX_POINTS;

/// A manifold in each lane, as gathered from the contacts.
pub(super) struct WideManifold<L: Lanes> {
    pub normal: WideVec3<L>,
    pub count: Wide<L>,
    /// The most points in any lane.
    pub max_count: usize,
    /// In B's axes, each with its separation.
    pub points: [(WideVec3<L>, Wide<L>); MAX_POINTS],
    pub rotation_b: WideMat3<L>,
    pub friction: Wide<L>,
    pub restitution: Wide<L>,
    pub inner_radius: Wide<L>,
    pub forces: ManifoldForces<L>,
}

/// The forces of the last sub-step, for warm starting.
pub(super) struct ManifoldForces<L: Lanes> {
    pub normal: [Wide<L>; MAX_POINTS],
    pub friction: WideVec3<L>,
    pub twist: Wide<L>,
}

/// The constraint of one contact point.
#[derive(Clone, Copy)]
#[repr(C)]
pub(super) struct ContactRow<L: Lanes, A: BodyA<L>> {
    pub jacobian: AngularJacobian<L, A>,
    /// 1 / K (kg).
    pub effective_mass: Wide<L>,
    /// C (m).
    separation: Wide<L>,
    /// λ, the accumulated impulse of this sub-step (N·s).
    impulse: Wide<L>,
}

#[derive(Clone)]
#[repr(C)] // The fields that every pass reads come first.
pub(super) struct ContactBundle<L: Lanes, A: BodyA<L>> {
    pub a: L::Indices,
    pub b: L::Indices,
    pub count: usize,
    /// Whether `surface` holds for this step. Otherwise it is only kept for its memory.
    has_surface: bool,
    surface: Option<Box<SurfaceRows<L, A>>>,
    pub normal: SharedNormal<L>,
    /// The factor on 1 − s. Between dynamic bodies it is in proportion to the number of points, so that a heap of balls
    /// is as stiff as one of boxes. With a static body it is below 1 for small bodies.
    compliance: Wide<L>,
    pub points: [ContactRow<L, A>; MAX_POINTS],
    /// C₀, each point's separation at the start of the step (m).
    pub initial_separations: [Wide<L>; MAX_POINTS],
    /// The sum of the normal impulses so far in this step (N·s).
    pub total_impulse: Wide<L>,
    friction: Friction<L, A>,
}

impl<L: Lanes, A: BodyA<L>> ContactBundle<L, A> {
    pub fn empty(lanes: L) -> Self {
        let zero = lanes.splat(0.0);
        let jacobian = AngularJacobian::empty(lanes);
        let vector = WideVec3::zero(lanes);
        Self {
            a: Default::default(),
            b: Default::default(),
            count: 0,
            has_surface: false,
            surface: None,
            normal: SharedNormal { direction: vector, inverse_mass: zero, inverse_masses: [vector; 2] },
            compliance: zero,
            points: [ContactRow { jacobian, effective_mass: zero, separation: zero, impulse: zero };
                MAX_POINTS],
            initial_separations: [zero; MAX_POINTS],
            total_impulse: zero,
            friction: Friction::empty(lanes),
        }
    }

    /// Computes the Jacobians and effective masses, and warm-starts with the last step's forces over a sub-step `h`.
    #[inline(always)]
    pub fn prepare(
        &mut self,
        source: &WideManifold<L>,
        builder: &JacobianBuilder<L, A>,
        pair: &mut VelocityPair<L, A>,
        h: f32,
    ) {
        let lanes = source.count.lanes();
        let normal = source.normal;
        let zero = lanes.splat(0.0);
        let one = lanes.splat(1.0);
        let inverse_mass = builder.linear_inverse_mass(normal, normal);
        let min_inverse_mass = builder.min_inverse_mass();
        self.normal =
            SharedNormal { direction: normal, inverse_mass, inverse_masses: builder.inverse_masses() };
        self.count = source.max_count;
        self.has_surface = false;
        self.total_impulse = zero;
        self.compliance = if A::IS_STATIC {
            (source.inner_radius * SOFT_RADIUS.recip()).clamp(lanes.splat(MIN_COMPLIANCE), one)
        } else {
            source.count * (MAX_POINTS as f32).recip()
        };

        let mut arms = [WideVec3::zero(lanes); MAX_POINTS];
        let mut centre = WideVec3::zero(lanes);
        let mut weights = zero;
        let mut impulse_sum = zero;
        let is_loaded =
            source.forces.normal[..self.count].iter().fold(zero, |sum, &force| sum + force).above(zero);
        let inverse_slop = (source.inner_radius * SLOP_FRACTION).min(lanes.splat(SLOP)).recip_above(zero);
        for (i, point) in self.points[..self.count].iter_mut().enumerate() {
            let present = source.count.above(lanes.splat(i as f32));
            let (local, separation) = source.points[i];
            arms[i] = source.rotation_b.times(local);
            let jacobian = builder.at_point(arms[i], normal);
            let effective_mass = present.select(
                (inverse_mass + jacobian.angular_inverse_mass(&jacobian)).recip_above(min_inverse_mass),
                zero,
            );
            *point =
                ContactRow { jacobian, effective_mass, separation, impulse: source.forces.normal[i] * h };
            self.initial_separations[i] = separation;
            pair.apply_angular(&jacobian, point.impulse);
            impulse_sum += point.impulse;

            // As in `Manifold::friction_weights`.
            let proximity = |reach: Wide<L>| (one - separation * reach).min(one);
            let if_pushing =
                proximity(lanes.splat(SPECULATIVE_GAP.recip())).max(lanes.splat(MIN_FRICTION_WEIGHT));
            let if_idle = proximity(inverse_slop).max(zero);
            let weight =
                source.forces.normal[i].above(zero).select(if_pushing, is_loaded.select(if_idle, if_pushing));
            let weight = present.select(weight, zero);
            centre += arms[i] * weight;
            weights += weight;
        }
        let centre = centre * weights.recip_above(zero);
        for (radius, arm) in self.friction.twist_radii.iter_mut().zip(&arms[..self.count]) {
            *radius = (*arm - centre).length();
        }
        let friction_impulse = self.friction.prepare(source, builder, centre, pair, h);
        pair.apply_linear(normal * impulse_sum + friction_impulse, &self.normal.inverse_masses);
    }

    /// Follows [`Self::prepare`], if any lane has a moving surface or rolling resistance.
    #[inline(always)]
    pub fn prepare_surface(
        &mut self,
        source: &WideSurface<L>,
        builder: &JacobianBuilder<L, A>,
        pair: &mut VelocityPair<L, A>,
        h: f32,
    ) {
        let rows = SurfaceRows::new(source, self.friction.tangents, builder, pair, h);
        self.has_surface = true;
        match &mut self.surface {
            Some(kept) => **kept = rows,
            none => *none = Some(Box::new(rows)),
        }
    }

    #[inline(always)]
    pub fn surface(&self) -> Option<&SurfaceRows<L, A>> {
        self.surface.as_deref().filter(|_| self.has_surface)
    }

    /// The soft solve, with a position bias.
    #[inline(always)]
    pub fn solve(&mut self, pair: &mut VelocityPair<L, A>, softness: &Softness) {
        let lanes = self.total_impulse.lanes();
        let mass_scale = lanes.splat(1.0) - self.compliance * (1.0 - softness.mass_scale);
        self.solve_normals(
            pair,
            #[inline(always)]
            |point, speed| {
                // Speculative contact: the point may approach just fast enough to touch at the end of the sub-step.
                let speculative = point.separation.above(lanes.splat(TOUCHING_SEPARATION));
                let depenetration =
                    (point.separation * softness.bias_rate).max(lanes.splat(-MAX_DEPENETRATION_SPEED));
                let bias = speculative.select(point.separation * softness.inverse_substep, depenetration);
                let soft = (point.impulse - point.effective_mass * (speed + bias)) * mass_scale;
                // Against a static body the closing speed tapers to zero with depth, so no load presses a body through.
                let taper = if A::IS_STATIC {
                    (point.separation * SPECULATIVE_GAP.recip() + 2.0)
                        .clamp(lanes.splat(0.0), lanes.splat(1.0))
                } else {
                    lanes.splat(1.0)
                };
                soft.max(
                    point.impulse
                        - point.effective_mass
                            * (speed + speculative.select(bias, taper * MAX_CLOSING_SPEED)),
                )
            },
        );
    }

    /// After the positions are integrated: updates the separations, solves with no position bias to remove the
    /// velocity that the bias added, and solves friction.
    #[inline(always)]
    pub fn relax(
        &mut self,
        pair: &mut VelocityPair<L, A>,
        displacement: &VelocityPair<L, A>,
        softness: &Softness,
    ) {
        let zero = self.total_impulse.lanes().splat(0.0);
        let normal_displacement = displacement.linear().dot(self.normal.direction);
        for (point, &initial) in self.points[..self.count].iter_mut().zip(&self.initial_separations) {
            point.separation = initial + normal_displacement + displacement.angular(&point.jacobian);
        }
        self.solve_normals(
            pair,
            #[inline(always)]
            |point, speed| {
                point.impulse
                    - point.effective_mass * (speed + point.separation.max(zero) * softness.inverse_substep)
            },
        );
        let mut normal_impulse = zero;
        let mut normal_moment = zero;
        for (point, &radius) in self.points[..self.count].iter().zip(&self.friction.twist_radii) {
            normal_impulse += point.impulse;
            normal_moment += point.impulse * radius;
        }
        self.total_impulse += normal_impulse;
        let mut surface_speeds = None;
        if self.has_surface
            && let Some(surface) = &mut self.surface
        {
            surface.advance();
            surface.resist_rolling(pair, normal_impulse);
            surface_speeds = Some(&surface.speeds);
        }
        self.friction.solve(pair, &self.normal.inverse_masses, normal_impulse, normal_moment, surface_speeds);
    }

    /// Applies the friction of a further normal `impulse`, in the lanes that have one.
    #[inline(always)]
    pub fn add_friction(&mut self, pair: &mut VelocityPair<L, A>, impulse: Wide<L>) {
        let lanes = impulse.lanes();
        let applies = impulse.above(lanes.splat(0.0));
        let total = self.points[..self.count].iter().fold(impulse, |sum, point| sum + point.impulse);
        // With no limit and no weight, the other lanes keep their bits.
        let total = applies.select(total, lanes.splat(1e30));
        let weight = applies.select(lanes.splat(1.0), lanes.splat(0.0));
        let surface_speeds = self.surface().map(|surface| surface.speeds);
        self.friction.solve_tangents(
            pair,
            &self.normal.inverse_masses,
            total,
            weight,
            surface_speeds.as_ref(),
        );
    }

    /// Gauss-Seidel over the points: sets each accumulated impulse to `new_impulse(point, J v)`, clamped at zero.
    ///
    /// One iteration leaves a few percent of an impact unevenly distributed, which would spin a box that lands flat.
    /// So each lane iterates until its own changes are small.
    #[inline(always)]
    fn solve_normals(
        &mut self,
        pair: &mut VelocityPair<L, A>,
        new_impulse: impl Fn(&ContactRow<L, A>, Wide<L>) -> Wide<L>,
    ) {
        let lanes = self.total_impulse.lanes();
        let zero = lanes.splat(0.0);
        let mut normals = NormalSolver::new(&self.normal, pair);
        let mut active = lanes.splat(1.0).above(zero);
        for _ in 0..MAX_MANIFOLD_ITERATIONS {
            let mut changes = zero;
            for point in &mut self.points[..self.count] {
                let new = active.select(
                    new_impulse(point, normals.speed(pair, &point.jacobian)).max(zero),
                    point.impulse,
                );
                let change = normals.set(pair, &point.jacobian, &mut point.impulse, new);
                changes += change * change;
            }
            active = changes.above(lanes.splat(MANIFOLD_TOLERANCE * MANIFOLD_TOLERANCE))
                & self.points[1].effective_mass.above(zero);
            if self.count == 1 || !active.any() {
                break;
            }
        }
        normals.finish(pair, &self.normal);
    }

    /// The impulses of the last sub-step, as forces, so that they hold for a sub-step of any length.
    #[inline(always)]
    pub fn forces(&self, inverse_substep: f32) -> ManifoldForces<L> {
        let lanes = self.total_impulse.lanes();
        let zero = lanes.splat(0.0);
        let to_force = lanes.splat(inverse_substep);
        let (tangent, twist) = self.friction.impulses();
        // Adding zero turns −0 into +0. Padding rows can flip the sign, which would make the bits depend on the
        // width.
        let mut normal = [zero; MAX_POINTS];
        for (force, point) in normal.iter_mut().zip(&self.points[..self.count]) {
            *force = point.impulse * to_force + zero;
        }
        ManifoldForces {
            normal,
            friction: tangent * to_force + WideVec3::zero(lanes),
            twist: twist * to_force + zero,
        }
    }
}
