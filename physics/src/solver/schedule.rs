//! The order of work: islands packed into groups, and each group's constraints sorted by colour.
//!
//! Only the colours affect a result, so groups and bundles can be chosen to suit the cache, the lanes and the threads.

use std::cmp::Reverse;
use std::ops::Range;

use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::batches::{BatchBuilder, ColourBatch};
use super::clusters::{ClusterPlan, Clusters};
use super::joint::JointCounts;
use crate::base::tuning::{GROUP_SIZE, SHARED_ISLAND_SIZE};
use crate::constraint_graph::{Colour, ConstraintGraph, Link};
use crate::joints::Joints;
use crate::solver::islands::{Island, Islands};
use crate::solver::selection::{Choice, Selection};

/// The number of ranges of body indices that constraints are bucketed by.
const LOCALITY_BUCKETS: u32 = 64;

/// Solving a body or a constraint directly takes about this many times as long as iteratively.
const DIRECT_WORK: usize = 6;
/// The `a` of a cluster's constraint with a static body.
pub(super) const STATIC_BODY: u32 = u32::MAX;

/// One joint or manifold to solve.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct ConstraintRef {
    /// As in [`Link`]: the joint or contact, and the layout key or the manifold.
    pub item: u32,
    pub part: u32,
    /// A's local index or, if A is static, its index in the world. Joints with a static body do not use it.
    pub a: u32,
    /// B's local index.
    pub b: u32,
}

/// Whole islands that go through all their sub-steps together.
#[derive(Clone, Debug, Default)]
pub(super) struct IslandGroup {
    /// Its position in [`Schedule::groups`].
    pub index: usize,
    /// A range of [`Schedule::bodies`].
    pub bodies: Range<usize>,
    /// A range of [`Schedule::batches`].
    pub batches: Range<usize>,
    /// How many of its batches, from the first, are of joints.
    pub joint_batches: usize,
    pub joints: JointCounts,
    /// The numbers of contact bundles between dynamic bodies, and with a static body.
    pub bundles: [usize; 2],
    /// Whether all threads work on it, a colour at a time. Otherwise one thread has it to itself.
    pub shared: bool,
    /// Whether its colours are so small that wide lanes would mostly be padding.
    pub narrow: bool,
    /// A range of [`Schedule::clusters`].
    pub clusters: Range<usize>,
    /// Whether it has joints, in batches or in clusters.
    pub has_joints: bool,
    /// How many vehicles and bodies in fluids it has.
    pub forces: usize,
    pub substeps: u32,
    work: usize,
}

#[derive(Debug, Default)]
pub(super) struct Schedule {
    pub groups: Vec<IslandGroup>,
    /// The indices of the groups that are not shared. The largest come first, so that no thread is left with one at the end.
    pub unshared: Vec<usize>,
    pub bodies: Vec<u32>,
    pub batches: Vec<ColourBatch>,
    pub constraints: Vec<ConstraintRef>,
    /// Group by group.
    pub clusters: Vec<ClusterPlan>,
    /// The same as they were found, with their constraints.
    pub direct: Clusters,
    /// The number of bodies and constraints, with those of clusters weighted by [`DIRECT_WORK`].
    pub work: usize,
    group_of_island: Vec<u32>,
    /// By body index: its group, and its local index.
    local_indices: Vec<(u32, u32)>,
    /// For each colour of each group, where its next constraint goes.
    cursors: Vec<u32>,
    /// Each constraint, with its sort key: its group and colour as one number.
    links: Vec<(u32, ConstraintRef)>,
    batch_builder: BatchBuilder,
}

impl Schedule {
    pub fn plan(
        &mut self,
        islands: &Islands,
        selection: &Selection,
        graph: &ConstraintGraph,
        joints: &Joints,
        lanes: usize,
        threads: usize,
    ) {
        self.direct.find(selection, graph);
        self.pack_islands(islands, selection, threads);
        self.assign_local_indices(islands, selection);
        if self.clusters.is_empty() {
            self.gather_links(|| graph.awake_links());
        } else {
            self.gather_links(|| graph.awake_links().filter(|link| !selection.has_link(link)));
        }
        self.sort_links();
        self.build_batches(joints, lanes);
        debug_assert!(self.has_each_manifold_once());
    }

    /// The group and the local index of a body, if it is solved.
    #[inline]
    pub fn place_of(&self, body: u32) -> Option<(u32, u32)> {
        let place @ &(group, local) = self.local_indices.get(body as usize)?;
        let members = &self.bodies[self.groups.get(group as usize)?.bodies.clone()];
        (members.get(local as usize) == Some(&body)).then_some(*place)
    }

    fn pack_islands(&mut self, islands: &Islands, selection: &Selection, threads: usize) {
        let work = |index: usize, island: &Island| match selection.of(index).direct_bodies {
            0 => island.size(),
            direct => {
                island.size() + island.size() * direct * (DIRECT_WORK - 1) / islands.bodies(island).len()
            }
        };
        self.work = islands.all.iter().enumerate().map(|(index, island)| work(index, island)).sum();
        // A small scene is still cut into enough groups for every thread.
        let max_work = if threads > 1 {
            GROUP_SIZE.min(self.work / (2 * threads)).max(GROUP_SIZE / 8)
        } else {
            GROUP_SIZE
        };
        self.groups.clear();
        self.group_of_island.clear();
        // The groups that are being filled: a shared and an unshared one for each number of sub-steps.
        let mut open = SmallVec::<[usize; 8]>::new();
        for (index, island) in islands.all.iter().enumerate() {
            let work = work(index, island);
            let Choice { direct_bodies, substeps } = selection.of(index);
            // An island is shared if leaving it to one thread could keep the others waiting. A cluster cannot be.
            let dominant = 4 * threads * work >= self.work && direct_bodies < islands.bodies(island).len();
            let shared = threads > 1 && dominant && island.size() >= SHARED_ISLAND_SIZE;
            let is_like = |group: &IslandGroup| (group.shared, group.substeps) == (shared, substeps);
            let slot = open.iter().position(|&group| is_like(&self.groups[group]));
            let fits = |&group: &usize| shared || self.groups[group].work + work <= max_work;
            let index = slot.map(|slot| open[slot]).filter(fits).unwrap_or(self.groups.len());
            if index == self.groups.len() {
                self.groups.push(IslandGroup { index, shared, substeps, ..IslandGroup::default() });
                match slot {
                    Some(slot) => open[slot] = index,
                    None => open.push(index),
                }
            }
            let group = &mut self.groups[index];
            group.work += work;
            group.bodies.end += islands.bodies(island).len();
            group.has_joints |= island.joints > 0;
            group.forces += island.forces;
            self.group_of_island.push(index as u32);
        }
        let Self { groups, unshared, .. } = self;
        unshared.clear();
        unshared.extend((0..groups.len()).filter(|&index| !groups[index].shared));
        if threads > 1 {
            unshared.sort_unstable_by_key(|&index| {
                (Reverse(groups[index].work * groups[index].substeps as usize), index)
            });
        }
    }

    /// The bodies of a group's clusters come before its others.
    fn assign_local_indices(&mut self, islands: &Islands, selection: &Selection) {
        let Self { groups, bodies, clusters, direct, local_indices, group_of_island, .. } = self;
        let group_of =
            |cluster: &ClusterPlan| group_of_island[islands.of(direct.bodies[cluster.bodies.start])];
        direct.all.iter().for_each(|cluster| groups[group_of(cluster) as usize].clusters.end += 1);
        let [mut body_count, mut cluster_count] = [0; 2];
        for group in &mut *groups {
            body_count += std::mem::replace(&mut group.bodies, body_count..body_count).len();
            cluster_count += std::mem::replace(&mut group.clusters, cluster_count..cluster_count).len();
        }
        bodies.resize(body_count, 0);
        clusters.resize(cluster_count, ClusterPlan::default());

        let mut add = |group: &mut IslandGroup, index: u32, body: u32| {
            if local_indices.len() <= body as usize {
                local_indices.resize(body as usize + 1, (0, 0));
            }
            local_indices[body as usize] = (index, group.bodies.len() as u32);
            bodies[group.bodies.end] = body;
            group.bodies.end += 1;
        };
        for cluster in &direct.all {
            let index = group_of(cluster);
            let group = &mut groups[index as usize];
            let first = group.bodies.len();
            direct.bodies[cluster.bodies.clone()].iter().for_each(|&body| add(group, index, body));
            clusters[group.clusters.end] =
                ClusterPlan { bodies: first..group.bodies.len(), ..cluster.clone() };
            group.clusters.end += 1;
        }
        for (island, &index) in islands.all.iter().zip(&*group_of_island) {
            let group = &mut groups[index as usize];
            let iterative = islands.bodies(island).iter().filter(|&&body| !selection.contains(body));
            iterative.for_each(|&body| add(group, index, body));
        }
    }

    /// Sorts the constraints roughly by body index, an order that each colour then keeps. A thread that takes the
    /// same part of each colour therefore finds its bodies in cache.
    fn gather_links<'a, I: Iterator<Item = &'a Link>>(&mut self, iterative_links: impl Fn() -> I) {
        let Self { links, cursors, local_indices, bodies, .. } = self;
        let (low, high) =
            bodies.iter().fold((u32::MAX, 0), |(low, high), &body| (low.min(body), high.max(body)));
        let shift = (high.saturating_sub(low) / LOCALITY_BUCKETS).checked_ilog2().map_or(0, |bits| bits + 1);
        // The order within an overflow colour is part of the result, so it is left as it is.
        let key =
            |link: &Link| if link.colour.is_overflow() { 0 } else { 1 + ((link.b - low) >> shift) as usize };
        let count = start_cursors(cursors, LOCALITY_BUCKETS as usize + 1, iterative_links().map(key));
        links.resize(count, Default::default());
        for link @ &Link { a, b, item, part, colour } in iterative_links() {
            let cursor = &mut cursors[key(link)];
            let (group, b) = local_indices[b as usize];
            let a = if colour.has_static_body() { a } else { local_indices[a as usize].1 };
            links[*cursor as usize] =
                (group * Colour::COUNT as u32 + u32::from(colour.0), ConstraintRef { item, part, a, b });
            *cursor += 1;
        }
    }

    /// A counting sort by group and colour, which leaves each cursor at the end of its constraints.
    fn sort_links(&mut self) {
        let Self { groups, constraints, links, cursors, .. } = self;
        start_cursors(cursors, groups.len() * Colour::COUNT, links.iter().map(|link| link.0 as usize));
        constraints.resize(links.len(), ConstraintRef::default());
        for &(key, constraint) in &*links {
            constraints[cursors[key as usize] as usize] = constraint;
            cursors[key as usize] += 1;
        }
    }

    fn build_batches(&mut self, joints: &Joints, lanes: usize) {
        let Self { groups, batches, constraints, cursors, batch_builder, .. } = self;
        batches.clear();
        let mut start = 0;
        for (group, ends) in groups.iter_mut().zip(cursors.chunks(Colour::COUNT)) {
            let first_batch = batches.len();
            for (colour, &end) in (0..).map(Colour).zip(ends) {
                let range = std::mem::replace(&mut start, end as usize)..end as usize;
                if !range.is_empty() {
                    batch_builder.add_colour(colour, constraints, range, joints, batches);
                }
            }
            group.batches = first_batch..batches.len();
            group.assign_bundles(&mut batches[first_batch..], lanes);
        }
    }

    /// Whether no manifold is scheduled twice. That would be wrong but not unsafe, so [`super::validation`] omits it.
    fn has_each_manifold_once(&self) -> bool {
        let mut seen = FxHashSet::default();
        let batches = self.batches.iter().filter(|batch| batch.joints.is_none());
        batches
            .flat_map(|batch| &self.constraints[batch.constraints.clone()])
            .all(|constraint| seen.insert((constraint.item, constraint.part)))
    }
}

/// Sets each of `kinds` cursors to where the first of its `keys` goes when they are sorted, and counts them.
fn start_cursors(cursors: &mut Vec<u32>, kinds: usize, keys: impl Iterator<Item = usize>) -> usize {
    cursors.clear();
    cursors.resize(kinds, 0);
    keys.for_each(|key| cursors[key] += 1);
    let mut start = 0;
    for cursor in cursors {
        start += std::mem::replace(cursor, start);
    }
    start as usize
}
