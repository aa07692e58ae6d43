//! Steering: Ackermann geometry, stability control, and a motorcycle's lean.

use glam::{Vec2, Vec3};

use super::tuning::{PEAK_SLIP_ANGLES, STEERED_GRIP};
use super::{Vehicle, VehicleKind};
use crate::base::portable::{MinMax, Rotation};
use crate::bodies::Body;

/// How long the steering takes from straight ahead to full lock, for a car and for a motorcycle (s).
const LOCK_TIMES: [f32; 2] = [0.2, 0.5];

/// Stability control lets the wheels point this many times their peak slip angle beyond the path that their grip allows.
const MAX_SLIP: f32 = 1.3;

/// It takes side grip from the leading wheels while the trailing ones slide beyond their peak slip angle, in inverse proportion to the slide,
/// and down to this fraction.
const MIN_LEADING_GRIP: f32 = 0.3;

/// It judges the slide by what that will be after this time, which damps the yaw (s).
const LOOK_AHEAD: f32 = 0.3;

/// The fraction of its grip that a motorcycle corners with at full lock, and a car in reverse.
const CORNERING: f32 = 0.7;

/// A motorcycle is no longer balanced once the cosine of its tilt is under this (70°).
const FALLEN: f32 = 0.34;

impl Vehicle {
    /// The fraction of their side grip that stability control leaves the leading wheels.
    pub(super) fn leading_grip(&self, body: &Body, gravity: Vec3) -> f32 {
        let Self { settings, tuning, controls, wheels, speed, .. } = self;
        if !settings.stability_control
            || tuning.kind != Some(VehicleKind::Car)
            || speed.abs() <= tuning.crawl
            || controls.handbrake != 0.0
        {
            return 1.0;
        }
        let to_chassis = body.pose.rotation.conjugate();
        let side_force = wheels.iter().map(|wheel| wheel.force.y).sum::<f32>();
        let sideways = side_force / body.mass + to_chassis.rotate(gravity).x * body.gravity_scale;
        let growth =
            (sideways - to_chassis.rotate(body.angular_velocity).y * speed) * LOOK_AHEAD * tuning.time_scale;
        let center = body.local_center();
        let trailing = wheels
            .iter()
            .filter(|wheel| (wheel.def.position.z - center.z) * speed <= 0.0 && wheel.ground.is_some());
        let slides = trailing
            .map(|wheel| (wheel.velocity.y + growth) * wheel.velocity.y.signum() / wheel.tuning.peak_slip.y);
        (speed.abs() / slides.fold(speed.abs(), f32::fmax)).fmax(MIN_LEADING_GRIP)
    }

    /// Points the wheels for a step of `dt`.
    pub(super) fn steer(&mut self, body: &Body, gravity: Vec3, dt: f32) {
        let Self { settings, tuning, controls, wheels, speed, .. } = self;
        let is_motorcycle = tuning.kind == Some(VehicleKind::Motorcycle);
        let most = dt / (LOCK_TIMES[usize::from(is_motorcycle)] * tuning.time_scale);
        self.steering = controls.steering.clamp(self.steering - most, self.steering + most);

        let grounded = || wheels.iter().filter(|wheel| wheel.ground.is_some());
        let friction =
            grounded().filter_map(|wheel| wheel.ground).map(|ground| ground.friction.y).reduce(f32::fmax);
        let weight = gravity.length() * body.gravity_scale.abs();
        // The tangent of the angle at which the turn would take all the grip.
        let at_limit = tuning.wheelbase * friction.unwrap_or(1.0) * weight
            / (*speed * *speed).fmax(1e-6 * tuning.crawl * tuning.crawl);
        let mut tangent =
            if self.steering == 0.0 { 0.0 } else { libm::tanf(self.steering * settings.max_steering) };
        self.lean = None;
        if is_motorcycle {
            let up = -gravity.normalize_or_zero();
            // In a steady turn with the fraction f of the grip, tan δ = f (at_limit + understeer).
            let understeer = PEAK_SLIP_ANGLES[1] / STEERED_GRIP - PEAK_SLIP_ANGLES[0];
            let fraction = (tangent.abs() / (at_limit + understeer))
                .fmin(CORNERING * self.steering.abs())
                .copysign(tangent);
            // A lean that followed the measured turn would feed a weave.
            let slope = fraction * friction.unwrap_or(1.0);
            let is_up = body.pose.rotation.rotate(Vec3::Y).dot(up) > FALLEN;
            self.lean = is_up.then(|| libm::atanf(slope));
            // A wheel that leans steers further on the ground than on its fork.
            tangent = (fraction * (at_limit + understeer)) / (1.0 + slope * slope).sqrt();
        } else if settings.stability_control && *speed < -tuning.crawl && friction.is_some() {
            // Wheels that steer from behind push the tail out, so they must stay within their grip.
            tangent = tangent.abs().fmin(CORNERING * at_limit).copysign(tangent);
        } else if settings.stability_control && tangent != 0.0 && *speed > tuning.crawl && friction.is_some()
        {
            let fixed = grounded().filter(|wheel| !wheel.tuning.is_steered);
            // In a slide the wheels must be able to point along it.
            let slide = fixed.map(|wheel| tangent.signum() * wheel.velocity.y / *speed).fold(0.0, f32::fmax);
            tangent = tangent.abs().fmin(at_limit + MAX_SLIP * PEAK_SLIP_ANGLES[1] + slide).copysign(tangent);
        }

        for wheel in wheels {
            let offset = Vec2::new(wheel.def.position.x, wheel.def.position.z) - tuning.pivot;
            wheel.heading = match wheel.tuning.is_steered && tangent != 0.0 {
                false => Vec2::Y,
                true if tuning.wheelbase == 0.0 => Vec2::new(tangent, 1.0).normalize(),
                true => {
                    Vec2::new(offset.y * tangent, tuning.wheelbase - offset.x * tangent).normalize_or(Vec2::Y)
                }
            };
        }
    }
}
