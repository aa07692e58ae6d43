//! The order of work: islands packed into groups, and each group's links sorted by colour and cut into batches.
//!
//! Only the colours decide a result. Groups and batches are free to follow the cache, the lanes and the threads.

use std::ops::Range;

use super::joint::JointCounts;
use crate::colouring::{Colour, Graph, Source};
use crate::islands::Islands;
use crate::joint::Layout;
use crate::joints::Joints;
use crate::tuning::{GROUP_SIZE, MAX_EFFORT, NARROW_SURPLUS, SHARED_ISLAND_SIZE};

const NARROW_LANES: usize = 4;

/// One joint or manifold to solve.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Entry {
    /// As in its link.
    pub item: u32,
    pub part: u32,
    /// A's place among its group's bodies or, in an anchored colour, its index in the world.
    pub a: u32,
    /// B's place among its group's bodies.
    pub b: u32,
}

/// The batches of one colour in one group or, for joints, those of one layout among them.
#[derive(Clone, Debug)]
pub(super) struct Span {
    pub colour: Colour,
    /// Into [`Schedule::entries`].
    pub entries: Range<usize>,
    /// Into the group's bundles of this colour's kind.
    pub bundles: Range<usize>,
    pub joints: Option<JointSpan>,
}

#[derive(Clone, Debug)]
pub(super) struct JointSpan {
    pub layout: Layout,
    /// What the group's earlier spans take.
    pub before: JointCounts,
}

/// Whole islands that are taken through all their sub-steps together.
#[derive(Clone, Debug, Default)]
pub(super) struct Group {
    /// Into [`Schedule::bodies`].
    pub bodies: Range<usize>,
    /// Into [`Schedule::spans`].
    pub spans: Range<usize>,
    /// How many of its spans, from the first, are of joints.
    pub joint_spans: usize,
    pub joints: JointCounts,
    /// How many bundles of manifolds it has between dynamic bodies, and how many anchored.
    pub bundles: [usize; 2],
    /// Whether all threads work on it, a colour at a time. Otherwise one thread has it to itself.
    pub shared: bool,
    /// Whether its colours are so small that wide lanes would mostly be padding.
    pub narrow: bool,
    /// That of all its islands.
    pub effort: u8,
    size: usize,
}

#[derive(Debug, Default)]
pub(super) struct Schedule {
    pub groups: Vec<Group>,
    pub bodies: Vec<u32>,
    pub spans: Vec<Span>,
    pub entries: Vec<Entry>,
    /// The bodies and links of all groups, weighted by their sub-steps.
    pub work: usize,
    group_of_island: Vec<u32>,
    /// By body index: its group, and its place in that.
    places: Vec<(u32, u32)>,
    /// For each colour of each group, where its next entry goes.
    cursors: Vec<u32>,
}

impl Schedule {
    pub fn plan(&mut self, islands: &Islands, graph: &Graph, joints: &Joints, lanes: usize, threads: usize) {
        self.pack_islands(islands, threads);
        self.place_bodies(islands);
        self.sort_links(graph);
        self.cut_spans(joints, lanes);
        debug_assert!(self.colours_are_disjoint());
    }

    fn pack_islands(&mut self, islands: &Islands, threads: usize) {
        self.work = islands.all.iter().map(|island| island.work()).sum();
        self.groups.clear();
        self.group_of_island.clear();
        // The group being filled for each effort, alone and shared.
        let mut open = [[None; 2]; MAX_EFFORT as usize + 1];
        for island in &islands.all {
            // An island is shared if leaving it to one thread could keep the others waiting.
            let dominant = island.work() >= self.work / (4 * threads);
            let shared = threads > 1 && dominant && island.size() >= SHARED_ISLAND_SIZE;
            let open: &mut Option<usize> = &mut open[usize::from(island.effort)][usize::from(shared)];
            let fits = |&group: &usize| shared || self.groups[group].size + island.size() <= GROUP_SIZE;
            let index = *open.insert(open.filter(fits).unwrap_or(self.groups.len()));
            if index == self.groups.len() {
                self.groups.push(Group { shared, effort: island.effort, ..Group::default() });
            }
            self.groups[index].size += island.size();
            self.groups[index].bodies.end += islands.bodies(island).len();
            self.group_of_island.push(index as u32);
        }
    }

    fn place_bodies(&mut self, islands: &Islands) {
        let mut start = 0;
        for group in &mut self.groups {
            start += std::mem::replace(&mut group.bodies, start..start).len();
        }
        self.bodies.resize(start, 0);
        for (island, &group) in islands.all.iter().zip(&self.group_of_island) {
            let range = &mut self.groups[group as usize].bodies;
            for &body in islands.bodies(island) {
                if self.places.len() <= body as usize {
                    self.places.resize(body as usize + 1, (0, 0));
                }
                self.places[body as usize] = (group, range.len() as u32);
                self.bodies[range.end] = body;
                range.end += 1;
            }
        }
    }

    /// A counting sort by group and colour, which leaves each cursor at the end of its entries.
    fn sort_links(&mut self, graph: &Graph) {
        let Self { groups, entries, places, cursors, .. } = self;
        let key = |body: u32, colour: Colour| {
            places[body as usize].0 as usize * Colour::COUNT + usize::from(colour.0)
        };
        cursors.clear();
        cursors.resize(groups.len() * Colour::COUNT, 0);
        graph.awake_links().for_each(|link| cursors[key(link.b, link.colour)] += 1);
        let mut start = 0;
        for cursor in cursors.iter_mut() {
            start += std::mem::replace(cursor, start);
        }

        entries.resize(start as usize, Entry::default());
        for link in graph.awake_links() {
            let cursor = &mut cursors[key(link.b, link.colour)];
            let a = if link.colour.is_anchored() { link.a } else { places[link.a as usize].1 };
            entries[*cursor as usize] =
                Entry { item: link.item, part: link.part, a, b: places[link.b as usize].1 };
            *cursor += 1;
        }
    }

    fn cut_spans(&mut self, joints: &Joints, lanes: usize) {
        let Self { groups, spans, entries, cursors, .. } = self;
        spans.clear();
        let mut start = 0;
        for (group, ends) in groups.iter_mut().zip(cursors.chunks(Colour::COUNT)) {
            let first_span = spans.len();
            let bundles = |lanes: usize| {
                let starts = [start as u32].into_iter().chain(ends.iter().copied());
                starts.zip(ends).filter(|(start, end)| start != *end).map(|(start, end)| ((end - start) as usize).div_ceil(lanes)).sum::<usize>() as f32
            };
            group.narrow = lanes > NARROW_LANES && bundles(NARROW_LANES) <= NARROW_SURPLUS * bundles(lanes);
            let lanes = if group.narrow { NARROW_LANES } else { lanes };
            for (colour, &end) in (0..).map(Colour).zip(ends) {
                let range = std::mem::replace(&mut start, end as usize)..end as usize;
                match colour.source() {
                    _ if range.is_empty() => (),
                    Source::Manifold => spans.push(group.add_manifolds(colour, range, lanes)),
                    Source::Joint => {
                        let (mut next, entries) = (range.start, &mut entries[range]);
                        // The order of an overflow colour is part of the result.
                        if !colour.is_overflow() {
                            entries.sort_by_key(|entry| entry.part);
                        }
                        for alike in entries.chunk_by(|a, b| a.part == b.part) {
                            next += alike.len();
                            spans.push(group.add_joints(
                                colour,
                                next - alike.len()..next,
                                joints.all[alike[0].item].layout,
                                lanes,
                            ));
                        }
                    }
                }
            }
            group.spans = first_span..spans.len();
        }
    }

    /// What the solver's unchecked, shared writes rely on: an entry's bodies lie in its group, and
    /// are in no other entry of a colour that is solved at once.
    fn colours_are_disjoint(&self) -> bool {
        self.groups.iter().all(|group| {
            let mut last_seen_in = vec![usize::MAX; group.bodies.len()];
            group.spans.clone().all(|index| {
                let Span { colour, entries, .. } = &self.spans[index];
                let entries = self.entries[entries.clone()].iter();
                let bodies =
                    entries.flat_map(|entry| [(!colour.is_anchored()).then_some(entry.a), Some(entry.b)]);
                let mut bodies = bodies.flatten().map(|body| body as usize);
                bodies.all(|body| {
                    std::mem::replace(&mut last_seen_in[body], index) != index || colour.is_overflow()
                })
            })
        })
    }
}

impl Group {
    fn add_manifolds(&mut self, colour: Colour, entries: Range<usize>, lanes: usize) -> Span {
        let used = &mut self.bundles[usize::from(colour.is_anchored())];
        let bundles = *used..*used + entries.len().div_ceil(batch_size(colour, lanes));
        *used = bundles.end;
        Span { colour, entries, bundles, joints: None }
    }

    fn add_joints(&mut self, colour: Colour, entries: Range<usize>, layout: Layout, lanes: usize) -> Span {
        let (before, count) = (self.joints, entries.len().div_ceil(batch_size(colour, lanes)));
        self.joint_spans += 1;
        self.joints = before.plus(count, &layout);
        Span {
            colour,
            entries,
            bundles: before.bundles..self.joints.bundles,
            joints: Some(JointSpan { layout, before }),
        }
    }
}

impl Span {
    /// The entries of one of its bundles: at least one, and at most one a lane.
    #[inline]
    pub fn batch<'a>(&self, entries: &'a [Entry], bundle: usize, lanes: usize) -> &'a [Entry] {
        let size = batch_size(self.colour, lanes);
        let start = self.entries.start + (bundle - self.bundles.start) * size;
        &entries[start..self.entries.end.min(start + size)]
    }
}

#[inline]
fn batch_size(colour: Colour, lanes: usize) -> usize {
    if colour.is_overflow() { 1 } else { lanes }
}
