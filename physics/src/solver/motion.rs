//! Bodies as the solver sees them, and all that it does to one body at a time.
//!
//! Angular velocity is held along the principal axes, scaled by the square root of each moment of
//! inertia. In that space the inertia is the identity: a constraint row is read and pushed with the
//! same three numbers, and the kernels multiply by no tensor.

use glam::{Mat3, Vec3, Vec4};

use super::Timing;
use crate::body::Body;
use crate::limits::{MAX_ANGULAR_SPEED, MAX_COORDINATE, MAX_SPEED};
use crate::math::flush_to_zero;
use crate::tuning::{SLEEP_SPEED, SLEEP_SPEED_SHARE};

/// A velocity, or a change of velocity or of pose.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, align(32))]
pub(super) struct Motion {
    /// The fourth number is the inverse mass, so that one gather fetches both.
    pub linear: Vec4,
    pub angular: Vec4,
}

/// What acts on a body apart from constraints.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Drive {
    /// What a sub-step adds to the velocity.
    pub gain: Motion,
    /// The velocity at the start of the step.
    pub initial: Motion,
    /// The velocity in this sub-step before any constraint pushed.
    free: Motion,
    /// The share of the velocity that damping leaves after a sub-step.
    retained: Motion,
}

/// How a body is turned, as records to gather.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, align(64))]
pub(super) struct Frame {
    /// The rows of the matrix that takes an angular impulse to the solver's angular space.
    pub to_solver: [Vec4; 3],
    pub rotation: Vec4,
}

impl Frame {
    /// Takes an angular velocity or a turn from the solver's space to the world's.
    fn to_world(self, angular: Vec4) -> Vec3 {
        let [x, y, z] = self.to_solver;
        (x * angular.x + y * angular.y + z * angular.z).truncate()
    }
}

/// Reads a body in: its velocity in the first sub-step, its travel so far, and what stays fixed.
#[inline]
pub(super) fn load(body: &Body, timing: &Timing) -> (Motion, Motion, Drive, Frame) {
    let axes: Mat3 = body.principal_axes();
    let roots = body.inertia.radii * body.mass.sqrt();
    let frame = Frame {
        to_solver: [0, 1, 2].map(|axis| (axes.col(axis) / roots[axis]).extend(0.0)),
        rotation: body.pose.rotation.into(),
    };
    let initial = Motion {
        linear: body.velocity.extend(body.mass.recip()),
        angular: (axes.transpose() * body.angular_velocity * roots).extend(0.0),
    };
    let h = timing.substep;
    let retained = |damping: f32| Vec3::splat(1.0 / (1.0 + h * damping)).extend(1.0);
    let mut drive = Drive {
        gain: Motion { linear: (timing.gravity * (body.gravity_scale * h)).extend(0.0), angular: Vec4::ZERO },
        initial,
        free: initial,
        retained: Motion { linear: retained(body.linear_damping), angular: retained(body.angular_damping) },
    };
    let mut velocity = initial;
    accelerate(&mut velocity, &mut drive);
    let travel = Motion { linear: Vec3::ZERO.extend(initial.linear.w), angular: Vec4::ZERO };
    (velocity, travel, drive, frame)
}

/// Starts a sub-step: applies damping and gravity, and warm starts.
///
/// Rows do not change within a step, so applying every constraint's last impulse again is the same
/// as repeating what they did to each body together. That takes no pass over the constraints.
#[inline]
pub(super) fn accelerate(velocity: &mut Motion, drive: &mut Drive) {
    let advance = |velocity: &mut Vec4, free: &mut Vec4, retained: Vec4, gain: Vec4| {
        let pushed = *velocity - *free;
        *free = *velocity * retained + gain;
        *velocity = *free + pushed;
    };
    advance(&mut velocity.linear, &mut drive.free.linear, drive.retained.linear, drive.gain.linear);
    advance(&mut velocity.angular, &mut drive.free.angular, drive.retained.angular, drive.gain.angular);
}

/// Adds a sub-step to the way that a body has come in this step.
#[inline]
pub(super) fn advance(travel: &mut Motion, velocity: &Motion, h: f32) {
    travel.linear += velocity.linear * Vec4::new(h, h, h, 0.0);
    travel.angular += velocity.angular * h;
}

/// Writes the step's outcome to the body.
#[inline]
pub(super) fn store(body: &mut Body, velocity: &Motion, travel: &Motion, frame: &Frame, dt: f32) {
    let limited = |vector: Vec3, limit: f32| flush_to_zero(vector).clamp_length_max(limit);
    let (shift, turn) =
        (limited(travel.linear.truncate(), MAX_SPEED * dt), flush_to_zero(frame.to_world(travel.angular)));
    let linear = limited(velocity.linear.truncate(), MAX_SPEED);
    let angular = limited(frame.to_world(velocity.angular), MAX_ANGULAR_SPEED);

    let pose = body.pose.advanced(shift, turn);
    let sound = pose.rotation.is_finite() && (shift + linear + angular).is_finite();
    if sound && pose.position.abs().max_element() <= MAX_COORDINATE {
        (body.pose, body.velocity, body.angular_velocity) = (pose, linear, angular);
    } else {
        (body.velocity, body.angular_velocity) = Default::default();
    }

    // Pushing out of an overlap moves a body but leaves it no velocity, so both are looked at.
    let fastest_point = |linear: Vec3, angular: Vec3| linear.length() + angular.length() * body.reach;
    let speed = fastest_point(body.velocity, body.angular_velocity).max(fastest_point(shift, turn) / dt);
    let resting = body.can_sleep && speed < SLEEP_SPEED.min(SLEEP_SPEED_SHARE * body.reach);
    body.rest_time = if resting { body.rest_time + dt } else { 0.0 };
}
