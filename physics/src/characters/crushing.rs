//! Kinematic bodies that crush a character against something else, and so penetrate it.
//!
//! The axis of minimum penetration would flip once such a body is half-way through. The character would then be thrown
//! out at its back, or would fall through a lift. So each part keeps the normal that it entered with.

use glam::Vec3;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::cast;
use super::controller::Controller;
use super::obstacles::is_immovable;
use crate::base::portable::Rotation;
use crate::bodies::BodyId;

pub(crate) type Crushers = SmallVec<[Crusher; 1]>;

/// A convex part of a kinematic body that has moved into a character.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Crusher {
    body: BodyId,
    part: u32,
    /// From the part to the character, in the body's axes.
    pub local_normal: Vec3,
}

impl Crusher {
    pub(super) fn is(&self, body: BodyId, part: u32) -> bool {
        self.body == body && self.part == part
    }
}

impl Controller<'_, '_> {
    /// At the end of a move: keeps the crushers that still penetrate, and adds those that have begun to.
    pub fn record_crushers(&mut self) {
        let previous = std::mem::take(&mut self.character.crushers);
        if previous.is_empty() && !self.obstacles.any_moving {
            return;
        }
        let shape = self.shape.at(self.position, self.rotation);
        self.obstacles.gather(&shape.aabb());
        let obstacles = &self.obstacles;
        for obstacle in &obstacles.all {
            let body = obstacles.body(obstacle.body);
            let may_crush =
                obstacle.crushing_normal.is_some() || is_immovable(body) && body.speed_bound() > 0.0;
            if !may_crush || cast::separation(&obstacle.part, &shape, 0.0).is_none() {
                continue;
            }
            let id = obstacles.stores.bodies.id(obstacle.body);
            let kept = previous.iter().copied().find(|crusher| crusher.is(id, obstacle.number));
            self.character.crushers.extend(kept.or_else(|| {
                let before =
                    obstacle.part.translated((-obstacles.displacement_at(body, self.position)).into());
                let (normal, distance) = cast::separation(&before, &obstacles.initial_shape, f32::INFINITY)?;
                // A character that was put deep inside it has no side to keep.
                (distance > -self.shape.nominal.radius() && self.character.escape.is_none()).then(|| {
                    Crusher {
                        body: id,
                        part: obstacle.number,
                        local_normal: body.pose.rotation.conjugate().rotate(normal),
                    }
                })
            }));
        }
    }
}
