//! The rows of gears and pulleys. Each is a weighted sum of one row of each of its joints.

use super::ClusterJoints;
use super::geometry::JointSource;
use super::rows::Role;
use crate::base::portable::MinMax;
use crate::base::simd::Lanes;
use crate::solver::direct::coupled_row::CoupledRow;
use crate::solver::direct::scale::conditioned;
use crate::solver::direct::system::System;

/// It has the same index as its [`CoupledRow`].
#[derive(Clone, Debug)]
pub(super) struct CouplingRow {
    /// `None` for a joint with no dynamic body.
    sides: [Option<Side>; 2],
    /// C at the start of the step, and the part of its rate that no dynamic body gives.
    error: f64,
    driven_speed: f64,
}

/// The [`Role::Coupled`] row of one joint.
#[derive(Clone, Copy, Debug)]
struct Side {
    row: usize,
    nodes: [u32; 2],
    weight: f64,
    /// Its position at the start of the step.
    start: f64,
}

impl<L: Lanes> ClusterJoints<L> {
    /// Connects the gears and pulleys to their joints, once the rows of those have their Jacobians.
    pub(super) fn load_couplings<'a>(
        &mut self,
        system: &mut System,
        source: impl Fn(usize) -> JointSource<'a>,
    ) {
        let Self { couplings, coupled, roles, states, .. } = self;
        couplings.clear();
        // They come after all other joints.
        let count = states.len();
        let first = count - (0..count).rev().take_while(|&nth| source(nth).joint.coupling.is_some()).count();
        if first == count {
            return;
        }
        coupled.clear();
        coupled.extend(
            (0..first).filter(|&nth| source(nth).joint.coupled.is_some()).map(|nth| (source(nth).index, nth)),
        );
        coupled.sort_unstable();
        for nth in first..count {
            let (JointSource { joint, index, .. }, row) =
                (source(nth), system.constraints[nth].scalar_rows.start);
            let Some(coupling) = &joint.coupling else { continue };
            let mut sides = [None; 2];
            for (side, (joint, weight)) in sides.iter_mut().zip(joint.weighted_joints()) {
                let Ok(found) = coupled.binary_search_by_key(&joint, |it| it.0) else { continue };
                let (constraint, joint) =
                    (&system.constraints[coupled[found].1], source(coupled[found].1).joint);
                let own_rows = constraint
                    .scalar_rows
                    .clone()
                    .filter(|&row| matches!(roles[row].role, Role::Coupled { .. }));
                let Some((own, _)) = own_rows.zip(joint.couplings()).find(|it| *it.1 == index) else {
                    continue;
                };
                if let Role::Coupled { rigid_gain, .. } = roles[own].role {
                    roles[own].role = Role::Coupled { rigid_gain, row, weight };
                    // It is as stiff as either joint's own rows.
                    let gain = if weight == 0.0 { 0.0 } else { rigid_gain / (weight * weight) };
                    system.rows[row].gain = system.rows[row].gain.fmax(gain);
                }
                *side = Some(Side {
                    row: own,
                    nodes: constraint.nodes,
                    weight,
                    start: system.rows[own].position,
                });
            }
            (roles[row].is_angular, roles[row].direction) = (coupling.is_angular, coupling.driven_axis);
            couplings.push(CouplingRow { sides, error: coupling.error, driven_speed: coupling.driven_speed });
            system.coupled_rows.push(CoupledRow { row, terms: Default::default() });
        }
        self.update_couplings(system, 0.0);
        for coupled in &system.coupled_rows {
            let row = &mut system.rows[coupled.row];
            // One that can move nothing would only build up an impulse.
            row.gain = if coupled.inverse_mass() > 0.0 {
                conditioned(row.gain, coupled.inverse_mass())
            } else {
                0.0
            };
        }
    }

    /// After the joints' rows have been built, `time` into the step.
    pub(super) fn update_couplings(&mut self, system: &mut System, time: f64) {
        let System { rows, jacobians, coupled_rows, .. } = system;
        for (coupling, coupled) in self.couplings.iter().zip(coupled_rows) {
            let (mut position, mut static_speed) =
                (coupling.error + coupling.driven_speed * time, coupling.driven_speed);
            coupled.terms.clear();
            for &Side { row, nodes, weight, start } in coupling.sides.iter().flatten() {
                position += weight * (rows[row].position - start);
                static_speed += weight * rows[row].static_speed;
                nodes
                    .into_iter()
                    .zip(jacobians[row])
                    .for_each(|(node, jacobian)| coupled.add_term(node, jacobian * weight));
            }
            (rows[coupled.row].position, rows[coupled.row].static_speed) = (position, static_speed);
            if let Some(second) = coupling.sides[1] {
                self.roles[coupled.row].direction = self.roles[second.row].direction * second.weight;
            }
        }
    }

    /// After the drift of the joints' rows has been measured.
    pub(super) fn sum_drifts(&mut self, system: &System) {
        for (coupling, coupled) in self.couplings.iter().zip(&system.coupled_rows) {
            let sides = coupling.sides.iter().flatten();
            self.roles[coupled.row].drift = sides.map(|side| side.weight * self.roles[side.row].drift).sum();
        }
    }
}
