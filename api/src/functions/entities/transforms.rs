//! An entity's position, rotation and scale in its parent's space.

use glam::Vec3;

use crate::engine::{Engine, call};
use crate::handle::Entity;
use crate::scene::Transform;
use crate::{check, units};

/// Puts an entity at a point of its parent's space, in metres.
///
/// A static or dynamic body is teleported and keeps its velocity, and a kinematic one moves there. A character
/// is [teleported](crate::b3d_set_character_position) too.
#[doc(alias("b3dSetPosition", "PositionEntity"))]
#[track_caller]
pub fn b3d_set_position(entity: Entity, x: f32, y: f32, z: f32) {
    set_position("b3d_set_position", entity, [x, y, z])
}

/// Like [`b3d_set_position`], with a vector.
#[doc(alias = "b3dSetPositionVec")]
#[track_caller]
pub fn b3d_set_position_vec(entity: Entity, position: impl Into<Vec3>) {
    set_position("b3d_set_position_vec", entity, position.into().into())
}

#[track_caller]
fn set_position(function: &'static str, entity: Entity, [x, y, z]: [f32; 3]) {
    call(function, |Engine { scene, .. }| {
        scene.set_position(scene.find("entity", entity)?, check::coordinates(x, y, z)?)
    })
}

/// Sets an entity's rotation in its parent's space, in degrees: +pitch looks down, +yaw turns left,
/// and +roll lifts the right side.
#[doc(alias("b3dSetRotation", "RotateEntity"))]
#[track_caller]
pub fn b3d_set_rotation(entity: Entity, pitch: f32, yaw: f32, roll: f32) {
    set_rotation("b3d_set_rotation", entity, [pitch, yaw, roll])
}

/// Like [`b3d_set_rotation`], with a vector.
#[doc(alias = "b3dSetRotationVec")]
#[track_caller]
pub fn b3d_set_rotation_vec(entity: Entity, angles: impl Into<Vec3>) {
    set_rotation("b3d_set_rotation_vec", entity, angles.into().into())
}

#[track_caller]
fn set_rotation(function: &'static str, entity: Entity, [pitch, yaw, roll]: [f32; 3]) {
    call(function, |Engine { scene, .. }| {
        scene.set_rotation(scene.find("entity", entity)?, check::angles(pitch, yaw, roll)?);
        Ok(())
    })
}

/// Sets an entity's scale along its own axes, which resizes its body too. It starts at 1, and a negative one mirrors.
///
/// Its children are scaled with it. A cube or a sphere is 2 m across, so its scale is half of its size.
#[doc(alias("b3dSetScale", "ScaleEntity"))]
#[track_caller]
pub fn b3d_set_scale(entity: Entity, x: f32, y: f32, z: f32) {
    set_scale("b3d_set_scale", entity, [x, y, z])
}

/// Like [`b3d_set_scale`], with a vector.
#[doc(alias = "b3dSetScaleVec")]
#[track_caller]
pub fn b3d_set_scale_vec(entity: Entity, scale: impl Into<Vec3>) {
    set_scale("b3d_set_scale_vec", entity, scale.into().into())
}

#[track_caller]
fn set_scale(function: &'static str, entity: Entity, [x, y, z]: [f32; 3]) {
    call(function, |Engine { scene, .. }| {
        scene.set_scale(scene.find("entity", entity)?, check::coordinates(x, y, z)?);
        Ok(())
    })
}

/// Moves an entity along its parent's axes, in metres.
#[doc(alias("b3dTranslateEntity", "TranslateEntity"))]
#[track_caller]
pub fn b3d_translate_entity(entity: Entity, x: f32, y: f32, z: f32) {
    translate_entity("b3d_translate_entity", entity, [x, y, z])
}

/// Like [`b3d_translate_entity`], with a vector.
#[doc(alias = "b3dTranslateEntityVec")]
#[track_caller]
pub fn b3d_translate_entity_vec(entity: Entity, offset: impl Into<Vec3>) {
    translate_entity("b3d_translate_entity_vec", entity, offset.into().into())
}

#[track_caller]
fn translate_entity(function: &'static str, entity: Entity, [x, y, z]: [f32; 3]) {
    call(function, |Engine { scene, .. }| {
        let node = scene.find("entity", entity)?;
        scene.try_edit(node, |scene| {
            let position = scene.local(node).position + check::coordinates(x, y, z)?;
            scene.set_position(node, position)
        })
    })
}

/// Moves an entity along its own axes, in metres, ignoring its own scale.
///
/// ```
/// use b3d_api::*;
///
/// let ship = b3d_create_pivot();
/// b3d_set_rotation(ship, 0.0, 90.0, 0.0);
/// b3d_move_entity(ship, 0.0, 0.0, 1.0);
/// assert!((b3d_entity_x(ship) + 1.0).abs() < 1e-6);
/// ```
#[doc(alias("b3dMoveEntity", "MoveEntity"))]
#[track_caller]
pub fn b3d_move_entity(entity: Entity, x: f32, y: f32, z: f32) {
    move_entity("b3d_move_entity", entity, [x, y, z])
}

/// Like [`b3d_move_entity`], with a vector.
#[doc(alias = "b3dMoveEntityVec")]
#[track_caller]
pub fn b3d_move_entity_vec(entity: Entity, offset: impl Into<Vec3>) {
    move_entity("b3d_move_entity_vec", entity, offset.into().into())
}

#[track_caller]
fn move_entity(function: &'static str, entity: Entity, [x, y, z]: [f32; 3]) {
    call(function, |Engine { scene, .. }| {
        let node = scene.find("entity", entity)?;
        scene.try_edit(node, |scene| {
            let Transform { position, rotation, .. } = scene.local(node);
            scene.set_position(node, position + rotation * check::coordinates(x, y, z)?)
        })
    })
}

/// Turns an entity about its own axes, in degrees.
#[doc(alias("b3dTurnEntity", "TurnEntity"))]
#[track_caller]
pub fn b3d_turn_entity(entity: Entity, pitch: f32, yaw: f32, roll: f32) {
    call("b3d_turn_entity", |Engine { scene, .. }| {
        let node = scene.find("entity", entity)?;
        let turn = check::angles(pitch, yaw, roll)?;
        scene.begin_edit(node);
        let rotation = scene.local(node).rotation * turn;
        scene.set_rotation(node, rotation.normalize());
        Ok(())
    })
}

#[track_caller]
fn read<T: Default>(function: &'static str, entity: Entity, part: impl FnOnce(Transform) -> T) -> T {
    call(function, |Engine { scene, .. }| Ok(part(scene.local(scene.find("entity", entity)?))))
}

/// An entity's position in its parent's space, in metres.
#[doc(alias = "b3dGetPosition")]
#[track_caller]
pub fn b3d_get_position(entity: Entity) -> Vec3 {
    read("b3d_get_position", entity, |local| local.position)
}

/// An entity's [pitch](b3d_entity_pitch), [yaw](b3d_entity_yaw) and [roll](b3d_entity_roll) in its parent's space, in degrees.
#[doc(alias = "b3dGetRotation")]
#[track_caller]
pub fn b3d_get_rotation(entity: Entity) -> Vec3 {
    read("b3d_get_rotation", entity, |local| units::angles(local.rotation))
}

/// An entity's X in its parent's space, in metres.
#[doc(alias("b3dEntityX", "EntityX"))]
#[track_caller]
pub fn b3d_entity_x(entity: Entity) -> f32 {
    read("b3d_entity_x", entity, |local| local.position.x)
}

/// An entity's Y in its parent's space, in metres.
#[doc(alias("b3dEntityY", "EntityY"))]
#[track_caller]
pub fn b3d_entity_y(entity: Entity) -> f32 {
    read("b3d_entity_y", entity, |local| local.position.y)
}

/// An entity's Z in its parent's space, in metres.
#[doc(alias("b3dEntityZ", "EntityZ"))]
#[track_caller]
pub fn b3d_entity_z(entity: Entity) -> f32 {
    read("b3d_entity_z", entity, |local| local.position.z)
}

/// An entity's pitch in its parent's space, from -90 to 90 degrees.
#[doc(alias("b3dEntityPitch", "EntityPitch"))]
#[track_caller]
pub fn b3d_entity_pitch(entity: Entity) -> f32 {
    read("b3d_entity_pitch", entity, |local| units::angles(local.rotation).x)
}

/// An entity's yaw in its parent's space, from -180 to 180 degrees.
#[doc(alias("b3dEntityYaw", "EntityYaw"))]
#[track_caller]
pub fn b3d_entity_yaw(entity: Entity) -> f32 {
    read("b3d_entity_yaw", entity, |local| units::angles(local.rotation).y)
}

/// An entity's roll in its parent's space, from -180 to 180 degrees. It is 0 at a pitch of ±90,
/// where the yaw includes it.
#[doc(alias("b3dEntityRoll", "EntityRoll"))]
#[track_caller]
pub fn b3d_entity_roll(entity: Entity) -> f32 {
    read("b3d_entity_roll", entity, |local| units::angles(local.rotation).z)
}

/// An entity's own scale, without its parents'.
#[doc(alias = "b3dGetScale")]
#[track_caller]
pub fn b3d_get_scale(entity: Entity) -> Vec3 {
    read("b3d_get_scale", entity, |local| local.scale)
}
