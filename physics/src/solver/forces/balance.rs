//! What keeps a motorcycle up: a critically damped spring about its heading, to the lean at which its turn balances its weight.
//!
//! It stands for the rider, and has no reaction. In a steady turn its torque is near zero.

use glam::Vec3A;

use super::bodies::{Member, Motion};
use crate::bodies::Body;
use crate::solver::Timing;
use crate::vehicles::Vehicle;

#[derive(Clone, Copy, Debug)]
pub(super) struct BalanceRow {
    jacobian: Vec3A,
    /// The roll at the start of the step, less its target (rad).
    error: f32,
    /// h k and h (d + h k), for the stiffness k and the damping d.
    stiffness: f32,
    gain: f32,
    /// λ at no rate of roll, in this sub-step.
    offset: f32,
    limit: f32,
    pub impulse: f32,
}

impl BalanceRow {
    /// `None` unless the vehicle is being balanced. It warm starts.
    pub fn new(
        vehicle: &Vehicle,
        (body, member, velocity): (&Body, &Member, &mut Motion),
        timing: &Timing,
    ) -> Option<Self> {
        let (lean, h) = (vehicle.lean?, timing.substep);
        let up = -Vec3A::from(timing.gravity).try_normalize()?;
        let heading = (body.pose.rotation * Vec3A::Z).reject_from_normalized(up).try_normalize()?;
        let axle = body.pose.rotation * Vec3A::X;
        let roll = libm::atan2f(axle.dot(up), axle.dot(up.cross(heading)));
        let jacobian = member.to_solver * heading;
        // It rolls about the line of its tyres.
        let inertia = jacobian.length_squared().recip() + body.mass * vehicle.tuning.height.powi(2);
        let frequency = vehicle.tuning.balance_frequency;
        let stiffness = h * inertia * frequency * frequency;
        let gain = h * (2.0 * inertia * frequency + stiffness);
        // A positive roll takes the top towards −X.
        let row = Self {
            jacobian,
            error: roll + lean,
            stiffness,
            gain,
            offset: 0.0,
            limit: stiffness,
            impulse: vehicle.balance_torque * h,
        };
        inertia.is_finite().then(|| {
            velocity.angular += jacobian * row.impulse;
            row
        })
    }

    pub fn begin_substep(&mut self, displaced: &Motion) {
        self.offset = -self.stiffness * (self.error + self.jacobian.dot(displaced.angular));
    }

    pub fn solve(&mut self, velocity: &mut Motion) {
        let inverse_inertia = self.jacobian.length_squared();
        let free = self.jacobian.dot(velocity.angular) - inverse_inertia * self.impulse;
        let impulse = ((self.offset - self.gain * free) / (1.0 + self.gain * inverse_inertia))
            .clamp(-self.limit, self.limit);
        velocity.angular += self.jacobian * (impulse - std::mem::replace(&mut self.impulse, impulse));
    }
}
