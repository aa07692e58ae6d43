//! One pair of the [parts](super::parts) of two shapes, and whether the plane of another covers it.

use glam::Vec3A;

use super::{BURIED_FRACTION, ContactPlane};
use crate::geometry::{ConvexPart, SeparatingAxis, SimplexCache, Tolerance, axis};

/// A penetration of this many slops is never hidden, since CCD relies on the manifolds to show it.
pub(super) const DEEP: f32 = 5.0;

/// A part of A and a part of B that may be in contact.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PartPair {
    pub parts: [u32; 2],
    pub(super) axis: SeparatingAxis,
    /// Where its search starts, unless that is zero.
    pub(super) start: Vec3A,
    pub(super) kind: PairKind,
    /// Whether the parts penetrate by more than [`DEEP`] in every direction.
    pub(super) is_deep: bool,
    /// The patch that takes its points.
    pub(super) patch: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum PairKind {
    /// One part is a triangle, and the deepest point of the other is over its face.
    Face,
    /// Its axis is that of minimum penetration, and may be an edge's.
    Edge,
    /// Its axis is a triangle's normal, and the full search has not been made.
    Unsearched,
    /// An accepted pair covers it.
    Covered,
}

/// A contact whose normal has been accepted.
#[derive(Debug)]
pub(super) struct AcceptedPair {
    parts: [u32; 2],
    /// On A's part and on B's.
    planes: [ContactPlane; 2],
    pub(super) patch: usize,
    /// Whether it is itself an internal edge. It then covers only the features behind that edge.
    is_ghost: bool,
}

impl AcceptedPair {
    #[inline]
    pub(super) fn new(pair: &PartPair, [a, b]: &[ConvexPart; 2], patch: usize) -> Self {
        let on_a = ContactPlane::supporting(a, pair.axis.normal);
        let on_b =
            ContactPlane { normal: -on_a.normal, offset: -(on_a.offset + pair.axis.separation + a.skin(b)) };
        Self { parts: pair.parts, planes: [on_a, on_b], patch, is_ghost: false }
    }

    pub(super) fn into_ghost(self) -> Self {
        Self { is_ghost: true, ..self }
    }

    /// Whether each part of `pair` is covered by the plane on its own side.
    #[inline]
    pub(super) fn covers(&self, pair: &PartPair, parts: &[ConvexPart; 2], slop: f32) -> bool {
        let tolerance = if pair.kind == PairKind::Face { BURIED_FRACTION * slop } else { slop };
        // A curved part touches at a point or line of its own, so no other part's plane can stand for it.
        let covers_side = |side: usize| {
            pair.parts[side] == self.parts[side]
                || !parts[side].is_curved() && self.planes[side].covers(&parts[side], tolerance)
        };
        !self.is_ghost && covers_side(0) && covers_side(1)
    }

    /// Whether `pair` shares one part with it, and the nearest feature of its other part is covered.
    #[inline]
    pub(super) fn covers_feature(&self, pair: &PartPair, parts: &[ConvexPart; 2], slop: f32) -> bool {
        let covers_side = |side: usize, normal: Vec3A| {
            pair.parts[1 - side] == self.parts[1 - side]
                && self.planes[side].covers_feature(&parts[side], normal, parts[1 - side].is_curved(), slop)
        };
        matches!(pair.kind, PairKind::Edge | PairKind::Covered)
            && !pair.is_deep
            && (covers_side(0, pair.axis.normal) || covers_side(1, -pair.axis.normal))
    }
}

impl PartPair {
    /// Its separation along its patch's normal, or an upper bound if it is deep. `None` if that normal was taken from a
    /// pair that covers it, and it may not touch along that (m).
    #[inline]
    pub fn own_separation(&self) -> Option<f32> {
        (self.kind != PairKind::Covered || self.is_deep).then_some(self.axis.separation)
    }

    /// GJK finds a local minimum of a penetration, which may be on the buried side of a part. This searches again from
    /// the normal of `cover`, and returns whether that finds a feature which is not covered.
    pub(super) fn find_face(
        &mut self,
        cover: &AcceptedPair,
        parts @ [a, b]: &[ConvexPart; 2],
        tolerance: Tolerance,
    ) -> bool {
        if self.axis.separation >= 0.0 {
            return false;
        }
        let exact = Tolerance { slop: 0.0, ..tolerance };
        let axis = axis::search(
            a,
            b,
            if axis::uses_sat(a, b) { exact } else { tolerance },
            &mut SimplexCache::along(cover.planes[0].normal),
        );
        if axis.separation > self.axis.separation {
            self.axis = axis;
            self.kind = PairKind::Edge;
        }
        !cover.covers_feature(self, parts, tolerance.slop)
    }

    /// Finds the axis of minimum penetration. Returns whether the parts are near enough for a contact.
    pub(super) fn search(
        &mut self,
        [a, b]: &[ConvexPart; 2],
        tolerance: Tolerance,
        searched: &mut Vec<([u32; 2], Vec3A)>,
    ) -> bool {
        let cache = &mut SimplexCache::along(self.start);
        self.kind = PairKind::Edge;
        self.axis = match a {
            ConvexPart::Triangle(triangle) => axis::triangle_edges(triangle, b, self.axis, tolerance, cache),
            _ => axis::search(a, b, tolerance, cache),
        };
        self.is_deep = self.axis.separation < -DEEP * tolerance.slop;
        searched.push((self.parts, self.axis.normal));
        self.axis.separation <= tolerance.max_separation
    }
}
