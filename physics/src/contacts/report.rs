//! After the solve: which pairs have truly met, and what is inside the sensors.

use super::{ContactEvent, Contacts, NarrowPhase, Surroundings, Touch};
use crate::body::Bodies;
use crate::collide::Collider;

/// A meeting in the middle of a fast body's path, which no pose shows.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Crossing {
    /// What was met, then the fast body.
    pub bodies: [u32; 2],
    pub touch: Touch,
}

impl NarrowPhase {
    pub fn report(
        &mut self,
        contacts: &mut Contacts,
        crossings: impl Iterator<Item = Crossing>,
        around: &mut Surroundings,
    ) {
        let bodies = around.bodies;
        // A manifold across a gap is only a precaution, until it pushes.
        for (index, touch) in self.arriving.drain(..) {
            let Some(contact) = contacts.all.get(index) else { continue };
            let (impulse, slop) = (contact.impulse(), contact.slop());
            if impulse > 0.0 || contact.manifolds.iter().any(|manifold| manifold.least_gap() <= slop) {
                contacts.set_touch(index, Some(Touch { impulse, ..touch }), bodies);
            }
        }
        // A crossing begins a contact. If the bodies have parted again, that is seen at the next look.
        for Crossing { bodies: [other, fast], touch } in crossings {
            let is_new = around.broad_phase.learn(other, fast);
            let known = if is_new { None } else { contacts.between(other, fast) };
            let index = known.unwrap_or_else(|| contacts.add((other, fast), bodies));
            let normal = if contacts.all[index].a == other { touch.normal } else { -touch.normal };
            contacts.set_touch(index, Some(Touch { normal, ..touch }), bodies);
            self.sensing.extend(contacts.all[index].sensor.then_some(index));
        }
        let collider = &mut self.locals.first(1)[0].0.collider;
        for index in self.sensing.drain(..) {
            if contacts.all.get(index).is_some() {
                let touch = contacts.all[index].overlap(bodies, collider);
                contacts.set_touch(index, touch, bodies);
            }
        }
    }
}

impl Contacts {
    /// What touches a body now, each as the event that would begin it.
    pub fn touches<'a>(&'a self, body: u32, bodies: &'a Bodies) -> impl Iterator<Item = ContactEvent> + 'a {
        let mut collider = Collider::default();
        self.of(body).iter().map(|&index| &self.all[index]).filter(|contact| contact.begun).map(
            move |contact| {
                let touch = if contact.sensor {
                    contact.clone().overlap(bodies, &mut collider)
                } else {
                    contact.touch(bodies)
                };
                let unknown = Touch { point: bodies.all[contact.b].pose.position, ..Touch::default() };
                ContactEvent::new(
                    bodies,
                    [contact.a, contact.b],
                    contact.sensor,
                    Some(touch.unwrap_or(unknown)),
                )
            },
        )
    }
}
