//! The store of all vehicles, and their stage of a step.

use glam::Vec3A;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::Vehicle;
use super::ground::Surroundings;
use crate::base::aabb::Aabb;
use crate::base::arena::{Arena, IndexSet, set_bits};
use crate::base::error::{Error, Result};
use crate::base::parallel::PerThread;
use crate::base::portable::MinMax;
use crate::base::step::StepContext;
use crate::bodies::Bodies;
use crate::constraint_graph::ConstraintGraph;
use crate::contacts::BroadPhase;
use crate::stores::Stores;

/// A vehicle costs about this many items, as [`Workers::threads_for`](crate::base::parallel::Workers::threads_for) counts them.
const VEHICLE_COST: usize = 8;

/// Identifies a vehicle of one [`World`](crate::World). Once it or its chassis is removed, its id is refused.
///
/// Ids sort in the order in which the vehicles were added. See [Ids](crate#ids).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct VehicleId {
    serial: u64,
    index: u32,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Vehicles {
    pub all: Arena<Vehicle>,
    by_chassis: FxHashMap<u32, u32>,
    pub created: u64,
    /// The diagonal of the AABB of the wheels, for the largest vehicle that has slept (m).
    pub max_reach: f32,
}

/// Working memory.
#[derive(Default)]
pub(crate) struct VehicleScratch {
    awake: IndexSet,
    threads: PerThread<Outcomes>,
    relinked: Vec<u32>,
    /// The bodies that wheels have come onto, and the chassis whose wheels something has come under. The caller wakes them.
    pub reached: Vec<u32>,
}

#[derive(Default)]
struct Outcomes {
    /// The vehicles that are on other bodies than before, or on any that are asleep.
    relinked: Vec<u32>,
    /// The chassis that must stay awake.
    active: Vec<u32>,
}

impl Vehicles {
    pub fn insert(&mut self, chassis: u32, graph: &mut ConstraintGraph) -> Result<u32> {
        if !graph.chassis.insert(chassis) {
            return Err(Error::AlreadyAVehicle);
        }
        graph.changed = true;
        self.created += 1;
        let index = self.all.insert(Vehicle::new(chassis, self.created));
        self.by_chassis.insert(chassis, index);
        Ok(index)
    }

    /// For vehicles that were put straight into [`Self::all`].
    pub fn register_all(&mut self, graph: &mut ConstraintGraph) -> Result<()> {
        for (index, slot) in (0..).zip(self.all.slots_mut()) {
            let Some(vehicle) = slot else { continue };
            if !graph.chassis.insert(vehicle.chassis) {
                return Err(Error::AlreadyAVehicle);
            }
            self.by_chassis.insert(vehicle.chassis, index);
            vehicle.relink(graph);
        }
        Ok(())
    }

    pub fn remove(&mut self, index: u32, graph: &mut ConstraintGraph) {
        let Vehicle { chassis, grounds, .. } = self.all.remove(index);
        grounds.into_iter().for_each(|ground| graph.wheels.set([chassis, ground], false));
        graph.chassis.remove(chassis);
        graph.changed = true;
        self.by_chassis.remove(&chassis);
    }

    /// For a body that is being removed: its vehicle goes too, and the wheels on it lose their ground.
    pub fn remove_body(&mut self, body: u32, graph: &mut ConstraintGraph) {
        if let Some(index) = self.index_of(body) {
            self.remove(index, graph);
        }
        for chassis in graph.wheels.on(body).collect::<SmallVec<[u32; 8]>>() {
            let vehicle = &mut self.all[self.by_chassis[&chassis]];
            for wheel in &mut vehicle.wheels {
                wheel.ground.take_if(|ground| ground.body == body || ground.support == Some(body));
            }
            vehicle.relink(graph);
        }
    }

    pub fn id(&self, index: u32) -> VehicleId {
        VehicleId { serial: self.all[index].serial, index }
    }

    /// The index of a vehicle that still exists.
    pub fn find(&self, id: VehicleId) -> Result<u32> {
        self.all
            .get(id.index)
            .filter(|vehicle| vehicle.serial == id.serial)
            .map(|_| id.index)
            .ok_or(Error::UnknownVehicle)
    }

    #[inline]
    pub fn index_of(&self, chassis: u32) -> Option<u32> {
        self.by_chassis.get(&chassis).copied()
    }

    #[inline]
    pub fn of_mut(&mut self, chassis: u32) -> Option<&mut Vehicle> {
        self.index_of(chassis).map(|index| &mut self.all[index])
    }

    /// Each chassis that is in a set of bodies, in ascending order, with the index of its vehicle.
    pub fn among<'a>(
        &'a self,
        set: &'a IndexSet,
        graph: &'a ConstraintGraph,
    ) -> impl Iterator<Item = (u32, u32)> {
        graph.chassis.common(set).map(|chassis| (chassis, self.by_chassis[&chassis]))
    }

    /// Stops the vehicle of a body that is falling asleep, if it has one.
    #[inline]
    pub fn sleep(&mut self, chassis: u32, bodies: &Bodies) {
        if let Some(index) = self.index_of(chassis) {
            let vehicle = &mut self.all[index];
            vehicle.stop();
            self.max_reach = self.max_reach.fmax(vehicle.wheel_aabb(&bodies.all[chassis]).size().length());
        }
    }

    /// The chassis whose wheels are near a region of the world, if they are asleep.
    pub fn asleep_in<'a>(
        &'a self,
        region: &'a Aabb,
        bodies: &'a Bodies,
        broad_phase: &'a BroadPhase,
    ) -> SmallVec<[u32; 8]> {
        if self.max_reach == 0.0 {
            return SmallVec::new();
        }
        let is_near = |&chassis: &u32| {
            !bodies.awake.contains(chassis)
                && self
                    .index_of(chassis)
                    .is_some_and(|index| self.all[index].wheel_aabb(&bodies.all[chassis]).intersects(region))
        };
        let mut found: SmallVec<[u32; 8]> =
            broad_phase.query(&region.loosened(self.max_reach)).filter(is_near).collect();
        found.sort_unstable();
        found
    }

    /// For a body that is not simulated now: its wheels leave the ground.
    pub fn lift_wheels(&mut self, chassis: u32, graph: &mut ConstraintGraph) {
        if let Some(vehicle) = self.of_mut(chassis) {
            vehicle.wheels.iter_mut().for_each(|wheel| (wheel.ground, wheel.force) = (None, Vec3A::ZERO));
            vehicle.is_placed = true;
            vehicle.relink(graph);
        }
    }
}

impl Vehicle {
    /// Makes its links those of its wheels' ground.
    pub fn relink(&mut self, graph: &mut ConstraintGraph) {
        let new = self.bodies_under();
        self.grounds.iter().for_each(|&ground| graph.wheels.set([self.chassis, ground], false));
        new.iter().for_each(|&ground| graph.wheels.set([self.chassis, ground], true));
        self.grounds = new;
        graph.changed = true;
    }
}

/// Casts the wheels of the vehicles among some bodies, for a collision step. The next step wakes what they come onto.
pub(crate) fn find_ground_again(
    Stores { bodies, broad_phase, contacts, graph, vehicles, .. }: &mut Stores,
    among: impl Iterator<Item = u32>,
    step: &StepContext,
) {
    for chassis in among {
        if let Some(vehicle) = vehicles.of_mut(chassis) {
            vehicle.find_ground(Surroundings { bodies, broad_phase, contacts, graph }, step);
            if vehicle.bodies_under() != vehicle.grounds {
                vehicle.relink(graph);
            }
        }
    }
}

impl VehicleScratch {
    /// Attends to the vehicles that are asleep. One that a program has put to sleep finds its ground, so that a change in that wakes it.
    /// One whose wheels a kinematic body has moved into is [`reached`](Self::reached).
    pub fn update_sleeping(
        &mut self,
        Stores { bodies, broad_phase, contacts, graph, vehicles, .. }: &mut Stores,
        step: &StepContext,
    ) {
        if vehicles.max_reach == 0.0 {
            return;
        }
        for (chassis, index) in Vec::from_iter(vehicles.among(&bodies.put_to_sleep, graph)) {
            let vehicle = &mut vehicles.all[index];
            if vehicle.is_placed && !bodies.awake.contains(chassis) {
                vehicle.tune(&bodies.all[chassis], step.gravity);
                vehicle.find_ground(Surroundings { bodies, broad_phase, contacts, graph }, step);
                vehicle.relink(graph);
                vehicles.sleep(chassis, bodies);
                let is_moving = |&ground: &u32| bodies.awake.contains(ground);
                self.reached.extend(vehicles.all[index].grounds.iter().any(is_moving).then_some(chassis));
            }
        }
        for index in bodies.kinematic.common(&bodies.awake) {
            let body = &bodies.all[index];
            if !body.sensor && body.character.is_none() {
                let near =
                    vehicles.asleep_in(&body.aabb(0.0).swept(body.velocity * step.dt), bodies, broad_phase);
                self.reached.extend(near.into_iter().filter(|&chassis| bodies.passes_filter(chassis, index)));
            }
        }
    }

    /// Prepares the awake vehicles for a step, in parallel.
    pub fn update(
        &mut self,
        Stores { bodies, broad_phase, contacts, graph, vehicles, .. }: &mut Stores,
        step: &StepContext,
    ) {
        let Self { awake, threads, relinked, reached } = self;
        awake.clear();
        for (chassis, index) in vehicles.among(&bodies.awake, graph) {
            awake.set(index, !bodies.kinematic.contains(chassis));
        }
        if awake.len() == 0 {
            return;
        }
        let world = Surroundings { bodies, broad_phase, contacts, graph };
        let no_side_data = &mut vec![(); vehicles.all.index_bound()];
        step.workers.visit(
            &mut vehicles.all,
            no_side_data,
            (awake, awake.len() * VEHICLE_COST),
            threads,
            |outcomes, chunk| {
                for slot in set_bits(chunk.members) {
                    // The next ones are most often awake too.
                    let ahead =
                        |count: u32| chunk.slots.get((slot + count) as usize).and_then(Option::as_ref);
                    ahead(2).inspect(|vehicle| vehicle.prefetch_wheels(world.bodies));
                    ahead(1).inspect(|vehicle| vehicle.prefetch_ground(world.bodies));
                    let vehicle = chunk.slots[slot as usize].as_mut().expect("a live index");
                    if vehicle.prepare(world, step) {
                        outcomes.active.push(vehicle.chassis);
                    }
                    let is_asleep = |&ground: &u32| {
                        world.bodies.all[ground].is_dynamic() && !world.bodies.awake.contains(ground)
                    };
                    if vehicle.bodies_under() != vehicle.grounds || vehicle.grounds.iter().any(is_asleep) {
                        outcomes.relinked.push(chunk.first + slot);
                    }
                }
            },
        );
        for outcomes in threads.iter_mut() {
            relinked.append(&mut outcomes.relinked);
            for chassis in outcomes.active.drain(..) {
                bodies.all[chassis].rest_time = 0.0;
                bodies.jitter.forget(chassis);
            }
        }
        relinked.sort_unstable();
        for index in relinked.drain(..) {
            vehicles.all[index].relink(graph);
            reached.extend(&vehicles.all[index].grounds);
        }
    }
}
