//! A triangle mesh: validated, welded and cleaned, with a BVH.

use std::sync::OnceLock;

use glam::{I64Vec3, Vec3, Vec3A};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::mass::MassProperties;
use super::slabs::{self, Slabs};
use crate::base::aabb::Aabb;
use crate::base::bvh::{Bvh, LeafSlots};
use crate::base::error::{Error, Result};
use crate::base::limits::MAX_SIZE;
use crate::base::portable::{MinMax, Reduce};
use crate::base::validate::components_within;

/// Mesh vertices closer than this are welded (m).
const WELD_DISTANCE: f32 = 1e-5;
/// Two meshes rest apart by this fraction of the smaller one's length, so that their triangles seldom cross.
const SKIN_FRACTION: f32 = 4e-4;
/// The limit of that skin for a mesh of up to a kilometre, which is under the slop (m).
pub(crate) const MAX_SKIN: f32 = 1e-3;
/// A pair's skin is at least this fraction of the larger one's, which is well above the rounding of that one's vertices.
const LARGER_SKIN_FRACTION: f32 = 0.05;
/// The least skin of a very large mesh, as a fraction of its length: some roundings of its own vertices.
const MIN_SKIN_FRACTION: f32 = 1e-6;
/// A surface has no thickness, so its tolerances are those of a solid whose inner radius is this fraction of its length.
const INNER_RADIUS_FRACTION: f32 = 0.04;
/// Caps that radius, so that a large sheet is swept before it moves further than a contact can bring it back (m).
const MAX_INNER_RADIUS: f32 = 0.08;
/// A larger mesh is a landscape, whose triangles are large for what lies on it. Slabs would only slow its building.
const MAX_SLAB_TRIANGLES: usize = 1 << 18;

#[derive(Clone)]
pub(crate) struct TriangleMesh {
    pub vertices: Vec<Vec3>,
    pub triangles: Vec<[u32; 3]>,
    /// For each triangle that was left out, how many were kept before it.
    pub left_out: Vec<u32>,
    pub bvh: Bvh,
    /// By node of the BVH. Empty for a very large mesh.
    pub slabs: Vec<Slabs>,
    /// The centre and the half-extents of its AABB.
    pub bounds: (Vec3A, Vec3A),
    /// The distance that its triangles keep from those of another mesh (m).
    pub skin: f32,
    /// Most meshes are static, and never need it.
    pub(super) mass: OnceLock<MassProperties>,
    pub(super) rim_center: OnceLock<Vec3>,
    /// Present once it has been deformed. Each triangle then has three vertices of its own.
    pub(super) leaf_slots: Option<LeafSlots>,
}

/// The distance at which two shapes with these skins rest, which is 0 unless both are meshes (m).
#[inline]
pub(crate) fn pair_skin(a: f32, b: f32) -> f32 {
    if a.fmin(b) > 0.0 { a.fmin(b).fmax(LARGER_SKIN_FRACTION * a.fmax(b)) } else { 0.0 }
}

/// The skin of a surface of this length (m).
pub(super) fn skin_of(length: f32) -> f32 {
    (SKIN_FRACTION * length).clamp(WELD_DISTANCE, MAX_SKIN).fmax(MIN_SKIN_FRACTION * length)
}

/// The inner radius of a surface with these half-extents (m).
pub(super) fn inner_radius_of(half_extents: Vec3A) -> f32 {
    MAX_INNER_RADIUS.fmin(INNER_RADIUS_FRACTION * 2.0 * half_extents.fmax_element())
}

impl TriangleMesh {
    pub(super) fn new(vertices: &[Vec3], triangles: &[[u32; 3]]) -> Result<Self> {
        let (vertices, mut triangles) = welded(vertices, triangles)?;
        let left_out = drop_useless(&vertices, &mut triangles);
        if triangles.is_empty() {
            return Err(Error::EmptyMesh);
        }
        Ok(Self::of_clean(vertices, triangles, left_out))
    }

    /// With only some of its triangles, which keep their numbers. `left_out` is for the new mesh.
    pub(super) fn subset(&self, kept: &[u32], left_out: Vec<u32>) -> Self {
        let triangles = kept.iter().map(|&index| self.triangles[index as usize]).collect();
        Self { skin: self.skin, ..Self::of_clean(self.vertices.clone(), triangles, left_out) }
    }

    pub(super) fn of_clean(
        mut vertices: Vec<Vec3>,
        mut triangles: Vec<[u32; 3]>,
        left_out: Vec<u32>,
    ) -> Self {
        drop_unused(&mut vertices, &mut triangles);
        let corners_of = |index: u32| triangles[index as usize].map(|i| vertices[i as usize]);
        let bvh = Bvh::new(triangles.len() as u32, |index| Aabb::from_points(corners_of(index)));
        let whole = bvh.aabb();
        let skin = skin_of(whole.size().fmax_element());
        let bounds = (whole.center(), whole.half_extents());
        let slabs =
            if triangles.len() <= MAX_SLAB_TRIANGLES { slabs::of_mesh(&bvh, corners_of) } else { Vec::new() };
        Self {
            vertices,
            triangles,
            left_out,
            bvh,
            slabs,
            bounds,
            skin,
            mass: OnceLock::new(),
            rim_center: OnceLock::new(),
            leaf_slots: None,
        }
    }

    /// Along a unit vector (m).
    pub fn width_along(&self, axis: Vec3A) -> f32 {
        let heights = self.vertices.iter().map(|&vertex| axis.dot(vertex.into()));
        heights.clone().fold(f32::MIN, f32::fmax) - heights.fold(f32::MAX, f32::fmin)
    }

    pub fn triangle_count(&self) -> usize {
        self.triangles.len()
    }

    #[inline]
    pub fn triangle(&self, index: u32) -> [Vec3; 3] {
        self.triangles[index as usize].map(|corner| self.vertices[corner as usize])
    }

    /// Each edge once, however many triangles have it.
    pub(super) fn edges(&self) -> impl Iterator<Item = [Vec3; 2]> {
        let mut seen = FxHashSet::default();
        let sides = self.triangles.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]);
        let edges = sides.filter(move |&[from, to]| seen.insert((from.min(to), from.max(to))));
        edges.map(|ends| ends.map(|end| self.vertices[end as usize]))
    }

    /// That of the solid inside it or, where there is none, that of its surface.
    pub fn mass(&self) -> MassProperties {
        *self.mass.get_or_init(|| {
            let triangles = || (0..self.triangles.len() as u32).map(|index| self.triangle(index));
            let solid = self
                .open_edges()
                .next()
                .is_none()
                .then(|| MassProperties::of_solid(triangles(), self.bounds.0.into()))
                .flatten();
            solid.unwrap_or_else(|| MassProperties::of_shell(triangles(), self.bounds.0.into()))
        })
    }

    /// The middle of the edges that it is open at, from which a cone would close it. If there are none, that of its AABB.
    pub fn rim_center(&self) -> Vec3 {
        *self.rim_center.get_or_init(|| {
            let (mut sum, mut length) = (Vec3::ZERO, 0.0);
            for [from, to] in self.open_edges().map(|ends| ends.map(|end| self.vertices[end as usize])) {
                sum += from.midpoint(to) * from.distance(to);
                length += from.distance(to);
            }
            if length > 0.0 { sum / length } else { self.bounds.0.into() }
        })
    }

    /// The edges that are not traversed equally often in both directions, in ascending order.
    fn open_edges(&self) -> impl Iterator<Item = [u32; 2]> {
        let mut balance = FxHashMap::<_, i32>::default();
        for (from, to) in self.triangles.iter().flat_map(|&[a, b, c]| [(a, b), (b, c), (c, a)]) {
            *balance.entry([from.min(to), from.max(to)]).or_default() += if from < to { 1 } else { -1 };
        }
        let mut open = Vec::from_iter(balance.into_iter().filter(|edge| edge.1 != 0).map(|edge| edge.0));
        open.sort_unstable();
        open.into_iter()
    }
}

fn welded(vertices: &[Vec3], triangles: &[[u32; 3]]) -> Result<(Vec<Vec3>, Vec<[u32; 3]>)> {
    let mut welder = Welder::with_capacity(vertices.len().min(3 * triangles.len()));
    let mut welded_as = vec![None; vertices.len()];
    let mut kept = Vec::with_capacity(triangles.len());
    for (triangle, indices) in triangles.iter().enumerate() {
        let mut corners = [0u32; 3];
        for (corner, &index) in corners.iter_mut().zip(indices) {
            let missing = Error::VertexOutOfRange { triangle, index, vertices: vertices.len() };
            let vertex =
                components_within("a vertex", *vertices.get(index as usize).ok_or(missing)?, MAX_SIZE)?;
            *corner = *welded_as[index as usize].get_or_insert_with(|| welder.weld(vertex));
        }
        kept.push(corners);
    }
    Ok((welder.vertices, kept))
}

/// Drops the triangles that have no area, and keeps the first of those with the same corners, in any order. It sorts, since a
/// hash set of millions misses the cache at every insertion. Returns [`TriangleMesh::left_out`].
fn drop_useless(vertices: &[Vec3], triangles: &mut Vec<[u32; 3]>) -> Vec<u32> {
    // The sorted corners, then the triangle's index, as one number.
    let key = |(index, &(mut corners)): (usize, &[u32; 3])| {
        corners.sort_unstable();
        corners.into_iter().chain([index as u32]).fold(0, |key, part| key << 32 | u128::from(part))
    };
    let mut keys: Vec<u128> = triangles.iter().enumerate().map(key).collect();
    keys.sort_unstable();
    let mut is_repeated = vec![false; triangles.len()];
    for [before, key] in keys.array_windows() {
        if before >> 32 == key >> 32 {
            is_repeated[*key as u32 as usize] = true;
        }
    }
    let mut is_repeated = is_repeated.into_iter();
    let (mut kept, mut left_out) = (0, Vec::new());
    triangles.retain(|corners| {
        let is_kept =
            is_repeated.next() == Some(false) && has_area(corners.map(|corner| vertices[corner as usize]));
        left_out.extend((!is_kept).then_some(kept));
        kept += u32::from(is_kept);
        is_kept
    });
    left_out
}

/// Whether the triangle is wide enough for its normal to survive rounding.
pub(super) fn has_area([a, b, c]: [Vec3; 3]) -> bool {
    let longest = (b - a).length().fmax((c - b).length()).fmax((a - c).length());
    let least_width = WELD_DISTANCE.fmax(longest * 1e-5);
    (b - a).cross(c - a).length() > least_width * longest
}

/// Leaves only the vertices that the polygons use, in the order of their first use.
pub(super) fn drop_unused<V: Copy>(vertices: &mut Vec<V>, polygons: &mut [impl AsMut<[u32]>]) {
    let (all, mut kept_as) = (vertices.clone(), vec![None; vertices.len()]);
    vertices.clear();
    for index in polygons.iter_mut().flat_map(AsMut::as_mut) {
        *index = *kept_as[*index as usize].get_or_insert_with(|| {
            vertices.push(all[*index as usize]);
            vertices.len() as u32 - 1
        });
    }
}

/// Vertices that are all further apart than [`WELD_DISTANCE`], in a grid.
struct Welder {
    vertices: Vec<Vec3>,
    cells: FxHashMap<I64Vec3, SmallVec<[u32; 2]>>,
}

impl Welder {
    fn with_capacity(count: usize) -> Self {
        Self {
            vertices: Vec::with_capacity(count),
            cells: FxHashMap::with_capacity_and_hasher(count, FxBuildHasher),
        }
    }

    /// The index of a vertex that is near enough, which is added if there is none.
    fn weld(&mut self, vertex: Vec3) -> u32 {
        // Cells are wide enough that most searches need only one, and narrow enough to hold few vertices.
        let weld = f64::from(WELD_DISTANCE);
        let cell = |shift: f64| ((vertex.as_dvec3() + shift) / (10.0 * weld)).round().as_i64vec3();
        let (low, high) = (cell(-weld), cell(weld));
        let columns = (low.x..=high.x).flat_map(|x| (low.y..=high.y).map(move |y| (x, y)));
        let cells = columns.flat_map(|(x, y)| (low.z..=high.z).map(move |z| I64Vec3::new(x, y, z)));
        let near = |&index: &u32| self.vertices[index as usize].distance(vertex) <= WELD_DISTANCE;
        let found = cells.filter_map(|cell| self.cells.get(&cell)).flatten().copied().find(near);
        found.unwrap_or_else(|| {
            let index = self.vertices.len() as u32;
            self.vertices.push(vertex);
            self.cells.entry(cell(0.0)).or_default().push(index);
            index
        })
    }
}
