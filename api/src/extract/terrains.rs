//! Uploads a terrain, and then only the cells that have changed.

use b3d_physics::HeightField;
use b3d_render::{Band, Error, Finish, Material, MeshId, Renderer, TerrainLayer};

use super::Uploads;
use crate::assets::{LayerSettings, TerrainData};

/// Soil, grass and rock are matte.
const FINISH: Finish = Finish::new(0.0, 0.95);

impl Uploads {
    /// The terrain as it is now.
    pub fn terrain(&self, terrain: &TerrainData, renderer: &mut Renderer) -> Result<MeshId, Error> {
        let field = &terrain.field;
        let id = terrain.gpu_handle.id_or_upload(&self.meshes, || {
            let mut material = Material::default();
            material.finish = FINISH;
            terrain.uploaded.replace(HeightField::new(field.columns(), field.rows()).ok());
            renderer.add_terrain(field.columns(), field.rows(), material)
        })?;
        // It is taken, so that all the cells are sent after an update that failed half-way.
        let changed = match terrain.uploaded.take() {
            Some(uploaded) => field.differences(&uploaded),
            None => vec![[0..field.columns(), 0..field.rows()]],
        };
        let height = |column, row| field.height(column, row).unwrap_or_default();
        renderer.update_terrain(id, &changed, height, |column, row| {
            field.is_hole(column, row).unwrap_or_default()
        })?;
        terrain.uploaded.replace(Some(field.clone()));

        let layers = terrain.layers.iter().flatten().map(|layer| self.terrain_layer(layer, renderer));
        let layers = layers.collect::<Result<Vec<_>, _>>()?;
        let splat_map = terrain.splat_map.as_ref().map(|image| self.data(image, renderer)).transpose()?;
        renderer.set_terrain_layers(id, &layers, splat_map)?;
        renderer.set_terrain_tolerance(id, terrain.tolerance).map(|()| id)
    }

    fn terrain_layer(
        &self,
        settings: &LayerSettings,
        renderer: &mut Renderer,
    ) -> Result<TerrainLayer, Error> {
        let mut layer = TerrainLayer::new(self.texture(&settings.image, renderer)?, settings.size);
        layer.normal_map =
            settings.normal_map.as_ref().map(|image| self.data(image, renderer)).transpose()?;
        layer.splat_channel = settings.splat_channel;
        let Band { min, max, fade, .. } = settings.slopes;
        layer.slopes = Band::new(min.to_radians(), max.to_radians(), fade.to_radians());
        layer.heights = settings.heights;
        Ok(layer)
    }
}
