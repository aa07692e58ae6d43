//! Scene queries: ray casts, shape casts and overlap tests against all the bodies of a world.

mod shape_cast;

use glam::{DVec3, Vec3, Vec3A};

use crate::base::aabb::Aabb;
use crate::base::bvh::BvhCast;
use crate::base::math::Pose;
use crate::bodies::{Body, BodyId};
use crate::geometry::shape::Shape;
use crate::geometry::{self, CastHit, Ray};
use crate::stores::Stores;

/// Where a [ray](crate::World::ray_cast) or a [shape](crate::World::shape_cast) met a body.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// The body that was hit.
    pub body: BodyId,
    /// The point of its surface, in the world (m).
    pub point: DVec3,
    /// A unit vector out of its surface, on the side that the cast came from.
    pub normal: Vec3,
    /// How far the ray or the shape had travelled (m).
    pub distance: f32,
}

/// A query of the bodies whose indices `accepts` passes.
pub(crate) struct Query<'a, F> {
    pub stores: &'a Stores,
    pub accepts: F,
}

impl<F: Fn(u32) -> bool> Query<'_, F> {
    pub fn ray(&self, origin: DVec3, delta: DVec3) -> Option<Hit> {
        let path = BvhCast::new(origin, Vec3A::ZERO, delta);
        self.first(&path, delta, |body, limit| cast_ray(body, origin, delta, limit))
    }

    pub fn ray_all(&self, origin: DVec3, delta: DVec3) -> Vec<Hit> {
        let path = BvhCast::new(origin, Vec3A::ZERO, delta);
        let mut hits = Vec::new();
        let hit = |index| {
            Some(self.hit(index, cast_ray(&self.stores.bodies.all[index], origin, delta, f32::MAX)?, delta))
        };
        for bvh in self.stores.broad_phase.bvhs() {
            path.any(bvh, |index| {
                if (self.accepts)(index) {
                    hits.extend(hit(index));
                }
                false
            });
        }
        hits.sort_unstable_by(|a, b| a.distance.total_cmp(&b.distance).then(a.body.cmp(&b.body)));
        hits
    }

    /// `pose` is that of the shape's geometry.
    pub fn shape(&self, shape: &Shape, pose: &Pose, delta: DVec3) -> Option<Hit> {
        shape_cast::first_hit(self, shape, pose, delta)
    }

    /// `pose` is that of the shape's geometry.
    pub fn overlap(&self, shape: &Shape, pose: &Pose) -> Vec<BodyId> {
        let (middle, half) = shape.rotated_aabb(pose.rotation);
        let bounds = Aabb::in_world(pose.position + middle.as_dvec3(), half);
        let overlaps =
            |body: &Body| geometry::overlaps(&body.shape, shape, &pose.relative_to(&body.shape_pose()));
        let near = self.stores.broad_phase.query(&bounds);
        let found = near.filter(|&index| (self.accepts)(index) && overlaps(&self.stores.bodies.all[index]));
        let mut found: Vec<_> = found.map(|index| self.stores.bodies.id(index)).collect();
        found.sort_unstable();
        found
    }

    /// `cast` is given the fraction of the best hit so far.
    #[inline]
    fn first(
        &self,
        path: &BvhCast,
        delta: DVec3,
        cast: impl Fn(&Body, f32) -> Option<CastHit>,
    ) -> Option<Hit> {
        let test = |index: u32, limit: f32| {
            let cast_hit = (self.accepts)(index).then(|| cast(&self.stores.bodies.all[index], limit))??;
            Some((cast_hit.fraction as f32, (index, cast_hit)))
        };
        let (mut limit, mut first) = (f32::MAX, None);
        for bvh in self.stores.broad_phase.bvhs() {
            if let Some((fraction, found)) = path.first(bvh, limit, test) {
                (limit, first) = (fraction, Some(found));
            }
        }
        first.map(|(index, cast_hit)| self.hit(index, cast_hit, delta))
    }

    fn hit(&self, index: u32, cast_hit: CastHit, delta: DVec3) -> Hit {
        let Pose { position, rotation } = self.stores.bodies.all[index].shape_pose();
        let turn = rotation.as_dquat();
        Hit {
            body: self.stores.bodies.id(index),
            // A rounded quaternion also scales a little, on the way into the body's space and on the way out.
            point: position + turn * cast_hit.point / (turn.length_squared() * turn.length_squared()),
            normal: rotation * cast_hit.normal,
            distance: (cast_hit.fraction * delta.length()) as f32,
        }
    }
}

#[inline]
fn cast_ray(body: &Body, origin: DVec3, delta: DVec3, limit: f32) -> Option<CastHit> {
    let frame = body.shape_pose();
    let inverse = frame.rotation.conjugate().as_dquat();
    Ray { origin: inverse * (origin - frame.position), delta: inverse * delta }
        .cast(body.shape.geometry(), limit)
}
