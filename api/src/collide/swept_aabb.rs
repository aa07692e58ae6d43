//! Traversing a BVH along a sweep, with slab tests. This is where the time goes, so it is in `f32`, four wide.

use glam::{DVec3, Vec3A};
use parry3d::partitioning::{Bvh, BvhNode};

use super::sweep::{SweepHit, SweptSphere};

/// Bounds are widened by this fraction of the magnitude of their inputs, so that rounding culls no branch.
pub(super) const RELATIVE_MARGIN: f32 = 8.0 * f32::EPSILON;

/// The AABB of a swept sphere, and its motion.
pub(super) struct SweptAabb {
    /// Its corners at the start.
    low: Vec3A,
    high: Vec3A,
    /// The reciprocal of the displacement on each axis.
    inverse_delta: Vec3A,
}

impl SweptAabb {
    /// For boxes that are measured from `origin`, and may have an error of up to `slack`.
    #[inline]
    pub fn new(sweep: &SweptSphere, origin: DVec3, slack: Vec3A) -> Self {
        let start = (sweep.start - origin).as_vec3a();
        let delta = sweep.delta.as_vec3a();
        let radius = sweep.radius as f32;
        let half = slack + radius + (start.abs() + delta.abs() + radius + 1.0) * RELATIVE_MARGIN;
        // Kept finite, so that a path in the plane of a side gives no NaN.
        Self {
            low: start - half,
            high: start + half,
            inverse_delta: delta.recip().clamp(Vec3A::splat(-1e30), Vec3A::splat(1e30)),
        }
    }

    /// The corners of the AABB around the whole sweep.
    pub fn bounds(&self, sweep: &SweptSphere) -> (Vec3A, Vec3A) {
        let delta = sweep.delta.as_vec3a();
        (self.low + delta.min(Vec3A::ZERO), self.high + delta.max(Vec3A::ZERO))
    }

    /// A lower bound on the time of impact with anything in an AABB. `None` if the sweep misses that.
    #[inline]
    pub fn entry(&self, (min, max): (Vec3A, Vec3A)) -> Option<f32> {
        let (to_min, to_max) =
            ((min - self.high) * self.inverse_delta, (max - self.low) * self.inverse_delta);
        match (to_min.min(to_max).max_element(), to_min.max(to_max).min_element()) {
            (entry, exit) if entry.max(0.0) > exit.min(1.0) => None,
            // Any depth of overlap may be found in a box that the sphere starts in.
            (..=0.0, _) => Some(f32::MIN),
            (entry, _) => Some(entry),
        }
    }

    /// The earliest hit among the leaves of a tree. `to_world` transforms an AABB to the world's axes.
    #[inline]
    pub fn first_hit<T>(
        &self,
        tree: &Bvh,
        to_world: impl Fn(Vec3A, Vec3A) -> (Vec3A, Vec3A),
        test: impl Fn(u32) -> Option<(SweepHit, T)>,
    ) -> Option<(SweepHit, T)> {
        let box_cost = |node: &BvhNode, _| {
            self.entry(to_world(node.mins().into(), node.maxs().into())).unwrap_or(f32::MAX)
        };
        let leaf_cost = |leaf, _| test(leaf).map(|found| (found.0.toi as f32, found));
        tree.find_best(f32::MAX, box_cost, leaf_cost).map(|(_, (_, found))| found)
    }
}
