//! A height field as an implicit BVH: a quadtree of its cells, whose nodes are made when they are read.
//!
//! The number of a node is (4ᵈ + z 2ᵈ + x) − 1, at the depth d and the coordinates x and z, so the root is 0.

use std::borrow::Borrow;

use super::FieldSurface;
use super::tiles::within;
use crate::base::aabb::Aabb;
use crate::base::bvh::{BvhNode, Child, Nodes};
use crate::base::portable::MinMax;

impl FieldSurface {
    /// The smallest node that has all the cells which are over or under a region.
    #[inline]
    pub fn node_around(&self, region: &Aabb) -> Option<Child> {
        let ([columns, rows], _) = self.cells_in(region)?;
        let level =
            u32::BITS - ((columns.start ^ (columns.end - 1)) | (rows.start ^ (rows.end - 1))).leading_zeros();
        Some(node_at(self.field.top() - level, [columns.start >> level, rows.start >> level]))
    }
}

impl Nodes for FieldSurface {
    fn node(&self, node: Child) -> impl Borrow<BvhNode> {
        let number = node.index() as u32 + 1;
        let depth = number.ilog2() / 2;
        let [x, z] = [number, number >> depth].map(|bits| bits & ((1 << depth) - 1));
        let mut made = BvhNode::EMPTY;
        if let Some(level) = (self.field.top() - depth).checked_sub(1) {
            for lane in 0..4 {
                let at = [2 * x + lane % 2, 2 * z + lane / 2];
                let cells = within(&self.field.all(), level, at);
                if !cells[0].is_empty() && !cells[1].is_empty() {
                    made.set_child(
                        lane as usize,
                        node_at(depth + 1, at),
                        self.aabb(&cells, self.field.range_of(level, at)),
                    );
                }
            }
        } else if self.has_cell([x, z]) {
            for (lane, [a, b, c]) in
                (0..).zip(self.triangles([x, z], self.field.tile([x, z]).corners([x, z])))
            {
                let aabb = Aabb { min: a.fmin(b).fmin(c), max: a.fmax(b).fmax(c) };
                made.set_child(lane as usize, Child::of_leaf(self.first_index([x, z]) + lane), aabb);
            }
        }
        made
    }
}

#[inline]
fn node_at(depth: u32, [x, z]: [u32; 2]) -> Child {
    Child::of_node((1 << (2 * depth) | z << depth | x) - 1)
}
