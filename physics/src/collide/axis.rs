//! The direction in which two convex shapes overlap least, or are furthest apart.

use glam::Vec3;

use super::convex::{Capsule, Convex, Cuboid, Sphere, Triangle};
use super::gjk::Difference;
use super::{Tolerance, epa, round, sat};

/// An overlap of up to this many slops is left by the way that it was entered, with no search for a shorter.
const SHALLOW: f32 = 4.0;
/// A cylinder's normal is taken for a face's when the cosine between them is above this (0.25°).
const ON_FACE: f32 = 0.99999;

#[derive(Clone, Copy, Debug)]
pub(super) struct Axis {
    /// A unit vector from A to B.
    pub normal: Vec3,
    /// The gap along it, negative for an overlap (m).
    pub separation: f32,
}

impl Axis {
    pub fn flipped(self) -> Self {
        Self { normal: -self.normal, ..self }
    }

    /// Along `offset`, or along `fallback` if that is too short to have a direction.
    pub fn along(offset: Vec3, fallback: Vec3) -> Self {
        let separation = offset.length();
        Self { normal: if separation > 1e-9 { offset / separation } else { fallback }, separation }
    }
}

/// What the normal of one face says of a pair.
#[derive(Clone, Copy, Debug)]
pub(super) struct Guess {
    pub axis: Axis,
    /// Whether the other shape's lowest point is over the face, so that no axis is better.
    pub sure: bool,
}

/// `None` if the shapes are further apart than the tolerance's gap.
#[inline]
pub(super) fn least_overlap(a: &Convex, b: &Convex, tolerance: Tolerance) -> Option<Axis> {
    Some(search(a, b, tolerance, Vec3::ZERO)).filter(|axis| axis.separation <= tolerance.gap)
}

/// The best axis, or any that shows more than the tolerance's gap. `hint` is the last normal found, or zero.
pub(super) fn search(a: &Convex, b: &Convex, tolerance: Tolerance, hint: Vec3) -> Axis {
    let from = |guess: Guess| match guess.sure || guess.axis.separation > tolerance.gap {
        true => guess.axis,
        false => descend(a, b, tolerance, if hint == Vec3::ZERO { guess.axis.normal } else { hint }),
    };
    match (a, b) {
        (Convex::Cuboid(a), Convex::Cuboid(b)) => sat::cuboids(a, b, tolerance),
        (_, Convex::Sphere(sphere)) if let Some(axis) = to_sphere(a, sphere) => axis,
        (Convex::Sphere(sphere), _) if let Some(axis) = to_sphere(b, sphere) => axis.flipped(),
        (Convex::Capsule(a), Convex::Capsule(b)) => round::capsules(a, b),
        (Convex::Triangle(triangle), _) => match (over_triangle(triangle, b, tolerance), b) {
            (Guess { sure: false, .. }, Convex::Cuboid(b)) => sat::triangle_cuboid(triangle, b, tolerance),
            (guess, _) => from(guess),
        },
        (_, Convex::Triangle(_)) => search(b, a, tolerance, -hint).flipped(),
        (Convex::Cuboid(cuboid), _) => from(over_cuboid(cuboid, b)),
        (_, Convex::Cuboid(_)) => search(b, a, tolerance, -hint).flipped(),
        _ if hint == Vec3::ZERO => descend(a, b, tolerance, (b.middle() - a.middle()).normalize_or(Vec3::Y)),
        _ => descend(a, b, tolerance, hint),
    }
}

/// `None` for a hull, which has no closed form.
#[inline]
fn to_sphere(shape: &Convex, &Sphere { center, radius }: &Sphere) -> Option<Axis> {
    let axis = match shape {
        Convex::Sphere(other) => {
            let axis = Axis::along(center - other.center, Vec3::Y);
            Axis { separation: axis.separation - other.radius, ..axis }
        }
        Convex::Capsule(capsule) => round::capsules(capsule, &Capsule { ends: [center; 2], radius: 0.0 }),
        Convex::Cylinder(cylinder) => round::cylinder_to_point(cylinder, center),
        Convex::Cuboid(cuboid) => round::cuboid_to_point(cuboid, center),
        Convex::Triangle(triangle) => round::triangle_to_point(triangle, center),
        Convex::Hull(_) => return None,
    };
    Some(Axis { separation: axis.separation - radius, ..axis })
}

#[inline]
pub(super) fn over_triangle(triangle: &Triangle, shape: &Convex, tolerance: Tolerance) -> Guess {
    let normal = triangle.normal * 1f32.copysign(triangle.normal.dot(shape.middle() - triangle.corners[0]));
    let lowest = shape.core_support(-normal);
    let height = normal.dot(lowest - triangle.corners[0]);
    let separation = height - shape.radius() - Convex::Triangle(*triangle).skin(shape);
    let sure = height >= -SHALLOW * tolerance.slop
        && separation <= tolerance.gap
        && !triangle.edges().into_iter().any(|edge| triangle.is_beyond(edge, lowest));
    Guess { axis: Axis { normal, separation }, sure }
}

fn over_cuboid(cuboid: &Cuboid, shape: &Convex) -> Guess {
    let middle = cuboid.local(shape.middle() - cuboid.center);
    let face = (middle.abs() - cuboid.half).max_position();
    let sign = 1f32.copysign(middle[face]);
    let normal = cuboid.axes.col(face) * sign;
    let lowest = cuboid.local(shape.core_support(-normal) - cuboid.center);
    let height = sign * lowest[face] - cuboid.half[face];
    // The point is over the face, and no other face is a shorter way out for it.
    let room = cuboid.half - lowest.abs();
    let sure = room[(face + 1) % 3].min(room[(face + 2) % 3]).min(cuboid.half[face]) >= (-height).max(0.0);
    Guess { axis: Axis { normal, separation: height - shape.radius() }, sure }
}

/// For any two shapes, from a unit vector to `start` with.
fn descend(a: &Convex, b: &Convex, tolerance: Tolerance, start: Vec3) -> Axis {
    let difference = Difference { a, b, size: a.size().min(b.size()).into() };
    let margin = a.radius() + b.radius() + a.skin(b);
    let enough = f64::from(tolerance.gap + margin);
    let mut side = difference.descend(start.as_dvec3(), enough);
    if side.depth > f64::from(SHALLOW * tolerance.slop) {
        side = difference.descend(epa::expand(&difference, side).normal, enough);
    }
    let axis = Axis { normal: side.normal.as_vec3(), separation: -side.depth as f32 - margin };
    if axis.separation > tolerance.gap || ![a, b].iter().any(|shape| matches!(shape, Convex::Cylinder(_))) {
        return axis;
    }

    // A curve is only ever approached. On a face the normal must be exact, or the cylinder would creep.
    let faces = [a.flat_normal(axis.normal), b.flat_normal(-axis.normal).map(|normal| -normal)];
    let faces = faces.into_iter().flatten().filter(|normal| normal.dot(axis.normal) > ON_FACE);
    let gap_along = |normal: Vec3| normal.dot(b.support(-normal) - a.support(normal));
    let mut faces = faces.map(|normal| Axis { normal, separation: gap_along(normal) });
    faces.find(|face| face.separation >= axis.separation - 1e-4 * difference.size as f32).unwrap_or(axis)
}
