//! A convex shape against the triangles of a mesh, without bumps at the edges between them.
//!
//! Taken alone, a triangle of a flat floor pushes sideways on whatever nears its edge. So contacts
//! with faces are accepted first, and a triangle that does not rise above an accepted contact's
//! plane has no say in the normal. This needs no adjacency, so it also holds at T-junctions and cracks.

use glam::Vec3;
use parry3d::bounding_volume::{Aabb, BoundingVolume};
use parry3d::shape::TriMesh;

use super::axis::{self, Axis};
use super::convex::{Convex, Triangle};
use super::patch::Patch;
use super::{Collider, Tolerance, clip};
use crate::tuning::SAME_NORMAL;

/// How much further than needed the triangles are fetched, as a share of the shape's size.
const FETCH_MARGIN: f32 = 0.25;

/// The triangles near a shape, fetched again only when it has left the region that they cover.
#[derive(Clone, Debug, Default)]
pub(crate) struct NearbyTriangles {
    region: Option<Aabb>,
    triangles: Vec<u32>,
}

impl NearbyTriangles {
    /// The triangles whose bounds meet the box `center ± half`, as seen from its centre.
    pub(super) fn around(
        &mut self,
        mesh: &TriMesh,
        center: Vec3,
        half: Vec3,
    ) -> impl Iterator<Item = Triangle> {
        let needed = Aabb::from_half_extents(center, half);
        if !self.region.is_some_and(|region| region.contains(&needed)) {
            let region = self.region.insert(needed.loosened(FETCH_MARGIN * half.max_element()));
            self.triangles.clear();
            self.triangles.extend(mesh.bvh().intersect_aabb(region));
            self.triangles.sort_unstable();
        }
        let triangles = self.triangles.iter().map(|&index| mesh.triangle(index));
        let near = triangles.filter(move |triangle| triangle.local_aabb().intersects(&needed));
        near.map(move |triangle| Triangle::new(*triangle.vertices(), center))
    }
}

#[derive(Debug, Default)]
pub(super) struct Scratch {
    touches: Vec<Touch>,
    planes: Vec<Plane>,
    normals: Vec<Vec3>,
}

/// A triangle within reach of the shape.
#[derive(Debug)]
struct Touch {
    triangle: Convex,
    order: usize,
    axis: Axis,
    on_face: bool,
    /// Which patch takes its points.
    patch: Option<usize>,
}

/// The plane of an accepted contact: the shape is being kept above it.
#[derive(Debug)]
struct Plane {
    normal: Vec3,
    height: f32,
    patch: usize,
}

impl Collider {
    pub(super) fn collide_triangles(
        &mut self,
        triangles: impl Iterator<Item = Triangle>,
        shape: &Convex,
        tolerance: Tolerance,
    ) {
        let scratch = &mut self.mesh;
        scratch.touches.clear();
        scratch.touches.extend(triangles.enumerate().filter_map(|(order, triangle)| {
            let (face, triangle) = (triangle.normal, Convex::Triangle(triangle));
            let axis = axis::least_overlap(&triangle, shape, tolerance)?;
            Some(Touch { triangle, order, axis, on_face: axis.normal.dot(face).abs() > 0.99999, patch: None })
        }));
        scratch.choose_normals(shape, tolerance.slop);

        for (patch, &normal) in scratch.normals.iter().enumerate() {
            self.points.clear();
            for touch in scratch.touches.iter().filter(|touch| touch.patch == Some(patch)) {
                let axis = Axis { normal, ..touch.axis };
                clip::contact_points(&touch.triangle, shape, axis, tolerance.gap, &mut self.points);
            }
            self.patches.extend(Patch::reduce(normal, &self.points, tolerance.slop));
        }
    }
}

impl Scratch {
    /// Sorts the touches into patches, each with one normal.
    fn choose_normals(&mut self, shape: &Convex, slop: f32) {
        let Self { touches, planes, normals } = self;
        planes.clear();
        normals.clear();
        touches.sort_unstable_by(|a, b| {
            let depth = a.axis.separation.total_cmp(&b.axis.separation);
            b.on_face.cmp(&a.on_face).then(depth).then(a.order.cmp(&b.order))
        });
        let round = matches!(shape, Convex::Sphere(_));
        for touch in touches {
            let height = |normal: Vec3| touch.triangle.support(normal).dot(normal);
            let cover = planes.iter().find(|plane| height(plane.normal) <= plane.height + slop);
            if let Some(plane) = cover.filter(|_| !touch.on_face) {
                // A flat side may still rest on the covered triangle. A ball rests on one point of a plane.
                touch.patch = (!round).then_some(plane.patch);
                continue;
            }
            let normal = touch.axis.normal;
            let patch =
                normals.iter().position(|other| other.dot(normal) > SAME_NORMAL).unwrap_or_else(|| {
                    normals.push(normal);
                    normals.len() - 1
                });
            planes.push(Plane { normal, height: height(normal), patch });
            touch.patch = Some(patch);
        }
    }
}
