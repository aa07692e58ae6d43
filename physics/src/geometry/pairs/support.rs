//! The few contact points that can carry a body on one normal.
//!
//! Plot the separation of each point over the contact plane. A rigid motion changes it by a linear function, so only
//! the vertices of the lower convex hull of that plot can ever be the first to touch. A [`Support`] samples this hull: it
//! keeps the deepest point, and the one that lands first when the body tips each of eight ways by each of a few angles.

use std::f32::consts::FRAC_1_SQRT_2;

use glam::{BVec4A, Vec3A, Vec4};

use super::BoxPairs;
use super::near::ClosestPair;
use crate::base::portable::{Direction, MinMax};
use crate::geometry::{ContactPoint, ConvexPart};

/// The first finds the outline of what touches, and the last what a tumbling body lands on within a step (rad).
const TILTS: [f32; 4] = [3e-4, 2e-3, 0.015, 0.12];
/// An outline is found to this fraction of the smaller shape's size, which bounds the cost of very fine detail.
pub(super) const RESOLUTION: f32 = 0.015;
/// An outline that is this many times as long as it is wide can slip between the eight directions.
const THIN: f32 = 4.0;

#[derive(Clone, Copy, Debug)]
struct Extreme {
    indices: [u32; 2],
    point: ContactPoint,
}

#[derive(Clone, Debug)]
pub(super) struct Support {
    /// The deepest pair that has this normal as its own.
    pub pair: ClosestPair,
    /// A point of that pair.
    pub position: Vec3A,
    /// In the contact plane, 45° apart.
    tangents: [Vec3A; 4],
    /// A point must reach this much further than another to be worth a search (m).
    resolution: f32,
    deepest: Option<Extreme>,
    /// By tilt, then along and against each tangent: the least separation of a point after tipping that way (m).
    scores: [[Vec4; 2]; TILTS.len()],
    extremes: [[[Option<Extreme>; 4]; 2]; TILTS.len()],
}

impl Support {
    /// `along` is a direction that the outline is likely to follow.
    pub fn new(pair: ClosestPair, position: Vec3A, along: Vec3A, resolution: f32) -> Self {
        let normal = pair.axis.normal;
        let u =
            along.reject_from_normalized(normal).try_normalize().unwrap_or(normal.any_orthonormal_vector());
        let v = normal.crossed(u);
        Self {
            pair,
            position,
            tangents: [u, (u + v) * FRAC_1_SQRT_2, v, (v - u) * FRAC_1_SQRT_2],
            resolution,
            deepest: None,
            scores: [[Vec4::INFINITY; 2]; TILTS.len()],
            extremes: Default::default(),
        }
    }

    pub fn add(&mut self, indices: [u32; 2], point: ContactPoint) {
        let extreme = Some(Extreme { indices, point });
        if point.separation < self.least_separation() {
            self.deepest = extreme;
        }
        let extents = Vec4::from(self.tangents.map(|tangent| tangent.dot(point.position)));
        for ((tilt, scores), extremes) in TILTS.into_iter().zip(&mut self.scores).zip(&mut self.extremes) {
            for (way, extents) in [extents, -extents].into_iter().enumerate() {
                let score = point.separation - extents * tilt;
                let is_better = score.cmplt(scores[way]).bitmask();
                scores[way] = scores[way].fmin(score);
                (0..4)
                    .filter(|lane| is_better >> lane & 1 != 0)
                    .for_each(|lane| extremes[way][lane] = extreme);
            }
        }
    }

    /// Which pairs of boxes may hold a better point, if none has a separation below `gap`. Lengths within `tie` are equal.
    #[inline(always)]
    pub fn may_gain_from_boxes(&self, pairs: &BoxPairs, gap: Vec4, tie: f32) -> BVec4A {
        let (mut overlaps, mut gains) = (BVec4A::TRUE, gap.cmplt(Vec4::splat(self.least_separation() - tie)));
        for (lane, &tangent) in self.tangents.iter().enumerate() {
            let ([low_a, high_a], [low_b, high_b]) = (pairs.span(0, tangent), pairs.span(1, tangent));
            let (low, high) = (low_a.fmax(low_b) + self.resolution, high_a.fmin(high_b) - self.resolution);
            overlaps &= low.cmple(high + (2.0 * self.resolution + tie));
            for (tilt, [along, against]) in TILTS.into_iter().zip(&self.scores) {
                gains |= (gap - high * tilt).cmplt(Vec4::splat(along[lane]))
                    | (gap + low * tilt).cmplt(Vec4::splat(against[lane]));
            }
        }
        overlaps & gains
    }

    /// The same for two parts, wherever they lie.
    #[inline]
    pub fn may_gain_from_parts(&self, [a, b]: [&ConvexPart; 2], gap: f32, tie: f32) -> bool {
        let (mut low, mut high) = (Vec4::ZERO, Vec4::ZERO);
        for (lane, &tangent) in self.tangents.iter().enumerate() {
            let ([low_a, high_a], [low_b, high_b]) = (a.span(tangent), b.span(tangent));
            (low[lane], high[lane]) =
                (low_a.fmax(low_b) + self.resolution, high_a.fmin(high_b) - self.resolution);
        }
        let gains = |(tilt, [along, against]): (f32, &[Vec4; 2])| {
            ((gap - high * tilt).cmplt(*along) | (gap + low * tilt).cmplt(*against)).any()
        };
        gap < self.least_separation() - tie || TILTS.into_iter().zip(&self.scores).any(gains)
    }

    /// Turns the tangents to follow an outline that is long and thin, so that another search finds its width. Returns
    /// whether it did.
    pub fn align_with_outline(&mut self) -> bool {
        let [.., [along, against]] = self.extremes;
        let chords = along
            .into_iter()
            .zip(against)
            .filter_map(|(to, from)| Some(to?.point.position - from?.point.position));
        let longest = chords.clone().max_by(|a, b| a.length_squared().total_cmp(&b.length_squared()));
        let (direction, length) = longest.unwrap_or_default().normalize_and_length();
        let width = chords.map(|chord| chord.crossed(direction).length()).fold(self.resolution, f32::fmax);
        let is_aligned =
            self.tangents.iter().any(|tangent| tangent.dot(direction).abs() * length < self.resolution);
        if length < THIN * width || is_aligned {
            return false;
        }
        let old = std::mem::replace(self, Self::new(self.pair, self.position, direction, self.resolution));
        old.kept().for_each(|Extreme { indices, point }| self.add(indices, point));
        true
    }

    /// The pairs of parts that its points came from, with repeats.
    pub fn pairs(&self) -> impl Iterator<Item = [u32; 2]> {
        self.kept().map(|extreme| extreme.indices).chain([self.pair.indices])
    }

    fn kept(&self) -> impl Iterator<Item = Extreme> {
        self.extremes.as_flattened().as_flattened().iter().chain([&self.deepest]).flatten().copied()
    }

    #[inline]
    fn least_separation(&self) -> f32 {
        self.deepest.map_or(f32::INFINITY, |deepest| deepest.point.separation)
    }
}
