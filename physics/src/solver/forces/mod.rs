//! The constraints that belong to one body and are solved one at a time: a vehicle's wheels, and a fluid's buoyancy and drag.
//!
//! They take part in every sub-step as joints and contacts do. Each keeps the impulse that it has applied, which the
//! [warm start](super::body::integrate_velocity) repeats, and a pass applies only the change in that.

#![allow(unsafe_code)]

mod balance;
mod bodies;
mod buoyancy;
mod tyre;
mod vehicle;
mod wheel;

use super::group::GroupSolver;
use super::passes::ForcePass;
use super::schedule::Schedule;
use crate::base::simd::Lanes;
use crate::stores::Stores;
use bodies::GroupBodies;
use buoyancy::BuoyancyRows;
use vehicle::{VehicleRows, WheelWorkspace};

/// What has such constraints in a solve, sorted by group.
#[derive(Debug, Default)]
pub(super) struct ForceList(Vec<(u32, Source)>);

/// An index into the vehicles or the immersions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Source {
    Immersion(u32),
    Vehicle(u32),
}

/// The working memory of one group.
#[derive(Default)]
pub(super) struct ForceWorkspace {
    buoyancy: Vec<BuoyancyRows>,
    vehicles: Vec<VehicleRows>,
    wheels: WheelWorkspace,
}

impl ForceList {
    /// Lists each source once. It panics if a wheel is on a body that another group writes.
    pub fn fill(&mut self, Stores { bodies, graph, vehicles, immersions, .. }: &Stores, schedule: &Schedule) {
        let group_of = |body: u32| schedule.place_of(body).map(|place| place.0);
        self.0.clear();
        for (index, immersion) in (0..).zip(&immersions.0) {
            self.0.extend(group_of(immersion.body).map(|group| (group, Source::Immersion(index))));
        }
        for (chassis, index) in vehicles.among(&bodies.awake, graph) {
            if let Some(group) = group_of(chassis) {
                let mut grounds = vehicles.all[index].grounds.iter();
                assert!(
                    grounds.all(|&ground| group_of(ground).is_none_or(|own| own == group)),
                    "a wheel joins two islands"
                );
                self.0.push((group, Source::Vehicle(index)));
            }
        }
        self.0.sort_unstable();
    }

    pub fn of(&self, group: usize) -> &[(u32, Source)] {
        let [start, end] =
            [group, group + 1].map(|end| self.0.partition_point(|entry| (entry.0 as usize) < end));
        &self.0[start..end]
    }
}

impl<L: Lanes> GroupSolver<'_, L> {
    /// # Safety
    /// The passes before this one are complete, and no other thread is at work in the group.
    pub unsafe fn run_forces(&self, pass: ForcePass) {
        let timing = &self.timing;
        // SAFETY: guaranteed by the caller, and by `ForceList::fill`, which gives each source to one group. The indices are checked.
        let (mut bodies, ForceWorkspace { buoyancy, vehicles, wheels }) =
            unsafe { (GroupBodies::new(self), self.force_memory.get_mut(0)) };
        let bodies = &mut bodies;
        if let ForcePass::Prepare = pass {
            buoyancy.clear();
            vehicles.clear();
            wheels.clear();
        }
        let first_vehicle = self.forces.partition_point(|entry| matches!(entry.1, Source::Immersion(_)));
        let count =
            if let ForcePass::Solve | ForcePass::Relax = pass { first_vehicle } else { self.forces.len() };
        for (nth, &(_, source)) in self.forces[..count].iter().enumerate() {
            match source {
                Source::Immersion(index) => {
                    assert!((index as usize) < self.stores.immersions.len());
                    // SAFETY: likewise.
                    let immersion = unsafe { self.stores.immersions.get_mut(index as usize) };
                    match pass {
                        ForcePass::Prepare => buoyancy.push(BuoyancyRows::new(immersion, bodies, timing)),
                        ForcePass::Solve => buoyancy[nth].solve(immersion, bodies, timing),
                        ForcePass::Relax => buoyancy[nth].relax(bodies),
                        ForcePass::Store => buoyancy[nth].store(immersion, timing),
                    }
                }
                Source::Vehicle(index) => {
                    assert!((index as usize) < self.stores.vehicles.len());
                    // SAFETY: likewise.
                    let slot = unsafe { self.stores.vehicles.get_mut(index as usize) };
                    let vehicle = slot.as_mut().expect("a live index");
                    let nth = nth - first_vehicle;
                    match pass {
                        ForcePass::Prepare => {
                            vehicles.push(VehicleRows::new(vehicle, wheels, bodies, timing))
                        }
                        ForcePass::Solve | ForcePass::Relax => (),
                        ForcePass::Store => vehicles[nth].store(vehicle, wheels, bodies, timing),
                    }
                }
            }
        }
        match pass {
            ForcePass::Solve => VehicleRows::solve_all(vehicles, wheels, bodies, timing),
            ForcePass::Relax => vehicles.iter_mut().for_each(|vehicle| vehicle.relax(wheels, bodies)),
            ForcePass::Prepare | ForcePass::Store => (),
        }
    }
}
