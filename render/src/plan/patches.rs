//! Chooses the patches of a terrain that a view draws, by their geometric error on the screen.
//!
//! Whether a node is split depends on that node and the camera alone. So the levels of a patch's neighbours are known
//! without visiting them, and a shadow map gets the same surface as its camera.

use bytemuck::{Pod, Zeroable};
use glam::{Affine3A, IVec2, UVec2, Vec3};

use crate::bounds::{Frustum, MeshBounds};
use crate::gpu_instance::GpuInstance;
use crate::level::LevelSelector;
use crate::quadtree::{PATCH_QUADS, Quadtree, QuadtreeNode, TOP_LEVEL, grid};

/// The steps to a node's neighbours, in the order of the grid's stitching strips.
const SIDES: [IVec2; 4] = [IVec2::NEG_X, IVec2::X, IVec2::NEG_Y, IVec2::Y];

/// `placement` in `terrain.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct GpuPatch {
    first_cell: UVec2,
    level: u32,
    /// For each side, how many levels coarser the neighbour is. It is 0 for a finer one, which does the stitching itself.
    coarser: [u8; 4],
}

/// A patch of one instance of a terrain.
pub struct Patch {
    pub record: GpuInstance,
    pub placement: GpuPatch,
    /// From the camera, in metres.
    pub distance: f32,
}

/// What the choice of patches depends on, besides the instance.
pub struct PatchSelector<'a> {
    pub tree: &'a Quadtree,
    /// Multiplies the error that `levels` tolerates.
    pub tolerance: f32,
    /// How far a vertex function may move a vertex, in the terrain's space.
    pub reach: f32,
    pub frustum: &'a Frustum,
    pub levels: &'a LevelSelector,
}

struct Traversal<'a> {
    selector: &'a PatchSelector<'a>,
    record: GpuInstance,
    transform: Affine3A,
    /// The eye in the terrain's space, and the length of each of that space's axes.
    eye: Vec3,
    scale: Vec3,
    patches: &'a mut Vec<Patch>,
}

impl PatchSelector<'_> {
    /// Adds the visible patches of an instance.
    pub fn select(&self, record: GpuInstance, patches: &mut Vec<Patch>) {
        let transform = record.transform.matrix();
        let scale = Vec3::from([0, 1, 2].map(|axis| transform.matrix3.col(axis).length()));
        // Unlike the inverse, a projection onto the axes is defined at a scale of zero. It is exact unless there is shear.
        let projected =
            transform.matrix3.transpose() * (self.levels.eye() - Vec3::from(transform.translation));
        let eye = projected / (scale * scale).max(Vec3::splat(f32::MIN_POSITIVE));
        let mut traversal = Traversal { selector: self, record, transform, eye, scale, patches };
        self.tree.roots().for_each(|root| traversal.visit(TOP_LEVEL, root, [0; 4]));
    }
}

impl Traversal<'_> {
    fn visit(&mut self, level: u32, at: UVec2, coarser: [u8; 4]) {
        let &PatchSelector { tree, reach, frustum, .. } = self.selector;
        let Some(node) = tree.node(level, at) else { return };
        let bounds = tree.node_bounds(level, at, node);
        if !frustum.intersects_box(&MeshBounds { radius: reach, ..bounds }, &self.transform) {
            return;
        }
        if !self.is_split(level, at, node) {
            let placement = GpuPatch { first_cell: at * (PATCH_QUADS << level), level, coarser };
            self.patches.push(Patch { record: self.record, placement, distance: self.distance(&bounds) });
            return;
        }
        // The same for the children that lie along each side.
        let outside: [u8; 4] = std::array::from_fn(|side| {
            let next = at.wrapping_add_signed(SIDES[side]);
            let is_leaf = |node| !self.is_split(level, next, node);
            coarser[side] + u8::from(coarser[side] > 0 || tree.node(level, next).is_some_and(is_leaf))
        });
        for corner in grid(0..2, 0..2) {
            let is_along = [corner.x == 0, corner.x == 1, corner.y == 0, corner.y == 1];
            self.visit(
                level - 1,
                2 * at + corner,
                std::array::from_fn(|side| if is_along[side] { outside[side] } else { 0 }),
            );
        }
    }

    fn is_split(&self, level: u32, at: UVec2, node: &QuadtreeNode) -> bool {
        let PatchSelector { tree, tolerance, levels, .. } = self.selector;
        let distance = self.distance(&tree.node_bounds(level, at, node));
        level > 0 && node.error * self.scale.y > tolerance * levels.tolerated_error(distance)
    }

    fn distance(&self, bounds: &MeshBounds) -> f32 {
        let nearest = self.eye.min(bounds.center + bounds.half_size).max(bounds.center - bounds.half_size);
        (Vec3::from(self.transform.translation) - self.selector.levels.eye()
            + self.transform.matrix3 * nearest)
            .length()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Camera;

    #[test]
    fn patches_cover_each_cell_once_and_know_the_level_of_every_coarser_neighbour() {
        let cells = UVec2::new(2100, 200);
        let spikes = [(1023, 33), (257, 129), (2099, 199)];
        let height = |column, row| if spikes.contains(&(column, row)) { 50.0 } else { 0.0 };
        let mut tree = Quadtree::new(cells);
        let leaves =
            Quadtree::leaves_of(&spikes.map(|(column, row)| [column - 1..column + 1, row - 1..row + 1]));
        leaves.iter().for_each(|&at| tree.set_leaf(at, &tree.sample(0, at, &height)));
        tree.update_ancestors(leaves, &height);

        let (mut record, mut patches) = (GpuInstance::zeroed(), Vec::new());
        record.transform.set_transform(&Affine3A::IDENTITY);
        let (frustum, levels) = (
            &Frustum { eye: Vec3::ZERO, planes: Vec::new() },
            &LevelSelector::new(&Camera::default(), 1000.0),
        );
        PatchSelector { tree: &tree, tolerance: 1.0, reach: 0.0, frustum, levels }
            .select(record, &mut patches);

        let placements = Vec::from_iter(patches.iter().map(|patch| patch.placement));
        let levels_at = |cell: UVec2| {
            let has_cell = |it: &&GpuPatch| {
                cell / (PATCH_QUADS << it.level) * (PATCH_QUADS << it.level) == it.first_cell
            };
            Vec::from_iter(placements.iter().filter(has_cell).map(|it| it.level))
        };
        assert!(grid(0..66, 0..7).all(|leaf| levels_at(leaf * PATCH_QUADS).len() == 1));
        for &GpuPatch { first_cell, level, coarser } in &placements {
            let neighbours =
                SIDES.map(|step| first_cell.wrapping_add_signed(step * (PATCH_QUADS << level) as i32));
            let expected = neighbours.map(|cell| {
                if cell.cmplt(cells).all() { levels_at(cell)[0].saturating_sub(level) as u8 } else { 0 }
            });
            assert_eq!(coarser, expected, "at {first_cell}");
        }
        assert!(placements.iter().any(|patch| patch.coarser.contains(&(TOP_LEVEL as u8))));
    }
}
