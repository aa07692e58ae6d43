//! Ray casts against one shape. They are in `f64`, so that a long ray is as exact as a short one.

use glam::{DVec3, Mat3A, Vec3, Vec3A};

use super::advance::{Advancement, PartHit};
use super::convex::Sphere;
use super::{ConvexPart, LocalPart, SimplexCache, Tolerance, axis};
use crate::base::bvh::BvhCast;
use crate::base::portable::MinMax;
use crate::geometry::shape::{Geometry, Shape};

/// A cast touches when the separation is under this fraction of the moving part's size.
pub(crate) const CAST_TOLERANCE: f32 = 2e-5;
/// A cast that meets a surface at a smaller angle than this slides along it (rad).
pub(crate) const MIN_CAST_ANGLE: f32 = 2e-6;

/// In the space of the shape that it is cast at.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Ray {
    pub origin: DVec3,
    pub delta: DVec3,
}

/// Where a cast first touches a shape, in the space of that shape.
#[derive(Clone, Copy, Debug)]
pub(crate) struct CastHit {
    /// Of the whole path, from 0 to 1.
    pub fraction: f64,
    pub point: DVec3,
    /// Out of the shape.
    pub normal: Vec3,
    /// The index of the shape's part.
    pub part: u32,
}

/// The stretch of a ray that is inside one convex part.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Span {
    /// As a fraction of the ray, a little early so that parts which abut leave no gap.
    entry: f64,
    /// Its normal is inwards. `None` if the ray ends inside.
    exit: Option<CastHit>,
}

/// The part of a ray's infinite line that is inside a convex solid, in fractions of the ray.
#[derive(Clone, Copy)]
struct Interval {
    entry: f64,
    exit: f64,
    /// Outwards at the entry, of any length.
    normal: DVec3,
}

impl Ray {
    /// `None` also if it starts inside a solid. Hits beyond the fraction `limit` may be left out.
    pub fn cast(&self, geometry: &Geometry, limit: f32) -> Option<CastHit> {
        if geometry.is_convex() {
            return self.cast_part(geometry.part(0));
        } else if contains(geometry, self.origin) {
            return None;
        }
        let test = |index, _| {
            self.cast_part(geometry.part(index))
                .map(|hit| (hit.fraction as f32, CastHit { part: index, ..hit }))
        };
        geometry
            .first_part(&BvhCast::new(self.origin, Vec3A::ZERO, self.delta), limit, test)
            .map(|(_, hit)| hit)
    }

    /// Gives `each` the stretches that are inside the solid parts of a shape, in any order.
    pub fn spans(&self, shape: &Shape, mut each: impl FnMut(Span)) {
        let (geometry, backwards) = (shape.geometry(), Self { origin: self.at(1.0), delta: -self.delta });
        let seam = f64::from(CAST_TOLERANCE * shape.bounding_radius()) / self.delta.length();
        let mut add = |part: u32| {
            let [forth, back] = [self, &backwards].map(|ray| ray.part_interval(geometry.part(part)));
            if let Some((forth, back)) = forth.zip(back).filter(|(_, back)| back.entry <= 1.0) {
                let exit = self.hit(1.0 - back.entry, -back.normal).map(|hit| CastHit { part, ..hit });
                each(Span { entry: forth.entry - seam, exit });
            }
            false
        };
        _ = match geometry.bvh() {
            Some(bvh) => BvhCast::new(self.origin, Vec3A::ZERO, self.delta).any(bvh, add),
            None => add(0),
        };
    }

    #[inline(always)]
    fn cast_part(&self, part: LocalPart) -> Option<CastHit> {
        if let LocalPart::Triangle(triangle) = part {
            return self.at_triangle(triangle.corners);
        }
        self.part_interval(part).and_then(|interval| self.hit(interval.entry, interval.normal))
    }

    /// Moves `mover` along the ray until its separation from an obstacle is `margin`. `obstacle` gives that relative
    /// to a point of the ray, which keeps the coordinates small however long the ray is.
    pub fn advance<'a>(
        &self,
        obstacle: impl Fn(DVec3) -> ConvexPart<'a>,
        mover: &ConvexPart,
        margin: f32,
        limit: f32,
    ) -> Option<PartHit<f64>> {
        let translation = self.delta.as_vec3a();
        let size = mover.size();
        let linear =
            Advancement::linear(translation, CAST_TOLERANCE * size, MIN_CAST_ANGLE * translation.length());
        let cache = &mut SimplexCache::default();
        // A hit at the very end of the ray counts.
        let limit = limit.fmin(1.0 + f32::EPSILON);
        Advancement { margin, ..linear }.first_hit(limit, |fraction| {
            let mut axis = axis::search(&obstacle(self.at(fraction)), mover, Tolerance::EXACT, cache);
            // A long advance stops short, so that its rounding error cannot carry it inside.
            if axis.separation > size {
                axis.separation *= 0.9999;
            }
            axis
        })
    }

    #[inline]
    pub(crate) fn at(&self, fraction: f64) -> DVec3 {
        self.origin + self.delta * fraction
    }

    #[inline]
    fn hit(&self, fraction: f64, normal: DVec3) -> Option<CastHit> {
        let hit = || CastHit {
            fraction,
            point: self.at(fraction),
            normal: normal.normalize_or(DVec3::Y).as_vec3(),
            part: 0,
        };
        (0.0..=1.0).contains(&fraction).then(hit)
    }

    #[inline]
    fn at_triangle(&self, corners: [Vec3A; 3]) -> Option<CastHit> {
        let [a, b, c] = corners.map(|corner| corner.as_dvec3() - self.origin);
        // This is watertight: two triangles compute the same number for their shared edge, so no ray passes between them.
        let sides = DVec3::from([(a, b), (b, c), (c, a)].map(|(from, to)| from.cross(to).dot(self.delta)));
        if sides.min_element() < 0.0 && sides.max_element() > 0.0 {
            return None;
        }
        let normal = (b - a).cross(c - a);
        let rate = normal.dot(self.delta);
        self.hit(normal.dot(a) / rate, normal * -rate.signum())
    }

    /// A triangle has no inside.
    #[inline(always)]
    fn part_interval(&self, part: LocalPart) -> Option<Interval> {
        match part {
            LocalPart::Whole(convex) => self.interval(convex),
            LocalPart::Child(part) => {
                let rotation = part.rotation.as_dquat();
                let origin = rotation.conjugate() * (self.origin - part.position.as_dvec3());
                let interval =
                    Self { origin, delta: rotation.conjugate() * self.delta }.interval(&part.geometry)?;
                Some(Interval { normal: rotation * interval.normal, ..interval })
            }
            LocalPart::Triangle(_) => None,
        }
    }

    #[inline]
    fn interval(&self, convex: &Geometry) -> Option<Interval> {
        match convex {
            Geometry::Sphere(sphere) => ball(self.origin, self.delta, sphere.radius),
            Geometry::Cuboid(cuboid) => (0..3).try_fold(Interval::ALL, |interval, i| {
                self.within_slab(interval, DVec3::AXES[i], cuboid.half_extents[i])
            }),
            Geometry::Cylinder(cylinder) => self.cylinder(DVec3::Y, cylinder.radius, cylinder.half_height),
            Geometry::Capsule(capsule) => {
                let [a, b] = [capsule.segment.a, capsule.segment.b].map(|end| end.as_dvec3());
                let centred = Self { origin: self.origin - a.midpoint(b), ..*self };
                let middle = centred.cylinder((b - a).normalize(), capsule.radius, capsule.half_height());
                let [at_a, at_b] = [a, b].map(|end| ball(self.origin - end, self.delta, capsule.radius));
                [at_a, at_b, middle].into_iter().flatten().reduce(Interval::joined)
            }
            Geometry::SupportMapped(shape) => self.support_mapped(convex, shape.size),
            Geometry::Hull(hull) => hull.faces.iter().try_fold(Interval::ALL, |interval, face| {
                self.under(interval, face.normal.as_dvec3(), face.height)
            }),
            Geometry::Compound(_) | Geometry::Mesh(_) | Geometry::HeightField(_) => {
                unreachable!("these are taken one part at a time")
            }
        }
    }

    /// Of a cylinder about the origin, along the unit vector `axis`.
    #[inline]
    fn cylinder(&self, axis: DVec3, radius: f32, half_height: f32) -> Option<Interval> {
        let tube =
            ball(self.origin.reject_from_normalized(axis), self.delta.reject_from_normalized(axis), radius)?;
        self.within_slab(tube, axis, half_height)
    }

    /// By conservative advancement, which finds only the entry. The point is a sphere that has sunk in by its radius.
    #[inline(never)]
    fn support_mapped(&self, convex: &Geometry, size: f32) -> Option<Interval> {
        let shape = |position: DVec3| ConvexPart::of(convex, Mat3A::IDENTITY, -position.as_vec3a());
        let radius = 0.1 * size;
        let probe = ConvexPart::Sphere(Sphere { center: Vec3A::ZERO, radius });
        let inside = Tolerance::within(-radius * (1.0 + CAST_TOLERANCE));
        if axis::within(&shape(self.origin), &probe, inside).is_some() {
            return Some(Interval::ALL);
        }
        let PartHit { fraction, axis } = self.advance(shape, &probe, -radius, 1.0 + f32::EPSILON)?;
        Some(Interval { entry: fraction.fmin(1.0), normal: axis.normal.as_dvec3(), ..Interval::ALL })
    }

    /// The part of `interval` that is within `half_width` of the origin along `axis`.
    #[inline]
    fn within_slab(&self, interval: Interval, axis: DVec3, half_width: f32) -> Option<Interval> {
        self.under(self.under(interval, axis, half_width)?, -axis, half_width)
    }

    /// The part of `interval` that is under a plane.
    #[inline]
    fn under(&self, mut interval: Interval, normal: DVec3, height: f32) -> Option<Interval> {
        let (depth, rate) = (f64::from(height) - normal.dot(self.origin), normal.dot(self.delta));
        let fraction = depth / rate;
        if rate == 0.0 {
            return (depth > 0.0).then_some(interval);
        } else if rate > 0.0 {
            interval.exit = interval.exit.fmin(fraction);
        } else if fraction > interval.entry {
            (interval.entry, interval.normal) = (fraction, normal);
        }
        (interval.entry <= interval.exit).then_some(interval)
    }
}

/// Where a ray that starts inside some of its `spans` first is in none, with the tag of the last. `None` if it ends inside.
pub(crate) fn exit<T: Copy>(spans: &mut [(Span, T)]) -> Option<(CastHit, T)> {
    spans.sort_by(|a, b| a.0.entry.total_cmp(&b.0.entry));
    let mut last: Option<(CastHit, T)> = None;
    for &(Span { entry, exit }, tag) in &*spans {
        let reached = last.map_or(0.0, |(hit, _)| hit.fraction);
        if entry <= reached && exit?.fraction >= reached {
            last = Some((exit?, tag));
        }
    }
    last
}

/// Whether `point` is inside a solid shape, and not just on its surface.
pub(crate) fn contains(geometry: &Geometry, point: DVec3) -> bool {
    let is_in_part =
        |index| Ray { origin: point, delta: DVec3::ZERO }.part_interval(geometry.part(index)).is_some();
    match geometry.bvh() {
        _ if geometry.is_surface() => false,
        Some(bvh) => BvhCast::new(point, Vec3A::ZERO, DVec3::ZERO).any(bvh, is_in_part),
        None => is_in_part(0),
    }
}

#[inline]
fn ball(origin: DVec3, delta: DVec3, radius: f32) -> Option<Interval> {
    let (speed_squared, radius_squared) = (delta.length_squared(), f64::from(radius) * f64::from(radius));
    if speed_squared == 0.0 {
        return (origin.length_squared() < radius_squared).then_some(Interval::ALL);
    }
    // Measured from the closest approach, which loses no precision however far away the ray starts.
    let middle = -origin.dot(delta) / speed_squared;
    let spare = radius_squared - (origin + delta * middle).length_squared();
    (spare >= 0.0).then(|| {
        let half = (spare / speed_squared).sqrt();
        Interval { entry: middle - half, exit: middle + half, normal: origin + delta * (middle - half) }
    })
}

impl Interval {
    const ALL: Self = Self { entry: f64::MIN, exit: f64::MAX, normal: DVec3::ZERO };

    fn joined(self, other: Self) -> Self {
        Self { exit: self.exit.fmax(other.exit), ..if other.entry < self.entry { other } else { self } }
    }
}
