//! Making meshes: primitives, model files, copies and empty ones.

use std::path::Path;
use std::rc::Rc;

use crate::assets::{Asset, AssetKind, MeshData, Primitive};
use crate::check;
use crate::engine::{Engine, call};
use crate::error::Outcome;
use crate::functions::files::load;
use crate::handle::Entity;
use crate::limits::MAX_COORDINATE;
use crate::scene::MaterialSharing;

/// A flag of [`b3d_load_mesh`]: each copy has its own material, and not one that all share.
///
/// The name is the classic one. It covers the colour, the alpha and the texture, as well as the UV transform.
pub const BBR_TEXTURE_UV: i32 = 1;

const MAX_SEGMENTS: i32 = 1024;

fn create(engine: &mut Engine, geometry: Rc<MeshData>, sharing: MaterialSharing) -> Outcome<Entity> {
    let node = engine.scene.models.add(&mut engine.scene.graph, geometry, sharing)?;
    Ok(engine.scene[node].handle)
}

fn create_primitive(engine: &mut Engine, primitive: Primitive) -> Outcome<Entity> {
    let geometry = engine.primitives.geometry(primitive);
    create(engine, geometry, MaterialSharing::Own)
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

/// Makes a level square from -1 to 1 in X and Z that faces up, with 1 to 1024 `segments` along each side.
///
/// Its vertices run along X, row by row from Z = 1, so that of a column and a row is `row * (segments + 1) + column`.
#[doc(alias = "b3dCreatePlane")]
#[track_caller]
pub fn b3d_create_plane(segments: i32) -> Entity {
    call("b3d_create_plane", |engine| {
        create_primitive(engine, Primitive::Plane(checked_segments(segments, 1)?))
    })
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

/// Makes a capsule along Y that is `height` metres tall in all. One no taller than it is wide is a ball.
///
/// `radius` is in metres too, and at least 10⁻⁶.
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
///
/// It returns a null entity for a file that is missing, damaged, unsupported or without triangles, and
/// [`checked`](Entity::checked) gives the cause. A relative path starts from the current directory.
#[doc(alias("b3dLoadMesh", "LoadMesh"))]
#[track_caller]
pub fn b3d_load_mesh(path: impl AsRef<Path>, flags: i32) -> Entity {
    let path = path.as_ref();
    call("b3d_load_mesh", |engine| {
        let sharing = sharing(flags)?;
        let Asset::Mesh(geometry) = load(engine, path, AssetKind::Mesh)? else {
            unreachable!("an asset is of its kind")
        };
        create(engine, geometry, sharing)
    })
}

/// The material sharing that the `flags` of a load select.
pub(crate) fn sharing(flags: i32) -> Outcome<MaterialSharing> {
    let own = check::flags(flags, BBR_TEXTURE_UV, "0 or BBR_TEXTURE_UV")? == BBR_TEXTURE_UV;
    Ok(if own { MaterialSharing::Own } else { MaterialSharing::Shared })
}

/// Like [`b3d_copy_entity`](crate::b3d_copy_entity), but the copy's vertices and material are its own. So are a terrain's heights and layers.
#[doc(alias("b3dCopyMesh", "CopyMesh"))]
#[track_caller]
pub fn b3d_copy_mesh(entity: Entity) -> Entity {
    call("b3d_copy_mesh", |Engine { scene, .. }| {
        let source = scene
            .find_terrain(entity)
            .map(|(node, _)| node)
            .or_else(|_| scene.find_mesh("entity", entity))?;
        let copy = scene.copy_mesh(source)?;
        Ok(scene[copy].handle)
    })
}

/// Makes an empty mesh. Its triangles are shaded flat until [`b3d_update_normals`](crate::b3d_update_normals) is called.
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
    call("b3d_create_mesh", |engine| create(engine, Rc::default(), MaterialSharing::Own))
}
