//! Adding wheels, and reading them.

use b3d_physics::{MAX_SIZE, MIN_SIZE, VehicleRef, WheelDef};
use glam::Vec3;

use super::access::{read, write};
use crate::check;
use crate::engine::{Engine, call, try_call};
use crate::error::{Blame, Fault, Outcome};
use crate::handle::{Entity, Vehicle};
use crate::simulate::entity_of;

/// A flag of [`b3d_add_vehicle_wheel`]: the steering turns it.
pub const WHEEL_STEERED: u32 = 1;
/// A flag of [`b3d_add_vehicle_wheel`]: the engine turns it.
pub const WHEEL_DRIVEN: u32 = 2;

/// A wheel at the end of the last step, from [`b3d_get_vehicle_wheel`]. In the air, all from `ground` on is null or zero.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Wheel {
    /// The entity that it poses, which is null once that has been freed or given a body.
    pub entity: Entity,
    /// In metres.
    pub radius: f32,
    /// In metres.
    pub width: f32,
    /// Which of `WHEEL_*` it is.
    pub flags: u32,
    /// To the right, in degrees.
    pub steering: f32,
    /// Positive when it rolls forwards, in degrees a second.
    pub spin: f32,
    /// How far it is above where it rests, in metres.
    pub compression: f32,
    /// The entity that it stands on.
    pub ground: Entity,
    /// The [part](crate::Hit::part) of that.
    pub part: i32,
    /// The [tag](crate::b3d_set_physics_body_material) of that part, or of its body.
    pub material: i32,
    /// Where it touches, in the world.
    pub point: Vec3,
    /// The unit normal of the ground there.
    pub normal: Vec3,
    /// The force along that, in newtons.
    pub load: f32,
    /// How much faster its tread runs than the ground passes, in m/s: positive in wheelspin, and negative under braking.
    pub slip: f32,
    /// How fast it slides to its right, in m/s.
    pub side_slip: f32,
}

fn with_flags(def: WheelDef, flags: u32) -> Outcome<WheelDef> {
    if flags & !(WHEEL_STEERED | WHEEL_DRIVEN) != 0 {
        return Err(Fault::argument(
            "flags",
            format!("{flags} has an unknown flag; use WHEEL_STEERED and WHEEL_DRIVEN"),
        ));
    }
    Ok(def.steered(flags & WHEEL_STEERED != 0).driven(flags & WHEEL_DRIVEN != 0))
}

fn checked_radius(radius: f32) -> Outcome<f32> {
    check::within("radius", radius, MIN_SIZE..=0.5 * MAX_SIZE)
}

fn find(vehicle: VehicleRef<'_>, wheel: i32) -> Outcome<(usize, WheelDef)> {
    let number = usize::try_from(wheel)
        .map_err(|_| Fault::argument("wheel", format!("must be 0 or more, not {wheel}")))?;
    Ok((number, vehicle.wheel_def(number).blame("wheel")?))
}

/// Adds a wheel, and returns its number, counted from 0, or -1. A vehicle can have 64.
///
/// The entity is where the wheel rests under the vehicle's weight, and the engine poses it from then on, whatever its parent. It keeps its
/// present rotation while the wheel is straight, so first turn a cylinder on to its side. The `radius` is in metres, and neither it nor the place follows
/// a scale. `flags` are any of `WHEEL_*`.
///
/// A wheel is not a body. It is cast down from the chassis as a cylinder, stands on all that the chassis collides with, and pushes on that.
/// It fails if the entity has a body or a character, or is a wheel already.
#[doc(alias = "b3dAddVehicleWheel")]
#[track_caller]
pub fn b3d_add_vehicle_wheel(vehicle: Vehicle, wheel: Entity, radius: f32, flags: u32) -> i32 {
    let number = try_call("b3d_add_vehicle_wheel", |engine| {
        let (node, def) = (
            engine.scene.find("wheel", wheel)?,
            with_flags(WheelDef::new(Vec3::ZERO, checked_radius(radius)?), flags)?,
        );
        engine.physics();
        engine.simulation.add_wheel(&mut engine.scene, vehicle, node, def)
    });
    number.map_or(-1, |number| number as i32)
}

/// Gives a wheel another radius and width, in metres, and other flags. Its width starts at 0.6 of its radius.
#[doc(alias = "b3dSetVehicleWheel")]
#[track_caller]
pub fn b3d_set_vehicle_wheel(vehicle: Vehicle, wheel: i32, radius: f32, width: f32, flags: u32) {
    write("b3d_set_vehicle_wheel", vehicle, |vehicle| {
        let (number, mut def) = find(vehicle.get(), wheel)?;
        (def.radius, def.width) = (checked_radius(radius)?, width);
        vehicle.set_wheel(number, with_flags(def, flags)?).blame("width")
    })
}

/// How many wheels a vehicle has.
#[doc(alias = "b3dCountVehicleWheels")]
#[track_caller]
pub fn b3d_count_vehicle_wheels(vehicle: Vehicle) -> i32 {
    read("b3d_count_vehicle_wheels", vehicle, |vehicle| vehicle.wheel_count() as i32)
}

/// A wheel's settings and state: its ground, its slip and its load.
#[doc(alias = "b3dGetVehicleWheel")]
#[track_caller]
pub fn b3d_get_vehicle_wheel(vehicle: Vehicle, wheel: i32) -> Wheel {
    call("b3d_get_vehicle_wheel", |Engine { scene, simulation, .. }| {
        let (number, def) = find(simulation.vehicle(vehicle)?, wheel)?;
        let state = simulation.vehicle(vehicle)?.wheel(number)?;
        let in_air = Wheel {
            entity: simulation.vehicles().entity(scene, vehicle, number)?,
            radius: def.radius,
            width: def.width,
            flags: WHEEL_STEERED * u32::from(def.steered) + WHEEL_DRIVEN * u32::from(def.driven),
            steering: state.steering.to_degrees(),
            spin: state.spin.to_degrees(),
            compression: state.compression,
            ..Wheel::default()
        };
        let Some(contact) = state.contact else { return Ok(in_air) };
        let body = simulation.world.body(contact.body)?;
        let ground = entity_of(body.user_data());
        let handle = scene.graph.node_of(ground).and_then(|node| scene[node].body());
        let of_body = handle.and_then(|handle| simulation.bodies().material(handle).ok());
        Ok(Wheel {
            ground,
            part: contact.part as i32,
            material: body.part(contact.part).ok().and_then(|part| part.tag).or(of_body).unwrap_or(0),
            point: contact.point.as_vec3(),
            normal: contact.normal,
            load: contact.load,
            slip: contact.slip,
            side_slip: contact.side_slip,
            ..in_air
        })
    })
}
