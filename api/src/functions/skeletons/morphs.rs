//! Morph targets, which Blender calls shape keys.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::animation::find_named;
use crate::check;
use crate::engine::{Engine, call};
use crate::error::Outcome;
use crate::handle::Entity;
use crate::scene::{AnimatorId, Scene};

/// The largest weight, of either sign.
const MAX_WEIGHT: f32 = 1e3;

/// The range of the rig's weights that a model, or one of its meshes, has.
fn find_weights(scene: &Scene, entity: Entity) -> Outcome<(AnimatorId, Range<usize>)> {
    let Some((animator, bone)) = scene.animation.bone_of(scene.find("entity", entity)?) else {
        return scene
            .find_animator(entity)
            .map(|animator| (animator, 0..scene.animation[animator].rig().weights.len()));
    };
    let bones = &scene.animation[animator].rig().bones;
    let Range { start, end } = bones[bone].weights;
    Ok((animator, start.saturating_sub(bones.len())..end.saturating_sub(bones.len())))
}

/// Those of them that have a name, of which there is at least one.
fn find_named_weights(scene: &Scene, entity: Entity, name: &str) -> Outcome<(AnimatorId, Vec<usize>)> {
    let (animator, range) = find_weights(scene, entity)?;
    let weights = &scene.animation[animator].rig().weights;
    find_named("name", "morph target", weights[range.clone()].iter().map(|weight| &*weight.name), name)?;
    Ok((animator, range.filter(|&index| &*weights[index].name == name).collect()))
}

/// The names of the morph targets of a [model](crate::b3d_load_anim_mesh) or of one of its meshes, each once. One with no name is called `target 2`, by its number from 0.
#[doc(alias = "b3dMorphNames")]
#[track_caller]
pub fn b3d_morph_names(entity: Entity) -> Vec<String> {
    call("b3d_morph_names", |Engine { scene, .. }| {
        let (animator, range) = find_weights(scene, entity)?;
        let mut seen = FxHashSet::default();
        Ok(scene.animation[animator].rig().weights[range]
            .iter()
            .map(|weight| &weight.name)
            .filter(|name| seen.insert(*name))
            .map(|name| name.to_string())
            .collect())
    })
}

/// Sets the weight of a morph target on one mesh of a model, or on all of the model's meshes that have one of that name. It is usually from 0 to 1, and within ±1,000.
///
/// It stays, unless a clip that is playing has keys for it. It then lasts for one frame, like an [edit to a bone](crate::b3d_animate). Clones have their own weights, and are still drawn together.
#[doc(alias = "b3dSetMorphWeight")]
#[track_caller]
pub fn b3d_set_morph_weight(entity: Entity, name: &str, weight: f32) {
    call("b3d_set_morph_weight", |Engine { scene, .. }| {
        let (animator, indices) = find_named_weights(scene, entity, name)?;
        let weight = check::within("weight", weight, -MAX_WEIGHT..=MAX_WEIGHT)?;
        indices
            .into_iter()
            .for_each(|index| scene.animation.set_morph_weight(&mut scene.graph, animator, index, weight));
        Ok(())
    })
}

/// The weight that a morph target has now, on a mesh or on the first of a model's that has it.
#[doc(alias = "b3dGetMorphWeight")]
#[track_caller]
pub fn b3d_get_morph_weight(entity: Entity, name: &str) -> f32 {
    call("b3d_get_morph_weight", |Engine { scene, .. }| {
        let (animator, indices) = find_named_weights(scene, entity, name)?;
        let entry = scene.animation[animator].rig().bones.len() + indices[0];
        Ok(scene.animation.pose(animator)[entry].position.x)
    })
}
