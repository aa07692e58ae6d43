//! Loads the meshes that nodes refer to.

use std::collections::BTreeSet;
use std::collections::hash_map::Entry;

use glam::Affine3A;
use gltf::json::mesh::Semantic;
use gltf::json::{self, Index, Mesh, Node};
use rustc_hash::{FxHashMap, FxHashSet};

use super::document::Document;
use super::material::{self, GltfMaterial};
use super::nodes::NodeList;
use super::primitive::{PrimitiveInstance, SizeBudget, attribute, has_triangles};
use super::skin::{SkinBinding, WeightRepairs};
use super::textures::TextureLoader;
use crate::assets::builder::{MIRROR, MeshBuilder, check_count};
use crate::assets::warnings::Warnings;
use crate::assets::{Result, Skin};

/// The most joints in a model, counting those of a skin for each node that has it.
const MAX_JOINTS: usize = 1 << 20;

/// One node's use of a mesh.
#[derive(Clone, Copy)]
pub(super) struct MeshInstance<'a> {
    pub mesh: &'a Mesh,
    /// The weights of its morph targets.
    pub weights: &'a [f32],
    /// An index into [`MeshLoader::bindings`].
    pub skin: Option<usize>,
    /// To the engine's space or, for a skinned mesh, to its mirrored bind pose.
    pub transform: Affine3A,
    /// How much its node enlarges it, on average.
    pub scale: f32,
    skinning: Skinning,
}

/// Whether a node's transform, skin and morph targets are baked into the vertices, or kept for animation.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Skinning {
    /// The vertices are moved to their rest pose.
    Baked,
    Kept,
}

pub(super) struct MeshLoader<'a> {
    document: &'a Document,
    nodes: &'a NodeList<'a>,
    bindings: Vec<SkinBinding>,
    /// For each skin, its index in `bindings`.
    binding_indices: FxHashMap<usize, usize>,
    /// By mesh, whether any of its primitives has joints.
    jointed: FxHashMap<usize, bool>,
    joints: u64,
    budget: SizeBudget,
    textures: TextureLoader,
    /// By the index of the material.
    materials: FxHashMap<Option<usize>, GltfMaterial>,
    repairs: WeightRepairs,
}

impl<'a> MeshLoader<'a> {
    pub fn new(document: &'a Document, nodes: &'a NodeList<'a>) -> Self {
        Self {
            document,
            nodes,
            bindings: Vec::new(),
            binding_indices: FxHashMap::default(),
            jointed: FxHashMap::default(),
            joints: 0,
            budget: SizeBudget::default(),
            textures: TextureLoader::default(),
            materials: FxHashMap::default(),
            repairs: WeightRepairs::default(),
        }
    }

    /// `world` is where the node is in the file's space. The format says to ignore that if it has a skin.
    pub fn instantiate(
        &mut self,
        mesh: Index<Mesh>,
        node: Option<&'a Node>,
        world: Affine3A,
        skinning: Skinning,
    ) -> Result<MeshInstance<'a>> {
        let number = mesh.value();
        let mesh = self.document.get(mesh, "mesh")?;
        let weights =
            node.and_then(|node| node.weights.as_deref()).or(mesh.weights.as_deref()).unwrap_or_default();
        let mut instance = MeshInstance {
            mesh,
            weights,
            skin: None,
            transform: Affine3A::from_scale(MIRROR),
            scale: world.matrix3.determinant().abs().cbrt(),
            skinning,
        };
        let world = if skinning == Skinning::Baked { world } else { Affine3A::IDENTITY };
        let has_joints =
            || mesh.primitives.iter().any(|primitive| attribute(primitive, Semantic::Joints(0)).is_some());
        let skin = node.and_then(|node| node.skin);
        let Some(skin) = skin.filter(|_| *self.jointed.entry(number).or_insert_with(has_joints)) else {
            return Ok(MeshInstance { transform: instance.transform * world, ..instance });
        };
        self.joints = self.joints.saturating_add(self.joints_in(skin)?);
        check_count(self.joints, MAX_JOINTS, "joints")?;
        instance.skin = Some(match self.binding_indices.entry(skin.value()) {
            Entry::Occupied(entry) => *entry.get(),
            Entry::Vacant(entry) => {
                self.bindings.push(SkinBinding::read(self.document, self.nodes, skin)?);
                *entry.insert(self.bindings.len() - 1)
            }
        });
        Ok(instance)
    }

    /// What one use of a skin counts against the joint limit. The first use reads all its matrices, which may
    /// outnumber its joints.
    fn joints_in(&self, index: Index<json::Skin>) -> Result<u64> {
        let skin = self.document.get(index, "skin")?;
        let matrices = match skin.inverse_bind_matrices {
            Some(matrices) if !self.binding_indices.contains_key(&index.value()) => {
                self.document.get(matrices, "accessor")?.count.0
            }
            _ => 0,
        };
        Ok(matrices.max(skin.joints.len() as u64))
    }

    /// Counts a mesh against the limits. Every mesh is counted before any is added.
    pub fn reserve(&mut self, instance: &MeshInstance<'a>) -> Result<()> {
        self.primitives(instance).try_for_each(|part| self.budget.charge(self.document, &part))
    }

    /// Decodes the images of all the instances that will be added. A bad index is left for `add` to report.
    pub fn decode_images(&mut self, instances: &[MeshInstance<'a>]) -> Result<()> {
        self.budget.require_memory()?;
        let document = self.document;
        let mut seen = FxHashSet::default();
        let textures = instances
            .iter()
            .flat_map(|instance| &instance.mesh.primitives)
            .filter(|primitive| has_triangles(document, primitive))
            .filter_map(|primitive| primitive.material)
            .filter(|material| seen.insert(material.value()))
            .flat_map(|index| material::texture_refs(document, index).into_iter().flatten())
            .map(|reference| reference.texture);
        self.textures = TextureLoader::new(document, textures)?;
        // The images now have their share.
        self.budget.require_memory()
    }

    pub fn add(&mut self, builder: &mut MeshBuilder, instance: &MeshInstance<'a>) -> Result<()> {
        for part in self.primitives(instance) {
            let first = builder.vertices.len();
            if !has_triangles(self.document, part.primitive) {
                builder.skipped += 1;
                continue;
            }
            let index = part.primitive.material;
            let material = match self.materials.entry(index.map(|index| index.value())) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(entry) => {
                    entry.insert(material::load(self.document, &mut self.textures, index)?)
                }
            };
            part.add_to(builder, self.document, &material.scaled(instance.scale))?;
            let vertices = &mut builder.vertices[first..];
            let Some(skin) = instance.skin.filter(|_| !vertices.is_empty()) else { continue };
            let binding = &self.bindings[skin];
            let influences =
                binding.influences(self.document, part.primitive, vertices.len(), &mut self.repairs)?;
            if instance.skinning == Skinning::Baked {
                binding.bake(vertices, &influences)?;
                continue;
            }
            // The renderer transforms normals by the cofactor matrix, so a mirroring skin flips them along with
            // the winding.
            if part.is_inside_out {
                vertices.iter_mut().for_each(|vertex| {
                    (vertex.normal, vertex.tangent.w) = (-vertex.normal, -vertex.tangent.w)
                });
            }
            builder.influences.extend(influences);
        }
        Ok(())
    }

    fn primitives(
        &self,
        instance: &MeshInstance<'a>,
    ) -> impl Iterator<Item = PrimitiveInstance<'a>> + use<'a> {
        let MeshInstance { mesh, weights, skin, transform, skinning, .. } = *instance;
        let is_inside_out = skin.is_some_and(|skin| self.bindings[skin].is_mirror());
        mesh.primitives.iter().map(move |primitive| PrimitiveInstance {
            primitive,
            transform,
            weights,
            is_inside_out,
            keeps_morphs: skinning == Skinning::Kept,
        })
    }

    /// Returns the skins that [`MeshInstance::skin`] indexes.
    pub fn finish(mut self, warnings: &mut Warnings) -> Vec<Skin> {
        warnings.faults.append(&mut self.textures.warnings);
        self.repairs.report(&mut warnings.faults);
        BTreeSet::from_iter(self.materials.values().flat_map(|material| &material.left_out))
            .into_iter()
            .for_each(|&what| warnings.leave_out(what));
        self.bindings.into_iter().map(|binding| binding.skin).collect()
    }
}
