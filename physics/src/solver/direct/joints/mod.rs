//! The joints of a cluster. Their rows come first in its system, and follow the bodies through the sub-steps.

mod couplings;
mod geometric_stiffness;
mod geometry;
mod results;
mod rows;
mod setup;

use std::f64::consts::{PI, TAU};

use glam::{DVec3, Quat, Vec3};

use crate::base::portable::MinMax;
use crate::base::simd::Lanes;
use crate::joints::MAX_ROWS;
use crate::solver::Timing;
use crate::solver::direct::block::Vec6;
use crate::solver::direct::bodies::ClusterBody;
use crate::solver::direct::scale::{ClusterScale, conditioned, inverse_mass};
use crate::solver::direct::system::{Constraint, Node, System};
use crate::solver::direct::vector_limit::VectorLimit;
use crate::solver::joint::RowGeometry;
use couplings::CouplingRow;
use geometric_stiffness::{GeometricStiffness, Tension};
use geometry::JointGeometry;
pub(in crate::solver) use geometry::JointSource;
use results::loads;
use rows::{JointRow, Role, SMALL_ERROR, VectorDrive};
use setup::JointSetup;

/// The drift is of second order, so it is below rounding if the bodies move less than this in a sub-step (rad).
const MIN_MOTION: f32 = 5e-4;

/// A joint's state over a step. Its constraint has the same index.
#[derive(Clone, Copy, Debug)]
struct JointState {
    extent: f64,
    /// The coordinate of each row of its layout.
    positions: [f32; MAX_ROWS],
    /// The impulse and the angular impulse on B so far in this step.
    loads: [DVec3; 2],
    /// Those that break it.
    break_limits: [f64; 2],
    broken: bool,
}

pub(super) struct ClusterJoints<L: Lanes> {
    geometry: JointGeometry<L>,
    states: Vec<JointState>,
    /// One for each of the joints' rows, and one for each of their vector limits.
    roles: Vec<JointRow>,
    vector_drives: Vec<VectorDrive>,
    /// One for each joint.
    tensions: Vec<Tension>,
    stiffness: GeometricStiffness,
    couplings: Vec<CouplingRow>,
    /// The index of each joint that has a gear or a pulley, with its position in the cluster, sorted.
    coupled: Vec<(u32, usize)>,
    /// By body: its predicted pose.
    poses: Vec<(Vec3, Quat)>,
}

impl<L: Lanes> ClusterJoints<L> {
    pub fn new(lanes: L) -> Self {
        Self {
            geometry: JointGeometry::new(lanes),
            states: Vec::new(),
            roles: Vec::new(),
            vector_drives: Vec::new(),
            poses: Vec::new(),
            couplings: Vec::new(),
            coupled: Vec::new(),
            tensions: Vec::new(),
            stiffness: GeometricStiffness::default(),
        }
    }

    pub fn len(&self) -> usize {
        self.states.len()
    }

    pub fn is_empty(&self) -> bool {
        self.states.is_empty()
    }

    /// By body: the first body of its linkage. It holds only if there are joints.
    pub fn linkage_roots(&self) -> &[u32] {
        &self.stiffness.roots
    }

    /// Whether any joint can break, or has an error whose correction gives the bodies a speed that matters.
    pub fn need_relax(&self, system: &System) -> bool {
        system.constraints.iter().zip(&self.states).any(|(constraint, state)| {
            let mut rows = constraint.scalar_rows.clone();
            state.break_limits != [f64::INFINITY; 2]
                || rows
                    .any(|index| self.roles[index].has_error(&system.rows[index], SMALL_ERROR, state.extent))
        })
    }

    /// Adds `count` joints to a system that has no rows yet.
    pub fn load<'a>(
        &mut self,
        system: &mut System,
        (count, source): (usize, impl Fn(usize) -> JointSource<'a>),
        bodies: &[ClusterBody],
        scale: &ClusterScale,
        timing: &Timing,
    ) {
        let Self { geometry, states, roles, vector_drives, tensions, .. } = self;
        states.clear();
        tensions.clear();
        roles.clear();
        vector_drives.clear();
        geometry.load(count, &source, bodies, timing);
        geometry.build(bodies, &system.nodes, 0.0, 0.0);
        geometry.for_each(|index, bundle, lane| {
            let JointSource { joint, nodes, .. } = source(index);
            let start = system.rows.len();
            let first_vector = system.vectors.len();
            let mut setup = JointSetup { joint, bundle, lane, scale, timing, system, roles, vector_drives };
            let transverse_rows = setup.add_scalar_rows();
            let scalar_rows = start..setup.system.rows.len();
            setup.add_vector_drives();

            let [a, b] = nodes.map(|node| &bodies[node as usize]);
            system.constraints.push(Constraint {
                nodes,
                scalar_rows,
                vectors: first_vector..system.vectors.len(),
                end: system.rows.len(),
                manifold: None,
                tolerance: scale.tolerance([a, b]),
                in_pattern: true,
            });
            tensions.push(Tension::new(joint, nodes, transverse_rows, scale.substep));
            states.push(JointState {
                extent: joint.extent().into(),
                positions: [0.0; MAX_ROWS],
                loads: [DVec3::ZERO; 2],
                break_limits: joint.break_limits.map(|limit| f64::from(limit * timing.dt)),
                broken: false,
            });
        });
        self.read_geometry(system, bodies);
        self.condition_gains(system);
        self.load_couplings(system, source);
        self.stiffness.begin_step(&self.tensions, bodies.len());
        self.update_rope_lengths();
        self.stiffness.update(&self.tensions, system, bodies, scale.substep);
    }

    /// Rebuilds the rows after the bodies have moved for a sub-step, to `time` into the step.
    pub fn rebuild(&mut self, system: &mut System, bodies: &[ClusterBody], time: f32, h: f64) {
        self.stiffness.end_substep(&mut self.tensions);
        self.geometry.build(bodies, &system.nodes, time, h as f32);
        self.read_geometry(system, bodies);
        self.update_couplings(system, time.into());
    }

    fn read_geometry(&mut self, system: &mut System, bodies: &[ClusterBody]) {
        let Self { geometry, states, roles, .. } = self;
        system.is_factored = false;
        geometry.for_each(|index, bundle, lane| {
            let constraint = &system.constraints[index];
            let [a, b] = constraint.nodes.map(|node| &bodies[node as usize]);
            for (source, position) in states[index].positions.iter_mut().enumerate().take(bundle.rows.len()) {
                *position = bundle.position(source, lane);
            }
            for row in constraint.rows().filter(|_| !bundle.layout.is_coupling) {
                let role = &mut roles[row];
                let mut geometry = bundle.row_geometry(role.source, lane);
                if let Role::Transverse(axis) = role.role {
                    geometry =
                        RowGeometry { force: DVec3::AXES[axis], angular: [DVec3::ZERO; 2], ..geometry };
                }
                let sign = role.sign();
                let force = geometry.force * sign;
                let [on_a, on_b] = geometry.angular.map(|angular| angular * sign);
                let static_speed = |angular: DVec3| {
                    let [velocity, spin] = bundle.static_velocity(lane);
                    velocity.dot(force) + spin.dot(angular)
                };
                (system.jacobians[row], system.rows[row].static_speed) = match bundle.layout.static_side {
                    None => ([a.jacobian(-force, -on_a), b.jacobian(force, on_b)], 0.0),
                    Some(0) => ([Vec6::ZERO, b.jacobian(force, on_b)], -static_speed(on_a)),
                    Some(_) => ([Vec6::ZERO, b.jacobian(-force, -on_a)], static_speed(on_b)),
                };
                system.rows[row].position = role.position(geometry.position);
                role.direction = force + geometry.torque * sign;
            }
        });
    }

    /// Scales down any gain, with its spring, that the factorisation could not resolve.
    fn condition_gains(&mut self, System { rows, jacobians, vectors, .. }: &mut System) {
        for ((role, row), jacobian) in self.roles.iter_mut().zip(rows).zip(&*jacobians) {
            let gain = conditioned(row.gain, inverse_mass(jacobian));
            let factor = if gain < row.gain { gain / row.gain } else { 1.0 };
            match &mut role.role {
                Role::Servo { stiffness, .. } => *stiffness *= factor,
                Role::SoftLimit { stiffness, gains, .. } => {
                    (*stiffness, *gains) = (*stiffness * factor, gains.map(|gain| gain * factor))
                }
                _ => (),
            }
            row.gain = gain;
        }
        for (drive, vector) in self.vector_drives.iter_mut().zip(vectors) {
            let diagonal = (0..3).map(|axis| vector.gain.col(axis)[axis]);
            let products =
                diagonal.zip(&jacobians[vector.rows.clone()]).map(|(gain, row)| gain * inverse_mass(row));
            let factor = conditioned(1.0, products.sum());
            vector.gain *= factor;
            drive.stiffness *= factor;
        }
    }

    /// Measures each row's drift over the sub-step that ends at `time`, at the system's present velocities.
    pub fn predict(&mut self, system: &mut System, bodies: &[ClusterBody], time: f32, h: f64) {
        let Self { geometry, roles, poses, .. } = self;
        let is_slow =
            |(body, node): (&ClusterBody, &Node)| body.relative_motion(&node.velocity, h as f32) < MIN_MOTION;
        if system.rows.iter().all(|row| row.static_speed == 0.0)
            && bodies.iter().zip(&system.nodes).all(is_slow)
        {
            return roles.iter_mut().for_each(|role| role.drift = 0.0);
        }
        poses.clear();
        poses.extend(
            bodies.iter().zip(&system.nodes).map(|(body, node)| body.pose_after(&node.velocity, h as f32)),
        );
        geometry.predict(bodies, poses, time, &mut |index, positions| {
            let constraint = &system.constraints[index];
            let [a, b] = constraint.nodes.map(|node| system.nodes[node as usize].velocity);
            for index in constraint.scalar_rows.clone() {
                let role = &mut roles[index];
                if matches!(
                    (role.role, role.is_angular),
                    (Role::Locked | Role::Coupled { .. }, _) | (Role::Limit { .. }, false)
                ) {
                    let row = &system.rows[index];
                    let [on_a, on_b] = system.jacobians[index];
                    let speed = (on_a * a + on_b * b).sum() + row.static_speed;
                    let mut excess = role.position(positions[role.source].into()) - row.position - speed * h;
                    if role.is_angular && excess.abs() > PI {
                        excess -= (excess / TAU).round() * TAU;
                    }
                    role.drift = excess / h;
                }
            }
        });
        self.sum_drifts(system);
    }

    /// Whether the present impulses have so much more geometric stiffness that the last solve cannot be trusted. If so,
    /// the next allows for it.
    pub fn update_if_stiffer(&mut self, system: &mut System, bodies: &[ClusterBody], h: f64) -> bool {
        let mut has_risen = false;
        for (constraint, tension) in system.constraints.iter().zip(&mut self.tensions) {
            let [impulse, _] = loads(&self.roles, system, constraint);
            has_risen |= tension.raise_to(impulse);
        }
        let is_stiffer = has_risen && self.stiffness.has_grown(&self.tensions, bodies, h);
        if is_stiffer {
            self.update_rope_lengths();
            self.stiffness.update(&self.tensions, system, bodies, h);
        }
        is_stiffer
    }

    fn update_rope_lengths(&mut self) {
        for (state, tension) in self.states.iter().zip(&mut self.tensions) {
            if let Some(rope) = &mut tension.rope {
                rope.length = f64::from(state.positions[0]) + rope.locked_length;
            }
        }
    }

    pub fn begin_solve(&mut self, system: &mut System, bodies: &[ClusterBody], h: f64) {
        let System { nodes, constraints, rows, vectors, is_factored, .. } = system;
        for (constraint, state) in constraints.iter().zip(&self.states) {
            let spin = |node: u32| bodies[node as usize].angular_velocity(&nodes[node as usize].velocity);
            let [a, b] = constraint.nodes.map(spin);
            let angle = f64::from(a.length_squared().fmax(b.length_squared()).sqrt()) * h;
            for index in constraint.scalar_rows.clone() {
                let gain = rows[index].gain;
                self.roles[index].begin_solve(&mut rows[index], state.extent, angle, h);
                *is_factored &= rows[index].gain == gain;
            }
        }
        self.vector_drives.iter().zip(vectors).for_each(|(drive, vector)| drive.begin_solve(vector, rows));
        self.stiffness.begin_solve(&self.tensions, system, bodies);
    }

    pub fn begin_relax(&self, system: &mut System, h: f64) {
        self.roles.iter().zip(&mut system.rows).for_each(|(role, row)| role.begin_relax(row, h));
    }

    pub fn begin_impact(&self, system: &mut System, h: f64) {
        self.roles.iter().zip(&mut system.rows).for_each(|(role, row)| role.begin_impact(row, h));
        system.vectors[..self.vector_drives.len()].iter_mut().for_each(VectorLimit::switch_off);
    }
}
