//! Saving and loading the vehicles.

use glam::{Vec2, Vec3A};

use super::State;
use super::format::{self, Slots};
use crate::base::error::Result;
use crate::base::limits::{MAX_BODIES, MAX_GEARS, MAX_WHEELS};
use crate::base::stored::{finite_or_zero, in_range, is_point, is_unit, require};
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
    let &format::Vehicle { gear, held_gear, steering, .. } = saved;
    let [shift_time, engine_speed, speed, balance_torque] =
        [saved.shift_time, saved.engine_speed, saved.speed, saved.balance_torque].map(finite_or_zero);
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
    in_range(has_gears && steering.abs() <= 1.01, "the state of a vehicle")?;
    let mut vehicle = Vehicle {
        settings: saved.settings.clone().checked()?,
        controls: saved.controls.checked()?,
        wheels: saved.wheels.iter().map(|wheel| load_wheel(wheel, bodies)).collect::<Result<_>>()?,
        steering,
        speed,
        lean: saved.lean.map(finite_or_zero),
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
    let [compression, spin, angle, coupling] =
        [saved.compression, saved.spin, saved.angle, saved.differential_force].map(finite_or_zero);
    Ok(Wheel {
        heading: if is_unit(saved.heading.extend(0.0)) { saved.heading } else { Vec2::Y },
        compression,
        spin,
        angle,
        velocity: saved.velocity.map(finite_or_zero),
        force: saved.force.map(finite_or_zero).into(),
        coupling,
        ground: saved.ground.as_ref().map_or(Ok(None), |ground| load_ground(ground, bodies))?,
        ..Wheel::new(saved.def.checked()?)
    })
}

/// The next step finds the rest, and all of it if its numbers are of no use.
fn load_ground(saved: &format::WheelGround, bodies: &Bodies) -> Result<Option<WheelGround>> {
    let &format::WheelGround { body, part, support, point, normal, friction } = saved;
    bodies.stored(body).and(bodies.stored(support.unwrap_or(body)))?;
    let is_valid = is_point(point.as_dvec3())
        && is_unit(normal)
        && friction.is_finite()
        && friction.min_element() >= 0.0;
    Ok(is_valid.then_some(WheelGround {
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
    }))
}
