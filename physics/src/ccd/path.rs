//! Sweeping the path that one fast body took through a step.

use std::cell::LazyCell;
use std::cmp::Ordering;

use glam::{DVec3, Vec3, Vec3A};
use smallvec::SmallVec;

use super::time_of_impact::{Impact, ImpactRule, Segment, first_impact};
use crate::base::math::Pose;
use crate::base::step::StepContext;
use crate::base::tuning::{MAX_REBOUNDS, SLOP, SLOP_FRACTION};
use crate::bodies::Body;
use crate::contacts::modify::{combined_friction, combined_restitution};
use crate::contacts::{ContactInfo, SweptContact};
use crate::geometry::advance::InitialContact;
use crate::stores::Stores;

#[derive(Debug, Default)]
pub(super) struct PathResults {
    /// The bodies that hit something, each with its final position and velocity.
    pub corrections: Vec<(u32, DVec3, Vec3)>,
    pub contacts: Vec<SweptContact>,
}

/// A straight part of a body's path in the world. The body has the rotation that it ends the step with.
#[derive(Clone, Copy)]
struct PathSegment {
    start: DVec3,
    translation: Vec3,
    /// The fractions of the step at which it starts and ends.
    times: [f32; 2],
}

impl PathSegment {
    /// The parts before and after a fraction of it.
    fn split(&self, fraction: f32) -> [Self; 2] {
        let first = self.translation * fraction;
        let time = self.times[0] + (self.times[1] - self.times[0]) * fraction;
        [
            Self { translation: first, times: [self.times[0], time], ..*self },
            Self {
                start: self.start + first.as_dvec3(),
                translation: self.translation - first,
                times: [time, self.times[1]],
            },
        ]
    }
}

pub(super) struct PathSweep<'a> {
    stores: &'a Stores,
    step: &'a StepContext<'a>,
    index: u32,
    body: &'a Body,
}

impl<'a> PathSweep<'a> {
    pub fn new(stores: &'a Stores, step: &'a StepContext, index: u32) -> Self {
        Self { stores, step, index, body: &stores.bodies.all[index] }
    }

    /// `predicted` is the displacement that was swept before the solve. With `None`, only sensors are tested.
    pub fn run(&self, predicted: Option<Vec3>, results: &mut PathResults) {
        let whole = PathSegment {
            start: self.body.pose.position - self.body.last_displacement.as_dvec3(),
            translation: self.body.last_displacement,
            times: [0.0, 1.0],
        };
        let mut velocity = self.body.velocity;
        let Some(predicted) = predicted else { return self.test_sensors(&whole, velocity, results) };

        let mut rest = self.after_solved_impact(whole, predicted, results);
        for rebounds in 0..=MAX_REBOUNDS {
            let Some((other, impact)) = self.first_obstacle(&rest) else {
                self.test_sensors(&rest, velocity, results);
                if rebounds > 0 {
                    results.corrections.push((
                        self.index,
                        rest.start + rest.translation.as_dvec3(),
                        velocity,
                    ));
                }
                return;
            };
            let [before, after] = rest.split(impact.fraction);
            self.test_sensors(&before, velocity, results);
            rest = after;
            if let Some(info) =
                self.rebound(&self.stores.bodies.all[other], &impact, &mut rest, &mut velocity)
            {
                results.contacts.push(SweptContact {
                    bodies: [other, self.index],
                    before_impact: false,
                    info,
                });
            }
        }
        results.corrections.push((self.index, rest.start, velocity));
    }

    /// The path from the first impact that the solver handled. Up to there, the body moved as predicted.
    fn after_solved_impact(
        &self,
        whole: PathSegment,
        predicted: Vec3,
        results: &mut PathResults,
    ) -> PathSegment {
        let contacts = &self.stores.contacts;
        let manifolds = contacts.of(self.index).iter().flat_map(|&contact| &contacts.all[contact].manifolds);
        let times =
            manifolds.filter(|manifold| manifold.impulse > 0.0).map(|manifold| manifold.impact_fraction);
        let Some(time) = times.reduce(f32::min) else { return whole };

        let predicted_path = PathSegment { translation: predicted, ..whole };
        let mut parts = predicted_path.split(time);
        // Its rotation may have hidden an earlier obstacle from the first sweep.
        if let Some((_, earlier)) = self.first_obstacle(&parts[0]) {
            parts = predicted_path.split(time * earlier.fraction);
        }
        let count = results.contacts.len();
        self.test_sensors(&parts[0], predicted / self.step.dt, results);
        results.contacts[count..].iter_mut().for_each(|contact| contact.before_impact = true);
        PathSegment { translation: whole.translation - parts[0].translation, ..parts[1] }
    }

    /// Deflects the rest of the path from an obstacle. A static or kinematic one changes the velocity too. With a
    /// dynamic one, the next step's solve applies the impulse.
    fn rebound(
        &self,
        obstacle: &Body,
        impact: &Impact,
        rest: &mut PathSegment,
        velocity: &mut Vec3,
    ) -> Option<ContactInfo> {
        let normal = Vec3::from(impact.normal);
        let point = rest.start + impact.point.as_dvec3();
        let relative = *velocity - obstacle.velocity_at((point - obstacle.pose.position).as_vec3());
        let speed = -relative.dot(normal);
        let responds = !obstacle.is_dynamic() && speed > 0.0;
        let bounces = responds && speed > self.step.bounce_threshold;
        let scale = 1.0 + if bounces { combined_restitution(self.body, obstacle) } else { 0.0 };

        let penetration =
            (obstacle.last_displacement * (1.0 - rest.times[0]) - rest.translation).dot(normal).max(0.0);
        rest.translation = Vec3::select(
            self.body.locks.translation,
            Vec3::ZERO,
            rest.translation + normal * (penetration * scale),
        );
        // The velocity is that at the end of the old path, so gravity's work between the two ends is added.
        let gravity = self.step.gravity * self.body.gravity_scale;
        let work = gravity.dot(normal) * penetration * scale;
        if !responds {
            let down = gravity.normalize_or_zero();
            let fall = velocity.dot(down);
            *velocity += down * ((fall * fall + 2.0 * work.min(0.0)).max(0.0).sqrt().copysign(fall) - fall);
        }
        responds.then(|| {
            let max_friction = combined_friction(self.body, obstacle) * speed * scale;
            let restitution = scale - 1.0;
            let rebound = restitution * (speed * speed + 2.0 * work).max(0.0).sqrt();
            *velocity +=
                normal * (speed + rebound) - (relative + normal * speed).clamp_length_max(max_friction);
            ContactInfo { point, normal, speed, impulse: self.body.mass * speed * scale }
        })
    }

    fn first_obstacle(&self, segment: &PathSegment) -> Option<(u32, Impact)> {
        let bodies = &self.stores.bodies.all;
        // Two dynamic bodies that the solver kept apart did not move in straight lines, so they are left out.
        let linked = LazyCell::new(|| {
            let mut linked: SmallVec<[_; 16]> = self.stores.contacts.linked(self.index).collect();
            linked.sort_unstable();
            linked
        });
        let is_solved = |other: u32| bodies[other].is_dynamic() && linked.binary_search(&other).is_ok();
        let depth = 2.0 * SLOP.min(SLOP_FRACTION * self.body.inner_radius);
        self.candidates(segment)
            .filter(|&other| !bodies[other].sensor && !is_solved(other))
            .filter_map(|other| {
                Some((other, self.cast(&bodies[other], segment, InitialContact::HitIfDeeper, depth)?))
            })
            .min_by(earlier)
    }

    fn test_sensors(&self, segment: &PathSegment, velocity: Vec3, results: &mut PathResults) {
        if self.stores.bodies.sensors.len() == 0 {
            return;
        }
        let bodies = &self.stores.bodies.all;
        let mut hits: SmallVec<[_; 4]> = self
            .candidates(segment)
            .filter(|&other| bodies[other].sensor || self.body.sensor)
            .filter_map(|other| {
                Some((other, self.cast(&bodies[other], segment, InitialContact::Ignore, 0.0)?))
            })
            .collect();
        hits.sort_unstable_by(earlier);
        for (other, impact) in hits {
            let point =
                segment.start + (segment.translation * impact.fraction + Vec3::from(impact.point)).as_dvec3();
            let normal = impact.normal.into();
            let speed = (bodies[other].velocity - velocity).dot(normal).abs();
            let info = ContactInfo { point, normal, speed, impulse: 0.0 };
            results.contacts.push(SweptContact { bodies: [other, self.index], before_impact: false, info });
        }
    }

    /// The bodies near a segment that this one can collide with.
    fn candidates(&self, segment: &PathSegment) -> impl Iterator<Item = u32> {
        let region = self
            .body
            .aabb(0.0)
            .translated((segment.start - self.body.pose.position).as_vec3())
            .swept(segment.translation);
        let near = self.stores.broad_phase.query(&region);
        near.filter(|&other| other != self.index && self.stores.bodies.may_collide(self.index, other))
    }

    /// The impact, in world axes, on a body that moves at constant velocity through the step.
    fn cast(
        &self,
        other: &Body,
        path: &PathSegment,
        initial_contact: InitialContact,
        depth: f32,
    ) -> Option<Impact> {
        let [from, to] = path.times;
        let rotation = other.pose.rotation;
        let position = other.pose.position - (other.last_displacement * (1.0 - from)).as_dvec3();
        let segment = Segment {
            start: Pose { position: path.start, ..self.body.pose }.relative_to(&Pose { position, rotation }),
            translation: rotation.conjugate()
                * Vec3A::from(path.translation - other.last_displacement * (to - from)),
            rotation: Vec3A::ZERO,
        };
        let rule = ImpactRule { initial_contact, depth, angular_tolerance: self.body.inner_radius };
        let Impact { fraction, normal, point } = first_impact([other, self.body], &segment, rule)?;
        Some(Impact { fraction, normal: rotation * normal, point: rotation * point })
    }
}

fn earlier((a, x): &(u32, Impact), (b, y): &(u32, Impact)) -> Ordering {
    x.fraction.total_cmp(&y.fraction).then(a.cmp(b))
}
