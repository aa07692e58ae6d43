//! Changing a joint: its limits, its drives and its break limits.

use std::ops::Range;

use glam::Quat;

use super::{JointRef, World};
use crate::base::error::Result;
use crate::base::limits::MAX_JOINT_POSITION;
use crate::base::portable::Rotation;
use crate::base::validate::{unit_rotation, within};
use crate::joints::{
    AxisSettings, Joint, JointAxis, JointDrive, JointKind, Motor, OrientationDrive, Servo, Spring, TWIST,
    check,
};

/// A joint to change, from [`World::joint_mut`]. A change wakes its bodies; setting what is set already does not.
///
/// Positions are in metres or radians. A call that fails changes nothing, and NaN is always out of range.
pub struct JointMut<'a> {
    pub(super) world: &'a mut World,
    pub(super) index: u32,
}

impl std::fmt::Debug for JointMut<'_> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.get().fmt(formatter)
    }
}

impl JointMut<'_> {
    /// The joint, to read.
    pub fn get(&self) -> JointRef<'_> {
        JointRef::new(self.world, self.index)
    }

    /// Keeps the position of a hinge, a slider or a distance joint in a range. Either end may be infinite,
    /// and a hinge's range may span many turns.
    ///
    /// # Errors
    /// For any other kind, if `low` is above `high`, if an end is beyond [`MAX_JOINT_POSITION`] without being
    /// open, or if the greatest length of a distance joint is negative.
    pub fn set_limits(&mut self, low: f32, high: f32) -> Result<()> {
        self.limit(self.get().main_slot("limits")?, low, high)
    }

    /// Drives a hinge, a slider or a distance joint at a speed, in place of any servo or spring.
    /// A distance joint with no limits gives up its fixed length while it is driven.
    ///
    /// # Errors
    /// For any other kind, if the force is negative, or if the speed is beyond [`MAX_SPEED`](crate::MAX_SPEED) or
    /// [`MAX_ANGULAR_SPEED`](crate::MAX_ANGULAR_SPEED).
    pub fn set_motor(&mut self, motor: Motor) -> Result<()> {
        self.motor(self.get().main_slot("motor")?, motor)
    }

    /// Pulls a hinge, a slider or a distance joint towards a position, in place of any motor or spring.
    ///
    /// # Errors
    /// For any other kind, if the target is beyond [`MAX_JOINT_POSITION`], or if a field of the [`Servo`] is
    /// negative or too large.
    pub fn set_servo(&mut self, target: f32, servo: Servo) -> Result<()> {
        self.servo(self.get().main_slot("servo")?, target, servo)
    }

    /// Gives a hinge, a slider or a distance joint a spring that is at rest at a position, in place of any motor or servo.
    ///
    /// # Errors
    /// For any other kind, if the position is beyond [`MAX_JOINT_POSITION`], or if a field of the [`Spring`] is negative or too
    /// large.
    pub fn set_spring(&mut self, rest: f32, spring: Spring) -> Result<()> {
        self.spring(self.get().main_slot("spring")?, rest, spring)
    }

    /// Makes its limits soft: beyond them a spring pushes it back, and never pulls. [`Spring::OFF`] makes them rigid, as they
    /// start. Equal limits stay rigid.
    ///
    /// # Errors
    /// Unless it is a hinge, a slider, a distance joint or a cone-twist joint, or for a spring that [`Self::set_spring`] refuses.
    pub fn set_limit_spring(&mut self, spring: Spring) -> Result<()> {
        self.soften(self.get().limited_slots()?, spring)
    }

    /// As [`Self::set_spring`], for one axis of a 6DOF joint. It moves only as far as its limits allow.
    ///
    /// # Errors
    /// For any other kind, and for a position or a spring that [`Self::set_spring`] refuses.
    pub fn set_axis_spring(&mut self, axis: JointAxis, rest: f32, spring: Spring) -> Result<()> {
        self.spring(self.get().slot_of(axis)?, rest, spring)
    }

    /// As [`Self::set_limit_spring`], for one axis of a 6DOF joint.
    ///
    /// # Errors
    /// For any other kind, and for a spring that [`Self::set_spring`] refuses.
    pub fn set_axis_limit_spring(&mut self, axis: JointAxis, spring: Spring) -> Result<()> {
        self.get().slot_of(axis).and_then(|slot| self.soften(slot..slot + 1, spring))
    }

    /// As [`Self::set_limits`], for one axis of a 6DOF joint.
    ///
    /// The angles are Euler angles, whose middle axis is one that stays within ±80°. If none does, they are a twist about
    /// one axis and the rotation vector of its swing.
    ///
    /// # Errors
    /// For any other kind, and for limits that [`Self::set_limits`] refuses.
    pub fn set_axis_limits(&mut self, axis: JointAxis, low: f32, high: f32) -> Result<()> {
        self.limit(self.get().slot_of(axis)?, low, high)
    }

    /// As [`Self::set_motor`], for one axis of a 6DOF joint. It moves only as far as its limits allow.
    ///
    /// # Errors
    /// For any other kind, and for a motor that [`Self::set_motor`] refuses.
    pub fn set_axis_motor(&mut self, axis: JointAxis, motor: Motor) -> Result<()> {
        self.motor(self.get().slot_of(axis)?, motor)
    }

    /// As [`Self::set_servo`], for one axis of a 6DOF joint. It moves only as far as its limits allow.
    ///
    /// # Errors
    /// For any other kind, and for a target or a servo that [`Self::set_servo`] refuses.
    pub fn set_axis_servo(&mut self, axis: JointAxis, target: f32, servo: Servo) -> Result<()> {
        self.servo(self.get().slot_of(axis)?, target, servo)
    }

    /// Sets how far a cone-twist joint may swing, and how far it may twist either way (rad). π or more is no limit.
    ///
    /// # Errors
    /// For any other kind, or if an angle is negative.
    pub fn set_cone(&mut self, swing: f32, twist: f32) -> Result<()> {
        self.get().require(&[JointKind::ConeTwist], "cone")?;
        let cone = check::cone(swing, twist)?;
        if self.joint().axes[TWIST..] != cone {
            self.world.change_joint(self.index, |joint| joint.axes[TWIST..].copy_from_slice(&cone));
        }
        Ok(())
    }

    /// Turns the second body of a pin or a cone-twist joint towards an orientation. That is a rotation, about the
    /// first body's axes, relative to their poses when the joint was made.
    ///
    /// # Errors
    /// For any other kind, if the rotation is zero or not finite, or if a field of the [`Servo`] is negative
    /// or too large.
    pub fn set_target_orientation(&mut self, target: Quat, servo: Servo) -> Result<()> {
        let frame = self.get().orientation_frame()?;
        let servo = check::servo(servo)?;
        let target = frame.conjugate().compose(unit_rotation(target)?).compose(frame);
        let orientation_drive = servo.is_on().then_some(OrientationDrive { target, servo });
        if self.joint().orientation_drive != orientation_drive {
            self.world.change_joint(self.index, |joint| joint.orientation_drive = orientation_drive);
        }
        Ok(())
    }

    /// Makes it break when its mean force (N) or torque (N·m) over a step would exceed these. Both start infinite.
    ///
    /// # Errors
    /// If either is negative.
    pub fn set_break_limits(&mut self, force: f32, torque: f32) -> Result<()> {
        let break_limits =
            [check::non_negative("the force", force)?, check::non_negative("the torque", torque)?];
        if self.joint().break_limits != break_limits {
            self.world.change_joint(self.index, |joint| joint.break_limits = break_limits);
        }
        Ok(())
    }

    /// Sets whether its bodies collide with each other. They do not, unless every joint between them allows it.
    pub fn set_collide_connected(&mut self, collide: bool) {
        if self.joint().collide_connected != collide {
            self.world.change_joint(self.index, |joint| joint.collide_connected = collide);
        }
    }

    /// Sets the caller's own number.
    pub fn set_user_data(&mut self, data: u64) {
        self.world.state.stores.joints.all[self.index].user_data = data;
    }

    pub(super) fn joint(&self) -> &Joint {
        &self.world.state.stores.joints.all[self.index]
    }

    fn limit(&mut self, slot: usize, low: f32, high: f32) -> Result<()> {
        let (low, high) = check::limits(low, high)?;
        let axis = self.joint().axes[slot];
        if self.joint().kind == JointKind::Distance && high < 0.0 {
            within("the greatest length", high, 0.0..=MAX_JOINT_POSITION)?;
        }
        if (axis.low, axis.high) != (low, high) || self.joint().length.is_some() {
            // A locked row does not count turns, and stores its error in place of its angle.
            let position = self.joint().position(slot, &self.world.state.stores.bodies);
            self.world.change_joint(self.index, |joint| {
                joint.axes[slot] = AxisSettings { low, high, ..axis };
                joint.length = None;
                joint.set_position(slot, position);
            });
        }
        Ok(())
    }

    fn motor(&mut self, slot: usize, motor: Motor) -> Result<()> {
        check::motor(motor, slot >= TWIST).map(|motor| self.drive(slot, JointDrive::Motor(motor)))
    }

    fn servo(&mut self, slot: usize, target: f32, servo: Servo) -> Result<()> {
        self.drive(
            slot,
            JointDrive::Servo { target: check::position("the target", target)?, servo: check::servo(servo)? },
        );
        Ok(())
    }

    fn spring(&mut self, slot: usize, rest: f32, spring: Spring) -> Result<()> {
        self.drive(
            slot,
            JointDrive::Spring {
                rest: check::position("the rest position", rest)?,
                spring: check::spring(spring)?,
            },
        );
        Ok(())
    }

    fn soften(&mut self, slots: Range<usize>, spring: Spring) -> Result<()> {
        if check::spring(spring)? != self.joint().limit_spring(slots.start) {
            self.world.change_joint(self.index, |joint| {
                joint.limit_springs.get_or_insert_default()[slots].fill(spring)
            });
        }
        Ok(())
    }

    fn drive(&mut self, slot: usize, drive: JointDrive) {
        let drive = Some(drive).filter(JointDrive::is_on);
        if self.joint().axes[slot].drive != drive {
            self.world.change_joint(self.index, |joint| joint.axes[slot].drive = drive);
        }
    }
}
