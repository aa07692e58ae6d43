//! From an axis to the points of contact, by clipping one shape's face to the outline of the other's.

use arrayvec::ArrayVec;
use glam::Vec3;

use super::axis::Axis;
use super::convex::{Convex, Face, MAX_CORNERS};
use super::patch::Point;

/// Each side of the outline adds at most one corner.
type Polygon = ArrayVec<Vec3, { 2 * MAX_CORNERS }>;

/// Adds to `points` where `b` lies within `gap` of `a`, measured along the axis.
pub(super) fn contact_points(a: &Convex, b: &Convex, axis: Axis, gap: f32, points: &mut Vec<Point>) {
    let Axis { normal, separation } = axis;
    let (face_a, face_b) = match (a.face(normal), b.face(-normal)) {
        (Some(face_a), Some(face_b)) => (face_a, face_b),
        (_, None) => return points.push(Point { position: b.support(-normal), separation }),
        (None, _) => {
            return points.push(Point { position: a.support(normal) + normal * separation, separation });
        }
    };
    // Heights are measured from the face that is more nearly square to the axis.
    let from_a = face_a.normal.dot(normal) >= -face_b.normal.dot(normal);
    let (reference, incident, up) =
        if from_a { (&face_a, &face_b, normal) } else { (&face_b, &face_a, -normal) };
    let slant = reference.normal.dot(up).recip();
    clip(incident, reference, up, |corner| {
        let separation = reference.normal.dot(corner - reference.corners[0]) * slant;
        if separation <= gap {
            points.push(Point {
                position: if from_a { corner } else { corner + normal * separation },
                separation,
            });
        }
    });
}

/// Gives `keep` each corner of the part of `face` that lies over `outline`, looking along `up`.
fn clip(face: &Face, outline: &Face, up: Vec3, keep: impl FnMut(Vec3)) {
    let (mut first, mut second) = (face.corners.iter().copied().collect::<Polygon>(), Polygon::new());
    let (mut polygon, mut clipped) = (&mut first, &mut second);
    let mut start = outline.corners[outline.corners.len() - 1];
    for &end in &outline.corners {
        let outward = (end - start).cross(up);
        let Some(&(mut previous)) = polygon.last() else { return };
        let mut previous_excess = outward.dot(previous - start);
        clipped.clear();
        for &corner in polygon.iter() {
            let excess = outward.dot(corner - start);
            // Rounding can bend a sliver so that it crosses a side more than twice. Such extra corners repeat others.
            if (excess > 0.0) != (previous_excess > 0.0) {
                _ = clipped.try_push(
                    previous + (corner - previous) * (previous_excess / (previous_excess - excess)),
                );
            }
            if excess <= 0.0 {
                _ = clipped.try_push(corner);
            }
            (previous, previous_excess) = (corner, excess);
        }
        std::mem::swap(&mut polygon, &mut clipped);
        start = end;
    }
    polygon.iter().copied().for_each(keep);
}
