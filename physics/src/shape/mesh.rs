//! Checking, welding and cleaning a triangle mesh.

use glam::Vec3;
use parry3d::shape::TriMesh;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::error::{Error, Result, components_within};
use crate::limits::MAX_SIZE;
use crate::tuning::WELD_DISTANCE;

pub(super) fn build(vertices: &[Vec3], triangles: &[[u32; 3]]) -> Result<TriMesh> {
    let mut welded = Vec::new();
    let mut by_cell = FxHashMap::default();
    let mut seen = FxHashSet::default();
    let mut kept = Vec::with_capacity(triangles.len());
    for (triangle, indices) in triangles.iter().enumerate() {
        let mut corners = [0u32; 3];
        for (corner, &index) in corners.iter_mut().zip(indices) {
            let missing = Error::VertexOutOfRange { triangle, index, vertices: vertices.len() };
            let vertex =
                components_within("a vertex", *vertices.get(index as usize).ok_or(missing)?, MAX_SIZE)?;
            let cell = (vertex.as_dvec3() / f64::from(WELD_DISTANCE)).round().as_i64vec3();
            *corner = *by_cell.entry(cell).or_insert_with(|| {
                welded.push(vertex);
                welded.len() as u32 - 1
            });
        }
        let mut unordered = corners;
        unordered.sort_unstable();
        if has_area(corners.map(|corner| welded[corner as usize])) && seen.insert(unordered) {
            kept.push(corners);
        }
    }
    TriMesh::new(welded, kept).map_err(|_| Error::EmptyMesh)
}

/// Whether the triangle is wide enough for its normal to survive rounding.
fn has_area([a, b, c]: [Vec3; 3]) -> bool {
    let longest = (b - a).length().max((c - b).length()).max((a - c).length());
    let least_width = WELD_DISTANCE.max(longest * 1e-5);
    (b - a).cross(c - a).length() > least_width * longest
}
