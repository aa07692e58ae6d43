//! The bodies that the program has made: their handles, their shapes, and their pending moves and forces.

mod binding;
mod carriers;
mod climbing;
mod compounds;
mod deformation;
mod forces;
mod kinematic;
mod moving_target;
mod part_settings;
mod proxies;
mod roundness;
mod sync;
mod targets;

use std::collections::BTreeMap;

use b3d_physics::{BodyDef, BodyId, BodyMut, BodyRef, World};
use glam::Vec3;

use self::binding::{BindingMap, BodyBinding};
pub(crate) use self::forces::ForceAndTorque;
use self::forces::FrameForces;
pub(super) use self::kinematic::{KinematicMoves, MoveTiming};
pub(super) use self::proxies::ProxyCache;
use self::targets::Drives;
use super::shapes::{ShapeSource, SharedShapes};
use crate::error::{Blame, Fault, Outcome};
use crate::handle::Body;
use crate::scene::{NodeId, Scene};

#[derive(Clone, Default)]
pub(crate) struct BodyBindings {
    by_handle: BindingMap,
    shapes: SharedShapes,
    /// For each compound that has new parts, how many of its parts are in its shape.
    built_parts: BTreeMap<Body, usize>,
    moves: KinematicMoves,
    forces: FrameForces,
    drives: Drives,
}

impl BodyBindings {
    pub(super) fn edit<'a>(&'a mut self, world: &'a mut World) -> BodiesMut<'a> {
        BodiesMut { bindings: self, world }
    }

    pub fn contains(&self, body: Body) -> bool {
        self.by_handle.contains(body)
    }

    /// The world's id for a body that was passed as `argument`.
    #[inline]
    pub fn id(&self, argument: &'static str, body: Body) -> Outcome<BodyId> {
        self.by_handle.find(body).map(|binding| binding.id).ok_or_else(|| body.unknown(argument))
    }

    pub fn node(&self, body: Body) -> Outcome<NodeId> {
        Ok(self.by_handle.get(body)?.node)
    }

    pub fn source(&self, body: Body) -> Outcome<&ShapeSource> {
        Ok(&self.by_handle.get(body)?.source)
    }

    /// The world scale that a body's shape was made for.
    pub(super) fn scale(&self, body: Body) -> Outcome<Vec3> {
        Ok(self.by_handle.get(body)?.scale)
    }

    /// The program's own tag.
    pub fn material(&self, body: Body) -> Outcome<i32> {
        Ok(self.by_handle.get(body)?.material)
    }

    pub(super) fn kinematic_moves(&self) -> &KinematicMoves {
        &self.moves
    }

    /// In no particular order.
    pub(super) fn nodes(&self) -> impl Iterator<Item = NodeId> {
        self.by_handle.nodes()
    }

    /// The nodes of the bodies that `other` does not have.
    pub(super) fn nodes_missing_from(&self, other: &Self) -> impl Iterator<Item = NodeId> {
        self.by_handle.nodes_missing_from(&other.by_handle)
    }

    /// Ends a frame that covers `fraction` of a step that has yet to run.
    pub(super) fn end_frame(&mut self, fraction: f32) {
        self.moves.end_frame();
        self.forces.end_frame(fraction);
    }
}

/// The context for changing bodies, which keeps the bindings and the world consistent.
pub(crate) struct BodiesMut<'a> {
    bindings: &'a mut BodyBindings,
    pub(super) world: &'a mut World,
}

impl<'a> BodiesMut<'a> {
    pub(super) fn bindings(&self) -> &BodyBindings {
        self.bindings
    }

    #[inline]
    pub(super) fn body(&self, body: Body) -> Outcome<BodyRef<'_>> {
        Ok(self.world.body(self.bindings.id("body", body)?)?)
    }

    pub(super) fn body_mut(&mut self, body: Body) -> Outcome<BodyMut<'_>> {
        self.bindings.edit(self.world).into_body_mut(body)
    }

    #[inline]
    pub(super) fn into_body_mut(self, body: Body) -> Outcome<BodyMut<'a>> {
        let id = self.bindings.id("body", body)?;
        Ok(self.world.body_mut(id)?)
    }

    /// Makes a body at a node's pose, which must then be [attached](Self::attach). A mass of 0 is static.
    pub(super) fn add(
        &mut self,
        scene: &mut Scene,
        node: NodeId,
        source: ShapeSource,
        mass: f32,
    ) -> Outcome<Body> {
        let transform = scene.world_transform(node);
        let shape = self.bindings.shapes.acquire(&source, transform.scale)?;
        let definition = if mass > 0.0 { BodyDef::dynamic(shape, mass) } else { BodyDef::fixed(shape) };
        let definition = definition.position(transform.position().as_dvec3()).rotation(transform.rotation);
        let added = self.world.add_body(definition).map_err(Fault::from).and_then(|id| {
            let body = Body::next().inspect_err(|_| _ = self.world.remove_body(id))?;
            Ok((body, id))
        });
        let (body, id) = added.inspect_err(|_| self.bindings.shapes.release(&source, transform.scale))?;
        self.bindings.by_handle.insert(body, BodyBinding::new(id, node, source, transform.scale));
        Ok(body)
    }

    pub(super) fn remove(&mut self, body: Body) -> Outcome {
        let binding = self.bindings.by_handle.remove(body)?;
        self.bindings.shapes.release(&binding.source, binding.scale);
        self.bindings.built_parts.remove(&body);
        self.bindings.moves.cancel(binding.id);
        self.bindings.forces.cancel(binding.id);
        self.bindings.drives.remove(binding.id);
        Ok(self.world.remove_body(binding.id)?)
    }

    pub fn set_material(&mut self, body: Body, tag: i32) -> Outcome {
        self.bindings.by_handle.get_mut(body)?.material = tag;
        Ok(())
    }

    pub fn set_center_of_mass(&mut self, body: Body, center: Vec3) -> Outcome {
        self.body_mut(body)?.set_local_center_of_mass(Some(center)).blame("x, y, z")?;
        let binding = self.bindings.by_handle.get_mut(body)?;
        binding.center_of_mass = Some((center, binding.scale));
        Ok(())
    }

    /// Applies a force and a torque for the next frame or manual step.
    pub fn apply_force(&mut self, body: Body, force: ForceAndTorque) -> Outcome {
        let id = self.bindings.id("body", body)?;
        self.bindings.forces.add(self.world, id, force)
    }

    /// Puts a body's island to sleep, and drops the forces that would wake it.
    pub fn sleep(&mut self, body: Body) -> Outcome {
        self.body_mut(body)?.sleep().blame("body")?;
        self.bindings.forces.cancel_asleep(self.world);
        Ok(())
    }

    /// Sets the targets and the forces for a step. It ends at the fraction `progress` of a frame that lasts `seconds`, and
    /// `fraction_in_frame` of it lies within the frame.
    pub(super) fn begin_step(&mut self, progress: f64, seconds: f32, fraction_in_frame: f32) -> Outcome {
        self.bindings.moves.apply(self.world, progress)?;
        self.bindings.drives.apply(self.world, (1.0 - progress) as f32 * seconds)?;
        Ok(self.bindings.forces.apply(self.world, fraction_in_frame)?)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::assets::{Primitive, Primitives};
    use crate::error::Site;
    use crate::scene::MaterialSharing;
    use crate::simulate::Simulation;

    #[test]
    fn copies_with_one_mesh_and_scale_share_a_shape_that_goes_with_the_last_of_them() {
        let (mut scene, mut simulation) = (Scene::default(), Simulation::default());
        let sphere = Primitives::default().geometry(Primitive::Sphere(4));
        let original = scene.models.add(&mut scene.graph, sphere, MaterialSharing::Own).unwrap();
        for source in [ShapeSource::Mesh, ShapeSource::Hull] {
            let nodes = [(); 3].map(|()| scene.copy(original).unwrap());
            let bodies = nodes.map(|node| {
                let source = source(scene.models.geometry(&scene[node]).clone());
                simulation.create_body(&mut scene, node, source, 1.0).unwrap()
            });
            assert_eq!(simulation.bodies().shapes.shared_count(), 1);

            scene.set_scale(nodes[0], Vec3::splat(2.0));
            simulation.flush_edits(&mut scene, Site::here("test"));
            assert_eq!(simulation.bodies().shapes.shared_count(), 2);

            let counts = bodies.map(|body| {
                simulation.bodies_mut().remove(body).map(|()| simulation.bodies().shapes.shared_count())
            });
            assert_eq!(counts, [Ok(1), Ok(1), Ok(0)]);
        }
    }
}
