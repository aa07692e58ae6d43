//! Water and other fluids: buoyancy, drag and currents.

use b3d_physics::{Fluid, MAX_DENSITY};
use glam::Vec3;

use super::access::{read, write};
use crate::check;
use crate::engine::call;
use crate::error::{Blame, Fault};
use crate::functions::VECTOR;
use crate::handle::{Body, Character};

/// Fills a [sensor](crate::b3d_set_physics_body_sensor) with a fluid. A `density` of 0 empties it.
///
/// Water has a density of 1,000 kg/m³, and a `drag` of 1. They go up to a million and to 10,000. Each dynamic body that the sensor collides
/// with is buoyed by the weight that it displaces, so it floats if its mass is less than the density times its volume. An open mesh
/// floats as if it had a lid. Where fluids overlap, the densest counts.
///
/// It fails unless the body is a sensor with a solid shape, which a mesh or a terrain is not.
///
/// ```
/// use b3d_api::*;
///
/// b3d_init_physics();
/// let (lake, raft) = (b3d_create_pivot(), b3d_create_pivot());
/// b3d_set_position(lake, 0.0, -5.0, 0.0);
/// let water = b3d_create_physics_body(lake, BODY_BOX, 0.0, 50.0, 10.0, 50.0);
/// b3d_set_physics_body_sensor(water, true);
/// b3d_set_physics_body_fluid(water, 1000.0, 1.0);
/// b3d_create_physics_body(raft, BODY_BOX, 600.0, 2.0, 0.4, 3.0);
/// for _ in 0..600 {
///     b3d_step_physics();
/// }
/// assert!((b3d_entity_y(raft) - 0.1).abs() < 0.002);
/// ```
#[doc(alias = "b3dSetPhysicsBodyFluid")]
#[track_caller]
pub fn b3d_set_physics_body_fluid(sensor: Body, density: f32, drag: f32) {
    call("b3d_set_physics_body_fluid", |engine| {
        let simulation = engine.physics();
        simulation.bodies().id("sensor", sensor)?;
        let mut sensor = simulation.body_mut(sensor)?;
        let mut fluid = sensor.get().fluid().unwrap_or(Fluid::WATER);
        (fluid.density, fluid.drag) =
            (check::within("density", density, 0.0..=MAX_DENSITY)?, check::within("drag", drag, 0.0..=1e4)?);
        sensor.set_fluid((density > 0.0).then_some(fluid)).blame("sensor")
    })
}

/// The density and the drag of a body's fluid. They are zeros if it has none.
#[doc(alias = "b3dGetPhysicsBodyFluid")]
#[track_caller]
pub fn b3d_get_physics_body_fluid(body: Body) -> (f32, f32) {
    read("b3d_get_physics_body_fluid", body, |body| {
        body.fluid().map_or((0.0, 0.0), |fluid| (fluid.density, fluid.drag))
    })
}

/// Makes a body's fluid flow, in m/s along the body's own axes, up to 500. It fails if the body has no fluid.
#[doc(alias = "b3dSetPhysicsBodyCurrent")]
#[track_caller]
pub fn b3d_set_physics_body_current(body: Body, x: f32, y: f32, z: f32) {
    write("b3d_set_physics_body_current", body, |body| {
        let empty = || Fault::argument("body", "it has no fluid: call b3d_set_physics_body_fluid first");
        let mut fluid = body.get().fluid().ok_or_else(empty)?;
        fluid.current = check::vector(x, y, z)?;
        body.set_fluid(Some(fluid)).blame(VECTOR)
    })
}

/// The current of a body's fluid, in its own axes.
#[doc(alias = "b3dGetPhysicsBodyCurrent")]
#[track_caller]
pub fn b3d_get_physics_body_current(body: Body) -> Vec3 {
    read("b3d_get_physics_body_current", body, |body| body.fluid().map_or(Vec3::ZERO, |fluid| fluid.current))
}

/// How much of a body is in fluids, in m³.
#[doc(alias = "b3dGetPhysicsBodySubmergedVolume")]
#[track_caller]
pub fn b3d_get_physics_body_submerged_volume(body: Body) -> f32 {
    read("b3d_get_physics_body_submerged_volume", body, |body| body.submerged_volume())
}

/// How far a character's feet are under the surface of a fluid, in metres, or 0 if it is in none.
///
/// A fluid does not act on a character, so the game decides when it wades and when it swims.
#[doc(alias = "b3dGetCharacterDepth")]
#[track_caller]
pub fn b3d_get_character_depth(character: Character) -> f32 {
    call("b3d_get_character_depth", |engine| Ok(engine.simulation.character(character)?.depth()))
}

/// How far a point is under the surface of a fluid, in metres, or 0 if it is in none. Fluids that abut count as one.
#[doc(alias = "b3dFluidDepth")]
#[track_caller]
pub fn b3d_fluid_depth(x: f32, y: f32, z: f32) -> f32 {
    call("b3d_fluid_depth", |engine| {
        let found = engine.simulation.world.fluid_depth(check::coordinates(x, y, z)?.as_dvec3())?;
        Ok(found.map_or(0.0, |(depth, _)| depth))
    })
}
