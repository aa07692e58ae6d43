//! Events: names at times in clips, which are reported as playback passes them.

use std::rc::Rc;

use super::motions::Motions;
use super::player::ClipPlayer;

#[derive(Clone)]
pub(crate) struct EventMarker {
    pub clip: usize,
    pub seconds: f32,
    pub name: Rc<str>,
}

/// Adds the events that a player is about to pass in `seconds`, in order. `markers` ascend in time.
///
/// Only the newest track counts, and of a blend only the stronger clip, so that a footstep is never heard twice.
pub(super) fn collect(
    markers: &[EventMarker],
    player: &ClipPlayer,
    motions: Motions<'_>,
    seconds: f32,
    events: &mut Vec<Rc<str>>,
) {
    let Some(track) = player.current().filter(|_| player.is_running()) else { return };
    let clip = motions.mix(track.motion).dominant();
    for mut span in track.spans(seconds) {
        span.from = motions.clip_time(track.motion, clip, span.from);
        span.to = motions.clip_time(track.motion, clip, span.to);
        let first = events.len();
        let passed =
            markers.iter().filter(|marker| marker.clip == clip && span.contains(marker.seconds.into()));
        events.extend(passed.map(|marker| marker.name.clone()));
        if span.to < span.from {
            events[first..].reverse();
        }
    }
}
