//! A hand and what it has let go of, which do not collide until they have parted.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::{Joint, JointKind, Joints};
use crate::bodies::Bodies;

/// How long a hand's follow-through lasts (s).
const FOLLOW_THROUGH: f32 = 0.25;
/// A body is thrown if it goes this fraction of the hand's radius in that time.
const THROWN_FRACTION: f32 = 0.5;
/// An overlap of this fraction of the hand's radius is a grip, and not a touch.
const GRIPPED_FRACTION: f32 = 0.1;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Release {
    /// The one with a target, and the one that it held.
    pub bodies: [u32; 2],
    /// Until they collide again if they are apart (s).
    pub remaining: f32,
}

impl Joints {
    /// What the removal of a joint starts, if it is a weld by which a body with a target holds a dynamic one. What is put down
    /// has none, so it can be pushed, or rest on the palm. `distance` is between the surfaces of two bodies.
    pub fn release_of(
        &self,
        joint: &Joint,
        bodies: &Bodies,
        gravity: Vec3,
        distance: impl FnOnce([u32; 2]) -> f32,
    ) -> Option<Release> {
        let (a, b) = joint.non_colliding_pair().filter(|_| joint.kind == JointKind::Weld)?;
        let (pair, target) =
            [[a, b], [b, a]].into_iter().find_map(|pair| Some((pair, self.target_of(pair[0])?)))?;
        let [hand, held] = pair.map(|body| &bodies.all[body]);
        // What is too heavy to lift has been pushed, and must still stop the hand.
        let is_thrown = held.mass * gravity.length() <= target.max_force
            && held.velocity.length() * FOLLOW_THROUGH > THROWN_FRACTION * hand.bounding_radius;
        let is_free = hand.is_dynamic() && held.is_dynamic();
        (is_free && (is_thrown || distance(pair) < -GRIPPED_FRACTION * hand.bounding_radius))
            .then_some(Release { bodies: pair, remaining: if is_thrown { FOLLOW_THROUGH } else { 0.0 } })
    }
}
