//! Contact geometry: pure functions from two shapes and their relative pose to patches of points.
//!
//! A pair is taken in two moves: find the axis along which the shapes overlap least, then clip the
//! features that face each other along it. All is worked out in the axes of shape A but from the
//! origin of shape B, the smaller, so that the numbers stay small on a floor of any size.

mod axis;
mod clip;
mod convex;
mod mesh;
mod patch;
mod sat;

use glam::{Mat3, Vec3};

pub(crate) use mesh::NearbyTriangles;
pub(crate) use patch::{MAX_POINTS, Patch};

use crate::math::Pose;
use crate::shape::{Geometry, Shape};
use convex::Convex;

/// How close counts as touching.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Tolerance {
    /// Points further apart than this are left out (m).
    pub gap: f32,
    /// A difference in depth too small to choose a normal by (m).
    pub slop: f32,
}

/// Finds contacts. It is only working memory, kept so that a step does not allocate.
#[derive(Debug, Default)]
pub(crate) struct Collider {
    patches: Vec<Patch>,
    points: Vec<patch::Point>,
    mesh: mesh::Scratch,
}

impl Collider {
    /// The patches where `b`, at `pose` in the space of `a`, touches it. `b` is not a mesh.
    pub fn collide(
        &mut self,
        (a, b): (&Shape, &Shape),
        pose: &Pose,
        tolerance: Tolerance,
        nearby: &mut Option<Box<NearbyTriangles>>,
    ) -> &[Patch] {
        self.patches.clear();
        let offset = pose.position.as_vec3();
        let convex_b = Convex::of(b.geometry(), Mat3::from_quat(pose.rotation), Vec3::ZERO);
        if let Geometry::Mesh(mesh) = a.geometry() {
            let half = b.turned_bounds(pose.rotation).1 + tolerance.gap;
            let triangles = nearby.get_or_insert_default().around(mesh, offset, half);
            self.collide_triangles(triangles, &convex_b, tolerance);
        } else {
            self.collide_convex(&Convex::of(a.geometry(), Mat3::IDENTITY, -offset), &convex_b, tolerance);
        }
        &self.patches
    }

    fn collide_convex(&mut self, a: &Convex, b: &Convex, tolerance: Tolerance) {
        if let Some(axis) = axis::least_overlap(a, b, tolerance) {
            self.points.clear();
            clip::contact_points(a, b, axis, tolerance.gap, &mut self.points);
            self.patches.extend(Patch::reduce(axis.normal, &self.points, tolerance.slop));
        }
    }
}
