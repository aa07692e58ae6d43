//! Clips that move their model.

use super::layers::find_own_bone;
use crate::check;
use crate::engine::{Engine, call};
use crate::handle::Entity;
use crate::scene::RootMotion;

/// A flag of [`b3d_set_root_motion`]: the bone's level travel moves the model.
pub const ROOT_MOTION_MOVE: i32 = 1;
/// A flag of [`b3d_set_root_motion`]: the bone's turning about Y turns the model. Leave it out for hips that sway in a straight walk.
pub const ROOT_MOTION_TURN: i32 = 2;

/// Takes the travel of a `bone`, such as the hips, out of a model's clips, and moves the model by it. `flags` are any of `ROOT_MOTION_*`. With 0 it ends, `bone` is ignored, and the clip that is
/// playing stays in place.
///
/// If the model or an entity above it is a character, that [walks](crate::b3d_move_character) at the clip's velocity, so walls stop it and gravity holds it. Otherwise the
/// model's own entity moves. The bone keeps its rise and fall. Loops, fades and blends carry on smoothly, and layers add no travel.
///
/// From then on snapshots hold the model, and [`b3d_step_physics`](crate::b3d_step_physics) advances its clips if the program runs the steps.
#[doc(alias = "b3dSetRootMotion")]
#[track_caller]
pub fn b3d_set_root_motion(entity: Entity, bone: Entity, flags: i32) {
    call("b3d_set_root_motion", |Engine { scene, simulation, .. }| {
        let animator = scene.find_animator(entity)?;
        let flags =
            check::flags(flags, ROOT_MOTION_MOVE | ROOT_MOTION_TURN, "ROOT_MOTION_MOVE or ROOT_MOTION_TURN")?;
        let bone = (flags != 0).then(|| find_own_bone(scene, animator, bone)).transpose()?;
        let [moves, turns] = [ROOT_MOTION_MOVE, ROOT_MOTION_TURN].map(|flag| flags & flag != 0);
        scene.set_root_motion(
            animator,
            bone.map(|bone| RootMotion::new(scene.animation[animator].rig(), bone, moves, turns)),
        );
        simulation.stop_released_characters(scene);
        Ok(())
    })
}

/// The bone and the flags of a model's root motion. The bone is null if there is none, or once it has been freed.
#[doc(alias = "b3dGetRootMotion")]
#[track_caller]
pub fn b3d_get_root_motion(entity: Entity) -> (Entity, i32) {
    call("b3d_get_root_motion", |Engine { scene, .. }| {
        let animator = &scene.animation[scene.find_animator(entity)?];
        let Some(root_motion) = &animator.state().root_motion else { return Ok((Entity::NULL, 0)) };
        let bone = animator
            .node(root_motion.bone())
            .and_then(|node| scene.graph.get(node))
            .map_or(Entity::NULL, |node| node.handle);
        Ok((
            bone,
            ROOT_MOTION_MOVE * i32::from(root_motion.moves) + ROOT_MOTION_TURN * i32::from(root_motion.turns),
        ))
    })
}
