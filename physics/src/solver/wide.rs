//! The solver at one SIMD width. It hands whole groups to threads, or splits a shared group into blocks.

#![allow(unsafe_code)]

use std::ops::Range;

use super::batches::ColourBatch;
use super::group::{GroupSolver, GroupWorkspace, SharedStores};
use super::passes::{self, SolverPass};
use crate::base::parallel::{PerThread, Stages, WorkQueue, Workers};
use crate::base::simd::{Lanes, WithLanes};
use crate::base::tuning::{BLOCK_BODIES, BLOCK_JOINTS, BLOCK_MANIFOLDS};

/// A [`WideSolver`] with its SIMD width erased.
pub(super) trait DynSolver: Send + Sync {
    fn lanes(&self) -> usize;
    /// Solves the groups that are `narrow`, or else the others.
    fn solve(&mut self, stores: SharedStores, narrow: bool, workers: &Workers);
}

/// Creates the solver for a lane type.
pub(super) struct SolverFactory;

impl WithLanes for SolverFactory {
    type Output = Box<dyn DynSolver>;

    fn with<L: Lanes>(self, lanes: L) -> Box<dyn DynSolver> {
        Box::new(WideSolver {
            lanes,
            per_thread: PerThread::default(),
            shared: GroupWorkspace::default(),
            stages: Stages::default(),
        })
    }
}

struct WideSolver<L: Lanes> {
    lanes: L,
    per_thread: PerThread<GroupWorkspace<L>>,
    shared: GroupWorkspace<L>,
    stages: Stages,
}

impl<L: Lanes> DynSolver for WideSolver<L> {
    fn lanes(&self) -> usize {
        L::COUNT
    }

    fn solve(&mut self, stores: SharedStores, narrow: bool, workers: &Workers) {
        let lanes = self.lanes;
        let groups = stores.schedule.groups.iter().filter(|group| group.narrow == narrow);
        let threads = workers.threads_for(stores.schedule.work);
        for group in groups.clone().filter(|group| group.shared) {
            let solve = GroupSolver::new(lanes, stores, group, &mut self.shared);
            let blocks = stores.schedule.work.div_ceil(BLOCK_JOINTS.min(BLOCK_MANIFOLDS).min(BLOCK_BODIES));
            self.stages.reset(blocks.max(group.clusters.len()));
            workers.run(self.per_thread.first(threads), |worker, _| {
                solve_parallel(&solve, &self.stages, worker, threads)
            });
        }
        let small = || groups.clone().filter(|group| !group.shared);
        let queue = WorkQueue::new(small());
        workers.run(self.per_thread.first(threads.min(small().count())), |worker, memory| {
            while let Some(group) = queue.next(worker) {
                solve_serial(&GroupSolver::new(lanes, stores, group, &mut memory.0));
            }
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
