//! Compounds, whose parts are added one by one and built into a shape at the next step or change to the world.

use std::borrow::Cow;
use std::rc::Rc;

use b3d_physics::{MAX_PARTS, World};
use glam::Vec3;

use super::{BodiesMut, BodyBindings};
use crate::error::{Fault, Outcome};
use crate::handle::Body;
use crate::scene::Scene;
use crate::simulate::{PartSource, ShapeSource};

/// Reading a compound as it will be, which builds nothing that is kept.
impl BodyBindings {
    /// In the body's space (m).
    pub fn center_of_mass(&self, world: &World, body: Body) -> Outcome<Vec3> {
        let binding = self.by_handle.get(body)?;
        if self.built_parts.contains_key(&body) && binding.center_of_mass.is_none() {
            return Ok(binding.source.shape(binding.scale)?.center_of_mass());
        }
        Ok(world.body(binding.id)?.local_center_of_mass())
    }

    /// The world or, while a compound has new parts, a copy that has them.
    pub(in crate::simulate) fn with_new_parts<'a>(&self, world: &'a World) -> Cow<'a, World> {
        let mut world = Cow::Borrowed(world);
        for binding in self.built_parts.keys().filter_map(|&body| self.by_handle.find(body)) {
            if let (Ok(shape), Ok(mut body)) =
                (binding.source.shape(binding.scale), world.to_mut().body_mut(binding.id))
            {
                body.set_shape(shape);
            }
        }
        world
    }
}

impl BodiesMut<'_> {
    pub(in crate::simulate) fn add_part(
        &mut self,
        scene: &mut Scene,
        body: Body,
        part: PartSource,
    ) -> Outcome {
        let binding = self.bindings.by_handle.get_mut(body)?;
        let ShapeSource::Compound(parts) = &mut binding.source else {
            return Err(Fault::argument("body", format!("body {} is not a BODY_COMPOUND", body.0)));
        };
        if parts.len() == MAX_PARTS {
            return Err(Fault::argument("body", format!("a compound can have at most {MAX_PARTS} parts")));
        }
        // Parts do not depend on each other, so one that is valid alone is valid among the rest.
        PartSource::assemble([&part].into_iter(), binding.scale)?;
        self.bindings.built_parts.entry(body).or_insert(parts.len());
        Rc::make_mut(parts).push(part);
        scene.graph.changes.list_unqueried_actor(binding.node);
        self.world.body_mut(binding.id)?.wake();
        Ok(())
    }

    #[inline]
    pub(in crate::simulate) fn rebuild_compounds(&mut self, scene: &mut Scene) -> Outcome {
        while let Some((body, _)) = self.bindings.built_parts.pop_first() {
            let Some(binding) = self.bindings.by_handle.find(body) else { continue };
            scene.graph.changes.list_unqueried_actor(binding.node);
            let shape = self.bindings.shapes.acquire(&binding.source, binding.scale)?;
            self.body_mut(body)?.set_shape(shape);
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use glam::Quat;

    use super::*;
    use crate::error::Site;
    use crate::scene::{EntityKind, Transform};
    use crate::simulate::{Simulation, Solid};

    #[test]
    fn parts_wait_until_the_body_is_used_and_are_then_assembled_together() {
        let (mut scene, mut simulation, site) = (Scene::default(), Simulation::default(), Site::here("test"));
        let node = scene.add(EntityKind::Pivot, Transform::IDENTITY).unwrap();
        let body =
            simulation.create_body(&mut scene, node, ShapeSource::Compound(Rc::default()), 1.0).unwrap();
        for x in [0.0, 2.0, 4.0] {
            let part = PartSource {
                solid: Solid::Box,
                size: Vec3::ONE,
                position: Vec3::X * x,
                rotation: Quat::IDENTITY,
            };
            simulation.add_part(&mut scene, body, part, site).unwrap();
            assert_eq!(simulation.body(body).unwrap().shape().volume(), 0.0);
        }
        simulation.flush_edits(&mut scene, site);
        assert_eq!(simulation.body(body).unwrap().shape().volume(), 3.0);
    }
}
