//! The equations of a cluster: its rows, and the linear system that a choice of active rows gives.
//!
//! Velocities are scaled by the square root of the mass and of the inertia, so the mass matrix is the identity. Each
//! [row](super::row)'s impulse is a clamped linear function of its speed u = J v:
//!
//! ```text
//! λ(u) = clamp(c − ρ u, low, high)
//! (v − v₀) + D (v − v_D) = Σ Jᵀ (λ − λ₀)        the balance of momentum, with a body's added inertia D
//! (I + D + Σ ρ JᵀJ) Δv = −residual              Newton's step; the sum is over the rows that are not clamped
//! ```
//!
//! The unknowns are the velocities, so redundant contacts make the matrix neither larger nor singular.

use std::ops::Range;

use arrayvec::ArrayVec;
use glam::DMat3;

use super::block::{Vec6, add_outer_products};
use super::coupled_row::CoupledRow;
use super::matrix::BlockMatrix;
use super::row::{Row, RowState, Tolerance};
use super::vector_limit::VectorLimit;
use crate::base::portable::MinMax;
use crate::geometry::MAX_POINTS;

/// The most rows of a constraint: a joint with two limits and a drive on each axis, and three rows more.
const MAX_ROWS: usize = 24;

/// The parts of J for A and for B. That of a static A is zero.
pub(super) type Jacobian = [Vec6; 2];

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Node {
    /// v, the unknown.
    pub velocity: Vec6,
    /// v₀, the velocity under the impulses λ₀.
    pub base_velocity: Vec6,
    /// The diagonal of D, and D v_D. Both are angular, and zero for most bodies.
    pub added_inertia: Vec6,
    pub added_momentum: Vec6,
    /// What the balance of momentum lacked when the sub-step's solve was cut short.
    pub imbalance: Vec6,
}

impl Node {
    /// Starts a solve that only adds to the present velocity.
    #[inline]
    pub fn rebase(&mut self) {
        self.base_velocity = self.velocity;
        self.added_momentum = self.added_inertia * self.velocity;
    }

    /// Its own part of the residual.
    #[inline(always)]
    fn missing_momentum(&self) -> Vec6 {
        self.base_velocity - self.velocity + self.added_momentum - self.added_inertia * self.velocity
    }
}

/// How a manifold's gain and friction follow its normal impulse. Its normal rows come first, and its twist row next.
///
/// The gain is in proportion to the load. A lightly loaded manifold is then soft enough to become active without
/// blocking the line search, and to share its load among its points in spite of rounding.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct ManifoldLaw {
    pub points: usize,
    /// The coefficient.
    pub friction: f64,
    /// The same for the rows of rolling resistance, which follow the tangents.
    pub rolling: f64,
    /// Each point's distance from the centre of friction (m).
    pub twist_radii: [f64; MAX_POINTS],
    /// ρ of its normal rows.
    pub gain: f64,
    pub max_gain: f64,
    /// The gain that each unit of impulse calls for (s/m).
    pub gain_per_impulse: f64,
}

impl ManifoldLaw {
    /// The sum of the normal impulses, and of their moments about the centre of friction.
    #[inline(always)]
    pub fn load(&self, normal_rows: &[Row]) -> [f64; 2] {
        let mut impulse = 0.0;
        let mut moment = 0.0;
        for (row, radius) in normal_rows.iter().zip(self.twist_radii) {
            impulse += row.impulse;
            moment += row.impulse * radius;
        }
        [impulse.fmax(0.0), moment.fmax(0.0)]
    }

    /// The limit of one of its vectors, over the normal impulse.
    #[inline(always)]
    pub fn coefficient(&self, vector: &VectorLimit) -> f64 {
        if vector.rows.len() == 2 { self.friction } else { self.rolling }
    }

    /// Raises its gain if that is under half of what `impulse` calls for, and returns the factor.
    #[inline(always)]
    pub fn stiffen(&mut self, impulse: f64) -> Option<f64> {
        let needed = (impulse * self.gain_per_impulse).fmin(self.max_gain);
        (needed > 2.0 * self.gain).then(|| needed / std::mem::replace(&mut self.gain, needed))
    }
}

/// The rows between two bodies, or on one.
#[derive(Clone, Debug, Default)]
pub(super) struct Constraint {
    /// Both are the same if A is static.
    pub nodes: [u32; 2],
    /// Its rows with limits of their own.
    pub scalar_rows: Range<usize>,
    /// A range of [`System::vectors`], whose rows follow the others.
    pub vectors: Range<usize>,
    /// Where all its rows end.
    pub end: usize,
    pub manifold: Option<ManifoldLaw>,
    pub tolerance: Tolerance,
    /// Whether the matrix has room for it. A distant contact gets room only if it becomes active.
    pub in_pattern: bool,
}

impl Constraint {
    #[inline(always)]
    pub fn rows(&self) -> Range<usize> {
        self.scalar_rows.start..self.end
    }
}

#[derive(Debug, Default)]
pub(super) struct System {
    pub nodes: Vec<Node>,
    /// By node: √m.
    pub root_masses: Vec<f64>,
    /// The kinetic energy of its riders (J). `None` if it has joints, whose drives could supply any amount.
    pub rider_energy: Option<f64>,
    pub constraints: Vec<Constraint>,
    pub rows: Vec<Row>,
    /// One for each row.
    pub jacobians: Vec<Jacobian>,
    pub vectors: Vec<VectorLimit>,
    pub coupled_rows: Vec<CoupledRow>,
    /// Whether the factored matrix is that of the present Jacobians, gains and states.
    pub is_factored: bool,
    /// Whether the last solve took a whole Newton step, so that its impulses are those that give its velocities.
    pub is_balanced: bool,
    /// Whether the last solve ran out of iterations.
    pub is_cut_short: bool,
    /// The pairs of nodes that the pattern was made for, with the number of nodes.
    analysed: (Vec<[u32; 2]>, usize),
    matrix: BlockMatrix,
    /// The right-hand side, and then Δv.
    pub steps: Vec<Vec6>,
    /// Working memory of the line search.
    pub changing_rows: Vec<usize>,
    pub changing_vectors: Vec<usize>,
}

impl System {
    pub fn clear(&mut self) {
        self.nodes.clear();
        self.root_masses.clear();
        self.constraints.clear();
        self.rows.clear();
        self.jacobians.clear();
        self.vectors.clear();
        self.coupled_rows.clear();
        self.is_factored = false;
    }

    /// Returns the row's index.
    #[inline(always)]
    pub fn add_row(&mut self, jacobian: Jacobian, row: Row) -> usize {
        self.jacobians.push(jacobian);
        self.rows.push(row);
        self.rows.len() - 1
    }

    /// Computes each row's speed from the velocities.
    #[inline(always)]
    pub fn update_speeds(&mut self) {
        for constraint in &self.constraints {
            let [a, b] = constraint.nodes.map(|node| self.nodes[node as usize].velocity);
            let range = constraint.rows();
            for (row, [on_a, on_b]) in self.rows[range.clone()].iter_mut().zip(&self.jacobians[range]) {
                row.speed = (*on_a * a + *on_b * b).sum() + row.static_speed;
                row.speed_change = 0.0;
            }
        }
        for coupled in &self.coupled_rows {
            self.rows[coupled.row].speed += coupled.speed(|node| self.nodes[node].velocity);
        }
    }

    /// Solves the equations for the rows' present states. That gives Δv, and each row's change of speed.
    #[inline(always)]
    pub fn find_newton_step(&mut self) {
        if !std::mem::replace(&mut self.is_factored, true) {
            self.update_pattern();
            self.assemble();
            self.matrix.factor();
        }
        self.compute_residual();
        self.matrix.solve(&mut self.steps);
        for constraint in &self.constraints {
            let [a, b] = constraint.nodes.map(|node| self.steps[node as usize]);
            let range = constraint.rows();
            for (row, [on_a, on_b]) in self.rows[range.clone()].iter_mut().zip(&self.jacobians[range]) {
                row.speed_change = (*on_a * a + *on_b * b).sum();
            }
        }
        for coupled in &self.coupled_rows {
            self.rows[coupled.row].speed_change = coupled.speed(|node| self.steps[node]);
        }
    }

    /// Replaces impulses on the bodies with the changes of velocity that they would cause, under the rows that were
    /// active in the last Newton step.
    pub fn respond(&self, impulses: &mut [Vec6]) {
        self.matrix.solve(impulses);
    }

    /// The bodies' part of the cost's derivative along Δv: its value at the start, and its rate of change.
    pub fn kinetic_slope(&self) -> [f64; 2] {
        let [mut intercept, mut curvature] = [0.0; 2];
        for (node, &step) in self.nodes.iter().zip(&self.steps) {
            intercept -= (step * node.missing_momentum()).sum();
            curvature += (step * (step + node.added_inertia * step)).sum();
        }
        [intercept, curvature]
    }

    /// Sets each body's [`Node::imbalance`] from the present impulses.
    pub fn measure_imbalance(&mut self) {
        let Self { nodes, constraints, rows, jacobians, .. } = self;
        nodes.iter_mut().for_each(|node| node.imbalance = node.missing_momentum());
        for constraint in &*constraints {
            for index in constraint.rows() {
                for (node, jacobian) in constraint.nodes.into_iter().zip(jacobians[index]) {
                    nodes[node as usize].imbalance +=
                        jacobian * (rows[index].impulse - rows[index].base_impulse);
                }
            }
        }
        for CoupledRow { row, terms } in &self.coupled_rows {
            let impulse = rows[*row].impulse - rows[*row].base_impulse;
            terms.iter().for_each(|&(node, jacobian)| nodes[node as usize].imbalance += jacobian * impulse);
        }
    }

    /// Orders the elimination again if the coupled pairs have changed.
    fn update_pattern(&mut self) {
        let Self { constraints, rows, analysed, matrix, nodes, .. } = self;
        for constraint in constraints.iter_mut().filter(|constraint| !constraint.in_pattern) {
            constraint.in_pattern =
                rows[constraint.scalar_rows.clone()].iter().any(|row| row.state == RowState::Active);
        }
        let coupled = constraints.iter().filter(|constraint| constraint.in_pattern);
        let pairs = coupled.map(|constraint| constraint.nodes).filter(|[a, b]| a != b);
        let pairs = pairs
            .chain(self.coupled_rows.iter().flat_map(CoupledRow::pairs).map(|pair| pair.map(|term| term.0)));
        if analysed.1 != nodes.len() || !pairs.clone().eq(analysed.0.iter().copied()) {
            analysed.0.clear();
            analysed.0.extend(pairs.clone());
            analysed.1 = nodes.len();
            matrix.pattern.analyse(nodes.len(), pairs, usize::MAX);
        }
    }

    #[inline(always)]
    fn assemble(&mut self) {
        let Self { nodes, constraints, rows, jacobians, vectors, matrix, .. } = self;
        matrix.set_identity();
        for (node, block) in nodes.iter().zip(&mut matrix.diagonal) {
            (3..6).for_each(|axis| block[axis].0[axis] += node.added_inertia[axis]);
        }
        // Each active row's J, and its row of −dλ/dv.
        let mut terms = ArrayVec::<(&Jacobian, Jacobian), MAX_ROWS>::new();
        for constraint in constraints.iter().filter(|constraint| constraint.in_pattern) {
            terms.clear();
            for index in constraint.scalar_rows.clone() {
                let Row { gain, state, .. } = rows[index];
                if state == RowState::Active {
                    let jacobian = &jacobians[index];
                    terms.push((jacobian, [jacobian[0] * gain, jacobian[1] * gain]));
                }
            }
            for vector in &mut vectors[constraint.vectors.clone()] {
                vector.update_stiffness();
                if vector.stiffness == DMat3::ZERO {
                    continue;
                }
                let jacobians = &jacobians[vector.rows.clone()];
                for (axis, jacobian) in jacobians.iter().enumerate() {
                    let mut weighted = [Vec6::ZERO; 2];
                    for (other, gain) in jacobians.iter().zip(vector.stiffness.col(axis).to_array()) {
                        weighted = [weighted[0] + other[0] * gain, weighted[1] + other[1] * gain];
                    }
                    terms.push((jacobian, weighted));
                }
            }
            if terms.is_empty() {
                continue;
            }

            let products = |row: usize, column: usize| {
                terms.iter().map(move |(jacobian, weighted)| (&jacobian[row], &weighted[column]))
            };
            let [a, b] = constraint.nodes;
            add_outer_products(&mut matrix.diagonal[b as usize], products(1, 1));
            if a != b {
                add_outer_products(&mut matrix.diagonal[a as usize], products(0, 0));
                let (index, transposed) = matrix.pattern.find([a, b]).expect("a pair of the pattern");
                let row = usize::from(transposed);
                add_outer_products(&mut matrix.upper[index], products(row, 1 - row));
            }
        }
        for coupled in self.coupled_rows.iter().filter(|coupled| rows[coupled.row].state == RowState::Active)
        {
            coupled.assemble(rows[coupled.row].gain, matrix);
        }
    }

    /// Sets the right-hand side to the impulse that is missing from each body's balance of momentum.
    #[inline(always)]
    fn compute_residual(&mut self) {
        let Self { nodes, constraints, rows, jacobians, vectors, steps, .. } = self;
        steps.clear();
        for node in &*nodes {
            steps.push(node.missing_momentum());
        }
        for constraint in &*constraints {
            let [mut on_a, mut on_b] = [Vec6::ZERO; 2];
            macro_rules! add {
                ($index:expr, $impulse:expr) => {
                    let impulse = $impulse - rows[$index].base_impulse;
                    on_a += jacobians[$index][0] * impulse;
                    on_b += jacobians[$index][1] * impulse;
                };
            }
            for index in constraint.scalar_rows.clone() {
                add!(index, rows[index].linearised(0.0));
            }
            for vector in &vectors[constraint.vectors.clone()] {
                for (index, impulse) in vector.rows.clone().zip(vector.linearised(rows).to_array()) {
                    add!(index, impulse);
                }
            }
            steps[constraint.nodes[0] as usize] += on_a;
            steps[constraint.nodes[1] as usize] += on_b;
        }
        for CoupledRow { row, terms } in &self.coupled_rows {
            let impulse = rows[*row].linearised(0.0) - rows[*row].base_impulse;
            terms.iter().for_each(|&(node, jacobian)| steps[node as usize] += jacobian * impulse);
        }
    }
}
