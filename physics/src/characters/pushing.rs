//! What a character does to dynamic bodies: it pushes them, and puts its weight on them.

use glam::Vec3;
use smallvec::{SmallVec, smallvec};

use super::controller::{BodyForce, Controller, RecordedHit};
use super::obstacles::{Obstacles, contact_point};
use crate::base::portable::{MinMax, Square};
use crate::base::tuning::{CHARACTER_TOUCH_DISTANCE, LIGHT_BODY_MASS_FRACTION};
use crate::bodies::{Body, Rider};
use crate::contacts::ContactInfo;
use crate::geometry::ConvexPart;

/// The radius of the area that a character stands on, over that of its shape.
const FOOT_FRACTION: f32 = 0.6;
/// Its weight rests on what is within this fraction of its radius.
const SOLE_FRACTION: f32 = 0.1;
/// The most bodies that share its weight.
const MAX_CARRIERS: usize = 16;

impl Controller<'_, '_> {
    /// Whether a body is dynamic, has no joints, and is too light to act as a platform.
    pub fn is_light_body(&self, index: u32) -> bool {
        let body = self.obstacles.body(index);
        body.is_dynamic()
            && !body.jointed
            && body.mass < LIGHT_BODY_MASS_FRACTION * self.character.settings.mass
    }

    /// It never steps up onto a character, and onto a light body only if a push has failed to move that.
    pub fn may_step_on(&self, index: u32) -> bool {
        let body = self.obstacles.body(index);
        let is_stuck = self.character.pushed.contains(&index) && body.velocity.length() < 0.1;
        body.character.is_none() && (is_stuck || !self.is_light_body(index))
    }

    /// Pushes the dynamic bodies that it hit at `velocity`, and those that it pushed in the last step and that are
    /// still within the predictive distance.
    pub fn push_bodies(&mut self, velocity: Vec3) {
        let settings = self.character.settings;
        let pushed_before = std::mem::take(&mut self.character.pushed);
        if !pushed_before.is_empty() {
            let shape = self.shape.at(self.position, self.rotation);
            for contact in self.obstacles.contacts(&shape, settings.predictive_distance) {
                if pushed_before.contains(&contact.body) && contact.normal.dot(velocity) < 0.0 {
                    self.record_hit((contact.body, contact.part), contact.normal);
                }
            }
        }
        let mut strength_left = settings.strength();
        let ground_body = self.character.walkable_ground().and_then(|ground| self.ground_body(&ground));
        for hit in &self.hits {
            let body = self.obstacles.body(hit.body);
            if !body.is_dynamic()
                || self.is_walkable(hit.normal)
                || self.character.pushed.contains(&hit.body)
                || Some(hit.body) == ground_body
            {
                continue;
            }
            let direction = if self.character.is_grounded() {
                -self.up.horizontal(hit.normal).normalize_or_zero()
            } else {
                -hit.normal
            };
            let shape = self.shape.at(hit.position, self.rotation);
            let point = push_point(&self.obstacles, body, &shape, hit.normal, self.padding());
            let max_arm = if self.is_light_body(hit.body) { 0.0 } else { body.bounding_radius };
            let arm = self.obstacles.arm(body, point).clamp_length_max(max_arm);
            let closing_speed =
                (velocity + self.character.ground_velocity() - body.velocity_at(arm)).dot(direction);
            // No more than brings the body to the character's speed, so that a light one is not launched.
            let magnitude =
                (closing_speed * effective_mass(body, arm, direction) / self.dt).clamp(0.0, strength_left);
            strength_left -= magnitude;
            self.character.pushed.push(hit.body);
            if magnitude > 0.0 {
                let force = direction * magnitude;
                self.character.move_result.forces.push(BodyForce {
                    body: hit.body,
                    force,
                    torque: arm.cross(force),
                });
                // The reaction acts on the ground. Without it, a character could drive a cart by pushing its cargo.
                if let Some(index) = ground_body
                    && self.obstacles.body(index).is_dynamic()
                    && !self.is_light_body(index)
                {
                    let reaction =
                        BodyForce { body: index, force: direction * -magnitude, torque: Vec3::ZERO };
                    self.character.move_result.forces.push(reaction);
                }
            }
        }
    }

    /// Rests the character's mass on a dynamic ground, for the solver.
    pub fn apply_weight(&mut self, last_carrier: Option<u32>) {
        let last_velocity = self.character.riding_velocity.take();
        let Some(ground) = self.character.ground.and_then(|ground| self.ground_body(&ground)) else { return };
        if !self.obstacles.body(ground).is_dynamic() {
            return;
        }
        let index =
            last_carrier.filter(|&last| last != ground && self.keeps_weight_on(last)).unwrap_or(ground);
        let carriers = self.carriers_around(index);
        for &index in &carriers {
            let body = self.obstacles.body(index);
            // A foot is wider than a light body, and presses it flat.
            let is_light = self.is_light_body(index);
            let arm = if is_light { Vec3::ZERO } else { self.obstacles.arm(body, self.standing_point(body)) };
            let rider = Rider {
                character: self.obstacles.body(self.character.body).character.expect("a character's body"),
                arm,
                up: self.up.0,
                mass: self.character.settings.mass / carriers.len() as f32,
                gravity: (-self.up.height(self.velocity_change()) / self.dt).fmax(0.0),
                // The move has already stopped its fall.
                velocity: last_velocity
                    .filter(|_| !self.is_gravel(index))
                    .unwrap_or(self.up.height(body.velocity_at(arm)).fmin(0.0)),
            };
            self.character.move_result.carriers.push((index, rider));
        }
    }

    /// How many bodies of the size of one would fit under a foot.
    fn count_under_foot(&self, index: u32) -> usize {
        (FOOT_FRACTION * self.shape.nominal.radius() / self.obstacles.body(index).bounding_radius).squared()
            as usize
    }

    fn is_gravel(&self, index: u32) -> bool {
        self.is_light_body(index) && self.count_under_foot(index) > 1
    }

    /// The bodies that share its weight if it stands on one. Alone, a pebble would shoot out from under it.
    fn carriers_around(&mut self, index: u32) -> SmallVec<[u32; MAX_CARRIERS]> {
        let mut carriers = smallvec![index];
        if self.is_gravel(index) {
            let shape = self.shape.at(self.position, self.rotation);
            let mut near = self.obstacles.contacts(&shape, SOLE_FRACTION * self.shape.nominal.radius());
            near.sort_by(|a, b| a.separation.total_cmp(&b.separation));
            for contact in near.iter().filter(|it| self.is_walkable(it.normal) && self.is_light_body(it.body))
            {
                if carriers.len() < self.count_under_foot(index).min(MAX_CARRIERS)
                    && !carriers.contains(&contact.body)
                {
                    carriers.push(contact.body);
                }
            }
        }
        carriers
    }

    /// Whether it stands still over a jointed body that has sunk away from its feet. Its rim then rests on the next plank of
    /// a bridge, and if its weight moved there the two would take turns to sink.
    fn keeps_weight_on(&mut self, index: u32) -> bool {
        let shape = self.shape.at(self.position, self.rotation);
        !self.character.move_result.wakes_bodies
            && self.obstacles.contacts(&shape, self.character.settings.predictive_distance).iter().any(
                |contact| {
                    let body = self.obstacles.body(contact.body);
                    contact.body == index
                        && body.is_dynamic()
                        && body.jointed
                        && self.is_walkable(contact.normal)
                },
            )
    }

    /// Records one contact for each body that it hit during the move, or touches at its end.
    pub fn record_contacts(&mut self, initial_velocity: Vec3) {
        let padding = self.padding();
        let position = self.position;
        let resting =
            self.obstacles.contacts(&self.shape.at(position, self.rotation), CHARACTER_TOUCH_DISTANCE);
        let resting = resting.iter().map(|contact| RecordedHit {
            body: contact.body,
            part: contact.part,
            normal: contact.normal,
            position,
        });
        let result = &mut self.character.move_result;
        for RecordedHit { body: index, part, normal, position } in self.hits.iter().copied().chain(resting) {
            if result.contacts.iter().any(|contact| contact.0 == index) {
                continue;
            }
            let body = self.obstacles.body(index);
            let point = contact_point(&self.shape.at(position, self.rotation), self.up, normal, padding);
            let speed =
                (body.velocity_at(self.obstacles.arm(body, point)) - initial_velocity).dot(normal).fmax(0.0);
            let forces = result.forces.iter().filter(|applied| applied.body == index);
            let push_impulse: f32 = forces.map(|applied| applied.force.length() * self.dt).sum();
            let stop_impulse = (self.character.velocity - initial_velocity).dot(normal).clamp(0.0, speed)
                * self.character.settings.mass;
            let point = self.obstacles.origin + point.as_dvec3();
            let impulse = push_impulse.fmax(stop_impulse);
            result.contacts.push((index, ContactInfo { point, normal, speed, impulse, parts: [part, 0] }));
            if body.is_dynamic() && self.up.height(normal) > 0.1 {
                result.underfoot.push(index);
            }
        }
    }
}

/// Where a body and a character push each other. On a vertical side, it is at the height of the body's centre of mass.
pub(super) fn push_point(
    obstacles: &Obstacles,
    body: &Body,
    shape: &ConvexPart,
    normal: Vec3,
    distance: f32,
) -> Vec3 {
    let up = obstacles.up;
    let point = contact_point(shape, up, normal, distance);
    let [bottom, top] = shape.span(up.0.into());
    let center_height = -up.height(obstacles.arm(body, Vec3::ZERO));
    if up.height(normal).abs() < 0.2 {
        up.with_height(point, center_height.clamp(bottom, top))
    } else {
        point
    }
}

/// The effective mass of a dynamic body along `direction`, at the lever arm `arm` (kg). Of its axis locks, only a
/// lock of all rotation counts, so for a partly locked body this is a lower bound.
pub(super) fn effective_mass(body: &Body, arm: Vec3, direction: Vec3) -> f32 {
    let angular =
        (body.principal_axes().transpose() * arm.cross(direction) / body.inertia.radii).length_squared();
    body.mass / (1.0 + if body.locks.rotation.all() { 0.0 } else { angular })
}
