//! A grid of heights, with a hole or a material for each cell.

mod pyramid;
mod quadtree;
mod shared_tile;
mod surface;
mod tiles;

use std::ops::Range;
use std::sync::Arc;

pub(crate) use shared_tile::SharedTile;
pub(crate) use surface::FieldSurface;

use crate::base::error::{Error, Result};
use crate::base::limits::{MAX_FIELD_CELLS, MAX_FIELD_MATERIALS, MAX_SIZE};
use crate::base::validate::within;
use pyramid::HeightRange;
use tiles::{BLOCK_LEVEL, Grid, PATCH_LEVEL, Rectangle, TILE, TILE_LEVEL, Tile, each, squares};

/// The ground of a landscape, for [`Shape::height_field`](crate::Shape::height_field): columns × rows cells, with a height at each corner.
///
/// A cell is two triangles, whose diagonal runs from corner (column + 1, row) to corner (column, row + 1), as in parry's height field.
/// It takes under 5 bytes a cell. A clone shares the data, and an edit copies only the 64 × 64 cells around it.
///
/// ```
/// use b3d_physics::{BodyDef, HeightField, Shape, World};
///
/// let mut hills = HeightField::from_fn(256, 256, |column, _| (column as f32 * 0.1).sin())?;
/// let mut world = World::new();
/// let ground = world.add_body(BodyDef::fixed(Shape::height_field(hills.clone(), [2.0, 10.0, 2.0])?))?;
///
/// hills.set_height(100, 100, -3.0)?;
/// world.body_mut(ground)?.set_height_field(hills)?;
/// let hit = world.ray_cast([200.0, 50.0, 200.0], [0.0, -100.0, 0.0], |_| true)?.unwrap();
/// assert!((hit.point.y + 30.0).abs() < 1e-4);
/// # Ok::<(), b3d_physics::Error>(())
/// ```
#[derive(Clone)]
pub struct HeightField {
    /// Its columns and rows.
    cells: [u32; 2],
    blocks: Arc<Grid<Grid<Tile>>>,
    /// Whether any cell was ever given a hole, or a material. Looking one up is a cache miss.
    has_holes: bool,
    has_materials: bool,
}

impl HeightField {
    /// A flat field at the height 0, of material 0 and with no holes.
    ///
    /// # Errors
    /// If a count is not from 1 to [`MAX_FIELD_CELLS`].
    pub fn new(columns: u32, rows: u32) -> Result<Self> {
        let whole = Arc::new(Tile::new([TILE; 2], |_, _| 0.0));
        Self::of_tiles([columns, rows], |_, cells| {
            Ok(if cells == [TILE; 2] { whole.clone() } else { Arc::new(Tile::new(cells, |_, _| 0.0)) })
        })
    }

    /// The same, with the `height` of each corner from its column and row. That is called once for each, row by row.
    ///
    /// # Errors
    /// If a count is not from 1 to [`MAX_FIELD_CELLS`], or a height is beyond [`MAX_SIZE`].
    pub fn from_fn(columns: u32, rows: u32, mut height: impl FnMut(u32, u32) -> f32) -> Result<Self> {
        // The heights of one row of tiles.
        let mut band = Vec::new();
        Self::of_tiles([columns, rows], |[left, top], cells| {
            let stride = columns + 1;
            if left == 0 {
                band.drain(..band.len().saturating_sub(stride as usize));
                for [column, row] in each([0..stride, top + u32::from(top > 0)..top + cells[1] + 1]) {
                    band.push(checked_height(height(column, row))?);
                }
            }
            Ok(Arc::new(Tile::new(cells, |x, z| band[(z * stride + left + x) as usize])))
        })
    }

    /// How many cells it has along X. It has one more height than that.
    pub fn columns(&self) -> u32 {
        self.cells[0]
    }

    /// How many cells it has along Z.
    pub fn rows(&self) -> u32 {
        self.cells[1]
    }

    /// The height of a corner.
    ///
    /// # Errors
    /// If the column is beyond [`Self::columns`], or the row beyond [`Self::rows`].
    pub fn height(&self, column: u32, row: u32) -> Result<f32> {
        check_position([column, row], self.cells)?;
        let cell = [column.min(self.cells[0] - 1), row.min(self.cells[1] - 1)];
        Ok(self.tile(cell).corners(cell)[(column - cell[0] + 2 * (row - cell[1])) as usize])
    }

    /// Sets the height of a corner.
    ///
    /// # Errors
    /// If there is no such corner, or the height is beyond [`MAX_SIZE`].
    pub fn set_height(&mut self, column: u32, row: u32, height: f32) -> Result<()> {
        if self.height(column, row)? != checked_height(height)? {
            for at @ [x, z] in each(squares(&tiles::cells_around([column, row], self.cells), TILE_LEVEL)) {
                let cells = self.cells_of(at);
                self.edit(at, |tile| tile.set_height([column - x * TILE, row - z * TILE], height, cells));
            }
        }
        Ok(())
    }

    /// Whether a cell is a hole, through which everything passes.
    ///
    /// # Errors
    /// If there is no such cell.
    pub fn is_hole(&self, column: u32, row: u32) -> Result<bool> {
        self.cell(column, row).map(|cell| self.tile(cell).is_hole(cell))
    }

    /// Makes a cell a hole, or fills it again.
    ///
    /// # Errors
    /// If there is no such cell.
    pub fn set_hole(&mut self, column: u32, row: u32, is_hole: bool) -> Result<()> {
        if self.is_hole(column, row)? != is_hole {
            self.edit([column / TILE, row / TILE], |tile| tile.set_hole([column, row], is_hole));
            self.has_holes = true;
        }
        Ok(())
    }

    /// The material of a cell, which is its [part](crate::Hit::part).
    ///
    /// # Errors
    /// If there is no such cell.
    pub fn material(&self, column: u32, row: u32) -> Result<u8> {
        self.cell(column, row).map(|cell| self.tile(cell).material(cell))
    }

    /// Sets the material of a cell. [`BodyMut::set_parts`](crate::BodyMut::set_parts) gives each material its friction and the like.
    ///
    /// # Errors
    /// If there is no such cell, or the material is not below [`MAX_FIELD_MATERIALS`].
    pub fn set_material(&mut self, column: u32, row: u32, material: u8) -> Result<()> {
        within("the material", material.into(), 0.0..=f32::from(MAX_FIELD_MATERIALS - 1))?;
        if self.material(column, row)? != material {
            self.edit([column / TILE, row / TILE], |tile| tile.set_material([column, row], material));
            self.has_materials = true;
        }
        Ok(())
    }

    /// The height of its triangles at a point that is measured in cells, hole or not. `None` outside the field.
    pub fn height_at(&self, x: f32, z: f32) -> Option<f32> {
        let split = |position: f32, cells: u32| {
            let cell = (position as u32).min(cells - 1);
            (0.0..=cells as f32).contains(&position).then_some((cell, position - cell as f32))
        };
        let ((column, u), (row, v)) = (split(x, self.cells[0])?, split(z, self.cells[1])?);
        let [first, along_x, along_z, last] = self.tile([column, row]).corners([column, row]);
        Some(if u + v <= 1.0 {
            first * (1.0 - u - v) + along_x * u + along_z * v
        } else {
            last * (u + v - 1.0) + along_x * (1.0 - v) + along_z * (1.0 - u)
        })
    }

    /// The lowest and the highest corner of those of some cells that are in the field, or two zeros if none is. It takes time in
    /// proportion to their perimeter, and almost none for an aligned square whose side is a power of two.
    pub fn height_range(&self, columns: Range<u32>, rows: Range<u32>) -> [f32; 2] {
        let cells = [columns.start..columns.end.min(self.cells[0]), rows.start..rows.end.min(self.cells[1])];
        let range = self.range_within(&cells, self.top(), [0; 2]);
        if range.is_empty() { [0.0; 2] } else { [range.low, range.high] }
    }

    /// Rectangles, as their columns and rows, that hold every cell which is not as in another field. Between a field and an edited
    /// clone it takes time in proportion to the edits. If the sizes differ, it is all of this one.
    pub fn differences(&self, other: &Self) -> Vec<[Range<u32>; 2]> {
        if self.cells != other.cells {
            return vec![self.all()];
        }
        let (mut found, tiles) = (Vec::new(), squares(&self.all(), TILE_LEVEL));
        for block in each(squares(&self.all(), BLOCK_LEVEL)) {
            let [ours, theirs] = [self, other].map(|field| field.blocks.get(block));
            if Arc::ptr_eq(ours, theirs) {
                continue;
            }
            for at in each(tiles::within(&tiles, BLOCK_LEVEL - TILE_LEVEL, block)) {
                if !Arc::ptr_eq(ours.get(at), theirs.get(at))
                    && let Some(cells) = ours.get(at).difference(theirs.get(at), self.cells_of(at))
                {
                    found.push(
                        [0, 1].map(|axis| {
                            at[axis] * TILE + cells[axis].start..at[axis] * TILE + cells[axis].end
                        }),
                    );
                }
            }
        }
        found
    }

    /// `tile` is given the first cell of each, row by row, and how many columns and rows it has.
    fn of_tiles(
        cells: [u32; 2],
        mut tile: impl FnMut([u32; 2], [u32; 2]) -> Result<Arc<Tile>>,
    ) -> Result<Self> {
        for (name, count) in ["the number of columns", "the number of rows"].into_iter().zip(cells) {
            within(name, count as f32, 1.0..=MAX_FIELD_CELLS as f32)?;
        }
        let top = cells[0].max(cells[1]).next_power_of_two().ilog2().saturating_sub(BLOCK_LEVEL);
        let mut field =
            Self { cells, blocks: Arc::new(Grid::new(top)), has_holes: false, has_materials: false };
        let empty = Arc::new(Grid::new(BLOCK_LEVEL - TILE_LEVEL));
        for block in each(squares(&field.all(), BLOCK_LEVEL)) {
            Arc::make_mut(&mut field.blocks).insert(block, HeightRange::EMPTY, empty.clone());
        }
        for at in each(squares(&field.all(), TILE_LEVEL)) {
            let tile = tile(at.map(|nth| nth * TILE), field.cells_of(at))?;
            Arc::make_mut(&mut field.blocks).edit(block_of(at), |block| {
                block.insert(at, tile.pyramid.whole(), tile);
                block.pyramid.whole()
            });
        }
        Ok(field)
    }

    fn edit(&mut self, at: [u32; 2], change: impl FnOnce(&mut Tile)) {
        Arc::make_mut(&mut self.blocks).edit(block_of(at), |block| {
            block.edit(at, |tile| {
                change(tile);
                tile.pyramid.whole()
            })
        });
    }

    /// The one that has a cell.
    #[inline]
    fn tile(&self, [x, z]: [u32; 2]) -> &Tile {
        self.blocks.get([x >> BLOCK_LEVEL, z >> BLOCK_LEVEL]).get([x >> TILE_LEVEL, z >> TILE_LEVEL])
    }

    /// How many columns and rows a tile has.
    fn cells_of(&self, tile: [u32; 2]) -> [u32; 2] {
        [0, 1].map(|axis| TILE.min(self.cells[axis] - tile[axis] * TILE))
    }

    fn cell(&self, column: u32, row: u32) -> Result<[u32; 2]> {
        check_position([column, row], self.cells.map(|count| count - 1)).map(|()| [column, row])
    }

    fn all(&self) -> Rectangle {
        [0..self.cells[0], 0..self.cells[1]]
    }

    /// The level of the smallest square that holds all its cells.
    #[inline]
    fn top(&self) -> u32 {
        self.cells[0].max(self.cells[1]).next_power_of_two().ilog2()
    }

    /// Of one square of a level, which must have a cell of the field.
    #[inline]
    fn range_of(&self, level: u32, at @ [x, z]: [u32; 2]) -> HeightRange {
        let first = [x << level, z << level];
        match level {
            BLOCK_LEVEL.. => self.blocks.pyramid.get(level - BLOCK_LEVEL, at),
            TILE_LEVEL.. => {
                self.blocks.get(first.map(|it| it >> BLOCK_LEVEL)).pyramid.get(level - TILE_LEVEL, at)
            }
            PATCH_LEVEL.. => self.tile(first).pyramid.get(level - PATCH_LEVEL, at),
            _ => self.scan(tiles::within(&self.all(), level, at)),
        }
    }

    /// Of cells in one tile.
    #[inline]
    fn scan(&self, [columns, rows]: Rectangle) -> HeightRange {
        let in_tile = |cells: &Range<u32>| cells.start % TILE..cells.start % TILE + (cells.end - cells.start);
        self.tile([columns.start, rows.start]).scan([in_tile(&columns), in_tile(&rows)])
    }

    /// Of those of some cells that are in one square of a level.
    fn range_within(&self, cells: &Rectangle, level: u32, at @ [x, z]: [u32; 2]) -> HeightRange {
        let wanted = tiles::within(cells, level, at);
        if wanted.iter().any(Range::is_empty) {
            HeightRange::EMPTY
        } else if wanted == tiles::within(&self.all(), level, at) {
            self.range_of(level, at)
        } else if level <= PATCH_LEVEL {
            self.scan(wanted)
        } else {
            let quarters = each([2 * x..2 * x + 2, 2 * z..2 * z + 2]);
            quarters.fold(HeightRange::EMPTY, |all, at| all.merged(self.range_within(cells, level - 1, at)))
        }
    }
}

impl std::fmt::Debug for HeightField {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "height field of {} × {} cells", self.cells[0], self.cells[1])
    }
}

fn block_of(tile: [u32; 2]) -> [u32; 2] {
    tile.map(|nth| nth >> (BLOCK_LEVEL - TILE_LEVEL))
}

fn checked_height(height: f32) -> Result<f32> {
    within("a height", height, -MAX_SIZE..=MAX_SIZE)
}

#[inline]
fn check_position(position: [u32; 2], last: [u32; 2]) -> Result<()> {
    let Some(axis) = (0..2).find(|&axis| position[axis] > last[axis]) else { return Ok(()) };
    Err(Error::OutOfRange {
        name: ["the column", "the row"][axis],
        value: position[axis].into(),
        min: 0.0,
        max: last[axis].into(),
    })
}
