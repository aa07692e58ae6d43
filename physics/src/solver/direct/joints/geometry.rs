//! Runs the [joint kernel](crate::solver::joint) on a cluster's joints, four at a time, for their Jacobians and errors.
//! It only reads the bodies, so the joints of a bundle may share them.

use std::ops::Range;

use glam::{Quat, Vec3, Vec4};

use crate::base::simd::{Lanes, MAX_LANES, WideQuat, WideVec3, X4};
use crate::bodies::Body;
use crate::joints::{Joint, JointLayout};
use crate::solver::Timing;
use crate::solver::direct::bodies::ClusterBody;
use crate::solver::direct::system::Node;
use crate::solver::jacobian::{DynamicBody, InverseMassMatrix};
use crate::solver::joint::{BodyState, JointBundle, JointCounts, JointLane, JointWorkspace, StaticEndInput};

pub(super) type Narrow<L> = X4<<L as Lanes>::Simd>;
const LANES: usize = 4;

/// A joint of a cluster, and its bodies.
#[derive(Clone, Copy)]
pub(in crate::solver) struct JointSource<'a> {
    pub joint: &'a Joint,
    /// Its index in the world.
    pub index: u32,
    /// The positions of A and B among the cluster's bodies. Both are the dynamic one's if the other is static.
    pub nodes: [u32; 2],
    /// The bodies at its ends, if one end is static.
    pub ends: [Option<&'a Body>; 2],
}

#[derive(Clone, Debug)]
struct Bundle {
    layout: JointLayout,
    /// Its offset in the workspace.
    before: JointCounts,
    /// Its joints, by their positions in the cluster.
    joints: Range<usize>,
}

pub(super) struct JointGeometry<L: Lanes> {
    lanes: Narrow<L>,
    bundles: Vec<Bundle>,
    workspace: JointWorkspace<Narrow<L>>,
}

impl<L: Lanes> JointGeometry<L> {
    pub fn new(lanes: L) -> Self {
        Self { lanes: X4(lanes.simd()), bundles: Vec::new(), workspace: JointWorkspace::default() }
    }

    /// Loads `count` joints. Those of one layout should be next to each other.
    pub fn load<'a>(
        &mut self,
        count: usize,
        source: &impl Fn(usize) -> JointSource<'a>,
        bodies: &[ClusterBody],
        timing: &Timing,
    ) {
        self.bundles.clear();
        let mut counts = JointCounts::default();
        for index in 0..count {
            let layout = source(index).joint.layout;
            match self.bundles.last_mut() {
                Some(last) if last.layout == layout && last.joints.len() < LANES => last.joints.end += 1,
                _ => {
                    self.bundles.push(Bundle { layout, before: counts, joints: index..index + 1 });
                    counts = counts.plus(1, &layout);
                }
            }
        }
        self.workspace.borrow(self.lanes, counts);

        for Bundle { layout, before, joints } in &self.bundles {
            let mut bundle = self.workspace.bundle(layout, *before);
            let mut inputs = [JointLane { joint: source(joints.start).joint, offset: Vec4::ZERO }; MAX_LANES];
            let mut static_inputs = [StaticEndInput::default(); LANES];
            for lane in 0..LANES {
                let JointSource { joint, nodes, ends, .. } =
                    source((joints.start + lane).min(joints.end - 1));
                let [a, b] = nodes.map(|node| bodies[node as usize].position);
                inputs[lane] = JointLane { joint, offset: (b - a).as_vec3().extend(0.0) };
                if let Some(side) = layout.static_side {
                    (static_inputs[lane], inputs[lane].offset) =
                        StaticEndInput::new(joint, ends, side.into(), timing.substep);
                }
                for (indices, node) in bundle.hot.local_indices.iter_mut().zip(nodes) {
                    indices[lane] = node;
                }
            }
            load_bundle(self.lanes, &mut bundle, &inputs, &static_inputs, timing);
        }
    }

    /// Computes the rows at the bodies' present poses, `time` into the step. They have moved for `h` at the `nodes`'
    /// velocities.
    pub fn build(&mut self, bodies: &[ClusterBody], nodes: &[Node], time: f32, h: f32) {
        let lanes = self.lanes;
        let pose = |node: usize| (bodies[node].translation, Quat::from_vec4(bodies[node].frame.rotation));
        for Bundle { layout, before, .. } in &self.bundles {
            let mut bundle = self.workspace.bundle(layout, *before);
            lanes.run(
                #[inline(always)]
                || {
                    let static_end = layout.static_side.map(|_| bundle.cold.static_end.advance(time));
                    let states = body_states(lanes, &bundle, static_end, bodies, &pose);
                    let spins = [spin(lanes, &bundle, 0, nodes), spin(lanes, &bundle, 1, nodes)];
                    bundle.build(&states, Some(spins).filter(|_| bundle.counts_turns()), h);
                },
            );
        }
    }

    /// Computes each row's position at the `poses` that the bodies will have one sub-step later, at `time`.
    /// `visit` gets a joint, a row and that position.
    pub fn predict(
        &mut self,
        bodies: &[ClusterBody],
        poses: &[(Vec3, Quat)],
        time: f32,
        visit: &mut dyn FnMut(usize, &[f32]),
    ) {
        let lanes = self.lanes;
        for Bundle { layout, before, joints } in self.bundles.iter().filter(|it| !it.layout.is_target_drive) {
            let bundle = self.workspace.bundle(layout, *before);
            let positions = lanes.run(
                #[inline(always)]
                || {
                    let static_end = layout.static_side.map(|_| { bundle.cold.static_end }.advance(time));
                    bundle.positions_at(&body_states(lanes, &bundle, static_end, bodies, &|node| poses[node]))
                },
            );
            for (lane, joint) in joints.clone().enumerate() {
                visit(joint, &positions.map(|position| position.lane(lane)));
            }
        }
    }

    /// Calls `visit` with each joint's position in the cluster, its bundle and its lane.
    pub fn for_each(&mut self, mut visit: impl FnMut(usize, &JointBundle<Narrow<L>>, usize)) {
        for Bundle { layout, before, joints } in &self.bundles {
            let bundle = self.workspace.bundle(layout, *before);
            joints.clone().enumerate().for_each(|(lane, joint)| visit(joint, &bundle, lane));
        }
    }
}

fn load_bundle<N: Lanes>(
    lanes: N,
    bundle: &mut JointBundle<N>,
    inputs: &[JointLane; MAX_LANES],
    static_inputs: &[StaticEndInput],
    timing: &Timing,
) {
    lanes.run(
        #[inline(always)]
        || bundle.load(inputs, static_inputs, timing),
    );
}

#[inline(always)]
fn body_states<N: Lanes>(
    lanes: N,
    bundle: &JointBundle<N>,
    static_end: Option<BodyState<N>>,
    bodies: &[ClusterBody],
    pose: &impl Fn(usize) -> (Vec3, Quat),
) -> [BodyState<N>; 2] {
    [
        body_state(lanes, bundle, 0, static_end, bodies, pose),
        body_state(lanes, bundle, 1, static_end, bodies, pose),
    ]
}

#[inline(always)]
fn body_state<N: Lanes>(
    lanes: N,
    bundle: &JointBundle<N>,
    side: u8,
    static_end: Option<BodyState<N>>,
    bodies: &[ClusterBody],
    pose: &impl Fn(usize) -> (Vec3, Quat),
) -> BodyState<N> {
    if let Some(state) = static_end.filter(|_| bundle.layout.static_side == Some(side)) {
        return state;
    }
    let node = |lane: usize| bundle.hot.local_indices[usize::from(side)].as_ref()[lane] as usize;
    BodyState {
        inverse_mass_matrix: InverseMassMatrix::gather(lanes, |lane| &bodies[node(lane)].frame),
        rotation: WideQuat::gather(lanes, |lane| pose(node(lane)).1.into()),
        translation: WideVec3::gather(lanes, |lane| pose(node(lane)).0.extend(0.0)).0,
    }
}

/// The angular velocity of one side, which is all that counting turns needs.
#[inline(always)]
fn spin<N: Lanes>(lanes: N, bundle: &JointBundle<N>, side: u8, nodes: &[Node]) -> DynamicBody<N> {
    if bundle.layout.static_side == Some(side) {
        return bundle.cold.static_end.velocity;
    }
    let node = |lane: usize| &nodes[bundle.hot.local_indices[usize::from(side)].as_ref()[lane] as usize];
    let (angular, _) = WideVec3::gather(lanes, |lane| node(lane).velocity.angular().as_vec3().extend(0.0));
    DynamicBody { linear: WideVec3::zero(lanes), angular }
}
