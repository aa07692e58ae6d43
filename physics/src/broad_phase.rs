//! Finds the pairs of bodies that are near enough to need a closer look.
//!
//! Each body has fat bounds with room to move in. Only one that leaves them changes its tree and
//! looks for new neighbours, so a settled scene costs one comparison a body.

use parry3d::bounding_volume::{Aabb, BoundingVolume};
use parry3d::partitioning::{Bvh, BvhBuildStrategy, BvhWorkspace};
use rustc_hash::FxHashSet;

use crate::arena::{Arena, IndexSet};
use crate::body::{Bodies, Body};
use crate::math::stretched;
use crate::mode::BodyMode;
use crate::parallel::{PerThread, Workers};
use crate::tuning::{BOUNDS_MARGIN, BOUNDS_MARGIN_SHARE, SPECULATIVE_GAP};

/// When more than one leaf in this many moves, refitting the tree is cheaper than inserting each again.
const REFIT_RATIO: usize = 24;
/// Searching the trees for a body costs about as much as this many items of other work.
const SEARCH_COST: usize = 8;

/// Two body indices, the lower first.
pub(crate) type Pair = (u32, u32);

#[derive(Clone, Default)]
pub(crate) struct BroadPhase {
    /// Static bodies are kept apart: their tree seldom changes, and they never pair with each other.
    statics: Tree,
    movers: Tree,
    /// The fat bounds, by body index.
    bounds: Vec<Aabb>,
    /// The bodies whose fat bounds changed since pairs were last looked for.
    moved: IndexSet,
    /// The bodies whose velocities were set by hand since the last step.
    stale: IndexSet,
    /// The length of step that the bounds allow for (s).
    dt: f32,
    /// The pairs reported and not yet forgotten.
    known: FxHashSet<Pair>,
    workspace: BvhWorkspace,
    escaped: PerThread<Vec<(u32, Aabb)>>,
    found: PerThread<Vec<Pair>>,
    indices: Vec<u32>,
    pairs: Vec<Pair>,
}

#[derive(Clone, Default)]
struct Tree {
    bvh: Bvh,
    /// Since it was last built whole: the leaves added, and the distance that others have moved in their own sizes.
    wear: f32,
}

impl BroadPhase {
    /// Adds a body, or takes note that it was moved or reshaped by hand.
    pub fn place(&mut self, index: u32, body: &Body) {
        let bounds = fat_bounds(body, self.dt);
        if self.bounds.len() <= index as usize {
            self.bounds.resize(index as usize + 1, bounds);
        }
        self.remove(index);
        let tree = if body.mode == BodyMode::Static { &mut self.statics } else { &mut self.movers };
        tree.bvh.insert(bounds, index);
        tree.wear += 1.0;
        self.bounds[index as usize] = bounds;
        self.moved.insert(index);
    }

    pub fn remove(&mut self, index: u32) {
        self.statics.bvh.remove(index);
        self.movers.bvh.remove(index);
        self.moved.remove(index);
        self.stale.remove(index);
    }

    #[inline]
    pub fn are_near(&self, a: u32, b: u32) -> bool {
        self.bounds[a as usize].intersects(&self.bounds[b as usize])
    }

    /// Every body that can be touched is a leaf of one of these, under its index.
    pub fn trees(&self) -> [&Bvh; 2] {
        [&self.statics.bvh, &self.movers.bvh]
    }

    /// Lets the pair be reported again.
    pub fn forget(&mut self, a: u32, b: u32) {
        self.known.remove(&(a.min(b), a.max(b)));
    }

    /// Has the body look for neighbours again, though it has not moved.
    pub fn search_again(&mut self, index: u32, bodies: &Bodies) {
        if bodies.all[index].enabled {
            self.moved.insert(index);
        }
    }

    /// Has the body's bounds checked against its velocity before the next step.
    pub fn review(&mut self, index: u32) {
        self.stale.insert(index);
    }

    /// Makes sure that the bounds hold the coming step, after edits or a change in its length.
    pub fn prepare(&mut self, bodies: &mut Bodies, dt: f32, workers: &Workers) {
        if std::mem::replace(&mut self.dt, dt) != dt {
            self.follow(bodies, workers);
        } else if self.stale.len() > 0 {
            let stale = std::mem::take(&mut self.stale);
            self.refresh(&mut bodies.all, &stale, workers);
            self.stale = stale;
        }
        self.stale.clear();
    }

    /// Gives new bounds to the awake bodies that would leave theirs in the next step.
    pub fn follow(&mut self, bodies: &mut Bodies, workers: &Workers) {
        self.refresh(&mut bodies.all, &bodies.awake, workers);
    }

    /// The bodies whose fat bounds meet `region`.
    pub fn near<'a>(&'a self, region: &'a Aabb) -> impl Iterator<Item = u32> + 'a {
        self.statics.meeting(region).chain(self.movers.meeting(region))
    }

    /// Takes note of a pair found by other means, and says whether it is new.
    pub fn learn(&mut self, a: u32, b: u32) -> bool {
        self.known.insert((a.min(b), a.max(b)))
    }

    fn refresh(&mut self, bodies: &mut Arena<Body>, members: &IndexSet, workers: &Workers) {
        let (bounds, dt) = (&self.bounds, self.dt);
        workers.visit(bodies, members, &mut self.escaped, |escaped, index, body| {
            let (old, needed) = (&bounds[index as usize], swept_bounds(body, dt));
            // Bounds that were stretched for a speed which the body has lost would go on making false pairs.
            let slack = (old.extents() - needed.extents()).max_element();
            if !old.contains(&needed) || slack > 4.0 * (BOUNDS_MARGIN + body.top_speed * dt) {
                escaped.push((index, fat_bounds(body, dt)));
            }
        });
        self.indices.clear();
        // Counted in whole sixteenths, so that the order of the threads' findings does not matter.
        let mut wear = 0;
        for (index, bounds) in self.escaped.iter_mut().flat_map(|escaped| escaped.drain(..)) {
            let old = std::mem::replace(&mut self.bounds[index as usize], bounds);
            wear += (16.0 * old.center().distance(bounds.center()) / bounds.extents().max_element()).min(16.0)
                as u32
                + 1;
            self.moved.insert(index);
            self.indices.push(index);
        }
        self.indices.sort_unstable();

        let tree = &mut self.movers;
        if self.indices.len() * REFIT_RATIO > tree.bvh.leaf_count() as usize {
            for &index in &self.indices {
                tree.bvh.insert_or_update_partially(self.bounds[index as usize], index, 0.0);
            }
            tree.wear += wear as f32 / 16.0;
            if !tree.tidy(&mut self.workspace) {
                tree.bvh.refit(&mut self.workspace);
            }
        } else {
            for &index in &self.indices {
                tree.bvh.remove(index);
                tree.bvh.insert(self.bounds[index as usize], index);
            }
        }
    }

    /// The pairs whose bounds have come to overlap, in ascending order.
    pub fn new_pairs(&mut self, bodies: &Bodies, workers: &Workers) -> &[Pair] {
        self.statics.tidy(&mut self.workspace);
        self.movers.tidy(&mut self.workspace);
        self.indices.clear();
        self.indices.extend(self.moved.iter());

        let Self { statics, movers, bounds, moved, known, .. } = self;
        let lists = self.found.first(workers.worth_using(self.indices.len() * SEARCH_COST));
        workers.share(lists, self.indices.chunks(32), |found, chunk| {
            for &index in chunk.iter().filter(|&&index| bodies.all[index].mask != 0) {
                let own = &bounds[index as usize];
                let mut offer = |other: u32| {
                    // Where both have moved, the lower index reports.
                    let pair = (index.min(other), index.max(other));
                    if (other > index || !moved.contains(other))
                        && !known.contains(&pair)
                        && bodies.may_meet(index, other)
                    {
                        found.0.push(pair);
                    }
                };
                movers.meeting(own).for_each(&mut offer);
                if bodies.all[index].mode != BodyMode::Static {
                    statics.meeting(own).for_each(offer);
                }
            }
        });

        self.moved.clear();
        self.pairs.clear();
        self.found.iter_mut().for_each(|found| self.pairs.append(found));
        self.pairs.sort_unstable();
        self.known.extend(&self.pairs);
        &self.pairs
    }
}

impl Tree {
    /// The leaves whose bounds meet `region`. Unlike parry's own search, this test is inlined.
    #[inline]
    fn meeting<'a>(&'a self, region: &'a Aabb) -> impl Iterator<Item = u32> + 'a {
        self.bvh.leaves(|node| (node.mins().cmple(region.maxs) & node.maxs().cmpge(region.mins)).all())
    }

    /// Inserting and refitting make a tree worse, so a worn one is built afresh. Says whether it was.
    fn tidy(&mut self, workspace: &mut BvhWorkspace) -> bool {
        let worn = self.wear > (8 + self.bvh.leaf_count() / 2) as f32;
        if worn {
            self.bvh.rebuild(workspace, BvhBuildStrategy::Binned);
            self.wear = 0.0;
        }
        worn
    }
}

/// Bounds that hold the body through a step at its present velocities.
#[inline]
fn swept_bounds(body: &Body, dt: f32) -> Aabb {
    // No turn takes a point further out than the reach, from a side that is at least the thickness out.
    let swing = (body.angular_velocity.length() * dt * body.swing()).min((body.reach - body.thickness).abs());
    stretched(body.bounds(0.5 * SPECULATIVE_GAP + swing), body.velocity * dt)
}

/// Swept bounds with room to spare, most of it ahead.
fn fat_bounds(body: &Body, dt: f32) -> Aabb {
    if body.mode == BodyMode::Static {
        return body.bounds(0.5 * SPECULATIVE_GAP);
    }
    let room = BOUNDS_MARGIN.min(BOUNDS_MARGIN_SHARE * body.reach);
    stretched(swept_bounds(body, dt).loosened(room), (body.velocity * dt).clamp_length_max(body.reach))
}
