//! Finds the bodies through which heavy loads reach the ground, in an island that is not solved whole.
//!
//! A path starts where a heavy body, a tower or a character presses on a body. Its force is passed on through the contacts that
//! oppose it, most strained body first, until it is spread thinly enough for soft contacts. So the bodies are chosen
//! before they have sunk.

use std::collections::BinaryHeap;

use glam::Vec3;
use rustc_hash::FxHashMap;

use super::softness::{ExpectedLoad, SoftContacts};
use super::survey::Survey;
use crate::base::portable::MinMax;
use crate::base::tuning::MAX_CLUSTER_BODIES;
use crate::contacts::{Contact, Manifold};
use crate::stores::Stores;

/// If too many bodies are overloaded, the heap is strained throughout, and stiffening a few would gain little. Then
/// only those are kept whose demand is this many times that of the first that was left out.
const MIN_CONTRAST: f32 = 4.0;
/// A contact passes a force on if the cosine between the two is above this.
const MIN_ALIGNMENT: f32 = 0.3;

/// Working memory.
#[derive(Debug, Default)]
pub(super) struct LoadPaths {
    /// By body: the load on it as a mass along a direction (kg), and whether it has been chosen.
    loads: FxHashMap<u32, (Vec3, bool)>,
    /// Each body with the bits of its demand, which sort as the number does.
    queue: BinaryHeap<(u32, u32)>,
    /// Each with its demand.
    chosen: Vec<(u32, f32)>,
    /// The bodies that one heavy body presses on, each with the direction and the load.
    pressed: Vec<(u32, Vec3, ExpectedLoad)>,
}

impl LoadPaths {
    /// The bodies on the load paths of an island. Some are listed twice. `towers` are bodies, each with a mass that
    /// stands on it (kg).
    pub fn trace(
        &mut self,
        members: &[u32],
        survey: &Survey,
        towers: impl Iterator<Item = (u32, f32)>,
        stores: &Stores,
        soft: &SoftContacts,
    ) -> impl Iterator<Item = u32> {
        self.loads.clear();
        self.queue.clear();
        self.chosen.clear();
        let bodies = &stores.bodies.all;
        towers.for_each(|(base, mass)| _ = self.add_load(base, -soft.up.as_vec3() * mass, stores, soft));
        for &index in members {
            let body = &bodies[index];
            if body.riders().iter().any(|rider| rider.mass > 0.0) {
                // Only the direct solver has riders.
                self.chosen.push((index, f32::INFINITY));
                self.add_load(
                    index,
                    body.riders().iter().map(|rider| -rider.up * rider.mass).sum(),
                    stores,
                    soft,
                );
            }
            if body.mass > survey.outlier_mass() {
                self.start_paths(index, survey.max_mass, stores, soft);
            }
        }
        let mut min_demand = 0.0;
        let limit = self.chosen.len() + MAX_CLUSTER_BODIES;
        while let Some((demand, index)) = self.queue.pop() {
            let demand = f32::from_bits(demand);
            if self.chosen.len() == limit {
                min_demand = MIN_CONTRAST * demand;
                break;
            }
            let (load, is_chosen) = self.loads.get_mut(&index).expect("a queued body");
            if !std::mem::replace(is_chosen, true) && !is_tangled(index, stores) {
                let load = *load;
                self.chosen.push((index, demand));
                self.pass_on(index, load, stores, soft);
            }
        }
        self.chosen.iter().filter(move |chosen| chosen.1 >= min_demand).map(|chosen| chosen.0)
    }

    /// Loads the lighter bodies that a heavy one presses on. If any is overloaded, the heavy one goes with it.
    fn start_paths(&mut self, heavy: u32, max_mass: f32, stores: &Stores, soft: &SoftContacts) {
        let bodies = &stores.bodies.all;
        let mut pressed = std::mem::take(&mut self.pressed);
        for (contact, manifold, other, direction) in pushes(heavy, stores) {
            if bodies[other].is_dynamic() && bodies[other].mass < bodies[heavy].mass {
                pressed.push((other, direction, soft.expected_load(contact, manifold, stores)));
            }
        }
        // The manifolds that close fastest have the largest shares in stopping it.
        let speeds: f32 = pressed.iter().map(|(.., load)| load.impact_speed).sum();
        let mut demand = 0f32;
        for (other, direction, load) in pressed.drain(..) {
            let mass = load.mass(load.impact_speed / speeds.fmax(f32::MIN_POSITIVE)).fmin(max_mass);
            demand = demand.fmax(self.add_load(other, direction * mass, stores, soft));
        }
        self.pressed = pressed;
        if demand > 1.0 {
            self.loads.entry(heavy).or_default();
            self.queue.push((demand.to_bits(), heavy));
        }
    }

    /// Shares a body's load among the contacts that oppose it. Static ones take their shares too.
    fn pass_on(&mut self, body: u32, load: Vec3, stores: &Stores, soft: &SoftContacts) {
        let (along, mass) = load.normalize_and_length();
        let supports = || {
            let close = pushes(body, stores).filter(|(contact, manifold, ..)| contact.is_close(manifold));
            close
                .map(|(.., other, direction)| (other, direction, direction.dot(along)))
                .filter(|it| it.2 > MIN_ALIGNMENT)
        };
        let total: f32 = supports().map(|(.., alignment)| alignment * alignment).sum();
        for (other, direction, alignment) in supports().filter(|it| stores.bodies.all[it.0].is_dynamic()) {
            self.add_load(other, direction * (mass * alignment / total.fmax(1.0)), stores, soft);
        }
    }

    /// Queues the body if its whole load is too much for it. Returns by what factor.
    fn add_load(&mut self, index: u32, more: Vec3, stores: &Stores, soft: &SoftContacts) -> f32 {
        let (load, _) = self.loads.entry(index).or_default();
        *load += more;
        let demand = soft.demand(&stores.bodies.all[index], load.length());
        if demand > 1.0 {
            self.queue.push((demand.to_bits(), index));
        }
        demand
    }
}

/// Whether anything would resist a body that is pushed `along` a direction for a `distance` (m). If not, it gives way
/// under any load.
pub(super) fn is_backed(body: u32, along: Vec3, distance: f32, stores: &Stores) -> bool {
    stores.bodies.all[body].jointed
        || stores.graph.has_forces(body)
        || pushes(body, stores).any(|(contact, manifold, _, direction)| {
            direction.dot(along) > MIN_ALIGNMENT
                && (contact.is_close(manifold) || manifold.min_separation() < distance)
        })
}

/// Whether a body is deep inside more than two others. Its forces then only push them apart, and are no load.
fn is_tangled(body: u32, stores: &Stores) -> bool {
    let contacts = stores.contacts.of(body).iter().map(|&index| &stores.contacts.all[index]);
    let is_deep = |contact: &&Contact| {
        contact.manifolds.iter().any(|it| it.min_separation() < -0.5 * contact.inner_radius)
    };
    contacts.filter(is_deep).nth(2).is_some()
}

/// Each manifold of a body, with the other body and the direction in which it pushes that.
pub(super) fn pushes(body: u32, stores: &Stores) -> impl Iterator<Item = (&Contact, &Manifold, u32, Vec3)> {
    stores.contacts.of(body).iter().map(|&index| &stores.contacts.all[index]).flat_map(move |contact| {
        let (other, sign) = if contact.a == body { (contact.b, 1.0) } else { (contact.a, -1.0) };
        contact.manifolds.iter().map(move |manifold| (contact, manifold, other, manifold.normal * sign))
    })
}
