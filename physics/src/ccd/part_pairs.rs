//! The pairs of convex parts that a motion may bring together.

use glam::{Mat3A, Quat, Vec3A};

use super::time_of_impact::Segment;
use crate::base::aabb::Aabb;
use crate::bodies::Body;
use crate::geometry::{ConvexPart, PlacedShape};

/// Gives `each` the pairs of parts that may touch along `segment`, placed as at its start and relative to B's centre
/// of mass. `each` returns the fraction of the first impact so far, and pairs that cannot touch by then may be left out.
pub(super) fn visit(
    [a, b]: [&Body; 2],
    segment: &Segment,
    mut each: impl FnMut(&ConvexPart, &ConvexPart) -> f32,
) {
    let axes = Mat3A::from_quat(segment.start.rotation);
    let origin_a = Vec3A::from(a.shape_offset) - segment.start.position.as_vec3a();
    let shape_a = PlacedShape::new(&a.shape, Mat3A::IDENTITY, origin_a);
    let shape_b = PlacedShape::new(&b.shape, axes, axes * Vec3A::from(b.shape_offset));
    let margin = (segment.rotation.length() * b.angular_bound).min(2.0 * b.bounding_radius);
    let (center, half_extents) = a.shape.rotated_aabb(Quat::IDENTITY);
    let reachable = Aabb::from_center(origin_a + center, half_extents + margin).swept(-segment.translation);
    shape_b.visit(&reachable, |_, part_b| {
        shape_a.visit(&part_b.aabb().loosened(margin).swept(segment.translation), |_, part_a| {
            each(part_a, part_b);
        });
    });
}
