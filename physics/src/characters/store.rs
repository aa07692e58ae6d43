//! The store of all characters, which applies their moves to the world and reports their contacts.

use glam::Vec3;

use smallvec::SmallVec;

use super::Character;
use super::controller::{BodyForce, Controller};
use crate::base::arena::Arena;
use crate::base::step::StepContext;
use crate::bodies::Bodies;
use crate::contacts::{ContactEvent, ContactInfo, ContactKind};
use crate::solver::{Kinematics, sleep};
use crate::stores::Stores;

/// Moving a character costs about as much as this many bodies or pairs do, for choosing the thread count.
const MOVE_COST: usize = 24;

/// Two body indices, the lower first; their contact; and the parts that its begin event named.
type TouchingPair = ([u32; 2], ContactInfo, [u32; 2]);

#[derive(Clone, Debug, Default)]
pub(crate) struct Characters {
    pub all: Arena<Character>,
    /// The touching pairs that include a character, sorted. The narrow phase makes no events for these.
    pub touching: Vec<TouchingPair>,
}

/// The touching pairs of the previous step, while they are compared with the new ones.
#[derive(Default)]
pub(crate) struct CharacterScratch {
    previous: Vec<TouchingPair>,
}

impl Characters {
    /// Computes every move. Each reads only the state at the start of the step, so the order does not matter.
    pub fn compute_moves(&mut self, stores: &Stores, step: &StepContext) {
        let threads = &mut vec![(); step.workers.threads_for(self.all.len() * MOVE_COST)];
        step.workers.distribute(threads, self.all.slots_mut().chunks_mut(8), |_, chunk| {
            for character in chunk.iter_mut().flatten().filter(|it| stores.bodies.all[it.body].enabled) {
                Controller::new(stores, step, character).run();
            }
        });
    }

    /// Sets the targets of their kinematic bodies, and applies their pushes and weights to dynamic bodies.
    pub fn apply_moves(&self, kinematics: &mut Kinematics, stores: &mut Stores) {
        for (_, Character { body, move_result, .. }) in self.all.iter() {
            if move_result.translation != Vec3::ZERO {
                kinematics
                    .send(*body, stores.bodies.all[*body].pose.advanced(move_result.translation, Vec3::ZERO));
                sleep::wake_one(stores, *body);
            }
            for &(index, rider) in &move_result.carriers {
                // A body that fell asleep under a standing character is in equilibrium with its weight.
                if move_result.wakes_bodies {
                    sleep::wake_with_dependents(stores, index);
                }
                stores.bodies.all[index].loads.get_or_insert_default().riders.push(rider);
                stores.bodies.riders += 1;
            }
            for &BodyForce { body: index, force, torque } in &move_result.forces {
                if move_result.wakes_bodies {
                    sleep::wake_with_dependents(stores, index);
                }
                if stores.bodies.awake.contains(index) {
                    let loads = stores.bodies.all[index].loads.get_or_insert_default();
                    loads.force += force;
                    loads.torque += torque;
                }
            }
        }
    }

    /// Each character's body with each dynamic body under its feet. The solver must skip these contacts, since a
    /// kinematic body presses with unlimited force.
    pub fn underfoot_pairs(&self) -> impl Iterator<Item = [u32; 2]> {
        let all = self.all.iter().map(|(_, character)| character);
        all.flat_map(|character| character.move_result.underfoot.iter().map(|&other| [character.body, other]))
    }

    /// After the solve: takes each character's velocity back from the body that carried it.
    pub fn dismount(&mut self, bodies: &mut Bodies) {
        bodies.riders = 0;
        for index in 0..self.all.index_bound() as u32 {
            let carriers =
                self.all.get(index).into_iter().flat_map(|character| &character.move_result.carriers);
            for body in carriers.map(|carrier| carrier.0).collect::<SmallVec<[u32; 4]>>() {
                for rider in bodies.all[body].loads.iter_mut().flat_map(|loads| loads.riders.drain(..)) {
                    self.all[rider.character].riding_velocity =
                        Some(rider.velocity).filter(|speed| speed.is_finite());
                }
            }
        }
    }

    /// After the solve: emits the begin and end events of the characters' contacts.
    pub fn report(&mut self, Stores { bodies, contacts, .. }: &mut Stores, scratch: &mut CharacterScratch) {
        std::mem::swap(&mut self.touching, &mut scratch.previous);
        self.touching.clear();
        for (_, Character { body, move_result, .. }) in self.all.iter() {
            let from_narrow_phase = contacts
                .of(*body)
                .iter()
                .map(|&index| &contacts.all[index])
                .filter(|contact| contact.kind == ContactKind::Character && contact.touching);
            // A character's body is body A of a contact, so these normals point away from it.
            let from_narrow_phase = from_narrow_phase.map(|contact| {
                let info = ContactInfo::of_manifolds(contact, bodies)
                    .unwrap_or(ContactInfo::at_center_of(&bodies.all[contact.b]));
                ([contact.a, contact.b], info)
            });
            let from_move = move_result.contacts.iter().map(|&(other, info)| ([other, *body], info));
            self.touching.extend(from_move.chain(from_narrow_phase).map(|([a, b], info)| match a < b {
                true => ([a, b], info, [0; 2]),
                false => ([b, a], info.reversed(), [0; 2]),
            }));
        }
        self.touching.sort_by_key(|touching| touching.0);
        self.touching.dedup_by(|later, first| {
            let same = later.0 == first.0;
            if same && later.1.impulse > first.1.impulse {
                first.1 = later.1;
            }
            same
        });
        let find =
            |list: &[TouchingPair], pair: [u32; 2]| list.binary_search_by_key(&pair, |touching| touching.0);
        for &(pair, _, parts) in scratch.previous.iter().filter(|old| find(&self.touching, old.0).is_err()) {
            contacts.events.push(ContactEvent::end(bodies, pair, false, parts));
        }
        for (pair, info, first_parts) in &mut self.touching {
            *first_parts = find(&scratch.previous, *pair).map_or_else(
                |_| {
                    contacts.events.push(ContactEvent::begin(bodies, *pair, false, *info));
                    info.parts
                },
                |old| scratch.previous[old].2,
            );
        }
    }

    /// Ends the character contacts of a body that is being removed, and removes its character if it has one.
    pub fn remove_body(&mut self, body: u32, stores: &mut Stores) {
        self.end_contacts(body, stores);
        if let Some(index) = stores.bodies.all[body].character {
            self.all.remove(index);
        }
    }

    /// Ends the character contacts of a body.
    pub fn end_contacts(&mut self, body: u32, Stores { bodies, contacts, .. }: &mut Stores) {
        for (pair, _, parts) in self.touching.extract_if(.., |touching| touching.0.contains(&body)) {
            contacts.events.push(ContactEvent::end(bodies, pair, false, parts));
        }
    }

    /// The character contacts that include `body`, each as a begin event.
    pub fn touching<'a>(&'a self, body: u32, bodies: &'a Bodies) -> impl Iterator<Item = ContactEvent> + 'a {
        let own = self.touching.iter().filter(move |touching| touching.0.contains(&body));
        own.map(|&(pair, info, _)| ContactEvent::begin(bodies, pair, false, info))
    }
}
