//! Entities whose body moves: its last two poses, and the pose between them that is drawn.

use std::num::NonZeroU32;

use glam::{Affine3A, Mat3, Quat, Vec3};

use super::{Node, NodeId, Resolved, Scene, Transform};
use crate::arena::Arena;
use crate::handle::Actor;

/// How a body and its entity keep together.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Tie {
    /// The body is put wherever the entity is.
    Follows,
    /// The body travels after the entity. That is drawn where the body is, in time with what rides on it.
    Trails,
    /// The entity is wherever the body is.
    Drives,
}

/// The place of a moving body's poses. The body carries it, so a step looks nothing up.
#[derive(Clone, Copy)]
pub(crate) struct MotionId(NonZeroU32);

impl MotionId {
    pub fn new(index: u32) -> Self {
        Self(NonZeroU32::MIN.saturating_add(index))
    }

    pub fn index(self) -> u32 {
        self.0.get() - 1
    }
}

/// World poses, kept apart from the nodes so that a step writes to little memory.
#[derive(Clone)]
struct Motion {
    rotation: Quat,
    previous_rotation: Quat,
    position: Vec3,
    previous_position: Vec3,
    /// The step that last moved it.
    step: u32,
    node: NodeId,
    tie: Tie,
}

#[derive(Clone, Default)]
pub(super) struct Motions {
    motions: Arena<Motion>,
    step: u32,
}

impl Motions {
    fn insert(&mut self, node: NodeId, position: Vec3, rotation: Quat, tie: Tie) -> MotionId {
        let (previous_position, previous_rotation, step) = (position, rotation, self.step.wrapping_sub(1));
        MotionId::new(self.motions.insert(Motion {
            rotation,
            previous_rotation,
            position,
            previous_position,
            step,
            node,
            tie,
        }))
    }

    pub fn pose(&self, id: MotionId) -> (Vec3, Quat) {
        (self.motions[id.index()].position, self.motions[id.index()].rotation)
    }

    /// Moves at once, with nothing drawn on the way.
    pub fn jump(&mut self, id: MotionId, position: Vec3) {
        let motion = &mut self.motions[id.index()];
        (motion.position, motion.previous_position) = (position, position);
    }

    pub fn snap(&mut self, id: MotionId, rotation: Quat) {
        let motion = &mut self.motions[id.index()];
        (motion.rotation, motion.previous_rotation) = (rotation, rotation);
    }

    pub fn remove(&mut self, id: MotionId) {
        self.motions.remove(id.index());
    }
}

/// A node's world transform as it is drawn.
pub(crate) struct Drawn {
    pub matrix: Affine3A,
    pub rotation: Quat,
    /// Whether it lies between two steps, and so will differ in the next frame.
    pub in_motion: bool,
    pub visible: bool,
}

/// Which parts of a driven entity's pose the program has set since its body last heard.
#[derive(Clone, Copy, Default)]
pub(crate) struct Teleport {
    pub position: bool,
    pub rotation: bool,
}

impl Scene {
    /// Gives a node a body or a character in place of any that it had, or ties it to the same one in another way.
    pub fn attach_actor(&mut self, node: NodeId, actor: Actor, tie: Tie) {
        if self[node].actor.is_none() {
            self.recruit(node);
        }
        if tie != Tie::Drives || self[node].motion.is_none() {
            self.detach_actor(node);
            if tie != Tie::Follows {
                let placement = self.placement(node);
                let id = Some(self.motions.insert(node, placement.position(), placement.rotation, tie));
                *if tie == Tie::Drives { &mut self[node].motion } else { &mut self[node].trail } = id;
                self.invalidate(node);
            }
        }
        // A stale node would not be listed as displaced by its next edit.
        self.resolved(node);
        self[node].actor = Some(actor);
        self.review_ties(node);
        self.review_burden(node);
    }

    /// Tells a node that the body which trails it has been put somewhere by no step.
    pub fn place_trail(&mut self, node: NodeId, position: Vec3, rotation: Quat) {
        if let Some(trail) = self[node].trail {
            self.motions.jump(trail, position);
            self.motions.snap(trail, rotation);
            self.invalidate_stepped(node);
        }
    }

    /// Takes a node's body or character away, and leaves the node where it is.
    pub fn detach_actor(&mut self, node: NodeId) {
        if let Some(motion) = self[node].motion {
            self.begin_edit(node);
            let (placement, parent) = (self.placement(node), self.space(self.parent(node)));
            let local = parent.localize(&placement).unwrap_or(self[node].local);
            // A bone's scale is its figure's to set.
            let scale = if self.root_above(node).is_some() { self[node].local.scale } else { local.scale };
            self[node].local = Transform { scale, ..local };
            self[node].motion = None;
            self.motions.remove(motion);
            self.invalidate(node);
            self.keep_release(node);
            self.review_ties(node);
        }
        if let Some(trail) = self[node].trail.take() {
            self.motions.remove(trail);
            self.invalidate(node);
        }
        self[node].actor = None;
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
            let motion = &mut self.motions.motions[id.index()];
            motion.previous_position = std::mem::replace(&mut motion.position, position);
            motion.previous_rotation = std::mem::replace(&mut motion.rotation, rotation);
            motion.step = step;
            let node = motion.node;
            self.invalidate_stepped(node);
        });
    }

    /// Where a node is drawn, if it is shown and has neither a parent nor a moving body. A million copies
    /// come this way, so nothing is worked out.
    #[inline(always)]
    pub fn drawn_alone(&mut self, id: NodeId) -> Option<Transform> {
        let &Node { local, hidden, motion, trail, .. } = self.get(id)?;
        if hidden || motion.or(trail).is_some() || self.parent(id).is_some() {
            return None;
        }
        self.mark_fresh(id);
        Some(local)
    }

    /// Where a node is drawn, `blend` of the way from the step before the last to the last.
    pub fn drawn(&mut self, node: NodeId, blend: f32) -> Drawn {
        let Resolved { placement, driver, visible, .. } = self.resolved(node);
        let (mut axes, mut position, mut rotation) =
            (placement.matrix.matrix3, placement.position(), placement.rotation);
        let motion = driver.map(|id| &self.motions.motions[id.index()]);
        let in_motion = motion.is_some_and(|motion| motion.step == self.motions.step);
        let blend = if in_motion { blend } else { 1.0 };
        if let Some(motion) = motion.filter(|motion| blend < 1.0 || motion.tie == Tie::Trails) {
            // Whatever the body's entity carries is taken back with it, as one rigid piece.
            let carrier = self.recall(motion.node).placement;
            let back = motion.previous_rotation.lerp(motion.rotation, blend) * carrier.rotation.conjugate();
            position = motion.previous_position.lerp(motion.position, blend)
                + back * (position - carrier.position());
            (axes, rotation) = (Mat3::from_quat(back) * axes, back * rotation);
        }
        Drawn { matrix: Affine3A::from_mat3_translation(axes, position), rotation, in_motion, visible }
    }
}
