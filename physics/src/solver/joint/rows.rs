//! The rows of a joint, as one small system of equations.
//!
//! The matrix says how fast an impulse on each row moves the pair along every other. The locked rows are
//! eliminated from it (LDLᵀ). What is left for the free rows is how they move while the locked ones hold:
//! a hinge's motor feels the inertia about the hinge, and not that about the centre of mass.

use crate::joint::{MAX_ROWS, Slots};
use crate::simd::{Lanes, Wide, WideVec3};
use crate::solver::rows::Dynamic;

/// The diagonal is raised by this share, which outweighs rounding where a small body has a long arm.
const CAUTION: f32 = 2e-6;

/// The velocities of A and B.
pub(in crate::solver) type Twins<L> = [Dynamic<L>; 2];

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

    #[inline(always)]
    pub fn minus(&self, other: &Self) -> Self {
        Self {
            force: self.force - other.force,
            torques: [self.torques[0] - other.torques[0], self.torques[1] - other.torques[1]],
        }
    }

    #[inline(always)]
    pub fn add(&mut self, other: &Self, times: Wide<L>) {
        self.force += other.force * times;
        self.torques[0] += other.torques[0] * times;
        self.torques[1] += other.torques[1] * times;
    }

    /// How fast the row rises on which this is a unit impulse.
    #[inline(always)]
    pub fn speed(&self, [a, b]: &Twins<L>) -> Wide<L> {
        (b.linear - a.linear).dot(self.force) + b.angular.dot(self.torques[1])
            - a.angular.dot(self.torques[0])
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

#[derive(Clone, Copy)]
#[repr(C)] // A row uses only the first of its couplings, so they come last.
pub(in crate::solver) struct Row<L: Lanes> {
    /// Of its force or its torque, in world axes.
    pub(super) direction: WideVec3<L>,
    /// The position at which it is locked.
    pub(super) rest: Wide<L>,
    /// The sum of its impulses so far in this step.
    pub(super) total: Wide<L>,
    pub(super) unit: Wrench<L>,
    /// Less `rest` (m or rad).
    pub(super) position: Wide<L>,
    /// In one sub-step (N·s or N·m·s).
    pub(super) impulse: Wide<L>,
    /// The impulse that changes its speed by 1 while the locked rows before it hold. 0 if it cannot move.
    pub(super) mass: Wide<L>,
    /// Its part of the matrix, up to the diagonal.
    pub(super) couplings: [Wide<L>; MAX_ROWS],
}

impl<L: Lanes> Row<L> {
    pub fn empty(lanes: L) -> Self {
        let zero = lanes.splat(0.0);
        Self {
            direction: WideVec3::zero(lanes),
            rest: zero,
            total: zero,
            unit: Wrench::zero(lanes),
            position: zero,
            impulse: zero,
            mass: zero,
            couplings: [zero; MAX_ROWS],
        }
    }
}

pub(super) struct Rows<'a, L: Lanes> {
    pub rows: &'a mut [Row<L>],
    /// How many of them, from the first, are locked.
    pub locked: usize,
    pub anchor: Option<u8>,
}

impl<L: Lanes> Rows<'_, L> {
    /// Fills in the matrix, and eliminates the locked rows. `inverse_mass` is the pair's along each world axis.
    #[inline(always)]
    pub fn factor(
        &mut self,
        slots: impl Iterator<Item = usize>,
        inverse_mass: WideVec3<L>,
        least_yield: &[Wide<L>; 2],
    ) {
        for (i, slot) in slots.enumerate() {
            let (earlier, rest) = self.rows.split_at_mut(i);
            let (row, linear) = (&mut rest[0], Slots::LINEAR.has(slot));
            let (unit, push) = (row.unit, row.unit.force.scaled(inverse_mass));
            // For each locked row so far, how much of it cancels a unit of this one.
            let mut shares = [push.x; MAX_ROWS];
            for j in 0..=i {
                let other = earlier.get(j).unwrap_or(row);
                let mut coupling = match self.anchor {
                    Some(0) => unit.torques[1].dot(other.unit.torques[1]),
                    Some(_) => unit.torques[0].dot(other.unit.torques[0]),
                    None => {
                        unit.torques[0].dot(other.unit.torques[0])
                            + unit.torques[1].dot(other.unit.torques[1])
                    }
                };
                if linear {
                    coupling += push.dot(other.unit.force);
                }
                if j == i {
                    coupling = coupling * (1.0 + CAUTION);
                }
                for (&share, &shared) in shares.iter().zip(&other.couplings).take(j.min(self.locked)) {
                    coupling -= share * shared;
                }
                shares[j] = coupling * other.mass;
                row.couplings[j] = coupling;
            }
            row.mass = row.couplings[i].recip_above(least_yield[usize::from(!linear)]);
        }
    }

    /// Finds the `changes` that stop the locked rows, each as if those before it held, and updates the
    /// free rows' `speeds`. With a `firmness` the rows are springs, and give in proportion to their load.
    #[inline(always)]
    pub fn hold(
        &self,
        speeds: &mut [Wide<L>; MAX_ROWS],
        changes: &mut [Wide<L>; MAX_ROWS],
        firmness: Option<f32>,
    ) {
        for (j, row) in self.rows[..self.locked].iter().enumerate() {
            let rigid = -(speeds[j] * row.mass);
            changes[j] = match firmness {
                None => rigid,
                Some(firmness) => {
                    let mut shared = rigid.lanes().splat(0.0);
                    for later in &self.rows[j + 1..] {
                        shared += later.couplings[j] * later.impulse;
                    }
                    rigid * firmness - (row.impulse + shared * row.mass) * (1.0 - firmness)
                }
            };
            for (i, later) in self.rows.iter().enumerate().skip(j + 1) {
                speeds[i] += later.couplings[j] * if i < self.locked { rigid } else { changes[j] };
            }
        }
    }

    /// Adds to the `changes` of the locked rows what it takes to hold them against the later rows'.
    #[inline(always)]
    pub fn react(&self, changes: &mut [Wide<L>; MAX_ROWS]) {
        for (j, row) in self.rows[..self.locked].iter().enumerate().rev() {
            let mut shared = row.mass.lanes().splat(0.0);
            for (later, &change) in self.rows.iter().zip(&*changes).skip(j + 1) {
                shared += later.couplings[j] * change;
            }
            changes[j] -= shared * row.mass;
        }
    }
}
