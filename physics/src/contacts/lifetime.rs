//! Creating and removing contacts, which the broad phase and the constraint graph must follow.

use super::events::SensedPart;
use super::{ContactEvent, ContactKind};
use crate::constraint_graph::ConstraintKind;
use crate::stores::Stores;

/// The contact of a pair that was found outside the broad phase. It is added if it is missing.
pub(super) fn find_or_add(stores: &mut Stores, a: u32, b: u32) -> u32 {
    let is_new = stores.broad_phase.insert_pair(a, b);
    let existing = if is_new { None } else { find(stores, a, b) };
    existing.unwrap_or_else(|| stores.contacts.add((a, b), &stores.bodies))
}

/// The contact of two bodies. If they are a near pair, that becomes one.
pub(crate) fn find(Stores { bodies, contacts, .. }: &mut Stores, a: u32, b: u32) -> Option<u32> {
    contacts.between(a, b).or_else(|| Some(contacts.promote(contacts.near.between(a, b)?, bodies)))
}

/// Removes a contact, with an end event if its bodies were touching.
pub(crate) fn remove(stores: &mut Stores, index: u32) {
    stores.contacts.set_touching(index, None, &stores.bodies);
    let contact = stores.contacts.take(index);
    for part in contact.sensed().into_iter().flatten() {
        stores.contacts.events.push(ContactEvent::end(
            &stores.bodies,
            [contact.a, contact.b],
            true,
            part.first_parts,
        ));
    }
    contact.links.iter().for_each(|&link| stores.graph.unlink(link));
    stores.broad_phase.remove_pair(contact.a, contact.b);
}

pub(crate) fn remove_all(stores: &mut Stores, body: u32) {
    stores.contacts.promote_where(body, &stores.bodies, |_| true);
    while let Some(&index) = stores.contacts.of(body).last() {
        remove(stores, index);
    }
}

/// Recreates the contacts of a body whose shape, mode or filter has changed. A pair that still collides emits no event.
pub(crate) fn recreate_all(stores: &mut Stores, body: u32) {
    stores.contacts.promote_where(body, &stores.bodies, |_| true);
    for index in stores.contacts.of(body).to_vec() {
        let old = &mut stores.contacts.all[index];
        let (a, b) = (old.a, old.b);
        let bodies = [a, b].map(|body| &stores.bodies.all[body]);
        let kind = ContactKind::of(bodies);
        let persists = stores.bodies.may_collide(a, b);
        let is_alike = old.kind == kind || !old.is_sensor() && !kind.is_sensor();
        let touching = persists && is_alike && std::mem::take(&mut old.touching);
        let still_senses = persists && (bodies[0].senses(bodies[1]) || bodies[1].senses(bodies[0]));
        let mut sensed = old.sensed_mut().filter(|_| still_senses).map(std::mem::take).unwrap_or_default();
        let mut first_parts = old.first_parts;
        remove(stores, index);
        if persists && (is_alike || still_senses) {
            let index = find_or_add(stores, a, b);
            let new = &mut stores.contacts.all[index];
            if new.a != a {
                first_parts.reverse();
                sensed.iter_mut().for_each(SensedPart::reverse);
            }
            (new.touching, new.first_parts) = (touching, first_parts);
            new.sensed_mut().into_iter().for_each(|new| new.append(&mut sensed));
        }
    }
}

/// Gives a contact one link in the constraint graph for each manifold. Returns whether the number changed.
pub(super) fn update_links(Stores { bodies, contacts, graph, .. }: &mut Stores, index: u32) -> bool {
    let contact = &mut contacts.all[index];
    let old_count = contact.links.len();
    let new_count = contact.manifolds.len();
    contact.links.drain(new_count.min(old_count)..).for_each(|link| graph.unlink(link));
    for manifold in old_count..new_count {
        let with_static = !bodies.all[contact.a].is_dynamic();
        let link = graph.link(
            (contact.a, contact.b),
            ConstraintKind::Manifold,
            with_static,
            (index, manifold as u32),
        );
        graph.set_awake(link, contacts.awake.contains(index));
        contact.links.push(link);
    }
    contacts.with_manifolds =
        contacts.with_manifolds + usize::from(new_count > 0) - usize::from(old_count > 0);
    old_count != new_count
}
