//! Steering a character, and asking where it is and what it stands on. Everything here is in world space.

use b3d_physics::MAX_SPEED;
use glam::Vec3;

use super::access::{read, write};
use crate::check;
use crate::engine::{Engine, call};
use crate::error::Blame;
use crate::functions::VECTOR;
use crate::handle::{Character, Entity};
use crate::simulate::entity_of;

/// Sets a character's desired velocity, in m/s, until it is changed.
///
/// The engine adds gravity and the motion of the ground. `y` is for ladders and flight, and is 0 for a walk.
#[doc(alias = "b3dMoveCharacter")]
#[track_caller]
pub fn b3d_move_character(character: Character, x: f32, y: f32, z: f32) {
    move_character("b3d_move_character", character, [x, y, z])
}

/// Like [`b3d_move_character`], with a vector.
#[doc(alias = "b3dMoveCharacterVec")]
#[track_caller]
pub fn b3d_move_character_vec(character: Character, velocity: impl Into<Vec3>) {
    move_character("b3d_move_character_vec", character, velocity.into().into())
}

#[track_caller]
fn move_character(function: &'static str, character: Character, [x, y, z]: [f32; 3]) {
    write(function, character, |character| {
        character.walk(check::components(x, y, z, MAX_SPEED)?).blame(VECTOR)
    })
}

/// The velocity that [`b3d_move_character`] last gave a character, in m/s.
#[doc(alias = "b3dGetCharacterWantedVelocity")]
#[track_caller]
pub fn b3d_get_character_wanted_velocity(character: Character) -> Vec3 {
    read("b3d_get_character_wanted_velocity", character, |character| character.wanted_velocity())
}

/// Makes a character leave the ground at a speed relative to it, in m/s. In the air it does nothing.
///
/// A speed of v rises v² / 2g, so 5 m/s is 1.3 m. A negative speed is an error.
#[doc(alias = "b3dCharacterJump")]
#[track_caller]
pub fn b3d_character_jump(character: Character, speed: f32) {
    write("b3d_character_jump", character, |character| character.jump(speed).blame("speed"))
}

/// Whether a character stands on ground that is not too steep. It finds its ground in a step, so it has none
/// before its first, or just after a teleport.
#[doc(alias = "b3dIsCharacterGrounded")]
#[track_caller]
pub fn b3d_is_character_grounded(character: Character) -> bool {
    read("b3d_is_character_grounded", character, |character| character.is_grounded())
}

/// The unit normal of what is under a character's feet, even if that is too steep. It is zero in the air.
#[doc(alias = "b3dGetCharacterGroundNormal")]
#[track_caller]
pub fn b3d_get_character_ground_normal(character: Character) -> Vec3 {
    read("b3d_get_character_ground_normal", character, |character| {
        character.ground().map_or(Vec3::ZERO, |ground| ground.normal)
    })
}

/// How fast the ground carries a character, in m/s. It is zero in the air.
#[doc(alias = "b3dGetCharacterGroundVelocity")]
#[track_caller]
pub fn b3d_get_character_ground_velocity(character: Character) -> Vec3 {
    read("b3d_get_character_ground_velocity", character, |character| {
        character.ground().map_or(Vec3::ZERO, |ground| ground.velocity)
    })
}

/// The entity under a character's feet, even if it is too steep. It is null, with no error, in the air.
#[doc(alias = "b3dGetCharacterGroundEntity")]
#[track_caller]
pub fn b3d_get_character_ground_entity(character: Character) -> Entity {
    call("b3d_get_character_ground_entity", |engine| {
        let ground = engine.simulation.character(character)?.ground();
        let body = ground.and_then(|ground| engine.simulation.world.body(ground.body).ok());
        Ok(body.map_or(Entity::NULL, |body| entity_of(body.user_data())))
    })
}

/// The [part](crate::Hit::part) of the body under a character's feet, as for the sound of a step. It is 0 in the air.
#[doc(alias = "b3dGetCharacterGroundPart")]
#[track_caller]
pub fn b3d_get_character_ground_part(character: Character) -> i32 {
    read("b3d_get_character_ground_part", character, |character| {
        character.ground().map_or(0, |ground| ground.part as i32)
    })
}

/// Teleports a character's feet to a point of the world, and its entity with them.
///
/// It keeps its desired velocity. In the air it also keeps its velocity from gravity and impulses.
#[doc(alias = "b3dSetCharacterPosition")]
#[track_caller]
pub fn b3d_set_character_position(character: Character, x: f32, y: f32, z: f32) {
    set_position("b3d_set_character_position", character, [x, y, z])
}

/// Like [`b3d_set_character_position`], with a vector.
#[doc(alias = "b3dSetCharacterPositionVec")]
#[track_caller]
pub fn b3d_set_character_position_vec(character: Character, position: impl Into<Vec3>) {
    set_position("b3d_set_character_position_vec", character, position.into().into())
}

#[track_caller]
fn set_position(function: &'static str, character: Character, [x, y, z]: [f32; 3]) {
    call(function, |engine| {
        engine.physics();
        engine.simulation.teleport_character(&mut engine.scene, character, check::coordinates(x, y, z)?)
    })
}

/// Where a character's feet are, in the world.
#[doc(alias = "b3dGetCharacterPosition")]
#[track_caller]
pub fn b3d_get_character_position(character: Character) -> Vec3 {
    call("b3d_get_character_position", |Engine { scene, simulation, .. }| {
        Ok(simulation.characters().feet(&simulation.world, scene, character)?.as_vec3())
    })
}

/// Sets a character's whole velocity, in m/s. Setting what was read changes nothing, and an upward one leaves
/// the ground.
#[doc(alias = "b3dSetCharacterVelocity")]
#[track_caller]
pub fn b3d_set_character_velocity(character: Character, x: f32, y: f32, z: f32) {
    set_velocity("b3d_set_character_velocity", character, [x, y, z])
}

/// Like [`b3d_set_character_velocity`], with a vector.
#[doc(alias = "b3dSetCharacterVelocityVec")]
#[track_caller]
pub fn b3d_set_character_velocity_vec(character: Character, velocity: impl Into<Vec3>) {
    set_velocity("b3d_set_character_velocity_vec", character, velocity.into().into())
}

#[track_caller]
fn set_velocity(function: &'static str, character: Character, [x, y, z]: [f32; 3]) {
    write(function, character, |character| {
        character.set_velocity(check::components(x, y, z, MAX_SPEED)?).blame(VECTOR)
    })
}

/// A character's whole velocity, in m/s: including gravity and its ground's motion, less what walls have blocked.
#[doc(alias = "b3dGetCharacterVelocity")]
#[track_caller]
pub fn b3d_get_character_velocity(character: Character) -> Vec3 {
    read("b3d_get_character_velocity", character, |character| character.velocity())
}

/// Sets the direction in which a character stands, which starts as +Y. Slopes, steps and jumps follow that. From then on its
/// gravity has the strength of the world's, and acts against it.
///
/// One that has just been made or teleported stays where it was put. Any other tilts about its feet, and is raised clear of its old
/// floor. A walk that was level stays level. The program still turns the entity:
///
/// ```
/// use b3d_api::*;
///
/// b3d_init_physics();
/// b3d_create_physics_body(b3d_create_pivot(), BODY_SPHERE, 0.0, 10.0, 0.0, 0.0);
/// let hero = b3d_create_pivot();
/// b3d_set_position(hero, 0.0, 5.0, 0.0);
/// let character = b3d_create_character_controller(hero, 0.3, 1.8);
/// for _ in 0..240 {
///     let up = b3d_get_character_position(character);
///     b3d_set_character_up(character, up.x, up.y, up.z);
///     b3d_align_to_vector(hero, Vec3::Y, up, 1.0);
///     b3d_move_character_vec(character, 4.0 * b3d_entity_forward(hero));
///     b3d_step_physics();
/// }
/// assert!(b3d_is_character_grounded(character) && b3d_entity_y(hero) < -4.5);
/// ```
#[doc(alias = "b3dSetCharacterUp")]
#[track_caller]
pub fn b3d_set_character_up(character: Character, x: f32, y: f32, z: f32) {
    call("b3d_set_character_up", |engine| {
        let up = check::direction(VECTOR, check::vector(x, y, z)?)?;
        engine.physics();
        engine.simulation.set_character_up(&mut engine.scene, character, up)
    })
}

/// The unit direction in which a character stands.
#[doc(alias = "b3dGetCharacterUp")]
#[track_caller]
pub fn b3d_get_character_up(character: Character) -> Vec3 {
    read("b3d_get_character_up", character, |character| character.up())
}
