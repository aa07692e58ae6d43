//! The public settings, as format 1 has them.
//!
//! Each is serde's remote definition of a public type. So a field that is added to that type does not change the format, and fails to
//! compile here until it is skipped or stored by a later version.

use glam::{DVec3, Quat, Vec3};
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
#[serde(remote = "crate::BodyMode")]
pub(super) enum BodyMode {
    Static,
    Kinematic,
    Dynamic,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Rule(#[serde(with = "Combine")] pub crate::Combine);

#[derive(Serialize, Deserialize)]
#[serde(remote = "crate::Combine")]
enum Combine {
    GeometricMean,
    Average,
    Min,
    Multiply,
    Max,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "crate::PartSettings")]
pub(super) struct PartSettings {
    friction: Option<f32>,
    restitution: Option<f32>,
    layers: Option<(u32, u32)>,
    sensor: bool,
    tag: Option<i32>,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "crate::Motor")]
pub(super) struct Motor {
    speed: f32,
    max_force: f32,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "crate::Servo")]
pub(super) struct Servo {
    hertz: f32,
    damping_ratio: f32,
    max_force: f32,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "crate::Spring")]
pub(super) struct Spring {
    stiffness: f32,
    damping: f32,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "crate::Target")]
pub(super) struct Target {
    position: DVec3,
    rotation: Quat,
    max_force: f32,
    max_torque: f32,
    velocity: Vec3,
    angular_velocity: Vec3,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "crate::CharacterShape")]
pub(super) enum CharacterShape {
    Capsule { radius: f32, height: f32 },
    Cylinder { radius: f32, height: f32 },
    Sphere { radius: f32 },
    Cuboid { radius: f32, height: f32 },
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "crate::CharacterSettings")]
pub(super) struct CharacterSettings {
    mass: f32,
    max_strength: f32,
    max_slope: f32,
    step_height: f32,
    floor_snap: f32,
    padding: f32,
    recovery_speed: f32,
    predictive_distance: f32,
    back_faces: bool,
    gravity_scale: f32,
    wind: Vec3,
    wind_resistance: f32,
    force: Vec3,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "crate::VehicleSettings")]
pub(super) struct VehicleSettings {
    #[serde(with = "OptionalKind")]
    kind: Option<crate::VehicleKind>,
    grip: f32,
    max_steering: f32,
    suspension_frequency: Option<f32>,
    suspension_damping: f32,
    suspension_travel: Option<f32>,
    anti_roll: f32,
    power: Option<f32>,
    max_engine_speed: f32,
    gears: Option<Vec<f32>>,
    differential_lock: f32,
    brake_force: Option<f32>,
    drag_area: Option<f32>,
    rolling_resistance: f32,
    anti_lock: bool,
    traction_control: bool,
    stability_control: bool,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Option<crate::VehicleKind>")]
enum OptionalKind {
    None,
    Some(#[serde(with = "VehicleKind")] crate::VehicleKind),
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "crate::VehicleKind")]
enum VehicleKind {
    Car,
    Tracked,
    Motorcycle,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "crate::Controls")]
pub(super) struct Controls {
    throttle: f32,
    brake: f32,
    steering: f32,
    handbrake: f32,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "crate::WheelDef")]
pub(super) struct WheelDef {
    position: Vec3,
    radius: f32,
    width: f32,
    steered: bool,
    driven: bool,
}
