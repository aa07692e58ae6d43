//! What a character stands on.

use glam::{DVec3, Vec3};
use smallvec::SmallVec;

use super::level;
use super::mover::Mover;
use super::nearby::{Meeting, meeting_point};
use crate::body::BodyId;
use crate::tuning::{CHARACTER_GIVE, GROUND_REACH, NOSING};

/// What is under a character's feet.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Ground {
    /// The body, or the character. It may have been removed since the last step.
    pub body: BodyId,
    /// Where they touch.
    pub point: DVec3,
    /// A unit vector out of its surface.
    pub normal: Vec3,
    /// How fast it carries the character (m/s).
    pub velocity: Vec3,
    /// Whether it is too steep to stand on.
    pub steep: bool,
    /// The normal of the plane to walk on in.
    pub(crate) slope: Vec3,
}

impl Mover<'_, '_> {
    /// The ground that it touches, or else any that it can stand on within `depth` below, down to which it then moves.
    pub fn find_ground(&mut self, depth: f32) -> Option<Ground> {
        let start = self.at;
        if depth > 0.0 {
            self.advance(Vec3::NEG_Y * depth)?;
            // Rounding must not shake one that stands still.
            if start.y - self.at.y < 0.2 * CHARACTER_GIVE {
                self.at = start;
            }
        }
        let ground = self.touched_ground();
        if ground.is_some_and(|ground| !ground.steep) || start.y - self.at.y <= GROUND_REACH {
            return ground;
        }
        self.at = start;
        None
    }

    fn touched_ground(&mut self) -> Option<Ground> {
        let figure = self.figure.clone();
        let solid = figure.at(self.at, self.axes);
        let mut under: SmallVec<[Meeting; 8]> =
            self.nearby.around(&solid, GROUND_REACH).filter(|near| near.normal.y > 1e-2).collect();
        // The nearest first, of those that it can stand on: the others are edges that lie flush with it.
        under.sort_by(|a, b| {
            self.is_walkable(b.normal).cmp(&self.is_walkable(a.normal)).then(a.measure.total_cmp(&b.measure))
        });
        let mut steep = None;
        for near in under {
            let point = meeting_point(&solid, near.normal, near.measure + self.character.settings.margin());
            let ground = Ground {
                body: self.nearby.scene.bodies.id(near.body),
                point: self.nearby.origin + point.as_dvec3(),
                normal: near.normal,
                velocity: self.ground_velocity(near.body),
                steep: false,
                slope: near.normal,
            };
            if self.is_walkable(near.normal) {
                self.footing = point.y;
                return Some(ground);
            } else if let Some(normal) = self.perch(point, near.normal) {
                return Some(Ground { normal, slope: Vec3::Y, ..ground });
            }
            steep = steep.or(Some(Ground { steep: true, ..ground }));
        }
        steep
    }

    /// A round foot meets the edge of a stair steeply, and so does any foot a bevelled kerb. Either is ground if
    /// there is a tread just behind it, within a step of the last. Returns that tread's normal.
    fn perch(&mut self, point: Vec3, normal: Vec3) -> Option<Vec3> {
        let (step, inward) = (self.character.settings.step_height, -level(normal).normalize_or_zero());
        let top = self.footing.min(point.y) + step + 4.0 * CHARACTER_GIVE;
        let (tread, tread_normal) =
            [0.25 * NOSING, NOSING, 0.4 * step, 0.9 * step].into_iter().find_map(|distance| {
                let depth = top - point.y + NOSING;
                let above = (point + inward * distance).with_y(top + 2e-3);
                let surface = (depth > 0.0).then(|| self.nearby.surface_under(above, depth))??;
                (self.is_walkable(surface.1) && surface.0 <= top).then_some(surface)
            })?;
        let (on_edge, climbing) = (tread - point.y < NOSING, tread > self.footing + NOSING);
        // With nothing under the rest of it, it is hanging from a ledge by its rim.
        if !climbing {
            let (_, floor) = self.nearby.surface_under(self.at + Vec3::Y * NOSING, step + NOSING)?;
            (on_edge || self.is_walkable(floor)).then_some(())?;
        }
        if on_edge {
            self.footing = tread;
        }
        Some(tread_normal)
    }

    /// The body of a ground, if it is still there to carry the character.
    pub fn carrier(&self, ground: &Ground) -> Option<u32> {
        self.nearby.scene.bodies.find(ground.body).ok()
    }

    /// How fast a body carries the character. One that is loose and light rolls away from under it.
    pub fn ground_velocity(&self, index: u32) -> Vec3 {
        let body = self.nearby.body(index);
        if self.is_loose(index) {
            Vec3::ZERO
        } else {
            body.velocity_at(self.nearby.arm(body, self.at) - body.velocity * self.dt)
        }
    }
}
