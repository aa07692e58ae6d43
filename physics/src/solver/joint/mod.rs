//! The joint kernel: one joint in each lane, all of one [`JointLayout`].
//!
//! Each row constrains one of the joint's [`coordinates`], whose gradient is the direction d:
//!
//! ```text
//! position error           C = coordinate − locked position
//! Jacobian, linear row     J = [−d, −r_A × d, d, r_B × d]
//! Jacobian, angular row    J = [0, −d, 0, d]
//! inverse effective mass   K = J M⁻¹ Jᵀ                      over all the joint's rows
//!
//! solve, locked rows       λ ← s (λ − K⁻¹ (J v + b))
//! relax, locked rows       λ ← λ − K⁻¹ J v
//! ```
//!
//! The mass scale s and the bias rate β are in [`Softness`]. The bias b is β C, clamped.
//! [`rows`] factors K, and [`free_rows`] solves limits and drives.
//!
//! The rows are solved as one block, so a joint is exact for its pair however long its lever arms. Unlike a contact's,
//! its J and K rotate with the bodies, and are rebuilt after every sub-step.

mod breaking;
mod coordinates;
mod data;
mod export;
mod free_rows;
mod load;
mod results;
mod rows;
mod workspace;

use coordinates::{Coordinate, Coordinates};
pub(super) use data::BodyState;
use data::{ColdData, HotData, StaticEnd};
pub(super) use export::RowGeometry;
use free_rows::LimitAndDrive;
pub(super) use load::{
    JointLane, NO_LIMIT, StaticEndInput, braking_factor, range, servo_spring, servo_target,
};
pub(super) use results::JointResults;
use rows::JointRow;
pub(super) use rows::JointVelocities;
use rows::{LinearJacobian, RowValues, Wrench};
pub(super) use workspace::{JointBundles, JointCounts, JointWorkspace};

use super::{Softness, Timing};
use crate::base::simd::{Lanes, Wide, WideVec3};
use crate::base::tuning::MAX_JOINT_BIAS_SPEEDS;
use crate::joints::{JointLayout, LinearMode, Slots};

pub(super) struct JointBundle<'a, L: Lanes> {
    pub layout: &'a JointLayout,
    pub hot: &'a mut HotData<L>,
    pub cold: &'a mut ColdData<L>,
    /// In the layout's order.
    pub rows: &'a mut [JointRow<L>],
    /// The lower triangle of K, as factoring leaves it. See [`rows::triangular_index`].
    pub k_matrix: &'a mut [Wide<L>],
    /// Each row's direction d, in world axes. It is unused for a row along a world axis.
    pub directions: &'a mut [WideVec3<L>],
    /// One for each row that is not locked.
    pub limits_and_drives: &'a mut [LimitAndDrive<L>],
}

// These loops go by index, so that they unroll for a layout that is known.
#[allow(clippy::needless_range_loop)]
impl<L: Lanes> JointBundle<'_, L> {
    #[inline(always)]
    pub fn counts_turns(&self) -> bool {
        self.layout.angular.counts_turns()
    }

    /// Computes C, J and K for the bodies' current poses. If it counts turns, `velocities` are those of the last
    /// sub-step, of length `h`.
    #[inline(always)]
    pub fn build(&mut self, [a, b]: &[BodyState<L>; 2], velocities: Option<JointVelocities<L>>, h: f32) {
        let layout = self.layout;
        let hot = &mut *self.hot;
        let lanes = hot.max_error.lanes();
        let offset = hot.offset + b.translation - a.translation;
        let arms = [a.rotation.rotate(hot.local_anchors[0]), b.rotation.rotate(hot.local_anchors[1])];
        let separation = offset + arms[1] - arms[0];
        let limit = hot.max_error;
        let mut coordinates = Coordinates::new(offset.x);
        coordinates.measure(layout, separation, [&a.rotation, &b.rotation], self.cold);
        // Both impulses act at one point, so that a stretched joint conserves angular momentum. For world rows that is
        // nearer the heavier body's anchor, which the lighter then circles without loss, and an arm grows by at most
        // `max_error`. A target drive's lever arms end at their own anchors.
        let lever_arms = match layout.linear {
            _ if layout.is_target_drive => arms,
            LinearMode::World => {
                let separation = WideVec3 {
                    x: separation.x.clamp(-limit, limit),
                    y: separation.y.clamp(-limit, limit),
                    z: separation.z.clamp(-limit, limit),
                };
                let on_a = a.inverse_mass_matrix.inverse_mass.x;
                let share =
                    on_a * (on_a + b.inverse_mass_matrix.inverse_mass.x).recip_above(lanes.splat(0.0));
                let towards_b = separation * share;
                [arms[0] + towards_b, arms[1] + towards_b - separation]
            }
            _ => [arms[0] + separation, arms[1]],
        };
        let to_a = &a.inverse_mass_matrix.to_solver;
        let to_b = &b.inverse_mass_matrix.to_solver;

        let mut correction = Wrench::zero(lanes);
        for i in 0..self.rows.len() {
            let row = &mut self.rows[i];
            let slot = layout.slot(i);
            let linear_jacobian = LinearJacobian::of(layout, i);
            let Coordinate { direction, value } = coordinates.0[slot];
            row.position = if !Slots::ANGULAR.has(slot) {
                value - row.locked_position
            } else if let Some(velocities) = velocities.as_ref().filter(|_| layout.free.has(slot)) {
                // A wheel can rotate by more than π in a sub-step, so its angle is unwrapped by its speed.
                value.unwrapped(row.position + row.angular_speed(velocities) * h)
            } else {
                (value - row.locked_position).unwrapped(lanes.splat(0.0))
            };
            let angular = if let LinearJacobian::Axis(axis) = linear_jacobian {
                [to_a.times_cross(&lever_arms[0], axis), to_b.times_cross(&lever_arms[1], axis)]
            } else {
                let mut torques = [direction; 2];
                if linear_jacobian == LinearJacobian::Direction {
                    correction.force += (direction - self.directions[i]) * row.impulse;
                    torques = [lever_arms[0].cross(direction), lever_arms[1].cross(direction)];
                }
                self.directions[i] = direction;
                [to_a.times(torques[0]), to_b.times(torques[1])]
            };
            correction.torques[0] += (angular[0] - row.angular_jacobians[0]) * row.impulse;
            correction.torques[1] += (angular[1] - row.angular_jacobians[1]) * row.impulse;
            row.angular_jacobians = angular;
        }
        hot.inverse_masses = [a.inverse_mass_matrix.inverse_mass, b.inverse_mass_matrix.inverse_mass];
        self.set_warm_start_correction(correction);
        self.build_and_factor_k();
    }

    /// Applies the last step's forces over one sub-step `h`. It follows the first [`Self::build`].
    #[inline(always)]
    pub fn warm_start(&mut self, velocities: &mut JointVelocities<L>, h: f32) {
        if self.layout.driven.len() > 0 {
            self.tune_springs(h);
        }
        let mut impulses = self.zeros();
        for i in 0..self.rows.len() {
            impulses[i] = self.rows[i].impulse;
        }
        self.apply_impulses(&impulses, velocities);
        self.set_warm_start_correction(Wrench::zero(impulses[0].lanes()));
    }

    #[inline(always)]
    fn set_warm_start_correction(&mut self, Wrench { force, torques }: Wrench<L>) {
        self.hot.torque_corrections = torques;
        if self.layout.linear != LinearMode::World {
            self.cold.force_correction = force;
        }
    }

    /// The per-body warm start repeats the impulses along the old Jacobians. This adds M⁻¹ (J_new − J_old)ᵀ λ.
    #[inline(always)]
    fn apply_warm_start_correction(&self, velocities: &mut JointVelocities<L>) {
        velocities[0].angular -= self.hot.torque_corrections[0];
        velocities[1].angular += self.hot.torque_corrections[1];
        if self.layout.linear != LinearMode::World {
            velocities[0].linear -= self.cold.force_correction.scaled(self.hot.inverse_masses[0]);
            velocities[1].linear += self.cold.force_correction.scaled(self.hot.inverse_masses[1]);
        }
    }

    /// 1, or 0 once it has broken.
    #[inline(always)]
    fn intact(&self) -> Wide<L> {
        if self.layout.breakable { self.cold.intact } else { self.hot.max_error.lanes().splat(1.0) }
    }

    /// Solves all rows. With `softness` this is the soft solve that starts a sub-step. Without, it is the relax pass
    /// that ends it.
    #[inline(always)]
    pub fn solve(
        &mut self,
        velocities: &mut JointVelocities<L>,
        softness: Option<&Softness>,
        timing: &Timing,
    ) {
        let layout = self.layout;
        if softness.is_some() {
            self.apply_warm_start_correction(velocities);
            if let Some(side) = layout.static_side {
                velocities[usize::from(side)] = self.cold.static_end.velocity;
            }
        }
        let mut speeds = self.speeds(velocities);
        if let Some(softness) = softness {
            for i in 0..layout.locked.len() {
                let linear = Slots::LINEAR.has(layout.slot(i));
                let max_speed = speeds[i].lanes().splat(MAX_JOINT_BIAS_SPEEDS[usize::from(!linear)]);
                let limit =
                    if linear { max_speed.min(self.hot.max_error * softness.bias_rate) } else { max_speed };
                speeds[i] += (self.rows[i].position * softness.bias_rate).clamp(-limit, limit);
            }
        }
        let mut changes = self.forward_substitute(&mut speeds, softness.map(|softness| softness.mass_scale));
        if layout.limited.len() + layout.driven.len() > 0 {
            self.solve_free_rows(&mut speeds, &mut changes, softness, timing);
        }
        self.back_substitute(&mut changes);
        if layout.breakable {
            self.clamp_to_break_limits(&mut changes, softness.is_none());
        }
        for i in 0..self.rows.len() {
            let row = &mut self.rows[i];
            row.impulse += changes[i];
            if softness.is_none() {
                row.total_impulse += row.impulse;
            }
        }
        self.apply_impulses(&changes, velocities);
    }

    /// Records the speeds of the locked rows before restitution.
    #[inline(always)]
    pub fn prepare_restitution(&mut self, velocities: &JointVelocities<L>) {
        // The rows are not rebuilt again in this step, so `locked_position` is free to hold the speeds.
        let speeds = self.speeds(velocities);
        for i in 0..self.layout.locked.len() {
            self.rows[i].locked_position = speeds[i];
        }
    }

    /// Transmits restitution impulses, by restoring the recorded speeds of the locked rows. If neither body has
    /// bounced, it changes no bit.
    #[inline(always)]
    pub fn solve_restitution(&mut self, velocities: &mut JointVelocities<L>) {
        let mut speeds = self.speeds(velocities);
        for i in 0..self.layout.locked.len() {
            speeds[i] = (speeds[i] - self.rows[i].locked_position) * self.intact();
        }
        let mut changes = self.forward_substitute(&mut speeds, None);
        self.back_substitute(&mut changes);
        for i in 0..self.rows.len() {
            self.rows[i].total_impulse += changes[i];
        }
        self.apply_impulses(&changes, velocities);
    }

    /// The impulse and the angular impulse on B so far in this step, with `more` added to each row.
    #[inline(always)]
    fn loads(&self, more: &RowValues<L>) -> [WideVec3<L>; 2] {
        let [mut force, mut torque] = [WideVec3::zero(more[0].lanes()); 2];
        for i in 0..self.rows.len() {
            let impulse = self.rows[i].total_impulse + more[i];
            match LinearJacobian::of(self.layout, i) {
                LinearJacobian::Axis(axis) => *force.along_mut(axis) = impulse,
                LinearJacobian::Direction => force += self.directions[i] * impulse,
                LinearJacobian::None => torque += self.directions[i] * impulse,
            }
        }
        [force, torque]
    }
}

/// Whether its rows depend on the frames' axes, and not just on the anchors.
#[inline]
fn uses_frames(layout: &JointLayout) -> bool {
    layout.linear == LinearMode::Local || layout.rows() > layout.rows_in(Slots::LINEAR)
}
