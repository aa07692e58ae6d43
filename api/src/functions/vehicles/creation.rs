//! Making and freeing vehicles.

use crate::engine::{Engine, call};
use crate::handle::{Body, Vehicle};
use crate::simulate::entity_of;

/// Makes a dynamic body the chassis of a vehicle, which faces its +Z. [Add its wheels](crate::b3d_add_vehicle_wheel) next.
///
/// If the body has the default linear damping it loses that, since a vehicle has air drag. It fails if the body is not dynamic, or is a
/// chassis already.
#[doc(alias = "b3dCreateVehicle")]
#[track_caller]
pub fn b3d_create_vehicle(chassis: Body) -> Vehicle {
    call("b3d_create_vehicle", |engine| engine.physics().create_vehicle(chassis))
}

/// Frees a vehicle. Its chassis stays as a plain body, and the entities of its wheels stay where they are.
#[doc(alias = "b3dFreeVehicle")]
#[track_caller]
pub fn b3d_free_vehicle(vehicle: Vehicle) {
    call("b3d_free_vehicle", |engine| {
        engine.physics();
        engine.simulation.remove_vehicle(&mut engine.scene, vehicle)
    })
}

/// A vehicle's body.
#[doc(alias = "b3dGetVehicleChassis")]
#[track_caller]
pub fn b3d_get_vehicle_chassis(vehicle: Vehicle) -> Body {
    call("b3d_get_vehicle_chassis", |Engine { scene, simulation, .. }| {
        let node = scene.graph.node_of(entity_of(simulation.vehicle(vehicle)?.chassis().user_data()));
        Ok(node.and_then(|node| scene[node].body()).unwrap_or_default())
    })
}

/// The vehicle whose chassis a body is, or a null handle. That is no error.
#[doc(alias = "b3dGetPhysicsBodyVehicle")]
#[track_caller]
pub fn b3d_get_physics_body_vehicle(body: Body) -> Vehicle {
    call("b3d_get_physics_body_vehicle", |Engine { simulation, .. }| {
        Ok(simulation.vehicles().of(simulation.body(body)?.id()).unwrap_or_default())
    })
}
