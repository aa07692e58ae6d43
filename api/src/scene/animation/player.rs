//! The clips that an animator plays, their times, and the cross-fades between them.

use std::rc::Rc;

use super::motions::{Mix, Motions};
use super::root_motion::RootMotion;
use crate::assets::{BoneTransform, blend};

/// The most clips that fade at once. One more freezes them into a single pose.
const MAX_TRACKS: usize = 8;
/// Events and root motion count at most this many laps of a clip in one advance.
const MAX_LAPS: usize = 64;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Repeat {
    Loop,
    PingPong,
    Once,
}

#[derive(Clone, Copy)]
pub(crate) struct Track {
    /// Its number among the [`Motions`].
    pub motion: usize,
    pub speed: f32,
    repeat: Repeat,
    /// The clip's length, in seconds.
    length: f64,
    /// Seconds into a cycle, which for ping-pong is twice the length.
    phase: f64,
    /// The fraction of the fade-in that remains, from 1 to 0.
    fade_left: f32,
    fade_seconds: f32,
    /// Whether it was playing when root motion ended. It stays in place, since the model has made its travel already.
    stays_in_place: bool,
}

/// A stretch of a motion, in seconds. It may run backwards.
#[derive(Clone, Copy)]
pub(crate) struct Span {
    pub from: f64,
    pub to: f64,
    pub includes_end: bool,
}

impl Span {
    pub fn contains(&self, time: f64) -> bool {
        if time == self.to {
            self.includes_end
        } else {
            (self.from.min(self.to)..=self.from.max(self.to)).contains(&time)
        }
    }
}

/// What sampling needs besides the player.
pub(crate) struct Sampling<'a> {
    pub motions: Motions<'a>,
    /// It has the properties that the clips have no keys for.
    pub base: &'a [BoneTransform],
    /// The motion that is taken out of each clip.
    pub root_motion: Option<&'a RootMotion>,
    /// Whether to sample the reference pose of an additive layer: the first of each clip, or the base for a clip that is one pose.
    pub is_reference: bool,
}

impl Sampling<'_> {
    /// `pose` starts as the base.
    fn track(&self, track: &Track, pose: &mut [BoneTransform], scratch: &mut Vec<BoneTransform>) {
        let Mix { clips: [first, second], fraction } = self.motions.mix(track.motion);
        self.clip(track, first, pose);
        if fraction > 0.0 {
            self.base.clone_into(scratch);
            self.clip(track, second, scratch);
            blend(pose, scratch, fraction);
        }
    }

    fn clip(&self, track: &Track, number: usize, pose: &mut [BoneTransform]) {
        let clip = &self.motions.clips[number];
        if !self.is_reference {
            let time = self.motions.clip_time(track.motion, number, track.time().into()) as f32;
            clip.sample(time, pose);
            self.root_motion.inspect(|root_motion| root_motion.remove(clip, time, self.base, pose));
        } else if clip.length > 0.0 {
            clip.sample(0.0, pose);
        }
    }
}

impl Track {
    /// Seconds into the clip.
    pub fn time(&self) -> f32 {
        self.phase.min(2.0 * self.length - self.phase) as f32
    }

    pub fn seek(&mut self, seconds: f64) {
        self.phase = match self.repeat {
            _ if self.length == 0.0 => 0.0,
            Repeat::Once => seconds.clamp(0.0, self.length),
            _ if (0.0..self.length).contains(&seconds) => seconds,
            Repeat::Loop => seconds.rem_euclid(self.length),
            Repeat::PingPong => seconds.rem_euclid(2.0 * self.length),
        };
    }

    fn has_ended(&self) -> bool {
        let end = if self.speed < 0.0 { 0.0 } else { self.length };
        self.repeat == Repeat::Once && self.phase == end
    }

    /// The stretches of the motion that it is about to play in `seconds`, each as its first and last time. They are computed as
    /// [`advance`](Self::advance) does, so that one call starts exactly where the last ended.
    pub fn spans(&self, seconds: f32) -> impl Iterator<Item = Span> + use<> {
        let Self { repeat, length, phase, .. } = *self;
        let travel = f64::from(seconds) * f64::from(self.speed);
        let mut after = *self;
        after.seek(phase + travel);
        let is_forward = travel > 0.0;
        let lap_of = |phase: f64| if repeat == Repeat::Once { 0.0 } else { phase.div_euclid(length) };
        let first_lap = lap_of(phase);
        let laps = if travel == 0.0 || length == 0.0 {
            0
        } else {
            ((lap_of(phase + travel) - first_lap).abs() as usize).min(MAX_LAPS - 1) + 1
        };
        let time = move |phase: f64| phase.min(2.0 * length - phase);
        (0..laps).map(move |lap| {
            let is_reversed = repeat == Repeat::PingPong && (first_lap as usize + lap) % 2 == 1;
            let (entry, exit) = if is_forward != is_reversed { (0.0, length) } else { (length, 0.0) };
            let is_last = lap + 1 == laps;
            let (from, to) =
                (if lap == 0 { time(phase) } else { entry }, if is_last { time(after.phase) } else { exit });
            // A ping-pong's turn is the start of its next span. Going backwards, a loop wraps only once it has left 0.
            let includes_end = match repeat {
                Repeat::Loop => !is_last,
                Repeat::Once => to == exit && from != to,
                Repeat::PingPong => false,
            };
            Span { from, to, includes_end }
        })
    }

    /// Returns whether anything changed.
    fn advance(&mut self, seconds: f32) -> bool {
        let Self { phase, fade_left, .. } = *self;
        self.seek(phase + f64::from(seconds) * f64::from(self.speed));
        if fade_left > 0.0 {
            self.fade_left = (fade_left - seconds / self.fade_seconds).max(0.0);
        }
        (self.phase, self.fade_left) != (phase, fade_left)
    }
}

/// Each track fades in over the earlier ones, which keep playing until its fade ends.
#[derive(Clone, Default)]
pub(crate) struct ClipPlayer {
    tracks: Vec<Track>,
    /// The pose that the first track fades in from.
    frozen_pose: Option<Rc<[BoneTransform]>>,
    is_running: bool,
    /// For the tracks that [stay in place](Track::stays_in_place).
    former_root_motion: Option<RootMotion>,
}

/// What to play.
#[derive(Clone, Copy)]
pub(crate) struct PlayRequest {
    /// Its number among the [`Motions`].
    pub motion: usize,
    pub repeat: Repeat,
    pub speed: f32,
    /// The length of the cross-fade, in seconds.
    pub fade: f32,
}

impl ClipPlayer {
    /// The newest track.
    pub fn current(&self) -> Option<&Track> {
        self.tracks.last()
    }

    pub fn current_mut(&mut self) -> Option<&mut Track> {
        self.tracks.last_mut()
    }

    /// Whether it has been started and not stopped, even if its clip has come to an end.
    pub fn is_running(&self) -> bool {
        self.is_running
    }

    pub fn is_animating(&self) -> bool {
        self.is_running && self.current().is_some_and(|track| !track.has_ended())
    }

    /// Whether a request only changes the speed of what is playing.
    pub fn continues(&self, request: PlayRequest) -> bool {
        let is_same = |track: &Track| (track.motion, track.repeat) == (request.motion, request.repeat);
        self.is_running && request.repeat != Repeat::Once && self.current().is_some_and(is_same)
    }

    /// Whether a request would fade from a frozen pose, and not from the present tracks.
    pub fn needs_frozen_pose(&self, request: PlayRequest) -> bool {
        request.fade > 0.0 && (!self.is_running || self.tracks.len() == MAX_TRACKS)
    }

    /// `frozen_pose` is the present pose, if that is [needed](Self::needs_frozen_pose).
    pub fn play(
        &mut self,
        motions: Motions<'_>,
        request: PlayRequest,
        frozen_pose: Option<Rc<[BoneTransform]>>,
    ) {
        let PlayRequest { motion, repeat, speed, fade } = request;
        let length = f64::from(motions.length(motion));
        let fade_left = if fade > 0.0 { 1.0 } else { 0.0 };
        let mut track = Track {
            motion,
            speed,
            repeat,
            length,
            phase: 0.0,
            fade_left,
            fade_seconds: fade,
            stays_in_place: false,
        };
        match self.tracks.iter().rfind(|old| old.motion == motion && !old.has_ended()) {
            Some(old) if repeat == old.repeat && repeat != Repeat::Once => track.seek(old.phase),
            Some(old) if repeat != Repeat::Once => track.seek(old.time().into()),
            _ if speed < 0.0 => track.seek(length),
            _ => {}
        }
        if frozen_pose.is_some() || request.fade == 0.0 {
            self.tracks.clear();
            self.frozen_pose = frozen_pose;
        }
        self.tracks.push(track);
        self.is_running = true;
    }

    pub fn stop(&mut self) {
        self.is_running = false;
    }

    /// The pose that the first track fades from, if it is a frozen one.
    pub fn frozen_pose_mut(&mut self) -> Option<&mut [BoneTransform]> {
        self.frozen_pose.as_mut().map(Rc::make_mut)
    }

    /// Ends any fade at once.
    pub fn finish_fade(&mut self) {
        if let Some(track) = self.current_mut() {
            track.fade_left = 0.0;
        }
        self.drop_faded_out();
    }

    /// Returns whether the pose has changed.
    pub fn advance(&mut self, seconds: f32) -> bool {
        let mut has_changed = false;
        for track in self.tracks.iter_mut().filter(|_| self.is_running) {
            has_changed |= track.advance(seconds);
        }
        self.drop_faded_out();
        has_changed
    }

    /// Drops the tracks that a later one has fully replaced.
    fn drop_faded_out(&mut self) {
        if let Some(faded_in) = self.tracks.iter().rposition(|track| track.fade_left == 0.0) {
            self.tracks.drain(..faded_in);
            self.frozen_pose = None;
        }
    }

    pub fn sample(
        &self,
        sampling: &Sampling<'_>,
        pose: &mut Vec<BoneTransform>,
        [fading, mixed]: &mut [Vec<BoneTransform>; 2],
    ) {
        self.frozen_pose.as_deref().unwrap_or(sampling.base).clone_into(pose);
        for track in &self.tracks {
            let former = self.former_root_motion.as_ref().filter(|_| track.stays_in_place);
            let sampling = Sampling { root_motion: sampling.root_motion.or(former), ..*sampling };
            if track.fade_left == 0.0 {
                sampling.track(track, pose, mixed);
            } else {
                sampling.base.clone_into(fading);
                sampling.track(track, fading, mixed);
                blend(pose, fading, 1.0 - track.fade_left);
            }
        }
    }

    /// Each track that is playing, with its share of the pose, from the newest.
    pub fn weighted_tracks(&self) -> impl Iterator<Item = (&Track, f32)> {
        self.tracks.iter().rev().filter(|_| self.is_running).scan(1.0, |left, track| {
            let weight = *left * (1.0 - track.fade_left);
            *left *= track.fade_left;
            Some((track, weight))
        })
    }

    /// Gives the tracks of a motion its new length, at the same fraction of it.
    pub fn resize(&mut self, motion: usize, length: f32) {
        for track in self.tracks.iter_mut().filter(|track| track.motion == motion) {
            let fraction = if track.length > 0.0 { track.phase / track.length } else { 0.0 };
            track.length = length.into();
            track.seek(fraction * track.length);
        }
    }

    pub fn end_root_motion(&mut self, root_motion: RootMotion) {
        self.tracks.iter_mut().for_each(|track| track.stays_in_place = true);
        self.former_root_motion = Some(root_motion);
    }

    /// Makes room for a fade where there is no pose to freeze, by dropping the oldest track.
    pub fn make_room(&mut self) {
        if self.tracks.len() == MAX_TRACKS {
            self.tracks[1].fade_left = 0.0;
            self.drop_faded_out();
        }
    }
}
