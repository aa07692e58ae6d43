//! The store of all contacts, indexed by body and by whether they are awake.

use educe::Educe;
use smallvec::SmallVec;

use super::broad_phase::BodyPair;
use super::cache::{CachedAxis, ContactState};
use super::near_pairs::NearPairs;
use super::{Contact, ContactEvent, ContactInfo, ContactKind, ordered};
use crate::base::arena::{Arena, IndexSet};
use crate::base::events::Events;
use crate::base::portable::MinMax;
use crate::base::sparse_map::SparseMap;
use crate::bodies::Bodies;
use crate::constraint_graph::ConstraintGraph;

#[derive(Debug, Default, Educe)]
#[educe(Clone)]
pub(crate) struct Contacts {
    pub all: Arena<Contact>,
    pub near: NearPairs,
    pub events: Events<ContactEvent>,
    /// By contact index. Only a contact that has no manifold and is not touching has a valid one.
    pub cached_axes: Vec<CachedAxis>,
    /// The contacts with an awake body, which every step updates.
    pub awake: IndexSet,
    /// Contacts to update before the next solve that the pass over `awake` may miss.
    pub(super) pending: Vec<u32>,
    /// By body index.
    pub(super) of_body: SparseMap<SmallVec<[u32; 4]>>,
    /// How many contacts have a manifold.
    pub(super) with_manifolds: usize,
}

impl Contacts {
    pub fn count_with_manifolds(&self) -> usize {
        self.with_manifolds
    }

    /// The contacts of a body.
    pub fn of(&self, body: u32) -> &[u32] {
        self.of_body.get(body).map_or(&[], SmallVec::as_slice)
    }

    pub fn between(&self, a: u32, b: u32) -> Option<u32> {
        let shorter = if self.of(a).len() < self.of(b).len() { self.of(a) } else { self.of(b) };
        shorter.iter().copied().find(|&index| self.all[index].a ^ self.all[index].b == a ^ b)
    }

    /// The bodies that `body` has a manifold with.
    pub fn linked(&self, body: u32) -> impl Iterator<Item = u32> {
        let contacts = self.of(body).iter().map(|&index| &self.all[index]);
        contacts.filter(|contact| !contact.links.is_empty()).map(move |contact| contact.a ^ contact.b ^ body)
    }

    /// Adds a pair from the broad phase, as a near pair if it can be one.
    pub fn add_found(&mut self, pair @ (first, second): BodyPair, bodies: &Bodies) {
        let is_awake = bodies.awake.contains(first) || bodies.awake.contains(second);
        if is_awake && NearPairs::admits([first, second].map(|body| &bodies.all[body])) {
            self.near.add(CachedAxis::invalid(ordered([first, second], bodies), true));
        } else {
            self.add(pair, bodies);
        }
    }

    /// Makes a contact of a near pair.
    pub fn promote(&mut self, near: u32, bodies: &Bodies) -> u32 {
        let pair = self.near.take(near);
        self.add(pair.into(), bodies)
    }

    /// The same for those of a body whose other body `applies`.
    pub fn promote_where(&mut self, body: u32, bodies: &Bodies, applies: impl Fn(u32) -> bool) {
        let is_chosen =
            |&near: &u32| self.near.all[near].bodies.into_iter().any(|it| it != body && applies(it));
        for near in self.near.of(body).filter(is_chosen).collect::<SmallVec<[u32; 32]>>() {
            self.promote(near, bodies);
        }
    }

    /// Makes a near pair of an awake contact that has a valid axis.
    pub(super) fn demote(&mut self, index: u32) {
        self.take(index);
        self.near.add(self.cached_axes[index as usize]);
    }

    pub fn add(&mut self, (first, second): BodyPair, bodies: &Bodies) -> u32 {
        let pair @ [a, b] = ordered([first, second], bodies);
        let list_positions = pair.map(|body| self.of(body).len() as u32);
        let index = self.all.insert(Contact::new(pair, pair.map(|body| &bodies.all[body]), list_positions));
        let axis = CachedAxis::invalid(pair, NearPairs::admits(pair.map(|body| &bodies.all[body])));
        self.cached_axes.resize(self.all.index_bound(), axis);
        self.cached_axes[index as usize] = axis;
        self.of_body.entry(a).push(index);
        self.of_body.entry(b).push(index);
        if bodies.awake.contains(a) || bodies.awake.contains(b) {
            self.awake.insert(index);
        } else {
            self.pending.push(index);
        }
        index
    }

    /// Removes a contact from this store alone. [`lifetime::remove`](super::lifetime::remove) updates the others.
    pub(super) fn take(&mut self, index: u32) -> Contact {
        let contact = self.all.remove(index);
        self.awake.remove(index);
        self.with_manifolds -= usize::from(!contact.links.is_empty());
        for (body, position) in [contact.a, contact.b].into_iter().zip(contact.list_positions) {
            let list = self.of_body.entry(body);
            list.swap_remove(position as usize);
            if let Some(&moved) = list.get(position as usize) {
                let moved = &mut self.all[moved];
                moved.list_positions[usize::from(moved.b == body)] = position;
            }
        }
        contact
    }

    /// Invalidates the caches of a body's contacts, after an edit to its pose or material.
    pub fn invalidate(&mut self, body: u32) {
        (0..self.of(body).len()).for_each(|nth| self.invalidate_one(self.of(body)[nth]));
    }

    /// Invalidates one contact, and the triangles that it has cached, after an edit to a shape.
    pub fn clear_shape_cache(&mut self, index: u32) {
        self.all[index].shape_cache = Default::default();
        self.invalidate_one(index);
    }

    fn invalidate_one(&mut self, index: u32) {
        self.all[index].state = ContactState::Stale;
        self.cached_axes[index as usize].invalidate();
        if !self.awake.contains(index) {
            self.pending.push(index);
        }
    }

    /// Clears the warm start of a body's contacts. The forces that supported it at one mass would launch it at another.
    pub fn clear_warm_start(&mut self, body: u32) {
        for &index in self.of_body.get(body).into_iter().flatten() {
            self.all[index].manifolds.iter_mut().for_each(super::Manifold::clear_warm_start);
        }
    }

    /// Scales down the warm start of each of a body's manifolds to the `max_force` of its two bodies (N).
    pub fn limit_warm_start(&mut self, body: u32, max_force: impl Fn(u32) -> f32) {
        for nth in 0..self.of(body).len() {
            let index = self.of(body)[nth];
            let contact = &mut self.all[index];
            let max_force = max_force(contact.a).fmin(max_force(contact.b));
            for manifold in contact.manifolds.iter_mut().filter(|manifold| manifold.force() > max_force) {
                let fraction = max_force / manifold.force();
                manifold.forces *= fraction;
                manifold.friction *= fraction;
            }
        }
    }

    pub fn wake(&mut self, body: u32, graph: &mut ConstraintGraph) {
        self.near.sync_awake(body, |_| true);
        for &index in self.of_body.get(body).into_iter().flatten() {
            if self.awake.insert(index) {
                self.all[index].links.iter().for_each(|&link| graph.set_awake(link, true));
                self.pending.push(index);
            }
        }
    }

    /// Puts to sleep the contacts of `body` that have no awake body.
    pub fn sleep(&mut self, body: u32, bodies: &Bodies, graph: &mut ConstraintGraph) {
        self.near.sync_awake(body, |body| bodies.awake.contains(body));
        for &index in self.of_body.get(body).into_iter().flatten() {
            let contact = &self.all[index];
            if !bodies.awake.contains(contact.a) && !bodies.awake.contains(contact.b) {
                self.awake.remove(index);
                contact.links.iter().for_each(|&link| graph.set_awake(link, false));
            }
        }
    }

    /// Adds some contacts of a body to the awake set, or removes them.
    pub fn set_awake_where(
        &mut self,
        body: u32,
        awake: bool,
        graph: &mut ConstraintGraph,
        applies: impl Fn(&Contact) -> bool,
    ) {
        for &index in self.of_body.get(body).into_iter().flatten() {
            if applies(&self.all[index]) {
                self.awake.set(index, awake);
                self.all[index].links.iter().for_each(|&link| graph.set_awake(link, awake));
            }
        }
    }

    /// Scales the impulses of the contacts in which `body` is B.
    pub fn scale_impulses(&mut self, body: u32, factor: f32) {
        for &index in self.of_body.get(body).into_iter().flatten() {
            let contact = &mut self.all[index];
            if contact.b == body {
                contact.manifolds.iter_mut().for_each(|manifold| manifold.impulse *= factor);
            }
        }
    }

    /// Records that the bodies touch, or with `None` that they do not. A change emits an event.
    pub(super) fn set_touching(&mut self, index: u32, info: Option<ContactInfo>, bodies: &Bodies) {
        let contact = &mut self.all[index];
        if info.is_some() {
            self.cached_axes[index as usize].invalidate();
        }
        let changed = std::mem::replace(&mut contact.touching, info.is_some()) != info.is_some();
        if changed && contact.kind != ContactKind::Character {
            let (pair, sensor) = ([contact.a, contact.b], contact.is_sensor());
            contact.first_parts = info.map_or(contact.first_parts, |info| info.parts);
            self.events.push(match info {
                Some(info) => ContactEvent::begin(bodies, pair, sensor, info),
                None => ContactEvent::end(bodies, pair, sensor, contact.first_parts),
            });
        }
    }
}
