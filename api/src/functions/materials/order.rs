//! Which cameras draw an entity, and in front of what. Copies start with their source's, and do not share them.

use crate::engine::{Engine, call};
use crate::error::Outcome;
use crate::handle::Entity;
use crate::scene::DrawGroup;

fn edit(
    Engine { scene, .. }: &mut Engine,
    entity: Entity,
    change: impl Fn(DrawGroup) -> DrawGroup,
) -> Outcome {
    let nodes = scene.find_models_within(entity)?;
    scene.models.edit_groups(&mut scene.graph, &nodes, change)
}

fn read(Engine { scene, .. }: &mut Engine, entity: Entity) -> Outcome<DrawGroup> {
    let node = scene.find_model(entity)?;
    Ok(scene.models.group(scene[node].model()))
}

/// Draws an entity behind all those of a lower order, and in front of those of a higher, whatever their distances. It starts at 0.
///
/// So -1 keeps a gun from sinking into walls, and 1 suits a backdrop. Entities of one order hide each other as usual. Only order 0 casts
/// shadows and has ambient occlusion.
///
/// It applies to the meshes and billboards that are now below the entity too, and fails if there is none at all. Copies do not share it.
#[doc(alias("b3dSetEntityOrder", "EntityOrder"))]
#[track_caller]
pub fn b3d_set_entity_order(entity: Entity, order: i32) {
    call("b3d_set_entity_order", |engine| edit(engine, entity, |group| DrawGroup { order, ..group }))
}

/// The order of a mesh or a billboard, or of the first one below another entity.
#[doc(alias = "b3dGetEntityOrder")]
#[track_caller]
pub fn b3d_get_entity_order(entity: Entity) -> i32 {
    call("b3d_get_entity_order", |engine| Ok(read(engine, entity)?.order))
}

/// Shows an entity only to the cameras whose [view layers](crate::b3d_set_camera_view_layers) share a bit with these. They start as 1.
///
/// It casts its shadow all the same, as a player's own body should. It applies as [`b3d_set_entity_order`] does.
#[doc(alias = "b3dSetEntityViewLayers")]
#[track_caller]
pub fn b3d_set_entity_view_layers(entity: Entity, layers: u32) {
    call("b3d_set_entity_view_layers", |engine| edit(engine, entity, |group| DrawGroup { layers, ..group }))
}

/// The view layers of a mesh or a billboard, or of the first one below another entity.
#[doc(alias = "b3dGetEntityViewLayers")]
#[track_caller]
pub fn b3d_get_entity_view_layers(entity: Entity) -> u32 {
    call("b3d_get_entity_view_layers", |engine| Ok(read(engine, entity)?.layers))
}
