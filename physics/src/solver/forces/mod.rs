//! The constraints that belong to one body: a vehicle's wheels, and a fluid's buoyancy and drag.
//!
//! They take part in every sub-step as joints and contacts do. Each keeps the impulse that it has applied, which the
//! [warm start](super::body::integrate_velocity) repeats, and a pass applies only the change in that.

#![allow(unsafe_code)]

mod balance;
mod bodies;
mod buoyancy;
mod drive;
mod ground;
mod records;
mod tyre;
mod vehicle;
mod wheel;

use arrayvec::ArrayVec;

use super::group::GroupSolver;
use super::passes::ForcePass;
use super::schedule::Schedule;
use crate::base::simd::{Lanes, MAX_LANES};
use crate::stores::Stores;
use bodies::GroupBodies;
use buoyancy::BuoyancyRows;
use vehicle::{VehicleBundle, VehicleLayout};
use wheel::WheelRows;

/// What has such constraints in a solve, sorted by group.
#[derive(Debug, Default)]
pub(super) struct ForceList(Vec<(u32, Source)>);

/// An index into the immersions or the vehicles. Their order is that of the solve, so it depends on neither the lanes nor the groups.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Source {
    /// With whether other constraints act on its body.
    Immersion(u32, bool),
    Vehicle(VehicleLayout, u32),
}

/// The working memory of one group.
pub(super) struct ForceWorkspace<L: Lanes> {
    buoyancy: Vec<BuoyancyRows>,
    vehicles: Vec<VehicleBundle<L>>,
    wheels: Vec<WheelRows<L>>,
}

impl<L: Lanes> Default for ForceWorkspace<L> {
    fn default() -> Self {
        Self { buoyancy: Vec::new(), vehicles: Vec::new(), wheels: Vec::new() }
    }
}

impl ForceList {
    /// Lists each source once. It panics if a wheel is on a body that another group writes.
    pub fn fill(&mut self, Stores { bodies, graph, vehicles, immersions, .. }: &Stores, schedule: &Schedule) {
        let group_of = |body: u32| schedule.place_of(body).map(|place| place.0);
        self.0.clear();
        for (index, immersion) in (0..).zip(&immersions.0) {
            let body = immersion.body;
            let is_coupled = graph.has_links(body)
                || graph.chassis.len() > 0 && graph.wheels.linked(body).next().is_some();
            self.0.extend(group_of(body).map(|group| (group, Source::Immersion(index, is_coupled))));
        }
        for (chassis, index) in vehicles.among(&bodies.awake, graph) {
            if let Some(group) = group_of(chassis) {
                let vehicle = &vehicles.all[index];
                let mut groups = vehicle.grounds.iter().filter_map(|&ground| group_of(ground)).peekable();
                let layout = VehicleLayout::of(vehicle, groups.peek().is_some());
                assert!(groups.all(|own| own == group), "a wheel joins two islands");
                self.0.push((group, Source::Vehicle(layout, index)));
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
        let (lanes, timing) = (self.lanes, &self.timing);
        // SAFETY: guaranteed by the caller, and by `ForceList::fill`, which gives each source to one group. The indices are checked.
        let (mut bodies, ForceWorkspace { buoyancy, vehicles, wheels }) =
            unsafe { (GroupBodies::new(self), self.force_memory.get_mut(0)) };
        let bodies = &mut bodies;
        if let ForcePass::Prepare = pass {
            buoyancy.clear();
            vehicles.clear();
            wheels.clear();
        }
        for (nth, &(_, source)) in self.forces.iter().enumerate() {
            let Source::Immersion(index, is_coupled) = source else { break };
            assert!((index as usize) < self.stores.immersions.len());
            // SAFETY: likewise.
            let immersion = unsafe { self.stores.immersions.get_mut(index as usize) };
            match pass {
                ForcePass::Prepare => buoyancy.push(BuoyancyRows::new(immersion, is_coupled, bodies, timing)),
                ForcePass::Solve => buoyancy[nth].solve(immersion, bodies, timing),
                ForcePass::Relax => buoyancy[nth].relax(bodies),
                ForcePass::Store => buoyancy[nth].store(immersion, timing),
            }
        }

        let vehicle_at = |nth: usize| {
            let &(_, Source::Vehicle(layout, index)) = self.forces.get(nth)? else { return None };
            assert!((index as usize) < self.stores.vehicles.len());
            // SAFETY: likewise. No vehicle is asked for while it is borrowed.
            Some((
                layout,
                unsafe { self.stores.vehicles.get_mut(index as usize) }.as_mut().expect("a live index"),
            ))
        };
        if let ForcePass::Prepare = pass {
            let mut first = buoyancy.len();
            while let Some((layout, leader)) = vehicle_at(first) {
                let (leader, count) = (&*leader, if layout.has_dynamic_ground { 1 } else { L::COUNT });
                let others = (first + 1..first + count)
                    .map_while(vehicle_at)
                    .take_while(|(own, other)| *own == layout && vehicle::have_same_bars(leader, other));
                let all: ArrayVec<_, MAX_LANES> =
                    [leader].into_iter().chain(others.map(|(_, other)| &*other)).collect();
                vehicles.push(VehicleBundle::new(lanes, (&all, first), layout, wheels, bodies, timing));
                first += all.len();
            }
            return;
        }
        for bundle in vehicles {
            let wheels = &mut wheels[bundle.wheels.clone()];
            match pass {
                ForcePass::Solve => bundle.solve(lanes, wheels, bodies, timing.substep),
                ForcePass::Relax => bundle.relax(lanes, wheels, bodies),
                _ => {
                    let mut all: ArrayVec<_, MAX_LANES> =
                        bundle.vehicles.clone().filter_map(|nth| Some(vehicle_at(nth)?.1)).collect();
                    bundle.store(lanes, &mut all, wheels, bodies, timing);
                }
            }
        }
    }
}
