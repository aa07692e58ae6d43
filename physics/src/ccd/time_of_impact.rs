//! The time of impact of two shapes, over all their pairs of convex parts.

use glam::{Mat3A, Vec3A};

use super::part_pairs;
use crate::base::math::{Pose, rotation_by};
use crate::bodies::Body;
use crate::geometry::advance::{Advancement, InitialContact, PartHit};
use crate::geometry::convex::Sphere;
use crate::geometry::{ConvexPart, SimplexCache, Tolerance, axis};

/// A motion of B's centre of mass in A's space, at constant linear and angular velocity.
#[derive(Clone, Copy, Debug)]
pub(super) struct Segment {
    pub start: Pose,
    pub translation: Vec3A,
    /// As a rotation vector.
    pub rotation: Vec3A,
}

/// What counts as an impact. The fields are those of an [`Advancement`].
#[derive(Clone, Copy, Debug)]
pub(super) struct ImpactRule {
    pub initial_contact: InitialContact,
    pub depth: f32,
    pub angular_tolerance: f32,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Impact {
    /// Of the segment.
    pub fraction: f32,
    /// From A to B, in A's axes.
    pub normal: Vec3A,
    /// From B's centre of mass, in A's axes.
    pub point: Vec3A,
}

pub(super) fn first_impact([a, b]: [&Body; 2], segment: &Segment, rule: ImpactRule) -> Option<Impact> {
    let sweep = PartSweep::new(segment, segment.rotation.length() * b.angular_bound, rule);
    let mut first: Option<Impact> = None;
    part_pairs::visit([a, b], segment, |part_a, part_b| {
        let limit = first.map_or(1.0, |impact| impact.fraction);
        let mut impact = sweep.impact(part_a, part_b, limit);
        // The penetration of a thin part that has pierced a thin wall stays the same as it slides through, so
        // its centre is swept too.
        let may_pierce = !matches!(part_b, ConvexPart::Sphere(_) | ConvexPart::Triangle(_));
        if impact.is_none() && may_pierce && rule.initial_contact == InitialContact::HitIfDeeper {
            impact = sweep.impact_of_center(part_a, part_b, limit);
        }
        first = impact.or(first);
        first.map_or(1.0, |impact| impact.fraction)
    });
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
            ..Advancement::linear(segment.translation, (0.1 * rule.depth).max(1e-5), f32::NEG_INFINITY)
        };
        Self { segment, rule, advancement }
    }

    /// The parts are placed as at the start of the segment, relative to B's centre of mass.
    fn impact(&self, a: &ConvexPart, b: &ConvexPart, limit: f32) -> Option<Impact> {
        let cache = &mut SimplexCache::default();
        let length = self.segment.translation.length() + self.advancement.angular_motion;
        // Two triangles penetrate by no more than their skin before they have passed each other.
        let depth = if a.skin(b) > 0.0 { self.rule.depth.min(0.5 * a.skin(b)) } else { self.rule.depth };
        let advancement = Advancement {
            depth,
            tolerance: self.advancement.tolerance.min(0.2 * depth).max(1e-5),
            ..self.advancement
        };
        let PartHit { fraction, axis } = advancement.first_hit(limit, |fraction: f32| {
            let reachable = Tolerance::within(length * (1.0 - fraction) + self.rule.angular_tolerance);
            axis::search(
                &a.translated(-self.segment.translation * fraction),
                &self.rotated(b, fraction),
                reachable,
                cache,
            )
        })?;
        Some(Impact { fraction, normal: axis.normal, point: self.rotated(b, fraction).support(-axis.normal) })
    }

    /// The impact of the middle of `b` or, if that is another point within it, of the centre of mass. A body turns
    /// about its centre of mass, so once that is through a wall, a turn can bring the rest after it.
    fn impact_of_center(&self, a: &ConvexPart, b: &ConvexPart, limit: f32) -> Option<Impact> {
        let ball = |center| ConvexPart::Sphere(Sphere { center, radius: 2.0 * self.rule.depth });
        let aabb = b.aabb();
        self.impact(a, &ball(aabb.center()), limit).or_else(|| {
            let center_of_mass = ball(Vec3A::ZERO);
            if aabb.center() == Vec3A::ZERO || !aabb.intersects(&center_of_mass.aabb()) {
                return None;
            }
            let impact = self.impact(a, &center_of_mass, limit)?;
            axis::within(b, &center_of_mass, Tolerance::within(0.0)).map(|_| impact)
        })
    }

    fn rotated<'p>(&self, part: &ConvexPart<'p>, fraction: f32) -> ConvexPart<'p> {
        if self.advancement.angular_motion > 0.0 && fraction > 0.0 {
            part.transformed(&Mat3A::from_quat(rotation_by(self.segment.rotation * fraction)), Vec3A::ZERO)
        } else {
            *part
        }
    }
}
