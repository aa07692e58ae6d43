//! Which bodies collide with which. Any change here wakes what rests on the body.

use super::access::{read, write};
use crate::engine::{Engine, call};
use crate::error::{Blame, Fault, Outcome};
use crate::handle::{Body, Entity};

/// Takes a body out of steps and queries, or puts it back with the velocities that it had. It starts enabled.
#[doc(alias = "b3dSetPhysicsBodyEnabled")]
#[track_caller]
pub fn b3d_set_physics_body_enabled(body: Body, enabled: bool) {
    call("b3d_set_physics_body_enabled", |engine| {
        engine.physics();
        engine.simulation.bodies_mut().set_enabled(&mut engine.scene, body, enabled)
    })
}

/// Whether a body takes part in steps and queries.
#[doc(alias = "b3dGetPhysicsBodyEnabled")]
#[track_caller]
pub fn b3d_get_physics_body_enabled(body: Body) -> bool {
    read("b3d_get_physics_body_enabled", body, |body| body.is_enabled())
}

/// Makes a body a sensor, or solid again. A sensor pushes nothing, and
/// [reports](crate::b3d_contact_events) what enters and leaves it, unless both are static.
#[doc(alias = "b3dSetPhysicsBodySensor")]
#[track_caller]
pub fn b3d_set_physics_body_sensor(body: Body, sensor: bool) {
    write("b3d_set_physics_body_sensor", body, |body| {
        body.set_sensor(sensor);
        Ok(())
    })
}

/// Whether a body is a sensor.
#[doc(alias = "b3dGetPhysicsBodySensor")]
#[track_caller]
pub fn b3d_get_physics_body_sensor(body: Body) -> bool {
    read("b3d_get_physics_body_sensor", body, |body| body.is_sensor())
}

/// Sets the layers that a body is in, and the `mask` of those that it collides with. Layer n is the bit `1 << (n - 1)`.
///
/// A body starts in layer 1 and collides with all. Two bodies collide only if each accepts the other.
#[doc(alias = "b3dSetPhysicsBodyLayers")]
#[track_caller]
pub fn b3d_set_physics_body_layers(body: Body, layers: u32, mask: u32) {
    write("b3d_set_physics_body_layers", body, |body| {
        body.set_layers(layers, mask);
        Ok(())
    })
}

/// The layers that a body is in, and the mask of those that it collides with.
#[doc(alias = "b3dGetPhysicsBodyLayers")]
#[track_caller]
pub fn b3d_get_physics_body_layers(body: Body) -> (u32, u32) {
    read("b3d_get_physics_body_layers", body, |body| (body.layers(), body.mask()))
}

/// Makes the bodies or characters of two entities pass through each other, or collide again. The setting ends when
/// either is freed.
///
/// It fails for an entity that has neither, and if `a` is `b`.
#[doc(alias = "b3dIgnoreCollision")]
#[track_caller]
pub fn b3d_ignore_collision(a: Entity, b: Entity, ignore: bool) {
    call("b3d_ignore_collision", |engine| {
        let a = body_id(engine, "a", a)?;
        let b = body_id(engine, "b", b)?;
        engine.physics().world.set_ignored(a, b, ignore).blame("b")
    })
}

/// Whether the bodies or characters of two entities have been set to pass through each other.
#[doc(alias = "b3dIsCollisionIgnored")]
#[track_caller]
pub fn b3d_is_collision_ignored(a: Entity, b: Entity) -> bool {
    call("b3d_is_collision_ignored", |engine| {
        let a = body_id(engine, "a", a)?;
        let b = body_id(engine, "b", b)?;
        Ok(engine.simulation.world.is_ignored(a, b)?)
    })
}

fn body_id(engine: &Engine, argument: &'static str, entity: Entity) -> Outcome<b3d_physics::BodyId> {
    let actor = engine.scene[engine.scene.find(argument, entity)?].colliding_actor();
    let lack = || Fault::argument(argument, format!("entity {} has no body or character", entity.0));
    Ok(engine.simulation.actor(actor.ok_or_else(lack)?)?.id())
}
