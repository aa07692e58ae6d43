//! The passes over a group's contacts: they gather the bodies for the contact kernels, and scatter the results.
//!
//! The `unsafe` code relies on the same invariants as [`super::group`].

#![allow(unsafe_code)]

use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;

use super::batches::ColourBatch;
use super::contact::ContactBundle;
use super::gather::{self, Gather, GatherPair};
use super::group::{GroupSolver, SharedStores};
use super::jacobian::{DynamicBody, JacobianBuilder};
use super::passes::{ContactPass, RestitutionFlags};
use super::restitution::StepMotion;
use crate::base::parallel::DisjointSlice;
use crate::base::simd::{Lanes, prefetch};
use crate::contacts::Contact;
use crate::contacts::modify::Riding;

impl<'a, L: Lanes> GroupSolver<'a, L> {
    /// Runs a pass over some of the bundles of a batch of contacts.
    ///
    /// # Safety
    /// As for [`Self::run_constraints`]; `all` is the bundles of the batch's kind.
    pub unsafe fn run_contacts<A: Gather<L>>(
        &self,
        pass: ContactPass,
        batch: &ColourBatch,
        range: Range<usize>,
        all: DisjointSlice<'a, ContactBundle<L, A>>,
    ) {
        let lanes = self.lanes;
        let timing = &self.timing;
        let SharedStores { bodies, contacts, schedule, .. } = self.stores;
        let softness = if A::IS_STATIC { timing.static_softness } else { timing.softness };
        let lane_constraints = |index: usize| batch.lane_constraints(&schedule.constraints, index, L::COUNT);
        let targets_index = |index: usize| index + if A::IS_STATIC { self.group.bundles[0] } else { 0 };
        let velocities = self.velocities;
        let displacements = self.displacements;
        // Contacts are scattered in memory, so the hardware prefetcher cannot predict the next. It takes two rounds, since the
        // address of a manifold may be in its contact.
        let end = range.end;
        let prefetch_next = |index: usize| {
            let later = batch.constraints.start + (index + 2 - batch.bundles.start) * L::COUNT;
            for constraint in schedule.constraints.iter().skip(later).take(L::COUNT) {
                let contact = contacts.address(constraint.item as usize);
                prefetch(contact.wrapping_byte_add(Contact::SOLVED.start), Contact::SOLVED.len());
            }
            for constraint in if index + 1 < end { lane_constraints(index + 1) } else { &[] } {
                // SAFETY: the next bundle is in this thread's range too.
                let contact = unsafe { contacts.get(constraint.item as usize) };
                contact.iter().for_each(|contact| contact.prefetch_manifold(constraint.part as usize));
            }
        };
        // Each pass gets a function of its own, which keeps its loop tight and an unoptimised stack frame small.
        macro_rules! for_each_bundle {
            (|$index:ident, $bundle:ident| $body:block) => {
                lanes.run(
                    #[inline(always)]
                    || {
                        for $index in range {
                            let $bundle = all.get_mut($index);
                            $body
                        }
                    },
                )
            };
        }

        // SAFETY: each bundle, with its bodies and contacts, is this thread's alone for the pass. Its indices come
        // from a validated schedule, so they are in bounds. Nothing writes a static body.
        unsafe {
            match pass {
                ContactPass::Prepare => for_each_bundle!(|index, bundle| {
                    prefetch_next(index);
                    let sources = gather::ManifoldSources::new(lanes, lane_constraints(index), contacts);
                    sources.indices(&mut bundle.a, &mut bundle.b);
                    let (manifolds, mut offset) = sources.manifolds(self.frames, &bundle.b);
                    let surface = sources.surface(&mut offset, Riding::lead_time(timing.dt, timing.substep));
                    let a = A::properties(lanes, &bundle.a, self.frames, bodies);
                    let builder = JacobianBuilder {
                        a,
                        b: DynamicBody::properties(lanes, &bundle.b, self.frames, bodies),
                        offset,
                    };
                    let mut pair = velocities.gather(bundle, 1.0);
                    bundle.prepare(&manifolds, &builder, &mut pair, timing.substep);
                    if let Some(surface) = &surface {
                        bundle.prepare_surface(surface, &builder, &mut pair, timing.substep);
                    }
                    velocities.scatter(bundle, &pair);
                    if manifolds.restitution.above(lanes.splat(0.0)).any() && !self.has_restitution() {
                        self.has_restitution.store(true, Relaxed);
                    }
                }),
                ContactPass::Solve => for_each_bundle!(|index, bundle| {
                    let mut pair = velocities.gather(bundle, 1.0);
                    bundle.solve(&mut pair, &softness);
                    velocities.scatter(bundle, &pair);
                }),
                ContactPass::Relax(done) => for_each_bundle!(|index, bundle| {
                    let mut pair = velocities.gather(bundle, 1.0);
                    bundle.relax(
                        &mut pair,
                        &displacements.gather(bundle, done as f32 * timing.substep),
                        &softness,
                    );
                    velocities.scatter(bundle, &pair);
                }),
                ContactPass::PrepareRestitution => for_each_bundle!(|index, bundle| {
                    let motion = StepMotion {
                        initial: gather::pair(bundle, 1.0, |local| &self.initial_states.get(local).velocity),
                        velocity_change: gather::pair(bundle, 0.0, |local| {
                            &self.external_forces.get(local).velocity_change
                        }),
                        velocity: velocities.gather(bundle, 1.0),
                        displacement: displacements.gather(bundle, timing.dt),
                    };
                    let [_, coefficient, _] =
                        gather::ManifoldSources::new(lanes, lane_constraints(index), contacts).properties();
                    if let Some(compression) = self.restitution.get_mut(targets_index(index)).prepare(
                        bundle,
                        &motion,
                        coefficient,
                        timing,
                    ) {
                        self.bounced.store(true, Relaxed);
                        let mut pair = motion.velocity;
                        bundle.add_friction(&mut pair, compression);
                        velocities.scatter(bundle, &pair);
                    }
                }),
                ContactPass::Restitution => for_each_bundle!(|index, bundle| {
                    let targets = self.restitution.get_mut(targets_index(index));
                    let mut pair = velocities.gather(bundle, 1.0);
                    let impulse = targets.velocity.solve(bundle, &mut pair);
                    bundle.total_impulse += impulse;
                    velocities.scatter(bundle, &pair);
                    let mut pair = displacements.gather(bundle, timing.dt);
                    targets.displacement.solve(bundle, &mut pair);
                    displacements.scatter(bundle, &pair);
                }),
                ContactPass::Store => for_each_bundle!(|index, bundle| {
                    prefetch_next(index);
                    gather::store_forces(bundle, lane_constraints(index), contacts, softness.inverse_substep);
                }),
            }
        }
    }
}
