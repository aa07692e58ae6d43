//! Splits the colours of a group into batches, whose constraints can all be solved in parallel.

use std::ops::Range;

use super::islands::FORCE_SIZE;
use super::joint::JointCounts;
use super::schedule::{ConstraintRef, IslandGroup};
use crate::base::tuning::MAX_NARROW_BUNDLE_RATIO;
use crate::constraint_graph::{Colour, ConstraintKind};
use crate::joints::{JointLayout, Joints};

pub(super) const NARROW_LANES: usize = 4;

/// Constraints of one colour and one group that share no dynamic body. Joints also all have one layout.
#[derive(Clone, Debug)]
pub(super) struct ColourBatch {
    pub colour: Colour,
    /// A range of the schedule's constraints.
    pub constraints: Range<usize>,
    /// A range of the group's bundles of this kind: joints, dynamic pairs or static pairs.
    pub bundles: Range<usize>,
    pub joints: Option<JointBatch>,
}

#[derive(Clone, Debug)]
pub(super) struct JointBatch {
    pub layout: JointLayout,
    /// The working memory of the group's earlier batches, which is the offset of this one's.
    pub before: JointCounts,
}

/// Working memory.
#[derive(Debug, Default)]
pub(super) struct BatchBuilder {
    /// By local index: the first round in which the body is not yet used.
    free_from: Vec<u32>,
    /// Each constraint with its round.
    by_round: Vec<(u32, ConstraintRef)>,
}

impl BatchBuilder {
    /// Adds the batches for one colour, whose constraints are at `range` in `all`.
    pub fn add_colour(
        &mut self,
        colour: Colour,
        all: &mut [ConstraintRef],
        range: Range<usize>,
        joints: &Joints,
        batches: &mut Vec<ColourBatch>,
    ) {
        let mut next = range.start;
        let constraints = &mut all[range];
        let are_joints = colour.constraint_kind() == ConstraintKind::Joint;
        let mut add = |first: &ConstraintRef, count: usize| {
            let joints = are_joints.then(|| JointBatch {
                layout: joints.all[first.item].layout,
                before: JointCounts::default(),
            });
            batches.push(ColourBatch { colour, constraints: next..next + count, bundles: 0..0, joints });
            next += count;
        };
        let kind = |constraint: &ConstraintRef| if are_joints { constraint.part } else { 0 };
        if colour.is_overflow() {
            self.assign_rounds(constraints, colour.has_static_body());
        } else if !are_joints || constraints.iter().all(|constraint| constraint.part == constraints[0].part) {
            return add(&constraints[0], constraints.len());
        } else {
            self.by_round.extend(constraints.iter().map(|&constraint| (0, constraint)));
        }
        self.by_round.sort_unstable_by_key(|(round, constraint)| (*round, kind(constraint), constraint.b));
        for (constraint, &(_, sorted)) in constraints.iter_mut().zip(&self.by_round) {
            *constraint = sorted;
        }
        for run in self.by_round.chunk_by(|a, b| (a.0, kind(&a.1)) == (b.0, kind(&b.1))) {
            add(&run[0].1, run.len());
        }
        self.by_round.clear();
    }

    /// The constraints of an overflow colour may share bodies. Each goes in the first round after all earlier ones
    /// that share a body with it, which gives the same result as solving them in order.
    fn assign_rounds(&mut self, constraints: &[ConstraintRef], with_static: bool) {
        let local_indices = |constraint: &ConstraintRef| {
            [if with_static { constraint.b } else { constraint.a }, constraint.b].map(|local| local as usize)
        };
        self.free_from.clear();
        self.free_from.resize(constraints.iter().flat_map(local_indices).max().map_or(0, |last| last + 1), 0);
        for constraint in constraints {
            let [a, b] = local_indices(constraint);
            let round = self.free_from[a].max(self.free_from[b]);
            self.free_from[a] = round + 1;
            self.free_from[b] = round + 1;
            self.by_round.push((round, *constraint));
        }
    }
}

impl IslandGroup {
    /// Chooses the group's SIMD width, of at most `lanes`, and gives each batch its range of bundles.
    pub fn assign_bundles(&mut self, batches: &mut [ColourBatch], lanes: usize) {
        let bundles = |lanes: usize| {
            let constraints =
                batches.iter().map(|batch| batch.constraints.len().div_ceil(lanes)).sum::<usize>();
            (constraints + FORCE_SIZE * self.forces.div_ceil(lanes)) as f32
        };
        self.narrow =
            lanes > NARROW_LANES && bundles(NARROW_LANES) <= MAX_NARROW_BUNDLE_RATIO * bundles(lanes);
        for batch in batches {
            let count = batch.constraints.len().div_ceil(if self.narrow { NARROW_LANES } else { lanes });
            if let Some(JointBatch { layout, before }) = &mut batch.joints {
                *before = self.joints;
                self.joints = self.joints.plus(count, layout);
                batch.bundles = before.bundles..self.joints.bundles;
                self.joint_batches += 1;
            } else {
                let used = &mut self.bundles[usize::from(batch.colour.has_static_body())];
                batch.bundles = *used..*used + count;
                *used += count;
            }
        }
    }
}

impl ColourBatch {
    /// The constraints of one of its bundles: at least one, and at most one for each lane.
    #[inline]
    pub fn lane_constraints<'a>(
        &self,
        constraints: &'a [ConstraintRef],
        bundle: usize,
        lanes: usize,
    ) -> &'a [ConstraintRef] {
        let start = self.constraints.start + (bundle - self.bundles.start) * lanes;
        &constraints[start..self.constraints.end.min(start + lanes)]
    }
}
