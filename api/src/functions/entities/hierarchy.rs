//! The tree of entities: parents, names and what is hidden.

use crate::engine::{Engine, call};
use crate::error::{Fault, Outcome};
use crate::handle::Entity;
use crate::scene::{NodeId, Scene};

/// Gives an entity a new parent, and keeps its position, rotation and scale in the world.
///
/// [`Entity::WORLD`] detaches it. A parent that is the entity, or one of its descendants, is an error.
#[doc(alias("b3dSetParent", "EntityParent"))]
#[track_caller]
pub fn b3d_set_parent(entity: Entity, parent: Entity) {
    call("b3d_set_parent", |Engine { scene, .. }| {
        scene.set_parent(scene.find("entity", entity)?, scene.find_space("parent", parent)?)
    })
}

/// Like [`b3d_set_parent`], but keeps its position, rotation and scale in its parent's space, so that it jumps to the same place on
/// the new one. A new entity that is attached to a hand is then in the hand.
#[doc(alias("b3dAttachEntity", "EntityParent"))]
#[track_caller]
pub fn b3d_attach_entity(entity: Entity, parent: Entity) {
    call("b3d_attach_entity", |Engine { scene, .. }| {
        scene.attach(scene.find("entity", entity)?, scene.find_space("parent", parent)?)
    })
}

/// An entity's parent, or [`Entity::WORLD`] if it has none.
#[doc(alias("b3dGetParent", "GetParent"))]
#[track_caller]
pub fn b3d_get_parent(entity: Entity) -> Entity {
    call("b3d_get_parent", |Engine { scene, .. }| {
        Ok(scene
            .graph
            .parent(scene.find("entity", entity)?)
            .map_or(Entity::WORLD, |parent| scene[parent].handle))
    })
}

pub(super) fn children(scene: &Scene, entity: Entity) -> Outcome<Vec<NodeId>> {
    Ok(scene
        .find_space("entity", entity)?
        .map_or_else(|| scene.graph.roots(), |node| scene.graph.children(node).collect()))
}

/// An entity's children, in the order in which they joined it. Those of [`Entity::WORLD`] are the
/// entities with no parent, oldest first.
#[doc(alias("b3dGetChildren", "GetChild", "CountChildren"))]
#[track_caller]
pub fn b3d_get_children(entity: Entity) -> Vec<Entity> {
    call("b3d_get_children", |Engine { scene, .. }| {
        Ok(children(scene, entity)?.into_iter().map(|child| scene[child].handle).collect())
    })
}

/// The first entity with this name at any depth below `entity`, which may be [`Entity::WORLD`].
///
/// Finding none is an error, so that [`checked`](Entity::checked) can give the name.
#[doc(alias("b3dFindChild", "FindChild"))]
#[track_caller]
pub fn b3d_find_child(entity: Entity, name: &str) -> Entity {
    call("b3d_find_child", |Engine { scene, .. }| {
        let mut below = children(scene, entity)?.into_iter().flat_map(|child| scene.graph.subtree(child));
        let found = below.find(|&node| scene[node].name() == Some(name));
        let missing =
            || Fault::argument("name", format!("nothing below entity {} is named {name:?}", entity.0));
        Ok(scene[found.ok_or_else(missing)?].handle)
    })
}

/// Names an entity, for [`b3d_find_child`]. Names need not be unique.
#[doc(alias("b3dSetEntityName", "NameEntity"))]
#[track_caller]
pub fn b3d_set_entity_name(entity: Entity, name: &str) {
    call("b3d_set_entity_name", |Engine { scene, .. }| {
        scene.find("entity", entity).map(|node| scene[node].set_name(name))
    })
}

/// An entity's name, which starts empty.
#[doc(alias("b3dGetEntityName", "EntityName"))]
#[track_caller]
pub fn b3d_get_entity_name(entity: Entity) -> String {
    call("b3d_get_entity_name", |Engine { scene, .. }| {
        Ok(scene[scene.find("entity", entity)?].name().unwrap_or("").into())
    })
}

/// Hides an entity and its descendants: they are not drawn, picked, swept or hit, and their cameras and lights
/// are off. Bodies and characters are still simulated.
#[doc(alias("b3dHideEntity", "HideEntity"))]
#[track_caller]
pub fn b3d_hide_entity(entity: Entity) {
    call("b3d_hide_entity", |Engine { scene, .. }| {
        scene.find("entity", entity).map(|node| scene.set_hidden(node, true))
    })
}

/// Undoes [`b3d_hide_entity`]. The entity is still not drawn while an ancestor is hidden.
///
/// The entities that it shows are [reset](crate::b3d_reset_entity).
#[doc(alias("b3dShowEntity", "ShowEntity"))]
#[track_caller]
pub fn b3d_show_entity(entity: Entity) {
    call("b3d_show_entity", |Engine { scene, .. }| {
        scene.find("entity", entity).map(|node| scene.set_hidden(node, false))
    })
}

/// Whether the entity itself is hidden, whatever its ancestors are.
#[doc(alias = "b3dIsEntityHidden")]
#[track_caller]
pub fn b3d_is_entity_hidden(entity: Entity) -> bool {
    call("b3d_is_entity_hidden", |Engine { scene, .. }| Ok(scene[scene.find("entity", entity)?].is_hidden()))
}
