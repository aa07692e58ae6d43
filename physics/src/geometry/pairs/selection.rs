//! Choosing a bounded set of pairs of parts whose contacts stand for those of all pairs.
//!
//! The closest pair gives a first normal. Parts that lie as far apart along a known normal, or nearly along it, as its closest
//! pair do are kept apart by its contact, so they matter only if they widen its [`Support`]. That test needs no GJK, and holds for
//! whole boxes too. Any other pair adds a normal.

use std::ops::ControlFlow;

use glam::{BVec4A, Mat3A, Vec3A, Vec4};

use super::near::{self, ClosestPair, TIE_FRACTION};
use super::support::Support;
use super::{BoxPairs, PairVisitor, traverse};
use crate::base::tuning::SPECULATIVE_GAP;
use crate::geometry::clip::Clipper;
use crate::geometry::patch::keep_distinct;
use crate::geometry::{ContactPoint, ConvexPart, PlacedShape, SeparatingAxis, Tolerance};

/// Up to this many pairs are all taken, since choosing among them would cost more than it saves.
const MAX_UNSELECTED: usize = 48;
/// The most neighbours that are added for a curved part.
const MAX_NEIGHBOURS: usize = 16;
/// A pair adds a normal only if it is no further than the closest by this fraction of its larger box's half-extent. The
/// pairs within a fixed distance would grow with the square of the detail.
const REACH: f32 = 0.5;
/// Normals share a support when the cosine between them is above this (10°). Each pair that is chosen gets its own normal again.
const SAME_SUPPORT: f32 = 0.985;
/// The most normals that are followed at once.
const MAX_SUPPORTS: usize = 12;
/// A point must beat another by this fraction of a tie.
const GAIN_FRACTION: f32 = 0.1;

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
        let mut search = Search {
            supports: &mut self.supports,
            clipper: &mut self.clipper,
            axes_b: shapes[1].axes,
            tolerance,
            skin: near::skin(shapes),
            tie: TIE_FRACTION * tolerance.slop,
            gain: GAIN_FRACTION * TIE_FRACTION * tolerance.slop,
            near: closest.axis.separation.max(0.0) + spread,
            far: tolerance.max_separation.min(SPECULATIVE_GAP + spread),
        };
        let [a, b] = [0, 1].map(|side| shapes[side].part(closest.indices[side]));
        search.add_normal(closest, [&a, &b]);
        traverse(shapes, &mut search);
        if search.supports.iter_mut().fold(false, |any, it| it.align_with_outline(tolerance.slop) | any) {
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
            shapes[1 - side].visit(&part.aabb().loosened(max_separation.min(SPECULATIVE_GAP)), |other, _| {
                indices[1 - side] = other;
                if self.pairs.len() - start <= MAX_NEIGHBOURS {
                    self.pairs.push(indices);
                }
            });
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
    supports: &'a mut Vec<Support>,
    clipper: &'a mut Clipper,
    axes_b: Mat3A,
    tolerance: Tolerance,
    skin: f32,
    /// Separations that differ by less are equal (m).
    tie: f32,
    /// A point must beat another by this much (m).
    gain: f32,
    /// A pair of any size adds a normal up to the first separation, and none does beyond the second (m).
    near: f32,
    far: f32,
}

impl Search<'_> {
    /// Of a pair that no known normal accounts for.
    fn add_normal(&mut self, pair: ClosestPair, parts @ [a, b]: [&ConvexPart; 2]) {
        let SeparatingAxis { normal, separation } = pair.axis;
        let known =
            self.supports.iter().position(|support| support.pair.axis.normal.dot(normal) > SAME_SUPPORT);
        let support = known.map(|place| &self.supports[place]);
        let is_deeper = support.is_none_or(|support| separation < support.pair.axis.separation - self.tie);
        if !is_deeper
            && !support.is_some_and(|it| it.may_gain_from_parts(parts, separation + self.gain, f32::INFINITY))
        {
            return;
        }
        self.clipper.points.clear();
        self.clipper.add_any_contact(a, b, pair.axis, self.tolerance);
        let position = self.clipper.points.first().map_or(b.support(-normal), |point| point.position);
        let place = known.unwrap_or_else(|| {
            let flattest = (self.axes_b.transpose() * normal).abs().min_position();
            self.supports.push(Support::new(pair, position, self.axes_b.col(flattest)));
            self.supports.len() - 1
        });
        let support = &mut self.supports[place];
        if is_deeper {
            (support.pair, support.position) = (pair, position);
        }
        self.clipper.points.iter().for_each(|&point| support.add(pair.indices, point));
        if self.supports.len() > MAX_SUPPORTS {
            self.make_room();
        }
    }

    /// Drops the furthest support, and looks for no more normals as far as that. If all touch, it drops the most redundant.
    fn make_room(&mut self) {
        let separations = self.supports.iter().map(|support| support.pair.axis.separation).enumerate();
        let (place, furthest) = separations.max_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or_default();
        self.far = self.far.min(furthest.max(self.near + self.tolerance.slop));
        if furthest >= self.far {
            self.supports.swap_remove(place);
        } else {
            keep_distinct(self.supports, MAX_SUPPORTS * 3 / 4, self.tolerance.slop, |support| {
                let axis = support.pair.axis;
                (axis.normal, ContactPoint { position: support.position, separation: axis.separation })
            });
        }
    }

    /// Offers the points of a pair to the support whose normal accounts for it.
    fn widen(&mut self, place: usize, indices: [u32; 2], parts @ [a, b]: [&ConvexPart; 2]) {
        let support = &mut self.supports[place];
        let normal: Vec3A = support.pair.axis.normal;
        self.clipper.points.clear();
        if !(a.is_curved() || b.is_curved()) {
            self.clipper.add_overlap(a, b, normal, self.tolerance);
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
        let limit = Vec4::splat(self.limit());
        let mut open = separation.cmplt(limit);
        let mut widens = BVec4A::FALSE;
        for support in self.supports.iter() {
            if !open.any() {
                break;
            }
            let axis = support.pair.axis;
            let mut gap = pairs.gap_along(axis.normal);
            if let Some(near) = pairs.on_normal
                && let cosine = near.axis.dot(axis.normal)
                && cosine.abs() > SAME_SUPPORT
            {
                gap = gap.max(near.offset * 1f32.copysign(cosine) - near.radius);
            }
            let gap = gap - self.skin;
            let is_covered = open & gap.cmpge(Vec4::splat(axis.separation - self.tie));
            if is_covered.any() {
                let least = gap.max(separation);
                widens |= is_covered
                    & least.cmplt(limit)
                    & support.may_gain_from_boxes(pairs, least + self.gain, self.tie);
                open &= !is_covered;
            }
        }
        let reach = (pairs.size() * REACH + self.near).min(Vec4::splat(self.far));
        // Boxes that are too far apart to add a normal may still hold parts that widen a support.
        let mut unreached = open & separation.cmpgt(reach);
        open &= !unreached;
        for support in self.supports.iter() {
            if !unreached.any() {
                break;
            }
            widens |= unreached & support.may_gain_from_boxes(pairs, separation, self.tie);
            unreached &= !widens;
        }
        Vec4::select(open | widens, separation, Vec4::INFINITY)
    }

    fn limit(&self) -> f32 {
        self.tolerance.max_separation.next_up()
    }

    fn visit(&mut self, indices: [u32; 2], parts @ [a, b]: [&ConvexPart; 2]) {
        for (place, support) in self.supports.iter().enumerate() {
            let gap = a.gap_to(b, support.pair.axis.normal);
            if gap >= support.pair.axis.separation - self.tie {
                if gap <= self.tolerance.max_separation
                    && support.may_gain_from_parts(parts, gap + self.gain, self.tie)
                {
                    self.widen(place, indices, parts);
                }
                return;
            }
        }
        let size = a.aabb().half_extents().max(b.aabb().half_extents()).max_element();
        let reach = (size * REACH + self.near).min(self.far);
        if let Some(axis) = near::axis_of(parts, Tolerance { max_separation: reach, ..self.tolerance })
            && axis.separation <= reach
        {
            self.add_normal(ClosestPair { indices, axis }, parts);
        }
    }
}
