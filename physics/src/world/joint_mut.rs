//! Changing a joint: its limits, its drives and its strength.

use glam::Quat;

use super::{JointRef, World};
use crate::error::{Result, unit_rotation, within};
use crate::joint::{Aim, Axis, Drive, Joint, JointAxis, JointKind, Motor, SWING, Servo, TWIST, check};
use crate::limits::MAX_JOINT_POSITION;

/// A joint of a [`World`], to change. A change wakes its bodies; setting what is set already does not.
///
/// A setter fails, and changes nothing, for a kind of joint that lacks the setting, and for a number that
/// is NaN or beyond its limits. Positions are in metres or radians.
#[derive(Debug)]
pub struct JointMut<'a> {
    pub(super) world: &'a mut World,
    pub(super) index: u32,
}

impl JointMut<'_> {
    /// The joint, to read.
    pub fn get(&self) -> JointRef<'_> {
        JointRef::new(self.world, self.index)
    }

    /// Keeps the position of a hinge, a slider or a distance joint in a range. Either end may be infinite,
    /// and a hinge's range may span many turns.
    pub fn set_limits(&mut self, low: f32, high: f32) -> Result<()> {
        self.limit(self.get().main_slot("limits")?, low, high)
    }

    /// Drives a hinge, a slider or a distance joint at a speed, in place of any servo.
    /// A distance joint with no limits gives up its fixed length while it is driven.
    pub fn set_motor(&mut self, motor: Motor) -> Result<()> {
        self.motor(self.get().main_slot("motor")?, motor)
    }

    /// Pulls a hinge, a slider or a distance joint towards a position, in place of any motor.
    pub fn set_servo(&mut self, target: f32, servo: Servo) -> Result<()> {
        self.servo(self.get().main_slot("servo")?, target, servo)
    }

    /// As [`Self::set_limits`], for one axis of a 6DOF joint.
    ///
    /// The angles are those of a gimbal, whose middle ring is the axis with the least room. That one should stay within ±80°.
    pub fn set_axis_limits(&mut self, axis: JointAxis, low: f32, high: f32) -> Result<()> {
        self.limit(self.get().slot_of(axis)?, low, high)
    }

    /// As [`Self::set_motor`], for one axis of a 6DOF joint. It moves only as far as its limits allow.
    pub fn set_axis_motor(&mut self, axis: JointAxis, motor: Motor) -> Result<()> {
        self.motor(self.get().slot_of(axis)?, motor)
    }

    /// As [`Self::set_servo`], for one axis of a 6DOF joint. It moves only as far as its limits allow.
    pub fn set_axis_servo(&mut self, axis: JointAxis, target: f32, servo: Servo) -> Result<()> {
        self.servo(self.get().slot_of(axis)?, target, servo)
    }

    /// Sets the half-angles of a cone-twist joint.
    pub fn set_cone(&mut self, swing: f32, twist: f32) -> Result<()> {
        self.get().require(&[JointKind::ConeTwist], "cone")?;
        let cone = check::cone(swing, twist)?;
        if self.joint().axes[TWIST..=SWING] != cone {
            self.world.change_joint(self.index, |joint| [joint.axes[TWIST], joint.axes[SWING]] = cone);
        }
        Ok(())
    }

    /// Turns the second body of a pin or a cone-twist joint towards an orientation. That is a rotation, about
    /// the first body's axes, from how the two stood when the joint was made.
    pub fn set_target_orientation(&mut self, target: Quat, servo: Servo) -> Result<()> {
        self.get().require(&[JointKind::Pin, JointKind::ConeTwist], "target orientation")?;
        let (frame, servo) = (self.joint().ends[0].frame.rotation, check::servo(servo)?);
        let target = frame.conjugate() * unit_rotation(target)? * frame;
        let aim = servo.is_on().then_some(Aim { target, servo });
        if self.joint().aim != aim {
            self.world.change_joint(self.index, |joint| joint.aim = aim);
        }
        Ok(())
    }

    /// Has it break when its mean force (N) or torque (N·m) over a step would exceed these. Both start infinite.
    pub fn set_break_limits(&mut self, force: f32, torque: f32) -> Result<()> {
        let strength = [check::budget("the force", force)?, check::budget("the torque", torque)?];
        if self.joint().strength != strength {
            self.world.change_joint(self.index, |joint| joint.strength = strength);
        }
        Ok(())
    }

    /// Sets whether its bodies collide with each other. They do not, until every joint between them says so.
    pub fn set_collide_connected(&mut self, collide: bool) {
        if self.joint().collide_connected != collide {
            self.world.change_joint(self.index, |joint| joint.collide_connected = collide);
        }
    }

    /// Sets the caller's own number.
    pub fn set_user_data(&mut self, data: u64) {
        self.world.joints.all[self.index].user_data = data;
    }

    fn joint(&self) -> &Joint {
        &self.world.joints.all[self.index]
    }

    fn limit(&mut self, slot: usize, low: f32, high: f32) -> Result<()> {
        let ((low, high), axis) = (check::limits(low, high)?, self.joint().axes[slot]);
        if self.joint().kind == JointKind::Distance && high < 0.0 {
            within("the greatest length", high, 0.0..=MAX_JOINT_POSITION)?;
        }
        if (axis.low, axis.high) != (low, high) || self.joint().length.is_some() {
            // A locked row has no count of turns, and holds its error in place of its angle.
            let position = self.joint().position(slot, &self.world.bodies);
            self.world.change_joint(self.index, |joint| {
                (joint.axes[slot], joint.length) = (Axis { low, high, ..axis }, None);
                joint.place(slot, position);
            });
        }
        Ok(())
    }

    fn motor(&mut self, slot: usize, motor: Motor) -> Result<()> {
        check::motor(motor, slot >= TWIST).map(|motor| self.drive(slot, Drive::Motor(motor)))
    }

    fn servo(&mut self, slot: usize, target: f32, servo: Servo) -> Result<()> {
        self.drive(
            slot,
            Drive::Servo { target: check::position("the target", target)?, servo: check::servo(servo)? },
        );
        Ok(())
    }

    fn drive(&mut self, slot: usize, drive: Drive) {
        let drive = Some(drive).filter(Drive::is_on);
        if self.joint().axes[slot].drive != drive {
            self.world.change_joint(self.index, |joint| joint.axes[slot].drive = drive);
        }
    }
}
