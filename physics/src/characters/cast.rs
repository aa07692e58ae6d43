//! The distance and cast queries of a character against one convex part.

use glam::Vec3;

use crate::base::portable::MinMax;
use crate::base::tuning::CHARACTER_SLOP;
use crate::geometry::advance::{Advancement, PartHit};
use crate::geometry::{ConvexPart, SeparatingAxis, SimplexCache, Tolerance, axis};

/// A cast at a smaller angle than this to a surface is parallel to it, and does not hit it (rad).
const MIN_ANGLE: f32 = 2e-5;

/// Whether a motion leads into a surface with this normal.
pub(super) fn is_closing(normal: Vec3, delta: Vec3) -> bool {
    -normal.dot(delta) > MIN_ANGLE * delta.length()
}

/// The normal from `obstacle` to `shape` and their separation, if that is no more than `max_separation`.
#[inline]
pub(super) fn separation(
    obstacle: &ConvexPart,
    shape: &ConvexPart,
    max_separation: f32,
) -> Option<(Vec3, f32)> {
    let SeparatingAxis { normal, separation } =
        axis::within(obstacle, shape, Tolerance::within(max_separation))?;
    Some((normal.into(), separation))
}

/// For a triangle, the normal of its front face and its plane's offset along that.
#[inline]
pub(super) fn triangle_plane(part: &ConvexPart) -> Option<(Vec3, f32)> {
    let ConvexPart::Triangle(triangle) = part else { return None };
    Some((triangle.normal.into(), triangle.normal.dot(triangle.corners[0])))
}

/// Where `shape`, moving by `delta` up to the fraction `limit`, comes within `padding` of `obstacle`. That is a hit
/// only if the full motion would penetrate the padding by [`CHARACTER_SLOP`].
pub(super) fn first_hit(
    obstacle: &ConvexPart,
    shape: &ConvexPart,
    delta: Vec3,
    padding: f32,
    limit: f32,
) -> Option<PartHit<f32>> {
    let tolerance = 0.1 * CHARACTER_SLOP;
    // Most triangles are ruled out by their planes alone.
    if let Some((normal, offset)) = triangle_plane(obstacle) {
        let side = 1f32.copysign(normal.dot(shape.interior_point().into()) - offset);
        let separation = side * (normal.dot(shape.support((-normal * side).into()).into()) - offset);
        if separation + (side * normal.dot(delta)).fmin(0.0) > padding - CHARACTER_SLOP + tolerance {
            return None;
        }
    }
    let length = delta.length();
    let linear = Advancement::linear(delta.into(), tolerance, MIN_ANGLE * length);
    let cache = &mut SimplexCache::default();
    Advancement { margin: padding, depth: CHARACTER_SLOP, ..linear }.first_hit(limit, |fraction: f32| {
        let reachable = Tolerance::within(padding + length * (1.0 - fraction));
        axis::search(obstacle, &shape.translated((delta * fraction).into()), reachable, cache)
    })
}
