//! Saving and loading the vehicles.

use glam::Vec3A;

use super::State;
use super::format::{self, Slots};
use crate::base::error::Result;
use crate::base::limits::{MAX_BODIES, MAX_GEARS, MAX_WHEELS};
use crate::base::stored::{are_finite, in_range, is_point, is_unit, require};
use crate::base::validate::at_most;
use crate::bodies::Bodies;
use crate::stores::Stores;
use crate::vehicles::{Vehicle, Wheel, WheelGround};

pub(super) fn save(vehicle: &Vehicle) -> format::Vehicle {
    format::Vehicle {
        serial: vehicle.serial,
        chassis: vehicle.chassis,
        settings: vehicle.settings.clone(),
        controls: vehicle.controls,
        wheels: vehicle.wheels.iter().map(save_wheel).collect(),
        gear: vehicle.drivetrain.gear,
        held_gear: vehicle.drivetrain.held_gear,
        shift_time: vehicle.drivetrain.shift_time,
        engine_speed: vehicle.drivetrain.engine_speed,
        steering: vehicle.steering,
        speed: vehicle.speed,
        lean: vehicle.lean,
        balance_torque: vehicle.balance_torque,
        is_placed: vehicle.is_placed,
    }
}

fn save_wheel(wheel: &Wheel) -> format::Wheel {
    let &Wheel { def, heading, compression, spin, angle, velocity, coupling: differential_force, .. } = wheel;
    let ground = wheel.ground.map(|WheelGround { body, part, support, point, normal, friction, .. }| {
        format::WheelGround { body, part, support, point: point.into(), normal: normal.into(), friction }
    });
    format::Wheel {
        def,
        heading,
        compression,
        spin,
        angle,
        velocity,
        force: wheel.force.into(),
        differential_force,
        ground,
    }
}

pub(super) fn load(saved: &Slots<format::Vehicle>, state: &mut State) -> Result<()> {
    let Stores { bodies, vehicles, graph, .. } = &mut state.stores;
    let created = vehicles.created;
    vehicles.all = saved.load((MAX_BODIES, "vehicles"), |saved| {
        in_range((1..=created).contains(&saved.serial), "the serial number of a vehicle")?;
        let mut vehicle = load_vehicle(saved, bodies)?;
        vehicle.tune(&bodies.all[vehicle.chassis], state.gravity);
        Ok(vehicle)
    })?;
    vehicles.register_all(graph)
}

fn load_vehicle(saved: &format::Vehicle, bodies: &Bodies) -> Result<Vehicle> {
    let &format::Vehicle {
        gear,
        held_gear,
        shift_time,
        engine_speed,
        steering,
        speed,
        lean,
        balance_torque,
        ..
    } = saved;
    let chassis = bodies.stored(saved.chassis)?;
    require(chassis.character.is_none(), "a character is a chassis")?;
    at_most(MAX_WHEELS, "wheels on a vehicle", saved.wheels.len())?;
    let is_simulated = chassis.enabled && chassis.is_dynamic();
    let may_bear = |ground: &format::WheelGround| {
        is_simulated && ground.body != saved.chassis && ground.support != Some(saved.chassis)
    };
    require(
        saved.wheels.iter().flat_map(|wheel| &wheel.ground).all(may_bear),
        "a wheel cannot be on its ground",
    )?;

    let has_gears = [gear].iter().chain(&held_gear).all(|gear| (-1..=MAX_GEARS as i32).contains(gear));
    let is_finite = are_finite(&[shift_time, engine_speed, speed, lean.unwrap_or(0.0), balance_torque]);
    in_range(has_gears && is_finite && steering.abs() <= 1.01, "the state of a vehicle")?;
    let mut vehicle = Vehicle {
        settings: saved.settings.clone().checked()?,
        controls: saved.controls.checked()?,
        wheels: saved.wheels.iter().map(|wheel| load_wheel(wheel, bodies)).collect::<Result<_>>()?,
        steering,
        speed,
        lean,
        balance_torque,
        is_placed: saved.is_placed,
        ..Vehicle::new(saved.chassis, saved.serial)
    };
    let drivetrain = &mut vehicle.drivetrain;
    (drivetrain.gear, drivetrain.held_gear) = (gear, held_gear);
    (drivetrain.shift_time, drivetrain.engine_speed) = (shift_time, engine_speed);
    Ok(vehicle)
}

fn load_wheel(saved: &format::Wheel, bodies: &Bodies) -> Result<Wheel> {
    let &format::Wheel {
        def,
        heading,
        compression,
        spin,
        angle,
        velocity,
        force,
        differential_force: coupling,
        ..
    } = saved;
    let is_finite =
        are_finite(&[compression, spin, angle, coupling]) && velocity.is_finite() && force.is_finite();
    in_range(is_finite && is_unit(heading.extend(0.0)), "the state of a wheel")?;
    let ground = saved.ground.as_ref().map(|ground| load_ground(ground, bodies)).transpose()?;
    Ok(Wheel {
        heading,
        compression,
        spin,
        angle,
        velocity,
        force: force.into(),
        coupling,
        ground,
        ..Wheel::new(def.checked()?)
    })
}

/// The next step finds the rest.
fn load_ground(saved: &format::WheelGround, bodies: &Bodies) -> Result<WheelGround> {
    let &format::WheelGround { body, part, support, point, normal, friction } = saved;
    bodies.stored(body).and(bodies.stored(support.unwrap_or(body)))?;
    in_range(
        is_point(point.as_dvec3())
            && is_unit(normal)
            && friction.is_finite()
            && friction.min_element() >= 0.0,
        "the ground of a wheel",
    )?;
    Ok(WheelGround {
        normal: normal.into(),
        friction,
        point: point.into(),
        surface_velocity: Vec3A::ZERO,
        body,
        part,
        cosine: 1.0,
        lag: 0.0,
        drift: 0.0,
        rolling_resistance: 0.0,
        support,
        max_loose_force: 0.0,
    })
}
