//! Closest points that have a closed form: from a shape to a point, and between two segments.

use glam::{Mat3A, Vec2, Vec3A, Vec3Swizzles};

use super::axis::SeparatingAxis;
use super::convex::{Capsule, Cuboid, Cylinder, Triangle};
use crate::base::portable::{Direction, MinMax, Reduce};

pub(crate) fn cuboid_to_point(cuboid: &Cuboid, point: Vec3A) -> SeparatingAxis {
    let local = cuboid.local(point - cuboid.center);
    let outside = local.abs() - cuboid.half;
    let nearest = outside.max_position();
    let face_normal = cuboid.axes.col(nearest) * 1f32.copysign(local[nearest]);
    if outside[nearest] <= 0.0 {
        return SeparatingAxis { normal: face_normal, separation: outside[nearest] };
    }
    SeparatingAxis::along(cuboid.axes * outside.fmax(Vec3A::ZERO).copysign(local), face_normal)
}

pub(crate) fn cylinder_to_point(Cylinder { center, axes, shape }: &Cylinder, point: Vec3A) -> SeparatingAxis {
    let local = axes.transpose() * (point - center);
    let Vec2 { x, y: z } = local.xz().normalize_or(Vec2::X);
    let side = SeparatingAxis {
        normal: axes * Vec3A::new(x, 0.0, z),
        separation: local.xz().length() - shape.radius,
    };
    let cap = SeparatingAxis {
        normal: axes.y_axis * 1f32.copysign(local.y),
        separation: local.y.abs() - shape.half_height,
    };
    if side.separation > 0.0 && cap.separation > 0.0 {
        return SeparatingAxis::along(
            side.normal * side.separation + cap.normal * cap.separation,
            cap.normal,
        );
    }
    if side.separation > cap.separation { side } else { cap }
}

pub(crate) fn triangle_to_point(triangle: &Triangle, point: Vec3A) -> SeparatingAxis {
    let height = triangle.normal.dot(point - triangle.corners[0]);
    let face = SeparatingAxis { normal: triangle.normal * 1f32.copysign(height), separation: height.abs() };
    let passed = triangle.edges().into_iter().filter(|&edge| triangle.is_beyond(edge, point));
    let edges = passed
        .map(|(from, to)| SeparatingAxis::along(point - closest_on_segment([from, to], point), face.normal));
    edges.min_by(|a, b| a.separation.total_cmp(&b.separation)).unwrap_or(face)
}

/// For a capsule whose core is on one side of the triangle's plane, and whose lower end is not over it.
pub(crate) fn edges_to_capsule(triangle: &Triangle, capsule: &Capsule) -> SeparatingAxis {
    // As `closest_between_segments`, for the three edges at once: each is a row of these matrices.
    let [a, b, c] = triangle.corners;
    let (along, start) = (capsule.ends[1] - capsule.ends[0], capsule.ends[0]);
    let edges = Mat3A::from_cols(b - a, c - b, a - c).transpose();
    let offsets = Mat3A::from_cols(start - a, start - b, start - c).transpose();
    let core = Mat3A::from_cols(Vec3A::splat(along.x), Vec3A::splat(along.y), Vec3A::splat(along.z));
    let dot = |p: &Mat3A, q: &Mat3A| p.x_axis * q.x_axis + p.y_axis * q.y_axis + p.z_axis * q.z_axis;
    let across = |&Mat3A { x_axis: x, y_axis: y, z_axis: z }: &Mat3A| {
        Mat3A::from_cols(y * along.z - z * along.y, z * along.x - x * along.z, x * along.y - y * along.x)
    };
    let fraction = |part: Vec3A, whole: Vec3A| {
        (part / whole.fmax(Vec3A::splat(f32::MIN_POSITIVE))).fmax(Vec3A::ZERO).fmin(Vec3A::ONE)
    };
    let (square, aligned) = (across(&edges), dot(&edges, &core));
    let on_edge = fraction(dot(&across(&offsets), &square), dot(&square, &square));
    let on_core = fraction(aligned * on_edge - dot(&offsets, &core), dot(&core, &core));
    let on_edge = fraction(dot(&offsets, &edges) + aligned * on_core, dot(&edges, &edges));
    let gap = |axis: usize| offsets.col(axis) + core.col(axis) * on_core - edges.col(axis) * on_edge;
    let gaps = Mat3A::from_cols(gap(0), gap(1), gap(2));
    let axis = SeparatingAxis::along(gaps.transpose().col(dot(&gaps, &gaps).min_position()), triangle.normal);
    SeparatingAxis { separation: axis.separation - capsule.radius, ..axis }
}

/// With the point of B's surface that is nearest to A.
#[inline]
pub(crate) fn capsules(a: &Capsule, b: &Capsule) -> (SeparatingAxis, Vec3A) {
    let (on_a, on_b) = closest_between_segments(a.ends, b.ends);
    let (along_a, along_b) = (a.ends[1] - a.ends[0], b.ends[1] - b.ends[0]);
    let distance = on_a.distance(on_b);
    // Where the cores intersect, the offset is only rounding error, and may run along them.
    let normal = if distance > 1e-6 * (along_a.abs() + along_b.abs()).fmax_element().fmax(1e-3) {
        (on_b - on_a) / distance
    } else {
        let (u, v) = (along_a.normalize_or(Vec3A::X), along_b.normalize_or_zero());
        if u.crossed(v).length_squared() > 1e-8 {
            u.crossed(v).normalized()
        } else {
            u.any_orthonormal_vector()
        }
    };
    (SeparatingAxis { normal, separation: distance - a.radius - b.radius }, on_b - normal * b.radius)
}

#[inline]
pub(crate) fn closest_on_segment([from, to]: [Vec3A; 2], point: Vec3A) -> Vec3A {
    let fraction = (point - from).dot(to - from) / (to - from).length_squared().fmax(f32::MIN_POSITIVE);
    from + (to - from) * fraction.clamp(0.0, 1.0)
}

/// The point of each segment that is closest to the other.
#[inline]
pub(crate) fn closest_between_segments(a: [Vec3A; 2], b: [Vec3A; 2]) -> (Vec3A, Vec3A) {
    let (along_a, along_b) = (a[1] - a[0], b[1] - b[0]);
    if along_a == Vec3A::ZERO && along_b == Vec3A::ZERO {
        return (a[0], b[0]);
    }
    // Cross products stay accurate for segments that are nearly parallel.
    let square = along_a.crossed(along_b);
    let fraction =
        (b[0] - a[0]).crossed(along_b).dot(square) / square.length_squared().fmax(f32::MIN_POSITIVE);
    let on_b = closest_on_segment(b, a[0] + along_a * fraction.clamp(0.0, 1.0));
    (closest_on_segment(a, on_b), on_b)
}
