//! The constraint solver: sequential impulses with soft constraints and sub-stepping (Erin Catto's "soft step").
//!
//! Collision detection runs once a step. Each sub-step integrates velocities, solves the constraints as damped
//! springs, integrates positions, and relaxes: a rigid pass that removes the velocity which the springs added.
//!
//! | Topic | Modules |
//! |---|---|
//! | The order of the passes | [`passes`] |
//! | Integration | [`body`], [`gyroscopic`], [`kinematics`], [`out_of_range`] |
//! | Contact kernels | [`jacobian`], [`contact`], [`normal`], [`friction`], [`surface`], [`restitution`] |
//! | The joint kernel, and what servos carry | [`joint`], [`servo_loads`] |
//! | Wheels, buoyancy and drag | [`forces`] |
//! | The direct solver | [`direct`] |
//! | Which solver an island gets, and how many sub-steps | [`selection`] |
//! | Sub-steps and soft-constraint coefficients | [`timing`], [`softness`] |
//! | What is solved together | [`islands`], [`sleep`], [`clusters`], [`schedule`], [`batches`] |
//! | Threads, and the `unsafe` code | [`wide`], [`group`], [`contact_passes`], [`joint_passes`], [`direct_passes`], [`gather`], [`validation`] |
//!
//! A *group* is a set of whole islands. A *batch* is constraints of one group that share no dynamic body. A *bundle*
//! is the part of a batch that fills the SIMD lanes once. A body's *local index* is its position in its group.
//! A *static body* is here any body of infinite mass, so kinematic ones too.

pub(crate) mod attachments;
mod batches;
mod body;
mod clusters;
mod contact;
mod contact_passes;
mod direct;
mod direct_passes;
mod forces;
mod friction;
mod gather;
mod group;
mod gyroscopic;
pub(crate) mod islands;
mod jacobian;
mod joint;
mod joint_passes;
mod kinematics;
mod normal;
mod out_of_range;
mod passes;
mod restitution;
mod schedule;
mod selection;
mod servo_loads;
pub(crate) mod sleep;
mod softness;
mod surface;
mod timing;
mod validation;
mod wide;

pub(crate) use islands::Islands;
pub(crate) use kinematics::{KinematicTarget, Kinematics};
pub(crate) use out_of_range::OutOfRangeBodies;
pub(crate) use servo_loads::ServoLoads;

use crate::base::parallel::DisjointSlice;
use crate::base::simd::Width;
use crate::base::step::StepContext;
use crate::ccd::FastBodies;
use crate::stores::Stores;
use forces::ForceList;
use group::SharedStores;
use schedule::Schedule;
use selection::Selection;
use softness::Softness;
use timing::Timing;
use validation::{ScheduleValidator, StoreLengths};
use wide::{DynSolver, SolverFactory};

/// A schedule and working memory. It holds nothing that a later step depends on.
pub(crate) struct Solver {
    width: Width,
    wide: Box<dyn DynSolver>,
    selection: Selection,
    schedule: Schedule,
    forces: ForceList,
    /// The thread count that the schedule was made for, if it still holds.
    planned_for: Option<usize>,
    validator: ScheduleValidator,
    /// The stores that the schedule was validated for, or `None` if it has not been.
    validated_for: Option<StoreLengths>,
}

impl Solver {
    pub fn new(width: Width) -> Self {
        Self {
            width,
            wide: width.dispatch(SolverFactory),
            selection: Selection::default(),
            schedule: Schedule::default(),
            forces: ForceList::default(),
            planned_for: None,
            validator: ScheduleValidator::default(),
            validated_for: None,
        }
    }

    /// Emulates sixteen lanes with narrower instructions, to test that width on any x86-64 processor.
    #[cfg(test)]
    pub fn with_emulated_x16() -> Option<Self> {
        Some(Self { wide: Width::emulate_sixteen(SolverFactory)?, ..Self::new(Width::Four) })
    }

    #[cfg(test)]
    pub fn cluster_sizes(&self) -> Vec<usize> {
        self.schedule.clusters.iter().map(|cluster| cluster.bodies.len()).collect()
    }

    pub fn width(&self) -> Width {
        self.width
    }

    /// Discards the schedule, for when the stores have been replaced.
    pub fn forget_plan(&mut self) {
        self.planned_for = None;
        self.selection.forget();
    }

    /// Rebuilds the schedule if the islands have `changed`, if their clusters or sub-steps have, or if there is none for this thread
    /// count.
    pub fn plan(&mut self, changed: bool, islands: &Islands, stores: &mut Stores, step: &StepContext) {
        let workers = step.workers;
        let changed = changed || self.planned_for != Some(workers.count());
        if self.selection.update(islands, stores, step) || changed {
            let lanes = self.wide.lanes();
            self.validated_for = None;
            self.schedule.plan(
                islands,
                &self.selection,
                &stores.graph,
                &stores.joints,
                lanes,
                workers.count(),
            );
            let lengths = self.validator.validate(&self.schedule, stores, lanes).expect("a valid schedule");
            self.validated_for = Some(lengths);
            self.planned_for = Some(workers.count());
        }
    }

    /// Advances every awake dynamic body by the step, and adds the fast ones to `fast`. Call [`Self::plan`] first.
    pub fn solve(
        &mut self,
        stores: &mut Stores,
        step: &StepContext,
        fast: &FastBodies,
        out_of_range: &OutOfRangeBodies,
    ) {
        assert!(
            self.validated_for.is_some_and(|lengths| lengths.fit_within(StoreLengths::of(stores))),
            "the schedule was not validated for these stores"
        );
        self.forces.fill(stores, &self.schedule);
        let stores = SharedStores {
            bodies: DisjointSlice::new(stores.bodies.all.slots_mut()),
            contacts: DisjointSlice::new(stores.contacts.all.slots_mut()),
            joints: DisjointSlice::new(stores.joints.all.slots_mut()),
            vehicles: DisjointSlice::new(stores.vehicles.all.slots_mut()),
            immersions: DisjointSlice::new(&mut stores.immersions.0),
            forces: &self.forces,
            schedule: &self.schedule,
            width: self.width,
            step,
            fast,
            out_of_range,
        };
        self.wide.solve(stores, step.workers);
    }
}
