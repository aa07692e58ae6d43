//! Bodies as the solver sees them, and all that it does to one body at a time.
//!
//! Angular velocity is held along the principal axes, scaled by the square root of each moment of
//! inertia. In that space the inertia is the identity: a constraint row is read and pushed with the
//! same three numbers, and the kernels multiply by no tensor.

use glam::{Mat3, Quat, Vec3, Vec4};

use super::Timing;
use super::gyroscope::Gyroscope;
use crate::body::Body;
use crate::limits::{MAX_ANGULAR_SPEED, MAX_COORDINATE, MAX_SPEED};
use crate::math::{Pose, capped, flush_to_zero, rotation_by};
use crate::tuning::{EASY_JOINTS, SLEEP_SPEED, SLEEP_SPEED_SHARE};

/// A velocity, or a change of velocity or of pose.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, align(32))]
pub(super) struct Motion {
    pub linear: Vec4,
    pub angular: Vec4,
}

impl Motion {
    #[inline]
    fn new(linear: Vec3, angular: Vec3) -> Self {
        Self { linear: linear.extend(0.0), angular: angular.extend(0.0) }
    }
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
    gyroscope: Option<Gyroscope>,
    /// For a body with joints, how far the sub-steps have moved it. A bounce adds nothing, which would tear it from them.
    tracked: Option<Vec3>,
}

/// How a body is turned and how it yields, as records to gather.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, align(64))]
pub(super) struct Frame {
    /// The rows of the matrix that takes an angular impulse to the solver's angular space. The fourth
    /// numbers are the inverse masses along X, Y and Z, of which a lock makes one zero.
    pub to_solver: [Vec4; 3],
    pub rotation: Vec4,
}

impl Frame {
    /// Takes an angular velocity or a turn from the solver's space to the world's.
    fn to_world(self, angular: Vec3) -> Vec3 {
        let [x, y, z] = self.to_solver;
        (x * angular.x + y * angular.y + z * angular.z).truncate()
    }
}

/// Reads a body in: its velocity in the first sub-step, its travel so far, and what stays fixed.
#[inline]
pub(super) fn load(body: &Body, timing: &Timing) -> (Motion, Motion, Drive, Frame) {
    let (to_solver, spin, gyroscope) = if body.locks.rotation.any() {
        let (root, inverse) = body.inertia_roots();
        (inverse.as_mat3(), (root.transpose() * body.angular_velocity.as_dvec3()).as_vec3(), None)
    } else {
        let (to_principal, roots) =
            (body.principal_axes().transpose(), body.inertia.radii * body.mass.sqrt());
        let mut spin = to_principal * body.angular_velocity;
        let gyroscope = Gyroscope::first_half(&mut spin, body.inertia.radii, timing.dt);
        (Mat3::from_diagonal(roots.recip()) * to_principal, spin * roots, gyroscope)
    };
    let free = Vec3::select(body.locks.translation, Vec3::ZERO, Vec3::ONE);
    let frame = Frame {
        to_solver: [0, 1, 2].map(|axis| to_solver.row(axis).extend(free[axis] / body.mass)),
        rotation: body.pose.rotation.into(),
    };

    let (h, loads) = (timing.substep, body.loads.as_deref().copied().unwrap_or_default());
    let acceleration = timing.gravity * body.gravity_scale + (loads.force + loads.constant_force) / body.mass;
    let angular_gain = capped(
        to_solver * (loads.torque + loads.constant_torque) * h,
        MAX_ANGULAR_SPEED * body.reach * body.mass.sqrt(),
    );
    let retained = |damping: f32| Vec3::splat(1.0 / (1.0 + h * damping));
    let initial = Motion::new(body.velocity, spin);
    let mut drive = Drive {
        gain: Motion::new(capped(acceleration * free * h, MAX_SPEED), angular_gain),
        initial,
        free: initial,
        retained: Motion::new(retained(body.linear_damping), retained(body.angular_damping)),
        gyroscope,
        tracked: body.jointed.then_some(Vec3::ZERO),
    };
    let mut velocity = initial;
    accelerate(&mut velocity, &mut drive);
    // The spare number of its travel tells its joints how many ways it is shared out.
    let shares = (f32::from(body.joint_count) / EASY_JOINTS).max(1.0);
    (velocity, Motion { linear: Vec3::ZERO.extend(shares), ..Motion::default() }, drive, frame)
}

/// Starts a sub-step: applies damping, gravity and forces, and warm starts.
///
/// A contact's rows do not change within a step, so applying every last impulse again is the same as
/// repeating what they did to each body together. That takes no pass over them. Joints make up their own difference.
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
    travel.linear += velocity.linear * h;
    travel.angular += velocity.angular * h;
}

/// Turns a body that has joints by a sub-step. Their rows follow its rotation, for which a sum of turns is too rough.
#[inline]
pub(super) fn track(frame: &mut Frame, drive: &mut Drive, travel: &Motion, velocity: &Motion, h: f32) {
    if let Some(shift) = &mut drive.tracked {
        let turn = capped(flush_to_zero(frame.to_world(velocity.angular.truncate())), MAX_ANGULAR_SPEED) * h;
        frame.rotation = (rotation_by(turn) * Quat::from_vec4(frame.rotation)).into();
        *shift = travel.linear.truncate();
    }
}

/// Writes the step's outcome to the body.
#[inline]
pub(super) fn store(
    body: &mut Body,
    velocity: &Motion,
    travel: &Motion,
    drive: &Drive,
    frame: &Frame,
    dt: f32,
) {
    let limited = |vector: Vec3, limit: f32| capped(flush_to_zero(vector), limit);
    let shift = limited(drive.tracked.unwrap_or(travel.linear.truncate()), MAX_SPEED * dt);
    let turn = limited(frame.to_world(travel.angular.truncate()), MAX_ANGULAR_SPEED * dt);
    let pose = match drive.tracked {
        Some(_) if frame.rotation != body.pose.rotation.into() => Pose {
            rotation: Quat::from_vec4(frame.rotation).normalize(),
            ..body.pose.advanced(shift, Vec3::ZERO)
        },
        Some(_) => body.pose.advanced(shift, Vec3::ZERO),
        None => body.pose.advanced(shift, turn),
    };
    let angular = final_spin(body, pose.rotation, velocity.angular.truncate(), drive, frame);
    let (linear, angular) =
        (limited(velocity.linear.truncate(), MAX_SPEED), limited(angular, MAX_ANGULAR_SPEED));

    let sound = pose.rotation.is_finite() && (shift + linear + angular).is_finite();
    if sound && pose.position.abs().max_element() <= MAX_COORDINATE {
        (body.pose, body.last_shift) = (pose, shift);
        body.set_velocities(linear, angular);
    } else {
        body.last_shift = Vec3::ZERO;
        body.set_velocities(Vec3::ZERO, Vec3::ZERO);
    }

    // A slow body under a steady force may be gathering speed, so it never counts as resting.
    let driven = body.loads.as_deref_mut().is_some_and(|loads| {
        (loads.force, loads.torque) = Default::default();
        (loads.constant_force, loads.constant_torque) != Default::default()
    });
    // Pushing out of an overlap moves a body but leaves it no velocity, so both are looked at.
    let fastest_point = |linear: Vec3, angular: Vec3| linear.length() + angular.length() * body.reach;
    let speed = fastest_point(body.velocity, body.angular_velocity).max(fastest_point(shift, turn) / dt);
    let resting = body.can_sleep && !driven && speed < SLEEP_SPEED.min(SLEEP_SPEED_SHARE * body.reach);
    body.rest_time = if resting { body.rest_time + dt } else { 0.0 };
}

/// The world angular velocity of a body that has turned to `rotation`, from the solver's `spin`.
#[inline]
fn final_spin(body: &Body, rotation: Quat, spin: Vec3, drive: &Drive, frame: &Frame) -> Vec3 {
    let (in_world, radii) = (frame.to_world(spin), body.inertia.radii);
    if body.locks.rotation.any() || radii.min_element() == radii.max_element() {
        return in_world;
    }
    let axes = rotation * body.inertia.axes;
    let middle = axes.conjugate() * in_world;
    let end = drive.gyroscope.map_or(middle, |gyroscope| gyroscope.second_half(middle, radii));
    // The solver took the inertia as fixed. After a blow in mid-step, the turn must not make energy of that.
    let borrowed = drive.gyroscope.map_or(0.0, |gyroscope| gyroscope.borrowed.max(0.0));
    let (energy, allowed) = ((end * radii).length_squared(), spin.length_squared() / body.mass + borrowed);
    axes * if energy > allowed * (1.0 + 1e-5) { end * (allowed / energy).sqrt() } else { end }
}
