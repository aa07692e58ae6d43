//! The joint kernel: one joint in each lane, all of one [`Layout`].
//!
//! A joint's rows are solved together, so it is exact for its pair however long its arms. Unlike a
//! contact's, they turn with the bodies, and are built again after every sub-step.

mod controls;
mod coordinates;
mod rows;
mod transfer;

use controls::Block;
pub(super) use controls::Control;
use coordinates::{Coordinate, Coordinates};
pub(super) use rows::{Row, Twins};
use rows::{Rows, Wrench};
pub(super) use transfer::{Outcomes, Seat};

use super::rows::{Compliance, Dynamic};
use super::{Spring, Timing};
use crate::joint::{Angular, Layout, Linear, MAX_ROWS, Slots};
use crate::simd::{Lanes, Wide, WideQuat, WideVec3};

/// What a bundle keeps apart from its rows. Pairs of values are for A and B, whichever is the anchor.
#[derive(Clone, Copy)]
#[repr(C)] // What every layout uses comes first.
pub(super) struct Head<L: Lanes> {
    /// Each body's place in the group. An anchor has none.
    pub places: [L::Indices; 2],
    inverse_masses: [WideVec3<L>; 2],
    /// What the next warm start will lack, because it repeats impulses on rows that have since turned.
    owed: Wrench<L>,
    /// Errors are closed as if no larger than this, for which the rows still hold (m).
    most_error: Wide<L>,
    /// From A's centre of mass to B's, at the start of the step.
    offset: WideVec3<L>,
    /// From each centre of mass to its anchor, in the body's axes.
    arms: [WideVec3<L>; 2],
    least_yield: [Wide<L>; 2],
    /// In each body's axes.
    frames: [WideQuat<L>; 2],
    /// The inverse of the target orientation.
    from_aim: WideQuat<L>,
    pub anchor: Anchor<L>,
    /// The impulse and the angular impulse in one step that break it.
    strength: [Wide<L>; 2],
    /// 1, or 0 once it has broken.
    intact: Wide<L>,
}

/// The body that cannot be pushed. Its angular velocity is about the world axes.
#[derive(Clone, Copy)]
pub(super) struct Anchor<L: Lanes> {
    pub velocity: Dynamic<L>,
    rotation: WideQuat<L>,
    /// How it turns in a sub-step.
    turn: WideQuat<L>,
}

/// A body after a sub-step.
#[derive(Clone, Copy)]
pub(super) struct Stance<L: Lanes> {
    pub compliance: Compliance<L>,
    pub rotation: WideQuat<L>,
    /// Since the start of the step.
    pub shift: WideVec3<L>,
}

pub(super) struct Bundle<'a, L: Lanes> {
    pub layout: &'a Layout,
    pub head: &'a mut Head<L>,
    /// In the layout's order.
    pub rows: &'a mut [Row<L>],
    /// One for each row that is not locked.
    pub controls: &'a mut [Control<L>],
}

impl<L: Lanes> Head<L> {
    pub fn empty(lanes: L) -> Self {
        let (zero, vector) = (lanes.splat(0.0), WideVec3::zero(lanes));
        let quat = WideQuat { vector, w: zero };
        Self {
            places: Default::default(),
            inverse_masses: [vector; 2],
            owed: Wrench::zero(lanes),
            most_error: zero,
            offset: vector,
            arms: [vector; 2],
            least_yield: [zero; 2],
            frames: [quat; 2],
            from_aim: quat,
            anchor: Anchor {
                velocity: Dynamic { linear: vector, angular: vector },
                rotation: quat,
                turn: quat,
            },
            strength: [zero; 2],
            intact: zero,
        }
    }
}

impl<L: Lanes> Anchor<L> {
    /// Takes it on to `time` into the step, a sub-step further than the last call did.
    #[inline(always)]
    pub fn advance(&mut self, time: f32) -> Stance<L> {
        let lanes = self.rotation.w.lanes();
        if time > 0.0 {
            self.rotation = self.turn * self.rotation;
        }
        let to_solver = crate::simd::WideMat3 { rows: WideVec3::axes(lanes) };
        Stance {
            compliance: Compliance { inverse_mass: WideVec3::zero(lanes), to_solver },
            rotation: self.rotation,
            shift: self.velocity.linear * lanes.splat(time),
        }
    }
}

impl<L: Lanes> Bundle<'_, L> {
    #[inline(always)]
    fn system(&mut self) -> Rows<'_, L> {
        Rows { rows: self.rows, locked: self.layout.locked.len(), anchor: self.layout.anchor }
    }

    /// Builds the rows for where the bodies are now. `moved` is their velocities, and for how long they have had them.
    #[inline(always)]
    pub fn build(&mut self, [a, b]: &[Stance<L>; 2], moved: (&Twins<L>, f32)) {
        let (layout, head) = (self.layout, &mut *self.head);
        let lanes = head.most_error.lanes();
        let (offset, arms) = (
            head.offset + b.shift - a.shift,
            [a.rotation.rotate(head.arms[0]), b.rotation.rotate(head.arms[1])],
        );
        let mut coordinates = Coordinates::new(lanes);
        coordinates.measure(
            layout,
            offset + arms[1] - arms[0],
            [&a.rotation, &b.rotation],
            &head.frames,
            &head.from_aim,
        );
        // Both are pushed at one point, so that a stretched joint makes no angular momentum. A target is only a point.
        let levers = [if layout.chases { arms[0] } else { arms[1] + offset }, arms[1]];

        head.inverse_masses = [a.compliance.inverse_mass, b.compliance.inverse_mass];
        let mut owed = Wrench::zero(lanes);
        for (row, slot) in self.rows.iter_mut().zip(layout.slots()) {
            let Coordinate { direction, value } = coordinates.0[slot];
            let (force, torques) = match Slots::LINEAR.has(slot) {
                true => (direction, [levers[0].cross(direction), levers[1].cross(direction)]),
                false => (WideVec3::zero(lanes), [direction; 2]),
            };
            let unit = Wrench {
                force,
                torques: [a.compliance.to_solver.times(torques[0]), b.compliance.to_solver.times(torques[1])],
            };
            row.position = if !Slots::ANGULAR.has(slot) {
                value - row.rest
            } else if layout.free.has(slot) && matches!(layout.angular, Angular::Gimbal { .. }) {
                // A wheel can turn by more than half a turn in a sub-step, so its count goes by its speed.
                value.unwrapped(row.position + row.unit.speed(moved.0) * moved.1)
            } else {
                (value - row.rest).unwrapped(lanes.splat(0.0))
            };
            owed.add(&unit.minus(&row.unit), row.impulse);
            (row.unit, row.direction) = (unit, direction);
        }
        head.owed = owed;
        let (inverse_mass, least_yield) = (head.inverse_masses[0] + head.inverse_masses[1], head.least_yield);
        self.system().factor(layout.slots(), inverse_mass, &least_yield);
    }

    /// Completes the warm start.
    #[inline(always)]
    pub fn pay(&mut self, twins: &mut Twins<L>) {
        let nothing = Wrench::zero(twins[0].linear.x.lanes());
        std::mem::replace(&mut self.head.owed, nothing).apply(twins, &self.head.inverse_masses);
        if let Some(side) = self.layout.anchor {
            twins[usize::from(side)] = self.head.anchor.velocity;
        }
    }

    /// Pushes on all rows. With a `spring` it closes errors. Without, it takes back the speed that doing so added, and ends the sub-step.
    #[inline(always)]
    pub fn solve(&mut self, twins: &mut Twins<L>, spring: Option<&Spring>, timing: &Timing) {
        let (layout, locked, most_error) = (self.layout, self.layout.locked.len(), self.head.most_error);
        let zero = most_error.lanes().splat(0.0);
        let (mut speeds, mut changes) = ([zero; MAX_ROWS], [zero; MAX_ROWS]);
        for (speed, row) in speeds.iter_mut().zip(&*self.rows) {
            *speed = row.unit.speed(twins);
        }
        if let Some(spring) = spring {
            for ((speed, row), slot) in speeds.iter_mut().zip(&*self.rows).zip(layout.locked.iter()) {
                let most = if Slots::LINEAR.has(slot) { most_error } else { zero + 1.0 };
                *speed += row.position.clamp(-most, most) * spring.rate;
            }
        }
        self.system().hold(&mut speeds, &mut changes, spring.map(|spring| spring.firmness));

        let count = self.rows.len();
        if layout.limited.len() + layout.driven.len() > 0 {
            let mut free = controls::FreeRows {
                rows: &self.rows[locked..],
                controls: self.controls,
                speeds: &mut speeds[locked..count],
                changes: &mut changes[locked..count],
                locked,
                spring,
                timing,
            };
            // The rows of a target come first among the free ones, and those of an orientation last.
            let blocks = [
                (layout.chases && layout.driven.has(0)).then_some(Block { first: 0, kind: 0 }),
                layout.driven.has(6).then(|| Block { first: count - locked - 3, kind: 1 }),
            ];
            for block in blocks.into_iter().flatten() {
                free.drive_block(block, self.head.least_yield[block.kind]);
            }
            for (index, slot) in
                layout.free.iter().enumerate().filter(|(_, slot)| *slot < 6 && !layout.chases)
            {
                free.control(index, layout.driven.has(slot), layout.limited.has(slot));
            }
        }
        self.system().react(&mut changes);
        if layout.breakable {
            self.give_way(&mut changes, spring.is_none());
        }

        let mut wrench = Wrench::zero(zero.lanes());
        for (row, &change) in self.rows.iter_mut().zip(&changes) {
            row.impulse += change;
            wrench.add(&row.unit, change);
            if spring.is_none() {
                row.total += row.impulse;
            }
        }
        wrench.apply(twins, &self.head.inverse_masses);
    }

    /// Notes how the locked rows move before any bounce.
    #[inline(always)]
    pub fn brace(&mut self, twins: &Twins<L>) {
        // They are not built again in this step, so that field is free.
        for row in &mut self.rows[..self.layout.locked.len()] {
            row.rest = row.unit.speed(twins);
        }
    }

    /// Passes a bounce on through the locked rows. A joint whose bodies have had none is left to the bit.
    #[inline(always)]
    pub fn pass_on(&mut self, twins: &mut Twins<L>) {
        let (locked, intact) = (self.layout.locked.len(), self.head.intact);
        let zero = intact.lanes().splat(0.0);
        let (mut speeds, mut changes) = ([zero; MAX_ROWS], [zero; MAX_ROWS]);
        for (speed, row) in speeds.iter_mut().zip(&self.rows[..locked]) {
            *speed = (row.unit.speed(twins) - row.rest) * intact;
        }
        self.system().hold(&mut speeds, &mut changes, None);
        self.system().react(&mut changes);
        let mut wrench = Wrench::zero(zero.lanes());
        for (row, &change) in self.rows[..locked].iter_mut().zip(&changes) {
            row.total += change;
            wrench.add(&row.unit, change);
        }
        wrench.apply(twins, &self.head.inverse_masses);
    }

    /// A joint passes on only as much of a blow as breaks it, so what struck it keeps the rest.
    #[inline(always)]
    fn give_way(&mut self, changes: &mut [Wide<L>; MAX_ROWS], ends_substep: bool) {
        let mut share = self.head.intact;
        let (zero, one) = (share.lanes().splat(0.0), share.lanes().splat(1.0));
        if ends_substep {
            let mut totals = [zero; MAX_ROWS];
            let before = self.loads(&totals);
            for ((total, row), &change) in totals.iter_mut().zip(&*self.rows).zip(&*changes) {
                *total = row.impulse + change;
            }
            let after = self.loads(&totals);
            for kind in 0..2 {
                let (before, after, most) =
                    (before[kind].length(), after[kind].length(), self.head.strength[kind]);
                let left = ((most - before) * (after - before).recip_above(zero + 1e-30)).clamp(zero, one);
                share = share.min(after.above(most).select(left, one));
                self.head.intact = after.above(most).select(zero, self.head.intact);
            }
        }
        for (change, row) in changes.iter_mut().zip(&*self.rows) {
            *change = one.above(share).select((row.impulse + *change) * share - row.impulse, *change);
        }
    }

    /// The impulse and the angular impulse on B so far in this step, with `more` on each row.
    #[inline(always)]
    fn loads(&self, more: &[Wide<L>; MAX_ROWS]) -> [WideVec3<L>; 2] {
        let mut loads = [WideVec3::zero(more[0].lanes()); 2];
        for ((row, slot), &more) in self.rows.iter().zip(self.layout.slots()).zip(more) {
            loads[usize::from(!Slots::LINEAR.has(slot))] += row.direction * (row.total + more);
        }
        loads
    }
}

/// Whether its rows depend on the frames' axes, and not just on the anchors.
#[inline]
fn uses_frames(layout: &Layout) -> bool {
    layout.linear == Linear::Local || layout.rows() > layout.rows_in(Slots::LINEAR)
}
