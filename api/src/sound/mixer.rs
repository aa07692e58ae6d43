//! kira, driven by hand: by the device's thread or, while recording, by each flip.

use std::convert::Infallible;
use std::sync::{Mutex, MutexGuard, PoisonError};

use kira::backend::{Backend, Renderer};
use kira::track::MainTrackBuilder;
use kira::{AudioManager, AudioManagerSettings};

use super::SAMPLE_RATE;
use super::limiter::Limiter;
use super::voices::{MAX_MIXED, Voices};

/// How many frames are mixed with one set of volumes, pans and pitches.
pub(super) const BLOCK_FRAMES: usize = 256;

/// It only keeps kira's renderer.
pub(super) struct ManualBackend(Option<Renderer>);

impl Backend for ManualBackend {
    type Settings = ();
    type Error = Infallible;

    fn setup((): (), _: usize) -> Result<(Self, u32), Infallible> {
        Ok((Self(None), SAMPLE_RATE))
    }

    fn start(&mut self, renderer: Renderer) -> Result<(), Infallible> {
        self.0 = Some(renderer);
        Ok(())
    }
}

pub(super) struct Mixer {
    manager: AudioManager<ManualBackend>,
    is_real_time: bool,
}

impl Mixer {
    pub fn new(is_real_time: bool) -> Self {
        // Those that have given way are still fading out.
        let main_track_builder = MainTrackBuilder::new()
            .sound_capacity(3 * MAX_MIXED)
            .with_built_effect(Box::<Limiter>::default());
        let settings = AudioManagerSettings {
            main_track_builder,
            internal_buffer_size: BLOCK_FRAMES,
            ..AudioManagerSettings::default()
        };
        let Ok(manager) = AudioManager::new(settings);
        Self { manager, is_real_time }
    }

    /// Fills `samples` with left and right in turn. The voices are locked only between blocks.
    pub fn mix(&mut self, voices: &Mutex<Voices>, samples: &mut [f32]) {
        for block in samples.chunks_mut(2 * BLOCK_FRAMES) {
            let seconds = (block.len() / 2) as f64 / f64::from(SAMPLE_RATE);
            lock(voices).advance(&mut self.manager, seconds, self.is_real_time);
            if let Some(renderer) = &mut self.manager.backend_mut().0 {
                renderer.on_start_processing();
                renderer.process(block, 2);
            }
        }
    }
}

pub(super) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
