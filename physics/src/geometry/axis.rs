//! The axis of maximum separation, or minimum penetration, of two convex parts. [`search`] chooses the method.

use glam::Vec3A;

use super::convex::{Capsule, ConvexPart, Cuboid, Sphere, Triangle};
use super::gjk::{MinkowskiDifference, SimplexCache};
use super::{closest, epa, sat, triangles};
use crate::base::aabb::Aabb;
use crate::base::portable::MinMax;
use crate::base::tuning::SAME_NORMAL;

/// A penetration of up to this many slops keeps the local minimum that GJK finds. A deeper one needs EPA.
const SHALLOW: f32 = 4.0;
/// The normal of a curved shape is snapped to a face's when the cosine between them is above this (0.25°).
const ON_FACE: f32 = 0.99999;

/// How exact a query has to be.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Tolerance {
    /// Shapes and points that are further apart than this are of no interest (m).
    pub max_separation: f32,
    /// A difference in penetration that is too small to choose a normal by (m).
    pub slop: f32,
}

impl Tolerance {
    pub const EXACT: Self = Self::within(f32::INFINITY);

    /// Exact up to `max_separation`.
    pub const fn within(max_separation: f32) -> Self {
        Self { max_separation, slop: 0.0 }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct SeparatingAxis {
    /// A unit vector from A to B.
    pub normal: Vec3A,
    /// Negative for a penetration (m).
    pub separation: f32,
}

impl SeparatingAxis {
    pub fn flipped(self) -> Self {
        Self { normal: -self.normal, ..self }
    }

    /// Along `offset`, or along `fallback` if that is too short to have a direction.
    pub fn along(offset: Vec3A, fallback: Vec3A) -> Self {
        let separation = offset.length();
        Self { normal: if separation > 1e-9 { offset / separation } else { fallback }, separation }
    }
}

/// The separation of a pair along the normal of one face.
#[derive(Clone, Copy, Debug)]
pub(crate) struct FaceQuery {
    pub axis: SeparatingAxis,
    /// Whether the other shape's deepest point projects onto the face, so that no other axis is better.
    pub is_best: bool,
}

/// `None` if the shapes are further apart than the tolerance's maximum.
#[inline]
pub(crate) fn within(a: &ConvexPart, b: &ConvexPart, tolerance: Tolerance) -> Option<SeparatingAxis> {
    Some(search(a, b, tolerance, &mut SimplexCache::default()))
        .filter(|axis| axis.separation <= tolerance.max_separation)
}

/// Whether [`search`] may use SAT, which can understate the distance of shapes that are apart.
#[inline]
pub(crate) fn uses_sat(a: &ConvexPart, b: &ConvexPart) -> bool {
    use ConvexPart::{Cuboid, Triangle};
    matches!((a, b), (Cuboid(_) | Triangle(_), Cuboid(_)) | (Cuboid(_), Triangle(_)))
}

/// The true distance or depth of two parts, with no skin, if it is at most `max_separation`.
pub(crate) fn exact(a: &ConvexPart, b: &ConvexPart, max_separation: f32) -> Option<SeparatingAxis> {
    let tolerance = Tolerance::within(max_separation - a.skin(b));
    let mut axis = within(a, b, tolerance)?;
    if axis.separation > 0.0 && uses_sat(a, b) {
        axis = gjk(a, b, tolerance, &mut SimplexCache::default(), || axis.normal);
    }
    Some(SeparatingAxis { separation: axis.separation + a.skin(b), ..axis })
        .filter(|it| it.separation <= max_separation)
}

/// The best axis, or any that separates the shapes by more than the tolerance's maximum.
pub(crate) fn search(
    a: &ConvexPart,
    b: &ConvexPart,
    tolerance: Tolerance,
    cache: &mut SimplexCache,
) -> SeparatingAxis {
    let face_query = match (a, b) {
        (ConvexPart::Cuboid(a), ConvexPart::Cuboid(b)) => return sat::cuboids(a, b, tolerance),
        (_, ConvexPart::Sphere(sphere)) if let Some(axis) = to_sphere(a, sphere) => return axis,
        (ConvexPart::Sphere(sphere), _) if let Some(axis) = to_sphere(b, sphere) => return axis.flipped(),
        (ConvexPart::Capsule(a), ConvexPart::Capsule(b)) => return closest::capsules(a, b).0,
        (ConvexPart::Triangle(triangle), _) => triangle_face(triangle, b, tolerance),
        (_, ConvexPart::Triangle(_)) => return search(b, a, tolerance, cache).flipped(),
        (ConvexPart::Cuboid(cuboid), _) => cuboid_face(cuboid, b),
        (_, ConvexPart::Cuboid(_)) => return search(b, a, tolerance, cache).flipped(),
        _ => {
            return gjk(a, b, tolerance, cache, || {
                (b.interior_point() - a.interior_point()).normalize_or(Vec3A::Y)
            });
        }
    };
    if face_query.is_best || face_query.axis.separation > tolerance.max_separation {
        *cache = SimplexCache::default();
        return face_query.axis;
    }
    match a {
        ConvexPart::Triangle(triangle) => triangle_edges(triangle, b, face_query.axis, tolerance, cache),
        _ => gjk(a, b, tolerance, cache, || face_query.axis.normal),
    }
}

/// For a shape that is near a triangle's plane, with the axis `face`, but whose deepest point is outside its edges.
#[inline]
pub(crate) fn triangle_edges(
    triangle: &Triangle,
    shape: &ConvexPart,
    face: SeparatingAxis,
    tolerance: Tolerance,
    cache: &mut SimplexCache,
) -> SeparatingAxis {
    let placed = ConvexPart::Triangle(*triangle);
    match shape {
        ConvexPart::Cuboid(cuboid) => match cuboid_face_over_triangle(triangle, cuboid) {
            Some(below) if below.separation - tolerance.slop > face.separation => below,
            Some(_) => face,
            None => sat::triangle_cuboid(triangle, cuboid, tolerance),
        },
        ConvexPart::Triangle(other)
            if let skin = placed.skin(shape)
                && let Some(axis) = triangles::distance(triangle, other, tolerance.max_separation + skin) =>
        {
            SeparatingAxis { separation: axis.separation - skin, ..axis }
        }
        ConvexPart::Sphere(sphere) if let Some(axis) = to_sphere(&placed, sphere) => axis,
        ConvexPart::Capsule(capsule) if face.separation > -0.5 * capsule.radius => {
            closest::edges_to_capsule(triangle, capsule)
        }
        ConvexPart::Hull(_) => {
            // As in SAT, the triangle's face wins a tie, so a floor keeps its own normal under a hull that is slightly tilted.
            let axis = gjk(&placed, shape, tolerance, cache, || face.normal);
            let is_tie = axis.separation < (face.separation + tolerance.slop).fmin(0.0)
                && axis.normal.dot(face.normal) > SAME_NORMAL;
            if is_tie { face } else { axis }
        }
        _ => gjk(&placed, shape, tolerance, cache, || face.normal),
    }
}

/// The axis of a face of the box, if the whole triangle projects onto that face and no other face has less penetration.
#[inline]
fn cuboid_face_over_triangle(triangle: &Triangle, cuboid: &Cuboid) -> Option<SeparatingAxis> {
    let span = Aabb::from_points(triangle.corners.map(|corner| cuboid.local(corner - cuboid.center)));
    let (gaps, clearance) = (span.min.fmax(-span.max) - cuboid.half, cuboid.half - span.max.fmax(-span.min));
    let face = gaps.max_position();
    let normal = cuboid.axes.col(face) * -1f32.copysign(span.center()[face]);
    let inside = clearance[(face + 1) % 3].fmin(clearance[(face + 2) % 3]) >= (-gaps[face]).fmax(0.0);
    (inside && gaps[face] > -cuboid.half[face]).then_some(SeparatingAxis { normal, separation: gaps[face] })
}

/// `None` if there is no closed form.
#[inline]
fn to_sphere(shape: &ConvexPart, &Sphere { center, radius }: &Sphere) -> Option<SeparatingAxis> {
    let axis = match shape {
        ConvexPart::Sphere(other) => {
            let axis = SeparatingAxis::along(center - other.center, Vec3A::Y);
            SeparatingAxis { separation: axis.separation - other.radius, ..axis }
        }
        ConvexPart::Capsule(capsule) => {
            closest::capsules(capsule, &Capsule { ends: [center; 2], radius: 0.0 }).0
        }
        ConvexPart::Cylinder(cylinder) => closest::cylinder_to_point(cylinder, center),
        ConvexPart::Cuboid(cuboid) => closest::cuboid_to_point(cuboid, center),
        ConvexPart::Triangle(triangle) => closest::triangle_to_point(triangle, center),
        ConvexPart::Hull(_) | ConvexPart::SupportMapped(_) => return None,
    };
    Some(SeparatingAxis { separation: axis.separation - radius, ..axis })
}

#[inline(always)]
pub(crate) fn triangle_face(triangle: &Triangle, shape: &ConvexPart, tolerance: Tolerance) -> FaceQuery {
    let normal =
        triangle.normal * 1f32.copysign(triangle.normal.dot(shape.interior_point() - triangle.corners[0]));
    let deepest = shape.core_support(-normal);
    let height = normal.dot(deepest - triangle.corners[0]);
    let separation = height - shape.radius() - ConvexPart::Triangle(*triangle).skin(shape);
    // A triangle may reach round the edge of another and under it, without touching.
    let max_depth = if let ConvexPart::Triangle(_) = shape { 0.0 } else { SHALLOW * tolerance.slop };
    let is_best =
        (height >= -max_depth) & (separation <= tolerance.max_separation) & triangle.is_under(deepest);
    FaceQuery { axis: SeparatingAxis { normal, separation }, is_best }
}

fn cuboid_face(cuboid: &Cuboid, shape: &ConvexPart) -> FaceQuery {
    let middle = cuboid.local(shape.interior_point() - cuboid.center);
    let face = (middle.abs() - cuboid.half).max_position();
    let sign = 1f32.copysign(middle[face]);
    let normal = cuboid.axes.col(face) * sign;
    let deepest = cuboid.local(shape.core_support(-normal) - cuboid.center);
    let height = sign * deepest[face] - cuboid.half[face];
    // The point projects onto the face, and is no nearer to any other face.
    let clearance = cuboid.half - deepest.abs();
    let is_best = clearance[(face + 1) % 3].fmin(clearance[(face + 2) % 3]).fmin(cuboid.half[face])
        >= (-height).fmax(0.0);
    FaceQuery { axis: SeparatingAxis { normal, separation: height - shape.radius() }, is_best }
}

/// For any two shapes. `start` gives a unit vector to try first if the cache has none.
fn gjk(
    a: &ConvexPart,
    b: &ConvexPart,
    tolerance: Tolerance,
    cache: &mut SimplexCache,
    start: impl Fn() -> Vec3A,
) -> SeparatingAxis {
    if cache.normal == Vec3A::ZERO {
        cache.normal = start();
    }
    let difference = MinkowskiDifference { a, b, size: a.size().fmin(b.size()).into() };
    let margin = a.radius() + b.radius() + a.skin(b);
    let enough = f64::from(tolerance.max_separation + margin);
    let mut plane = difference.gjk(cache, enough);
    if plane.depth > f64::from(SHALLOW * tolerance.slop) {
        *cache = SimplexCache::along(epa::expand(&difference, plane).normal.as_vec3a());
        plane = difference.gjk(cache, enough);
    }
    let axis = SeparatingAxis { normal: plane.normal.as_vec3a(), separation: -plane.depth as f32 - margin };
    if axis.separation > tolerance.max_separation || !(a.has_curved_core() || b.has_curved_core()) {
        return axis;
    }

    // GJK only approaches a curved surface. On a face the normal must be exact, or the shape would creep.
    let faces = [a.flat_normal(axis.normal), b.flat_normal(-axis.normal).map(|normal| -normal)];
    let faces = faces.into_iter().flatten().filter(|normal| normal.dot(axis.normal) > ON_FACE);
    let gap_along = |normal: Vec3A| normal.dot(b.support(-normal) - a.support(normal));
    let mut faces = faces.map(|normal| SeparatingAxis { normal, separation: gap_along(normal) });
    faces.find(|face| face.separation >= axis.separation - 1e-4 * difference.size as f32).unwrap_or(axis)
}
