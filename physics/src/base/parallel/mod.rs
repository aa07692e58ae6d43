//! Running work on several threads. No result depends on which thread does which part.

#![allow(unsafe_code)]

mod disjoint;
mod pool;
mod stages;

use std::cell::Cell;
use std::num::NonZero;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::Duration;

pub(crate) use disjoint::DisjointSlice;
pub(crate) use stages::Stages;

use crate::base::arena::{Arena, ArenaChunk, IndexSet};
use crate::base::clock::Stopwatch;
use crate::base::limits::MAX_THREADS;
use crate::base::tuning::ITEMS_PER_THREAD;
use pool::HelperPool;

/// After this many spins the awaited thread has probably been descheduled, so the waiting thread yields its core.
const SPINS_BEFORE_YIELD: u32 = 200;

thread_local! {
    static PARALLEL_TIME: Cell<Duration> = const { Cell::new(Duration::ZERO) };
}

/// How long the calling thread has spent in work that it shared with helpers.
pub(crate) fn parallel_time() -> Duration {
    PARALLEL_TIME.get()
}

/// The calling thread and its helpers, which are started when there is first enough work for them.
#[derive(Clone, Debug)]
pub(crate) struct Workers {
    count: usize,
    helpers: Arc<OnceLock<Option<HelperPool>>>,
}

impl Workers {
    /// 0 means one for each core. WebAssembly cannot start threads, so there the count is always 1.
    pub fn new(count: usize) -> Self {
        let count = if cfg!(target_family = "wasm") { 1 } else { count };
        let cores = || std::thread::available_parallelism().map_or(1, NonZero::get).min(MAX_THREADS);
        Self { count: if count == 0 { cores() } else { count }, helpers: Arc::default() }
    }

    pub fn count(&self) -> usize {
        self.count
    }

    /// How many threads `items` bodies or pairs can keep busy.
    pub fn threads_for(&self, items: usize) -> usize {
        (items / ITEMS_PER_THREAD).clamp(1, self.count)
    }

    /// Calls `job` once for each state, in parallel unless the helper threads could not be started.
    pub fn run<S: Send + Sync>(&self, states: &mut [S], job: impl Fn(usize, &mut S) + Sync) {
        let count = states.len();
        let states = DisjointSlice::new(states);
        // SAFETY: each task runs once, so each state is used by one thread.
        let task = |worker: usize| job(worker, unsafe { states.get_mut(worker) });
        match (count > 1).then(|| self.helpers.get_or_init(|| HelperPool::new(self.count - 1))) {
            Some(Some(pool)) => {
                let start = Stopwatch::start();
                pool.run(count, &task);
                PARALLEL_TIME.set(PARALLEL_TIME.get() + start.elapsed());
            }
            _ => (0..count).for_each(task),
        }
    }

    /// Runs `jobs` from a shared queue, on one thread for each state.
    pub fn distribute<S: Send + Sync, J>(
        &self,
        states: &mut [S],
        jobs: impl DoubleEndedIterator<Item = J> + Send,
        work: impl Fn(&mut S, J) + Sync,
    ) {
        let queue = WorkQueue::new(jobs);
        self.run(states, |worker, state| {
            while let Some(job) = queue.next(worker) {
                work(state, job);
            }
        });
    }

    /// Visits the `members` of an arena in chunks, at a `cost` in items. `side_data` is an array parallel to the arena, and each thread
    /// has its own state in `locals`.
    pub fn visit<T: Send, C: Send, S: Send + Sync + Default>(
        &self,
        arena: &mut Arena<T>,
        side_data: &mut [C],
        (members, cost): (&IndexSet, usize),
        locals: &mut PerThread<S>,
        work: impl Fn(&mut S, ArenaChunk<T, C>) + Sync,
    ) {
        let threads = self.threads_for(cost);
        let words = (members.len() / (64 * 16 * threads)).max(1);
        let chunks = arena.slots_mut().chunks_mut(64 * words).zip(side_data.chunks_mut(64 * words));
        let chunks = chunks.zip(members.words().chunks(words)).enumerate();
        let chunks = chunks.filter(|(_, (_, members))| members.iter().any(|&word| word != 0));
        self.distribute(locals.first(threads), chunks, |local, (nth, ((slots, side_data), members))| {
            work(&mut local.0, ArenaChunk { first: (nth * 64 * words) as u32, slots, side_data, members });
        });
    }
}

/// A spin wait that yields once it has lasted long.
#[derive(Default)]
struct Backoff {
    spins: u32,
}

impl Backoff {
    /// Spins or yields once, and returns whether it yielded.
    #[inline]
    fn wait(&mut self) -> bool {
        self.spins = self.spins.saturating_add(1);
        let yields = self.spins > SPINS_BEFORE_YIELD;
        if yields {
            std::thread::yield_now()
        } else {
            std::hint::spin_loop()
        }
        yields
    }
}

/// An iterator shared between threads.
struct WorkQueue<I>(Mutex<I>);

impl<I: DoubleEndedIterator> WorkQueue<I> {
    pub fn new(items: I) -> Self {
        Self(Mutex::new(items))
    }

    /// Even and odd workers take from opposite ends, so that each tends to get the items that are still in its cache.
    pub fn next(&self, worker: usize) -> Option<I::Item> {
        let mut items = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if worker.is_multiple_of(2) { items.next() } else { items.next_back() }
    }
}

/// A value on cache lines of its own, to avoid false sharing.
#[derive(Debug, Default)]
#[repr(align(128))]
pub(crate) struct Padded<T>(pub T);

/// Working memory for each thread, kept between steps.
#[derive(Debug, Default)]
pub(crate) struct PerThread<S>(Vec<Padded<S>>);

impl<S: Default> PerThread<S> {
    /// The states of the first `threads` threads.
    pub fn first(&mut self, threads: usize) -> &mut [Padded<S>] {
        if self.0.len() < threads {
            self.0.resize_with(threads, Padded::default);
        }
        &mut self.0[..threads]
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut S> {
        self.0.iter_mut().map(|padded| &mut padded.0)
    }
}
