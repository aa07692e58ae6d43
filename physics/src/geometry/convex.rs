//! A convex part with a pose, and its support map.
//!
//! Each is a core that is inflated by a convex radius. The core of a sphere is a point, and that of a capsule is a
//! segment. GJK works on the cores, so it seldom needs EPA for rounded shapes.

use std::hint::select_unpredictable;

use glam::{BVec3A, Mat3A, Vec2, Vec3A, Vec3Swizzles};
use parry3d::shape as parry;

use super::shape::{ConvexHull, Geometry, MAX_SKIN, SupportShape, cylinder_extents, pair_skin};
use crate::base::aabb::Aabb;
use crate::base::math::rotated_extents;
use crate::base::portable::{Direction, MinMax, Reduce};

#[derive(Clone, Copy)]
pub(crate) enum ConvexPart<'a> {
    Sphere(Sphere),
    Capsule(Capsule),
    Cylinder(Cylinder),
    Cuboid(Cuboid),
    Hull(Hull<'a>),
    Triangle(Triangle),
    SupportMapped(SupportMapped<'a>),
}

#[derive(Clone, Copy)]
pub(crate) struct SupportMapped<'a> {
    pub origin: Vec3A,
    pub axes: Mat3A,
    pub shape: &'a SupportShape,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Sphere {
    pub center: Vec3A,
    pub radius: f32,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Capsule {
    pub ends: [Vec3A; 2],
    pub radius: f32,
}

/// It lies along the second of its axes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cylinder {
    pub center: Vec3A,
    pub axes: Mat3A,
    pub shape: parry::Cylinder,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Cuboid {
    pub center: Vec3A,
    pub axes: Mat3A,
    pub half: Vec3A,
}

#[derive(Clone, Copy)]
pub(crate) struct Hull<'a> {
    pub origin: Vec3A,
    pub axes: Mat3A,
    pub shape: &'a ConvexHull,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Triangle {
    pub corners: [Vec3A; 3],
    /// Of unit length; the corners run anticlockwise about it.
    pub normal: Vec3A,
    /// See [`ConvexPart::skin`] (m).
    pub skin: f32,
}

impl<'a> ConvexPart<'a> {
    #[inline]
    pub fn of(geometry: &'a Geometry, axes: Mat3A, center: Vec3A) -> Self {
        match geometry {
            Geometry::Sphere(ball) => Self::Sphere(Sphere { center, radius: ball.radius }),
            Geometry::Cuboid(cuboid) => {
                Self::Cuboid(Cuboid { center, axes, half: cuboid.half_extents.into() })
            }
            Geometry::Capsule(parry::Capsule { segment, radius }) => Self::Capsule(Capsule {
                ends: [center + axes * Vec3A::from(segment.a), center + axes * Vec3A::from(segment.b)],
                radius: *radius,
            }),
            &Geometry::Cylinder(shape) => Self::Cylinder(Cylinder { center, axes, shape }),
            Geometry::SupportMapped(shape) => {
                Self::SupportMapped(SupportMapped { origin: center, axes, shape })
            }
            Geometry::Hull(shape) => Self::Hull(Hull { origin: center, axes, shape }),
            Geometry::Compound(_) | Geometry::Mesh(_) | Geometry::HeightField(_) => {
                unreachable!("these are taken one part at a time")
            }
        }
    }

    /// The same part, rotated about the origin and then translated.
    #[inline]
    pub fn transformed(&self, rotation: &Mat3A, translation: Vec3A) -> Self {
        let point = |point: Vec3A| *rotation * point + translation;
        let mut moved = *self;
        match &mut moved {
            Self::Sphere(sphere) => sphere.center = point(sphere.center),
            Self::Capsule(capsule) => capsule.ends = capsule.ends.map(point),
            Self::Cylinder(Cylinder { center, axes, .. })
            | Self::Cuboid(Cuboid { center, axes, .. })
            | Self::Hull(Hull { origin: center, axes, .. })
            | Self::SupportMapped(SupportMapped { origin: center, axes, .. }) => {
                (*center, *axes) = (point(*center), *rotation * *axes)
            }
            Self::Triangle(Triangle { corners, normal, .. }) => {
                (*corners, *normal) = (corners.map(point), *rotation * *normal);
            }
        }
        moved
    }

    #[inline]
    pub fn translated(&self, translation: Vec3A) -> Self {
        let mut moved = *self;
        match &mut moved {
            Self::Sphere(Sphere { center, .. })
            | Self::Cylinder(Cylinder { center, .. })
            | Self::Cuboid(Cuboid { center, .. })
            | Self::Hull(Hull { origin: center, .. })
            | Self::SupportMapped(SupportMapped { origin: center, .. }) => *center += translation,
            Self::Capsule(Capsule { ends, .. }) => ends.iter_mut().for_each(|end| *end += translation),
            Self::Triangle(Triangle { corners, .. }) => {
                corners.iter_mut().for_each(|corner| *corner += translation)
            }
        }
        moved
    }

    /// The point that lies furthest along the unit vector `direction`.
    #[inline]
    pub fn support(&self, direction: Vec3A) -> Vec3A {
        self.core_support(direction) + direction * self.radius()
    }

    /// Its least and its greatest coordinate along the unit vector `axis`.
    #[inline(always)]
    pub fn span(&self, axis: Vec3A) -> [f32; 2] {
        match self {
            Self::Triangle(Triangle { corners: [a, b, c], .. }) => {
                let heights = Vec3A::new(a.dot(axis), b.dot(axis), c.dot(axis));
                [heights.fmin_element(), heights.fmax_element()]
            }
            Self::Cuboid(cuboid) => {
                let (middle, radius) = (cuboid.center.dot(axis), cuboid.local(axis).abs().dot(cuboid.half));
                [middle - radius, middle + radius]
            }
            _ => [self.support(-axis).dot(axis), self.support(axis).dot(axis)],
        }
    }

    /// The greatest of those alone.
    #[inline(always)]
    pub fn extent(&self, axis: Vec3A) -> f32 {
        match self {
            Self::Triangle(_) | Self::Cuboid(_) => self.span(axis)[1],
            Self::Capsule(Capsule { ends: [a, b], radius }) => a.dot(axis).fmax(b.dot(axis)) + radius,
            Self::Hull(Hull { origin, axes, shape }) => {
                origin.dot(axis) + shape.extent(axes.mul_transpose_vec3a(axis))
            }
            _ => self.support(axis).dot(axis),
        }
    }

    /// Its separation from `other` along the unit vector `normal`, which points at that (m).
    #[inline(always)]
    pub fn gap_to(&self, other: &ConvexPart, normal: Vec3A) -> f32 {
        -other.extent(-normal) - self.extent(normal) - self.skin(other)
    }

    /// The point of its core that lies furthest along `direction`.
    #[inline(always)]
    pub fn core_support(&self, direction: Vec3A) -> Vec3A {
        self.support_vertex(direction).0
    }

    /// The same, with the id by which [`Self::vertex`] finds it again.
    #[inline(always)]
    pub fn support_vertex(&self, direction: Vec3A) -> (Vec3A, u16) {
        match self {
            Self::Sphere(sphere) => (sphere.center, 0),
            Self::Capsule(Capsule { ends, .. }) => {
                let end = usize::from((ends[1] - ends[0]).dot(direction) > 0.0);
                (ends[end], end as u16)
            }
            Self::Cylinder(Cylinder { center, axes, shape }) => {
                let local = axes.transpose() * direction;
                let Vec2 { x, y: z } = local.xz().normalize_or_zero() * shape.radius;
                (center + axes * Vec3A::new(x, shape.half_height.copysign(local.y), z), 0)
            }
            Self::Cuboid(cuboid) => {
                let local = cuboid.local(direction);
                (
                    cuboid.center + cuboid.axes * cuboid.half.copysign(local),
                    local.is_negative_bitmask() as u16,
                )
            }
            Self::Hull(Hull { origin, axes, shape }) => {
                let vertex = shape.support_vertex(axes.transpose() * direction);
                (origin + axes * shape.vertices[vertex], vertex as u16)
            }
            Self::Triangle(Triangle { corners, .. }) => {
                let [a, b, c] =
                    [corners[0].dot(direction), corners[1].dot(direction), corners[2].dot(direction)];
                let corner = select_unpredictable((c > a) & (c > b), 2, usize::from(b > a));
                (corners[corner], corner as u16)
            }
            Self::SupportMapped(SupportMapped { origin, axes, shape }) => {
                (origin + axes * shape.core_support(axes.transpose() * direction), 0)
            }
        }
    }

    /// A vertex of its core, if that is a polytope.
    #[inline]
    pub fn vertex(&self, id: u16) -> Option<Vec3A> {
        let index = usize::from(id);
        match self {
            Self::Sphere(sphere) => Some(sphere.center),
            Self::Capsule(capsule) => capsule.ends.get(index).copied(),
            Self::Cylinder(_) | Self::SupportMapped(_) => None,
            Self::Cuboid(Cuboid { center, axes, half }) => {
                let negative = BVec3A::new(id & 1 != 0, id & 2 != 0, id & 4 != 0);
                Some(center + axes * Vec3A::select(negative, -half, *half))
            }
            Self::Hull(Hull { origin, axes, shape }) => Some(origin + axes * shape.vertices.get(index)?),
            Self::Triangle(triangle) => triangle.corners.get(index).copied(),
        }
    }

    /// Its convex radius: how far its surface lies from its core (m).
    #[inline]
    pub fn radius(&self) -> f32 {
        match self {
            Self::Sphere(Sphere { radius, .. }) | Self::Capsule(Capsule { radius, .. }) => *radius,
            Self::SupportMapped(part) => part.shape.convex_radius,
            Self::Cylinder(_) | Self::Cuboid(_) | Self::Hull(_) | Self::Triangle(_) => 0.0,
        }
    }

    /// The distance at which it and `other` count as touching (m). Only two triangles have one, since they have no
    /// normal between them once they meet.
    #[inline]
    pub fn skin(&self, other: &ConvexPart) -> f32 {
        match (self, other) {
            (Self::Triangle(a), ConvexPart::Triangle(b)) => pair_skin(a.skin, b.skin),
            _ => 0.0,
        }
    }

    /// The most that [`Self::skin`] can be, against a mesh of up to a kilometre (m).
    #[inline]
    pub fn max_skin(&self) -> f32 {
        if let Self::Triangle(triangle) = self { pair_skin(triangle.skin, MAX_SKIN) } else { 0.0 }
    }

    /// Whether it may have a curved surface.
    pub fn is_curved(&self) -> bool {
        match self {
            Self::Sphere(_) | Self::Capsule(_) | Self::Cylinder(_) | Self::SupportMapped(_) => true,
            Self::Cuboid(_) | Self::Hull(_) | Self::Triangle(_) => false,
        }
    }

    /// Whether its core may have a curved surface, to which GJK only converges.
    #[inline]
    pub fn has_curved_core(&self) -> bool {
        match self {
            Self::Cylinder(_) | Self::SupportMapped(_) => true,
            Self::Sphere(_) | Self::Capsule(_) | Self::Cuboid(_) | Self::Hull(_) | Self::Triangle(_) => false,
        }
    }

    /// A sphere is a capsule whose ends coincide.
    #[inline]
    pub fn as_capsule(&self) -> Option<Capsule> {
        match *self {
            Self::Sphere(Sphere { center, radius }) => Some(Capsule { ends: [center; 2], radius }),
            Self::Capsule(capsule) => Some(capsule),
            _ => None,
        }
    }

    #[inline]
    pub fn interior_point(&self) -> Vec3A {
        match self {
            Self::Sphere(Sphere { center, .. })
            | Self::Cylinder(Cylinder { center, .. })
            | Self::Cuboid(Cuboid { center, .. }) => *center,
            Self::Capsule(Capsule { ends: [a, b], .. }) => 0.5 * (a + b),
            Self::SupportMapped(part) => part.origin + part.axes * part.shape.center_of_mass(),
            Self::Hull(hull) => hull.origin + hull.axes * hull.shape.middle,
            Self::Triangle(Triangle { corners: [a, b, c], .. }) => (a + b + c) / 3.0,
        }
    }

    /// Roughly its radius, as a scale for rounding errors (m).
    #[inline]
    pub fn size(&self) -> f32 {
        match self {
            Self::Sphere(_) | Self::Capsule(_) => self.radius(),
            Self::Cylinder(Cylinder { shape, .. }) => shape.radius.fmax(shape.half_height),
            Self::Cuboid(cuboid) => cuboid.half.fmax_element(),
            Self::Hull(hull) => hull.shape.radius,
            Self::SupportMapped(part) => part.shape.size,
            Self::Triangle(triangle) => triangle.aabb().half_extents().fmax_element(),
        }
    }

    #[inline]
    pub fn aabb(&self) -> Aabb {
        let (middle, half) = match self {
            Self::Sphere(sphere) => (sphere.center, Vec3A::splat(sphere.radius)),
            Self::Capsule(Capsule { ends: [a, b], radius }) => (0.5 * (a + b), 0.5 * (a - b).abs() + radius),
            Self::Cylinder(Cylinder { center, axes, shape }) => {
                (*center, cylinder_extents(shape, axes.y_axis))
            }
            Self::Cuboid(cuboid) => (cuboid.center, rotated_extents(&cuboid.axes, cuboid.half)),
            Self::Hull(hull) => {
                let (middle, half) = hull.shape.rotated_aabb(&hull.axes);
                (hull.origin + middle, half)
            }
            Self::SupportMapped(part) => {
                let (middle, half) = part.shape.rotated_aabb(&part.axes);
                (part.origin + middle, half)
            }
            Self::Triangle(triangle) => return triangle.aabb(),
        };
        Aabb::from_center(middle, half)
    }
}

impl Cuboid {
    /// A direction in the box's own axes.
    #[inline]
    pub fn local(&self, direction: Vec3A) -> Vec3A {
        self.axes.transpose() * direction
    }
}

impl Triangle {
    /// In its mesh's own space, where its edges are exact enough to give a normal.
    #[inline]
    pub fn new(corners @ [a, b, c]: [Vec3A; 3], skin: f32) -> Self {
        Self { corners, normal: (b - a).crossed(c - a).normalize_or(Vec3A::Y), skin }
    }

    #[inline]
    pub fn edges(&self) -> [(Vec3A, Vec3A); 3] {
        let [a, b, c] = self.corners;
        [(a, b), (b, c), (c, a)]
    }

    /// Whether `point`, seen along the normal, lies outside one of the edges.
    #[inline]
    pub fn is_beyond(&self, (from, to): (Vec3A, Vec3A), point: Vec3A) -> bool {
        (to - from).crossed(self.normal).dot(point - from) > 0.0
    }

    /// Whether `point` projects onto the face.
    #[inline(always)]
    pub fn is_under(&self, point: Vec3A) -> bool {
        let [a, b, c] = self.corners;
        !(self.is_beyond((a, b), point) | self.is_beyond((b, c), point) | self.is_beyond((c, a), point))
    }

    #[inline]
    pub fn aabb(&self) -> Aabb {
        let [a, b, c] = self.corners;
        Aabb { min: a.fmin(b).fmin(c), max: a.fmax(b).fmax(c) }
    }
}
