//! The pairs of parts within a distance, and the closest pair.

use std::ops::{ControlFlow, Range};

use glam::Vec4;

use super::{BoxPairs, PairVisitor, traverse};
use crate::base::portable::MinMax;
use crate::geometry::shape::pair_skin;
use crate::geometry::{ConvexPart, PlacedShape, SeparatingAxis, SimplexCache, Tolerance, axis, triangles};

/// Separations that differ by less than this fraction of the slop are equal. Without it, rounding would send a search
/// through every pair of two flat faces.
pub(super) const TIE_FRACTION: f32 = 0.02;
/// Two triangles are tangled when they are closer than this fraction of their skin, and rounding may decide their sides.
const TANGLED_FRACTION: f32 = 0.25;

/// The distance at which their parts touch (m).
pub(crate) fn skin([a, b]: &[PlacedShape; 2]) -> f32 {
    pair_skin(a.geometry.skin(), b.geometry.skin())
}

/// Gives `each` the pairs of parts that may be within `max_separation`, until it breaks.
pub(crate) fn visit(
    shapes @ [a, b]: &[PlacedShape; 2],
    max_separation: f32,
    mut each: impl FnMut([u32; 2], [&ConvexPart; 2]) -> ControlFlow<()>,
) -> ControlFlow<()> {
    if b.geometry.is_convex() {
        // One AABB is queried far faster.
        let (part, mut flow) = (b.part(0), ControlFlow::Continue(()));
        let region = part.aabb().loosened(max_separation);
        a.geometry.visit_part_indices(&region.translated(-a.origin), |index| {
            if flow.is_continue()
                && let other = a.part(index)
                && other.aabb().intersects(&region)
            {
                flow = each([index, 0], [&other, &part]);
            }
        });
        return flow;
    }
    let mut within = Within { margin: max_separation + skin(shapes), flow: ControlFlow::Continue(()), each };
    traverse(shapes, &mut within);
    within.flow
}

struct Within<F> {
    margin: f32,
    flow: ControlFlow<()>,
    each: F,
}

impl<F: FnMut([u32; 2], [&ConvexPart; 2]) -> ControlFlow<()>> PairVisitor for Within<F> {
    #[inline(always)]
    fn bounds(&self, pairs: &BoxPairs) -> Vec4 {
        pairs.separation()
    }

    fn limit(&self) -> f32 {
        if self.flow.is_continue() { self.margin.next_up() } else { f32::NEG_INFINITY }
    }

    fn visit(&mut self, indices: [u32; 2], parts: [&ConvexPart; 2]) {
        self.flow = (self.each)(indices, parts);
    }
}

/// A part of each shape, and their axis of minimum penetration.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ClosestPair {
    pub indices: [u32; 2],
    pub axis: SeparatingAxis,
}

/// Two triangles that cross, or nearly do. Alone they do not tell which way the meshes come apart.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Tangled(pub [u32; 2]);

/// The pair with the least separation, if that is within the tolerance's maximum.
pub(crate) fn closest(
    shapes: &[PlacedShape; 2],
    tolerance: Tolerance,
) -> Result<Option<ClosestPair>, Tangled> {
    let skin = skin(shapes);
    let mut search = Closest { tolerance, skin, limit: tolerance.max_separation.next_up(), found: Ok(None) };
    traverse(shapes, &mut search);
    search.found
}

/// A lower bound on the distance of two shapes that are not both meshes, if that is over the start of the `range`. It is at
/// most its end (m).
pub(crate) fn clearance(shapes: &[PlacedShape; 2], range: Range<f32>) -> Option<f32> {
    let mut search = Clearance(range);
    traverse(shapes, &mut search);
    (!search.0.is_empty()).then_some(search.0.end)
}

/// The end of the range is the least separation so far.
struct Clearance(Range<f32>);

impl PairVisitor for Clearance {
    #[inline(always)]
    fn bounds(&self, pairs: &BoxPairs) -> Vec4 {
        pairs.separation()
    }

    fn limit(&self) -> f32 {
        if self.0.is_empty() { f32::NEG_INFINITY } else { self.0.end }
    }

    fn visit(&mut self, _: [u32; 2], [a, b]: [&ConvexPart; 2]) {
        let axis = axis::search(a, b, Tolerance::within(self.0.end), &mut SimplexCache::default());
        self.0.end = self.0.end.fmin(axis.separation);
    }
}

/// The pair with the least [exact](axis::exact) separation, if that is at most `max_separation`.
pub(crate) fn nearest(shapes: &[PlacedShape; 2], max_separation: f32) -> Option<ClosestPair> {
    let mut search = Nearest { limit: max_separation, found: None };
    traverse(shapes, &mut search);
    search.found
}

struct Nearest {
    limit: f32,
    found: Option<ClosestPair>,
}

impl PairVisitor for Nearest {
    fn bounds(&self, pairs: &BoxPairs) -> Vec4 {
        pairs.separation()
    }

    fn limit(&self) -> f32 {
        self.limit.next_up()
    }

    fn visit(&mut self, indices: [u32; 2], [a, b]: [&ConvexPart; 2]) {
        if let Some(axis) = axis::exact(a, b, self.limit) {
            (self.found, self.limit) = (Some(ClosestPair { indices, axis }), axis.separation.next_down());
        }
    }
}

/// Whether two meshes cross.
pub(crate) fn is_tangled(shapes: &[PlacedShape; 2]) -> bool {
    closest(shapes, Tolerance::within((TANGLED_FRACTION - 1.0) * skin(shapes))).is_err()
}

/// The best axis of two parts, or any that separates them by more than the tolerance's maximum. `None` if they are tangled.
#[inline]
pub(super) fn axis_of([a, b]: [&ConvexPart; 2], tolerance: Tolerance) -> Option<SeparatingAxis> {
    let (ConvexPart::Triangle(first), ConvexPart::Triangle(second)) = (a, b) else {
        return Some(axis::search(a, b, tolerance, &mut SimplexCache::default()));
    };
    let skin = a.skin(b);
    let axis =
        triangles::distance(first, second, (tolerance.max_separation + skin).fmax(TANGLED_FRACTION * skin))?;
    (axis.separation > TANGLED_FRACTION * skin)
        .then_some(SeparatingAxis { separation: axis.separation - skin, ..axis })
}

struct Closest {
    tolerance: Tolerance,
    skin: f32,
    /// The separation to beat (m).
    limit: f32,
    found: Result<Option<ClosestPair>, Tangled>,
}

impl PairVisitor for Closest {
    #[inline(always)]
    fn bounds(&self, pairs: &BoxPairs) -> Vec4 {
        let separation = pairs.separation();
        match self.found {
            Ok(Some(best)) => separation.fmax(pairs.gap_along(best.axis.normal)) - self.skin,
            _ => separation - self.skin,
        }
    }

    fn limit(&self) -> f32 {
        self.limit
    }

    fn visit(&mut self, indices: [u32; 2], parts @ [a, b]: [&ConvexPart; 2]) {
        if self.found.is_ok_and(|best| best.is_some_and(|best| a.gap_to(b, best.axis.normal) >= self.limit)) {
            return;
        }
        match axis_of(parts, Tolerance { max_separation: self.limit, ..self.tolerance }) {
            None => (self.found, self.limit) = (Err(Tangled(indices)), f32::NEG_INFINITY),
            Some(axis) if axis.separation < self.limit => {
                self.found = Ok(Some(ClosestPair { indices, axis }));
                let tie = TIE_FRACTION * self.tolerance.slop;
                // A tie must not hide a pair that crosses.
                self.limit = axis.separation
                    - if self.skin > 0.0 { tie.fmin(TANGLED_FRACTION * self.skin) } else { tie };
            }
            Some(_) => (),
        }
    }
}
