//! A sound's samples or file, and kira's playing of it.

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use kira::sound::static_sound::{StaticSoundData, StaticSoundHandle, StaticSoundSettings};
use kira::sound::streaming::{StreamingSoundData, StreamingSoundHandle};
use kira::sound::{PlaybackState, Region};
use kira::{AudioManager, Decibels, Frame, PlaySoundError, Tween};

use super::decoder::{SoundFile, Stream, to_stereo};
use super::mixer::ManualBackend;
use crate::assets::FileRef;

/// A change of volume, pan or pitch is spread over this, so that it does not click.
const RAMP: Tween = Tween {
    start_time: kira::StartTime::Immediate,
    duration: Duration::from_millis(12),
    easing: kira::Easing::Linear,
};

/// A little more than kira decodes ahead of a stream (frames).
const READ_AHEAD: f64 = 17_000.0;

pub(crate) struct Source {
    /// Only music has one.
    file: Option<FileRef>,
    sample_rate: u32,
    length: usize,
    /// For music, they are decoded only when they cannot be streamed.
    stereo: OnceLock<Result<Arc<[Frame]>, String>>,
    mono: OnceLock<Arc<[Frame]>>,
}

/// How a sound is heard at one time.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Playback {
    pub gain: f32,
    pub pan: f32,
    pub rate: f32,
    pub looping: bool,
}

impl Playback {
    fn volume(&self) -> Decibels {
        Decibels((20.0 * self.gain.log10()).max(Decibels::SILENCE.0))
    }

    fn loop_region(&self) -> Option<Region> {
        self.looping.then(|| Region::from(..))
    }
}

impl Source {
    pub fn from_samples(samples: &[f32], channels: usize, sample_rate: u32) -> Result<Self, String> {
        Ok(Self::from_frames(to_stereo(samples, channels)?, sample_rate))
    }

    pub fn load(source: &FileRef) -> Result<Self, String> {
        let file = SoundFile::open(source)?;
        let sample_rate = file.sample_rate;
        Ok(Self::from_frames(file.decode_all()?, sample_rate))
    }

    pub fn stream(mut source: FileRef) -> Result<Self, String> {
        let file = SoundFile::open(&source)?;
        // The program may change its directory before it plays.
        source.path = std::path::absolute(source.path).map_err(|error| error.to_string())?;
        Ok(Self {
            file: Some(source),
            sample_rate: file.sample_rate,
            length: file.count_frames()?,
            stereo: OnceLock::new(),
            mono: OnceLock::new(),
        })
    }

    fn from_frames(frames: Vec<Frame>, sample_rate: u32) -> Self {
        Self {
            file: None,
            sample_rate,
            length: frames.len(),
            stereo: Ok(frames.into()).into(),
            mono: OnceLock::new(),
        }
    }

    pub fn seconds(&self) -> f64 {
        self.length as f64 / f64::from(self.sample_rate)
    }

    pub(super) fn is_music(&self) -> bool {
        self.file.is_some()
    }

    /// With its two channels mixed, if it is in memory. The first call does the mixing.
    pub(super) fn mono(&self) -> Option<&Arc<[Frame]>> {
        let frames = self.stereo.get()?.as_ref().ok()?;
        Some(self.mono.get_or_init(|| match frames.iter().all(|frame| frame.left == frame.right) {
            true => frames.clone(),
            false => frames.iter().map(|frame| frame.as_mono()).collect(),
        }))
    }

    /// Whether a player at a `position` (s) may have read on from the start already, if it loops.
    pub(super) fn has_read_to_end(&self, player: &Player, position: f64) -> bool {
        matches!(player, Player::Streamed(_))
            && position + READ_AHEAD / f64::from(self.sample_rate) > self.seconds()
    }

    /// Starts it at a `position` (s). It is `None` while kira has no room. A stream is decoded by another thread, so a mix that
    /// does not run in real time may not use one.
    pub(super) fn start(
        &self,
        manager: &mut AudioManager<ManualBackend>,
        playback: Playback,
        position: f64,
        Start { may_stream, is_mono }: Start,
    ) -> Result<Option<Player>, String> {
        let fade_in = (position > 0.0).then_some(RAMP);
        macro_rules! configured {
            ($data:expr) => {
                $data
                    .volume(playback.volume())
                    .panning(playback.pan)
                    .playback_rate(f64::from(playback.rate))
                    .loop_region(playback.loop_region())
                    .start_position(position)
                    .fade_in_tween(fade_in)
            };
        }
        if let Some(file) = self.file.as_ref().filter(|_| may_stream) {
            let data = StreamingSoundData::from_decoder(Stream::new(
                file.clone(),
                self.sample_rate,
                self.length,
                is_mono,
            ));
            return match manager.play(configured!(data)) {
                Err(PlaySoundError::IntoSoundError(cause)) => Err(self.describe(&cause)),
                handle => Ok(handle.ok().map(Player::Streamed)),
            };
        }
        let decode =
            || Ok(SoundFile::open(self.file.as_ref().ok_or("it has no file")?)?.decode_all()?.into());
        let mut frames = self.stereo.get_or_init(decode).as_ref().map_err(|cause| self.describe(cause))?;
        if is_mono {
            frames = self.mono().unwrap_or(frames);
        }
        let data = StaticSoundData {
            sample_rate: self.sample_rate,
            frames: frames.clone(),
            settings: StaticSoundSettings::default(),
            slice: None,
        };
        Ok(manager.play(configured!(data)).ok().map(Player::Loaded))
    }

    pub(super) fn describe(&self, cause: &str) -> String {
        format!(
            "the music \"{}\" has stopped: {cause}",
            self.file.as_ref().map(|file| file.path.to_string_lossy()).unwrap_or_default()
        )
    }
}

#[derive(Clone, Copy)]
pub(super) struct Start {
    pub may_stream: bool,
    /// Whether its two channels are mixed into one, as for a sound that comes from a point.
    pub is_mono: bool,
}

/// A sound that kira is mixing. It fades out when this is dropped.
pub(super) enum Player {
    Loaded(StaticSoundHandle),
    Streamed(StreamingSoundHandle<String>),
}

/// kira's two handles have the same methods, and no trait.
macro_rules! either {
    ($player:expr, $handle:ident => $body:expr) => {
        match $player {
            Player::Loaded($handle) => $body,
            Player::Streamed($handle) => $body,
        }
    };
}

impl Player {
    pub fn change(&mut self, old: Playback, new: Playback) {
        either!(self, handle => {
            if new.gain != old.gain {
                handle.set_volume(new.volume(), RAMP);
            }
            if new.pan != old.pan {
                handle.set_panning(new.pan, RAMP);
            }
            if new.rate != old.rate {
                handle.set_playback_rate(f64::from(new.rate), RAMP);
            }
            if new.looping != old.looping {
                handle.set_loop_region(new.loop_region());
            }
        })
    }

    /// Where a stream is (s), which falls behind the clock whenever it waits for its file.
    pub fn stream_position(&self) -> Option<f64> {
        match self {
            Self::Loaded(_) => None,
            Self::Streamed(handle) => Some(handle.position()),
        }
    }

    /// `None` while it plays, and then whether it came to its end or failed.
    pub fn outcome(&mut self) -> Option<Result<(), String>> {
        (either!(self, handle => handle.state()) == PlaybackState::Stopped).then(|| match self {
            Self::Loaded(_) => Ok(()),
            Self::Streamed(handle) => handle.pop_error().map_or(Ok(()), Err),
        })
    }
}

impl Drop for Player {
    fn drop(&mut self) {
        either!(self, handle => handle.stop(RAMP));
    }
}
