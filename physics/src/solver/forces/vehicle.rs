//! A vehicle in the solver: its [wheels](super::wheel), the torques on them, its differential and its air drag.

use std::ops::Range;

use arrayvec::ArrayVec;
use glam::{Mat3A, Vec3A};

use super::balance::BalanceRow;
use super::bodies::{GroupBodies, Member, Motion};
use super::tyre::Drive;
use super::wheel::{GroundRows, Strut, WheelRows};
use crate::base::limits::MAX_SPEED;
use crate::solver::Timing;
use crate::vehicles::{Vehicle, Wheel, WheelTorques};

/// Bump stops are rigid, so while any acts the wheels are iterated this many times, and a level landing stays level.
const STOP_ITERATIONS: u32 = 6;

/// How many vehicles are solved together.
const INTERLEAVED: usize = 4;

/// Anti-lock brakes and traction control hold the slip at this multiple of the peak, so that the tyre gives all that it has.
const ASSISTED_SLIP: f32 = 1.25;

/// They leave a wheel that does not steer at least this fraction of that, however fast it slides sideways.
const MIN_ASSISTED_FRACTION: f32 = 0.25;

/// The wheels of a group's vehicles.
#[derive(Default)]
pub(super) struct WheelWorkspace {
    rows: Vec<WheelRows>,
    inputs: Vec<WheelInputs>,
    grounds: Vec<GroundRows>,
}

/// What stays the same for a wheel through a solve.
struct WheelInputs {
    strut: Strut,
    /// The wheel at the other end of its anti-roll bar.
    partner: Option<usize>,
    torques: WheelTorques,
    radius: f32,
    tread_mass: f32,
    peak_slip: [f32; 2],
    is_steered: bool,
    is_driven: bool,
}

pub(super) struct VehicleRows {
    chassis: Member,
    /// A range of the workspace's.
    wheels: Range<usize>,
    /// Whether other constraints act on the chassis, or on its ground.
    is_coupled: bool,
    has_dynamic_ground: bool,
    /// The sub-steps that have begun.
    substeps: u32,
    /// The air drag over the square of the speed (kg/m), and its impulse.
    air_drag: f32,
    drag_impulse: Vec3A,
    /// 1 over the number of driven wheels.
    driven_fraction: f32,
    /// The mean spin of those at which the engine cuts out (rad/s).
    max_spin: f32,
    /// The most force that the differential moves to or from a wheel (N).
    max_coupling: f32,
    /// Under this speed, the assists take it for this (m/s).
    crawl: f32,
    balance: Option<BalanceRow>,
}

impl WheelWorkspace {
    pub fn clear(&mut self) {
        self.rows.clear();
        self.inputs.clear();
        self.grounds.clear();
    }
}

impl WheelInputs {
    fn new(vehicle: &Vehicle, wheel: &Wheel) -> Self {
        let (tuning, own) = (&vehicle.tuning, &wheel.tuning);
        Self {
            strut: Strut {
                preload: own.preload,
                stiffness: own.stiffness,
                anti_roll: own.stiffness * vehicle.settings.anti_roll,
                damping: own.damping,
                travel: tuning.travel,
                droop: tuning.droop,
                max_stop_speed: 0.5 * tuning.crawl,
            },
            partner: own.partner.map(usize::from),
            torques: wheel.torques,
            radius: wheel.def.radius,
            tread_mass: own.tread_mass,
            peak_slip: own.peak_slip.to_array(),
            is_steered: own.is_steered,
            is_driven: own.is_driven,
        }
    }

    /// For a sub-step `h`. `spare_spin` is how much faster the engine could turn the driven wheels (rad/s).
    #[inline]
    fn drive(&self, rows: &WheelRows, spare_spin: f32, crawl: f32, h: f32) -> Drive {
        let WheelTorques { drive, brake, rolling, has_anti_lock, has_traction_control, .. } = self.torques;
        let (push, brake) = (drive * h, brake * h + rolling * rows.impulse.z);
        let speed = rows.velocity.x;
        let slip = || {
            // A tyre that slides sideways has less to give lengthways. Taking more from a rear one would spin the car.
            let sideways = rows.velocity.y / (self.peak_slip[1] * speed.abs().max(crawl));
            let fraction = if self.is_steered {
                1.0
            } else {
                (1.0 - sideways * sideways).max(MIN_ASSISTED_FRACTION.powi(2)).sqrt()
            };
            ASSISTED_SLIP * self.peak_slip[0] * fraction
        };
        if push.abs() > brake {
            let sign = push.signum();
            let by_engine = (sign * rows.last_tread + spare_spin * self.radius).min(MAX_SPEED);
            let by_grip =
                if has_traction_control { sign * speed + slip() * speed.abs().max(crawl) } else { f32::MAX };
            let net = push - sign * brake;
            Drive {
                target: sign * by_engine.min(by_grip),
                low: net.min(0.0),
                high: net.max(0.0),
                follows_ground: by_grip < by_engine,
            }
        } else if has_anti_lock && speed.abs() > 0.25 * crawl {
            let net = push - speed.signum() * brake;
            Drive {
                target: speed * (1.0 - slip()),
                low: net.min(0.0),
                high: net.max(0.0),
                follows_ground: true,
            }
        } else {
            Drive { target: 0.0, low: push - brake, high: push + brake, follows_ground: false }
        }
    }
}

impl VehicleRows {
    /// Adds its wheels to the workspace, and warm starts.
    pub fn new(
        vehicle: &Vehicle,
        memory: &mut WheelWorkspace,
        bodies: &mut GroupBodies,
        timing: &Timing,
    ) -> Self {
        let (body, chassis) =
            (bodies.get(vehicle.chassis), bodies.member(vehicle.chassis).expect("a body of the group"));
        let (axes, first, h) = (Mat3A::from_quat(body.pose.rotation), memory.rows.len(), timing.substep);
        let (mut velocity, mut has_dynamic_ground) = (bodies.velocity(&chassis), false);
        for wheel in &vehicle.wheels {
            let rows = memory.rows.push_mut(WheelRows::new(
                (vehicle, wheel),
                (body, &chassis, &axes),
                (bodies, &mut memory.grounds),
                h,
            ));
            if wheel.ground.is_some() {
                rows.apply(wheel.force * h, (&chassis, &mut velocity), bodies, &memory.grounds);
            }
            has_dynamic_ground |= rows.has_dynamic_ground();
            memory.inputs.push(WheelInputs::new(vehicle, wheel));
        }
        let balance = BalanceRow::new(vehicle, (body, &chassis, &mut velocity), timing);
        bodies.set_velocity(&chassis, velocity);
        Self {
            chassis,
            wheels: first..memory.rows.len(),
            is_coupled: vehicle.is_coupled || has_dynamic_ground,
            has_dynamic_ground,
            substeps: 0,
            air_drag: vehicle.tuning.air_drag,
            drag_impulse: Vec3A::ZERO,
            driven_fraction: vehicle.tuning.driven_fraction,
            max_spin: vehicle.drivetrain.max_spin,
            max_coupling: vehicle.drivetrain.max_coupling,
            crawl: vehicle.tuning.crawl,
            balance,
        }
    }

    /// Starts a sub-step of some vehicles, and solves it.
    ///
    /// Each wheel waits for the one before it. So the wheels of a few vehicles that write only their own chassis take turns, which the
    /// processor overlaps.
    pub fn solve_all(
        all: &mut [Self],
        memory: &mut WheelWorkspace,
        bodies: &mut GroupBodies,
        timing: &Timing,
    ) {
        let runs = all.chunk_by_mut(|a, b| {
            !a.has_dynamic_ground && !b.has_dynamic_ground && a.wheels.len() == b.wheels.len()
        });
        for batch in runs.flat_map(|run| run.chunks_mut(INTERLEAVED)) {
            let mut velocities: ArrayVec<_, INTERLEAVED> =
                batch.iter_mut().map(|it| it.begin_substep(memory, bodies, timing)).collect();
            Self::iterate(batch, &mut velocities, memory, bodies);
            batch.iter().for_each(|vehicle| vehicle.couple_wheels(memory, timing.substep));
        }
    }

    /// It returns the velocity of the chassis.
    #[inline]
    fn begin_substep(
        &mut self,
        memory: &mut WheelWorkspace,
        bodies: &GroupBodies,
        timing: &Timing,
    ) -> Motion {
        let (h, time) = (timing.substep, self.substeps as f32 * timing.substep);
        self.substeps += 1;
        let (rows, inputs) = (&mut memory.rows[self.wheels.clone()], &memory.inputs[self.wheels.clone()]);
        let (displaced, mut velocity) = (bodies.displacement(&self.chassis), bodies.velocity(&self.chassis));
        let mut spin = 0.0;
        for (rows, inputs) in rows.iter_mut().zip(inputs) {
            rows.advance(&displaced, (bodies, &memory.grounds), time);
            spin += if inputs.is_driven {
                rows.tread * inputs.torques.drive.signum() / inputs.radius
            } else {
                0.0
            };
        }
        let spare_spin = self.max_spin - spin * self.driven_fraction;
        let turn =
            self.chassis.to_solver.mul_transpose_vec3a(displaced.angular + velocity.angular * (0.5 * h));
        for (nth, inputs) in inputs.iter().enumerate() {
            let other_side = inputs.partner.map(|partner| rows[partner].compression);
            let rows = &mut rows[nth];
            rows.begin_substep(&inputs.strut, other_side, turn, (time, h, h.recip()));
            rows.drive = inputs.drive(rows, spare_spin, self.crawl, h);
        }

        let free = velocity.linear - self.drag_impulse * self.chassis.inverse_mass;
        let gain = self.air_drag * h * velocity.linear.length();
        self.drag_impulse = -gain * free / (1.0 + gain * self.chassis.inverse_mass);
        velocity.linear = free + self.drag_impulse * self.chassis.inverse_mass;
        self.balance.iter_mut().for_each(|balance| balance.begin_substep(&displaced));
        velocity
    }

    /// Solves the same sub-step again, since other constraints have acted.
    pub fn relax(&mut self, memory: &mut WheelWorkspace, bodies: &mut GroupBodies) {
        if self.is_coupled {
            let velocity = bodies.velocity(&self.chassis);
            Self::iterate(std::slice::from_mut(self), &mut [velocity], memory, bodies);
        }
    }

    pub fn store(
        &self,
        vehicle: &mut Vehicle,
        memory: &mut WheelWorkspace,
        bodies: &GroupBodies,
        timing: &Timing,
    ) {
        let (displaced, inverse_substep) = (bodies.displacement(&self.chassis), timing.substep.recip());
        for (wheel, rows) in vehicle.wheels.iter_mut().zip(&mut memory.rows[self.wheels.clone()]) {
            rows.advance(&displaced, (bodies, &memory.grounds), timing.dt);
            wheel.compression = rows.compression;
            wheel.ground.iter_mut().for_each(|ground| ground.lag = rows.lag_at(timing.dt));
            wheel.force = rows.impulse * inverse_substep;
            wheel.coupling = rows.coupling * inverse_substep;
            wheel.velocity = rows.velocity;
            wheel.turn_at(rows.tread / wheel.def.radius, timing.dt);
        }
        vehicle.balance_torque = self.balance.map_or(0.0, |balance| balance.impulse * inverse_substep);
    }

    /// They have equally many wheels.
    fn iterate(
        batch: &mut [Self],
        velocities: &mut [Motion],
        memory: &mut WheelWorkspace,
        bodies: &mut GroupBodies,
    ) {
        // A bit for each vehicle that is not done.
        let mut open = (1u32 << batch.len()) - 1;
        for _ in 0..STOP_ITERATIONS {
            let mut stopped = 0;
            for (nth, (vehicle, velocity)) in batch.iter_mut().zip(&mut *velocities).enumerate() {
                vehicle
                    .balance
                    .iter_mut()
                    .filter(|_| open >> nth & 1 == 1)
                    .for_each(|balance| balance.solve(velocity));
            }
            for wheel in 0..batch[0].wheels.len() {
                for (nth, (vehicle, velocity)) in batch.iter().zip(&mut *velocities).enumerate() {
                    if open >> nth & 1 == 1 {
                        let rows = &mut memory.rows[vehicle.wheels.start + wheel];
                        let was_at_stop = rows.is_at_stop;
                        rows.solve((&vehicle.chassis, velocity), bodies, &mut memory.grounds);
                        stopped |= u32::from(was_at_stop | rows.is_at_stop) << nth;
                    }
                }
            }
            open = stopped;
            if open == 0 {
                break;
            }
        }
        batch
            .iter()
            .zip(velocities)
            .for_each(|(vehicle, velocity)| bodies.set_velocity(&vehicle.chassis, *velocity));
    }

    /// The differential: impulses that sum to zero, and bring the driven treads towards one speed, or each to its track's.
    #[inline]
    fn couple_wheels(&self, memory: &mut WheelWorkspace, h: f32) {
        let all = memory.rows[self.wheels.clone()].iter_mut().zip(&memory.inputs[self.wheels.clone()]);
        if self.max_coupling == 0.0 {
            return all.for_each(|(rows, _)| rows.coupling = 0.0);
        }
        let driven = || {
            memory.rows[self.wheels.clone()]
                .iter()
                .zip(&memory.inputs[self.wheels.clone()])
                .filter(|wheel| wheel.1.is_driven)
        };
        let excess = |rows: &WheelRows, inputs: &WheelInputs| rows.tread - inputs.torques.track_speed;
        let (mut momentum, mut mass) = (0.0, 0.0);
        for (rows, inputs) in driven() {
            momentum += excess(rows, inputs) * inputs.tread_mass;
            mass += inputs.tread_mass;
        }
        let mean = momentum / mass;
        let wanted = |rows: &WheelRows, inputs: &WheelInputs| {
            rows.coupling + (mean - excess(rows, inputs)) * inputs.tread_mass
        };
        let largest = driven().fold(0.0, |largest, (rows, inputs)| wanted(rows, inputs).abs().max(largest));
        let scale = (self.max_coupling * h / largest).min(1.0);
        for (rows, inputs) in memory.rows[self.wheels.clone()]
            .iter_mut()
            .zip(&memory.inputs[self.wheels.clone()])
            .filter(|wheel| wheel.1.is_driven)
        {
            let coupling = wanted(rows, inputs) * scale;
            rows.tread +=
                (coupling - std::mem::replace(&mut rows.coupling, coupling)) * rows.inverse_tread_mass;
        }
    }
}
