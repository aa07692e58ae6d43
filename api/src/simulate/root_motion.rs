//! Moves models, or the characters that carry them, by the root motion of their clips.

use b3d_physics::MAX_SPEED;
use glam::Vec3;

use super::Simulation;
use crate::error::{Outcome, Site};
use crate::handle::Character;
use crate::scene::{GroundMove, NodeId, Scene, Transform};

impl Simulation {
    /// Must follow each advance of the clips.
    pub fn apply_root_motion(&mut self, scene: &mut Scene, site: Site) {
        self.stop_released_characters(scene);
        for (root, step, seconds) in scene.animation.take_root_moves() {
            if let Err(fault) = self.move_by_root_motion(scene, root, step, seconds) {
                site.report(fault);
            }
        }
    }

    /// Stops each character whose model has been freed or moved away, or has no root motion any more. It would walk on at the last velocity.
    pub fn stop_released_characters(&mut self, scene: &Scene) {
        let is_released = |&character: &Character, model: &mut _| {
            let root = scene.graph.node_of(*model).filter(|&root| has_moving_root(scene, root));
            root.and_then(|root| character_above(scene, root)).is_none_or(|(_, above)| above != character)
        };
        for (character, _) in Vec::from_iter(self.state.root_driven.extract_if(.., is_released)) {
            // It may have been freed too.
            _ = self.character_mut(character).map(|mut character| character.walk(Vec3::ZERO));
        }
    }

    /// A character on the root or above it is asked to walk, so that walls stop it. With none, the root is moved.
    fn move_by_root_motion(
        &mut self,
        scene: &mut Scene,
        root: NodeId,
        step: GroundMove,
        seconds: f32,
    ) -> Outcome {
        let carrier = character_above(scene, root);
        let world = scene.world_transform(root);
        match carrier {
            Some((_, character)) if has_moving_root(scene, root) => {
                let velocity = (world.matrix.transform_vector3(step.offset).as_dvec3() / f64::from(seconds))
                    .clamp_length_max(0.999 * f64::from(MAX_SPEED));
                self.character_mut(character)?.walk(velocity.as_vec3())?;
                self.state.root_driven.insert(character, scene[root].handle);
            }
            None if step.offset != Vec3::ZERO => {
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

fn has_moving_root(scene: &Scene, root: NodeId) -> bool {
    scene
        .animation
        .animator_of(root)
        .and_then(|id| scene.animation[id].state().root_motion.as_ref())
        .is_some_and(|it| it.moves)
}

fn character_above(scene: &Scene, root: NodeId) -> Option<(NodeId, Character)> {
    scene.graph.self_and_ancestors(root).find_map(|node| Some((node, scene[node].character()?)))
}
