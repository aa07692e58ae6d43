//! Solves a cluster's equations by Newton's method with a line search, as MuJoCo does (Todorov 2014).
//!
//! For fixed limits of friction, the equations are the gradient of a convex cost: the kinetic energy of the change in
//! velocity, plus a penalty for each row. Every iteration lowers it, so a solve that is cut short can be continued. Each
//! starts from the active rows of the last, so one iteration is usually enough.
//!
//! A manifold's limits of friction (Castro et al. 2023) and its gain follow its normal impulse, one iteration behind.

use super::row::RowState;
use super::system::System;
use crate::base::portable::MinMax;
use crate::base::simd::{Lanes, Width, WithLanes};

/// A solve that has not converged by then is continued by the next.
const MAX_ITERATIONS: usize = 24;
/// A large cluster gets fewer: this over its number of close constraints, and at least the minimum.
const ITERATION_BUDGET: usize = 1500;
const MIN_ITERATIONS: usize = 4;
const MAX_LINE_SEARCH_ITERATIONS: u32 = 40;
/// An impulse that passes through touching bodies activates one more contact in each iteration. So after this
/// iteration, all that are about to push are tried at once.
const PROPAGATION_ITERATION: usize = 2;
/// A contact is about to push if its speed is within this many tolerances of that.
const PROPAGATION_TOLERANCES: f64 = 100.0;
/// A step is negligible if it changes no speed by more than this fraction, plus this many tolerances.
const NEGLIGIBLE_FRACTION: f64 = 0.01;
const NEGLIGIBLE_TOLERANCES: f64 = 30.0;

/// What the rows' impulses are at the start of a solve.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Start {
    /// Only a guess.
    Guess,
    /// Those that give the present velocities. If they are still right, the solve does nothing.
    Applied,
}

/// A solve, to be compiled for the instructions of each [`Width`].
struct Solve<'a>(&'a mut System, Start);

impl WithLanes for Solve<'_> {
    type Output = ();

    fn with<L: Lanes>(self, lanes: L) {
        let Self(system, start) = self;
        system.iterate(lanes, start);
    }
}

impl System {
    /// Solves for the velocities and the impulses, with the instructions of `width`.
    pub fn solve(&mut self, start: Start, width: Width) {
        width.dispatch(Solve(self, start));
    }

    fn iterate<L: Lanes>(&mut self, lanes: L, start: Start) {
        lanes.run(
            #[inline(always)]
            || self.update_speeds(),
        );
        self.is_balanced &= start == Start::Applied;
        self.is_cut_short = false;
        if self.improve_guess() && start == Start::Applied {
            return;
        }
        for iteration in 1..=self.max_iterations() {
            lanes.run(
                #[inline(always)]
                || self.find_newton_step(),
            );
            let is_exact = self.is_step_exact(iteration);
            let fraction = if is_exact { 1.0 } else { self.line_search() };
            self.take_step(fraction);
            self.is_balanced |= fraction == 1.0;
            if iteration > 1 && self.is_step_negligible() {
                self.update_manifolds(iteration);
                self.update_states(0.0);
                return;
            }
            let manifolds_changed = fraction > 0.0 && self.update_manifolds(iteration);
            if !is_exact {
                self.update_states(if iteration == PROPAGATION_ITERATION {
                    PROPAGATION_TOLERANCES
                } else {
                    0.0
                });
            } else if !manifolds_changed {
                return;
            }
        }
        self.is_cut_short = true;
        self.limit_energy();
    }

    fn max_iterations(&self) -> usize {
        let close = self.constraints.iter().filter(|constraint| constraint.in_pattern).count();
        (ITERATION_BUDGET / close.max(1)).clamp(MIN_ITERATIONS, MAX_ITERATIONS)
    }

    /// Improves the guess from the present speeds. Returns whether the present impulses satisfy every row.
    fn improve_guess(&mut self) -> bool {
        let Self { constraints, rows, vectors, is_factored, .. } = self;
        let mut is_solved = true;
        for constraint in &*constraints {
            let tolerance = &constraint.tolerance;
            for row in &mut rows[constraint.scalar_rows.clone()] {
                // An active row is too stiff for its speed to show whether it should stay so.
                if row.state != RowState::Active && !row.holds_at(0.0, tolerance) {
                    *is_factored &= !row.update_state(0.0);
                }
                is_solved &= (row.linearised(0.0) - row.impulse).abs() <= row.gain * tolerance.speed;
            }
            for vector in &mut vectors[constraint.vectors.clone()] {
                if vector.saturation.is_some() && vector.is_slipping(rows, tolerance) {
                    *is_factored &= !vector.update_state(rows);
                }
                is_solved &= vector.is_solved(rows, tolerance);
            }
        }
        is_solved
    }

    /// Whether every row stays on its present piece over the whole Newton step, which is then the solution.
    fn is_step_exact(&self, iteration: usize) -> bool {
        self.constraints.iter().all(|constraint| {
            // The limit of a drive is fixed, so it is always met as closely as at first.
            let tolerance =
                &constraint.tolerance.in_iteration(if constraint.manifold.is_some() { iteration } else { 1 });
            self.rows[constraint.scalar_rows.clone()].iter().all(|row| row.holds_at(1.0, tolerance))
                && self.vectors[constraint.vectors.clone()]
                    .iter()
                    .all(|it| it.holds_after_step(&self.rows, tolerance))
        })
    }

    /// Whether the whole Newton step would hardly have changed the speed of any row, for the speed of its bodies.
    fn is_step_negligible(&self) -> bool {
        self.constraints.iter().all(|constraint| {
            let rows = &self.rows[constraint.rows()];
            let speed = rows.iter().fold(0.0, |max: f64, row| max.fmax(row.speed.abs()));
            let margin = NEGLIGIBLE_FRACTION * speed + NEGLIGIBLE_TOLERANCES * constraint.tolerance.speed;
            rows.iter().all(|row| row.speed_change.abs() <= margin)
        })
    }

    /// The fraction of the Newton step at which the cost is least.
    fn line_search(&mut self) -> f64 {
        // Most rows stay on one piece, and so add only a constant to the cost's second derivative.
        let [mut intercept, mut curvature] = self.kinetic_slope();
        let Self { constraints, rows, vectors, changing_rows, changing_vectors, .. } = self;
        let mut add_linear =
            |[first, second]: [f64; 2]| (intercept, curvature) = (intercept + first, curvature + second);
        changing_rows.clear();
        changing_vectors.clear();
        for index in constraints.iter().flat_map(|constraint| constraint.scalar_rows.clone()) {
            match rows[index].changes_piece() {
                true => changing_rows.push(index),
                false => add_linear(rows[index].cost_derivatives(0.0)),
            }
        }
        for (index, vector) in vectors.iter().enumerate() {
            match vector.is_linear(rows) {
                true => add_linear(vector.cost_derivatives(rows, 0.0)),
                false => changing_vectors.push(index),
            }
        }
        // The cost's first and second derivatives along the step.
        let derivatives = |fraction: f64| {
            let of_rows = changing_rows.iter().map(|&index| rows[index].cost_derivatives(fraction));
            let of_vectors =
                changing_vectors.iter().map(|&index| vectors[index].cost_derivatives(rows, fraction));
            let linear = [intercept + curvature * fraction, curvature];
            of_rows.chain(of_vectors).fold(linear, |sum, part| [sum[0] + part[0], sum[1] + part[1]])
        };
        let [initial, _] = derivatives(0.0);
        if initial >= 0.0 || initial.is_nan() {
            return 0.0;
        }
        // Newton's method on the first derivative, within a bracket.
        let [mut low, mut high] = [0.0, 1.0];
        let mut fraction = high;
        for _ in 0..MAX_LINE_SEARCH_ITERATIONS {
            let [first, second] = derivatives(fraction);
            if first.abs() <= 0.05 * -initial || first < 0.0 && fraction == 1.0 {
                return fraction;
            }
            *(if first > 0.0 { &mut high } else { &mut low }) = fraction;
            fraction = Some(fraction - first / second)
                .filter(|&next| low < next && next < high)
                .unwrap_or(0.5 * (low + high));
        }
        low
    }

    fn take_step(&mut self, fraction: f64) {
        let Self { nodes, constraints, rows, vectors, steps, .. } = self;
        nodes.iter_mut().zip(&*steps).for_each(|(node, &step)| node.velocity += step * fraction);
        for constraint in &*constraints {
            for row in &mut rows[constraint.scalar_rows.clone()] {
                row.take_step(row.linearised(1.0), fraction);
            }
        }
        for vector in &*vectors {
            let impulse = vector.after_step(rows);
            for (row, impulse) in rows[vector.rows.clone()].iter_mut().zip(impulse.to_array()) {
                row.take_step(impulse, fraction);
            }
        }
    }

    /// Puts each row on the piece that its speed is on. A contact is made active if it is within `tolerances` of that.
    pub fn update_states(&mut self, tolerances: f64) {
        let Self { constraints, rows, vectors, .. } = self;
        for constraint in &*constraints {
            for row in &mut rows[constraint.scalar_rows.clone()] {
                let is_contact =
                    constraint.manifold.is_some() && constraint.in_pattern && row.high == f64::INFINITY;
                row.update_state(if is_contact { tolerances * constraint.tolerance.speed } else { 0.0 });
            }
        }
        vectors.iter_mut().for_each(|vector| _ = vector.update_state(rows));
        self.is_factored = false;
    }

    /// Sets each manifold's gain and limits of friction from its normal impulses. Returns whether that changes the
    /// solution.
    fn update_manifolds(&mut self, iteration: usize) -> bool {
        let Self { constraints, rows, vectors, is_factored, .. } = self;
        let mut changed = false;
        for constraint in constraints {
            let Some(manifold) = &mut constraint.manifold else { continue };
            let tolerance = &constraint.tolerance.in_iteration(iteration);
            let twist_start = constraint.scalar_rows.start + manifold.points;
            let [impulse, moment] = manifold.load(&rows[constraint.scalar_rows.start..twist_start]);
            let vectors = &mut vectors[constraint.vectors.clone()];
            if let Some(factor) = manifold.stiffen(impulse) {
                rows[constraint.scalar_rows.clone()].iter_mut().for_each(|row| row.gain *= factor);
                vectors.iter_mut().for_each(|vector| vector.gain *= factor);
                *is_factored = false;
                changed = true;
            }
            for row in &mut rows[twist_start..constraint.scalar_rows.end] {
                if row.set_limit(manifold.friction * moment, tolerance) {
                    *is_factored &= !row.update_state(0.0);
                    changed = true;
                }
            }
            for vector in vectors {
                if vector.set_limit(manifold.coefficient(vector) * impulse, rows, tolerance) {
                    *is_factored &= !vector.update_state(rows);
                    changed = true;
                }
            }
        }
        changed
    }
}
