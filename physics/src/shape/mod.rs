//! What a body is shaped like.

mod mass;
mod mesh;

use std::sync::Arc;

use glam::{Mat3, Quat, Vec3};
use parry3d::shape::{Ball, Cuboid, TriMesh};

pub(crate) use mass::Inertia;

use crate::error::{Result, components_within, within};
use crate::limits::{MAX_SIZE, MIN_SIZE};
use crate::math::turned_extents;

/// The solid form of a body. A clone is cheap, and shares its data with the original.
#[derive(Clone)]
pub struct Shape(Arc<ShapeData>);

#[derive(Clone)]
struct ShapeData {
    geometry: Geometry,
    /// Where the geometry's origin lies in the body's space.
    center: Vec3,
    /// The middle and half-sizes of the geometry's bounds, in its own space.
    bounds: (Vec3, Vec3),
}

#[derive(Clone)]
pub(crate) enum Geometry {
    Sphere(Ball),
    Cuboid(Cuboid),
    Mesh(Arc<TriMesh>),
}

impl Shape {
    /// A box of the given full sizes.
    ///
    /// # Errors
    /// If a size is not from [`MIN_SIZE`] to [`MAX_SIZE`].
    pub fn cuboid(size: impl Into<Vec3>) -> Result<Self> {
        let size = size.into();
        for (name, size) in ["the width", "the height", "the depth"].into_iter().zip(size.to_array()) {
            within(name, size, MIN_SIZE..=MAX_SIZE)?;
        }
        Ok(Self::new(Geometry::Cuboid(Cuboid::new(0.5 * size)), (Vec3::ZERO, 0.5 * size)))
    }

    /// A ball.
    ///
    /// # Errors
    /// If its diameter is not from [`MIN_SIZE`] to [`MAX_SIZE`].
    pub fn sphere(radius: f32) -> Result<Self> {
        within("the radius", radius, 0.5 * MIN_SIZE..=0.5 * MAX_SIZE)?;
        Ok(Self::new(Geometry::Sphere(Ball::new(radius)), (Vec3::ZERO, Vec3::splat(radius))))
    }

    /// A surface of triangles, solid from both sides, for a static body. Vertices that coincide are
    /// welded, and triangles that are repeated or have no area are left out.
    ///
    /// # Errors
    /// If a coordinate exceeds [`MAX_SIZE`], an index is out of range, or no triangle is left.
    pub fn mesh(vertices: &[Vec3], triangles: &[[u32; 3]]) -> Result<Self> {
        let mesh = mesh::build(vertices, triangles)?;
        let bounds = mesh.local_aabb();
        Ok(Self::new(Geometry::Mesh(Arc::new(mesh)), (bounds.center(), bounds.half_extents())))
    }

    /// The same shape, with its origin at `center` in the body's space.
    ///
    /// # Errors
    /// If a coordinate exceeds [`MAX_SIZE`].
    pub fn with_center(mut self, center: impl Into<Vec3>) -> Result<Self> {
        let center = components_within("the centre", center.into(), MAX_SIZE)?;
        if center != self.0.center {
            Arc::make_mut(&mut self.0).center = center;
        }
        Ok(self)
    }

    /// Where the shape's origin lies in the body's space.
    pub fn center(&self) -> Vec3 {
        self.0.center
    }

    /// The volume in cubic metres, which gives a mass from a density. A mesh has none.
    pub fn volume(&self) -> f32 {
        mass::volume(self.geometry())
    }

    /// How many triangles a mesh collides with; 0 for any other shape.
    pub fn triangle_count(&self) -> usize {
        match self.geometry() {
            Geometry::Mesh(mesh) => mesh.num_triangles(),
            _ => 0,
        }
    }

    fn new(geometry: Geometry, bounds: (Vec3, Vec3)) -> Self {
        Self(Arc::new(ShapeData { geometry, center: Vec3::ZERO, bounds }))
    }

    #[inline]
    pub(crate) fn geometry(&self) -> &Geometry {
        &self.0.geometry
    }

    /// The middle, from the shape's origin, and the half-sizes of its bounds when turned.
    #[inline]
    pub(crate) fn turned_bounds(&self, rotation: Quat) -> (Vec3, Vec3) {
        let (middle, half) = self.0.bounds;
        if let Geometry::Sphere(_) = self.geometry() {
            return (middle, half);
        }
        let rotation = Mat3::from_quat(rotation);
        (rotation * middle, turned_extents(&rotation, half))
    }

    /// The distance from the shape's origin to its furthest point, or a little more (m).
    pub(crate) fn reach(&self) -> f32 {
        match self.geometry() {
            Geometry::Sphere(ball) => ball.radius,
            _ => (self.0.bounds.0.abs() + self.0.bounds.1).length(),
        }
    }

    /// The least half-size, which tolerances are scaled to (m).
    pub(crate) fn thickness(&self) -> f32 {
        self.0.bounds.1.min_element()
    }
}

impl std::fmt::Debug for Shape {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.geometry() {
            Geometry::Sphere(ball) => write!(formatter, "sphere of radius {}", ball.radius),
            Geometry::Cuboid(cuboid) => write!(formatter, "box of {}", 2.0 * cuboid.half_extents),
            Geometry::Mesh(mesh) => write!(formatter, "mesh of {} triangles", mesh.num_triangles()),
        }?;
        write!(formatter, " at {}", self.0.center)
    }
}
