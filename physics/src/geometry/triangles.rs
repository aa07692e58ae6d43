//! The distance of two triangles, which also tells whether they cross.
//!
//! It is plain GJK. The descent in [`gjk`](super::gjk) can end on the wrong side of a flat Minkowski difference, and
//! EPA is wasted on a caller that needs no depth.

use glam::{DVec3, Vec3A};

use super::SeparatingAxis;
use super::convex::Triangle;
use super::simplex::Simplex;

/// A distance is found to this fraction of itself.
const PRECISION: f64 = 1e-6;
/// The Minkowski difference has nine vertices, and each iteration takes a new one.
const MAX_ITERATIONS: usize = 10;

/// The axis between their closest points, or any that separates them by more than `enough`. The separation is their
/// distance, with no skin. `None` if they cross or touch.
pub(super) fn distance(a: &Triangle, b: &Triangle, enough: f32) -> Option<SeparatingAxis> {
    let (a, b) = (a.corners.map(|corner| corner.as_dvec3()), b.corners.map(|corner| corner.as_dvec3()));
    let furthest = |&[p, q, r]: &[DVec3; 3], direction: DVec3| {
        let first = if (q - p).dot(direction) > 0.0 { q } else { p };
        if (r - first).dot(direction) > 0.0 { r } else { first }
    };
    let mut simplex = Simplex::default();
    let mut closest = (b[0] + b[1] + b[2] - a[0] - a[1] - a[2]) / 3.0;
    let (mut gap, mut normal) = (0.0, DVec3::ZERO);
    for iteration in 0..MAX_ITERATIONS {
        let (direction, length) = closest.normalize_and_length();
        let point = furthest(&b, -direction) - furthest(&a, direction);
        let height = point.dot(direction);
        if height > gap {
            (gap, normal) = (height, direction);
        }
        if gap > enough.into() || height >= length * (1.0 - PRECISION) {
            break;
        }
        simplex.push(point, [0; 2]);
        closest = simplex.shrink_towards(DVec3::ZERO);
        // It comes closer in every iteration, unless the simplex holds the origin.
        if iteration > 0 && closest.length_squared() >= length * length {
            break;
        }
    }
    (gap > 0.0).then(|| SeparatingAxis { normal: normal.as_vec3a(), separation: gap as f32 })
}

/// Whether the segment passes through the triangle.
pub(super) fn is_pierced(triangle: &Triangle, [from, to]: [Vec3A; 2]) -> bool {
    let [start, end] = [from, to].map(|point| triangle.normal.dot(point - triangle.corners[0]));
    (start > 0.0) != (end > 0.0) && triangle.is_under(from.lerp(to, start / (start - end)))
}
