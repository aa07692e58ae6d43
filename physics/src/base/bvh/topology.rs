//! Saving the structure of a BVH. It depends on the tree's history, and decides the order in which leaves are visited.

use serde::{Deserialize, Serialize};

use super::build::BUILT_DEPTH;
use super::{Bvh, BvhNode, ChildSlot, DynamicBvh, LEAF, MAX_DEPTH, NONE};
use crate::base::aabb::Aabb;
use crate::base::arena::IndexSet;
use crate::base::error::Result;
use crate::base::stored::{damaged, require};

const MALFORMED: &str = "a BVH is malformed";

/// A tree without its AABBs, which follow from those of its leaves.
#[derive(Serialize, Deserialize)]
pub(crate) struct Topology {
    /// The four of each node, depth first.
    lanes: Vec<Lane>,
    root_splits: u8,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
enum Lane {
    Empty,
    Node,
    Leaf(u32),
}

impl Bvh {
    pub fn topology(&self) -> Topology {
        let mut lanes = Vec::new();
        self.list_lanes(0, &mut lanes);
        Topology { lanes, root_splits: 0 }
    }

    /// It must have each of the leaves `0..count` once.
    pub fn from_topology(topology: &Topology, count: u32, aabb_of: impl Fn(u32) -> Aabb) -> Result<Self> {
        let (bvh, leaves) = topology.build(|leaf, _| (leaf < count).then(|| aabb_of(leaf)))?;
        require(leaves.len() == count as usize, MALFORMED).map(|()| bvh)
    }

    fn list_lanes(&self, node: u32, lanes: &mut Vec<Lane>) {
        for child in self.nodes[node as usize].children {
            match child {
                NONE => lanes.push(Lane::Empty),
                leaf if leaf & LEAF != 0 => lanes.push(Lane::Leaf(leaf ^ LEAF)),
                branch => {
                    lanes.push(Lane::Node);
                    self.list_lanes(branch, lanes);
                }
            }
        }
    }

    /// Adds a node and the at most `levels - 1` below it, and returns its AABB.
    fn read_node(
        &mut self,
        lanes: &mut impl Iterator<Item = Lane>,
        (parent, levels): (ChildSlot, usize),
        place: &mut impl FnMut(u32, ChildSlot) -> Option<Aabb>,
    ) -> Option<Aabb> {
        let (node, levels) = (self.nodes.len(), levels.checked_sub(1)?);
        self.nodes.push(BvhNode { parent, ..BvhNode::EMPTY });
        for lane in 0..4 {
            let slot = ChildSlot::new(node, lane);
            let (child, aabb) = match lanes.next()? {
                Lane::Empty => continue,
                Lane::Node => (self.nodes.len() as u32, self.read_node(lanes, (slot, levels), place)?),
                Lane::Leaf(leaf) => (leaf | LEAF, place(leaf, slot)?),
            };
            self.nodes[node].children[lane] = child;
            self.nodes[node].set_aabb(lane, aabb);
        }
        (node == 0 || self.nodes[node].lanes().count() > 1).then(|| self.nodes[node].merged_aabb())
    }
}

impl DynamicBvh {
    pub fn topology(&self) -> Topology {
        Topology { root_splits: self.root_splits as u8, ..self.bvh.topology() }
    }

    /// `aabbs` is indexed by leaf.
    pub fn from_topology(topology: &Topology, aabbs: &[Aabb]) -> Result<Self> {
        let mut slots = vec![ChildSlot::NONE; aabbs.len()];
        let (bvh, leaves) = topology.build(|leaf, slot| {
            *slots.get_mut(leaf as usize)? = slot;
            Some(aabbs[leaf as usize])
        })?;
        Ok(Self { bvh, leaves, slots, free_nodes: Vec::new(), root_splits: topology.root_splits.into() })
    }
}

impl Topology {
    /// The tree and its leaves. `place` is told the slot of each, and returns its AABB if there is such a leaf.
    fn build(&self, mut place: impl FnMut(u32, ChildSlot) -> Option<Aabb>) -> Result<(Bvh, IndexSet)> {
        let levels = BUILT_DEPTH + usize::from(self.root_splits);
        require(levels <= MAX_DEPTH, MALFORMED)?;
        let (mut bvh, mut leaves) = (Bvh { nodes: Vec::new() }, IndexSet::default());
        let mut place_once = |leaf, slot| place(leaf, slot).filter(|_| leaves.insert(leaf));
        bvh.read_node(&mut self.lanes.iter().copied(), (ChildSlot::NONE, levels), &mut place_once)
            .ok_or_else(|| damaged(MALFORMED))?;
        Ok((bvh, leaves))
    }
}
