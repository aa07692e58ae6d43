//! Moving some triangles of a mesh in place.

use std::sync::Arc;

use glam::Vec3;

use super::mesh::has_area;
use super::{Geometry, Shape, TriangleMesh};
use crate::base::aabb::Aabb;
use crate::base::error::{Error, Result};
use crate::base::limits::MAX_SIZE;
use crate::base::portable::MinMax;
use crate::base::validate::components_within;

/// New corners for triangles, which have been checked against their mesh.
pub(crate) struct Deformation {
    /// By index in the mesh.
    triangles: Vec<(u32, [Vec3; 3])>,
    /// Around their old and new places, from the geometry's origin.
    pub region: Aabb,
}

impl Shape {
    /// `moved` are by number. It is `None` if the shape is not a mesh, or would collide with another set of triangles.
    pub(crate) fn plan_deformation(&self, moved: &[(u32, [Vec3; 3])]) -> Result<Option<Deformation>> {
        let Geometry::Mesh(mesh) = self.geometry() else { return Ok(None) };
        let count = self.part_count();
        let mut deformation = Deformation { triangles: Vec::with_capacity(moved.len()), region: Aabb::EMPTY };
        for &(part, corners) in moved {
            if part >= count {
                return Err(Error::UnknownPart { part, count });
            }
            for corner in corners {
                components_within("a vertex", corner, MAX_SIZE)?;
            }
            match (mesh.index_of(part), has_area(corners)) {
                (Some(index), true) => {
                    let around = Aabb::from_points(corners.into_iter().chain(mesh.triangle(index)));
                    deformation.region = deformation.region.merged(around);
                    deformation.triangles.push((index, corners));
                }
                (None, false) => {}
                _ => return Ok(None),
            }
        }
        Ok(Some(deformation))
    }

    /// It copies a mesh that is shared. The mass properties stay as they are.
    pub(crate) fn deform(&mut self, deformation: &Deformation) {
        let data = Arc::make_mut(&mut self.0);
        let Geometry::Mesh(mesh) = &mut data.geometry else { return };
        Arc::make_mut(mesh).deform(&deformation.triangles);
        let corners = deformation.triangles.iter().flat_map(|(_, corners)| corners);
        data.bounding_radius = corners.map(|corner| corner.length()).fold(data.bounding_radius, f32::fmax);
        data.source = None;
    }
}

impl TriangleMesh {
    /// The inverse of [`Geometry::number_of`], unless the triangle was left out.
    fn index_of(&self, number: u32) -> Option<u32> {
        // The nth that was left out has the number `left_out[n] + n`.
        let (mut low, mut high) = (0, self.left_out.len());
        while low < high {
            let middle = low.midpoint(high);
            match (self.left_out[middle] + middle as u32).cmp(&number) {
                std::cmp::Ordering::Less => low = middle + 1,
                std::cmp::Ordering::Equal => return None,
                std::cmp::Ordering::Greater => high = middle,
            }
        }
        Some(number - low as u32)
    }

    /// Gives each triangle three vertices of its own.
    pub(super) fn unweld(&mut self) {
        let count = self.triangles.len() as u32;
        self.vertices = (0..count).flat_map(|index| self.triangle(index)).collect();
        self.triangles = (0..count).map(|index| [0, 1, 2].map(|corner| 3 * index + corner)).collect();
        // A slab takes the time of its whole subtree to refit.
        self.slabs = Vec::new();
    }

    fn deform(&mut self, moved: &[(u32, [Vec3; 3])]) {
        if self.leaf_slots.is_none() {
            // These are found while the mesh is still welded, and so can be seen to be closed.
            self.mass();
            self.rim_center();
            self.unweld();
        }
        let slots = self.leaf_slots.get_or_insert_with(|| self.bvh.leaf_slots(self.triangles.len()));
        for &(index, corners) in moved {
            self.vertices[3 * index as usize..][..3].copy_from_slice(&corners);
            self.bvh.refit_leaf(slots, index, Aabb::from_points(corners));
        }
        let whole = self.bvh.aabb();
        self.bounds = (whole.center(), whole.half_extents());
    }
}
