//! The shapes that a query tests for one body: its own, or those of its proxy.

use glam::{DVec3, Mat3A, Vec3, Vec3A};

use crate::base::aabb::Aabb;
use crate::base::math::Pose;
use crate::base::portable::{MinMax, Rotation};
use crate::geometry::shape::{Geometry, Shape};
use crate::geometry::{CastHit, PlacedShape, Ray, ray};

#[derive(Clone, Copy)]
pub(crate) struct Candidate<'a> {
    /// Of the geometry of the first shape.
    pub frame: Pose,
    pub first: &'a Shape,
    /// A proxy's other shapes.
    pub others: &'a [Shape],
}

/// One of those shapes, and the pose of its geometry.
#[derive(Clone, Copy)]
pub(crate) struct Obstacle<'a> {
    pub shape: &'a Shape,
    pub frame: Pose,
    /// How many parts the shapes before it have.
    pub first_part: u32,
}

/// A hit in the space of a shape's geometry.
pub(super) type PlacedHit<'a> = (CastHit, Obstacle<'a>);

impl<'a> Candidate<'a> {
    /// `frame` is the pose of the shape's geometry.
    pub fn of(shape: &'a Shape, frame: Pose) -> Self {
        Self { frame, first: shape, others: &[] }
    }

    #[inline]
    pub fn shapes(self) -> impl Iterator<Item = Obstacle<'a>> {
        let others = self.others.iter().scan(self.first.part_count(), move |parts, shape| {
            let position = self.frame.point(shape.offset() - self.first.offset());
            let first_part = std::mem::replace(parts, *parts + shape.part_count());
            Some(Obstacle { shape, frame: Pose { position, ..self.frame }, first_part })
        });
        std::iter::once(self.only()).chain(others)
    }

    pub fn contains(self, point: DVec3) -> bool {
        self.shapes().any(|placed| placed.contains(point))
    }

    /// `point` if it is inside. One on a seam, with a part on every side, gives a point just beside it that is.
    pub fn inside(self, point: DVec3) -> Option<DVec3> {
        if self.contains(point) {
            return Some(point);
        }
        let nudge = self.seam_width();
        // These lie along no face or diagonal of the body's own axes.
        let sides = [[1.0, 0.7, 0.4], [-0.4, 1.0, 0.7], [0.7, -0.4, 1.0], [1.0, 0.4, -0.7]].map(Vec3::from);
        let offsets = sides.map(|side| (self.frame.rotation.rotate(side) * nudge).as_dvec3());
        let is_surrounded =
            offsets.iter().all(|offset| self.contains(point + offset) && self.contains(point - offset));
        is_surrounded.then(|| point + offsets[0])
    }

    /// A gap between its parts that is only rounding (m).
    pub fn seam_width(self) -> f32 {
        ray::CAST_TOLERANCE * self.radius()
    }

    /// From the origin of a shape to its furthest point, for the largest (m).
    pub fn radius(self) -> f32 {
        self.shapes().map(|placed| placed.shape.bounding_radius()).fold(0.0, f32::fmax)
    }

    /// The first hit on any shape, unless one of them contains the `origin`.
    #[inline]
    pub(super) fn cast(
        self,
        origin: Option<DVec3>,
        cast: impl Fn(&Obstacle<'a>) -> Option<CastHit>,
    ) -> Option<PlacedHit<'a>> {
        if self.others.is_empty() {
            return Some((cast(&self.only())?, self.only()));
        }
        let hits = self.shapes().filter_map(|placed| Some((cast(&placed)?, placed)));
        hits.min_by(|a, b| a.0.fraction.total_cmp(&b.0.fraction))
            .filter(|_| !origin.is_some_and(|origin| self.contains(origin)))
    }

    /// Where a ray that starts inside leaves.
    pub(super) fn exit(self, origin: DVec3, delta: DVec3) -> Option<PlacedHit<'a>> {
        let mut spans = Vec::new();
        for placed in self.shapes() {
            placed.ray(origin, delta).spans(placed.shape, |span| spans.push((span, placed)));
        }
        ray::exit(&mut spans)
    }

    #[inline]
    fn only(self) -> Obstacle<'a> {
        Obstacle { shape: self.first, frame: self.frame, first_part: 0 }
    }
}

impl Obstacle<'_> {
    /// A ray of the world, in its space.
    #[inline]
    pub fn ray(&self, origin: DVec3, delta: DVec3) -> Ray {
        let inverse = self.frame.rotation.conjugate().as_dquat();
        Ray { origin: inverse * (origin - self.frame.position), delta: inverse * delta }
    }

    #[inline]
    pub fn to_local(self, point: DVec3) -> DVec3 {
        self.ray(point, DVec3::ZERO).origin
    }

    /// The inverse of [`Self::to_local`].
    pub fn to_world(self, point: DVec3) -> DVec3 {
        let turn = self.frame.rotation.as_dquat();
        // A rounded quaternion also scales a little, on the way into the body's space and on the way out.
        self.frame.position + turn * point / (turn.length_squared() * turn.length_squared())
    }

    pub fn contains(&self, point: DVec3) -> bool {
        ray::contains(self.shape.geometry(), self.to_local(point))
    }

    /// The number by which the program knows one of its parts.
    pub fn part_number(&self, part: u32) -> u32 {
        self.first_part + self.shape.geometry().number_of(part)
    }

    /// The centre of its AABB in the world, and the half-extents.
    pub fn bounds(&self) -> (DVec3, Vec3A) {
        let (middle, half) = self.shape.rotated_aabb(self.frame.rotation);
        (self.frame.position + middle.as_dvec3(), half)
    }

    /// The lowest and the highest corner of its AABB. Unlike [`Self::bounds`], it is exact for a rotated mesh or compound.
    pub fn corners(&self) -> [DVec3; 2] {
        if let Geometry::HeightField(_) = self.shape.geometry() {
            // Its triangles are too many to visit.
            let (center, half) = self.bounds();
            return [center - half.as_dvec3(), center + half.as_dvec3()];
        }
        let placed = PlacedShape::new(self.shape, Mat3A::from_quat(self.frame.rotation), Vec3A::ZERO);
        let spans = placed.parts().map(|part| Vec3A::AXES.map(|axis| part.span(axis)));
        let aabb =
            spans.map(|spans| Aabb { min: spans.map(|it| it[0]).into(), max: spans.map(|it| it[1]).into() });
        let Aabb { min, max } = aabb.fold(Aabb::EMPTY, Aabb::merged);
        [min, max].map(|corner| self.frame.position + corner.as_dvec3())
    }

    pub fn aabb(&self) -> Aabb {
        let (center, half) = self.bounds();
        Aabb::in_world(center, half)
    }
}
