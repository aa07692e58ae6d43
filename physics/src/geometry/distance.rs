//! Overlap tests, and the closest point of a shape.

use std::ops::ControlFlow;

use glam::{DVec3, Vec3, Vec3A};

use super::convex::{ConvexPart, Sphere};
use super::pairs::near;
use super::shape::Shape;
use super::{PlacedShape, SimplexCache, Tolerance, axis};
use crate::base::aabb::Aabb;
use crate::base::limits::MIN_SIZE;
use crate::base::math::Pose;

/// Whether `b`, at `pose` in the space of `a`, touches or overlaps it.
pub(crate) fn overlaps(a: &Shape, b: &Shape, pose: &Pose) -> bool {
    let found = near::visit(&PlacedShape::pair([a, b], pose), 0.0, |_, [a, b]| {
        axis::within(a, b, Tolerance::within(0.0))
            .map_or(ControlFlow::Continue(()), |_| ControlFlow::Break(()))
    });
    found.is_break()
}

/// The vector from `point` to the closest point of the shape, in its geometry's space. It is zero inside a solid.
pub(crate) fn vector_to(shape: &Shape, point: DVec3) -> Vec3 {
    let probe = ConvexPart::Sphere(Sphere { center: Vec3A::ZERO, radius: MIN_SIZE });
    let mut radius = shape.inner_radius().max(MIN_SIZE);
    let mut closest: Option<(f32, Vec3A)> = None;
    // The search radius doubles until nothing outside it can be closer, so a large mesh is not read whole.
    while closest.is_none_or(|(distance, _)| distance > radius) && radius.is_finite() {
        radius *= 2.0;
        let region = Aabb::from_center(Vec3A::ZERO, Vec3A::splat(radius));
        PlacedShape::relative_to(shape, point).visit(&region, |_, part| {
            let axis = axis::search(part, &probe, Tolerance::EXACT, &mut SimplexCache::default());
            let distance = axis.separation + MIN_SIZE;
            closest = closest.filter(|best| best.0 <= distance).or(Some((distance, axis.normal)));
        });
    }
    closest.map_or(Vec3::ZERO, |(distance, normal)| -Vec3::from(normal) * distance.max(0.0))
}
