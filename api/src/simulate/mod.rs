//! The bridge between entities and the physics world: edits in, steps, poses out.
//!
//! Each field of [`SimulationState`] is a part that owns its data. [`Simulation`] has the settings and look-ups in
//! this file, and the operations that involve several parts: `lifetime`, `edits`, `hands`, `terrains`, `step` and `snapshots`.

// Plain data.
mod pose;
mod shapes;
mod user_data;

// The parts.
mod bodies;
mod characters;
mod clock;
mod joints;
mod queries;
mod ragdolls;
mod vehicles;

// Operations on several parts.
mod edits;
mod hands;
mod lifetime;
mod root_motion;
mod snapshots;
mod step;
mod terrains;

use std::borrow::Cow;
use std::collections::BTreeMap;

use b3d_physics::{
    BodyMut, BodyRef, CharacterMut, CharacterRef, JointMut, JointRef, VehicleMut, VehicleRef, World,
};
use glam::Vec3;
use rustc_hash::FxHashMap;

pub(crate) use self::bodies::ForceAndTorque;
use self::bodies::{BodiesMut, BodyBindings, ProxyCache};
use self::characters::CharacterBindings;
pub(crate) use self::clock::{FrameSteps, StepClock};
use self::joints::JointBindings;
pub(crate) use self::queries::SpatialQueries;
use self::ragdolls::Ragdolls;
pub(crate) use self::shapes::{PartShape, PartSource, ShapeSource, Solid, decompose};
use self::snapshots::SimulationSnapshot;
pub(crate) use self::user_data::{entity_of, joint_of};
use self::vehicles::VehicleBindings;
use crate::error::{Fault, Outcome};
use crate::handle::{Actor, Body, Character, Entity, Joint, Snapshot, Vehicle};
use crate::scene::{Blends, Scene};

/// Everything that later steps depend on, apart from the world and the clock. A snapshot holds a clone of it.
#[derive(Clone, Default)]
struct SimulationState {
    bodies: BodyBindings,
    joints: JointBindings,
    characters: CharacterBindings,
    ragdolls: Ragdolls,
    vehicles: VehicleBindings,
    /// The characters that root motion has set walking, each with its model.
    root_driven: BTreeMap<Character, Entity>,
    /// The weld of each hand that has grabbed. It may have been freed since.
    grips: BTreeMap<Body, Joint>,
    /// The welds that are still moving to their grip poses.
    closing_grips: BTreeMap<Joint, hands::ClosingGrip>,
}

pub(crate) struct Simulation {
    /// Whether the program has started physics. Settings can be changed before that.
    pub started: bool,
    pub world: World,
    pub clock: StepClock,
    /// As the program set it, where 0 is one for each core.
    threads: usize,
    state: SimulationState,
    /// A cache that is derived from the world and the state.
    proxies: ProxyCache,
    snapshots: FxHashMap<Snapshot, Box<SimulationSnapshot>>,
}

impl Default for Simulation {
    fn default() -> Self {
        Self {
            started: false,
            world: World::new(),
            clock: StepClock::default(),
            threads: 0,
            state: SimulationState::default(),
            proxies: ProxyCache::default(),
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
    pub fn set_threads(&mut self, threads: usize) -> Result<(), b3d_physics::Error> {
        self.world.set_threads(threads)?;
        self.threads = threads;
        Ok(())
    }

    pub fn require_started(&self) -> Outcome {
        if self.started {
            Ok(())
        } else {
            Err(Fault::new("physics is not running: call b3d_init_physics first"))
        }
    }

    pub fn bodies(&self) -> &BodyBindings {
        &self.state.bodies
    }

    pub fn bodies_mut(&mut self) -> BodiesMut<'_> {
        self.state.bodies.edit(&mut self.world)
    }

    pub fn joints(&self) -> &JointBindings {
        &self.state.joints
    }

    pub fn characters(&self) -> &CharacterBindings {
        &self.state.characters
    }

    pub fn vehicles(&self) -> &VehicleBindings {
        &self.state.vehicles
    }

    pub fn ragdolls(&self) -> &Ragdolls {
        &self.state.ragdolls
    }

    pub fn queries<'a>(&'a mut self, scene: &'a mut Scene, blends: Blends) -> SpatialQueries<'a> {
        let proxies = self.proxies.update(&self.world, &self.state.bodies, scene);
        SpatialQueries { world: &self.world, queries: self.world.with_proxies(proxies), scene, blends }
    }

    /// The world, with every part that has been added to a compound.
    pub fn built_world(&self) -> Cow<'_, World> {
        self.state.bodies.with_new_parts(&self.world)
    }

    pub fn body(&self, body: Body) -> Outcome<BodyRef<'_>> {
        Ok(self.world.body(self.bodies().id("body", body)?)?)
    }

    pub fn body_mut(&mut self, body: Body) -> Outcome<BodyMut<'_>> {
        self.bodies_mut().into_body_mut(body)
    }

    pub fn joint(&self, joint: Joint) -> Outcome<JointRef<'_>> {
        Ok(self.world.joint(self.joints().id("joint", joint)?)?)
    }

    pub fn joint_mut(&mut self, joint: Joint) -> Outcome<JointMut<'_>> {
        Ok(self.world.joint_mut(self.state.joints.id("joint", joint)?)?)
    }

    pub fn character(&self, character: Character) -> Outcome<CharacterRef<'_>> {
        Ok(self.world.character(self.characters().id(character)?)?)
    }

    pub fn character_mut(&mut self, character: Character) -> Outcome<CharacterMut<'_>> {
        Ok(self.world.character_mut(self.state.characters.id(character)?)?)
    }

    pub fn vehicle(&self, vehicle: Vehicle) -> Outcome<VehicleRef<'_>> {
        Ok(self.world.vehicle(self.state.vehicles.id(vehicle)?)?)
    }

    pub fn vehicle_mut(&mut self, vehicle: Vehicle) -> Outcome<VehicleMut<'_>> {
        Ok(self.world.vehicle_mut(self.state.vehicles.id(vehicle)?)?)
    }

    /// A body, the kinematic body of a character, or the chassis of a wheel.
    pub fn actor(&self, actor: Actor) -> Outcome<BodyRef<'_>> {
        match actor {
            Actor::Body(body) => self.body(body),
            Actor::Character(character) => Ok(self.character(character)?.body()),
            Actor::Wheel(vehicle, _) => Ok(self.vehicle(vehicle)?.chassis()),
        }
    }

    /// Teleports a character's feet, and its entity with them.
    pub fn teleport_character(&mut self, scene: &mut Scene, character: Character, feet: Vec3) -> Outcome {
        self.state.characters.teleport(&mut self.world, scene, character, feet)
    }

    /// While it is off, its entity follows its parent.
    pub fn set_character_enabled(
        &mut self,
        scene: &mut Scene,
        character: Character,
        enabled: bool,
    ) -> Outcome {
        self.state.characters.set_enabled(&mut self.world, scene, character, enabled)
    }

    pub fn set_character_up(&mut self, scene: &mut Scene, character: Character, up: Vec3) -> Outcome {
        self.state.characters.set_up(&mut self.world, scene, character, up)
    }

    pub fn set_ragdoll_strength(&mut self, entity: Entity, strength: f32) -> Outcome {
        let mut bodies = self.state.bodies.edit(&mut self.world);
        self.state.ragdolls.set_strength(&mut bodies, &self.state.joints, entity, strength)
    }
}
