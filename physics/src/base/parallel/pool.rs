//! A fork-join thread pool that never waits for a thread to wake.
//!
//! A job is split into numbered tasks. Waking a thread takes as long as a short stage does, so after a job each helper
//! spins briefly for the next, and the caller runs any task that no helper has claimed.

use std::any::Any;
use std::cell::UnsafeCell;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use rayon::{ThreadPool, ThreadPoolBuilder};

use super::{Backoff, Padded};
use crate::base::clock::Stopwatch;

/// Longer than the serial work between two stages, and a small part of a frame.
const SPIN_TIME: Duration = Duration::from_micros(700);

type TaskFn<'a> = &'a (dyn Fn(usize) + Sync);

#[derive(Debug)]
pub(super) struct HelperPool {
    pool: ThreadPool,
    shared: Arc<SharedState>,
    /// Held by the thread whose job is running. Clones of a world use the same pool.
    owner: Mutex<()>,
}

#[derive(Debug, Default)]
struct SharedState {
    job: UnsafeCell<Option<*const (dyn Fn(usize) + Sync)>>,
    unclaimed: Padded<AtomicUsize>,
    /// How many of the claimed tasks have finished.
    finished: Padded<AtomicUsize>,
    /// The helpers that are spinning, running a task, or being woken.
    active_helpers: AtomicUsize,
    panic: Mutex<Option<Box<dyn Any + Send>>>,
}

// SAFETY: `job` is written only while no task is outstanding, and is read only by a thread that has claimed one.
// What it points to is `Sync`.
unsafe impl Sync for SharedState {}
// SAFETY: as for `Sync`.
unsafe impl Send for SharedState {}

impl HelperPool {
    /// `None` if the threads cannot be started.
    pub fn new(helpers: usize) -> Option<Self> {
        let builder =
            ThreadPoolBuilder::new().num_threads(helpers).thread_name(|i| format!("b3d-physics-{i}"));
        Some(Self { pool: builder.build().ok()?, shared: Arc::default(), owner: Mutex::default() })
    }

    /// Calls `job` once for each of `0..tasks`, the first on this thread. Resumes any panic once all have ended.
    pub fn run(&self, tasks: usize, job: TaskFn) {
        let Ok(owner) = self.owner.try_lock() else { return (0..tasks).for_each(job) };
        let shared = &*self.shared;
        // SAFETY: no task is outstanding, since the previous owner waited for all of its own. This one does
        // too, and catches panics until then, so the job is not called after its lifetime has ended.
        unsafe { *shared.job.get() = Some(std::mem::transmute::<TaskFn, TaskFn<'static>>(job)) };
        shared.finished.0.store(0, Relaxed);
        shared.unclaimed.0.store(tasks - 1, Release);
        for _ in shared.active_helpers.load(Relaxed)..tasks - 1 {
            shared.active_helpers.fetch_add(1, Relaxed);
            let shared = self.shared.clone();
            self.pool.spawn(move || shared.poll());
        }
        shared.run_task(job, 0);
        while shared.try_run_task() {}
        let mut backoff = Backoff::default();
        while shared.finished.0.load(Acquire) < tasks - 1 {
            backoff.wait();
        }
        let panic = shared.panic.lock().unwrap_or_else(PoisonError::into_inner).take();
        drop(owner);
        if let Some(panic) = panic {
            resume_unwind(panic);
        }
    }
}

impl SharedState {
    /// Runs tasks until there has been none for [`SPIN_TIME`].
    fn poll(&self) {
        let mut backoff = Backoff::default();
        let mut idle_since = Stopwatch::start();
        loop {
            if self.try_run_task() {
                backoff = Backoff::default();
                idle_since = Stopwatch::start();
            } else if backoff.wait() && idle_since.elapsed() > SPIN_TIME {
                self.active_helpers.fetch_sub(1, Relaxed);
                return;
            }
        }
    }

    /// Claims a task and runs it. Returns whether there was one.
    fn try_run_task(&self) -> bool {
        let Ok(task) = self.unclaimed.0.try_update(Acquire, Relaxed, |left| left.checked_sub(1)) else {
            return false;
        };
        // SAFETY: the job stays set, and alive, until this task has finished.
        self.run_task(unsafe { &*(*self.job.get()).expect("a task belongs to a job") }, task);
        self.finished.0.fetch_add(1, Release);
        true
    }

    fn run_task(&self, job: TaskFn, task: usize) {
        if let Err(panic) = catch_unwind(AssertUnwindSafe(|| job(task))) {
            *self.panic.lock().unwrap_or_else(PoisonError::into_inner) = Some(panic);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_task_runs_once_though_two_threads_use_the_pool() {
        let pool = HelperPool::new(3).unwrap();
        let user = || {
            for tasks in (1..=4).cycle().take(2000) {
                let seen = AtomicUsize::new(0);
                pool.run(tasks, &|task| _ = seen.fetch_add(1 << (4 * task), Relaxed));
                assert_eq!(seen.into_inner(), 0x1111 >> (4 * (4 - tasks)));
            }
        };
        std::thread::scope(|scope| _ = [scope.spawn(user), scope.spawn(user)]);
    }

    #[test]
    fn a_panic_in_any_task_reaches_the_caller_after_the_rest_are_done() {
        let pool = HelperPool::new(2).unwrap();
        for failing in 0..3 {
            let done = AtomicUsize::new(0);
            let job = |task: usize| {
                assert_ne!(task, failing);
                done.fetch_add(1, Relaxed);
            };
            assert!(catch_unwind(AssertUnwindSafe(|| pool.run(3, &job))).is_err());
            assert_eq!(done.into_inner(), 2);
        }
    }
}
