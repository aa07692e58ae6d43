//! A quick proof that a pair is still apart. Most pairs of nearby bodies are, and need no more than this.

use glam::{Quat, Vec3A, Vec4};

use crate::body::Body;
use crate::tuning::SPECULATIVE_GAP;

/// A gap along a direction that is fixed in the world.
#[derive(Clone, Copy, Debug)]
pub(super) struct Clearance {
    /// The direction from A to B, and how far apart along it their centres would be if they touched (m).
    plane: Vec4,
    /// Of A and B, when that was so.
    rotations: [Quat; 2],
}

impl Clearance {
    pub const NONE: Self = Self { plane: Vec4::new(0.0, 0.0, 0.0, f32::MAX), rotations: [Quat::IDENTITY; 2] };

    /// The bodies are now at least `gap` apart along `normal`, in A's axes.
    #[inline]
    pub fn new([a, b]: [&Body; 2], normal: Vec3A, gap: f32) -> Self {
        let (normal, offset) = (a.pose.rotation * normal, (b.pose.position - a.pose.position).as_vec3a());
        let rounding = 4.0 * f32::EPSILON * offset.abs().max_element();
        Self { plane: normal.extend(normal.dot(offset) - gap + rounding), rotations: [a.pose.rotation, b.pose.rotation] }
    }

    /// Whether they are too far apart for a manifold, and will not meet in the next `dt` seconds.
    #[inline]
    pub fn holds(&self, [a, b]: [&Body; 2], dt: f32) -> bool {
        if self.plane.w == f32::MAX {
            return false;
        }
        // Two unit quaternions are at least half as far apart as any unit vector that they turn.
        let swing = |body: &Body, then: Quat| 2.0 * (body.pose.rotation - then).length() * body.swing;
        let (normal, offset) = (Vec3A::from_vec4(self.plane), (b.pose.position - a.pose.position).as_vec3a());
        let gap = normal.dot(offset) - self.plane.w - swing(a, self.rotations[0]) - swing(b, self.rotations[1]);
        let closing = normal.dot(Vec3A::from(a.velocity) - Vec3A::from(b.velocity)) + a.swing_speed + b.swing_speed;
        gap > SPECULATIVE_GAP.max(closing * dt)
    }
}
