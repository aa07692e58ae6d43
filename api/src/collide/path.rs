//! Following a sweep through a tree of bounds. This is where the time goes, so it is in `f32`, four wide.

use glam::{DVec3, Vec3A};
use parry3d::partitioning::{Bvh, BvhNode};

use super::sweep::{Sweep, Touch};

/// Bounds are widened by this share of the numbers that went into them, so that rounding loses no branch.
pub(super) const LEEWAY: f32 = 8.0 * f32::EPSILON;

/// The bounds of a sweep's sphere, on their way.
pub(super) struct Path {
    /// Its corners at the start.
    low: Vec3A,
    high: Vec3A,
    /// The share of the path that a metre along each axis takes.
    pace: Vec3A,
}

impl Path {
    /// For boxes that are measured from `origin`, and may be out by `slack`.
    #[inline]
    pub fn new(sweep: &Sweep, origin: DVec3, slack: Vec3A) -> Self {
        let (start, delta) = ((sweep.start - origin).as_vec3a(), sweep.delta.as_vec3a());
        let radius = sweep.radius as f32;
        let half = slack + radius + (start.abs() + delta.abs() + radius + 1.0) * LEEWAY;
        // Kept finite, so that a path in the plane of a side gives no NaN.
        Self {
            low: start - half,
            high: start + half,
            pace: delta.recip().clamp(Vec3A::splat(-1e30), Vec3A::splat(1e30)),
        }
    }

    /// The corners of the box around all of its way.
    pub fn bounds(&self, sweep: &Sweep) -> (Vec3A, Vec3A) {
        let delta = sweep.delta.as_vec3a();
        (self.low + delta.min(Vec3A::ZERO), self.high + delta.max(Vec3A::ZERO))
    }

    /// The earliest touch among the leaves of a tree. `place` takes the corners of a box to the world's axes.
    #[inline]
    pub fn first<T>(
        &self,
        tree: &Bvh,
        place: impl Fn(Vec3A, Vec3A) -> (Vec3A, Vec3A),
        touch: impl Fn(u32) -> Option<(Touch, T)>,
    ) -> Option<(Touch, T)> {
        let rank_of_box = |node: &BvhNode, _| {
            let (min, max) = place(node.mins().into(), node.maxs().into());
            let (to_min, to_max) = ((min - self.high) * self.pace, (max - self.low) * self.pace);
            match (to_min.min(to_max).max_element(), to_min.max(to_max).min_element()) {
                (entry, exit) if entry.max(0.0) > exit.min(1.0) => f32::MAX,
                // Any depth of overlap may be found in a box that the sphere starts in.
                (..=0.0, _) => f32::MIN,
                (entry, _) => entry,
            }
        };
        let ranked = |leaf, _| touch(leaf).map(|found| (found.0.rank as f32, found));
        tree.find_best(f32::MAX, rank_of_box, ranked).map(|(_, (_, found))| found)
    }
}
