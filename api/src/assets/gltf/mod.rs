//! Reads a glTF 2.0 or GLB file into one geometry.
//!
//! The `gltf` crate parses the JSON. Its readers panic on a damaged file, so every index and
//! length is followed here, with a check.

mod accessor;
mod document;
mod json;
mod material;
mod primitive;
mod textures;

use glam::{Affine3A, Mat4, Quat, Vec3, Vec4};
use gltf::json::{Index, Mesh, Node};

use self::document::Document;
use self::primitive::{Budget, Placed};
use self::textures::Textures;
use super::builder::{Builder, MIRROR};
use super::folder::Folder;
use super::{Geometry, Result};

pub(super) fn load(bytes: Vec<u8>, folder: Folder, warnings: &mut Vec<String>) -> Result<Geometry> {
    let document = Document::new(bytes, folder)?;
    let (mut primitives, mut budget) = (Vec::new(), Budget::default());
    for (mesh, node, transform) in placed_meshes(&document)? {
        let mesh = document.get(mesh, "mesh")?;
        let weights =
            node.and_then(|node| node.weights.as_deref()).or(mesh.weights.as_deref()).unwrap_or_default();
        for primitive in &mesh.primitives {
            let placed = Placed { primitive, transform, weights };
            budget.spend(&document, &placed)?;
            primitives.push(placed);
        }
    }
    let (mut builder, mut textures) = (Builder::default(), Textures::default());
    for placed in primitives {
        placed.add_to(&mut builder, &document, || {
            material::look(&document, &mut textures, placed.primitive.material)
        })?;
    }
    warnings.append(&mut textures.warnings);
    builder.finish(warnings)
}

/// A mesh, the node that shows it, and the transform that takes it to the engine's space.
type PlacedMesh<'a> = (Index<Mesh>, Option<&'a Node>, Affine3A);

/// Every mesh of the file's scene.
fn placed_meshes(document: &Document) -> Result<Vec<PlacedMesh<'_>>> {
    let (root, mirror) = (&document.root, Affine3A::from_scale(MIRROR));
    if root.nodes.is_empty() {
        return Ok((0..root.meshes.len() as u32).map(|mesh| (Index::new(mesh), None, mirror)).collect());
    }

    let mut waiting: Vec<_> = top_nodes(document)?.into_iter().rev().map(|node| (node, mirror)).collect();
    let mut visited = vec![false; root.nodes.len()];
    let mut placed = Vec::new();
    while let Some((index, parent)) = waiting.pop() {
        let node = document.get(index, "node")?;
        if std::mem::replace(&mut visited[index.value()], true) {
            return Err(format!("node {index} has two parents, or is its own ancestor"));
        }
        let transform = parent * local_transform(node);
        // A skinned mesh is placed by its joints, and the format says to ignore its node.
        placed.extend(
            node.mesh.map(|mesh| (mesh, Some(node), if node.skin.is_some() { mirror } else { transform })),
        );
        waiting.extend(node.children.iter().flatten().rev().map(|&child| (child, transform)));
    }
    Ok(placed)
}

/// The roots of the default scene, or of the first. A file with no scene shows all its nodes.
fn top_nodes(document: &Document) -> Result<Vec<Index<Node>>> {
    let root = &document.root;
    if !root.scenes.is_empty() {
        return Ok(document.get(root.scene.unwrap_or(Index::new(0)), "scene")?.nodes.clone());
    }
    let children: rustc_hash::FxHashSet<usize> =
        root.nodes.iter().flat_map(|node| node.children.iter().flatten()).map(Index::value).collect();
    Ok((0..root.nodes.len())
        .filter(|node| !children.contains(node))
        .map(|node| Index::new(node as u32))
        .collect())
}

fn local_transform(node: &Node) -> Affine3A {
    if let Some(matrix) = &node.matrix {
        return Affine3A::from_mat4(Mat4::from_cols_array(matrix));
    }
    let rotation = node.rotation.and_then(|rotation| Vec4::from(rotation.0).try_normalize());
    Affine3A::from_scale_rotation_translation(
        node.scale.map_or(Vec3::ONE, Vec3::from),
        rotation.map_or(Quat::IDENTITY, Quat::from_vec4),
        node.translation.map_or(Vec3::ZERO, Vec3::from),
    )
}
