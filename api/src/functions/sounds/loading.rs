//! Making sounds, and the settings that their channels start with.

use std::path::Path;

use super::{GROUP_EFFECTS, GROUP_MUSIC, checked_volume, group_index};
use crate::check;
use crate::engine::call;
use crate::error::{Blame, Fault, Outcome};
use crate::handle::Sound;
use crate::limits::MAX_COORDINATE;
use crate::sound::{LoadedSound, MAX_FRAMES, SAMPLE_RATES, Source};

#[track_caller]
fn with<T: Default>(
    function: &'static str,
    sound: Sound,
    task: impl FnOnce(&mut LoadedSound) -> Outcome<T>,
) -> T {
    call(function, |engine| task(engine.sounds.find(sound)?))
}

/// Loads a WAV, Ogg Vorbis, MP3 or FLAC file into memory, in [`GROUP_EFFECTS`]. More than two channels are mixed down.
///
/// It returns a null sound for a file that is missing or damaged; [`checked`](Sound::checked) gives the cause.
#[doc(alias("b3dLoadSound", "LoadSound", "Load3DSound"))]
#[track_caller]
pub fn b3d_load_sound(path: impl AsRef<Path>) -> Sound {
    let path = path.as_ref();
    call("b3d_load_sound", |engine| {
        let file = engine.assets.files.locate(path);
        engine
            .sounds
            .add(Source::load(&file).map_err(|cause| Fault::unreadable(path, cause))?, GROUP_EFFECTS as usize)
    })
}

/// Like [`b3d_load_sound`], but the file is read as it plays, so it takes almost no memory. It is in [`GROUP_MUSIC`].
///
/// If the file cannot be read later, its channel ends, and the next flip reports that.
#[doc(alias("b3dLoadMusic", "PlayMusic"))]
#[track_caller]
pub fn b3d_load_music(path: impl AsRef<Path>) -> Sound {
    let path = path.as_ref();
    call("b3d_load_music", |engine| {
        let file = engine.assets.files.locate(path);
        engine
            .sounds
            .add(Source::stream(file).map_err(|cause| Fault::unreadable(path, cause))?, GROUP_MUSIC as usize)
    })
}

/// Makes a sound from samples of -1 to 1, in [`GROUP_EFFECTS`]. With 2 `channels` they are left and right in turn, and with 1 they are mono.
///
/// The `rate` is from 1,000 to 384,000 Hz.
#[doc(alias = "b3dCreateSound")]
#[track_caller]
pub fn b3d_create_sound(samples: &[f32], channels: i32, rate: i32) -> Sound {
    call("b3d_create_sound", |engine| {
        let channels = check::within("channels", channels, 1..=2)? as usize;
        let rate = check::within("rate", rate, *SAMPLE_RATES.start() as i32..=*SAMPLE_RATES.end() as i32)?;
        if !samples.len().is_multiple_of(channels) || !(1..=MAX_FRAMES).contains(&(samples.len() / channels))
        {
            return Err(Fault::argument(
                "samples",
                format!("{} are not from 1 to {MAX_FRAMES} for each of {channels} channels", samples.len()),
            ));
        }
        engine.sounds.add(
            Source::from_samples(samples, channels, rate.unsigned_abs()).blame("samples")?,
            GROUP_EFFECTS as usize,
        )
    })
}

/// Frees a sound's handle. Its channels play on, and its memory is freed when a sound starts after they have ended.
#[doc(alias("b3dFreeSound", "FreeSound"))]
#[track_caller]
pub fn b3d_free_sound(sound: Sound) {
    call("b3d_free_sound", |engine| {
        engine.sounds.loaded.remove(&sound).map(drop).ok_or_else(|| sound.unknown("sound"))
    })
}

/// How long a sound is, in seconds.
#[doc(alias = "b3dGetSoundLength")]
#[track_caller]
pub fn b3d_get_sound_length(sound: Sound) -> f32 {
    with("b3d_get_sound_length", sound, |sound| Ok(sound.source.seconds() as f32))
}

/// Sets the volume that a sound's later channels start with. It starts at 1.
#[doc(alias("b3dSetSoundVolume", "SoundVolume"))]
#[track_caller]
pub fn b3d_set_sound_volume(sound: Sound, volume: f32) {
    with("b3d_set_sound_volume", sound, |sound| {
        sound.settings.volume = checked_volume(volume)?;
        Ok(())
    })
}

/// The volume that a sound's channels start with.
#[doc(alias = "b3dGetSoundVolume")]
#[track_caller]
pub fn b3d_get_sound_volume(sound: Sound) -> f32 {
    with("b3d_get_sound_volume", sound, |sound| Ok(sound.settings.volume))
}

/// Sets whether a sound's later channels loop, which by default they do not.
#[doc(alias("b3dSetSoundLoop", "LoopSound"))]
#[track_caller]
pub fn b3d_set_sound_loop(sound: Sound, looping: bool) {
    with("b3d_set_sound_loop", sound, |sound| {
        sound.settings.looping = looping;
        Ok(())
    })
}

/// Whether a sound's channels start out looping.
#[doc(alias = "b3dGetSoundLoop")]
#[track_caller]
pub fn b3d_get_sound_loop(sound: Sound) -> bool {
    with("b3d_get_sound_loop", sound, |sound| Ok(sound.settings.looping))
}

/// Puts a sound's later channels in a [group](crate::b3d_set_sound_group_volume), from 0 to 15.
#[doc(alias = "b3dSetSoundGroup")]
#[track_caller]
pub fn b3d_set_sound_group(sound: Sound, group: i32) {
    with("b3d_set_sound_group", sound, |sound| {
        sound.settings.group = group_index(group)?;
        Ok(())
    })
}

/// The group of a sound's channels.
#[doc(alias = "b3dGetSoundGroup")]
#[track_caller]
pub fn b3d_get_sound_group(sound: Sound) -> i32 {
    with("b3d_get_sound_group", sound, |sound| Ok(sound.settings.group as i32))
}

/// Sets the distance within which a sound's later emissions are at their full volume. Beyond it they fall off as that distance over
/// theirs. It starts at 1 m, and is at least 1 mm.
#[doc(alias = "b3dSetSoundRange")]
#[track_caller]
pub fn b3d_set_sound_range(sound: Sound, metres: f32) {
    with("b3d_set_sound_range", sound, |sound| {
        sound.settings.range = check::within("metres", metres, 1e-3..=MAX_COORDINATE)?;
        Ok(())
    })
}

/// The distance within which an emitted sound is at its full volume, in metres.
#[doc(alias = "b3dGetSoundRange")]
#[track_caller]
pub fn b3d_get_sound_range(sound: Sound) -> f32 {
    with("b3d_get_sound_range", sound, |sound| Ok(sound.settings.range))
}
