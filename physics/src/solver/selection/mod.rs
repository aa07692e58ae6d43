//! Chooses how each island is solved. The choice depends only on its own present state.
//!
//! A whole island is solved directly if the iterative solver would be inaccurate on it, and its graph is cheap to
//! factor for the error at stake ([`survey`]). Any other takes the sub-steps that its [`proportions`] or its [`walls`] call
//! for, and only its demanding [`linkages`], its [`towers`] and its [`load_paths`] are solved directly.

mod depth;
mod linkages;
mod load_paths;
mod proportions;
mod softness;
mod survey;
mod towers;
mod walls;

use depth::{Depth, MIN_BEARING};
use linkages::Linkages;
use load_paths::LoadPaths;
use softness::SoftContacts;
use survey::{Survey, Verdict};
use towers::Towers;

use super::direct::Pattern;
use crate::base::arena::IndexSet;
use crate::base::parallel::{Padded, PerThread, Workers};
use crate::base::portable::MinMax;
use crate::base::simd::prefetch;
use crate::base::step::StepContext;
use crate::base::tuning::{CONTACT_STRAIN, MAX_FILL_COST};
use crate::bodies::{Bodies, Body};
use crate::constraint_graph::{ConstraintKind, Link};
use crate::contacts::Contact;
use crate::solver::islands::Islands;
use crate::stores::Stores;

/// A graph with no more independent loops than this is *thin*: it costs about as much to factor as a tree.
const THIN_LOOPS: usize = 12;
/// One with more than this is not worth ordering to find its cost.
const MAX_LOOPS: usize = 320;

/// The prefetch distance, in links.
const LINKS_AHEAD: usize = 6;
/// How many islands a thread surveys at a time.
const ISLANDS_PER_JOB: usize = 16;

/// A body rests if it moves by less than this fraction of its inner radius in a step. One sub-step would move it
/// further out of an overlap.
const RESTING_TRAVEL: f32 = 0.5 * CONTACT_STRAIN as f32;

/// How one island is solved.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Choice {
    /// How many of its bodies are solved directly.
    pub direct_bodies: usize,
    pub substeps: u32,
}

/// The bodies that are solved directly, and working memory.
#[derive(Debug, Default)]
pub(in crate::solver) struct Selection {
    members: IndexSet,
    /// The same bodies, and those of the last step.
    list: Vec<u32>,
    previous: Vec<u32>,
    released: Vec<u32>,
    /// Of the islands that need one, in any order.
    surveys: Vec<Survey>,
    /// By island: the index of its survey, which is out of bounds if it has none.
    survey_indices: Vec<u32>,
    /// By island.
    choices: Vec<Choice>,
    /// The bodies that have been counted as grounded.
    grounded: IndexSet,
    /// The links to inspect, each with the index of its survey.
    links: Vec<(u32, Link)>,
    /// The close pairs of dynamic bodies, each with its island.
    pairs: Vec<(u32, [u32; 2])>,
    pattern: Pattern,
    /// The surveys that each thread has made, and its working memory.
    threads: PerThread<(Vec<Survey>, Depth)>,
    linkages: Linkages,
    load_paths: LoadPaths,
    towers: Towers,
}

impl Selection {
    /// With every island solved directly, or with none.
    #[cfg(test)]
    pub fn uniform(islands: &Islands, is_direct: bool) -> Self {
        let mut selection = Self::default();
        for island in &islands.all {
            let bodies = if is_direct { islands.bodies(island) } else { &[] };
            selection.list.extend(bodies);
            selection.choices.push(Choice { direct_bodies: bodies.len(), substeps: 1 });
            bodies.iter().for_each(|&body| _ = selection.members.insert(body));
        }
        selection
    }

    #[inline]
    pub fn contains(&self, body: u32) -> bool {
        self.members.contains(body)
    }

    /// Whether all the dynamic bodies of a link are solved directly, so that it is too.
    #[inline]
    pub fn has_link(&self, link: &Link) -> bool {
        self.contains(link.b) && (link.colour.has_static_body() || self.contains(link.a))
    }

    /// The choice for an island, given by its index.
    #[inline]
    pub fn of(&self, island: usize) -> Choice {
        self.choices[island]
    }

    /// Island by island, each in ascending order.
    pub fn bodies(&self) -> &[u32] {
        &self.list
    }

    /// Discards what it has kept of the stores.
    pub fn forget(&mut self) {
        self.linkages.forget();
    }

    /// Returns whether the choice has changed.
    pub fn update(&mut self, islands: &Islands, stores: &mut Stores, step: &StepContext) -> bool {
        let soft = &SoftContacts::new(step);
        self.linkages.update(stores, &mut self.pattern);
        self.survey(islands, stores, soft, step.workers);
        self.inspect_links(islands, stores, soft);
        self.count_grounded(islands, stores, soft);

        std::mem::swap(&mut self.list, &mut self.previous);
        self.previous.iter().for_each(|&body| _ = self.members.remove(body));
        self.list.clear();
        let mut changed = self.choices.len() != islands.all.len();
        let plain = Choice { direct_bodies: 0, substeps: soft.substeps };
        self.choices.resize(islands.all.len(), plain);
        for index in 0..islands.all.len() {
            let survey = self.surveys.get(self.survey_indices[index] as usize).copied();
            let choice = survey.map_or(plain, |survey| self.choose(&survey, islands, stores, soft));
            changed |= std::mem::replace(&mut self.choices[index], choice) != choice;
        }
        self.record(islands, stores);
        changed || self.list != self.previous
    }

    /// Surveys the islands from their bodies alone.
    fn survey(&mut self, islands: &Islands, stores: &Stores, soft: &SoftContacts, workers: &Workers) {
        let Self { surveys, survey_indices, linkages, threads, .. } = self;
        let count = islands.all.len();
        let chunks =
            (0..count).step_by(ISLANDS_PER_JOB).map(|first| first..count.min(first + ISLANDS_PER_JOB));
        let states = threads.first(workers.threads_for(islands.members().len()).min(chunks.len()));
        workers.distribute(states, chunks, |Padded((found, depth)), chunk| {
            found.extend(
                chunk.filter_map(|index| Survey::new(index, islands, (linkages, depth), stores, soft)),
            );
        });
        surveys.clear();
        threads.iter_mut().for_each(|(found, _)| surveys.append(found));
        survey_indices.clear();
        survey_indices.resize(count, u32::MAX);
        (0..).zip(surveys).for_each(|(index, survey)| survey_indices[survey.island] = index);
    }

    /// Adds the bodies of an island that need the direct solver.
    fn choose(&mut self, survey: &Survey, islands: &Islands, stores: &Stores, soft: &SoftContacts) -> Choice {
        let index = survey.island;
        let island = &islands.all[index];
        let bodies = islands.bodies(island);
        let [start, end] =
            [index, index + 1].map(|at| self.pairs.partition_point(|pair| (pair.0 as usize) < at));
        let pairs = self.pairs[start..end].iter().map(|pair| pair.1);
        let before = self.list.len();
        let mut add = |body: u32| {
            if self.members.insert(body) {
                self.list.push(body);
            }
        };
        let is_resting = island.joints + island.forces == 0
            && bodies.iter().all(|&body| rests(body, &stores.bodies, soft.dt));
        let verdict = survey.verdict(loop_count(pairs.len(), bodies.len()), is_resting);
        let mut substeps = soft.substeps;
        if verdict == Verdict::Whole && is_cheap(&mut self.pattern, bodies, pairs) {
            bodies.iter().copied().for_each(add);
        } else {
            if survey.may_be_deep {
                let tolerance = survey.proportions.flow_tolerance(bodies, &stores.bodies, soft.dt);
                substeps = survey.proportions.heap_substeps(survey.grounded, tolerance, soft);
                if tolerance == 1.0 {
                    let counted = bodies.iter().copied().filter(|&body| survey.counts(body, &self.linkages));
                    let island = (&survey.proportions, survey.grounded);
                    substeps = substeps.max(walls::substeps(counted, island, &stores.bodies, soft));
                }
            }
            let soft = &soft.with_substeps(substeps);
            if verdict != Verdict::Iterative && island.joints > 0 {
                bodies.iter().copied().filter(|&body| self.linkages.is_direct(body)).for_each(&mut add);
            }
            if survey.sag > 1.0 && bodies.len() > 1 {
                self.towers.find((bodies, &survey.proportions), stores, soft, &mut self.pattern, &mut add);
            }
            if survey.has_load_paths() || !self.towers.loads.is_empty() {
                self.load_paths
                    .trace(bodies, survey, self.towers.loads.drain(..), stores, soft)
                    .for_each(add);
            }
        }
        self.list[before..].sort_unstable();
        let direct_bodies = self.list.len() - before;
        if direct_bodies == bodies.len() && island.forces == 0 {
            // Rigid contacts hold at any length of sub-step, so only motion and joints need several.
            substeps = if is_resting { 1 } else { survey.direct_substeps(bodies, stores, soft) };
        }
        Choice { direct_bodies, substeps }
    }

    /// Counts the bodies that rest on static ones, in the islands that may be deep, until those prove to be one layer.
    fn count_grounded(&mut self, islands: &Islands, stores: &Stores, soft: &SoftContacts) {
        if !self.surveys.iter().any(|survey| survey.may_be_deep) {
            return;
        }
        let up = soft.up.as_vec3();
        self.grounded.clear();
        for link in stores.graph.awake_links().filter(|link| link.colour.has_static_body()) {
            if let Some(survey) = self.surveys.get_mut(self.survey_indices[islands.of(link.b)] as usize)
                && survey.may_be_deep
                && survey.proportions.layers(survey.grounded) > 1.0
                && !self.grounded.contains(link.b)
                && survey.counts(link.b, &self.linkages)
                && link.colour.constraint_kind() == ConstraintKind::Manifold
                && stores.contacts.all[link.item].manifolds[link.part as usize].normal.dot(up) > MIN_BEARING
            {
                survey.grounded += u32::from(self.grounded.insert(link.b));
            }
        }
    }

    /// Updates [`Bodies::direct`](crate::bodies::Bodies::direct). A body that sleeps stays as it was.
    fn record(&mut self, islands: &Islands, stores: &mut Stores) {
        let bodies = &stores.bodies;
        self.released.extend(
            bodies.direct.iter().filter(|&body| !self.members.contains(body) && bodies.awake.contains(body)),
        );
        self.released.iter().for_each(|&body| _ = stores.bodies.direct.remove(body));
        self.released.retain(|&body| stores.bodies.all[body].is_dynamic());
        self.released.sort_unstable_by_key(|&body| (islands.of(body), body));
        for released in self.released.chunk_by(|&a, &b| islands.of(a) == islands.of(b)) {
            let members = islands.bodies(&islands.all[islands.of(released[0])]);
            let mass = members.iter().map(|&body| stores.bodies.all[body].mass).sum();
            released.iter().for_each(|&body| softness::limit_warm_starts(body, mass, stores));
        }
        self.released.clear();
        self.list.iter().for_each(|&body| _ = stores.bodies.direct.insert(body));
    }

    /// Adds to the surveys that need it what only the links show, and lists their close pairs.
    fn inspect_links(&mut self, islands: &Islands, stores: &Stores, soft: &SoftContacts) {
        self.pairs.clear();
        let needs_static_links = self.surveys.iter().any(Survey::needs_static_links);
        if !needs_static_links && !self.surveys.iter().any(Survey::needs_links) {
            return;
        }
        let Self { surveys, survey_indices, links, pairs, .. } = self;
        links.clear();
        for link in
            stores.graph.awake_links().filter(|link| needs_static_links || !link.colour.has_static_body())
        {
            let nth = survey_indices[islands.of(link.b)];
            let is_needed = |survey: &Survey| {
                if link.colour.has_static_body() { survey.needs_static_links() } else { survey.needs_links() }
            };
            links.extend(surveys.get(nth as usize).is_some_and(is_needed).then_some((nth, *link)));
        }
        for (place, &(nth, ref link)) in links.iter().enumerate() {
            if let Some((_, later)) = links.get(place + LINKS_AHEAD) {
                prefetch(stores.contacts.all.address(later.item), Contact::SOLVED.end);
                [later.a, later.b]
                    .into_iter()
                    .for_each(|body| prefetch(stores.bodies.all.address(body), Body::NARROW_PHASE_BYTES));
            }
            let (survey, is_joint) =
                (&mut surveys[nth as usize], link.colour.constraint_kind() == ConstraintKind::Joint);
            if link.colour.has_static_body() {
                if !is_joint && survey.needs_static_links() {
                    survey.inspect_manifold(link, stores, soft);
                }
            } else if survey.needs_links()
                && (is_joint || survey.inspect_manifold(link, stores, soft))
                && survey.may_have_many_loops()
            {
                pairs.push((survey.island as u32, [link.a.min(link.b), link.a.max(link.b)]));
            }
        }
        self.pairs.sort_unstable();
        self.pairs.dedup();
    }
}

/// Whether the direct solver left a body at rest in the last step, and no force or character has come to move it.
fn rests(index: u32, bodies: &Bodies, dt: f32) -> bool {
    let body = &bodies.all[index];
    // Depenetration moves a body but leaves it no velocity.
    let travel =
        || body.last_displacement.length().fmax((body.velocity.length() + body.angular_speed_bound) * dt);
    bodies.direct.contains(index) && body.loads.is_none() && travel() < RESTING_TRAVEL * body.inner_radius
}

/// The independent loops of a connected graph.
fn loop_count(pairs: usize, bodies: usize) -> usize {
    (pairs + 1).saturating_sub(bodies)
}

/// Whether factoring the graph of some `bodies`, in ascending order, is affordable.
fn is_cheap(pattern: &mut Pattern, bodies: &[u32], pairs: impl ExactSizeIterator<Item = [u32; 2]>) -> bool {
    let node = |body: u32| bodies.binary_search(&body).expect("one of the bodies") as u32;
    match loop_count(pairs.len(), bodies.len()) {
        ..=THIN_LOOPS => true,
        // A tree costs three products for each body.
        loops if loops <= MAX_LOOPS => {
            pattern.analyse(bodies.len(), pairs.map(|pair| pair.map(node)), 3 * bodies.len() + MAX_FILL_COST)
        }
        _ => false,
    }
}
