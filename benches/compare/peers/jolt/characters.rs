//! Jolt's character controller, with the padding, slope, step and snap of b3d's characters.

use std::ptr::null;

use glam::{Quat, Vec3};
use oxijolt_sys::*;

use super::bodies::Shape;
use super::{MOVING, from_vector, output, quaternion, vector};
use crate::scenes::engine::State;
use crate::scenes::{Body, GRAVITY};

pub struct Character {
    controller: *mut JPH_CharacterVirtual,
    /// The velocity that it walks at.
    wanted: Vec3,
}

impl Character {
    /// It must be dropped before the system.
    pub fn new(system: *mut JPH_PhysicsSystem, body: &Body, shape: &Shape) -> Self {
        // SAFETY: the system and the shape are live, and the settings are a plain structure that starts from Jolt's defaults.
        let controller = unsafe {
            let mut settings = output(|settings| JPH_CharacterVirtualSettings_Init(settings));
            settings.base.shape = shape.0;
            settings.base.maxSlopeAngle = 50f32.to_radians();
            settings.characterPadding = 0.02;
            settings.mass = body.mass;
            JPH_CharacterVirtual_Create(
                &settings,
                &vector(body.position),
                &quaternion(body.rotation),
                0,
                system,
            )
        };
        Self { controller, wanted: body.velocity }
    }

    /// The controller leaves gravity, and the motion of the ground, to the caller.
    pub fn walk(&self, system: *mut JPH_PhysicsSystem, dt: f32) {
        // Those that b3d has no setting for are Jolt's defaults.
        let settings = JPH_ExtendedUpdateSettings {
            stickToFloorStepDown: vector(-0.5 * Vec3::Y),
            walkStairsStepUp: vector(0.4 * Vec3::Y),
            walkStairsMinStepForward: 0.02,
            walkStairsStepForwardTest: 0.15,
            walkStairsCosAngleForwardContact: 75f32.to_radians().cos(),
            walkStairsStepDownExtra: vector(Vec3::ZERO),
        };
        let base = self.controller.cast::<JPH_CharacterBase>();
        // SAFETY: the controller and the system are live, no step is running, and a null filter accepts everything.
        unsafe {
            let carried = if JPH_CharacterBase_GetGroundState(base) == JPH_GroundState_OnGround {
                from_vector(output(|velocity| JPH_CharacterBase_GetGroundVelocity(base, velocity)))
            } else {
                self.state().velocity * Vec3::Y
            };
            JPH_CharacterVirtual_SetLinearVelocity(
                self.controller,
                &vector(carried + self.wanted - GRAVITY * dt * Vec3::Y),
            );
            JPH_CharacterVirtual_ExtendedUpdate(
                self.controller,
                dt,
                &settings,
                MOVING,
                system,
                null(),
                null(),
            );
        }
    }

    pub fn state(&self) -> State {
        // SAFETY: the controller is live, and the outputs are plain structures.
        let [position, velocity] = unsafe {
            [
                output(|position| JPH_CharacterVirtual_GetPosition(self.controller, position)),
                output(|velocity| JPH_CharacterVirtual_GetLinearVelocity(self.controller, velocity)),
            ]
        }
        .map(from_vector);
        State { position, rotation: Quat::IDENTITY, velocity, spin: Vec3::ZERO, asleep: false }
    }
}

impl Drop for Character {
    fn drop(&mut self) {
        // SAFETY: the controller is live, and is destroyed once.
        unsafe { JPH_CharacterBase_Destroy(self.controller.cast()) }
    }
}
