//! Ground detection and ground snapping.

use glam::{DVec3, Vec3};

use super::controller::Controller;
use super::horizontal;
use super::obstacles::{ObstacleContact, ProbeHit, contact_point};
use super::planes::ClipPlanes;
use crate::base::tuning::{CHARACTER_SLOP, CHARACTER_TOUCH_DISTANCE, MAX_STAIR_BEVEL};
use crate::bodies::BodyId;

/// What is under a character's feet, from [`CharacterRef::ground`](crate::CharacterRef::ground).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Ground {
    /// The body or the character that it stands on. That may have been removed since the last step.
    pub body: BodyId,
    /// The contact point, in world space (m).
    pub point: DVec3,
    /// The unit normal of the surface.
    pub normal: Vec3,
    /// The velocity at which it carries the character (m/s).
    pub velocity: Vec3,
    /// Whether it is too steep to stand on.
    pub steep: bool,
    /// The normal of the plane in which the next walk starts. On the edge of a stair it is +Y.
    pub(crate) walk_normal: Vec3,
}

impl Controller<'_, '_> {
    /// The ground that the character touches, or else walkable ground within `snap_distance` below, which it snaps to.
    pub fn find_ground(&mut self, snap_distance: f32) -> Option<Ground> {
        self.find_ground_within(snap_distance, CHARACTER_TOUCH_DISTANCE)
    }

    /// As [`Self::find_ground`], where a surface touches if it is within `tolerance` of the padding.
    pub fn find_ground_within(&mut self, snap_distance: f32, tolerance: f32) -> Option<Ground> {
        let start = self.position;
        if snap_distance > 0.0 {
            let drop = snap_distance * self.cast(Vec3::NEG_Y * snap_distance)?.fraction;
            // A tiny drop is rounding, and would make a standing character jitter.
            self.position.y -= if drop < 0.2 * CHARACTER_SLOP { 0.0 } else { drop };
        }
        let ground = self.touched_ground(tolerance);
        if ground.is_some_and(|ground| !ground.steep) || start.y - self.position.y <= tolerance {
            return ground;
        }
        self.position = start;
        None
    }

    /// In order of preference: a walkable surface, the edge of a stair or a ridge, a crease, or a steep slope.
    fn touched_ground(&mut self, tolerance: f32) -> Option<Ground> {
        let swept_shape = self.shape.clone();
        let shape = swept_shape.at(self.position, self.rotation);
        let contacts = self.obstacles.surface_contacts(&shape, tolerance);
        let padding = self.padding();
        let ground_and_point = |controller: &Self, contact: &ObstacleContact| {
            let point = contact_point(&shape, contact.normal, contact.separation + padding);
            let ground = Ground {
                body: controller.obstacles.stores.bodies.id(contact.body),
                point: controller.obstacles.origin + point.as_dvec3(),
                normal: contact.normal,
                velocity: controller.platform_velocity(contact.body),
                steep: false,
                walk_normal: contact.normal,
            };
            (ground, point)
        };
        // It stays on the body that carries its weight, or else two that give way would take turns to.
        let last = self.character.ground.and_then(|ground| self.ground_body(&ground));
        let carrier = last.filter(|&body| self.obstacles.body(body).is_dynamic());
        let walkable = contacts.iter().filter(|contact| self.is_walkable(contact.normal));
        if let Some(contact) = walkable.min_by_key(|contact| Some(contact.body) != carrier) {
            let (ground, point) = ground_and_point(self, contact);
            self.ground_height = point.y;
            return Some(ground);
        }
        let mut steep = None;
        for contact in contacts.iter().filter(|contact| contact.normal.y > 1e-2) {
            let (ground, point) = ground_and_point(self, contact);
            if let Some(normal) = self.find_stair_tread(point, contact.normal) {
                return Some(Ground { normal, walk_normal: Vec3::Y, ..ground });
            }
            if self.is_crossing_ridge(point, contact.normal) {
                return Some(Ground { normal: Vec3::Y, walk_normal: Vec3::Y, ..ground });
            }
            steep = steep.or(Some(ground));
        }
        let steep = steep?;

        // A character wedged between steep slopes must be able to jump out, so their crease counts as ground.
        let mut slopes = ClipPlanes::default();
        for contact in &contacts {
            slopes.add(contact.normal, 0.0);
        }
        let slide = slopes.clip(Vec3::NEG_Y).unwrap_or_default();
        let normal = (Vec3::Y + slide).normalize_or_zero();
        if contacts.len() > 1 && self.is_walkable(normal) {
            self.ground_height = self.position.y;
            return Some(Ground { normal, walk_normal: normal, ..steep });
        }
        Some(Ground { steep: true, ..steep })
    }

    /// A round shape on the edge of a stair has a steep contact normal, as has any shape on a bevelled kerb. Such a
    /// contact is ground if there is a tread just behind it, within the step height. Returns the tread's normal.
    fn find_stair_tread(&mut self, point: Vec3, normal: Vec3) -> Option<Vec3> {
        let step_height = self.character.settings.step_height;
        let inward = -horizontal(normal).normalize_or_zero();
        let max_height = self.max_step_top(point);
        let depth = max_height - point.y + 2.0 * CHARACTER_TOUCH_DISTANCE;
        let probe_distances = [0.25 * MAX_STAIR_BEVEL, MAX_STAIR_BEVEL, 0.4 * step_height, 0.9 * step_height];
        let tread = probe_distances.into_iter().find_map(|distance| {
            let above = (point + inward * distance).with_y(max_height + CHARACTER_TOUCH_DISTANCE);
            let surface = if depth > 0.0 { self.obstacles.probe_down(above, depth) } else { None };
            surface.filter(|surface| self.is_walkable(surface.normal) && surface.height <= max_height)
        })?;
        let is_on_edge = tread.height - point.y < MAX_STAIR_BEVEL;
        let is_climbing = tread.height > self.ground_height + MAX_STAIR_BEVEL;
        if !is_climbing {
            // With no floor under its centre, it would be hanging from a ledge by its rim.
            let floor = self.floor_below()?;
            if !is_on_edge && !self.is_walkable(floor.normal) {
                return None;
            }
        }
        if is_on_edge {
            self.ground_height = tread.height;
        }
        Some(tread.normal)
    }

    /// Whether the contact is on a board or a ridge that is too narrow to have a tread, and low enough to step over.
    fn is_crossing_ridge(&mut self, point: Vec3, normal: Vec3) -> bool {
        let max_height = self.max_step_top(point);
        let is_climbing = point.y > self.ground_height + 4.0 * CHARACTER_SLOP;
        if point.y > max_height
            || !is_climbing && !self.floor_below().is_some_and(|floor| self.is_walkable(floor.normal))
        {
            return false;
        }
        // Over this distance, any slope that is too steep rises by more than the step height.
        let settings = &self.character.settings;
        let distance = settings.step_height / libm::tanf(settings.max_slope.clamp(0.1, 1.5))
            + self.shape.nominal.radius();
        let raised = self.shape.at(self.position.with_y(max_height), self.rotation);
        self.obstacles.cast(&raised, -horizontal(normal).normalize_or_zero() * distance).is_none()
    }

    /// The highest surface that it may step onto: the step height above its last ground, or above `point` if lower.
    fn max_step_top(&self, point: Vec3) -> f32 {
        self.ground_height.min(point.y) + self.character.settings.step_height + 4.0 * CHARACTER_SLOP
    }

    /// The surface under its centre, if that is within the step height of its feet, or within the snap distance of
    /// its last ground.
    fn floor_below(&mut self) -> Option<ProbeHit> {
        let settings = &self.character.settings;
        let descent = (self.ground_height - self.position.y).max(0.0);
        let depth = settings.step_height.max(settings.floor_snap - descent);
        self.obstacles.probe_down(self.position + Vec3::Y * MAX_STAIR_BEVEL, depth + MAX_STAIR_BEVEL)
    }

    /// The index of the ground's body, unless that has been removed.
    pub fn ground_body(&self, ground: &Ground) -> Option<u32> {
        self.obstacles.stores.bodies.find(ground.body).ok()
    }

    /// The velocity at which a body would carry the character. A light body carries nothing: it rolls away.
    pub fn platform_velocity(&self, index: u32) -> Vec3 {
        let body = self.obstacles.body(index);
        if self.is_light_body(index) {
            Vec3::ZERO
        } else {
            body.velocity_at(self.obstacles.arm(body, self.standing_point(body)) - body.velocity * self.dt)
        }
    }
}
