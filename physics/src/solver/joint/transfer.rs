//! Moving joints into a bundle at the start of a step, and what became of them back out.

use std::f32::consts::TAU;

use glam::{DVec3, Quat, Vec3, Vec4};

use super::rows::Twins;
use super::{Anchor, Bundle, Control, uses_frames};
use crate::body::Body;
use crate::joint::{Angular, Drive, Joint, Linear, MAX_ROWS, RowState, SWING, Servo, Slots};
use crate::limits::MAX_LOAD;
use crate::math::{Pose, rotation_by};
use crate::simd::{Lanes, MAX_LANES, WideQuat, WideVec3};
use crate::solver::Timing;
use crate::solver::rows::Dynamic;
use crate::tuning::{
    CALM_LOAD_SHARE, CHASE_FIRMNESS, EASY_BEND, EASY_OVERRUN, EASY_STRETCH, MOST_ERROR_SHARE, RINGING_STRAIN,
};

/// Stands for an infinite limit, which would turn to NaN on a row of no mass (m or rad).
const FAR: f32 = 1e9;

/// A joint, with its bodies. The world is `None`.
#[derive(Clone, Copy)]
pub(in crate::solver) struct Seat<'a> {
    pub joint: &'a Joint,
    pub bodies: [Option<&'a Body>; 2],
}

/// One lane of a [`super::Head`], as records to gather.
#[derive(Clone, Copy, Default)]
struct Placement {
    /// With the most error.
    offset: Vec4,
    /// With the least yields.
    arms: [Vec4; 2],
    /// The anchor's rotation, its turn in a sub-step, its velocity and its angular velocity.
    anchor: [Vec4; 4],
}

impl Seat<'_> {
    fn placement(&self, h: f32) -> Placement {
        let Joint { ends, scale, layout, .. } = self.joint;
        let (mut centers, mut placement) = ([DVec3::ZERO; 2], Placement::default());
        for (side, (end, body)) in ends.iter().zip(self.bodies).enumerate() {
            let mut arm = end.frame.position.as_vec3();
            centers[side] = body.map_or(DVec3::ZERO, |body| body.pose.position);
            if layout.anchor == Some(side as u8) {
                let chase = self.joint.chase.as_ref().map(|chase| chase.velocities);
                let [velocity, spin] =
                    body.map(|body| [body.velocity, body.angular_velocity]).or(chase).unwrap_or_default();
                // What does not turn about its centre is measured from the joint, however large it is.
                if body.is_none() || spin == Vec3::ZERO {
                    let Pose { position, .. } = body.map_or(end.frame, |body| body.pose.then(&end.frame));
                    (centers[side], arm) = (position, Vec3::ZERO);
                }
                let rotation = body.map_or(Quat::IDENTITY, |body| body.pose.rotation);
                placement.anchor =
                    [rotation.into(), rotation_by(spin * h).into(), velocity.extend(0.0), spin.extend(0.0)];
            }
            placement.arms[side] = arm.extend(scale.least_yield[side]);
        }
        placement.offset = (centers[1] - centers[0]).as_vec3().extend(MOST_ERROR_SHARE * scale.span);
        placement
    }

    /// A row's impulse, its drive's, its position and its position at rest.
    #[inline]
    fn row(&self, slot: usize, timing: &Timing) -> Vec4 {
        let (joint, row) = (self.joint, &self.joint.rows[slot]);
        let rest = match joint.layout.locked.has(slot) {
            false => 0.0,
            true if joint.layout.linear == Linear::World && Slots::LINEAR.has(slot) => {
                slack(joint, slot, timing)
            }
            true => slack(joint, slot, timing) + joint.axis(slot).low,
        };
        Vec4::new(row.force * timing.substep, row.drive_force * timing.substep, row.position, rest)
    }

    /// The settings of a [`Control`], in the order of its fields.
    fn control(&self, slot: usize, timing: &Timing) -> [Vec4; 2] {
        let (joint, h) = (self.joint, timing.substep);
        let budget = |force: f32| force.min(MAX_LOAD) * h;
        let sprung = |servo: &Servo| {
            let [firmness, stiffness] = spring_gains(servo, h);
            Vec4::new(firmness, stiffness, budget(servo.max_force), 0.0)
        };
        if let Some(chase) = &joint.chase {
            let kind = usize::from(!Slots::LINEAR.has(slot));
            let (force, time) = ([chase.target.max_force, chase.target.max_torque][kind], timing.chase_time);
            let sluggishness = (2.0 * chase.sluggishness[kind] / (time * time)).min(MAX_LOAD);
            return [
                Vec4::ZERO,
                Vec4::new(CHASE_FIRMNESS, CHASE_FIRMNESS / time, budget(force), sluggishness),
            ];
        } else if let Some(aim) = joint.aim.filter(|_| Slots::AIM.has(slot)) {
            return [Vec4::ZERO, sprung(&aim.servo)];
        }
        let (target, speed, gains) = match joint.axes[slot].drive {
            Some(Drive::Motor(motor)) => {
                (0.0, motor.speed, Vec4::new(1.0, 0.0, budget(motor.max_force), 0.0))
            }
            Some(Drive::Servo { target, servo })
                if Slots::ANGULAR.has(slot) && joint.layout.angular == Angular::Loose =>
            {
                (target - (target / TAU).round() * TAU + joint.turned(slot) as f32, 0.0, sprung(&servo))
            }
            Some(Drive::Servo { target, servo }) => (target, 0.0, sprung(&servo)),
            None => (0.0, 0.0, Vec4::ZERO),
        };
        let [low, high] = range(joint, slot);
        [Vec4::new(low, high, (f64::from(target) - joint.turned(slot)) as f32, speed), gains]
    }
}

/// The slack of a locked row in this step. A stretched spring that was simply made stiffer would catapult its
/// load, so it keeps its force, and the rest of its stretch becomes slack.
#[inline]
fn slack(joint: &Joint, slot: usize, timing: &Timing) -> f32 {
    let (row, kept) = (&joint.rows[slot], (joint.stiffening / timing.joint_stiffening).min(1.0));
    let slack = (row.slack + row.position * (1.0 - kept)) * timing.slack_left;
    if slack.abs() > 1e-7 { slack } else { 0.0 }
}

/// The limits of a free row, less its whole turns.
fn range(joint: &Joint, slot: usize) -> [f32; 2] {
    let (axis, layout) = (&joint.axes[slot], &joint.layout);
    // A length and a swing cannot pass below zero, so a limit there would only get in the way.
    let unsigned =
        (layout.linear, slot) == (Linear::Distance, 0) || (layout.angular, slot) == (Angular::Cone, SWING);
    let low = if unsigned && axis.low <= 0.0 { -FAR } else { axis.low };
    [low, axis.high].map(|limit| ((f64::from(limit) - joint.turned(slot)) as f32).clamp(-FAR, FAR))
}

/// A servo's firmness and stiffness.
///
/// A slow spring is integrated explicitly, so that it has no damping but its own. As it nears the rate of
/// the sub-steps, where that would be unstable, it turns implicit.
fn spring_gains(servo: &Servo, h: f32) -> [f32; 2] {
    let angle = TAU * servo.hertz * h;
    let squared = angle * angle;
    let response = 2.0 * servo.damping * angle + squared * (squared / (1.0 + squared));
    [response / (1.0 + response), squared / (h * (1.0 + response))]
}

/// How many times stiffer the joint should be to keep its error within what is easy.
fn strain(joint: &Joint) -> f32 {
    let (layout, stretch) = (&joint.layout, EASY_STRETCH * joint.scale.size);
    let scale = |slot: usize, angular: f32| if Slots::LINEAR.has(slot) { stretch } else { angular };
    let held = layout.locked.iter().map(|slot| joint.rows[slot].position.abs() / scale(slot, EASY_BEND));
    let overrun = layout.limited.iter().map(|slot| {
        let ([low, high], position) = (range(joint, slot), joint.rows[slot].position);
        (low - position).max(position - high) / scale(slot, EASY_OVERRUN)
    });
    held.chain(overrun).fold(0.0, f32::max)
}

impl<L: Lanes> Bundle<'_, L> {
    /// Takes in a joint for each lane. [`Self::build`] comes next.
    #[inline(always)]
    pub fn load(&mut self, lanes: L, seats: &[Seat; MAX_LANES], timing: &Timing) {
        let (layout, head, h, zero) = (self.layout, &mut *self.head, timing.substep, lanes.splat(0.0));
        let mut placements = [Placement::default(); MAX_LANES];
        for (placement, seat) in placements.iter_mut().zip(&seats[..L::COUNT]) {
            *placement = seat.placement(h);
        }
        (head.offset, head.most_error) = WideVec3::gather(lanes, |lane| placements[lane].offset);
        for side in 0..2 {
            (head.arms[side], head.least_yield[side]) =
                WideVec3::gather(lanes, |lane| placements[lane].arms[side]);
            if uses_frames(layout) {
                head.frames[side] =
                    WideQuat::gather(lanes, |lane| seats[lane].joint.ends[side].frame.rotation.into());
            }
        }
        if layout.anchor.is_some() {
            let mut records = [head.from_aim; 4];
            for (index, record) in records.iter_mut().enumerate() {
                *record = WideQuat::gather(lanes, |lane| placements[lane].anchor[index]);
            }
            let [rotation, turn, linear, angular] = records;
            head.anchor = Anchor {
                velocity: Dynamic { linear: linear.vector, angular: angular.vector },
                rotation,
                turn,
            };
        }
        if layout.rows_in(Slots::AIM) > 0 {
            let aim = |lane: usize| seats[lane].joint.aim.map_or(Quat::IDENTITY, |aim| aim.target);
            head.from_aim = WideQuat::gather(lanes, |lane| aim(lane).into()).conjugate();
        }
        if layout.breakable {
            let strength = |lane: usize| glam::Vec2::from(seats[lane].joint.strength) * timing.dt;
            let [force, torque, ..] = lanes.gather(|lane| strength(lane).extend(0.0).extend(0.0));
            head.strength = [force, torque];
        }
        head.intact = zero + 1.0;

        let locked = layout.locked.len();
        for (index, row) in self.rows.iter_mut().enumerate() {
            let slot = layout.slot(index);
            let driving;
            [row.impulse, driving, row.position, row.rest] =
                lanes.gather(|lane| seats[lane].row(slot, timing));
            (row.torques, row.total) = ([WideVec3::zero(lanes); 2], zero);
            if let Some(control) = index.checked_sub(locked).map(|index| &mut self.controls[index]) {
                let mut settings = [[Vec4::ZERO; 2]; MAX_LANES];
                for (settings, seat) in settings.iter_mut().zip(&seats[..L::COUNT]) {
                    *settings = seat.control(slot, timing);
                }
                let Control {
                    low,
                    high,
                    target,
                    speed,
                    firmness,
                    stiffness,
                    budget,
                    sluggishness,
                    impulse,
                    ..
                } = control;
                [*low, *high, *target, *speed] = lanes.gather(|lane| settings[lane][0]);
                [*firmness, *stiffness, *budget, *sluggishness] = lanes.gather(|lane| settings[lane][1]);
                *impulse = driving;
            }
        }
    }

    /// What became of the joint in each lane.
    #[inline(always)]
    pub fn outcomes(&self, twins: &Twins<L>, timing: &Timing, outcomes: &mut Outcomes) {
        let (lanes, locked) = (self.head.intact.lanes(), self.layout.locked.len());
        let (zero, rate) = (lanes.splat(0.0), timing.substep.recip());
        let speeds = if self.controls.is_empty() { self.zeros() } else { self.speeds(twins) };
        // Adding zero makes every zero positive. A contact's padding can have changed its sign.
        for (index, (row, records)) in self.rows.iter().zip(&mut outcomes.rows).enumerate() {
            let (driving, speed) = match index.checked_sub(locked) {
                Some(index) => (self.controls[index].impulse, speeds[locked + index]),
                None => (zero, zero),
            };
            let fields =
                [row.impulse * rate + zero, driving * rate + zero, row.position + zero, speed + zero];
            lanes.scatter(fields, |lane, record| records[lane] = record);
        }
        for (load, records) in self.loads(&self.zeros()).into_iter().zip(&mut outcomes.loads) {
            let load = load * lanes.splat(timing.dt.recip()) + WideVec3::zero(lanes);
            lanes.scatter(load.extend(self.head.intact), |lane, record| records[lane] = record);
        }
    }
}

/// Records by lane.
#[derive(Default)]
pub(in crate::solver) struct Outcomes {
    rows: [[Vec4; MAX_LANES]; MAX_ROWS],
    /// Each with whether the joint is intact.
    loads: [[Vec4; MAX_LANES]; 2],
}

impl Outcomes {
    pub fn store(&self, lane: usize, joint: &mut Joint, timing: &Timing) {
        let sound = |record: Vec4| if record.is_finite() { record } else { Vec4::ZERO };
        for (index, records) in self.rows[..joint.layout.rows()].iter().enumerate() {
            let slot = joint.layout.slot(index);
            let [force, drive_force, position, speed] = sound(records[lane]).to_array();
            let slack = if joint.layout.locked.has(slot) { slack(joint, slot, timing) } else { 0.0 };
            joint.record(slot, RowState { force, drive_force, position, speed, slack });
        }
        joint.load = [0, 1].map(|kind| sound(self.loads[kind][lane]).truncate());
        (joint.strain, joint.stiffening) = (strain(joint) * timing.joint_stiffening, timing.joint_stiffening);
        joint.strained_for = if joint.strain > 1.0 { joint.strained_for + timing.dt } else { 0.0 };
        if joint.strain > RINGING_STRAIN {
            let (loads, (time, known)) = (joint.load.map(Vec3::length), joint.calm);
            let change = (loads[0] - known[0]).abs() * joint.scale.span + (loads[1] - known[1]).abs();
            let calm = change <= CALM_LOAD_SHARE * (loads[0] * joint.scale.span + loads[1]);
            joint.calm = if calm { (time + timing.dt, known) } else { (0.0, loads) };
        }
        // What a bounce passes on comes after the last sub-step.
        let overloaded = || (0..2).any(|kind| joint.load[kind].length() > joint.strength[kind]);
        if joint.layout.breakable && (self.loads[0][lane].w == 0.0 || overloaded()) {
            joint.broken = true;
        }
    }
}
