//! How near bodies are to a point, and to each other.

use glam::{DVec3, Vec3, Vec3A};

use super::{Candidate, Hit, Query};
use crate::base::aabb::Aabb;
use crate::base::portable::{MinMax, Rotation};
use crate::bodies::BodyId;
use crate::geometry::{self, CastHit, LocalPart, SurfacePoint};

/// The search for the nearest body starts within this distance (m).
const FIRST_RADIUS: f32 = 1.0;

/// The distance of two bodies, or the depth of their overlap, from [`Queries::separation`](crate::Queries::separation).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Separation {
    /// The gap between their surfaces or, if it is negative, how far the second must move along the normal to leave the
    /// first (m).
    pub distance: f32,
    /// A unit vector from the first towards the second.
    pub normal: Vec3,
    /// The nearest or deepest point of each, in the world (m).
    pub points: [DVec3; 2],
    /// The [part](Hit::part) of each that has that point.
    pub parts: [u32; 2],
}

impl<'a, F: Fn(u32) -> bool> Query<'a, F> {
    /// The nearest point of any body within `range`.
    pub fn nearest(&self, point: DVec3, range: f32) -> Option<Hit> {
        // The radius doubles until something is within it, so that a long range does not read the whole world.
        let mut radius = FIRST_RADIUS.fmin(range);
        loop {
            let mut nearest: Option<Hit> = None;
            self.visit(&Aabb::in_world(point, Vec3A::splat(radius)), |index, candidate| {
                let limit = nearest.map_or(radius, |hit| hit.distance.fmax(0.0));
                let found = self.closest_point_of(index, candidate, point, limit);
                let hits = nearest.into_iter().chain(found);
                nearest = hits.min_by(Hit::nearer);
            });
            if nearest.is_some() || radius == range {
                return nearest;
            }
            radius = range.fmin(2.0 * radius);
        }
    }

    pub fn closest_point(&self, index: u32, point: DVec3) -> Option<Hit> {
        self.closest_point_of(index, self.seen(index)?, point, f32::INFINITY)
    }

    /// The bodies that have `point` inside them.
    pub fn containing(&self, point: DVec3) -> Vec<BodyId> {
        self.select(&Aabb::in_world(point, Vec3A::ZERO), |candidate| candidate.inside(point).is_some())
    }

    pub fn separation(&self, first: u32, second: u32) -> Option<Separation> {
        let second = self.seen(second)?;
        let pairs = self.seen(first)?.shapes().flat_map(|a| second.shapes().map(move |b| (a, b)));
        let separations = pairs.filter_map(|(a, b)| {
            let (pair, points) = geometry::closest_points(a.shape, b.shape, &b.frame.relative_to(&a.frame))?;
            let (normal, distance) =
                (Vec3::from(a.frame.rotation.rotate(pair.axis.normal)), pair.axis.separation);
            Some(Separation {
                distance,
                normal,
                points: points.map(|point| a.to_world(point)),
                parts: [a.part_number(pair.indices[0]), b.part_number(pair.indices[1])],
            })
        });
        separations.min_by(|a, b| a.distance.total_cmp(&b.distance))
    }

    fn closest_point_of(
        &self,
        index: u32,
        candidate: Candidate<'a>,
        point: DVec3,
        range: f32,
    ) -> Option<Hit> {
        let found = candidate.shapes().filter_map(|placed| {
            Some((geometry::closest_point(placed.shape, placed.to_local(point), range)?, placed))
        });
        let (SurfacePoint { point: on_surface, axis, part }, placed) =
            found.min_by(|a, b| a.0.axis.separation.total_cmp(&b.0.axis.separation))?;
        let local = CastHit { fraction: 0.0, point: on_surface, normal: axis.normal.into(), part };
        let hit = Hit { distance: axis.separation, ..self.hit(index, (local, placed), DVec3::ZERO) };

        // The nearest surface of a part may be inside another.
        let margin = 4.0 * candidate.seam_width();
        if hit.distance < margin
            && let LocalPart::Child(part) = placed.shape.geometry().part(part)
            && let Some(origin) = candidate.inside(point)
            && candidate.inside(hit.point + (hit.normal * margin).as_dvec3()).is_some()
        {
            let [x, y, z] = Vec3::AXES.map(|axis| placed.frame.rotation.rotate(part.axes * axis));
            return self.nearest_exit(index, candidate, origin, [hit.normal, x, y, z]).or(Some(hit));
        }
        Some(hit)
    }

    /// The shortest way out of a body from `origin`, either way along some unit `axes`.
    fn nearest_exit(
        &self,
        index: u32,
        candidate: Candidate<'a>,
        origin: DVec3,
        axes: [Vec3; 4],
    ) -> Option<Hit> {
        let exits = axes.into_iter().flat_map(|axis| [axis, -axis]).filter_map(|normal| {
            let delta = (normal * 4.0 * candidate.radius()).as_dvec3();
            Some(Hit { normal, ..self.hit(index, candidate.exit(origin, delta)?, delta) })
        });
        exits.min_by(Hit::nearer).map(|hit| Hit { distance: -hit.distance, ..hit })
    }
}
