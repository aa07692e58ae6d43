//! The bridge between entities and the physics world: edits in, steps, poses out.

mod bodies;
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
mod targets;

use std::collections::{BTreeMap, BTreeSet};

use b3d_physics::{BodyRef, JointId, MAX_COORDINATE, World};
use rustc_hash::FxHashMap;

use self::characters::Walker;
pub(crate) use self::clock::{Span, StepClock};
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
use crate::scene::Scene;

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

    /// Tells the bodies what has been done to their entities. It comes before any use of the world.
    pub fn take_edits(&mut self, scene: &mut Scene, site: Site) {
        if let Err(fault) = self.assemble_compounds() {
            site.report(fault);
        }
        self.follow_displaced(scene, Pace::Frame, site);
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
