//! Events at times in clips.

use super::animation::find_clip;
use crate::check;
use crate::engine::{Engine, call};
use crate::error::Fault;
use crate::handle::Entity;
use crate::scene::EventMarker;

/// Puts a named event at a time in one of a model's clips, such as a footstep. Clones get it too. It fails for a time outside the clip.
#[doc(alias = "b3dAddAnimationEvent")]
#[track_caller]
pub fn b3d_add_animation_event(entity: Entity, clip: &str, seconds: f32, name: &str) {
    call("b3d_add_animation_event", |Engine { scene, .. }| {
        let animator = scene.find_animator(entity)?;
        let clip = find_clip(scene, animator, "clip", clip)?;
        let length = scene.animation[animator].rig().clips[clip].length;
        if length == 0.0 {
            return Err(Fault::argument("clip", "it is a single pose, in which no time passes"));
        }
        let seconds = check::within("seconds", seconds, 0.0..=length)?;
        scene.animation.edit_markers(animator, |markers| {
            markers.insert(
                markers.partition_point(|marker| marker.seconds <= seconds),
                EventMarker { clip, seconds, name: name.into() },
            )
        });
        Ok(())
    })
}

/// Takes all the events out of one of a model's clips.
#[doc(alias = "b3dClearAnimationEvents")]
#[track_caller]
pub fn b3d_clear_animation_events(entity: Entity, clip: &str) {
    call("b3d_clear_animation_events", |Engine { scene, .. }| {
        let animator = scene.find_animator(entity)?;
        let clip = find_clip(scene, animator, "clip", clip)?;
        scene.animation.edit_markers(animator, |markers| markers.retain(|marker| marker.clip != clip));
        Ok(())
    })
}

/// The names of the events that a model and its layers have passed since the last call, oldest first. Only the latest 256 are kept.
///
/// Each is reported once a pass, at any speed and in either direction. A clip that is fading out, the weaker clip of a blend, and a seek report none.
#[doc(alias = "b3dAnimationEvents")]
#[track_caller]
pub fn b3d_animation_events(entity: Entity) -> Vec<String> {
    call("b3d_animation_events", |Engine { scene, .. }| {
        let animator = scene.find_animator(entity)?;
        Ok(scene.animation.take_events(animator).iter().map(|name| name.to_string()).collect())
    })
}
