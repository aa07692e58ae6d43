//! Loading files on another thread, one after another, ahead of the calls that ask for them.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread::JoinHandle;

use rustc_hash::FxHashMap;

use super::load::{Asset, AssetKind, LoadRecord, load};
use super::progress::Progress;
use super::{FileRef, FileSystem, Result};

/// A new asset on its way to the engine's thread.
struct Transfer((Asset, LoadRecord));

// SAFETY: only its `Rc`s and cells keep it from being `Send`. `load` made them all, and has returned, so every reference to each of them
// is within this value and moves with it.
#[allow(unsafe_code)]
unsafe impl Send for Transfer {}

/// What both threads know of one load.
#[derive(Default)]
struct Status {
    progress: Arc<Progress>,
    /// Set by the thread that takes the work on.
    is_claimed: AtomicBool,
}

struct Job {
    files: FileSystem,
    file: FileRef,
    kind: AssetKind,
    status: Arc<Status>,
    result: Sender<Transfer>,
}

impl Job {
    /// A failure sends nothing. The call that asks for the file then finds the cause itself.
    fn run(self) {
        if !self.status.is_claimed.swap(true, Ordering::Relaxed)
            && let Ok(loaded) = load(&self.files, &self.file, self.kind, self.status.progress.clone())
        {
            _ = self.result.send(Transfer(loaded));
        }
    }
}

impl Drop for Job {
    fn drop(&mut self) {
        self.status.progress.finish();
    }
}

#[derive(Default)]
pub(crate) struct Preloader {
    worker: Option<(Sender<Job>, JoinHandle<()>)>,
    /// By the identity of the file: the loads that nothing has asked for yet.
    waiting: FxHashMap<(PathBuf, AssetKind), (Arc<Status>, Receiver<Transfer>)>,
    /// The loads since it was last idle, each with the size of its file.
    batch: Vec<(Arc<Progress>, u64)>,
}

impl Preloader {
    pub(super) fn start(&mut self, files: &FileSystem, file: FileRef, kind: AssetKind) -> Result<()> {
        let (size, key) = (file.size()?, (file.identity(), kind));
        if self.waiting.contains_key(&key) {
            return Ok(());
        }
        let (jobs, _) = match &mut self.worker {
            Some(worker) => worker,
            none => {
                let (jobs, queue) = channel::<Job>();
                let thread = std::thread::Builder::new()
                    .name("b3d-load".into())
                    .spawn(|| queue.into_iter().for_each(Job::run));
                none.insert((jobs, thread.map_err(|error| format!("no thread can be started: {error}"))?))
            }
        };
        // They end in order, so the last is enough to ask.
        if self.batch.last().is_some_and(|(progress, _)| progress.fraction() == 1.0) {
            self.batch.clear();
        }
        let (status, (result, receiver)) = (Arc::<Status>::default(), channel());
        self.batch.push((status.progress.clone(), size.max(1)));
        self.waiting.insert(key, (status.clone(), receiver));
        _ = jobs.send(Job { files: files.clone(), file, kind, status, result });
        Ok(())
    }

    /// Waits for a load that has begun. It is `None` for any other, which the caller then does without waiting for those before it.
    pub(super) fn take(&mut self, key: &(PathBuf, AssetKind)) -> Option<(Asset, LoadRecord)> {
        let (status, result) = self.waiting.remove(key)?;
        let has_begun = status.is_claimed.swap(true, Ordering::Relaxed);
        has_begun.then(|| result.recv().ok())?.map(|transfer| transfer.0)
    }

    /// From 0 to 1, which it is only when all have ended.
    pub fn progress(&self) -> f32 {
        let (mut done, mut total) = (0.0, 0.0);
        for (progress, size) in &self.batch {
            done += f64::from(progress.fraction()) * *size as f64;
            total += *size as f64;
        }
        if done == total { 1.0 } else { ((done / total) as f32).min(1f32.next_down()) }
    }

    /// Drops what nothing has asked for, and ends the thread.
    pub fn cancel(&mut self) {
        for (_, (status, _)) in self.waiting.drain() {
            status.is_claimed.store(true, Ordering::Relaxed);
            status.progress.cancel();
        }
        self.batch.clear();
        if let Some((jobs, thread)) = self.worker.take() {
            drop(jobs);
            _ = thread.join();
        }
    }
}

impl Drop for Preloader {
    fn drop(&mut self) {
        self.cancel();
    }
}
