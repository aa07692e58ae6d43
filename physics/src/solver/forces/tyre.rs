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

use super::drive::Drive;
use crate::base::simd::{Lanes, Wide, WideVec3};

/// Keeps the trial of a huge torque on a tiny wheel within the range of an `f32` (m/s).
const MAX_TREAD_SPEED: f32 = 1e6;

pub(super) struct Tyre<L: Lanes> {
    /// The velocity of the hub over the ground, without this tyre's impulse (m/s).
    pub velocity: [Wide<L>; 2],
    /// μN (N·s).
    pub limit: [Wide<L>; 2],
    /// w μN + peak V (m/s).
    pub softness: [Wide<L>; 2],
    /// The speed of the tread, without this sub-step's impulses (m/s).
    pub tread: Wide<L>,
    /// I / r² (kg), and its inverse.
    pub mass: Wide<L>,
    pub inverse_mass: Wide<L>,
}

impl<L: Lanes> Tyre<L> {
    /// The impulse on the chassis along X and Y, and the speed of the tread as Z. `guess` is about what that will be.
    #[inline(always)]
    pub fn solve(&self, drive: &Drive<L>, guess: Wide<L>) -> WideVec3<L> {
        // Mostly the drive stays at the same limit.
        let is_slow = drive.target.above(guess);
        let free = self.driven(is_slow.select(drive.high, drive.low));
        let stays_slow = drive.target.above(free.z);
        let crosses = (is_slow & !stays_slow | !is_slow & stays_slow) & drive.high.above(drive.low);
        if !crosses.any() {
            return free;
        }
        let [x, y] = self.impulse(drive.target, self.softness);
        let needed = (drive.target - self.tread) * self.mass + x;
        let held = WideVec3::select(crosses, WideVec3 { x, y, z: drive.target }, free);
        let is_limited = crosses & (drive.low.above(needed) | needed.above(drive.high));
        if !is_limited.any() {
            return held;
        }
        WideVec3::select(is_limited, self.driven(needed.clamp(drive.low, drive.high)), held)
    }

    #[inline(always)]
    fn driven(&self, drive: Wide<L>) -> WideVec3<L> {
        let limit = drive.lanes().splat(MAX_TREAD_SPEED);
        let tread = (self.tread + drive * self.inverse_mass).clamp(-limit, limit);
        let [x, y] =
            self.impulse(tread, [self.softness[0] + self.inverse_mass * self.limit[0], self.softness[1]]);
        WideVec3 { x, y, z: tread - x * self.inverse_mass }
    }

    #[inline(always)]
    fn impulse(&self, tread: Wide<L>, [along, across]: [Wide<L>; 2]) -> [Wide<L>; 2] {
        let (zero, one) = (tread.lanes().splat(0.0), tread.lanes().splat(1.0));
        let slip = [tread - self.velocity[0], -self.velocity[1]];
        let mut fraction = [slip[0] / along, slip[1] / across];
        let slides = (fraction[0] * fraction[0] + fraction[1] * fraction[1]).above(one);
        if slides.any() {
            // From a lower bound on ν, one step of Newton's method on 1 / ‖p‖, which is nearly linear.
            let bound = (slip[0].abs() - along).max(slip[1].abs() - across).max(zero);
            let (along, across) = (along + bound, across + bound);
            let (x, y) = (slip[0] / along, slip[1] / across);
            let squared = x * x + y * y;
            let step = (squared.sqrt() - one).max(zero) * squared / (x * x / along + y * y / across);
            let (x, y) = (slip[0] / (along + step), slip[1] / (across + step));
            let scale = (x * x + y * y).sqrt().recip_above(zero);
            fraction = [slides.select(x * scale, fraction[0]), slides.select(y * scale, fraction[1])];
        }
        [fraction[0] * self.limit[0], fraction[1] * self.limit[1]]
    }
}
