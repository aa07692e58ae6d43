//! Reading a joint.

use glam::{DVec3, Vec3};

use super::World;
use crate::body::BodyId;
use crate::error::{Error, Result};
use crate::joint::{Joint, JointAxis, JointId, JointKind};

/// A joint of a [`World`], to read.
#[derive(Clone, Copy)]
pub struct JointRef<'a> {
    world: &'a World,
    joint: &'a Joint,
    index: u32,
}

impl<'a> JointRef<'a> {
    pub(super) fn new(world: &'a World, index: u32) -> Self {
        Self { world, joint: &world.joints.all[index], index }
    }

    /// Its id.
    pub fn id(&self) -> JointId {
        self.world.joints.id(self.index)
    }

    /// The number that it was made with.
    pub fn user_data(&self) -> u64 {
        self.joint.user_data
    }

    /// What it was made as.
    pub fn kind(&self) -> JointKind {
        self.joint.kind
    }

    /// Its two bodies. `None` is the world.
    pub fn bodies(&self) -> (Option<BodyId>, BodyId) {
        let [a, b] = self.joint.ends.map(|end| end.body.map(|body| self.world.bodies.id(body)));
        (a, b.expect("the second end is on a body"))
    }

    /// Where its anchor on each body is now.
    pub fn anchors(&self) -> [DVec3; 2] {
        self.joint.ends.map(|end| end.pose(&self.world.bodies).position)
    }

    /// The angle of a hinge with its whole turns (rad), the travel of a slider or the length of a distance joint (m).
    ///
    /// # Errors
    /// For any other kind.
    pub fn position(&self) -> Result<f32> {
        Ok(self.joint.position(self.main_slot("position")?, &self.world.bodies))
    }

    /// How fast [`Self::position`] rises (rad/s or m/s).
    ///
    /// # Errors
    /// Unless it is a hinge, a slider or a distance joint.
    pub fn speed(&self) -> Result<f32> {
        self.main_slot("speed").map(|_| self.joint.speed(&self.world.bodies))
    }

    /// How far a 6DOF joint has moved along an axis (m), or turned about it (rad).
    ///
    /// # Errors
    /// For any other kind.
    pub fn axis_position(&self, axis: JointAxis) -> Result<f32> {
        Ok(self.joint.position(self.slot_of(axis)?, &self.world.bodies))
    }

    /// The mean force that it put on the second body in the last step, drives and limits included (N).
    pub fn force(&self) -> Vec3 {
        self.joint.load[0]
    }

    /// Likewise the torque, about that body's anchor (N·m).
    pub fn torque(&self) -> Vec3 {
        self.joint.load[1]
    }

    /// The force (N) and the torque (N·m) that break it.
    pub fn break_limits(&self) -> (f32, f32) {
        self.joint.strength.into()
    }

    /// Whether it has broken. It then does nothing, and its bodies collide again.
    pub fn is_broken(&self) -> bool {
        self.joint.broken
    }

    /// Whether its bodies may collide with each other.
    pub fn collide_connected(&self) -> bool {
        self.joint.collide_connected
    }

    pub(super) fn main_slot(&self, lacks: &'static str) -> Result<usize> {
        self.joint.main_slot().ok_or(Error::WrongJoint { kind: self.kind(), lacks })
    }

    pub(super) fn slot_of(&self, axis: JointAxis) -> Result<usize> {
        self.require(&[JointKind::SixDof], "separate axes").map(|()| axis as usize)
    }

    pub(super) fn require(&self, kinds: &[JointKind], lacks: &'static str) -> Result<()> {
        if kinds.contains(&self.kind()) {
            Ok(())
        } else {
            Err(Error::WrongJoint { kind: self.kind(), lacks })
        }
    }
}

impl std::fmt::Debug for JointRef<'_> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.joint.fmt(formatter)
    }
}
