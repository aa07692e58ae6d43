//! A convex hull, laid out for finding its support vertex and support face.
//!
//! It is not parry's `ConvexPolyhedron`, whose contact features keep only four vertices of a face.

use std::ops::Range;

use glam::{Mat3A, Vec3, Vec3A, Vec4};
use smallvec::SmallVec;

use super::faces::Polyhedron;
use super::mass::MassProperties;
use crate::base::error::{Error, Result};
use crate::base::limits::{MAX_SIZE, MIN_SIZE};
use crate::base::portable::{MinMax, Reduce};
use crate::base::validate::components_within;

/// Up to this many vertices are all tried. A larger hull tries a sample, and hill-climbs from the best.
const MAX_SCANNED: usize = 64;

/// A hull keeps the points that it was built from, unless there are more than this for each of its vertices.
const MAX_POINTS_PER_VERTEX: usize = 8;

pub(crate) struct ConvexHull {
    /// Those that it was built from. Building from its vertices alone would round and order them differently.
    pub points: Vec<Vec3>,
    /// The x, y and z of every `stride`th vertex, four at a time.
    lanes: Vec<[Vec4; 3]>,
    stride: usize,
    pub vertices: Vec<Vec3A>,
    /// The centre of mass, which is well inside.
    pub middle: Vec3A,
    /// From there to the furthest vertex (m).
    pub radius: f32,
    pub faces: Vec<HullFace>,
    /// The corners of each face in turn.
    outlines: Vec<Vec3A>,
    /// Those of each vertex in turn.
    half_edges: Vec<HalfEdge>,
    /// The index of each vertex's first half-edge, and then the count.
    first_half_edges: Vec<u32>,
    /// For hill climbing: each vertex's neighbours on the exact hull, where every local maximum is the global one.
    /// Empty if all vertices are scanned.
    neighbours: Vec<SmallVec<[u32; 6]>>,
    pub(super) mass: MassProperties,
}

pub(crate) struct HullFace {
    pub normal: Vec3A,
    /// How far its plane lies along the normal (m).
    pub height: f32,
    corners: Range<u32>,
}

/// An edge, as it leaves a vertex.
struct HalfEdge {
    direction: Vec3A,
    /// On either side of it.
    faces: [u32; 2],
}

impl ConvexHull {
    pub(super) fn new(points: &[Vec3]) -> Result<Self> {
        let mut hull = Self::of_all(points)?;
        if points.len() > MAX_POINTS_PER_VERTEX * hull.vertices.len() {
            let vertices: Vec<Vec3> = hull.vertices.iter().map(|&vertex| vertex.into()).collect();
            // The vertices of the thinnest hull may count as flat.
            hull = Self::of_all(&vertices).unwrap_or(hull);
        }
        Ok(hull)
    }

    pub(super) fn of_all(points: &[Vec3]) -> Result<Self> {
        for &point in points {
            components_within("a point", point, MAX_SIZE)?;
        }
        let Polyhedron { vertices, normals, rings, triangles } = Polyhedron::hull_of(points)?;
        let (mut faces, mut outlines) = (Vec::new(), Vec::new());
        for (normal, ring) in normals.into_iter().zip(&rings) {
            let start = outlines.len();
            outlines.extend(ring.iter().map(|&corner| vertices[corner as usize]));
            let corners: &[Vec3] = &outlines[start..];
            let height = corners.iter().map(|corner| corner.dot(normal)).fold(f32::MIN, f32::fmax);
            faces.push(HullFace {
                normal: normal.into(),
                height,
                corners: start as u32..outlines.len() as u32,
            });
        }
        let first = *vertices.first().ok_or(Error::FlatHull)?;
        let surface = triangles.iter().map(|corners| corners.map(|corner| vertices[corner as usize]));
        let mass = MassProperties::of_solid(surface, first).ok_or(Error::FlatHull)?;
        let middle = mass.inertia.center;
        let radius = vertices.iter().map(|vertex| vertex.distance(middle)).fold(0.0, f32::fmax);

        let stride = vertices.len().div_ceil(MAX_SCANNED);
        let sample: Vec<_> = vertices.iter().copied().step_by(stride).collect();
        // A spare lane repeats the first vertex, which wins the tie.
        let lane = |four: &[Vec3], axis| std::array::from_fn(|i| four.get(i).unwrap_or(&first)[axis]).into();
        let lanes = sample.chunks(4).map(|four| [0, 1, 2].map(|axis| lane(four, axis))).collect();
        let (half_edges, first_half_edges) = half_edges(&vertices, &rings);
        let neighbours = if stride > 1 { neighbours(vertices.len(), &triangles) } else { Vec::new() };
        let [vertices, outlines] =
            [vertices, outlines].map(|points| points.into_iter().map(Vec3A::from).collect());
        Ok(Self {
            points: points.to_vec(),
            lanes,
            stride,
            vertices,
            middle: middle.into(),
            radius,
            faces,
            outlines,
            half_edges,
            first_half_edges,
            neighbours,
            mass,
        })
    }

    /// The index of the vertex that lies furthest along `direction`.
    #[inline(always)]
    pub fn support_vertex(&self, direction: Vec3A) -> usize {
        let (mut best, mut best_index) = (Vec4::MIN, Vec4::ZERO);
        let mut index = Vec4::new(0.0, 1.0, 2.0, 3.0);
        for [x, y, z] in &self.lanes {
            let height = x * direction.x + y * direction.y + z * direction.z;
            best_index = Vec4::select(height.cmpgt(best), index, best_index);
            best = best.fmax(height);
            index += 4.0;
        }
        let winners = best.cmpeq(Vec4::splat(best.fmax_element()));
        let found = Vec4::select(winners, best_index, index).fmin_element() as i32 as usize;
        if self.stride == 1 { found } else { self.climb(found * self.stride, direction) }
    }

    /// The greatest coordinate of its vertices along `direction`.
    #[inline]
    pub fn extent(&self, direction: Vec3A) -> f32 {
        if self.stride > 1 {
            return self.vertices[self.support_vertex(direction)].dot(direction);
        }
        let heights = self.lanes.iter().map(|[x, y, z]| x * direction.x + y * direction.y + z * direction.z);
        heights.fold(Vec4::MIN, Vec4::fmax).fmax_element()
    }

    /// The face whose normal is nearest to `direction`, of those that contain the support vertex and edge.
    #[inline]
    pub fn facing(&self, direction: Vec3A) -> &HullFace {
        let (mut slope, mut sides) = (f32::MIN, [0; 2]);
        for edge in self.half_edges_from(self.support_vertex(direction)) {
            let rise = edge.direction.dot(direction);
            (slope, sides) = if rise > slope { (rise, edge.faces) } else { (slope, sides) };
        }
        let [left, right] = sides.map(|face| &self.faces[face as usize]);
        if left.normal.dot(direction) >= right.normal.dot(direction) { left } else { right }
    }

    /// Anticlockwise about the face's normal.
    #[inline]
    pub fn corners(&self, face: &HullFace) -> &[Vec3A] {
        &self.outlines[face.corners.start as usize..face.corners.end as usize]
    }

    /// The centre and the half-extents of its AABB when it is rotated.
    pub fn rotated_aabb(&self, axes: &Mat3A) -> (Vec3A, Vec3A) {
        let span = |direction: Vec3A| {
            if self.stride > 1 {
                return [-direction, direction]
                    .map(|way| self.vertices[self.support_vertex(way)].dot(direction));
            }
            let heights =
                self.lanes.iter().map(|[x, y, z]| x * direction.x + y * direction.y + z * direction.z);
            let (low, high) =
                heights.fold((Vec4::MAX, Vec4::MIN), |(low, high), h| (low.fmin(h), high.fmax(h)));
            [low.fmin_element(), high.fmax_element()]
        };
        let [x, y, z] = [span(axes.row(0)), span(axes.row(1)), span(axes.row(2))];
        let [low, high] = [0, 1].map(|end| Vec3A::new(x[end], y[end], z[end]));
        (0.5 * (low + high), 0.5 * (high - low))
    }

    pub(super) fn inner_radius(&self) -> f32 {
        let depths = self.faces.iter().map(|face| face.height - face.normal.dot(self.middle));
        depths.fold(f32::MAX, f32::fmin).fmax(0.25 * MIN_SIZE)
    }

    #[inline(never)]
    fn climb(&self, mut vertex: usize, direction: Vec3A) -> usize {
        let height = |vertex: usize| self.vertices[vertex].as_dvec3().dot(direction.as_dvec3());
        loop {
            let neighbours = self.neighbours[vertex].iter().map(|&other| other as usize);
            let best = neighbours
                .fold(vertex, |best, other| if height(other) > height(best) { other } else { best });
            if std::mem::replace(&mut vertex, best) == best {
                return best;
            }
        }
    }

    #[inline]
    fn half_edges_from(&self, vertex: usize) -> &[HalfEdge] {
        &self.half_edges[self.first_half_edges[vertex] as usize..self.first_half_edges[vertex + 1] as usize]
    }
}

fn neighbours(vertices: usize, triangles: &[[u32; 3]]) -> Vec<SmallVec<[u32; 6]>> {
    let mut neighbours = vec![SmallVec::new(); vertices];
    for (from, to) in triangles.iter().flat_map(|&[a, b, c]| [(a, b), (b, c), (c, a)]) {
        neighbours[from as usize].push(to);
    }
    neighbours
}

fn half_edges(vertices: &[Vec3], rings: &[Vec<u32>]) -> (Vec<HalfEdge>, Vec<u32>) {
    let mut ends = Vec::new();
    for (face, ring) in (0u32..).zip(rings) {
        for (&from, &to) in ring.iter().zip(ring.iter().cycle().skip(1)) {
            ends.extend([(from, to, face), (to, from, face)]);
        }
    }
    ends.sort_unstable();
    let (mut half_edges, mut firsts) = (Vec::new(), vec![0]);
    for of_vertex in ends.chunk_by(|a, b| a.0 == b.0) {
        half_edges.extend(of_vertex.chunk_by(|a, b| a.1 == b.1).map(|sides| {
            let (from, to, face) = sides[0];
            let direction = (vertices[to as usize] - vertices[from as usize]).normalize_or_zero();
            HalfEdge { direction: direction.into(), faces: [face, sides[sides.len() - 1].2] }
        }));
        firsts.push(half_edges.len() as u32);
    }
    (half_edges, firsts)
}
