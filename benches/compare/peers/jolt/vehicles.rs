//! Jolt's wheeled vehicle, at its default settings. Its wheels are rays, which is the fastest of its three testers.

use glam::Vec3;
use oxijolt_sys::*;

use super::{MOVING, from_vector, output, vector};
use crate::scenes::{Car, GRAVITY};

pub struct Vehicle {
    body: *mut JPH_Body,
    controller: *mut JPH_WheeledVehicleController,
    car: Car,
}

impl Vehicle {
    /// It lives as long as the system.
    pub fn new(system: *mut JPH_PhysicsSystem, body: *mut JPH_Body, car: Car) -> Self {
        // SAFETY: the system and the body are live, each other pointer is to a value that outlives the call that copies it or is
        // counted, and each cast is to a first base class.
        unsafe {
            // Its springs start at 1.5 Hz.
            let sag = GRAVITY / (std::f32::consts::TAU * 1.5).powi(2);
            let mut wheels = Car::WHEELS.map(|hub| {
                let wheel = JPH_WheelSettingsWV_Create();
                JPH_WheelSettingsWV_SetMaxSteerAngle(
                    wheel,
                    if hub.z > 0.0 { Car::MAX_STEERING } else { 0.0 },
                );
                JPH_WheelSettings_SetPosition(wheel.cast(), &vector(hub + 0.2 * Vec3::Y));
                JPH_WheelSettings_SetSuspensionMinLength(wheel.cast(), 0.0);
                JPH_WheelSettings_SetSuspensionMaxLength(wheel.cast(), 0.2 + sag);
                JPH_WheelSettings_SetRadius(wheel.cast(), Car::WHEEL_RADIUS);
                wheel.cast::<JPH_WheelSettings>()
            });
            let controller = JPH_WheeledVehicleControllerSettings_Create();
            JPH_WheeledVehicleControllerSettings_AddDifferential(controller, 3, 2);
            let mut settings = output(|settings| JPH_VehicleConstraintSettings_Init(settings));
            (settings.wheelsCount, settings.wheels, settings.controller) =
                (4, wheels.as_mut_ptr(), controller.cast());
            let constraint = JPH_VehicleConstraint_Create(body, &settings);
            let tester = JPH_VehicleCollisionTesterRay_Create(MOVING, &vector(Vec3::Y), 80f32.to_radians());
            JPH_VehicleConstraint_SetVehicleCollisionTester(constraint, tester.cast());
            JPH_PhysicsSystem_AddConstraint(system, constraint.cast());
            JPH_PhysicsSystem_AddStepListener(
                system,
                JPH_VehicleConstraint_AsPhysicsStepListener(constraint),
            );
            Self { body, controller: JPH_VehicleConstraint_GetController(constraint).cast(), car }
        }
    }

    pub fn drive(&self) {
        // SAFETY: both are live, and no step is running.
        unsafe {
            let speed =
                from_vector(output(|velocity| JPH_Body_GetLinearVelocity(self.body, velocity))).length();
            // Its right is towards -X.
            JPH_WheeledVehicleController_SetDriverInput(
                self.controller,
                self.car.throttle(speed),
                -self.car.steering,
                0.0,
                0.0,
            );
        }
    }
}
