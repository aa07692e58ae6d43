//! Meshes: primitives, model files, and triangles added in code.

use std::path::Path;
use std::rc::Rc;

use b3d_render::Vertex;
use glam::{Vec2, Vec3};

use crate::assets::{Geometry, Loaded, Primitive, load_model};
use crate::check::{self, MAX_COORDINATE};
use crate::engine::{Engine, call, try_call};
use crate::error::{Fault, Outcome, Site};
use crate::handle::Entity;
use crate::scene::Materials;

/// A flag of [`b3d_load_mesh`]: each copy has its own material, and not one that all share.
pub const BBR_TEXTURE_UV: i32 = 1;

const MAX_SEGMENTS: i32 = 1024;

fn create(engine: &mut Engine, geometry: Rc<Geometry>, materials: Materials) -> Outcome<Entity> {
    let node = engine.scene.add_model(geometry, materials)?;
    Ok(engine.scene[node].handle)
}

fn create_primitive(engine: &mut Engine, primitive: Primitive) -> Outcome<Entity> {
    let geometry = engine.primitives.geometry(primitive);
    create(engine, geometry, Materials::Own)
}

fn checked_segments(segments: i32, fewest: i32) -> Outcome<u32> {
    check::within("segments", segments, fewest..=MAX_SEGMENTS).map(i32::unsigned_abs)
}

/// Makes a cube from -1 to 1, with the whole of a texture on each face.
#[doc(alias("b3dCreateCube", "CreateCube"))]
#[track_caller]
pub fn b3d_create_cube() -> Entity {
    call("b3d_create_cube", |engine| create_primitive(engine, Primitive::Cube))
}

/// Makes a sphere of radius 1, with 2 to 1024 bands from pole to pole and twice as many around.
#[doc(alias("b3dCreateSphere", "CreateSphere"))]
#[track_caller]
pub fn b3d_create_sphere(segments: i32) -> Entity {
    call("b3d_create_sphere", |engine| {
        create_primitive(engine, Primitive::Sphere(checked_segments(segments, 2)?))
    })
}

/// Makes a closed cylinder of radius 1, from -1 to 1 along Y, with 3 to 1024 sides.
#[doc(alias("b3dCreateCylinder", "CreateCylinder"))]
#[track_caller]
pub fn b3d_create_cylinder(segments: i32) -> Entity {
    call("b3d_create_cylinder", |engine| {
        create_primitive(engine, Primitive::Cylinder(checked_segments(segments, 3)?))
    })
}

/// Makes a closed cone with its tip at Y = 1 and a base of radius 1 at Y = -1, with 3 to 1024 sides.
#[doc(alias("b3dCreateCone", "CreateCone"))]
#[track_caller]
pub fn b3d_create_cone(segments: i32) -> Entity {
    call("b3d_create_cone", |engine| {
        create_primitive(engine, Primitive::Cone(checked_segments(segments, 3)?))
    })
}

/// Makes a capsule along Y that is `height` tall in all. One no taller than it is wide is a ball.
#[doc(alias = "b3dCreateCapsule")]
#[track_caller]
pub fn b3d_create_capsule(radius: f32, height: f32) -> Entity {
    call("b3d_create_capsule", |engine| {
        let radius = check::within("radius", radius, 1e-6..=MAX_COORDINATE)?;
        let height = check::within("height", height, 0.0..=MAX_COORDINATE)?;
        create_primitive(engine, Primitive::Capsule { radius, height })
    })
}

/// Loads a glTF 2.0, GLB or OBJ file as one entity. `flags` is 0 or [`BBR_TEXTURE_UV`].
///
/// The nodes of the file's scene are flattened in their rest pose, skins too, and mirrored in Z so that the
/// model looks as it did in the modeller. A texture or an MTL file that cannot be read is a warning, and the
/// mesh loads without it. Only embedded data, and paths relative to the model, are ever opened.
#[doc(alias("b3dLoadMesh", "LoadMesh"))]
#[track_caller]
pub fn b3d_load_mesh(path: impl AsRef<Path>, flags: i32) -> Entity {
    let path = path.as_ref();
    call("b3d_load_mesh", |engine| {
        let (geometry, materials) = load(engine.site, path, flags, load_model)?;
        create(engine, Rc::new(geometry), materials)
    })
}

/// Reads a model file, logs its warnings, and says what `flags` ask of its materials.
pub(super) fn load<T>(
    site: Site,
    path: &Path,
    flags: i32,
    read: fn(&Path) -> Result<Loaded<T>, String>,
) -> Outcome<(T, Materials)> {
    let own = check::flags(flags, BBR_TEXTURE_UV, "0 or BBR_TEXTURE_UV")? == BBR_TEXTURE_UV;
    let Loaded { model, warnings } = read(path).map_err(|cause| Fault::unreadable(path, cause))?;
    for warning in warnings {
        site.warn(format_args!("\"{}\": {warning}", path.display()));
    }
    Ok((model, if own { Materials::Own } else { Materials::Shared }))
}

/// Like [`b3d_copy_entity`](crate::b3d_copy_entity), but the copy's vertices and material are its own.
#[doc(alias("b3dCopyMesh", "CopyMesh"))]
#[track_caller]
pub fn b3d_copy_mesh(entity: Entity) -> Entity {
    call("b3d_copy_mesh", |Engine { scene, .. }| {
        let copy = scene.copy_mesh(scene.find_mesh("entity", entity)?)?;
        Ok(scene[copy].handle)
    })
}

/// Makes an empty mesh. Its triangles are shaded flat until [`b3d_update_normals`] is called.
///
/// ```
/// use b3d_api::*;
///
/// // Clockwise as a camera on the -Z side sees it, and so facing that camera.
/// let mesh = b3d_create_mesh();
/// let a = b3d_add_vertex(mesh, -1.0, -1.0, 0.0, 0.0, 1.0);
/// let b = b3d_add_vertex(mesh, 0.0, 1.0, 0.0, 0.5, 0.0);
/// let c = b3d_add_vertex(mesh, 1.0, -1.0, 0.0, 1.0, 1.0);
/// assert_eq!(b3d_add_triangle(mesh, a, b, c), 0);
/// ```
#[doc(alias("b3dCreateMesh", "CreateMesh"))]
#[track_caller]
pub fn b3d_create_mesh() -> Entity {
    call("b3d_create_mesh", |engine| create(engine, Rc::default(), Materials::Own))
}

fn next_number(count: usize, limit: usize, noun: &str) -> Outcome<i32> {
    if count < limit {
        Ok(count as i32)
    } else {
        Err(Fault::argument("mesh", format!("it has the limit of {limit} {noun}")))
    }
}

fn vertex_index(geometry: &Geometry, argument: &'static str, index: i32) -> Outcome<u32> {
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
        let (position, uv) =
            (check::coordinates(x, y, z)?, Vec2::new(check::finite("u", u)?, check::finite("v", v)?));
        let index = next_number(scene.geometry(node).vertices().len(), Geometry::MAX_VERTICES, "vertices")?;
        scene.edit_geometry(node).push_vertex(Vertex::new(position, Vec3::ZERO, uv));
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
        let geometry = scene.geometry(node);
        let corners = [
            vertex_index(geometry, "a", a)?,
            vertex_index(geometry, "b", b)?,
            vertex_index(geometry, "c", c)?,
        ];
        let index = next_number(geometry.triangles().len(), Geometry::MAX_TRIANGLES, "triangles")?;
        scene.edit_geometry(node).push_triangle(corners);
        Ok(index)
    });
    added.unwrap_or(-1)
}

/// Moves a vertex, for the entity and all its shallow copies. A body keeps the shape that it was made with.
#[doc(alias("b3dSetVertexPosition", "VertexCoords"))]
#[track_caller]
pub fn b3d_set_vertex_position(mesh: Entity, index: i32, x: f32, y: f32, z: f32) {
    call("b3d_set_vertex_position", |Engine { scene, .. }| {
        let node = scene.find_mesh("mesh", mesh)?;
        let (index, position) =
            (vertex_index(scene.geometry(node), "index", index)?, check::coordinates(x, y, z)?);
        scene.edit_geometry(node).vertex_mut(index).position = position;
        Ok(())
    })
}

#[track_caller]
fn read<T: Default>(function: &'static str, mesh: Entity, part: impl FnOnce(&Geometry) -> Outcome<T>) -> T {
    call(function, |Engine { scene, .. }| part(scene.geometry(scene.find_mesh("mesh", mesh)?)))
}

/// A vertex's position in the mesh's own space.
#[doc(alias("b3dGetVertexPosition", "VertexX", "VertexY", "VertexZ"))]
#[track_caller]
pub fn b3d_get_vertex_position(mesh: Entity, index: i32) -> Vec3 {
    read("b3d_get_vertex_position", mesh, |geometry| {
        Ok(geometry.vertices()[vertex_index(geometry, "index", index)? as usize].position)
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

/// The least and the greatest corner of a mesh's vertices, unscaled. Both are zero for an empty mesh.
#[doc(alias("b3dGetMeshBounds", "MeshWidth", "MeshHeight", "MeshDepth"))]
#[track_caller]
pub fn b3d_get_mesh_bounds(mesh: Entity) -> (Vec3, Vec3) {
    read("b3d_get_mesh_bounds", mesh, |geometry| Ok(geometry.bounds()))
}

/// Shades a mesh smoothly wherever its triangles share a vertex.
///
/// Seams that were smooth stay so, and edges that were sharp stay sharp.
#[doc(alias("b3dUpdateNormals", "UpdateNormals"))]
#[track_caller]
pub fn b3d_update_normals(mesh: Entity) {
    call("b3d_update_normals", |Engine { scene, .. }| {
        scene.find_mesh("mesh", mesh).map(|node| scene.edit_geometry(node).update_normals())
    })
}
