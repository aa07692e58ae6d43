//! Pairs of convex dynamic bodies whose AABBs overlap, but which a separating axis keeps apart.
//!
//! In a heap they outnumber the contacts by four to one. Each is only a [`CachedAxis`], a seventh the size of a
//! [`Contact`](super::Contact), and the stages that go through a body's contacts never see it.

use educe::Educe;
use glam::Vec3A;

use super::BroadPhase;
use super::cache::{CachedAxis, Separation};
use super::contact::{PairScale, shape_pose, speculative_gap};
use crate::base::arena::{Arena, IndexSet, set_bits};
use crate::base::error::Result;
use crate::base::parallel::{PerThread, Workers};
use crate::base::portable::{Direction, MinMax, Rotation};
use crate::base::simd::prefetch;
use crate::base::stored::require;
use crate::bodies::{Bodies, Body};
use crate::ccd::Sweep;
use crate::geometry::{PlacedShape, SimplexCache, Tolerance, axis};

/// The end of a list.
const NONE: u32 = u32::MAX;
/// The prefetch distance, in pairs.
const PAIRS_AHEAD: usize = 3;

/// A pair's place in the list of one of its bodies. Those lists are of *ends*: twice a pair's index, plus 1 for B.
#[derive(Clone, Copy, Debug)]
struct ListNode {
    previous: u32,
    next: u32,
}

#[derive(Debug, Default, Educe)]
#[educe(Clone)]
pub(crate) struct NearPairs {
    /// Their bodies are ordered as in a contact.
    pub all: Arena<CachedAxis>,
    /// Those with an awake body.
    pub(super) awake: IndexSet,
    /// By pair, for A and for B.
    nodes: Vec<[ListNode; 2]>,
    /// By body index: the first end of its list.
    heads: Vec<u32>,
}

/// One thread's working memory.
#[derive(Debug, Default)]
pub(super) struct NearPairsThread {
    /// The pairs of a chunk that their cached axes do not separate.
    candidates: Vec<usize>,
    /// Those that may touch in this step, and those whose AABBs have parted.
    pub ended: Vec<u32>,
}

impl NearPairs {
    /// Whether two bodies can be one, if either is awake.
    #[inline]
    pub fn admits(bodies: [&Body; 2]) -> bool {
        bodies.iter().all(|body| {
            body.is_dynamic() && !body.sensor && !body.has_part_filters() && body.shape.geometry().is_convex()
        })
    }

    /// The pairs of a body.
    pub fn of(&self, body: u32) -> impl Iterator<Item = u32> {
        self.ends_of(body).map(|end| end / 2)
    }

    pub fn between(&self, a: u32, b: u32) -> Option<u32> {
        self.of(a).find(|&index| self.all[index].bodies.contains(&b))
    }

    /// It must have an awake body.
    pub(super) fn add(&mut self, axis: CachedAxis) {
        let index = self.all.insert(axis);
        self.awake.insert(index);
        self.nodes.resize(self.all.index_bound(), [ListNode { previous: NONE, next: NONE }; 2]);
        (2 * index..).zip(axis.bodies).for_each(|(end, body)| self.push_front(body, end));
    }

    /// The ends in every body's list, in turn.
    pub(super) fn ends(&self) -> Vec<u32> {
        (0..self.heads.len() as u32).flat_map(|body| self.ends_of(body)).collect()
    }

    /// The pairs must have been checked.
    pub(super) fn from_parts(all: Arena<CachedAxis>, awake: IndexSet, ends: &[u32]) -> Result<Self> {
        let nodes = vec![[ListNode { previous: NONE, next: NONE }; 2]; all.index_bound()];
        let (mut near, mut listed) = (Self { all, awake, nodes, heads: Vec::new() }, IndexSet::default());
        let is_whole = ends.len() == 2 * near.all.len()
            && ends.iter().all(|&end| near.all.get(end / 2).is_some() && listed.insert(end));
        require(
            is_whole && near.awake.iter().all(|index| near.all.get(index).is_some()),
            "the near pairs are wrongly listed",
        )?;
        ends.iter().rev().for_each(|&end| near.push_front(near.all[end / 2].bodies[end as usize % 2], end));
        Ok(near)
    }

    #[inline]
    fn ends_of(&self, body: u32) -> impl Iterator<Item = u32> {
        let some = |end: u32| (end != NONE).then_some(end);
        let first = self.heads.get(body as usize).copied().and_then(some);
        std::iter::successors(first, move |&end| some(self.nodes.as_flattened()[end as usize].next))
    }

    #[inline]
    fn push_front(&mut self, body: u32, end: u32) {
        self.heads.resize(self.heads.len().max(body as usize + 1), NONE);
        let (next, nodes) =
            (std::mem::replace(&mut self.heads[body as usize], end), self.nodes.as_flattened_mut());
        nodes[end as usize] = ListNode { previous: NONE, next };
        if let Some(next) = nodes.get_mut(next as usize) {
            next.previous = end;
        }
    }

    /// Removes one, and returns its bodies.
    pub(super) fn take(&mut self, index: u32) -> [u32; 2] {
        let bodies = self.all.remove(index).bodies;
        self.awake.remove(index);
        let nodes = self.nodes.as_flattened_mut();
        for (end, body) in (2 * index..).zip(bodies) {
            let ListNode { previous, next } = nodes[end as usize];
            *nodes.get_mut(previous as usize).map_or(&mut self.heads[body as usize], |node| &mut node.next) =
                next;
            if let Some(next) = nodes.get_mut(next as usize) {
                next.previous = previous;
            }
        }
        bodies
    }

    /// For a body that has woken or fallen asleep.
    pub(super) fn sync_awake(&mut self, body: u32, is_awake: impl Fn(u32) -> bool) {
        let mut awake = std::mem::take(&mut self.awake);
        self.of(body).for_each(|index| awake.set(index, self.all[index].bodies.into_iter().any(&is_awake)));
        self.awake = awake;
    }

    /// Finds a new axis for each awake pair that needs one, or else lists it as ended.
    pub(super) fn update(
        &mut self,
        (bodies, broad_phase): (&Bodies, &BroadPhase),
        dt: f32,
        workers: &Workers,
        threads: &mut PerThread<NearPairsThread>,
    ) {
        let members = (&self.awake, self.awake.len());
        workers.visit(&mut self.all, &mut self.nodes, members, threads, |thread, chunk| {
            for slot in set_bits(chunk.members) {
                let axis = chunk.slots[slot as usize].as_ref().expect("a live index");
                if !broad_phase.overlap(axis.bodies[0], axis.bodies[1]) {
                    thread.ended.push(chunk.first + slot);
                } else if !axis.separates(broad_phase.motions(), dt, 1.0) {
                    thread.candidates.push(slot as usize);
                }
            }
            for (nth, &slot) in thread.candidates.iter().enumerate() {
                let later =
                    thread.candidates.get(nth + PAIRS_AHEAD).and_then(|&later| chunk.slots[later].as_ref());
                for body in later.into_iter().flat_map(|axis| axis.bodies) {
                    prefetch(bodies.all.address(body), Body::NARROW_PHASE_BYTES);
                }
                let axis = chunk.slots[slot].as_mut().expect("a live index");
                if !find_axis(axis, axis.bodies.map(|body| &bodies.all[body]), dt) {
                    thread.ended.push(chunk.first + slot as u32);
                }
            }
            thread.candidates.clear();
        });
    }
}

/// Measures the separation along the cached axis, and searches for another if that is too little. Returns whether one
/// keeps the bodies apart through the step.
#[inline]
fn find_axis(cached: &mut CachedAxis, bodies @ [a, b]: [&Body; 2], dt: f32) -> bool {
    let placed = shape_pose(bodies, &b.pose.relative_to(&a.pose));
    let [part_a, part_b] = PlacedShape::pair([&a.shape, &b.shape], &placed).map(|shape| shape.part(0));
    let (gap, sweep) = (speculative_gap(b, dt), Sweep::new(a, b, dt));
    let slop = PairScale::of(bodies).slop();
    let last = cached.normal().map(|normal| a.pose.rotation.conjugate().rotate(normal).normalized());
    let mut holds = |normal: Vec3A, distance: f32| {
        let holds = distance > gap.fmax(sweep.closing_bound(normal) - slop);
        if holds {
            cached.set(bodies, Some(Separation { normal: normal.into(), distance }), gap);
        }
        holds
    };
    last.is_some_and(|normal| holds(normal, part_a.gap_to(&part_b, normal))) || {
        let enough = Tolerance { max_separation: gap.fmax(sweep.motion_bound()), slop };
        let axis = axis::search(&part_a, &part_b, enough, &mut SimplexCache::along(last.unwrap_or_default()));
        holds(axis.normal, axis.separation)
    }
}
