//! A convex shape in place, and the features by which it touches others.

use arrayvec::ArrayVec;
use glam::{Mat3, Vec3};

use crate::shape::Geometry;

/// The most corners of a face.
pub(super) const MAX_CORNERS: usize = 4;

#[derive(Clone, Copy, Debug)]
pub(super) enum Convex {
    Sphere(Sphere),
    Cuboid(Cuboid),
    Triangle(Triangle),
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Sphere {
    pub center: Vec3,
    pub radius: f32,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Cuboid {
    pub center: Vec3,
    pub axes: Mat3,
    pub half: Vec3,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Triangle {
    pub corners: [Vec3; 3],
    /// Of unit length; the corners run anticlockwise about it.
    pub normal: Vec3,
}

/// A flat side of a shape. Its corners run anticlockwise about its outward normal.
pub(super) struct Face {
    pub corners: ArrayVec<Vec3, MAX_CORNERS>,
    pub normal: Vec3,
}

impl Convex {
    pub fn of(geometry: &Geometry, axes: Mat3, center: Vec3) -> Self {
        match geometry {
            Geometry::Sphere(ball) => Self::Sphere(Sphere { center, radius: ball.radius }),
            Geometry::Cuboid(cuboid) => Self::Cuboid(Cuboid { center, axes, half: cuboid.half_extents }),
            Geometry::Mesh(_) => unreachable!("a mesh is taken one triangle at a time"),
        }
    }

    /// The point that lies furthest along the unit vector `direction`.
    pub fn support(&self, direction: Vec3) -> Vec3 {
        match self {
            Self::Sphere(sphere) => sphere.center + direction * sphere.radius,
            Self::Cuboid(cuboid) => {
                cuboid.center + cuboid.axes * cuboid.half.copysign(cuboid.local(direction))
            }
            Self::Triangle(triangle) => {
                let further = |a: Vec3, b: Vec3| if b.dot(direction) > a.dot(direction) { b } else { a };
                let [a, b, c] = triangle.corners;
                further(further(a, b), c)
            }
        }
    }

    /// The face that looks most nearly along `direction`. A sphere has none.
    #[inline]
    pub fn face(&self, direction: Vec3) -> Option<Face> {
        match self {
            Self::Sphere(_) => None,
            Self::Cuboid(cuboid) => Some(cuboid.face(direction)),
            Self::Triangle(Triangle { corners: [a, b, c], normal }) => {
                Some(if normal.dot(direction) >= 0.0 {
                    Face { corners: [*a, *b, *c].into_iter().collect(), normal: *normal }
                } else {
                    Face { corners: [*a, *c, *b].into_iter().collect(), normal: -*normal }
                })
            }
        }
    }
}

impl Cuboid {
    /// A direction in the box's own axes.
    #[inline]
    pub fn local(&self, direction: Vec3) -> Vec3 {
        self.axes.transpose() * direction
    }

    #[inline]
    fn face(&self, direction: Vec3) -> Face {
        let local = self.local(direction);
        let axis = local.abs().max_position();
        let (next, last) = ((axis + 1) % 3, (axis + 2) % 3);
        let sign = 1f32.copysign(local[axis]);
        let normal = self.axes.col(axis) * sign;
        let middle = self.center + normal * self.half[axis];
        let (u, v) = (self.axes.col(next) * (sign * self.half[next]), self.axes.col(last) * self.half[last]);
        Face {
            corners: [middle + u + v, middle - u + v, middle - u - v, middle + u - v].into_iter().collect(),
            normal,
        }
    }
}

impl Triangle {
    /// The triangle as seen from `origin`. Its normal is found first, while its edges are exact.
    pub fn new([a, b, c]: [Vec3; 3], origin: Vec3) -> Self {
        Self {
            corners: [a - origin, b - origin, c - origin],
            normal: (b - a).cross(c - a).normalize_or(Vec3::Y),
        }
    }

    pub fn edges(&self) -> [(Vec3, Vec3); 3] {
        let [a, b, c] = self.corners;
        [(a, b), (b, c), (c, a)]
    }
}
