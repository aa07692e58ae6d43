//! Taking a height field apart into its tiles, and putting it together again, so that what it shares stays shared.

use std::sync::Arc;

use super::tiles::{TILE, TILE_LEVEL, Tile, each, squares};
use super::{HeightField, block_of, checked_height};
use crate::base::error::Result;
use crate::base::limits::MAX_FIELD_MATERIALS;
use crate::base::stored::{damaged, in_range, require};

/// Up to 64 × 64 cells.
#[derive(Clone)]
pub(crate) struct SharedTile {
    tile: Arc<Tile>,
    /// Its columns and rows.
    pub size: [u32; 2],
    has_holes: bool,
    has_materials: bool,
}

impl SharedTile {
    /// As [`Self::heights`] and [`Self::cells`] give them. There may be no cells.
    pub fn new(
        size @ [columns, rows]: [u32; 2],
        heights: &[f32],
        cells: impl Iterator<Item = (u8, bool)>,
    ) -> Result<Self> {
        in_range(size.iter().all(|count| (1..=TILE).contains(count)), "the size of a tile")?;
        in_range(heights.len() == ((columns + 1) * (rows + 1)) as usize, "the number of a tile's heights")?;
        heights.iter().try_for_each(|&height| checked_height(height).map(drop))?;

        let mut tile = Tile::new(size, |x, z| heights[(z * (columns + 1) + x) as usize]);
        let (mut has_holes, mut has_materials) = (false, false);
        for (cell, (material, is_hole)) in each([0..columns, 0..rows]).zip(cells) {
            in_range(material < MAX_FIELD_MATERIALS, "the material of a cell")?;
            tile.set_material(cell, material);
            tile.set_hole(cell, is_hole);
            (has_holes, has_materials) = (has_holes || is_hole, has_materials || material > 0);
        }
        Ok(Self { tile: Arc::new(tile), size, has_holes, has_materials })
    }

    /// The same for tiles that share their data.
    pub fn address(&self) -> usize {
        Arc::as_ptr(&self.tile).addr()
    }

    /// Of its corners, row by row.
    pub fn heights(&self) -> impl Iterator<Item = f32> {
        each(self.size.map(|count| 0..count + 1)).map(|[x, z]| self.tile.heights[z as usize][x as usize])
    }

    /// The material of each, and whether it is a hole, row by row. There are none if its field has neither.
    pub fn cells(&self) -> impl Iterator<Item = (u8, bool)> {
        let size = if self.has_holes || self.has_materials { self.size } else { [0; 2] };
        each(size.map(|count| 0..count)).map(|cell| (self.tile.material(cell), self.tile.is_hole(cell)))
    }
}

impl HeightField {
    /// Row by row.
    pub(crate) fn tiles(&self) -> impl Iterator<Item = SharedTile> {
        each(squares(&self.all(), TILE_LEVEL)).map(|at| SharedTile {
            tile: self.blocks.get(block_of(at)).get(at).clone(),
            size: self.cells_of(at),
            has_holes: self.has_holes,
            has_materials: self.has_materials,
        })
    }

    /// The inverse of [`Self::tiles`].
    pub(crate) fn from_tiles<'a>(
        cells: [u32; 2],
        mut tiles: impl Iterator<Item = Option<&'a SharedTile>>,
    ) -> Result<Self> {
        let (mut has_holes, mut has_materials) = (false, false);
        let field = Self::of_tiles(cells, |_, size| {
            let next = tiles.next().flatten().filter(|next| next.size == size);
            let next = next.ok_or_else(|| damaged("a height field lacks a tile"))?;
            (has_holes, has_materials) = (has_holes || next.has_holes, has_materials || next.has_materials);
            Ok(next.tile.clone())
        })?;

        let last = TILE as usize;
        for [x, z] in each(squares(&field.all(), TILE_LEVEL)) {
            let heights = |x: u32, z: u32| &field.tile([x * TILE, z * TILE]).heights;
            let own = heights(x, z);
            let fits_left =
                x == 0 || heights(x - 1, z).iter().zip(own).all(|(left, own)| left[last] == own[0]);
            require(
                fits_left && (z == 0 || heights(x, z - 1)[last] == own[0]),
                "the tiles of a height field do not meet",
            )?;
        }
        Ok(Self { has_holes, has_materials, ..field })
    }
}
