//! The working memory of one group of islands, the passes over its bodies, and the dispatch of the others.
//!
//! Threads share these slices. The `unsafe` code relies on two invariants: groups share no dynamic body, joint or
//! contact, and nor do the bundles of one batch. [`super::validation`] checks that, and the bounds of every index.

#![allow(unsafe_code)]

use std::ops::Range;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use super::batches::ColourBatch;
use super::body::{self, ExternalForces, InertiaFrame, InitialState, SpatialVector};
use super::contact::ContactBundle;
use super::direct::Cluster;
use super::forces::{ForceList, ForceWorkspace, Source};
use super::jacobian::{DynamicBody, StaticBody};
use super::joint::{JointBundles, JointWorkspace};
use super::passes::{BodyPass, RestitutionFlags, SolverPass};
use super::restitution::RestitutionTargets;
use super::schedule::{IslandGroup, Schedule};
use super::{OutOfRangeBodies, StepContext, Timing};
use crate::base::parallel::DisjointSlice;
use crate::base::simd::{Lanes, Width, prefetch};
use crate::bodies::Body;
use crate::ccd::FastBodies;
use crate::contacts::Contact;
use crate::fluids::Immersion;
use crate::joints::Joint;
use crate::vehicles::Vehicle;

/// The prefetch distance, in bodies.
const BODIES_AHEAD: usize = 4;

/// The data that all groups of a step share.
#[derive(Clone, Copy)]
pub(super) struct SharedStores<'a> {
    pub bodies: DisjointSlice<'a, Option<Body>>,
    pub contacts: DisjointSlice<'a, Option<Contact>>,
    pub joints: DisjointSlice<'a, Option<Joint>>,
    pub vehicles: DisjointSlice<'a, Option<Vehicle>>,
    pub immersions: DisjointSlice<'a, Immersion>,
    pub forces: &'a ForceList,
    pub schedule: &'a Schedule,
    /// The widest instructions that may be used.
    pub width: Width,
    pub step: &'a StepContext<'a>,
    pub fast: &'a FastBodies,
    pub out_of_range: &'a OutOfRangeBodies,
}

/// Working memory for a group. A thread reuses it for one group after another, so it stays in cache.
pub(super) struct GroupWorkspace<L: Lanes> {
    velocities: Vec<SpatialVector>,
    displacements: Vec<SpatialVector>,
    external_forces: Vec<ExternalForces>,
    frames: Vec<InertiaFrame>,
    initial_states: Vec<InitialState>,
    dynamic_pairs: Vec<ContactBundle<L, DynamicBody<L>>>,
    static_pairs: Vec<ContactBundle<L, StaticBody<L>>>,
    /// For the dynamic pairs, followed by those for the static pairs.
    restitution: Vec<RestitutionTargets<L>>,
    joints: JointWorkspace<L>,
    clusters: Vec<Cluster<L>>,
    forces: ForceWorkspace<L>,
}

impl<L: Lanes> Default for GroupWorkspace<L> {
    fn default() -> Self {
        Self {
            velocities: Vec::new(),
            displacements: Vec::new(),
            external_forces: Vec::new(),
            frames: Vec::new(),
            initial_states: Vec::new(),
            dynamic_pairs: Vec::new(),
            static_pairs: Vec::new(),
            restitution: Vec::new(),
            joints: JointWorkspace::default(),
            clusters: Vec::new(),
            forces: ForceWorkspace::default(),
        }
    }
}

pub(super) struct GroupSolver<'a, L: Lanes> {
    pub lanes: L,
    pub stores: SharedStores<'a>,
    pub group: &'a IslandGroup,
    pub timing: Timing,
    pub velocities: DisjointSlice<'a, SpatialVector>,
    pub displacements: DisjointSlice<'a, SpatialVector>,
    pub external_forces: DisjointSlice<'a, ExternalForces>,
    pub frames: DisjointSlice<'a, InertiaFrame>,
    pub initial_states: DisjointSlice<'a, InitialState>,
    pub joints: JointBundles<'a, L>,
    pub clusters: DisjointSlice<'a, Cluster<L>>,
    pub forces: &'a [(u32, Source)],
    /// It has one element.
    pub force_memory: DisjointSlice<'a, ForceWorkspace<L>>,
    dynamic_pairs: DisjointSlice<'a, ContactBundle<L, DynamicBody<L>>>,
    static_pairs: DisjointSlice<'a, ContactBundle<L, StaticBody<L>>>,
    pub restitution: DisjointSlice<'a, RestitutionTargets<L>>,
    pub has_restitution: AtomicBool,
    pub bounced: AtomicBool,
}

impl<'a, L: Lanes> GroupSolver<'a, L> {
    pub fn new(
        lanes: L,
        stores: SharedStores<'a>,
        group: &'a IslandGroup,
        memory: &'a mut GroupWorkspace<L>,
    ) -> Self {
        let bodies = group.bodies.len();
        let [dynamic_pairs, static_pairs] = group.bundles;
        memory.clusters.resize_with(memory.clusters.len().max(group.clusters.len()), || Cluster::new(lanes));
        Self {
            lanes,
            stores,
            group,
            timing: Timing::new(stores.step, group.substeps),
            velocities: DisjointSlice::at_least(&mut memory.velocities, bodies, SpatialVector::default),
            displacements: DisjointSlice::at_least(&mut memory.displacements, bodies, SpatialVector::default),
            external_forces: DisjointSlice::at_least(
                &mut memory.external_forces,
                bodies,
                ExternalForces::default,
            ),
            frames: DisjointSlice::at_least(&mut memory.frames, bodies, InertiaFrame::default),
            initial_states: DisjointSlice::at_least(
                &mut memory.initial_states,
                bodies,
                InitialState::default,
            ),
            joints: memory.joints.borrow(lanes, group.joints),
            clusters: DisjointSlice::new(&mut memory.clusters),
            forces: stores.forces.of(group.index),
            force_memory: DisjointSlice::new(std::slice::from_mut(&mut memory.forces)),
            dynamic_pairs: DisjointSlice::at_least(&mut memory.dynamic_pairs, dynamic_pairs, || {
                ContactBundle::empty(lanes)
            }),
            static_pairs: DisjointSlice::at_least(&mut memory.static_pairs, static_pairs, || {
                ContactBundle::empty(lanes)
            }),
            restitution: DisjointSlice::at_least(
                &mut memory.restitution,
                dynamic_pairs + static_pairs,
                || RestitutionTargets::empty(lanes),
            ),
            has_restitution: AtomicBool::new(false),
            bounced: AtomicBool::new(false),
        }
    }

    pub fn substeps(&self) -> u32 {
        self.timing.substeps
    }

    /// The batches that a pass visits.
    pub fn batches(&self, pass: SolverPass) -> &'a [ColourBatch] {
        let batches = &self.stores.schedule.batches[self.group.batches.clone()];
        match pass {
            SolverPass::Bodies(_) | SolverPass::Clusters(_) | SolverPass::Forces(_) => &[],
            SolverPass::Joints(_) => &batches[..self.group.joint_batches],
            SolverPass::Contacts(_) => &batches[self.group.joint_batches..],
        }
    }

    /// # Safety
    /// The local index is in the group, and nothing else uses that body's records while they are borrowed.
    #[inline(always)]
    pub unsafe fn solver_body(&self, local: usize) -> body::SolverBody<'a> {
        // SAFETY: guaranteed by the caller.
        unsafe {
            body::SolverBody {
                velocity: self.velocities.get_mut(local),
                displacement: self.displacements.get_mut(local),
                external: self.external_forces.get_mut(local),
                frame: self.frames.get_mut(local),
                initial: self.initial_states.get_mut(local),
            }
        }
    }

    /// Runs a pass over a range of the group's bodies.
    ///
    /// # Safety
    /// While it runs, other threads are in this group only to run body passes over other ranges.
    pub unsafe fn run_bodies(&self, pass: BodyPass, local_indices: Range<usize>) {
        let SharedStores { bodies, schedule, fast, out_of_range, .. } = self.stores;
        let timing = &self.timing;
        let indices = &schedule.bodies[self.group.bodies.clone()][local_indices.clone()];
        // SAFETY: the slicing above has shown that the local indices are in the group. They and their bodies are this
        // thread's alone, and each is borrowed once.
        let solver_body = |local: usize| unsafe { self.solver_body(local) };
        let body = |nth: usize| {
            if let Some(&later) = indices.get(nth + BODIES_AHEAD) {
                prefetch(bodies.address(later as usize), Body::SOLVED_BYTES);
            }
            // SAFETY: likewise.
            unsafe { bodies.get_mut(indices[nth] as usize) }.as_mut().expect("a live index")
        };
        let all = local_indices.map(solver_body);
        let h = timing.substep;
        let jointed = self.group.has_joints;
        match pass {
            BodyPass::Load => {
                all.enumerate().for_each(|(nth, records)| body::load(body(nth), records, timing))
            }
            BodyPass::IntegrateVelocities => {
                all.for_each(|records| body::integrate_velocity(records.velocity, records.external))
            }
            BodyPass::IntegratePositions(_) if !jointed => {
                all.for_each(|records| body::integrate_position(records.displacement, records.velocity, h))
            }
            BodyPass::IntegratePositions(done) => all.for_each(|records| {
                body::integrate_position(records.displacement, records.velocity, h);
                body::integrate_rotation(records.frame, records.displacement, records.velocity, h);
                if done == timing.substeps {
                    records.initial.jointed_displacement = records.displacement.linear.truncate();
                }
            }),
            BodyPass::Store => all.enumerate().for_each(|(nth, records)| {
                let body = body(nth);
                let predicted = body.velocity * timing.dt;
                if !body::store(body, records, timing.dt) {
                    out_of_range.push(indices[nth]);
                }
                fast.add_if_fast(indices[nth], body, predicted, timing.dt);
            }),
        }
    }

    /// Runs a pass over some of the bundles of a batch.
    ///
    /// # Safety
    /// The batch is this group's, and the passes before this one are complete. While it runs, other threads are in
    /// this group only to run other bundles of the batch.
    pub unsafe fn run_constraints(&self, pass: SolverPass, batch: &'a ColourBatch, bundles: Range<usize>) {
        assert!(batch.bundles.start <= bundles.start && bundles.end <= batch.bundles.end);
        // SAFETY: guaranteed by the caller.
        unsafe {
            match (pass, &batch.joints, batch.colour.has_static_body()) {
                (SolverPass::Joints(pass), Some(joints), _) => self.run_joints(pass, batch, joints, bundles),
                (SolverPass::Contacts(pass), None, true) => {
                    self.run_contacts(pass, batch, bundles, self.static_pairs)
                }
                (SolverPass::Contacts(pass), None, false) => {
                    self.run_contacts(pass, batch, bundles, self.dynamic_pairs)
                }
                _ => unreachable!("a pass is given its own spans"),
            }
        }
    }
}

impl<L: Lanes> RestitutionFlags for GroupSolver<'_, L> {
    fn has_restitution(&self) -> bool {
        self.has_restitution.load(Relaxed)
    }

    fn has_bounced(&self) -> bool {
        self.bounced.load(Relaxed)
    }
}
