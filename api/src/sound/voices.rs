//! The channels that are playing. The program changes them, and the mixer gives the loudest to kira.

use std::collections::BTreeMap;
use std::sync::Arc;

use kira::AudioManager;

use super::mixer::ManualBackend;
use super::source::{Playback, Player, Source, Start};
use super::{GROUPS, SoundSettings};
use crate::handle::Channel;

/// How many are mixed. The quieter ones only keep time.
pub(super) const MAX_MIXED: usize = 64;
/// With more than this, a new one ends the oldest that does not loop.
const MAX_VOICES: usize = 4096;
/// One that is being mixed gives way only to one that is this much louder.
const HYSTERESIS: f32 = 1.5;
/// A new one waits for the flip, so that it starts with all its settings, but for no longer than this (s).
const MAX_HOLD: f64 = 0.05;
/// kira mixes anything quieter as silence.
const SILENCE: f32 = 1e-3;

/// What its place in the world does to a sound.
#[derive(Clone, Copy)]
pub(crate) struct Placement {
    pub gain: f32,
    pub pan: f32,
    pub rate: f32,
}

#[derive(Clone, Copy)]
pub(crate) struct Fade {
    pub volume: f32,
    pub seconds_left: f64,
    /// Whether the channel ends with it.
    pub stops: bool,
}

pub(crate) struct Voice {
    pub source: Arc<Source>,
    pub settings: SoundSettings,
    pub pitch: f32,
    pub pan: f32,
    pub paused: bool,
    pub fade: Option<Fade>,
    /// `None` unless it was emitted.
    pub placement: Option<Placement>,
    /// In the sound (s).
    position: f64,
    /// How much longer it may wait for the flip (s).
    hold: f64,
    /// With what it was last told.
    player: Option<(Player, Playback)>,
}

impl Voice {
    pub fn new(source: Arc<Source>, settings: SoundSettings, placement: Option<Placement>) -> Self {
        Self {
            source,
            settings,
            pitch: 1.0,
            pan: 0.0,
            paused: false,
            fade: None,
            placement,
            position: 0.0,
            hold: MAX_HOLD,
            player: None,
        }
    }

    pub fn position(&self) -> f64 {
        self.position.min(self.source.seconds())
    }

    pub fn seek(&mut self, position: f64) {
        (self.position, self.player) = (position, None);
    }

    fn playback(&self, group: &Group, master_volume: f32) -> Playback {
        let Placement { gain, pan, rate } =
            self.placement.unwrap_or(Placement { gain: 1.0, pan: 0.0, rate: 1.0 });
        Playback {
            gain: gain * self.settings.volume * group.volume * master_volume,
            pan: (pan + self.pan).clamp(-1.0, 1.0),
            rate: rate * self.pitch,
            looping: self.settings.looping,
        }
    }

    /// Returns false if it has ended.
    fn advance_fade(&mut self, seconds: f64) -> bool {
        let Some(fade) = &mut self.fade else { return true };
        let fraction = (seconds / fade.seconds_left.max(seconds)) as f32;
        self.settings.volume += (fade.volume - self.settings.volume) * fraction;
        fade.seconds_left -= seconds;
        self.fade.take_if(|fade| fade.seconds_left <= 0.0).is_none_or(|fade| !fade.stops)
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Group {
    pub volume: f32,
    pub paused: bool,
}

pub(crate) struct Voices {
    pub all: BTreeMap<Channel, Voice>,
    pub groups: [Group; GROUPS],
    pub master_volume: f32,
    /// Of music that could not be read, for the next flip to report.
    pub(super) failures: Vec<String>,
}

impl Default for Voices {
    fn default() -> Self {
        Self {
            all: BTreeMap::new(),
            groups: [Group { volume: 1.0, paused: false }; GROUPS],
            master_volume: 1.0,
            failures: Vec::new(),
        }
    }
}

impl Voices {
    pub(super) fn add(&mut self, channel: Channel, voice: Voice) {
        if self.all.len() >= MAX_VOICES {
            let expendable =
                self.all.iter().find(|(_, voice)| !voice.settings.looping && !voice.source.is_music());
            if let Some((&oldest, _)) = expendable.or(self.all.first_key_value()) {
                self.all.remove(&oldest);
            }
        }
        self.all.insert(channel, voice);
    }

    /// At a flip.
    pub(super) fn release_new(&mut self) {
        self.all.values_mut().for_each(|voice| voice.hold = 0.0);
    }

    /// Has each start again from where it is.
    pub(super) fn drop_players(&mut self) {
        self.all.values_mut().for_each(|voice| voice.player = None);
    }

    /// Prepares kira for the next `seconds` of the mix, and moves each voice on by them.
    pub(super) fn advance(
        &mut self,
        manager: &mut AudioManager<ManualBackend>,
        seconds: f64,
        may_stream: bool,
    ) {
        let Self { all, groups, master_volume, failures } = self;
        let mut audible = Vec::new();
        all.retain(|&channel, voice| {
            let group = &groups[voice.settings.group];
            if let Some(outcome) = voice.player.as_mut().and_then(|(player, _)| player.outcome()) {
                voice.player = None;
                // A stream may have read to its end before it was told to loop.
                if outcome.map_err(|cause| failures.push(voice.source.describe(&cause))).is_err()
                    || !voice.settings.looping
                {
                    return false;
                }
            }
            if let Some(position) = voice.player.as_ref().and_then(|(player, _)| player.stream_position()) {
                voice.position = position;
            }
            if voice.hold > 0.0 {
                voice.hold -= seconds;
                return true;
            }
            if voice.paused || group.paused {
                voice.player = None;
                return true;
            }
            if !voice.advance_fade(seconds)
                || voice.player.is_none()
                    && !voice.settings.looping
                    && voice.position >= voice.source.seconds()
            {
                return false;
            }

            let playback = voice.playback(group, *master_volume);
            let rank = if voice.source.is_music() {
                f32::MAX
            } else {
                playback.gain * if voice.player.is_some() { HYSTERESIS } else { 1.0 }
            };
            audible.push((rank, channel, playback));
            true
        });
        // The newer goes first among equals.
        audible.sort_unstable_by(|a, b| b.0.total_cmp(&a.0).then(b.1.cmp(&a.1)));
        for (place, (rank, channel, playback)) in audible.into_iter().enumerate() {
            let Some(voice) = all.get_mut(&channel) else { continue };
            if playback.looping {
                voice.position %= voice.source.seconds();
            }
            voice.player.take_if(|(player, told)| {
                told.looping && !playback.looping && voice.source.has_read_to_end(player, voice.position)
            });
            match &mut voice.player {
                _ if place >= MAX_MIXED || rank < SILENCE => voice.player = None,
                Some((player, told)) => player.change(std::mem::replace(told, playback), playback),
                None => match voice.source.start(
                    manager,
                    playback,
                    voice.position,
                    Start { may_stream, is_mono: voice.placement.is_some() },
                ) {
                    Ok(player) => voice.player = player.map(|player| (player, playback)),
                    Err(failure) => {
                        failures.push(failure);
                        all.remove(&channel);
                        continue;
                    }
                },
            }
            voice.position += seconds * f64::from(playback.rate);
        }
    }
}
