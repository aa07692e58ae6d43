//! The storage of a height field: a tree of blocks and tiles, which are copied on write.
//!
//! | | Cells along a side | Holds |
//! |---|---|---|
//! | patch | 8 | the smallest stored range of heights |
//! | tile | 64 | the heights and the cells, in 4.93 bytes a cell |
//! | block | 512 | 8 × 8 tiles |

use std::ops::Range;
use std::sync::Arc;

use super::pyramid::{HeightRange, Pyramid};

/// A square at a level is 2 to that power cells wide.
pub(super) const PATCH_LEVEL: u32 = 3;
pub(super) const TILE_LEVEL: u32 = 6;
pub(super) const BLOCK_LEVEL: u32 = 9;

pub(super) const TILE: u32 = 1 << TILE_LEVEL;
const SIDE: usize = TILE as usize;

/// The columns and the rows of a rectangle.
pub(super) type Rectangle = [Range<u32>; 2];

/// Its coordinates count from its own corner. It repeats the heights along the edges of the next tiles, so that each cell is in one.
#[derive(Clone)]
pub(super) struct Tile {
    /// By row.
    pub heights: [[f32; SIDE + 1]; SIDE + 1],
    /// A bit for each cell.
    pub holes: [u64; SIDE],
    /// Four bits for each cell.
    materials: [[u8; SIDE / 2]; SIDE],
    /// Of its patches.
    pub pyramid: Pyramid,
}

impl Tile {
    /// `cells` are how many columns and rows it has within the field.
    pub fn new(cells: [u32; 2], mut height: impl FnMut(u32, u32) -> f32) -> Self {
        let mut tile = Self {
            heights: [[0.0; SIDE + 1]; SIDE + 1],
            holes: [0; SIDE],
            materials: [[0; SIDE / 2]; SIDE],
            pyramid: Pyramid::new(TILE_LEVEL - PATCH_LEVEL),
        };
        for [x, z] in each([0..cells[0] + 1, 0..cells[1] + 1]) {
            tile.heights[z as usize][x as usize] = height(x, z);
        }
        each(squares(&cells.map(|count| 0..count), PATCH_LEVEL)).for_each(|patch| tile.refit(patch, cells));
        tile
    }

    pub fn set_height(&mut self, [x, z]: [u32; 2], height: f32, cells: [u32; 2]) {
        let old = std::mem::replace(&mut self.heights[z as usize][x as usize], height);
        for patch in each(squares(&cells_around([x, z], cells), PATCH_LEVEL)) {
            match self.pyramid.get(0, patch) {
                range if range.low < old && old < range.high => {
                    self.pyramid.set(patch, range.merged(HeightRange::of(height)))
                }
                _ => self.refit(patch, cells),
            }
        }
    }

    /// Those of a cell, at (x, z), (x + 1, z), (x, z + 1) and (x + 1, z + 1).
    #[inline]
    pub fn corners(&self, [x, z]: [u32; 2]) -> [f32; 4] {
        let (x, z) = (x as usize % SIDE, z as usize % SIDE);
        [self.heights[z][x], self.heights[z][x + 1], self.heights[z + 1][x], self.heights[z + 1][x + 1]]
    }

    #[inline]
    pub fn is_hole(&self, [x, z]: [u32; 2]) -> bool {
        self.holes[z as usize % SIDE] >> (x % TILE) & 1 == 1
    }

    pub fn set_hole(&mut self, [x, z]: [u32; 2], is_hole: bool) {
        let row = &mut self.holes[z as usize % SIDE];
        *row = *row & !(1 << (x % TILE)) | u64::from(is_hole) << (x % TILE);
    }

    #[inline]
    pub fn material(&self, [x, z]: [u32; 2]) -> u8 {
        self.materials[z as usize % SIDE][x as usize % SIDE / 2] >> (x % 2 * 4) & 15
    }

    pub fn set_material(&mut self, [x, z]: [u32; 2], material: u8) {
        let pair = &mut self.materials[z as usize % SIDE][x as usize % SIDE / 2];
        *pair = *pair & !(15 << (x % 2 * 4)) | material << (x % 2 * 4);
    }

    /// Over the corners of some cells.
    #[inline]
    pub fn scan(&self, [columns, rows]: Rectangle) -> HeightRange {
        let mut range = HeightRange::EMPTY;
        for row in &self.heights[rows.start as usize..=rows.end as usize] {
            for &height in &row[columns.start as usize..=columns.end as usize] {
                range = range.merged(HeightRange::of(height));
            }
        }
        range
    }

    /// Around the cells that differ from another tile's.
    pub fn difference(&self, other: &Self, cells: [u32; 2]) -> Option<Rectangle> {
        let mut found: Option<Rectangle> = None;
        let mut add = |new: Rectangle| {
            let old = found.take().unwrap_or(new.clone());
            found = Some(
                [0, 1].map(|axis| old[axis].start.min(new[axis].start)..old[axis].end.max(new[axis].end)),
            );
        };
        for (z, (ours, theirs)) in (0..).zip(self.heights.iter().zip(&other.heights)) {
            // Without an early exit the comparison is vectorised.
            if ours.iter().zip(theirs).fold(false, |differs, (a, b)| differs | (a != b)) {
                (0..=TILE)
                    .filter(|&x| ours[x as usize] != theirs[x as usize])
                    .for_each(|x| add(cells_around([x, z], cells)));
            }
        }
        for z in
            (0..SIDE).filter(|&z| self.holes[z] != other.holes[z] || self.materials[z] != other.materials[z])
        {
            for at @ [x, z] in each([0..TILE, z as u32..z as u32 + 1]) {
                if (self.is_hole(at), self.material(at)) != (other.is_hole(at), other.material(at)) {
                    add([x..x + 1, z..z + 1]);
                }
            }
        }
        found
    }

    fn refit(&mut self, patch: [u32; 2], cells: [u32; 2]) {
        self.pyramid.set(patch, self.scan(within(&cells.map(|count| 0..count), PATCH_LEVEL, patch)));
    }
}

/// A square of tiles, or of blocks. Its coordinates wrap round.
pub(super) struct Grid<T> {
    /// Row by row. `None` outside the field.
    items: Box<[Option<Arc<T>>]>,
    pub pyramid: Pyramid,
}

impl<T> Clone for Grid<T> {
    fn clone(&self) -> Self {
        Self { items: self.items.clone(), pyramid: self.pyramid.clone() }
    }
}

impl<T: Clone> Grid<T> {
    /// With 2 to the power `top` items along each side.
    pub fn new(top: u32) -> Self {
        Self { items: vec![None; 1 << (2 * top)].into(), pyramid: Pyramid::new(top) }
    }

    pub fn insert(&mut self, at: [u32; 2], range: HeightRange, item: Arc<T>) {
        self.items[self.index(at)] = Some(item);
        self.pyramid.set(at, range);
    }

    #[inline]
    pub fn get(&self, at: [u32; 2]) -> &Arc<T> {
        self.items[self.index(at)].as_ref().expect("a square within the field")
    }

    /// Copies an item if it is shared, and changes it. `change` returns its new range. This returns the whole grid's.
    pub fn edit(&mut self, at: [u32; 2], change: impl FnOnce(&mut T) -> HeightRange) -> HeightRange {
        let item = self.items[self.index(at)].as_mut().expect("a square within the field");
        self.pyramid.set(at, change(Arc::make_mut(item)));
        self.pyramid.whole()
    }

    #[inline]
    fn index(&self, [x, z]: [u32; 2]) -> usize {
        let top = self.pyramid.top();
        let mask = (1 << top) - 1;
        ((z & mask) << top | x & mask) as usize
    }
}

/// Row by row.
#[inline]
pub(super) fn each([columns, rows]: Rectangle) -> impl Iterator<Item = [u32; 2]> {
    rows.flat_map(move |z| columns.clone().map(move |x| [x, z]))
}

/// The squares of a level that some cells are in.
#[inline]
pub(super) fn squares([columns, rows]: &Rectangle, level: u32) -> Rectangle {
    let along = |cells: &Range<u32>| cells.start >> level..(cells.end + (1 << level) - 1) >> level;
    [along(columns), along(rows)]
}

/// Those of some cells that are in one square of a level.
#[inline]
pub(super) fn within([columns, rows]: &Rectangle, level: u32, [x, z]: [u32; 2]) -> Rectangle {
    let along =
        |cells: &Range<u32>, nth: u32| cells.start.max(nth << level)..cells.end.min((nth + 1) << level);
    [along(columns, x), along(rows, z)]
}

/// The cells that have a corner, among so many.
pub(super) fn cells_around(corner: [u32; 2], cells: [u32; 2]) -> Rectangle {
    [0, 1].map(|axis| corner[axis].saturating_sub(1)..cells[axis].min(corner[axis] + 1))
}
