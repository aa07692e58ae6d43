//! The rows of a joint, as one small system of equations.
//!
//! The matrix says how fast an impulse on each row moves the pair along every other. The locked rows are
//! eliminated from it (LDLᵀ). What is left for the free rows is how they move while the locked ones hold:
//! a hinge's motor feels the inertia about the hinge, and not that about the centre of mass.

use super::Bundle;
use crate::joint::{Layout, Linear, MAX_ROWS, Slots};
use crate::simd::{Lanes, Wide, WideVec3};
use crate::solver::rows::Dynamic;

/// The diagonal is raised by this share, which outweighs rounding where a small body has a long arm.
const CAUTION: f32 = 2e-6;

/// The velocities of A and B.
pub(in crate::solver) type Twins<L> = [Dynamic<L>; 2];

/// A number for each row.
pub(super) type Column<L> = [Wide<L>; MAX_ROWS];

/// An impulse on B, with its opposite on A.
#[derive(Clone, Copy)]
pub(super) struct Wrench<L: Lanes> {
    pub force: WideVec3<L>,
    /// On A and on B, each in its own angular space.
    pub torques: [WideVec3<L>; 2],
}

impl<L: Lanes> Wrench<L> {
    #[inline(always)]
    pub fn zero(lanes: L) -> Self {
        Self { force: WideVec3::zero(lanes), torques: [WideVec3::zero(lanes); 2] }
    }

    /// An anchor's copy of its velocity is changed too, and must be thrown away.
    #[inline(always)]
    pub fn apply(&self, [a, b]: &mut Twins<L>, inverse_masses: &[WideVec3<L>; 2]) {
        a.linear -= self.force.scaled(inverse_masses[0]);
        b.linear += self.force.scaled(inverse_masses[1]);
        a.angular -= self.torques[0];
        b.angular += self.torques[1];
    }
}

/// The force that goes with a row.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Thrust {
    /// Along X, Y or Z, which takes no multiplying.
    Axis(usize),
    /// Along the row's direction.
    Directed,
    /// The row only twists.
    None,
}

impl Thrust {
    #[inline(always)]
    pub fn of(layout: &Layout, row: usize) -> Self {
        match layout.slot(row) {
            slot if !Slots::LINEAR.has(slot) => Self::None,
            slot if layout.linear == Linear::World => Self::Axis(slot),
            _ => Self::Directed,
        }
    }
}

#[derive(Clone, Copy)]
#[repr(C)] // What the first rows of most joints use comes first.
pub(in crate::solver) struct Row<L: Lanes> {
    /// Of a unit impulse, on A and on B, each in its own angular space.
    pub(super) torques: [WideVec3<L>; 2],
    /// The position at which it is locked.
    pub(super) rest: Wide<L>,
    /// Less `rest` (m or rad).
    pub(super) position: Wide<L>,
    /// In one sub-step (N·s or N·m·s).
    pub(super) impulse: Wide<L>,
    /// The sum of its impulses so far in this step.
    pub(super) total: Wide<L>,
    /// The impulse that changes its speed by 1 while the locked rows before it hold. 0 if it cannot move.
    pub(super) mass: Wide<L>,
    /// Its part of the matrix, up to the diagonal.
    pub(super) couplings: Column<L>,
    /// Of its force or its torque, in world axes. A row along one of those has no use for it.
    pub(super) direction: WideVec3<L>,
}

impl<L: Lanes> Row<L> {
    pub fn empty(lanes: L) -> Self {
        let (zero, direction) = (lanes.splat(0.0), WideVec3::zero(lanes));
        Self {
            torques: [direction; 2],
            rest: zero,
            position: zero,
            impulse: zero,
            total: zero,
            mass: zero,
            couplings: [zero; MAX_ROWS],
            direction,
        }
    }

    /// How fast it rises.
    #[inline(always)]
    pub(super) fn speed(&self, thrust: Thrust, [a, b]: &Twins<L>) -> Wide<L> {
        let turning = b.angular.dot(self.torques[1]) - a.angular.dot(self.torques[0]);
        match thrust {
            Thrust::Axis(axis) => turning + (b.linear.along(axis) - a.linear.along(axis)),
            Thrust::Directed => turning + (b.linear - a.linear).dot(self.direction),
            Thrust::None => turning,
        }
    }
}

// These loops go by index, so that they unroll for a layout that is known.
#[allow(clippy::needless_range_loop)]
impl<L: Lanes> Bundle<'_, L> {
    #[inline(always)]
    pub(super) fn zeros(&self) -> Column<L> {
        [self.head.intact.lanes().splat(0.0); MAX_ROWS]
    }

    #[inline(always)]
    pub(super) fn speeds(&self, twins: &Twins<L>) -> Column<L> {
        let mut speeds = self.zeros();
        for i in 0..self.rows.len() {
            speeds[i] = self.rows[i].speed(Thrust::of(self.layout, i), twins);
        }
        speeds
    }

    /// Applies an impulse on each row.
    #[inline(always)]
    pub(super) fn push(&self, impulses: &Column<L>, twins: &mut Twins<L>) {
        let mut wrench = Wrench::zero(impulses[0].lanes());
        for i in 0..self.rows.len() {
            let (row, impulse) = (&self.rows[i], impulses[i]);
            match Thrust::of(self.layout, i) {
                Thrust::Axis(axis) => *wrench.force.along_mut(axis) = impulse,
                Thrust::Directed => wrench.force += row.direction * impulse,
                Thrust::None => (),
            }
            wrench.torques[0] += row.torques[0] * impulse;
            wrench.torques[1] += row.torques[1] * impulse;
        }
        wrench.apply(twins, &self.head.inverse_masses);
    }

    /// Fills in the matrix for bodies that are shared out so many ways, and eliminates the locked rows.
    #[inline(always)]
    pub(super) fn factor(&mut self, [ways_a, ways_b]: [Wide<L>; 2]) {
        let (layout, rows, mut shares) = (self.layout, &mut *self.rows, [self.head.intact; MAX_ROWS]);
        let inverse_mass = self.head.inverse_masses[0] * ways_a + self.head.inverse_masses[1] * ways_b;
        for i in 0..rows.len() {
            let (thrust, on_a, on_b) =
                (Thrust::of(layout, i), rows[i].torques[0] * ways_a, rows[i].torques[1] * ways_b);
            for j in 0..i + 1 {
                let other = &rows[j];
                let mut coupling = match layout.anchor {
                    Some(0) => on_b.dot(other.torques[1]),
                    Some(_) => on_a.dot(other.torques[0]),
                    None => on_a.dot(other.torques[0]) + on_b.dot(other.torques[1]),
                };
                match thrust {
                    Thrust::Axis(axis) if j == i => coupling += inverse_mass.along(axis),
                    Thrust::Directed if Thrust::of(layout, j) == thrust => {
                        coupling += rows[i].direction.scaled(inverse_mass).dot(other.direction);
                    }
                    _ => (),
                }
                if j == i {
                    coupling = coupling * (1.0 + CAUTION);
                }
                for k in 0..j.min(layout.locked.len()) {
                    coupling -= shares[k] * other.couplings[k];
                }
                // How much of a locked row cancels a unit of this one.
                shares[j] = coupling * other.mass;
                rows[i].couplings[j] = coupling;
            }
            rows[i].mass =
                rows[i].couplings[i].recip_above(self.head.least_yield[usize::from(thrust == Thrust::None)]);
        }
    }

    /// The changes of impulse that stop the locked rows, each as if those before it held. It updates the
    /// free rows' `speeds`. With a `firmness` the rows are springs, and give in proportion to their load.
    #[inline(always)]
    pub(super) fn hold(&self, speeds: &mut Column<L>, firmness: Option<f32>) -> Column<L> {
        let (rows, locked, mut changes) = (&*self.rows, self.layout.locked.len(), self.zeros());
        for j in 0..locked {
            let rigid = -(speeds[j] * rows[j].mass);
            let mut load = changes[j];
            changes[j] = match firmness {
                None => rigid,
                Some(firmness) => {
                    for i in j + 1..rows.len() {
                        load += rows[i].couplings[j] * rows[i].impulse;
                    }
                    rigid * firmness - (rows[j].impulse + load * rows[j].mass) * (1.0 - firmness)
                }
            };
            for i in j + 1..rows.len() {
                speeds[i] += rows[i].couplings[j] * if i < locked { rigid } else { changes[j] };
            }
        }
        changes
    }

    /// Adds to the `changes` of the locked rows what it takes to hold them against the later rows'.
    #[inline(always)]
    pub(super) fn react(&self, changes: &mut Column<L>) {
        for j in (0..self.layout.locked.len()).rev() {
            let mut shared = changes[j].lanes().splat(0.0);
            for i in j + 1..self.rows.len() {
                shared += self.rows[i].couplings[j] * changes[i];
            }
            changes[j] -= shared * self.rows[j].mass;
        }
    }
}
