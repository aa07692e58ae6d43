//! Converting from and to parry's shapes.

use std::sync::Arc;

use glam::{IVec3, Quat, Vec3};
use parry3d::math::Pose as ParryPose;
use parry3d::shape::{self as parry, SharedShape, TypedShape};

use super::support::CoreFeatures;
use super::{FieldSurface, Geometry, Shape, SupportShape, checked_radius};
use crate::base::error::{Error, Result};
use crate::base::limits::{MAX_SIZE, MIN_SIZE};
use crate::base::validate::{components_within, within};

impl Shape {
    /// The same shape as one of [parry's](parry3d), which are also Rapier's.
    ///
    /// | parry's shape | Becomes |
    /// |---|---|
    /// | ball, cuboid, capsule, cylinder | itself, with closed-form collision |
    /// | cone, any rounded shape, or a convex shape of your own | itself, colliding through its support map |
    /// | convex polyhedron | a [hull](Self::hull) |
    /// | compound, voxels | a [compound](Self::compound) |
    /// | height field | a [height field](Self::height_field), or a mesh if it has zigzag cells or half cells |
    /// | triangle mesh, triangle | a [mesh](Self::mesh) |
    ///
    /// The volume and inertia of a rounded shape include its border. For those and for your own shapes they are
    /// integrated from the support map, to about 1%.
    ///
    /// ```
    /// use b3d_physics::Shape;
    /// use b3d_physics::parry3d::shape::SharedShape;
    ///
    /// let die = Shape::from_parry(&*SharedShape::round_cuboid(0.007, 0.007, 0.007, 0.001))?;
    /// assert!(die.to_parry()?.as_round_cuboid().is_some());
    /// # Ok::<(), b3d_physics::Error>(())
    /// ```
    ///
    /// # Errors
    /// For a segment, a polyline, a half-space, or a shape of your own with no support map. Otherwise as for the
    /// shape that it becomes: each size must be from [`MIN_SIZE`] to [`MAX_SIZE`].
    pub fn from_parry(shape: &dyn parry::Shape) -> Result<Self> {
        let shared = || SharedShape(shape.clone_dyn().into());
        let support_mapped = |features| SupportShape::geometry(shared(), features).map(Self::new);
        // A core may be flat or a point, and then has no faces of the usual kind.
        let rounded =
            |core: Result<Self>| support_mapped(core.map_or(CoreFeatures::Sampled, CoreFeatures::Of));
        let unsupported = |reason| Err(Error::UnsupportedShape { reason });
        match shape.as_typed_shape() {
            TypedShape::Ball(ball) => Self::sphere(ball.radius),
            TypedShape::Cuboid(cuboid) => Self::cuboid(2.0 * cuboid.half_extents),
            TypedShape::Capsule(capsule) => from_capsule(capsule),
            TypedShape::Cylinder(cylinder) => Self::cylinder(cylinder.radius, 2.0 * cylinder.half_height),
            TypedShape::Cone(cone) => Self::cone(cone.radius, 2.0 * cone.half_height),
            TypedShape::ConvexPolyhedron(polyhedron) => Self::hull(polyhedron.points()),
            TypedShape::TriMesh(mesh) => Self::mesh(mesh.vertices(), mesh.indices()),
            TypedShape::Compound(compound) => {
                let part = |(pose, part): &(ParryPose, SharedShape)| {
                    Ok((Self::from_parry(&**part)?, pose.translation, pose.rotation))
                };
                Self::compound(compound.shapes().iter().map(part).collect::<Result<Vec<_>>>()?)
            }
            TypedShape::Triangle(triangle) => {
                Ok(Self::mesh(triangle.vertices(), &[[0, 1, 2]])?.with_source(shared()))
            }
            TypedShape::HeightField(field) if let Some(surface) = FieldSurface::from_parry(field) => {
                surface.map(Self::of_field)
            }
            TypedShape::HeightField(field) => {
                let (vertices, triangles) = field.to_trimesh();
                Ok(Self::mesh(&vertices, &triangles)?.with_source(shared()))
            }
            TypedShape::Voxels(voxels) => Ok(from_voxels(voxels)?.with_source(shared())),
            TypedShape::RoundCuboid(parry::RoundShape { inner_shape: core, .. }) => {
                check_core_sizes(&core.half_extents.to_array())?;
                rounded(Self::from_parry(core))
            }
            TypedShape::RoundCylinder(parry::RoundShape { inner_shape: core, .. }) => {
                check_core_sizes(&[core.radius, core.half_height])?;
                rounded(Self::from_parry(core))
            }
            TypedShape::RoundCone(parry::RoundShape { inner_shape: core, .. }) => {
                check_core_sizes(&[core.radius, core.half_height])?;
                support_mapped(CoreFeatures::Cone(*core))
            }
            TypedShape::RoundTriangle(parry::RoundShape { inner_shape: core, .. }) => {
                check_points(core.vertices())?;
                rounded(Self::from_parry(core))
            }
            TypedShape::RoundConvexPolyhedron(parry::RoundShape { inner_shape: core, .. }) => {
                check_points(core.points())?;
                rounded(Self::from_parry(core))
            }
            TypedShape::Custom(_) if shape.as_support_map().is_some() => {
                support_mapped(CoreFeatures::Sampled)
            }
            TypedShape::Custom(_) => unsupported("a custom shape needs a support map"),
            TypedShape::Segment(_) => unsupported("a segment has no volume; use a thin capsule"),
            TypedShape::Polyline(_) => {
                unsupported("a polyline has no volume; use a compound of thin capsules")
            }
            TypedShape::HalfSpace(_) => unsupported("a half-space is unbounded; use a large box"),
        }
    }

    /// The same shape as one of [parry's](parry3d). One that came from [`Self::from_parry`] goes back to its own kind.
    ///
    /// parry's shapes have no [offset](Self::with_offset), so a solid that has one becomes a compound, and a mesh
    /// has its vertices moved. parry's height field is centred on X and Z, so one that is not becomes a mesh.
    ///
    /// # Errors
    /// For a compound with no parts, which parry does not have, or a hull that parry refuses.
    pub fn to_parry(&self) -> Result<SharedShape> {
        match &self.0.source {
            Some(source) if self.offset() == Vec3::ZERO => Ok(source.clone()),
            _ => to_parry(self.geometry(), self.offset()),
        }
    }

    fn with_source(mut self, source: SharedShape) -> Self {
        Arc::make_mut(&mut self.0).source = Some(source);
        self
    }
}

fn check_core_sizes(half_sizes: &[f32]) -> Result<()> {
    half_sizes
        .iter()
        .try_for_each(|&size| within("a half-size of the inner shape", size, 0.0..=0.5 * MAX_SIZE).map(drop))
}

pub(super) fn check_points(points: &[Vec3]) -> Result<()> {
    points.iter().try_for_each(|&point| components_within("a point", point, MAX_SIZE).map(drop))
}

/// Its segment may lie anywhere, along any axis.
fn from_capsule(capsule: &parry::Capsule) -> Result<Shape> {
    let radius = checked_radius(capsule.radius)?;
    check_points(&[capsule.segment.a, capsule.segment.b])?;
    within("the height", capsule.height() + 2.0 * radius, MIN_SIZE..=MAX_SIZE)?;
    if capsule.height() > f32::EPSILON * radius {
        return Ok(Shape::new(Geometry::Capsule(*capsule)));
    }
    Shape::sphere(radius)?.with_offset(capsule.center())
}

/// A compound of boxes, in which neighbouring voxels are merged along X, then Y, then Z.
fn from_voxels(voxels: &parry::Voxels) -> Result<Shape> {
    let filled = voxels.voxels().filter(|voxel| !voxel.state.is_empty());
    // The lowest and the highest cell of each box.
    let mut boxes: Vec<[IVec3; 2]> = filled.map(|voxel| [voxel.grid_coords; 2]).collect();
    for axis in 0..3 {
        let section = |cells: &[IVec3; 2]| cells.map(|cell| [cell[(axis + 1) % 3], cell[(axis + 2) % 3]]);
        boxes.sort_unstable_by_key(|cells| (section(cells), cells[0][axis]));
        boxes.dedup_by(|next, last| {
            let adjoins = section(next) == section(last) && next[0][axis] - 1 == last[1][axis];
            if adjoins {
                last[1][axis] = next[1][axis];
            }
            adjoins
        });
    }
    let part = |[low, high]: [IVec3; 2]| {
        let (low, high) = (voxels.voxel_center(low), voxels.voxel_center(high));
        Ok((
            Shape::cuboid((high - low).abs() + voxels.voxel_size().abs())?,
            low.midpoint(high),
            Quat::IDENTITY,
        ))
    };
    Shape::compound(boxes.into_iter().map(part).collect::<Result<Vec<_>>>()?)
}

fn to_parry(geometry: &Geometry, offset: Vec3) -> Result<SharedShape> {
    let convex = match geometry {
        Geometry::Sphere(ball) => SharedShape::new(*ball),
        Geometry::Cuboid(cuboid) => SharedShape::new(*cuboid),
        Geometry::Capsule(capsule) => SharedShape::new(*capsule),
        Geometry::Cylinder(cylinder) => SharedShape::new(*cylinder),
        Geometry::SupportMapped(shape) => shape.parry.clone(),
        Geometry::Hull(hull) => {
            let (vertices, triangles) = hull.surface()?;
            SharedShape::convex_mesh(vertices, &triangles)
                .ok_or(Error::UnsupportedShape { reason: "parry refuses the faces of this hull" })?
        }
        Geometry::Compound(compound) if compound.parts.is_empty() => {
            return Err(Error::UnsupportedShape { reason: "parry has no empty compound" });
        }
        Geometry::Compound(compound) => {
            let parts = compound.parts.iter().map(|part| {
                Ok((
                    ParryPose::from_parts(part.position + offset, part.rotation),
                    to_parry(&part.geometry, Vec3::ZERO)?,
                ))
            });
            return Ok(SharedShape::compound(parts.collect::<Result<_>>()?));
        }
        Geometry::HeightField(surface) if let Some(field) = surface.to_parry(offset) => {
            return Ok(SharedShape::new(field));
        }
        Geometry::HeightField(surface) => return moved_mesh(surface.to_mesh(), offset),
        Geometry::Mesh(mesh) => return moved_mesh((mesh.vertices.clone(), mesh.triangles.clone()), offset),
    };
    if offset == Vec3::ZERO {
        return Ok(convex);
    }
    Ok(SharedShape::compound(vec![(ParryPose::from_translation(offset), convex)]))
}

fn moved_mesh((mut vertices, triangles): (Vec<Vec3>, Vec<[u32; 3]>), offset: Vec3) -> Result<SharedShape> {
    vertices.iter_mut().for_each(|vertex| *vertex += offset);
    SharedShape::trimesh(vertices, triangles).map_err(|_| Error::EmptyMesh)
}
