//! What moving bodies do to a character: a platform carries it, and a body that hits it pushes it.

use glam::{Quat, Vec3};
use smallvec::SmallVec;

use super::controller::Controller;
use super::obstacles::{PredictedMotions, is_immovable};
use super::planes::ClipPlanes;
use super::pushing::{effective_mass, push_point};
use crate::base::portable::{MinMax, Rotation};
use crate::bodies::Body;

/// A body that will hit the character in this step.
struct IncomingHit {
    body: u32,
    part: u32,
    /// From the body to the character.
    normal: Vec3,
    point: Vec3,
    /// How far it would penetrate the padding by the end of the step (m).
    penetration: f32,
}

impl Controller<'_, '_> {
    /// Moves with the `platform`, the body that it stands on, and with its surface, and out of the way of bodies that would hit it.
    /// Returns the velocity at which the platform carried it.
    pub fn follow_moving_bodies(&mut self, platform: Option<u32>, belt_velocity: Vec3) -> Vec3 {
        let platform = platform.filter(|&index| !self.is_light_body(index));
        let platform_motion = platform.map_or(Vec3::ZERO, |index| self.platform_motion(index));
        let mut predicted = PredictedMotions::new();
        if let Some(index) = platform
            && platform_motion != Vec3::ZERO
        {
            predicted.push((index, None));
        }
        let belt_motion = belt_velocity * self.dt;
        let ground_motion = platform_motion + belt_motion;
        let planes = self.push_planes(platform, ground_motion, &mut predicted);
        let start = self.position;
        let pushed = planes.clip(ground_motion).filter(|&delta| delta != ground_motion);
        let delta = pushed.map_or(platform_motion, |delta| delta - belt_motion);
        if delta != Vec3::ZERO || belt_motion != Vec3::ZERO {
            self.ignore_movable_bodies(ground_motion, &mut predicted);
        }
        self.obstacles.use_predicted_poses(predicted);
        // The platform is now at its end-of-step pose, where it may overlap the character.
        if let Some(index) = platform
            && delta == platform_motion
        {
            self.obstacles.ignored.push(index);
        }
        self.collide_and_slide(delta);
        self.obstacles.ignored.clear();
        // The platform is no longer ignored, since its belt may run into one of its own walls.
        self.collide_and_slide(belt_motion);
        self.ground_height += self.up.height(self.position) - self.up.height(start);
        platform_motion / self.dt + belt_velocity
    }

    /// How far a platform carries the character in this step.
    fn platform_motion(&self, index: u32) -> Vec3 {
        let body = self.obstacles.body(index);
        let motion = self.obstacles.displacement_at(body, self.standing_point(body));
        // A dynamic body slower than 1 mm/s is not followed, so that it can fall asleep.
        if body.is_dynamic() && motion.length() < 1e-3 * self.dt { Vec3::ZERO } else { motion }
    }

    /// Only an immovable body may push the character off its platform or crush it, so the rest are ignored while it
    /// is carried. Those that move with the platform are predicted to move as far as the character does.
    fn ignore_movable_bodies(&mut self, platform_motion: Vec3, predicted: &mut PredictedMotions) {
        for obstacle in 0..self.obstacles.all.len() {
            let index = self.obstacles.all[obstacle].body;
            let body = self.obstacles.body(index);
            if !is_immovable(body) && predicted.iter().all(|motion| motion.0 != index) {
                let rides_platform =
                    (body.velocity * self.dt).dot(platform_motion) > 0.5 * platform_motion.length_squared();
                predicted.push((index, Some(if rides_platform { platform_motion } else { Vec3::ZERO })));
                self.obstacles.ignored.push(index);
            }
        }
    }

    /// Where the character stands on a body: at its feet, clamped to the local AABB if the body is dynamic.
    pub fn standing_point(&self, body: &Body) -> Vec3 {
        if !body.is_dynamic() {
            return self.position;
        }
        let (center, half_extents) = body.shape.rotated_aabb(Quat::IDENTITY);
        let center = Vec3::from(center) + body.shape_offset;
        let half_extents = Vec3::from(half_extents);
        let local = body.pose.rotation.conjugate().rotate(self.obstacles.arm(body, self.position));
        body.pose.rotation.rotate(local.clamp(center - half_extents, center + half_extents))
            - self.obstacles.arm(body, Vec3::ZERO)
    }

    /// Casts each moving obstacle against the character, in the frame of its platform.
    fn incoming_hits(&self, platform: Option<u32>, platform_motion: Vec3) -> SmallVec<[IncomingHit; 4]> {
        let mut hits = SmallVec::new();
        if !self.obstacles.any_moving {
            return hits;
        }
        let padding = self.padding();
        let shape = self.shape.at(self.position, self.rotation);
        for obstacle in &self.obstacles.all {
            let body = self.obstacles.body(obstacle.body);
            if Some(obstacle.body) == platform || body.character.is_some() || body.speed_bound() == 0.0 {
                continue;
            }
            let max_distance = padding + body.speed_bound() * self.dt;
            let Some((normal, distance)) = obstacle.separation(&shape, max_distance) else {
                continue;
            };
            let point = push_point(&self.obstacles, body, &shape, normal, distance);
            let relative_motion = platform_motion - self.obstacles.displacement_at(body, point);
            if let Some(hit) = obstacle.first_hit(&shape, relative_motion, padding, 1.0) {
                let normal = Vec3::from(hit.axis.normal);
                let penetration = -relative_motion.dot(normal) * (1.0 - hit.fraction);
                hits.push(IncomingHit {
                    body: obstacle.body,
                    part: obstacle.number,
                    normal,
                    point,
                    penetration,
                });
            }
        }
        hits
    }

    /// A plane for each body that is about to hit the character, with the distance that it must move along the
    /// normal. The dynamic bodies among them are added to `predicted`.
    fn push_planes(
        &mut self,
        platform: Option<u32>,
        platform_motion: Vec3,
        predicted: &mut PredictedMotions,
    ) -> ClipPlanes {
        let mut planes = ClipPlanes::default();
        for hit in self.incoming_hits(platform, platform_motion) {
            let normal = hit.normal;
            let body = self.obstacles.body(hit.body);
            let penetration = if body.is_dynamic() {
                self.resolve_impact(body, normal, hit.point, platform_motion) * self.dt
            } else {
                hit.penetration
            };
            // In the air, its own motion may take it out of the way.
            let own_motion = if self.character.is_grounded() {
                Vec3::ZERO
            } else {
                let velocity = self.character.desired_velocity + self.character.external_velocity;
                (velocity + 0.5 * self.velocity_change()) * self.dt - platform_motion
            };
            let penetration = penetration - own_motion.dot(normal).fmax(0.0);
            if penetration > 0.0 {
                let distance = penetration + normal.dot(platform_motion);
                if body.is_dynamic() {
                    predicted.push((hit.body, Some(normal * distance)));
                }
                self.obstacles.ignored.push(hit.body);
                self.record_hit((hit.body, hit.part), normal);
                // On the ground it is pushed horizontally, and not into the floor or into the air.
                let sideways = self.up.horizontal(normal);
                if self.character.is_grounded() && sideways.length() > 0.5 {
                    planes.add(sideways.normalize(), distance / sideways.length());
                } else {
                    planes.add(normal, distance);
                }
            }
        }
        planes
    }

    /// Solves an inelastic collision with a dynamic body, which a grounded character resists with its strength.
    /// Returns their common speed along the normal, relative to the platform, and raises the external velocity to it.
    fn resolve_impact(&mut self, body: &Body, normal: Vec3, point: Vec3, platform_motion: Vec3) -> f32 {
        let character = &mut *self.character;
        let arm = self.obstacles.arm(body, point);
        let body_mass = effective_mass(body, arm, normal);
        let own_mass = character.settings.mass;
        let platform_velocity = platform_motion / self.dt;
        let body_speed = (body.velocity_at(arm) - platform_velocity).dot(normal);
        let own_speed = (character.velocity - platform_velocity).dot(normal);
        let grounded = character.is_grounded();
        let resisting_impulse = if grounded { character.settings.strength() * self.dt } else { 0.0 };
        let momentum = body_mass * body_speed + own_mass * own_speed - resisting_impulse;
        let speed = (momentum / (body_mass + own_mass)).fmin(body_speed);
        if speed <= 0.0 || grounded && self.up.height(normal) < -0.7 {
            return 0.0;
        }
        let knockback = normal * (speed - character.external_velocity.dot(normal)).fmax(0.0);
        character.external_velocity += if grounded { self.up.horizontal(knockback) } else { knockback };
        speed
    }
}
