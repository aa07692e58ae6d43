//! Saving and loading what touches, and the forces there.

use super::State;
use super::format::{self, Patch, Touch};
use crate::base::error::Result;
use crate::base::stored::{in_range, require};
use crate::characters::Characters;
use crate::contacts::{ContactInfo, Contacts, LastingContact, Manifold, SensedPart};
use crate::geometry::MAX_POINTS;
use crate::solver::sleep;
use crate::stores::Stores;

pub(super) fn save(contacts: &Contacts) -> Vec<format::Contact> {
    let saved = contacts.all.iter().filter_map(|(_, contact)| contact.lasting()).map(|contact| {
        let patches = contact.manifolds.iter().map(|(manifold, rolling)| Patch {
            parts: manifold.parts,
            normal: manifold.normal,
            points: manifold.points().iter().copied().zip(manifold.forces.to_array()).collect(),
            friction: manifold.friction,
            rolling: *rolling,
            impulse: manifold.impulse,
        });
        let sensed =
            contact.sensed.iter().map(|part| (part.side == 1, save_touch(part.info, part.first_parts)));
        format::Contact {
            bodies: contact.bodies,
            touching: contact.touching,
            patches: patches.collect(),
            is_curved: contact.is_curved,
            sensed: sensed.collect(),
        }
    });
    saved.collect()
}

pub(super) fn save_of_characters(characters: &Characters) -> Vec<([u32; 2], Touch)> {
    characters
        .touching
        .iter()
        .map(|&(pair, info, first_parts)| (pair, save_touch(info, first_parts)))
        .collect()
}

fn save_touch(
    ContactInfo { point, normal, speed, impulse, parts }: ContactInfo,
    first_parts: [u32; 2],
) -> Touch {
    Touch { first_parts, parts, point, normal, speed, impulse }
}

/// For a world that has no caches.
pub(super) fn load(saved: &[format::Contact], stores: &mut Stores) -> Result<()> {
    for &format::Contact { bodies: pair @ [a, b], touching, ref patches, is_curved, ref sensed } in saved {
        let bodies = [stores.bodies.stored(a)?, stores.bodies.stored(b)?];
        let manifolds = patches.iter().map(|patch| {
            in_range(patch.points.len() <= MAX_POINTS, "the number of a contact's points")?;
            let mut manifold = Manifold::from_points(patch.normal, &patch.points, bodies);
            (manifold.parts, manifold.friction, manifold.impulse) =
                (patch.parts, patch.friction, patch.impulse);
            Ok((manifold, patch.rolling))
        });
        let sensed = sensed.iter().map(|(is_second, touch)| SensedPart {
            side: usize::from(*is_second),
            first_parts: touch.first_parts,
            info: load_touch(touch),
        });
        LastingContact {
            bodies: pair,
            touching,
            manifolds: manifolds.collect::<Result<_>>()?,
            is_curved,
            sensed: sensed.collect(),
        }
        .insert(stores)?;
    }
    // An island is awake or asleep as a whole.
    let Stores { bodies, graph, .. } = &*stores;
    let joining =
        graph.awake_links().filter(|link| !link.colour.has_static_body()).flat_map(|link| [link.a, link.b]);
    let asleep: Vec<u32> = joining.filter(|&body| !bodies.awake.contains(body)).collect();
    asleep.into_iter().for_each(|body| sleep::wake_island(stores, body));
    Ok(())
}

pub(super) fn load_of_characters(
    saved: &[([u32; 2], Touch)],
    State { stores, characters, .. }: &mut State,
) -> Result<()> {
    require(
        saved.is_sorted_by(|earlier, later| earlier.0 < later.0),
        "the contacts of the characters are out of order",
    )?;
    for &(pair @ [a, b], ref touch) in saved {
        let has_character =
            stores.bodies.stored(a)?.character.or(stores.bodies.stored(b)?.character).is_some();
        in_range(a < b && has_character && load_touch(touch).is_valid(), "a contact of a character")?;
        characters.touching.push((pair, load_touch(touch), touch.first_parts));
    }
    Ok(())
}

fn load_touch(&Touch { parts, point, normal, speed, impulse, .. }: &Touch) -> ContactInfo {
    ContactInfo { point, normal, speed, impulse, parts }
}
