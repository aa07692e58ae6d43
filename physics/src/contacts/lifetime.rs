//! Creating and removing contacts, which the broad phase and the constraint graph must follow.

use super::ContactKind;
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
        let kind = ContactKind::of([a, b].map(|body| &stores.bodies.all[body]));
        let persists = stores.bodies.may_collide(a, b) && old.is_sensor() == (kind == ContactKind::Sensor);
        let touching = persists && std::mem::take(&mut old.touching);
        remove(stores, index);
        if persists {
            let index = find_or_add(stores, a, b);
            stores.contacts.all[index].touching = touching;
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
