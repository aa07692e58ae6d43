//! Blends of clips by a parameter.

use super::animation::{find_clip, find_named};
use crate::check;
use crate::engine::{Engine, call};
use crate::error::{Fault, Outcome};
use crate::handle::Entity;
use crate::scene::{AnimatorId, ClipBlend, Scene};

fn find_blend(scene: &Scene, animator: AnimatorId, name: &str) -> Outcome<(usize, ClipBlend)> {
    let blends = &scene.animation[animator].state().blends;
    find_named("name", "blend", blends.iter().map(|blend| &*blend.name), name)
        .map(|index| (index, blends[index].clone()))
}

/// Gives a model a blend of its clips, each at a value of a [parameter](b3d_set_animation_parameter). It is then played by its `name`, like a clip.
///
/// The two clips around the parameter are mixed, and kept in phase, so each should be one cycle that starts on the same foot. The parameter starts at
/// the lowest value. A blend replaces any of the same name, and clones get it too. It fails for no clips, two at one value, or the name of a clip.
///
/// ```no_run
/// use b3d_api::*;
/// # let (fox, speed) = (Entity::NULL, 0.0);
///
/// b3d_create_animation_blend(fox, "Go", &[("Walk", 1.5), ("Run", 5.0)]);
/// b3d_animate(fox, "Go", ANIMATE_LOOP, 1.0, 0.2);
/// // In each frame:
/// b3d_set_animation_parameter(fox, "Go", speed);
/// ```
#[doc(alias = "b3dCreateAnimationBlend")]
#[track_caller]
pub fn b3d_create_animation_blend(entity: Entity, name: &str, clips: &[(&str, f32)]) {
    call("b3d_create_animation_blend", |Engine { scene, .. }| {
        let animator = scene.find_animator(entity)?;
        if name.is_empty() || find_clip(scene, animator, "name", name).is_ok() {
            return Err(Fault::argument("name", format!("{name:?} is empty, or is the name of a clip")));
        }
        let point = |&(clip, value): &(&str, f32)| {
            Ok((check::coordinate("clips", value)?, find_clip(scene, animator, "clips", clip)?))
        };
        let mut points = clips.iter().map(point).collect::<Outcome<Vec<_>>>()?;
        points.sort_by(|one, other| one.0.total_cmp(&other.0));
        if points.is_empty() || points.windows(2).any(|pair| pair[0].0 == pair[1].0) {
            return Err(Fault::argument("clips", "must have at least one clip, and no two at one value"));
        }
        let blends = &scene.animation[animator].state().blends;
        let index = blends.iter().take_while(|blend| &*blend.name != name).count();
        let blend = ClipBlend { name: name.into(), parameter: points[0].0, points: points.into() };
        scene.animation.set_blend(&mut scene.graph, animator, index, blend);
        Ok(())
    })
}

/// Sets the parameter of a model's [blend](b3d_create_animation_blend). Beyond either end, the clip at that end plays alone.
#[doc(alias = "b3dSetAnimationParameter")]
#[track_caller]
pub fn b3d_set_animation_parameter(entity: Entity, name: &str, value: f32) {
    call("b3d_set_animation_parameter", |Engine { scene, .. }| {
        let animator = scene.find_animator(entity)?;
        let (index, blend) = find_blend(scene, animator, name)?;
        scene.animation.set_blend(
            &mut scene.graph,
            animator,
            index,
            ClipBlend { parameter: check::finite("value", value)?, ..blend },
        );
        Ok(())
    })
}

/// The parameter of a model's blend.
#[doc(alias = "b3dGetAnimationParameter")]
#[track_caller]
pub fn b3d_get_animation_parameter(entity: Entity, name: &str) -> f32 {
    call("b3d_get_animation_parameter", |Engine { scene, .. }| {
        Ok(find_blend(scene, scene.find_animator(entity)?, name)?.1.parameter)
    })
}
