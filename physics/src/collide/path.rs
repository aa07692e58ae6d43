//! Following a straight path through a tree of bounds.

use glam::{DVec3, Vec3, Vec3A};
use parry3d::partitioning::{Bvh, BvhNode};

/// Shares of a path are stretched by this, so that rounding loses no branch.
const LEEWAY: f32 = 1.0 + 8.0 * f32::EPSILON;

/// A box, or a point, that moves in a straight line.
pub(crate) struct Path {
    /// Its corners at the start, rounded outwards.
    low: Vec3A,
    high: Vec3A,
    /// The share of the path that a metre along each axis takes.
    pace: Vec3A,
}

impl Path {
    #[inline]
    pub fn new(start: DVec3, half: Vec3, delta: DVec3) -> Self {
        let start = start.as_vec3a();
        let half = Vec3A::from(half) * LEEWAY + start.abs() * (4.0 * f32::EPSILON) + 1e-7;
        // Kept finite, so that a path in the plane of a side gives no NaN.
        let pace = delta.as_vec3a().recip().clamp(Vec3A::splat(-1e30), Vec3A::splat(1e30));
        Self { low: start - half, high: start + half, pace }
    }

    /// The leaf that `test` ranks lowest, below `limit`, trying the nearest first. A rank is the share
    /// of the path at which the leaf is hit, or negative at its start. `test` is told the rank to beat.
    #[inline]
    pub fn first<T>(
        &self,
        tree: &Bvh,
        limit: f32,
        test: impl Fn(u32, f32) -> Option<(f32, T)>,
    ) -> Option<(f32, T)> {
        tree.find_best(limit.min(LEEWAY), |node, _| self.entry(node), test).map(|(_, found)| found)
    }

    /// Every leaf along the path.
    pub fn all<'a>(&'a self, tree: &'a Bvh) -> impl Iterator<Item = u32> + 'a {
        tree.leaves(|node| self.entry(node) <= 1.0)
    }

    /// The share at which it enters the node: the lowest of numbers if it starts there, the highest if it misses.
    #[inline]
    fn entry(&self, node: &BvhNode) -> f32 {
        let to_low = (Vec3A::from(node.mins()) - self.high) * self.pace;
        let to_high = (Vec3A::from(node.maxs()) - self.low) * self.pace;
        let entry = to_low.min(to_high).max_element() * (2.0 - LEEWAY);
        let exit = to_low.max(to_high).min_element();
        match (exit >= entry.max(0.0), entry > 0.0) {
            (false, _) => f32::MAX,
            (true, false) => f32::MIN,
            (true, true) => entry,
        }
    }
}
