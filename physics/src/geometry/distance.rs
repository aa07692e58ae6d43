//! Overlap tests, the distance of two shapes, and the closest point of one.

use std::ops::ControlFlow;

use glam::{DVec3, Mat3A, Vec3A};
use parry3d::shape::Ball;

use super::clip::Clipper;
use super::convex::Sphere;
use super::pairs::near::{self, ClosestPair};
use super::shape::{Geometry, Shape};
use super::{ConvexPart, PlacedShape, SeparatingAxis, SimplexCache, Tolerance, axis};
use crate::base::math::Pose;
use crate::base::portable::MinMax;

/// Features are level with each other to within this fraction of a part's size.
pub(crate) const FLUSH_FRACTION: f32 = 1e-3;

/// A point is far from a shape beyond this many of its radii, and this many metres.
const FAR: f32 = 10.0;

/// The point of a shape's surface that is nearest to another, in the space of its geometry.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SurfacePoint {
    pub point: DVec3,
    /// Out of the shape. Its separation is the distance, which is negative inside.
    pub axis: SeparatingAxis,
    pub part: u32,
}

/// Whether `b`, at `pose` in the space of `a`, touches or overlaps it.
pub(crate) fn overlaps(a: &Shape, b: &Shape, pose: &Pose) -> bool {
    are_within(a, b, pose, 0.0)
}

/// The same, or is at most about `distance` away.
pub(crate) fn are_within(a: &Shape, b: &Shape, pose: &Pose, distance: f32) -> bool {
    let found = near::visit(&PlacedShape::pair([a, b], pose), distance, |_, [a, b]| {
        axis::within(a, b, Tolerance::within(distance))
            .map_or(ControlFlow::Continue(()), |_| ControlFlow::Break(()))
    });
    found.is_break()
}

/// The nearest or deepest pair of parts, when `b` has `pose` in the space of `a`, with the point of each in that space.
pub(crate) fn closest_points(a: &Shape, b: &Shape, pose: &Pose) -> Option<(ClosestPair, [DVec3; 2])> {
    let shapes @ [a, b] = &PlacedShape::pair([a, b], pose);
    let pair @ ClosestPair { indices: [of_a, of_b], axis } = near::nearest(shapes, f32::INFINITY)?;
    let (a, b) = (a.part(of_a), b.part(of_b));
    let within_skin = SeparatingAxis { separation: axis.separation - a.skin(&b), ..axis };
    let on_b = contact_center(&a, &b, within_skin) + axis.normal * axis.separation;
    // Contact points stand on a polygon for a disc, and may lie a little off its rim.
    let on_a = if axis.separation > 0.0 { project(&a, on_b) } else { on_b - axis.normal * axis.separation };
    Some((pair, [on_a, on_b].map(|point| pose.position + point.as_dvec3())))
}

/// The point of a part's surface that is nearest to `center`.
fn project(part: &ConvexPart, center: Vec3A) -> Vec3A {
    let radius = part.size();
    let axis = axis::search(
        part,
        &ConvexPart::Sphere(Sphere { center, radius }),
        Tolerance::EXACT,
        &mut SimplexCache::default(),
    );
    center - axis.normal * (axis.separation + radius)
}

/// The nearest point of the nearest or deepest part, if it is within `max_distance`.
pub(crate) fn closest_point(shape: &Shape, point: DVec3, max_distance: f32) -> Option<SurfacePoint> {
    // A ball of the shape's own scale, since the tolerances of a search follow the smaller part.
    let radius = shape.inner_radius();
    let ball = Geometry::Sphere(Ball::new(radius));
    let probe = PlacedShape::of(&ball, Mat3A::IDENTITY, Vec3A::ZERO);
    let ClosestPair { indices: [part, _], axis } =
        near::nearest(&[PlacedShape::relative_to(shape, point), probe], max_distance - radius)?;
    let axis = SeparatingAxis { separation: axis.separation + radius, ..axis };
    let point = point - (axis.normal * axis.separation).as_dvec3();
    // The rounding of a long distance leaves that a little off the surface.
    let is_far = axis.separation > FAR * shape.bounding_radius() && axis.separation > FAR;
    let nearer = is_far.then(|| closest_point(shape, point, f32::INFINITY)).flatten();
    Some(SurfacePoint { axis, ..nearer.unwrap_or(SurfacePoint { point, axis, part }) })
}

/// The mean of the contact points of two parts, on the surface of A.
pub(crate) fn contact_center(a: &ConvexPart, b: &ConvexPart, axis: SeparatingAxis) -> Vec3A {
    let slop = FLUSH_FRACTION * a.size().fmin(b.size());
    let mut clipper = Clipper::default();
    clipper.add_any_contact(a, b, axis, Tolerance { max_separation: axis.separation + 3.0 * slop, slop });
    let on_a =
        clipper.points.iter().map(|point| point.position - axis.normal * (point.separation + a.skin(b)));
    on_a.sum::<Vec3A>() / clipper.points.len().max(1) as f32
}
