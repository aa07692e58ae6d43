//! The kinds of shape, and their measures.

use std::sync::Arc;

use glam::{DVec3, Mat3A, Quat, Vec3A};
use parry3d::shape as parry;

use super::{Compound, ConvexHull, FieldSurface, SupportShape, TriangleMesh, mesh};
use crate::base::math::rotated_extents;
use crate::base::portable::{MinMax, rotation_between};

/// The first four are parry's types, and have closed forms here. Any other convex shape of parry's is a
/// [`SupportShape`].
#[derive(Clone)]
pub(crate) enum Geometry {
    Sphere(parry::Ball),
    Cuboid(parry::Cuboid),
    /// Its ends are distinct.
    Capsule(parry::Capsule),
    Cylinder(parry::Cylinder),
    SupportMapped(Arc<SupportShape>),
    Hull(Arc<ConvexHull>),
    Compound(Arc<Compound>),
    Mesh(Arc<TriangleMesh>),
    HeightField(Arc<FieldSurface>),
}

impl Geometry {
    /// A number under 16 for each variant.
    #[inline]
    pub fn variant(&self) -> u8 {
        match self {
            Self::Sphere(_) => 0,
            Self::Cuboid(_) => 1,
            Self::Capsule(_) => 2,
            Self::Cylinder(_) => 3,
            Self::SupportMapped(_) => 4,
            Self::Hull(_) => 5,
            Self::Compound(_) => 6,
            Self::Mesh(_) => 7,
            Self::HeightField(_) => 8,
        }
    }

    /// The centre and the half-extents of its AABB when it is rotated.
    #[inline]
    pub fn rotated_aabb(&self, rotation: Quat) -> (Vec3A, Vec3A) {
        let axes = || Mat3A::from_quat(rotation);
        let rotated = |(center, half): (Vec3A, Vec3A)| (axes() * center, rotated_extents(&axes(), half));
        match self {
            Self::Sphere(ball) => (Vec3A::ZERO, Vec3A::splat(ball.radius)),
            Self::Cuboid(cuboid) => (Vec3A::ZERO, rotated_extents(&axes(), cuboid.half_extents.into())),
            Self::Capsule(capsule) => {
                let [a, b] = [capsule.segment.a, capsule.segment.b].map(|end| axes() * Vec3A::from(end));
                (0.5 * (a + b), 0.5 * (b - a).abs() + capsule.radius)
            }
            Self::Cylinder(cylinder) => (Vec3A::ZERO, cylinder_extents(cylinder, axes().y_axis)),
            Self::SupportMapped(shape) => shape.rotated_aabb(&axes()),
            Self::Hull(hull) => hull.rotated_aabb(&axes()),
            Self::Compound(compound) => rotated(compound.bounds),
            Self::Mesh(mesh) => rotated(mesh.bounds),
            Self::HeightField(surface) => rotated(surface.bounds),
        }
    }

    /// The radius of a sphere about its origin that contains it (m).
    pub(super) fn bounding_radius(&self) -> f32 {
        match self {
            Self::Sphere(ball) => ball.radius,
            Self::Cuboid(cuboid) => cuboid.half_extents.length(),
            Self::Capsule(capsule) => {
                capsule.segment.a.length().fmax(capsule.segment.b.length()) + capsule.radius
            }
            Self::Cylinder(parry::Cylinder { half_height, radius }) => {
                (half_height * half_height + radius * radius).sqrt()
            }
            Self::SupportMapped(shape) => shape.bounding_radius,
            Self::Hull(hull) => hull.vertices.iter().map(|point| point.length()).fold(0.0, f32::fmax),
            Self::Compound(compound) => compound.bounding_radius(),
            Self::HeightField(surface) => (surface.bounds.0.abs() + surface.bounds.1).length(),
            Self::Mesh(mesh) => mesh.vertices.iter().map(|point| point.length()).fold(0.0, f32::fmax),
        }
    }

    /// The radius by which its core is inflated (m).
    pub fn convex_radius(&self) -> f32 {
        match self {
            Self::Sphere(parry::Ball { radius }) | Self::Capsule(parry::Capsule { radius, .. }) => *radius,
            Self::SupportMapped(shape) => shape.convex_radius,
            Self::Cuboid(_)
            | Self::Cylinder(_)
            | Self::Hull(_)
            | Self::Compound(_)
            | Self::Mesh(_)
            | Self::HeightField(_) => 0.0,
        }
    }

    /// The radius that a round part rolls on (m).
    pub fn rolling_radius(&self, part: u32) -> Option<f32> {
        match self {
            Self::Sphere(parry::Ball { radius })
            | Self::Capsule(parry::Capsule { radius, .. })
            | Self::Cylinder(parry::Cylinder { radius, .. }) => Some(*radius),
            Self::Compound(compound) => compound.parts.get(part as usize)?.geometry.rolling_radius(0),
            Self::Cuboid(_)
            | Self::SupportMapped(_)
            | Self::Hull(_)
            | Self::Mesh(_)
            | Self::HeightField(_) => None,
        }
    }

    /// The most distance that it keeps from another shape at rest (m).
    #[inline]
    pub fn skin(&self) -> f32 {
        match self {
            Self::Mesh(mesh) => mesh.skin,
            Self::HeightField(surface) => surface.skin,
            _ => 0.0,
        }
    }

    /// The distance from the centre of mass to the nearest surface, for its thinnest convex part (m).
    pub(super) fn inner_radius(&self) -> f32 {
        match self {
            Self::Sphere(ball) => ball.radius,
            Self::Cuboid(cuboid) => cuboid.half_extents.min_element(),
            Self::Capsule(capsule) => capsule.radius,
            Self::Cylinder(cylinder) => cylinder.radius.fmin(cylinder.half_height),
            Self::SupportMapped(shape) => shape.inner_radius,
            Self::Hull(hull) => hull.inner_radius(),
            Self::Compound(compound) => compound.inner_radius(),
            Self::Mesh(mesh) => mesh::inner_radius_of(mesh.bounds.1),
            Self::HeightField(surface) => mesh::inner_radius_of(surface.bounds.1),
        }
    }
}

/// The half-extents of a cylinder's AABB when it lies along the unit vector `axis`.
#[inline]
pub(crate) fn cylinder_extents(cylinder: &parry::Cylinder, axis: Vec3A) -> Vec3A {
    let [x, y, z] = (axis * axis).to_array();
    axis.abs() * cylinder.half_height + Vec3A::new(y + z, z + x, x + y).map(f32::sqrt) * cylinder.radius
}

/// The shortest rotation that takes Y to a capsule's axis.
pub(super) fn capsule_rotation(capsule: &parry::Capsule) -> Quat {
    let axis = (capsule.segment.b - capsule.segment.a).as_dvec3().normalize();
    rotation_between(DVec3::Y, axis * 1f64.copysign(axis.y))
}
