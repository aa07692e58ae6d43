//! Entities: their hierarchy, their transforms and what they show.
//!
//! Each field of [`Scene`] is a part that owns its data. `Scene` itself has the look-ups in this file, and the
//! operations that involve several parts: `lifetime`, `edits`, `drawing`, `pieces`, `camera_casts` and `restore`.

// Plain data.
mod kind;
mod material;
mod node;
mod transform;

// The parts.
mod animation;
mod body_poses;
mod colliders;
mod graph;
mod models;
mod rollback;
mod world_cache;

// Operations on several parts.
mod camera_casts;
mod drawing;
mod edits;
mod lifetime;
mod pieces;
mod restore;

use std::ops::{Index, IndexMut};

use b3d_render::{Camera, Water};

use self::animation::Animation;
pub(crate) use self::animation::{
    AnimatorId, ClipBlend, EventMarker, GroundMove, Layer, PlayRequest, Repeat, RootMotion,
};
use self::body_poses::BodyPoses;
pub(crate) use self::body_poses::{BodyPoseId, SyncMode};
pub(crate) use self::camera_casts::Blends;
use self::colliders::Colliders;
pub(crate) use self::colliders::{ColliderSettings, CollisionMethod};
pub(crate) use self::drawing::Deformation;
pub(crate) use self::graph::NodeId;
use self::graph::SceneGraph;
pub(crate) use self::kind::{CameraSettings, EntityKind};
pub(crate) use self::material::{BaseColor, Effects, MapKind, MaterialOverrides};
use self::models::Models;
pub(crate) use self::models::{DrawGroup, MaterialSharing, Model, ModelKind};
pub(crate) use self::node::SceneNode;
pub(crate) use self::pieces::{Piece, PieceFilter, merge_into};
use self::rollback::Rollback;
pub(crate) use self::transform::{Transform, WorldTransform};
use self::world_cache::{ResolvedNode, WorldCache};
use crate::assets::{Light, TerrainData};
use crate::error::{Fault, Outcome};
use crate::handle::Entity;

#[derive(Default)]
pub(crate) struct Scene {
    pub graph: SceneGraph,
    pub models: Models,
    pub colliders: Colliders,
    pub animation: Animation,
    body_poses: BodyPoses,
    world_cache: WorldCache,
    rollback: Rollback,
}

impl Index<NodeId> for Scene {
    type Output = SceneNode;

    fn index(&self, node: NodeId) -> &SceneNode {
        &self.graph[node]
    }
}

impl IndexMut<NodeId> for Scene {
    fn index_mut(&mut self, node: NodeId) -> &mut SceneNode {
        &mut self.graph[node]
    }
}

/// Look-ups of the entities that a program passes. Each error names the argument.
impl Scene {
    #[inline]
    pub fn find(&self, argument: &'static str, entity: Entity) -> Outcome<NodeId> {
        self.graph.node_of(entity).ok_or_else(|| entity.unknown(argument))
    }

    /// Like [`find`](Self::find), with `None` for [`Entity::WORLD`].
    pub fn find_space(&self, argument: &'static str, entity: Entity) -> Outcome<Option<NodeId>> {
        (entity != Entity::WORLD).then(|| self.find(argument, entity)).transpose()
    }

    fn find_kind(
        &self,
        argument: &'static str,
        entity: Entity,
        wanted: &str,
        is_wanted: impl Fn(&EntityKind) -> bool,
    ) -> Outcome<NodeId> {
        let node = self.find(argument, entity)?;
        let kind = &self[node].kind;
        if is_wanted(kind) { Ok(node) } else { Err(kind.mismatch(argument, entity, wanted)) }
    }

    /// An entity that has a material, which is a mesh or a billboard, or else the first such one below it.
    #[inline]
    pub fn find_model(&self, entity: Entity) -> Outcome<NodeId> {
        let node = self.find("entity", entity)?;
        let found = self.graph.subtree(node).find(|&node| matches!(self[node].kind, EntityKind::Model(_)));
        found.ok_or_else(|| {
            self[node].kind.mismatch("entity", entity, "mesh or billboard, and has none below it")
        })
    }

    /// Passes an entity that has a material or, for any other, each such one below it.
    #[inline]
    pub fn for_each_model(&mut self, entity: Entity, mut edit: impl FnMut(&mut Self, NodeId)) -> Outcome {
        let first = self.find_model(entity)?;
        if self[first].handle == entity {
            edit(self, first);
        } else {
            self.find_models_within(entity)?.into_iter().for_each(|node| edit(self, node));
        }
        Ok(())
    }

    pub fn find_mesh(&self, argument: &'static str, entity: Entity) -> Outcome<NodeId> {
        self.find_kind(argument, entity, "mesh", EntityKind::is_mesh)
    }

    pub fn find_terrain(&self, entity: Entity) -> Outcome<(NodeId, &TerrainData)> {
        let node = self.find("terrain", entity)?;
        let data = self
            .models
            .terrain(&self[node])
            .ok_or_else(|| self[node].kind.mismatch("terrain", entity, "terrain"))?;
        Ok((node, data))
    }

    /// A mesh that has a part which is water, with that part's settings.
    pub fn find_water(&self, entity: Entity) -> Outcome<(NodeId, Water)> {
        let node = self.find("water", entity)?;
        let water = self.models.triangles(&self[node]).and_then(|mesh| mesh.water());
        Ok((node, water.ok_or_else(|| self[node].kind.mismatch("water", entity, "water surface"))?))
    }

    pub fn find_billboard(&self, entity: Entity) -> Outcome<NodeId> {
        self.find_kind("billboard", entity, "billboard", |kind| {
            matches!(kind, EntityKind::Model(Model { kind: ModelKind::Billboard(_), .. }))
        })
    }

    pub fn find_camera(&mut self, entity: Entity) -> Outcome<&mut Camera> {
        Ok(&mut self.find_camera_settings(entity)?.camera)
    }

    pub fn find_camera_settings(&mut self, entity: Entity) -> Outcome<&mut CameraSettings> {
        let node = self.find("camera", entity)?;
        match &mut self[node].kind {
            EntityKind::Camera(camera) => Ok(camera),
            other => Err(other.mismatch("camera", entity, "camera")),
        }
    }

    pub fn find_light(&mut self, entity: Entity) -> Outcome<&mut Light> {
        let node = self.find("light", entity)?;
        match &mut self[node].kind {
            EntityKind::Light(light) => Ok(light),
            other => Err(other.mismatch("light", entity, "light")),
        }
    }

    /// How many times a reflection probe has been updated.
    pub fn find_probe(&mut self, entity: Entity) -> Outcome<&mut u32> {
        let node = self.find("probe", entity)?;
        match &mut self[node].kind {
            EntityKind::Probe(updates) => Ok(updates),
            other => Err(other.mismatch("probe", entity, "reflection probe")),
        }
    }

    /// The meshes and billboards among an entity and all below it, of which there must be one.
    pub fn find_models_within(&self, entity: Entity) -> Outcome<Vec<NodeId>> {
        let subtree = self.graph.hierarchy.subtree(self.find("entity", entity)?);
        let models = Vec::from_iter(subtree.filter(|&node| matches!(self[node].kind, EntityKind::Model(_))));
        if models.is_empty() { self.find_model(entity).map(|node| vec![node]) } else { Ok(models) }
    }

    /// The animator of an entity that is the root of an animated model.
    pub fn find_animator(&self, entity: Entity) -> Outcome<AnimatorId> {
        let node = self.find("entity", entity)?;
        self.animation.animator_of(node).ok_or_else(|| {
            let advice = match self.animation.root_of_bone(node) {
                Some(root) => format!("it is a part of entity {}, which is", self[root].handle.0),
                None => "load one with b3d_load_anim_mesh, and copy it with b3d_clone_entity".into(),
            };
            Fault::argument("entity", format!("entity {} is not an animated model: {advice}", entity.0))
        })
    }

    /// The animator and the bone index of an entity that is a bone.
    pub fn find_bone(&self, entity: Entity) -> Outcome<(AnimatorId, usize)> {
        self.animation.bone_of(self.find("bone", entity)?).ok_or_else(|| {
            Fault::argument("bone", format!("entity {} is not a part of an animated model", entity.0))
        })
    }
}

#[cfg(test)]
mod tests;
