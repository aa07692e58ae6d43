//! Moves models, or the characters that carry them, by the root motion of their clips.

use b3d_physics::MAX_SPEED;

use super::Simulation;
use crate::error::{Outcome, Site};
use crate::scene::{GroundMove, NodeId, Scene, Transform};

impl Simulation {
    /// Must follow each advance of the clips.
    pub fn apply_root_motion(&mut self, scene: &mut Scene, site: Site) {
        for (root, step, seconds) in scene.animation.take_root_moves() {
            if let Err(fault) = self.move_by_root_motion(scene, root, step, seconds) {
                site.report(fault);
            }
        }
    }

    /// A character on the root or above it is asked to walk, so that walls stop it. With none, the root is moved.
    pub fn move_by_root_motion(
        &mut self,
        scene: &mut Scene,
        root: NodeId,
        step: GroundMove,
        seconds: f32,
    ) -> Outcome {
        let moves = scene
            .animation
            .animator_of(root)
            .and_then(|id| scene.animation[id].state().root_motion.as_ref())
            .is_some_and(|it| it.moves);
        let carrier =
            scene.graph.self_and_ancestors(root).find_map(|node| Some((node, scene[node].character()?)));
        let world = scene.world_transform(root);
        match carrier {
            Some((_, character)) if moves => {
                let velocity = (world.matrix.transform_vector3(step.offset).as_dvec3() / f64::from(seconds))
                    .clamp_length_max(0.999 * f64::from(MAX_SPEED));
                self.character_mut(character)?.walk(velocity.as_vec3())?;
            }
            None if step.offset != glam::Vec3::ZERO => {
                let Transform { position, rotation, scale } = scene.local(root);
                scene.set_position(root, position + rotation * (scale * step.offset))?;
            }
            _ => {}
        }
        if step.angle != 0.0 {
            let turned = carrier.map_or(root, |(node, _)| node);
            let turn = world.rotation_to_world(step.rotation()) * world.rotation.conjugate();
            let rotation = scene.world_transform(turned).rotation;
            scene.set_world_rotation(turned, (turn * rotation).normalize());
        }
        Ok(())
    }
}
