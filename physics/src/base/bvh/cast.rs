//! Ray and AABB casts through a BVH, by the slab test.

use std::borrow::Borrow;

use arrayvec::ArrayVec;
use glam::{DVec3, Vec3A, Vec4};

use super::{Bvh, BvhNode, Child, LEAF, Nodes, STACK_SIZE, lanes_in, search};
use crate::base::aabb::Aabb;
use crate::base::portable::MinMax;

/// Fractions and extents are scaled by this, so that rounding never culls a node that is hit.
const ROUNDING_SCALE: f32 = 1.0 + 8.0 * f32::EPSILON;

/// An AABB or a point that moves in a straight line. Each field is indexed by axis.
pub(crate) struct BvhCast {
    /// Its leading and its trailing face at the start, rounded outwards.
    front: [Vec4; 3],
    back: [Vec4; 3],
    /// The fraction of the path for each metre.
    inverse_delta: [Vec4; 3],
    /// Whether it moves in the negative direction, and so enters an AABB at the maximum.
    is_negative: [bool; 3],
}

impl BvhCast {
    #[inline]
    pub fn new(start: DVec3, half_extents: Vec3A, delta: DVec3) -> Self {
        let start = start.as_vec3a();
        let half_extents = half_extents * ROUNDING_SCALE + start.abs() * (4.0 * f32::EPSILON) + 1e-7;
        // Kept finite, so that a path in the plane of a face gives no NaN.
        let inverse_delta = delta.as_vec3a().recip().fmax(Vec3A::splat(-1e30)).fmin(Vec3A::splat(1e30));
        let to_front = half_extents.copysign(inverse_delta);
        let splat = |vector: Vec3A| vector.to_array().map(Vec4::splat);
        Self {
            front: splat(start + to_front),
            back: splat(start - to_front),
            inverse_delta: splat(inverse_delta),
            is_negative: inverse_delta.cmplt(Vec3A::ZERO).into(),
        }
    }

    /// The closest hit below the fraction `limit`, visiting the nearest nodes first. `test` gets a leaf and the
    /// fraction to beat, and returns the fraction of its hit, which is negative for a hit at the start.
    #[inline]
    pub fn first<T>(
        &self,
        bvh: &Bvh,
        limit: f32,
        test: impl Fn(u32, f32) -> Option<(f32, T)>,
    ) -> Option<(f32, T)> {
        self.first_under((bvh, Child::ROOT), limit, test)
    }

    /// The same, within one node of any hierarchy.
    #[inline]
    pub fn first_under<T>(
        &self,
        (nodes, root): (&impl Nodes, Child),
        limit: f32,
        test: impl Fn(u32, f32) -> Option<(f32, T)>,
    ) -> Option<(f32, T)> {
        let mut limit = limit.fmin(ROUNDING_SCALE);
        let mut first = None;
        // The children of each node are sorted so that the nearest is popped first.
        let mut stack = ArrayVec::<(f32, u32), STACK_SIZE>::new();
        let mut next = root.index() as u32;
        loop {
            if next & LEAF == 0 {
                let node = nodes.node(Child::of_node(next));
                let node: &BvhNode = node.borrow();
                let (entries, hit_mask) = self.entries(node, limit);
                if hit_mask.is_power_of_two() {
                    next = node.children[hit_mask.trailing_zeros() as usize % 4];
                    continue;
                }
                let first_child = stack.len();
                for lane in lanes_in(hit_mask) {
                    stack.push((entries.as_ref()[lane], node.children[lane]));
                    let mut position = stack.len() - 1;
                    while position > first_child && stack[position - 1].0 < stack[position].0 {
                        stack.swap(position - 1, position);
                        position -= 1;
                    }
                }
            } else if let Some(found) = test(next ^ LEAF, limit).filter(|found| found.0 < limit) {
                limit = found.0;
                first = Some(found);
            }
            match std::iter::from_fn(|| stack.pop()).find(|&(entry, _)| entry < limit) {
                Some((_, child)) => next = child,
                None => return first,
            }
        }
    }

    /// Holds the whole path.
    #[inline]
    pub fn aabb(&self) -> Aabb {
        let [front, back, inverse_delta] =
            [self.front, self.back, self.inverse_delta].map(|[x, y, z]| Vec3A::new(x.x, y.x, z.x));
        Aabb { min: front.fmin(back), max: front.fmax(back) }
            .swept(ROUNDING_SCALE * ROUNDING_SCALE / inverse_delta)
    }

    /// Calls `visitor` for the leaves along the path, until it returns `true`. Returns whether it did.
    pub fn any(&self, bvh: &Bvh, visitor: impl FnMut(u32) -> bool) -> bool {
        search(bvh, |node| self.entries(node, ROUNDING_SCALE).1, visitor)
    }

    /// The fraction at which it enters each child, or `f32::MIN` if it starts inside; and a bit for
    /// each child that it enters before `limit`.
    #[inline(always)]
    fn entries(&self, node: &BvhNode, limit: f32) -> (Vec4, u32) {
        let plane = |axis: usize, far: bool| node.planes[usize::from(self.is_negative[axis] != far)][axis];
        let enter = |axis: usize| (plane(axis, false) - self.front[axis]) * self.inverse_delta[axis];
        let leave = |axis: usize| (plane(axis, true) - self.back[axis]) * self.inverse_delta[axis];
        let entry = enter(0).fmax(enter(1)).fmax(enter(2)) * (2.0 - ROUNDING_SCALE);
        let exit = leave(0).fmin(leave(1)).fmin(leave(2));
        let key = Vec4::select(entry.cmpgt(Vec4::ZERO), entry, Vec4::MIN);
        (key, (exit.cmpge(entry.fmax(Vec4::ZERO)) & key.cmplt(Vec4::splat(limit))).bitmask())
    }
}
