//! A tyre with combined slip, solved together with its wheel's spin.
//!
//! Up to its peak, a tyre's force is in proportion to its slip s over the rolling speed V. That is a soft constraint whose compliance
//! vanishes at a standstill, so a parked car does not creep. Beyond the peak the force stays on the friction ellipse. With p the impulse over
//! its limit μN on each axis, and w the inverse effective mass:
//!
//! ```text
//! p = −s / (w μN + peak V + ν)        ν ≥ 0 is the least that makes ‖p‖ ≤ 1
//! ```
//!
//! The wheel is a mass I / r² that moves at the speed of its tread, and its torques are impulses there. Vectors are along the wheel, then
//! across it.

use glam::Vec2;

/// Keeps the trial of a huge torque on a tiny wheel within the range of an `f32` (m/s).
const MAX_TREAD_SPEED: f32 = 1e6;

/// What the engine and the brakes do to a wheel in a sub-step: the impulse within the limits that comes nearest to giving it the target speed.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Drive {
    pub target: f32,
    pub low: f32,
    pub high: f32,
    /// Whether the target is set from the speed over the ground, and so follows a change in that.
    pub follows_ground: bool,
}

pub(super) struct Tyre {
    /// The velocity of the hub over the ground, without this tyre's impulse (m/s).
    pub velocity: Vec2,
    /// μN (N·s).
    pub limit: Vec2,
    /// w μN + peak V (m/s).
    pub softness: Vec2,
    /// The speed of the tread, without this sub-step's impulses (m/s).
    pub tread: f32,
    /// r² / I (1/kg).
    pub inverse_mass: f32,
}

impl Tyre {
    /// The impulse on the chassis, and the speed of the tread. `guess` is about what that will be.
    #[inline(always)]
    pub fn solve(&self, drive: Drive, guess: f32) -> (Vec2, f32) {
        // Mostly the drive stays at the same limit.
        let is_slow = guess < drive.target;
        let free @ (_, tread) = self.driven(if is_slow { drive.high } else { drive.low });
        if is_slow == (tread < drive.target) || drive.low == drive.high {
            return free;
        }
        let impulse = self.impulse(drive.target, 0.0);
        match (drive.target - self.tread) / self.inverse_mass + impulse.x {
            needed if needed < drive.low => self.driven(drive.low),
            needed if needed > drive.high => self.driven(drive.high),
            _ => (impulse, drive.target),
        }
    }

    #[inline]
    fn driven(&self, drive: f32) -> (Vec2, f32) {
        let tread = (self.tread + drive * self.inverse_mass).clamp(-MAX_TREAD_SPEED, MAX_TREAD_SPEED);
        let impulse = self.impulse(tread, self.inverse_mass);
        (impulse, tread - impulse.x * self.inverse_mass)
    }

    #[inline]
    fn impulse(&self, tread: f32, inverse_mass: f32) -> Vec2 {
        let slip = Vec2::new(tread - self.velocity.x, -self.velocity.y);
        let mut softness = self.softness + Vec2::new(inverse_mass * self.limit.x, 0.0);
        let mut fraction = slip / softness;
        if fraction.length_squared() > 1.0 {
            // From a lower bound on ν, one step of Newton's method on 1 / ‖p‖, which is nearly linear.
            softness += (slip.abs() - softness).max_element().max(0.0);
            fraction = slip / softness;
            let squared = fraction.length_squared();
            softness += (squared.sqrt() - 1.0).max(0.0) * squared / fraction.dot(fraction / softness);
            fraction = (slip / softness).normalize_or_zero();
        }
        fraction * self.limit
    }
}
