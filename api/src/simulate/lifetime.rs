//! Making and freeing bodies, joints, characters, vehicles and ragdolls, where one may replace or own another.

use b3d_physics::{BodyId, CharacterShape, JointDef, JointId, WheelDef, World};

use super::ragdolls::{RagdollBuilder, RagdollPlan};
use super::{PartSource, ShapeSource, Simulation};
use crate::error::{Outcome, Site};
use crate::handle::{Actor, Body, Character, Entity, Joint, Vehicle};
use crate::scene::{AnimatorId, NodeId, Scene};

impl Simulation {
    /// Gives a node a body, in place of any body or character that it has. A mass of 0 is static.
    pub fn create_body(
        &mut self,
        scene: &mut Scene,
        node: NodeId,
        source: ShapeSource,
        mass: f32,
    ) -> Outcome<Body> {
        let body = self.bodies_mut().add(scene, node, source, mass)?;
        if let Some(replaced) = scene[node].actor() {
            self.remove(scene, replaced)?;
        }
        self.bodies_mut().attach(scene, body)?;
        Ok(body)
    }

    /// Adds parts to a compound, whose shape is rebuilt when the world is next changed.
    pub fn add_parts(&mut self, scene: &mut Scene, body: Body, parts: &[PartSource], site: Site) -> Outcome {
        self.flush_moves(scene, site);
        self.bodies_mut().add_parts(scene, body, parts)?;
        parts.iter().try_for_each(|part| self.bodies_mut().check_roundness(scene, body, Some(part), site))
    }

    pub fn remove_part(&mut self, scene: &mut Scene, body: Body, number: u32, site: Site) -> Outcome {
        self.flush_edits(scene, site);
        // They know new parts by their numbers.
        self.proxies.invalidate();
        self.bodies_mut().remove_part(body, number)
    }

    /// Gives a node a character, in place of any body or character that it has.
    pub fn create_character(
        &mut self,
        scene: &mut Scene,
        node: NodeId,
        shape: CharacterShape,
    ) -> Outcome<Character> {
        let character = self.state.characters.add(&mut self.world, scene, node, shape)?;
        if let Some(replaced) = scene[node].actor() {
            self.remove(scene, replaced)?;
        }
        self.state.characters.attach(&mut self.world, scene, character)?;
        Ok(character)
    }

    /// Removes a character, or a body with its joints and its vehicle. The caller must detach it from its node.
    pub fn remove(&mut self, scene: &mut Scene, actor: Actor) -> Outcome {
        match actor {
            Actor::Body(body) => {
                let id = self.state.bodies.id("body", body)?;
                self.state.joints.forget_joints_of(self.world.body(id)?);
                if let Some(vehicle) = self.state.vehicles.of(id) {
                    self.remove_vehicle(scene, vehicle)?;
                }
                self.bodies_mut().remove(body)
            }
            Actor::Character(character) => self.state.characters.remove(&mut self.world, character),
            Actor::Wheel(vehicle, wheel) => {
                self.state.vehicles.forget_entity(vehicle, wheel);
                Ok(())
            }
        }
    }

    /// Removes them oldest first, because the order of a hierarchy is not part of a snapshot.
    pub fn remove_all(&mut self, scene: &mut Scene, mut actors: Vec<Actor>) -> Outcome {
        actors.sort_unstable();
        actors.into_iter().try_for_each(|actor| self.remove(scene, actor))
    }

    /// Joins two bodies as `define` says, at the poses of their entities.
    pub fn create_joint(
        &mut self,
        scene: &mut Scene,
        pair: [Body; 2],
        define: impl Fn(Option<BodyId>, BodyId) -> Outcome<JointDef>,
    ) -> Outcome<Joint> {
        self.require_started()?;
        let mut bodies = self.state.bodies.edit(&mut self.world);
        self.state.joints.add(&mut bodies, scene, pair, define)
    }

    /// Adds the gear or the pulley that `couple` makes.
    pub fn create_coupling(&mut self, couple: impl FnOnce(&mut World) -> Outcome<JointId>) -> Outcome<Joint> {
        let id = couple(&mut self.world)?;
        self.state.joints.register(&mut self.world, id)
    }

    pub fn remove_joint(&mut self, joint: Joint) -> Outcome {
        self.state.joints.remove(&mut self.world, joint)
    }

    pub fn create_vehicle(&mut self, chassis: Body) -> Outcome<Vehicle> {
        let chassis = self.state.bodies.id("chassis", chassis)?;
        self.state.vehicles.add(&mut self.world, chassis)
    }

    /// Adds a wheel where a node is, and returns its number.
    pub fn add_wheel(
        &mut self,
        scene: &mut Scene,
        vehicle: Vehicle,
        node: NodeId,
        def: WheelDef,
    ) -> Outcome<usize> {
        self.state.vehicles.add_wheel(&mut self.world, scene, vehicle, node, def)
    }

    pub fn remove_vehicle(&mut self, scene: &mut Scene, vehicle: Vehicle) -> Outcome {
        self.state.vehicles.remove(&mut self.world, scene, vehicle)
    }

    /// Gives an animated model a limp ragdoll in its present pose, in place of any that it has.
    pub fn create_ragdoll(&mut self, scene: &mut Scene, animator: AnimatorId, mass: f32) -> Outcome {
        self.require_started()?;
        let plan = RagdollPlan::new(scene, animator)?;
        plan.dry_run(scene, mass)?;
        let entity = scene[scene.animation[animator].root()].handle;
        let replaced = self.ragdolls().bodies(self.bodies(), entity);
        let mut builder = RagdollBuilder::new(self, scene, animator, &plan)?;
        let built = builder.build(mass);
        let ragdoll = builder.finish();
        self.free_bodies(scene, replaced)?;
        self.state.ragdolls.insert(entity, ragdoll);
        built.inspect_err(|_| _ = self.free_ragdoll(scene, entity))
    }

    /// The bones stay where they are until a clip moves them.
    pub fn free_ragdoll(&mut self, scene: &mut Scene, entity: Entity) -> Outcome {
        let bodies = self.ragdolls().bodies(self.bodies(), entity);
        self.state.ragdolls.remove(entity)?;
        self.free_bodies(scene, bodies)
    }

    /// Skips any that have been freed already.
    fn free_bodies(&mut self, scene: &mut Scene, bodies: Vec<Body>) -> Outcome {
        for body in bodies {
            let Ok(node) = self.bodies().node(body) else { continue };
            scene.detach_actor(node);
            self.remove(scene, Actor::Body(body))?;
        }
        Ok(())
    }

    /// Removes everything but the settings and the snapshots.
    pub fn clear(&mut self) -> Outcome {
        let mut empty = Self { started: self.started, clock: self.clock.restarted(), ..Self::default() };
        empty.world.set_gravity(self.world.gravity())?;
        empty.world.set_bounce_threshold(self.world.bounce_threshold())?;
        empty.set_threads(self.threads)?;
        *self = Self { snapshots: std::mem::take(&mut self.snapshots), ..empty };
        Ok(())
    }
}
