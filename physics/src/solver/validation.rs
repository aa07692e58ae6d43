//! Checks a schedule, in every build, for the invariants that the solver's `unsafe` code relies on.
//!
//! - Every index is in bounds: of a body, a contact, a joint, a body within its group, and a bundle.
//! - A dynamic body or a contact is in one group, and a joint is in the schedule once.
//! - No dynamic body or contact is in a batch twice, and no two batches of a group share a bundle.
//! - The clusters of a group share no body, and a cluster's contacts are in no other cluster or batch.
//! - No group reads as static a body that another group writes.
//!
//! The check is linear in the size of the schedule, and allocates only when a store has grown.

use super::batches::{ColourBatch, JointBatch, NARROW_LANES};
use super::joint::JointCounts;
use super::schedule::{ConstraintRef, IslandGroup, STATIC_BODY, Schedule};
use crate::joints::Joints;
use crate::stores::Stores;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum ScheduleError {
    OutOfBounds,
    SharedBody,
    SharedConstraint,
    /// The bundles of a group's batches do not tile its working memory.
    WrongBundles,
}

/// The numbers of slots in the stores. A schedule stays in bounds while no store is shorter than when it was checked.
#[derive(Clone, Copy, Debug)]
pub(super) struct StoreLengths {
    bodies: usize,
    contacts: usize,
    joints: usize,
}

impl StoreLengths {
    pub fn of(stores: &Stores) -> Self {
        Self {
            bodies: stores.bodies.all.index_bound(),
            contacts: stores.contacts.all.index_bound(),
            joints: stores.joints.all.index_bound(),
        }
    }

    pub fn fit_within(self, other: Self) -> bool {
        self.bodies <= other.bodies && self.contacts <= other.contacts && self.joints <= other.joints
    }
}

/// Stamps each index with the group or batch that last used it. Stamps only increase, so the lists are never
/// cleared, and sleeping bodies cost nothing.
#[derive(Debug, Default)]
pub(super) struct ScheduleValidator {
    /// The latest stamp.
    clock: u64,
    /// The clock when this check began. Stamps up to it are from earlier schedules.
    start: u64,
    /// The stamp of each body's group.
    bodies: Vec<u64>,
    /// These three hold the stamps of batches.
    local_bodies: Vec<u64>,
    contacts: Vec<u64>,
    joints: Vec<u64>,
}

impl ScheduleValidator {
    /// `lanes` is the SIMD width of the groups that are not narrow.
    pub fn validate(
        &mut self,
        schedule: &Schedule,
        stores: &Stores,
        lanes: usize,
    ) -> Result<StoreLengths, ScheduleError> {
        let lengths = StoreLengths::of(stores);
        self.bodies.resize(lengths.bodies, 0);
        self.local_bodies.resize(schedule.bodies.len(), 0);
        self.contacts.resize(lengths.contacts, 0);
        self.joints.resize(lengths.joints, 0);
        self.start = self.clock;

        for group in &schedule.groups {
            self.clock += 1;
            for &body in schedule.bodies.get(group.bodies.clone()).ok_or(ScheduleError::OutOfBounds)? {
                if restamp(&mut self.bodies, body, self.clock)? > self.start {
                    return Err(ScheduleError::SharedBody);
                }
            }
        }
        for (group_stamp, group) in (self.start + 1..).zip(&schedule.groups) {
            let batches = schedule.batches.get(group.batches.clone()).ok_or(ScheduleError::OutOfBounds)?;
            check_bundles(group, batches, if group.narrow { NARROW_LANES } else { lanes })?;
            self.check_clusters(schedule, group, stores, group_stamp)?;
            let first_batch_stamp = self.clock + 1;
            for batch in batches {
                let constraints =
                    schedule.constraints.get(batch.constraints.clone()).ok_or(ScheduleError::OutOfBounds)?;
                self.clock += 1;
                // The kernels choose by the layout for joints, and by the colour for contacts.
                let has_static_body = match &batch.joints {
                    Some(joints) => joints.layout.static_side.is_some(),
                    None => batch.colour.has_static_body(),
                };
                self.check_dynamic_bodies(constraints, group.bodies.len(), has_static_body)?;
                if batch.joints.is_some() {
                    self.check_joints(constraints)?;
                } else {
                    self.check_contacts(constraints, first_batch_stamp)?;
                }
                if has_static_body {
                    self.check_static_bodies(batch, constraints, &stores.joints, group_stamp)?;
                }
            }
        }
        Ok(lengths)
    }

    /// A cluster indexes its own bodies with bounds checks, so only what it shares with others is checked here.
    fn check_clusters(
        &mut self,
        schedule: &Schedule,
        group: &IslandGroup,
        stores: &Stores,
        group_stamp: u64,
    ) -> Result<(), ScheduleError> {
        let mut first_free = 0;
        for cluster in schedule.clusters.get(group.clusters.clone()).ok_or(ScheduleError::OutOfBounds)? {
            if cluster.bodies.start < first_free {
                return Err(ScheduleError::SharedBody);
            }
            first_free = cluster.bodies.end.max(first_free);
            let constraints = schedule.direct.constraints.get(cluster.constraints.clone());
            let split = constraints.and_then(|all| all.split_at_checked(cluster.joints));
            let (joints, manifolds) =
                split.filter(|_| first_free <= group.bodies.len()).ok_or(ScheduleError::OutOfBounds)?;
            self.clock += 1;
            self.check_joints(joints)?;
            for constraint in manifolds {
                let last = restamp(&mut self.contacts, constraint.item, self.clock)?;
                if last > self.start && last != self.clock {
                    return Err(ScheduleError::SharedConstraint);
                }
            }
            let is_static = |constraint: &&ConstraintRef| constraint.a == STATIC_BODY;
            let joined =
                joints.iter().filter(is_static).flat_map(|joint| stores.joints.all[joint.item].bodies());
            let touched =
                manifolds.iter().filter(is_static).map(|contact| stores.contacts.all[contact.item].a);
            joined.chain(touched).try_for_each(|body| self.check_static_body(body, group_stamp))?;
        }
        Ok(())
    }

    fn check_static_body(&self, body: u32, group_stamp: u64) -> Result<(), ScheduleError> {
        match self.bodies.get(body as usize) {
            None => Err(ScheduleError::OutOfBounds),
            Some(&stamp) if stamp > self.start && stamp != group_stamp => Err(ScheduleError::SharedBody),
            Some(_) => Ok(()),
        }
    }

    fn check_dynamic_bodies(
        &mut self,
        constraints: &[ConstraintRef],
        group_len: usize,
        has_static_body: bool,
    ) -> Result<(), ScheduleError> {
        let stamps = &mut self.local_bodies[..group_len];
        let clock = self.clock;
        for &ConstraintRef { a, b, .. } in constraints {
            if restamp(stamps, b, clock)? == clock
                || (!has_static_body && restamp(stamps, a, clock)? == clock)
            {
                return Err(ScheduleError::SharedBody);
            }
        }
        Ok(())
    }

    fn check_joints(&mut self, constraints: &[ConstraintRef]) -> Result<(), ScheduleError> {
        for constraint in constraints {
            if restamp(&mut self.joints, constraint.item, self.clock)? > self.start {
                return Err(ScheduleError::SharedConstraint);
            }
        }
        Ok(())
    }

    /// A contact with several manifolds is in several batches, which must all be of one group.
    fn check_contacts(
        &mut self,
        constraints: &[ConstraintRef],
        first_batch_stamp: u64,
    ) -> Result<(), ScheduleError> {
        let earlier_batches = first_batch_stamp..self.clock;
        for constraint in constraints {
            let last = restamp(&mut self.contacts, constraint.item, earlier_batches.end)?;
            if last > self.start && !earlier_batches.contains(&last) {
                return Err(ScheduleError::SharedConstraint);
            }
        }
        Ok(())
    }

    /// Checks the bodies that a batch reads straight from the store: A of a contact, and both ends of a joint.
    fn check_static_bodies(
        &self,
        batch: &ColourBatch,
        constraints: &[ConstraintRef],
        joints: &Joints,
        group_stamp: u64,
    ) -> Result<(), ScheduleError> {
        let check = |body: u32| self.check_static_body(body, group_stamp);
        constraints.iter().try_for_each(|constraint| match batch.joints {
            Some(_) => joints.all[constraint.item].bodies().try_for_each(check),
            None => check(constraint.a),
        })
    }
}

/// Sets a stamp, and returns the old one.
#[inline]
fn restamp(stamps: &mut [u64], index: u32, stamp: u64) -> Result<u64, ScheduleError> {
    let slot = stamps.get_mut(index as usize).ok_or(ScheduleError::OutOfBounds)?;
    Ok(std::mem::replace(slot, stamp))
}

/// Checks that each batch's bundles follow the last one's, and add up to what the group allocates.
fn check_bundles(group: &IslandGroup, batches: &[ColourBatch], lanes: usize) -> Result<(), ScheduleError> {
    let mut joints = JointCounts::default();
    let mut contacts = [0; 2];
    for batch in batches {
        let count = batch.constraints.len().div_ceil(lanes);
        let first = match &batch.joints {
            Some(JointBatch { before, .. }) if *before != joints => return Err(ScheduleError::WrongBundles),
            Some(JointBatch { layout, before }) => {
                joints = joints.plus(count, layout);
                before.bundles
            }
            None => {
                let used = &mut contacts[usize::from(batch.colour.has_static_body())];
                std::mem::replace(used, *used + count)
            }
        };
        if batch.bundles != (first..first + count) {
            return Err(ScheduleError::WrongBundles);
        }
    }
    if joints == group.joints && contacts == group.bundles {
        Ok(())
    } else {
        Err(ScheduleError::WrongBundles)
    }
}

#[cfg(test)]
mod tests;
