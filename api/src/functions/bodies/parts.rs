//! The settings that a part of a compound, or a triangle of a mesh, has in place of its body's.

use std::ops::Range;

use b3d_physics::{BodyRef, PartSettings};

use crate::check;
use crate::engine::{Engine, call};
use crate::error::Outcome;
use crate::handle::Body;

const MAX_FRICTION: f32 = 1e4;

#[track_caller]
fn read<T: Default>(
    function: &'static str,
    body: Body,
    part: i32,
    setting: impl FnOnce(PartSettings, BodyRef<'_>) -> T,
) -> T {
    call(function, |engine| {
        let (simulation, bodies) = (&engine.simulation, engine.simulation.bodies());
        let settings =
            bodies.part_settings(&simulation.world, body, bodies.part_number(body, "part", part)?)?;
        Ok(setting(settings, simulation.body(body)?))
    })
}

#[track_caller]
fn write(function: &'static str, body: Body, part: i32, change: impl FnOnce(&mut PartSettings) -> Outcome) {
    call(function, |engine| {
        let bodies = engine.simulation.bodies();
        let part = bodies.part_number(body, "part", part)?;
        let mut settings = bodies.part_settings(&engine.simulation.world, body, part)?;
        change(&mut settings)?;
        set(engine, body, part..part + 1, settings)
    })
}

fn set(engine: &mut Engine, body: Body, parts: Range<u32>, settings: PartSettings) -> Outcome {
    // New parts stay unbuilt, unless queries must see that they have a filter.
    if !engine.simulation.bodies().is_new_part(body, parts.start)
        || settings.layers.is_some()
        || settings.sensor
    {
        engine.physics();
    }
    engine.simulation.bodies_mut().set_part_settings(body, parts, settings)
}

/// Gives one part a [friction](crate::b3d_set_physics_body_friction) in place of its body's.
///
/// `part` is a compound's part or a mesh's triangle, as a [`Hit`](crate::Hit::part) numbers it. Any other shape is its own part 0.
///
/// ```
/// use b3d_api::*;
///
/// b3d_init_physics();
/// let road = b3d_create_physics_body(b3d_create_cube(), BODY_MESH, 0.0, 0.0, 0.0, 0.0);
/// let icy = b3d_ray_cast([0.5, 5.0, 0.2], [0.0, -9.0, 0.0], u32::MAX).unwrap().part;
/// b3d_set_physics_part_friction(road, icy, 0.01);
/// assert_eq!(b3d_get_physics_part_friction(road, icy), 0.01);
/// ```
#[doc(alias = "b3dSetPhysicsPartFriction")]
#[track_caller]
pub fn b3d_set_physics_part_friction(body: Body, part: i32, friction: f32) {
    write("b3d_set_physics_part_friction", body, part, |part| {
        part.friction = Some(check::within("friction", friction, 0.0..=MAX_FRICTION)?);
        Ok(())
    })
}

/// A part's friction, which is its body's unless it has its own.
#[doc(alias = "b3dGetPhysicsPartFriction")]
#[track_caller]
pub fn b3d_get_physics_part_friction(body: Body, part: i32) -> f32 {
    read("b3d_get_physics_part_friction", body, part, |part, body| part.friction.unwrap_or(body.friction()))
}

/// Gives one part a [restitution](crate::b3d_set_physics_body_restitution) in place of its body's.
#[doc(alias = "b3dSetPhysicsPartRestitution")]
#[track_caller]
pub fn b3d_set_physics_part_restitution(body: Body, part: i32, restitution: f32) {
    write("b3d_set_physics_part_restitution", body, part, |part| {
        part.restitution = Some(check::within("restitution", restitution, 0.0..=1.0)?);
        Ok(())
    })
}

/// A part's restitution, which is its body's unless it has its own.
#[doc(alias = "b3dGetPhysicsPartRestitution")]
#[track_caller]
pub fn b3d_get_physics_part_restitution(body: Body, part: i32) -> f32 {
    read("b3d_get_physics_part_restitution", body, part, |part, body| {
        part.restitution.unwrap_or(body.restitution())
    })
}

/// Gives one part a [tag](crate::b3d_set_physics_body_material) in place of its body's.
#[doc(alias = "b3dSetPhysicsPartMaterial")]
#[track_caller]
pub fn b3d_set_physics_part_material(body: Body, part: i32, tag: i32) {
    write("b3d_set_physics_part_material", body, part, |part| {
        part.tag = Some(tag);
        Ok(())
    })
}

/// A part's tag, which is its body's unless it has its own.
#[doc(alias = "b3dGetPhysicsPartMaterial")]
#[track_caller]
pub fn b3d_get_physics_part_material(body: Body, part: i32) -> i32 {
    call("b3d_get_physics_part_material", |engine| {
        let bodies = engine.simulation.bodies();
        bodies.part_material(&engine.simulation.world, body, bodies.part_number(body, "part", part)?)
    })
}

/// Gives one part [layers and a mask](crate::b3d_set_physics_body_layers) in place of its body's.
///
/// The parts of one body may have 63 different combinations of these and the sensor flag. On a compound a call may take time in
/// proportion to its parts, so for many, add them all and then use [`b3d_copy_physics_part_settings`].
#[doc(alias = "b3dSetPhysicsPartLayers")]
#[track_caller]
pub fn b3d_set_physics_part_layers(body: Body, part: i32, layers: u32, mask: u32) {
    write("b3d_set_physics_part_layers", body, part, |part| {
        part.layers = Some((layers, mask));
        Ok(())
    })
}

/// A part's layers and mask, which are its body's unless it has its own.
#[doc(alias = "b3dGetPhysicsPartLayers")]
#[track_caller]
pub fn b3d_get_physics_part_layers(body: Body, part: i32) -> (u32, u32) {
    read("b3d_get_physics_part_layers", body, part, |part, body| {
        part.layers.unwrap_or((body.layers(), body.mask()))
    })
}

/// Makes one part a [sensor](crate::b3d_set_physics_body_sensor), or solid again, as for the feeler of a robot or the water of a level.
///
/// It adds nothing to a compound's centre of mass or inertia. Each such part of a compound has events of its own, and triangles
/// with equal settings share theirs. The rest is as for [`b3d_set_physics_part_layers`].
#[doc(alias = "b3dSetPhysicsPartSensor")]
#[track_caller]
pub fn b3d_set_physics_part_sensor(body: Body, part: i32, sensor: bool) {
    write("b3d_set_physics_part_sensor", body, part, |part| {
        part.sensor = sensor;
        Ok(())
    })
}

/// Whether a part has been made a sensor.
#[doc(alias = "b3dGetPhysicsPartSensor")]
#[track_caller]
pub fn b3d_get_physics_part_sensor(body: Body, part: i32) -> bool {
    read("b3d_get_physics_part_sensor", body, part, |part, _| part.sensor)
}

/// Has a part follow its body's settings again.
#[doc(alias = "b3dClearPhysicsPartSettings")]
#[track_caller]
pub fn b3d_clear_physics_part_settings(body: Body, part: i32) {
    write("b3d_clear_physics_part_settings", body, part, |part| {
        *part = PartSettings::default();
        Ok(())
    })
}

/// Gives all the settings of one part to `count` parts from `first` on, as for a group of triangles.
#[doc(alias = "b3dCopyPhysicsPartSettings")]
#[track_caller]
pub fn b3d_copy_physics_part_settings(body: Body, part: i32, first: i32, count: i32) {
    call("b3d_copy_physics_part_settings", |engine| {
        let bodies = engine.simulation.bodies();
        let settings =
            bodies.part_settings(&engine.simulation.world, body, bodies.part_number(body, "part", part)?)?;
        let first = bodies.part_number(body, "first", first)?;
        let room = bodies.source(body)?.part_count() as u32 - first;
        let count = check::within("count", count, 0..=room as i32)?.unsigned_abs();
        set(engine, body, first..first + count, settings)
    })
}
