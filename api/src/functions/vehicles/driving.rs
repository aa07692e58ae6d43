//! The controls and the instruments.

use b3d_physics::Controls;

use super::access::{read, write};
use super::settings::RADIANS_PER_RPM;
use crate::check;
use crate::engine::call;
use crate::error::Blame;
use crate::handle::Vehicle;

/// A gear of [`b3d_set_vehicle_gear`]: it changes gear by itself, as it does at first.
pub const GEAR_AUTOMATIC: i32 = -2;
/// A gear of [`b3d_set_vehicle_gear`]: backwards.
pub const GEAR_REVERSE: i32 = -1;
/// A gear of [`b3d_set_vehicle_gear`]: the engine drives nothing.
pub const GEAR_NEUTRAL: i32 = 0;

/// Sets a vehicle's inputs, which last until they are set again.
///
/// `throttle` and `steering` are from -1 to 1, where +1 is forwards and to the right. `brake` and `handbrake` are from 0 to 1. The handbrake locks
/// the wheels that do not steer, and at a crawl all of them. The steering takes a fifth of a second to reach full lock, so keys will do.
#[doc(alias = "b3dDriveVehicle")]
#[track_caller]
pub fn b3d_drive_vehicle(vehicle: Vehicle, throttle: f32, brake: f32, steering: f32, handbrake: f32) {
    write("b3d_drive_vehicle", vehicle, |vehicle| {
        Ok(vehicle.drive(Controls {
            throttle: check::within("throttle", throttle, -1.0..=1.0)?,
            brake: check::within("brake", brake, 0.0..=1.0)?,
            steering: check::within("steering", steering, -1.0..=1.0)?,
            handbrake: check::within("handbrake", handbrake, 0.0..=1.0)?,
        })?)
    })
}

/// A vehicle's throttle, brake, steering and handbrake, as they were last set.
#[doc(alias = "b3dGetVehicleControls")]
#[track_caller]
pub fn b3d_get_vehicle_controls(vehicle: Vehicle) -> (f32, f32, f32, f32) {
    read("b3d_get_vehicle_controls", vehicle, |vehicle| {
        let Controls { throttle, brake, steering, handbrake } = vehicle.controls();
        (throttle, brake, steering, handbrake)
    })
}

/// Holds a vehicle in a gear, counted from 1, or in one of `GEAR_*`. The gear then decides which way the throttle drives it.
#[doc(alias = "b3dSetVehicleGear")]
#[track_caller]
pub fn b3d_set_vehicle_gear(vehicle: Vehicle, gear: i32) {
    write("b3d_set_vehicle_gear", vehicle, |vehicle| {
        vehicle.hold_gear((gear != GEAR_AUTOMATIC).then_some(gear)).blame("gear")
    })
}

/// The gear that a vehicle is in: from 1 up, [`GEAR_REVERSE`] or [`GEAR_NEUTRAL`].
#[doc(alias = "b3dGetVehicleGear")]
#[track_caller]
pub fn b3d_get_vehicle_gear(vehicle: Vehicle) -> i32 {
    read("b3d_get_vehicle_gear", vehicle, |vehicle| vehicle.held_gear().unwrap_or(vehicle.gear()))
}

/// A vehicle's forward speed over its ground, in m/s. It is negative in reverse.
#[doc(alias = "b3dGetVehicleSpeed")]
#[track_caller]
pub fn b3d_get_vehicle_speed(vehicle: Vehicle) -> f32 {
    call("b3d_get_vehicle_speed", |engine| {
        // A new part moves the centre of mass, whose speed this is.
        Ok(engine.simulation.built_world().vehicle(engine.simulation.vehicles().id(vehicle)?)?.speed())
    })
}

/// The speed of a vehicle's engine, in turns a minute.
#[doc(alias = "b3dGetVehicleRpm")]
#[track_caller]
pub fn b3d_get_vehicle_rpm(vehicle: Vehicle) -> f32 {
    read("b3d_get_vehicle_rpm", vehicle, |vehicle| vehicle.engine_speed() / RADIANS_PER_RPM)
}
