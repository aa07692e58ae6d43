//! Reads a glTF 2.0 or GLB file into one geometry.
//!
//! The `gltf` crate parses the JSON. Its readers panic on a damaged file, so every index and
//! length is followed here, with a check.

mod accessor;
mod document;
mod material;
mod merge;

use std::path::Path;

use glam::{Affine3A, Mat4, Quat, Vec3, Vec4};
use gltf::json::{Index, Node};

use self::document::Document;
use self::merge::Merger;
use super::Geometry;

/// The error is the cause, in words. The caller adds the path.
type Result<T> = std::result::Result<T, String>;

pub(crate) struct Loaded {
    pub geometry: Geometry,
    /// What was left out, in words.
    pub warnings: Vec<String>,
}

pub(crate) fn load(path: &Path) -> Result<Loaded> {
    let document = Document::read(path)?;
    let placed = placed_meshes(&document)?;
    let mut primitives = Vec::new();
    let mut budget = merge::Budget::default();
    for (mesh, transform) in placed {
        for primitive in &document.get(mesh, "mesh")?.primitives {
            budget.spend(&document, primitive)?;
            primitives.push((primitive, transform));
        }
    }
    let mut merger = Merger::new(&document);
    for (primitive, transform) in primitives {
        merger.add(primitive, transform)?;
    }
    merger.finish()
}

/// Every mesh of the file's scene, with the transform that takes it to the engine's space.
fn placed_meshes(document: &Document) -> Result<Vec<(Index<gltf::json::Mesh>, Affine3A)>> {
    // glTF is right-handed.
    let mirror = Affine3A::from_scale(Vec3::new(1.0, 1.0, -1.0));
    let root = &document.root;
    if root.nodes.is_empty() {
        return Ok((0..root.meshes.len() as u32).map(|mesh| (Index::new(mesh), mirror)).collect());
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
        placed.extend(node.mesh.map(|mesh| (mesh, if node.skin.is_some() { mirror } else { transform })));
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
