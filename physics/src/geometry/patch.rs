//! Manifold reduction: choosing up to four of the contact points that share a normal.

use std::hint::select_unpredictable;

use arrayvec::ArrayVec;
use glam::Vec3A;

use crate::base::portable::{Direction, MinMax, Reduce};

/// Four points support any flat face.
pub(crate) const MAX_POINTS: usize = 4;
/// The most patches of a pair of shapes. Six can hold a body still, and the rest are for what it may touch next.
pub(crate) const MAX_PATCHES: usize = 16;
/// A separation of this fraction of the slop halves a point's score.
const HALF_SCORE_FRACTION: f32 = 0.2;
/// The least such separation. A body falls this far in a hundredth of a second, so it lands on nearer points all in one
/// step, and needs the widest of them (m).
const MIN_HALF_SCORE: f32 = 5e-4;
/// Depths within this fraction of the slop count as equal. With less, a resting face would change its points in every step.
const EQUAL_DEPTH_FRACTION: f32 = 0.1;

#[derive(Clone, Copy, Debug)]
pub(crate) struct ContactPoint {
    /// On the surface of B, from its origin.
    pub position: Vec3A,
    /// The distance to A along the normal, negative for a penetration (m).
    pub separation: f32,
}

/// A contact manifold as pure geometry, in the axes of A.
#[derive(Clone, Debug)]
pub(crate) struct Patch {
    /// A unit vector from A to B.
    pub normal: Vec3A,
    /// At least one, in order around the outline: solved in that order, their impulses converge soonest.
    pub points: ArrayVec<ContactPoint, MAX_POINTS>,
    /// The numbers of the parts of A and B that it is between, or of the deepest pair if there are several.
    pub parts: [u32; 2],
}

impl Patch {
    #[inline]
    pub(crate) fn single(normal: Vec3A, point: ContactPoint) -> Self {
        let mut points = ArrayVec::new();
        points.push(point);
        Self { normal, points, parts: [0; 2] }
    }

    /// Keeps a deepest point and those that span the most area with it. Points closer than `slop` count as one.
    pub(crate) fn reduce(normal: Vec3A, candidates: &[ContactPoint], slop: f32) -> Option<Self> {
        Self::choose(normal, candidates, slop, 0.0)
    }

    /// The same for points that are not in one plane. A point's extent is divided by its separation, which picks
    /// the one that lands first when the body tips. By area alone, a body on a mound would be given its
    /// corners in the air, and not what holds it up. A separation that is less than the body's `travel` in the step
    /// counts for little, since all such points may land (m).
    pub(crate) fn reduce_uneven(
        normal: Vec3A,
        candidates: &[ContactPoint],
        slop: f32,
        travel: f32,
    ) -> Option<Self> {
        Self::choose(
            normal,
            candidates,
            slop,
            (HALF_SCORE_FRACTION * slop).fmax(MIN_HALF_SCORE).fmax(travel).recip(),
        )
    }

    /// Leaves no more than [`MAX_PATCHES`].
    #[inline]
    pub(crate) fn limit(patches: &mut Vec<Self>, slop: f32) {
        if patches.len() > MAX_PATCHES {
            keep_distinct(patches, MAX_PATCHES, slop, |patch| (patch.normal, patch.points[0]));
        }
    }

    fn choose(normal: Vec3A, candidates: &[ContactPoint], slop: f32, penalty: f32) -> Option<Self> {
        if let &[point] = candidates {
            return Some(Self::single(normal, point));
        }
        // Of points that are equally deep, it takes one on the boundary, so that rounding error does not choose.
        let (deepest, _) = best(candidates, |point| -point.separation)?;
        let deep =
            |point: &ContactPoint| point.separation <= deepest.separation + EQUAL_DEPTH_FRACTION * slop;
        let skew = Vec3A::new(0.8, 0.5, 0.33);
        let (first, _) =
            best(candidates, |point| if deep(point) { point.position.dot(skew) } else { f32::MIN })?;
        let mut points = ArrayVec::from_iter([first]);

        let scoring = Scoring { candidates, level: deepest.separation.fmax(0.0), penalty };

        let from_first =
            |point: &ContactPoint| (point.position - first.position).reject_from_normalized(normal);
        let Some((second, length)) = scoring.widest(slop, |point| from_first(point).length()) else {
            return Some(Self { normal, points, parts: [0; 2] });
        };
        points.push(second);

        let across = normal.crossed(from_first(&second)) / length;
        let side = |point: &ContactPoint| across.dot(point.position - first.position);
        let Some((third, width)) = scoring.widest(slop, |point| side(point).abs()) else {
            return Some(Self { normal, points, parts: [0; 2] });
        };
        points.push(third);

        // The fourth adds the most area outside the triangle so far.
        let turn = normal * 1f32.copysign(side(&third));
        let sides = [(first, second), (second, third), (third, first)]
            .map(|(from, to)| (from.position, (to.position - from.position).crossed(turn)));
        let added = |point: &ContactPoint| Vec3A::from(sides.map(|(on, out)| out.dot(point.position - on)));
        if let Some((fourth, _)) = scoring.widest(slop * width, |point| added(point).fmax_element()) {
            points.insert(added(&fourth).max_position() + 1, fourth);
        }
        Some(Self { normal, points, parts: [0; 2] })
    }
}

/// Keeps `count` contacts, each given as a normal and its deepest point: the deepest of all, then in turn the one whose
/// force and torque differ most from those kept, for its separation.
pub(super) fn keep_distinct<T>(
    items: &mut Vec<T>,
    count: usize,
    slop: f32,
    contact: impl Fn(&T) -> (Vec3A, ContactPoint),
) {
    let highest = |items: &[T], score: &dyn Fn(Vec3A, ContactPoint) -> f32| {
        let scores = items.iter().map(&contact).map(|(normal, point)| score(normal, point));
        scores.enumerate().max_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or_default()
    };
    let (first, _) = highest(items, &|_, point| -point.separation);
    let (_, deepest) = contact(&items[first]);
    let extent = highest(items, &|_, point| point.position.distance(deepest.position)).1.fmax(slop);
    let wrench = |normal: Vec3A, point: ContactPoint| {
        [normal, (point.position - deepest.position).crossed(normal) / extent.fmax(f32::MIN_POSITIVE)]
    };
    let mut kept = ArrayVec::<[Vec3A; 2], MAX_PATCHES>::new();
    let mut next = first;
    for place in 0..count {
        items.swap(place, next);
        let (normal, point) = contact(&items[place]);
        kept.push(wrench(normal, point));
        let value = |normal: Vec3A, point: ContactPoint| {
            let [force, torque] = wrench(normal, point);
            let differences =
                kept.iter().map(|it| it[0].distance_squared(force) + it[1].distance_squared(torque));
            let height =
                point.separation - deepest.separation + (HALF_SCORE_FRACTION * slop).fmax(MIN_HALF_SCORE);
            differences.fold(f32::MAX, f32::fmin) / (height * height)
        };
        next = place + 1 + highest(&items[place + 1..], &value).0;
    }
    items.truncate(count);
}

struct Scoring<'a> {
    candidates: &'a [ContactPoint],
    /// The separation above which a point is penalised (m).
    level: f32,
    /// Per metre of separation above that.
    penalty: f32,
}

impl Scoring<'_> {
    /// The point with the most `extent` for its separation, and that span, if any has more than `min_extent`.
    #[inline]
    fn widest(&self, min_extent: f32, extent: impl Fn(&ContactPoint) -> f32) -> Option<(ContactPoint, f32)> {
        let score = |point: &ContactPoint| {
            let extent = extent(point);
            extent * f32::from(extent > min_extent)
                / (1.0 + (point.separation - self.level).fmax(0.0) * self.penalty)
        };
        best(self.candidates, score)
            .filter(|&(_, score)| score > 0.0)
            .map(|(point, _)| (point, extent(&point)))
    }
}

/// The first point with the highest score, and that score.
#[inline]
fn best(points: &[ContactPoint], score: impl Fn(&ContactPoint) -> f32) -> Option<(ContactPoint, f32)> {
    let (mut index, mut highest) = (0, score(points.first()?));
    for (nth, point) in points.iter().enumerate().skip(1) {
        let score = score(point);
        index = select_unpredictable(score > highest, nth, index);
        highest = if score > highest { score } else { highest };
    }
    Some((points[index], highest))
}
