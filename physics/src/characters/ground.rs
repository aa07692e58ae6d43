//! Ground detection and ground snapping.

use glam::{DVec3, Vec3};

use super::controller::Controller;
use super::obstacles::{ObstacleContact, ProbeHit, contact_point};
use super::planes::ClipPlanes;
use crate::base::portable::MinMax;
use crate::base::tuning::{CHARACTER_SLOP, CHARACTER_TOUCH_DISTANCE, MAX_STAIR_BEVEL};
use crate::bodies::BodyId;

/// What is under a character's feet, from [`CharacterRef::ground`](crate::CharacterRef::ground).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Ground {
    /// The body or the character that it stands on. That may have been removed since the last step.
    pub body: BodyId,
    /// The [part](crate::Hit::part) of that body.
    pub part: u32,
    /// The contact point, in world space (m).
    pub point: DVec3,
    /// The unit normal of the surface.
    pub normal: Vec3,
    /// The velocity at which it carries the character (m/s).
    pub velocity: Vec3,
    /// Whether it is too steep to stand on.
    pub steep: bool,
    /// The normal of the plane in which the next walk starts. On the edge of a stair it is straight up.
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
            let drop = snap_distance * self.cast(-self.up.0 * snap_distance)?.fraction;
            // A tiny drop is rounding, and would make a standing character jitter.
            self.position -= self.up.0 * if drop < 0.2 * CHARACTER_SLOP { 0.0 } else { drop };
        }
        let ground = self.touched_ground(tolerance);
        if ground.is_some_and(|ground| !ground.steep)
            || self.up.height(start) - self.up.height(self.position) <= tolerance
        {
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
            let point = contact_point(&shape, controller.up, contact.normal, contact.separation + padding);
            let ground = Ground {
                body: controller.obstacles.stores.bodies.id(contact.body),
                point: controller.obstacles.origin + point.as_dvec3(),
                normal: contact.normal,
                part: contact.part,
                velocity: controller.platform_velocity(contact.body)
                    + controller.belt_velocity(contact.body, contact.normal),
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
            self.ground_height = self.up.height(point);
            return Some(ground);
        }
        let mut steep = None;
        let up = self.up;
        for contact in contacts.iter().filter(|contact| up.height(contact.normal) > 1e-2) {
            let (ground, point) = ground_and_point(self, contact);
            if let Some(normal) = self.find_stair_tread(point, contact.normal) {
                return Some(Ground { normal, walk_normal: self.up.0, ..ground });
            }
            if self.is_crossing_ridge(point, contact.normal) {
                return Some(Ground { normal: self.up.0, walk_normal: self.up.0, ..ground });
            }
            steep = steep.or(Some(ground));
        }
        let steep = steep?;

        // A character wedged between steep slopes must be able to jump out, so their crease counts as ground.
        let mut slopes = ClipPlanes::default();
        for contact in &contacts {
            slopes.add(contact.normal, 0.0);
        }
        let slide = slopes.clip(-self.up.0).unwrap_or_default();
        let normal = (self.up.0 + slide).normalize_or_zero();
        if contacts.len() > 1 && self.is_walkable(normal) {
            self.ground_height = self.up.height(self.position);
            return Some(Ground { normal, walk_normal: normal, ..steep });
        }
        Some(Ground { steep: true, ..steep })
    }

    /// A round shape on the edge of a stair has a steep contact normal, as has any shape on a bevelled kerb. Such a
    /// contact is ground if there is a tread just behind it, within the step height. Returns the tread's normal.
    fn find_stair_tread(&mut self, point: Vec3, normal: Vec3) -> Option<Vec3> {
        let step_height = self.character.settings.step_height;
        let inward = -self.up.horizontal(normal).normalize_or_zero();
        let max_height = self.max_step_top(point);
        let depth = max_height - self.up.height(point) + 2.0 * CHARACTER_TOUCH_DISTANCE;
        let probe_distances = [0.25 * MAX_STAIR_BEVEL, MAX_STAIR_BEVEL, 0.4 * step_height, 0.9 * step_height];
        let tread = probe_distances.into_iter().find_map(|distance| {
            let above = self.up.with_height(point + inward * distance, max_height + CHARACTER_TOUCH_DISTANCE);
            let surface = if depth > 0.0 { self.obstacles.probe_down(above, depth) } else { None };
            surface.filter(|surface| self.is_walkable(surface.normal) && surface.height <= max_height)
        })?;
        let is_on_edge = tread.height - self.up.height(point) < MAX_STAIR_BEVEL;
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
        let is_climbing = self.up.height(point) > self.ground_height + 4.0 * CHARACTER_SLOP;
        if self.up.height(point) > max_height
            || !is_climbing && !self.floor_below().is_some_and(|floor| self.is_walkable(floor.normal))
        {
            return false;
        }
        // Over this distance, any slope that is too steep rises by more than the step height.
        let settings = &self.character.settings;
        let distance = settings.step_height / libm::tanf(settings.max_slope.clamp(0.1, 1.5))
            + self.shape.nominal.radius();
        let raised = self.shape.at(self.up.with_height(self.position, max_height), self.rotation);
        self.obstacles.cast(&raised, -self.up.horizontal(normal).normalize_or_zero() * distance).is_none()
    }

    /// The highest surface that it may step onto: the step height above its last ground, or above `point` if lower.
    fn max_step_top(&self, point: Vec3) -> f32 {
        self.ground_height.fmin(self.up.height(point))
            + self.character.settings.step_height
            + 4.0 * CHARACTER_SLOP
    }

    /// The surface under its centre, if that is within the step height of its feet, or within the snap distance of
    /// its last ground.
    fn floor_below(&mut self) -> Option<ProbeHit> {
        let settings = &self.character.settings;
        let descent = (self.ground_height - self.up.height(self.position)).fmax(0.0);
        let depth = settings.step_height.fmax(settings.floor_snap - descent);
        self.obstacles.probe_down(self.position + self.up.0 * MAX_STAIR_BEVEL, depth + MAX_STAIR_BEVEL)
    }

    /// The index of the ground's body, unless that has been removed.
    pub fn ground_body(&self, ground: &Ground) -> Option<u32> {
        self.obstacles.stores.bodies.find(ground.body).ok()
    }

    /// The part of the velocity of a body's surface that lies in the plane with this normal.
    pub fn belt_velocity(&self, index: u32, normal: Vec3) -> Vec3 {
        let velocity = self.obstacles.body(index).surface_velocity().reject_from_normalized(normal);
        if self.is_light_body(index) { Vec3::ZERO } else { velocity }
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
