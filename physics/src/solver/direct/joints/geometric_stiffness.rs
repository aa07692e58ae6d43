//! Geometric stiffness: the resistance to rotation that tension gives (Tournier et al. 2015).
//!
//! A force f on a lever arm r resists rotation with the stiffness K = r · f. In a light link under a heavy load that is
//! too stiff to integrate explicitly. Integrating all of it implicitly would damp every swing and spin, so it is split:
//!
//! - A body gets the inertia ½ h² |r| |f| where its own is less. That is stable, and takes no energy.
//! - A *link*, which is pulled at two joints, gets the implicit term h² K, but only against its rotation relative to
//!   the linkage's other links. So a taut chain stops ringing, and swings or whirls freely.
//!
//! Both stay the same over a step unless the tension rises sharply, since a change of inertia would take momentum.
//! Inertia that is added starts slower than its body, so that it brings no energy.
//! A distance joint of length l has the transverse stiffness f / l, and gets inertia likewise.

use std::ops::Range;

use glam::{DVec3, Quat, Vec3};

use crate::base::portable::{Direction, MinMax, Rotation};
use crate::base::union_find::union;
use crate::joints::Joint;
use crate::solver::direct::block::Vec6;
use crate::solver::direct::bodies::ClusterBody;
use crate::solver::direct::scale::{conditioned, inverse_mass};
use crate::solver::direct::system::System;

/// The force in one joint.
#[derive(Clone, Debug)]
pub(super) struct Tension {
    nodes: [u32; 2],
    /// From each centre of mass to its anchor, in the body's axes, and the sign of the impulse on that body. For a
    /// static body they are zero.
    anchors: [(Vec3, f64); 2],
    /// On B, in a sub-step: the mean of the last step, or any much greater since (N·s).
    impulse: DVec3,
    /// The fraction of their speed at which its added inertias keep the energy that they had before it rose.
    kept_speed: f64,
    pub rope: Option<Rope>,
}

/// The part that only a distance joint has.
#[derive(Clone, Debug)]
pub(super) struct Rope {
    rows: Range<usize>,
    /// What its row's position is measured from (m).
    pub locked_length: f64,
    pub length: f64,
}

impl Tension {
    pub fn new(joint: &Joint, nodes: [u32; 2], transverse_rows: Range<usize>, h: f64) -> Self {
        let anchors =
            [(0, -1.0), (1, 1.0)].map(|(side, sign)| match joint.layout.static_side == Some(side) {
                true => (Vec3::ZERO, 0.0),
                false => (joint.local_anchors[usize::from(side)].truncate(), sign),
            });
        let locked_length = if joint.layout.locked.has(0) { joint.axis(0).low.into() } else { 0.0 };
        let rope = (!transverse_rows.is_empty()).then_some(Rope {
            rows: transverse_rows,
            locked_length,
            length: 0.0,
        });
        let force = joint.load[0].length();
        let kept_speed =
            if force > joint.previous_force { (joint.previous_force / force).sqrt().into() } else { 1.0 };
        Self { nodes, anchors, impulse: joint.load[0].as_dvec3() * h, kept_speed, rope }
    }

    /// Takes on an `impulse` that is much greater. Returns whether it is.
    pub fn raise_to(&mut self, impulse: DVec3) -> bool {
        let is_greater = impulse.length_squared() > 2.0 * self.impulse.length_squared();
        if is_greater {
            self.kept_speed *= (self.impulse.length() / impulse.length()).sqrt();
            self.impulse = impulse;
        }
        is_greater
    }

    /// The mass that a distance joint needs across its length, beyond what its bodies have (kg).
    fn transverse_mass(&self, rope: &Rope, bodies: &[ClusterBody], h: f64) -> f64 {
        let [a, b] = self.nodes.map(|node| &bodies[node as usize]);
        let length = rope.length.fmax(1e-3 * f64::from(b.bounding_radius));
        (h * self.impulse.length() / length - 0.5 * a.mass.fmin(b.mass)).fmax(0.0)
    }
}

/// h² times the stiffnesses on one body (kg·m²).
#[derive(Clone, Copy, Debug, Default)]
struct BodyStiffness {
    /// Σ |r| |f|.
    bound: f64,
    /// The sum and the largest of r · f, where that is positive.
    tension: f64,
    largest: f64,
    /// The fraction of the body's speed that its added inertia lacks: a weighted mean over its joints.
    lag: f64,
    lag_weight: f64,
}

impl BodyStiffness {
    /// The part of its tension that passes through it from one joint to another.
    fn damping(&self) -> f64 {
        (2.0 * (self.tension - self.largest)).fmin(self.tension)
    }

    /// The inertia that it needs besides, and the damping, each over its own moment about each principal axis.
    fn ratios(&self, body: &ClusterBody) -> [DVec3; 2] {
        let damping = body.inverse_moments * self.damping();
        [(body.inverse_moments * (0.5 * self.bound) - damping - 1.0).max(DVec3::ZERO), damping]
    }
}

#[derive(Debug, Default)]
pub(super) struct GeometricStiffness {
    /// By body: what the system allows for, and what was last measured.
    applied: Vec<BodyStiffness>,
    measured: Vec<BodyStiffness>,
    /// By body: the first body of its linkage.
    pub roots: Vec<u32>,
    /// By that first body: the sum of the links' angular velocities weighted by their damping, and of the weights.
    mean_spins: Vec<(DVec3, f64)>,
    /// By joint, for distance joints.
    transverse_masses: Vec<f64>,
}

impl GeometricStiffness {
    /// Finds the linkages, by union-find.
    pub fn begin_step(&mut self, tensions: &[Tension], bodies: usize) {
        let roots = &mut self.roots;
        roots.clear();
        roots.extend(0..bodies as u32);
        tensions.iter().for_each(|tension| union(roots, tension.nodes));
        // A parent has a lower index than its children, so it is final before them.
        (0..bodies).for_each(|node| roots[node] = roots[roots[node] as usize]);
    }

    /// The added inertias have now caught up with their bodies.
    pub fn end_substep(&mut self, tensions: &mut [Tension]) {
        self.applied.iter_mut().for_each(|stiffness| stiffness.lag = 0.0);
        tensions.iter_mut().for_each(|tension| tension.kept_speed = 1.0);
    }

    /// Whether any stiffness is over twice what the system allows for.
    pub fn has_grown(&mut self, tensions: &[Tension], bodies: &[ClusterBody], h: f64) -> bool {
        self.measure(tensions, bodies, h);
        let mut stiffnesses = bodies.iter().zip(self.measured.iter().zip(&self.applied));
        stiffnesses.any(|(body, (measured, applied))| {
            measured.bound > 2.0 * applied.bound && measured.bound * body.inverse_moments.max_element() > 2.0
        }) || tensions.iter().zip(&self.transverse_masses).any(|(tension, &applied)| {
            tension.rope.as_ref().is_some_and(|rope| tension.transverse_mass(rope, bodies, h) > 2.0 * applied)
        })
    }

    /// Sets the system's added inertias for the present tensions.
    pub fn update(&mut self, tensions: &[Tension], system: &mut System, bodies: &[ClusterBody], h: f64) {
        self.measure(tensions, bodies, h);
        std::mem::swap(&mut self.applied, &mut self.measured);
        for ((node, body), stiffness) in system.nodes.iter_mut().zip(bodies).zip(&self.applied) {
            let [inertia, damping] = stiffness.ratios(body);
            node.added_inertia = Vec6::new(DVec3::ZERO, inertia + damping);
        }
        self.transverse_masses.clear();
        for tension in tensions {
            let mass = tension.rope.as_ref().map_or(0.0, |rope| tension.transverse_mass(rope, bodies, h));
            for index in tension.rope.iter().flat_map(|rope| rope.rows.clone()) {
                system.rows[index].gain = conditioned(mass, inverse_mass(&system.jacobians[index]));
            }
            self.transverse_masses.push(mass);
        }
        system.is_factored = false;
    }

    /// Sets the velocities that the added inertias pull towards, from those of the last sub-step.
    pub fn begin_solve(&mut self, tensions: &[Tension], system: &mut System, bodies: &[ClusterBody]) {
        let spin = |body: &ClusterBody| body.to_solver.transpose() * body.last_velocity.angular();
        self.mean_spins.clear();
        self.mean_spins.resize(bodies.len(), (DVec3::ZERO, f64::MIN_POSITIVE));
        for ((body, stiffness), &root) in bodies.iter().zip(&self.applied).zip(&self.roots) {
            let (sum, weights) = &mut self.mean_spins[root as usize];
            *sum += spin(body) * stiffness.damping();
            *weights += stiffness.damping();
        }
        for (index, (node, body)) in system.nodes.iter_mut().zip(bodies).enumerate() {
            let stiffness = &self.applied[index];
            let (sum, weights) = self.mean_spins[self.roots[index] as usize];
            let momentum = stiffness.ratios(body)[0] * body.last_velocity.angular()
                + body.to_solver * sum * (stiffness.damping() / weights);
            node.added_momentum = Vec6::new(DVec3::ZERO, momentum * (1.0 - stiffness.lag));
        }
        for tension in tensions {
            for index in tension.rope.iter().flat_map(|rope| rope.rows.clone()) {
                let [a, b] = tension.nodes.map(|node| bodies[node as usize].last_velocity);
                let [on_a, on_b] = system.jacobians[index];
                let row = &mut system.rows[index];
                row.offset = tension.kept_speed * row.gain * ((on_a * a + on_b * b).sum() + row.static_speed);
            }
        }
    }

    fn measure(&mut self, tensions: &[Tension], bodies: &[ClusterBody], h: f64) {
        self.measured.clear();
        self.measured.resize(bodies.len(), BodyStiffness::default());
        for Tension { nodes, anchors, impulse, kept_speed, .. } in tensions {
            for (&node, &(anchor, sign)) in nodes.iter().zip(anchors) {
                let body = &bodies[node as usize];
                let arm = Quat::from_vec4(body.frame.rotation).rotate(anchor);
                // The force that turns a body about its own anchor does not resist its rotation.
                let travel =
                    h * f64::from(body.angular_velocity(&body.last_velocity).crossed(arm.into()).length());
                let arm = arm.as_dvec3();
                let tension = (h * sign * arm.dot(*impulse)).fmax(0.0);
                let stiffness = &mut self.measured[node as usize];
                let bound = h * (arm.length_squared() * impulse.length_squared()).sqrt();
                stiffness.bound += (bound - body.mass * travel * travel).fmax(0.0);
                stiffness.lag_weight += bound;
                stiffness.lag +=
                    (1.0 - kept_speed - stiffness.lag) * bound / stiffness.lag_weight.fmax(f64::MIN_POSITIVE);
                stiffness.tension += tension;
                stiffness.largest = stiffness.largest.fmax(tension);
            }
        }
    }
}
