//! Cutting a mesh into nearly convex pieces, in the manner of V-HACD (Mamou 2016).
//!
//! It works on a voxel model. The piece with the most empty space in its hull is cut in two, by the plane across an
//! axis that leaves the least. parry's V-HACD is not used: it calls the system's cosine, so its cuts differ between platforms.

use glam::{IVec3, Vec3};
use parry3d::transformation::voxelization::{FillMode, VoxelSet};
use rustc_hash::FxHashSet;

use super::Shape;

/// The voxels along the mesh's longest side.
const RESOLUTION: u32 = 64;
/// A piece is left whole if the empty space in its hull is under this fraction of the whole mesh's hull.
const TOLERANCE: f32 = 0.01;
/// Planes are tried this many voxels apart, and then one apart around the best.
const STRIDE: i32 = 4;
/// The costs of cutting through solid and of cutting unevenly, as fractions of the piece's empty space. No one cut
/// shrinks the hull of a ring or a pipe, and these choose the one across its hollow.
const SOLID_COST: f32 = 0.3;
const UNEVEN_COST: f32 = 0.25;

/// The points of each piece: its part of the surface, and the voxels within. The mesh is about a unit long.
pub(super) fn cut(vertices: &[Vec3], triangles: &[[u32; 3]], max_pieces: usize) -> Vec<Vec<Vec3>> {
    let fill = FillMode::FloodFill { detect_cavities: false };
    let model = VoxelSet::voxelize(vertices, triangles, RESOLUTION, fill, false);
    let filled = FxHashSet::from_iter(model.voxels().iter().map(|voxel| voxel.coords));
    let voxels = model.voxels().iter().map(|voxel| Voxel {
        cell: voxel.coords,
        is_inner: !voxel.is_on_surface,
        open: IVec3::AXES.map(|axis| [-axis, axis].map(|step| !filled.contains(&(voxel.coords + step)))),
    });

    let mut pieces = vec![Piece::new(voxels.collect(), Vec::new())];
    let tolerance = TOLERANCE * (pieces[0].empty + pieces[0].voxels.len() as f32);
    while pieces.len() < max_pieces
        && let Some(worst) = (0..pieces.len()).max_by(|&a, &b| pieces[a].empty.total_cmp(&pieces[b].empty))
        && pieces[worst].empty > tolerance
        && let Some(plane) = pieces[worst].best_plane()
    {
        let piece = pieces.swap_remove(worst);
        pieces.extend(plane.halves().map(|half| {
            let voxels = piece.voxels.iter().filter_map(|voxel| half.keep(voxel));
            Piece::new(voxels.collect(), [&piece.bounds[..], &[half]].concat())
        }));
    }

    let points = |piece: Piece| {
        let inner = piece.voxels.iter().filter(|voxel| voxel.is_inner);
        let mut points = Vec::from_iter(inner.map(|voxel| model.origin + voxel.cell.as_vec3() * model.scale));
        for triangle in triangles {
            let corners = Vec::from(triangle.map(|index| vertices[index as usize]));
            points.extend(piece.bounds.iter().fold(corners, |polygon, half| half.clip(&polygon, &model)));
        }
        points
    };
    pieces.into_iter().map(points).collect()
}

#[derive(Clone, Copy)]
struct Voxel {
    cell: IVec3,
    is_inner: bool,
    /// On each axis, whether its piece has no voxel just below it, and just above.
    open: [[bool; 2]; 3],
}

impl Voxel {
    fn open_axes(&self) -> usize {
        self.open.iter().filter(|sides| sides.contains(&true)).count()
    }

    /// Only a corner whose three faces are open can be a vertex of the hull.
    fn open_corners(self) -> impl Iterator<Item = Vec3> {
        let sides = (0..8).map(|bits| [bits & 1, bits >> 1 & 1, bits >> 2]);
        sides
            .filter(move |sides| (0..3).all(|axis| self.open[axis][sides[axis] as usize]))
            .map(move |sides| (self.cell + IVec3::from(sides)).as_vec3())
    }
}

/// In voxels.
fn hull_volume(voxels: impl Iterator<Item = Voxel>) -> f32 {
    let corners = voxels.filter(|voxel| voxel.open_axes() == 3).flat_map(Voxel::open_corners);
    Shape::hull(&Vec::from_iter(corners)).map_or(0.0, |hull| hull.volume())
}

/// It lies just below the voxels of a `layer`.
#[derive(Clone, Copy)]
struct Plane {
    axis: usize,
    layer: i32,
}

impl Plane {
    fn halves(self) -> [HalfSpace; 2] {
        [false, true].map(|is_upper| HalfSpace { plane: self, is_upper })
    }
}

#[derive(Clone, Copy)]
struct HalfSpace {
    plane: Plane,
    is_upper: bool,
}

impl HalfSpace {
    /// The voxel if it is inside, with its face on the plane open.
    fn keep(self, voxel: &Voxel) -> Option<Voxel> {
        let (Plane { axis, layer }, mut voxel) = (self.plane, *voxel);
        let (side, edge) = if self.is_upper { (0, layer) } else { (1, layer - 1) };
        voxel.open[axis][side] |= voxel.cell[axis] == edge;
        ((voxel.cell[axis] >= layer) == self.is_upper).then_some(voxel)
    }

    /// The part of a convex polygon that is inside.
    fn clip(self, polygon: &[Vec3], model: &VoxelSet) -> Vec<Vec3> {
        let Plane { axis, layer } = self.plane;
        let level = model.origin[axis] + (layer as f32 - 0.5) * model.scale;
        let depth = |point: Vec3| if self.is_upper { point[axis] - level } else { level - point[axis] };
        let mut kept = Vec::new();
        for (&from, &to) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
            if depth(from) > 0.0 {
                kept.push(from);
            }
            if (depth(from) > 0.0) != (depth(to) > 0.0) {
                kept.push(from.lerp(to, depth(from) / (depth(from) - depth(to))));
            }
        }
        kept
    }
}

struct Piece {
    voxels: Vec<Voxel>,
    /// The cuts that made it.
    bounds: Vec<HalfSpace>,
    /// The volume of its hull that it does not fill, in voxels.
    empty: f32,
}

impl Piece {
    fn new(voxels: Vec<Voxel>, bounds: Vec<HalfSpace>) -> Self {
        // The steps of a slope leave about a voxel each, though the mesh there is not hollow.
        let steps = voxels.iter().filter(|voxel| !voxel.is_inner && voxel.open_axes() >= 2).count();
        let empty = hull_volume(voxels.iter().copied()) - (voxels.len() + steps) as f32;
        Self { voxels, bounds, empty }
    }

    /// `None` if it is a single voxel.
    fn best_plane(&self) -> Option<Plane> {
        let cells = || self.voxels.iter().map(|voxel| voxel.cell);
        let (low, high) = (cells().reduce(IVec3::min)?, cells().reduce(IVec3::max)?);
        let size = high - low + 1;
        let mut layers = size.to_array().map(|count| vec![0u32; count as usize]);
        for cell in cells() {
            (0..3).for_each(|axis| layers[axis][(cell - low)[axis] as usize] += 1);
        }
        // A cut opens only one more axis of a voxel.
        let edges = Vec::from_iter(self.voxels.iter().filter(|voxel| voxel.open_axes() >= 2));

        let cost = |plane @ Plane { axis, layer }: Plane| {
            let (below, above) = layers[axis].split_at((layer - low[axis]) as usize);
            let solid =
                above[0].min(below[below.len() - 1]) as f32 / (size.element_product() / size[axis]) as f32;
            let uneven =
                below.iter().sum::<u32>().abs_diff(above.iter().sum()) as f32 / self.voxels.len() as f32;
            let [a, b] =
                plane.halves().map(|half| hull_volume(edges.iter().filter_map(|voxel| half.keep(voxel))));
            (plane, a + b + self.empty * (SOLID_COST * solid + UNEVEN_COST * uneven))
        };
        let cheapest =
            |planes: Vec<Plane>| Some(planes.into_iter().map(cost).min_by(|a, b| a.1.total_cmp(&b.1))?.0);
        let across = |axis: usize| (low[axis] + 1..=high[axis]).map(move |layer| Plane { axis, layer });
        let rough = cheapest((0..3).flat_map(|axis| across(axis).step_by(STRIDE as usize)).collect())?;
        cheapest(across(rough.axis).filter(|plane| (plane.layer - rough.layer).abs() < STRIDE).collect())
    }
}
