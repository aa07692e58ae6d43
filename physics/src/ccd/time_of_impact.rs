//! The time of impact of two shapes, over all their pairs of convex parts.

use glam::{Mat3A, Vec3A};

use super::part_pairs;
use crate::base::math::{Pose, rotation_by};
use crate::base::portable::{Direction, MinMax};
use crate::bodies::{Body, ShapePair};
use crate::contacts::TriangleCache;
use crate::geometry::advance::{Advancement, InitialContact, PartHit, SAMPLING_ITERATION};
use crate::geometry::convex::Sphere;
use crate::geometry::{ConvexPart, SimplexCache, Tolerance, axis};

/// The radius of a part's core, as a fraction of its body's inner radius.
const CORE_FRACTION: f32 = 0.25;
/// A flat mesh has a tiny core in this many of its triangles.
const SHEET_CORES: u32 = 8;

/// A motion of B's centre of mass in A's space, at constant linear and angular velocity.
#[derive(Clone, Copy, Debug)]
pub(super) struct Segment {
    pub start: Pose,
    pub translation: Vec3A,
    /// As a rotation vector.
    pub rotation: Vec3A,
}

/// The most that a translation and a rotation of `b` bring any point of it closer along `normal` (m).
#[inline]
pub(super) fn closing_bound([translation, rotation]: [Vec3A; 2], b: &Body, normal: Vec3A) -> f32 {
    // Rotation about the normal brings nothing closer.
    (-translation.dot(normal)).fmax(0.0) + rotation.crossed(normal).length() * b.angular_bound
}

/// A part of B at both ends of a [`Segment`], which bounds its separation from a plane in between.
pub(super) struct SweptPart<'a> {
    start: ConvexPart<'a>,
    end: ConvexPart<'a>,
    /// The most that the arc of any of its points leaves the chord (m).
    sagitta: f32,
}

impl<'a> SweptPart<'a> {
    /// `angular_motion` is the furthest that the rotation moves any point of it (m).
    #[inline]
    pub fn new(part: &ConvexPart<'a>, segment: &Segment, angular_motion: f32) -> Self {
        let end = match angular_motion > 0.0 {
            true => part.transformed(&Mat3A::from_quat(rotation_by(segment.rotation)), segment.translation),
            false => part.translated(segment.translation),
        };
        Self { start: *part, end, sagitta: 0.125 * angular_motion * segment.rotation.length() }
    }

    /// Whether its separation from `other` along `normal` stays above `least` (m).
    #[inline]
    pub fn stays_beyond(&self, other: &ConvexPart, normal: Vec3A, least: f32) -> bool {
        let plane = other.extent(normal) + other.skin(&self.start) + least + self.sagitta;
        -self.end.extent(-normal) > plane && -self.start.extent(-normal) > plane
    }
}

/// What counts as an impact. The first three fields are those of an [`Advancement`].
#[derive(Clone, Copy, Debug)]
pub(super) struct ImpactRule {
    pub initial_contact: InitialContact,
    pub depth: f32,
    pub angular_tolerance: f32,
    /// Whether the core of each part is swept too.
    pub sweeps_cores: bool,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Impact {
    /// Of the segment.
    pub fraction: f32,
    /// From A to B, in A's axes.
    pub normal: Vec3A,
    /// From B's centre of mass, in A's axes.
    pub point: Vec3A,
    /// How far B must move along the normal to be no deeper than it was before (m).
    pub overshoot: f32,
    /// Whether it is the core of a part that hit. The part itself has then pierced A, or been pressed into it.
    pub is_of_core: bool,
    /// The numbers of the two parts.
    pub parts: [u32; 2],
    /// Their separation at the start of the segment, or 0 if that is positive (m).
    pub initial_separation: f32,
}

/// The first impact for which `counts` holds. That is given the two parts as at the start, and the normal. The
/// impact of a core always counts. `is_solid` is the last test, for both.
pub(super) fn first_impact(
    [a, b]: [&Body; 2],
    segment: &Segment,
    rule: ImpactRule,
    triangles: Option<&mut TriangleCache>,
    counts: impl Fn([&ConvexPart; 2], Vec3A) -> bool,
    is_solid: impl Fn(&Impact) -> bool,
) -> Option<Impact> {
    let sweep = PartSweep::new(segment, segment.rotation.length() * b.angular_bound, rule);
    let mut first: Option<Impact> = None;
    let pair = &ShapePair::solids([a, b]);
    let triangles = triangles.map(|cache| (cache, rule.depth - sweep.advancement.tolerance));
    part_pairs::visit(([a, b], pair), segment, triangles, |indices, part_a, part_b| {
        let limit = first.map_or(1.0, |impact| impact.fraction);
        if !pair.meet(indices) {
            return limit;
        }
        let (impact, may_pierce, initial_separation) = sweep.impact(part_a, part_b, limit);
        let counted = impact.filter(|impact| counts([part_a, part_b], impact.normal));
        let may_pierce = may_pierce || impact.is_some() && counted.is_none();
        let mut impact = counted;
        if may_pierce && rule.sweeps_cores && !matches!(part_b, ConvexPart::Triangle(_)) {
            let limit = impact.map_or(limit, |impact| impact.fraction);
            impact = sweep.impact_of_core(part_a, part_b, CORE_FRACTION * b.inner_radius, limit).or(impact);
        }
        let impact =
            impact.map(|impact| Impact { parts: pair.numbers(indices), initial_separation, ..impact });
        first = impact.filter(&is_solid).or(first);
        first.map_or(1.0, |impact| impact.fraction)
    });
    // Other triangles stop a mesh that has pierced a wall, unless it is flat.
    if rule.sweeps_cores && b.thickness() < b.inner_radius {
        part_pairs::visit_sample(([a, b], pair), segment, SHEET_CORES, |indices, part_a, part_b| {
            let limit = first.map_or(1.0, |impact| impact.fraction);
            let impact = sweep
                .impact_of_core(part_a, part_b, 0.5 * b.shape.skin(), limit)
                .filter(|_| pair.meet(indices));
            first = impact
                .map(|impact| Impact { parts: pair.numbers(indices), ..impact })
                .filter(&is_solid)
                .or(first);
        });
    }
    first
}

/// What is the same for every pair of parts.
struct PartSweep<'a> {
    segment: &'a Segment,
    rule: ImpactRule,
    advancement: Advancement,
}

impl<'a> PartSweep<'a> {
    fn new(segment: &'a Segment, angular_motion: f32, rule: ImpactRule) -> Self {
        let advancement = Advancement {
            rotation_axis: segment.rotation.normalize_or_zero(),
            angular_motion,
            angular_tolerance: if angular_motion > 0.0 { rule.angular_tolerance } else { 0.0 },
            depth: rule.depth,
            initial_contact: rule.initial_contact,
            // A rotation can carry a part past its deepest point between two iterations, and that is still a hit.
            ..Advancement::linear(segment.translation, (0.1 * rule.depth).fmax(1e-5), f32::NEG_INFINITY)
        };
        Self { segment, rule, advancement }
    }

    /// The parts are placed as at the start of the segment, relative to B's centre of mass. It also returns whether
    /// they overlapped, or may have, before any impact, and their [initial separation](Impact::initial_separation).
    fn impact(&self, a: &ConvexPart, b: &ConvexPart, limit: f32) -> (Option<Impact>, bool, f32) {
        let cache = &mut SimplexCache::default();
        let length = self.segment.translation.length() + self.advancement.angular_motion;
        let mut advancement = self.advancement;
        // Two triangles penetrate by no more than their skin before they have passed each other, and by then they
        // have no reliable normal.
        if a.skin(b) > 0.0 {
            advancement.depth = self.rule.depth.fmin(0.5 * a.skin(b));
            advancement.tolerance = advancement.tolerance.fmin(0.2 * advancement.depth).fmax(1e-5);
            if advancement.initial_contact == InitialContact::HitAtDepth {
                advancement.initial_contact = InitialContact::HitIfDeeper;
            }
        }
        let (mut least, mut searches) = (0f32, 0);
        let mut axis_at = |fraction: f32| {
            let reachable = Tolerance::within(length * (1.0 - fraction) + self.rule.angular_tolerance);
            let axis = axis::search(
                &a.translated(-self.segment.translation * fraction),
                &self.rotated(b, fraction),
                reachable,
                cache,
            );
            least = least.fmin(axis.separation);
            searches += 1;
            axis
        };
        let first = axis_at(0.0);
        let initial = first.separation.fmin(0.0);
        // Advancement bounds a rotation to first order, which is far too much for a part that rolls. A core needs the whole sweep.
        let clearance =
            if self.rule.sweeps_cores { 0.0 } else { initial - advancement.depth + advancement.tolerance };
        if advancement.angular_motion > 0.0
            && first.separation < length
            && SweptPart::new(b, self.segment, advancement.angular_motion).stays_beyond(
                a,
                first.normal,
                clearance,
            )
        {
            return (None, false, initial);
        }
        let hit = advancement
            .first_hit(limit, |fraction: f32| if fraction == 0.0 { first } else { axis_at(fraction) });
        let impact = hit.map(|PartHit { fraction, axis }| Impact {
            fraction,
            normal: axis.normal,
            point: self.rotated(b, fraction).support(-axis.normal),
            overshoot: (initial - axis.separation).fmax(0.0),
            is_of_core: false,
            parts: [0; 2],
            initial_separation: initial,
        });
        let may_pierce =
            if hit.is_some() { initial < 0.0 } else { least < 0.0 || searches > SAMPLING_ITERATION + 1 };
        (impact, may_pierce, initial)
    }

    /// The impact of a ball of `radius` in the middle of `b`, which may not come any nearer once it touches.
    ///
    /// The penetration of a thin part that has pierced a wall stays the same as it slides through, and that of a part
    /// that is being crushed grows only a little in each step. Neither can take its core through.
    fn impact_of_core(&self, a: &ConvexPart, b: &ConvexPart, radius: f32, limit: f32) -> Option<Impact> {
        let center = b.interior_point();
        let core = ConvexPart::Sphere(Sphere { center, radius });
        let mut advancement = Advancement {
            angular_motion: self.segment.rotation.length() * center.length(),
            angular_tolerance: 0.5 * radius,
            depth: 0.0,
            tolerance: 0.01 * radius,
            min_closing: 1e-3 * radius,
            initial_contact: InitialContact::HitIfClosing,
            ..self.advancement
        };
        let cache = &mut SimplexCache::default();
        let mut axis_at = |fraction: f32| {
            let moved = a.translated(-self.segment.translation * fraction);
            axis::search(&moved, &self.rotated(&core, fraction), Tolerance::EXACT, cache)
        };
        let mut hit = advancement.first_hit(limit, &mut axis_at)?;
        // The bound on its rotation also stops a core that is turning away, and the part would then never come out.
        let motion = self.segment.translation + self.segment.rotation.crossed(center);
        if hit.fraction == 0.0 && -motion.dot(hit.axis.normal) <= advancement.min_closing {
            advancement.initial_contact = InitialContact::HitIfDeeper;
            advancement.depth = 3.0 * advancement.tolerance;
            hit = advancement.first_hit(limit, axis_at)?;
        }
        let PartHit { fraction, axis } = hit;
        let point = self.rotated(&core, fraction).interior_point();
        let impact = Impact {
            fraction,
            normal: axis.normal,
            point,
            overshoot: (-axis.separation).fmax(0.0),
            is_of_core: true,
            parts: [0; 2],
            initial_separation: 0.0,
        };
        // A core that is inside a solid was made there, and the solver pushes it out.
        (axis.separation >= -radius).then_some(impact)
    }

    fn rotated<'p>(&self, part: &ConvexPart<'p>, fraction: f32) -> ConvexPart<'p> {
        if self.advancement.angular_motion > 0.0 && fraction > 0.0 {
            part.transformed(&Mat3A::from_quat(rotation_by(self.segment.rotation * fraction)), Vec3A::ZERO)
        } else {
            *part
        }
    }
}
