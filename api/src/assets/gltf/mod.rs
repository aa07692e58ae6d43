//! Reads a glTF 2.0 or GLB file, into one geometry or into a rig.
//!
//! The `gltf` crate parses the JSON. Its readers panic on a damaged file, so every index and
//! length is followed here, with a check.

mod accessor;
mod animation;
mod attachments;
mod document;
mod draco;
mod json;
mod material;
mod meshes;
mod meshopt;
mod morphs;
mod nodes;
mod primitive;
mod properties;
mod skin;
mod specular;
mod textures;

use std::collections::hash_map::Entry;
use std::rc::Rc;

use glam::Affine3A;
use gltf::json::Index;
use rustc_hash::FxHashMap;

pub(super) use self::document::Document;
use self::meshes::{MeshLoader, Skinning};
use self::nodes::{Content, NodeList};
use super::builder::{MeshBuilder, check_content, check_count};
use super::progress::MESHES;
use super::warnings::Warnings;
use super::{Attachment, Bone, MeshData, Result, Rig};

/// The file's scene as one mesh, in its rest pose.
pub(super) fn flatten(document: &Document, warnings: &mut Warnings) -> Result<MeshData> {
    let has_nodes = !document.root.nodes.is_empty();
    let nodes = if has_nodes { NodeList::of(document)? } else { NodeList::default() };
    let mut meshes = MeshLoader::new(document, &nodes);
    let mut instances = Vec::new();
    let mut builder = MeshBuilder::default();
    let loose = (0..document.root.meshes.len() as u32).filter(|_| !has_nodes);
    let loose = loose.map(|mesh| (Index::new(mesh), None, Affine3A::IDENTITY));
    let in_scene = nodes.list.iter().filter_map(|listed| {
        match listed.content {
            Content::Mesh(mesh) => return Some((mesh, Some(listed.node), listed.transform)),
            Content::Light(_) => warnings.leave_out("lights, which b3d_load_anim_mesh loads"),
            Content::Camera(_) => warnings.leave_out("cameras, which b3d_load_anim_mesh loads"),
            Content::Nothing => {}
        }
        None
    });
    for (mesh, node, transform) in loose.chain(in_scene) {
        let instance = meshes.instantiate(mesh, node, transform, Skinning::Baked)?;
        meshes.reserve(&instance)?;
        instances.push(instance);
    }
    meshes.decode_images(&instances)?;
    for (number, instance) in instances.iter().enumerate() {
        document.folder.progress.advance(MESHES, number, instances.len())?;
        meshes.add(&mut builder, instance)?;
    }
    meshes.finish(warnings);
    note_other_scenes(document, warnings);
    builder.finish(warnings)
}

/// The file's scene with a bone for each node. Nodes that use the same mesh share its data.
pub(super) fn rig(document: &Document, warnings: &mut Warnings) -> Result<Rig> {
    let nodes = NodeList::of(document)?;
    let mut bones = bones(document, &nodes, warnings)?;
    let mut meshes = MeshLoader::new(document, &nodes);
    let mut distinct = Vec::new();
    let mut mesh_indices = FxHashMap::default();
    let mut bone_meshes = Vec::new();
    let mut volumes = FxHashMap::default();
    for (bone, listed) in nodes.list.iter().enumerate() {
        let Content::Mesh(mesh) = listed.content else { continue };
        let instance = meshes.instantiate(mesh, Some(listed.node), listed.transform, Skinning::Kept)?;
        let has_volume =
            *volumes.entry(mesh.value()).or_insert_with(|| material::has_volume(document, instance.mesh));
        // A node with morph weights of its own shares with no other, and thick glass only with that of its size.
        let mesh_index = match mesh_indices.entry((
            mesh.value(),
            instance.skin,
            listed.node.weights.as_ref().map(|_| listed.index.value()),
            has_volume.then_some(instance.scale.to_bits()),
        )) {
            Entry::Occupied(entry) => *entry.get(),
            Entry::Vacant(entry) => {
                meshes.reserve(&instance)?;
                distinct.push(instance);
                *entry.insert(distinct.len() - 1)
            }
        };
        bone_meshes.push((bone, mesh_index));
    }

    meshes.decode_images(&distinct)?;
    let mut geometries = Vec::new();
    let mut skipped = 0;
    for (number, instance) in distinct.iter().enumerate() {
        document.folder.progress.advance(MESHES, number, distinct.len())?;
        let mut builder = MeshBuilder::default();
        meshes.add(&mut builder, instance)?;
        skipped += builder.skipped;
        geometries.push(builder.geometry().map(Rc::new));
    }
    let skins = meshes.finish(warnings);
    let weights = morphs::weights(document, &nodes, &mut bones)?;
    let clips = animation::clips(document, &nodes, &bones)?;
    // A file of clips alone can still move a camera or a body, and one of lights can light a level.
    let has_content = geometries.iter().any(Option::is_some)
        || !clips.is_empty()
        || bones.iter().any(|bone| bone.attachment.is_some());
    check_content(has_content, skipped, warnings)?;
    note_other_scenes(document, warnings);
    for (bone, mesh_index) in bone_meshes {
        bones[bone].mesh = geometries[mesh_index].clone();
        bones[bone].skin = distinct[mesh_index].skin.filter(|_| geometries[mesh_index].is_some());
    }
    let rest = nodes.list.iter().map(nodes::FlatNode::rest).collect::<Result<_>>()?;
    let scene = &document.untyped["scenes"][document.root.scene.map_or(0, |scene| scene.value())];
    Ok(Rig { properties: properties::of(&[scene]), ..Rig::new(bones, rest, skins, weights, clips) })
}

/// With their names, properties, lights and cameras.
fn bones(document: &Document, nodes: &NodeList<'_>, warnings: &mut Warnings) -> Result<Vec<Bone>> {
    let lights = attachments::lights(document);
    let mut bones: Vec<Bone> = Vec::with_capacity(nodes.list.len());
    // A mesh's properties are read once, however many nodes have them.
    let mut of_meshes = FxHashMap::default();
    let mut property_bytes = 0;
    for listed in &nodes.list {
        let mut bone = Bone::new(
            listed
                .parent
                .filter(|_| listed.added.is_some())
                .map_or_else(|| listed.name().into(), |node| bones[node].name.clone()),
            listed.parent,
        );
        if listed.added.is_none() {
            let own = &document.untyped["nodes"][listed.index.value()];
            let mesh = listed.node.mesh.map_or(usize::MAX, |mesh| mesh.value());
            let of_mesh = &document.untyped["meshes"][mesh];
            bone.properties = if own["extras"].is_null() {
                of_meshes.entry(mesh).or_insert_with(|| properties::of(&[of_mesh])).clone()
            } else {
                let merged = properties::of(&[of_mesh, own]);
                property_bytes += merged.as_ref().map_or(0, properties::size);
                check_count(property_bytes, properties::MAX_BYTES, "bytes of custom properties")?;
                merged
            };
        }
        match listed.content {
            Content::Light(index) => {
                match lights.get(index).ok_or_else(|| format!("light {index} does not exist"))? {
                    Some(light) => bone.attachment = Some(Attachment::Light(*light)),
                    None => warnings.leave_out("lights of an unknown type"),
                }
            }
            Content::Camera(index) => {
                bone.attachment = Some(Attachment::Camera(Box::new(attachments::camera(document, index)?)))
            }
            Content::Mesh(_) | Content::Nothing => {}
        }
        bones.push(bone);
    }
    Ok(bones)
}

fn note_other_scenes(document: &Document, warnings: &mut Warnings) {
    if document.root.scenes.iter().filter(|scene| !scene.nodes.is_empty()).count() > 1 {
        warnings.leave_out("all scenes but the default one");
    }
}
