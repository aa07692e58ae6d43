//! Reading a joint.

use std::ops::Range;

use glam::{DVec3, Quat, Vec3};

use super::World;
use crate::base::error::{Error, Result};
use crate::base::portable::{MinMax, Rotation};
use crate::bodies::BodyId;
use crate::joints::{
    Joint, JointAxis, JointDrive, JointId, JointKind, Motor, OrientationDrive, SWING, Servo, Spring, TWIST,
};

/// A joint to read, from [`World::joint`].
#[derive(Clone, Copy)]
pub struct JointRef<'a> {
    pub(super) world: &'a World,
    pub(super) joint: &'a Joint,
    index: u32,
}

impl<'a> JointRef<'a> {
    pub(super) fn new(world: &'a World, index: u32) -> Self {
        Self { world, joint: &world.state.stores.joints.all[index], index }
    }

    /// Its id.
    pub fn id(&self) -> JointId {
        self.world.state.stores.joints.id(self.index)
    }

    /// The caller's own number.
    pub fn user_data(&self) -> u64 {
        self.joint.user_data
    }

    /// The kind of joint that it was created as.
    pub fn kind(&self) -> JointKind {
        self.joint.kind
    }

    /// Its two bodies. `None` is the world. Those of a gear or a pulley are the ones that its joints move.
    pub fn bodies(&self) -> (Option<BodyId>, BodyId) {
        let [a, b] = self.joint.ends.map(|end| end.body.map(|body| self.world.state.stores.bodies.id(body)));
        (a, b.expect("the second end is on a body"))
    }

    /// Where its anchor on each body is now, in the world (m).
    pub fn anchors(&self) -> [DVec3; 2] {
        self.joint.ends.map(|end| end.pose(&self.world.state.stores.bodies).position)
    }

    /// The angle of a hinge with its whole turns (rad), the travel of a slider or the length of a distance joint (m).
    /// A hinge with no dynamic body counts turns only up to half a turn a step.
    ///
    /// # Errors
    /// For any other kind.
    pub fn position(&self) -> Result<f32> {
        Ok(self.joint.position(self.main_slot("position")?, &self.world.state.stores.bodies))
    }

    /// The rate of change of [`Self::position`] (rad/s or m/s).
    ///
    /// # Errors
    /// Unless it is a hinge, a slider or a distance joint.
    pub fn speed(&self) -> Result<f32> {
        self.main_slot("speed").map(|_| self.joint.speed(&self.world.state.stores.bodies))
    }

    /// How far a 6DOF joint has moved along an axis (m), or turned about it (rad).
    ///
    /// # Errors
    /// For any other kind.
    pub fn axis_position(&self, axis: JointAxis) -> Result<f32> {
        Ok(self.joint.position(self.slot_of(axis)?, &self.world.state.stores.bodies))
    }

    /// The lowest and the highest [`Self::position`] that it allows. An end that is open is infinite, as both
    /// are at first. A distance joint that has been given no limits and no drive has its fixed length as both.
    ///
    /// # Errors
    /// Unless it is a hinge, a slider or a distance joint.
    pub fn limits(&self) -> Result<(f32, f32)> {
        self.main_slot("limits").map(|slot| self.limits_of(slot))
    }

    /// Its motor, if it has one that is on.
    ///
    /// # Errors
    /// Unless it is a hinge, a slider or a distance joint.
    pub fn motor(&self) -> Result<Option<Motor>> {
        self.main_slot("motor").map(|slot| self.motor_of(slot))
    }

    /// Its servo's target position (m or rad) and that servo, if it has one that is on.
    ///
    /// # Errors
    /// Unless it is a hinge, a slider or a distance joint.
    pub fn servo(&self) -> Result<Option<(f32, Servo)>> {
        self.main_slot("servo").map(|slot| self.servo_of(slot))
    }

    /// Its spring's rest position (m or rad) and that spring, if it has one.
    ///
    /// # Errors
    /// Unless it is a hinge, a slider or a distance joint.
    pub fn spring(&self) -> Result<Option<(f32, Spring)>> {
        self.main_slot("spring").map(|slot| self.spring_of(slot))
    }

    /// The spring beyond its limits, which is off while they are rigid.
    ///
    /// # Errors
    /// Unless it is a hinge, a slider, a distance joint or a cone-twist joint.
    pub fn limit_spring(&self) -> Result<Spring> {
        Ok(self.joint.limit_spring(self.limited_slots()?.start))
    }

    /// As [`Self::spring`], for one axis of a 6DOF joint.
    ///
    /// # Errors
    /// For any other kind.
    pub fn axis_spring(&self, axis: JointAxis) -> Result<Option<(f32, Spring)>> {
        self.slot_of(axis).map(|slot| self.spring_of(slot))
    }

    /// As [`Self::limit_spring`], for one axis of a 6DOF joint.
    ///
    /// # Errors
    /// For any other kind.
    pub fn axis_limit_spring(&self, axis: JointAxis) -> Result<Spring> {
        self.slot_of(axis).map(|slot| self.joint.limit_spring(slot))
    }

    /// As [`Self::limits`], for one axis of a 6DOF joint. Both are 0 at first.
    ///
    /// # Errors
    /// For any other kind.
    pub fn axis_limits(&self, axis: JointAxis) -> Result<(f32, f32)> {
        self.slot_of(axis).map(|slot| self.limits_of(slot))
    }

    /// As [`Self::motor`], for one axis of a 6DOF joint.
    ///
    /// # Errors
    /// For any other kind.
    pub fn axis_motor(&self, axis: JointAxis) -> Result<Option<Motor>> {
        self.slot_of(axis).map(|slot| self.motor_of(slot))
    }

    /// As [`Self::servo`], for one axis of a 6DOF joint.
    ///
    /// # Errors
    /// For any other kind.
    pub fn axis_servo(&self, axis: JointAxis) -> Result<Option<(f32, Servo)>> {
        self.slot_of(axis).map(|slot| self.servo_of(slot))
    }

    /// How far a cone-twist joint may swing, and how far it may twist either way (rad). One that was set to
    /// π or more is no limit, and is infinite. If either is uneven, this is its largest.
    ///
    /// # Errors
    /// For any other kind.
    pub fn cone(&self) -> Result<(f32, f32)> {
        self.require(&[JointKind::ConeTwist], "cone")?;
        let [twist, across, along] = [TWIST, SWING, SWING + 1].map(|slot| self.joint.axes[slot]);
        Ok((across.high.fmax(along.high), twist.high.fmax(-twist.low)))
    }

    /// The orientation that it turns its second body towards, to within rounding, and the servo that does so,
    /// if it has one that is on. See [`JointMut::set_target_orientation`](crate::JointMut::set_target_orientation).
    ///
    /// # Errors
    /// Unless it is a pin or a cone-twist joint.
    pub fn target_orientation(&self) -> Result<Option<(Quat, Servo)>> {
        let frame = self.orientation_frame()?;
        Ok(self.joint.orientation_drive.map(|OrientationDrive { target, servo }| {
            (frame.compose(target).compose(frame.conjugate()), servo)
        }))
    }

    /// The mean force that it applied to the second body in the last step, drives and limits included (N).
    pub fn force(&self) -> Vec3 {
        self.joint.load[0]
    }

    /// Likewise the torque, about that body's anchor (N·m).
    pub fn torque(&self) -> Vec3 {
        self.joint.load[1]
    }

    /// The force (N) and the torque (N·m) that break it.
    pub fn break_limits(&self) -> (f32, f32) {
        self.joint.break_limits.into()
    }

    /// Whether it has broken. It then does nothing, and its bodies collide again.
    pub fn is_broken(&self) -> bool {
        self.joint.broken
    }

    /// Whether its bodies may collide with each other.
    pub fn collide_connected(&self) -> bool {
        self.joint.collide_connected
    }

    pub(super) fn limits_of(&self, slot: usize) -> (f32, f32) {
        let axis = self.joint.axis(slot);
        (axis.low, axis.high)
    }

    fn motor_of(&self, slot: usize) -> Option<Motor> {
        let JointDrive::Motor(motor) = self.joint.axes[slot].drive? else { return None };
        Some(motor)
    }

    fn servo_of(&self, slot: usize) -> Option<(f32, Servo)> {
        let JointDrive::Servo { target, servo } = self.joint.axes[slot].drive? else { return None };
        Some((target, servo))
    }

    fn spring_of(&self, slot: usize) -> Option<(f32, Spring)> {
        let JointDrive::Spring { rest, spring } = self.joint.axes[slot].drive? else { return None };
        Some((rest, spring))
    }

    /// The slots that share one spring beyond their limits.
    pub(super) fn limited_slots(&self) -> Result<Range<usize>> {
        match self.kind() {
            JointKind::ConeTwist => Ok(TWIST..TWIST + 3),
            _ => self.main_slot("limits").map(|slot| slot..slot + 1),
        }
    }

    /// The frame in which a target orientation is stored, relative to the first body.
    pub(super) fn orientation_frame(&self) -> Result<Quat> {
        self.require(&[JointKind::Pin, JointKind::ConeTwist], "target orientation")?;
        Ok(self.joint.ends[0].frame.rotation)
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
        formatter
            .debug_struct("JointRef")
            .field("id", &self.id())
            .field("kind", &self.kind())
            .field("bodies", &self.bodies())
            .field("is_broken", &self.is_broken())
            .finish_non_exhaustive()
    }
}
