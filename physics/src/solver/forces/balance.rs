//! What keeps a motorcycle up: a critically damped spring about its heading, to the lean at which its turn balances its weight.
//!
//! It stands for the rider, and has no reaction. In a steady turn its torque is near zero.

use glam::{Vec3A, Vec4};

use super::bodies::GroupBodies;
use super::records::gather;
use crate::base::portable::{Direction, Rotation, Square};
use crate::base::simd::{Lanes, Mask, Wide, WideVec3};
use crate::solver::Timing;
use crate::solver::jacobian::DynamicBody;
use crate::vehicles::Vehicle;

/// One lane of a [`BalanceRow`]: its Jacobian and its error, then its stiffness, its gain and its impulse.
#[derive(Clone, Copy, Default)]
pub(super) struct BalanceRecord(Vec4, Vec4);

pub(super) struct BalanceRow<L: Lanes> {
    jacobian: WideVec3<L>,
    /// The roll at the start of the step, less its target (rad).
    error: Wide<L>,
    /// h k and h (d + h k), for the stiffness k and the damping d. The first also limits λ.
    stiffness: Wide<L>,
    gain: Wide<L>,
    /// λ at no rate of roll, in this sub-step.
    offset: Wide<L>,
    pub impulse: Wide<L>,
}

impl BalanceRecord {
    /// `None` unless the vehicle is being balanced. It is all zero if that cannot be done.
    pub fn new(vehicle: &Vehicle, bodies: &GroupBodies, timing: &Timing) -> Option<Self> {
        let (lean, body, h) = (vehicle.lean?, bodies.get(vehicle.chassis), timing.substep);
        let up = -Vec3A::from(timing.gravity).normalize_or_zero();
        let heading = body.pose.rotation.rotate(Vec3A::Z).reject_from(up).normalize_or_zero();
        let axle = body.pose.rotation.rotate(Vec3A::X);
        let roll = libm::atan2f(axle.dot(up), axle.dot(up.crossed(heading)));
        let jacobian = bodies.member(vehicle.chassis).expect("a body of the group").to_solver * heading;
        // It rolls about the line of its tyres.
        let inertia = jacobian.length_squared().recip() + body.mass * vehicle.tuning.height.squared();
        let frequency = vehicle.tuning.balance_frequency;
        let stiffness = h * inertia * frequency * frequency;
        let gain = h * (2.0 * inertia * frequency + stiffness);
        // A positive roll takes the top towards −X.
        let record =
            Self(jacobian.extend(roll + lean), Vec4::new(stiffness, gain, vehicle.balance_torque * h, 0.0));
        Some(if inertia.is_finite() { record } else { Self::default() })
    }
}

impl<L: Lanes> BalanceRow<L> {
    /// It warm starts.
    #[inline(always)]
    pub fn new(records: &[BalanceRecord], velocity: &mut DynamicBody<L>) -> Self {
        let lanes = velocity.linear.x.lanes();
        let (jacobian, error) = WideVec3::split(gather!(lanes, records, 0));
        let [stiffness, gain, impulse, offset] = gather!(lanes, records, 1);
        velocity.angular += jacobian * impulse;
        Self { jacobian, error, stiffness, gain, offset, impulse }
    }

    #[inline(always)]
    pub fn begin_substep(&mut self, displaced: &DynamicBody<L>) {
        self.offset = -self.stiffness * (self.error + self.jacobian.dot(displaced.angular));
    }

    /// In the `open` lanes.
    #[inline(always)]
    pub fn solve(&mut self, open: Mask<L>, velocity: &mut DynamicBody<L>) {
        let inverse_inertia = self.jacobian.dot(self.jacobian);
        let free = self.jacobian.dot(velocity.angular) - inverse_inertia * self.impulse;
        let impulse = (self.offset - self.gain * free) / (self.gain * inverse_inertia + 1.0);
        let impulse = open.select(impulse.clamp(-self.stiffness, self.stiffness), self.impulse);
        velocity.angular += self.jacobian * (impulse - std::mem::replace(&mut self.impulse, impulse));
    }
}
