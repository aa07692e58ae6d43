//! Telling when a cast from a camera has hit what carries the camera, only because that is ahead of where it is drawn.
//!
//! A camera is drawn between two steps, and a cast finds each entity at the later one. At speed the camera is then
//! outside its carrier, and may look at its back.

use glam::DVec3;

use super::{NodeId, Scene};

/// A point is on a cast's line if it is within this angle of it, as seen from the origin (rad).
const ON_LINE_ANGLE: f64 = 1e-3;

/// The interpolation fractions at which a camera may have been placed: this frame's, and the last frame's.
pub(crate) type Blends = [f32; 2];

/// A camera and a cast, moved from where an entity is drawn to where it is, so that they can be tested against it.
pub(crate) struct CameraCast {
    eye: DVec3,
    origin: DVec3,
    delta: DVec3,
    /// Whether the cast leads straight out from the camera, as it does from the near plane.
    is_from_eye: bool,
    /// Whether the hierarchy moves the camera with the entity.
    is_attached: bool,
}

impl CameraCast {
    /// Whether the entity carries the camera, and is not hit where it is drawn. `contains` tests a point against the
    /// entity, and `hits` an origin and a delta.
    pub fn misses_carrier(
        &self,
        contains: impl Fn(DVec3) -> bool,
        hits: impl Fn(DVec3, DVec3) -> bool,
    ) -> bool {
        if self.is_from_eye {
            (self.is_attached || contains(self.eye)) && !hits(self.origin, self.delta)
        } else {
            contains(self.eye) && contains(self.origin)
        }
    }
}

impl Scene {
    /// A cast that has hit `node`, with each camera. There are none if the node is drawn where it is.
    pub fn camera_casts(
        &mut self,
        node: NodeId,
        origin: DVec3,
        delta: DVec3,
        blends: Blends,
    ) -> Vec<CameraCast> {
        let mut casts = Vec::new();
        if self.graph.cameras().next().is_none() {
            return casts;
        }
        let resolved = self.resolve(node);
        let Some(pose) = resolved.interpolated_by else { return casts };
        let direction = delta.normalize_or_zero();
        for &blend in if blends[0] == blends[1] { &blends[..1] } else { &blends } {
            let drawn = self.drawn(node, blend);
            let (position, drawn_position) = (resolved.world.position(), drawn.matrix.translation);
            if position == drawn_position.into() && resolved.world.rotation == drawn.rotation {
                continue;
            }
            let turn = (resolved.world.rotation * drawn.rotation.conjugate()).as_dquat().normalize();
            let moved = |point: DVec3| position.as_dvec3() + turn * (point - drawn_position.as_dvec3());
            for camera in self.graph.cameras().collect::<Vec<_>>() {
                let eye = self.drawn(camera, blend).matrix.translation.as_dvec3();
                let along = (origin - eye).dot(direction).max(0.0);
                let rounding = 4.0 * f64::from(f32::EPSILON) * eye.length();
                casts.push(CameraCast {
                    eye: moved(eye),
                    origin: moved(origin),
                    delta: turn * delta,
                    is_from_eye: origin.distance(eye + direction * along) <= ON_LINE_ANGLE * along + rounding,
                    is_attached: self.resolve(camera).interpolated_by == Some(pose),
                });
            }
        }
        casts
    }
}
