//! The loads that a cluster's joints carry over a step: breaking, and writing them back.

use glam::{DVec3, Vec3};

use super::ClusterJoints;
use super::rows::{JointRow, Role};
use crate::base::portable::MinMax;
use crate::base::simd::Lanes;
use crate::base::tuning::MAX_ERROR_FRACTION;
use crate::joints::{Joint, RowState};
use crate::solver::Timing;
use crate::solver::direct::row::Row;
use crate::solver::direct::system::{Constraint, System};
use crate::solver::direct::vector_limit::VectorLimit;

impl<L: Lanes> ClusterJoints<L> {
    /// Breaks the joint that the present impulses would break first, and fixes its impulse at what just breaks it, so
    /// that the body that hit it keeps the rest of its momentum. Returns whether there is one. Solve again if so,
    /// since that changes the loads on the others.
    pub fn break_weakest(&mut self, system: &mut System) -> bool {
        let breakable = self
            .states
            .iter()
            .enumerate()
            .filter(|(_, state)| !state.broken && state.break_limits != [f64::INFINITY; 2]);
        let overloads = breakable.flat_map(|(index, state)| {
            let more = loads(&self.roles, system, &system.constraints[index]);
            (0..2).filter_map(move |kind| {
                let [before, after] = [state.loads[kind], state.loads[kind] + more[kind]].map(DVec3::length);
                let limit = state.break_limits[kind];
                (after > limit).then(|| (index, ((limit - before) / (after - before)).fmax(0.0)))
            })
        });
        let Some((index, fraction)) = overloads.min_by(|a, b| a.1.total_cmp(&b.1)) else { return false };
        self.states[index].broken = true;
        let constraint = system.constraints[index].clone();
        system.rows[constraint.scalar_rows].iter_mut().for_each(|row| row.fix(row.impulse * fraction));
        system.vectors[constraint.vectors].iter_mut().for_each(VectorLimit::switch_off);
        system.is_factored = false;
        true
    }

    /// Adds the present impulses to the step's loads, and switches off the joints that have broken.
    pub fn add_impulses(&mut self, system: &mut System) {
        for (index, state) in self.states.iter_mut().enumerate() {
            let constraint = &system.constraints[index];
            let more = loads(&self.roles, system, constraint);
            state.loads = [state.loads[0] + more[0], state.loads[1] + more[1]];
            if state.broken {
                system.rows[constraint.scalar_rows.clone()].iter_mut().for_each(Row::switch_off);
            }
        }
    }

    /// Writes the results of the step to the joint at `index`.
    pub fn store(&self, system: &System, index: usize, joint: &mut Joint, timing: &Timing) {
        let constraint = &system.constraints[index];
        let state = &self.states[index];
        let mut results = state.positions.map(|position| RowState { position, ..RowState::default() });
        joint.is_open = false;
        for index in constraint.rows() {
            let role = &self.roles[index];
            let row = &system.rows[index];
            joint.is_open |= role.has_error(row, MAX_ERROR_FRACTION.into(), state.extent);
            let force = (row.impulse * role.sign()) as f32 / timing.substep;
            let result = &mut results[role.source];
            match role.role {
                Role::Locked | Role::Limit { .. } | Role::SoftLimit { .. } => result.force += force,
                Role::Motor { .. } | Role::Servo { .. } | Role::Vector => {
                    *result = RowState {
                        force: result.force + force,
                        drive_force: force,
                        speed: row.speed as f32,
                        ..*result
                    };
                }
                Role::Transverse(_) | Role::Coupled { .. } => (),
            }
        }
        let loads = state.loads.map(|load| load.as_vec3() / timing.dt);
        let sum: f32 = results.iter().map(|result| result.force + result.position + result.speed).sum();
        let is_finite = (loads[0] + loads[1] + sum).is_finite();
        for (source, result) in
            results.into_iter().enumerate().take(joint.layout.rows().max(joint.layout.is_coupling.into()))
        {
            joint.record(joint.layout.slot(source), if is_finite { result } else { RowState::default() });
        }
        joint.previous_force = joint.load[0].length();
        joint.load = if is_finite { loads } else { [Vec3::ZERO; 2] };
        joint.check_break_limits(state.broken);
    }
}

/// The impulse and the angular impulse of a joint's rows on B.
#[inline]
pub(super) fn loads(roles: &[JointRow], system: &System, constraint: &Constraint) -> [DVec3; 2] {
    let mut loads = [DVec3::ZERO; 2];
    let range = constraint.rows();
    for (role, row) in roles[range.clone()].iter().zip(&system.rows[range]) {
        let impulse = match role.role {
            Role::Transverse(_) => continue,
            Role::Coupled { row, weight, .. } => system.rows[row].impulse * weight,
            _ => row.impulse,
        };
        loads[usize::from(role.is_angular)] += role.direction * impulse;
    }
    loads
}
