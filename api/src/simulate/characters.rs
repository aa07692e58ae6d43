//! Keeping characters and their entities in sync. The character sets the position, and the entity sets the heading.

use std::collections::BTreeMap;

use b3d_physics::{BodyId, CharacterShape, World};
use glam::{DQuat, DVec3, Quat, Vec3};

use super::user_data::body_user_data;
use crate::error::Outcome;
use crate::handle::{Actor, Character};
use crate::scene::{BodyPoseId, NodeId, Scene, SyncMode};
use crate::{check, units};

/// An entity is upright if the world's up is within this of its own Y axis.
const UPRIGHT_TOLERANCE: f32 = 1e-6;
/// An entity has been aligned with a character's up if its Y axis is within this of that.
const ALIGNED_TOLERANCE: f32 = 0.1;

#[derive(Clone)]
struct CharacterBinding {
    id: BodyId,
    node: NodeId,
    /// The world's up in the entity's axes when the character was made, so that leaning later does not move the feet.
    up: Vec3,
    /// The height of the entity's origin above the feet (m).
    origin_height: f32,
    /// The world scale that `origin_height` was measured at.
    scale: Vec3,
    /// Whether the next step will move the entity, to put a resized or tilted model on the feet.
    has_new_offset: bool,
    /// Whether its feet were derived from the entity's position, and no step has run since.
    is_placed_by_entity: bool,
    /// The entity's position when the two were last in sync.
    position: Vec3,
}

/// How far a node's origin is above the lowest point of its mesh.
fn origin_height(scene: &Scene, node: NodeId, up: Vec3, scale: Vec3) -> f32 {
    let Some(mesh) = scene.models.triangles(&scene[node]) else { return 0.0 };
    if up.abs_diff_eq(Vec3::Y, UPRIGHT_TOLERANCE) {
        let (min, max) = mesh.bounds();
        return -(min.y * scale.y).min(max.y * scale.y);
    }
    -mesh.vertices().iter().map(|vertex| up.dot(vertex.position * scale)).fold(f32::MAX, f32::min)
}

fn above(point: DVec3, up: Vec3, height: f32) -> DVec3 {
    point + up.as_dvec3() * f64::from(height)
}

#[derive(Clone, Default)]
pub(crate) struct CharacterBindings(BTreeMap<Character, CharacterBinding>);

impl CharacterBindings {
    pub fn contains(&self, character: Character) -> bool {
        self.0.contains_key(&character)
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }

    fn get(&self, character: Character) -> Outcome<&CharacterBinding> {
        self.0.get(&character).ok_or_else(|| character.unknown("character"))
    }

    fn get_mut(&mut self, character: Character) -> Outcome<&mut CharacterBinding> {
        self.0.get_mut(&character).ok_or_else(|| character.unknown("character"))
    }

    pub(super) fn id(&self, character: Character) -> Outcome<BodyId> {
        Ok(self.get(character)?.id)
    }

    pub fn node(&self, character: Character) -> Outcome<NodeId> {
        Ok(self.get(character)?.node)
    }

    pub(super) fn nodes(&self) -> impl Iterator<Item = NodeId> {
        self.0.values().map(|binding| binding.node)
    }

    /// The nodes of the characters that `other` does not have.
    pub(super) fn nodes_missing_from(&self, other: &Self) -> impl Iterator<Item = NodeId> {
        self.0.iter().filter(|&(&character, _)| !other.contains(character)).map(|(_, binding)| binding.node)
    }

    /// Makes a character at a node's position, which must then be [attached](Self::attach).
    pub(super) fn add(
        &mut self,
        world: &mut World,
        scene: &mut Scene,
        node: NodeId,
        shape: CharacterShape,
    ) -> Outcome<Character> {
        let transform = scene.world_transform(node);
        let position = transform.position();
        let up = transform.rotation.conjugate() * Vec3::Y;
        let origin_height = origin_height(scene, node, up, transform.scale);
        let id = world.add_character(shape, above(position.as_dvec3(), Vec3::Y, -origin_height))?;
        let character = Character::next().inspect_err(|_| _ = world.remove_body(id))?;
        self.0.insert(
            character,
            CharacterBinding {
                id,
                node,
                up,
                origin_height,
                scale: transform.scale,
                has_new_offset: false,
                is_placed_by_entity: true,
                position,
            },
        );
        Ok(character)
    }

    pub(super) fn attach(&mut self, world: &mut World, scene: &mut Scene, character: Character) -> Outcome {
        let &CharacterBinding { id, node, .. } = self.get(character)?;
        scene.attach_actor(node, Actor::Character(character), SyncMode::Driving);
        world.character_mut(id)?.set_user_data(body_user_data(scene[node].handle, None));
        self.sync(world, scene, character)
    }

    pub(super) fn remove(&mut self, world: &mut World, character: Character) -> Outcome {
        let binding = self.0.remove(&character).ok_or_else(|| character.unknown("character"))?;
        Ok(world.remove_body(binding.id)?)
    }

    pub(super) fn teleport(
        &mut self,
        world: &mut World,
        scene: &mut Scene,
        character: Character,
        feet: Vec3,
    ) -> Outcome {
        let binding = self.get_mut(character)?;
        let position =
            above(feet.as_dvec3(), world.character(binding.id)?.up(), binding.origin_height).as_vec3();
        scene.set_world_position(binding.node, position)?;
        binding.is_placed_by_entity = false;
        binding.position = position;
        Ok(world.character_mut(binding.id)?.set_position(feet.as_dvec3())?)
    }

    /// Where its feet are. While it is off, that follows from its entity, which a parent may have carried away.
    pub fn feet(&self, world: &World, scene: &mut Scene, character: Character) -> Outcome<DVec3> {
        let binding = self.get(character)?;
        let state = world.character(binding.id)?;
        Ok(match state.body().is_enabled() {
            true => state.position(),
            false => above(
                scene.world_transform(binding.node).position().as_dvec3(),
                state.up(),
                -binding.origin_height,
            ),
        })
    }

    /// An entity that has just been placed stays there. Any other is moved by the next step, so that it is still drawn between steps.
    pub(super) fn set_up(
        &mut self,
        world: &mut World,
        scene: &mut Scene,
        character: Character,
        up: Vec3,
    ) -> Outcome {
        let binding = self.get_mut(character)?;
        let mut state = world.character_mut(binding.id)?;
        let old = state.get().up();
        state.set_up(up)?;
        if state.get().up() == old {
            return Ok(());
        }
        binding.has_new_offset = true;
        if binding.is_placed_by_entity {
            // It may have been made at a tilt, already standing along this up.
            if (scene.world_transform(binding.node).rotation * Vec3::Y).abs_diff_eq(up, ALIGNED_TOLERANCE) {
                binding.up = Vec3::Y;
                binding.origin_height = origin_height(scene, binding.node, binding.up, binding.scale);
            }
            // At the edge of the range the feet stay where they are.
            _ = state.set_position(above(binding.position.as_dvec3(), up, -binding.origin_height));
        }
        Ok(())
    }

    pub(super) fn set_enabled(
        &mut self,
        world: &mut World,
        scene: &mut Scene,
        character: Character,
        enabled: bool,
    ) -> Outcome {
        let feet = self.feet(world, scene, character)?;
        let binding = self.get_mut(character)?;
        let mut state = world.character_mut(binding.id)?;
        if enabled == state.get().body().is_enabled() {
            return Ok(());
        }
        if enabled {
            let position = check::in_range(scene.world_transform(binding.node).position())?;
            state.set_position(feet)?;
            (binding.position, binding.is_placed_by_entity) = (position, true);
        }
        state.set_enabled(enabled);
        let mode = if enabled { SyncMode::Driving } else { SyncMode::Static };
        scene.attach_actor(binding.node, Actor::Character(character), mode);
        self.sync(world, scene, character)
    }

    /// Applies the program's edits of an entity to its character.
    pub(super) fn sync(&mut self, world: &mut World, scene: &mut Scene, character: Character) -> Outcome {
        let binding = self.get_mut(character)?;
        let transform = scene.world_transform(binding.node);
        let mut state = world.character_mut(binding.id)?;
        scene[binding.node].take_teleport();
        // The feet stay where they are, and the next step puts the resized model on them.
        if transform.scale != binding.scale {
            binding.origin_height = origin_height(scene, binding.node, binding.up, transform.scale);
            binding.scale = transform.scale;
            binding.has_new_offset = true;
        }
        let up = state.get().up();
        // A heading is measured after the shortest turn from +Y.
        let tilt = DQuat::from_rotation_arc(DVec3::Y, up.as_dvec3().normalize()).as_quat();
        state.set_heading(-units::angles(tilt.conjugate() * transform.rotation).y.to_radians())?;
        if std::mem::replace(&mut binding.position, transform.position()) != binding.position {
            binding.is_placed_by_entity = true;
            state.set_position(above(binding.position.as_dvec3(), up, -binding.origin_height))?;
        }
        Ok(())
    }

    /// The new poses of the entities whose characters a step has moved.
    pub(super) fn take_moved(
        &mut self,
        world: &World,
        scene: &mut Scene,
    ) -> Outcome<Vec<(BodyPoseId, Vec3, Quat)>> {
        let mut poses = Vec::new();
        for binding in self.0.values_mut() {
            let state = world.character(binding.id)?;
            if !state.body().is_enabled() {
                continue;
            }
            binding.is_placed_by_entity = false;
            // The bodies that it carries have not been moved by that.
            if std::mem::take(&mut binding.has_new_offset) {
                scene.graph.invalidate(binding.node);
            }
            let position = above(state.position(), state.up(), binding.origin_height).as_vec3();
            if std::mem::replace(&mut binding.position, position) != position {
                let rotation = scene.world_transform(binding.node).rotation;
                if let Some(pose) = scene[binding.node].body_pose() {
                    poses.push((pose, position, rotation));
                }
            }
        }
        Ok(poses)
    }
}
