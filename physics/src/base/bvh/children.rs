//! Reading a BVH one node at a time, whether it is stored or implicit.

use std::borrow::Borrow;

use glam::Vec4;

use super::{Bvh, BvhNode, LEAF, NONE};
use crate::base::aabb::Aabb;

/// A node or a leaf.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Child(u32);

/// The up to four children of a node.
pub(crate) struct Children<'a>(&'a BvhNode);

/// A hierarchy of AABBs with four children to a node.
pub(crate) trait Nodes {
    /// `node` must not be a leaf.
    fn node(&self, node: Child) -> impl Borrow<BvhNode>;
}

impl Nodes for Bvh {
    #[inline(always)]
    fn node(&self, node: Child) -> impl Borrow<BvhNode> {
        &self.nodes[node.index()]
    }
}

impl BvhNode {
    #[inline]
    pub fn children(&self) -> Children<'_> {
        Children(self)
    }

    #[inline]
    pub fn set_child(&mut self, lane: usize, child: Child, aabb: Aabb) {
        self.children[lane] = child.0;
        self.set_aabb(lane, aabb);
    }
}

impl Child {
    pub const ROOT: Self = Self(0);

    #[inline]
    pub fn of_node(index: u32) -> Self {
        Self(index)
    }

    #[inline]
    pub fn of_leaf(index: u32) -> Self {
        Self(index | LEAF)
    }

    /// The index of the leaf, if it is one.
    #[inline]
    pub fn leaf(self) -> Option<u32> {
        (self.0 & LEAF != 0).then_some(self.0 ^ LEAF)
    }

    /// The index of a node.
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl Children<'_> {
    #[inline]
    pub fn get(&self, lane: usize) -> Option<Child> {
        Some(self.0.children[lane]).filter(|&child| child != NONE).map(Child)
    }

    pub fn aabb(&self, lane: usize) -> Aabb {
        self.0.aabb(lane)
    }

    /// The minima and the maxima of their AABBs, along X, Y and Z.
    #[inline]
    pub fn planes(&self) -> &[[Vec4; 3]; 2] {
        &self.0.planes
    }
}

impl Bvh {
    pub fn node_count(&self) -> usize {
        self.nodes.len()
    }

    /// `node` must not be a leaf.
    #[inline]
    pub fn children(&self, node: Child) -> Children<'_> {
        Children(&self.nodes[node.index()])
    }
}
