//! Gives back the energy that the gyroscopic term costs a linkage.
//!
//! That term does no work, but it is integrated as if each body were free. Joints then cancel much of it inelastically,
//! so an unbalanced rotor would run down within seconds. The work that it has done is measured for each body, and
//! is undone by scaling all the velocities of the linkage, which keeps its joints satisfied.

use glam::DVec3;

use super::Cluster;
use super::block::Vec6;
use super::bodies::ClusterBody;
use super::system::Constraint;
use crate::base::portable::MinMax;
use crate::base::simd::Lanes;
use crate::bodies::Body;
use crate::solver::body::{self, SolverBody};

/// A linkage that has just been stopped has too little motion left to put the energy into.
const MAX_FACTOR: f64 = 1.25;

/// Sums over the bodies of a linkage.
#[derive(Clone, Copy, Debug, Default)]
struct LinkageEnergy {
    mass: f64,
    momentum: DVec3,
    /// Twice the kinetic energy, and twice the work (J).
    kinetic: f64,
    work: f64,
    /// Whether it has a joint to a static body, or a locked axis. If not, it keeps its momentum.
    is_anchored: bool,
}

/// Working memory.
#[derive(Debug, Default)]
pub(super) struct SpinEnergy {
    /// By the first body of a linkage. It is empty if no body has a gyroscopic term.
    linkages: Vec<LinkageEnergy>,
    /// By body: the part of the gyroscopic impulse that the constraints let through.
    responses: Vec<Vec6>,
}

impl<L: Lanes> Cluster<L> {
    /// Finds the work of the gyroscopic impulses G, which is G · (v + P G / 2) for the projection P onto the active
    /// rows. Call it when those have been factored for the first sub-step.
    pub(super) fn measure_gyroscopic_work(&mut self) {
        let Self { spin_energy: SpinEnergy { linkages, responses }, joints, bodies, system, .. } = self;
        linkages.clear();
        if bodies.iter().all(|body| body.gyroscopic.is_none()) {
            return;
        }
        let impulse = |body: &ClusterBody| body.gyroscopic.map_or(DVec3::ZERO, |[_, impulse]| impulse);
        responses.clear();
        responses.extend(bodies.iter().map(|body| Vec6::new(DVec3::ZERO, impulse(body))));
        system.respond(responses);
        linkages.resize(bodies.len(), LinkageEnergy::default());
        for ((body, response), &root) in bodies.iter().zip(&*responses).zip(joints.linkage_roots()) {
            if let Some([spin, impulse]) = body.gyroscopic {
                linkages[root as usize].work += impulse.dot(2.0 * spin + response.angular());
            }
        }
    }

    /// Call it after the last sub-step. Both functions take a position among the cluster's bodies.
    pub fn undo_gyroscopic_work<'a>(
        &mut self,
        source: impl Fn(usize) -> &'a Body,
        records: impl Fn(usize) -> SolverBody<'a>,
    ) {
        let Self { spin_energy: SpinEnergy { linkages, .. }, joints, bodies, system, .. } = self;
        if joints.is_empty() || linkages.is_empty() {
            return;
        }
        let roots = joints.linkage_roots();
        for (index, (body, &root)) in bodies.iter().zip(roots).enumerate() {
            let (records, sum) = (records(index), &mut linkages[root as usize]);
            let velocity = records.velocity.linear.truncate().as_dvec3();
            sum.mass += body.mass;
            sum.momentum += velocity * body.mass;
            sum.kinetic += body.mass * velocity.length_squared()
                + f64::from(records.velocity.angular.truncate().length_squared());
            sum.work += f64::from(body::take_work_of_turning(source(index), records));
            sum.is_anchored |= body.has_locked_translation();
        }
        for &Constraint { nodes: [a, b], .. } in &system.constraints[..joints.len()] {
            linkages[roots[b as usize] as usize].is_anchored |= a == b;
        }
        for (index, &root) in roots.iter().enumerate() {
            let LinkageEnergy { mass, momentum, kinetic, work, is_anchored } = linkages[root as usize];
            let kept = if is_anchored { DVec3::ZERO } else { momentum / mass };
            let kinetic = kinetic - mass * kept.length_squared();
            if work != 0.0 && kinetic > 0.0 {
                let factor = (1.0 - work / kinetic).fmax(0.0).sqrt().fmin(MAX_FACTOR) as f32;
                let (velocity, kept) = (records(index).velocity, kept.as_vec3().extend(0.0));
                velocity.linear = kept + (velocity.linear - kept) * factor;
                velocity.angular *= factor;
            }
        }
    }
}
