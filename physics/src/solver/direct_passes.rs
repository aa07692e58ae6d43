//! The passes over a group's clusters: they hand the bodies and the constraints to the direct solver.
//!
//! The `unsafe` code relies on the same invariants as [`super::group`].

#![allow(unsafe_code)]

use std::ops::Range;

use super::clusters::ClusterPlan;
use super::direct::{Cluster, JointSource, Support};
use super::group::{GroupSolver, SharedStores};
use super::passes::DirectPass;
use super::schedule::{ConstraintRef, STATIC_BODY};
use crate::base::simd::Lanes;

impl<L: Lanes> GroupSolver<'_, L> {
    /// Runs a pass over a range of the group's clusters.
    ///
    /// # Safety
    /// The passes before this one are complete. While it runs, other threads are in this group only to run it over
    /// other ranges.
    pub unsafe fn run_clusters(&self, pass: DirectPass, range: Range<usize>) {
        let plans = &self.stores.schedule.clusters[self.group.clusters.clone()];
        let timing = &self.timing;
        for (index, plan) in range.clone().zip(&plans[range]) {
            // SAFETY: the slicing above has shown that the cluster is the group's. It is this thread's alone, with its
            // bodies and constraints, and the cluster borrows the records of one body at a time.
            unsafe {
                let cluster = self.clusters.get_mut(index);
                let records = |nth: usize| {
                    assert!(nth < plan.bodies.len());
                    self.solver_body(plan.bodies.start + nth)
                };
                match pass {
                    DirectPass::Prepare => {
                        self.load_cluster(cluster, plan);
                        if plan.is_coupled {
                            cluster.solve(records, 0, false, timing);
                        }
                    }
                    DirectPass::Solve(done) => cluster.solve(records, done, true, timing),
                    DirectPass::Relax(done) => cluster.relax(records, done, timing),
                    DirectPass::Store => {
                        let members =
                            &self.stores.schedule.bodies[self.group.bodies.clone()][plan.bodies.clone()];
                        let body = |nth: usize| {
                            self.stores.bodies.get(members[nth] as usize).as_ref().expect("a live index")
                        };
                        cluster.undo_gyroscopic_work(body, records);
                        self.store_cluster(cluster, plan);
                    }
                }
            }
        }
    }

    /// # Safety
    /// The cluster's bodies and constraints are this thread's alone, and nothing writes a static body.
    unsafe fn load_cluster(&self, cluster: &mut Cluster<L>, plan: &ClusterPlan) {
        let SharedStores { bodies, contacts, joints, schedule, width, .. } = self.stores;
        let members = &schedule.bodies[self.group.bodies.clone()][plan.bodies.clone()];
        let (joint_refs, manifold_refs) =
            schedule.direct.constraints[plan.constraints.clone()].split_at(plan.joints);
        // SAFETY: guaranteed by the caller. The indices come from a validated schedule, or are checked.
        unsafe {
            let body = |index: u32| bodies.get_checked(index as usize).as_ref().expect("a live index");
            cluster.begin_step(width, plan.is_coupled, &self.timing);
            for (local, &index) in plan.bodies.clone().zip(members) {
                cluster.add_body(body(index), &self.solver_body(local));
            }
            let joint_source = |nth: usize| {
                let ConstraintRef { item, a, b, .. } = joint_refs[nth];
                let joint = joints.get(item as usize).as_ref().expect("a live index");
                match a {
                    STATIC_BODY => JointSource {
                        joint,
                        index: item,
                        nodes: [b; 2],
                        ends: joint.ends.map(|end| end.body.map(body)),
                    },
                    _ => JointSource { joint, index: item, nodes: [a, b], ends: [None; 2] },
                }
            };
            cluster.add_joints(joint_refs.len(), joint_source, &self.timing);
            for &ConstraintRef { item, part, a, b } in manifold_refs {
                let contact = contacts.get(item as usize).as_ref().expect("a live index");
                let a = if a == STATIC_BODY { Support::Static(body(contact.a)) } else { Support::Dynamic(a) };
                cluster.add_manifold((contact, part as usize), a, b);
            }
            for (node, &index) in (0..).zip(members) {
                body(index).riders().iter().for_each(|rider| cluster.add_rider(rider, node));
            }
        }
    }

    /// # Safety
    /// As for [`Self::load_cluster`].
    unsafe fn store_cluster(&self, cluster: &Cluster<L>, plan: &ClusterPlan) {
        let SharedStores { bodies, contacts, joints, schedule, .. } = self.stores;
        let members = &schedule.bodies[self.group.bodies.clone()][plan.bodies.clone()];
        let (joint_refs, manifold_refs) =
            schedule.direct.constraints[plan.constraints.clone()].split_at(plan.joints);
        // SAFETY: guaranteed by the caller. The indices come from a validated schedule.
        unsafe {
            for (nth, constraint) in joint_refs.iter().enumerate() {
                let joint = joints.get_mut(constraint.item as usize).as_mut().expect("a live index");
                cluster.store_joint(nth, joint, &self.timing);
            }
            for (nth, constraint) in manifold_refs.iter().enumerate() {
                let contact = contacts.get_mut(constraint.item as usize).as_mut().expect("a live index");
                cluster.store_manifold(nth, (contact, constraint.part as usize));
            }
            let loads =
                members.iter().filter_map(|&index| bodies.get_mut(index as usize).as_mut()?.loads.as_mut());
            for (nth, rider) in loads.flat_map(|loads| &mut loads.riders).enumerate() {
                cluster.store_rider(nth, rider);
            }
        }
    }
}
