//! Groups, the master volume, the listener, and recording.

use super::{checked_volume, group_index};
use crate::check;
use crate::engine::call;
use crate::error::Outcome;
use crate::handle::Entity;
use crate::sound::Group;

/// The [group](b3d_set_sound_group_volume) that sounds start in.
pub const GROUP_EFFECTS: i32 = 0;
/// The group that [music](crate::b3d_load_music) starts in. Those from 2 to 15 are the program's own.
pub const GROUP_MUSIC: i32 = 1;

#[track_caller]
fn with_group<T: Default>(
    function: &'static str,
    group: i32,
    task: impl FnOnce(&mut Group) -> Outcome<T>,
) -> T {
    call(function, |engine| task(&mut engine.sounds.voices().groups[group_index(group)?]))
}

/// Multiplies the volume of all sound. It starts at 1.
#[doc(alias = "b3dSetMasterVolume")]
#[track_caller]
pub fn b3d_set_master_volume(volume: f32) {
    call("b3d_set_master_volume", |engine| {
        engine.sounds.voices().master_volume = checked_volume(volume)?;
        Ok(())
    })
}

/// What the volume of all sound is multiplied by.
#[doc(alias = "b3dGetMasterVolume")]
#[track_caller]
pub fn b3d_get_master_volume() -> f32 {
    call("b3d_get_master_volume", |engine| Ok(engine.sounds.voices().master_volume))
}

/// Multiplies the volume of a group's channels, as for the music and the effects of an options screen. It starts at 1.
#[doc(alias = "b3dSetSoundGroupVolume")]
#[track_caller]
pub fn b3d_set_sound_group_volume(group: i32, volume: f32) {
    with_group("b3d_set_sound_group_volume", group, |group| {
        checked_volume(volume).map(|volume| group.volume = volume)
    })
}

/// What the volume of a group's channels is multiplied by.
#[doc(alias = "b3dGetSoundGroupVolume")]
#[track_caller]
pub fn b3d_get_sound_group_volume(group: i32) -> f32 {
    with_group("b3d_get_sound_group_volume", group, |group| Ok(group.volume))
}

/// Pauses all of a group's channels, new ones too, or lets them go on, as for a pause menu.
#[doc(alias = "b3dSetSoundGroupPaused")]
#[track_caller]
pub fn b3d_set_sound_group_paused(group: i32, paused: bool) {
    with_group("b3d_set_sound_group_paused", group, |group| {
        group.paused = paused;
        Ok(())
    })
}

/// Whether a group is paused.
#[doc(alias = "b3dGetSoundGroupPaused")]
#[track_caller]
pub fn b3d_get_sound_group_paused(group: i32) -> bool {
    with_group("b3d_get_sound_group_paused", group, |group| Ok(group.paused))
}

/// Sets the entity at which emitted sounds are heard. Its +X is the right ear.
///
/// It starts as the oldest camera, and goes back to that with [`Entity::WORLD`], or when the entity is freed. With no camera it is the origin.
#[doc(alias("b3dSetListener", "CreateListener"))]
#[track_caller]
pub fn b3d_set_listener(entity: Entity) {
    call("b3d_set_listener", |engine| {
        engine.sounds.space.listener = engine.scene.find_space("entity", entity)?.map(|_| entity);
        Ok(())
    })
}

/// The entity at which emitted sounds are heard, or [`Entity::WORLD`] for the origin.
#[doc(alias = "b3dGetListener")]
#[track_caller]
pub fn b3d_get_listener() -> Entity {
    call("b3d_get_listener", |engine| {
        Ok(engine.sounds.space.listening_entity(&engine.scene).unwrap_or(Entity::WORLD))
    })
}

/// Multiplies the speeds that shift the pitch of emitted sounds, from 0 to 100. At 1, where it starts, sound travels at 343 m/s.
#[doc(alias = "b3dSetDopplerFactor")]
#[track_caller]
pub fn b3d_set_doppler_factor(factor: f32) {
    call("b3d_set_doppler_factor", |engine| {
        engine.sounds.space.doppler_factor = check::within("factor", factor, 0.0..=100.0)?;
        Ok(())
    })
}

/// What the speeds that shift the pitch of emitted sounds are multiplied by.
#[doc(alias = "b3dGetDopplerFactor")]
#[track_caller]
pub fn b3d_get_doppler_factor() -> f32 {
    call("b3d_get_doppler_factor", |engine| Ok(engine.sounds.space.doppler_factor))
}

/// Whether sound is going to a device now. One is first looked for when a sound plays, and that takes a moment.
#[doc(alias = "b3dHasSoundDevice")]
#[track_caller]
pub fn b3d_has_sound_device() -> bool {
    call("b3d_has_sound_device", |engine| Ok(engine.sounds.has_device()))
}

/// Starts or stops recording, as for a test or a video. While it is on, sound goes to no device, and each flip mixes one frame's time of it.
///
/// The same calls give the same samples. Music is then decoded whole, when it first plays.
///
/// ```
/// use b3d_api::*;
///
/// b3d_record_sound(true);
/// b3d_play_sound(b3d_create_sound(&[0.25; 48_000], 1, 48_000));
/// b3d_flip();
/// let samples = b3d_take_recorded_sound();
/// assert_eq!((samples.len(), samples[100]), (1600, 0.25));
/// ```
#[doc(alias = "b3dRecordSound")]
#[track_caller]
pub fn b3d_record_sound(on: bool) {
    call("b3d_record_sound", |engine| engine.sounds.set_recording(on))
}

/// Takes what has been recorded since the last call: left and right samples in turn, at 48 kHz. The mix waits once 46 minutes are untaken.
#[doc(alias = "b3dTakeRecordedSound")]
#[track_caller]
pub fn b3d_take_recorded_sound() -> Vec<f32> {
    call("b3d_take_recorded_sound", |engine| Ok(std::mem::take(&mut engine.sounds.recorded)))
}
