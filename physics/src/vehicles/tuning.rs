//! The constants of a vehicle that follow from its settings, its wheels and its chassis.
//!
//! The defaults are those of a family car, scaled so that any vehicle feels the same accelerations: with the wheels' radius as the length
//! L, speeds and times go as √L, and forces as the mass.

use std::f32::consts::TAU;

use glam::{DMat2, DVec2, Vec2, Vec3, Vec3Swizzles};
use smallvec::SmallVec;

use super::{Vehicle, VehicleKind, VehicleSettings};
use crate::base::limits::MAX_SPEED;
use crate::base::portable::MinMax;
use crate::base::tuning::STANDARD_GRAVITY;
use crate::bodies::Body;

/// The radius for which the other figures hold (m).
const WHEEL_RADIUS: f32 = 0.33;

/// Of the suspension (Hz), and of a motorcycle's balance (rad/s).
const SUSPENSION_FREQUENCY: f32 = 1.6;
const BALANCE_FREQUENCY: f32 = 12.0;

/// The suspension's travel, over the radius.
const TRAVEL_FRACTION: f32 = 0.6;

/// The power for each kilogram (W/kg) and the top speed (m/s), on tyres and on tracks.
const ON_TYRES: [f32; 2] = [80.0, 50.0];
const ON_TRACKS: [f32; 2] = [20.0, 18.0];

/// The speed of each gear at the engine's limit, over the vehicle's top speed.
const GEAR_SPEEDS: [f32; 5] = [0.3, 0.44, 0.62, 0.85, 1.15];

/// A speed that is slow for a vehicle (m/s).
const CRAWL: f32 = 2.5;

/// In kg/m³.
const AIR_DENSITY: f32 = 1.225;

/// A wheel's I / r², with its share of the drivetrain, over the mass that it carries.
const TREAD_MASS_FRACTION: f32 = 0.02;

/// Every wheel is sprung for at least this fraction of the mean load, wherever the centre of mass is.
const MIN_LOAD_FRACTION: f64 = 0.05;

/// A damper's valves open at this many times the wheel's static load, so that a kerb at speed does not throw the vehicle.
const MAX_DAMPER_LOAD: f32 = 4.0;

/// The slip ratio at which a tyre has all its grip.
const PEAK_SLIP_RATIO: f32 = 0.06;

/// The tangent of the slip angle at which it has, for a wheel that does not steer and one that does. The difference is understeer, which
/// makes a vehicle stable at any speed.
pub(super) const PEAK_SLIP_ANGLES: [f32; 2] = [0.05, 0.09];

/// A steered tyre's grip across, over its grip along, so that at the limit a car runs wide and does not spin.
pub(super) const STEERED_GRIP: f32 = 0.92;

/// The same for a track, which could not otherwise turn a long vehicle.
const TRACK_GRIP: f32 = 0.6;

/// Stability control allows this fraction of the sideways acceleration that would tip a rigid vehicle.
const TIPPING_MARGIN: f32 = 0.7;

#[derive(Clone, Debug, Default)]
pub(crate) struct Tuning {
    /// The mass, the centre of mass and the gravity that it is for. `None` after a change to the vehicle.
    pub(super) basis: Option<(f32, Vec3, f32)>,
    pub kind: Option<VehicleKind>,
    /// √L.
    pub(super) time_scale: f32,
    /// In m/s.
    pub crawl: f32,
    /// How far a wheel can rise and drop from where it rests (m).
    pub travel: f32,
    pub droop: f32,
    /// Of the centre of mass over the ground (m).
    pub height: f32,
    /// In rad/s.
    pub balance_frequency: f32,
    /// The air's drag over the square of the speed (kg/m).
    pub air_drag: f32,
    /// 1 over the number of driven wheels, or 0.
    pub driven_fraction: f32,
    /// In Hz.
    frequency: f32,
    /// In W.
    pub(super) power: f32,
    pub(super) gears: SmallVec<[f32; 6]>,
    /// In N.
    brake_force: f32,
    /// The point that the wheels turn abeam of, as X and Z in the chassis' space.
    pub(super) pivot: Vec2,
    /// From there to the furthest steered wheel, along Z (m).
    pub(super) wheelbase: f32,
    /// The most friction across a tyre at which it would not tip over.
    pub(super) max_side_friction: f32,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct WheelTuning {
    pub is_steered: bool,
    pub is_driven: bool,
    /// The mass that it carries at rest (kg).
    pub(super) sprung_mass: f32,
    /// In N.
    pub preload: f32,
    pub max_force: f32,
    pub(super) brake_force: f32,
    /// In N/m and N·s/m.
    pub stiffness: f32,
    pub damping: f32,
    /// I / r² (kg).
    pub tread_mass: f32,
    /// Along and across.
    pub peak_slip: Vec2,
    pub(super) side_grip: f32,
    /// The wheel at the other end of its anti-roll bar.
    pub partner: Option<u8>,
}

impl Vehicle {
    /// Brings its tuning up to date.
    #[inline]
    pub fn tune(&mut self, body: &Body, gravity: Vec3) {
        let basis = (body.mass, body.local_center(), gravity.length() * body.gravity_scale.abs());
        if self.tuning.basis != Some(basis) {
            self.retune(basis);
        }
    }

    /// Of the forward gears.
    pub fn gear_count(&self) -> usize {
        self.tuning.gears.len()
    }

    /// With the present value of each that follows from the vehicle.
    pub fn effective_settings(&self) -> VehicleSettings {
        let tuning = &self.tuning;
        VehicleSettings {
            kind: tuning.kind,
            suspension_frequency: Some(tuning.frequency),
            suspension_travel: Some(tuning.travel),
            power: Some(tuning.power),
            gears: Some(tuning.gears.to_vec()),
            brake_force: Some(tuning.brake_force),
            drag_area: Some(2.0 * tuning.air_drag / AIR_DENSITY),
            ..self.settings.clone()
        }
    }

    #[cold]
    fn retune(&mut self, basis @ (mass, center, gravity): (f32, Vec3, f32)) {
        let (settings, defs) = (&self.settings, || self.wheels.iter().map(|wheel| &wheel.def));
        let count = self.wheels.len().max(1) as f32;
        let radius = if self.wheels.is_empty() {
            WHEEL_RADIUS
        } else {
            defs().map(|def| def.radius).sum::<f32>() / count
        };
        let time_scale = (radius / WHEEL_RADIUS).sqrt();
        let [left, right] = defs().fold([f32::MAX, f32::MIN], |[low, high], def| {
            [low.fmin(def.position.x), high.fmax(def.position.x)]
        });
        let is_in_line = self.wheels.len() > 1 && right - left < 0.5 * radius;
        let kind =
            settings.kind.unwrap_or(if is_in_line { VehicleKind::Motorcycle } else { VehicleKind::Car });
        let is_tracked = kind == VehicleKind::Tracked;

        let [specific_power, top_speed] =
            (if is_tracked { ON_TRACKS } else { ON_TYRES }).map(|figure| figure * time_scale);
        let power = settings.power.unwrap_or(specific_power * mass);
        let rolling = VehicleSettings::default().rolling_resistance * STANDARD_GRAVITY;
        let default_drag = mass * (specific_power / top_speed - rolling) / (top_speed * top_speed);
        let air_drag = settings.drag_area.map_or(default_drag, |area| 0.5 * AIR_DENSITY * area);
        let geared_speed = balancing_speed(power, air_drag, settings.rolling_resistance * mass * gravity)
            .clamp(0.1 * top_speed, 3.0 * top_speed);
        let default_gears =
            GEAR_SPEEDS.map(|fraction| settings.max_engine_speed * radius / (fraction * geared_speed));
        // Braking moves load to the front wheels, which then need more than their share.
        let friction = settings.grip.sqrt();
        let brake_force = settings
            .brake_force
            .unwrap_or(1.1 * friction * (1.0 + 0.6 * friction) * mass * gravity.fmax(STANDARD_GRAVITY));

        let frequency = settings.suspension_frequency.unwrap_or(SUSPENSION_FREQUENCY / time_scale);
        let (omega, travel) =
            (TAU * frequency, settings.suspension_travel.unwrap_or(TRAVEL_FRACTION * radius));
        let height = (center.y - defs().map(|def| def.position.y - def.radius).sum::<f32>() / count)
            .fmax(0.1 * radius);

        let fixed = || defs().filter(|def| !def.steered || is_tracked || defs().all(|def| def.steered));
        let pivot = Vec2::new(
            left.midpoint(right),
            fixed().map(|def| def.position.z).sum::<f32>() / fixed().count().max(1) as f32,
        );
        let driven = defs().filter(|def| def.driven || is_tracked).count();
        let tipping = TIPPING_MARGIN * half_track(&self.wheels, center) / height;
        self.tuning = Tuning {
            basis: Some(basis),
            kind: Some(kind),
            time_scale,
            crawl: CRAWL * time_scale,
            travel,
            droop: travel.fmin(gravity / (omega * omega)),
            height,
            balance_frequency: BALANCE_FREQUENCY * (2.0 * WHEEL_RADIUS / height.fmax(radius)).sqrt(),
            air_drag,
            driven_fraction: if driven > 0 { (driven as f32).recip() } else { 0.0 },
            frequency,
            power,
            gears: settings.gears.as_deref().unwrap_or(&default_gears).into(),
            brake_force,
            pivot,
            wheelbase: defs()
                .filter(|def| def.steered)
                .map(|def| (def.position.z - pivot.y).abs())
                .fold(0.0, f32::fmax),
            max_side_friction: if settings.stability_control
                && kind != VehicleKind::Motorcycle
                && tipping > 0.0
            {
                tipping
            } else {
                f32::MAX
            },
        };

        let positions: SmallVec<[Vec3; 8]> = defs().map(|def| def.position).collect();
        for (nth, (wheel, share)) in self.wheels.iter_mut().zip(load_shares(&positions, center)).enumerate() {
            let (sprung_mass, is_steered) = (share * mass, wheel.def.steered && !is_tracked);
            let mirrored = positions[nth].with_x(2.0 * pivot.x - positions[nth].x);
            let is_opposite = |other: &Vec3| {
                other.distance(mirrored) < 0.5 * radius && other.distance(positions[nth]) > radius
            };
            wheel.tuning = WheelTuning {
                is_steered,
                is_driven: wheel.def.driven || is_tracked,
                sprung_mass,
                preload: sprung_mass * gravity,
                max_force: sprung_mass
                    * (gravity
                        + omega * omega * travel * (1.0 + 2.0 * settings.anti_roll)
                        + MAX_DAMPER_LOAD * STANDARD_GRAVITY),
                brake_force: share * brake_force,
                stiffness: sprung_mass * omega * omega,
                damping: 2.0 * settings.suspension_damping * sprung_mass * omega,
                tread_mass: TREAD_MASS_FRACTION * mass / count,
                peak_slip: Vec2::new(
                    PEAK_SLIP_RATIO,
                    PEAK_SLIP_ANGLES[usize::from(is_steered && wheel.def.position.z > center.z)],
                ),
                side_grip: match kind {
                    VehicleKind::Tracked => TRACK_GRIP,
                    _ if is_steered && wheel.def.position.z > center.z => STEERED_GRIP,
                    _ => 1.0,
                },
                partner: positions.iter().position(is_opposite).map(|other| other as u8),
            };
        }
    }
}

/// The speed v at which power = (drag v² + resistance) v (m/s).
fn balancing_speed(power: f32, drag: f32, resistance: f32) -> f32 {
    let mut range = 0.0..MAX_SPEED;
    for _ in 0..24 {
        let speed = range.start.midpoint(range.end);
        *(if (drag * speed * speed + resistance) * speed < power {
            &mut range.start
        } else {
            &mut range.end
        }) = speed;
    }
    range.start
}

/// How far the centre of mass is inside the outline of the wheels, along X, or 0 if it is outside (m).
fn half_track(wheels: &[super::Wheel], center: Vec3) -> f32 {
    let offsets = || wheels.iter().map(|wheel| (wheel.def.position - center).xz());
    // Where each line between two wheels passes the centre of mass.
    let crossings = offsets().flat_map(|front| {
        let behind = offsets().filter(move |rear| front.y >= 0.0 && rear.y <= 0.0);
        behind.map(move |rear| {
            rear.x + (front.x - rear.x) * rear.y / (rear.y - front.y).fmin(-f32::MIN_POSITIVE)
        })
    });
    let [left, right] = crossings.fold([0f32; 2], |[low, high], x| [low.fmin(x), high.fmax(x)]);
    right.fmin(-left)
}

/// The fraction of the weight on each wheel: the most even shares that balance about the centre of mass.
fn load_shares(positions: &[Vec3], center: Vec3) -> SmallVec<[f32; 8]> {
    let count = positions.len() as f64;
    let points = || positions.iter().map(|position| position.xz().as_dvec2());
    let middle = points().sum::<DVec2>() / count;
    let spread: DMat2 =
        points().map(|point| point - middle).map(|it| DMat2::from_cols(it * it.x, it * it.y)).sum();
    // Wheels in a line can balance only along it.
    let damped = spread + DMat2::IDENTITY * (1e-6 * (spread.x_axis.x + spread.y_axis.y) + 1e-30);
    let slope = damped.inverse() * (center.xz().as_dvec2() - middle);
    let shares =
        || points().map(|point| (count.recip() + slope.dot(point - middle)).fmax(MIN_LOAD_FRACTION / count));
    let sum: f64 = shares().sum();
    shares().map(|share| (share / sum) as f32).collect()
}
