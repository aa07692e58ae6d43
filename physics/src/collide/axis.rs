//! The direction in which two convex shapes overlap least, or are furthest apart.

use glam::Vec3;

use super::convex::{Convex, Cuboid, Sphere, Triangle};
use super::{Tolerance, sat};

#[derive(Clone, Copy, Debug)]
pub(super) struct Axis {
    /// A unit vector from A to B.
    pub normal: Vec3,
    /// The gap along it, negative for an overlap (m).
    pub separation: f32,
}

impl Axis {
    fn flipped(self) -> Self {
        Self { normal: -self.normal, ..self }
    }

    /// Along `offset`, or along `fallback` if that is too short to have a direction.
    fn along(offset: Vec3, fallback: Vec3) -> Self {
        let separation = offset.length();
        Self { normal: if separation > 1e-9 { offset / separation } else { fallback }, separation }
    }
}

/// `None` if the shapes are further apart than the tolerance's gap.
pub(super) fn least_overlap(a: &Convex, b: &Convex, tolerance: Tolerance) -> Option<Axis> {
    let axis = match (a, b) {
        (_, Convex::Sphere(sphere)) => to_sphere(a, sphere),
        (Convex::Sphere(sphere), _) => to_sphere(b, sphere).flipped(),
        (Convex::Cuboid(a), Convex::Cuboid(b)) => sat::cuboids(a, b, tolerance)?,
        (Convex::Triangle(a), Convex::Cuboid(b)) => sat::triangle_cuboid(a, b, tolerance)?,
        (_, Convex::Triangle(_)) => unreachable!("a mesh is always shape A"),
    };
    (axis.separation <= tolerance.gap).then_some(axis)
}

fn to_sphere(shape: &Convex, &Sphere { center, radius }: &Sphere) -> Axis {
    let axis = match shape {
        Convex::Sphere(other) => {
            let axis = Axis::along(center - other.center, Vec3::Y);
            Axis { separation: axis.separation - other.radius, ..axis }
        }
        Convex::Cuboid(cuboid) => cuboid_to_point(cuboid, center),
        Convex::Triangle(triangle) => triangle_to_point(triangle, center),
    };
    Axis { separation: axis.separation - radius, ..axis }
}

fn cuboid_to_point(cuboid: &Cuboid, point: Vec3) -> Axis {
    let local = cuboid.local(point - cuboid.center);
    let outside = local.abs() - cuboid.half;
    let nearest = outside.max_position();
    let face_normal = cuboid.axes.col(nearest) * 1f32.copysign(local[nearest]);
    if outside[nearest] <= 0.0 {
        return Axis { normal: face_normal, separation: outside[nearest] };
    }
    Axis::along(cuboid.axes * outside.max(Vec3::ZERO).copysign(local), face_normal)
}

fn triangle_to_point(triangle: &Triangle, point: Vec3) -> Axis {
    let height = triangle.normal.dot(point - triangle.corners[0]);
    let face = Axis { normal: triangle.normal * 1f32.copysign(height), separation: height.abs() };
    let passed = |(from, to): &(Vec3, Vec3)| (to - from).cross(triangle.normal).dot(point - from) > 0.0;
    let to_edge = |(from, to): (Vec3, Vec3)| {
        let share = ((point - from).dot(to - from) / (to - from).length_squared()).clamp(0.0, 1.0);
        Axis::along(point - from.lerp(to, share), face.normal)
    };
    let edges = triangle.edges().into_iter().filter(passed).map(to_edge);
    edges.min_by(|a, b| a.separation.total_cmp(&b.separation)).unwrap_or(face)
}
