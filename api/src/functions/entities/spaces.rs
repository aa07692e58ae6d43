//! Poses in world space, and conversion from one entity's space to another's.

use glam::{Quat, Vec3};

use crate::engine::{Engine, call};
use crate::error::{Blame, Outcome};
use crate::handle::Entity;
use crate::scene::{NodeId, Scene, WorldTransform};
use crate::{check, units};

fn space(scene: &mut Scene, argument: &'static str, entity: Entity) -> Outcome<WorldTransform> {
    Ok(scene.space(scene.find_space(argument, entity)?))
}

/// Puts an entity at a point of the world, in metres, whatever its parent.
///
/// It fails below a parent that has a scale of zero.
#[doc(alias("b3dSetWorldPosition", "PositionEntity"))]
#[track_caller]
pub fn b3d_set_world_position(entity: Entity, x: f32, y: f32, z: f32) {
    set_world_position("b3d_set_world_position", entity, [x, y, z])
}

/// Like [`b3d_set_world_position`], with a vector.
#[doc(alias = "b3dSetWorldPositionVec")]
#[track_caller]
pub fn b3d_set_world_position_vec(entity: Entity, position: impl Into<Vec3>) {
    set_world_position("b3d_set_world_position_vec", entity, position.into().into())
}

#[track_caller]
fn set_world_position(function: &'static str, entity: Entity, [x, y, z]: [f32; 3]) {
    call(function, |Engine { scene, .. }| {
        scene.set_world_position(scene.find("entity", entity)?, check::coordinates(x, y, z)?)
    })
}

/// Where an entity is in the world, as of the last physics step.
#[doc(alias = "b3dGetWorldPosition")]
#[track_caller]
pub fn b3d_get_world_position(entity: Entity) -> Vec3 {
    call("b3d_get_world_position", |engine| Ok(space(&mut engine.scene, "entity", entity)?.position()))
}

/// Turns an entity to an orientation in the world, whatever its parent. It need not be normalised, but must not be zero.
#[doc(alias = "b3dSetWorldOrientation")]
#[track_caller]
pub fn b3d_set_world_orientation(entity: Entity, orientation: impl Into<Quat>) {
    let orientation = orientation.into();
    call("b3d_set_world_orientation", |Engine { scene, .. }| {
        scene.set_world_rotation(
            scene.find("entity", entity)?,
            check::orientation("orientation", orientation)?,
        );
        Ok(())
    })
}

/// An entity's orientation in the world, as of the last physics step. A failure gives the identity.
#[doc(alias = "b3dGetWorldOrientation")]
#[track_caller]
pub fn b3d_get_world_orientation(entity: Entity) -> Quat {
    call("b3d_get_world_orientation", |engine| Ok(space(&mut engine.scene, "entity", entity)?.rotation))
}

/// The unit vector along an entity's +Z in the world, as of the last physics step.
#[doc(alias = "b3dEntityForward")]
#[track_caller]
pub fn b3d_entity_forward(entity: Entity) -> Vec3 {
    call("b3d_entity_forward", |engine| Ok(space(&mut engine.scene, "entity", entity)?.rotation * Vec3::Z))
}

/// The unit vector along an entity's +X in the world, as of the last physics step.
#[doc(alias = "b3dEntityRight")]
#[track_caller]
pub fn b3d_entity_right(entity: Entity) -> Vec3 {
    call("b3d_entity_right", |engine| Ok(space(&mut engine.scene, "entity", entity)?.rotation * Vec3::X))
}

/// The unit vector along an entity's +Y in the world, as of the last physics step.
#[doc(alias = "b3dEntityUp")]
#[track_caller]
pub fn b3d_entity_up(entity: Entity) -> Vec3 {
    call("b3d_entity_up", |engine| Ok(space(&mut engine.scene, "entity", entity)?.rotation * Vec3::Y))
}

/// Where an entity is drawn in this frame, which for a moving body lies between the last two steps.
/// A camera that follows this does not judder.
#[doc(alias = "b3dGetDrawnPosition")]
#[track_caller]
pub fn b3d_get_drawn_position(entity: Entity) -> Vec3 {
    call("b3d_get_drawn_position", |engine| {
        let node = engine.scene.find("entity", entity)?;
        let blend = engine.blend();
        Ok(engine.scene.drawn(node, blend).matrix.translation.into())
    })
}

/// An entity's orientation in this frame's picture. See [`b3d_get_drawn_position`].
#[doc(alias = "b3dGetDrawnOrientation")]
#[track_caller]
pub fn b3d_get_drawn_orientation(entity: Entity) -> Quat {
    call("b3d_get_drawn_orientation", |engine| {
        let node = engine.scene.find("entity", entity)?;
        let blend = engine.blend();
        Ok(engine.scene.drawn(node, blend).rotation)
    })
}

/// Turns an entity's +Z towards another entity, with no roll. If both are at one point, it stays as it is.
///
/// On a bone of a model that is playing a clip, this lasts for the frame.
#[doc(alias("b3dPointEntity", "PointEntity"))]
#[track_caller]
pub fn b3d_point_entity(entity: Entity, target: Entity) {
    call("b3d_point_entity", |Engine { scene, .. }| {
        let node = scene.find("entity", entity)?;
        let target = scene.find_space("target", target)?;
        scene.begin_edit(node);
        let point = scene.space(target).position();
        face(scene, node, point);
        Ok(())
    })
}

/// Like [`b3d_point_entity`], for a point of the world.
#[doc(alias = "b3dPointEntityAt")]
#[track_caller]
pub fn b3d_point_entity_at(entity: Entity, x: f32, y: f32, z: f32) {
    point_entity_at("b3d_point_entity_at", entity, [x, y, z])
}

/// Like [`b3d_point_entity_at`], with a vector.
#[doc(alias = "b3dPointEntityAtVec")]
#[track_caller]
pub fn b3d_point_entity_at_vec(entity: Entity, point: impl Into<Vec3>) {
    point_entity_at("b3d_point_entity_at_vec", entity, point.into().into())
}

#[track_caller]
fn point_entity_at(function: &'static str, entity: Entity, [x, y, z]: [f32; 3]) {
    call(function, |Engine { scene, .. }| {
        let node = scene.find("entity", entity)?;
        let point = check::coordinates(x, y, z)?;
        scene.begin_edit(node);
        face(scene, node, point);
        Ok(())
    })
}

/// Turns one of an entity's own axes towards a direction in the world, by the shortest way.
///
/// `rate` is the fraction of that angle, from 0 to 1. With `Vec3::Y` and the normal of the ground, this tilts a car to a slope.
#[doc(alias("b3dAlignToVector", "AlignToVector"))]
#[track_caller]
pub fn b3d_align_to_vector(entity: Entity, axis: impl Into<Vec3>, direction: impl Into<Vec3>, rate: f32) {
    let (axis, direction) = (axis.into(), direction.into());
    call("b3d_align_to_vector", |Engine { scene, .. }| {
        let node = scene.find("entity", entity)?;
        let (axis, direction) = (check::direction("axis", axis)?, check::direction("direction", direction)?);
        let rate = check::within("rate", rate, 0.0..=1.0)?;
        scene.begin_edit(node);
        let rotation = scene.world_transform(node).rotation;
        scene.set_world_rotation(
            node,
            (units::turn_towards(rotation * axis, direction, rate) * rotation).normalize(),
        );
        Ok(())
    })
}

fn face(scene: &mut Scene, node: NodeId, point: Vec3) {
    if let Some(direction) = (point - scene.world_transform(node).position()).try_normalize() {
        scene.set_world_rotation(node, units::facing(direction));
    }
}

/// Transforms a point from one entity's space to another's. Either may be [`Entity::WORLD`].
///
/// It fails if `to` has a scale of zero.
#[doc(alias("b3dTransformPoint", "TFormPoint"))]
#[track_caller]
pub fn b3d_transform_point(x: f32, y: f32, z: f32, from: Entity, to: Entity) -> Vec3 {
    call("b3d_transform_point", |Engine { scene, .. }| {
        let point = space(scene, "from", from)?.matrix.transform_point3(check::coordinates(x, y, z)?);
        space(scene, "to", to)?.point_to_local(point).blame("to")
    })
}

/// Like [`b3d_transform_point`] for a vector, which is rotated and scaled but not translated.
#[doc(alias("b3dTransformVector", "TFormVector"))]
#[track_caller]
pub fn b3d_transform_vector(x: f32, y: f32, z: f32, from: Entity, to: Entity) -> Vec3 {
    call("b3d_transform_vector", |Engine { scene, .. }| {
        let vector = space(scene, "from", from)?.matrix.transform_vector3(check::coordinates(x, y, z)?);
        space(scene, "to", to)?.vector_to_local(vector).blame("to")
    })
}

/// The distance between two entities in the world, in metres.
#[doc(alias("b3dEntityDistance", "EntityDistance"))]
#[track_caller]
pub fn b3d_entity_distance(a: Entity, b: Entity) -> f32 {
    call("b3d_entity_distance", |Engine { scene, .. }| {
        let a = space(scene, "a", a)?.position();
        let b = space(scene, "b", b)?.position();
        // Nested scales can put entities so far apart that the squared distance overflows an `f32`.
        Ok((a.as_dvec3().distance(b.as_dvec3()) as f32).min(f32::MAX))
    })
}
