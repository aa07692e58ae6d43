//! How the functions of this family reach a vehicle.

use b3d_physics::{VehicleMut, VehicleRef, VehicleSettings};

use crate::engine::call;
use crate::error::{Blame, Outcome};
use crate::handle::Vehicle;

#[track_caller]
pub(super) fn read<T: Default>(
    function: &'static str,
    vehicle: Vehicle,
    part: impl FnOnce(VehicleRef<'_>) -> T,
) -> T {
    call(function, |engine| engine.simulation.vehicle(vehicle).map(part))
}

#[track_caller]
pub(super) fn write(
    function: &'static str,
    vehicle: Vehicle,
    change: impl FnOnce(&mut VehicleMut<'_>) -> Outcome,
) {
    call(function, |engine| change(&mut engine.physics().vehicle_mut(vehicle)?))
}

/// Changes its settings. `change` checks what it can, and `argument` is blamed for the rest.
#[track_caller]
pub(super) fn configure(
    function: &'static str,
    vehicle: Vehicle,
    argument: &'static str,
    change: impl FnOnce(&mut VehicleSettings) -> Outcome,
) {
    write(function, vehicle, |vehicle| {
        let mut settings = vehicle.get().settings().clone();
        change(&mut settings)?;
        vehicle.set_settings(settings).blame(argument)
    })
}
