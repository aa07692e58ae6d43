//! The motion of a fast pair through a step, predicted from its velocities.

use glam::{Vec3, Vec3A};

use super::time_of_impact::{ImpactRule, Segment, closing_bound, first_impact};
use crate::base::aabb::Aabb;
use crate::base::math::{Pose, rotation_vector};
use crate::base::portable::{Direction, MinMax, Rotation};
use crate::base::tuning::{MAX_SEGMENTS, RESWEEP_FRACTION, SEGMENT_ANGLE, SWEEP_DISTANCE, SWEEP_FRACTION};
use crate::bodies::Body;
use crate::contacts::{Contact, PredictedPair, TriangleCache};
use crate::geometry::advance::InitialContact;

/// The motion of B in A's space, which is a curve if A rotates.
pub(crate) struct Sweep<'a> {
    a: &'a Body,
    b: &'a Body,
    dt: f32,
    /// Of B's centre of mass, along the tangent to the curve at its start (m).
    translation: Vec3A,
    /// Of B, as a rotation vector (rad).
    rotation: Vec3A,
    /// The most that the curve deviates from that tangent (m).
    deviation: f32,
    /// The furthest that B's rotation moves any point of it (m).
    pub angular_motion: f32,
}

impl<'a> Sweep<'a> {
    /// `None` if the pair is slow enough for speculative contacts alone, or has CCD off.
    #[inline]
    pub fn if_fast(contact: &Contact, [a, b]: [&'a Body; 2], dt: f32) -> Option<Self> {
        // Convex polyhedra that have a manifold collide on it, unless they move far enough to get round it.
        let has_flat_manifold = contact.convex && !contact.curved && !contact.manifolds.is_empty();
        let threshold = if has_flat_manifold {
            RESWEEP_FRACTION * contact.inner_radius
        } else {
            SWEEP_DISTANCE.fmin(SWEEP_FRACTION * contact.inner_radius)
        };
        let speed_bound =
            Vec3A::from(b.velocity - a.velocity).length() + a.angular_speed_bound + b.angular_speed_bound;
        let may_be_fast = (b.ccd || a.ccd && a.is_dynamic()) && speed_bound * dt > threshold;
        may_be_fast.then(|| Self::new(a, b, dt)).filter(|sweep| sweep.motion_bound() > threshold)
    }

    #[inline]
    pub fn new(a: &'a Body, b: &'a Body, dt: f32) -> Self {
        let offset = (b.pose.position - a.pose.position).as_vec3a();
        let velocity = Vec3A::from(b.velocity - a.velocity);
        let spin_a = Vec3A::from(a.shape_angular_velocity());
        let angle_a = spin_a.length() * dt;
        let to_a = a.pose.rotation.conjugate();
        let rotation = to_a.rotate(Vec3A::from(b.outline_spin()) - spin_a) * dt;
        Self {
            a,
            b,
            dt,
            translation: to_a.rotate(velocity - spin_a.crossed(offset)) * dt,
            rotation,
            deviation: angle_a * (velocity.length() * dt + 0.5 * angle_a * offset.length()),
            angular_motion: rotation.length() * b.angular_bound,
        }
    }

    /// The most that B's centre of mass moves (m).
    #[inline]
    pub fn translation_bound(&self) -> f32 {
        self.translation.length() + self.deviation
    }

    /// The most that any point of B moves (m).
    #[inline]
    pub fn motion_bound(&self) -> f32 {
        self.translation_bound() + self.angular_motion
    }

    /// The most that the separation along `normal`, in A's axes, can decrease (m).
    #[inline]
    pub fn closing_bound(&self, normal: Vec3A) -> f32 {
        closing_bound([self.translation, self.rotation], self.b, normal) + self.deviation
    }

    /// Contains the path of B's centre of mass, if that starts at `start`.
    #[inline]
    pub fn path_aabb(&self, start: Vec3A) -> Aabb {
        Aabb::from_center(start, Vec3A::splat(self.deviation)).swept(self.translation)
    }

    /// The fraction of the step at which two parts first penetrate by `depth`, along a normal in A's axes that `counts`.
    pub(super) fn time_of_impact(
        &self,
        depth: f32,
        inner_radius: f32,
        mut triangles: Option<&mut TriangleCache>,
        counts: impl Fn(Vec3A) -> bool,
    ) -> Option<f32> {
        let segments = (self.a.shape_angular_velocity().length() * self.dt / SEGMENT_ANGLE)
            .ceil()
            .clamp(1.0, MAX_SEGMENTS);
        let rule = ImpactRule {
            initial_contact: InitialContact::HitAtDepth,
            depth,
            angular_tolerance: 0.5 * inner_radius,
            sweeps_cores: false,
        };
        let mut start = self.b.pose.relative_to(&self.a.pose);
        (0..segments as u32).find_map(|index| {
            let end = self.at((index + 1) as f32 / segments).relative_pose();
            let segment = self.segment(std::mem::replace(&mut start, end), &end);
            let impact = first_impact(
                [self.a, self.b],
                &segment,
                rule,
                triangles.as_deref_mut(),
                |_, normal| counts(normal),
                |_| true,
            )?;
            Some((index as f32 + impact.fraction) / segments)
        })
    }

    /// The pair at a fraction of the step.
    pub(super) fn at(&self, fraction: f32) -> PredictedPair<'a> {
        PredictedPair::new([self.a, self.b], self.dt * fraction)
    }

    fn segment(&self, start: Pose, end: &Pose) -> Segment {
        let rotation = if self.b.angular_bound == 0.0 {
            Vec3::ZERO
        } else if self.a.shape_angular_velocity() == Vec3::ZERO {
            // Exact however many revolutions B makes.
            self.rotation.into()
        } else {
            rotation_vector(end.rotation.compose(start.rotation.conjugate()))
        };
        Segment { start, translation: (end.position - start.position).as_vec3a(), rotation: rotation.into() }
    }
}
