//! Layers of clips over a model's own.

use super::animation::{checked_playback, find_motion};
use crate::check;
use crate::engine::{Engine, call};
use crate::error::{Fault, Outcome};
use crate::handle::Entity;
use crate::scene::{AnimatorId, Layer, PlayRequest, Scene};

const MAX_LAYER: i32 = 16;

fn find_layer(scene: &Scene, entity: Entity, layer: i32) -> Outcome<(AnimatorId, u8)> {
    Ok((scene.find_animator(entity)?, check::within("layer", layer, 1..=MAX_LAYER)? as u8))
}

/// The index of a bone of one model.
pub(super) fn find_own_bone(scene: &Scene, animator: AnimatorId, bone: Entity) -> Outcome<usize> {
    match scene.find_bone(bone)? {
        (owner, index) if owner == animator => Ok(index),
        _ => Err(Fault::argument("bone", format!("entity {} is a part of another model", bone.0))),
    }
}

fn edit(
    Engine { scene, .. }: &mut Engine,
    entity: Entity,
    layer: i32,
    change: impl FnOnce(&mut Layer),
) -> Outcome {
    let (animator, layer) = find_layer(scene, entity, layer)?;
    scene.animation.edit_layer(&mut scene.graph, animator, layer, |layer, _, _| change(layer));
    Ok(())
}

fn read<T>(scene: &Scene, entity: Entity, layer: i32, part: impl FnOnce(&Layer) -> T) -> Outcome<T> {
    let (animator, layer) = find_layer(scene, entity, layer)?;
    Ok(part(scene.animation[animator].state().layers.get(&layer).unwrap_or(&Layer::default())))
}

/// Like [`b3d_animate`](crate::b3d_animate), on a `layer` from 1 to 16. Each layer plays over the model's own clip and the lower layers, on whatever its clip has keys for.
///
/// The layer fades in over `fade_seconds`, or cross-fades if it is playing. [`ANIMATE_STOP`](crate::ANIMATE_STOP) fades it out, whatever the `name`, and so does the
/// end of [`ANIMATE_ONCE`](crate::ANIMATE_ONCE). Stopping the model's own clip does not stop its layers.
///
/// ```no_run
/// use b3d_api::*;
/// # let hero = Entity::NULL;
///
/// b3d_animate(hero, "Run", ANIMATE_LOOP, 1.0, 0.2);
/// b3d_set_animation_layer_mask(hero, 1, b3d_find_child(hero, "Chest"), 1.0);
/// b3d_animate_layer(hero, 1, "Wave", ANIMATE_ONCE, 1.0, 0.15);
/// ```
#[doc(alias = "b3dAnimateLayer")]
#[track_caller]
pub fn b3d_animate_layer(
    entity: Entity,
    layer: i32,
    name: &str,
    mode: i32,
    speed: f32,
    fade_seconds: f32,
) -> bool {
    call("b3d_animate_layer", |Engine { scene, .. }| {
        let (animator, layer) = find_layer(scene, entity, layer)?;
        let (repeat, speed, fade) = checked_playback(mode, speed, fade_seconds)?;
        let request = match repeat {
            Some(repeat) => {
                Some(PlayRequest { motion: find_motion(scene, animator, name)?, repeat, speed, fade })
            }
            None => None,
        };
        scene.animation.edit_layer(&mut scene.graph, animator, layer, |layer, _, motions| match request {
            Some(request) => layer.play(motions, request),
            None => layer.fade(true, fade),
        });
        Ok(true)
    })
}

/// Whether a layer is playing: false once it is stopped or has come to its end, even while it fades out.
#[doc(alias = "b3dIsLayerAnimating")]
#[track_caller]
pub fn b3d_is_layer_animating(entity: Entity, layer: i32) -> bool {
    call("b3d_is_layer_animating", |engine| read(&engine.scene, entity, layer, Layer::is_playing))
}

/// Sets how strongly a layer shows, from 0 to 1, where it starts.
#[doc(alias = "b3dSetAnimationLayerWeight")]
#[track_caller]
pub fn b3d_set_animation_layer_weight(entity: Entity, layer: i32, weight: f32) {
    call("b3d_set_animation_layer_weight", |engine| {
        let weight = check::within("weight", weight, 0.0..=1.0)?;
        edit(engine, entity, layer, |layer| layer.weight = weight)
    })
}

/// What [`b3d_set_animation_layer_weight`] last set.
#[doc(alias = "b3dGetAnimationLayerWeight")]
#[track_caller]
pub fn b3d_get_animation_layer_weight(entity: Entity, layer: i32) -> f32 {
    call("b3d_get_animation_layer_weight", |engine| read(&engine.scene, entity, layer, |layer| layer.weight))
}

/// Sets whether a layer is added to the pose below it, as for a recoil or a breath, and does not replace it. It starts without.
///
/// What is added is how far its clip has come from its first pose. A clip that is a single pose is measured from the rest pose.
#[doc(alias = "b3dSetAnimationLayerAdditive")]
#[track_caller]
pub fn b3d_set_animation_layer_additive(entity: Entity, layer: i32, additive: bool) {
    call("b3d_set_animation_layer_additive", |engine| {
        edit(engine, entity, layer, |layer| layer.is_additive = additive)
    })
}

/// What [`b3d_set_animation_layer_additive`] last set.
#[doc(alias = "b3dIsAnimationLayerAdditive")]
#[track_caller]
pub fn b3d_is_animation_layer_additive(entity: Entity, layer: i32) -> bool {
    call("b3d_is_animation_layer_additive", |engine| {
        read(&engine.scene, entity, layer, |layer| layer.is_additive)
    })
}

/// Sets how strongly a layer moves a bone and all below it, from 0 to 1.
///
/// A layer starts with no mask, and moves every bone. After the first call it moves only those that have been given a weight. So give the chest 1, and then
/// the head 0, for the arms alone.
#[doc(alias = "b3dSetAnimationLayerMask")]
#[track_caller]
pub fn b3d_set_animation_layer_mask(entity: Entity, layer: i32, bone: Entity, weight: f32) {
    call("b3d_set_animation_layer_mask", |Engine { scene, .. }| {
        let (animator, layer) = find_layer(scene, entity, layer)?;
        let (bone, weight) =
            (find_own_bone(scene, animator, bone)?, check::within("weight", weight, 0.0..=1.0)?);
        scene
            .animation
            .edit_layer(&mut scene.graph, animator, layer, |layer, rig, _| layer.set_mask(rig, bone, weight));
        Ok(())
    })
}

/// How strongly a layer's mask lets it move a bone.
#[doc(alias = "b3dGetAnimationLayerMask")]
#[track_caller]
pub fn b3d_get_animation_layer_mask(entity: Entity, layer: i32, bone: Entity) -> f32 {
    call("b3d_get_animation_layer_mask", |Engine { scene, .. }| {
        let bone = find_own_bone(scene, scene.find_animator(entity)?, bone)?;
        read(scene, entity, layer, |layer| layer.mask_weight(bone))
    })
}

/// Lets a layer move every bone again.
#[doc(alias = "b3dClearAnimationLayerMask")]
#[track_caller]
pub fn b3d_clear_animation_layer_mask(entity: Entity, layer: i32) {
    call("b3d_clear_animation_layer_mask", |engine| edit(engine, entity, layer, Layer::clear_mask))
}
