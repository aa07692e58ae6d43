//! Levels of detail.

use std::collections::hash_map::Entry;
use std::rc::Rc;

use b3d_render::MAX_LEVELS;
use rustc_hash::FxHashMap;

use super::vertices::read;
use crate::assets::{MeshData, MeshLevel, make_levels};
use crate::check;
use crate::engine::{Engine, call};
use crate::error::{Blame, Fault, Outcome};
use crate::handle::Entity;
use crate::scene::{NodeId, Scene};

/// A mesh itself, or else the meshes below an entity.
fn find_meshes(scene: &Scene, entity: Entity) -> Outcome<Vec<NodeId>> {
    let node = scene.find("mesh", entity)?;
    let meshes = Vec::from_iter(scene.graph.subtree(node).filter(|&node| scene[node].kind.is_mesh()));
    if meshes.first().is_none_or(|&first| first == node) {
        scene.find_mesh("mesh", entity).map(|node| vec![node])
    } else {
        Ok(meshes)
    }
}

/// Gives meshes new levels, and returns the most that any has. Those that shared their geometry still do.
fn replace_levels(
    scene: &mut Scene,
    nodes: &[NodeId],
    levels_for: impl Fn(&MeshData) -> Outcome<Vec<MeshLevel>>,
) -> Outcome<i32> {
    let mut replacements = FxHashMap::default();
    let mut planned = Vec::new();
    for &node in nodes {
        let old = scene.models.geometry(&scene[node]);
        let new = match replacements.entry(Rc::as_ptr(old)) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(entry) => {
                let mut new = MeshData::clone(old);
                new.set_levels(levels_for(old)?);
                entry.insert(Rc::new(new))
            }
        };
        planned.push((node, new.clone()));
    }
    let most = planned.iter().map(|(_, geometry)| geometry.levels().len()).max().unwrap_or(0);
    planned.into_iter().for_each(|(node, geometry)| scene.models.set_geometry(&scene.graph, node, geometry));
    Ok(most as i32)
}

/// Makes simpler versions of a mesh, in place of any levels that it had, and returns how many. Given a pivot, it does so for each mesh below it.
///
/// The GPU then draws each copy with the simplest that is within [a pixel](crate::b3d_set_camera_level_tolerance) of the full mesh, and each level
/// is one draw for all the copies. Leaves and other small pieces are thinned out and enlarged. Bodies and picks keep to the full mesh.
///
/// Transforming or flipping the mesh keeps its levels, and any other edit drops them.
///
/// ```
/// use b3d_api::*;
///
/// let boulder = b3d_create_sphere(32);
/// assert!(b3d_make_mesh_levels(boulder) >= 4);
/// let field: Vec<Entity> = (0..10_000).map(|_| b3d_copy_entity(boulder)).collect();
/// ```
#[doc(alias = "b3dMakeMeshLevels")]
#[track_caller]
pub fn b3d_make_mesh_levels(mesh: Entity) -> i32 {
    call("b3d_make_mesh_levels", |Engine { scene, .. }| {
        replace_levels(scene, &find_meshes(scene, mesh)?, |geometry| make_levels(geometry).blame("mesh"))
    })
}

/// Makes the copies of a mesh be drawn as the mesh of `level` from a `distance` on, in metres from the camera to their middles.
///
/// The vertices and the file's materials of `level` are taken as they are now, so it may then be freed. An empty one makes the copies vanish. A level
/// comes after all that the mesh has, so it fails if `distance` is below an earlier one, or there are 15. A level of a skinned or morphed
/// mesh must have the same joints and targets.
#[doc(alias = "b3dAddMeshLevel")]
#[track_caller]
pub fn b3d_add_mesh_level(mesh: Entity, level: Entity, distance: f32) {
    call("b3d_add_mesh_level", |Engine { scene, .. }| {
        let (node, level) = (scene.find_mesh("mesh", mesh)?, scene.find_mesh("level", level)?);
        let mut levels = scene.models.geometry(&scene[node]).levels().to_vec();
        let nearest = levels.last().map_or(0.0, |last| last.distance);
        let distance = check::within("distance", distance, nearest..=f32::MAX)?;
        if levels.len() == MAX_LEVELS {
            return Err(Fault::argument(
                "mesh",
                format!("it has the limit of {MAX_LEVELS} levels of detail"),
            ));
        }
        let mut geometry = scene.models.geometry(&scene[level]).clone();
        if !geometry.triangles().is_empty() && !geometry.can_be_posed_as(scene.models.geometry(&scene[node]))
        {
            return Err(Fault::argument(
                "level",
                "it does not have the skin and the morph targets of the mesh",
            ));
        }
        if !geometry.levels().is_empty() {
            Rc::make_mut(&mut geometry).set_levels(Vec::new());
        }
        levels.push(MeshLevel { geometry, error: 0.0, distance });
        scene.models.edit_geometry(&scene.graph, node).set_levels(levels);
        Ok(())
    })
}

/// Takes away the levels of detail of a mesh, or of each mesh below a pivot.
#[doc(alias = "b3dClearMeshLevels")]
#[track_caller]
pub fn b3d_clear_mesh_levels(mesh: Entity) {
    call("b3d_clear_mesh_levels", |Engine { scene, .. }| {
        replace_levels(scene, &find_meshes(scene, mesh)?, |_| Ok(Vec::new())).map(drop)
    })
}

/// How many levels of detail a mesh has besides itself.
#[doc(alias = "b3dCountMeshLevels")]
#[track_caller]
pub fn b3d_count_mesh_levels(mesh: Entity) -> i32 {
    read("b3d_count_mesh_levels", mesh, |geometry| Ok(geometry.levels().len() as i32))
}
