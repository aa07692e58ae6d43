//! Changing all the vertices of a mesh, and not its entity's transform. It is an error to move one beyond ±10⁷.

use glam::{Affine3A, Vec3};

use crate::assets::MeshData;
use crate::check;
use crate::engine::{Engine, call};
use crate::error::{Fault, Outcome};
use crate::handle::Entity;
use crate::scene::{PieceFilter, merge_into};

#[track_caller]
fn transform(function: &'static str, mesh: Entity, matrix_for: impl FnOnce(&MeshData) -> Outcome<Affine3A>) {
    call(function, |Engine { scene, .. }| {
        let node = scene.find_mesh("mesh", mesh)?;
        let geometry = scene.models.geometry(&scene[node]);
        let matrix = matrix_for(geometry)?;
        let levels = geometry.levels().iter().map(|level| &level.geometry);
        for level in levels.chain([geometry]) {
            level
                .vertices()
                .iter()
                .try_for_each(|vertex| check::in_range(matrix.transform_point3(vertex.position)).map(drop))?;
            level
                .morph_deltas()
                .iter()
                .try_for_each(|delta| check::in_range(matrix.transform_vector3(delta.position)).map(drop))?;
        }
        scene.models.edit_geometry(&scene.graph, node).transform(&matrix);
        Ok(())
    })
}

/// Adds an offset to every vertex of a mesh, which moves it about its entity's origin.
#[doc(alias = "b3dPositionMesh")]
#[track_caller]
pub fn b3d_position_mesh(mesh: Entity, x: f32, y: f32, z: f32) {
    transform("b3d_position_mesh", mesh, |_| check::coordinates(x, y, z).map(Affine3A::from_translation))
}

/// Turns the vertices of a mesh about its origin, in degrees.
#[doc(alias = "b3dRotateMesh")]
#[track_caller]
pub fn b3d_rotate_mesh(mesh: Entity, pitch: f32, yaw: f32, roll: f32) {
    transform("b3d_rotate_mesh", mesh, |_| check::angles(pitch, yaw, roll).map(Affine3A::from_quat))
}

/// Scales the vertices of a mesh about its origin. A negative scale mirrors it, and it still faces outwards.
#[doc(alias = "b3dScaleMesh")]
#[track_caller]
pub fn b3d_scale_mesh(mesh: Entity, x: f32, y: f32, z: f32) {
    transform("b3d_scale_mesh", mesh, |_| check::coordinates(x, y, z).map(Affine3A::from_scale))
}

/// Moves and scales the vertices of a mesh so that they fill the box from `min` to `max`.
///
/// If `uniform`, the mesh keeps its proportions, and is as large as fits, in the middle of the box. It fails if `max` is below `min`.
#[doc(alias = "b3dFitMesh")]
#[track_caller]
pub fn b3d_fit_mesh(mesh: Entity, min: impl Into<Vec3>, max: impl Into<Vec3>, uniform: bool) {
    let (min, max) = (min.into(), max.into());
    transform("b3d_fit_mesh", mesh, |geometry| {
        let wanted = check::point("max", max)? - check::point("min", min)?;
        if wanted.min_element() < 0.0 {
            return Err(Fault::argument("max", format!("{max} is below {min}")));
        }
        let (low, high) = geometry.bounds();
        // An axis on which the mesh is flat, but for the rounding of a turn, sets no scale.
        let rounding = 8.0 * f32::EPSILON * low.abs().max(high.abs()).max_element();
        let ratios =
            Vec3::select((high - low).cmpgt(Vec3::splat(rounding)), wanted / (high - low), Vec3::INFINITY);
        let scale = if uniform { Vec3::splat(ratios.min_element()) } else { ratios }
            .map(|ratio| if ratio.is_finite() { ratio } else { 1.0 });
        Ok(Affine3A::from_translation(min.midpoint(max) - low.midpoint(high) * scale)
            * Affine3A::from_scale(scale))
    })
}

/// Turns a mesh inside out, as for a sky or a room that is seen from within.
#[doc(alias = "b3dFlipMesh")]
#[track_caller]
pub fn b3d_flip_mesh(mesh: Entity) {
    call("b3d_flip_mesh", |Engine { scene, .. }| {
        scene.find_mesh("mesh", mesh).map(|node| scene.models.edit_geometry(&scene.graph, node).flip())
    })
}

/// Adds the triangles of `source` to a mesh, where they are now in the world, and with their colours, textures and finish.
///
/// `source` is a mesh, or a pivot that has meshes below it. It is left as it is. The new vertices and triangles are numbered after the old ones, and
/// equal materials are drawn together. A pose is baked in; a shader, an order and levels of detail are not taken.
///
/// ```
/// use b3d_api::*;
///
/// let (wall, brick) = (b3d_create_mesh(), b3d_create_cube());
/// for column in 0..10 {
///     b3d_set_position(brick, 2.0 * column as f32, 0.0, 0.0);
///     b3d_merge_mesh(wall, brick);
/// }
/// assert_eq!(b3d_get_mesh_bounds(wall).1.x, 19.0);
/// ```
#[doc(alias = "b3dMergeMesh")]
#[track_caller]
pub fn b3d_merge_mesh(mesh: Entity, source: Entity) {
    call("b3d_merge_mesh", |Engine { scene, .. }| {
        let (target, node) = (scene.find_mesh("mesh", mesh)?, scene.find("source", source)?);
        let mut pieces = scene.pieces(node, PieceFilter::All);
        if pieces.is_empty() {
            return scene.find_mesh("source", source).map(drop);
        }
        let to_target = scene.relative_matrix(node, target);
        pieces.iter_mut().for_each(|piece| piece.matrix = to_target * piece.matrix);
        merge_into(scene, target, &pieces)
    })
}
