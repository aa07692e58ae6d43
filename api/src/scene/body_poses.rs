//! The last two poses of each moving body, and the interpolation between them that is drawn.

use std::num::NonZeroU32;

use glam::{Affine3A, Mat3, Quat, Vec3};
use slab::Slab;

use super::{NodeId, ResolvedNode, SceneGraph, WorldTransform};

/// A body that is no longer drawn ahead falls back over this many steps, so that what is thrown does not seem to pause.
const LEAD_STEPS: u8 = 16;

/// How a body and its entity are kept in sync.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum SyncMode {
    /// A static body is teleported to its entity.
    Static,
    /// A kinematic body moves to its entity. The entity is drawn at the body, in time with what rides on it.
    Kinematic,
    /// The entity takes the pose of a dynamic body, a character, or a kinematic body that was given a velocity.
    Driving,
}

/// The key of a [`BodyPose`]. It is stored in the body's user data, so that a step needs no look-up.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct BodyPoseId(NonZeroU32);

impl BodyPoseId {
    pub fn new(index: u32) -> Self {
        Self(NonZeroU32::MIN.saturating_add(index))
    }

    pub fn index(self) -> u32 {
        self.0.get() - 1
    }

    fn slot(self) -> usize {
        self.index() as usize
    }
}

/// In world space. These are stored apart from the nodes, so that a step writes to little memory.
#[derive(Clone)]
struct BodyPose {
    rotation: Quat,
    previous_rotation: Quat,
    position: Vec3,
    previous_position: Vec3,
    /// The step that last moved it.
    step: u32,
    node: NodeId,
    mode: SyncMode,
    /// How far ahead of the others it is drawn, where [`LEAD_STEPS`] is a whole step.
    lead: u8,
}

/// A node's world transform as it is drawn.
pub(crate) struct DrawnTransform {
    pub matrix: Affine3A,
    pub rotation: Quat,
    /// Whether it is interpolated between two steps, and so will differ in the next frame.
    pub in_motion: bool,
    pub visible: bool,
}

#[derive(Clone, Default)]
pub(super) struct BodyPoses {
    poses: Slab<BodyPose>,
    /// The number of the latest step, which wraps.
    step: u32,
}

impl BodyPoses {
    pub fn insert(&mut self, node: NodeId, position: Vec3, rotation: Quat, mode: SyncMode) -> BodyPoseId {
        let pose = BodyPose {
            rotation,
            previous_rotation: rotation,
            position,
            previous_position: position,
            step: self.step.wrapping_sub(1),
            node,
            mode,
            lead: 0,
        };
        BodyPoseId::new(self.poses.insert(pose) as u32)
    }

    pub fn remove(&mut self, id: BodyPoseId) {
        self.poses.remove(id.slot());
    }

    pub fn node(&self, id: BodyPoseId) -> NodeId {
        self.poses[id.slot()].node
    }

    pub fn latest(&self, id: BodyPoseId) -> (Vec3, Quat) {
        let pose = &self.poses[id.slot()];
        (pose.position, pose.rotation)
    }

    /// Sets both positions, so that the move is not interpolated.
    pub fn teleport_position(&mut self, id: BodyPoseId, position: Vec3) {
        let pose = &mut self.poses[id.slot()];
        pose.position = position;
        pose.previous_position = position;
    }

    /// Sets both rotations, so that the turn is not interpolated.
    pub fn teleport_rotation(&mut self, id: BodyPoseId, rotation: Quat) {
        let pose = &mut self.poses[id.slot()];
        pose.rotation = rotation;
        pose.previous_rotation = rotation;
    }

    pub fn record_step(
        &mut self,
        graph: &mut SceneGraph,
        moved: impl Iterator<Item = (BodyPoseId, Vec3, Quat)>,
    ) {
        let step = self.step.wrapping_add(1);
        self.step = step;
        moved.for_each(|(id, position, rotation)| {
            let pose = &mut self.poses[id.slot()];
            pose.previous_position = std::mem::replace(&mut pose.position, position);
            pose.previous_rotation = std::mem::replace(&mut pose.rotation, rotation);
            pose.step = step;
            pose.lead = pose.lead.saturating_sub(1);
            graph.invalidate_stepped(pose.node);
        });
    }

    /// Extrapolates a pose from the step that has been recorded.
    pub fn draw_ahead(&mut self, id: BodyPoseId) {
        self.poses[id.slot()].lead = LEAD_STEPS;
    }

    /// Where a node is drawn, at the fraction `blend` from the step before the last to the last. `world_of` gives the
    /// world transform of the body's own entity, which is the node or an ancestor.
    #[inline(always)]
    pub fn interpolate(
        &self,
        ResolvedNode { world, interpolated_by, visible, .. }: ResolvedNode,
        blend: f32,
        world_of: impl FnOnce(NodeId) -> WorldTransform,
    ) -> DrawnTransform {
        let mut axes = world.matrix.matrix3;
        let mut position = world.position();
        let mut rotation = world.rotation;
        let pose = interpolated_by.map(|id| &self.poses[id.slot()]);
        let in_motion = pose.is_some_and(|pose| pose.step == self.step);
        let blend = if in_motion { blend } else { 1.0 };
        if let Some(pose) = pose.filter(|pose| blend < 1.0 || pose.mode == SyncMode::Kinematic) {
            let blend = if blend < 1.0 { blend + f32::from(pose.lead) / f32::from(LEAD_STEPS) } else { 1.0 };
            // The descendants of the body's entity move with it as one rigid piece.
            let owner = world_of(pose.node);
            let turn = pose.previous_rotation.lerp(pose.rotation, blend) * owner.rotation.conjugate();
            position =
                pose.previous_position.lerp(pose.position, blend) + turn * (position - owner.position());
            axes = Mat3::from_quat(turn) * axes;
            rotation = turn * rotation;
        }
        DrawnTransform {
            matrix: Affine3A::from_mat3_translation(axes, position),
            rotation,
            in_motion,
            visible,
        }
    }
}
