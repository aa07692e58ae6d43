//! Choosing a bounded set of pairs of parts whose contacts stand for those of all pairs.
//!
//! The closest pair gives a first normal. Parts that lie as far apart along a known normal, or nearly along it, as its
//! closest pair do are kept apart by its contact, so they matter only if they widen its [`Support`]. That test needs no
//! GJK, and holds for whole boxes too. Any other pair adds a normal.

use std::ops::ControlFlow;

use glam::{BVec4A, Mat3A, Quat, Vec4};

use super::near::{self, ClosestPair, TIE_FRACTION};
use super::support::{RESOLUTION, Support};
use super::{BoxPairs, PairVisitor, traverse};
use crate::base::portable::{MinMax, Reduce};
use crate::base::tuning::{SAME_NORMAL, SIMILAR_NORMAL, SPECULATIVE_GAP};
use crate::geometry::clip::Clipper;
use crate::geometry::patch::keep_distinct;
use crate::geometry::{ContactPoint, ConvexPart, PlacedShape, SeparatingAxis, Tolerance};

/// Up to this many pairs are all taken, since choosing among them would cost more than it saves.
const MAX_UNSELECTED: usize = 128;
/// The most neighbours that are added for a curved part.
const MAX_NEIGHBOURS: usize = 16;
/// A pair adds a normal only if it is no further than the closest by this fraction of its larger box's half-extent. The
/// pairs within a fixed distance would grow with the square of the detail.
const REACH: f32 = 0.5;
/// The most normals that are followed at once.
const MAX_SUPPORTS: usize = 12;
/// Past this many, normals that are only similar share a support. A body that rocks on a few facets needs each of them,
/// but those of a smooth surface would leave no room for a wall.
const MAX_FINE_SUPPORTS: usize = 6;

/// Working memory.
#[derive(Debug, Default)]
pub(crate) struct PairSelection {
    pairs: Vec<[u32; 2]>,
    supports: Vec<Support>,
    clipper: Clipper,
}

impl PairSelection {
    /// `closest` is the closest pair, if that is known already. Pairs up to `spread` further than it count as equally close.
    pub fn select(
        &mut self,
        shapes: &[PlacedShape; 2],
        tolerance: Tolerance,
        closest: Option<ClosestPair>,
        spread: f32,
    ) -> &[[u32; 2]] {
        self.pairs.clear();
        let all = near::visit(shapes, tolerance.max_separation, |indices, _| {
            self.pairs.push(indices);
            if self.pairs.len() > MAX_UNSELECTED { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        if all.is_break() {
            self.pairs.clear();
            if let Some(closest) = closest.or_else(|| near::closest(shapes, tolerance).ok()?) {
                self.find_supports(shapes, tolerance, closest, spread);
                self.pairs.extend(self.supports.iter().flat_map(Support::pairs));
                self.drop_repeats();
                self.add_neighbours_of_curved(shapes, tolerance.max_separation);
            }
        }
        &self.pairs
    }

    fn find_supports(
        &mut self,
        shapes: &[PlacedShape; 2],
        tolerance: Tolerance,
        closest: ClosestPair,
        spread: f32,
    ) {
        self.supports.clear();
        let [size_a, size_b] =
            shapes.map(|shape| 2.0 * shape.geometry.rotated_aabb(Quat::IDENTITY).1.length());
        let touching = closest.axis.separation.fmax(0.0) + tolerance.slop;
        let mut search = Search {
            supports: &mut self.supports,
            clipper: &mut self.clipper,
            axes_b: shapes[1].axes,
            tolerance,
            skin: near::skin(shapes),
            tie: TIE_FRACTION * tolerance.slop,
            resolution: RESOLUTION * size_a.fmin(size_b),
            touching,
            near: touching + spread,
            far: tolerance.max_separation.fmin(SPECULATIVE_GAP + spread),
        };
        let [a, b] = [0, 1].map(|side| shapes[side].part(closest.indices[side]));
        search.add_normal(closest, [&a, &b]);
        traverse(shapes, &mut search);
        let mut is_realigned = false;
        for support in search.supports.iter_mut().filter(|it| it.pair.axis.separation <= search.near) {
            is_realigned |= support.align_with_outline();
        }
        if is_realigned {
            search.far = f32::NEG_INFINITY;
            search.tolerance.max_separation = tolerance.max_separation.fmin(search.near);
            traverse(shapes, &mut search);
        }
    }

    /// Internal-edge removal can tell a curved part's ghost contact only by that same part's true one.
    fn add_neighbours_of_curved(&mut self, shapes: &[PlacedShape; 2], max_separation: f32) {
        let count = self.pairs.len();
        for (place, side) in (0..count).flat_map(|place| [(place, 0), (place, 1)]) {
            let (mut indices, start) = (self.pairs[place], self.pairs.len());
            let part = shapes[side].part(indices[side]);
            if !part.is_curved() || self.pairs[..place].iter().any(|other| other[side] == indices[side]) {
                continue;
            }
            shapes[1 - side].visit(
                &part.aabb().loosened(max_separation.fmin(SPECULATIVE_GAP)),
                |other, _| {
                    indices[1 - side] = other;
                    if self.pairs.len() - start <= MAX_NEIGHBOURS {
                        self.pairs.push(indices);
                    }
                },
            );
            if self.pairs.len() - start > MAX_NEIGHBOURS {
                self.pairs.truncate(start);
            }
        }
        if self.pairs.len() > count {
            self.drop_repeats();
        }
    }

    fn drop_repeats(&mut self) {
        self.pairs.sort_unstable();
        self.pairs.dedup();
    }
}

struct Search<'a> {
    /// The deepest first.
    supports: &'a mut Vec<Support>,
    clipper: &'a mut Clipper,
    axes_b: Mat3A,
    tolerance: Tolerance,
    skin: f32,
    /// Separations that differ by less are equal (m).
    tie: f32,
    /// Of an outline (m).
    resolution: f32,
    /// Pairs within this separation are as close as the closest (m).
    touching: f32,
    /// Within this, a pair of any size adds a normal, and its support is widened (m).
    near: f32,
    /// Beyond this, no pair adds a normal (m).
    far: f32,
}

impl Search<'_> {
    /// Of a pair that no known plane covers. It shares the support of a similar normal, and gets its own again when
    /// the chosen pairs are made into patches.
    fn add_normal(&mut self, pair: ClosestPair, parts @ [a, b]: [&ConvexPart; 2]) {
        let SeparatingAxis { normal, separation } = pair.axis;
        let same = if self.supports.len() < MAX_FINE_SUPPORTS { SAME_NORMAL } else { SIMILAR_NORMAL };
        let known = self.supports.iter().position(|it| it.pair.axis.normal.dot(normal) > same);
        let support = known.map(|place| &self.supports[place]);
        let is_deeper = support.is_none_or(|support| separation < support.pair.axis.separation - self.tie);
        if !is_deeper && !support.is_some_and(|it| it.may_gain_from_parts(parts, separation, self.tie)) {
            return;
        }
        self.clipper.points.clear();
        self.clipper.add_any_contact(a, b, pair.axis, self.tolerance);
        let position = self.clipper.points.first().map_or(b.support(-normal), |point| point.position);
        let mut place = known.unwrap_or_else(|| {
            let flattest = (self.axes_b.transpose() * normal).abs().min_position();
            self.supports.push(Support::new(pair, position, self.axes_b.col(flattest), self.resolution));
            self.supports.len() - 1
        });
        let support = &mut self.supports[place];
        self.clipper.points.iter().for_each(|&point| support.add(pair.indices, point));
        if is_deeper {
            (support.pair, support.position) = (pair, position);
            while place > 0 && self.supports[place - 1].pair.axis.separation > separation {
                self.supports.swap(place - 1, place);
                place -= 1;
            }
        }
        if self.supports.len() > MAX_SUPPORTS {
            self.make_room();
        }
    }

    /// Drops the furthest support, and looks for no more normals as far as that. If all touch, it drops the most redundant.
    fn make_room(&mut self) {
        let separation = |support: &Support| support.pair.axis.separation;
        let furthest = separation(&self.supports[MAX_SUPPORTS]);
        self.far = self.far.fmin(furthest.fmax(self.touching));
        if furthest > self.touching {
            self.supports.pop();
        } else {
            keep_distinct(self.supports, MAX_SUPPORTS, self.tolerance.slop, |support| {
                (
                    support.pair.axis.normal,
                    ContactPoint { position: support.position, separation: separation(support) },
                )
            });
            self.supports.sort_by(|a, b| separation(a).total_cmp(&separation(b)));
        }
    }

    /// Offers the points of a pair to the support whose plane covers it.
    fn widen(&mut self, place: usize, indices: [u32; 2], parts @ [a, b]: [&ConvexPart; 2]) {
        let support = &mut self.supports[place];
        self.clipper.points.clear();
        if !(a.is_curved() || b.is_curved()) {
            self.clipper.add_overlap(a, b, support.pair.axis.normal, self.tolerance);
        } else if let Some(axis) = near::axis_of(parts, self.tolerance)
            && axis.separation <= self.tolerance.max_separation
        {
            // Curved surfaces share no outline, so the pair is judged at its own closest point.
            self.clipper.add_any_contact(a, b, axis, self.tolerance);
        }
        self.clipper.points.iter().for_each(|&point| support.add(indices, point));
    }
}

impl PairVisitor for Search<'_> {
    #[inline(always)]
    fn bounds(&self, pairs: &BoxPairs) -> Vec4 {
        let separation = pairs.separation() - self.skin;
        let reach =
            (pairs.size() * REACH + self.touching).fmax(Vec4::splat(self.near)).fmin(Vec4::splat(self.far));
        let limit = Vec4::splat(self.limit());
        let (mut open, mut widens) = (separation.cmplt(limit), BVec4A::FALSE);
        let is_reached = separation.cmplt(reach);
        for support in self.supports.iter() {
            let axis = support.pair.axis;
            let is_near = axis.separation <= self.near;
            if !(if is_near { open } else { open & is_reached }).any() {
                break;
            }
            let mut gap = pairs.gap_along(axis.normal);
            if let Some(own) = pairs.on_normal
                && let cosine = own.axis.dot(axis.normal)
                && cosine.abs() > SIMILAR_NORMAL
            {
                gap = gap.fmax(own.offset * 1f32.copysign(cosine) - own.radius);
            }
            let gap = gap - self.skin;
            let excess = (separation - axis.separation.fmax(0.0)).fmax(Vec4::ZERO);
            let is_covered = open & (gap + excess).cmpge(Vec4::splat(axis.separation - self.tie));
            let least = gap.fmax(separation);
            if is_near && is_covered.any() {
                widens |=
                    is_covered & least.cmplt(limit) & support.may_gain_from_boxes(pairs, least, self.tie);
            }
            open &= !is_covered;
        }
        Vec4::select(open & is_reached | widens, separation, Vec4::INFINITY)
    }

    fn limit(&self) -> f32 {
        self.tolerance.max_separation.next_up()
    }

    fn visit(&mut self, indices: [u32; 2], parts @ [a, b]: [&ConvexPart; 2]) {
        for (place, support) in self.supports.iter().enumerate() {
            let axis = support.pair.axis;
            let gap = a.gap_to(b, axis.normal);
            if gap >= axis.separation - self.tie {
                let is_near = axis.separation <= self.near && gap <= self.tolerance.max_separation;
                if is_near && support.may_gain_from_parts(parts, gap, self.tie) {
                    self.widen(place, indices, parts);
                }
                return;
            }
        }
        let size = a.aabb().half_extents().fmax(b.aabb().half_extents()).fmax_element();
        let reach = (size * REACH + self.touching).fmax(self.near).fmin(self.far.fmax(self.touching));
        if let Some(axis) = near::axis_of(parts, Tolerance { max_separation: reach, ..self.tolerance })
            && axis.separation <= reach.fmin(self.tolerance.max_separation)
        {
            let is_beside = |support: &Support| {
                let known = support.pair.axis;
                let excess = (axis.separation - known.separation.fmax(0.0)).fmax(0.0);
                known.normal.dot(axis.normal) <= SIMILAR_NORMAL
                    && a.gap_to(b, known.normal) + excess >= known.separation
            };
            if !self.supports.iter().any(is_beside) {
                self.add_normal(ClosestPair { indices, axis }, parts);
            }
        }
    }
}
