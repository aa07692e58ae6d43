//! Making, copying and freeing entities.

use crate::engine::{Engine, call};
use crate::error::Outcome;
use crate::handle::Entity;
use crate::scene::{EntityKind, Transform};

pub(crate) fn create(engine: &mut Engine, kind: EntityKind) -> Outcome<Entity> {
    let node = engine.scene.add(kind, Transform::IDENTITY)?;
    Ok(engine.scene[node].handle)
}

/// Makes an entity that has a transform and nothing to draw, to be a parent or a target.
#[doc(alias("b3dCreatePivot", "CreatePivot"))]
#[track_caller]
pub fn b3d_create_pivot() -> Entity {
    call("b3d_create_pivot", |engine| create(engine, EntityKind::Pivot))
}

/// Makes a shallow copy of one entity, in a time that does not depend on its mesh.
///
/// | | The copy |
/// |---|---|
/// | kind, name, local position, rotation, scale, hidden flag, tint | starts with the same, then is independent |
/// | collision type, mode, radius, box | starts with the same, then is independent |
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

/// Copies an entity and its descendants. The copies are shown, share their meshes, and have their own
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

/// Frees an entity, its descendants, and their bodies, joints and characters.
#[doc(alias("b3dFreeEntity", "FreeEntity"))]
#[track_caller]
pub fn b3d_free_entity(entity: Entity) {
    call("b3d_free_entity", |Engine { scene, simulation, .. }| {
        let actors = scene.remove(scene.find("entity", entity)?);
        simulation.remove_all(scene, actors)
    })
}

/// Whether a handle names an entity of this thread's engine. It never fails.
#[doc(alias = "b3dEntityExists")]
#[track_caller]
pub fn b3d_entity_exists(entity: Entity) -> bool {
    call("b3d_entity_exists", |engine| Ok(engine.scene.graph.node_of(entity).is_some()))
}
