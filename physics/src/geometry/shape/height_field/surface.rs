//! A height field as a geometry: its triangles, in metres.

use std::ops::{ControlFlow, Range};

use glam::{Vec3, Vec3A, Vec4};
use parry3d::shape::{self as parry, HeightFieldCellStatus};
use parry3d::utils::Array2;

use super::HeightField;
use super::pyramid::HeightRange;
use super::tiles::{PATCH_LEVEL, Rectangle, TILE, TILE_LEVEL, Tile, each, squares, within as cells_within};
use crate::base::aabb::Aabb;
use crate::base::error::Result;
use crate::base::limits::{MAX_SIZE, MIN_SIZE};
use crate::base::portable::{MinMax, Reduce};
use crate::base::simd::prefetch;
use crate::base::validate::within;
use crate::geometry::Vec3x4;
use crate::geometry::shape::mass::MassProperties;
use crate::geometry::shape::{Geometry, mesh};

/// A region grows by this fraction of its coordinates, so that rounding never culls a cell.
const ROUNDING: f32 = 4.0 * f32::EPSILON;

/// To either side of a point.
const MAX_PREFETCHED_ROWS: f32 = 4.0;
/// Testing more against one plane takes longer than finding the triangles that are near.
const MAX_TESTED_CELLS: usize = 400;

/// Corner (column, row) is at `origin + scale × (column, height, row)`. The index of a triangle is 2 (row × columns + column), plus 1
/// for the one beyond the diagonal.
#[derive(Clone)]
pub(crate) struct FieldSurface {
    pub field: HeightField,
    pub scale: Vec3A,
    inverse_scale: Vec3A,
    pub origin: Vec3A,
    /// A bit for each material whose cells are left out.
    pub hidden: u16,
    /// Counts the edits, so that copies of its triangles can be seen to be out of date.
    pub revision: u32,
    /// The centre and the half-extents of its AABB.
    pub bounds: (Vec3A, Vec3A),
    /// As a mesh's (m).
    pub skin: f32,
    /// That of the box which held it at first, so that an edit does not move the centre of mass.
    pub mass: MassProperties,
}

impl FieldSurface {
    pub fn new(field: HeightField, scale: Vec3, origin: Vec3) -> Result<Self> {
        within("the width of a cell", scale.x.abs(), MIN_SIZE..=MAX_SIZE / field.columns() as f32)?;
        within("the depth of a cell", scale.z.abs(), MIN_SIZE..=MAX_SIZE / field.rows() as f32)?;
        within("the scale of the heights", scale.y, -MAX_SIZE..=MAX_SIZE)?;
        // A flat field still has an order to its heights.
        let scale = Vec3A::from(scale).with_y(scale.y.abs().fmax(1e-20).copysign(scale.y));
        let unfitted = Self {
            field,
            scale,
            inverse_scale: scale.recip(),
            origin: origin.into(),
            hidden: 0,
            revision: 0,
            bounds: Default::default(),
            skin: 0.0,
            mass: MassProperties::of_ball(1.0),
        };
        let mut surface = unfitted.with_field(unfitted.field.clone())?;
        let (center, half) = surface.bounds;
        surface.skin = mesh::skin_of(2.0 * half.fmax_element());
        surface.mass = MassProperties {
            volume: 0.0,
            ..MassProperties::of(&Geometry::Cuboid(parry::Cuboid::new(half.into())))
        };
        surface.mass.inertia.center = center.into();
        Ok(surface)
    }

    /// With other heights and cells.
    pub fn with_field(&self, field: HeightField) -> Result<Self> {
        let range = field.blocks.pyramid.whole();
        for height in [range.low, range.high] {
            within("a scaled height", height * self.scale.y, -MAX_SIZE..=MAX_SIZE)?;
        }
        let whole = self.aabb(&field.all(), range);
        Ok(Self {
            field,
            bounds: (whole.center(), whole.half_extents()),
            revision: self.revision.wrapping_add(1),
            ..*self
        })
    }

    /// `None` if it has cells with one triangle, or with the other diagonal.
    pub fn from_parry(source: &parry::HeightField) -> Option<Result<Self>> {
        let statuses = source.cells_statuses();
        let is_hole = |status: &HeightFieldCellStatus| status.contains(HeightFieldCellStatus::CELL_REMOVED);
        statuses.data().iter().all(|status| status.is_empty() || is_hole(status)).then(|| {
            let (columns, rows) = (source.ncols() as u32, source.nrows() as u32);
            let mut field =
                HeightField::from_fn(columns, rows, |x, z| source.heights()[(z as usize, x as usize)])?;
            for [x, z] in each(field.all()).filter(|&[x, z]| is_hole(&statuses[(z as usize, x as usize)])) {
                field.set_hole(x, z, true)?;
            }
            let size = source.scale();
            Self::new(field, size / Vec3::new(columns as f32, 1.0, rows as f32), -0.5 * size.with_y(0.0))
        })
    }

    /// `None` unless it is centred on X and Z when it is moved by `offset`, as parry's are.
    pub fn to_parry(&self, offset: Vec3) -> Option<parry::HeightField> {
        let [columns, rows] = self.field.cells;
        let size = Vec3::from(self.scale) * Vec3::new(columns as f32, 1.0, rows as f32);
        (Vec3::from(self.origin) + offset).abs_diff_eq(-0.5 * size.with_y(0.0), 1e-6 * size.length()).then(
            || {
                let height = |z: usize, x: usize| {
                    self.field.height(x as u32, z as u32).expect("a corner of the field")
                };
                let mut made = parry::HeightField::new(
                    Array2::from_fn(rows as usize + 1, columns as usize + 1, height),
                    size,
                );
                for [x, z] in each(self.field.all()).filter(|&cell| !self.has_cell(cell)) {
                    made.set_cell_status(z as usize, x as usize, HeightFieldCellStatus::CELL_REMOVED);
                }
                made
            },
        )
    }

    /// Its corners, and the triangles that are not left out.
    pub fn to_mesh(&self) -> (Vec<Vec3>, Vec<[u32; 3]>) {
        let [columns, rows] = self.field.cells;
        let corner = |[x, z]: [u32; 2]| {
            self.point([x, z], self.field.height(x, z).expect("a corner of the field")).into()
        };
        let firsts =
            each(self.field.all()).filter(|&cell| self.has_cell(cell)).map(|[x, z]| z * (columns + 1) + x);
        let triangles = firsts
            .flat_map(|at| [[at, at + columns + 1, at + 1], [at + 1, at + columns + 1, at + columns + 2]]);
        (each([0..columns + 1, 0..rows + 1]).map(corner).collect(), triangles.collect())
    }

    /// More than any index of a triangle.
    pub fn index_bound(&self) -> u32 {
        2 * self.field.cells[0] * self.field.cells[1]
    }

    /// Whether a triangle is neither in a hole nor hidden.
    pub fn has_triangle(&self, index: u32) -> bool {
        self.has_cell(self.cell_of(index))
    }

    #[inline]
    pub fn material(&self, index: u32) -> u32 {
        if !self.field.has_materials {
            return 0;
        }
        let cell = self.cell_of(index);
        self.field.tile(cell).material(cell).into()
    }

    #[inline]
    pub fn triangle(&self, index: u32) -> [Vec3A; 3] {
        let cell = self.cell_of(index);
        self.triangles(cell, self.field.tile(cell).corners(cell))[index as usize % 2]
    }

    /// Each edge once.
    pub fn edges(&self) -> impl Iterator<Item = [Vec3A; 2]> {
        let [columns, rows] = self.field.cells;
        each(self.field.all()).filter(|&cell| self.has_cell(cell)).flat_map(move |cell @ [x, z]| {
            let [[first, along_z, along_x], [.., last]] =
                self.triangles(cell, self.field.tile(cell).corners(cell));
            let ends_x = (x + 1 == columns || !self.has_cell([x + 1, z])).then_some([along_x, last]);
            let ends_z = (z + 1 == rows || !self.has_cell([x, z + 1])).then_some([along_z, last]);
            [[first, along_x], [first, along_z], [along_x, along_z]].into_iter().chain(ends_x).chain(ends_z)
        })
    }

    /// Gives `visitor` the triangles of the cells whose AABBs intersect `region`, with their indices, until it breaks.
    #[inline]
    pub fn visit(
        &self,
        region: &Aabb,
        mut visitor: impl FnMut(u32, [Vec3A; 3]) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let Some((cells, heights)) = self.cells_in(region) else { return ControlFlow::Continue(()) };
        let mut visit_cells = |tile: &Tile, [columns, rows]: Rectangle| {
            for z in rows {
                for x in columns.clone() {
                    let corners = tile.corners([x, z]);
                    let [a, b, c, d] = corners.map(HeightRange::of);
                    if a.merged(b).merged(c.merged(d)).overlaps(heights) && self.is_solid(tile, [x, z]) {
                        for (index, triangle) in
                            (self.first_index([x, z])..).zip(self.triangles([x, z], corners))
                        {
                            visitor(index, triangle)?;
                        }
                    }
                }
            }
            ControlFlow::Continue(())
        };
        let [columns, rows] = squares(&cells, TILE_LEVEL);
        for z in rows {
            for x in columns.clone() {
                let cells = cells_within(&cells, TILE_LEVEL, [x, z]);
                let tile = self.field.tile([x << TILE_LEVEL, z << TILE_LEVEL]);
                if cells[0].len() * cells[1].len() <= 1 << (2 * PATCH_LEVEL) {
                    visit_cells(tile, cells)?;
                } else if tile.pyramid.whole().overlaps(heights) {
                    for patch in each(squares(&cells, PATCH_LEVEL))
                        .filter(|&it| tile.pyramid.get(0, it).overlaps(heights))
                    {
                        visit_cells(tile, cells_within(&cells, PATCH_LEVEL, patch))?;
                    }
                }
            }
        }
        ControlFlow::Continue(())
    }

    /// Gives `each` the triangles that are over or under a small region, four at a time: their corners, the index of the first, and a bit for
    /// each that exists. Returns `false`, and gives none, if the region is large or on several tiles.
    #[inline(always)]
    pub fn visit_in_fours(&self, region: &Aabb, mut each: impl FnMut([Vec3x4; 3], u32, u32)) -> bool {
        let Some(([columns, rows], _)) = self.cells_in(region) else { return true };
        let (first, last) = ([columns.start, rows.start], [columns.end - 1, rows.end - 1]);
        if columns.len() * rows.len() > 1 << (2 * PATCH_LEVEL)
            || (first[0] ^ last[0] | first[1] ^ last[1]) >= TILE
        {
            return false;
        }
        let (tile, is_whole) = (self.field.tile(first), !self.field.has_holes && self.hidden == 0);
        for z in rows {
            let [near, far] = [0, 1].map(|row| &tile.heights[(z % TILE) as usize + row]);
            for x in columns.clone().step_by(2) {
                let [left, middle, right] =
                    [x, x + 1, columns.end.min(x + 2)].map(|column| (column + x % TILE - x) as usize);
                let corner = |along_x: [f32; 4], heights: [f32; 4], along_z: [f32; 4]| {
                    let unscaled = [
                        Vec4::from(along_x) + x as i32 as f32,
                        heights.into(),
                        Vec4::from(along_z) + z as i32 as f32,
                    ];
                    Vec3x4::from_fn(|axis| unscaled[axis] * self.scale[axis] + self.origin[axis])
                };
                let corners = [
                    corner(
                        [0.0, 1.0, 1.0, 2.0],
                        [near[left], near[middle], near[middle], near[right]],
                        [0.0; 4],
                    ),
                    corner([0.0, 0.0, 1.0, 1.0], [far[left], far[left], far[middle], far[middle]], [1.0; 4]),
                    corner(
                        [1.0, 1.0, 2.0, 2.0],
                        [near[middle], far[middle], near[right], far[right]],
                        [0.0, 1.0, 0.0, 1.0],
                    ),
                ];
                let bits =
                    |x: u32| 3 * u32::from((x < columns.end) & (is_whole || self.is_solid(tile, [x, z])));
                each(corners, self.first_index([x, z]), bits(x) | bits(x + 1) << 2);
            }
        }
        true
    }

    /// Starts to load the heights within a `radius` of a point, or some of them.
    #[inline]
    pub fn prefetch(&self, point: Vec3A, radius: f32) {
        let at = (point - self.origin) * self.inverse_scale;
        let reach = (radius * self.inverse_scale.z.abs()).fmin(MAX_PREFETCHED_ROWS);
        let cell @ [x, z] = [at.x as i32 as u32, (at.z - reach) as i32 as u32];
        if x < self.field.cells[0] && z < self.field.cells[1] {
            for row in
                self.field.tile(cell).heights[(z % TILE) as usize..].iter().take((2.0 * reach) as usize + 3)
            {
                prefetch(&raw const row[(x % TILE) as usize], 1);
            }
        }
    }

    /// The triangle that is over or under a point, with its index.
    #[inline]
    pub fn triangle_at(&self, point: Vec3A) -> Option<(u32, [Vec3A; 3])> {
        let at = (point - self.origin) * self.inverse_scale;
        let cell @ [x, z] = [at.x as i32 as u32, at.z as i32 as u32];
        if x >= self.field.cells[0] || z >= self.field.cells[1] {
            return None;
        }
        let (tile, half) = (self.field.tile(cell), at.x + at.z > (x + z + 1) as i32 as f32);
        self.is_solid(tile, cell).then(|| {
            (
                self.first_index(cell) + u32::from(half),
                self.triangles(cell, tile.corners(cell))[usize::from(half)],
            )
        })
    }

    /// Whether all that is over or under a region lies behind the plane through a point. It is also false if that is too many cells to
    /// test.
    #[inline]
    pub fn is_behind(&self, region: &Aabb, point: Vec3A, normal: Vec3A) -> bool {
        let Some((cells, _)) = self.cells_in(region) else { return true };
        if cells[0].len() * cells[1].len() > MAX_TESTED_CELLS {
            return false;
        }
        let (slopes, rounding) =
            (normal * self.scale, ROUNDING * (point.abs() + self.origin.abs()).fmax_element());
        let [tile_columns, tile_rows] = squares(&cells, TILE_LEVEL);
        let mut most = Vec4::MIN;
        for tile_z in tile_rows {
            for tile_x in tile_columns.clone() {
                let [columns, rows] = cells_within(&cells, TILE_LEVEL, [tile_x, tile_z]);
                let first = [columns.start, rows.start];
                let (distance, [x, z]) =
                    (normal.dot(self.point(first, 0.0) - point), first.map(|it| (it % TILE) as usize));
                let rows = &self.field.tile(first).heights[z..=z + rows.len()];
                // Four columns at a time. The last four may repeat some, or take in a few more.
                for start in (x..=x + columns.len())
                    .step_by(4)
                    .map(|start| start.min((x + columns.len()).saturating_sub(3)))
                {
                    let mut ramp = distance
                        + slopes.x * (Vec4::new(0.0, 1.0, 2.0, 3.0) + (start as i32 - x as i32) as f32);
                    for row in rows {
                        most = most.fmax(Vec4::from_slice(&row[start..]) * slopes.y + ramp);
                        ramp += slopes.z;
                    }
                }
            }
        }
        most.fmax_element() < -rounding
    }

    /// The AABB of some cells.
    pub fn aabb_of(&self, cells @ [columns, rows]: &Rectangle) -> Aabb {
        let [low, high] = self.field.height_range(columns.clone(), rows.clone());
        self.aabb(cells, HeightRange { low, high })
    }

    /// The height of the surface over a point, less the point's, along the direction in which the heights rise (m).
    pub fn depth_of(&self, point: Vec3A) -> Option<f32> {
        let point = (point - self.origin) * self.inverse_scale;
        let cell = [point.x as u32, point.z as u32];
        let height = self.field.height_at(point.x, point.z)?;
        self.has_cell([0, 1].map(|axis| cell[axis].min(self.field.cells[axis] - 1)))
            .then(|| (height - point.y) * self.scale.y.abs())
    }

    /// The cells that are over or under a region, and its range of unscaled heights.
    #[inline]
    pub(super) fn cells_in(&self, region: &Aabb) -> Option<(Rectangle, HeightRange)> {
        let margin = (region.min.abs().fmax(region.max.abs()) + self.origin.abs()) * ROUNDING;
        let [from, to] = [region.min - margin, region.max + margin]
            .map(|corner| (corner - self.origin) * self.inverse_scale);
        let (low, high) = (from.fmin(to), from.fmax(to));
        let [columns, rows] = self.field.cells;
        let along =
            |low: f32, high: f32, count: u32| -> Range<u32> { low as u32..(high as u32).min(count - 1) + 1 };
        let is_over = high.x >= 0.0 && high.z >= 0.0 && low.x < columns as f32 && low.z < rows as f32;
        is_over.then(|| {
            (
                [along(low.x, high.x, columns), along(low.z, high.z, rows)],
                HeightRange { low: low.y, high: high.y },
            )
        })
    }

    #[inline]
    pub(super) fn aabb(&self, [columns, rows]: &Rectangle, HeightRange { low, high }: HeightRange) -> Aabb {
        let (from, to) =
            (self.point([columns.start, rows.start], low), self.point([columns.end, rows.end], high));
        Aabb { min: from.fmin(to), max: from.fmax(to) }
    }

    #[inline]
    pub(super) fn has_cell(&self, cell: [u32; 2]) -> bool {
        self.is_solid(self.field.tile(cell), cell)
    }

    #[inline]
    pub(super) fn first_index(&self, [x, z]: [u32; 2]) -> u32 {
        2 * (z * self.field.cells[0] + x)
    }

    /// Those of a cell, from the heights of its corners.
    #[inline]
    pub(super) fn triangles(&self, [x, z]: [u32; 2], heights: [f32; 4]) -> [[Vec3A; 3]; 2] {
        let (along_x, along_z) = (self.point([x + 1, z], heights[1]), self.point([x, z + 1], heights[2]));
        [
            [self.point([x, z], heights[0]), along_z, along_x],
            [along_x, along_z, self.point([x + 1, z + 1], heights[3])],
        ]
    }

    #[inline]
    fn is_solid(&self, tile: &Tile, cell: [u32; 2]) -> bool {
        !(self.field.has_holes && tile.is_hole(cell))
            && (self.hidden == 0 || self.hidden >> tile.material(cell) & 1 == 0)
    }

    #[inline]
    fn cell_of(&self, index: u32) -> [u32; 2] {
        [index / 2 % self.field.cells[0], index / 2 / self.field.cells[0]]
    }

    #[inline]
    fn point(&self, [x, z]: [u32; 2], height: f32) -> Vec3A {
        Vec3A::new(x as i32 as f32, height, z as i32 as f32) * self.scale + self.origin
    }
}
