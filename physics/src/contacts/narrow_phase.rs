//! The narrow phase: runs the pipeline over every awake contact in parallel, then applies the changes in index order.

use super::broad_phase::{BodyPair, BroadPhase};
use super::cache::CachedAxis;
use super::contact::speculative_gap;
use super::near_pairs::NearPairsThread;
use super::pipeline::{self, PipelineScratch};
use super::{Contact, Contacts, Reporter, lifetime};
use crate::base::arena::{ArenaChunk, set_bits};
use crate::base::parallel::{PerThread, Workers};
use crate::base::simd::prefetch;
use crate::bodies::{Bodies, Body};
use crate::stores::Stores;

/// Updating a manifold costs about this many items, as [`Workers::threads_for`] counts them.
const MANIFOLD_COST: usize = 8;

/// A contact becomes a near pair when its axis holds by this factor, so that it does not change back at once.
const DISTANT_MARGIN: f32 = 2.0;

/// Working memory, and the results that later stages of the step take.
#[derive(Debug, Default)]
pub(crate) struct NarrowPhase {
    threads: PerThread<NarrowPhaseThread>,
    near_threads: PerThread<NearPairsThread>,
    /// Contacts whose links or touching state may have to change, in descending order.
    changed: Vec<u32>,
    suspect: Vec<u32>,
}

#[derive(Debug, Default)]
struct NarrowPhaseThread {
    pipeline: PipelineScratch,
    changed: Vec<u32>,
    suspect: Vec<u32>,
    /// The bodies that a moving surface drags at.
    driven: Vec<u32>,
    /// The contacts that could be near pairs again.
    distant: Vec<u32>,
    /// The contacts of a chunk that their cached axes do not separate.
    candidates: Vec<usize>,
    /// Those that are likely to be generated again, each after its [`CachedAxis::code_path`].
    generated: Vec<u64>,
}

impl NarrowPhase {
    /// Makes contacts of the near pairs that may touch in this step, and removes those that are no longer near.
    pub fn update_near_pairs(
        &mut self,
        Stores { bodies, broad_phase, contacts, .. }: &mut Stores,
        dt: f32,
        workers: &Workers,
    ) {
        contacts.near.update((bodies, broad_phase), dt, workers, &mut self.near_threads);
        self.near_threads.iter_mut().for_each(|thread| self.changed.append(&mut thread.ended));
        self.changed.sort_unstable();
        for near in self.changed.drain(..) {
            let [a, b] = contacts.near.all[near].bodies;
            if broad_phase.overlap(a, b) {
                contacts.promote(near, bodies);
            } else {
                contacts.near.take(near);
                broad_phase.remove_pair(a, b);
            }
        }
    }

    /// Makes near pairs of the contacts that the last update found to be well apart.
    pub fn demote_distant(&mut self, contacts: &mut Contacts) {
        self.threads.iter_mut().for_each(|thread| self.changed.append(&mut thread.distant));
        self.changed.sort_unstable();
        self.changed.drain(..).for_each(|index| contacts.demote(index));
    }

    /// Updates the manifolds of every awake contact. [`Self::apply_changes`] comes next.
    pub fn update(&mut self, stores: &mut Stores, dt: f32, workers: &Workers) {
        let Stores { bodies, broad_phase, contacts, graph, .. } = stores;
        self.suspect.clear();
        self.threads.iter_mut().for_each(|thread| thread.distant.clear());
        contacts.pending.retain(|&index| !contacts.awake.contains(index));
        let (all, cached_axes) = (&mut contacts.all, &mut contacts.cached_axes[..]);
        let cost = contacts.awake.len() + MANIFOLD_COST * graph.awake.len();
        workers.visit(all, cached_axes, (&contacts.awake, cost), &mut self.threads, |thread, chunk| {
            thread.update_chunk(chunk, bodies, broad_phase, dt);
        });
        self.threads.iter_mut().for_each(|thread| self.changed.append(&mut thread.changed));
        self.changed.sort_unstable_by(|a, b| b.cmp(a));
    }

    /// Updates the constraint graph and the events for the contacts that changed. It returns early with a pair
    /// that has a sleeping body. The caller wakes that, which adds contacts to update, and calls again.
    pub fn apply_changes(
        &mut self,
        stores: &mut Stores,
        reporter: &mut Reporter,
        dt: f32,
    ) -> Option<BodyPair> {
        loop {
            let index = self.changed.pop().or_else(|| self.update_next_pending(stores, dt))?;
            if let Some(&later) = self.changed.iter().nth_back(2) {
                prefetch(stores.contacts.all.address(later), size_of::<Contact>());
            }
            let relinked = lifetime::update_links(stores, index);
            let Contact { a, b, ref manifolds, .. } = stores.contacts.all[index];
            if manifolds.is_empty() && !stores.broad_phase.overlap(a, b) {
                lifetime::remove(stores, index);
            } else {
                reporter.before_solve(stores, index, dt);
            }
            let is_asleep =
                |body: u32| stores.bodies.all[body].is_dynamic() && !stores.bodies.awake.contains(body);
            let stays_asleep = || {
                let Bodies { awake, put_to_sleep, .. } = &stores.bodies;
                !(awake.contains(a) || awake.contains(b))
                    && (put_to_sleep.contains(a) || put_to_sleep.contains(b))
            };
            if relinked && (is_asleep(a) || is_asleep(b)) && !stays_asleep() {
                return Some((a, b));
            }
        }
    }

    fn update_next_pending(&mut self, Stores { bodies, contacts, .. }: &mut Stores, dt: f32) -> Option<u32> {
        let index =
            std::iter::from_fn(|| contacts.pending.pop()).find(|&index| contacts.all.get(index).is_some())?;
        let cached_axis = &mut contacts.cached_axes[index as usize];
        self.threads.first(1)[0].0.update(index, &mut contacts.all[index], cached_axis, bodies, dt);
        Some(index)
    }

    /// Keeps awake what a moving surface drags at, however slowly that goes.
    pub fn keep_driven_awake(&mut self, bodies: &mut Bodies) {
        for body in self.threads.iter_mut().flat_map(|thread| thread.driven.drain(..)) {
            bodies.all[body].rest_time = 0.0;
            bodies.jitter.forget(body);
        }
    }

    /// The contacts to sweep again after the solve, in ascending order. They include all those with a time of impact.
    pub fn suspect_contacts(&mut self) -> &[u32] {
        let count = self.suspect.len();
        self.threads.iter_mut().for_each(|thread| self.suspect.append(&mut thread.suspect));
        if self.suspect.len() > count {
            self.suspect.sort_unstable();
        }
        &self.suspect
    }
}

impl NarrowPhaseThread {
    fn update_chunk(
        &mut self,
        chunk: ArenaChunk<Contact, CachedAxis>,
        bodies: &Bodies,
        broad_phase: &BroadPhase,
        dt: f32,
    ) {
        let ArenaChunk { first, slots, side_data: cached_axes, members } = chunk;
        let mut candidates = std::mem::take(&mut self.candidates);
        let motions = broad_phase.motions();
        for slot in set_bits(members).map(|slot| slot as usize) {
            let cached_axis @ &CachedAxis { bodies: [a, b], .. } = &cached_axes[slot];
            debug_assert!([a, b].iter().all(|&body| motions[body as usize].matches(&bodies.all[body])));
            if !(cached_axis.separates(motions, dt, 1.0) && broad_phase.overlap(a, b)) {
                match cached_axis.code_path {
                    0 => candidates.push(slot),
                    path => self.generated.push(u64::from(path) << 32 | slot as u64),
                }
            } else if cached_axis.may_be_near && cached_axis.separates(motions, dt, DISTANT_MARGIN) {
                self.distant.push(first + slot as u32);
            }
        }
        // The branches of one pair of shapes are predicted far better after those of a like pair.
        self.generated.sort_unstable();
        candidates.extend(self.generated.drain(..).map(|key| key as u32 as usize));
        for (nth, &slot) in candidates.iter().enumerate() {
            // Prefetching takes two rounds, since the address of a contact's triangles is in the contact.
            if let Some(&later) = candidates.get(nth + 2) {
                prefetch(&raw const slots[later], size_of::<Contact>());
                for body in cached_axes[later].bodies {
                    prefetch(bodies.all.address(body), Body::NARROW_PHASE_BYTES);
                }
            }
            if let Some(next) = candidates.get(nth + 1).and_then(|&next| slots[next].as_ref()) {
                next.prefetch(bodies);
            }
            let contact = slots[slot].as_mut().expect("a live index");
            self.update(first + slot as u32, contact, &mut cached_axes[slot], bodies, dt);
            if !is_unchanged(contact, broad_phase) {
                self.changed.push(first + slot as u32);
            }
        }
        candidates.clear();
        self.candidates = candidates;
    }

    #[inline]
    fn update(
        &mut self,
        index: u32,
        contact: &mut Contact,
        cached_axis: &mut CachedAxis,
        bodies: &Bodies,
        dt: f32,
    ) {
        if !contact.is_sensor() {
            let pair = [&bodies.all[contact.a], &bodies.all[contact.b]];
            let gap = speculative_gap(pair[1], dt);
            cached_axis.set(pair, pipeline::update(contact, pair, dt, gap, &mut self.pipeline), gap);
            cached_axis.code_path = if contact.was_generated {
                1 + 16 * pair[0].shape.geometry().variant() + pair[1].shape.geometry().variant()
            } else {
                0
            };
            if self.pipeline.is_suspect {
                self.suspect.push(index);
            }
            if contact.extras.is_some() && contact.is_driven() {
                self.driven.push(contact.b);
            }
        }
    }
}

/// Whether an updated contact leaves nothing for [`NarrowPhase::apply_changes`] to do.
#[inline]
fn is_unchanged(contact: &Contact, broad_phase: &BroadPhase) -> bool {
    match contact.manifolds.len() {
        _ if contact.sensed().is_some() => false,
        0 => {
            !contact.is_sensor()
                && !contact.touching
                && contact.links.is_empty()
                && broad_phase.overlap(contact.a, contact.b)
        }
        count => contact.touching && count == contact.links.len(),
    }
}
