//! A vehicle in each lane: its [wheels](super::wheel), its differential and its air drag.

use std::ops::Range;

use arrayvec::ArrayVec;

use super::balance::{BalanceRecord, BalanceRow};
use super::bodies::{GroupBodies, Members};
use super::records::{ChassisRecord, WheelRecord, gather};
use super::wheel::{WheelResults, WheelRows};
use crate::base::simd::{Lanes, MAX_LANES, Wide, WideMat3, WideVec3};
use crate::solver::Timing;
use crate::solver::jacobian::{DynamicBody, InverseMassMatrix};
use crate::vehicles::Vehicle;

/// Bump stops are rigid, so while any acts the wheels are iterated this many times, and a level landing stays level.
const STOP_ITERATIONS: u32 = 6;

/// What the vehicles of a bundle have in common.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::solver) struct VehicleLayout {
    /// Whether a wheel is on a body of the group. Such a vehicle has a bundle to itself.
    pub has_dynamic_ground: bool,
    /// Whether other constraints act on the chassis, or on its ground.
    is_coupled: bool,
    is_balanced: bool,
    wheels: usize,
}

/// What the wheels read of their vehicle.
pub(super) struct Chassis<L: Lanes> {
    pub mass: InverseMassMatrix<L>,
    pub min_inverse_mass: Wide<L>,
    /// At the start of the step.
    pub axes: WideMat3<L>,
    pub start_velocity: WideVec3<L>,
    /// Its centre of mass, in its own space.
    pub center: WideVec3<L>,
    /// How far a wheel can rise and drop from where it rests (m).
    pub travel: Wide<L>,
    pub droop: Wide<L>,
    /// The stiffness of an anti-roll bar, over that of a spring.
    pub anti_roll: Wide<L>,
    /// A very low speed for its size (m/s).
    pub crawl: Wide<L>,
}

pub(super) struct VehicleBundle<L: Lanes> {
    /// A range of the group's vehicles, and one of its wheels.
    pub vehicles: Range<usize>,
    pub wheels: Range<usize>,
    is_coupled: bool,
    members: Members<L>,
    chassis: Chassis<L>,
    /// The sub-steps that have begun.
    substeps: u32,
    /// The air drag over the square of the speed (kg/m), and its impulse.
    air_drag: Wide<L>,
    drag_impulse: WideVec3<L>,
    /// 1 over the number of driven wheels.
    driven_fraction: Wide<L>,
    /// The mean spin of those at which the engine cuts out (rad/s).
    max_spin: Wide<L>,
    /// The most force that the differential moves to or from a wheel (N).
    max_coupling: Wide<L>,
    balance: Option<BalanceRow<L>>,
}

impl VehicleLayout {
    pub fn of(vehicle: &Vehicle, has_dynamic_ground: bool) -> Self {
        Self {
            has_dynamic_ground,
            is_coupled: vehicle.is_coupled || has_dynamic_ground,
            is_balanced: vehicle.lean.is_some(),
            wheels: vehicle.wheels.len(),
        }
    }
}

/// Whether two vehicles of one layout have their anti-roll bars between the same wheels, as those of a bundle must.
pub(super) fn have_same_bars(a: &Vehicle, b: &Vehicle) -> bool {
    a.wheels.iter().zip(&b.wheels).all(|(a, b)| a.tuning.partner == b.tuning.partner)
}

impl<L: Lanes> VehicleBundle<L> {
    /// For some `vehicles`, of which the `first` has that place in the group. It adds to the `wheels`, and warm starts.
    pub fn new(
        lanes: L,
        (vehicles, first): (&[&Vehicle], usize),
        layout: VehicleLayout,
        wheels: &mut Vec<WheelRows<L>>,
        bodies: &mut GroupBodies,
        timing: &Timing,
    ) -> Self {
        let members = bodies.members(vehicles.iter().map(|vehicle| vehicle.chassis));
        let records: ArrayVec<_, MAX_LANES> =
            vehicles.iter().map(|vehicle| ChassisRecord::new(vehicle, bodies.get(vehicle.chassis))).collect();
        let balances: ArrayVec<_, MAX_LANES> =
            vehicles.iter().filter_map(|vehicle| BalanceRecord::new(vehicle, bodies, timing)).collect();
        let mut wheel_records = [WheelRecord::default(); MAX_LANES];
        let h = timing.substep;
        lanes.run(
            #[inline(always)]
            || {
                let (mass, axes) = bodies.frames(lanes, &members);
                let (center, min_inverse_mass) = WideVec3::split(gather!(lanes, records, center));
                let (start_velocity, air_drag) = WideVec3::split(gather!(lanes, records, velocity));
                let [travel, droop, anti_roll, crawl] = gather!(lanes, records, suspension);
                let [driven_fraction, max_spin, max_coupling, _] = gather!(lanes, records, drivetrain);
                let chassis = Chassis {
                    mass,
                    min_inverse_mass,
                    axes,
                    start_velocity,
                    center,
                    travel,
                    droop,
                    anti_roll,
                    crawl,
                };

                let mut velocity = bodies.velocities(lanes, &members);
                for (nth, wheel) in vehicles[0].wheels.iter().enumerate() {
                    for (record, vehicle) in wheel_records.iter_mut().zip(vehicles) {
                        *record = WheelRecord::new(
                            &vehicle.wheels[nth],
                            bodies.get(vehicle.chassis),
                            bodies,
                            timing.dt,
                        );
                    }
                    let rows = wheels.push_mut(WheelRows::new(
                        &wheel_records[..vehicles.len()],
                        &chassis,
                        wheel.tuning.partner,
                        h,
                    ));
                    if let Some(ground) = wheel.ground.as_ref().filter(|_| layout.has_dynamic_ground) {
                        rows.join_ground(ground, bodies, h);
                    }
                    rows.warm_start(&chassis, &mut velocity, bodies);
                }
                let balance =
                    if layout.is_balanced { Some(BalanceRow::new(&balances, &mut velocity)) } else { None };
                bodies.set_velocities(&members, &velocity);
                Self {
                    vehicles: first..first + vehicles.len(),
                    wheels: wheels.len() - layout.wheels..wheels.len(),
                    is_coupled: layout.is_coupled,
                    members,
                    chassis,
                    substeps: 0,
                    air_drag,
                    drag_impulse: WideVec3::zero(lanes),
                    driven_fraction,
                    max_spin,
                    max_coupling,
                    balance,
                }
            },
        )
    }

    /// Starts a sub-step `h`, and solves it.
    pub fn solve(&mut self, lanes: L, wheels: &mut [WheelRows<L>], bodies: &mut GroupBodies, h: f32) {
        let velocity = lanes.run(
            #[inline(always)]
            || self.begin_substep(wheels, bodies, h),
        );
        self.iterate(lanes, Some(velocity), wheels, bodies);
        lanes.run(
            #[inline(always)]
            || self.couple_wheels(wheels, h),
        );
    }

    /// Solves the same sub-step again, if other constraints have acted.
    pub fn relax(&mut self, lanes: L, wheels: &mut [WheelRows<L>], bodies: &mut GroupBodies) {
        if self.is_coupled {
            self.iterate(lanes, None, wheels, bodies);
        }
    }

    pub fn store(
        &self,
        lanes: L,
        vehicles: &mut [&mut Vehicle],
        wheels: &mut [WheelRows<L>],
        bodies: &GroupBodies,
        timing: &Timing,
    ) {
        let mut results = [WheelResults::default(); MAX_LANES];
        lanes.run(
            #[inline(always)]
            || {
                let displaced = bodies.displacements(lanes, &self.members);
                for (nth, rows) in wheels.iter_mut().enumerate() {
                    rows.advance(&displaced, bodies, timing.dt);
                    rows.results(timing.dt, timing.substep, &mut results);
                    for (vehicle, results) in vehicles.iter_mut().zip(&results) {
                        results.store(&mut vehicle.wheels[nth], timing.dt);
                    }
                }
            },
        );
        for (lane, vehicle) in vehicles.iter_mut().enumerate() {
            vehicle.balance_torque =
                self.balance.as_ref().map_or(0.0, |balance| balance.impulse.lane(lane) / timing.substep);
        }
    }

    /// It returns the velocity of the chassis.
    #[inline(always)]
    fn begin_substep(&mut self, wheels: &mut [WheelRows<L>], bodies: &GroupBodies, h: f32) -> DynamicBody<L> {
        let (lanes, time) = (self.air_drag.lanes(), self.substeps as f32 * h);
        self.substeps += 1;
        let (displaced, mut velocity) =
            (bodies.displacements(lanes, &self.members), bodies.velocities(lanes, &self.members));
        let mut spin = lanes.splat(0.0);
        for rows in &mut *wheels {
            rows.advance(&displaced, bodies, time);
            spin += rows.torques.is_driven.keep(rows.tread * rows.torques.drive.sign() / rows.radius);
        }
        let spare_spin = self.max_spin - spin * self.driven_fraction;
        let InverseMassMatrix { inverse_mass, to_solver } = &self.chassis.mass;
        let turn = to_solver.transpose_times(displaced.angular + velocity.angular * lanes.splat(0.5 * h));
        for nth in 0..wheels.len() {
            let other_side = wheels[nth].partner.map(|partner| wheels[usize::from(partner)].compression);
            wheels[nth].begin_substep(&self.chassis, other_side, (turn, spare_spin), [time, h]);
        }

        let gain = self.air_drag * h * velocity.linear.length();
        for axis in 0..3 {
            let free = velocity.linear.along(axis) - self.drag_impulse.along(axis) * inverse_mass.along(axis);
            let impulse = -gain * free / (gain * inverse_mass.along(axis) + 1.0);
            *self.drag_impulse.along_mut(axis) = impulse;
            *velocity.linear.along_mut(axis) = free + impulse * inverse_mass.along(axis);
        }
        if let Some(balance) = &mut self.balance {
            balance.begin_substep(&displaced);
        }
        velocity
    }

    /// `velocity` is the chassis', if that has been gathered.
    #[inline(never)]
    fn iterate(
        &mut self,
        lanes: L,
        velocity: Option<DynamicBody<L>>,
        wheels: &mut [WheelRows<L>],
        bodies: &mut GroupBodies,
    ) {
        lanes.run(
            #[inline(always)]
            || {
                let mut velocity = if let Some(velocity) = velocity {
                    velocity
                } else {
                    bodies.velocities(lanes, &self.members)
                };
                let mut open = lanes.splat(1.0).is_positive();
                for _ in 0..STOP_ITERATIONS {
                    if let Some(balance) = &mut self.balance {
                        balance.solve(open, &mut velocity);
                    }
                    let mut stopped = lanes.splat(0.0).is_positive();
                    for rows in &mut *wheels {
                        stopped = stopped | rows.solve(open, &self.chassis, &mut velocity, bodies);
                    }
                    open = stopped;
                    if !open.any() {
                        break;
                    }
                }
                // As for the forces, this makes the sign of a zero the same at any width.
                velocity.linear += WideVec3::zero(lanes);
                velocity.angular += WideVec3::zero(lanes);
                bodies.set_velocities(&self.members, &velocity);
            },
        );
    }

    /// The differential: impulses that sum to zero, and bring the driven treads towards one speed, or each to its track's.
    #[inline(always)]
    fn couple_wheels(&self, wheels: &mut [WheelRows<L>], h: f32) {
        let zero = self.max_coupling.lanes().splat(0.0);
        let (mut momentum, mut mass, mut largest) = (zero, zero, zero);
        for rows in &*wheels {
            let own = rows.torques.is_driven.keep(rows.tread_mass);
            // Without the impulses so far, so that the rounding errors in their sum do not add up to a force.
            momentum +=
                (rows.tread - rows.torques.track_speed) * own - rows.torques.is_driven.keep(rows.coupling);
            mass += own;
        }
        let mean = momentum * mass.recip_above(zero);
        for rows in &*wheels {
            largest = largest.max(coupling_for(rows, mean).abs());
        }
        let limit = self.max_coupling * h;
        let scale = largest.above(limit).select(limit / largest, zero + 1.0);
        for rows in wheels {
            let coupling = coupling_for(rows, mean) * scale;
            rows.tread +=
                (coupling - std::mem::replace(&mut rows.coupling, coupling)) * rows.inverse_tread_mass;
        }
    }
}

/// The impulse from the differential that would give a driven tread the `mean` speed.
#[inline(always)]
fn coupling_for<L: Lanes>(rows: &WheelRows<L>, mean: Wide<L>) -> Wide<L> {
    rows.torques
        .is_driven
        .keep(rows.coupling + (mean - (rows.tread - rows.torques.track_speed)) * rows.tread_mass)
}
