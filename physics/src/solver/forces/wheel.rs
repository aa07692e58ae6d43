//! The three rows of a wheel in each lane: its suspension along the ground's normal, and its [tyre](super::tyre) along and across it.
//!
//! The strut leans from the normal by an angle whose cosine is c. With the separating speed u = J v, the strut's compression changes at
//! ẋ = drift − u / c. The drift is what the curve of the ground adds. The spring and the damper are implicit, and the bump stop is rigid:
//!
//! ```text
//! λ = h (preload + k (x + h ẋ) + d ẋ) / c ≥ 0
//! u + (travel − x) c / h ≥ 0
//! ```

use glam::{Mat3A, Vec2, Vec3A, Vec4};

use super::bodies::GroupBodies;
use super::drive::{Drive, Rolling, Torques};
use super::ground::DynamicGround;
use super::records::{WheelRecord, gather};
use super::tyre::Tyre;
use super::vehicle::Chassis;
use crate::base::simd::{Lanes, Mask, Wide, WideMat3, WideVec3};
use crate::solver::jacobian::DynamicBody;
use crate::vehicles::{Wheel, WheelGround};

/// The fraction of an overrun of the bump stop that is undone in a sub-step.
const STOP_CORRECTION: f32 = 0.1;
/// Locks can leave a row nothing to move. Its J M⁻¹ Jᵀ counts as at least this over the mass.
pub(super) const MIN_MOBILITY: f32 = 0.01;
/// Keeps a tyre with no load and no speed from dividing 0 by 0 (m/s).
const MIN_SOFTNESS: f32 = 1e-12;

/// The parts of a vector are along the wheel, across it, and along the normal.
pub(super) struct WheelRows<L: Lanes> {
    /// Their directions in the world at the start of the step, as rows.
    directions: WideMat3<L>,
    /// The same in this sub-step, when the chassis has turned.
    turned: WideMat3<L>,
    /// The angular parts of the chassis' Jacobians, as rows.
    angular: WideMat3<L>,
    /// J M⁻¹ Jᵀ of each.
    inverse_masses: WideVec3<L>,
    /// In the world, as far as the group does not move the ground (m/s).
    ground_velocity: WideVec3<L>,
    /// Along and across the wheel: the ground's acceleration, and what that has added by the middle of this sub-step.
    ground_acceleration: [Wide<L>; 2],
    ground_gain: [Wide<L>; 2],
    /// Only a bundle of one vehicle has any.
    dynamic_ground: Option<DynamicGround>,
    /// λ, and the same in world axes as it was applied.
    impulse: WideVec3<L>,
    applied: WideVec3<L>,

    /// Both are 0 in the air.
    cosine: Wide<L>,
    inverse_cosine: Wide<L>,
    /// x at the start of the step, and what the drift has yet to add to it (m).
    start: Wide<L>,
    lag: Wide<L>,
    drift: Wide<L>,
    /// x at the start of this sub-step.
    pub compression: Wide<L>,
    /// In N, N/m and N·s/m.
    preload: Wide<L>,
    stiffness: Wide<L>,
    damping: Wide<L>,
    /// The wheel at the other end of its anti-roll bar.
    pub partner: Option<u8>,
    /// In this sub-step the spring gives λ = offset − gain u, and the stop u ≥ its speed. It touches if u is below the last.
    offset: Wide<L>,
    gain: Wide<L>,
    stop_speed: Wide<L>,
    leaving_speed: Wide<L>,
    max_impulse: Wide<L>,
    is_at_stop: Mask<L>,

    friction: [Wide<L>; 2],
    peak_slip: [Wide<L>; 2],
    /// Of the hub over the ground, at the last pass (m/s).
    velocity: [Wide<L>; 2],
    pub radius: Wide<L>,
    /// I / r² (kg), and its inverse.
    pub tread_mass: Wide<L>,
    pub inverse_tread_mass: Wide<L>,
    /// The speed of the tread at the start of the sub-step, and at its end (m/s).
    last_tread: Wide<L>,
    pub tread: Wide<L>,
    pub torques: Torques<L>,
    drive: Drive<L>,
    /// The impulse from the differential.
    pub coupling: Wide<L>,
}

impl<L: Lanes> WheelRows<L> {
    /// For a sub-step `h`.
    #[inline(always)]
    pub fn new(records: &[WheelRecord], chassis: &Chassis<L>, partner: Option<u8>, h: f32) -> Self {
        let (lanes, axes) = (chassis.travel.lanes(), &chassis.axes);
        let zero = lanes.splat(0.0);
        let split = WideVec3::split;
        let (position, radius) = split(gather!(lanes, records, place));
        let [heading_x, heading_z, compression, spin] = gather!(lanes, records, state);
        let (normal, cosine) = split(gather!(lanes, records, normal));
        let is_grounded = cosine.is_positive();

        let axle = axes.times(WideVec3 { x: heading_z, y: zero, z: -heading_x });
        let normal = WideVec3::select(is_grounded, normal, axes.column(1));
        let along = axle.cross(normal);
        let length = along.length();
        let along = WideVec3::select(length.is_positive(), along * length.recip(), axes.column(2));
        let directions = WideMat3 { rows: [along, normal.cross(along), normal] };
        let hub = WideVec3 { y: position.y + compression.clamp(-chassis.droop, chassis.travel), ..position };
        let arm = axes.times(hub - chassis.center) - along.cross(axle) * radius;
        let (mut angular, mut inverse_masses) = (directions, WideVec3::zero(lanes));
        for (row, direction) in directions.rows.into_iter().enumerate() {
            angular.rows[row] = chassis.mass.to_solver.times(arm.cross(direction));
            let linear = direction.scaled(direction).dot(chassis.mass.inverse_mass);
            *inverse_masses.along_mut(row) =
                (linear + angular.rows[row].dot(angular.rows[row])).max(chassis.min_inverse_mass);
        }

        let (force, coupling) = split(gather!(lanes, records, forces));
        let [speed, side_speed, peak_along, peak_across] = gather!(lanes, records, slip);
        let [preload, stiffness, damping, tread_mass] = gather!(lanes, records, spring);
        let [drive, brake, rolling, track_speed] = gather!(lanes, records, torques);
        let [anti_lock, traction_control, steered, driven] = gather!(lanes, records, flags);
        let [lag, drift, friction_along, friction_across] = gather!(lanes, records, ground);
        let (ground_velocity, max_force) = split(gather!(lanes, records, ground_velocity));
        let (acceleration, _) = split(gather!(lanes, records, ground_acceleration));
        let inverse_cosine = cosine.recip_above(zero);
        Self {
            directions,
            turned: directions,
            angular,
            inverse_masses,
            ground_velocity,
            ground_acceleration: [acceleration.dot(along), acceleration.dot(directions.rows[1])],
            ground_gain: [zero; 2],
            dynamic_ground: None,
            impulse: force * is_grounded.keep(lanes.splat(h)),
            applied: WideVec3::zero(lanes),
            cosine,
            inverse_cosine,
            start: compression,
            lag,
            drift,
            compression,
            preload,
            stiffness,
            damping,
            partner,
            offset: zero,
            gain: zero,
            stop_speed: zero,
            leaving_speed: zero,
            max_impulse: max_force * inverse_cosine * h,
            is_at_stop: zero.is_positive(),
            friction: [friction_along, friction_across],
            peak_slip: [peak_along, peak_across],
            velocity: [
                is_grounded.select(speed, along.dot(chassis.start_velocity)),
                is_grounded.keep(side_speed),
            ],
            radius,
            tread_mass,
            inverse_tread_mass: tread_mass.recip(),
            last_tread: spin * radius,
            tread: spin * radius,
            torques: Torques {
                drive: drive * h,
                brake: brake * h,
                rolling,
                track_speed,
                has_anti_lock: anti_lock.is_positive(),
                has_traction_control: traction_control.is_positive(),
                is_steered: steered.is_positive(),
                is_driven: driven.is_positive(),
            },
            drive: Drive::idle(lanes),
            coupling: coupling * h,
        }
    }

    /// For a bundle of one vehicle, before the warm start.
    #[inline(always)]
    pub fn join_ground(&mut self, ground: &WheelGround, bodies: &GroupBodies, h: f32) {
        self.dynamic_ground = DynamicGround::new(ground, &first_lane(&self.directions), bodies, h);
        if let Some(ground) = &self.dynamic_ground {
            self.inverse_masses += WideVec3::splat(self.cosine.lanes(), ground.inverse_masses());
        }
    }

    #[inline(always)]
    pub fn warm_start(
        &mut self,
        chassis: &Chassis<L>,
        velocity: &mut DynamicBody<L>,
        bodies: &mut GroupBodies,
    ) {
        let impulse = std::mem::replace(&mut self.impulse, WideVec3::zero(self.cosine.lanes()));
        self.apply(impulse, chassis, velocity, bodies);
    }

    /// Finds its compression `time` into the step, when the chassis has been `displaced`.
    #[inline(always)]
    pub fn advance(&mut self, displaced: &DynamicBody<L>, bodies: &GroupBodies, time: f32) {
        let shift = displaced.linear - self.ground_velocity * self.cosine.lanes().splat(time);
        let mut rise = self.directions.rows[2].dot(shift) + self.angular.rows[2].dot(displaced.angular);
        if let Some(ground) = &self.dynamic_ground {
            rise = rise - ground.rise(bodies);
        }
        self.compression = self.start + self.drift * time - rise * self.inverse_cosine;
    }

    /// Starts the sub-step at `time`, of length `h`. In its middle the chassis has turned by the rotation vector `turn`. `other_side` is
    /// the compression of its partner, and `spare_spin` how much faster the engine could turn the driven wheels (rad/s).
    #[inline(always)]
    pub fn begin_substep(
        &mut self,
        chassis: &Chassis<L>,
        other_side: Option<Wide<L>>,
        (turn, spare_spin): (WideVec3<L>, Wide<L>),
        [time, h]: [f32; 2],
    ) {
        let (lanes, rate) = (self.cosine.lanes(), h.recip());
        let zero = lanes.splat(0.0);
        let [along, across, normal] = self.directions.rows;
        let yaw = turn.dot(normal).clamp(lanes.splat(-0.5), lanes.splat(0.5));
        self.turned.rows = [along + across * yaw, across - along * yaw, normal];
        self.ground_gain =
            [self.ground_acceleration[0] * (time + 0.5 * h), self.ground_acceleration[1] * (time + 0.5 * h)];

        let x = self.compression;
        let (bar, twist) = match other_side {
            Some(other) => (self.stiffness * chassis.anti_roll, x - other.max(-chassis.droop)),
            None => (zero, zero),
        };
        let (damping, scale) = (self.damping + (self.stiffness + bar) * h, self.inverse_cosine * h);
        self.offset = scale * (self.preload + self.stiffness * x + bar * twist + damping * self.drift);
        self.gain = scale * damping * self.inverse_cosine;
        self.leaving_speed = ((x + chassis.droop) * rate + self.drift) * self.cosine;
        // Before the crest of a kerb the plane lies below the ground, and behind it above. The stop takes the lower.
        let overrun = (x + (self.lag - self.drift * time).min(zero) - chassis.travel) * self.cosine * rate;
        let correction = (overrun * STOP_CORRECTION).min(chassis.crawl * 0.5 * self.cosine);
        self.stop_speed = overrun.is_positive().select(correction, overrun);

        self.last_tread = self.tread;
        let rolling = Rolling {
            velocity: self.velocity,
            peak_slip: self.peak_slip,
            load: self.impulse.z,
            tread: self.tread,
            spare_speed: spare_spin * self.radius,
            crawl: chassis.crawl,
        };
        self.drive = Drive::new(&self.torques, &rolling);
    }

    /// One iteration of its rows, in the `open` lanes. Returns those in which the bump stop acts, or has ceased to.
    #[inline(always)]
    pub fn solve(
        &mut self,
        open: Mask<L>,
        chassis: &Chassis<L>,
        velocity: &mut DynamicBody<L>,
        bodies: &mut GroupBodies,
    ) -> Mask<L> {
        let lanes = self.cosine.lanes();
        let mut speeds =
            self.turned.times(velocity.linear - self.ground_velocity) + self.angular.times(velocity.angular);
        (speeds.x, speeds.y) = (speeds.x - self.ground_gain[0], speeds.y - self.ground_gain[1]);
        if let Some(ground) = &self.dynamic_ground {
            speeds -= WideVec3::splat(lanes, ground.speeds(&first_lane(&self.turned), bodies));
        }
        let free = speeds - self.inverse_masses.scaled(self.impulse);

        let (acts, mass) = (open & self.cosine.is_positive(), self.inverse_masses.z.recip());
        let spring = (self.offset - self.gain * free.z) * (self.gain * self.inverse_masses.z + 1.0).recip();
        // The spring cannot push the wheel beyond its droop.
        let spring =
            spring.min(self.max_impulse).min((self.leaving_speed - free.z) * mass).max(lanes.splat(0.0));
        let stop = acts.keep((self.stop_speed - free.z) * mass);
        let was_at_stop = self.is_at_stop;
        self.is_at_stop = stop.above(spring) | !open & was_at_stop;
        let load = spring.max(stop);

        let target = self.drive.target;
        self.drive.target =
            (acts & self.drive.follows_ground).select(target + (speeds.x - self.velocity[0]), target);
        self.velocity = [acts.select(speeds.x, self.velocity[0]), acts.select(speeds.y, self.velocity[1])];
        let limit = [self.friction[0] * load, self.friction[1] * load];
        let tyre = Tyre {
            velocity: [free.x, free.y],
            limit,
            softness: [
                self.inverse_masses.x * limit[0] + self.peak_slip[0] * speeds.x.abs() + MIN_SOFTNESS,
                self.inverse_masses.y * limit[1] + self.peak_slip[1] * speeds.x.abs() + MIN_SOFTNESS,
            ],
            tread: self.last_tread + self.coupling * self.inverse_tread_mass,
            mass: self.tread_mass,
            inverse_mass: self.inverse_tread_mass,
        };
        let solved = tyre.solve(&self.drive, self.tread);
        self.tread = open.select(solved.z, self.tread);
        self.apply(
            WideVec3::select(acts, WideVec3 { z: load, ..solved }, self.impulse),
            chassis,
            velocity,
            bodies,
        );
        if let Some(ground) = &mut self.dynamic_ground {
            let speed =
                self.directions.rows[2].dot(velocity.linear) + self.angular.rows[2].dot(velocity.angular);
            ground.press_loose(speed.lane(0), load.lane(0), bodies);
        }
        open & (was_at_stop | self.is_at_stop)
    }

    /// What [`WheelResults::store`] needs, after [`Self::advance`] to the end of the step `dt`.
    #[inline(always)]
    pub fn results(&self, dt: f32, h: f32, results: &mut [WheelResults]) {
        let (lanes, rate) = (self.cosine.lanes(), self.cosine.lanes().splat(h.recip()));
        // Adding zero turns −0 into +0. The iterations of other lanes can flip the sign.
        let forces = (self.impulse * rate + WideVec3::zero(lanes)).extend(self.coupling * rate);
        lanes.scatter(forces, |lane, record| results[lane].forces = record);
        let state = [self.velocity[0], self.velocity[1], self.compression, self.lag - self.drift * dt];
        lanes.scatter(state, |lane, record| results[lane].state = record);
        let spin = self.tread / self.radius;
        for (lane, results) in results[..L::COUNT].iter_mut().enumerate() {
            results.spin = spin.lane(lane);
        }
    }

    /// Makes λ this.
    #[inline(always)]
    fn apply(
        &mut self,
        impulse: WideVec3<L>,
        chassis: &Chassis<L>,
        velocity: &mut DynamicBody<L>,
        bodies: &mut GroupBodies,
    ) {
        let applied = self.turned.transpose_times(impulse);
        let linear = applied - std::mem::replace(&mut self.applied, applied);
        let change = impulse - std::mem::replace(&mut self.impulse, impulse);
        velocity.linear += linear.scaled(chassis.mass.inverse_mass);
        velocity.angular += self.angular.transpose_times(change);
        if let Some(ground) = &self.dynamic_ground {
            ground.react(linear.lane(0), change.lane(0), bodies);
        }
    }
}

/// One lane of a wheel at the end of a step.
#[derive(Clone, Copy, Default)]
pub(super) struct WheelResults {
    /// Its force, and the differential's.
    forces: Vec4,
    /// Its velocity, its compression and its lag.
    state: Vec4,
    spin: f32,
}

impl WheelResults {
    #[inline]
    pub fn store(&self, wheel: &mut Wheel, dt: f32) {
        (wheel.force, wheel.coupling) = (Vec3A::from_vec4(self.forces), self.forces.w);
        (wheel.velocity, wheel.compression) = (Vec2::new(self.state.x, self.state.y), self.state.z);
        wheel.ground.iter_mut().for_each(|ground| ground.lag = self.state.w);
        wheel.turn_at(self.spin, dt);
    }
}

/// With the rows as columns.
#[inline(always)]
fn first_lane<L: Lanes>(matrix: &WideMat3<L>) -> Mat3A {
    Mat3A::from_cols(matrix.rows[0].lane(0), matrix.rows[1].lane(0), matrix.rows[2].lane(0))
}
