//! How a vehicle drives. A default that is given for a car is scaled to the size of the wheels.

use b3d_physics::{MAX_LOAD, VehicleKind};

use super::access::{configure, read};
use crate::handle::Vehicle;
use crate::{check, units};

/// A kind of [`b3d_set_vehicle_kind`]: its steered wheels turn about one centre.
pub const VEHICLE_CAR: i32 = 1;
/// A kind of [`b3d_set_vehicle_kind`]: all its wheels are driven, and it steers by the speeds of its two sides, also on the spot.
pub const VEHICLE_TRACKED: i32 = 2;
/// A kind of [`b3d_set_vehicle_kind`]: it leans into turns, and keeps itself up.
pub const VEHICLE_MOTORCYCLE: i32 = 3;

const KINDS: [(i32, Option<VehicleKind>); 3] = [
    (VEHICLE_CAR, Some(VehicleKind::Car)),
    (VEHICLE_TRACKED, Some(VehicleKind::Tracked)),
    (VEHICLE_MOTORCYCLE, Some(VehicleKind::Motorcycle)),
];

/// A flag of [`b3d_set_vehicle_assists`]: the brakes stop short of locking a wheel.
pub const ASSIST_ANTI_LOCK: i32 = 1;
/// A flag of [`b3d_set_vehicle_assists`]: the engine stops short of spinning a wheel.
pub const ASSIST_TRACTION: i32 = 2;
/// A flag of [`b3d_set_vehicle_assists`]: at speed a car steers no further than its tyres can follow, and is kept from spinning and from rolling over.
pub const ASSIST_STABILITY: i32 = 4;

const ASSISTS: [i32; 3] = [ASSIST_ANTI_LOCK, ASSIST_TRACTION, ASSIST_STABILITY];

/// In rad/s.
pub(super) const RADIANS_PER_RPM: f32 = std::f32::consts::TAU / 60.0;

/// Makes a vehicle one of `VEHICLE_*`. Until then it is a motorcycle if it has two or more wheels and all are in line, and otherwise a car.
#[doc(alias = "b3dSetVehicleKind")]
#[track_caller]
pub fn b3d_set_vehicle_kind(vehicle: Vehicle, kind: i32) {
    configure("b3d_set_vehicle_kind", vehicle, "kind", |settings| {
        settings.kind =
            check::choice("kind", kind, &KINDS, "VEHICLE_CAR, VEHICLE_TRACKED or VEHICLE_MOTORCYCLE")?;
        Ok(())
    })
}

/// Which of `VEHICLE_*` a vehicle is.
#[doc(alias = "b3dGetVehicleKind")]
#[track_caller]
pub fn b3d_get_vehicle_kind(vehicle: Vehicle) -> i32 {
    read("b3d_get_vehicle_kind", vehicle, |vehicle| {
        check::number_of(vehicle.effective_settings().kind, &KINDS)
    })
}

/// Sets the friction of a vehicle's tyres, from 0 to 10,000. It starts at 1.
///
/// A tyre's friction is √(grip × the ground's), so on the default ground it brakes and corners at up to 0.7 g.
#[doc(alias = "b3dSetVehicleGrip")]
#[track_caller]
pub fn b3d_set_vehicle_grip(vehicle: Vehicle, friction: f32) {
    configure("b3d_set_vehicle_grip", vehicle, "friction", |settings| {
        settings.grip = friction;
        Ok(())
    })
}

/// The friction of a vehicle's tyres.
#[doc(alias = "b3dGetVehicleGrip")]
#[track_caller]
pub fn b3d_get_vehicle_grip(vehicle: Vehicle) -> f32 {
    read("b3d_get_vehicle_grip", vehicle, |vehicle| vehicle.settings().grip)
}

/// Sets how far a vehicle steers at full lock, from 0 to 85 degrees. It starts at 35.
///
/// That is the angle midway between the steered wheels, and the inner one turns further. So at a crawl, the middle of the rear axle goes round a circle of radius
/// wheelbase / tan(angle).
#[doc(alias = "b3dSetVehicleMaxSteering")]
#[track_caller]
pub fn b3d_set_vehicle_max_steering(vehicle: Vehicle, degrees: f32) {
    configure("b3d_set_vehicle_max_steering", vehicle, "degrees", |settings| {
        settings.max_steering = check::within("degrees", degrees, 0.0..=85.0)?.to_radians();
        Ok(())
    })
}

/// How far a vehicle steers at full lock, in degrees.
#[doc(alias = "b3dGetVehicleMaxSteering")]
#[track_caller]
pub fn b3d_get_vehicle_max_steering(vehicle: Vehicle) -> f32 {
    read("b3d_get_vehicle_max_steering", vehicle, |vehicle| {
        units::rounded_degrees(vehicle.settings().max_steering)
    })
}

/// Sets how fast a chassis bounces, from 0.001 to 1,000 Hz; its damping ratio, up to 100; and how far a wheel can rise, in metres.
///
/// They start at 1.6 Hz for a car, 0.5, and 0.6 of the wheels' radius. The ride height stays the same.
#[doc(alias = "b3dSetVehicleSuspension")]
#[track_caller]
pub fn b3d_set_vehicle_suspension(vehicle: Vehicle, frequency: f32, damping: f32, travel: f32) {
    configure("b3d_set_vehicle_suspension", vehicle, "travel", |settings| {
        settings.suspension_frequency = Some(check::within("frequency", frequency, 0.001..=1000.0)?);
        settings.suspension_damping = check::within("damping", damping, 0.0..=100.0)?;
        settings.suspension_travel = Some(travel);
        Ok(())
    })
}

/// The frequency, the damping ratio and the travel of a vehicle's suspension.
#[doc(alias = "b3dGetVehicleSuspension")]
#[track_caller]
pub fn b3d_get_vehicle_suspension(vehicle: Vehicle) -> (f32, f32, f32) {
    read("b3d_get_vehicle_suspension", vehicle, |vehicle| {
        let settings = vehicle.effective_settings();
        (
            settings.suspension_frequency.unwrap_or(0.0),
            settings.suspension_damping,
            settings.suspension_travel.unwrap_or(0.0),
        )
    })
}

/// Sets the stiffness of the bar between each pair of opposite wheels, over that of their springs, from 0 to 100. It starts at 0.5.
#[doc(alias = "b3dSetVehicleAntiRoll")]
#[track_caller]
pub fn b3d_set_vehicle_anti_roll(vehicle: Vehicle, stiffness: f32) {
    configure("b3d_set_vehicle_anti_roll", vehicle, "stiffness", |settings| {
        settings.anti_roll = stiffness;
        Ok(())
    })
}

/// The stiffness of a vehicle's anti-roll bars.
#[doc(alias = "b3dGetVehicleAntiRoll")]
#[track_caller]
pub fn b3d_get_vehicle_anti_roll(vehicle: Vehicle) -> f32 {
    read("b3d_get_vehicle_anti_roll", vehicle, |vehicle| vehicle.settings().anti_roll)
}

/// Sets an engine's power in watts, and its top speed, from 1 to a million turns a minute. It has all its power from 60% of that up.
///
/// They start at 80 W for each kg of a car, or 20 on tracks, and at 6,500.
#[doc(alias = "b3dSetVehicleEngine")]
#[track_caller]
pub fn b3d_set_vehicle_engine(vehicle: Vehicle, power: f32, max_rpm: f32) {
    configure("b3d_set_vehicle_engine", vehicle, "max_rpm", |settings| {
        settings.power = Some(check::within("power", power, 0.0..=MAX_LOAD)?);
        settings.max_engine_speed = check::within("max_rpm", max_rpm, 1.0..=1e6)? * RADIANS_PER_RPM;
        Ok(())
    })
}

/// The power and the top speed of a vehicle's engine.
#[doc(alias = "b3dGetVehicleEngine")]
#[track_caller]
pub fn b3d_get_vehicle_engine(vehicle: Vehicle) -> (f32, f32) {
    read("b3d_get_vehicle_engine", vehicle, |vehicle| {
        let settings = vehicle.effective_settings();
        (settings.power.unwrap_or(0.0), settings.max_engine_speed / RADIANS_PER_RPM)
    })
}

/// Sets the turns of the engine for each of the wheels, for up to 32 gears from the first up. Reverse has the first ratio.
///
/// With none, as at first, there are five that suit the power and the drag. It fails if a ratio is above the one before it.
#[doc(alias = "b3dSetVehicleGearRatios")]
#[track_caller]
pub fn b3d_set_vehicle_gear_ratios(vehicle: Vehicle, ratios: &[f32]) {
    configure("b3d_set_vehicle_gear_ratios", vehicle, "ratios", |settings| {
        settings.gears = (!ratios.is_empty()).then(|| ratios.to_vec());
        Ok(())
    })
}

/// The ratios of a vehicle's forward gears.
#[doc(alias = "b3dGetVehicleGearRatios")]
#[track_caller]
pub fn b3d_get_vehicle_gear_ratios(vehicle: Vehicle) -> Vec<f32> {
    read("b3d_get_vehicle_gear_ratios", vehicle, |vehicle| {
        vehicle.effective_settings().gears.unwrap_or_default()
    })
}

/// Sets how much a vehicle's driven wheels are locked together, from 0, which gives each the same torque, to 1. It starts at 0.25.
#[doc(alias = "b3dSetVehicleDifferential")]
#[track_caller]
pub fn b3d_set_vehicle_differential(vehicle: Vehicle, lock: f32) {
    configure("b3d_set_vehicle_differential", vehicle, "lock", |settings| {
        settings.differential_lock = lock;
        Ok(())
    })
}

/// The lock of a vehicle's differential.
#[doc(alias = "b3dGetVehicleDifferential")]
#[track_caller]
pub fn b3d_get_vehicle_differential(vehicle: Vehicle) -> f32 {
    read("b3d_get_vehicle_differential", vehicle, |vehicle| vehicle.settings().differential_lock)
}

/// Sets the force of all a vehicle's brakes, in newtons. It starts as enough to lock the wheels on a good road.
#[doc(alias = "b3dSetVehicleBrakes")]
#[track_caller]
pub fn b3d_set_vehicle_brakes(vehicle: Vehicle, force: f32) {
    configure("b3d_set_vehicle_brakes", vehicle, "force", |settings| {
        settings.brake_force = Some(force);
        Ok(())
    })
}

/// The force of a vehicle's brakes.
#[doc(alias = "b3dGetVehicleBrakes")]
#[track_caller]
pub fn b3d_get_vehicle_brakes(vehicle: Vehicle) -> f32 {
    read("b3d_get_vehicle_brakes", vehicle, |vehicle| vehicle.effective_settings().brake_force.unwrap_or(0.0))
}

/// Sets a vehicle's frontal area times its drag coefficient, in m², and its rolling resistance over its load.
///
/// The area starts such that the default power gives a car 50 m/s, and the resistance at 0.015. The ground's
/// [rolling resistance](crate::b3d_set_physics_body_rolling_resistance) is used if that is more.
#[doc(alias = "b3dSetVehicleDrag")]
#[track_caller]
pub fn b3d_set_vehicle_drag(vehicle: Vehicle, area: f32, rolling: f32) {
    configure("b3d_set_vehicle_drag", vehicle, "area", |settings| {
        settings.drag_area = Some(area);
        settings.rolling_resistance = check::within("rolling", rolling, 0.0..=1e4)?;
        Ok(())
    })
}

/// A vehicle's drag area and rolling resistance.
#[doc(alias = "b3dGetVehicleDrag")]
#[track_caller]
pub fn b3d_get_vehicle_drag(vehicle: Vehicle) -> (f32, f32) {
    read("b3d_get_vehicle_drag", vehicle, |vehicle| {
        let settings = vehicle.effective_settings();
        (settings.drag_area.unwrap_or(0.0), settings.rolling_resistance)
    })
}

/// Sets which of `ASSIST_*` a vehicle has. It starts with all. With only anti-lock brakes a car can drift.
#[doc(alias = "b3dSetVehicleAssists")]
#[track_caller]
pub fn b3d_set_vehicle_assists(vehicle: Vehicle, flags: i32) {
    configure("b3d_set_vehicle_assists", vehicle, "flags", |settings| {
        check::flags(flags, ASSISTS.iter().sum(), "ASSIST_ANTI_LOCK, ASSIST_TRACTION and ASSIST_STABILITY")?;
        [settings.anti_lock, settings.traction_control, settings.stability_control] =
            ASSISTS.map(|flag| flags & flag != 0);
        Ok(())
    })
}

/// Which of `ASSIST_*` a vehicle has.
#[doc(alias = "b3dGetVehicleAssists")]
#[track_caller]
pub fn b3d_get_vehicle_assists(vehicle: Vehicle) -> i32 {
    read("b3d_get_vehicle_assists", vehicle, |vehicle| {
        let settings = vehicle.settings();
        let are_on = [settings.anti_lock, settings.traction_control, settings.stability_control];
        ASSISTS.into_iter().zip(are_on).map(|(flag, is_on)| flag * i32::from(is_on)).sum()
    })
}
