//! The kinds of shape, and their measures.

use std::sync::Arc;

use glam::{Mat3, Quat, Vec3};
use parry3d::shape::{Ball, Cuboid};

use super::{Compound, Hull, Mesh};
use crate::math::turned_extents;
use crate::tree::Tree;

#[derive(Clone)]
pub(crate) enum Geometry {
    Sphere(Ball),
    Cuboid(Cuboid),
    Capsule(Rod),
    Cylinder(Rod),
    Hull(Arc<Hull>),
    Compound(Arc<Compound>),
    Mesh(Arc<Mesh>),
}

/// A cylinder along Y, or the straight part of a capsule.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Rod {
    pub radius: f32,
    /// Half its length (m).
    pub half: f32,
}

impl Rod {
    /// The half-sizes of the cylinder's bounds when it lies along the unit vector `axis`.
    #[inline]
    pub fn extents(&self, axis: Vec3) -> Vec3 {
        let Vec3 { x, y, z } = axis * axis;
        axis.abs() * self.half + Vec3::new(y + z, z + x, x + y).map(f32::sqrt) * self.radius
    }
}

impl Geometry {
    /// The bounds of its parts or triangles. A convex shape has none.
    #[inline]
    pub fn tree(&self) -> Option<&Tree> {
        match self {
            Self::Compound(compound) => Some(&compound.tree),
            Self::Mesh(mesh) => Some(&mesh.tree),
            _ => None,
        }
    }

    /// A convex shape is its own only part.
    pub fn part_count(&self) -> u32 {
        match self {
            Self::Compound(compound) => compound.parts.len() as u32,
            Self::Mesh(mesh) => mesh.triangle_count() as u32,
            _ => 1,
        }
    }

    /// The middle and the half-sizes of its bounds when turned.
    #[inline]
    pub fn turned_bounds(&self, rotation: Quat) -> (Vec3, Vec3) {
        let axes = || Mat3::from_quat(rotation);
        let turned = |(middle, half): (Vec3, Vec3)| (axes() * middle, turned_extents(&axes(), half));
        match self {
            Self::Sphere(ball) => (Vec3::ZERO, Vec3::splat(ball.radius)),
            Self::Cuboid(cuboid) => (Vec3::ZERO, turned_extents(&axes(), cuboid.half_extents)),
            Self::Capsule(rod) => (Vec3::ZERO, axes().y_axis.abs() * rod.half + rod.radius),
            Self::Cylinder(rod) => (Vec3::ZERO, rod.extents(axes().y_axis)),
            Self::Hull(hull) => hull.turned_bounds(&axes()),
            Self::Compound(compound) => turned(compound.bounds),
            Self::Mesh(mesh) => turned(mesh.bounds),
        }
    }

    pub(super) fn reach(&self) -> f32 {
        let furthest = |points: &[Vec3]| points.iter().map(|point| point.length()).fold(0.0, f32::max);
        match self {
            Self::Sphere(ball) => ball.radius,
            Self::Cuboid(cuboid) => cuboid.half_extents.length(),
            Self::Capsule(rod) => rod.half + rod.radius,
            Self::Cylinder(rod) => (rod.half * rod.half + rod.radius * rod.radius).sqrt(),
            Self::Hull(hull) => furthest(&hull.vertices),
            Self::Compound(compound) => compound.reach(),
            Self::Mesh(mesh) => furthest(&mesh.vertices),
        }
    }

    pub(super) fn thickness(&self) -> f32 {
        match self {
            Self::Sphere(ball) => ball.radius,
            Self::Cuboid(cuboid) => cuboid.half_extents.min_element(),
            Self::Capsule(rod) => rod.radius,
            Self::Cylinder(rod) => rod.radius.min(rod.half),
            Self::Hull(hull) => hull.thickness(),
            Self::Compound(compound) => compound.thickness(),
            Self::Mesh(mesh) => 2.0 * mesh.skin,
        }
    }
}
