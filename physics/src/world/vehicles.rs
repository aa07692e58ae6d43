//! Adding, finding and reading vehicles.

use glam::Vec3;

use super::{BodyRef, VehicleMut, World};
use crate::base::error::{Error, Result};
use crate::base::kinds::BodyMode;
use crate::base::portable::{MinMax, Rotation};
use crate::bodies::{BodyId, DEFAULT_DAMPING};
use crate::solver::sleep;
use crate::vehicles::{Controls, Vehicle, VehicleId, VehicleSettings, Wheel, WheelDef, WheelState};

/// Read access to a vehicle, from [`World::vehicle`].
#[derive(Clone, Copy)]
pub struct VehicleRef<'a> {
    pub(super) world: &'a World,
    pub(super) index: u32,
}

impl World {
    /// Makes a dynamic body the chassis of a vehicle, which faces its +Z with +Y up, and has no wheels yet. If the body has the default
    /// linear damping it loses that, since a vehicle has air drag.
    ///
    /// A wheel is not a body. It stands on all that the chassis collides with, but for characters, and pushes on that.
    ///
    /// ```
    /// use b3d_physics::{BodyDef, Controls, Shape, WheelDef, World};
    ///
    /// let mut world = World::new();
    /// world.add_body(BodyDef::fixed(Shape::cuboid([400.0, 1.0, 400.0])?).position([0.0, -0.5, 0.0]))?;
    /// let chassis = world.add_body(BodyDef::dynamic(Shape::cuboid([1.8, 0.6, 4.0])?, 1200.0).position([0.0, 0.65, 0.0]))?;
    /// let car = world.add_vehicle(chassis)?;
    /// for (x, z) in [(-0.8, 1.3), (0.8, 1.3), (-0.8, -1.3), (0.8, -1.3)] {
    ///     world.vehicle_mut(car)?.add_wheel(WheelDef::new([x, -0.3, z], 0.35).steered(z > 0.0).driven(z < 0.0))?;
    /// }
    /// world.vehicle_mut(car)?.drive(Controls { throttle: 1.0, ..Controls::default() })?;
    ///
    /// for _ in 0..300 {
    ///     world.step(1.0 / 60.0)?;
    /// }
    /// assert!(world.vehicle(car)?.speed() > 15.0);
    /// # Ok::<(), b3d_physics::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the body has been removed, is not dynamic, or is a chassis already.
    pub fn add_vehicle(&mut self, chassis: BodyId) -> Result<VehicleId> {
        let damping =
            self.body_mut(chassis)?.require_mode(&[BodyMode::Dynamic], "be a vehicle")?.linear_damping;
        let stores = &mut self.state.stores;
        let index = stores.vehicles.insert(chassis.index, &mut stores.graph)?;
        if damping == DEFAULT_DAMPING {
            stores.bodies.all[chassis.index].linear_damping = 0.0;
        }
        VehicleMut { world: self, index }.retune(|_| ());
        Ok(self.state.stores.vehicles.id(index))
    }

    /// Removes a vehicle and its wheels. The chassis stays, as a plain body.
    ///
    /// # Errors
    /// If it has been removed already.
    pub fn remove_vehicle(&mut self, id: VehicleId) -> Result<()> {
        let stores = &mut self.state.stores;
        let index = stores.vehicles.find(id)?;
        sleep::wake_with_dependents(stores, stores.vehicles.all[index].chassis);
        stores.vehicles.remove(index, &mut stores.graph);
        Ok(())
    }

    /// Read access to a vehicle.
    ///
    /// # Errors
    /// If it has been removed.
    pub fn vehicle(&self, id: VehicleId) -> Result<VehicleRef<'_>> {
        Ok(VehicleRef { world: self, index: self.state.stores.vehicles.find(id)? })
    }

    /// Write access to a vehicle.
    ///
    /// # Errors
    /// If it has been removed.
    pub fn vehicle_mut(&mut self, id: VehicleId) -> Result<VehicleMut<'_>> {
        let index = self.state.stores.vehicles.find(id)?;
        Ok(VehicleMut { world: self, index })
    }

    /// Every vehicle, in an order that depends only on the calls made.
    pub fn vehicles(&self) -> impl Iterator<Item = VehicleRef<'_>> {
        self.state.stores.vehicles.all.iter().map(|(index, _)| VehicleRef { world: self, index })
    }
}

impl<'a> BodyRef<'a> {
    /// The vehicle whose chassis it is.
    pub fn vehicle(&self) -> Option<VehicleRef<'a>> {
        self.world
            .state
            .stores
            .vehicles
            .index_of(self.index)
            .map(|index| VehicleRef { world: self.world, index })
    }
}

impl<'a> VehicleRef<'a> {
    /// Its id.
    pub fn id(&self) -> VehicleId {
        self.world.state.stores.vehicles.id(self.index)
    }

    /// Its body.
    pub fn chassis(&self) -> BodyRef<'a> {
        BodyRef::new(self.world, self.data().chassis)
    }

    /// Its inputs, as they were last set.
    pub fn controls(&self) -> Controls {
        self.data().controls
    }

    /// Its settings, as they were last set.
    pub fn settings(&self) -> &'a VehicleSettings {
        &self.data().settings
    }

    /// The same, with the present value of each that follows from the vehicle.
    pub fn effective_settings(&self) -> VehicleSettings {
        let mut vehicle = self.data().clone();
        vehicle.tune(self.chassis().body, self.world.state.gravity);
        vehicle.effective_settings()
    }

    /// Its speed along its own +Z, over its ground if it has any (m/s).
    pub fn speed(&self) -> f32 {
        let chassis = self.chassis();
        let grounds = self.data().wheels.iter().filter_map(|wheel| wheel.ground);
        let (sum, count) = grounds.fold((Vec3::ZERO, 0f32), |(sum, count), ground| {
            let body = &self.world.state.stores.bodies.all[ground.support.unwrap_or(ground.body)];
            let arm = (chassis.center_of_mass() - body.pose.position).as_vec3();
            (sum + body.velocity_at(arm) + Vec3::from(ground.surface_velocity), count + 1.0)
        });
        (chassis.velocity() - sum / count.fmax(1.0)).dot(chassis.rotation().rotate(Vec3::Z))
    }

    /// The speed of its engine (rad/s).
    pub fn engine_speed(&self) -> f32 {
        self.data().drivetrain.engine_speed
    }

    /// The gear that it is in: from 1 up, -1 for reverse, or 0 for neutral.
    pub fn gear(&self) -> i32 {
        self.data().drivetrain.gear
    }

    /// The gear that it is [held](VehicleMut::hold_gear) in.
    pub fn held_gear(&self) -> Option<i32> {
        self.data().drivetrain.held_gear
    }

    /// How many wheels it has.
    pub fn wheel_count(&self) -> usize {
        self.data().wheels.len()
    }

    /// A wheel as it was added, counted from 0.
    ///
    /// # Errors
    /// If there is no such wheel.
    pub fn wheel_def(&self, wheel: usize) -> Result<WheelDef> {
        self.find_wheel(wheel).map(|wheel| wheel.def)
    }

    /// The state of a wheel.
    ///
    /// # Errors
    /// If there is no such wheel.
    pub fn wheel(&self, wheel: usize) -> Result<WheelState> {
        self.find_wheel(wheel).map(|wheel| wheel.state(&self.data().tuning, &self.world.state.stores.bodies))
    }

    /// The state of each, in order.
    pub fn wheels(&self) -> impl ExactSizeIterator<Item = WheelState> + use<'a> {
        let (vehicle, bodies) = (self.data(), &self.world.state.stores.bodies);
        vehicle.wheels.iter().map(|wheel| wheel.state(&vehicle.tuning, bodies))
    }

    fn find_wheel(&self, wheel: usize) -> Result<&'a Wheel> {
        self.data().wheels.get(wheel).ok_or(Error::UnknownWheel { wheel, count: self.wheel_count() })
    }

    fn data(&self) -> &'a Vehicle {
        &self.world.state.stores.vehicles.all[self.index]
    }
}

impl std::fmt::Debug for VehicleRef<'_> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter
            .debug_struct("VehicleRef")
            .field("id", &self.id())
            .field("controls", &self.controls())
            .field("speed", &self.speed())
            .field("gear", &self.gear())
            .finish_non_exhaustive()
    }
}
