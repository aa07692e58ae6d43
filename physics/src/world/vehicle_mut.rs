//! Driving and changing a vehicle.

use super::{VehicleRef, World};
use crate::base::error::Result;
use crate::base::limits::MAX_WHEELS;
use crate::base::validate::{at_most, within};
use crate::solver::sleep;
use crate::vehicles::{Controls, Vehicle, VehicleSettings, Wheel, WheelDef};

/// Write access to a vehicle, from [`World::vehicle_mut`]. A change wakes it, and a call that fails changes nothing.
pub struct VehicleMut<'a> {
    pub(super) world: &'a mut World,
    pub(super) index: u32,
}

impl std::fmt::Debug for VehicleMut<'_> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.get().fmt(formatter)
    }
}

impl VehicleMut<'_> {
    /// Read access to the vehicle.
    pub fn get(&self) -> VehicleRef<'_> {
        VehicleRef { world: self.world, index: self.index }
    }

    /// Sets its inputs. The same ones again do not wake it.
    ///
    /// # Errors
    /// If one is out of its range.
    pub fn drive(&mut self, controls: Controls) -> Result<()> {
        if controls.checked()? != self.get().controls() {
            self.edit().controls = controls;
        }
        Ok(())
    }

    /// Holds it in a gear, which then decides the direction of the throttle, or with `None` lets it change gear by itself, as it does at first.
    /// Gears count from 1. -1 is reverse, and 0 neutral.
    ///
    /// # Errors
    /// If it has no such gear.
    pub fn hold_gear(&mut self, gear: Option<i32>) -> Result<()> {
        let count = self.world.state.stores.vehicles.all[self.index].gear_count();
        gear.map(|gear| within("the gear", gear as f32, -1.0..=count as f32)).transpose()?;
        if gear != self.get().held_gear() {
            self.edit().drivetrain.held_gear = gear;
        }
        Ok(())
    }

    /// Replaces its settings.
    ///
    /// # Errors
    /// If one is out of its range, or a gear is lower than the one before it.
    pub fn set_settings(&mut self, settings: VehicleSettings) -> Result<()> {
        if settings != *self.get().settings() {
            let settings = settings.checked()?;
            self.retune(|vehicle| vehicle.settings = settings);
        }
        Ok(())
    }

    /// Adds a wheel, and returns its number. The springs of all are set so that each rests where it was put.
    ///
    /// # Errors
    /// If a size or a coordinate is out of a shape's range, or it has [`MAX_WHEELS`] already.
    pub fn add_wheel(&mut self, def: WheelDef) -> Result<usize> {
        let (def, count) = (def.checked()?, self.get().wheel_count());
        at_most(MAX_WHEELS, "wheels on a vehicle", count + 1)?;
        self.retune(|vehicle| vehicle.wheels.push(Wheel::new(def)));
        Ok(count)
    }

    /// Moves, resizes or reconnects a wheel. It keeps its spin.
    ///
    /// # Errors
    /// If there is no such wheel, or as for [`Self::add_wheel`].
    pub fn set_wheel(&mut self, wheel: usize, def: WheelDef) -> Result<()> {
        if self.get().wheel_def(wheel)? != def.checked()? {
            self.retune(|vehicle| vehicle.wheels[wheel].def = def);
        }
        Ok(())
    }

    pub(super) fn retune(&mut self, change: impl FnOnce(&mut Vehicle)) {
        change(self.edit());
        let state = &mut self.world.state;
        let vehicle = &mut state.stores.vehicles.all[self.index];
        vehicle.forget_tuning();
        vehicle.tune(&state.stores.bodies.all[vehicle.chassis], state.gravity);
    }

    fn edit(&mut self) -> &mut Vehicle {
        let stores = &mut self.world.state.stores;
        sleep::wake_with_dependents(stores, stores.vehicles.all[self.index].chassis);
        &mut stores.vehicles.all[self.index]
    }
}
