//! The direct solver: it solves the rows of a *cluster* of bodies exactly, by sparse factorisation, in the same
//! sub-steps as the iterative solver. Its rows are rigid at any size and mass ratio, at a cost that follows from the
//! constraint graph.
//!
//! | Topic | Modules |
//! |---|---|
//! | Which bodies form clusters | [`selection`](super::selection), [`clusters`](super::clusters) |
//! | The equations, and their solution | [`row`], [`vector_limit`], [`coupled_row`], [`system`], [`newton`], [`unfinished`], [`scale`] |
//! | Linear algebra | [`block`], [`ordering`], [`matrix`] |
//! | What the rows are | [`bodies`], [`contacts`], [`riders`], [`joints`] |
//! | Restitution | [`impacts`] |
//! | Unbalanced rotors | [`spin_energy`] |

mod block;
mod bodies;
mod contacts;
mod coupled_row;
mod impacts;
mod joints;
mod matrix;
mod newton;
mod ordering;
mod riders;
mod row;
mod scale;
mod spin_energy;
mod system;
mod unfinished;
mod vector_limit;

use block::Vec6;
use bodies::ClusterBody;
use contacts::ManifoldRows;
pub(super) use contacts::Support;
use impacts::Impacts;
use joints::ClusterJoints;
pub(super) use joints::JointSource;
use newton::Start;
pub(super) use ordering::Pattern;
use riders::RiderRow;
use row::Row;
use scale::ClusterScale;
use spin_energy::SpinEnergy;
use system::{Node, System};

use super::Timing;
use super::body::{self, SolverBody};
use crate::base::portable::MinMax;
use crate::base::simd::{Lanes, Width};
use crate::base::tuning::STANDARD_GRAVITY;
use crate::bodies::{Body, Rider};
use crate::contacts::Contact;
use crate::contacts::modify::Riding;
use crate::joints::Joint;

/// The most times that a sub-step is solved, when its result changes the joints' drift or their geometric stiffness.
const MAX_LINEARISATIONS: u32 = 4;
/// A change in the drift is negligible below this fraction of the lever arms.
const DRIFT_TOLERANCE: f32 = 1e-4;

/// A contact may keep this fraction of the speed that gravity adds in a sub-step, which lifts a body by microns.
const MAX_KEPT_SPEED: f64 = 0.25;

/// The working memory of one cluster, for one step.
pub(super) struct Cluster<L: Lanes> {
    width: Width,
    /// Whether iterative constraints act on its bodies too.
    is_coupled: bool,
    scale: ClusterScale,
    bodies: Vec<ClusterBody>,
    system: System,
    joints: ClusterJoints<L>,
    manifolds: Vec<ManifoldRows>,
    riders: Vec<RiderRow>,
    impacts: Impacts,
    /// By body: the velocity that the joints' drift was measured at.
    predicted: Vec<Vec6>,
    spin_energy: SpinEnergy,
}

impl<L: Lanes> Cluster<L> {
    pub fn new(lanes: L) -> Self {
        Self {
            width: Width::Four,
            is_coupled: false,
            scale: ClusterScale::default(),
            bodies: Vec::new(),
            system: System::default(),
            joints: ClusterJoints::new(lanes),
            manifolds: Vec::new(),
            riders: Vec::new(),
            impacts: Impacts::default(),
            predicted: Vec::new(),
            spin_energy: SpinEnergy::default(),
        }
    }

    /// Empties it. Then add its bodies, its joints, and its manifolds and riders, in that order.
    pub fn begin_step(&mut self, width: Width, is_coupled: bool, timing: &Timing) {
        self.width = width;
        self.is_coupled = is_coupled;
        self.scale = ClusterScale {
            substep: timing.substep.into(),
            lead_time: Riding::lead_time(timing.dt, timing.substep),
            ..ClusterScale::default()
        };
        self.bodies.clear();
        self.system.clear();
        self.manifolds.clear();
        self.riders.clear();
    }

    pub fn add_body(&mut self, body: &Body, records: &SolverBody) {
        let added = *self.bodies.push_mut(ClusterBody::new(body, records));
        self.system.nodes.push(Node { velocity: added.last_velocity, ..Node::default() });
        self.system.root_masses.push(added.mass.sqrt());
        let scale = &mut self.scale;
        let applied = f64::from(records.external.velocity_change.linear.truncate().length()) / scale.substep;
        let centripetal =
            if body.jointed { body.velocity.cross(body.angular_velocity).length() } else { 0.0 };
        scale.add_mass(added.mass, applied + f64::from(centripetal));
        scale.speed = scale.speed.fmax(added.speed(&added.last_velocity));
        for rider in body.riders() {
            scale.add_mass(rider.mass.into(), rider.gravity.into());
            scale.speed = scale.speed.fmax(rider.velocity.abs().into());
        }
        let distance = added.position.distance(self.bodies[0].position);
        scale.radius = scale.radius.fmax(distance + f64::from(body.bounding_radius));
    }

    /// Adds `count` joints. Those of one layout should be next to each other.
    pub fn add_joints<'a>(
        &mut self,
        count: usize,
        source: impl Fn(usize) -> JointSource<'a>,
        timing: &Timing,
    ) {
        self.scale.load += (0..count).map(|index| f64::from(source(index).joint.drive_load())).sum::<f64>();
        self.joints.load(&mut self.system, (count, source), &self.bodies, &self.scale, timing);
    }

    /// The `source` is a contact and the index of its manifold. `b` is B's position among the cluster's bodies.
    pub fn add_manifold(&mut self, source: (&Contact, usize), a: Support, b: u32) {
        self.manifolds.push(ManifoldRows::new(&mut self.system, source, (a, b), &self.bodies, &self.scale));
    }

    /// `node` is the position of the body that it stands on.
    pub fn add_rider(&mut self, rider: &Rider, node: u32) {
        self.riders.push(RiderRow::new(
            &mut self.system,
            rider,
            node,
            &self.bodies[node as usize],
            &self.scale,
        ));
    }

    /// Solves the sub-step after those that are `done`. With `bounces` it ends by moving the contacts on, and without
    /// it only gives the iterative solver velocities to start from.
    pub fn solve<'a>(
        &mut self,
        records: impl Fn(usize) -> SolverBody<'a>,
        done: u32,
        bounces: bool,
        timing: &Timing,
    ) {
        let h = self.scale.substep;
        // Without joints the Jacobians are constant, so the warm start has applied the last sub-step's impulses.
        let mut is_steady = done > 0 && self.joints.is_empty();
        for (index, (body, node)) in self.bodies.iter().zip(&mut self.system.nodes).enumerate() {
            let warm_started = body.scaled(records(index).velocity);
            is_steady = is_steady
                && body.is_near(&warm_started, &body.last_velocity, self.scale.tolerance([body; 2]).speed);
            node.base_velocity = warm_started - body.velocity_change;
            node.velocity = body.last_velocity;
            node.imbalance = Vec6::ZERO;
        }
        if is_steady {
            let nodes = self.system.nodes.iter_mut().zip(&self.bodies);
            nodes.for_each(|(node, body)| node.velocity = node.base_velocity + body.velocity_change);
        }
        self.system.rows.iter_mut().for_each(|row| row.base_impulse = 0.0);
        self.manifolds.iter_mut().for_each(|manifold| manifold.begin_solve(&mut self.system, h));
        self.riders.iter().for_each(|rider| rider.begin_solve(&mut self.system));
        self.system.rider_energy = self
            .joints
            .is_empty()
            .then(|| self.riders.iter().map(|rider| rider.kinetic_energy(&self.system)).sum());
        let has_impacts = self.defer_impacts(timing);
        if self.joints.is_empty() {
            self.system
                .solve(if is_steady && !has_impacts { Start::Applied } else { Start::Guess }, self.width);
        } else {
            self.solve_with_joints((done + 1) as f32 * timing.substep);
            if done == 0 {
                self.measure_gyroscopic_work();
            }
        }
        self.limit_speeds(timing);
        if !self.system.is_balanced {
            self.system.measure_imbalance();
        }
        for (body, node) in self.bodies.iter_mut().zip(&self.system.nodes) {
            body.velocity_change = node.velocity - node.base_velocity;
        }
        if bounces && has_impacts {
            self.resolve_impacts(timing);
        } else if bounces {
            self.advance_contacts(h);
        } else {
            self.switch_on_deferred();
        }

        for (index, (body, node)) in self.bodies.iter_mut().zip(&self.system.nodes).enumerate() {
            let records = records(index);
            *records.velocity = body.unscaled(&node.velocity);
            if let Some([velocity, displacement]) = body.rebound.take() {
                body::apply_rebound(records, &body.unscaled(&velocity), &body.unscaled(&displacement));
            }
        }
    }

    /// Solves the sub-step that ends at `time`, again if the result shows that the joints were linearised too coarsely.
    fn solve_with_joints(&mut self, time: f32) {
        let Self { system, joints, bodies, predicted, .. } = self;
        let h = self.scale.substep;
        for round in 1..=MAX_LINEARISATIONS {
            predicted.clear();
            predicted.extend(system.nodes.iter().map(|node| node.velocity));
            joints.predict(system, bodies, time, h);
            joints.begin_solve(system, bodies, h);
            system.solve(Start::Guess, self.width);
            if round == MAX_LINEARISATIONS {
                break;
            }
            if joints.update_if_stiffer(system, bodies, h) {
                system
                    .nodes
                    .iter_mut()
                    .zip(&*predicted)
                    .for_each(|(node, &velocity)| node.velocity = velocity);
                continue;
            }
            let drift_changed =
                bodies.iter().zip(&system.nodes).zip(&*predicted).any(|((body, node), before)| {
                    let [before, after] =
                        [before, &node.velocity].map(|velocity| body.angular_velocity(velocity) * h as f32);
                    (after - before).length() * (after + before).length() > 2.0 * DRIFT_TOLERANCE
                });
            if !drift_changed {
                break;
            }
        }
    }

    /// After the positions are integrated: removes the velocity that corrected errors, and ends the sub-step.
    pub fn relax<'a>(&mut self, records: impl Fn(usize) -> SolverBody<'a>, done: u32, timing: &Timing) {
        let needs_relax = done == timing.substeps || self.needs_relax();
        let Self { system, joints, bodies, .. } = self;
        let h = self.scale.substep;
        if !joints.is_empty() {
            for (index, body) in bodies.iter_mut().enumerate() {
                let records = records(index);
                body.frame.rotation = records.frame.rotation;
                body.translation = records.displacement.linear.truncate();
            }
            joints.rebuild(system, bodies, done as f32 * timing.substep, h);
        }
        if needs_relax {
            for (index, (body, node)) in bodies.iter().zip(&mut system.nodes).enumerate() {
                node.velocity = body.scaled(records(index).velocity);
                node.rebase();
                node.base_velocity += node.imbalance;
            }
            self.solve_velocities(timing);
            self.limit_speeds(timing);
            for (index, (body, node)) in self.bodies.iter_mut().zip(&self.system.nodes).enumerate() {
                body.velocity_change += node.velocity - node.base_velocity + node.imbalance;
                *records(index).velocity = body.unscaled(&node.velocity);
            }
        }

        let Self { system, joints, bodies, manifolds, riders, .. } = self;
        joints.add_impulses(system);
        manifolds.iter_mut().for_each(|manifold| manifold.add_impulses(system));
        riders.iter_mut().for_each(|rider| rider.end_substep(system));
        bodies.iter_mut().zip(&system.nodes).for_each(|(body, node)| body.last_velocity = node.velocity);
    }

    /// Whether the next sub-step's solve cannot stand in for the relax pass. It cannot take back the speed with which
    /// a contact or a limit pushed out.
    fn needs_relax(&self) -> bool {
        let max_speed = MAX_KEPT_SPEED * f64::from(STANDARD_GRAVITY) * self.scale.substep;
        let pushes_out = |row: &Row| {
            row.high == f64::INFINITY && row.low == 0.0 && row.impulse > 0.0 && row.speed > max_speed
        };
        self.is_coupled || self.joints.need_relax(&self.system) || self.system.rows.iter().any(pushes_out)
    }

    /// Solves with no position errors, from the present impulses.
    fn solve_velocities(&mut self, timing: &Timing) {
        let Self { system, joints, manifolds, .. } = self;
        let h = self.scale.substep;
        system.rows.iter_mut().for_each(|row| row.base_impulse = row.impulse);
        joints.begin_relax(system, h);
        manifolds.iter().for_each(|manifold| manifold.begin_relax(system, h));
        self.defer_impacts(timing);
        self.system.solve(Start::Applied, self.width);
        while self.joints.break_weakest(&mut self.system) {
            self.system.solve(Start::Guess, self.width);
        }
        self.switch_on_deferred();
    }

    fn advance_contacts(&mut self, time: f64) {
        self.manifolds.iter().for_each(|manifold| manifold.advance(&mut self.system, time));
    }

    /// `index` counts the joints in the order in which they were added, and likewise below.
    pub fn store_joint(&self, index: usize, joint: &mut Joint, timing: &Timing) {
        self.joints.store(&self.system, index, joint, timing);
    }

    pub fn store_manifold(&self, index: usize, manifold: (&mut Contact, usize)) {
        self.manifolds[index].store(&self.system, manifold, self.scale.substep);
    }

    pub fn store_rider(&self, index: usize, rider: &mut Rider) {
        rider.velocity = self.riders[index].velocity as f32;
    }
}
