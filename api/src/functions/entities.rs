//! Making, copying and freeing entities; their parents, names and visibility.

use crate::engine::{Engine, call};
use crate::error::{Fault, Outcome};
use crate::handle::Entity;
use crate::scene::{Kind, NodeId, Scene, Transform};

pub(super) fn create(engine: &mut Engine, kind: Kind) -> Outcome<Entity> {
    let node = engine.scene.add(kind, Transform::IDENTITY)?;
    Ok(engine.scene[node].handle)
}

/// Makes an entity that has a place and nothing to draw, to be a parent or a target.
#[doc(alias("b3dCreatePivot", "CreatePivot"))]
#[track_caller]
pub fn b3d_create_pivot() -> Entity {
    call("b3d_create_pivot", |engine| create(engine, Kind::Pivot))
}

/// Makes a shallow copy of one entity, in a time that does not depend on its mesh.
///
/// | | The copy |
/// |---|---|
/// | kind, name, local position, rotation, scale, hidden flag, tint | takes them, then is independent |
/// | collision type, mode, radius, box | takes them, then is independent |
/// | mesh | shares it, and is drawn together with the other copies |
/// | colour, alpha, texture, UV transform, surface, effects, blend | has its own if the mesh was built in code or loaded with [`BBR_TEXTURE_UV`](crate::BBR_TEXTURE_UV); otherwise shares them, so that setting one copy's sets all |
/// | camera, light or billboard settings | has its own |
/// | parent, children, body, character | has none |
///
/// The copy of an [animated model](crate::b3d_load_anim_mesh) is a bare pivot, since its meshes and bones are
/// its children, and that of its skinned mesh stands still in the bind pose. Use [`b3d_clone_entity`].
///
/// Copies outlive their source. One with a collision type is swept from where it was made, so
/// [reset](crate::b3d_reset_entity) it after placing it, or copy a hidden source and show the copy.
///
/// ```
/// use b3d_api::*;
///
/// let tree = b3d_create_cone(12);
/// let forest: Vec<Entity> = (0..1000).map(|_| b3d_copy_entity(tree)).collect();
/// b3d_free_entity(tree);
/// assert!(b3d_count_triangles(forest[999]) > 0);
/// ```
#[doc(alias("b3dCopyEntity", "CopyEntity"))]
#[track_caller]
pub fn b3d_copy_entity(entity: Entity) -> Entity {
    call("b3d_copy_entity", |Engine { scene, .. }| {
        let copy = scene.copy(scene.find("entity", entity)?)?;
        Ok(scene[copy].handle)
    })
}

/// Copies an entity and all below it. The copies are shown, share their meshes, and have their own
/// colours and textures. They have no bodies or characters, and the top one has no parent.
///
/// The clone of an [animated model](crate::b3d_load_anim_mesh) shares its clips too. It starts at the same point
/// of the same clip, plays on its own, and is drawn together with the others.
#[doc(alias("b3dCloneEntity", "CopyEntity"))]
#[track_caller]
pub fn b3d_clone_entity(entity: Entity) -> Entity {
    call("b3d_clone_entity", |Engine { scene, .. }| {
        let clone = scene.clone_tree(scene.find("entity", entity)?)?;
        Ok(scene[clone].handle)
    })
}

/// Frees an entity, all below it, and their bodies, joints and characters.
#[doc(alias("b3dFreeEntity", "FreeEntity"))]
#[track_caller]
pub fn b3d_free_entity(entity: Entity) {
    call("b3d_free_entity", |Engine { scene, simulation, .. }| {
        simulation.remove_all(scene.remove(scene.find("entity", entity)?))
    })
}

/// Whether a handle names an entity of this thread's engine. Asking is never an error.
#[doc(alias = "b3dEntityExists")]
#[track_caller]
pub fn b3d_entity_exists(entity: Entity) -> bool {
    call("b3d_entity_exists", |engine| Ok(engine.scene.node_of(entity).is_some()))
}

/// Gives an entity a new parent, and keeps its place, turn and size in the world.
///
/// [`Entity::WORLD`] detaches it. A parent that is the entity, or lies below it, is an error.
#[doc(alias("b3dSetParent", "EntityParent"))]
#[track_caller]
pub fn b3d_set_parent(entity: Entity, parent: Entity) {
    call("b3d_set_parent", |Engine { scene, .. }| {
        scene.set_parent(scene.find("entity", entity)?, scene.find_space("parent", parent)?)
    })
}

/// An entity's parent, or [`Entity::WORLD`] if it has none.
#[doc(alias("b3dGetParent", "GetParent"))]
#[track_caller]
pub fn b3d_get_parent(entity: Entity) -> Entity {
    call("b3d_get_parent", |Engine { scene, .. }| {
        Ok(scene.parent(scene.find("entity", entity)?).map_or(Entity::WORLD, |parent| scene[parent].handle))
    })
}

fn children(scene: &Scene, entity: Entity) -> Outcome<Vec<NodeId>> {
    Ok(scene
        .find_space("entity", entity)?
        .map_or_else(|| scene.roots(), |node| scene.children(node).collect()))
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
        let mut below = children(scene, entity)?.into_iter().flat_map(|child| scene.subtree(child));
        let found = below.find(|&node| scene.name(node) == Some(name));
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
        scene.find("entity", entity).map(|node| scene.set_name(node, name))
    })
}

/// An entity's name, which starts empty.
#[doc(alias("b3dGetEntityName", "EntityName"))]
#[track_caller]
pub fn b3d_get_entity_name(entity: Entity) -> String {
    call("b3d_get_entity_name", |Engine { scene, .. }| {
        Ok(scene.name(scene.find("entity", entity)?).unwrap_or("").into())
    })
}

/// Hides an entity and all below it: they are not drawn, picked, swept or hit, and their cameras and lights
/// are off. Bodies and characters go on.
#[doc(alias("b3dHideEntity", "HideEntity"))]
#[track_caller]
pub fn b3d_hide_entity(entity: Entity) {
    call("b3d_hide_entity", |Engine { scene, .. }| {
        scene.find("entity", entity).map(|node| scene.set_hidden(node, true))
    })
}

/// Undoes [`b3d_hide_entity`]. The entity is still not drawn while an ancestor is hidden.
///
/// What it shows is [reset](crate::b3d_reset_entity).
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
