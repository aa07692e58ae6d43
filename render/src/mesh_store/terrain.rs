//! Terrains, which are meshes whose heights are in a texture.

use std::ops::Range;

use ash::vk;
use glam::{UVec2, Vec2, Vec3};

use super::terrain_texels::{GRADIENT_LEVELS, LeafTexels};
use super::{MeshStore, StoredMesh};
use crate::error::{Result, require};
use crate::features::when;
use crate::gpu::GpuQueue;
use crate::quadtree::{PATCH_QUADS, Quadtree, grid};
use crate::terrain::{TERRAIN_HOLES, TERRAIN_SPLAT_MAP, layer_variant};
use crate::texture_store::{TerrainTextures, TextureStore};
use crate::{Error, MAX_TERRAIN_CELLS, Material, Mesh, MeshId, Part, TerrainLayer, TextureId, Vertex};

/// Leaves are uploaded in groups of this many, which is about 5 MB of staging memory.
const LEAVES_PER_UPLOAD: usize = 512;

pub struct StoredTerrain {
    pub tree: Quadtree,
    pub layers: Vec<TerrainLayer>,
    pub splat_map: Option<TextureId>,
    /// Multiplies the camera's.
    pub tolerance: f32,
    heights: TextureId,
    gradients: TextureId,
    /// It is made for the first hole.
    holes: Option<TextureId>,
}

impl StoredTerrain {
    /// The textures that must be removed with it.
    pub fn own_textures(&self) -> [Option<TextureId>; 3] {
        [Some(self.heights), Some(self.gradients), self.holes]
    }

    pub fn textures(&self) -> TerrainTextures {
        let mut all = self
            .own_textures()
            .into_iter()
            .chain([self.splat_map])
            .chain(self.layers.iter().flat_map(TerrainLayer::textures));
        std::array::from_fn(|_| all.next()?)
    }

    /// `terrain_variant()` in `terrain.wgsl`.
    pub fn variant(&self, textures: &TextureStore) -> u32 {
        layer_variant(&self.layers, |id| textures.get(id).is_some())
            | when(self.holes.is_some(), TERRAIN_HOLES)
            | when(self.splat_map.is_some(), TERRAIN_SPLAT_MAP)
    }

    fn upload(
        &mut self,
        queue: &mut GpuQueue,
        textures: &mut TextureStore,
        texels: &LeafTexels,
    ) -> Result<()> {
        if texels.has_holes && self.holes.is_none() {
            let extent = padded_extent(self.tree.cells);
            self.holes = Some(textures.add_zeroed(queue, extent, vk::Format::R8_UNORM, 1)?);
        }
        texels.heights.upload(queue, &textures.find(self.heights)?.image, 0)?;
        for (level, gradients) in (0..).zip(&texels.gradients) {
            gradients.upload(queue, &textures.find(self.gradients)?.image, level)?;
        }
        self.holes.map_or(Ok(()), |holes| texels.holes.upload(queue, &textures.find(holes)?.image, 0))
    }
}

impl MeshStore {
    pub fn add_terrain(
        &mut self,
        queue: &mut GpuQueue,
        textures: &mut TextureStore,
        cells: UVec2,
        material: Material,
    ) -> Result<MeshId> {
        require!(
            cells.min_element() > 0 && cells.max_element() <= MAX_TERRAIN_CELLS,
            "a terrain has 1 to {MAX_TERRAIN_CELLS} cells a side, not {}×{}",
            cells.x,
            cells.y
        );
        textures.require_terrain()?;
        let (vertices, indices) = patch_grid();
        let parts = [Part::new(0..indices.len() as u32, material)];
        let mut mesh = StoredMesh::new(
            queue,
            Mesh { makes_tangents: false, ..Mesh::new(&vertices, &indices, &parts) },
            Vec::new(),
        )?;
        let (heights, gradients) = match add_textures(queue, textures, cells) {
            Ok(added) => added,
            Err(error) => {
                queue.defer_delete(mesh.buffer);
                return Err(error);
            }
        };
        let tree = Quadtree::new(cells);
        mesh.terrain = Some(Box::new(StoredTerrain {
            tree,
            layers: Vec::new(),
            splat_map: None,
            tolerance: 1.0,
            heights,
            gradients,
            holes: None,
        }));
        mesh.parts[0].is_box = false;
        mesh.measure_terrain();
        self.bytes += mesh.buffer.size() as u64;
        Ok(MeshId(self.meshes.insert(mesh)))
    }

    pub fn terrain_mut(&mut self, id: MeshId) -> Result<&mut StoredTerrain> {
        self.check(id)?;
        self.meshes[id.0]
            .terrain
            .as_deref_mut()
            .ok_or_else(|| Error::Invalid("the mesh is not a terrain".into()))
    }

    pub fn update_terrain(
        &mut self,
        queue: &mut GpuQueue,
        textures: &mut TextureStore,
        id: MeshId,
        changed: &[[Range<u32>; 2]],
        height: impl Fn(u32, u32) -> f32,
        is_hole: impl Fn(u32, u32) -> bool,
    ) -> Result<()> {
        let terrain = self.terrain_mut(id)?;
        let cells = terrain.tree.cells;
        for [columns, rows] in changed {
            require!(
                columns.end <= cells.x && rows.end <= cells.y,
                "the cells {columns:?} × {rows:?} are not within the terrain"
            );
            for row in rows.start..=rows.end {
                for column in columns.start..=columns.end {
                    require!(
                        height(column, row).is_finite(),
                        "the height at column {column} and row {row} is not finite"
                    );
                }
            }
        }
        let leaves = Quadtree::leaves_of(changed);
        let uploaded = leaves.chunks(LEAVES_PER_UPLOAD).try_for_each(|leaves| {
            let mut texels = LeafTexels::default();
            for &at in leaves {
                let heights = terrain.tree.sample(0, at, &height);
                terrain.tree.set_leaf(at, &heights);
                texels.add(cells, at, &heights, &is_hole);
            }
            terrain.upload(queue, textures, &texels)
        });
        terrain.tree.update_ancestors(leaves, &height);
        self.meshes[id.0].measure_terrain();
        uploaded
    }
}

impl StoredMesh {
    fn measure_terrain(&mut self) {
        if let Some(terrain) = &self.terrain {
            self.bounds = terrain.tree.bounds();
            self.parts[0].bounds = self.bounds;
        }
    }
}

/// The heights and the gradients.
fn add_textures(
    queue: &mut GpuQueue,
    textures: &mut TextureStore,
    cells: UVec2,
) -> Result<(TextureId, TextureId)> {
    let corners = vk::Extent2D { width: cells.x + 1, height: cells.y + 1 };
    let heights = textures.add_zeroed(queue, corners, vk::Format::R32_SFLOAT, 1)?;
    let gradients =
        textures.add_zeroed(queue, padded_extent(cells), vk::Format::R16G16_SFLOAT, GRADIENT_LEVELS as u32);
    Ok((heights, gradients.inspect_err(|_| _ = textures.remove(queue, heights))?))
}

/// Whole leaves, so that each has mipmaps of its own.
fn padded_extent(cells: UVec2) -> vk::Extent2D {
    vk::Extent2D {
        width: cells.x.next_multiple_of(PATCH_QUADS),
        height: cells.y.next_multiple_of(PATCH_QUADS),
    }
}

/// The grid that every patch is drawn with, and a stitching strip along each side. A strip's outer vertices lie on the
/// side itself, and have its number in Y: 1 and 2 at the least and the greatest X, and 3 and 4 for Z.
fn patch_grid() -> (Vec<Vertex>, Vec<u32>) {
    let last = PATCH_QUADS + 2;
    let vertex = |at: UVec2| {
        let side = [at.x == 0, at.x == last, at.y == 0, at.y == last].iter().position(|&is_on| is_on);
        let inner = (at.clamp(UVec2::ONE, UVec2::splat(last - 1)) - 1).as_vec2();
        Vertex::new(
            Vec3::new(inner.x, side.map_or(0.0, |side| side as f32 + 1.0), inner.y),
            Vec3::Y,
            Vec2::ZERO,
        )
    };
    let is_corner = |quad: &UVec2| quad.to_array().iter().all(|&index| index == 0 || index == last - 1);
    let triangles = |quad: UVec2| {
        let (near, far) = (quad.y * (last + 1) + quad.x, (quad.y + 1) * (last + 1) + quad.x);
        [near, far, near + 1, near + 1, far, far + 1]
    };
    let indices = grid(0..last, 0..last).filter(|quad| !is_corner(quad)).flat_map(triangles).collect();
    (grid(0..last + 1, 0..last + 1).map(vertex).collect(), indices)
}
