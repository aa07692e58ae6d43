//! Scene queries: ray casts, shape casts, overlap tests and distances, against all the bodies of a world.

mod candidate;
mod proxies;
mod proximity;
mod shape_cast;

use std::cmp::Ordering;

use glam::{DVec3, Vec3, Vec3A};

pub(crate) use candidate::Candidate;
pub use proxies::QueryProxies;
pub use proximity::Separation;
pub(crate) use shape_cast::Enclosing;

use crate::base::aabb::Aabb;
use crate::base::bvh::{Bvh, BvhCast};
use crate::base::math::Pose;
use crate::base::portable::Rotation;
use crate::bodies::{Body, BodyId, Filter};
use crate::geometry::shape::Shape;
use crate::geometry::{self, CastHit};
use crate::stores::Stores;
use candidate::{Obstacle, PlacedHit};
use shape_cast::ShapeCast;

/// Where a [ray](crate::World::ray_cast) or a [shape](crate::World::shape_cast) met a body, or the
/// [closest point](crate::Queries::closest_point) of one.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// The body that was hit.
    pub body: BodyId,
    /// The point of its surface, in the world (m).
    pub point: DVec3,
    /// A unit vector out of its surface, on the side that the cast came from.
    pub normal: Vec3,
    /// How far the ray or the shape had travelled, or how far away the closest point is (m).
    pub distance: f32,
    /// A compound's part or a mesh's triangle, counted from 0 in the order in which they were given. The parts of an inner
    /// compound each count. For a height field it is the material of the cell. It is 0 for any other shape.
    pub part: u32,
}

impl Hit {
    fn nearer(&self, other: &Self) -> Ordering {
        self.distance.total_cmp(&other.distance).then(self.body.cmp(&other.body))
    }
}

/// Which bodies, and which of their parts, a query sees.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Scope {
    /// With `None` it sees even what is in no layer.
    pub mask: Option<u32>,
    pub skips_sensors: bool,
}

impl Scope {
    #[inline]
    fn admits(self, body: &Body, filter: Filter) -> bool {
        self.mask.is_none_or(|mask| filter.layers & mask != 0)
            && !(self.skips_sensors && (body.sensor || filter.is_sensor_part))
    }
}

/// A query of the bodies whose indices `accepts` passes.
pub(crate) struct Query<'a, F> {
    pub stores: &'a Stores,
    pub proxies: Option<&'a QueryProxies>,
    pub scope: Scope,
    pub accepts: F,
}

impl<'a, F: Fn(u32) -> bool> Query<'a, F> {
    pub fn ray(&self, origin: DVec3, delta: DVec3) -> Option<Hit> {
        let path = BvhCast::new(origin, Vec3A::ZERO, delta);
        self.first(&path, delta, |candidate, limit| cast_ray(candidate, origin, delta, limit))
    }

    /// The same, but a solid that contains the origin is hit where the ray leaves it.
    pub fn ray_from_inside(&self, origin: DVec3, delta: DVec3) -> Option<Hit> {
        let path = BvhCast::new(origin, Vec3A::ZERO, delta);
        self.first(&path, delta, |candidate, limit| match candidate.inside(origin) {
            Some(origin) => candidate.exit(origin, delta),
            None => cast_ray(candidate, origin, delta, limit),
        })
    }

    pub fn ray_all(&self, origin: DVec3, delta: DVec3) -> Vec<Hit> {
        let path = BvhCast::new(origin, Vec3A::ZERO, delta);
        self.all(&path, delta, |candidate| cast_ray(candidate, origin, delta, f32::MAX))
    }

    pub fn shape(&self, mover: Candidate, enclosing: Enclosing, delta: DVec3) -> Option<Hit> {
        let hits = mover.shapes().filter_map(|mover| {
            self.sweep(&mover, enclosing, delta, |path, cast| {
                self.first(path, delta, |candidate, limit| cast.at_body(candidate, limit))
            })
        });
        hits.min_by(Hit::nearer)
    }

    pub fn shape_all(&self, mover: &Shape, frame: Pose, delta: DVec3) -> Vec<Hit> {
        self.sweep(
            &Obstacle { shape: mover, frame, first_part: 0 },
            Enclosing::Skipped,
            delta,
            |path, cast| self.all(path, delta, |candidate| cast.at_body(candidate, f32::MAX)),
        )
    }

    pub fn overlap(&self, probe: Candidate) -> Vec<BodyId> {
        let aabb = probe.shapes().map(|placed| placed.aabb()).fold(Aabb::EMPTY, Aabb::merged);
        let overlaps = |a: Obstacle| {
            probe.shapes().any(|b| geometry::overlaps(a.shape, b.shape, &b.frame.relative_to(&a.frame)))
        };
        self.select(&aabb, |candidate| candidate.shapes().any(overlaps))
    }

    /// The solid parts of a body, whether or not it is accepted or enabled. `None` for a proxy with no shapes.
    pub fn seen(&self, index: u32) -> Option<Candidate<'a>> {
        self.parts_where(index, |filter| !filter.is_sensor_part)
    }

    /// A body or its proxy, without the parts whose own filters fail a test.
    #[inline]
    fn parts_where(&self, index: u32, keeps: impl Fn(Filter) -> bool) -> Option<Candidate<'a>> {
        let (bodies, body) = (&self.stores.bodies, &self.stores.bodies.all[index]);
        let proxy = self.proxies.and_then(|proxies| proxies.get(index, bodies));
        let mut whole = match proxy {
            Some(proxy) => proxy.candidate()?,
            None => Candidate::of(&body.shape, body.shape_pose()),
        };
        if let Some(table) = body.part_table().filter(|table| table.has_filters()) {
            let table =
                proxy.filter(|_| !whole.first.is_same(&body.shape)).map_or(table, |it| it.part_table(table));
            whole.first = table.subset(whole.first, |filter| keeps(body.resolve(filter)));
            whole.others = if keeps(body.filter()) { whole.others } else { &[] };
        }
        Some(whole)
    }

    /// Gives `run` the path of a shape's AABB, and its cast.
    fn sweep<T>(
        &self,
        mover: &Obstacle,
        enclosing: Enclosing,
        delta: DVec3,
        run: impl FnOnce(&BvhCast, &ShapeCast<'a, '_>) -> T,
    ) -> T {
        let nearby = |region: &Aabb, each: &mut dyn FnMut(Obstacle<'a>)| {
            self.visit(region, |_, candidate| candidate.shapes().for_each(&mut *each));
        };
        let (center, half) = mover.bounds();
        run(
            &BvhCast::new(center, half, delta),
            &ShapeCast::new(mover.shape, &mover.frame, enclosing, delta, &nearby),
        )
    }

    /// Gives `each` the accepted bodies that may intersect a region.
    fn visit(&self, region: &Aabb, mut each: impl FnMut(u32, Candidate<'a>)) {
        for (bvh, of_proxies) in self.bvhs() {
            bvh.visit(region, |index| {
                self.candidate(index, of_proxies).into_iter().for_each(|it| each(index, it))
            });
        }
    }

    /// Those of them that pass a test, in the order of their ids.
    fn select(&self, region: &Aabb, test: impl Fn(Candidate<'a>) -> bool) -> Vec<BodyId> {
        let mut found = Vec::new();
        self.visit(region, |index, candidate| {
            found.extend(test(candidate).then(|| self.stores.bodies.id(index)))
        });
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
        let has_proxy = self.proxies.is_some_and(|proxies| proxies.get(index, &self.stores.bodies).is_some());
        if has_proxy != is_proxy {
            return None;
        }
        let body = &self.stores.bodies.all[index];
        let admits = |filter| self.scope.admits(body, filter);
        let is_in_scope = || admits(body.filter()) || body.has_part_filters() && body.any_filter(admits);
        ((!is_proxy || body.enabled) && is_in_scope() && (self.accepts)(index))
            .then(|| self.parts_where(index, admits))
            .flatten()
    }

    /// `cast` is given a body, and the fraction of the best hit so far.
    #[inline]
    fn first(
        &self,
        path: &BvhCast,
        delta: DVec3,
        cast: impl Fn(Candidate<'a>, f32) -> Option<PlacedHit<'a>>,
    ) -> Option<Hit> {
        let (mut limit, mut first) = (f32::MAX, None);
        for (bvh, of_proxies) in self.bvhs() {
            let test = |index: u32, limit: f32| {
                let found = cast(self.candidate(index, of_proxies)?, limit)?;
                Some((found.0.fraction as f32, (index, found)))
            };
            if let Some((fraction, found)) = path.first(bvh, limit, test) {
                (limit, first) = (fraction, Some(found));
            }
        }
        first.map(|(index, found)| self.hit(index, found, delta))
    }

    /// What `cast` gives for each body on a path, nearest first.
    fn all(
        &self,
        path: &BvhCast,
        delta: DVec3,
        cast: impl Fn(Candidate<'a>) -> Option<PlacedHit<'a>>,
    ) -> Vec<Hit> {
        let mut hits = Vec::new();
        for (bvh, of_proxies) in self.bvhs() {
            path.any(bvh, |index| {
                hits.extend(
                    self.candidate(index, of_proxies)
                        .and_then(&cast)
                        .map(|found| self.hit(index, found, delta)),
                );
                false
            });
        }
        hits.sort_unstable_by(Hit::nearer);
        hits
    }

    fn hit(&self, index: u32, (cast_hit, placed): PlacedHit, delta: DVec3) -> Hit {
        Hit {
            body: self.stores.bodies.id(index),
            point: placed.to_world(cast_hit.point),
            normal: placed.frame.rotation.rotate(cast_hit.normal),
            distance: (cast_hit.fraction * delta.length()) as f32,
            part: placed.part_number(cast_hit.part),
        }
    }
}

/// Where the second shape, whose geometry moves from `pose` by `delta`, hits the first, which is a `body`'s. It is in the space
/// of that body's geometry.
pub(crate) fn cast_shape_at(
    body: &Body,
    [obstacle, shape]: [&Shape; 2],
    pose: &Pose,
    delta: DVec3,
) -> Option<CastHit> {
    let obstacle = Obstacle { shape: obstacle, frame: body.shape_pose(), first_part: 0 };
    ShapeCast::new(shape, pose, Enclosing::Skipped, delta, &|_, each| each(obstacle)).at(&obstacle, f32::MAX)
}

#[inline]
fn cast_ray(candidate: Candidate, origin: DVec3, delta: DVec3, limit: f32) -> Option<PlacedHit> {
    candidate.cast(Some(origin), |placed| placed.ray(origin, delta).cast(placed.shape.geometry(), limit))
}
