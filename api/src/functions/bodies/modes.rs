//! What moves a body, how heavy it is, and which of its axes are locked.

use b3d_physics::{BodyMode, Locks, MAX_MASS, MIN_MASS};
use glam::{BVec3, Vec3};

use super::access::{blame_motion, read, write};
use crate::check;
use crate::engine::{Engine, call};
use crate::error::{Fault, Outcome};
use crate::functions::VECTOR;
use crate::handle::Body;

/// A body's [mode](b3d_set_physics_body_mode): it never moves by itself, and is put wherever its entity is.
pub const MODE_STATIC: i32 = 0;
/// A body's [mode](b3d_set_physics_body_mode): it moves to its entity, or keeps a velocity.
///
/// It pushes and carries other bodies, and is never pushed back.
pub const MODE_KINEMATIC: i32 = 1;
/// A body's [mode](b3d_set_physics_body_mode): it falls and is pushed, and drives its entity.
pub const MODE_DYNAMIC: i32 = 2;

/// A [lock](b3d_set_physics_body_locks): no movement along the world's X axis.
pub const LOCK_X: u32 = 1;
/// A [lock](b3d_set_physics_body_locks): no movement along the world's Y axis.
pub const LOCK_Y: u32 = 2;
/// A [lock](b3d_set_physics_body_locks): no movement along the world's Z axis.
pub const LOCK_Z: u32 = 4;
/// A [lock](b3d_set_physics_body_locks): no spin about the world's X axis.
pub const LOCK_ROTATION_X: u32 = 8;
/// A [lock](b3d_set_physics_body_locks): no spin about the world's Y axis.
pub const LOCK_ROTATION_Y: u32 = 16;
/// A [lock](b3d_set_physics_body_locks): no spin about the world's Z axis.
pub const LOCK_ROTATION_Z: u32 = 32;

/// Sets what moves a body: one of `MODE_*`.
///
/// A body that becomes dynamic keeps its velocities, so what was carried can be thrown. It has the
/// last mass that it was given, or else 1 kg. Any other change of mode stops it.
///
/// A kinematic body moves to where its entity is put: at a constant speed over the frame's length, or
/// over the next manual step.
///
/// A static or kinematic body is *carried* if a dynamic body, a character or a kinematic body with a velocity drives an
/// ancestor of its entity. It then moves with that carrier within each step, is teleported with it, and pushes and
/// carries what it touches. The two do not collide, though a sensor reports its carrier.
///
/// ```
/// use b3d_api::*;
///
/// b3d_init_physics();
/// let lift = b3d_create_pivot();
/// let body = b3d_create_physics_body(lift, BODY_BOX, 0.0, 2.0, 0.2, 2.0);
/// b3d_set_physics_body_mode(body, MODE_KINEMATIC);
/// // In each frame:
/// b3d_translate_entity(lift, 0.0, 1.5 * b3d_delta_time(), 0.0);
/// b3d_render_world();
/// b3d_flip();
/// assert!((b3d_get_physics_body_velocity(body).y - 1.5).abs() < 0.001);
/// ```
#[doc(alias = "b3dSetPhysicsBodyMode")]
#[track_caller]
pub fn b3d_set_physics_body_mode(body: Body, mode: i32) {
    call("b3d_set_physics_body_mode", |engine| {
        let mode = match mode {
            MODE_STATIC => BodyMode::Static,
            MODE_KINEMATIC => BodyMode::Kinematic,
            MODE_DYNAMIC => BodyMode::Dynamic,
            _ => {
                let reason = format!("{mode} is not MODE_STATIC, MODE_KINEMATIC or MODE_DYNAMIC");
                return Err(Fault::argument("mode", reason));
            }
        };
        engine.physics();
        engine.simulation.bodies_mut().set_mode(&mut engine.scene, body, mode)
    })
}

/// What moves a body: one of `MODE_*`.
#[doc(alias = "b3dGetPhysicsBodyMode")]
#[track_caller]
pub fn b3d_get_physics_body_mode(body: Body) -> i32 {
    read("b3d_get_physics_body_mode", body, |body| match body.mode() {
        BodyMode::Static => MODE_STATIC,
        BodyMode::Kinematic => MODE_KINEMATIC,
        BodyMode::Dynamic => MODE_DYNAMIC,
    })
}

pub(super) fn check_mass(mass: f32) -> Outcome<f32> {
    match check::not_negative("mass", mass)? {
        0.0 => Ok(0.0),
        _ => check::within("mass", mass, MIN_MASS..=MAX_MASS),
    }
}

/// Sets a body's mass, from 10⁻⁶ to 10¹² kg or 0, and its inertia to match.
///
/// As at creation, 0 makes it static, and any other mass makes a static body dynamic. A kinematic body
/// keeps the mass for when it is dynamic.
#[doc(alias = "b3dSetPhysicsBodyMass")]
#[track_caller]
pub fn b3d_set_physics_body_mass(body: Body, mass: f32) {
    call("b3d_set_physics_body_mass", |engine| {
        let mut state = engine.physics().body_mut(body)?;
        let mode = if check_mass(mass)? == 0.0 {
            BodyMode::Static
        } else {
            state.set_mass(mass)?;
            if state.get().mode() == BodyMode::Kinematic { BodyMode::Kinematic } else { BodyMode::Dynamic }
        };
        engine.simulation.bodies_mut().set_mode(&mut engine.scene, body, mode)
    })
}

/// A body's mass in kilograms: 0 while it is static.
#[doc(alias = "b3dGetPhysicsBodyMass")]
#[track_caller]
pub fn b3d_get_physics_body_mass(body: Body) -> f32 {
    read(
        "b3d_get_physics_body_mass",
        body,
        |body| if body.mode() == BodyMode::Static { 0.0 } else { body.mass() },
    )
}

/// Moves a body's centre of mass, in metres from its origin along its own axes. Scaling the entity
/// afterwards moves it in proportion.
#[doc(alias = "b3dSetPhysicsBodyCenterOfMass")]
#[track_caller]
pub fn b3d_set_physics_body_center_of_mass(body: Body, x: f32, y: f32, z: f32) {
    call("b3d_set_physics_body_center_of_mass", |engine| {
        engine.physics().bodies_mut().set_center_of_mass(body, check::vector(x, y, z)?)
    })
}

/// A body's centre of mass, in metres from its origin along its own axes. It starts as that of its shape.
#[doc(alias = "b3dGetPhysicsBodyCenterOfMass")]
#[track_caller]
pub fn b3d_get_physics_body_center_of_mass(body: Body) -> Vec3 {
    call("b3d_get_physics_body_center_of_mass", |Engine { simulation, .. }| {
        simulation.bodies().center_of_mass(&simulation.world, body)
    })
}

/// Sets the world axes along and about which a dynamic body may not move: 0, or any of `LOCK_*` together.
/// It starts at 0. Any other bit is an error.
#[doc(alias = "b3dSetPhysicsBodyLocks")]
#[track_caller]
pub fn b3d_set_physics_body_locks(body: Body, locks: u32) {
    write("b3d_set_physics_body_locks", body, |body| {
        if locks >= 2 * LOCK_ROTATION_Z {
            return Err(Fault::argument("locks", format!("{locks} has a bit that is none of LOCK_*")));
        }
        let axes = |bits: [u32; 3]| BVec3::from(bits.map(|bit| locks & bit != 0));
        body.set_locks(Locks {
            translation: axes([LOCK_X, LOCK_Y, LOCK_Z]),
            rotation: axes([LOCK_ROTATION_X, LOCK_ROTATION_Y, LOCK_ROTATION_Z]),
        });
        Ok(())
    })
}

/// The `LOCK_*` that a body has.
#[doc(alias = "b3dGetPhysicsBodyLocks")]
#[track_caller]
pub fn b3d_get_physics_body_locks(body: Body) -> u32 {
    read("b3d_get_physics_body_locks", body, |body| {
        let Locks { translation, rotation } = body.locks();
        translation.bitmask() * LOCK_X + rotation.bitmask() * LOCK_ROTATION_X
    })
}

/// Sets a body's moments of inertia about its own axes, through its centre of mass, in kg·m². Three zeros go back to its shape's.
///
/// They scale with a later change of mass, and stay as they are when it is resized. It fails for a body that has never had a mass, and for
/// a moment that is not within a factor of a million of its mass times its radius squared.
#[doc(alias = "b3dSetPhysicsBodyInertia")]
#[track_caller]
pub fn b3d_set_physics_body_inertia(body: Body, x: f32, y: f32, z: f32) {
    write("b3d_set_physics_body_inertia", body, |body| {
        let moments = Some(check::vector(x, y, z)?).filter(|&moments| moments != Vec3::ZERO);
        blame_motion(body.set_inertia(moments), VECTOR)
    })
}

/// A body's moments of inertia about its own axes, through its centre of mass, in kg·m².
#[doc(alias = "b3dGetPhysicsBodyInertia")]
#[track_caller]
pub fn b3d_get_physics_body_inertia(body: Body) -> Vec3 {
    call("b3d_get_physics_body_inertia", |engine| {
        let (world, id) = (engine.simulation.built_world(), engine.simulation.bodies().id("body", body)?);
        Ok(world.body(id)?.inertia().diagonal())
    })
}
