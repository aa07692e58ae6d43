//! Building a shape again from what was saved of it, bit for bit. The public constructors would weld, round or reorder that.

use std::sync::Arc;

use glam::{Quat, Vec3};
use parry3d::shape as parry;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::conversion::check_points;
use super::faces::Polyhedron;
use super::mesh::has_area;
use super::{
    Compound, CompoundPart, ConvexHull, FieldSurface, Geometry, HeightField, MassProperties, Shape,
    TriangleMesh, checked_radius,
};
use crate::base::aabb::Aabb;
use crate::base::bvh::{Bvh, Topology};
use crate::base::error::{Error, Result};
use crate::base::limits::{MAX_PARTS, MAX_SIZE, MAX_TRIANGLES, MAX_VERTICES};
use crate::base::portable::MinMax;
use crate::base::stored::{damaged, in_range, is_arm, is_rotation, require};
use crate::base::validate::at_most;

/// What a deformed mesh or a height field keeps from before it was edited.
#[derive(Serialize, Deserialize)]
pub(crate) enum SurfaceCache {
    Mesh { skin: f32, bounding_radius: f32, inner_radius: f32, topology: Topology },
    Field { skin: f32, revision: u32 },
}

impl Shape {
    pub(crate) fn restored_capsule(radius: f32, [a, b]: [Vec3; 2]) -> Result<Self> {
        check_points(&[a, b])?;
        in_range(a.distance(b) > 0.5 * f32::EPSILON * checked_radius(radius)?, "the length of a capsule")?;
        Ok(Self::new(Geometry::Capsule(parry::Capsule::new(a, b, radius))))
    }

    /// From [`ConvexHull::points`].
    pub(crate) fn restored_hull(points: &[Vec3]) -> Result<Self> {
        at_most(MAX_VERTICES, "points of a hull", points.len())?;
        Ok(Self::new(Geometry::Hull(Arc::new(ConvexHull::of_all(points)?))))
    }

    /// It keeps the order of the points, which breaks the ties of its support map.
    pub(crate) fn restored_round_polyhedron(points: &[Vec3], border_radius: f32) -> Result<Self> {
        at_most(MAX_VERTICES, "points of a hull", points.len())?;
        check_points(points)?;
        let triangles: Vec<[u32; 3]> = match Polyhedron::hull_of(points) {
            Ok(Polyhedron { vertices, triangles, .. }) => {
                let bits = |point: &Vec3| point.to_array().map(f32::to_bits);
                let indices: FxHashMap<_, u32> = points.iter().map(bits).zip(0..).collect();
                triangles
                    .iter()
                    .map(|corners| corners.map(|it| indices[&bits(&vertices[it as usize])]))
                    .collect()
            }
            // A flat one is its outline. Its two sides are fans that share no diagonal.
            Err(_) => {
                let last = points.len().saturating_sub(1) as u32;
                (1..last).flat_map(|nth| [[0, nth, nth + 1], [last, nth, nth - 1]]).collect()
            }
        };
        let inner_shape = parry::ConvexPolyhedron::from_convex_mesh(points.to_vec(), &triangles)
            .ok_or_else(|| damaged("a rounded polyhedron has no faces"))?;
        Self::from_parry(&parry::RoundShape { inner_shape, border_radius })
    }

    pub(crate) fn restored_compound<'a>(
        parts: impl ExactSizeIterator<Item = Result<(&'a Self, Vec3, Quat)>>,
    ) -> Result<Self> {
        at_most(MAX_PARTS, "parts of a compound", parts.len())?;
        let parts = parts.map(|part| {
            let (shape, position, rotation) = part?;
            require(shape.geometry().is_convex(), "a part of a compound is not convex")?;
            CompoundPart::new(shape.geometry(), position, rotation)
        });
        Ok(Self::new(Geometry::Compound(Arc::new(Compound::of_parts(
            parts.collect::<Result<_>>()?,
            Vec::new(),
        )))))
    }

    pub(crate) fn restored_mesh(vertices: &[Vec3], triangles: &[[u32; 3]], left_out: &[u32]) -> Result<Self> {
        at_most(MAX_VERTICES, "vertices of a mesh", vertices.len())?;
        Ok(Self::new(Geometry::Mesh(Arc::new(clean_mesh(vertices, triangles, left_out)?))))
    }

    /// It has the `mass` and the `rim_center` of the mesh that it was at first.
    pub(crate) fn restored_deformed_mesh(
        corners: &[[Vec3; 3]],
        left_out: &[u32],
        (mass, rim_center): (MassProperties, Vec3),
        cache: Option<&SurfaceCache>,
    ) -> Result<Self> {
        in_range(is_arm(rim_center), "the rim of a mesh")?;
        at_most(MAX_TRIANGLES, "triangles of a mesh", corners.len())?;
        let count = corners.len() as u32;
        let triangles: Vec<_> = (0..count).map(|index| [0, 1, 2].map(|corner| 3 * index + corner)).collect();
        let mut mesh = clean_mesh(corners.as_flattened(), &triangles, left_out)?;
        (mesh.mass, mesh.rim_center) = (checked_mass(mass)?.into(), rim_center.into());
        mesh.unweld();
        if let Some(SurfaceCache::Mesh { skin, topology, .. }) = cache {
            mesh.skin = checked_measure(*skin)?;
            mesh.bvh =
                Bvh::from_topology(topology, count, |index| Aabb::from_points(corners[index as usize]))?;
        }
        mesh.leaf_slots = Some(mesh.bvh.leaf_slots(corners.len()));

        let mut shape = Self::new(Geometry::Mesh(Arc::new(mesh)));
        if let Some(&SurfaceCache::Mesh { bounding_radius, inner_radius, .. }) = cache {
            let data = Arc::make_mut(&mut shape.0);
            data.bounding_radius = checked_measure(bounding_radius)?.fmax(data.bounding_radius);
            data.inner_radius = checked_measure(inner_radius)?;
        }
        Ok(shape)
    }

    pub(crate) fn restored_field(
        field: HeightField,
        [scale, origin]: [Vec3; 2],
        mass: MassProperties,
        cache: Option<&SurfaceCache>,
    ) -> Result<Self> {
        check_points(&[origin])?;
        let mut surface = FieldSurface::new(field, scale, origin)?;
        surface.mass = checked_mass(mass)?;
        if let Some(&SurfaceCache::Field { skin, revision }) = cache {
            (surface.skin, surface.revision) = (checked_measure(skin)?, revision);
        }
        Ok(Self::of_field(surface))
    }

    pub(crate) fn surface_cache(&self) -> Option<SurfaceCache> {
        match self.geometry() {
            Geometry::Mesh(mesh) if mesh.is_deformed() => Some(SurfaceCache::Mesh {
                skin: mesh.skin,
                bounding_radius: self.bounding_radius(),
                inner_radius: self.inner_radius(),
                topology: mesh.bvh.topology(),
            }),
            Geometry::HeightField(surface) => {
                Some(SurfaceCache::Field { skin: surface.skin, revision: surface.revision })
            }
            _ => None,
        }
    }
}

impl TriangleMesh {
    pub fn is_deformed(&self) -> bool {
        self.leaf_slots.is_some()
    }
}

fn clean_mesh(vertices: &[Vec3], triangles: &[[u32; 3]], left_out: &[u32]) -> Result<TriangleMesh> {
    at_most(MAX_TRIANGLES, "triangles of a mesh", triangles.len() + left_out.len())?;
    check_points(vertices)?;
    for corners in triangles {
        in_range(corners.iter().all(|&index| (index as usize) < vertices.len()), "the index of a vertex")?;
        require(has_area(corners.map(|index| vertices[index as usize])), "a triangle has no area")?;
    }
    let is_within = left_out.last().is_none_or(|&kept| kept as usize <= triangles.len());
    in_range(left_out.is_sorted() && is_within, "the number of a triangle")?;
    if triangles.is_empty() {
        return Err(Error::EmptyMesh);
    }
    Ok(TriangleMesh::of_clean(vertices.to_vec(), triangles.to_vec(), left_out.to_vec()))
}

fn checked_measure(length: f32) -> Result<f32> {
    in_range((1e-9..=4.0 * MAX_SIZE).contains(&length), "a measure of a surface").map(|()| length)
}

fn checked_mass(mass @ MassProperties { volume, inertia }: MassProperties) -> Result<MassProperties> {
    let has_inertia =
        is_rotation(inertia.axes) && is_arm(inertia.radii) && inertia.radii.min_element() >= 0.0;
    let is_valid = (0.0..=f32::MAX).contains(&volume) && has_inertia && is_arm(inertia.center);
    in_range(is_valid, "the mass of a surface").map(|()| mass)
}
