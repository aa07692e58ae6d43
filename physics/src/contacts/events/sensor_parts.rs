//! The overlaps of parts that are sensors on a body that is not.

use std::ops::ControlFlow;

use glam::Vec3A;
use serde::{Deserialize, Serialize};

use super::{ContactEvent, ContactInfo};
use crate::base::math::Pose;
use crate::base::portable::{MinMax, Rotation};
use crate::bodies::{Bodies, Body, ShapePair};
use crate::contacts::{Contact, Contacts};
use crate::geometry::advance::Advancement;
use crate::geometry::pairs::{self, near};

use crate::geometry::{
    ConvexPart, PlacedShape, SeparatingAxis, SimplexCache, Tolerance, axis, contact_center,
};

/// The least fraction of a step between two samples of a fast rotation.
const MIN_SWING_INTERVAL: f32 = 1.0 / 256.0;

/// A sensor part of one body of a contact, which the other body is in.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct SensedPart {
    /// 0 if it is A's, and 1 if it is B's.
    pub side: usize,
    /// The parts that its begin event named.
    pub first_parts: [u32; 2],
    /// As of the last step.
    pub info: ContactInfo,
}

impl SensedPart {
    /// For a contact whose bodies change places.
    pub fn reverse(&mut self) {
        self.side = 1 - self.side;
        self.first_parts.reverse();
        self.info = self.info.reversed();
    }

    /// Whether it is of a `part` of the `body` on a `side`. Triangles with equal settings count as one.
    fn is(&self, side: usize, body: &Body, part: u32) -> bool {
        let (own, is_mesh) = (self.first_parts[side], body.shape.geometry().is_surface());
        self.side == side && (own == part || is_mesh && body.part(own) == body.part(part))
    }
}

impl Contacts {
    /// For a `part` that is being removed from a body. Ends the overlaps of its sensor parts from there on, whose numbers change.
    /// The next step begins those that remain again.
    pub fn remove_part(&mut self, body: u32, part: u32, bodies: &Bodies) {
        for index in self.of(body).to_vec() {
            let contact = &mut self.all[index];
            let (pair, side) = ([contact.a, contact.b], usize::from(contact.b == body));
            let Some(sensed) = contact.sensed_mut() else { continue };
            for ended in sensed.extract_if(.., |it| it.side == side && it.first_parts[side] >= part) {
                self.events.push(ContactEvent::end(bodies, pair, true, ended.first_parts));
            }
        }
    }

    /// After the solve: emits the events of a contact's sensor parts.
    pub(super) fn update_sensed(&mut self, index: u32, bodies: &Bodies, dt: f32) {
        let contact = &mut self.all[index];
        let (pair, before) = ([contact.a, contact.b], contact.sensed().cloned().unwrap_or_default());
        let mut search = Search { contact, bodies, before: &before, found: Vec::new() };
        (0..2).for_each(|side| search.find_overlaps(side));
        let overlapping = search.found.len();
        (0..2).for_each(|side| search.find_crossings(side));
        (0..2).for_each(|side| search.find_swings(side, dt));
        let mut found = search.found;

        let is_in = |list: &[SensedPart], part: &SensedPart| {
            list.iter().any(|other| (other.side, other.first_parts) == (part.side, part.first_parts))
        };
        for part in found.iter().filter(|part| !is_in(&before, part)) {
            self.events.push(ContactEvent::begin(bodies, pair, true, part.info));
        }
        let (inside, crossed) = found.split_at(overlapping);
        for part in before.iter().filter(|part| !is_in(inside, part)).chain(crossed) {
            self.events.push(ContactEvent::end(bodies, pair, true, part.first_parts));
        }
        found.truncate(overlapping);
        self.all[index].sensed_mut().into_iter().for_each(|sensed| std::mem::swap(sensed, &mut found));
    }
}

struct Search<'a> {
    contact: &'a Contact,
    bodies: &'a Bodies,
    before: &'a [SensedPart],
    found: Vec<SensedPart>,
}

impl<'a> Search<'a> {
    /// The body on a side and the other, with their shapes, if the first has sensor parts that report the second.
    fn pair(&self, side: usize) -> Option<([&'a Body; 2], ShapePair<'a>)> {
        let mut bodies = [self.contact.a, self.contact.b].map(|body| &self.bodies.all[body]);
        bodies.rotate_left(side);
        bodies[0].senses(bodies[1]).then(|| (bodies, ShapePair::sensed(bodies)))
    }

    fn find_overlaps(&mut self, side: usize) {
        let Some((bodies @ [own, other], pair)) = self.pair(side) else { return };
        let (pose, slop) = (other.shape_pose().relative_to(&own.shape_pose()), self.contact.slop());
        _ = near::visit(&PlacedShape::pair(pair.shapes, &pose), slop, |indices, parts @ [a, b]| {
            let numbers = pair.numbers(indices);
            let known = self.before.iter().find(|it| it.is(side, own, numbers[0]));
            // With hysteresis, so that a body at rest on the boundary does not flicker.
            let tolerance = Tolerance::within(if known.is_some() { slop } else { 0.0 });
            if pair.meet(indices)
                && !self.found.iter().any(|it| it.is(side, own, numbers[0]))
                && let Some(axis) = axis::within(a, b, tolerance)
            {
                let part = sensed(side, bodies, &pose, (numbers, parts), axis);
                self.found.push(SensedPart { first_parts: known.unwrap_or(&part).first_parts, ..part });
            }
            ControlFlow::Continue(())
        });
    }

    /// Finds the parts that the other body has passed through within the step, along a straight line.
    fn find_crossings(&mut self, side: usize) {
        let Some((bodies @ [own, other], pair)) = self.pair(side) else { return };
        let motion = own
            .pose
            .rotation
            .conjugate()
            .rotate(Vec3A::from(other.last_displacement - own.last_displacement));
        let inner_radius = own.inner_radius.fmin(other.inner_radius);
        if motion.length() < inner_radius || !(own.ccd || other.ccd) {
            return;
        }
        let mut start = other.shape_pose().relative_to(&own.shape_pose());
        start.position -= motion.as_dvec3();
        let shapes @ [sensors, solids] = &PlacedShape::pair(pair.shapes, &start);
        let advancement = Advancement::linear(motion, self.contact.slop(), 0.0);
        pairs::cast(shapes, motion, Vec3A::ZERO, inner_radius, |indices| {
            let numbers = pair.numbers(indices);
            if pair.meet(indices) && !self.has(side, own, numbers[0]) {
                let (a, cache) = (sensors.part(indices[0]), &mut SimplexCache::default());
                let b = |fraction: f32| solids.part(indices[1]).translated(motion * fraction);
                let hit = advancement
                    .first_hit(1.0, |fraction: f32| axis::search(&a, &b(fraction), Tolerance::EXACT, cache));
                self.found.extend(
                    hit.map(|hit| sensed(side, bodies, &start, (numbers, [&a, &b(hit.fraction)]), hit.axis)),
                );
            }
            1.0
        });
    }

    /// The same where either body turns fast. Each pair of parts is sampled at intervals in which it can close by no more than its
    /// separation, or the inner radius.
    fn find_swings(&mut self, side: usize, dt: f32) {
        let Some((bodies @ [own, other], pair)) = self.pair(side) else { return };
        let inner_radius = own.inner_radius.fmin(other.inner_radius);
        let angular_motion = (own.angular_speed_bound + other.angular_speed_bound) * dt;
        if angular_motion < inner_radius || !(own.ccd || other.ccd) {
            return;
        }
        let motion = angular_motion + own.last_displacement.distance(other.last_displacement);
        let pose_at = |fraction: f32| {
            let [own, other] = bodies.map(|body| {
                let back = fraction - 1.0;
                let pose =
                    body.pose.advanced(body.last_displacement * back, body.angular_velocity * dt * back);
                Pose { position: pose.point(body.shape_offset), ..pose }
            });
            other.relative_to(&own)
        };
        _ = near::visit(&PlacedShape::pair(pair.shapes, &pose_at(0.5)), 0.5 * motion, |indices, _| {
            let numbers = pair.numbers(indices);
            if !pair.meet(indices) || self.has(side, own, numbers[0]) {
                return ControlFlow::Continue(());
            }
            let (mut fraction, cache) = (0.0, &mut SimplexCache::default());
            while fraction < 1.0 {
                let pose = pose_at(fraction);
                let shapes = PlacedShape::pair(pair.shapes, &pose);
                let [a, b] = &[0, 1].map(|side| shapes[side].part(indices[side]));
                let axis = axis::search(a, b, Tolerance::EXACT, cache);
                if axis.separation <= 0.0 {
                    self.found.push(sensed(side, bodies, &pose, (numbers, [a, b]), axis));
                    break;
                }
                fraction += (axis.separation.fmax(inner_radius) / motion).fmax(MIN_SWING_INTERVAL);
            }
            ControlFlow::Continue(())
        });
    }

    /// Whether a part is overlapped, was in the last step, or has been crossed.
    fn has(&self, side: usize, body: &Body, part: u32) -> bool {
        self.before.iter().chain(&self.found).any(|it| it.is(side, body, part))
    }
}

/// For two `parts` that are placed as [`PlacedShape::pair`] places them for `pose`.
fn sensed(
    side: usize,
    [own, other]: [&Body; 2],
    pose: &Pose,
    (parts, [a, b]): ([u32; 2], [&ConvexPart; 2]),
    axis: SeparatingAxis,
) -> SensedPart {
    let local = Pose { position: pose.position + contact_center(a, b, axis).as_dvec3(), ..*pose };
    let (point, normal) =
        (own.shape_pose().then(&local).position, own.pose.rotation.rotate(axis.normal).into());
    let velocity = |body: &Body| body.velocity_at((point - body.pose.position).as_vec3());
    let speed = (velocity(own) - velocity(other)).dot(normal).fmax(0.0);
    let info = ContactInfo { point, normal, speed, impulse: 0.0, parts };
    let info = if side == 0 { info } else { info.reversed() };
    SensedPart { side, first_parts: info.parts, info }
}
