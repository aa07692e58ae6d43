//! The surface of a convex part as triangles that face outwards.

use std::f32::consts::{FRAC_PI_2, PI, TAU};
use std::sync::LazyLock;

use arrayvec::ArrayVec;
use glam::{Vec2, Vec3A};

use super::ConvexPart;
use super::convex::{Capsule, Cuboid, Cylinder, Hull, Sphere};
use super::shape::CoreFeatures;
use crate::base::portable::{Direction, Square};

/// Any number of sides that is used divides this, and so does four times any number of arcs.
const TURN: usize = 240;

/// The cosine and the sine of each such part of a turn.
static CIRCLE: LazyLock<[Vec2; TURN]> = LazyLock::new(|| {
    std::array::from_fn(|nth| {
        let (sine, cosine) = libm::sincosf(TAU * nth as f32 / TURN as f32);
        Vec2::new(cosine, sine)
    })
});

type Profile = ArrayVec<Vec2, 12>;

impl Cuboid {
    /// The corners of the face whose outward normal is `sign` times an axis. They run anticlockwise about that.
    #[inline]
    pub fn face(&self, axis: usize, sign: f32) -> [Vec3A; 4] {
        let [out, u, v] = [0, 1, 2].map(|nth| self.axes.col((axis + nth) % 3) * self.half[(axis + nth) % 3]);
        let (middle, v) = (self.center + sign * out, sign * v);
        [middle - u - v, middle + u - v, middle + u + v, middle - u + v]
    }
}

impl ConvexPart<'_> {
    /// Gives `each` the triangles. A round part is cut symmetrically about the unit vector `up`, so that its facets give it no torque
    /// when it floats, and is widened to keep its volume.
    pub fn tessellate(&self, up: Vec3A, mut each: impl FnMut([Vec3A; 3])) {
        match *self {
            Self::Triangle(triangle) => each(triangle.corners),
            Self::Cuboid(cuboid) => {
                for [a, b, c, d] in (0..3).flat_map(|axis| [-1.0, 1.0].map(|sign| cuboid.face(axis, sign))) {
                    each([a, b, c]);
                    each([a, c, d]);
                }
            }
            Self::Hull(Hull { origin, axes, shape }) => {
                for corners in shape.faces.iter().map(|face| shape.corners(face)) {
                    for &[b, c] in corners[1..].array_windows() {
                        each([corners[0], b, c].map(|corner| origin + axes * corner));
                    }
                }
            }
            Self::Sphere(Sphere { center, radius }) => {
                revolve([center, up, up], &rounded(radius, 0.0, 5), 8, each)
            }
            Self::Capsule(Capsule { ends: [from, to], radius }) => {
                let (axis, length) = (to - from).normalize_and_length();
                revolve([from.midpoint(to), axis, up], &rounded(radius, 0.5 * length, 3), 12, each);
            }
            Self::Cylinder(Cylinder { center, axes, shape }) => {
                let corner = |x: f32, y: f32| Vec2::new(x * shape.radius, y * shape.half_height);
                let profile = [corner(0.0, -1.0), corner(1.0, -1.0), corner(1.0, 1.0), corner(0.0, 1.0)];
                revolve([center, axes.y_axis, up], &profile, 16, each);
            }
            Self::SupportMapped(part) => {
                let [axis, u, v] = frame(part.axes.y_axis, up);
                // The second and the last but one are near the poles, and so find the rims of flat ends.
                let rings = [0, 1, 24, 48, 72, 96, 119, 120].map(|nth| CIRCLE[nth]);
                let [u, v] = if matches!(part.shape.features, CoreFeatures::Cone(_)) {
                    [u, v]
                } else {
                    [part.axes.z_axis, part.axes.x_axis]
                };
                let point = |ring: Vec2, side: Vec2| match ring.y.abs() < 1e-6 {
                    true => self.support(-ring.x * axis),
                    false => self.support(ring.y * (side.x * u + side.y * v) - ring.x * axis),
                };
                let sides = (0..=20).map(|nth| CIRCLE[(6 + 12 * nth) % TURN]);
                let mut last: Option<[Vec3A; 8]> = None;
                for next in sides.map(|side| rings.map(|ring| point(ring, side))) {
                    if let Some(last) = last.replace(next) {
                        stitch(&last, &next, &mut each);
                    }
                }
            }
        }
    }
}

/// A capsule's, from its lower pole, with so many `arcs` to a quarter of a turn.
fn rounded(radius: f32, half_length: f32, arcs: usize) -> Profile {
    // The mean distance of a chord from the centre is 1 − θ² / 12.
    let radius = radius * (1.0 + (FRAC_PI_2 / arcs as f32).squared() / 12.0);
    let upper = |nth: usize| CIRCLE[nth * TURN / (4 * arcs)] * radius + Vec2::Y * half_length;
    let lower = (usize::from(half_length == 0.0)..=arcs).rev().map(|nth| upper(nth) * Vec2::new(1.0, -1.0));
    let mut profile: Profile = lower.chain((0..=arcs).map(upper)).collect();
    let last = profile.len() - 1;
    (profile[0].x, profile[last].x) = (0.0, 0.0);
    profile
}

/// Each point of the `profile` is a distance from the axis and a height along it.
fn revolve([center, axis, up]: [Vec3A; 3], profile: &[Vec2], sides: usize, mut each: impl FnMut([Vec3A; 3])) {
    let [axis, u, v] = frame(axis, up);
    let widening = (2.0 * PI / (sides as f32 * CIRCLE[TURN / sides].y)).sqrt();
    let meridian = |nth: usize| -> ArrayVec<Vec3A, 12> {
        let side = CIRCLE[nth % sides * TURN / sides] * widening;
        profile.iter().map(|point| center + axis * point.y + (side.x * u + side.y * v) * point.x).collect()
    };
    let mut last = meridian(0);
    for next in (1..=sides).map(meridian) {
        stitch(&last, &next, &mut each);
        last = next;
    }
}

/// Joins two meridians, of which the second is further anticlockwise about the axis that they rise along.
#[inline]
fn stitch(first: &[Vec3A], second: &[Vec3A], each: &mut impl FnMut([Vec3A; 3])) {
    for (&[a, d], &[b, c]) in first.array_windows().zip(second.array_windows()) {
        if a != b {
            each([a, b, c]);
        }
        if c != d {
            each([a, c, d]);
        }
    }
}

/// A unit `axis`, and two more that make it right-handed. The first of those leans towards `up`.
fn frame(axis: Vec3A, up: Vec3A) -> [Vec3A; 3] {
    let across = axis.crossed(up);
    let v = if across.length_squared() > 1e-8 { across.normalized() } else { axis.any_orthonormal_vector() };
    [axis, v.crossed(axis), v]
}
