//! The broad phase: finds the pairs of bodies whose AABBs overlap.
//!
//! Each body has a fat AABB, with a margin to move in. Only a body that leaves its own has to update the BVH and
//! search for new pairs, so a settled scene costs one comparison for each body.

use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::cache::BodyMotion;
use super::contact::speculative_gap;
use crate::base::aabb::Aabb;
use crate::base::arena::{Arena, IndexSet, set_bits};
use crate::base::bvh::{BuildLeaf, Bvh, DynamicBvh};
use crate::base::kinds::BodyMode;
use crate::base::parallel::{PerThread, Workers};
use crate::base::portable::{MinMax, Reduce};
use crate::base::step::StepContext;
use crate::base::tuning::{AABB_MARGIN, AABB_MARGIN_FRACTION, SPECULATIVE_GAP};
use crate::bodies::{Bodies, Body};

/// When more than one leaf in this many moves, refitting the BVH is cheaper than reinserting each.
const REFIT_RATIO: usize = 24;
/// A body's search for pairs costs about this many items, as [`Workers::threads_for`] counts them.
const SEARCH_COST: usize = 8;

/// Two body indices, the lower first.
pub(crate) type BodyPair = (u32, u32);

#[derive(Clone, Default)]
pub(crate) struct BroadPhase {
    /// Static bodies have their own BVH: it seldom changes, and they never pair with each other.
    pub(super) statics: BodyBvh,
    pub(super) movers: BodyBvh,
    /// By body index.
    pub(super) fat_aabbs: Vec<Aabb>,
    /// By body index, as of the last check of each body's AABB.
    pub(super) motions: Vec<BodyMotion>,
    /// The bodies that must search for pairs, mostly because their fat AABBs have changed.
    pub(super) moved: IndexSet,
    /// The bodies whose velocities were edited since the last step.
    pub(super) dirty: IndexSet,
    /// The length of step that the AABBs allow for (s).
    pub(super) dt: f32,
    /// The pairs that have a contact, or are near pairs.
    pub(super) pairs: FxHashSet<BodyPair>,
}

/// Working memory.
#[derive(Default)]
pub(crate) struct BroadPhaseScratch {
    new_aabbs: PerThread<Vec<(u32, Aabb)>>,
    found: PerThread<FoundPairs>,
    indices: Vec<u32>,
    new_pairs: Vec<BodyPair>,
    build_leaves: Vec<BuildLeaf>,
}

#[derive(Default)]
struct FoundPairs {
    pairs: Vec<BodyPair>,
    /// Fast bodies with a deferred pair, which must search again in the next step. Some are listed twice.
    deferred: Vec<u32>,
}

#[derive(Clone, Default)]
pub(super) struct BodyBvh {
    pub(super) leaves: DynamicBvh,
    /// Since the last rebuild: the number of insertions, plus the distances that leaves have moved in their own sizes.
    pub(super) degradation: f32,
}

impl BroadPhase {
    /// Adds a body, or updates one that was teleported or reshaped.
    pub fn insert(&mut self, index: u32, body: &Body) {
        let aabb = fat_aabb(body, self.dt);
        if self.fat_aabbs.len() <= index as usize {
            self.fat_aabbs.resize(index as usize + 1, aabb);
            self.motions.resize(index as usize + 1, BodyMotion::of(body));
        }
        self.motions[index as usize] = BodyMotion::of(body);
        self.remove(index);
        self.fat_aabbs[index as usize] = aabb;
        let bvh = if body.mode == BodyMode::Static { &mut self.statics } else { &mut self.movers };
        bvh.leaves.insert(index, &self.fat_aabbs);
        bvh.degradation += 1.0;
        self.moved.insert(index);
    }

    /// Adds every enabled body to an empty one, faster than [`Self::insert`] would.
    pub fn fill(&mut self, bodies: &Bodies) {
        let mut leaves = [IndexSet::default(), IndexSet::default()];
        for (index, body) in bodies.all.iter().filter(|(_, body)| body.enabled) {
            self.fat_aabbs.resize(index as usize + 1, fat_aabb(body, self.dt));
            self.motions.resize(index as usize + 1, BodyMotion::of(body));
            self.moved.insert(index);
            leaves[usize::from(body.mode != BodyMode::Static)].insert(index);
        }
        [self.statics.leaves, self.movers.leaves] =
            leaves.map(|leaves| DynamicBvh::of(leaves, &self.fat_aabbs));
    }

    pub fn remove(&mut self, index: u32) {
        self.statics.leaves.remove(index);
        self.movers.leaves.remove(index);
        self.moved.remove(index);
        self.dirty.remove(index);
    }

    /// Whether the fat AABBs of two bodies overlap.
    #[inline]
    pub(super) fn overlap(&self, a: u32, b: u32) -> bool {
        self.fat_aabbs[a as usize].intersects(&self.fat_aabbs[b as usize])
    }

    /// Whether a body's fat AABB contains `region`.
    pub fn contains(&self, index: u32, region: &Aabb) -> bool {
        self.fat_aabbs[index as usize].contains(region)
    }

    /// Every enabled body is a leaf of one of these, under its index.
    pub fn bvhs(&self) -> [&Bvh; 2] {
        [self.statics.leaves.bvh(), self.movers.leaves.bvh()]
    }

    /// The bodies whose fat AABBs intersect `region`.
    pub fn query(&self, region: &Aabb) -> impl Iterator<Item = u32> + use<> {
        let mut found = SmallVec::<[u32; 24]>::new();
        self.bvhs().into_iter().for_each(|bvh| bvh.visit(region, |index| found.push(index)));
        found.into_iter()
    }

    /// By body index, for enabled bodies. Until a step has finished, they are as at its start.
    pub fn motions(&self) -> &[BodyMotion] {
        &self.motions
    }

    pub fn set_motion(&mut self, index: u32, motion: BodyMotion) {
        self.motions[index as usize] = motion;
    }

    /// Records a pair that was found by other means. Returns whether it is new.
    pub(super) fn insert_pair(&mut self, a: u32, b: u32) -> bool {
        self.pairs.insert((a.min(b), a.max(b)))
    }

    /// Lets the pair be reported again.
    pub(super) fn remove_pair(&mut self, a: u32, b: u32) {
        self.pairs.remove(&(a.min(b), a.max(b)));
    }

    /// Has a body search for pairs in the next step, though it has not moved.
    pub fn search_again(&mut self, index: u32, bodies: &Bodies) {
        if bodies.all[index].enabled {
            self.moved.insert(index);
        }
    }

    /// Has a body's AABB checked against its velocity before the next step.
    pub fn mark_dirty(&mut self, index: u32) {
        if self.movers.leaves.contains(index) {
            self.dirty.insert(index);
        }
    }

    /// Calls `visitor` for each body that is not static and whose fat AABB intersects that of an enabled body.
    pub fn visit_movers_near(&self, index: u32, visitor: impl FnMut(u32)) {
        if self.statics.leaves.contains(index) || self.movers.leaves.contains(index) {
            self.movers.leaves.bvh().visit(&self.fat_aabbs[index as usize], visitor);
        }
    }

    /// The bodies that must search for pairs in the next step.
    pub fn searching(&self) -> impl Iterator<Item = u32> {
        self.moved.iter()
    }

    /// Marks the awake kinematic bodies, whose velocities may follow from their targets.
    pub fn mark_kinematic_dirty(&mut self, bodies: &Bodies) {
        if bodies.kinematic.len() > 0 {
            for body in bodies.awake.iter().filter(|&body| bodies.kinematic.contains(body)) {
                self.mark_dirty(body);
            }
        }
    }

    /// Makes the AABBs cover the coming step, after edits or a change in its length.
    pub fn update_dirty(&mut self, bodies: &mut Bodies, step: &StepContext, scratch: &mut BroadPhaseScratch) {
        if std::mem::replace(&mut self.dt, step.dt) != step.dt {
            self.update_awake(bodies, step.workers, scratch);
        }
        if self.dirty.len() > 0 {
            let dirty = std::mem::take(&mut self.dirty);
            self.update(&mut bodies.all, &dirty, step.workers, scratch);
            self.dirty = dirty;
        }
        self.dirty.clear();
    }

    /// Gives new fat AABBs to the awake bodies that would leave theirs in the next step.
    pub fn update_awake(&mut self, bodies: &mut Bodies, workers: &Workers, scratch: &mut BroadPhaseScratch) {
        self.update(&mut bodies.all, &bodies.awake, workers, scratch);
    }

    fn update(
        &mut self,
        bodies: &mut Arena<Body>,
        members: &IndexSet,
        workers: &Workers,
        scratch: &mut BroadPhaseScratch,
    ) {
        let Self { movers, fat_aabbs, motions, moved, dt, .. } = self;
        let BroadPhaseScratch { new_aabbs, indices, build_leaves, .. } = scratch;
        let dt = *dt;
        workers.visit(bodies, motions, (members, members.len()), new_aabbs, |new_aabbs, chunk| {
            for slot in set_bits(chunk.members) {
                let index = chunk.first + slot;
                let body = chunk.slots[slot as usize].as_ref().expect("a live index");
                chunk.side_data[slot as usize] = BodyMotion::of(body);
                let old = &fat_aabbs[index as usize];
                let needed = swept_aabb(body, dt);
                // An AABB that was enlarged for a speed which the body has lost would go on making false pairs.
                let excess = (old.size() - needed.size()).fmax_element();
                if !old.contains(&needed) || excess > 4.0 * (margin(body) + body.speed_bound() * dt) {
                    new_aabbs.push((index, with_margin(needed, body, dt)));
                }
            }
        });
        indices.clear();
        // Summed as whole sixteenths, so that the order of the threads' lists does not matter.
        let mut degradation = 0;
        for (index, aabb) in new_aabbs.iter_mut().flat_map(|list| list.drain(..)) {
            let old = std::mem::replace(&mut fat_aabbs[index as usize], aabb);
            degradation += (16.0 * old.center().distance(aabb.center()) / aabb.size().fmax_element())
                .fmin(16.0) as u32
                + 1;
            moved.insert(index);
            indices.push(index);
        }

        if indices.len() * REFIT_RATIO > movers.leaves.len() {
            movers.degradation += degradation as f32 / 16.0;
            if !movers.rebuild_if_degraded(fat_aabbs, build_leaves) {
                movers.leaves.refit(indices, fat_aabbs);
            }
        } else {
            // All are removed first, so that the BVH never holds an AABB that is out of date.
            indices.sort_unstable();
            indices.iter().for_each(|&index| movers.leaves.remove(index));
            indices.iter().for_each(|&index| movers.leaves.insert(index, fat_aabbs));
        }
    }

    /// The pairs whose fat AABBs have begun to overlap, in ascending order.
    pub fn find_new_pairs<'a>(
        &mut self,
        bodies: &Bodies,
        workers: &Workers,
        scratch: &'a mut BroadPhaseScratch,
    ) -> &'a [BodyPair] {
        let BroadPhaseScratch { found, indices, new_pairs, build_leaves, .. } = scratch;
        // The static BVH is large and seldom rebuilt, so it keeps no spare memory.
        if self.statics.rebuild_if_degraded(&self.fat_aabbs, &mut Vec::new()) {
            self.statics.leaves.shrink_to_fit();
        }
        self.movers.rebuild_if_degraded(&self.fat_aabbs, build_leaves);
        indices.clear();
        indices.extend(self.moved.iter().filter(|&index| self.movers.leaves.contains(index)));
        // If most movers must search, it is faster that all do: each then covers half of their BVH, and no static body searches.
        let all_search = 4 * indices.len() > 3 * self.movers.leaves.len();
        if all_search {
            indices.clear();
            indices.extend(self.movers.leaves.iter());
        } else if indices.len() < self.moved.len() && self.movers.leaves.len() > 0 {
            indices.extend(self.moved.iter().filter(|&index| self.statics.leaves.contains(index)));
        }

        let lists = found.first(workers.threads_for(indices.len() * SEARCH_COST));
        workers.distribute(lists, indices.chunks(32), |found, chunk| {
            for &index in
                chunk.iter().filter(|&&index| bodies.all[index].any_filter(|filter| filter.mask != 0))
            {
                self.search(index, all_search, bodies, &mut found.0);
            }
        });

        self.moved.clear();
        new_pairs.clear();
        for found in found.iter_mut() {
            new_pairs.append(&mut found.pairs);
            found.deferred.drain(..).for_each(|index| _ = self.moved.insert(index));
        }
        new_pairs.sort_unstable();
        self.pairs.extend(&*new_pairs);
        new_pairs
    }

    #[inline]
    fn search(&self, index: u32, all_search: bool, bodies: &Bodies, found: &mut FoundPairs) {
        let body = &bodies.all[index];
        let aabb = &self.fat_aabbs[index as usize];
        let is_mover = self.movers.leaves.contains(index);
        // A contact with what it only flies past would last one step, and cost far more than searching again.
        let is_fast = |body: &Body| {
            body.velocity.length_squared() * self.dt * self.dt
                > 4.0 * body.bounding_radius * body.bounding_radius
        };
        let searcher_is_fast = is_fast(body);
        // The outcome must not depend on which of the two searches.
        let mut add = |other: u32| {
            let pair @ (a, b) = (index.min(other), index.max(other));
            let misses = || passes_by(&bodies.all[a], &bodies.all[b], self.dt);
            if searcher_is_fast && misses() {
                found.deferred.push(index);
            } else if !self.pairs.contains(&pair) && bodies.may_collide(index, other) {
                if !searcher_is_fast && is_fast(&bodies.all[other]) && misses() {
                    found.deferred.push(other);
                } else {
                    found.pairs.push(pair);
                }
            }
        };
        if all_search {
            self.movers.leaves.visit_after(index, aabb, &mut add);
        } else {
            // Where both search, the pair is reported by the one that is not static, or else by the lower index.
            self.movers.leaves.bvh().visit(aabb, |other| {
                if (is_mover & (other > index)) | !self.moved.contains(other) {
                    add(other);
                }
            });
        }
        if is_mover {
            self.statics.leaves.bvh().visit(aabb, add);
        }
    }
}

impl BodyBvh {
    /// Insertions and refits lower the quality of a BVH. Returns whether it was rebuilt.
    fn rebuild_if_degraded(&mut self, aabbs: &[Aabb], scratch: &mut Vec<BuildLeaf>) -> bool {
        let degraded = self.degradation > (8 + self.leaves.len() / 2) as f32;
        if degraded {
            self.leaves.rebuild(aabbs, scratch);
            self.degradation = 0.0;
        }
        degraded
    }
}

/// Whether the bounding spheres of two bodies stay apart through a step at their present velocities.
#[inline]
fn passes_by(a: &Body, b: &Body, dt: f32) -> bool {
    let offset = (b.pose.position - a.pose.position).as_vec3();
    let translation = (b.velocity - a.velocity) * dt;
    let nearest =
        (-offset.dot(translation) / translation.length_squared().fmax(f32::MIN_POSITIVE)).clamp(0.0, 1.0);
    let min_distance =
        a.bounding_radius + b.bounding_radius + speculative_gap(a, dt) + speculative_gap(b, dt);
    (offset + translation * nearest).length_squared() > min_distance * min_distance
}

/// An AABB that contains the body through a step at its present velocities.
#[inline]
fn swept_aabb(body: &Body, dt: f32) -> Aabb {
    // Each side is at least the inner radius from the centre, and no rotation takes it past the bounding radius.
    let angular_motion =
        (body.angular_speed_bound * dt).fmin((body.bounding_radius - body.inner_radius).abs());
    let gap = if body.is_dynamic() { speculative_gap(body, dt) } else { SPECULATIVE_GAP };
    body.aabb(0.5 * gap + angular_motion).swept(body.velocity * dt)
}

fn fat_aabb(body: &Body, dt: f32) -> Aabb {
    if body.mode == BodyMode::Static {
        return body.aabb(0.5 * SPECULATIVE_GAP);
    }
    with_margin(swept_aabb(body, dt), body, dt)
}

/// Enlarges a swept AABB, mostly in the direction of motion.
#[inline]
fn with_margin(swept: Aabb, body: &Body, dt: f32) -> Aabb {
    swept.loosened(margin(body)).swept((body.velocity * dt).clamp_length_max(body.bounding_radius))
}

#[inline]
fn margin(body: &Body) -> f32 {
    AABB_MARGIN.fmin(AABB_MARGIN_FRACTION * body.bounding_radius)
}
