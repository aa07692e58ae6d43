//! A linear shape cast against the bodies of a world.

use glam::{DVec3, Mat3A, Vec3A};
use smallvec::SmallVec;

use super::candidate::{Candidate, Obstacle, PlacedHit};
use crate::base::aabb::Aabb;
use crate::base::bvh::BvhCast;
use crate::base::math::Pose;
use crate::base::portable::MinMax;
use crate::contacts::internal_edges::casts::{SlidingPlane, SlidingPlanes, TouchedPart, is_resting};
use crate::geometry::advance::PartHit;
use crate::geometry::ray::{CAST_TOLERANCE, MIN_CAST_ANGLE};
use crate::geometry::shape::Shape;
use crate::geometry::{
    CastHit, ConvexPart, FLUSH_FRACTION, PlacedShape, Ray, Tolerance, axis, contact_center,
};

/// Gives a visitor the obstacles that may intersect a region of the world.
type Nearby<'a, 'b> = &'b dyn Fn(&Aabb, &mut dyn FnMut(Obstacle<'a>));

/// What a cast does with a solid that contains the moving shape's origin at the start.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Enclosing {
    Skipped,
    /// As any other. A body's origin may be at its feet, and so in the floor.
    Hit,
}

/// Its space has the world's axes, and its origin where the shape's starts.
pub(super) struct ShapeCast<'a, 'b> {
    nearby: Nearby<'a, 'b>,
    shape: &'b Shape,
    pose: &'b Pose,
    /// A solid that contains this point is skipped.
    start: Option<DVec3>,
    delta: DVec3,
    planes: SlidingPlanes,
}

impl<'a, 'b> ShapeCast<'a, 'b> {
    /// For a shape whose geometry moves by `delta` from `pose`.
    pub fn new(
        shape: &'b Shape,
        pose: &'b Pose,
        enclosing: Enclosing,
        delta: DVec3,
        nearby: Nearby<'a, 'b>,
    ) -> Self {
        let start = (enclosing == Enclosing::Skipped).then_some(pose.position);
        let mut cast = Self { nearby, shape, pose, start, delta, planes: SlidingPlanes::default() };
        cast.find_sliding_planes();
        cast
    }

    fn mover(&self) -> PlacedShape<'b> {
        PlacedShape::new(self.shape, Mat3A::from_quat(self.pose.rotation), Vec3A::ZERO)
    }

    fn placed<'c>(&self, body: &Obstacle<'c>) -> PlacedShape<'c> {
        let Pose { position, rotation } = body.frame;
        PlacedShape::new(body.shape, Mat3A::from_quat(rotation), (position - self.pose.position).as_vec3a())
    }

    fn skips(&self, body: &Obstacle) -> bool {
        self.start.is_some_and(|start| body.contains(start))
    }

    fn find_sliding_planes(&mut self) {
        let delta = self.delta;
        let slides_along =
            |normal: Vec3A| -normal.as_dvec3().dot(delta) <= f64::from(MIN_CAST_ANGLE) * delta.length();
        for mover in self.mover().parts() {
            let mut touched = self.touched(&mover);
            self.planes.add(&mut touched, &mover, FLUSH_FRACTION * mover.size(), slides_along);
        }
    }

    /// The parts that `mover` touches. Those of a skipped body count only if it rests on them.
    fn touched(&self, mover: &ConvexPart) -> SmallVec<[TouchedPart<'a>; 4]> {
        let tolerance = Tolerance::within(FLUSH_FRACTION * mover.size());
        let region = mover.aabb().loosened(mover.max_skin() + tolerance.max_separation);
        let in_world = Aabb::in_world(self.pose.position + region.center().as_dvec3(), region.half_extents());
        let mut touched = SmallVec::new();
        (self.nearby)(&in_world, &mut |body| {
            let body = &body;
            self.placed(body).visit(&region, |_, part| {
                if let Some(axis) = axis::within(part, mover, tolerance)
                    && (is_resting(mover, axis.separation) || !self.skips(body))
                {
                    touched.push((*part, axis));
                }
            });
        });
        touched
    }

    /// The same as [`Self::at`], for all the shapes of a body.
    pub fn at_body<'c>(&self, body: Candidate<'c>, limit: f32) -> Option<PlacedHit<'c>> {
        body.cast(self.start, |obstacle| self.at(obstacle, limit))
    }

    /// In the space of the body's shape. Hits beyond the fraction `limit` may be left out.
    pub fn at(&self, body: &Obstacle, limit: f32) -> Option<CastHit> {
        if self.skips(body) {
            return None;
        }
        let frame = body.frame;
        let pose = self.pose.relative_to(&frame);
        let ray = Ray { origin: pose.position, delta: frame.rotation.conjugate().as_dquat() * self.delta };
        let mut best_rank = limit;
        let mut best = None;
        let movers = PlacedShape::new(self.shape, Mat3A::from_quat(pose.rotation), Vec3A::ZERO);
        for index in movers.geometry.part_indices() {
            let mover = movers.part(index);
            let found = self.cast_part(body, index, &mover, &ray, best_rank);
            if let Some((rank, hit)) = found.filter(|found| found.0 < best_rank) {
                best_rank = rank;
                best = Some((hit, mover));
            }
        }
        let ((part, PartHit { fraction, axis }), mover) = best?;
        let position = ray.at(fraction);
        let point = contact_center(&PlacedShape::relative_to(body.shape, position).part(part), &mover, axis);
        Some(CastHit { fraction, point: position + point.as_dvec3(), normal: axis.normal.into(), part })
    }

    /// The first hit of `mover`, the shape's part `index` in the body's axes, with the index of the body's part. The hit's
    /// rank is its fraction or, for a part that touches at the start, its separation, so that the deepest of those is first.
    fn cast_part(
        &self,
        body: &Obstacle,
        index: u32,
        mover: &ConvexPart,
        ray: &Ray,
        limit: f32,
    ) -> Option<(f32, (u32, PartHit<f64>))> {
        let test = |part: u32, limit: f32| {
            let mut covering =
                self.planes.all().iter().filter(|plane| plane.covers(&self.placed(body).part(part)));
            if covering.clone().any(|plane| plane.carries(&self.mover().part(index))) {
                return None;
            }
            let obstacle = |position| PlacedShape::relative_to(body.shape, position).part(part);
            let hit = ray.advance(obstacle, mover, 0.0, limit)?;
            if covering.any(|plane| self.is_sunk_in(plane, index, hit.fraction)) {
                return None;
            }
            let rank = if hit.fraction > 0.0 { hit.fraction as f32 } else { hit.axis.separation.fmin(0.0) };
            Some((rank, (part, hit)))
        };
        if body.shape.geometry().is_convex() {
            return test(0, limit);
        }
        let aabb = mover.aabb().loosened(mover.max_skin() + CAST_TOLERANCE * mover.size());
        let path = BvhCast::new(ray.origin + aabb.center().as_dvec3(), aabb.half_extents(), ray.delta);
        body.shape.geometry().first_part(&path, limit, test)
    }

    /// Whether the shape's part `index` is still in the surface under a plane, at a fraction of its path. One that starts
    /// deep and has come out meets a real edge, such as that of the next post in a row.
    fn is_sunk_in(&self, plane: &SlidingPlane, index: u32, fraction: f64) -> bool {
        let mover = self.mover().part(index).translated((self.delta * fraction).as_vec3a());
        self.touched(&mover).iter().any(|contact| plane.is_penetrated_at(contact))
    }
}
