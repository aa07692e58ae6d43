//! A slab around each node of a mesh's BVH: two planes, parallel to the triangles in it.
//!
//! An AABB is as thick as it is wide, unless the surface in it happens to lie along an axis. Cut by a slab, it hugs a
//! smooth surface with an error that falls with the square of its size.

use std::ops::Range;

use glam::{Vec3, Vec3A, Vec4};

use crate::base::bvh::{Bvh, Child};
use crate::base::portable::{Direction, MinMax};

/// A slab grows by this fraction of its coordinates, so that rounding never culls what it holds.
const ROUNDING: f32 = 4.0 * f32::EPSILON;

/// Those of a node's four children.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Slabs {
    /// The X, Y and Z of their unit normals.
    pub normal: [Vec4; 3],
    /// From the centre of each AABB to the middle of its slab, along the normal (m).
    pub offset: Vec4,
    pub half_thickness: Vec4,
}

/// By node.
pub(super) fn of_mesh(bvh: &Bvh, triangle: impl Fn(u32) -> [Vec3; 3]) -> Vec<Slabs> {
    let mut builder =
        Builder { bvh, triangle, corners: Vec::new(), slabs: vec![Slabs::default(); bvh.node_count()] };
    builder.add(Child::ROOT);
    builder.slabs
}

struct Builder<'a, F> {
    bvh: &'a Bvh,
    triangle: F,
    /// Of the triangles in depth-first order, so that those of a node are together.
    corners: Vec<Vec3A>,
    slabs: Vec<Slabs>,
}

impl<F: Fn(u32) -> [Vec3; 3]> Builder<'_, F> {
    /// Returns the sum of its triangles' vector areas, each turned to the same side, and the range of their corners.
    fn add(&mut self, node: Child) -> (Vec3A, Range<usize>) {
        let first = self.corners.len();
        if let Some(index) = node.leaf() {
            let corners @ [a, b, c] = (self.triangle)(index).map(Vec3A::from);
            self.corners.extend(corners);
            return ((b - a).crossed(c - a), first..first + 3);
        }
        let (children, mut sum) = (self.bvh.children(node), Vec3A::ZERO);
        for (lane, child) in (0..4).filter_map(|lane| Some((lane, children.get(lane)?))) {
            let (area, corners) = self.add(child);
            sum += area * 1f32.copysign(area.dot(sum));
            let (normal, aabb) = (area.normalize_or(Vec3A::Y), children.aabb(lane));
            let heights = self.corners[corners].iter().map(|corner| normal.dot(corner - aabb.center()));
            let (low, high) =
                heights.fold((f32::MAX, f32::MIN), |(low, high), it| (low.fmin(it), high.fmax(it)));
            let slabs = &mut self.slabs[node.index()];
            (0..3).for_each(|axis| slabs.normal[axis][lane] = normal[axis]);
            slabs.offset[lane] = 0.5 * (low + high);
            slabs.half_thickness[lane] =
                0.5 * (high - low) + ROUNDING * normal.abs().dot(aabb.max.fmax(-aabb.min));
        }
        (sum, first..self.corners.len())
    }
}
