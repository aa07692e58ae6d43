//! A four-wide bounding volume hierarchy (BVH). One SIMD comparison tests all the children of a node.

mod build;
mod cast;
mod children;
mod dynamic;
mod refit;
#[cfg(test)]
mod tests;
mod topology;

use std::borrow::Borrow;

use arrayvec::ArrayVec;
use glam::{Vec3A, Vec4};

use crate::base::aabb::Aabb;
use crate::base::portable::Reduce;
pub(crate) use build::BuildLeaf;
pub(crate) use cast::BvhCast;
pub(crate) use children::{Child, Nodes};
pub(crate) use dynamic::DynamicBvh;
pub(crate) use refit::LeafSlots;
pub(crate) use topology::Topology;

/// No BVH is deeper, so a traversal needs only a small stack of fixed size.
const MAX_DEPTH: usize = 42;
const STACK_SIZE: usize = 3 * MAX_DEPTH + 1;
/// Marks a child as a leaf. Its other bits are the leaf's index.
const LEAF: u32 = 1 << 31;
/// No child, or no parent.
const NONE: u32 = u32::MAX;

/// The first node is the root.
#[derive(Clone, Debug)]
pub(crate) struct Bvh {
    nodes: Vec<BvhNode>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct BvhNode {
    /// The minima and the maxima of the children's AABBs, along X, Y and Z. A missing child has an inverted AABB.
    planes: [[Vec4; 3]; 2],
    children: [u32; 4],
    parent: ChildSlot,
    /// A bit for each child whose AABB needs a refit.
    dirty: u32,
}

/// A node and one of its four lanes, packed.
#[derive(Clone, Copy, Debug, PartialEq)]
struct ChildSlot(u32);

impl Default for Bvh {
    fn default() -> Self {
        Self { nodes: vec![BvhNode::EMPTY] }
    }
}

impl Bvh {
    /// The AABB of all the leaves, which is inverted if there are none.
    pub fn aabb(&self) -> Aabb {
        self.nodes[0].merged_aabb()
    }

    /// Calls `visitor` for each leaf whose AABB intersects `region`.
    #[inline]
    pub fn visit(&self, region: &Aabb, mut visitor: impl FnMut(u32)) {
        self.visit_subtree(0, &intersects(region), &mut visitor);
    }

    fn visit_subtree(&self, root: u32, intersects: &impl Fn(&BvhNode) -> u32, visitor: &mut impl FnMut(u32)) {
        const CAPACITY: usize = 16;
        // Branchless, since hits are unpredictable: every child is stored, and the length grows only for a hit.
        let (mut stack, mut stack_len) = ([root; CAPACITY], 1);
        let (mut found, mut found_len) = ([0; CAPACITY], 0);
        while stack_len > 0 {
            while (1..=CAPACITY - 3).contains(&stack_len) && found_len <= CAPACITY - 4 {
                stack_len -= 1;
                let node = &self.nodes[stack[stack_len] as usize];
                let hit_mask = intersects(node);
                for (lane, child) in node.children.into_iter().enumerate() {
                    let is_hit = hit_mask >> lane & 1;
                    let is_leaf = child / LEAF;
                    stack[stack_len % CAPACITY] = child;
                    found[found_len % CAPACITY] = child;
                    stack_len += (is_hit & !is_leaf) as usize;
                    found_len += (is_hit & is_leaf) as usize;
                }
            }
            let leaves = found[..std::mem::take(&mut found_len)].iter().filter(|&&leaf| leaf != NONE);
            leaves.for_each(|leaf| visitor(leaf ^ LEAF));
            if stack_len > CAPACITY - 3 {
                stack_len -= 1;
                self.visit_subtree(stack[stack_len], intersects, visitor);
            }
        }
    }

    /// Whether the AABB of any leaf intersects `region`.
    #[inline]
    pub fn intersects(&self, region: &Aabb) -> bool {
        search(self, intersects(region), |_| true)
    }
}

/// Descends into the children for which `test` sets a bit, until `stop` is true of a leaf. Returns whether it was.
#[inline(always)]
fn search(nodes: &impl Nodes, test: impl Fn(&BvhNode) -> u32, mut stop: impl FnMut(u32) -> bool) -> bool {
    let mut stack = ArrayVec::<u32, STACK_SIZE>::new();
    let mut next = Child::ROOT;
    loop {
        let node = nodes.node(next);
        let node: &BvhNode = node.borrow();
        for lane in lanes_in(test(node)) {
            match node.children[lane] {
                branch if branch & LEAF == 0 => stack.push(branch),
                leaf if leaf != NONE && stop(leaf ^ LEAF) => return true,
                _ => (),
            }
        }
        let Some(branch) = stack.pop() else { return false };
        next = Child::of_node(branch);
    }
}

#[inline(always)]
fn intersects(region: &Aabb) -> impl Fn(&BvhNode) -> u32 + use<> {
    let splat = |corner: Vec3A| [Vec4::splat(corner.x), Vec4::splat(corner.y), Vec4::splat(corner.z)];
    let (region_min, region_max) = (splat(region.min), splat(region.max));
    #[inline(always)]
    move |BvhNode { planes: [min, max], .. }| {
        let overlaps_on = |axis: usize| min[axis].cmple(region_max[axis]) & max[axis].cmpge(region_min[axis]);
        (overlaps_on(0) & overlaps_on(1) & overlaps_on(2)).bitmask()
    }
}

/// The lanes whose bits are set.
#[inline(always)]
fn lanes_in(mut bits: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (bits != 0).then(|| bits.trailing_zeros() as usize % 4);
        bits &= bits.wrapping_sub(1);
        lane
    })
}

impl BvhNode {
    pub const EMPTY: Self = Self {
        planes: [[Vec4::MAX; 3], [Vec4::MIN; 3]],
        children: [NONE; 4],
        parent: ChildSlot::NONE,
        dirty: 0,
    };

    /// The lanes that have a child.
    fn lanes(&self) -> impl Iterator<Item = usize> {
        (0..4).filter(|&lane| self.children[lane] != NONE)
    }

    #[inline]
    fn aabb(&self, lane: usize) -> Aabb {
        let corner = |[x, y, z]: &[Vec4; 3]| Vec3A::new(x.as_ref()[lane], y.as_ref()[lane], z.as_ref()[lane]);
        Aabb { min: corner(&self.planes[0]), max: corner(&self.planes[1]) }
    }

    #[inline]
    fn set_aabb(&mut self, lane: usize, Aabb { min, max }: Aabb) {
        for ([x, y, z], corner) in self.planes.iter_mut().zip([min, max]) {
            [x.as_mut()[lane], y.as_mut()[lane], z.as_mut()[lane]] = corner.to_array();
        }
    }

    /// The AABB of all its children.
    #[inline]
    fn merged_aabb(&self) -> Aabb {
        let [[x, y, z], [max_x, max_y, max_z]] = self.planes;
        Aabb {
            min: Vec3A::new(x.fmin_element(), y.fmin_element(), z.fmin_element()),
            max: Vec3A::new(max_x.fmax_element(), max_y.fmax_element(), max_z.fmax_element()),
        }
    }
}

impl ChildSlot {
    const NONE: Self = Self(NONE);

    fn new(node: usize, lane: usize) -> Self {
        Self((4 * node + lane) as u32)
    }

    #[inline]
    fn get(self) -> Option<(usize, usize)> {
        (self != Self::NONE).then_some((self.0 as usize / 4, self.0 as usize % 4))
    }
}
