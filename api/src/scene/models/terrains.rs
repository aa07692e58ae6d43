//! The models that are terrains.

use std::rc::Rc;

use b3d_physics::HeightField;

use super::{MaterialSharing, Model, ModelKind, Models};
use crate::assets::TerrainData;
use crate::error::Outcome;
use crate::handle::Entity;
use crate::scene::{EntityKind, NodeId, SceneGraph, SceneNode};

/// The heights and layers of a terrain and of its shallow copies.
pub(super) struct SharedTerrain {
    pub data: TerrainData,
    /// The entity that it was made for, which tells it from a later terrain that has the same mesh index.
    pub creator: Entity,
}

/// The heights of every terrain, as a snapshot has them. Each has its mesh's index and its creator.
#[derive(Default)]
pub(in crate::scene) struct SavedTerrains(Vec<(u32, Entity, HeightField)>);

impl Models {
    pub fn add_terrain(&mut self, graph: &mut SceneGraph, field: HeightField) -> Outcome<NodeId> {
        let node = self.add(graph, Rc::default(), MaterialSharing::Own)?;
        let terrain = SharedTerrain { data: TerrainData::new(field), creator: graph[node].handle };
        let model = graph[node].model_mut();
        model.kind = ModelKind::Terrain;
        self.terrains.insert(model.mesh, Box::new(terrain));
        Ok(node)
    }

    /// The data of any node, if that is a terrain.
    #[inline]
    pub fn terrain(&self, node: &SceneNode) -> Option<&TerrainData> {
        let EntityKind::Model(Model { kind: ModelKind::Terrain, mesh, .. }) = &node.kind else { return None };
        Some(&self.terrains[mesh].data)
    }

    /// For a node that is known to be a terrain, and its shallow copies. The caller updates their bodies.
    pub fn edit_terrain(&mut self, graph: &SceneGraph, node: NodeId) -> &mut TerrainData {
        self.edit_terrain_of(graph[node].model().mesh)
    }

    fn edit_terrain_of(&mut self, mesh: u32) -> &mut TerrainData {
        self.restyled_meshes.insert(mesh);
        self.reshaped_meshes.insert(mesh);
        &mut self.terrains.get_mut(&mesh).expect("the mesh is a terrain's").data
    }

    /// A model and its shallow copies.
    pub fn copies(&self, node: &SceneNode) -> &[NodeId] {
        &self.meshes[node.model().mesh as usize].users
    }

    pub(in crate::scene) fn save_terrains(&self) -> SavedTerrains {
        SavedTerrains(
            self.terrains.iter().map(|(&mesh, it)| (mesh, it.creator, it.data.field.clone())).collect(),
        )
    }

    /// Restores those that have not been destroyed.
    pub(in crate::scene) fn restore_terrains(&mut self, saved: &SavedTerrains) {
        for (mesh, creator, field) in &saved.0 {
            if self
                .terrains
                .get(mesh)
                .is_some_and(|it| it.creator == *creator && !it.data.field.differences(field).is_empty())
            {
                self.edit_terrain_of(*mesh).field = field.clone();
            }
        }
    }
}
