//! The bridge between entities and the physics world: edits in, steps, poses out.

mod clock;
mod shapes;

use b3d_physics::{BodyDef, BodyId, BodyMut, BodyRef, World};
use glam::{Quat, Vec3};
use rustc_hash::FxHashMap;

pub(crate) use self::clock::{FrameClock, StepClock};
pub(crate) use self::shapes::Form;
use self::shapes::Shapes;
use crate::error::{Fault, Outcome, Site};
use crate::handle::Body;
use crate::scene::{MotionId, NodeId, Scene};

/// A smaller relative change of scale is rounding in the hierarchy, and does not resize a body.
const SCALE_TOLERANCE: f32 = 1e-5;

/// What ties a body to its entity.
struct Link {
    id: BodyId,
    node: NodeId,
    form: Form,
    /// The world scale that its shape was made for.
    scale: Vec3,
    /// The pose that it was last given, if it follows its entity. `None` if it drives it.
    followed: Option<(Vec3, Quat)>,
}

pub(crate) struct Simulation {
    /// Whether the program has asked for physics. Settings can be made before it has.
    pub started: bool,
    pub world: World,
    pub clock: StepClock,
    /// As the program set it, where 0 is one for each core.
    threads: usize,
    links: FxHashMap<Body, Link>,
    shapes: Shapes,
}

impl Default for Simulation {
    fn default() -> Self {
        let (clock, links, shapes) = Default::default();
        Self { started: false, world: World::new(), clock, threads: 0, links, shapes }
    }
}

impl From<b3d_physics::Error> for Fault {
    fn from(error: b3d_physics::Error) -> Self {
        Self::new(error)
    }
}

impl Simulation {
    /// A simulation with the same settings and no bodies.
    pub fn emptied(&self) -> Outcome<Self> {
        let mut empty = Self { started: self.started, clock: self.clock.restarted(), ..Self::default() };
        empty.world.set_gravity(self.world.gravity())?;
        empty.world.set_bounce_threshold(self.world.bounce_threshold())?;
        empty.set_threads(self.threads)?;
        Ok(empty)
    }

    pub fn set_threads(&mut self, threads: usize) -> Result<(), b3d_physics::Error> {
        self.world.set_threads(threads)?;
        self.threads = threads;
        Ok(())
    }

    pub fn require_started(&self) -> Outcome {
        self.started
            .then_some(())
            .ok_or_else(|| Fault::new("physics is not running: call b3d_init_physics first"))
    }

    fn link(&self, body: Body) -> Outcome<&Link> {
        self.links.get(&body).ok_or_else(|| body.unknown("body"))
    }

    pub fn node(&self, body: Body) -> Outcome<NodeId> {
        Ok(self.link(body)?.node)
    }

    pub fn body(&self, body: Body) -> Outcome<BodyRef<'_>> {
        Ok(self.world.body(self.link(body)?.id)?)
    }

    pub fn body_mut(&mut self, body: Body) -> Outcome<BodyMut<'_>> {
        Ok(self.world.body_mut(self.link(body)?.id)?)
    }

    /// Gives a node a body, in place of any that it has. A mass of 0 is static.
    pub fn create_body(&mut self, scene: &mut Scene, node: NodeId, form: Form, mass: f32) -> Outcome<Body> {
        let placement = scene.placement(node);
        let (position, rotation, scale) = (placement.position(), placement.rotation, placement.scale);
        let drives = mass > 0.0;
        let shape = self.shapes.acquire(&form, scale)?;
        let definition = match drives {
            true => BodyDef::dynamic(shape, mass).user_data(scene.motion_for(node).0.into()),
            false => BodyDef::fixed(shape),
        };
        let added = self.add(definition.position(position.as_dvec3()).rotation(rotation));
        let (body, id) = added.inspect_err(|_| self.shapes.release(&form, scale))?;

        if let Some(replaced) = scene[node].body() {
            self.remove(replaced)?;
        }
        scene.attach_body(node, body, drives);
        self.links.insert(
            body,
            Link { id, node, form, scale, followed: (!drives).then_some((position, rotation)) },
        );
        Ok(body)
    }

    fn add(&mut self, definition: BodyDef) -> Outcome<(Body, BodyId)> {
        let id = self.world.add_body(definition)?;
        let body = Body::next();
        if body.is_err() {
            self.world.remove_body(id)?;
        }
        Ok((body?, id))
    }

    /// Removes a body. Telling its node is left to the caller.
    pub fn remove(&mut self, body: Body) -> Outcome {
        let link = self.links.remove(&body).ok_or_else(|| body.unknown("body"))?;
        self.shapes.release(&link.form, link.scale);
        Ok(self.world.remove_body(link.id)?)
    }

    /// Tells the bodies what has been done to their entities. It comes before any use of the world.
    pub fn take_edits(&mut self, scene: &mut Scene, site: Site) {
        for node in scene.take_displaced() {
            let Some(body) = scene.get(node).and_then(|node| node.body()) else { continue };
            for outcome in [self.reposition(scene, body), self.resize(scene, body)] {
                if let Err(fault) = outcome {
                    let entity = scene[node].handle.0;
                    site.report(Fault::new(format!(
                        "body {} cannot follow entity {entity}: {fault}",
                        body.0
                    )));
                }
            }
        }
    }

    fn reposition(&mut self, scene: &mut Scene, body: Body) -> Outcome {
        let link = self.links.get_mut(&body).ok_or_else(|| body.unknown("body"))?;
        let (placement, teleport) = (scene.placement(link.node), scene.take_teleport(link.node));
        let pose @ (position, rotation) = (placement.position(), placement.rotation);
        let (moved, turned) = match link.followed {
            Some(last) => (last.0 != position, last.1 != rotation),
            None => (teleport.position, teleport.rotation),
        };
        // A body that is only turned keeps the digits of its position that an entity has no room for.
        match (moved, turned) {
            (true, true) => self.world.body_mut(link.id)?.set_pose(position.as_dvec3(), rotation)?,
            (true, false) => self.world.body_mut(link.id)?.set_position(position.as_dvec3())?,
            (false, true) => self.world.body_mut(link.id)?.set_rotation(rotation)?,
            (false, false) => {}
        }
        link.followed = link.followed.and(Some(pose));
        Ok(())
    }

    fn resize(&mut self, scene: &mut Scene, body: Body) -> Outcome {
        let link = self.links.get_mut(&body).ok_or_else(|| body.unknown("body"))?;
        let scale = scene.placement(link.node).scale;
        if (scale - link.scale).abs().cmple(link.scale.abs() * SCALE_TOLERANCE).all() {
            return Ok(());
        }
        let shape = self.shapes.acquire(&link.form, scale)?;
        let resized = self.world.body_mut(link.id).map(|mut body| body.set_shape(shape));
        let unused = if resized.is_ok() { std::mem::replace(&mut link.scale, scale) } else { scale };
        self.shapes.release(&link.form, unused);
        Ok(resized?)
    }

    pub fn step(&mut self, scene: &mut Scene, site: Site) -> Outcome {
        self.take_edits(scene, site);
        self.world.step(1.0 / self.clock.hertz)?;
        self.give_poses(scene);
        Ok(())
    }

    fn give_poses(&self, scene: &mut Scene) {
        let pose = |body: BodyRef<'_>| {
            (MotionId(body.user_data() as u32), body.position().as_vec3(), body.rotation())
        };
        scene.record_step(self.world.moved_bodies().map(pose));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::assets::{Primitive, Primitives};
    use crate::scene::Materials;

    #[test]
    fn copies_with_one_mesh_and_scale_share_a_shape_that_goes_with_the_last_of_them() {
        let (mut scene, mut simulation) = (Scene::default(), Simulation::default());
        let source =
            scene.add_model(Primitives::default().geometry(Primitive::Sphere(4)), Materials::Own).unwrap();
        let nodes = [source, scene.copy(source).unwrap(), scene.copy(source).unwrap()];
        let bodies = nodes.map(|node| {
            let form = Form::Mesh(scene.geometry(node).clone());
            simulation.create_body(&mut scene, node, form, 0.0).unwrap()
        });
        assert_eq!(simulation.shapes.mesh_count(), 1);

        scene.set_scale(source, Vec3::splat(2.0));
        simulation.take_edits(&mut scene, Site::here("test"));
        assert_eq!(simulation.shapes.mesh_count(), 2);

        let counts = bodies.map(|body| simulation.remove(body).map(|()| simulation.shapes.mesh_count()));
        assert_eq!(counts, [Ok(1), Ok(1), Ok(0)]);
    }
}
