//! Playing sounds, and changing them as they play. A channel that has ended reads as zeros.

use glam::Vec3;

use super::checked_volume;
use crate::check;
use crate::engine::{Engine, call};
use crate::error::Outcome;
use crate::handle::{Channel, Entity, Sound};
use crate::sound::{Fade, Origin, Voice};

/// In seconds.
const MAX_FADE: f32 = 3600.0;

fn play(engine: &mut Engine, sound: Sound, origin: Option<Origin>) -> Outcome<Channel> {
    let blend = engine.blend();
    engine.sounds.play(sound, origin, &mut engine.scene, blend)
}

fn with<T: Default>(engine: &Engine, channel: Channel, task: impl FnOnce(&mut Voice) -> T) -> Outcome<T> {
    if !channel.was_issued() {
        return Err(channel.unknown("channel"));
    }
    Ok(engine.sounds.voices().all.get_mut(&channel).map(task).unwrap_or_default())
}

fn fade(volume: f32, seconds: f32, stops: bool) -> Outcome<Fade> {
    Ok(Fade {
        volume: checked_volume(volume)?,
        seconds_left: check::within("seconds", seconds, 0.0..=MAX_FADE)?.into(),
        stops,
    })
}

/// Plays a sound, the same wherever the listener is.
///
/// Any number may play at once. The loudest 64 are heard, and the rest keep time until they are among those. Past 4,096, a new one
/// ends the oldest that does not loop.
#[doc(alias("b3dPlaySound", "PlaySound"))]
#[track_caller]
pub fn b3d_play_sound(sound: Sound) -> Channel {
    call("b3d_play_sound", |engine| play(engine, sound, None))
}

/// Like [`b3d_play_sound`], from an entity, which it follows. It has the side, the [fall-off](crate::b3d_set_sound_range) and the
/// Doppler shift that the [listener](crate::b3d_set_listener) would hear.
///
/// A stereo sound is mixed to one channel first. If the entity is freed, a loop stops, and any other sound ends where that was.
#[doc(alias("b3dEmitSound", "EmitSound"))]
#[track_caller]
pub fn b3d_emit_sound(sound: Sound, entity: Entity) -> Channel {
    call("b3d_emit_sound", |engine| {
        engine.scene.find("entity", entity)?;
        play(engine, sound, Some(Origin::Entity(entity)))
    })
}

/// Like [`b3d_emit_sound`], from a fixed point of the world, as for an impact.
#[doc(alias = "b3dEmitSoundAt")]
#[track_caller]
pub fn b3d_emit_sound_at(sound: Sound, point: impl Into<Vec3>) -> Channel {
    let point = point.into();
    call("b3d_emit_sound_at", |engine| {
        play(engine, sound, Some(Origin::Point(check::point("point", point)?)))
    })
}

/// Ends a channel, with no click.
#[doc(alias("b3dStopChannel", "StopChannel"))]
#[track_caller]
pub fn b3d_stop_channel(channel: Channel) {
    call("b3d_stop_channel", |engine| {
        with(engine, channel, |_| ())?;
        engine.sounds.voices().all.remove(&channel);
        Ok(())
    })
}

/// Whether a channel has yet to end. One that is paused has not.
#[doc(alias("b3dChannelPlaying", "ChannelPlaying"))]
#[track_caller]
pub fn b3d_channel_playing(channel: Channel) -> bool {
    call("b3d_channel_playing", |engine| with(engine, channel, |_| true))
}

/// Takes a channel's volume to another in a straight line, over up to an hour. To fade in, set it to 0 first.
#[doc(alias = "b3dFadeChannel")]
#[track_caller]
pub fn b3d_fade_channel(channel: Channel, volume: f32, seconds: f32) {
    call("b3d_fade_channel", |engine| {
        let value = fade(volume, seconds, false)?;
        with(engine, channel, |voice| voice.fade = Some(value))
    })
}

/// Fades a channel to silence, and then ends it.
#[doc(alias = "b3dFadeOutChannel")]
#[track_caller]
pub fn b3d_fade_out_channel(channel: Channel, seconds: f32) {
    call("b3d_fade_out_channel", |engine| {
        let value = fade(0.0, seconds, true)?;
        with(engine, channel, |voice| voice.fade = Some(value))
    })
}

/// Sets a channel's volume, and cancels any fade.
#[doc(alias("b3dSetChannelVolume", "ChannelVolume"))]
#[track_caller]
pub fn b3d_set_channel_volume(channel: Channel, volume: f32) {
    call("b3d_set_channel_volume", |engine| {
        let value = checked_volume(volume)?;
        with(engine, channel, |voice| (voice.settings.volume, voice.fade) = (value, None))
    })
}

/// A channel's own volume, as far as a fade has taken it.
#[doc(alias = "b3dGetChannelVolume")]
#[track_caller]
pub fn b3d_get_channel_volume(channel: Channel) -> f32 {
    call("b3d_get_channel_volume", |engine| with(engine, channel, |voice| voice.settings.volume))
}

/// Sets how fast a channel plays, from 0.01 to 16. It starts at 1, and 2 is an octave higher.
#[doc(alias("b3dSetChannelPitch", "ChannelPitch"))]
#[track_caller]
pub fn b3d_set_channel_pitch(channel: Channel, pitch: f32) {
    call("b3d_set_channel_pitch", |engine| {
        let value = check::within("pitch", pitch, 0.01..=16.0)?;
        with(engine, channel, |voice| voice.pitch = value)
    })
}

/// How fast a channel plays, without its Doppler shift.
#[doc(alias = "b3dGetChannelPitch")]
#[track_caller]
pub fn b3d_get_channel_pitch(channel: Channel) -> f32 {
    call("b3d_get_channel_pitch", |engine| with(engine, channel, |voice| voice.pitch))
}

/// Moves a channel from -1 at the left to 1 at the right, at a constant power. It starts at 0, and adds to an emitted sound's side.
#[doc(alias("b3dSetChannelPan", "ChannelPan"))]
#[track_caller]
pub fn b3d_set_channel_pan(channel: Channel, pan: f32) {
    call("b3d_set_channel_pan", |engine| {
        let value = check::within("pan", pan, -1.0..=1.0)?;
        with(engine, channel, |voice| voice.pan = value)
    })
}

/// A channel's own pan.
#[doc(alias = "b3dGetChannelPan")]
#[track_caller]
pub fn b3d_get_channel_pan(channel: Channel) -> f32 {
    call("b3d_get_channel_pan", |engine| with(engine, channel, |voice| voice.pan))
}

/// Sets whether a channel starts again at its end, with no gap.
#[doc(alias = "b3dSetChannelLoop")]
#[track_caller]
pub fn b3d_set_channel_loop(channel: Channel, looping: bool) {
    call("b3d_set_channel_loop", |engine| with(engine, channel, |voice| voice.settings.looping = looping))
}

/// Whether a channel loops.
#[doc(alias = "b3dGetChannelLoop")]
#[track_caller]
pub fn b3d_get_channel_loop(channel: Channel) -> bool {
    call("b3d_get_channel_loop", |engine| with(engine, channel, |voice| voice.settings.looping))
}

/// Pauses a channel and its fade, or lets it go on from where it was.
#[doc(alias("b3dSetChannelPaused", "PauseChannel", "ResumeChannel"))]
#[track_caller]
pub fn b3d_set_channel_paused(channel: Channel, paused: bool) {
    call("b3d_set_channel_paused", |engine| with(engine, channel, |voice| voice.paused = paused))
}

/// Whether a channel itself is paused.
#[doc(alias = "b3dGetChannelPaused")]
#[track_caller]
pub fn b3d_get_channel_paused(channel: Channel) -> bool {
    call("b3d_get_channel_paused", |engine| with(engine, channel, |voice| voice.paused))
}

/// Moves a channel to a time in its sound. Past the end it ends, or wraps round if it loops.
#[doc(alias = "b3dSetChannelPosition")]
#[track_caller]
pub fn b3d_set_channel_position(channel: Channel, seconds: f32) {
    call("b3d_set_channel_position", |engine| {
        let value = check::not_negative("seconds", seconds)?;
        with(engine, channel, |voice| voice.seek(value.into()))
    })
}

/// How far a channel is into its sound, in seconds.
#[doc(alias = "b3dGetChannelPosition")]
#[track_caller]
pub fn b3d_get_channel_position(channel: Channel) -> f32 {
    call("b3d_get_channel_position", |engine| with(engine, channel, |voice| voice.position() as f32))
}
