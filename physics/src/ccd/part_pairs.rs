//! The pairs of convex parts that a motion may bring together.

use glam::{Mat3A, Vec3A};

use super::time_of_impact::{Segment, SweptPart};
use crate::base::portable::MinMax;
use crate::bodies::{Body, ShapePair};
use crate::contacts::{Envelope, TriangleCache};
use crate::geometry::convex::Triangle;

use crate::geometry::{ConvexPart, PlacedShape, pairs};

/// A shape that strays further than this fraction of its bounding radius would fill its cache with triangles that the next
/// step does not need.
const MAX_CACHED_MOTION: f32 = 0.5;

/// Gives `each` every two parts that may touch along `segment`, with their indices in `pair`. They are placed as at its start, relative to
/// B's centre of mass. `each` returns the fraction of the first impact so far, and pairs that cannot touch by then may be left out.
/// A pair may be given more than once. `triangles` are those that the pair's contact has cached, with a depth that does not count as touching.
pub(super) fn visit(
    ([a, b], pair): ([&Body; 2], &ShapePair),
    segment: &Segment,
    triangles: Option<(&mut TriangleCache, f32)>,
    mut each: impl FnMut([u32; 2], &ConvexPart, &ConvexPart) -> f32,
) {
    let [shape_a, shape_b] = place([a, b], pair, segment);
    let (middle, angular_motion) = (0.5 * segment.translation, segment.rotation.length() * b.angular_bound);
    let margin = middle.length() + angular_motion;
    if let Some((cache, depth)) = triangles
        && margin < MAX_CACHED_MOTION * b.bounding_radius
    {
        let part_b = &shape_b.part(0);
        let swept = SweptPart::new(part_b, segment, angular_motion);
        cache.visit(shape_a.geometry, shape_a.origin, Envelope::new(part_b, middle, margin), |cached| {
            let part_a = &ConvexPart::Triangle(cached.triangle);
            let stays_apart = |axis: Vec3A| swept.stays_beyond(part_a, axis, -depth);
            let Triangle { normal, corners: [corner, ..], .. } = cached.triangle;
            let face = normal * 1f32.copysign(-normal.dot(corner));
            if !(cached.axis != Vec3A::ZERO && stays_apart(cached.axis) || stays_apart(face)) {
                each([cached.part, 0], part_a, part_b);
            }
        });
    } else if shape_b.geometry.is_convex() {
        visit_near(&shape_a, (&shape_b.part(0), 0, b), segment, |indices, part_a, part_b| {
            _ = each(indices, part_a, part_b)
        });
    } else {
        let inner_radius = a.inner_radius.fmin(b.inner_radius);
        pairs::cast(
            &[shape_a, shape_b],
            segment.translation,
            segment.rotation,
            inner_radius,
            |[of_a, of_b]| each([of_a, of_b], &shape_a.part(of_a), &shape_b.part(of_b)),
        );
    }
}

/// The same for only `count` of B's parts, evenly spaced, and every pair of them.
pub(super) fn visit_sample(
    ([a, b], pair): ([&Body; 2], &ShapePair),
    segment: &Segment,
    count: u32,
    mut each: impl FnMut([u32; 2], &ConvexPart, &ConvexPart),
) {
    let [shape_a, shape_b] = place([a, b], pair, segment);
    let parts = shape_b.geometry.part_count();
    let sample = (0..parts).step_by(parts.div_ceil(count).max(1) as usize);
    for index in sample.filter(|&index| shape_b.geometry.has_part(index)) {
        visit_near(&shape_a, (&shape_b.part(index), index, b), segment, &mut each);
    }
}

#[inline]
fn place<'a>([a, b]: [&Body; 2], pair: &ShapePair<'a>, segment: &Segment) -> [PlacedShape<'a>; 2] {
    let axes = Mat3A::from_quat(segment.start.rotation);
    let origin_a = Vec3A::from(a.shape_offset) - segment.start.position.as_vec3a();
    [
        PlacedShape::new(pair.shapes[0], Mat3A::IDENTITY, origin_a),
        PlacedShape::new(pair.shapes[1], axes, axes * Vec3A::from(b.shape_offset)),
    ]
}

#[inline]
fn visit_near(
    shape_a: &PlacedShape,
    (part_b, of_b, b): (&ConvexPart, u32, &Body),
    segment: &Segment,
    mut each: impl FnMut([u32; 2], &ConvexPart, &ConvexPart),
) {
    let margin = (segment.rotation.length() * b.angular_bound).fmin(2.0 * b.bounding_radius);
    let region = part_b.aabb().loosened(margin).swept(segment.translation);
    shape_a.visit(&region, |of_a, part_a| each([of_a, of_b], part_a, part_b));
}
