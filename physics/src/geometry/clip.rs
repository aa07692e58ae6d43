//! Contact points for a given normal, by clipping the incident feature against the reference face (Sutherland-Hodgman).

use std::hint::select_unpredictable;

use arrayvec::ArrayVec;
use glam::Vec3A;

use super::Tolerance;
use super::axis::{SeparatingAxis, uses_sat};
use super::closest::{closest_between_segments, closest_on_segment};
use super::convex::{Capsule, ConvexPart};
use super::feature::Feature;
use super::patch::ContactPoint;
use crate::base::portable::{Direction, MinMax};

/// A face is edge on, and gives no heights, when the cosine between its normal and the axis is below this.
const EDGE_ON: f32 = 0.1;

/// Collects contact points.
#[derive(Debug, Default)]
pub(crate) struct Clipper {
    pub points: Vec<ContactPoint>,
    a: Feature,
    b: Feature,
    polygons: [Vec<Vec3A>; 2],
}

impl Clipper {
    /// Adds the points at which two shapes touch, given their axis of minimum penetration.
    #[inline]
    pub fn add_contact(
        &mut self,
        a: &ConvexPart,
        b: &ConvexPart,
        axis: SeparatingAxis,
        tolerance: Tolerance,
    ) {
        // SAT's axis does not prove that they touch.
        if uses_sat(a, b) && axis.separation > -tolerance.slop {
            self.add_overlap(a, b, axis.normal, tolerance);
        } else {
            self.add_any_contact(a, b, axis, tolerance);
        }
    }

    /// The same, but it always adds a point that is as deep as the axis.
    pub fn add_any_contact(
        &mut self,
        a: &ConvexPart,
        b: &ConvexPart,
        axis: SeparatingAxis,
        tolerance: Tolerance,
    ) {
        let SeparatingAxis { normal, separation } = axis;
        match (a, b) {
            (_, ConvexPart::Sphere(_)) => {
                self.points.push(ContactPoint { position: b.support(-normal), separation })
            }
            (ConvexPart::Sphere(_), _) => {
                self.points
                    .push(ContactPoint { position: a.support(normal) + normal * separation, separation });
            }
            _ => {
                let (start, deep) = (self.points.len(), separation + 0.5 * tolerance.slop);
                self.add_overlap(a, b, normal, tolerance);
                // The points of a flat disc may lie either side of its deepest point, and so fall short of it.
                let sag = self.a.sag() + self.b.sag();
                if !self.points[start..].iter().any(|point| point.separation <= deep + sag) {
                    self.add_nearest(axis, a.skin(b));
                }
            }
        }
    }

    /// Adds the corners of the region in which the features of `a` and `b` overlap, as seen along `normal`.
    pub fn add_overlap(&mut self, a: &ConvexPart, b: &ConvexPart, normal: Vec3A, tolerance: Tolerance) {
        let skin = a.skin(b);
        self.a.find(a, normal);
        self.b.find(b, -normal);
        let Self { points, a, b, polygons } = self;
        let mut keep = |position: Vec3A, height: f32| {
            if height - skin <= tolerance.max_separation {
                points.push(ContactPoint { position, separation: height - skin });
            }
        };
        let (alignment_a, alignment_b) = (a.normal.dot(normal), -b.normal.dot(normal));
        if alignment_a.fmax(alignment_b) < EDGE_ON {
            if let (&[a0, a1], &[b0, b1]) = (&a.corners[..], &b.corners[..]) {
                clip_parallel([a0, a1], [b0, b1], normal, tolerance.slop, keep);
            }
            return;
        }
        // The reference face is the larger disc, or else the face that is more nearly perpendicular to the axis.
        let rank = |face: &Feature, alignment: f32| (face.disc.map_or(0.0, |(_, radius)| radius), alignment);
        let from_a = rank(a, alignment_a) >= rank(b, alignment_b);
        let (reference, incident, up) = if from_a { (&*a, &*b, normal) } else { (&*b, &*a, -normal) };
        let slant = reference.normal / reference.normal.dot(up);
        let keep = |corner: Vec3A| {
            let height = slant.dot(corner - reference.corners[0]);
            keep(if from_a { corner } else { corner + normal * height }, height);
        };
        match (reference.disc, &incident.corners[..]) {
            (Some(disc), _) => clip_to_disc(incident, reference, disc, up, keep),
            (None, &[from, to]) => clip_segment([from, to], reference, up, keep),
            (None, _) => clip_face(incident, reference, up, polygons, keep),
        }
    }

    /// Adds the closest point of the last two features' boundaries, for when they share no area.
    fn add_nearest(&mut self, SeparatingAxis { normal, separation }: SeparatingAxis, skin: f32) {
        let closed = normal * (separation + skin);
        let sides = self.a.sides().flat_map(|a| self.b.sides().map(move |b| (a, b.map(|end| end - closed))));
        let pairs = sides.map(|(a, b)| closest_between_segments(a, b));
        // Two discs can share a lens that lies outside both of their octagons.
        let lens = self.a.disc.into_iter().flat_map(|(center, _)| [center, self.a.corners[0]]);
        let lens = lens.filter_map(|target| {
            let on_b = self.b.closest_on_disc(target + closed)? - closed;
            Some((self.a.closest_on_disc(on_b)?, on_b))
        });
        let nearest =
            pairs.chain(lens).min_by(|p, q| p.0.distance_squared(p.1).total_cmp(&q.0.distance_squared(q.1)));
        self.points.extend(nearest.map(|(_, on_b)| ContactPoint { position: on_b + closed, separation }));
    }
}

/// Whether two capsules that meet along `normal` are parallel enough to touch along a line.
#[inline]
pub(crate) fn touch_along_line(a: &Capsule, b: &Capsule, normal: Vec3A, slop: f32) -> bool {
    let mut ends = ArrayVec::<_, 2>::new();
    if a.ends[0] != a.ends[1] && b.ends[0] != b.ends[1] {
        clip_parallel(a.ends, b.ends, normal, slop, |end, _| ends.push(end));
    }
    matches!(ends[..], [first, last] if first.distance_squared(last) > slop * slop)
}

/// Gives `keep` both ends of the part of `b` that runs alongside `a`, with their separations, if the segments are parallel.
#[inline]
fn clip_parallel(a: [Vec3A; 2], b: [Vec3A; 2], normal: Vec3A, slop: f32, mut keep: impl FnMut(Vec3A, f32)) {
    let ends = a.map(|end| closest_on_segment(b, end)).map(|on_b| (on_b, on_b - closest_on_segment(a, on_b)));
    if ends
        .iter()
        .all(|(_, offset)| offset.reject_from_normalized(normal).length_squared() <= 4.0 * slop * slop)
    {
        ends.into_iter().for_each(|(on_b, offset)| keep(on_b, offset.dot(normal)));
    }
}

/// Gives `keep` both ends of the part of a segment that lies over `outline`, as seen along `up`.
fn clip_segment([from, to]: [Vec3A; 2], outline: &Feature, up: Vec3A, keep: impl FnMut(Vec3A)) {
    let (mut first, mut last) = (0f32, 1f32);
    for [start, end] in outline.sides() {
        let outward = (end - start).crossed(up);
        let (before, after) = (outward.dot(from - start), outward.dot(to - start));
        let crossing = before / (before - after);
        // Both ends outside leave it empty.
        first = first.fmax(select_unpredictable(
            before > 0.0,
            select_unpredictable(after > 0.0, 2.0, crossing),
            0.0,
        ));
        last = last.fmin(select_unpredictable(after > 0.0, crossing, 1.0));
    }
    if first <= last {
        [first, last].map(|fraction| from + (to - from) * fraction).into_iter().for_each(keep);
    }
}

/// Gives `keep` each corner of the part of `face` that lies over `outline`, as seen along `up`.
#[inline]
fn clip_face(
    face: &Feature,
    outline: &Feature,
    up: Vec3A,
    polygons: &mut [Vec<Vec3A>; 2],
    keep: impl FnMut(Vec3A),
) {
    // Which corners are kept cannot be predicted, so each is written, and only then counted or not.
    let mut count = 0;
    let [mut polygon, mut clipped] = polygons.each_mut();
    let mut is_first = true;
    for [start, end] in outline.sides() {
        let corners = if std::mem::take(&mut is_first) { &face.corners } else { &polygon[..count] };
        let outward = (end - start).crossed(up);
        let Some(&(mut previous)) = corners.last() else { return };
        let mut previous_excess = outward.dot(previous - start);
        clipped.resize(clipped.len().max(2 * corners.len() + 1), Vec3A::ZERO);
        count = 0;
        for &corner in corners {
            let excess = outward.dot(corner - start);
            clipped[count] = previous + (corner - previous) * (previous_excess / (previous_excess - excess));
            count += usize::from((excess > 0.0) != (previous_excess > 0.0));
            clipped[count] = corner;
            count += usize::from(excess <= 0.0);
            (previous, previous_excess) = (corner, excess);
        }
        std::mem::swap(&mut polygon, &mut clipped);
    }
    polygon[..count].iter().copied().for_each(keep);
}

/// Gives `keep` points around the part of `feature` that lies over the true circle of `cap`, as seen along `up`.
fn clip_to_disc(
    feature: &Feature,
    cap: &Feature,
    (center, radius): (Vec3A, f32),
    up: Vec3A,
    mut keep: impl FnMut(Vec3A),
) {
    let slant = cap.normal / cap.normal.dot(up);
    let flatten = |offset: Vec3A| offset - up * slant.dot(offset);
    for [from, to] in feature.sides() {
        let (start, along) = (flatten(from - center), flatten(to - from));
        let squared = along.length_squared().fmax(f32::MIN_POSITIVE);
        let middle = -start.dot(along) / squared;
        let spare = radius * radius - (start + along * middle).length_squared();
        let half = (spare.fmax(0.0) / squared).sqrt();
        let (first, last) = ((middle - half).fmax(0.0), (middle + half).fmin(1.0));
        if spare >= 0.0 && first <= last {
            [first, last].into_iter().for_each(|fraction| keep(from + (to - from) * fraction));
        }
    }
    if -feature.normal.dot(up) >= EDGE_ON {
        let under =
            |rim: &&Vec3A| feature.sides().all(|[from, to]| (to - from).crossed(up).dot(*rim - from) >= 0.0);
        for rim in cap.corners.iter().filter(under) {
            keep(rim + up * (feature.normal.dot(feature.corners[0] - rim) / feature.normal.dot(up)));
        }
    }
}
