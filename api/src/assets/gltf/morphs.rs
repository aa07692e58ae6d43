//! The weights of a file's morph targets, as entries of a pose.

use std::rc::Rc;

use gltf::json::{Index, Mesh};
use rustc_hash::FxHashMap;

use super::document::Document;
use super::nodes::{Content, NodeList};
use crate::assets::builder::check_count;
use crate::assets::{Bone, MorphWeight, Result};

/// A delta names its target in 16 bits.
pub(super) const MAX_TARGETS: usize = 1 << 16;
/// The most morph weights in a model.
const MAX_WEIGHTS: usize = 1 << 20;

fn target_count(mesh: &Mesh) -> usize {
    mesh.primitives.iter().map(|primitive| primitive.targets.as_ref().map_or(0, Vec::len)).max().unwrap_or(0)
}

/// Lists the weights of each node that has any, and gives the bones their ranges. A node's instances share its weights.
pub(super) fn weights(
    document: &Document,
    nodes: &NodeList<'_>,
    bones: &mut [Bone],
) -> Result<Vec<MorphWeight>> {
    let mut weights = Vec::new();
    let mut names_by_mesh = FxHashMap::<usize, Vec<Rc<str>>>::default();
    for (bone, listed) in nodes.list.iter().enumerate().filter(|(_, listed)| listed.is_shown) {
        if let (Some(_), Content::Mesh(_), Some(node)) = (listed.added, listed.content, listed.parent) {
            bones[bone].weights = bones[node].weights.clone();
        }
        let Some(index) = listed.node.mesh.filter(|_| listed.added.is_none()) else { continue };
        let mesh = document.get(index, "mesh")?;
        let names = names_by_mesh.entry(index.value()).or_insert_with(|| {
            (0..target_count(mesh)).map(|target| name(document, index, target).into()).collect()
        });
        let count = names.len();
        check_count((weights.len() + count) as u64, MAX_WEIGHTS, "morph weights")?;
        let defaults = listed.node.weights.as_deref().or(mesh.weights.as_deref()).unwrap_or_default();
        let first = bones.len() + weights.len();
        bones[bone].weights = first..first + count;
        let weight = |target: usize| MorphWeight {
            name: Rc::clone(&names[target]),
            default: defaults.get(target).copied().unwrap_or(0.0),
            is_animated: false,
        };
        weights.extend((0..count).map(weight));
    }
    Ok(weights)
}

fn name(document: &Document, mesh: Index<Mesh>, target: usize) -> String {
    let name = document.untyped["meshes"][mesh.value()]["extras"]["targetNames"][target].as_str();
    name.filter(|name| !name.is_empty()).map_or_else(|| format!("target {target}"), str::to_owned)
}
