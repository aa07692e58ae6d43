//! The narrow phase: a contact for each pair of nearby bodies, kept up to date and linked into the graph.

mod contact;
mod manifold;

pub(crate) use contact::Contact;
pub(crate) use manifold::Manifold;

use crate::arena::{Arena, IndexSet};
use crate::body::Bodies;
use crate::broad_phase::{BroadPhase, Pair};
use crate::collide::Collider;
use crate::colouring::Graph;
use crate::parallel::{PerThread, Workers};

#[derive(Clone, Debug, Default)]
pub(crate) struct Contacts {
    pub all: Arena<Contact>,
    /// Those with an awake body, which every step updates.
    awake: IndexSet,
    /// Those that must be updated before the next solve, though the pass over the awake ones missed them.
    overdue: Vec<u32>,
    /// The contacts of each body, by body index.
    of_body: Vec<Vec<u32>>,
    /// How many have a manifold.
    touching: usize,
    locals: PerThread<Local>,
    changed: Vec<u32>,
}

#[derive(Debug, Default)]
struct Local {
    collider: Collider,
    changed: Vec<u32>,
}

impl Contacts {
    pub fn touching_count(&self) -> usize {
        self.touching
    }

    /// The bodies that `body` touches.
    pub fn touching(&self, body: u32) -> impl Iterator<Item = u32> {
        let contacts = self.of(body).iter().map(|&index| &self.all[index]);
        contacts.filter(|contact| !contact.links.is_empty()).map(move |contact| contact.a ^ contact.b ^ body)
    }

    pub fn add(&mut self, (first, second): Pair, bodies: &Bodies) {
        let rank = |index: u32| (!bodies.all[index].is_dynamic(), bodies.all[index].reach);
        let (a, b) = if rank(first) >= rank(second) { (first, second) } else { (second, first) };
        if self.of_body.len() <= second as usize {
            self.of_body.resize_with(second as usize + 1, Vec::new);
        }
        let index = self.all.insert(Contact::new(a, b, [a, b].map(|body| self.of(body).len() as u32)));
        self.of_body[a as usize].push(index);
        self.of_body[b as usize].push(index);
        if bodies.awake.contains(a) || bodies.awake.contains(b) {
            self.awake.insert(index);
        } else {
            self.overdue.push(index);
        }
    }

    /// Ends every contact of a body that is leaving, or has changed so much that they say nothing of it.
    pub fn remove_all(&mut self, body: u32, broad_phase: &mut BroadPhase, graph: &mut Graph) {
        while let Some(&index) = self.of(body).last() {
            self.remove(index, broad_phase, graph);
        }
    }

    /// Has the contacts of `body` read its shape and settings again.
    pub fn expire(&mut self, body: u32) {
        for &index in self.of_body.get(body as usize).into_iter().flatten() {
            self.all[index].expire();
            if !self.awake.contains(index) {
                self.overdue.push(index);
            }
        }
    }

    /// Starts the contacts of `body` from no force. What held it up at one mass would throw it at another.
    pub fn forget_forces(&mut self, body: u32) {
        for &index in self.of_body.get(body as usize).into_iter().flatten() {
            for manifold in &mut self.all[index].manifolds {
                (manifold.forces, manifold.friction) = Default::default();
            }
        }
    }

    pub fn wake(&mut self, body: u32, graph: &mut Graph) {
        for &index in self.of_body.get(body as usize).into_iter().flatten() {
            if self.awake.insert(index) {
                self.all[index].links.iter().for_each(|&link| graph.set_awake(link, true));
                self.overdue.push(index);
            }
        }
    }

    /// Lets those contacts of `body` rest that have no awake body.
    pub fn sleep(&mut self, body: u32, bodies: &Bodies, graph: &mut Graph) {
        for &index in self.of_body.get(body as usize).into_iter().flatten() {
            let contact = &self.all[index];
            if !bodies.awake.contains(contact.a) && !bodies.awake.contains(contact.b) {
                self.awake.remove(index);
                contact.links.iter().for_each(|&link| graph.set_awake(link, false));
            }
        }
    }

    /// Updates the manifolds of every awake contact. [`Self::next_to_wake`] then brings the graph into line.
    pub fn update(&mut self, bodies: &Bodies, broad_phase: &BroadPhase, workers: &Workers) {
        self.overdue.retain(|&index| !self.awake.contains(index));
        workers.visit(&mut self.all, &self.awake, &mut self.locals, |local, index, contact| {
            contact.update(&bodies.all[contact.a], &bodies.all[contact.b], &mut local.collider);
            let parted = contact.manifolds.is_empty() && !broad_phase.are_near(contact.a, contact.b);
            if parted || contact.manifolds.len() != contact.links.len() {
                local.changed.push(index);
            }
        });
        self.locals.iter_mut().for_each(|local| self.changed.append(&mut local.changed));
        self.changed.sort_unstable_by(|a, b| b.cmp(a));
    }

    /// Relinks the contacts that have changed, until one needs a sleeper woken. Waking it adds more
    /// contacts to look at, so the caller does that and asks again.
    pub fn next_to_wake(
        &mut self,
        bodies: &Bodies,
        broad_phase: &mut BroadPhase,
        graph: &mut Graph,
    ) -> Option<Pair> {
        loop {
            let index = self.changed.pop().or_else(|| self.update_overdue(bodies))?;
            let &Contact { a, b, .. } = &self.all[index];
            let relinked = self.relink(index, !bodies.all[a].is_dynamic(), graph);
            if self.all[index].links.is_empty() && !broad_phase.are_near(a, b) {
                self.remove(index, broad_phase, graph);
            }
            if relinked
                && [a, b].iter().any(|&body| bodies.all[body].is_dynamic() && !bodies.awake.contains(body))
            {
                return Some((a, b));
            }
        }
    }

    fn of(&self, body: u32) -> &[u32] {
        self.of_body.get(body as usize).map_or(&[], Vec::as_slice)
    }

    fn update_overdue(&mut self, bodies: &Bodies) -> Option<u32> {
        let index = std::iter::from_fn(|| self.overdue.pop()).find(|&index| self.all.get(index).is_some())?;
        let contact = &mut self.all[index];
        contact.update(
            &bodies.all[contact.a],
            &bodies.all[contact.b],
            &mut self.locals.first(1)[0].0.collider,
        );
        Some(index)
    }

    /// Gives the contact one link for each manifold, and says whether that changed anything.
    fn relink(&mut self, index: u32, anchored: bool, graph: &mut Graph) -> bool {
        let contact = &mut self.all[index];
        let (had, needs) = (contact.links.len(), contact.manifolds.len());
        contact.links.drain(needs.min(had)..).for_each(|link| graph.unlink(link));
        for manifold in had..needs {
            let link = graph.link((contact.a, contact.b), anchored, index, manifold as u32);
            graph.set_awake(link, self.awake.contains(index));
            contact.links.push(link);
        }
        self.touching = self.touching + usize::from(needs > 0) - usize::from(had > 0);
        had != needs
    }

    fn remove(&mut self, index: u32, broad_phase: &mut BroadPhase, graph: &mut Graph) {
        let contact = self.all.remove(index);
        self.awake.remove(index);
        self.touching -= usize::from(!contact.links.is_empty());
        contact.links.iter().for_each(|&link| graph.unlink(link));
        broad_phase.forget(contact.a, contact.b);
        for (body, place) in [contact.a, contact.b].into_iter().zip(contact.places) {
            let list = &mut self.of_body[body as usize];
            list.swap_remove(place as usize);
            if let Some(&moved) = list.get(place as usize) {
                let moved = &mut self.all[moved];
                moved.places[usize::from(moved.b == body)] = place;
            }
        }
    }
}
