//! Moving a character out of overlaps. That never takes it deeper into anything.

use glam::Vec3;
use smallvec::SmallVec;

use super::controller::Controller;
use super::obstacles::{ObstacleContact, is_immovable};
use super::planes::{ClipPlanes, MAX_PLANES};
use crate::base::portable::MinMax;
use crate::base::tuning::{CHARACTER_SLOP, MAX_DEPENETRATION_SPEED};

/// The translation that clears the contact planes of the overlaps, as far as they agree.
struct Resolution {
    translation: Vec3,
    /// Whether it clears them all.
    is_complete: bool,
    /// Whether it is longer than the planes hold for. Each stands for its obstacle only nearby, and two that nearly face
    /// each other meet far beyond both obstacles.
    is_far: bool,
}

impl Controller<'_, '_> {
    /// The obstacles within the padding.
    pub fn overlaps(&mut self) -> SmallVec<[ObstacleContact; 4]> {
        self.obstacles.contacts(&self.shape.at(self.position, self.rotation), -2.0 * CHARACTER_SLOP)
    }

    /// Moves out of overlaps at the recovery speed. Returns whether it is [escaping](super::escape), and so moves in no
    /// other way.
    pub fn recover(&mut self) -> bool {
        let fraction = self.character.settings.recovery_speed;
        let resolution = self.resolve_overlaps();
        let last_direction = self.character.escape.take();
        if (last_direction.is_some() || resolution.is_far || !resolution.is_complete)
            && fraction > 0.0
            && let Some((direction, distance)) = self.find_escape(last_direction)
        {
            self.position += direction * (distance * fraction).fmin(MAX_DEPENETRATION_SPEED * self.dt);
            self.character.escape = Some(direction);
            return true;
        }
        let max_distance = if resolution.is_far { self.gentle_speed() * self.dt } else { f32::INFINITY };
        self.slide_out((resolution.translation * fraction).clamp_length_max(max_distance));
        false
    }

    /// Restores the padding from every obstacle, as far as there is room.
    pub fn depenetrate(&mut self) {
        let translation = self.resolve_overlaps().translation;
        self.slide_out(translation);
    }

    /// It keeps up with a crusher that draws back, as a lift does that takes it down from a ceiling (m/s).
    fn gentle_speed(&self) -> f32 {
        let crushers = self.obstacles.all.iter().filter(|obstacle| obstacle.crushing_normal.is_some());
        let speeds = crushers.map(|obstacle| self.obstacles.body(obstacle.body).speed_bound());
        MAX_DEPENETRATION_SPEED + speeds.fold(0.0, f32::fmax)
    }

    fn resolve_overlaps(&mut self) -> Resolution {
        let start = self.position;
        let mut planes = ClipPlanes::default();
        let mut is_complete = false;
        for _ in 0..MAX_PLANES {
            let moved = self.position - start;
            // The path comes first, since a surface that it has crossed would push from the wrong side.
            let is_barred =
                self.barrier(start, moved).is_some_and(|(normal, offset)| !planes.add(normal, offset));
            if !is_barred {
                // Deepest first: that is a face, and resolving it also resolves the internal edges beside it.
                let overlaps = self.overlaps();
                let corrections = overlaps.iter().filter_map(|contact| self.correction(contact, moved));
                let Some((normal, depth)) = corrections.max_by(|a, b| a.1.total_cmp(&b.1)) else {
                    is_complete = true;
                    break;
                };
                planes.add(normal, depth + normal.dot(moved));
            }
            let Some(translation) = planes.clip(Vec3::ZERO) else { break };
            self.position = start + translation;
        }
        let translation = std::mem::replace(&mut self.position, start) - start;
        // The way out of a lone obstacle is exact at any depth.
        let is_far = translation.length() > self.shape.nominal.radius() + self.padding()
            && (planes.len() > 1 || self.overlaps().len() > 1 || !self.character.crushers.is_empty());
        Resolution { translation, is_complete, is_far }
    }

    /// The plane of the first static or kinematic surface in the way of a translation from `start`.
    fn barrier(&mut self, start: Vec3, translation: Vec3) -> Option<(Vec3, f32)> {
        if translation == Vec3::ZERO {
            return None;
        }
        let hit = self.obstacles.cast(&self.shape.at(start, self.rotation), translation)?;
        is_immovable(self.obstacles.body(hit.body))
            .then_some((hit.normal, hit.fraction * hit.normal.dot(translation)))
    }

    /// The translation is swept, since it may cross a thin obstacle.
    fn slide_out(&mut self, translation: Vec3) {
        if translation == Vec3::ZERO {
            return;
        }
        let bodies = self.obstacles.all.iter().map(|obstacle| obstacle.body);
        self.obstacles.ignored = bodies.filter(|&body| self.is_coincident_character(body)).collect();
        self.collide_and_slide(translation);
        self.obstacles.ignored.clear();
    }

    /// The direction and the distance that resolve one overlap. `moved` is the translation so far.
    fn correction(&self, contact: &ObstacleContact, moved: Vec3) -> Option<(Vec3, f32)> {
        let &ObstacleContact { body, normal, separation, .. } = contact;
        let other = self.obstacles.body(body);
        let is_coincident = self.is_coincident_character(body);
        let (normal, depth) =
            if other.character.is_some() && self.up.height(normal).abs() < 0.9 || is_coincident {
                // Each character resolves half. Coincident ones have no normal, and separate sideways by body index.
                let side = if body < self.character.body { self.up.side() } else { -self.up.side() };
                let normal = if is_coincident { side } else { normal };
                (normal, 0.5 * (-separation - normal.dot(moved)))
            } else if self.is_walkable(normal) {
                // Straight up, so that it does not creep down a slope.
                (self.up.0, -separation / self.up.height(normal))
            } else if other.is_dynamic() && !self.is_light_body(body) {
                // The solver pushes the body out, so only a deep overlap, as with a jammed body, moves the character.
                (normal, -separation - 2.0 * self.padding())
            } else if other.is_dynamic() || other.character.is_some() {
                // A light body is left to the solver, and a character on top of this one moves itself.
                (normal, 0.0)
            } else {
                (normal, -separation)
            };
        (depth > CHARACTER_SLOP).then_some((normal, depth))
    }

    fn is_coincident_character(&self, body: u32) -> bool {
        let other = self.obstacles.body(body);
        other.character.is_some() && (other.origin() - self.obstacles.origin).length() < 1e-3
    }
}
