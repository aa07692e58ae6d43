//! Compounds, whose parts are added one by one and built into a shape at the next step or change to the world.

use std::borrow::Cow;
use std::rc::Rc;

use b3d_physics::{MAX_PARTS, Shape, World};
use glam::Vec3;

use super::{BodiesMut, BodyBindings};
use crate::error::{Blame, Fault, Outcome};
use crate::handle::Body;
use crate::scene::Scene;
use crate::simulate::shapes::parts_of;
use crate::simulate::{PartSource, ShapeSource};

/// Reading a compound as it will be, which builds nothing that is kept.
impl BodyBindings {
    pub fn parts(&self, body: Body) -> Outcome<&[PartSource]> {
        if let ShapeSource::Compound(parts) = self.source(body)? {
            Ok(parts)
        } else {
            Err(not_a_compound(body))
        }
    }

    /// In the body's space (m).
    pub fn center_of_mass(&self, world: &World, body: Body) -> Outcome<Vec3> {
        let binding = self.by_handle.get(body)?;
        if self.built_parts.contains_key(&body) && binding.center_of_mass.is_none() {
            let (state, parts) = (world.body(binding.id)?, self.parts(body)?);
            let is_solid = |number: u32| !state.part(number).is_ok_and(|settings| settings.sensor);
            let solids = (0..).zip(parts).filter(|&(number, _)| is_solid(number)).map(|(_, part)| part);
            return Ok(PartSource::assemble(solids, binding.scale)?.center_of_mass());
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
    pub(in crate::simulate) fn add_parts(
        &mut self,
        scene: &mut Scene,
        body: Body,
        new: &[PartSource],
    ) -> Outcome {
        let binding = self.bindings.by_handle.get_mut(body)?;
        let parts = parts_mut(&mut binding.source, body)?;
        if parts.len() + new.len() > MAX_PARTS {
            return Err(Fault::argument("body", format!("a compound can have at most {MAX_PARTS} parts")));
        }
        // Parts do not depend on each other, so those that are valid alone are valid among the rest.
        PartSource::assemble(new.iter(), binding.scale)?;
        self.bindings.built_parts.entry(body).or_insert(parts.len());
        Rc::make_mut(parts).extend_from_slice(new);
        scene.graph.changes.list_unqueried_actor(binding.node);
        self.world.body_mut(binding.id)?.wake();
        Ok(())
    }

    /// For a compound that has no new parts.
    pub fn replace_part(&mut self, scene: &mut Scene, body: Body, number: u32, part: PartSource) -> Outcome {
        let binding = self.bindings.by_handle.get_mut(body)?;
        let (parts, mut state) = (parts_mut(&mut binding.source, body)?, self.world.body_mut(binding.id)?);
        let mut placed = parts_of(state.get().shape());
        placed[number as usize] = part.placed(binding.scale).blame("angles")?;
        state.set_shape(Shape::compound(placed).blame("position")?);
        Rc::make_mut(parts)[number as usize] = part;
        scene.graph.changes.list_unqueried_actor(binding.node);
        Ok(())
    }

    /// For a compound that has no new parts.
    pub(in crate::simulate) fn remove_part(&mut self, body: Body, number: u32) -> Outcome {
        let binding = self.bindings.by_handle.get_mut(body)?;
        let parts = parts_mut(&mut binding.source, body)?;
        self.world.body_mut(binding.id)?.remove_part(number)?;
        Rc::make_mut(parts).remove(number as usize);
        Ok(())
    }

    #[inline]
    pub(in crate::simulate) fn rebuild_compounds(&mut self, scene: &mut Scene) -> Outcome {
        while let Some((body, _)) = self.bindings.built_parts.pop_first() {
            let Some(binding) = self.bindings.by_handle.find(body) else { continue };
            scene.graph.changes.list_unqueried_actor(binding.node);
            let shape = self.bindings.shapes.acquire(&binding.source, binding.scale)?;
            self.set_shape(body, shape)?;
        }
        Ok(())
    }
}

fn parts_mut(source: &mut ShapeSource, body: Body) -> Outcome<&mut Rc<Vec<PartSource>>> {
    if let ShapeSource::Compound(parts) = source { Ok(parts) } else { Err(not_a_compound(body)) }
}

fn not_a_compound(body: Body) -> Fault {
    Fault::argument("body", format!("body {} is not a BODY_COMPOUND", body.0))
}

#[cfg(test)]
mod tests {
    use glam::Quat;

    use super::*;
    use crate::error::Site;
    use crate::scene::{EntityKind, Transform};
    use crate::simulate::{PartShape, Simulation, Solid};

    #[test]
    fn parts_wait_until_the_body_is_used_and_are_then_assembled_together() {
        let (mut scene, mut simulation, site) = (Scene::default(), Simulation::default(), Site::here("test"));
        let node = scene.add(EntityKind::Pivot, Transform::IDENTITY).unwrap();
        let body =
            simulation.create_body(&mut scene, node, ShapeSource::Compound(Rc::default()), 1.0).unwrap();
        for x in [0.0, 2.0, 4.0] {
            let part = PartSource {
                shape: PartShape::Solid(Solid::Box, Vec3::ONE),
                position: Vec3::X * x,
                rotation: Quat::IDENTITY,
            };
            simulation.add_parts(&mut scene, body, &[part], site).unwrap();
            assert_eq!(simulation.body(body).unwrap().shape().volume(), 0.0);
        }
        simulation.flush_edits(&mut scene, site);
        assert_eq!(simulation.body(body).unwrap().shape().volume(), 3.0);
    }
}
