//! Sound, on kira.
//!
//! The program's calls and each flip change the [`Voices`]. A [`Mixer`] turns those into samples: on the thread of the [`Output`]
//! or, while recording, in the flip.

mod decoder;
#[cfg_attr(target_os = "linux", path = "device/alsa.rs", allow(unsafe_code))]
#[cfg_attr(not(target_os = "linux"), path = "device/cpal.rs")]
mod device;
mod limiter;
mod mixer;
mod output;
mod source;
mod space;
mod voices;

use std::ops::RangeInclusive;
use std::sync::{Arc, Mutex, MutexGuard};

use glam::Vec3;
use rustc_hash::FxHashMap;

use self::mixer::{Mixer, lock};
use self::output::Output;
pub(crate) use self::source::Source;
use self::space::Space;
pub(crate) use self::voices::{Fade, Group, Voice, Voices};
use crate::error::{Fault, Outcome, Site};
use crate::handle::{Channel, Entity, Sound};
use crate::scene::Scene;

/// Of the mix (Hz).
const SAMPLE_RATE: u32 = 48_000;
/// Of a sound (Hz).
pub(crate) const SAMPLE_RATES: RangeInclusive<u32> = 1000..=384_000;
/// The longest sound that is held in memory, and the longest recording: 46 minutes at the rate of the mix.
pub(crate) const MAX_FRAMES: usize = 1 << 27;
pub(crate) const GROUPS: usize = 16;

/// What a channel takes from its sound when it starts.
#[derive(Clone, Copy)]
pub(crate) struct SoundSettings {
    pub volume: f32,
    pub looping: bool,
    pub group: usize,
    /// The distance within which it is at its full volume, if it is emitted (m).
    pub range: f32,
}

pub(crate) struct LoadedSound {
    pub source: Arc<Source>,
    pub settings: SoundSettings,
}

/// Where an emitted sound comes from.
#[derive(Clone, Copy)]
pub(crate) enum Origin {
    Entity(Entity),
    Point(Vec3),
}

struct Recorder {
    mixer: Mixer,
    /// The part of a frame of samples that the flips so far have left over.
    remainder: f64,
}

#[derive(Default)]
pub(crate) struct Sounds {
    pub loaded: FxHashMap<Sound, LoadedSound>,
    pub space: Space,
    pub recorded: Vec<f32>,
    /// `None` until something plays, and while recording.
    output: Option<Output>,
    recorder: Option<Recorder>,
    voices: Arc<Mutex<Voices>>,

    is_muted: bool,
    has_warned: bool,
}

impl Sounds {
    /// One that `is_muted` opens no device.
    pub fn new(is_muted: bool) -> Self {
        Self { is_muted, ..Self::default() }
    }

    pub fn add(&mut self, source: Source, group: usize) -> Outcome<Sound> {
        let (sound, settings) =
            (Sound::next()?, SoundSettings { volume: 1.0, looping: false, group, range: 1.0 });
        self.loaded.insert(sound, LoadedSound { source: Arc::new(source), settings });
        Ok(sound)
    }

    pub fn find(&mut self, sound: Sound) -> Outcome<&mut LoadedSound> {
        self.loaded.get_mut(&sound).ok_or_else(|| sound.unknown("sound"))
    }

    pub fn voices(&self) -> MutexGuard<'_, Voices> {
        lock(&self.voices)
    }

    pub fn play(
        &mut self,
        sound: Sound,
        origin: Option<Origin>,
        scene: &mut Scene,
        blend: f32,
    ) -> Outcome<Channel> {
        let LoadedSound { source, settings } = self.find(sound)?;
        let (source, settings) = (source.clone(), *settings);
        self.start_output()?;
        let channel = Channel::next()?;
        let placement = origin.map(|origin| {
            // The mixer must not wait for it.
            source.mono();
            let place = match origin {
                Origin::Entity(entity) => {
                    (Some(entity), space::pose_of(entity, scene, blend).unwrap_or_default().0)
                }
                Origin::Point(point) => (None, point),
            };
            self.space.add(channel, place, settings.range, scene, blend)
        });
        self.voices().add(channel, Voice::new(source, settings, placement));
        Ok(channel)
    }

    pub fn is_recording(&self) -> bool {
        self.recorder.is_some()
    }

    pub fn set_recording(&mut self, on: bool) -> Outcome {
        if on == self.is_recording() {
            return Ok(());
        }
        self.output = None;
        self.recorder = on.then(|| Recorder { mixer: Mixer::new(false), remainder: 0.0 });
        self.voices().drop_players();
        if self.voices().all.is_empty() { Ok(()) } else { self.start_output() }
    }

    pub fn has_device(&self) -> bool {
        self.output.as_ref().is_some_and(Output::has_device)
    }

    pub fn clear_world(&mut self) {
        self.space.clear(&mut lock(&self.voices));
    }

    /// At the end of a frame of some `seconds`.
    pub fn flip(&mut self, scene: &mut Scene, blend: f32, seconds: f32, site: Site) {
        let mut voices = lock(&self.voices);
        self.space.update(&mut voices, scene, blend, seconds);
        voices.release_new();
        drop(voices);
        if let Some(Recorder { mixer, remainder }) = &mut self.recorder {
            let due = *remainder + f64::from(seconds) * f64::from(SAMPLE_RATE);
            *remainder = due - due.round();
            let start = self.recorded.len();
            self.recorded.resize((start + 2 * due.round() as usize).min(2 * MAX_FRAMES), 0.0);
            mixer.mix(&self.voices, &mut self.recorded[start..]);
        }
        let failures = std::mem::take(&mut self.voices().failures);
        failures.into_iter().for_each(|failure| _ = site.report(Fault::new(failure)));
        if let Some(cause) = self.output.as_ref().and_then(Output::failure)
            && !std::mem::replace(&mut self.has_warned, true)
        {
            site.warn(format_args!(
                "there is no sound device, so the game goes on in silence until one comes: {cause}"
            ));
        }
    }

    fn start_output(&mut self) -> Outcome {
        if self.output.is_none() && !self.is_recording() {
            let output = Output::start(self.voices.clone(), !self.is_muted);
            self.output = Some(
                output.map_err(|error| Fault::new(format!("cannot start the thread for sound: {error}")))?,
            );
        }
        Ok(())
    }
}
