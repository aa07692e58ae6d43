//! From a cloud of points to the flat faces of its convex hull.

use glam::{DMat3, DVec3, I64Vec3, Vec3};
use rustc_hash::FxHashMap;

use super::mesh::drop_unused;
use super::quickhull::{self, MAX_SPAN};
use crate::base::error::{Error, Result};
use crate::base::limits::MIN_SIZE;
use crate::base::portable::MinMax;

/// Triangles are one face if they leave its plane by less than this fraction of the hull's extent that way.
const FLATNESS: f64 = 1e-4;

/// The surface of a convex hull. All corners are indices of its vertices, anticlockwise from outside.
pub(super) struct Polyhedron {
    pub vertices: Vec<Vec3>,
    /// The outward normal of each face.
    pub normals: Vec<Vec3>,
    /// The corners of each face. Faces are flat only within a tolerance, so these need not fit edge to edge.
    pub rings: Vec<Vec<u32>>,
    /// The exact hull of the vertices: closed and convex.
    pub triangles: Vec<[u32; 3]>,
}

impl Polyhedron {
    /// It works in a space where the hull is about as wide every way, so that a plate or a needle is no harder
    /// than a ball, and on a grid far finer than `f32`.
    pub fn hull_of(points: &[Vec3]) -> Result<Self> {
        let exact: Vec<_> = points.iter().map(|point| point.as_dvec3()).collect();
        let stretch = stretch(&exact).ok_or(Error::FlatHull)?;
        // Rounding adds up to one to a span.
        let scale = (MAX_SPAN - 2) as f64;
        let on_grid = |&point: &DVec3| (stretch * (point - exact[0]) * scale).round().as_i64vec3();
        let grid: Vec<I64Vec3> = exact.iter().map(on_grid).collect();
        let stretched: Vec<_> = grid.iter().map(|point| point.as_dvec3() / scale).collect();

        let (mut normals, mut rings) = (Vec::new(), Vec::new());
        for (normal, members) in merge(&stretched, &quickhull::triangulate(&grid).ok_or(Error::FlatHull)?) {
            let ring = outline(&stretched, members, normal);
            if ring.len() >= 3 {
                normals.push((stretch.transpose() * normal).normalize().as_vec3());
                rings.push(ring);
            }
        }
        let mut corners: Vec<_> = points.iter().copied().zip(grid).collect();
        drop_unused(&mut corners, &mut rings);
        let (vertices, grid): (Vec<_>, Vec<_>) = corners.into_iter().unzip();
        let triangles = quickhull::triangulate(&grid).ok_or(Error::FlatHull)?;
        Ok(Self { vertices, normals, rings, triangles })
    }
}

/// The map that gives the points an extent of 1 along their length, width and depth. `None` if they are flat.
fn stretch(points: &[DVec3]) -> Option<DMat3> {
    let furthest = |offset: &dyn Fn(DVec3) -> DVec3| {
        let offsets = points.iter().map(|&point| offset(point));
        offsets.max_by(|a, b| a.length_squared().total_cmp(&b.length_squared()))
    };
    let first = *points.first()?;
    let end = first + furthest(&|point| point - first)?;
    let length = furthest(&|point| point - end)?.try_normalize()?;
    let width = furthest(&|point| (point - end).reject_from_normalized(length))?.try_normalize()?;
    let axes = DMat3::from_cols(length, width, length.cross(width)).transpose();
    let local = points.iter().map(|&point| axes * (point - end));
    let extents = local.clone().fold(DVec3::ZERO, DVec3::max) - local.fold(DVec3::ZERO, DVec3::min);
    // The points of a tilted plane are off it by their rounding error.
    let rounding = 4.0 * f64::from(f32::EPSILON) * furthest(&|point| point)?.length();
    let least = rounding.fmax(0.999 * f64::from(MIN_SIZE));
    (extents.min_element() >= least).then(|| DMat3::from_diagonal(extents.recip()) * axes)
}

/// The triangle on the left of each edge.
fn sides(triangles: &[[u32; 3]]) -> FxHashMap<(u32, u32), usize> {
    let sides_of =
        |(index, &[a, b, c]): (usize, &[u32; 3])| [(a, b), (b, c), (c, a)].map(|side| (side, index));
    triangles.iter().enumerate().flat_map(sides_of).collect()
}

/// Grows a face from each triangle that is not yet in one: the largest first, since its plane is the most accurate.
fn merge(points: &[DVec3], triangles: &[[u32; 3]]) -> Vec<(DVec3, Vec<u32>)> {
    let corners = |triangle: usize| triangles[triangle].map(|corner| points[corner as usize]);
    let areas: Vec<_> = (0..triangles.len()).map(corners).map(|[a, b, c]| (b - a).cross(c - a)).collect();
    let mut order: Vec<_> = (0..triangles.len()).collect();
    order.sort_by(|&a, &b| areas[b].length_squared().total_cmp(&areas[a].length_squared()));

    let (sides, mut taken, mut faces) = (sides(triangles), vec![false; triangles.len()], Vec::new());
    for seed in order {
        let Some(normal) = areas[seed].try_normalize().filter(|_| !taken[seed]) else { continue };
        let in_plane = |point: DVec3| normal.dot(point - corners(seed)[0]).abs() <= FLATNESS;
        let (mut open, mut members, mut area) = (vec![seed], Vec::new(), DVec3::ZERO);
        taken[seed] = true;
        while let Some(triangle) = open.pop() {
            let [a, b, c] = triangles[triangle];
            members.extend([a, b, c]);
            area += areas[triangle];
            for other in [(b, a), (c, b), (a, c)].map(|side| sides[&side]) {
                if !taken[other] && corners(other).into_iter().all(in_plane) {
                    taken[other] = true;
                    open.push(other);
                }
            }
        }
        faces.push((area.normalize_or(normal), members));
    }
    faces
}

/// The convex outline of points in a plane, by Andrew's monotone chain.
fn outline(points: &[DVec3], mut members: Vec<u32>, normal: DVec3) -> Vec<u32> {
    let (u, v) = normal.any_orthonormal_pair();
    let point = |index: u32| points[index as usize];
    let along = |a: u32, b: u32, axis: DVec3| point(a).dot(axis).total_cmp(&point(b).dot(axis));
    members.sort_by(|&a, &b| along(a, b, u).then(along(a, b, v)));
    members.dedup();
    let bulge = |a: u32, b: u32, c: u32| {
        (point(b) - point(a)).cross(point(c) - point(a)).dot(normal) / point(a).distance(point(c))
    };
    let mut ring: Vec<u32> = Vec::new();
    for _ in 0..2 {
        let start = ring.len();
        for &next in &members {
            while matches!(ring[start..], [.., a, b] if bulge(a, b, next) <= 0.0) {
                ring.pop();
            }
            ring.push(next);
        }
        ring.pop();
        members.reverse();
    }
    // A point part way along a side is no corner.
    let mut corners: Vec<u32> = Vec::new();
    for (place, &point) in ring.iter().enumerate() {
        let before = *corners.last().unwrap_or(&ring[ring.len() - 1]);
        let after = *ring.get(place + 1).or(corners.first()).unwrap_or(&before);
        if bulge(before, point, after) >= 0.01 * FLATNESS {
            corners.push(point);
        }
    }
    corners
}
