//! The engine and the brakes at one wheel, with anti-lock and traction control. Torques are forces at the tread.

use crate::base::limits::MAX_SPEED;
use crate::base::portable::Square;
use crate::base::simd::{Lanes, Mask, Wide};

/// Anti-lock brakes and traction control hold the slip at this multiple of the peak, so that the tyre gives all that it has.
const ASSISTED_SLIP: f32 = 1.25;
/// They leave a wheel that does not steer at least this fraction of that, however fast it slides sideways.
const MIN_ASSISTED_FRACTION: f32 = 0.25;

/// The [torques](crate::vehicles::Wheel::torques) on a wheel in each lane.
pub(super) struct Torques<L: Lanes> {
    /// In a sub-step (N·s).
    pub drive: Wide<L>,
    pub brake: Wide<L>,
    pub rolling: Wide<L>,
    pub track_speed: Wide<L>,
    pub has_anti_lock: Mask<L>,
    pub has_traction_control: Mask<L>,
    pub is_steered: Mask<L>,
    pub is_driven: Mask<L>,
}

/// What they do to a wheel in a sub-step: the impulse within the limits that comes nearest to giving it the target speed.
pub(super) struct Drive<L: Lanes> {
    pub target: Wide<L>,
    pub low: Wide<L>,
    pub high: Wide<L>,
    /// Whether the target is set from the speed over the ground, and so follows a change in that.
    pub follows_ground: Mask<L>,
}

/// A wheel at the start of a sub-step.
pub(super) struct Rolling<L: Lanes> {
    /// Of the hub over the ground (m/s).
    pub velocity: [Wide<L>; 2],
    pub peak_slip: [Wide<L>; 2],
    /// The normal impulse of the last sub-step.
    pub load: Wide<L>,
    /// The speed of the tread, and how much faster the engine could turn it (m/s).
    pub tread: Wide<L>,
    pub spare_speed: Wide<L>,
    /// Under this speed, the assists take it for this (m/s).
    pub crawl: Wide<L>,
}

impl<L: Lanes> Drive<L> {
    #[inline(always)]
    pub fn idle(lanes: L) -> Self {
        let zero = lanes.splat(0.0);
        Self { target: zero, low: zero, high: zero, follows_ground: zero.is_positive() }
    }

    #[inline(always)]
    pub fn new(torques: &Torques<L>, wheel: &Rolling<L>) -> Self {
        let (push, brake) = (torques.drive, torques.brake + torques.rolling * wheel.load);
        let (lanes, speed) = (push.lanes(), wheel.velocity[0]);
        let (zero, one, reference) = (lanes.splat(0.0), lanes.splat(1.0), speed.abs().max(wheel.crawl));

        // A tyre that slides sideways has less to give lengthways. Taking more from a rear one would spin the car.
        let sideways = wheel.velocity[1] / (wheel.peak_slip[1] * reference);
        let fraction = (one - sideways * sideways).max(lanes.splat(MIN_ASSISTED_FRACTION.squared())).sqrt();
        let slip = wheel.peak_slip[0] * ASSISTED_SLIP * torques.is_steered.select(one, fraction);

        let (is_pushed, sign) = (push.abs().above(brake), push.sign());
        let by_engine = (sign * wheel.tread + wheel.spare_speed).min(lanes.splat(MAX_SPEED));
        let by_grip = sign * speed + slip * reference;
        let spins = torques.has_traction_control & by_engine.above(by_grip);
        let locks = torques.has_anti_lock & speed.abs().above(wheel.crawl * 0.25);

        // Otherwise the brake holds the wheel, in either direction.
        let is_one_way = is_pushed | locks;
        let net = push - is_pushed.select(sign, speed.sign()) * brake;
        Self {
            target: is_pushed
                .select(sign * spins.select(by_grip, by_engine), locks.keep(speed * (one - slip))),
            low: is_one_way.select(net.min(zero), push - brake),
            high: is_one_way.select(net.max(zero), push + brake),
            follows_ground: is_pushed & spins | !is_pushed & locks,
        }
    }
}
