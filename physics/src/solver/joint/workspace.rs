//! The working memory of a group's joints. A bundle takes only as many rows as its layout has.

#![allow(unsafe_code)]

use super::rows::{JointRow, triangular_index};
use super::{ColdData, HotData, JointBundle, LimitAndDrive};
use crate::base::parallel::DisjointSlice;
use crate::base::simd::{Lanes, Wide, WideVec3};
use crate::joints::JointLayout;

/// The size of the working memory of some bundles, which is also the offset of the next.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(in crate::solver) struct JointCounts {
    pub bundles: usize,
    rows: usize,
    k_matrix: usize,
    limits_and_drives: usize,
}

impl JointCounts {
    /// These counts plus those of `bundles` bundles of `layout`.
    #[inline(always)]
    pub fn plus(self, bundles: usize, layout: &JointLayout) -> Self {
        Self {
            bundles: self.bundles + bundles,
            rows: self.rows + bundles * layout.rows(),
            k_matrix: self.k_matrix + bundles * triangular_index(layout.rows(), 0),
            limits_and_drives: self.limits_and_drives + bundles * layout.free.len(),
        }
    }
}

pub(in crate::solver) struct JointWorkspace<L: Lanes> {
    heads: Vec<HotData<L>>,
    cold: Vec<ColdData<L>>,
    rows: Vec<JointRow<L>>,
    k_matrix: Vec<Wide<L>>,
    directions: Vec<WideVec3<L>>,
    limits_and_drives: Vec<LimitAndDrive<L>>,
}

/// A [`JointWorkspace`], borrowed for one solve.
pub(in crate::solver) struct JointBundles<'a, L: Lanes> {
    heads: DisjointSlice<'a, HotData<L>>,
    cold: DisjointSlice<'a, ColdData<L>>,
    rows: DisjointSlice<'a, JointRow<L>>,
    k_matrix: DisjointSlice<'a, Wide<L>>,
    directions: DisjointSlice<'a, WideVec3<L>>,
    limits_and_drives: DisjointSlice<'a, LimitAndDrive<L>>,
}

impl<L: Lanes> Default for JointWorkspace<L> {
    fn default() -> Self {
        Self {
            heads: Vec::new(),
            cold: Vec::new(),
            rows: Vec::new(),
            k_matrix: Vec::new(),
            directions: Vec::new(),
            limits_and_drives: Vec::new(),
        }
    }
}

impl<L: Lanes> JointWorkspace<L> {
    /// The bundle of `layout` at the offset `before`. The memory must have been borrowed with room for it.
    #[inline]
    pub fn bundle<'a>(&'a mut self, layout: &'a JointLayout, before: JointCounts) -> JointBundle<'a, L> {
        let after = before.plus(1, layout);
        JointBundle {
            layout,
            hot: &mut self.heads[before.bundles],
            cold: &mut self.cold[before.bundles],
            rows: &mut self.rows[before.rows..after.rows],
            k_matrix: &mut self.k_matrix[before.k_matrix..after.k_matrix],
            directions: &mut self.directions[before.rows..after.rows],
            limits_and_drives: &mut self.limits_and_drives[before.limits_and_drives..after.limits_and_drives],
        }
    }

    pub fn borrow(&mut self, lanes: L, counts: JointCounts) -> JointBundles<'_, L> {
        JointBundles {
            heads: DisjointSlice::at_least(&mut self.heads, counts.bundles, || HotData::empty(lanes)),
            cold: DisjointSlice::at_least(&mut self.cold, counts.bundles, || ColdData::empty(lanes)),
            rows: DisjointSlice::at_least(&mut self.rows, counts.rows, || JointRow::empty(lanes)),
            k_matrix: DisjointSlice::at_least(&mut self.k_matrix, counts.k_matrix, || lanes.splat(0.0)),
            directions: DisjointSlice::at_least(&mut self.directions, counts.rows, || WideVec3::zero(lanes)),
            limits_and_drives: DisjointSlice::at_least(
                &mut self.limits_and_drives,
                counts.limits_and_drives,
                || LimitAndDrive::empty(lanes),
            ),
        }
    }
}

impl<'a, L: Lanes> JointBundles<'a, L> {
    /// The bundle of `layout` at the offset `before`.
    ///
    /// # Safety
    /// The bundle is within the counts that the memory was borrowed with, and is this thread's alone.
    #[inline(always)]
    pub unsafe fn get(&self, layout: &'a JointLayout, before: JointCounts) -> JointBundle<'a, L> {
        // SAFETY: guaranteed by the caller.
        unsafe {
            JointBundle {
                layout,
                hot: self.heads.get_mut(before.bundles),
                cold: self.cold.get_mut(before.bundles),
                rows: self.rows.slice_mut(before.rows, layout.rows()),
                k_matrix: self.k_matrix.slice_mut(before.k_matrix, triangular_index(layout.rows(), 0)),
                directions: self.directions.slice_mut(before.rows, layout.rows()),
                limits_and_drives: self
                    .limits_and_drives
                    .slice_mut(before.limits_and_drives, layout.free.len()),
            }
        }
    }
}
