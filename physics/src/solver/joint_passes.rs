//! The passes over a group's joints: they gather the bodies for the joint kernel, and scatter the results.
//!
//! The `unsafe` code relies on the same invariants as [`super::group`].

#![allow(unsafe_code)]

use std::ops::Range;

use glam::Vec4;

use super::batches::{ColourBatch, JointBatch};
use super::gather::Gather;
use super::group::{GroupSolver, SharedStores};
use super::jacobian::DynamicBody;
use super::joint::{BodyState, JointBundle, JointLane, JointResults, JointVelocities, StaticEndInput};
use super::passes::JointPass;
use super::schedule::ConstraintRef;
use crate::base::simd::{Lanes, MAX_LANES, WideQuat, WideVec3, prefetch};
use crate::joints::{Joint, JointLayout};

impl<'a, L: Lanes> GroupSolver<'a, L> {
    /// Runs a pass over some of the bundles of a batch of joints.
    ///
    /// # Safety
    /// As for [`Self::run_constraints`].
    pub unsafe fn run_joints(
        &self,
        pass: JointPass,
        batch: &ColourBatch,
        joints: &'a JointBatch,
        range: Range<usize>,
    ) {
        let lanes = self.lanes;
        let timing = &self.timing;
        let layout = &joints.layout;
        let nths = range.start - batch.bundles.start..range.end - batch.bundles.start;
        let lane_constraints = |nth: usize| {
            batch.lane_constraints(&self.stores.schedule.constraints, batch.bundles.start + nth, L::COUNT)
        };
        // Joints are scattered in memory, so the hardware prefetcher cannot predict the next.
        let prefetch_next = |nth: usize| {
            for constraint in if nth + 1 < batch.bundles.len() { lane_constraints(nth + 1) } else { &[] } {
                prefetch(self.stores.joints.address(constraint.item as usize), Joint::solved_bytes(layout));
            }
        };
        // SAFETY: each bundle, with its bodies and joints, is this thread's alone for the pass. Its indices come from
        // a validated schedule, so they are in bounds. Nothing writes a static body.
        unsafe {
            let bundle = |nth: usize| self.joints.get(layout, joints.before.plus(nth, layout));
            match pass {
                JointPass::Solve | JointPass::Relax(_) => self.substep(pass, joints, nths),
                JointPass::Prepare => {
                    let static_inputs = &mut Default::default();
                    for nth in nths {
                        prefetch_next(nth);
                        self.load(&mut bundle(nth), lane_constraints(nth), static_inputs);
                        self.substep(pass, joints, nth..nth + 1);
                    }
                }
                JointPass::PrepareRestitution | JointPass::Restitution => {
                    nths.map(bundle).for_each(|mut bundle| {
                        lanes.run(
                            #[inline(always)]
                            || {
                                let mut velocities = self.velocities(&bundle);
                                if matches!(pass, JointPass::PrepareRestitution) {
                                    return bundle.prepare_restitution(&velocities);
                                }
                                bundle.solve_restitution(&mut velocities);
                                self.scatter_velocities(&bundle, &velocities);
                            },
                        );
                    })
                }
                JointPass::Store => {
                    let mut results = JointResults::default();
                    for nth in nths {
                        prefetch_next(nth);
                        let bundle = bundle(nth);
                        lanes.run(
                            #[inline(always)]
                            || {
                                let velocities = if layout.driven.len() > 0 {
                                    Some(self.velocities(&bundle))
                                } else {
                                    None
                                };
                                bundle.results(velocities, timing, &mut results);
                            },
                        );
                        for (lane, constraint) in lane_constraints(nth).iter().enumerate() {
                            let joint = self.stores.joints.get_mut(constraint.item as usize).as_mut();
                            results.store(lane, joint.expect("a live index"), layout);
                        }
                    }
                }
            }
        }
    }

    /// # Safety
    /// The constraints are the bundle's, and the bodies have been loaded.
    unsafe fn load(
        &self,
        bundle: &mut JointBundle<L>,
        lane_constraints: &[ConstraintRef],
        static_inputs: &mut [StaticEndInput; MAX_LANES],
    ) {
        let SharedStores { bodies, joints, .. } = self.stores;
        // SAFETY: nothing writes a joint, a body or an initial state in this pass.
        unsafe {
            let joint = |constraint: &ConstraintRef| {
                joints.get(constraint.item as usize).as_ref().expect("a live index")
            };
            let mut inputs =
                [JointLane { joint: joint(&lane_constraints[0]), offset: Vec4::ZERO }; MAX_LANES];
            for (lane, (input, static_input)) in
                inputs.iter_mut().zip(&mut *static_inputs).enumerate().take(L::COUNT)
            {
                let constraint @ &ConstraintRef { mut a, b, .. } =
                    &lane_constraints[lane.min(lane_constraints.len() - 1)];
                input.joint = joint(constraint);
                if let Some(side) = bundle.layout.static_side {
                    // These indices come from the joint and not from the schedule, so they are checked here.
                    let ends = input
                        .joint
                        .ends
                        .each_ref()
                        .map(|end| bodies.get_checked(end.body? as usize).as_ref());
                    (*static_input, input.offset) =
                        StaticEndInput::new(input.joint, ends, side.into(), self.timing.substep);
                    // A constraint's B is the dynamic body, whichever end that is.
                    a = b;
                } else {
                    let center = |local: u32| self.initial_states.get(local as usize).position;
                    input.offset = (center(b) - center(a)).as_vec3().extend(0.0);
                }
                let [first, second] = &mut bundle.hot.local_indices;
                first.as_mut()[lane] = a;
                second.as_mut()[lane] = b;
            }
            self.lanes.run(
                #[inline(always)]
                || bundle.load(&inputs, static_inputs, &self.timing),
            );
        }
    }

    /// The part of a pass that works on velocities. One generic copy of the kernels handles any layout, and
    /// specialised copies handle the layouts that nets and ragdolls have thousands of.
    ///
    /// # Safety
    /// Those bundles of the batch are loaded, and they and their bodies are this thread's alone.
    #[inline(never)]
    unsafe fn substep(&self, pass: JointPass, batch: &'a JointBatch, nths: Range<usize>) {
        macro_rules! run {
            ($layout:expr) => {
                if matches!(pass, JointPass::Solve) {
                    run!($layout, JointPass::Solve, true)
                } else {
                    run!($layout, pass, false)
                }
            };
            ($layout:expr, $pass:expr, $springs:literal) => {
                self.lanes.run(
                    #[inline(always)]
                    // SAFETY: guaranteed by the caller.
                    || unsafe {
                        for nth in nths {
                            self.kernels::<$springs>(
                                $pass,
                                &mut self.joints.get($layout, batch.before.plus(nth, $layout)),
                            );
                        }
                    },
                )
            };
        }
        match batch.layout {
            JointLayout::PIN => run!(&JointLayout::PIN),
            JointLayout::CONE => run!(&JointLayout::CONE),
            JointLayout::HINGE => run!(&JointLayout::HINGE),
            _ => run!(&batch.layout),
        }
    }

    /// # Safety
    /// As for [`Self::substep`]. `SOFT` is whether the pass is the soft solve.
    #[inline(always)]
    unsafe fn kernels<const SOFT: bool>(&self, pass: JointPass, bundle: &mut JointBundle<L>) {
        let timing = &self.timing;
        // SAFETY: guaranteed by the caller.
        unsafe {
            if !SOFT {
                let time = if let JointPass::Relax(done) = pass { done as f32 * timing.substep } else { 0.0 };
                let states = [self.body_state(bundle, 0, time), self.body_state(bundle, 1, time)];
                let velocities = if bundle.counts_turns() { Some(self.velocities(bundle)) } else { None };
                bundle.build(&states, velocities, timing.substep);
            }
            let mut velocities = self.velocities(bundle);
            match pass {
                JointPass::Prepare if !SOFT => bundle.warm_start(&mut velocities, timing.substep),
                _ => bundle.solve(&mut velocities, SOFT.then_some(&timing.joint_softness), timing),
            }
            self.scatter_velocities(bundle, &velocities);
        }
    }

    /// # Safety
    /// As for [`Self::substep`].
    #[inline(always)]
    unsafe fn body_state(&self, bundle: &mut JointBundle<L>, side: usize, time: f32) -> BodyState<L> {
        if bundle.layout.static_side == Some(side as u8) {
            return bundle.cold.static_end.advance(time);
        }
        let lanes = self.lanes;
        let local_indices = &bundle.hot.local_indices[side];
        let local = |lane: usize| local_indices.as_ref()[lane] as usize;
        // SAFETY: guaranteed by the caller.
        unsafe {
            let (translation, _) = WideVec3::gather(lanes, |lane| self.displacements.get(local(lane)).linear);
            BodyState {
                inverse_mass_matrix: DynamicBody::properties(
                    lanes,
                    local_indices,
                    self.frames,
                    self.stores.bodies,
                ),
                rotation: WideQuat::gather(lanes, |lane| self.frames.get(local(lane)).rotation),
                translation,
            }
        }
    }

    /// # Safety
    /// As for [`Self::substep`].
    #[inline(always)]
    unsafe fn velocities(&self, bundle: &JointBundle<L>) -> JointVelocities<L> {
        // SAFETY: guaranteed by the caller.
        unsafe { [self.velocity(bundle, 0), self.velocity(bundle, 1)] }
    }

    /// # Safety
    /// As for [`Self::substep`].
    #[inline(always)]
    unsafe fn velocity(&self, bundle: &JointBundle<L>, side: usize) -> DynamicBody<L> {
        if bundle.layout.static_side == Some(side as u8) {
            return bundle.cold.static_end.velocity;
        }
        // SAFETY: guaranteed by the caller.
        DynamicBody::gather(self.lanes, &bundle.hot.local_indices[side], 0.0, |local| unsafe {
            self.velocities.get(local)
        })
    }

    /// # Safety
    /// As for [`Self::substep`].
    #[inline(always)]
    unsafe fn scatter_velocities(&self, bundle: &JointBundle<L>, velocities: &JointVelocities<L>) {
        for (side, (velocity, local_indices)) in (0..).zip(velocities.iter().zip(&bundle.hot.local_indices)) {
            if bundle.layout.static_side != Some(side) {
                // SAFETY: guaranteed by the caller.
                unsafe { velocity.scatter(local_indices, self.velocities) };
            }
        }
    }
}
