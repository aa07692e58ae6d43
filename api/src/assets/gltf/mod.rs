//! Reads a glTF 2.0 or GLB file, into one geometry or into a rig.
//!
//! The `gltf` crate parses the JSON. Its readers panic on a damaged file, so every index and
//! length is followed here, with a check.

mod accessor;
mod animation;
mod document;
mod json;
mod material;
mod meshes;
mod nodes;
mod primitive;
mod skin;
mod textures;

use std::collections::hash_map::Entry;
use std::rc::Rc;

use glam::Affine3A;
use gltf::json::Index;
use rustc_hash::FxHashMap;

pub(super) use self::document::Document;
use self::meshes::{Meshes, Skinning};
use self::nodes::Nodes;
use super::builder::{Builder, check_content};
use super::{Bone, Geometry, Result, Rig};

/// The file's scene as it is at rest.
pub(super) fn flatten(document: &Document, warnings: &mut Vec<String>) -> Result<Geometry> {
    let has_nodes = !document.root.nodes.is_empty();
    let nodes = if has_nodes { Nodes::of(document)? } else { Nodes::default() };
    let (mut meshes, mut all, mut builder) = (Meshes::new(document, &nodes), Vec::new(), Builder::default());
    let loose = (0..document.root.meshes.len() as u32).filter(|_| !has_nodes);
    let loose = loose.map(|mesh| (Index::new(mesh), None, Affine3A::IDENTITY));
    let visits = nodes.list.iter().filter(|visit| visit.is_shown);
    let placed = visits.filter_map(|visit| Some((visit.node.mesh?, Some(visit.node), visit.transform)));
    for (mesh, node, transform) in loose.chain(placed) {
        let shown = meshes.show(mesh, node, transform)?;
        meshes.reserve(&shown)?;
        all.push(shown);
    }
    all.iter().try_for_each(|shown| meshes.add(&mut builder, shown, Skinning::Baked))?;
    meshes.finish(warnings);
    builder.finish(warnings)
}

/// The file's scene with a bone for each node. Nodes that show the same mesh share its geometry.
pub(super) fn rig(document: &Document, name: &str, warnings: &mut Vec<String>) -> Result<Rig> {
    if document.root.nodes.is_empty() {
        return Ok(Rig::of_one_mesh(name, flatten(document, warnings)?));
    }
    let nodes = Nodes::of(document)?;
    let (mut meshes, mut distinct, mut places) =
        (Meshes::new(document, &nodes), Vec::new(), FxHashMap::default());
    let mut wearers = Vec::new();
    for (bone, visit) in nodes.list.iter().enumerate().filter(|(_, visit)| visit.is_shown) {
        let Some(mesh) = visit.node.mesh else { continue };
        let shown = meshes.show(mesh, Some(visit.node), Affine3A::IDENTITY)?;
        // A node with morph weights of its own shares with no other.
        let place = match places.entry((mesh.value(), shown.skin, visit.node.weights.as_ref().map(|_| bone)))
        {
            Entry::Occupied(entry) => *entry.get(),
            Entry::Vacant(entry) => {
                meshes.reserve(&shown)?;
                distinct.push(shown);
                *entry.insert(distinct.len() - 1)
            }
        };
        wearers.push((bone, place));
    }

    let (mut geometries, mut skipped) = (Vec::new(), 0);
    for shown in &distinct {
        let mut builder = Builder::default();
        meshes.add(&mut builder, shown, Skinning::Kept)?;
        skipped += builder.skipped;
        geometries.push(builder.geometry().map(Rc::new));
    }
    let (skins, clips) = (meshes.finish(warnings), animation::clips(document, &nodes, warnings)?);
    // A file of clips alone can still move a camera or a body.
    check_content(geometries.iter().any(Option::is_some) || !clips.is_empty(), skipped, warnings)?;

    let name = |visit: &nodes::Visit<'_>| {
        visit
            .node
            .name
            .clone()
            .filter(|name| !name.is_empty())
            .unwrap_or_else(|| format!("node {}", visit.index))
    };
    let mut bones: Vec<_> = nodes.list.iter().map(|visit| Bone::new(&name(visit), visit.parent)).collect();
    for (bone, place) in wearers {
        bones[bone].mesh = geometries[place].clone();
        bones[bone].skin = distinct[place].skin.filter(|_| geometries[place].is_some());
    }
    let rest = nodes.list.iter().map(nodes::Visit::rest).collect::<Result<_>>()?;
    Ok(Rig::new(bones, rest, skins, clips))
}
