//! Changing the AABBs of some leaves of a built BVH, whose structure stays.

use super::{Bvh, ChildSlot, LEAF};
use crate::base::aabb::Aabb;

/// Where each leaf of a BVH is.
#[derive(Clone)]
pub(crate) struct LeafSlots(Vec<ChildSlot>);

impl Bvh {
    /// For a BVH of the leaves `0..count`.
    pub fn leaf_slots(&self, count: usize) -> LeafSlots {
        let mut slots = vec![ChildSlot::NONE; count];
        for (index, node) in self.nodes.iter().enumerate() {
            for lane in node.lanes().filter(|&lane| node.children[lane] & LEAF != 0) {
                slots[(node.children[lane] ^ LEAF) as usize] = ChildSlot::new(index, lane);
            }
        }
        LeafSlots(slots)
    }

    /// Sets the AABB of a leaf, and refits its ancestors as far as they change.
    pub fn refit_leaf(&mut self, slots: &LeafSlots, leaf: u32, mut aabb: Aabb) {
        let mut slot = slots.0[leaf as usize];
        while let Some((index, lane)) = slot.get() {
            let node = &mut self.nodes[index];
            let old = node.aabb(lane);
            if (old.min, old.max) == (aabb.min, aabb.max) {
                return;
            }
            node.set_aabb(lane, aabb);
            (aabb, slot) = (node.merged_aabb(), node.parent);
        }
    }
}
