//! The vehicles that the program has made, and the entities of their wheels.

use std::rc::Rc;

use b3d_physics::{BodyId, VehicleId, VehicleRef, WheelDef, World};
use glam::{Quat, Vec3};
use rustc_hash::FxHashMap;

use crate::error::{Fault, Outcome};
use crate::handle::{Actor, Entity, Vehicle};
use crate::scene::{BodyPoseId, NodeId, Scene, SyncMode};

/// The maps are copied on write, so snapshots mostly share them.
#[derive(Clone, Default)]
pub(crate) struct VehicleBindings {
    by_handle: Rc<FxHashMap<Vehicle, VehicleBinding>>,
    by_chassis: Rc<FxHashMap<BodyId, Vehicle>>,
}

#[derive(Clone)]
struct VehicleBinding {
    id: VehicleId,
    /// `None` for a wheel whose entity has been freed, or has been given a body.
    wheels: Vec<Option<WheelBinding>>,
}

#[derive(Clone, Copy)]
struct WheelBinding {
    node: NodeId,
    /// The entity's in the chassis' space, when it was added.
    rotation: Quat,
}

impl VehicleBindings {
    pub fn id(&self, vehicle: Vehicle) -> Outcome<VehicleId> {
        self.get(vehicle).map(|binding| binding.id)
    }

    /// The one that has a chassis.
    pub fn of(&self, chassis: BodyId) -> Option<Vehicle> {
        self.by_chassis.get(&chassis).copied()
    }

    /// The entity of a wheel, which may be null.
    pub fn entity(&self, scene: &Scene, vehicle: Vehicle, wheel: usize) -> Outcome<Entity> {
        let wheel = self.get(vehicle)?.wheels.get(wheel).copied().flatten();
        Ok(wheel.map_or(Entity::NULL, |wheel| scene[wheel.node].handle))
    }

    pub(super) fn add(&mut self, world: &mut World, chassis: BodyId) -> Outcome<Vehicle> {
        let vehicle = Vehicle::next()?;
        let id = world.add_vehicle(chassis).map_err(|error| Fault::argument("chassis", error))?;
        Rc::make_mut(&mut self.by_handle).insert(vehicle, VehicleBinding { id, wheels: Vec::new() });
        Rc::make_mut(&mut self.by_chassis).insert(chassis, vehicle);
        Ok(vehicle)
    }

    /// Its wheels' entities stay where they are.
    pub(super) fn remove(&mut self, world: &mut World, scene: &mut Scene, vehicle: Vehicle) -> Outcome {
        let VehicleBinding { id, wheels } = self.get(vehicle)?.clone();
        for (number, wheel) in (0..).zip(wheels).filter_map(|(number, wheel)| Some((number, wheel?))) {
            // It may have been freed with the chassis.
            if scene
                .graph
                .get(wheel.node)
                .is_some_and(|node| node.actor() == Some(Actor::Wheel(vehicle, number)))
            {
                scene.detach_actor(wheel.node);
            }
        }
        Rc::make_mut(&mut self.by_handle).remove(&vehicle);
        Rc::make_mut(&mut self.by_chassis).remove(&world.vehicle(id)?.chassis().id());
        Ok(world.remove_vehicle(id)?)
    }

    /// Adds a wheel where a node is. The position in `def` is ignored.
    pub(super) fn add_wheel(
        &mut self,
        world: &mut World,
        scene: &mut Scene,
        vehicle: Vehicle,
        node: NodeId,
        mut def: WheelDef,
    ) -> Outcome<usize> {
        let id = self.id(vehicle)?;
        if scene[node].actor().is_some() {
            let reason =
                format!("entity {} has a body or a character, or is a wheel already", scene[node].handle.0);
            return Err(Fault::argument("wheel", reason));
        }
        let (entity, chassis) = (scene.world_transform(node), world.vehicle(id)?.chassis());
        let to_chassis = chassis.rotation().conjugate();
        def.position = to_chassis * (entity.position().as_dvec3() - chassis.position()).as_vec3();
        let number = world.vehicle_mut(id)?.add_wheel(def)?;
        let binding =
            Rc::make_mut(&mut self.by_handle).get_mut(&vehicle).ok_or_else(|| vehicle.unknown("vehicle"))?;
        binding.wheels.push(Some(WheelBinding { node, rotation: to_chassis * entity.rotation }));
        scene.attach_actor(node, Actor::Wheel(vehicle, number as u8), SyncMode::Driving);
        Ok(number)
    }

    /// The wheel goes on working, with no entity.
    pub(super) fn forget_entity(&mut self, vehicle: Vehicle, wheel: u8) {
        if let Some(binding) = Rc::make_mut(&mut self.by_handle).get_mut(&vehicle) {
            binding.wheels[usize::from(wheel)] = None;
        }
    }

    /// The poses of the wheels whose chassis the last step moved.
    pub(super) fn moved(&self, world: &World, scene: &Scene) -> Vec<(BodyPoseId, Vec3, Quat)> {
        if self.by_chassis.is_empty() {
            return Vec::new();
        }
        let bindings =
            world.moved_bodies().filter_map(|body| self.by_handle.get(self.by_chassis.get(&body.id())?));
        let poses = bindings
            .flat_map(|binding| world.vehicle(binding.id).into_iter().flat_map(|state| binding.poses(state)));
        poses
            .filter_map(|(node, position, rotation)| Some((scene[node].body_pose()?, position, rotation)))
            .collect()
    }

    /// Puts the wheels' entities on their chassis at once, after either has been teleported.
    pub(super) fn place_wheels(&self, world: &World, scene: &mut Scene, vehicle: Vehicle) -> Outcome {
        let binding = self.get(vehicle)?;
        for (node, position, rotation) in binding.poses(world.vehicle(binding.id)?) {
            scene.place_driven(node, position, rotation);
        }
        Ok(())
    }

    /// Those of the wheels of a body, if it is a chassis.
    pub(super) fn nodes_on(&self, chassis: BodyId) -> impl Iterator<Item = NodeId> {
        let binding = self.of(chassis).and_then(|vehicle| self.by_handle.get(&vehicle));
        binding.into_iter().flat_map(|binding| binding.wheels.iter().flatten().map(|wheel| wheel.node))
    }

    pub(super) fn nodes(&self) -> impl Iterator<Item = NodeId> {
        self.by_handle.values().flat_map(|binding| binding.wheels.iter().flatten().map(|wheel| wheel.node))
    }

    /// Those of the wheels that `other` does not have.
    pub(super) fn nodes_missing_from(&self, other: &Self) -> impl Iterator<Item = NodeId> {
        self.by_handle.iter().flat_map(|(vehicle, binding)| {
            let known = other.by_handle.get(vehicle).map_or(&[][..], |known| &known.wheels);
            let wheels = binding
                .wheels
                .iter()
                .enumerate()
                .filter_map(|(number, wheel)| Some((number, wheel.as_ref()?.node)));
            wheels
                .filter(|&(number, node)| {
                    known.get(number).copied().flatten().is_none_or(|known| known.node != node)
                })
                .map(|wheel| wheel.1)
        })
    }

    fn get(&self, vehicle: Vehicle) -> Outcome<&VehicleBinding> {
        self.by_handle.get(&vehicle).ok_or_else(|| vehicle.unknown("vehicle"))
    }
}

impl VehicleBinding {
    /// Of its wheels' entities, in the world.
    fn poses(&self, state: VehicleRef<'_>) -> impl Iterator<Item = (NodeId, Vec3, Quat)> {
        let (origin, turn) = (state.chassis().position(), state.chassis().rotation());
        self.wheels.iter().zip(state.wheels()).filter_map(move |(binding, wheel)| {
            let WheelBinding { node, rotation } = (*binding)?;
            Some((
                node,
                (origin + (turn * wheel.position).as_dvec3()).as_vec3(),
                (turn * wheel.rotation * rotation).normalize(),
            ))
        })
    }
}
