//! Vehicles: a chassis, which is an ordinary body, on wheels that are cast at the ground.
//!
//! | Stage of a step | Module |
//! |---|---|
//! | the constants that follow from the [`settings`] | [`tuning`] |
//! | point the wheels | [`steering`] |
//! | find what is under each | [`ground`], [`cast`], [`reach`] |
//! | the engine, the gears and the brakes | [`drivetrain`] |
//!
//! The solver then solves the suspension and the tyres, in its sub-steps.

mod cast;
mod drivetrain;
mod ground;
mod reach;
mod settings;
mod steering;
mod store;
mod tuning;
mod wheel;

use glam::{Vec2, Vec3A};
use smallvec::SmallVec;

pub(crate) use drivetrain::WheelTorques;
pub(crate) use ground::WheelGround;
pub use settings::{Controls, VehicleKind, VehicleSettings, WheelDef};
pub use store::VehicleId;
pub(crate) use store::{VehicleScratch, Vehicles, find_ground_again};
pub(crate) use wheel::Wheel;
pub use wheel::{WheelContact, WheelState};

use crate::base::step::StepContext;
use drivetrain::Drivetrain;
use ground::Surroundings;
use tuning::Tuning;

#[derive(Clone, Debug)]
pub(crate) struct Vehicle {
    pub chassis: u32,
    pub serial: u64,
    pub settings: VehicleSettings,
    pub controls: Controls,
    pub wheels: Vec<Wheel>,
    pub tuning: Tuning,
    pub drivetrain: Drivetrain,
    /// It follows that of the controls, at a limited rate.
    pub steering: f32,
    /// Forwards, over its ground if it has any (m/s).
    pub speed: f32,
    /// The lean towards +X that a motorcycle is being brought to (rad), and the warm start of that (N·m).
    pub lean: Option<f32>,
    pub balance_torque: f32,
    /// The bodies that it has [links](crate::constraint_graph::WheelLinks) to, in ascending order.
    pub grounds: SmallVec<[u32; 4]>,
    /// Whether joints or contacts act on the chassis.
    pub is_coupled: bool,
    /// Whether it is new or has been teleported, so that its wheels have no history.
    pub is_placed: bool,
    /// Whether its ground was edited, which its dampers must not feel as a speed.
    pub is_ground_edited: bool,
}

impl Vehicle {
    /// With no wheels.
    pub fn new(chassis: u32, serial: u64) -> Self {
        Self {
            chassis,
            serial,
            settings: VehicleSettings::default(),
            controls: Controls::default(),
            wheels: Vec::new(),
            tuning: Tuning::default(),
            drivetrain: Drivetrain { gear: 1, ..Drivetrain::default() },
            steering: 0.0,
            speed: 0.0,
            lean: None,
            balance_torque: 0.0,
            grounds: SmallVec::new(),
            is_coupled: false,
            is_placed: true,
            is_ground_edited: false,
        }
    }

    /// Has its tuning follow a change to its settings or its wheels.
    pub fn forget_tuning(&mut self) {
        self.tuning.basis = None;
    }

    /// For a vehicle that falls asleep.
    pub fn stop(&mut self) {
        self.speed = 0.0;
        for wheel in &mut self.wheels {
            (wheel.spin, wheel.velocity) = (0.0, Vec2::ZERO);
            wheel.ground.iter_mut().for_each(|ground| (ground.lag, ground.drift) = (0.0, 0.0));
        }
    }

    /// Prepares it for a step. Returns whether it must stay awake, however slowly it moves.
    fn prepare(&mut self, world: Surroundings, step: &StepContext) -> bool {
        let body = &world.bodies.all[self.chassis];
        self.tune(body, step.gravity);
        self.steer(body, step.gravity, step.dt);
        self.find_ground(world, step);
        self.apply_pedals(step.dt);
        self.is_coupled = world.graph.has_links(self.chassis);

        let is_moving = |wheel: &Wheel| {
            wheel.torques.track_speed != 0.0
                || wheel.spin.abs() * wheel.def.radius > body.sleep_speed()
                || wheel.ground.is_some_and(|ground| ground.surface_velocity != Vec3A::ZERO)
        };
        self.controls.throttle != 0.0
            || self.steering != self.controls.steering
            || self.wheels.iter().any(is_moving)
    }

    /// The bodies that its wheels act on, in ascending order.
    fn bodies_under(&self) -> SmallVec<[u32; 4]> {
        let mut bodies = SmallVec::new();
        for ground in self.wheels.iter().filter_map(|wheel| wheel.ground.as_ref()) {
            for body in [ground.body].into_iter().chain(ground.support) {
                if let Err(place) = bodies.binary_search(&body) {
                    bodies.insert(place, body);
                }
            }
        }
        bodies
    }
}
