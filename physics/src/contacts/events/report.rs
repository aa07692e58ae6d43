//! Deciding when a pair begins and ceases to touch.

use super::info::total_impulse;
use super::{ContactEvent, ContactInfo};
use crate::base::tuning::SPECULATIVE_GAP;
use crate::bodies::Bodies;
use crate::ccd;
use crate::contacts::{Collider, ContactKind, Contacts, Manifold, lifetime};
use crate::stores::Stores;

/// A contact that CCD found part way along a fast body's path, and that neither end pose shows.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SweptContact {
    /// The body that was hit, then the fast body.
    pub bodies: [u32; 2],
    /// Whether it came before the impact that the solver handled.
    pub before_impact: bool,
    pub info: ContactInfo,
}

/// Holds the contacts whose events cannot be decided until after the solve.
#[derive(Debug, Default)]
pub(crate) struct Reporter {
    /// Contacts that have a manifold and are not yet touching, each as it was before the solve.
    candidates: Vec<(u32, ContactInfo)>,
    sensors: Vec<u32>,
    /// Contacts with sensor parts.
    sensor_parts: Vec<u32>,
    collider: Collider,
}

impl Reporter {
    /// Takes a contact that the narrow phase has changed. One that has lost its manifolds ends at once.
    pub(in crate::contacts) fn before_solve(
        &mut self,
        Stores { bodies, contacts, .. }: &mut Stores,
        index: u32,
        dt: f32,
    ) {
        let contact = &mut contacts.all[index];
        if contact.sensed().is_some() {
            self.sensor_parts.push(index);
        }
        if contact.kind == ContactKind::Sensor {
            if !contact.touching
                && let Some(poses) = ccd::rotation_into_sensor(contact, bodies, dt)
                && let Some(info) =
                    ContactInfo::of_overlap_at(contact, poses, SPECULATIVE_GAP, bodies, &mut self.collider)
            {
                contacts.set_touching(index, Some(info), bodies);
            }
            self.sensors.push(index);
        } else if contact.manifolds.is_empty() {
            contacts.set_touching(index, None, bodies);
        } else if !contact.touching {
            self.candidates.extend(ContactInfo::of_manifolds(contact, bodies).map(|info| (index, info)));
        }
    }

    /// Emits the rest of the step's events. In `swept`, those before an impact come first.
    pub fn after_solve(&mut self, stores: &mut Stores, swept: impl Iterator<Item = SweptContact>) {
        let mut swept = swept.peekable();
        while let Some(contact) = swept.next_if(|contact| contact.before_impact) {
            self.begin_swept(stores, &contact);
        }
        // A speculative contact does not count until it applies an impulse.
        for (index, info) in self.candidates.drain(..) {
            let Some(contact) = stores.contacts.all.get(index) else { continue };
            let impulse = total_impulse(contact);
            let touches =
                |manifold: &Manifold| manifold.is_enabled() && manifold.min_separation() <= contact.slop();
            if impulse > 0.0 || contact.manifolds.iter().any(touches) {
                stores.contacts.set_touching(index, Some(ContactInfo { impulse, ..info }), &stores.bodies);
            }
        }
        swept.for_each(|contact| self.begin_swept(stores, &contact));

        let Stores { bodies, contacts, .. } = stores;
        for index in self.sensors.drain(..) {
            if contacts.all.get(index).is_some() {
                let info = ContactInfo::of_overlap(&mut contacts.all[index], bodies, &mut self.collider);
                contacts.set_touching(index, info, bodies);
            }
        }
    }

    /// Emits the events of sensor parts, once for the whole of a step `dt`.
    pub fn report_sensor_parts(&mut self, Stores { bodies, contacts, .. }: &mut Stores, dt: f32) {
        for index in self.sensor_parts.drain(..) {
            if contacts.all.get(index).is_some_and(|contact| contact.sensed().is_some()) {
                contacts.update_sensed(index, bodies, dt);
            }
        }
    }

    /// For a collision step, whose sensor parts are reported with the main step's.
    pub fn skip_sensor_parts(&mut self) {
        self.sensor_parts.clear();
    }

    /// If the bodies have separated again, the end event comes in this step for a sensor, and otherwise in the next.
    fn begin_swept(
        &mut self,
        stores: &mut Stores,
        &SweptContact { bodies: [other, fast], info, .. }: &SweptContact,
    ) {
        let index = lifetime::find_or_add(stores, other, fast);
        let info = if stores.contacts.all[index].a == other { info } else { info.reversed() };
        stores.contacts.set_touching(index, Some(info), &stores.bodies);
        if stores.contacts.all[index].is_sensor() {
            self.sensors.push(index);
        }
    }
}

impl Contacts {
    /// What touches a body now, each as a begin event.
    pub fn touching<'a>(&'a self, body: u32, bodies: &'a Bodies) -> impl Iterator<Item = ContactEvent> + 'a {
        let mut collider = Collider::default();
        let contacts = self.of(body).iter().map(|&index| &self.all[index]);
        contacts.flat_map(move |contact| {
            let begin =
                move |sensor: bool, info| ContactEvent::begin(bodies, [contact.a, contact.b], sensor, info);
            let whole = (contact.touching && contact.kind != ContactKind::Character).then(|| {
                let info = if contact.is_sensor() {
                    ContactInfo::of_overlap(&mut contact.clone(), bodies, &mut collider)
                } else {
                    ContactInfo::of_present(contact, bodies, &mut collider)
                };
                let fallback = ContactInfo {
                    parts: contact.first_parts,
                    ..ContactInfo::at_center_of(&bodies.all[contact.b])
                };
                begin(contact.is_sensor(), info.unwrap_or(fallback))
            });
            whole
                .into_iter()
                .chain(contact.sensed().into_iter().flatten().map(move |part| begin(true, part.info)))
        })
    }
}
