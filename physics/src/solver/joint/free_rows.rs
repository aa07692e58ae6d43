//! Limits and drives, which act on the rows that are not locked. They are solved by projected Gauss-Seidel on the
//! Schur complement of K.
//!
//! For a row at position x, with effective mass m, and a drive with mass scale s, stiffness k and target speed u:
//!
//! ```text
//! drive    λ ← s (λ − m (J v − u)) − m k (x − target)     clamped to ± max_impulse
//! limits   λ is then clamped so that (low − x) / h ≤ J v ≤ (high − x) / h
//! ```
//!
//! A violated limit is a soft constraint in the solve, and only prevents further violation in the relax pass. A soft limit is
//! a spring that only pushes.
//! A vector drive, for a target position or orientation, is three rows with one limit on the length of their impulse.

use super::JointBundle;
use super::rows::{JointRow, RowValues, triangular_index};
use crate::base::simd::{Lanes, Wide, WideVec3};
use crate::base::tuning::LIMIT_ITERATIONS;
use crate::joints::{AngularMode, Slots};
use crate::solver::{Softness, Timing};

#[derive(Clone, Copy)]
#[repr(C)] // The fields that few joints use come last.
pub(in crate::solver) struct LimitAndDrive<L: Lanes> {
    pub(super) low: Wide<L>,
    pub(super) high: Wide<L>,
    /// The drive's target position, and below it the target speed.
    pub(super) target: Wide<L>,
    pub(super) speed: Wide<L>,
    /// The fraction of the rigid impulse that the drive applies.
    pub(super) mass_scale: Wide<L>,
    /// The speed that its drive adds in a sub-step for each unit of error (1/s).
    pub(super) stiffness: Wide<L>,
    /// The drive's largest impulse in a sub-step.
    pub(super) max_impulse: Wide<L>,
    /// For a target drive: 2 over the error at which braking distance starts to limit the speed (1/m or 1/rad).
    pub(super) braking_factor: Wide<L>,
    /// Its drive's part of the row's impulse.
    pub(super) impulse: Wide<L>,
    /// The stiffness times the error at the start of this sub-step. The solve and the relax pass both use it, and so
    /// solve one equation.
    bias: Wide<L>,
    /// 1 if its drive is a spring, and otherwise 0.
    pub(super) is_spring: Wide<L>,
    /// The damping and the stiffness of a soft limit, each times the sub-step.
    pub(super) limit_spring: [Wide<L>; 2],
    /// For a soft limit, its position at the start of this sub-step.
    start: Wide<L>,
}

impl<L: Lanes> LimitAndDrive<L> {
    #[inline(always)]
    pub fn empty(lanes: L) -> Self {
        let zero = lanes.splat(0.0);
        Self {
            low: zero,
            high: zero,
            target: zero,
            speed: zero,
            mass_scale: zero,
            stiffness: zero,
            max_impulse: zero,
            braking_factor: zero,
            impulse: zero,
            bias: zero,
            is_spring: zero,
            limit_spring: [zero; 2],
            start: zero,
        }
    }
}

/// The part of a spring's stiffness that is integrated implicitly, as damping, for a row of this effective `mass`. See
/// [`servo_spring`](super::servo_spring). The `stiffness` and the result are times the sub-step `h`.
#[inline(always)]
fn implicit_damping<L: Lanes>(stiffness: Wide<L>, mass: Wide<L>, h: f32) -> Wide<L> {
    let full = stiffness * h;
    full * (full * (full + mass).recip_above(mass * 0.0))
}

impl<L: Lanes> JointBundle<'_, L> {
    /// Converts the damping and the stiffness of each spring to the coefficients of a drive, for its row's effective mass.
    #[inline(always)]
    pub(super) fn tune_springs(&mut self, h: f32) {
        let locked = self.layout.locked.len();
        for (index, control) in (locked..).zip(&mut *self.limits_and_drives) {
            let mass = self.rows[index].effective_mass;
            let is_spring = control.is_spring.above(mass * 0.0);
            if self.layout.driven.has(self.layout.slot(index)) && is_spring.any() {
                let damping = control.mass_scale + implicit_damping(control.stiffness, mass, h);
                let scale = (mass + damping).recip_above(mass * 0.0);
                control.mass_scale = is_spring.select(damping * scale, control.mass_scale);
                control.stiffness = is_spring.select(control.stiffness * scale, control.stiffness);
            }
        }
    }

    /// Solves the limits and drives, and adds their impulses to `changes`.
    #[inline(always)]
    pub(super) fn solve_free_rows(
        &mut self,
        speeds: &mut RowValues<L>,
        changes: &mut RowValues<L>,
        softness: Option<&Softness>,
        timing: &Timing,
    ) {
        let layout = self.layout;
        let locked = self.layout.locked.len();
        let count = self.rows.len();
        let mut free = FreeRows {
            rows: &self.rows[locked..],
            k_matrix: self.k_matrix,
            limits_and_drives: self.limits_and_drives,
            speeds: &mut speeds[locked..count],
            changes: &mut changes[locked..count],
            locked,
            softness,
            timing,
            has_soft_limits: layout.has_soft_limits,
        };
        // The rows of a target position come first, and those of an orientation last.
        let orientation_rows = layout.driven.count_of(Slots::ORIENTATION);
        for (kind, present) in
            [layout.is_target_drive && layout.driven.has(0), orientation_rows > 0].into_iter().enumerate()
        {
            if present {
                free.solve_vector_drive(kind * (count - locked - 3), self.hot.min_inverse_mass[kind]);
            }
        }
        let scalar_rows = if layout.is_target_drive { 0 } else { count - locked - orientation_rows };
        let iterations = if layout.limited.len() > 1 && layout.angular != AngularMode::Cone {
            LIMIT_ITERATIONS
        } else {
            1
        };
        for _ in 0..iterations {
            for index in 0..scalar_rows {
                let slot = layout.slot(locked + index);
                free.solve_row(index, layout.driven.has(slot), layout.limited.has(slot));
            }
        }
    }
}

/// The free rows of a bundle, in one pass.
struct FreeRows<'a, L: Lanes> {
    rows: &'a [JointRow<L>],
    /// The factored K of all rows, the locked ones too.
    k_matrix: &'a [Wide<L>],
    limits_and_drives: &'a mut [LimitAndDrive<L>],
    speeds: &'a mut [Wide<L>],
    changes: &'a mut [Wide<L>],
    /// How many locked rows come before them.
    locked: usize,
    /// `None` in the relax pass.
    softness: Option<&'a Softness>,
    timing: &'a Timing,
    has_soft_limits: bool,
}

impl<L: Lanes> FreeRows<'_, L> {
    #[inline(always)]
    fn k(&self, i: usize, j: usize) -> Wide<L> {
        self.k_matrix[triangular_index(self.locked + i.max(j), self.locked + i.min(j))]
    }

    #[inline(always)]
    fn apply(&mut self, index: usize, change: Wide<L>) {
        self.changes[index] += change;
        for other in 0..self.rows.len() {
            let k = self.k(index, other);
            self.speeds[other] += k * change;
        }
    }

    /// Solves one row's drive and limits together.
    #[inline(always)]
    fn solve_row(&mut self, index: usize, driven: bool, limited: bool) {
        let row = &self.rows[index];
        let control = &mut self.limits_and_drives[index];
        let speed = self.speeds[index];
        let zero = speed.lanes().splat(0.0);
        // The speeds that would just reach each limit in a sub-step.
        let inverse_substep = self.timing.substep.recip();
        let speed_to_low = (control.low - row.position) * inverse_substep;
        let speed_to_high = (control.high - row.position) * inverse_substep;
        // The accumulated impulse that would make J v zero.
        let old = row.impulse + self.changes[index];
        let stopping_impulse = old - row.effective_mass * speed;
        if driven {
            if self.softness.is_some() {
                control.bias = (row.position - control.target) * control.stiffness;
            }
            let desired = control.speed.clamp(speed_to_low.min(zero), speed_to_high.max(zero));
            let impulse = (stopping_impulse + row.effective_mass * desired) * control.mass_scale
                - row.effective_mass * control.bias;
            control.impulse = impulse.clamp(-control.max_impulse, control.max_impulse);
        }
        let mut impulse = control.impulse;
        if limited {
            // The limit's softness acts on the net impulse, so the row's own drive cannot push it past the limit.
            let lower = stopping_impulse + row.effective_mass * speed_to_low.min(zero);
            let upper = stopping_impulse + row.effective_mass * speed_to_high.max(zero);
            let (mut lower, mut upper) = match self.softness {
                None => (lower, upper),
                Some(softness) => {
                    let fraction = row.effective_mass * (softness.bias_rate * self.timing.substep);
                    (
                        speed_to_low.above(zero).select(
                            (stopping_impulse + fraction * speed_to_low.min(zero + inverse_substep))
                                * softness.mass_scale,
                            lower,
                        ),
                        zero.above(speed_to_high).select(
                            (stopping_impulse + fraction * speed_to_high.max(zero - inverse_substep))
                                * softness.mass_scale,
                            upper,
                        ),
                    )
                }
            };
            if self.has_soft_limits {
                if self.softness.is_some() {
                    control.start = row.position;
                }
                let ([damping, stiffness], mass) = (control.limit_spring, row.effective_mass);
                let implicit = implicit_damping(stiffness, mass, self.timing.substep);
                for (bound, limit, sign) in [(&mut lower, control.low, 1.0), (&mut upper, control.high, -1.0)]
                {
                    let stretch = control.start - limit;
                    let damping = implicit + zero.above(stretch * sign).select(damping, zero);
                    let share = mass * (mass + damping).recip_above(zero);

                    let push = (stiffness * -stretch
                        + (stopping_impulse - impulse) * damping * mass.recip_above(zero))
                        * share;
                    // It pushes, and never pulls.
                    let soft = (push * sign).above(zero).select(impulse + push, zero - sign * f32::MAX);

                    *bound = (control.limit_spring[0] + stiffness).above(zero).select(soft, *bound);
                }
            }
            // A row that cannot move gets no limit impulse.
            impulse = row.effective_mass.above(zero).select(impulse.clamp(lower, upper), impulse);
        }
        self.apply(index, impulse - old);
    }

    /// Drives three rows towards zero, with one limit on the length of their impulse vector.
    #[inline(always)]
    fn solve_vector_drive(&mut self, first: usize, min_inverse_mass: Wide<L>) {
        let [x, y, z] = [first, first + 1, first + 2];
        let LimitAndDrive { mass_scale, stiffness, max_impulse, braking_factor, .. } =
            self.limits_and_drives[x];
        if self.softness.is_some() {
            let error =
                WideVec3 { x: self.rows[x].position, y: self.rows[y].position, z: self.rows[z].position };
            // Proportional to a small error, and to the square root of a large one, which is the speed from which the
            // body can just brake.
            let bias =
                error * ((stiffness + stiffness) / ((error.length() * braking_factor + 1.0).sqrt() + 1.0));
            self.limits_and_drives[x].bias = bias.x;
            self.limits_and_drives[y].bias = bias.y;
            self.limits_and_drives[z].bias = bias.z;
        }
        let mut desired = [mass_scale; 3];
        for (i, desired) in (first..).zip(&mut desired) {
            *desired = -(self.speeds[i] * mass_scale + self.limits_and_drives[i].bias);
        }

        // A 3 × 3 LDLᵀ, which drops the rows that a body's axis locks make singular.
        let yx = self.k(y, x);
        let zx = self.k(z, x);
        let effective_mass_x = self.rows[x].effective_mass;
        let effective_mass_y = (self.k(y, y) - yx * yx * effective_mass_x).recip_above(min_inverse_mass);
        let zy = self.k(z, y) - zx * yx * effective_mass_x;
        let effective_mass_z = (self.k(z, z) - zx * zx * effective_mass_x - zy * zy * effective_mass_y)
            .recip_above(min_inverse_mass);
        let left_y = desired[1] - yx * effective_mass_x * desired[0];
        let on_z = (desired[2] - zx * effective_mass_x * desired[0] - zy * effective_mass_y * left_y)
            * effective_mass_z;
        let on_y = (left_y - zy * on_z) * effective_mass_y;
        let on_x = (desired[0] - yx * on_y - zx * on_z) * effective_mass_x;

        let old = WideVec3 { x: self.rows[x].impulse, y: self.rows[y].impulse, z: self.rows[z].impulse };
        let new = old * mass_scale + WideVec3 { x: on_x, y: on_y, z: on_z };
        let length = new.length();
        let change = new
            * length.above(max_impulse).select(max_impulse / length, max_impulse.lanes().splat(1.0))
            - old;
        for (index, change) in [(x, change.x), (y, change.y), (z, change.z)] {
            self.apply(index, change);
        }
    }
}
