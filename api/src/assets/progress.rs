//! How far a load has come, as another thread sees it.

use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU32};

use super::Result;

/// The parts of a load that reading the file, decoding its images and building its meshes are taken to be.
pub(super) const READING: Range<f32> = 0.0..0.1;
pub(super) const IMAGES: Range<f32> = 0.1..0.7;
pub(super) const MESHES: Range<f32> = 0.7..0.99;

#[derive(Default)]
pub(super) struct Progress {
    /// The bits of a fraction. Those of positive floats are ordered as the floats are.
    fraction: AtomicU32,
    is_cancelled: AtomicBool,
}

impl Progress {
    /// Records that `done` of a stage's `total` steps are done. It fails if the load has been cancelled.
    pub fn advance(&self, stage: Range<f32>, done: usize, total: usize) -> Result<()> {
        let fraction = stage.start + (stage.end - stage.start) * (done as f32 / total.max(1) as f32);
        self.fraction.fetch_max(fraction.to_bits(), Relaxed);
        if self.is_cancelled.load(Relaxed) { Err("its loading was cancelled".into()) } else { Ok(()) }
    }

    pub fn finish(&self) {
        self.fraction.store(1f32.to_bits(), Relaxed);
    }

    pub fn cancel(&self) {
        self.is_cancelled.store(true, Relaxed);
    }

    pub fn fraction(&self) -> f32 {
        f32::from_bits(self.fraction.load(Relaxed))
    }
}
