//! Collision shapes: their data, measures and mass properties. `docs/solver.md` lists what to change to add one.

mod center;
mod compound;
mod conversion;
mod cuts;
mod decomposition;
mod deformation;
mod faces;
mod flattened_ball;
mod geometry;
mod height_field;
mod hull;
mod kind;
mod mass;
mod mesh;
mod outline;
mod quickhull;
mod restore;
mod slabs;
mod subset;
mod support;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use glam::{Quat, Vec3, Vec3A};
use parry3d::shape::{self as parry, SharedShape};

pub(crate) use compound::CompoundPart;
pub(crate) use geometry::{Geometry, cylinder_extents};
pub use height_field::HeightField;
pub(crate) use height_field::{FieldSurface, SharedTile};
pub(crate) use hull::ConvexHull;
pub use kind::ShapeKind;
pub(crate) use mass::{MassProperties, UnitInertia};
pub(crate) use mesh::{MAX_SKIN, TriangleMesh, pair_skin};
pub(crate) use restore::SurfaceCache;
pub(crate) use slabs::Slabs;
pub(crate) use support::{CoreFeatures, SupportShape};

use crate::base::error::Result;
use crate::base::limits::{MAX_PARTS, MAX_SIZE, MAX_TRIANGLES, MAX_VERTICES, MIN_SIZE};
use crate::base::validate::{at_most, components_within, within};
use compound::Compound;

/// The solid form of a body. A clone is cheap, and shares its data with the original.
///
/// Sizes are in metres. Every kind collides with every other, on a body of any mode. A shape has no scale: to
/// stretch or mirror one, build it again from scaled sizes or vertices. [`Self::from_parry`] takes any shape of
/// parry's or Rapier's, which adds rounded shapes.
///
/// ```
/// use b3d_physics::{Quat, Shape, Vec3};
///
/// let top = (Shape::cuboid([2.0, 0.1, 1.0])?, Vec3::Y * 0.75, Quat::IDENTITY);
/// let leg = (Shape::cylinder(0.1, 0.7)?, Vec3::Y * 0.35, Quat::IDENTITY);
/// let table = Shape::compound([top, leg])?;
/// let oak = 750.0; // kg/m³
/// assert!((table.volume() * oak - 166.5).abs() < 0.1);
/// # Ok::<(), b3d_physics::Error>(())
/// ```
#[derive(Clone)]
pub struct Shape(Arc<ShapeData>);

#[derive(Clone)]
struct ShapeData {
    geometry: Geometry,
    /// Where the geometry's origin lies in the body's space.
    offset: Vec3,
    bounding_radius: f32,
    inner_radius: f32,
    /// The shape that it was converted from, if that is of a kind which [`Geometry`] lacks.
    source: Option<SharedShape>,
}

impl Shape {
    /// A box of the given full sizes along X, Y and Z, centred on the origin.
    ///
    /// # Errors
    /// If a size is not from [`MIN_SIZE`] to [`MAX_SIZE`].
    #[doc(alias = "box")]
    pub fn cuboid(size: impl Into<Vec3>) -> Result<Self> {
        let size = size.into();
        for (name, size) in ["the width", "the height", "the depth"].into_iter().zip(size.to_array()) {
            within(name, size, MIN_SIZE..=MAX_SIZE)?;
        }
        Ok(Self::new(Geometry::Cuboid(parry::Cuboid::new(0.5 * size))))
    }

    /// A ball.
    ///
    /// # Errors
    /// If its diameter is not from [`MIN_SIZE`] to [`MAX_SIZE`].
    pub fn sphere(radius: f32) -> Result<Self> {
        Ok(Self::new(Geometry::Sphere(parry::Ball::new(checked_radius(radius)?))))
    }

    /// A capsule along Y. `height` includes its hemispherical ends. One no taller than it is wide is a ball.
    ///
    /// # Errors
    /// If its diameter or height is not from [`MIN_SIZE`] to [`MAX_SIZE`].
    pub fn capsule(radius: f32, height: f32) -> Result<Self> {
        let radius = checked_radius(radius)?;
        let half = 0.5 * within("the height", height, MIN_SIZE..=MAX_SIZE)? - radius;
        if half > 0.0 {
            Ok(Self::new(Geometry::Capsule(parry::Capsule::new_y(half, radius))))
        } else {
            Self::sphere(radius)
        }
    }

    /// A cylinder along Y. It has no facets.
    ///
    /// # Errors
    /// If its diameter or height is not from [`MIN_SIZE`] to [`MAX_SIZE`].
    pub fn cylinder(radius: f32, height: f32) -> Result<Self> {
        let radius = checked_radius(radius)?;
        let half = 0.5 * within("the height", height, MIN_SIZE..=MAX_SIZE)?;
        Ok(Self::new(Geometry::Cylinder(parry::Cylinder::new(half, radius))))
    }

    /// A cone along Y, with its base at `-height / 2` and its tip at `height / 2`. It has no facets.
    ///
    /// # Errors
    /// If its diameter or height is not from [`MIN_SIZE`] to [`MAX_SIZE`].
    pub fn cone(radius: f32, height: f32) -> Result<Self> {
        let radius = checked_radius(radius)?;
        let cone = parry::Cone::new(0.5 * within("the height", height, MIN_SIZE..=MAX_SIZE)?, radius);
        SupportShape::geometry(SharedShape::new(cone), CoreFeatures::Cone(cone)).map(Self::new)
    }

    /// The convex hull of the points.
    ///
    /// # Errors
    /// If a coordinate exceeds [`MAX_SIZE`], the points span less than [`MIN_SIZE`] in some direction, or there
    /// are more than [`MAX_VERTICES`].
    pub fn hull(points: &[Vec3]) -> Result<Self> {
        at_most(MAX_VERTICES, "points of a hull", points.len())?;
        Ok(Self::new(Geometry::Hull(Arc::new(ConvexHull::new(points)?))))
    }

    /// Solids fixed together, each with its position and rotation. A part may be a compound itself.
    /// With no parts it touches nothing.
    ///
    /// # Errors
    /// If a part is a mesh or a height field, a coordinate exceeds [`MAX_SIZE`], a rotation is zero or not finite, or there are
    /// more than [`MAX_PARTS`].
    pub fn compound(parts: impl IntoIterator<Item = (Shape, Vec3, Quat)>) -> Result<Self> {
        let (mut counted, mut count) = (Vec::new(), 0);
        for part in parts {
            count +=
                if let Geometry::Compound(inner) = part.0.geometry() { inner.parts.len().max(1) } else { 1 };
            at_most(MAX_PARTS, "parts of a compound", count)?;
            counted.push(part);
        }
        Ok(Self::new(Geometry::Compound(Arc::new(Compound::new(counted)?))))
    }

    /// A surface of triangles, solid from both sides and hollow within. Vertices that coincide are
    /// welded, and triangles that are repeated or have no area are left out.
    ///
    /// # Errors
    /// If a coordinate exceeds [`MAX_SIZE`], an index is out of range, no triangle is left, or there are more than
    /// [`MAX_VERTICES`] or [`MAX_TRIANGLES`].
    pub fn mesh(vertices: &[Vec3], triangles: &[[u32; 3]]) -> Result<Self> {
        at_most(MAX_VERTICES, "vertices of a mesh", vertices.len())?;
        at_most(MAX_TRIANGLES, "triangles of a mesh", triangles.len())?;
        Ok(Self::new(Geometry::Mesh(Arc::new(TriangleMesh::new(vertices, triangles)?))))
    }

    /// A surface over a grid. The corner at a column and a row is at (column, height, row) × `scale`, which may mirror it.
    ///
    /// It collides as a [mesh](Self::mesh) does, and its [parts](crate::Hit::part) are its materials. On a dynamic body it has the
    /// inertia of the box that holds it.
    ///
    /// # Errors
    /// If a cell is narrower than [`MIN_SIZE`], or a coordinate would exceed [`MAX_SIZE`].
    pub fn height_field(field: HeightField, scale: impl Into<Vec3>) -> Result<Self> {
        Ok(Self::of_field(FieldSurface::new(field, scale.into(), Vec3::ZERO)?))
    }

    /// The same shape, with its origin at `offset` in the body's space (m), in place of any earlier offset.
    ///
    /// # Errors
    /// If a coordinate exceeds [`MAX_SIZE`].
    pub fn with_offset(mut self, offset: impl Into<Vec3>) -> Result<Self> {
        let offset = components_within("the offset", offset.into(), MAX_SIZE)?;
        if offset != self.0.offset {
            Arc::make_mut(&mut self.0).offset = offset;
        }
        Ok(self)
    }

    /// Where the shape's origin lies in the body's space (m); zero, unless [`Self::with_offset`] moved it.
    pub fn offset(&self) -> Vec3 {
        self.0.offset
    }

    /// The volume in cubic metres, which gives a mass from a density. An open mesh has none, and
    /// a compound has the sum of its parts'.
    pub fn volume(&self) -> f32 {
        MassProperties::of(self.geometry()).volume
    }

    /// How many triangles a mesh collides with, or a height field has with those in its holes; 0 for any other shape.
    pub fn triangle_count(&self) -> usize {
        match self.geometry() {
            Geometry::Mesh(mesh) => mesh.triangle_count(),
            Geometry::HeightField(surface) => surface.index_bound() as usize,
            _ => 0,
        }
    }

    fn of_field(surface: FieldSurface) -> Self {
        Self::new(Geometry::HeightField(Arc::new(surface)))
    }

    fn new(geometry: Geometry) -> Self {
        let (bounding_radius, inner_radius) = (geometry.bounding_radius(), geometry.inner_radius());
        Self(Arc::new(ShapeData {
            geometry,
            offset: Vec3::ZERO,
            bounding_radius,
            inner_radius,
            source: None,
        }))
    }

    #[inline]
    pub(crate) fn geometry(&self) -> &Geometry {
        &self.0.geometry
    }

    /// The centre, from the shape's origin, and the half-extents of its AABB when it is rotated.
    #[inline]
    pub(crate) fn rotated_aabb(&self, rotation: Quat) -> (Vec3A, Vec3A) {
        self.geometry().rotated_aabb(rotation)
    }

    /// The distance from the shape's origin to its furthest point, or a little more (m).
    #[inline]
    pub(crate) fn bounding_radius(&self) -> f32 {
        self.0.bounding_radius
    }

    /// The most distance that it keeps from another shape at rest (m).
    #[inline]
    pub(crate) fn skin(&self) -> f32 {
        self.geometry().skin()
    }

    /// The inner radius of its thinnest convex part, which tolerances scale with. Never 0 (m).
    #[inline]
    pub(crate) fn inner_radius(&self) -> f32 {
        self.0.inner_radius
    }
}

fn checked_radius(radius: f32) -> Result<f32> {
    within("the radius", radius, 0.5 * MIN_SIZE..=0.5 * MAX_SIZE)
}

impl std::fmt::Debug for Shape {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.geometry() {
            Geometry::Sphere(ball) => write!(formatter, "sphere of radius {}", ball.radius),
            Geometry::Cuboid(cuboid) => write!(formatter, "box of {}", 2.0 * cuboid.half_extents),
            Geometry::Capsule(capsule) => {
                write!(
                    formatter,
                    "capsule of radius {} and height {}",
                    capsule.radius,
                    capsule.height() + 2.0 * capsule.radius
                )
            }
            Geometry::Cylinder(cylinder) => {
                write!(
                    formatter,
                    "cylinder of radius {} and height {}",
                    cylinder.radius,
                    2.0 * cylinder.half_height
                )
            }
            Geometry::SupportMapped(shape) => write!(formatter, "{:?}", shape.parry.as_typed_shape()),
            Geometry::Hull(hull) => write!(formatter, "hull of {} vertices", hull.vertices.len()),
            Geometry::Compound(compound) => write!(formatter, "compound of {} parts", compound.parts.len()),
            Geometry::Mesh(mesh) => write!(formatter, "mesh of {} triangles", mesh.triangle_count()),
            Geometry::HeightField(surface) => surface.field.fmt(formatter),
        }?;
        write!(formatter, " at {}", self.0.offset)
    }
}
