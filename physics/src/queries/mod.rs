//! Scene queries: ray casts, shape casts and overlap tests against all the bodies of a world.

mod proxies;
mod shape_cast;

use glam::{DVec3, Vec3, Vec3A};

pub use proxies::QueryProxies;

use crate::base::aabb::Aabb;
use crate::base::bvh::{Bvh, BvhCast};
use crate::base::math::Pose;
use crate::bodies::{Body, BodyId};
use crate::geometry::shape::Shape;
use crate::geometry::{self, CastHit, Ray};
use crate::stores::Stores;
use shape_cast::{Obstacle, ShapeCast};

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
    pub proxies: Option<&'a QueryProxies>,
    pub accepts: F,
}

/// What a query tests for one body: its own shape, or its proxy's.
#[derive(Clone, Copy)]
struct Candidate<'a> {
    /// Of the geometry of the first shape.
    frame: Pose,
    first: &'a Shape,
    /// A proxy's other shapes.
    others: &'a [Shape],
}

/// A hit in the space of a geometry, and the pose of that.
type PlacedHit = (CastHit, Pose);

impl<'a> Candidate<'a> {
    /// Each shape, with the pose of its geometry.
    fn shapes(self) -> impl Iterator<Item = (&'a Shape, Pose)> {
        let place = move |shape: &'a Shape| {
            (shape, Pose { position: self.frame.point(shape.offset() - self.first.offset()), ..self.frame })
        };
        std::iter::once((self.first, self.frame)).chain(self.others.iter().map(place))
    }

    /// The first hit on any shape, unless one of them contains `origin`. `cast` takes a shape and the pose of its geometry.
    #[inline]
    fn cast(self, origin: DVec3, cast: impl Fn(&Shape, &Pose) -> Option<CastHit>) -> Option<PlacedHit> {
        if self.others.is_empty() {
            return Some((cast(self.first, &self.frame)?, self.frame));
        }
        let hits = self.shapes().filter_map(|(shape, frame)| Some((cast(shape, &frame)?, frame)));
        let first = hits.min_by(|a, b| a.0.fraction.total_cmp(&b.0.fraction))?;
        let contains_origin = |(shape, frame): (&Shape, Pose)| {
            let local = frame.rotation.conjugate().as_dquat() * (origin - frame.position);
            geometry::ray::contains(shape.geometry(), local)
        };
        (!self.shapes().any(contains_origin)).then_some(first)
    }
}

impl<'a, F: Fn(u32) -> bool> Query<'a, F> {
    pub fn ray(&self, origin: DVec3, delta: DVec3) -> Option<Hit> {
        let path = BvhCast::new(origin, Vec3A::ZERO, delta);
        self.first(&path, origin, delta, |shape, frame, limit| cast_ray(shape, frame, origin, delta, limit))
    }

    pub fn ray_all(&self, origin: DVec3, delta: DVec3) -> Vec<Hit> {
        let path = BvhCast::new(origin, Vec3A::ZERO, delta);
        let mut hits = Vec::new();
        let cast = |shape: &Shape, frame: &Pose| cast_ray(shape, frame, origin, delta, f32::MAX);
        for (bvh, of_proxies) in self.bvhs() {
            path.any(bvh, |index| {
                if let Some(found) = self.candidate(index, of_proxies).and_then(|it| it.cast(origin, cast)) {
                    hits.push(self.hit(index, found, delta));
                }
                false
            });
        }
        hits.sort_unstable_by(|a, b| a.distance.total_cmp(&b.distance).then(a.body.cmp(&b.body)));
        hits
    }

    /// `pose` is that of the shape's geometry.
    pub fn shape(&self, shape: &Shape, pose: &Pose, delta: DVec3) -> Option<Hit> {
        let (middle, half) = shape.rotated_aabb(pose.rotation);
        let path = BvhCast::new(pose.position + middle.as_dvec3(), half, delta);
        let nearby = |region: &Aabb, each: &mut dyn FnMut(Obstacle<'a>)| {
            for (bvh, of_proxies) in self.bvhs() {
                bvh.visit(region, |index| {
                    let shapes = self.candidate(index, of_proxies).into_iter().flat_map(Candidate::shapes);
                    shapes.for_each(|(shape, frame)| each(Obstacle { shape, frame }));
                });
            }
        };
        let cast = ShapeCast::new(shape, pose, delta, &nearby);
        self.first(&path, pose.position, delta, |shape, &frame, limit| {
            cast.at(&Obstacle { shape, frame }, limit)
        })
    }

    /// `pose` is that of the shape's geometry.
    pub fn overlap(&self, shape: &Shape, pose: &Pose) -> Vec<BodyId> {
        let (middle, half) = shape.rotated_aabb(pose.rotation);
        let bounds = Aabb::in_world(pose.position + middle.as_dvec3(), half);
        let overlaps =
            |(other, frame): (&Shape, Pose)| geometry::overlaps(other, shape, &pose.relative_to(&frame));
        let mut found = Vec::new();
        for (bvh, of_proxies) in self.bvhs() {
            bvh.visit(&bounds, |index| {
                if self.candidate(index, of_proxies).is_some_and(|it| it.shapes().any(overlaps)) {
                    found.push(self.stores.bodies.id(index));
                }
            });
        }
        found.sort_unstable();
        found
    }

    /// Each BVH, and whether its leaves are proxies.
    #[inline]
    fn bvhs(&self) -> impl Iterator<Item = (&'a Bvh, bool)> + use<'a, F> {
        let of_bodies = self.stores.broad_phase.bvhs().into_iter().map(|bvh| (bvh, false));
        of_bodies.chain(self.proxies.map(|proxies| (proxies.bvh(), true)))
    }

    /// What to test for a leaf. A body that has a proxy is found through the proxy's leaf alone.
    #[inline]
    fn candidate(&self, index: u32, is_proxy: bool) -> Option<Candidate<'a>> {
        let bodies = &self.stores.bodies;
        let proxy = self.proxies.and_then(|proxies| proxies.get(index, bodies));
        if proxy.is_some() != is_proxy || !(self.accepts)(index) {
            return None;
        }
        let Some(proxy) = proxy else {
            let body = &bodies.all[index];
            return Some(Candidate { frame: body.shape_pose(), first: &body.shape, others: &[] });
        };
        let (first, others) = proxy.shapes.split_first()?;
        Some(Candidate {
            frame: Pose { position: proxy.pose.point(first.offset()), ..proxy.pose },
            first,
            others,
        })
    }

    /// `cast` is given a shape, the pose of its geometry, and the fraction of the best hit so far.
    #[inline]
    fn first(
        &self,
        path: &BvhCast,
        origin: DVec3,
        delta: DVec3,
        cast: impl Fn(&Shape, &Pose, f32) -> Option<CastHit>,
    ) -> Option<Hit> {
        let (mut limit, mut first) = (f32::MAX, None);
        for (bvh, of_proxies) in self.bvhs() {
            let test = |index: u32, limit: f32| {
                let found = self
                    .candidate(index, of_proxies)?
                    .cast(origin, |shape, frame| cast(shape, frame, limit))?;
                Some((found.0.fraction as f32, (index, found)))
            };
            if let Some((fraction, found)) = path.first(bvh, limit, test) {
                (limit, first) = (fraction, Some(found));
            }
        }
        first.map(|(index, found)| self.hit(index, found, delta))
    }

    fn hit(&self, index: u32, (cast_hit, Pose { position, rotation }): PlacedHit, delta: DVec3) -> Hit {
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

/// Where a shape whose geometry moves from `pose` by `delta` hits one body, in the space of that body's geometry.
pub(crate) fn cast_shape_at(body: &Body, shape: &Shape, pose: &Pose, delta: DVec3) -> Option<CastHit> {
    let obstacle = Obstacle { shape: &body.shape, frame: body.shape_pose() };
    ShapeCast::new(shape, pose, delta, &|_, each| each(obstacle)).at(&obstacle, f32::MAX)
}

#[inline]
fn cast_ray(shape: &Shape, frame: &Pose, origin: DVec3, delta: DVec3, limit: f32) -> Option<CastHit> {
    let inverse = frame.rotation.conjugate().as_dquat();
    Ray { origin: inverse * (origin - frame.position), delta: inverse * delta }.cast(shape.geometry(), limit)
}
