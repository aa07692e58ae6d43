//! What queries see of the edits that have not reached the world: kinematic bodies at their entities, and compounds
//! with all their parts. No step depends on anything here.

use b3d_physics::{QueryProxies, Shape, World};
use glam::Vec3;
use rustc_hash::FxHashMap;

use super::{BodyBinding, BodyBindings};
use crate::check;
use crate::error::Outcome;
use crate::handle::Body;
use crate::scene::{NodeId, Scene};
use crate::simulate::{PartSource, ShapeSource, entity_of};

/// It is filled by the first query after a step. Each later query updates only the bodies that have changed.
#[derive(Default)]
pub(in crate::simulate) struct ProxyCache {
    proxies: QueryProxies,
    new_parts: FxHashMap<Body, NewParts>,
    is_filled: bool,
}

impl ProxyCache {
    pub fn invalidate(&mut self) {
        self.is_filled = false;
    }

    #[inline]
    pub fn update(&mut self, world: &World, bindings: &BodyBindings, scene: &mut Scene) -> &QueryProxies {
        if !self.is_filled || scene.graph.changes.has_unqueried_actors() {
            self.update_changed(world, bindings, scene);
        }
        &self.proxies
    }

    fn update_changed(&mut self, world: &World, bindings: &BodyBindings, scene: &mut Scene) {
        let mut nodes = scene.graph.changes.take_unqueried_actors();
        if !std::mem::replace(&mut self.is_filled, true) {
            self.proxies.clear();
            self.new_parts.clear();
            nodes.clear();
            nodes.extend(scene.graph.changes.moved_kinematics());
            let moving = bindings.moves.bodies().filter_map(|id| world.body(id).ok());
            nodes.extend(moving.filter_map(|body| scene.graph.node_of(entity_of(body.user_data()))));
            nodes.extend(bindings.built_parts.keys().filter_map(|&body| bindings.node(body).ok()));
        }
        for node in nodes {
            let Some(body) = scene.graph.get(node).and_then(|node| node.body()) else { continue };
            let Some(binding) = bindings.by_handle.find(body) else { continue };
            // An edit that a body cannot follow is reported when it is flushed. Until then the body is seen as it is.
            if !self.set_proxy(world, bindings, scene, node, body).unwrap_or(false) {
                self.proxies.remove(binding.id);
            }
        }
    }

    /// Returns whether the body needs one.
    fn set_proxy(
        &mut self,
        world: &World,
        bindings: &BodyBindings,
        scene: &mut Scene,
        node: NodeId,
        body: Body,
    ) -> Outcome<bool> {
        let binding = bindings.by_handle.get(body)?;
        let entity = scene.world_transform(node);
        let is_displaced =
            scene.graph.changes.is_moved_kinematic(node) || bindings.moves.contains(binding.id);
        let built = bindings.built_parts.get(&body);
        if !is_displaced && built.is_none() {
            return Ok(false);
        }
        let state = world.body(binding.id)?;
        let (position, rotation) = match is_displaced {
            true => (check::in_range(entity.position())?.as_dvec3(), entity.rotation),
            false => (state.position(), state.rotation()),
        };
        // A clip, or a turn below an uneven scale, has resized it.
        if is_displaced && !binding.has_scale(entity.scale) {
            self.proxies.set(binding.id, position, rotation, [binding.source.shape(entity.scale)?])?;
            return Ok(true);
        }
        let new_parts = match built {
            Some(&built) => self.new_parts.entry(body).or_default().update(binding, built)?,
            None => &[],
        };
        let shapes = std::iter::once(state.shape()).chain(new_parts.iter().map(|run| &run.shape));
        self.proxies.set(binding.id, position, rotation, shapes.cloned())?;
        Ok(true)
    }
}

/// The parts that are not yet in a compound's shape, as a few compounds of their own (Bentley and Saxe's logarithmic
/// method). Each is longer than all the later ones together, so a part is built again only as its run doubles.
#[derive(Default)]
struct NewParts {
    scale: Vec3,
    runs: Vec<PartRun>,
}

/// The parts from `start` up to `end`.
struct PartRun {
    start: usize,
    end: usize,
    shape: Shape,
}

impl NewParts {
    /// The body's own shape has the first `built` parts.
    fn update(&mut self, binding: &BodyBinding, built: usize) -> Outcome<&[PartRun]> {
        let ShapeSource::Compound(parts) = &binding.source else { return Ok(&[]) };
        if self.scale != binding.scale || self.runs.first().is_some_and(|run| run.start != built) {
            *self = Self { scale: binding.scale, runs: Vec::new() };
        }
        let end = parts.len();
        let mut start = self.runs.last().map_or(built, |run| run.end);
        if start < end {
            if let Some(first) = self.runs.iter().position(|run| run.end - run.start <= end - run.end) {
                start = self.runs[first].start;
                self.runs.truncate(first);
            }
            let shape = PartSource::assemble(parts[start..].iter(), self.scale)?;
            self.runs.push(PartRun { start, end, shape });
        }
        Ok(&self.runs)
    }
}

#[cfg(test)]
mod tests {
    use std::rc::Rc;

    use b3d_physics::BodyDef;
    use glam::Quat;

    use super::*;
    use crate::simulate::{PartShape, Solid};

    #[test]
    fn with_a_query_after_each_part_a_part_is_built_only_a_few_times() {
        let id = World::new().add_body(BodyDef::fixed(Shape::compound([]).unwrap())).unwrap();
        let mut binding =
            BodyBinding::new(id, NodeId::new(0), ShapeSource::Compound(Rc::default()), Vec3::ONE);
        let (mut new_parts, mut built) = (NewParts::default(), 0);
        for index in 0..1024 {
            let ShapeSource::Compound(parts) = &mut binding.source else { unreachable!() };
            let position = Vec3::X * index as f32;
            Rc::make_mut(parts).push(PartSource {
                shape: PartShape::Solid(Solid::Box, Vec3::ONE),
                position,
                rotation: Quat::IDENTITY,
            });
            let runs = new_parts.update(&binding, 0).unwrap();
            assert!(runs.len() <= 10);
            assert_eq!(runs.iter().map(|run| run.shape.volume()).sum::<f32>(), (index + 1) as f32);
            built += runs.last().map_or(0, |run| run.end - run.start);
        }
        assert!(built <= 6 * 1024, "{built}");
    }
}
