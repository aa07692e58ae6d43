//! Distances that have a closed form: from a shape to a point, and between two lines.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::axis::Axis;
use super::convex::{Capsule, Cuboid, Cylinder, Triangle};

pub(super) fn cuboid_to_point(cuboid: &Cuboid, point: Vec3) -> Axis {
    let local = cuboid.local(point - cuboid.center);
    let outside = local.abs() - cuboid.half;
    let nearest = outside.max_position();
    let face_normal = cuboid.axes.col(nearest) * 1f32.copysign(local[nearest]);
    if outside[nearest] <= 0.0 {
        return Axis { normal: face_normal, separation: outside[nearest] };
    }
    Axis::along(cuboid.axes * outside.max(Vec3::ZERO).copysign(local), face_normal)
}

pub(super) fn cylinder_to_point(Cylinder { center, axes, rod }: &Cylinder, point: Vec3) -> Axis {
    let local = axes.transpose() * (point - center);
    let Vec2 { x, y: z } = local.xz().normalize_or(Vec2::X);
    let side = Axis { normal: axes * Vec3::new(x, 0.0, z), separation: local.xz().length() - rod.radius };
    let cap = Axis { normal: axes.y_axis * 1f32.copysign(local.y), separation: local.y.abs() - rod.half };
    if side.separation > 0.0 && cap.separation > 0.0 {
        return Axis::along(side.normal * side.separation + cap.normal * cap.separation, cap.normal);
    }
    if side.separation > cap.separation { side } else { cap }
}

pub(super) fn triangle_to_point(triangle: &Triangle, point: Vec3) -> Axis {
    let height = triangle.normal.dot(point - triangle.corners[0]);
    let face = Axis { normal: triangle.normal * 1f32.copysign(height), separation: height.abs() };
    let passed = triangle.edges().into_iter().filter(|&edge| triangle.is_beyond(edge, point));
    let edges = passed.map(|(from, to)| Axis::along(point - nearest_on_line([from, to], point), face.normal));
    edges.min_by(|a, b| a.separation.total_cmp(&b.separation)).unwrap_or(face)
}

/// For a capsule whose core is on one side of the triangle's plane, and whose lower end is not over it.
pub(super) fn edges_to_capsule(triangle: &Triangle, capsule: &Capsule) -> Axis {
    let mut shortest = Vec3::INFINITY;
    let passed = |&edge: &(Vec3, Vec3)| capsule.ends.iter().any(|&end| triangle.is_beyond(edge, end));
    for (from, to) in triangle.edges().into_iter().filter(passed) {
        let (on_edge, on_core) = nearest_between_lines([from, to], capsule.ends);
        if (on_core - on_edge).length_squared() < shortest.length_squared() {
            shortest = on_core - on_edge;
        }
    }
    let axis = Axis::along(shortest, triangle.normal);
    Axis { separation: axis.separation - capsule.radius, ..axis }
}

/// A sphere is a capsule whose ends coincide.
pub(super) fn capsules(a: &Capsule, b: &Capsule) -> Axis {
    let (on_a, on_b) = nearest_between_lines(a.ends, b.ends);
    let (along_a, along_b) = (a.ends[1] - a.ends[0], b.ends[1] - b.ends[0]);
    let distance = on_a.distance(on_b);
    // Where the cores meet, what is left of the offset is rounding, and may run along them.
    let normal = if distance > 1e-6 * (along_a.abs() + along_b.abs()).max_element().max(1e-3) {
        (on_b - on_a) / distance
    } else {
        let (u, v) = (along_a.normalize_or(Vec3::X), along_b.normalize_or_zero());
        if u.cross(v).length_squared() > 1e-8 { u.cross(v).normalize() } else { u.any_orthonormal_vector() }
    };
    Axis { normal, separation: distance - a.radius - b.radius }
}

#[inline]
pub(super) fn nearest_on_line([from, to]: [Vec3; 2], point: Vec3) -> Vec3 {
    let share = (point - from).dot(to - from) / (to - from).length_squared().max(f32::MIN_POSITIVE);
    from + (to - from) * share.clamp(0.0, 1.0)
}

/// The point of each line that is nearest to the other.
#[inline]
pub(super) fn nearest_between_lines(a: [Vec3; 2], b: [Vec3; 2]) -> (Vec3, Vec3) {
    let (along_a, along_b) = (a[1] - a[0], b[1] - b[0]);
    // By way of cross products, which stay exact for lines that are nearly parallel.
    let square = along_a.cross(along_b);
    let share = (b[0] - a[0]).cross(along_b).dot(square) / square.length_squared().max(f32::MIN_POSITIVE);
    let on_b = nearest_on_line(b, a[0] + along_a * share.clamp(0.0, 1.0));
    (nearest_on_line(a, on_b), on_b)
}
