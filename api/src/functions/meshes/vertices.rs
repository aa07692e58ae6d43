//! Reading and editing the vertices and triangles of a mesh.

use b3d_render::Vertex;
use glam::{Vec2, Vec3};

use crate::assets::MeshData;
use crate::check;
use crate::engine::{Engine, call, try_call};
use crate::error::{Fault, Outcome};
use crate::handle::Entity;
use crate::scene::{Piece, PieceFilter};

fn next_number(count: usize, limit: usize, noun: &str) -> Outcome<i32> {
    if count < limit {
        Ok(count as i32)
    } else {
        Err(Fault::argument("mesh", format!("it has the limit of {limit} {noun}")))
    }
}

fn vertex_index(geometry: &MeshData, argument: &'static str, index: i32) -> Outcome<u32> {
    let count = geometry.vertices().len();
    let known = u32::try_from(index).ok().filter(|&index| (index as usize) < count);
    known.ok_or_else(|| {
        Fault::argument(argument, format!("there is no vertex {index} in a mesh that has {count}"))
    })
}

/// Adds a vertex, and returns its index from 0, or -1 on failure. UV (0, 0) is the top left.
#[doc(alias("b3dAddVertex", "AddVertex"))]
#[track_caller]
pub fn b3d_add_vertex(mesh: Entity, x: f32, y: f32, z: f32, u: f32, v: f32) -> i32 {
    let added = try_call("b3d_add_vertex", |Engine { scene, .. }| {
        let node = scene.find_mesh("mesh", mesh)?;
        let position = check::coordinates(x, y, z)?;
        let uv = Vec2::new(check::finite("u", u)?, check::finite("v", v)?);
        let index = next_number(
            scene.models.geometry(&scene[node]).vertices().len(),
            MeshData::MAX_VERTICES,
            "vertices",
        )?;
        scene.models.edit_geometry(&scene.graph, node).push_vertex(Vertex::new(position, Vec3::ZERO, uv));
        Ok(index)
    });
    added.unwrap_or(-1)
}

/// Adds a triangle whose front faces (b-a)×(c-a), and returns its index from 0, or -1 on failure.
#[doc(alias("b3dAddTriangle", "AddTriangle"))]
#[track_caller]
pub fn b3d_add_triangle(mesh: Entity, a: i32, b: i32, c: i32) -> i32 {
    let added = try_call("b3d_add_triangle", |Engine { scene, .. }| {
        let node = scene.find_mesh("mesh", mesh)?;
        let geometry = scene.models.geometry(&scene[node]);
        let corners = [
            vertex_index(geometry, "a", a)?,
            vertex_index(geometry, "b", b)?,
            vertex_index(geometry, "c", c)?,
        ];
        let index = next_number(geometry.triangles().len(), MeshData::MAX_TRIANGLES, "triangles")?;
        scene.models.edit_geometry(&scene.graph, node).push_triangle(corners);
        Ok(index)
    });
    added.unwrap_or(-1)
}

/// Moves a vertex, for the entity and all its shallow copies. A body keeps its shape until it is
/// [updated](crate::b3d_update_physics_body_mesh).
#[doc(alias("b3dSetVertexPosition", "VertexCoords"))]
#[track_caller]
pub fn b3d_set_vertex_position(mesh: Entity, index: i32, x: f32, y: f32, z: f32) {
    edit_vertex("b3d_set_vertex_position", mesh, index, check::coordinates(x, y, z), |vertex, position| {
        vertex.position = position
    })
}

/// `value` is the outcome of checking the other arguments.
#[track_caller]
pub(super) fn edit_vertex<T>(
    function: &'static str,
    mesh: Entity,
    index: i32,
    value: Outcome<T>,
    edit: impl FnOnce(&mut Vertex, T),
) {
    call(function, |Engine { scene, .. }| {
        let node = scene.find_mesh("mesh", mesh)?;
        let index = vertex_index(scene.models.geometry(&scene[node]), "index", index)?;
        let value = value?;
        scene.models.edit_vertices(&scene.graph, node).edit_vertex(index, |vertex| edit(vertex, value));
        Ok(())
    })
}

#[track_caller]
pub(super) fn read<T: Default>(
    function: &'static str,
    mesh: Entity,
    part: impl FnOnce(&MeshData) -> Outcome<T>,
) -> T {
    call(function, |Engine { scene, .. }| part(scene.models.geometry(&scene[scene.find_mesh("mesh", mesh)?])))
}

#[track_caller]
pub(super) fn read_vertex<T: Default>(
    function: &'static str,
    mesh: Entity,
    index: i32,
    part: impl FnOnce(&Vertex) -> T,
) -> T {
    read(function, mesh, |geometry| {
        Ok(part(&geometry.vertices()[vertex_index(geometry, "index", index)? as usize]))
    })
}

/// A vertex's position in the mesh's own space.
#[doc(alias("b3dGetVertexPosition", "VertexX", "VertexY", "VertexZ"))]
#[track_caller]
pub fn b3d_get_vertex_position(mesh: Entity, index: i32) -> Vec3 {
    read_vertex("b3d_get_vertex_position", mesh, index, |vertex| vertex.position)
}

/// The indices of a triangle's three vertices, in the order that [`b3d_add_triangle`] takes them.
#[doc(alias = "b3dGetTriangle")]
#[track_caller]
pub fn b3d_get_triangle(mesh: Entity, index: i32) -> (i32, i32, i32) {
    read("b3d_get_triangle", mesh, |geometry| {
        let triangles = geometry.triangles();
        let corners = usize::try_from(index).ok().and_then(|index| triangles.get(index));
        let missing = || {
            Fault::argument(
                "index",
                format!("there is no triangle {index} in a mesh that has {}", triangles.len()),
            )
        };
        Ok(corners.ok_or_else(missing)?.map(u32::cast_signed).into())
    })
}

/// The number of a mesh's vertices.
#[doc(alias("b3dCountVertices", "CountVertices"))]
#[track_caller]
pub fn b3d_count_vertices(mesh: Entity) -> i32 {
    read("b3d_count_vertices", mesh, |geometry| Ok(geometry.vertices().len() as i32))
}

/// The number of a mesh's triangles.
#[doc(alias("b3dCountTriangles", "CountTriangles"))]
#[track_caller]
pub fn b3d_count_triangles(mesh: Entity) -> i32 {
    read("b3d_count_triangles", mesh, |geometry| Ok(geometry.triangles().len() as i32))
}

/// The minimum and maximum corners of a mesh's vertices or of a terrain, unscaled. Both are zero for an empty mesh.
///
/// For a pivot, such as a level's root, they are those of all the meshes below it as they are now posed, in its own space.
#[doc(alias("b3dGetMeshBounds", "MeshWidth", "MeshHeight", "MeshDepth"))]
#[track_caller]
pub fn b3d_get_mesh_bounds(mesh: Entity) -> (Vec3, Vec3) {
    call("b3d_get_mesh_bounds", |Engine { scene, .. }| {
        let node = scene.find("mesh", mesh)?;
        if let Some(terrain) = scene.models.terrain(&scene[node]) {
            return Ok(terrain.bounds());
        }
        if !scene[node].kind.is_mesh() {
            let pieces = scene.pieces(node, PieceFilter::All);
            let corners = pieces
                .iter()
                .flat_map(Piece::positions)
                .filter(|point| point.is_finite())
                .map(|point| (point, point));
            if let Some(bounds) = corners.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))) {
                return Ok(bounds);
            }
        }
        Ok(scene.models.geometry(&scene[scene.find_mesh("mesh", mesh)?]).bounds())
    })
}

/// Shades a mesh smoothly wherever its triangles share a vertex.
///
/// For a sharp edge in a mesh built in code, give each side its own vertices. In a primitive or a loaded mesh, seams
/// that were smooth stay so, and edges that were sharp stay sharp. After the first call, it visits only the surroundings of the vertices
/// that have moved.
#[doc(alias("b3dUpdateNormals", "UpdateNormals"))]
#[track_caller]
pub fn b3d_update_normals(mesh: Entity) {
    call("b3d_update_normals", |Engine { scene, .. }| {
        scene
            .find_mesh("mesh", mesh)
            .map(|node| scene.models.edit_vertices(&scene.graph, node).update_normals())
    })
}
