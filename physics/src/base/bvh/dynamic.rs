//! A BVH whose leaves can be inserted, removed and moved.
//!
//! A leaf is added as in an R-tree (Guttman, 1984): a node that overflows is split, and so the tree grows only at its root.

use glam::Vec4;

use super::build::{BUILT_DEPTH, BuildLeaf};
use super::{Bvh, BvhNode, ChildSlot, LEAF, MAX_DEPTH, NONE, intersects, lanes_in};
use crate::base::aabb::Aabb;
use crate::base::arena::IndexSet;
use crate::base::portable::MinMax;

#[derive(Clone, Debug, Default)]
pub(crate) struct DynamicBvh {
    pub(super) bvh: Bvh,
    pub(super) leaves: IndexSet,
    /// The slot of each leaf.
    pub(super) slots: Vec<ChildSlot>,
    pub(super) free_nodes: Vec<u32>,
    /// How often the root has been split since the last rebuild.
    pub(super) root_splits: usize,
}

/// An entry of [`BvhNode::children`], and its AABB.
type Child = (u32, Aabb);

impl DynamicBvh {
    /// `aabbs` is indexed by leaf.
    pub fn of(leaves: IndexSet, aabbs: &[Aabb]) -> Self {
        let mut bvh = Self { leaves, slots: vec![ChildSlot::NONE; aabbs.len()], ..Self::default() };
        bvh.rebuild(aabbs, &mut Vec::new());
        bvh
    }

    pub fn bvh(&self) -> &Bvh {
        &self.bvh
    }

    pub fn len(&self) -> usize {
        self.leaves.len()
    }

    /// The leaves, in ascending order.
    pub fn iter(&self) -> impl Iterator<Item = u32> {
        self.leaves.iter()
    }

    #[inline]
    pub fn contains(&self, leaf: u32) -> bool {
        self.leaves.contains(leaf)
    }

    /// Calls `visitor` for the leaves that intersect `region` and come after `leaf` in the tree. Over all leaves, that
    /// finds each pair once, in about half the time of a full search from each.
    #[inline]
    pub fn visit_after(&self, leaf: u32, region: &Aabb, mut visitor: impl FnMut(u32)) {
        let intersects = intersects(region);
        let mut slot = self.slots[leaf as usize];
        while let Some((index, own_lane)) = slot.get() {
            let node = &self.bvh.nodes[index];
            for lane in lanes_in(intersects(node) & (!1 << own_lane)) {
                match node.children[lane] {
                    branch if branch & LEAF == 0 => self.bvh.visit_subtree(branch, &intersects, &mut visitor),
                    NONE => (),
                    leaf => visitor(leaf ^ LEAF),
                }
            }
            slot = node.parent;
        }
    }

    /// Adds a leaf that is absent. Here and below, `aabbs` is indexed by leaf.
    pub fn insert(&mut self, leaf: u32, aabbs: &[Aabb]) {
        self.leaves.insert(leaf);
        if self.slots.len() <= leaf as usize {
            self.slots.resize(leaf as usize + 1, ChildSlot::NONE);
        }
        if BUILT_DEPTH + self.root_splits >= MAX_DEPTH {
            return self.rebuild(aabbs, &mut Vec::new());
        }
        let new = aabbs[leaf as usize];
        let mut node = 0;
        loop {
            let branch = &mut self.bvh.nodes[node];
            let lane = branch.best_child_for(new);
            if branch.children[lane] & LEAF != 0 {
                return self.add_child(node, (leaf | LEAF, new));
            }
            branch.set_aabb(lane, branch.aabb(lane).merged(new));
            node = branch.children[lane] as usize;
        }
    }

    /// Removes a leaf, if it is present.
    pub fn remove(&mut self, leaf: u32) {
        let slot = self.leaves.remove(leaf).then(|| self.slots[leaf as usize]);
        let Some((mut index, lane)) = slot.and_then(ChildSlot::get) else { return };
        self.set_child(ChildSlot::new(index, lane), (NONE, Aabb::EMPTY));
        let node = self.bvh.nodes[index];
        let mut lanes = node.lanes();
        if let (Some((parent, _)), Some(only), None) = (node.parent.get(), lanes.next(), lanes.next()) {
            self.set_child(node.parent, (node.children[only], node.aabb(only)));
            self.free_nodes.push(std::mem::replace(&mut index, parent) as u32);
        }
        while let Some((parent, lane)) = self.bvh.nodes[index].parent.get() {
            let aabb = self.bvh.nodes[index].merged_aabb();
            self.bvh.nodes[parent].set_aabb(lane, aabb);
            index = parent;
        }
    }

    /// Updates the AABBs of the `moved` leaves and of their ancestors, without changing the topology.
    pub fn refit(&mut self, moved: &[u32], aabbs: &[Aabb]) {
        for &leaf in moved {
            let Some((node, lane)) = self.slots[leaf as usize].get() else { continue };
            self.bvh.nodes[node].set_aabb(lane, aabbs[leaf as usize]);
            let mut ancestor = self.bvh.nodes[node].parent;
            while let Some((node, lane)) = ancestor.get() {
                let node = &mut self.bvh.nodes[node];
                ancestor = if node.dirty == 0 { node.parent } else { ChildSlot::NONE };
                node.dirty |= 1 << lane;
            }
        }
        self.refit_subtree(0);
    }

    /// `items` is empty working memory.
    pub fn rebuild(&mut self, aabbs: &[Aabb], items: &mut Vec<BuildLeaf>) {
        let Self { bvh, leaves, slots, .. } = self;
        items.extend(leaves.iter().map(|leaf| BuildLeaf::new(leaf, aabbs[leaf as usize])));
        bvh.nodes.clear();
        bvh.add_branch(items, (ChildSlot::NONE, 0), &mut |leaf, slot| {
            slots[leaf as usize] = slot;
            aabbs[leaf as usize]
        });
        items.clear();
        self.free_nodes.clear();
        self.root_splits = 0;
    }

    pub fn shrink_to_fit(&mut self) {
        self.bvh.nodes.shrink_to_fit();
    }

    fn refit_subtree(&mut self, node: usize) -> Aabb {
        for lane in lanes_in(std::mem::take(&mut self.bvh.nodes[node].dirty)) {
            let aabb = self.refit_subtree(self.bvh.nodes[node].children[lane] as usize);
            self.bvh.nodes[node].set_aabb(lane, aabb);
        }
        self.bvh.nodes[node].merged_aabb()
    }

    /// Adds a child to a node, and splits nodes that overflow. The ancestors' AABBs must contain the child already.
    fn add_child(&mut self, mut index: usize, mut child: Child) {
        loop {
            let node = self.bvh.nodes[index];
            if let Some(lane) = node.children.iter().position(|&child| child == NONE) {
                return self.set_child(ChildSlot::new(index, lane), child);
            }
            let mut all: [Child; 5] =
                std::array::from_fn(
                    |lane| if lane < 4 { (node.children[lane], node.aabb(lane)) } else { child },
                );
            let split = best_split(&mut all);
            child = self.new_node(&all[split..]);
            let Some((parent, _)) = node.parent.get() else {
                let first = self.new_node(&all[..split]);
                self.set_children(0, &[first, child]);
                self.root_splits += 1;
                return;
            };
            let kept = self.set_children(index, &all[..split]);
            self.set_child(node.parent, kept);
            index = parent;
        }
    }

    fn new_node(&mut self, children: &[Child]) -> Child {
        let index = self.free_nodes.pop().map_or(self.bvh.nodes.len(), |index| index as usize);
        if index == self.bvh.nodes.len() {
            self.bvh.nodes.push(BvhNode::EMPTY);
        }
        self.set_children(index, children)
    }

    fn set_children(&mut self, node: usize, children: &[Child]) -> Child {
        for lane in 0..4 {
            self.set_child(
                ChildSlot::new(node, lane),
                children.get(lane).copied().unwrap_or((NONE, Aabb::EMPTY)),
            );
        }
        (node as u32, self.bvh.nodes[node].merged_aabb())
    }

    fn set_child(&mut self, slot: ChildSlot, (child, aabb): Child) {
        let Some((node, lane)) = slot.get() else { return };
        self.bvh.nodes[node].children[lane] = child;
        self.bvh.nodes[node].set_aabb(lane, aabb);
        match child {
            NONE => (),
            leaf if leaf & LEAF != 0 => self.slots[(leaf ^ LEAF) as usize] = slot,
            branch => self.bvh.nodes[branch as usize].parent = slot,
        }
    }
}

/// This fraction of a child's surface area is added to its cost, so that the smallest that contains an AABB wins.
const AREA_COST: f32 = 0.01;

impl BvhNode {
    /// The child whose surface area would grow least if `new` were merged into it.
    #[inline]
    fn best_child_for(&self, new: Aabb) -> usize {
        let [min, max] = &self.planes;
        let area = |[x, y, z]: [Vec4; 3]| x * y + y * z + z * x;
        let grown = |axis: usize| {
            max[axis].fmax(Vec4::splat(new.max[axis])) - min[axis].fmin(Vec4::splat(new.min[axis]))
        };
        let size = |axis: usize| (max[axis] - min[axis]).fmax(Vec4::ZERO);
        let cost =
            area([grown(0), grown(1), grown(2)]) - area([size(0), size(1), size(2)]) * (1.0 - AREA_COST);
        Vec4::select(min[0].cmple(max[0]), cost, Vec4::MAX).min_position()
    }
}

/// Sorts five children along the axis on which their centres spread most, and returns how many go in the first node.
fn best_split(children: &mut [Child; 5]) -> usize {
    let center = |(_, aabb): &Child| aabb.min + aabb.max;
    let centers = children.iter().map(|child| Aabb { min: center(child), max: center(child) });
    let spread = centers.fold(Aabb::EMPTY, Aabb::merged);
    let axis = (spread.max - spread.min).max_position();
    children.sort_by(|a, b| center(a)[axis].total_cmp(&center(b)[axis]));
    let area = |part: &[Child]| {
        let Aabb { min, max } = part.iter().fold(Aabb::EMPTY, |all, child| all.merged(child.1));
        let size = max - min;
        size.x * size.y + size.y * size.z + size.z * size.x
    };
    let cost = |split: usize| area(&children[..split]) + area(&children[split..]);
    if cost(2) < cost(3) { 2 } else { 3 }
}
