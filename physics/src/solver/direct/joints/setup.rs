//! Turns a joint's settings into rows of a cluster's system.

use std::ops::Range;

use glam::{DMat3, DVec3};

use super::rows::{CORRECTION, JointRow, Role, VectorDrive, drive_gain};
use crate::base::limits::MAX_LOAD;
use crate::base::portable::MinMax;
use crate::base::simd::Lanes;
use crate::joints::{Joint, JointDrive, JointKind, LinearMode, Servo, Slots, Spring};
use crate::solver::Timing;
use crate::solver::direct::block::Vec6;
use crate::solver::direct::row::Row;
use crate::solver::direct::scale::{ClusterScale, MIN_GAIN};
use crate::solver::direct::system::System;
use crate::solver::direct::vector_limit::VectorLimit;
use crate::solver::joint::{JointBundle, RowGeometry, braking_factor, range, servo_spring, servo_target};

/// Adds the rows of the joint in one lane of a bundle. Their Jacobians and positions are set later.
pub(super) struct JointSetup<'a, N: Lanes> {
    pub joint: &'a Joint,
    pub bundle: &'a JointBundle<'a, N>,
    pub lane: usize,
    pub scale: &'a ClusterScale,
    pub timing: &'a Timing,
    pub system: &'a mut System,
    pub roles: &'a mut Vec<JointRow>,
    pub vector_drives: &'a mut Vec<VectorDrive>,
}

impl<N: Lanes> JointSetup<'_, N> {
    /// Adds the rows that have limits of their own. Returns the transverse ones, if it is a distance joint.
    pub fn add_scalar_rows(&mut self) -> Range<usize> {
        let joint = self.joint;
        let layout = &joint.layout;
        let h = self.scale.substep;
        let linear_gain = self.scale.joint_gain(joint.size, CORRECTION);
        for source in (0..layout.rows()).filter(|_| !layout.is_target_drive) {
            let slot = layout.slot(source);
            let state = joint.rows[slot];
            let gain = linear_gain * if Slots::LINEAR.has(slot) { 1.0 } else { self.scale.leverage() }
                + MIN_GAIN * joint.reflected_inertia(slot);
            for _ in joint.couplings().iter().filter(|_| joint.main_slot() == Some(slot)) {
                self.add(source, Role::Coupled { row: 0, weight: 0.0, rigid_gain: gain }, Row::default());
            }
            if layout.locked.has(slot) {
                self.add(
                    source,
                    Role::Locked,
                    Row::bilateral(gain, f64::from(state.force) * h, f64::INFINITY),
                );
            }
            if layout.limited.has(slot) {
                let impulse = f64::from(state.force - state.drive_force) * h;
                for (bound, sign) in range(joint, layout, slot).map(f64::from).into_iter().zip([1.0, -1.0]) {
                    if bound.abs() < f64::from(crate::solver::joint::NO_LIMIT) {
                        let row = Row::unilateral(gain, (impulse * sign).fmax(0.0));
                        let spring = joint.limit_spring(slot);
                        if spring.is_on() {
                            let [implicit, damping, stiffness] = self.spring_gains(source, &spring, gain);
                            let role = Role::SoftLimit { bound, sign, stiffness, gains: [implicit, damping] };
                            self.add(source, role, Row { gain: damping, ..row });
                        } else {
                            self.add(source, Role::Limit { bound, sign }, row);
                        }
                    }
                }
            }
            if let Some(drive) =
                joint.axes.get(slot).and_then(|axis| axis.drive).filter(|_| layout.driven.has(slot))
            {
                self.add_drive(source, drive, gain);
            }
        }
        if layout.is_coupling {
            self.add_coupling();
        }
        let start = self.system.rows.len();
        if layout.linear == LinearMode::Distance {
            for axis in 0..3 {
                self.add(0, Role::Transverse(axis), Row::bilateral(0.0, 0.0, f64::INFINITY));
            }
        }
        start..self.system.rows.len()
    }

    /// Adds the drives that limit the length of a force or a torque.
    pub fn add_vector_drives(&mut self) {
        let joint = self.joint;
        let layout = &joint.layout;
        let last = layout.rows().saturating_sub(3);
        let turns = layout.driven.count_of(Slots::ORIENTATION) > 0;
        if let Some(drive) = &joint.target_drive {
            let kinds =
                [(layout.driven.has(0), 0, drive.target.max_force), (turns, last, drive.target.max_torque)];
            for (kind, (_, source, max_force)) in kinds.into_iter().enumerate().filter(|(_, kind)| kind.0) {
                let gain = DMat3::IDENTITY * drive_gain(self.scale, kind == 1, 0.0);
                let stiffness = gain / f64::from(self.timing.target_time);
                let braking_factor = braking_factor(drive, kind, self.timing).into();
                self.add_vector(source, gain, max_force, VectorDrive { stiffness, braking_factor });
            }
        } else if let Some(drive) = joint.orientation_drive.filter(|_| turns) {
            let (pair, inertia) = self.inertia_of_three(last);
            let [damping, stiffness] = self.spring(&drive.servo, trace(inertia) / trace(pair));
            let vector_drive = VectorDrive { stiffness: inertia * stiffness, braking_factor: 0.0 };
            self.add_vector(last, inertia * damping, drive.servo.max_force, vector_drive);
        }
    }

    fn add_drive(&mut self, source: usize, drive: JointDrive, rigid_gain: f64) {
        let joint = self.joint;
        let slot = joint.layout.slot(source);
        let impulse = f64::from(joint.rows[slot].drive_force) * self.scale.substep;
        match drive {
            JointDrive::Motor(motor) => {
                let range = range(joint, &joint.layout, slot).map(f64::from);
                let gain = drive_gain(self.scale, !Slots::LINEAR.has(slot), joint.reflected_inertia(slot));
                let row = Row::bilateral(gain, impulse, self.max_impulse(motor.max_force));
                self.add(source, Role::Motor { speed: motor.speed.into(), range }, row);
            }
            JointDrive::Servo { target, servo } => {
                let RowGeometry { force, torque, effective_mass, .. } =
                    self.bundle.row_geometry(source, self.lane);
                let load = &joint.servo_load;
                let mass = if Slots::LINEAR.has(slot) {
                    load.mass_along(force.as_vec3(), self.timing.gravity, effective_mass as f32).into()
                } else {
                    // The gradient of an Euler angle is longer than its axis.
                    let axis = torque / torque.length_squared().fmax(1.0);
                    effective_mass.fmax(axis.dot(load.inertia.as_dmat3() * axis))
                };
                let mass = mass + joint.reflected_inertia(slot);
                let [damping, stiffness] = self.spring(&servo, mass / effective_mass);
                // No servo is stiffer than a rigid row.
                let mass = mass.fmin(rigid_gain / damping);
                let role = Role::Servo {
                    target: servo_target(joint, slot, target).into(),
                    stiffness: mass * stiffness,
                };
                self.add(
                    source,
                    role,
                    Row::bilateral(mass * damping, impulse, self.max_impulse(servo.max_force)),
                );
            }
            JointDrive::Spring { rest, spring } => {
                let [_, damping, stiffness] = self.spring_gains(source, &spring, rigid_gain);
                let role = Role::Servo { target: servo_target(joint, slot, rest).into(), stiffness };
                self.add(source, role, Row::bilateral(damping, impulse, f64::INFINITY));
            }
        }
    }

    /// The one row of a gear or a pulley. [`ClusterJoints::load_couplings`](super::ClusterJoints::load_couplings) completes it.
    fn add_coupling(&mut self) {
        let impulse = f64::from(self.joint.rows[0].force) * self.scale.substep;
        let (role, row) = match self.joint.kind {
            JointKind::Gear => (Role::Locked, Row::bilateral(0.0, impulse, f64::INFINITY)),
            _ => (Role::Limit { bound: 0.0, sign: 1.0 }, Row::unilateral(0.0, impulse.fmax(0.0))),
        };
        self.system.add_row([Vec6::ZERO; 2], row);
        self.roles.push(JointRow { role, source: 0, is_angular: false, drift: 0.0, direction: DVec3::ZERO });
    }

    /// A spring's ρ without its damper and with it, and its impulse in a sub-step for each unit of stretch. It is integrated as a
    /// [servo](servo_spring) is, and is no stiffer than a rigid row.
    fn spring_gains(&self, source: usize, spring: &Spring, rigid_gain: f64) -> [f64; 3] {
        let (h, mass) = (self.scale.substep, self.bundle.row_geometry(source, self.lane).effective_mass);
        if mass == 0.0 {
            return [0.0; 3];
        }
        let stiffness = f64::from(spring.stiffness) * h;
        let implicit = stiffness * h * (stiffness * h / (stiffness * h + mass));
        let damping = implicit + f64::from(spring.damping) * h;
        [implicit, damping, stiffness].map(|gain| gain * (rigid_gain / damping).fmin(1.0))
    }

    /// r and k of a servo that is tuned to `mass_ratio` times the effective mass of its own two bodies. It must stay
    /// stable when only those move.
    fn spring(&self, servo: &Servo, mass_ratio: f64) -> [f64; 2] {
        let mass_ratio = if mass_ratio.is_finite() { mass_ratio as f32 } else { 1.0 };
        servo_spring(servo, self.timing.substep, mass_ratio).map(f64::from)
    }

    /// For three angular rows: the inertia of the joint's own bodies, and of all that it moves.
    fn inertia_of_three(&self, source: usize) -> (DMat3, DMat3) {
        let [x, y, z] = [0, 1, 2].map(|axis| self.bundle.row_geometry(source + axis, self.lane).torque);
        let axes = DMat3::from_cols(x, y, z);
        let carried = axes.transpose() * self.joint.servo_load.inertia.as_dmat3() * axes;
        // K is singular about an axis that is locked. This is its pseudo-inverse, to within the regularisation.
        let inverse = self.bundle.inverse_mass_block(source, self.lane);
        let regular = (inverse + DMat3::IDENTITY * (1e-5 * trace(inverse))).inverse();
        let pair = regular * inverse * regular;
        let pair = if pair.is_finite() { pair } else { DMat3::ZERO };
        (pair, if trace(carried) > trace(pair) { carried } else { pair })
    }

    fn add_vector(&mut self, source: usize, gain: DMat3, max_force: f32, drive: VectorDrive) {
        let start = self.system.rows.len();
        let force = |axis: usize| self.joint.rows[self.joint.layout.slot(source + axis)].force;
        let impulse = DVec3::from([0, 1, 2].map(|axis| f64::from(force(axis)))) * self.scale.substep;
        for axis in 0..3 {
            self.add(source + axis, Role::Vector, Row { impulse: impulse[axis], ..Row::default() });
        }
        let limit = self.max_impulse(max_force);
        self.system.vectors.push(VectorLimit::new(start..start + 3, gain, impulse, limit));
        self.vector_drives.push(drive);
    }

    fn add(&mut self, source: usize, role: Role, row: Row) {
        let is_angular =
            !Slots::LINEAR.has(self.joint.layout.slot(source)) && !matches!(role, Role::Transverse(_));
        let can_move = self.bundle.row_geometry(source, self.lane).effective_mass > 0.0;
        self.system.add_row([Vec6::ZERO; 2], if can_move { row } else { Row::default() });
        self.roles.push(JointRow { role, source, is_angular, drift: 0.0, direction: DVec3::ZERO });
    }

    fn max_impulse(&self, force: f32) -> f64 {
        f64::from(force.fmin(MAX_LOAD)) * self.scale.substep
    }
}

fn trace(matrix: DMat3) -> f64 {
    matrix.x_axis.x + matrix.y_axis.y + matrix.z_axis.z
}
