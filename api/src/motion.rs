//! Velocities, from the poses that something has had.

use b3d_physics::{MAX_ANGULAR_SPEED, MAX_SPEED};
use glam::{Quat, Vec3};
use libm::{atan2f, sincosf};

/// How many times faster than in the interval before a motion may be. Anything more is a jump.
const MAX_GROWTH: f32 = 2.0;
/// Keeps rounding from taking a speed past the solver's limit.
const SPEED_MARGIN: f32 = 0.999;

/// In radians a second.
pub(crate) fn angular_velocity(from: Quat, to: Quat, seconds: f32) -> Vec3 {
    let turn = to * from.conjugate();
    let angle = if from == to { 0.0 } else { 2.0 * atan2f(turn.xyz().length(), turn.w.abs()) };
    turn.xyz().normalize_or_zero() * angle.copysign(turn.w) / seconds
}

/// It is zero if the velocity is not finite.
pub(crate) fn limited(velocity: Vec3, speed: f32) -> Vec3 {
    if velocity.length().is_finite() { velocity.clamp_length_max(speed) } else { Vec3::ZERO }
}

/// The inverse of [`angular_velocity`].
pub(crate) fn turned(rotation: Quat, angular_velocity: Vec3, seconds: f32) -> Quat {
    let (axis, speed) = angular_velocity.normalize_and_length();
    let (sine, cosine) = sincosf(0.5 * speed * seconds);
    if sine == 0.0 { rotation } else { Quat::from_vec4((axis * sine).extend(cosine)) * rotation }
}

/// Finite differences with a slope limiter, so that a smooth motion has its velocities at once, and a jump has none.
#[derive(Clone, Copy, Default)]
pub(crate) struct VelocityEstimate {
    pub linear: Vec3,
    /// In radians a second.
    pub angular: Vec3,
    last_pose: Option<(Vec3, Quat)>,
    /// Linear and angular, before they were limited.
    last_speeds: [f32; 2],
}

impl VelocityEstimate {
    /// Takes the pose that is `seconds` after the last.
    pub fn update(&mut self, position: Vec3, rotation: Quat, seconds: f32) {
        let Some((from, turned_from)) = self.last_pose.replace((position, rotation)) else { return };
        let found = [
            limited((position - from) / seconds, SPEED_MARGIN * MAX_SPEED),
            limited(angular_velocity(turned_from, rotation, seconds), SPEED_MARGIN * MAX_ANGULAR_SPEED),
        ];
        let last = std::mem::replace(&mut self.last_speeds, found.map(Vec3::length));
        [self.linear, self.angular] =
            [0, 1].map(|kind| found[kind].clamp_length_max(MAX_GROWTH * last[kind]));
    }
}
