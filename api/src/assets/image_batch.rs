//! Decodes the images of one model in parallel.
//!
//! Files are read and counted against the limits on the calling thread, in the order of their first use, and a
//! failure is reported when its image is first asked for. So nothing depends on the order in which threads finish.

use std::borrow::Cow;
use std::hash::Hash;
use std::num::NonZero;
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;
use rayon::{ThreadBuilder, ThreadPool, ThreadPoolBuilder};
use rustc_hash::FxHashMap;

use super::decode::{DecodeOptions, Format, SCRATCH_BYTES, decode, detect_format, pixel_count};
use super::memory::require_memory;
use super::progress::{IMAGES, Progress};
use super::{Pixels, Result};

/// The most pixels in all the images of one model.
const MAX_MODEL_PIXELS: u64 = 1 << 29;
/// A thread is started only for this many pixels, so that it saves more time than starting it takes.
const MIN_PIXELS_PER_THREAD: u64 = 1 << 16;

/// An image that has been read and not decoded.
pub(super) struct EncodedImage<'a> {
    pub bytes: Cow<'a, [u8]>,
    pub path: Option<PathBuf>,
    /// Goes before the cause of a failure, to say which image it is.
    pub error_prefix: String,
}

/// The pixels that a model has allocated, or is about to.
#[derive(Default)]
pub(super) struct PixelBudget(u64);

impl PixelBudget {
    pub fn charge(&mut self, pixels: u64) -> Result<()> {
        if self.0 + pixels > MAX_MODEL_PIXELS {
            return Err(format!("the model's images are over the limit of {MAX_MODEL_PIXELS} pixels"));
        }
        require_memory(4 * pixels)?;
        self.0 += pixels;
        Ok(())
    }
}

/// The images that a model uses, each under the key by which its format knows it.
#[derive(Default)]
pub(super) struct ImageBatch<'a, K> {
    accepted: Vec<(K, EncodedImage<'a>, Format)>,
    /// Of the accepted images.
    pixel_counts: FxHashMap<K, u64>,
    /// The part of the budget that is set aside for combined images.
    reserved: u64,
    /// Has every key that was added, though an accepted image has no pixels yet.
    images: DecodedImages<K>,
}

#[derive(Default)]
pub(super) struct DecodedImages<K> {
    /// The cause of a failure is kept until it has been reported.
    by_key: FxHashMap<K, std::result::Result<Rc<Pixels>, Option<String>>>,
    pub budget: PixelBudget,
}

impl<'a, K: Clone + Eq + Hash + Send> ImageBatch<'a, K> {
    /// `read` is called only for a new key.
    pub fn add(&mut self, key: K, read: impl FnOnce() -> Result<EncodedImage<'a>>) {
        if self.images.by_key.contains_key(&key) {
            return;
        }
        let accepted = read().and_then(|image| {
            let format = self.charge(&key, &image).map_err(|cause| image.error_prefix.clone() + &cause)?;
            self.accepted.push((key.clone(), image, format));
            Ok(())
        });
        self.images.by_key.insert(key, Err(accepted.err()));
    }

    fn charge(&mut self, key: &K, image: &EncodedImage<'_>) -> Result<Format> {
        let format = detect_format(&image.bytes, image.path.as_deref())?;
        let pixels = pixel_count(&image.bytes, format)?;
        self.images.budget.charge(pixels)?;
        self.pixel_counts.insert(key.clone(), pixels);
        Ok(format)
    }

    /// Sets pixels aside for an image that will be combined from these, so that later files cannot use them up.
    pub fn reserve_combined(&mut self, keys: [Option<&K>; 2]) {
        let sizes = keys.into_iter().flatten().filter_map(|key| self.pixel_counts.get(key));
        if let Some(&pixels) = sizes.max()
            && self.images.budget.charge(pixels).is_ok()
        {
            self.reserved += pixels;
        }
    }

    pub fn decode(mut self, progress: &Progress) -> Result<DecodedImages<K>> {
        let (done, total) = (AtomicUsize::new(0), self.accepted.len());
        self.images.budget.0 -= self.reserved;
        // Each thread may be decoding the largest image.
        let (results, scratch) =
            (4 * self.images.budget.0, SCRATCH_BYTES * self.pixel_counts.values().max().unwrap_or(&0));
        require_memory(results + scratch)?;
        let wanted = ((self.images.budget.0 / MIN_PIXELS_PER_THREAD) as usize).min(total).min(cores());
        let max_threads = (2..=wanted)
            .rfind(|&threads| require_memory(results + threads as u64 * scratch).is_ok())
            .unwrap_or(1);
        // Each file's bytes are freed as soon as it is decoded.
        let decoded = parallel_map(self.accepted, max_threads, |(key, image, format)| {
            let pixels = progress
                .advance(IMAGES, done.load(Ordering::Relaxed), total)
                .and_then(|()| decode(&image.bytes, format, DecodeOptions::default()));
            done.fetch_add(1, Ordering::Relaxed);
            (key, pixels.map_err(|cause| image.error_prefix + &cause))
        });
        for (key, pixels) in decoded {
            self.images.by_key.insert(key, pixels.map(Rc::new).map_err(Some));
        }
        progress.advance(IMAGES, 1, 1).map(|()| self.images)
    }
}

impl<K: Eq + Hash> DecodedImages<K> {
    /// `None` for an image that could not be read. The first such call gives `warn` the cause.
    pub fn get(&mut self, key: &K, warn: impl FnOnce(String)) -> Option<Rc<Pixels>> {
        match self.by_key.get_mut(key)? {
            Ok(pixels) => Some(Rc::clone(pixels)),
            Err(cause) => {
                if let Some(cause) = cause.take() {
                    warn(cause);
                }
                None
            }
        }
    }
}

/// Maps `items` in order, on a pool that ends with the call. Rayon's global pool would outlive `b3d_end`.
fn parallel_map<T: Send, R: Send>(
    mut items: Vec<T>,
    max_threads: usize,
    map: impl Fn(T) -> R + Sync,
) -> Vec<R> {
    // A rayon worker would run its own pool's jobs while it waited, and they would find its engine busy.
    if max_threads.min(items.len()) > 1 && rayon::current_thread_index().is_none() {
        let threads = max_threads.min(items.len()).min(cores());
        let builder =
            ThreadPoolBuilder::new().num_threads(threads).thread_name(|n| format!("b3d-decode-{n}"));
        let run =
            |pool: &ThreadPool| pool.install(|| items.par_drain(..).with_max_len(1).map(&map).collect());
        // This fails if the system grants no threads.
        if threads > 1
            && let Ok(results) = builder.build_scoped(ThreadBuilder::run, run)
        {
            return results;
        }
    }
    items.into_iter().map(map).collect()
}

fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, NonZero::get)
}

#[cfg(test)]
mod tests {
    use std::thread;

    use super::*;

    #[test]
    fn one_item_or_little_work_stays_on_the_calling_thread() {
        let caller = thread::current().id();
        assert_eq!(parallel_map(vec![()], 8, |()| thread::current().id()), [caller]);
        assert_eq!(parallel_map(vec![(); 3], 1, |()| thread::current().id()), [caller; 3]);
        let has_cores = thread::available_parallelism().is_ok_and(|cores| cores.get() > 1);
        assert_eq!(parallel_map(vec![(); 2], 2, |()| thread::current().id() != caller), [has_cores; 2]);
    }

    #[test]
    fn a_rayon_worker_does_the_work_itself() {
        let pool = ThreadPoolBuilder::new().num_threads(2).build().unwrap();
        pool.install(|| {
            let caller = thread::current().id();
            assert_eq!(parallel_map(vec![(); 4], 4, |()| thread::current().id()), [caller; 4]);
        });
    }

    /// An uncompressed TGA header for 8192 × 8192 pixels, of which eight fill the budget.
    fn large_image(key: u32) -> Result<EncodedImage<'static>> {
        let header = &[0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 32, 0, 32, 24, 0];
        Ok(EncodedImage {
            bytes: header.into(),
            path: Some("large.tga".into()),
            error_prefix: format!("{key}: "),
        })
    }

    #[test]
    fn later_files_cannot_use_up_the_pixels_of_an_earlier_combined_image() {
        let mut batch = ImageBatch::default();
        for key in 0..10 {
            batch.add(key, || large_image(key));
            batch.reserve_combined([Some(&key), None]);
        }
        assert_eq!(batch.accepted.len(), 4);
        let mut budget = batch.decode(&Progress::default()).unwrap().budget;
        assert!(budget.charge(4 << 26).is_ok() && budget.charge(1).is_err());
    }

    #[test]
    fn each_image_is_read_once_and_the_budget_rejects_the_last_ones_before_any_is_decoded() {
        let mut batch = ImageBatch::default();
        let mut reads = 0;
        for key in (0..10).chain(0..10) {
            batch.add(key, || {
                reads += 1;
                large_image(key)
            });
        }
        assert_eq!(reads, 10);
        assert_eq!(Vec::from_iter(batch.accepted.iter().map(|&(key, ..)| key)), Vec::from_iter(0..8));
        let mut warnings = Vec::new();
        for key in [9, 9] {
            assert!(batch.images.get(&key, |cause| warnings.push(cause)).is_none());
        }
        assert_eq!(warnings, ["9: the model's images are over the limit of 536870912 pixels"]);
    }
}
