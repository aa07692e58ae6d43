//! Loads joints into a bundle at the start of a step.

use std::f32::consts::TAU;

use glam::{DVec3, Quat, Vec3, Vec4};

use super::{JointBundle, LimitAndDrive, StaticEnd, uses_frames};
use crate::base::limits::MAX_LOAD;
use crate::base::math::rotation_by;
use crate::base::portable::MinMax;
use crate::base::simd::{Lanes, MAX_LANES, WideQuat, WideVec3};
use crate::base::tuning::{MAX_ERROR_FRACTION, TARGET_MASS_SCALE};
use crate::bodies::Body;
use crate::joints::{
    AngularMode, Joint, JointDrive, JointLayout, LinearMode, RowState, SWING, Servo, Slots, TargetDrive,
};
use crate::solver::Timing;
use crate::solver::jacobian::DynamicBody;

/// Stands for an infinite limit, which would give NaN on a row of zero effective mass (m or rad).
pub(in crate::solver) const NO_LIMIT: f32 = 1e9;

/// The joint of one lane.
#[derive(Clone, Copy)]
pub(in crate::solver) struct JointLane<'a> {
    pub joint: &'a Joint,
    /// From A's centre of mass to B's.
    pub offset: Vec4,
}

/// For a joint with a static body: the local anchors that replace the joint's own, and that body's motion.
#[derive(Clone, Copy, Default)]
pub(in crate::solver) struct StaticEndInput {
    local_anchors: [Vec4; 2],
    /// Its rotation, its rotation over a sub-step, its velocity and its angular velocity.
    motion: [Vec4; 4],
}

impl StaticEndInput {
    /// Also returns [`JointLane::offset`]. `side` is the static end, and a body of `None` is the world.
    pub fn new(joint: &Joint, bodies: [Option<&Body>; 2], side: usize, h: f32) -> (Self, Vec4) {
        let end = &joint.ends[side];
        let body = bodies[side];
        let mut local_anchors = joint.local_anchors;
        let mut centers = bodies.map(|body| body.map_or(DVec3::ZERO, |body| body.pose.position));
        let target_velocities = joint.target_drive.as_ref().map(|drive| drive.velocities);
        let [velocity, spin] =
            body.map(|body| [body.velocity, body.angular_velocity]).or(target_velocities).unwrap_or_default();
        // A body that does not rotate is measured from the anchor, so that its size costs no precision.
        if body.is_none() || spin == Vec3::ZERO {
            centers[side] = body.map_or(end.frame, |body| body.pose.then(&end.frame)).position;
            local_anchors[side] = Vec3::ZERO.extend(local_anchors[side].w);
        }
        let rotation = body.map_or(Quat::IDENTITY, |body| body.pose.rotation);
        let motion = [rotation.into(), rotation_by(spin * h).into(), velocity.extend(0.0), spin.extend(0.0)];
        (Self { local_anchors, motion }, (centers[1] - centers[0]).as_vec3().extend(0.0))
    }
}

/// The settings of a [`LimitAndDrive`] that has a drive, in the order of its fields.
fn drive_settings(joint: &Joint, slot: usize, timing: &Timing) -> [Vec4; 2] {
    let h = timing.substep;
    let max_impulse = |force: f32| force.fmin(MAX_LOAD) * h;
    let servo_settings = |servo: &Servo| {
        let [damping, stiffness] = servo_spring(servo, h, 1.0);
        Vec4::new(damping / (1.0 + damping), stiffness / (1.0 + damping), max_impulse(servo.max_force), 0.0)
    };
    if let Some(target_drive) = &joint.target_drive {
        let kind = usize::from(!Slots::LINEAR.has(slot));
        let force = [target_drive.target.max_force, target_drive.target.max_torque][kind];
        let time = timing.target_time;
        let braking_factor = braking_factor(target_drive, kind, timing);
        return [
            Vec4::ZERO,
            Vec4::new(TARGET_MASS_SCALE, TARGET_MASS_SCALE / time, max_impulse(force), braking_factor),
        ];
    } else if let Some(drive) = joint.orientation_drive.filter(|_| Slots::ORIENTATION.has(slot)) {
        return [Vec4::ZERO, servo_settings(&drive.servo)];
    }
    let (target, speed, coefficients) = match joint.axes[slot].drive {
        Some(JointDrive::Motor(motor)) => {
            (0.0, motor.speed, Vec4::new(1.0, 0.0, max_impulse(motor.max_force), 0.0))
        }
        Some(JointDrive::Servo { target, servo }) => {
            (servo_target(joint, slot, target), 0.0, servo_settings(&servo))
        }
        // `JointBundle::tune_springs` converts these, once the effective mass is known.
        Some(JointDrive::Spring { rest, spring }) => (
            servo_target(joint, slot, rest),
            0.0,
            Vec4::new(spring.damping * h, spring.stiffness * h, max_impulse(MAX_LOAD), 0.0),
        ),
        None => (0.0, 0.0, Vec4::ZERO),
    };
    let [low, high] = range(joint, &joint.layout, slot);
    [Vec4::new(low, high, target, speed), coefficients]
}

/// The limits of a free row, less its whole turns.
#[inline]
pub(in crate::solver) fn range(joint: &Joint, layout: &JointLayout, slot: usize) -> [f32; 2] {
    if (layout.angular, slot) == (AngularMode::Oval, SWING) {
        return [-NO_LIMIT, 0.0];
    }
    let axis = &joint.axes[slot];
    // A distance and a swing angle are never negative, so a low limit at or below zero is dropped.
    let unsigned = (layout.linear, slot) == (LinearMode::Distance, 0)
        || (layout.angular, slot) == (AngularMode::Cone, SWING);
    let low = if unsigned && axis.low <= 0.0 { -NO_LIMIT } else { axis.low };
    [low, axis.high]
        .map(|limit| ((f64::from(limit) - joint.whole_turns_angle(slot)) as f32).clamp(-NO_LIMIT, NO_LIMIT))
}

/// A servo's r and k in λ = −m (r u + k x), for the mass m that it is tuned to. That is `mass_ratio` times the
/// effective mass of its own two bodies.
///
/// A low-frequency spring is integrated explicitly, so that it has no numerical damping. Towards the sub-step rate,
/// where that would be unstable for those bodies, it blends into implicit integration.
pub(in crate::solver) fn servo_spring(servo: &Servo, h: f32, mass_ratio: f32) -> [f32; 2] {
    let omega_h = TAU * servo.hertz * h;
    let squared = omega_h * omega_h;
    let implicit = 1.0 - 1.0 / (1.0 + squared * mass_ratio);
    [2.0 * servo.damping_ratio * omega_h + squared * implicit, squared / h]
}

/// A servo's target or a spring's rest position, less the whole turns that its row's position leaves out.
pub(in crate::solver) fn servo_target(joint: &Joint, slot: usize, target: f32) -> f32 {
    if Slots::ANGULAR.has(slot) && joint.layout.angular == AngularMode::RotationVector {
        target - (target / TAU).round() * TAU
    } else {
        (f64::from(target) - joint.whole_turns_angle(slot)) as f32
    }
}

/// 2 over the error at which braking distance starts to limit a target drive's speed. `kind` is 0 for its position,
/// and 1 for its rotation.
pub(in crate::solver) fn braking_factor(drive: &TargetDrive, kind: usize, timing: &Timing) -> f32 {
    (2.0 * drive.inverse_deceleration[kind] / (timing.target_time * timing.target_time)).fmin(MAX_LOAD)
}

impl<L: Lanes> JointBundle<'_, L> {
    /// Loads a joint into each lane. `static_inputs` is used only if the layout has a static side. Call
    /// [`Self::build`] next.
    #[inline(always)]
    pub fn load(
        &mut self,
        inputs: &[JointLane; MAX_LANES],
        static_inputs: &[StaticEndInput],
        timing: &Timing,
    ) {
        let layout = self.layout;
        let hot = &mut *self.hot;
        let cold = &mut *self.cold;
        let lanes = hot.max_error.lanes();
        let joint = |lane: usize| inputs[lane].joint;
        let local_anchors = |lane: usize| {
            if layout.static_side.is_some() {
                &static_inputs[lane].local_anchors
            } else {
                &joint(lane).local_anchors
            }
        };
        let (extent, min_inverse_mass);
        (hot.local_anchors[0], extent) = WideVec3::gather(lanes, |lane| local_anchors(lane)[0]);
        (hot.local_anchors[1], min_inverse_mass) = WideVec3::gather(lanes, |lane| local_anchors(lane)[1]);
        hot.max_error = extent * MAX_ERROR_FRACTION;
        hot.min_inverse_mass = [min_inverse_mass, min_inverse_mass / (extent * extent)];
        hot.offset = WideVec3::gather(lanes, |lane| inputs[lane].offset).0;
        for (side, frame) in cold.frames.iter_mut().enumerate().filter(|_| uses_frames(layout)) {
            *frame = WideQuat::gather(lanes, |lane| joint(lane).ends[side].frame.rotation.into());
        }
        if layout.static_side.is_some() {
            let mut records = [cold.inverse_target; 4];
            for (index, record) in records.iter_mut().enumerate() {
                *record = WideQuat::gather(lanes, |lane| static_inputs[lane].motion[index]);
            }
            let [rotation, substep_rotation, linear, angular] = records;
            cold.static_end = StaticEnd {
                velocity: DynamicBody { linear: linear.vector, angular: angular.vector },
                rotation,
                substep_rotation,
            };
        }
        if layout.rows_in(Slots::ORIENTATION) > 0 {
            let target =
                |lane: usize| joint(lane).orientation_drive.map_or(Quat::IDENTITY, |drive| drive.target);
            cold.inverse_target = WideQuat::gather(lanes, |lane| target(lane).into()).conjugate();
        }
        if layout.angular == AngularMode::Oval {
            let swings = |lane: usize| {
                Vec4::new(joint(lane).axes[SWING].high, joint(lane).axes[SWING + 1].high, 1.0, 1.0)
            };
            let [y, z, ..] = lanes.gather(|lane| swings(lane).recip());
            cold.inverse_swings = [y, z];
        }
        if layout.breakable {
            let break_limits = |lane: usize| glam::Vec2::from(joint(lane).break_limits) * timing.dt;
            let [force, torque, ..] = lanes.gather(|lane| break_limits(lane).extend(0.0).extend(0.0));
            cold.break_limits = [force, torque];
            cold.intact = lanes.splat(1.0);
        }
        self.load_rows(inputs, timing);
    }

    #[inline(always)]
    fn load_rows(&mut self, inputs: &[JointLane; MAX_LANES], timing: &Timing) {
        let layout = self.layout;
        let lanes = self.hot.max_error.lanes();
        let inputs = &inputs[..L::COUNT];
        let zero = lanes.splat(0.0);
        let locked = layout.locked.len();
        for (index, row) in self.rows.iter_mut().enumerate() {
            let slot = layout.slot(index);
            let [force, drive_force, position, _] = lanes.gather(|lane| {
                let RowState { force, drive_force, position, speed } = inputs[lane].joint.rows[slot];
                Vec4::new(force, drive_force, position, speed)
            });
            row.impulse = force * timing.substep;
            row.position = position;
            row.angular_jacobians = [WideVec3::zero(lanes); 2];
            row.total_impulse = zero;
            row.locked_position = zero;
            let Some(control) = index.checked_sub(locked).map(|index| &mut self.limits_and_drives[index])
            else {
                let at_zero = layout.linear == LinearMode::World && Slots::LINEAR.has(slot);
                for (lane, JointLane { joint, .. }) in inputs.iter().enumerate() {
                    let low = if at_zero {
                        0.0
                    } else if slot == 0 {
                        joint.axis(0).low
                    } else {
                        joint.axes[slot].low
                    };
                    row.locked_position.set_lane(lane, low);
                }
                continue;
            };
            let LimitAndDrive {
                low,
                high,
                target,
                speed,
                mass_scale,
                stiffness,
                max_impulse,
                braking_factor,
                impulse,
                is_spring,
                limit_spring,
                ..
            } = control;
            *impulse = drive_force * timing.substep;
            for (lane, input) in inputs.iter().enumerate().filter(|_| layout.has_soft_limits) {
                let spring = input.joint.limit_spring(slot);
                limit_spring[0].set_lane(lane, spring.damping * timing.substep);
                limit_spring[1].set_lane(lane, spring.stiffness * timing.substep);
            }
            if layout.driven.has(slot) {
                let mut settings = [[Vec4::ZERO; 2]; MAX_LANES];
                for (settings, input) in settings.iter_mut().zip(inputs) {
                    *settings = drive_settings(input.joint, slot, timing);
                }
                for (lane, input) in inputs.iter().enumerate() {
                    let drive = input.joint.axes.get(slot).and_then(|axis| axis.drive);
                    is_spring.set_lane(lane, matches!(drive, Some(JointDrive::Spring { .. })).into());
                }
                [*low, *high, *target, *speed] = lanes.gather(|lane| settings[lane][0]);
                [*mass_scale, *stiffness, *max_impulse, *braking_factor] =
                    lanes.gather(|lane| settings[lane][1]);
            } else {
                for (lane, input) in inputs.iter().enumerate() {
                    let [lower, upper] = range(input.joint, layout, slot);
                    low.set_lane(lane, lower);
                    high.set_lane(lane, upper);
                }
            }
        }
    }
}
