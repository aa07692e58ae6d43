//! The passes over a group's joints, which fetch the bodies for the joint kernel and put them back.
//!
//! What is `unsafe` here rests on the same facts as in [`super::group`].

#![allow(unsafe_code)]

use std::ops::Range;

use super::gather::Gather;
use super::group::{GroupSolve, Stores, at_least};
use super::joint::{Bundle, Control, Head, Outcomes, Row, Seat, Stance, Twins};
use super::passes::JointPass;
use super::rows::Dynamic;
use super::schedule::{Entry, JointCounts, JointSpan, Span};
use crate::joint::{Joint, Layout};
use crate::parallel::Disjoint;
use crate::simd::{Lanes, MAX_LANES, WideQuat, WideVec3, prefetch};

/// Memory for the joints of a group. A bundle takes only as many rows as its layout has.
pub(super) struct JointMemory<L: Lanes> {
    heads: Vec<Head<L>>,
    rows: Vec<Row<L>>,
    controls: Vec<Control<L>>,
}

impl<L: Lanes> Default for JointMemory<L> {
    fn default() -> Self {
        Self { heads: Vec::new(), rows: Vec::new(), controls: Vec::new() }
    }
}

/// That memory, lent to a solve.
pub(super) struct JointBundles<'a, L: Lanes> {
    heads: Disjoint<'a, Head<L>>,
    rows: Disjoint<'a, Row<L>>,
    controls: Disjoint<'a, Control<L>>,
}

impl<L: Lanes> JointMemory<L> {
    pub fn lend(&mut self, lanes: L, counts: JointCounts) -> JointBundles<'_, L> {
        JointBundles {
            heads: at_least(&mut self.heads, counts.bundles, || Head::empty(lanes)),
            rows: at_least(&mut self.rows, counts.rows, || Row::empty(lanes)),
            controls: at_least(&mut self.controls, counts.controls, || Control::empty(lanes)),
        }
    }
}

impl<'a, L: Lanes> GroupSolve<'a, L> {
    /// Runs a pass over some of the bundles of a span of joints.
    ///
    /// # Safety
    /// As for [`Self::run_links`].
    pub unsafe fn run_joints(
        &self,
        pass: JointPass,
        span: &Span,
        joints: &'a JointSpan,
        range: Range<usize>,
    ) {
        let (lanes, timing) = (self.lanes, &self.timing);
        for index in range {
            let batch = || span.batch(&self.stores.schedule.entries, index, L::COUNT);
            // SAFETY: each bundle, with its bodies and joints, is this thread's alone for the pass.
            // Its indices come from the schedule, so they are in bounds. Nothing writes an anchor.
            unsafe {
                let bundle = &mut self.bundle(joints, index, index - span.bundles.start);
                if matches!(pass, JointPass::Prepare | JointPass::Store) && index + 1 < span.bundles.end {
                    self.look_ahead(span, bundle.layout, index + 1);
                }
                match pass {
                    JointPass::Prepare => self.prepare(bundle, batch()),
                    JointPass::Solve | JointPass::Relax(_) => self.substep(pass, bundle),
                    JointPass::Brace | JointPass::PassOn => lanes.run(
                        #[inline(always)]
                        || {
                            let mut twins = self.twins(bundle);
                            if matches!(pass, JointPass::Brace) {
                                return bundle.brace(&twins);
                            }
                            bundle.pass_on(&mut twins);
                            self.put_back(bundle, &twins);
                        },
                    ),
                    JointPass::Store => {
                        let mut outcomes = Outcomes::default();
                        lanes.run(
                            #[inline(always)]
                            || bundle.outcomes(&self.twins(bundle), timing, &mut outcomes),
                        );
                        for (lane, entry) in batch().iter().enumerate() {
                            let joint = self.stores.joints.get_mut(entry.item as usize).as_mut();
                            outcomes.store(lane, joint.expect("a live index"), timing);
                        }
                    }
                }
            }
        }
    }

    /// Sends for the joints of the bundle `next`, which lie too far apart for the processor to guess.
    fn look_ahead(&self, span: &Span, layout: &Layout, next: usize) {
        let bytes = if *layout == Layout::PIN { Joint::PIN_BYTES } else { size_of::<Joint>() };
        for entry in span.batch(&self.stores.schedule.entries, next, L::COUNT) {
            prefetch(self.stores.joints.address(entry.item as usize), bytes);
        }
    }

    /// # Safety
    /// It is the bundle `nth` of the span and `index` of the group, and this thread's alone.
    unsafe fn bundle(
        &self,
        JointSpan { layout, before }: &'a JointSpan,
        index: usize,
        nth: usize,
    ) -> Bundle<'a, L> {
        let (rows, controls) = (layout.rows(), layout.free.len());
        // SAFETY: the caller's promise. The schedule counted the rows that each span takes.
        unsafe {
            Bundle {
                layout,
                head: self.joints.heads.get_mut(index),
                rows: self.joints.rows.slice_mut(before.rows + nth * rows, rows),
                controls: self.joints.controls.slice_mut(before.controls + nth * controls, controls),
            }
        }
    }

    /// # Safety
    /// The batch is the bundle's, and its bodies are this thread's alone.
    unsafe fn prepare(&self, bundle: &mut Bundle<L>, batch: &[Entry]) {
        let Stores { bodies, joints, .. } = self.stores;
        let seat = |entry: &Entry| {
            // SAFETY: nothing writes a joint or a body in this pass.
            let joint = unsafe { joints.get(entry.item as usize) }.as_ref().expect("a live index");
            // SAFETY: likewise.
            let body = |side: usize| unsafe { bodies.get(joint.ends[side].body? as usize) }.as_ref();
            Seat { joint, bodies: [body(0), body(1)] }
        };
        let mut seats = [seat(&batch[batch.len() - 1]); MAX_LANES];
        seats.iter_mut().zip(batch).for_each(|(lane, entry)| *lane = seat(entry));
        for lane in 0..L::COUNT {
            let Entry { a, b, .. } = batch[lane.min(batch.len() - 1)];
            // An entry's B is the dynamic body, whichever end that is.
            let [first, second] = &mut bundle.head.places;
            (first.as_mut()[lane], second.as_mut()[lane]) =
                (if bundle.layout.anchor.is_some() { b } else { a }, b);
        }
        self.lanes.run(
            #[inline(always)]
            || bundle.load(self.lanes, &seats, &self.timing),
        );
        // SAFETY: the caller's promise.
        unsafe { self.substep(JointPass::Prepare, bundle) };
    }

    /// The part of a pass that works on velocities. One copy of the kernels serves any layout. The compiler
    /// cuts others down to those of which nets and ragdolls have thousands.
    ///
    /// # Safety
    /// The bundle is loaded, and its bodies are this thread's alone.
    #[inline(never)]
    unsafe fn substep(&self, pass: JointPass, bundle: &mut Bundle<L>) {
        macro_rules! run {
            ($bundle:expr) => {
                self.lanes.run(
                    #[inline(always)]
                    // SAFETY: the caller's promise.
                    || unsafe { self.kernels(pass, $bundle) },
                )
            };
        }
        match *bundle.layout {
            Layout::PIN => run!(&mut bundle.known_as(&Layout::PIN)),
            Layout::CONE => run!(&mut bundle.known_as(&Layout::CONE)),
            Layout::HINGE => run!(&mut bundle.known_as(&Layout::HINGE)),
            _ => run!(bundle),
        }
    }

    /// # Safety
    /// As for [`Self::substep`].
    #[inline(always)]
    unsafe fn kernels(&self, pass: JointPass, bundle: &mut Bundle<L>) {
        let timing = &self.timing;
        // SAFETY: the caller's promise.
        unsafe {
            let mut twins = self.twins(bundle);
            if !matches!(pass, JointPass::Solve) {
                let time = if let JointPass::Relax(done) = pass { done as f32 * timing.substep } else { 0.0 };
                let stances = [self.stance(bundle, 0, time), self.stance(bundle, 1, time)];
                bundle.build(&stances, &twins, timing.substep);
            }
            match pass {
                JointPass::Prepare => bundle.warm_start(&mut twins),
                _ => bundle.solve(
                    &mut twins,
                    matches!(pass, JointPass::Solve).then_some(&timing.joint_spring),
                    timing,
                ),
            }
            self.put_back(bundle, &twins);
        }
    }

    /// # Safety
    /// As for [`Self::substep`].
    #[inline(always)]
    unsafe fn stance(&self, bundle: &mut Bundle<L>, side: usize, time: f32) -> Stance<L> {
        if bundle.layout.anchor == Some(side as u8) {
            return bundle.head.anchor.advance(time);
        }
        let (lanes, places) = (self.lanes, &bundle.head.places[side]);
        let place = |lane: usize| places.as_ref()[lane] as usize;
        // SAFETY: the caller's promise.
        unsafe {
            let (shift, shares) = WideVec3::gather(lanes, |lane| self.travels.get(place(lane)).linear);
            Stance {
                compliance: Dynamic::frame(lanes, places, self.frames, self.stores.bodies),
                rotation: WideQuat::gather(lanes, |lane| self.frames.get(place(lane)).rotation),
                shift,
                shares,
            }
        }
    }

    /// # Safety
    /// As for [`Self::substep`].
    #[inline(always)]
    unsafe fn twins(&self, bundle: &Bundle<L>) -> Twins<L> {
        // SAFETY: the caller's promise.
        unsafe { [self.velocity(bundle, 0), self.velocity(bundle, 1)] }
    }

    /// # Safety
    /// As for [`Self::substep`].
    #[inline(always)]
    unsafe fn velocity(&self, bundle: &Bundle<L>, side: usize) -> Dynamic<L> {
        if bundle.layout.anchor == Some(side as u8) {
            return bundle.head.anchor.velocity;
        }
        // SAFETY: the caller's promise.
        Dynamic::gather(self.lanes, &bundle.head.places[side], 0.0, |place| unsafe {
            self.velocities.get(place)
        })
    }

    /// # Safety
    /// As for [`Self::substep`].
    #[inline(always)]
    unsafe fn put_back(&self, bundle: &Bundle<L>, twins: &Twins<L>) {
        for (side, (velocity, places)) in (0..).zip(twins.iter().zip(&bundle.head.places)) {
            if bundle.layout.anchor != Some(side) {
                // SAFETY: the caller's promise.
                unsafe { velocity.scatter(places, self.velocities) };
            }
        }
    }
}
