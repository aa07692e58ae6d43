//! Internal edges between the parts of one mesh or compound.
//!
//! Contacts are accepted deepest first, and faces before edges. A pair of parts that an accepted contact's plane
//! covers takes that contact's normal.

use glam::Vec3A;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::part_pair::{AcceptedPair, DEEP, PairKind, PartPair};
use crate::base::portable::Direction;
use crate::base::tuning::{SAME_NORMAL, SAME_ROLLING_NORMAL, SIMILAR_NORMAL};
use crate::geometry::axis::{self, FaceQuery};
use crate::geometry::convex::Triangle;
use crate::geometry::{ConvexPart, SeparatingAxis, SimplexCache, Tolerance};

/// Only this many of the deepest contacts can cover others, which keeps the cost linear in the parts.
const MAX_PLANES: usize = 32;

/// Sorts the pairs of parts of two shapes into patches, each with one normal.
#[derive(Debug, Default)]
pub(crate) struct PartFilter {
    pairs: Vec<PartPair>,
    accepted: Vec<AcceptedPair>,
    /// Accepted pairs past [`MAX_PLANES`], by the side and index of their curved part. They cover only pairs of that part.
    accepted_by_curved_part: FxHashMap<(usize, u32), SmallVec<[AcceptedPair; 2]>>,
    /// By patch.
    normals: Vec<Vec3A>,
    /// Indices of the pairs that [`Self::defer_covered`] tests against.
    covering: Vec<usize>,
    /// The pairs whose search went past the face of their triangle, each with its axis.
    pub searched: Vec<([u32; 2], Vec3A)>,
}

impl PartFilter {
    pub fn clear(&mut self) {
        self.pairs.clear();
        self.accepted.clear();
        self.accepted_by_curved_part.clear();
        self.normals.clear();
        self.searched.clear();
    }

    /// Adds two parts whose AABBs intersect. `parts` are the indices by which they will be asked for again.
    #[inline(always)]
    pub fn add(&mut self, parts: [u32; 2], [a, b]: [&ConvexPart; 2], start: Vec3A, tolerance: Tolerance) {
        let kind = |query: FaceQuery| if query.is_best { PairKind::Face } else { PairKind::Unsearched };
        let (axis, kind) = match (a, b) {
            (ConvexPart::Triangle(triangle), _) => {
                let query = axis::triangle_face(triangle, b, tolerance);
                (query.axis, kind(query))
            }
            (_, ConvexPart::Triangle(triangle)) => {
                let query = axis::triangle_face(triangle, a, tolerance);
                (query.axis.flipped(), kind(query))
            }
            _ => (axis::search(a, b, tolerance, &mut SimplexCache::default()), PairKind::Edge),
        };
        if axis.separation <= tolerance.max_separation {
            let is_deep = kind != PairKind::Unsearched && axis.separation < -DEEP * tolerance.slop;
            self.pairs.push(PartPair { parts, axis, start, kind, is_deep, patch: None });
        }
    }

    /// Decides the patch of every pair that was added.
    #[inline]
    pub fn assign_normals<'a>(
        &mut self,
        parts_of: impl Fn([u32; 2]) -> [ConvexPart<'a>; 2],
        tolerance: Tolerance,
    ) {
        if self.pairs.len() > 1 {
            self.search_uncovered(&parts_of, tolerance);
            if self.has_unlike_normals() {
                self.release_impaled(&parts_of, tolerance);
                self.release_pierced(&parts_of);
                self.defer_covered(&parts_of, tolerance);
            }
        }
        self.accept_deepest_first(&parts_of, tolerance);
        if self.is_sorted_by_patch() {
            self.pairs.sort_by_key(|pair| pair.patch);
        }
    }

    /// By patch.
    pub fn normals(&self) -> &[Vec3A] {
        &self.normals
    }

    #[inline]
    pub fn pairs_of(&self, patch: usize) -> impl Iterator<Item = &PartPair> {
        let start = |patch: usize| self.pairs.partition_point(|pair| pair.patch < Some(patch));
        let pairs =
            if self.is_sorted_by_patch() { &self.pairs[start(patch)..start(patch + 1)] } else { &self.pairs };
        pairs.iter().filter(move |pair| pair.patch == Some(patch))
    }

    /// It is `false` only if all the axes that are known are [similar](SIMILAR_NORMAL), as they mostly are on open ground.
    #[inline]
    fn has_unlike_normals(&self) -> bool {
        let mut normals =
            self.pairs.iter().filter(|pair| pair.kind != PairKind::Unsearched).map(|pair| pair.axis.normal);
        // By cos 2θ = 2 cos² θ − 1.
        normals.next().is_some_and(|first| {
            normals.any(|normal| normal.dot(first) <= (0.5 + 0.5 * SIMILAR_NORMAL).sqrt())
        })
    }

    /// With few patches, scanning all the pairs for each is faster.
    fn is_sorted_by_patch(&self) -> bool {
        self.normals.len() > MAX_PLANES
    }

    /// Searches for the axes that are still unknown, except where the deepest face contact covers the pair.
    fn search_uncovered<'a>(
        &mut self,
        parts_of: impl Fn([u32; 2]) -> [ConvexPart<'a>; 2],
        tolerance: Tolerance,
    ) {
        let faces = self.pairs.iter().filter(|pair| pair.kind == PairKind::Face);
        let deepest = faces.min_by(|a, b| a.axis.separation.total_cmp(&b.axis.separation));
        let deepest = deepest.map(|pair| AcceptedPair::new(pair, &parts_of(pair.parts), 0));
        self.pairs.retain_mut(|pair| {
            if pair.kind != PairKind::Unsearched {
                return true;
            }
            let parts = parts_of(pair.parts);
            let covered =
                deepest.as_ref().is_some_and(|deepest| deepest.covers(pair, &parts, tolerance.slop));
            covered || pair.search(&parts, tolerance, &mut self.searched)
        });
    }

    /// A thin shape that has pierced a mesh at an internal edge is pushed sideways by each triangle, into the other.
    /// This gives both the normal of their face, so that it comes out.
    fn release_impaled<'a>(
        &mut self,
        parts_of: impl Fn([u32; 2]) -> [ConvexPart<'a>; 2],
        tolerance: Tolerance,
    ) {
        let is_candidate =
            |pair: &PartPair| pair.kind == PairKind::Edge && pair.axis.separation < -tolerance.slop;
        let candidates = self.pairs.iter().enumerate().filter(|(_, pair)| is_candidate(pair));
        let candidates: SmallVec<[usize; MAX_PLANES]> = candidates.map(|it| it.0).take(MAX_PLANES).collect();
        for (place, &first) in candidates.iter().enumerate() {
            for &second in &candidates[..place] {
                let [x, y] = [first, second].map(|index| &self.pairs[index]);
                if x.parts[1] == y.parts[1]
                    && x.axis.normal.dot(y.axis.normal) < 0.0
                    && let [ConvexPart::Triangle(one), shape] = parts_of(x.parts)
                    && let [ConvexPart::Triangle(other), _] = parts_of(y.parts)
                    && !matches!(shape, ConvexPart::Triangle(_))
                    && are_flush(&one, &other)
                {
                    for (index, triangle) in [(first, &one), (second, &other)] {
                        let pair = &mut self.pairs[index];
                        pair.axis = axis::triangle_face(triangle, &shape, tolerance).axis;
                        (pair.kind, pair.is_deep) = (PairKind::Face, true);
                    }
                }
            }
        }
    }

    /// A triangle of B that has pierced a thin part is pushed on through it, while its neighbour is held on the near
    /// side. This gives it the neighbour's normal.
    fn release_pierced<'a>(&mut self, parts_of: impl Fn([u32; 2]) -> [ConvexPart<'a>; 2]) {
        for index in 0..self.pairs.len().min(MAX_PLANES) {
            let pair = &self.pairs[index];
            let opposes = |other: &&PartPair| {
                other.axis.normal.dot(pair.axis.normal) < -SIMILAR_NORMAL
                    && other.parts[0] == pair.parts[0]
                    && other.kind != PairKind::Unsearched
                    && other.axis.separation > pair.axis.separation
            };
            if pair.kind == PairKind::Edge
                && pair.axis.separation < 0.0
                && let [wall, part @ ConvexPart::Triangle(one)] = parts_of(pair.parts)
                && !matches!(wall, ConvexPart::Triangle(_))
                && let Some(other) = self.pairs.iter().filter(opposes).find(
                    |other| matches!(parts_of(other.parts)[1], ConvexPart::Triangle(other) if are_flush(&one, &other)),
                )
            {
                let normal = other.axis.normal;
                let separation = normal.dot(part.support(-normal) - wall.support(normal));
                let pair = &mut self.pairs[index];
                (pair.axis, pair.kind, pair.is_deep) = (SeparatingAxis { normal, separation }, PairKind::Face, true);
            }
        }
    }

    /// Moves to the back the penetrating pairs that a contact in another direction covers. A sliding shape can
    /// penetrate the flush side of the next part more than the floor, and that side would be accepted first.
    fn defer_covered<'a>(
        &mut self,
        parts_of: impl Fn([u32; 2]) -> [ConvexPart<'a>; 2],
        tolerance: Tolerance,
    ) {
        let Self { pairs, covering, searched, .. } = self;
        covering.clear();
        for (index, pair) in pairs.iter().enumerate().filter(|(_, pair)| pair.kind != PairKind::Unsearched) {
            // Past the limit, one for each direction is enough.
            let is_similar = |&other: &usize| pairs[other].axis.normal.dot(pair.axis.normal) > SIMILAR_NORMAL;
            if covering.len() < MAX_PLANES || !covering.iter().any(is_similar) {
                covering.push(index);
            }
        }
        // Two pairs may cover each other. The one that is covered as a whole is then the ghost.
        let count = pairs.len();
        for (is_whole, index) in
            [true, false].into_iter().flat_map(|is_whole| (0..count).map(move |index| (is_whole, index)))
        {
            let covers = |cover: &AcceptedPair, pair: &PartPair| match is_whole {
                true => cover.covers(pair, &parts_of(pair.parts), tolerance.slop),
                false => cover.covers_feature(pair, &parts_of(pair.parts), tolerance.slop),
            };
            let pair = &pairs[index];
            let normal = pair.axis.normal;
            if matches!(pair.kind, PairKind::Unsearched | PairKind::Covered) || pair.axis.separation >= 0.0 {
                continue;
            }
            let Some(cover) = covering
                .iter()
                .map(|&other| &pairs[other])
                .filter(|other| {
                    other.kind != PairKind::Covered && other.axis.normal.dot(normal) < SIMILAR_NORMAL
                })
                .map(|other| AcceptedPair::new(other, &parts_of(other.parts), 0))
                .find(|cover| covers(cover, pair))
            else {
                continue;
            };
            pairs[index].kind = PairKind::Covered;

            // It may have stood for a whole floor, whose plane still holds if a part of that is not covered.
            let is_on_plane = |other: &PartPair| {
                other.kind != PairKind::Covered && other.axis.normal.dot(normal) > SIMILAR_NORMAL
            };
            if covering.contains(&index) && !covering.iter().any(|&other| is_on_plane(&pairs[other])) {
                let successor = pairs.iter_mut().position(|other| {
                    let mut found = *other;
                    let holds = is_on_plane(other)
                        && !covers(&cover, other)
                        && (other.kind != PairKind::Unsearched
                            || found.search(&parts_of(other.parts), tolerance, searched))
                        && is_on_plane(&found);
                    if holds {
                        *other = found;
                    }
                    holds
                });
                covering.extend(successor);
            }
        }
    }

    fn accept_deepest_first<'a>(
        &mut self,
        parts_of: impl Fn([u32; 2]) -> [ConvexPart<'a>; 2],
        tolerance: Tolerance,
    ) {
        let Self { pairs, accepted, accepted_by_curved_part, normals, searched, .. } = self;
        let rank = |pair: &PartPair| match pair.kind {
            PairKind::Face => pair.axis.separation - tolerance.slop,
            PairKind::Edge => pair.axis.separation,
            PairKind::Unsearched | PairKind::Covered => f32::MAX,
        };
        pairs.sort_unstable_by(|a, b| rank(a).total_cmp(&rank(b)).then(a.parts.cmp(&b.parts)));
        for pair in pairs {
            let parts = parts_of(pair.parts);
            let curved = (0..2).find(|&side| parts[side].is_curved()).map(|side| (side, pair.parts[side]));
            let own = curved
                .and_then(|part| accepted_by_curved_part.get(&part))
                .map_or(&[][..], SmallVec::as_slice);
            let candidates = || accepted.iter().chain(own.iter().take(MAX_PLANES));
            let whole = candidates().find(|other| other.covers(pair, &parts, tolerance.slop));
            let cover = whole
                .or_else(|| candidates().find(|other| other.covers_feature(pair, &parts, tolerance.slop)));
            let cover = cover.filter(|cover| whole.is_some() || !pair.find_face(cover, &parts, tolerance));
            if let Some(patch) = cover.map(|cover| cover.patch) {
                let is_rising = whole.is_none();
                if is_rising && accepted.len() < MAX_PLANES {
                    accepted.push(AcceptedPair::new(pair, &parts, patch).into_ghost());
                }
                // A flat face may still rest on the covered part. A sphere touches a plane at only one point.
                let has_sphere = parts.iter().any(|part| matches!(part, ConvexPart::Sphere(_)));
                pair.kind = PairKind::Covered;
                pair.patch = if has_sphere || is_rising { None } else { Some(patch) };
            } else if pair.kind != PairKind::Unsearched || pair.search(&parts, tolerance, searched) {
                let normal = pair.axis.normal;
                let same = if curved.is_some() { SAME_ROLLING_NORMAL } else { SAME_NORMAL };
                let patch = normals.iter().position(|other| other.dot(normal) > same).unwrap_or_else(|| {
                    normals.push(normal);
                    normals.len() - 1
                });
                if accepted.len() < MAX_PLANES {
                    accepted.push(AcceptedPair::new(pair, &parts, patch));
                } else if let Some(part) = curved {
                    accepted_by_curved_part
                        .entry(part)
                        .or_default()
                        .push(AcceptedPair::new(pair, &parts, patch));
                }
                pair.patch = Some(patch);
            }
        }
    }
}

/// Whether two triangles share an edge, and one continues the plane of the other beyond it.
fn are_flush(one: &Triangle, other: &Triangle) -> bool {
    let mut shared = one.corners.iter().filter(|corner| other.corners.contains(corner));
    let (Some(&from), Some(&to)) = (shared.next(), shared.next()) else { return false };
    let side = |it: &Triangle| {
        (to - from).crossed(it.corners.iter().map(|&corner| corner - from).sum()).normalize_or_zero()
    };
    side(one).dot(side(other)) < -SIMILAR_NORMAL
}
