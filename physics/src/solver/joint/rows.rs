//! A joint's rows as one small linear system, with the inverse effective mass matrix K = J M⁻¹ Jᵀ.
//!
//! The locked rows come first, and are eliminated by LDLᵀ. What remains for the free rows is the Schur complement:
//! their response while the locked rows hold. So a hinge's motor sees the inertia about the hinge, and not that about
//! the centre of mass.

use super::JointBundle;
use crate::base::simd::{Lanes, Wide, WideVec3};
use crate::joints::{JointLayout, LinearMode, MAX_ROWS, Slots};
use crate::solver::jacobian::DynamicBody;

/// The diagonal of K is raised by this fraction, which outweighs rounding where a small body has a long lever arm.
const REGULARISATION: f32 = 2e-6;

/// The velocities of A and B.
pub(in crate::solver) type JointVelocities<L> = [DynamicBody<L>; 2];

/// A number for each row.
pub(super) type RowValues<L> = [Wide<L>; MAX_ROWS];

/// An impulse on B, with its opposite on A.
#[derive(Clone, Copy)]
pub(super) struct Wrench<L: Lanes> {
    pub force: WideVec3<L>,
    /// On A and on B, each in its own solver space.
    pub torques: [WideVec3<L>; 2],
}

impl<L: Lanes> Wrench<L> {
    #[inline(always)]
    pub fn zero(lanes: L) -> Self {
        Self { force: WideVec3::zero(lanes), torques: [WideVec3::zero(lanes); 2] }
    }
}

/// The linear part of a row's Jacobian.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum LinearJacobian {
    /// A world axis, which needs no multiplication.
    Axis(usize),
    /// The row's direction.
    Direction,
    /// Zero: the row is angular.
    None,
}

impl LinearJacobian {
    #[inline(always)]
    pub fn of(layout: &JointLayout, row: usize) -> Self {
        match layout.slot(row) {
            slot if !Slots::LINEAR.has(slot) => Self::None,
            slot if layout.linear == LinearMode::World => Self::Axis(slot),
            _ => Self::Direction,
        }
    }
}

#[derive(Clone, Copy)]
pub(in crate::solver) struct JointRow<L: Lanes> {
    /// The angular parts of J for A (negated) and for B, each in its body's solver space.
    pub(super) angular_jacobians: [WideVec3<L>; 2],
    /// The coordinate at which it is locked, or 0 for a free row. The restitution passes reuse it for a locked row's
    /// initial speed.
    pub(super) locked_position: Wide<L>,
    /// The coordinate less `locked_position`: C for a locked row (m or rad).
    pub(super) position: Wide<L>,
    /// λ, the accumulated impulse of this sub-step (N·s or N·m·s).
    pub(super) impulse: Wide<L>,
    /// The sum of its impulses so far in this step.
    pub(super) total_impulse: Wide<L>,
    /// 1 / D: its effective mass while the locked rows before it hold. 0 if the row cannot move.
    pub(super) effective_mass: Wide<L>,
}

/// The index of element (`i`, `j`) in a packed lower triangle, for `j <= i`.
#[inline(always)]
pub(super) const fn triangular_index(i: usize, j: usize) -> usize {
    i * (i + 1) / 2 + j
}

impl<L: Lanes> JointRow<L> {
    pub fn empty(lanes: L) -> Self {
        let zero = lanes.splat(0.0);
        let angular_jacobians = [WideVec3::zero(lanes); 2];
        Self {
            angular_jacobians,
            locked_position: zero,
            position: zero,
            impulse: zero,
            total_impulse: zero,
            effective_mass: zero,
        }
    }

    /// The angular terms of J v.
    #[inline(always)]
    pub(super) fn angular_speed(&self, [a, b]: &JointVelocities<L>) -> Wide<L> {
        b.angular.dot(self.angular_jacobians[1]) - a.angular.dot(self.angular_jacobians[0])
    }
}

// These loops go by index, so that they unroll for a layout that is known.
#[allow(clippy::needless_range_loop)]
impl<L: Lanes> JointBundle<'_, L> {
    #[inline(always)]
    pub(super) fn zeros(&self) -> RowValues<L> {
        [self.hot.max_error.lanes().splat(0.0); MAX_ROWS]
    }

    /// J v for each row.
    #[inline(always)]
    pub(super) fn speeds(&self, velocities: &JointVelocities<L>) -> RowValues<L> {
        let mut speeds = self.zeros();
        for i in 0..self.rows.len() {
            let angular_speed = self.rows[i].angular_speed(velocities);
            let [a, b] = velocities;
            speeds[i] = match LinearJacobian::of(self.layout, i) {
                LinearJacobian::Axis(axis) => angular_speed + (b.linear.along(axis) - a.linear.along(axis)),
                LinearJacobian::Direction => angular_speed + (b.linear - a.linear).dot(self.directions[i]),
                LinearJacobian::None => angular_speed,
            };
        }
        speeds
    }

    /// Adds M⁻¹ Jᵀ λ to the velocities. The copy of a static body's velocity is changed too, and must be discarded.
    #[inline(always)]
    pub(super) fn apply_impulses(&self, impulses: &RowValues<L>, [a, b]: &mut JointVelocities<L>) {
        let mut force = WideVec3::zero(impulses[0].lanes());
        for i in 0..self.rows.len() {
            let row = &self.rows[i];
            let impulse = impulses[i];
            match LinearJacobian::of(self.layout, i) {
                LinearJacobian::Axis(axis) => *force.along_mut(axis) = impulse,
                LinearJacobian::Direction => force += self.directions[i] * impulse,
                LinearJacobian::None => (),
            }
            a.angular -= row.angular_jacobians[0] * impulse;
            b.angular += row.angular_jacobians[1] * impulse;
        }
        a.linear -= force.scaled(self.hot.inverse_masses[0]);
        b.linear += force.scaled(self.hot.inverse_masses[1]);
    }

    /// Computes K and the effective masses. It leaves L D in the columns of the locked rows, and the Schur complement
    /// in the rest.
    #[inline(always)]
    pub(super) fn build_and_factor_k(&mut self) {
        let layout = self.layout;
        let rows = &mut *self.rows;
        let k_matrix = &mut *self.k_matrix;
        let mut l_row = [self.hot.max_error; MAX_ROWS];
        let inverse_mass = self.hot.inverse_masses[0] + self.hot.inverse_masses[1];
        for i in 0..rows.len() {
            let linear_jacobian = LinearJacobian::of(layout, i);
            let on_a = rows[i].angular_jacobians[0];
            let on_b = rows[i].angular_jacobians[1];
            for j in 0..i + 1 {
                let other = &rows[j];
                let mut k = match layout.static_side {
                    Some(0) => on_b.dot(other.angular_jacobians[1]),
                    Some(_) => on_a.dot(other.angular_jacobians[0]),
                    None => on_a.dot(other.angular_jacobians[0]) + on_b.dot(other.angular_jacobians[1]),
                };
                match linear_jacobian {
                    LinearJacobian::Axis(axis) if j == i => k += inverse_mass.along(axis),
                    LinearJacobian::Direction if LinearJacobian::of(layout, j) == linear_jacobian => {
                        k += self.directions[i].scaled(inverse_mass).dot(self.directions[j]);
                    }
                    _ => (),
                }
                if j == i {
                    k = k * (1.0 + REGULARISATION);
                }
                for m in 0..j.min(layout.locked.len()) {
                    k -= l_row[m] * k_matrix[triangular_index(j, m)];
                }
                // Element (i, j) of L.
                l_row[j] = k * other.effective_mass;
                k_matrix[triangular_index(i, j)] = k;
            }
            rows[i].effective_mass = k_matrix[triangular_index(i, i)]
                .recip_above(self.hot.min_inverse_mass[usize::from(linear_jacobian == LinearJacobian::None)]);
        }
    }

    /// Forward substitution and the diagonal solve, for the locked rows. It returns their changes of impulse before
    /// back substitution, and updates the free rows' `speeds`. With a `mass_scale` the rows are soft.
    #[inline(always)]
    pub(super) fn forward_substitute(
        &self,
        speeds: &mut RowValues<L>,
        mass_scale: Option<f32>,
    ) -> RowValues<L> {
        let rows = &*self.rows;
        let locked = self.layout.locked.len();
        let mut changes = self.zeros();
        for j in 0..locked {
            let rigid = -(speeds[j] * rows[j].effective_mass);
            let mut load = changes[j];
            changes[j] = match mass_scale {
                None => rigid,
                Some(mass_scale) => {
                    for i in j + 1..rows.len() {
                        load += self.k_matrix[triangular_index(i, j)] * rows[i].impulse;
                    }
                    rigid * mass_scale
                        - (rows[j].impulse + load * rows[j].effective_mass) * (1.0 - mass_scale)
                }
            };
            for i in j + 1..rows.len() {
                speeds[i] +=
                    self.k_matrix[triangular_index(i, j)] * if i < locked { rigid } else { changes[j] };
            }
        }
        changes
    }

    /// Back substitution: adds to each locked row's change the reaction to the changes of the later rows.
    #[inline(always)]
    pub(super) fn back_substitute(&self, changes: &mut RowValues<L>) {
        for j in (0..self.layout.locked.len()).rev() {
            let mut sum = changes[j].lanes().splat(0.0);
            for i in j + 1..self.rows.len() {
                sum += self.k_matrix[triangular_index(i, j)] * changes[i];
            }
            changes[j] -= sum * self.rows[j].effective_mass;
        }
    }
}
