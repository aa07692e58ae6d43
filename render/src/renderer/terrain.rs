//! The calls on terrains.

use std::ops::Range;

use glam::UVec2;

use super::Renderer;
use crate::error::{is_amount, require};
use crate::frame::RenderResources;
use crate::{Error, MAX_TERRAIN_LAYERS, Material, Mesh, MeshId, Part, TerrainLayer, TextureId};

/// # Terrains
///
/// A terrain is a mesh that is a grid of heights. Its instances are like any others, but are never billboards. Each camera draws it
/// with the fewest patches that keep it within [a tolerance](Self::set_terrain_tolerance), and with no cracks between them.
impl Renderer {
    /// Adds a flat terrain of `columns` × `rows` cells. Height (column, row) is at (column, height, row) in its own space, and the
    /// diagonal of a cell runs from (column + 1, row) to (column, row + 1). Both sets of texture coordinates span it once, from
    /// the first column of the last row. It takes 9⅓ bytes a cell, and one more once it has a hole.
    ///
    /// # Errors
    /// [`Error::Invalid`] if a side is 0 or is past [`MAX_TERRAIN_CELLS`](crate::MAX_TERRAIN_CELLS) or the adapter's limit, and
    /// otherwise as [`add_mesh`](Self::add_mesh).
    pub fn add_terrain(&mut self, columns: u32, rows: u32, material: Material) -> Result<MeshId, Error> {
        self.check_mesh(&Mesh::new(&[], &[], &[Part::new(0..0, material)]))?;
        let RenderResources { meshes, textures, .. } = &mut self.resources;
        meshes.add_terrain(&mut self.queue, textures, UVec2::new(columns, rows), material)
    }

    /// Gives a terrain new heights and holes, in a time that depends on the cells that have `changed`. Each rectangle is a range of
    /// columns and one of rows, and together they have every cell whose hole or any of whose corners has changed.
    ///
    /// `height` and `is_hole` take a column and a row, and must answer for the whole terrain.
    ///
    /// # Errors
    /// [`Error::Invalid`] if the mesh has been removed or is no terrain, or a changed cell is missing or has a height that is
    /// not finite. [`Error::OutOfMemory`] if there is no room for the upload, which may then be partly done.
    pub fn update_terrain(
        &mut self,
        id: MeshId,
        changed: &[[Range<u32>; 2]],
        height: impl Fn(u32, u32) -> f32,
        is_hole: impl Fn(u32, u32) -> bool,
    ) -> Result<(), Error> {
        let RenderResources { meshes, textures, .. } = &mut self.resources;
        meshes.update_terrain(&mut self.queue, textures, id, changed, height, is_hole)
    }

    /// Sets the layers of a terrain, from the lowest. Their blend multiplies its material's colour.
    ///
    /// `splat_map` is a data texture that spans the terrain. Without one, a layer that has a [channel](TerrainLayer::splat_channel) does not show.
    ///
    /// # Errors
    /// [`Error::Invalid`] if the mesh or a texture has been removed, the mesh is no terrain, a number is out of its range, or
    /// there are more than [`MAX_TERRAIN_LAYERS`].
    pub fn set_terrain_layers(
        &mut self,
        id: MeshId,
        layers: &[TerrainLayer],
        splat_map: Option<TextureId>,
    ) -> Result<(), Error> {
        require!(layers.len() <= MAX_TERRAIN_LAYERS, "a terrain has at most {MAX_TERRAIN_LAYERS} layers");
        for (number, layer) in layers.iter().enumerate() {
            layer.check(number)?;
            layer.textures().into_iter().try_for_each(|texture| self.resources.textures.check(texture))?;
        }
        self.resources.textures.check(splat_map)?;
        let terrain = self.resources.meshes.terrain_mut(id)?;
        layers.clone_into(&mut terrain.layers);
        terrain.splat_map = splat_map;
        Ok(())
    }

    /// Sets the factor on [`Camera::level_tolerance`](crate::Camera::level_tolerance) for a terrain. It starts at 1.
    ///
    /// # Errors
    /// [`Error::Invalid`] if the mesh has been removed or is no terrain, or the factor is negative or not finite.
    pub fn set_terrain_tolerance(&mut self, id: MeshId, factor: f32) -> Result<(), Error> {
        require!(is_amount(factor), "the terrain's tolerance is negative or not finite");
        self.resources.meshes.terrain_mut(id)?.tolerance = factor;
        Ok(())
    }

    /// The textures that a mesh owns, if it is a terrain.
    pub(super) fn terrain_textures(&self, id: MeshId) -> [Option<TextureId>; 3] {
        let terrain = self.resources.meshes.get(id).and_then(|mesh| mesh.terrain.as_ref());
        terrain.map_or([None; 3], |terrain| terrain.own_textures())
    }

    pub(super) fn remove_terrain_textures(&mut self, textures: [Option<TextureId>; 3]) -> Result<(), Error> {
        textures.into_iter().flatten().try_for_each(|texture| self.remove_texture(texture))
    }
}
