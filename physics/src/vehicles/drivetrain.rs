//! The engine, the gearbox and the brakes: from the controls to the forces at the treads.

use serde::{Deserialize, Serialize};

use super::{Vehicle, VehicleKind};
use crate::base::portable::MinMax;
use crate::base::tuning::STANDARD_GRAVITY;

/// These are fractions of the engine's top speed: at idle, what full throttle adds while the clutch slips, and where it has all its torque and
/// all its power.
const IDLE: f32 = 0.13;
const LAUNCH: f32 = 0.25;
const FULL_TORQUE: f32 = 0.4;
const FULL_POWER: f32 = 0.6;

/// The fraction of its torque that it has at a standstill.
const STALL_TORQUE: f32 = 0.75;

/// The fraction with which it brakes at its top speed, with no throttle.
const ENGINE_BRAKING: f32 = 0.1;

/// It changes up at these fractions of its top speed, with no throttle and with all, and down when it would be this much below that.
const UPSHIFT: [f32; 2] = [0.5, 0.88];
const DOWNSHIFT_MARGIN: f32 = 0.1;

/// How long a change cuts the drive, and the time constant of the engine's speed as a program reads it (s).
const SHIFT_TIME: f32 = 0.15;
const ENGINE_TIME: f32 = 0.06;

/// The handbrake's force on a wheel, over the brake's.
const HANDBRAKE_FORCE: f32 = 1.5;

/// How fast a tracked vehicle's tracks would turn it at full lock if they did not slip (rad/s), and the most of its side grip that this would take at speed.
/// They do slip, so it turns about half as fast.
const TRACK_TURN_RATE: f32 = 1.2;
const TRACK_CORNERING: f32 = 1.3;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Drivetrain {
    /// From 1 up, -1 for reverse, or 0 for neutral.
    pub gear: i32,
    /// The one that the program has chosen.
    pub held_gear: Option<i32>,
    /// Until the present change of gear ends (s).
    pub shift_time: f32,
    /// In rad/s.
    pub engine_speed: f32,
    /// The mean spin of the driven wheels at the engine's top speed (rad/s).
    pub max_spin: f32,
    /// The most force that the differential moves to or from a wheel (N).
    pub max_coupling: f32,
}

/// The torques on a wheel in one step, as forces at its tread (N).
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct WheelTorques {
    pub drive: f32,
    pub brake: f32,
    /// More brake, for each unit of load.
    pub rolling: f32,
    /// How much faster than the mean of the others its track is to run (m/s).
    pub track_speed: f32,
    pub has_anti_lock: bool,
    pub has_traction_control: bool,
}

impl Vehicle {
    /// Changes gear if that is due, and sets each wheel's torques for a step of `dt`.
    pub(super) fn apply_pedals(&mut self, dt: f32) {
        let driven = || self.wheels.iter().filter(|wheel| wheel.tuning.is_driven);
        let spin = driven().map(|wheel| wheel.spin).sum::<f32>() * self.tuning.driven_fraction;
        let is_grounded = self.wheels.iter().any(|wheel| wheel.ground.is_some());
        // A spinning or a locked wheel should not change gear.
        let road_spin =
            driven().map(|wheel| self.speed / wheel.def.radius).sum::<f32>() * self.tuning.driven_fraction;
        self.choose_gear(road_spin, dt);

        let Self { settings, tuning, controls, drivetrain, wheels, .. } = self;
        let (throttle, top) = (controls.throttle.abs(), settings.max_engine_speed);
        let ratio =
            drivetrain.gear.unsigned_abs().checked_sub(1).map_or(0.0, |nth| tuning.gears[nth as usize]);
        let direction = drivetrain.gear.signum() as f32;
        let geared = (direction * spin * ratio / top).fmax(0.0);
        let free = IDLE + throttle * if ratio == 0.0 { 1.0 - IDLE } else { LAUNCH };
        let fraction = geared.fmax(free).fmin(1.0);
        drivetrain.engine_speed += (fraction * top - drivetrain.engine_speed) * dt / (dt + ENGINE_TIME);

        let peak = if drivetrain.shift_time > 0.0 {
            0.0
        } else {
            ratio * tuning.power / (FULL_POWER * top) * tuning.driven_fraction
        };
        let curve = (STALL_TORQUE + (1.0 - STALL_TORQUE) * geared / FULL_TORQUE)
            .fmin(1.0)
            .fmin(FULL_POWER / geared.fmax(FULL_POWER));
        let torque = direction * throttle * peak * curve;
        let drag = if throttle == 0.0 { ENGINE_BRAKING * peak * geared.fmin(1.0) } else { 0.0 };
        drivetrain.max_spin = top / ratio.fmax(f32::MIN_POSITIVE);
        // A motorcycle cannot be steered backwards at speed.
        if drivetrain.gear < 0
            && tuning.kind == Some(VehicleKind::Motorcycle)
            && let Some(wheel) = wheels.first()
        {
            drivetrain.max_spin = drivetrain.max_spin.fmin(tuning.crawl / wheel.def.radius);
        }

        let is_tracked = tuning.kind == Some(VehicleKind::Tracked);
        let lock = if is_tracked { 1.0 } else { settings.differential_lock };
        let side_grip = wheels.iter().find_map(|wheel| wheel.ground).map_or(1.0, |ground| ground.friction.y);
        let turn_rate = (TRACK_TURN_RATE / tuning.time_scale)
            .fmin(TRACK_CORNERING * side_grip * STANDARD_GRAVITY / self.speed.abs().fmax(tuning.crawl));
        let turn_rate = if is_tracked {
            turn_rate * self.steering * (1.0 - controls.brake.fmax(controls.handbrake))
        } else {
            0.0
        };
        // Two wheels cannot hold a car on a steep hill.
        let is_parked = self.speed.abs() < tuning.crawl && throttle == 0.0
            || wheels.iter().all(|wheel| wheel.tuning.is_steered);
        drivetrain.max_coupling = 0.0;
        for wheel in wheels {
            let handbrake = if is_parked || !wheel.tuning.is_steered { controls.handbrake } else { 0.0 };
            let share = if wheel.tuning.is_driven { wheel.def.radius.recip() } else { 0.0 };
            let drive = torque * share * (1.0 - handbrake);
            let brake =
                wheel.tuning.brake_force * (controls.brake + HANDBRAKE_FORCE * handbrake) + drag * share;
            let rolling = settings
                .rolling_resistance
                .fmax(wheel.ground.map_or(0.0, |ground| ground.rolling_resistance));
            // The bearings stop a wheel that spins in the air.
            let bearings =
                if wheel.ground.is_none() { 0.2 * STANDARD_GRAVITY * wheel.tuning.tread_mass } else { 0.0 };
            wheel.torques = WheelTorques {
                drive,
                brake: brake + bearings,
                rolling,
                track_speed: turn_rate * (tuning.pivot.x - wheel.def.position.x),
                has_anti_lock: settings.anti_lock && is_grounded && handbrake == 0.0 && !is_tracked,
                has_traction_control: settings.traction_control && is_grounded && !is_tracked,
            };
            let coupling = if lock < 1.0 {
                drive.abs() * lock / (1.0 - lock)
            } else {
                wheel.tuning.max_force * settings.grip.sqrt()
            };
            drivetrain.max_coupling =
                drivetrain.max_coupling.fmax(if wheel.tuning.is_driven { coupling } else { 0.0 });
        }
    }

    /// `spin` is the mean of the driven wheels' if they did not slip (rad/s).
    fn choose_gear(&mut self, spin: f32, dt: f32) {
        let Self { settings, tuning, controls, drivetrain, .. } = self;
        let (count, old) = (tuning.gears.len() as i32, drivetrain.gear);
        let fraction_in = |gear: i32| spin * tuning.gears[gear as usize - 1] / settings.max_engine_speed;
        let upshift = UPSHIFT[0] + (UPSHIFT[1] - UPSHIFT[0]) * controls.throttle.abs();
        drivetrain.shift_time -= dt;
        drivetrain.gear = match old.clamp(1, count) {
            _ if let Some(held) = drivetrain.held_gear => held.min(count),
            _ if controls.throttle < 0.0 || controls.throttle == 0.0 && old < 0 => -1,
            gear if drivetrain.shift_time > 0.0 => gear,
            gear if gear < count && fraction_in(gear) > upshift => {
                (gear..count).find(|&it| fraction_in(it) <= upshift).unwrap_or(count)
            }
            gear => (1..gear).find(|&it| fraction_in(it) < upshift - DOWNSHIFT_MARGIN).unwrap_or(gear),
        };
        if old > 0 && drivetrain.gear > old {
            drivetrain.shift_time = SHIFT_TIME * tuning.time_scale;
        }
    }
}
