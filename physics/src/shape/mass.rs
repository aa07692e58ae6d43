//! How a shape's mass is spread.

use std::f32::consts::PI;

use glam::{Quat, Vec3};

use super::{Geometry, Shape};

/// The inertia of one kilogram spread evenly through a shape, about its centre of mass.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Inertia {
    /// The principal axes, in the body's space.
    pub axes: Quat,
    /// The radius of gyration about each: its moment is the mass times the square of this (m).
    pub radii: Vec3,
}

impl Inertia {
    pub fn of(shape: &Shape) -> Self {
        let squared = match shape.geometry() {
            Geometry::Sphere(ball) => Vec3::splat(0.4 * ball.radius * ball.radius),
            Geometry::Cuboid(cuboid) => {
                let Vec3 { x, y, z } = cuboid.half_extents * cuboid.half_extents;
                Vec3::new(y + z, z + x, x + y) / 3.0
            }
            Geometry::Mesh(_) => Vec3::ZERO,
        };
        Self { axes: Quat::IDENTITY, radii: squared.map(f32::sqrt) }
    }
}

pub(super) fn volume(geometry: &Geometry) -> f32 {
    match geometry {
        Geometry::Sphere(ball) => 4.0 / 3.0 * PI * ball.radius * ball.radius * ball.radius,
        Geometry::Cuboid(cuboid) => 8.0 * cuboid.half_extents.element_product(),
        Geometry::Mesh(_) => 0.0,
    }
}
