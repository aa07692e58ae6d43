//! Giving entities character controllers, and taking them away.

use super::shapes::{CHARACTER_CAPSULE, shape_of};
use crate::engine::{Engine, call};
use crate::handle::{Actor, Character, Entity};

/// Gives an entity a character controller, in place of any body or character that it has. It starts as a
/// capsule of this radius and whole height, in metres, which the entity's scale does not change.
///
/// - The character falls, climbs stairs and slopes, slides along walls, rides platforms and pushes bodies.
///   Rays, sensors, bodies and other characters all hit it.
/// - Its feet are at the lowest point of the entity's scaled mesh, or at the entity's origin if that has none.
/// - It drives the entity's position, whatever the parent does. Moving the entity teleports it.
/// - The program still controls the entity's rotation, and the shape stays upright.
///
/// It fails before [`b3d_init_physics`](crate::b3d_init_physics), and for a size that is not positive and finite.
///
/// ```
/// use b3d_api::*;
///
/// b3d_init_physics();
/// let (floor, hero) = (b3d_create_pivot(), b3d_create_pivot());
/// b3d_set_position(floor, 0.0, -0.5, 0.0);
/// b3d_create_physics_body(floor, BODY_BOX, 0.0, 100.0, 1.0, 100.0);
///
/// let character = b3d_create_character_controller(hero, 0.4, 1.8).checked()?;
/// b3d_move_character(character, 0.0, 0.0, 4.0);
/// for _ in 0..60 {
///     b3d_render_world();
///     b3d_flip();
/// }
/// assert!(b3d_is_character_grounded(character) && (b3d_entity_z(hero) - 4.0).abs() < 0.01);
/// # Ok::<(), Error>(())
/// ```
#[doc(alias = "b3dCreateCharacterController")]
#[track_caller]
pub fn b3d_create_character_controller(entity: Entity, radius: f32, height: f32) -> Character {
    call("b3d_create_character_controller", |Engine { scene, simulation, .. }| {
        simulation.require_started()?;
        let node = scene.find("entity", entity)?;
        simulation.create_character(scene, node, shape_of(CHARACTER_CAPSULE, radius, height)?)
    })
}

/// Frees a character. Its entity stays where it is, and follows its parent again.
#[doc(alias = "b3dFreeCharacterController")]
#[track_caller]
pub fn b3d_free_character_controller(character: Character) {
    call("b3d_free_character_controller", |Engine { scene, simulation, .. }| {
        scene.detach_actor(simulation.characters().node(character)?);
        simulation.remove(scene, Actor::Character(character))
    })
}

/// Switches a character off, as when it gets into a car, or on again.
///
/// While it is off it touches nothing, queries miss it, and its entity follows its parent like any other. It comes back where its
/// entity is, at rest, and with the desired velocity that it was last given.
#[doc(alias = "b3dSetCharacterEnabled")]
#[track_caller]
pub fn b3d_set_character_enabled(character: Character, enabled: bool) {
    call("b3d_set_character_enabled", |engine| {
        engine.physics();
        engine.simulation.set_character_enabled(&mut engine.scene, character, enabled)
    })
}

/// Whether a character is switched on, as it starts.
#[doc(alias = "b3dGetCharacterEnabled")]
#[track_caller]
pub fn b3d_get_character_enabled(character: Character) -> bool {
    call("b3d_get_character_enabled", |engine| {
        Ok(engine.simulation.character(character)?.body().is_enabled())
    })
}

/// Whether a handle names a character of this thread's engine. It never fails.
#[doc(alias = "b3dCharacterExists")]
#[track_caller]
pub fn b3d_character_exists(character: Character) -> bool {
    call("b3d_character_exists", |engine| Ok(engine.simulation.characters().contains(character)))
}

/// An entity's character. It is null, with no error, if the entity has none.
#[doc(alias = "b3dGetEntityCharacter")]
#[track_caller]
pub fn b3d_get_entity_character(entity: Entity) -> Character {
    call("b3d_get_entity_character", |Engine { scene, .. }| {
        Ok(scene[scene.find("entity", entity)?].character().unwrap_or_default())
    })
}

/// The entity that a character belongs to.
#[doc(alias = "b3dGetCharacterEntity")]
#[track_caller]
pub fn b3d_get_character_entity(character: Character) -> Entity {
    call("b3d_get_character_entity", |engine| {
        Ok(engine.scene[engine.simulation.characters().node(character)?].handle)
    })
}
