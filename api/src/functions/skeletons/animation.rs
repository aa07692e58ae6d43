//! Models whose nodes are entities, and the clips that they play.

use std::path::Path;

use glam::{Quat, Vec3};

use crate::assets::{Asset, AssetKind};
use crate::check;
use crate::engine::{Engine, call};
use crate::error::{Fault, Outcome};
use crate::functions::files::load;
use crate::functions::meshes::sharing;
use crate::handle::Entity;
use crate::scene::{AnimatorId, PlayRequest, Repeat, Scene, WorldTransform};

/// A mode of [`b3d_animate`]: the model holds still.
pub const ANIMATE_STOP: i32 = 0;
/// A mode of [`b3d_animate`]: the clip starts again whenever it ends.
pub const ANIMATE_LOOP: i32 = 1;
/// A mode of [`b3d_animate`]: the clip runs forwards and backwards in turn.
pub const ANIMATE_PING_PONG: i32 = 2;
/// A mode of [`b3d_animate`]: the clip runs to its end, and holds its last pose.
pub const ANIMATE_ONCE: i32 = 3;

const MODES: [(i32, Option<Repeat>); 4] = [
    (ANIMATE_STOP, None),
    (ANIMATE_LOOP, Some(Repeat::Loop)),
    (ANIMATE_PING_PONG, Some(Repeat::PingPong)),
    (ANIMATE_ONCE, Some(Repeat::Once)),
];
/// The largest multiplier of a clip's speed.
const MAX_SPEED: f32 = 1e6;
/// An error lists at most this many names.
const NAMES_LISTED: usize = 12;

/// Loads a model file as a pivot, with a named entity below it for each of the file's nodes and bones.
///
/// This is also how to load a level: its lights and [cameras](crate::b3d_set_camera_enabled) are entities of those kinds, its nodes have their
/// [custom properties](crate::b3d_get_entity_property), and one [body](crate::b3d_create_physics_body) on the pivot makes all of it solid.
///
/// It starts in its rest pose. `flags` and all else are as for [`b3d_load_mesh`](crate::b3d_load_mesh). A node
/// with no name is called `node 7`, by its number in the file. Make more of the model with
/// [`b3d_clone_entity`](crate::b3d_clone_entity): [`b3d_copy_entity`](crate::b3d_copy_entity) gives only the pivot.
///
/// ```no_run
/// use b3d_api::*;
///
/// let fox = b3d_load_anim_mesh("fox.glb", 0).checked()?;
/// b3d_animate(fox, "Run", ANIMATE_LOOP, 1.0, 0.0);
///
/// let head = b3d_find_child(fox, "Head").checked()?;
/// let hat = b3d_create_cone(16);
/// b3d_set_parent(hat, head);
/// b3d_set_position(hat, 0.0, 0.2, 0.0);
/// # Ok::<(), Error>(())
/// ```
#[doc(alias("b3dLoadAnimMesh", "LoadAnimMesh"))]
#[track_caller]
pub fn b3d_load_anim_mesh(path: impl AsRef<Path>, flags: i32) -> Entity {
    let path = path.as_ref();
    call("b3d_load_anim_mesh", |engine| {
        let sharing = sharing(flags)?;
        let Asset::Rig(rig) = load(engine, path, AssetKind::Rig)? else {
            unreachable!("an asset is of its kind")
        };
        let root = engine.scene.add_animated_model(rig, sharing)?;
        Ok(engine.scene[root].handle)
    })
}

/// The names of a model's clips, in the order of its file. Any other entity has none.
///
/// No two are the same. A clip with no name is called `animation 2`, by its number from 0, and one that has
/// the name of an earlier clip has its number added.
#[doc(alias = "b3dAnimationNames")]
#[track_caller]
pub fn b3d_animation_names(entity: Entity) -> Vec<String> {
    call("b3d_animation_names", |Engine { scene, .. }| {
        let animator = scene.animation.animator_of(scene.find("entity", entity)?);
        Ok(animator
            .iter()
            .flat_map(|&animator| &scene.animation[animator].rig().clips)
            .map(|clip| clip.name.clone())
            .collect())
    })
}

/// The number of a clip or a blend.
pub(super) fn find_motion(scene: &Scene, animator: AnimatorId, name: &str) -> Outcome<usize> {
    find_named("name", "clip", scene.animation[animator].motions().names(), name)
}

/// The number of a clip that is not a blend.
pub(super) fn find_clip(
    scene: &Scene,
    animator: AnimatorId,
    argument: &'static str,
    name: &str,
) -> Outcome<usize> {
    find_named(argument, "clip", scene.animation[animator].rig().clips.iter().map(|clip| &*clip.name), name)
}

/// The place of a name among those of a model's things. The error lists them.
pub(super) fn find_named<'a>(
    argument: &'static str,
    noun: &str,
    names: impl Iterator<Item = &'a str> + Clone,
    name: &str,
) -> Outcome<usize> {
    names.clone().position(|known| known == name).ok_or_else(|| {
        let mut listed: Vec<_> = names.take(NAMES_LISTED + 1).map(|name| format!("{name:?}")).collect();
        listed.get_mut(NAMES_LISTED).into_iter().for_each(|last| *last = "others".into());
        let listed = if listed.is_empty() { "none".into() } else { listed.join(", ") };
        Fault::argument(argument, format!("the model has no {noun} named {name:?}: it has {listed}"))
    })
}

/// Checks the arguments that say how to play. The mode is `None` for a stop.
pub(super) fn checked_playback(
    mode: i32,
    speed: f32,
    fade_seconds: f32,
) -> Outcome<(Option<Repeat>, f32, f32)> {
    let repeat =
        check::choice("mode", mode, &MODES, "ANIMATE_STOP, ANIMATE_LOOP, ANIMATE_PING_PONG or ANIMATE_ONCE")?;
    Ok((repeat, checked_speed(speed)?, check::not_negative("fade_seconds", fade_seconds)?))
}

fn checked_speed(speed: f32) -> Outcome<f32> {
    check::within("speed", speed, -MAX_SPEED..=MAX_SPEED)
}

/// Plays a clip or a [blend](crate::b3d_create_animation_blend) of a model from [`b3d_load_anim_mesh`], and returns whether it succeeded.
///
/// A `speed` of 1 is the clip's own, and a negative one runs it backwards. Over `fade_seconds` it cross-fades
/// from what was playing, which keeps playing meanwhile, or from the pose that a stopped model was left in.
///
/// | `mode` | For the clip that the model has already | For another |
/// |---|---|---|
/// | [`ANIMATE_LOOP`], [`ANIMATE_PING_PONG`] | continues at the new speed, so it may be called in every frame | starts it |
/// | [`ANIMATE_ONCE`] | starts it again | starts it |
/// | [`ANIMATE_STOP`] | holds the pose, and so does an empty `name` | shows its first pose at once |
///
/// It fails for a name that is not one of the model's [clips](b3d_animation_names), and the error lists them.
///
/// While a clip plays, an edit to what it moves, or to the rotation of a skin's bone, lasts for one frame. Make
/// it between [`b3d_advance_world`](crate::b3d_advance_world) and [`b3d_draw_world`](crate::b3d_draw_world).
#[doc(alias("b3dAnimate", "Animate"))]
#[track_caller]
pub fn b3d_animate(entity: Entity, name: &str, mode: i32, speed: f32, fade_seconds: f32) -> bool {
    call("b3d_animate", |Engine { scene, .. }| {
        let animator = scene.find_animator(entity)?;
        let (repeat, speed, fade) = checked_playback(mode, speed, fade_seconds)?;
        if let Some(repeat) = repeat {
            let clip = find_motion(scene, animator, name)?;
            scene.animation.play(
                &mut scene.graph,
                animator,
                PlayRequest { motion: clip, repeat, speed, fade },
            );
            return Ok(true);
        }
        let clip = (!name.is_empty()).then(|| find_motion(scene, animator, name)).transpose()?;
        let present = scene.animation[animator].player().current().map(|track| track.motion);
        scene.animation.stop(animator);
        if let Some(clip) = clip.filter(|&clip| Some(clip) != present) {
            scene.animation.play(
                &mut scene.graph,
                animator,
                PlayRequest { motion: clip, repeat: Repeat::Once, speed: speed.abs(), fade: 0.0 },
            );
            scene.animation.stop(animator);
        }
        Ok(true)
    })
}

fn find_player(scene: &Scene, entity: Entity) -> Outcome<AnimatorId> {
    let animator = scene.find_animator(entity)?;
    let idle =
        || Fault::argument("entity", format!("entity {} has no clip yet: call b3d_animate first", entity.0));
    scene.animation[animator].player().current().map(|_| animator).ok_or_else(idle)
}

/// Seeks to a time in a model's clip, in seconds, whether it is playing or stopped.
///
/// Past either end, a clip that repeats wraps round, and any other stays at that end. It fails for a model that
/// has played no clip.
#[doc(alias("b3dSetAnimationTime", "SetAnimTime"))]
#[track_caller]
pub fn b3d_set_animation_time(entity: Entity, seconds: f32) {
    call("b3d_set_animation_time", |Engine { scene, .. }| {
        let animator = find_player(scene, entity)?;
        scene.animation.seek(&mut scene.graph, animator, check::finite("seconds", seconds)?);
        Ok(())
    })
}

/// How many seconds into its clip a model is, or 0 if it has played none.
#[doc(alias("b3dGetAnimationTime", "AnimTime"))]
#[track_caller]
pub fn b3d_get_animation_time(entity: Entity) -> f32 {
    call("b3d_get_animation_time", |Engine { scene, .. }| {
        Ok(scene.animation[scene.find_animator(entity)?].player().current().map_or(0.0, |track| track.time()))
    })
}

/// Changes the speed of a model's clip, where 1 is the clip's own, and nothing else.
///
/// It fails for a model that has played no clip.
#[doc(alias = "b3dSetAnimationSpeed")]
#[track_caller]
pub fn b3d_set_animation_speed(entity: Entity, speed: f32) {
    call("b3d_set_animation_speed", |Engine { scene, .. }| {
        let animator = find_player(scene, entity)?;
        scene.animation.set_speed(animator, checked_speed(speed)?);
        Ok(())
    })
}

/// The speed of a model's clip, or 0 if it has played none.
#[doc(alias = "b3dGetAnimationSpeed")]
#[track_caller]
pub fn b3d_get_animation_speed(entity: Entity) -> f32 {
    call("b3d_get_animation_speed", |Engine { scene, .. }| {
        Ok(scene.animation[scene.find_animator(entity)?].player().current().map_or(0.0, |track| track.speed))
    })
}

/// The name of the clip that a model was last given, which starts empty.
#[doc(alias("b3dGetAnimationName", "AnimSeq"))]
#[track_caller]
pub fn b3d_get_animation_name(entity: Entity) -> String {
    call("b3d_get_animation_name", |Engine { scene, .. }| {
        let animator = scene.find_animator(entity)?;
        Ok(scene.animation[animator]
            .player()
            .current()
            .and_then(|track| scene.animation[animator].motions().names().nth(track.motion))
            .unwrap_or_default()
            .into())
    })
}

/// The length of one of a model's clips, in seconds, from its first key to its last. That of a blend depends on its parameter.
#[doc(alias("b3dGetAnimationLength", "AnimLength"))]
#[track_caller]
pub fn b3d_get_animation_length(entity: Entity, name: &str) -> f32 {
    call("b3d_get_animation_length", |Engine { scene, .. }| {
        let animator = scene.find_animator(entity)?;
        Ok(scene.animation[animator].motions().length(find_motion(scene, animator, name)?))
    })
}

/// Whether a model is playing a clip: false once it is stopped, or [`ANIMATE_ONCE`] has come to the end.
#[doc(alias("b3dIsAnimating", "Animating"))]
#[track_caller]
pub fn b3d_is_animating(entity: Entity) -> bool {
    call("b3d_is_animating", |Engine { scene, .. }| {
        Ok(scene.animation[scene.find_animator(entity)?].player().is_animating())
    })
}

fn animated_transform(scene: &mut Scene, bone: Entity) -> Outcome<WorldTransform> {
    let (animator, bone) = scene.find_bone(bone)?;
    Ok(scene.animated_transform(animator, bone))
}

/// Where in the world a bone would be if no body drove it, or any bone above it: the position that its clip gives it.
#[doc(alias = "b3dGetAnimatedPosition")]
#[track_caller]
pub fn b3d_get_animated_position(bone: Entity) -> Vec3 {
    call("b3d_get_animated_position", |engine| Ok(animated_transform(&mut engine.scene, bone)?.position()))
}

/// The orientation that a bone would have in the world if no body drove it. See [`b3d_get_animated_position`].
///
/// This makes a joint between the bodies of two bones follow the clip:
///
/// ```no_run
/// use b3d_api::*;
/// # let (arm, forearm, elbow) = (Entity::NULL, Entity::NULL, Joint::NULL);
///
/// let bend = || b3d_get_animated_orientation(arm).inverse() * b3d_get_animated_orientation(forearm);
/// // When the joint is made:
/// let at_first = bend();
/// // In each frame:
/// b3d_set_joint_target_orientation(elbow, bend() * at_first.inverse(), 10.0, 1.0, 50.0);
/// ```
#[doc(alias = "b3dGetAnimatedOrientation")]
#[track_caller]
pub fn b3d_get_animated_orientation(bone: Entity) -> Quat {
    call("b3d_get_animated_orientation", |engine| Ok(animated_transform(&mut engine.scene, bone)?.rotation))
}
