//! What a program says of a vehicle.

use glam::Vec3;

use crate::base::error::Result;
use crate::base::limits::{MAX_GEARS, MAX_LOAD, MAX_RATIO, MAX_SETTING, MAX_SIZE, MIN_SIZE};
use crate::base::validate::{components_within, within};

/// The largest angle of steering, which is short of a right angle (rad).
const MAX_STEERING: f32 = 1.4835299;

/// How a vehicle steers and stays up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum VehicleKind {
    /// Its steered wheels turn about one centre, which is abeam of the others.
    Car,
    /// Every wheel is driven, and none steers. Those on each side turn together, and it steers by their difference, also on the spot.
    Tracked,
    /// It leans into a turn and keeps itself up. Its steering is a fraction of the hardest turn that its grip allows.
    Motorcycle,
}

/// The inputs of a vehicle. They last until they are set again.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Controls {
    /// From -1, which drives it backwards, to 1.
    pub throttle: f32,
    /// From 0 to 1.
    pub brake: f32,
    /// From -1 to 1, which turns it towards its own +X.
    pub steering: f32,
    /// From 0 to 1. It locks the wheels that do not steer, and at a crawl all of them.
    pub handbrake: f32,
}

impl Controls {
    pub(crate) fn checked(self) -> Result<Self> {
        within("the throttle", self.throttle, -1.0..=1.0)?;
        within("the brake", self.brake, 0.0..=1.0)?;
        within("the steering", self.steering, -1.0..=1.0)?;
        within("the handbrake", self.handbrake, 0.0..=1.0).map(|_| self)
    }
}

/// A wheel, for [`VehicleMut::add_wheel`](crate::VehicleMut::add_wheel).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct WheelDef {
    /// Where its centre rests under the vehicle's weight, in the chassis' space (m).
    pub position: Vec3,
    /// In metres.
    pub radius: f32,
    /// In metres. It starts at 0.6 of the radius.
    pub width: f32,
    /// Whether the steering turns it.
    pub steered: bool,
    /// Whether the engine turns it.
    pub driven: bool,
}

impl WheelDef {
    /// One that is neither steered nor driven.
    pub fn new(position: impl Into<Vec3>, radius: f32) -> Self {
        Self { position: position.into(), radius, width: 0.6 * radius, steered: false, driven: false }
    }

    /// Sets [`Self::steered`](#structfield.steered).
    #[must_use]
    pub fn steered(self, steered: bool) -> Self {
        Self { steered, ..self }
    }

    /// Sets [`Self::driven`](#structfield.driven).
    #[must_use]
    pub fn driven(self, driven: bool) -> Self {
        Self { driven, ..self }
    }

    pub(crate) fn checked(self) -> Result<Self> {
        components_within("the wheel's position", self.position, MAX_SIZE)?;
        within("the wheel's radius", self.radius, MIN_SIZE..=0.5 * MAX_SIZE)?;
        within("the wheel's width", self.width, 0.0..=MAX_SIZE).map(|_| self)
    }
}

/// How a vehicle drives. What is `None` follows from its mass and the size of its wheels, and
/// [`VehicleRef::effective_settings`](crate::VehicleRef::effective_settings) gives its value. The figures here are for wheels of radius 0.33 m.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct VehicleSettings {
    /// By default a motorcycle if it has two or more wheels and all are in line, and otherwise a car.
    pub kind: Option<VehicleKind>,
    /// The tyres' friction, which combines with the ground's as a body's does. It starts at 1.
    pub grip: f32,
    /// The angle at full lock of a wheel midway between the furthest steered ones, up to 85°. It starts at 35° (rad).
    pub max_steering: f32,
    /// How fast the chassis bounces on its springs: by default 1.6 Hz.
    pub suspension_frequency: Option<f32>,
    /// The damping ratio of that. It starts at 0.5.
    pub suspension_damping: f32,
    /// How far a wheel can rise from where it rests: by default 0.6 of the radius. It drops until its spring is slack, or as far (m).
    pub suspension_travel: Option<f32>,
    /// The stiffness of the bar between each pair of opposite wheels, over that of their springs. It starts at 0.5.
    pub anti_roll: f32,
    /// The engine's, which it has from 60% of its top speed up: by default 80 W for each kg, or 20 on tracks (W).
    pub power: Option<f32>,
    /// It starts at 6,500 turns a minute (rad/s).
    pub max_engine_speed: f32,
    /// The turns of the engine for each of the wheels, from the first gear up. Reverse has the first ratio. By default there are five,
    /// which suit the power and the drag.
    pub gears: Option<Vec<f32>>,
    /// From 0, an open differential that gives each driven wheel the same torque, to 1, which locks them together. It starts at 0.25.
    pub differential_lock: f32,
    /// The force of all the brakes at the treads: by default enough to lock the wheels on a good road (N).
    pub brake_force: Option<f32>,
    /// Its frontal area times its drag coefficient: by default such that the default power gives 50 m/s, or 18 on tracks (m²).
    pub drag_area: Option<f32>,
    /// The force against rolling, over the load. The ground's is used if that is more. It starts at 0.015.
    pub rolling_resistance: f32,
    /// Whether the brakes stop short of locking a wheel, so that it still steers. It starts on, like the next two.
    pub anti_lock: bool,
    /// Whether the engine stops short of spinning a wheel.
    pub traction_control: bool,
    /// Whether a car at speed steers no further than its tyres can follow, runs wide before it would spin, and slides before it would roll over.
    pub stability_control: bool,
}

impl Default for VehicleSettings {
    fn default() -> Self {
        Self {
            kind: None,
            grip: 1.0,
            max_steering: 35f32.to_radians(),
            suspension_frequency: None,
            suspension_damping: 0.5,
            suspension_travel: None,
            anti_roll: 0.5,
            power: None,
            max_engine_speed: 6500.0 * std::f32::consts::TAU / 60.0,
            gears: None,
            differential_lock: 0.25,
            brake_force: None,
            drag_area: None,
            rolling_resistance: 0.015,
            anti_lock: true,
            traction_control: true,
            stability_control: true,
        }
    }
}

impl VehicleSettings {
    pub(crate) fn checked(self) -> Result<Self> {
        let numbers = [
            ("the grip", Some(self.grip), 0.0..=MAX_SETTING),
            ("the largest angle of steering in radians", Some(self.max_steering), 0.0..=MAX_STEERING),
            ("the suspension's frequency", self.suspension_frequency, 0.001..=1000.0),
            ("the suspension's damping ratio", Some(self.suspension_damping), 0.0..=100.0),
            ("the suspension's travel", self.suspension_travel, 0.0..=MAX_SIZE),
            ("the anti-roll stiffness", Some(self.anti_roll), 0.0..=100.0),
            ("the power", self.power, 0.0..=MAX_LOAD),
            ("the engine's top speed in radians a second", Some(self.max_engine_speed), 0.01..=MAX_RATIO),
            ("the differential's lock", Some(self.differential_lock), 0.0..=1.0),
            ("the brakes' force", self.brake_force, 0.0..=MAX_LOAD),
            ("the drag area", self.drag_area, 0.0..=MAX_SIZE * MAX_SIZE),
            ("the rolling resistance", Some(self.rolling_resistance), 0.0..=MAX_SETTING),
        ];
        for (name, value, range) in numbers {
            value.map(|value| within(name, value, range)).transpose()?;
        }
        if let Some(gears) = &self.gears {
            within("the number of gears", gears.len() as f32, 1.0..=MAX_GEARS as f32)?;
            let mut highest = MAX_RATIO;
            for &ratio in gears {
                highest = within(
                    "a gear's ratio, which must not exceed the last,",
                    ratio,
                    MAX_RATIO.recip()..=highest,
                )?;
            }
        }
        Ok(self)
    }
}
