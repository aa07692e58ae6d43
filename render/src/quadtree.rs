//! The quadtree of a terrain, which has the bounds and the geometric error of each patch.
//!
//! A patch of level L is a grid of 32 × 32 quads, each of 2ᴸ × 2ᴸ cells. Where it passes the terrain's edge, its vertices
//! are clamped to that.

use std::ops::Range;

use glam::{UVec2, Vec3};

use crate::bounds::MeshBounds;

/// The quads along a side of a patch.
pub const PATCH_QUADS: u32 = 32;
/// The level of the roots, whose quads are as large as a leaf. So a patch's corners are always vertices of its neighbours.
pub const TOP_LEVEL: u32 = PATCH_QUADS.ilog2();
const PATCH_VERTICES: usize = PATCH_QUADS as usize + 1;

/// In the terrain's own space.
#[derive(Clone, Copy, Default)]
pub struct QuadtreeNode {
    low: f32,
    high: f32,
    /// An upper bound on the vertical distance from its patch to the full terrain.
    pub error: f32,
    /// The greatest vertical distance from its patch to its parent's.
    parent_error: f32,
}

pub struct Quadtree {
    /// The columns and the rows.
    pub cells: UVec2,
    /// From the leaves up, each row by row.
    levels: Vec<Vec<QuadtreeNode>>,
}

/// The heights at the vertices of one patch.
pub struct PatchHeights {
    /// The column and the row of each line of vertices.
    lines: [[u32; PATCH_VERTICES]; 2],
    pub rows: [[f32; PATCH_VERTICES]; PATCH_VERTICES],
}

impl Quadtree {
    /// That of a flat terrain at height 0.
    pub fn new(cells: UVec2) -> Self {
        let level =
            |level| vec![QuadtreeNode::default(); node_counts(cells, level).element_product() as usize];
        Self { cells, levels: (0..=TOP_LEVEL).map(level).collect() }
    }

    /// `None` beyond the terrain.
    pub fn node(&self, level: u32, at: UVec2) -> Option<&QuadtreeNode> {
        let counts = node_counts(self.cells, level);
        at.cmplt(counts).all().then(|| &self.levels[level as usize][(at.y * counts.x + at.x) as usize])
    }

    fn node_mut(&mut self, level: u32, at: UVec2) -> &mut QuadtreeNode {
        &mut self.levels[level as usize][(at.y * node_counts(self.cells, level).x + at.x) as usize]
    }

    pub fn roots(&self) -> impl Iterator<Item = UVec2> + use<> {
        let counts = node_counts(self.cells, TOP_LEVEL);
        grid(0..counts.x, 0..counts.y)
    }

    /// The AABB of a node that exists.
    pub fn node_bounds(&self, level: u32, at: UVec2, node: &QuadtreeNode) -> MeshBounds {
        let [start, end] = [at, at + 1].map(|at| (at * (PATCH_QUADS << level)).min(self.cells).as_vec2());
        MeshBounds::from_points(
            [Vec3::new(start.x, node.low, start.y), Vec3::new(end.x, node.high, end.y)].into_iter(),
        )
    }

    pub fn bounds(&self) -> MeshBounds {
        let roots = &self.levels[TOP_LEVEL as usize];
        let low = roots.iter().map(|root| root.low).fold(f32::MAX, f32::min);
        let high = roots.iter().map(|root| root.high).fold(f32::MIN, f32::max);
        let end = self.cells.as_vec2();
        MeshBounds::from_points([Vec3::new(0.0, low, 0.0), Vec3::new(end.x, high, end.y)].into_iter())
    }

    /// The leaves that have any of some rectangles of cells, each once.
    pub fn leaves_of(rectangles: &[[Range<u32>; 2]]) -> Vec<UVec2> {
        let leaves = |cells: &Range<u32>| cells.start / PATCH_QUADS..cells.end.div_ceil(PATCH_QUADS);
        let filled = rectangles.iter().filter(|[columns, rows]| !columns.is_empty() && !rows.is_empty());
        distinct(filled.flat_map(|[columns, rows]| grid(leaves(columns), leaves(rows))))
    }

    pub fn sample(&self, level: u32, at: UVec2, height: &impl Fn(u32, u32) -> f32) -> PatchHeights {
        let lines = [0, 1].map(|axis| {
            std::array::from_fn(|index| {
                ((at[axis] * PATCH_QUADS + index as u32) << level).min(self.cells[axis])
            })
        });
        PatchHeights { lines, rows: lines[1].map(|row| lines[0].map(|column| height(column, row))) }
    }

    /// [`update_ancestors`](Self::update_ancestors) must follow.
    pub fn set_leaf(&mut self, at: UVec2, heights: &PatchHeights) {
        let (mut low, mut high) = (f32::MAX, f32::MIN);
        for &height in heights.rows.as_flattened() {
            low = low.min(height);
            high = high.max(height);
        }
        *self.node_mut(0, at) = QuadtreeNode { low, high, error: 0.0, parent_error: heights.parent_error() };
    }

    pub fn update_ancestors(&mut self, mut changed: Vec<UVec2>, height: &impl Fn(u32, u32) -> f32) {
        for level in 1..=TOP_LEVEL {
            changed = distinct(changed.into_iter().map(|child| child / 2));
            for &at in &changed {
                let mut node = QuadtreeNode { low: f32::MAX, high: f32::MIN, error: 0.0, parent_error: 0.0 };
                for child in grid(0..2, 0..2).filter_map(|corner| self.node(level - 1, 2 * at + corner)) {
                    node.low = node.low.min(child.low);
                    node.high = node.high.max(child.high);
                    node.error = node.error.max(child.error + child.parent_error);
                }
                if level < TOP_LEVEL {
                    node.parent_error = self.sample(level, at, height).parent_error();
                }
                *self.node_mut(level, at) = node;
            }
        }
    }
}

impl PatchHeights {
    /// The parent has every second vertex and the same diagonals, so the two differ most at a vertex of this one.
    fn parent_error(&self) -> f32 {
        // For each line: the parent's line before it, and how far it is towards the next.
        let [columns, rows] = self.lines.map(|lines| {
            std::array::from_fn::<_, PATCH_VERTICES, _>(|index| {
                let first = (index & !1).min(PATCH_VERTICES - 3);
                (
                    first,
                    (lines[index] - lines[first]) as f32 / (lines[first + 2] - lines[first]).max(1) as f32,
                )
            })
        });
        let mut error = 0.0_f32;
        for (own, (row, v)) in self.rows.iter().zip(rows) {
            let (near, far) = (&self.rows[row], &self.rows[row + 2]);
            for (own, (column, u)) in own.iter().zip(columns) {
                let (next_column, next_row) = (near[column + 2], far[column]);
                let parent = if u + v <= 1.0 {
                    near[column] + u * (next_column - near[column]) + v * (next_row - near[column])
                } else {
                    let opposite = far[column + 2];
                    opposite + (1.0 - u) * (next_row - opposite) + (1.0 - v) * (next_column - opposite)
                };
                error = error.max((own - parent).abs());
            }
        }
        error
    }
}

fn node_counts(cells: UVec2, level: u32) -> UVec2 {
    cells.map(|side| side.div_ceil(PATCH_QUADS << level))
}

/// Row by row.
pub fn grid(columns: Range<u32>, rows: Range<u32>) -> impl Iterator<Item = UVec2> {
    rows.flat_map(move |row| columns.clone().map(move |column| UVec2::new(column, row)))
}

fn distinct(nodes: impl Iterator<Item = UVec2>) -> Vec<UVec2> {
    let mut nodes = Vec::from_iter(nodes);
    nodes.sort_unstable_by_key(|at| (at.y, at.x));
    nodes.dedup();
    nodes
}

#[cfg(test)]
mod tests {
    use super::*;

    fn built(cells: UVec2, height: impl Fn(u32, u32) -> f32) -> Quadtree {
        let (mut tree, leaves) = (Quadtree::new(cells), Quadtree::leaves_of(&[[0..cells.x, 0..cells.y]]));
        leaves.iter().for_each(|&at| tree.set_leaf(at, &tree.sample(0, at, &height)));
        tree.update_ancestors(leaves, &height);
        tree
    }

    #[test]
    fn a_plane_has_no_error_even_where_patches_pass_its_edge() {
        let tree = built(UVec2::new(77, 131), |column, row| 0.5 * column as f32 - 0.25 * row as f32);
        assert!(tree.node(TOP_LEVEL, UVec2::ZERO).unwrap().error < 1e-4);
        assert_eq!(tree.bounds().half_size, Vec3::new(77.0, 38.5 + 32.75, 131.0) / 2.0);
    }

    #[test]
    fn a_spike_is_the_error_of_every_patch_that_skips_it_and_of_no_other() {
        let tree = built(UVec2::splat(128), |column, row| if (column, row) == (71, 5) { 3.0 } else { 0.0 });
        let errors = [(0, 2), (1, 1), (2, 0), (TOP_LEVEL, 0), (1, 0)]
            .map(|(level, column)| tree.node(level, UVec2::new(column, 0)).unwrap().error);
        assert_eq!(errors, [0.0, 3.0, 3.0, 3.0, 0.0]);
    }
}
