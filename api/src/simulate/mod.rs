//! The bridge between entities and the physics world: edits in, steps, poses out.

mod characters;
mod clock;
mod compounds;
mod joints;
mod journeys;
mod link;
mod links;
mod loads;
mod queries;
mod ragdolls;
mod shapes;
mod snapshots;

use std::collections::{BTreeMap, BTreeSet};

use b3d_physics::{BodyDef, BodyId, BodyMut, BodyRef, JointId, MAX_COORDINATE, World};
use rustc_hash::FxHashMap;

use self::characters::Walker;
pub(crate) use self::clock::{FrameClock, Span, StepClock};
pub(crate) use self::joints::joint_of;
use self::journeys::Journeys;
pub(crate) use self::link::entity_of;
use self::link::{Link, Pace, motion_of};
use self::links::Links;
pub(crate) use self::loads::Load;
use self::loads::Loads;
use self::ragdolls::Ragdolls;
use self::shapes::Shapes;
pub(crate) use self::shapes::{Form, Part, Solid};
use self::snapshots::Saved;
use crate::error::{Fault, Outcome, Site};
use crate::handle::{Actor, Body, Character, Joint, Snapshot};
use crate::scene::{NodeId, Scene};

pub(crate) struct Simulation {
    /// Whether the program has asked for physics. Settings can be made before it has.
    pub started: bool,
    pub world: World,
    pub clock: StepClock,
    /// As the program set it, where 0 is one for each core.
    threads: usize,
    links: Links,
    joints: FxHashMap<Joint, JointId>,
    walkers: BTreeMap<Character, Walker>,
    shapes: Shapes,
    /// Compounds that have parts which their shapes lack.
    unassembled: BTreeSet<Body>,
    journeys: Journeys,
    loads: Loads,
    ragdolls: Ragdolls,
    snapshots: FxHashMap<Snapshot, Box<Saved>>,
}

impl Default for Simulation {
    fn default() -> Self {
        let (clock, links, joints, walkers, shapes, unassembled, journeys, loads) = Default::default();
        Self {
            started: false,
            world: World::new(),
            clock,
            threads: 0,
            links,
            joints,
            walkers,
            shapes,
            unassembled,
            journeys,
            loads,
            ragdolls: Ragdolls::default(),
            snapshots: FxHashMap::default(),
        }
    }
}

impl From<b3d_physics::Error> for Fault {
    fn from(error: b3d_physics::Error) -> Self {
        Self::new(error)
    }
}

impl Simulation {
    /// Removes all but the settings and the snapshots.
    pub fn clear(&mut self) -> Outcome {
        let mut empty = Self { started: self.started, clock: self.clock.restarted(), ..Self::default() };
        empty.world.set_gravity(self.world.gravity())?;
        empty.world.set_bounce_threshold(self.world.bounce_threshold())?;
        empty.set_threads(self.threads)?;
        *self = Self { snapshots: std::mem::take(&mut self.snapshots), ..empty };
        Ok(())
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

    fn link_mut(&mut self, body: Body) -> Outcome<&mut Link> {
        self.links.get_mut(&body).ok_or_else(|| body.unknown("body"))
    }

    pub fn node(&self, body: Body) -> Outcome<NodeId> {
        Ok(self.link(body)?.node)
    }

    pub fn body(&self, body: Body) -> Outcome<BodyRef<'_>> {
        Ok(self.world.body(self.link(body)?.id)?)
    }

    pub fn body_mut(&mut self, body: Body) -> Outcome<BodyMut<'_>> {
        let id = self.link(body)?.id;
        self.journeys.revise(id);
        Ok(self.world.body_mut(id)?)
    }

    /// The program's own tag.
    pub fn material(&mut self, body: Body) -> Outcome<&mut i32> {
        Ok(&mut self.link_mut(body)?.material)
    }

    /// Gives a node a body, in place of any body or character that it has. A mass of 0 is static.
    pub fn create_body(&mut self, scene: &mut Scene, node: NodeId, form: Form, mass: f32) -> Outcome<Body> {
        let placement = scene.placement(node);
        let (position, rotation, scale) = (placement.position(), placement.rotation, placement.scale);
        let shape = self.shapes.acquire(&form, scale)?;
        let definition = if mass > 0.0 { BodyDef::dynamic(shape, mass) } else { BodyDef::fixed(shape) };
        let added = self.world.add_body(definition.position(position.as_dvec3()).rotation(rotation));
        let added = added.map_err(Fault::from).and_then(|id| Ok((self.name(id, Body::next())?, id)));
        let (body, id) = added.inspect_err(|_| self.shapes.release(&form, scale))?;

        if let Some(replaced) = scene[node].actor() {
            self.remove(replaced)?;
        }
        self.links.insert(body, Link::new(id, node, form, scale));
        self.retie(scene, body)?;
        Ok(body)
    }

    /// Passes on the handle of a body that has just been added or, if there is none to be had, takes the body back.
    fn name<T>(&mut self, id: BodyId, handle: Outcome<T>) -> Outcome<T> {
        handle.inspect_err(|_| _ = self.world.remove_body(id))
    }

    /// The body by which the world knows a body or a character.
    pub fn actor(&self, actor: Actor) -> Outcome<BodyRef<'_>> {
        match actor {
            Actor::Body(body) => self.body(body),
            Actor::Character(character) => Ok(self.character(character)?.body()),
        }
    }

    /// Removes a character, or a body with its joints. Telling its node is left to the caller.
    pub fn remove(&mut self, actor: Actor) -> Outcome {
        match actor {
            Actor::Body(body) => self.remove_body(body),
            Actor::Character(character) => self.remove_character(character),
        }
    }

    /// Removes several, oldest first: the order of a hierarchy is not part of a snapshot.
    pub fn remove_all(&mut self, mut actors: Vec<Actor>) -> Outcome {
        actors.sort_unstable();
        actors.into_iter().try_for_each(|actor| self.remove(actor))
    }

    fn remove_body(&mut self, body: Body) -> Outcome {
        let link = self.links.remove(&body).ok_or_else(|| body.unknown("body"))?;
        for joint in self.world.body(link.id)?.joints() {
            self.joints.remove(&joint_of(joint));
        }
        self.shapes.release(&link.form, link.scale);
        self.journeys.cancel(link.id);
        self.loads.cancel(link.id);
        Ok(self.world.remove_body(link.id)?)
    }

    /// Tells the bodies what has been done to their entities. It comes before any use of the world.
    pub fn take_edits(&mut self, scene: &mut Scene, site: Site) {
        if let Err(fault) = self.assemble_compounds() {
            site.report(fault);
        }
        self.follow_displaced(scene, Pace::Frame, site);
    }

    /// Applies a force and a torque for the next frame or manual step.
    pub fn load(&mut self, body: Body, load: Load) -> Outcome {
        let id = self.link(body)?.id;
        self.loads.add(&mut self.world, id, load)
    }

    /// Runs the steps of a frame, and shares out among them what the program has asked of it.
    pub fn run(&mut self, scene: &mut Scene, span: Span, site: Site) -> Outcome {
        self.take_edits(scene, site);
        self.aim_ragdolls(scene);
        for step in 0..span.steps {
            self.drive_ragdolls(scene, span.progress(step))?;
            self.journeys.steer(&mut self.world, span.progress(step))?;
            self.loads.apply(&mut self.world, span.share(step))?;
            self.world.step(1.0 / self.clock.hertz)?;
            self.give_poses(scene)?;
            self.report_isolated(site);
            self.follow_displaced(scene, Pace::Step, site);
        }
        self.journeys.end_frame();
        self.loads.end_frame(span.share(span.steps));
        Ok(())
    }

    fn report_isolated(&mut self, site: Site) {
        for id in self.world.take_isolated().collect::<Vec<_>>() {
            let Ok(body) = self.world.body(id) else { continue };
            let (entity, position) = (entity_of(body.user_data()).0, body.position().as_vec3());
            site.report(Fault::new(format!(
                "the body of entity {entity} has been isolated at {position}: it was leaving the range of \
                 ±{MAX_COORDINATE} m, or its motion was no longer finite. Move it, and enable it again"
            )));
        }
    }

    fn give_poses(&mut self, scene: &mut Scene) -> Outcome {
        let characters = self.character_poses(scene)?;
        let pose =
            |body: BodyRef<'_>| (motion_of(body.user_data()), body.position().as_vec3(), body.rotation());
        scene.record_step(
            self.world.moved_bodies().filter(|body| !body.is_character()).map(pose).chain(characters),
        );
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use glam::Vec3;

    use super::*;
    use crate::assets::{Primitive, Primitives};
    use crate::scene::Materials;

    #[test]
    fn copies_with_one_mesh_and_scale_share_a_shape_that_goes_with_the_last_of_them() {
        let (mut scene, mut simulation) = (Scene::default(), Simulation::default());
        let source =
            scene.add_model(Primitives::default().geometry(Primitive::Sphere(4)), Materials::Own).unwrap();
        for form in [Form::Mesh, Form::Hull] {
            let nodes = [(); 3].map(|()| scene.copy(source).unwrap());
            let bodies = nodes.map(|node| {
                let form = form(scene.geometry(node).clone());
                simulation.create_body(&mut scene, node, form, 1.0).unwrap()
            });
            assert_eq!(simulation.shapes.shared_count(), 1);

            scene.set_scale(nodes[0], Vec3::splat(2.0));
            simulation.take_edits(&mut scene, Site::here("test"));
            assert_eq!(simulation.shapes.shared_count(), 2);

            let counts =
                bodies.map(|body| simulation.remove_body(body).map(|()| simulation.shapes.shared_count()));
            assert_eq!(counts, [Ok(1), Ok(1), Ok(0)]);
        }
    }
}
