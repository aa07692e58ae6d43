//! The solver at one SIMD width. It hands whole groups to threads, or splits a shared group into blocks.

#![allow(unsafe_code)]

use std::ops::Range;

use super::batches::ColourBatch;
use super::group::{GroupSolver, GroupWorkspace, SharedStores};
use super::passes::{self, SolverPass};
use crate::base::parallel::{Padded, PerThread, Stages, Workers};
use crate::base::simd::{Lanes, Width, WithLanes};
use crate::base::tuning::{BLOCK_BODIES, BLOCK_JOINTS, BLOCK_MANIFOLDS};

/// A [`WideSolver`] with its SIMD width erased.
pub(super) trait DynSolver: Send + Sync {
    fn lanes(&self) -> usize;
    fn solve(&mut self, stores: SharedStores, workers: &Workers);
}

/// Creates the solver for a lane type.
pub(super) struct SolverFactory;

impl WithLanes for SolverFactory {
    type Output = Box<dyn DynSolver>;

    fn with<L: Lanes>(self, lanes: L) -> Box<dyn DynSolver> {
        Width::Four.dispatch(WithWideLanes(lanes))
    }
}

/// Creates it once the lane type of the narrow groups is known too.
struct WithWideLanes<L>(L);

impl<L: Lanes> WithLanes for WithWideLanes<L> {
    type Output = Box<dyn DynSolver>;

    fn with<N: Lanes>(self, narrow: N) -> Box<dyn DynSolver> {
        Box::new(WideSolver {
            lanes: (self.0, narrow),
            per_thread: PerThread::default(),
            shared: Default::default(),
            stages: Stages::default(),
        })
    }
}

/// Each pair is for the wide groups and for the narrow ones.
struct WideSolver<L: Lanes, N: Lanes> {
    lanes: (L, N),
    per_thread: PerThread<(GroupWorkspace<L>, GroupWorkspace<N>)>,
    shared: (GroupWorkspace<L>, GroupWorkspace<N>),
    stages: Stages,
}

impl<L: Lanes, N: Lanes> DynSolver for WideSolver<L, N> {
    fn lanes(&self) -> usize {
        L::COUNT
    }

    fn solve(&mut self, stores: SharedStores, workers: &Workers) {
        let Self { lanes: (wide, narrow), ref mut per_thread, ref mut shared, ref mut stages } = *self;
        let schedule = stores.schedule;
        let threads = workers.threads_for(schedule.work);
        for group in schedule.groups.iter().filter(|group| group.shared) {
            let blocks = schedule.work.div_ceil(BLOCK_JOINTS.min(BLOCK_MANIFOLDS).min(BLOCK_BODIES));
            stages.reset(blocks.max(group.clusters.len()));
            let states = per_thread.first(threads);
            if group.narrow {
                let solve = GroupSolver::new(narrow, stores, group, &mut shared.1);
                workers.run(states, |worker, _| solve_parallel(&solve, stages, worker, threads));
            } else {
                let solve = GroupSolver::new(wide, stores, group, &mut shared.0);
                workers.run(states, |worker, _| solve_parallel(&solve, stages, worker, threads));
            }
        }
        let states = per_thread.first(threads.min(schedule.unshared.len()));
        let groups = schedule.unshared.iter().map(|&index| &schedule.groups[index]);
        workers.distribute(states, groups, |Padded(memory), group| match group.narrow {
            true => solve_serial(&GroupSolver::new(narrow, stores, group, &mut memory.1)),
            false => solve_serial(&GroupSolver::new(wide, stores, group, &mut memory.0)),
        });
    }
}

fn solve_serial<L: Lanes>(solve: &GroupSolver<L>) {
    for pass in passes::sequence(solve.substeps(), solve) {
        // SAFETY: no other thread is in this group.
        unsafe { run_whole(solve, pass, solve.batches(pass)) };
    }
}

/// Runs a body pass over the whole group, or any other over some whole batches.
///
/// # Safety
/// No other thread is at work in the group.
unsafe fn run_whole<'a, L: Lanes>(solve: &GroupSolver<'a, L>, pass: SolverPass, batches: &'a [ColourBatch]) {
    // SAFETY: guaranteed by the caller.
    unsafe {
        match pass {
            SolverPass::Bodies(pass) => solve.run_bodies(pass, 0..solve.group.bodies.len()),
            SolverPass::Clusters(pass) => solve.run_clusters(pass, 0..solve.group.clusters.len()),
            SolverPass::Forces(_) if solve.forces.is_empty() => (),
            SolverPass::Forces(pass) => solve.run_forces(pass),
            _ => batches.iter().for_each(|batch| solve.run_constraints(pass, batch, batch.bundles.clone())),
        }
    }
}

/// One thread's part in solving a shared group. A stage is a pass over the bodies or the clusters, one batch of a constraint pass, or a run of
/// batches that are too small to divide.
fn solve_parallel<L: Lanes>(solve: &GroupSolver<L>, stages: &Stages, worker: usize, threads: usize) {
    let bodies = 0..solve.group.bodies.len();
    let blocks_in = |batch: &ColourBatch| {
        batch.constraints.len().div_ceil(if batch.joints.is_some() { BLOCK_JOINTS } else { BLOCK_MANIFOLDS })
    };
    let stages_of = |pass: SolverPass| {
        let own_blocks = match pass {
            SolverPass::Bodies(_) => bodies.len().div_ceil(BLOCK_BODIES),
            SolverPass::Clusters(_) => solve.group.clusters.len(),
            SolverPass::Forces(_) => usize::from(!solve.forces.is_empty()),
            _ => 0,
        };
        let own_stage = (own_blocks > 0).then_some(((pass, &[][..]), own_blocks));
        let runs = solve.batches(pass).chunk_by(move |a, b| blocks_in(a) == 1 && blocks_in(b) == 1);
        own_stage.into_iter().chain(runs.map(move |batches| ((pass, batches), blocks_in(&batches[0]))))
    };
    let all = passes::sequence(solve.substeps(), solve).flat_map(stages_of);
    stages.join((worker, threads), all, |&(pass, batches), block, blocks| {
        // SAFETY: `join` gives each block to one thread, after all earlier stages. The blocks of a stage are
        // different parts of the bodies, or of one batch.
        unsafe {
            match pass {
                _ if blocks == 1 => run_whole(solve, pass, batches),
                SolverPass::Bodies(pass) => solve.run_bodies(pass, part(&bodies, block, blocks)),
                SolverPass::Clusters(pass) => solve.run_clusters(pass, block..block + 1),
                _ => solve.run_constraints(pass, &batches[0], part(&batches[0].bundles, block, blocks)),
            }
        }
    });
}

/// One of `parts` nearly equal parts of `whole`.
fn part(whole: &Range<usize>, index: usize, parts: usize) -> Range<usize> {
    whole.start + whole.len() * index / parts..whole.start + whole.len() * (index + 1) / parts
}
