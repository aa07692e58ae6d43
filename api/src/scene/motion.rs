//! Entities that a body drives: their last two poses, and the pose between them that is drawn.

use glam::{Affine3A, Mat3, Quat, Vec3};

use super::{NodeId, Resolved, Scene};
use crate::arena::Arena;
use crate::handle::Body;

/// The place of a driven entity's poses. Its body carries it, so a step looks nothing up.
#[derive(Clone, Copy)]
pub(crate) struct MotionId(pub u32);

/// World poses, kept apart from the nodes so that a step writes to little memory.
struct Motion {
    rotation: Quat,
    previous_rotation: Quat,
    position: Vec3,
    previous_position: Vec3,
    /// The step that last moved it.
    step: u32,
    node: NodeId,
}

#[derive(Default)]
pub(super) struct Motions {
    motions: Arena<Motion>,
    step: u32,
}

impl Motions {
    fn insert(&mut self, node: NodeId, position: Vec3, rotation: Quat) -> MotionId {
        let (previous_position, previous_rotation, step) = (position, rotation, self.step.wrapping_sub(1));
        MotionId(self.motions.insert(Motion {
            rotation,
            previous_rotation,
            position,
            previous_position,
            step,
            node,
        }))
    }

    pub fn pose(&self, id: MotionId) -> (Vec3, Quat) {
        (self.motions[id.0].position, self.motions[id.0].rotation)
    }

    /// Moves at once, with nothing drawn on the way.
    pub fn jump(&mut self, id: MotionId, position: Vec3) {
        let motion = &mut self.motions[id.0];
        (motion.position, motion.previous_position) = (position, position);
    }

    pub fn snap(&mut self, id: MotionId, rotation: Quat) {
        let motion = &mut self.motions[id.0];
        (motion.rotation, motion.previous_rotation) = (rotation, rotation);
    }

    pub fn remove(&mut self, id: MotionId) {
        self.motions.remove(id.0);
    }
}

/// A node's world transform as it is drawn.
pub(crate) struct Drawn {
    pub matrix: Affine3A,
    pub rotation: Quat,
    /// Whether it lies between two steps, and so will differ in the next frame.
    pub in_motion: bool,
}

/// Which parts of a driven entity's pose the program has set since its body last heard.
#[derive(Clone, Copy, Default)]
pub(crate) struct Teleport {
    pub position: bool,
    pub rotation: bool,
}

impl Scene {
    /// The motion that a node will have if it is the next to be driven.
    pub fn motion_for(&self, node: NodeId) -> MotionId {
        self[node].motion.unwrap_or(MotionId(self.motions.motions.next_index()))
    }

    /// Gives a node a body in place of any that it had. The body `drives` the node, or follows it.
    pub fn attach_body(&mut self, node: NodeId, body: Body, drives: bool) {
        if !drives {
            self.detach_body(node);
        } else if self[node].motion.is_none() {
            let placement = self.placement(node);
            self[node].motion = Some(self.motions.insert(node, placement.position(), placement.rotation));
            self.invalidate(node);
        }
        // A stale node would not be listed as displaced by its next edit.
        self.resolved(node);
        self[node].body = Some(body);
    }

    /// Takes a node's body away, and leaves the node where it is.
    pub fn detach_body(&mut self, node: NodeId) {
        if let Some(motion) = self[node].motion {
            let (placement, parent) = (self.placement(node), self.space(self.parent(node)));
            self[node].local = parent.localize(&placement).unwrap_or(self[node].local);
            self[node].motion = None;
            self.motions.remove(motion);
            self.invalidate(node);
        }
        self[node].body = None;
        self.take_teleport(node);
    }

    pub fn take_teleport(&mut self, node: NodeId) -> Teleport {
        std::mem::take(&mut self[node].teleport)
    }

    /// Takes the new poses of the bodies that a step has moved.
    pub fn record_step(&mut self, poses: impl Iterator<Item = (MotionId, Vec3, Quat)>) {
        let step = self.motions.step.wrapping_add(1);
        self.motions.step = step;
        poses.for_each(|(id, position, rotation)| {
            let motion = &mut self.motions.motions[id.0];
            motion.previous_position = std::mem::replace(&mut motion.position, position);
            motion.previous_rotation = std::mem::replace(&mut motion.rotation, rotation);
            motion.step = step;
            let node = motion.node;
            self.invalidate_stepped(node);
        });
    }

    /// Where a node is drawn, `blend` of the way from the step before the last to the last.
    pub fn drawn(&mut self, node: NodeId, blend: f32) -> Drawn {
        let Resolved { placement, driver, .. } = *self.resolved(node);
        let (mut axes, mut position, mut rotation) =
            (placement.matrix.matrix3, placement.position(), placement.rotation);
        let motion =
            driver.map(|id| &self.motions.motions[id.0]).filter(|motion| motion.step == self.motions.step);
        if let Some(motion) = motion.filter(|_| blend < 1.0) {
            // Whatever the body carries is taken back with it, as one rigid piece.
            let back = motion.previous_rotation.lerp(motion.rotation, blend) * motion.rotation.conjugate();
            position =
                motion.previous_position.lerp(motion.position, blend) + back * (position - motion.position);
            (axes, rotation) = (Mat3::from_quat(back) * axes, back * rotation);
        }
        Drawn {
            matrix: Affine3A::from_mat3_translation(axes, position),
            rotation,
            in_motion: motion.is_some(),
        }
    }
}
