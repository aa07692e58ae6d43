//! The geometry of a joint: its frames, the shape of its cone, and the ratio of a gear or a pulley.

use std::f32::consts::PI;

use glam::Vec3;

use super::{JointMut, JointRef};
use crate::base::error::{Error, Result};
use crate::base::limits::MAX_JOINT_POSITION;
use crate::base::math::rotation_by;
use crate::base::portable::{MinMax, Rotation};
use crate::base::validate::{unit_vector, within};
use crate::joints::{AxisSettings, JointEnd, JointFrame, JointId, JointKind, OvalCone, SWING, TWIST, check};
use crate::stores::Stores;

/// The narrow side of an oval cone is either 0 or at least this fraction of the wide one, beyond which its tips are too sharp
/// for one row to follow.
const MIN_OVAL_RATIO: f32 = 0.02;

impl<'a> JointRef<'a> {
    /// Its frame on each body.
    ///
    /// # Errors
    /// For a gear or a pulley.
    pub fn frames(&self) -> Result<[JointFrame; 2]> {
        match self.joint.coupling {
            None => Ok(self.joint.ends.map(|end| end.local_frame(&self.world.state.stores.bodies))),
            Some(_) => Err(Error::WrongJoint { kind: self.kind(), lacks: "frames" }),
        }
    }

    /// How far a cone-twist joint may twist, from the lowest angle to the highest (rad). They are infinite with no limit.
    ///
    /// # Errors
    /// For any other kind.
    pub fn twist_limits(&self) -> Result<(f32, f32)> {
        self.require(&[JointKind::ConeTwist], "twist limits").map(|()| self.limits_of(TWIST))
    }

    /// The swings of a cone-twist joint, which are equal unless it has been made oval. The direction is its first frame's Y.
    ///
    /// # Errors
    /// For any other kind.
    pub fn oval_cone(&self) -> Result<OvalCone> {
        self.require(&[JointKind::ConeTwist], "cone")?;
        let direction = self.joint.ends[0].pose(&self.world.state.stores.bodies).rotation.rotate(Vec3::Y);
        let [swing_across, swing_along] = [SWING, SWING + 1].map(|slot| self.joint.axes[slot].high);
        Ok(OvalCone { direction, swing_along, swing_across })
    }

    /// The first and the second joint of a gear or a pulley.
    ///
    /// # Errors
    /// For any other kind.
    pub fn coupled_joints(&self) -> Result<[JointId; 2]> {
        let coupling =
            self.joint.coupling.as_ref().ok_or(Error::WrongJoint { kind: self.kind(), lacks: "joints" })?;
        Ok(coupling.joints.map(|joint| self.world.state.stores.joints.id(joint)))
    }

    /// The gears and the pulleys that act on it.
    pub fn couplings(&self) -> impl Iterator<Item = JointRef<'a>> + use<'a> {
        let world = self.world;
        self.joint.couplings().iter().map(move |&index| JointRef::new(world, index))
    }

    /// The ratio of a gear or a pulley.
    ///
    /// # Errors
    /// For any other kind.
    pub fn ratio(&self) -> Result<f32> {
        Ok(self.joint.coupling.as_ref().ok_or(Error::WrongJoint { kind: self.kind(), lacks: "ratio" })?.ratio)
    }

    /// The length of a pulley's rope (m).
    ///
    /// # Errors
    /// For any other kind.
    pub fn rope_length(&self) -> Result<f32> {
        self.require(&[JointKind::Pulley], "rope")?;
        Ok(self.joint.coupling.as_ref().map_or(0.0, |coupling| coupling.constant as f32))
    }
}

impl JointMut<'_> {
    /// Moves its frames on its bodies. The joint then draws the two together within a few steps, as a grip does that snaps.
    /// Its limits and drives apply to the new frames, and a distance joint keeps its length.
    ///
    /// # Errors
    /// For a gear or a pulley, if an anchor is over [`MAX_SIZE`](crate::MAX_SIZE) from its body, or if a rotation is zero or not finite.
    pub fn set_frames(&mut self, on_a: JointFrame, on_b: JointFrame) -> Result<()> {
        if self.get().frames()? == [on_a, on_b] {
            return Ok(());
        }
        let Stores { bodies, joints, .. } = &mut self.world.state.stores;
        let joint = &mut joints.all[self.index];
        joint.ends = [
            JointEnd::at(joint.ends[0].body, on_a, bodies)?,
            JointEnd::at(joint.ends[1].body, on_b, bodies)?,
        ];
        joint.restart(bodies);
        for index in joint.couplings().to_vec() {
            if joints.all[index].kind == JointKind::Gear {
                joints.engage(index, bodies);
            }
        }
        self.world.change_joint(self.index, |_| ());
        Ok(())
    }

    /// Lets a cone-twist joint twist from `low` to `high` (rad), as a wrist turns further one way than the other.
    ///
    /// # Errors
    /// For any other kind, if `low` is above `high`, or if an angle is beyond ±π.
    pub fn set_twist_limits(&mut self, low: f32, high: f32) -> Result<()> {
        let old = self.get().twist_limits()?;
        let [low, high] =
            [within("the low limit", low, -PI..=PI)?, within("the high limit", high, -PI..=PI)?];
        if check::limits(low, high)? != old {
            self.world.change_joint(self.index, |joint| joint.axes[TWIST] = AxisSettings::within(low, high));
        }
        Ok(())
    }

    /// Makes the cone of a cone-twist joint an ellipse, as a hip swings further forward than sideways. It turns both frames
    /// about the axis, to put their Y along the direction. A swing that is not 0 is raised to a fiftieth of the other.
    ///
    /// # Errors
    /// For any other kind, if a swing is negative, or if the direction is zero, not finite or along the axis.
    pub fn set_oval_cone(&mut self, cone: OvalCone) -> Result<()> {
        self.get().oval_cone()?;
        let [across, along] = [cone.swing_across, cone.swing_along]
            .map(|swing| check::non_negative("the swing in radians", swing));
        let (across, along) = (across?.fmin(PI), along?.fmin(PI));
        let frame = self.joint().ends[0].pose(&self.world.state.stores.bodies).rotation;
        let direction = frame.conjugate().rotate(unit_vector(cone.direction)?);
        if direction.x.abs() > 0.9999 {
            return Err(Error::InvalidAxis);
        }
        let turn = rotation_by(Vec3::X * libm::atan2f(direction.z, direction.y));
        self.world.change_joint(self.index, |joint| {
            for (slot, swing) in [(SWING, across), (SWING + 1, along)] {
                let swing = if swing > 0.0 { swing.fmax(MIN_OVAL_RATIO * across.fmax(along)) } else { 0.0 };
                joint.axes[slot] = AxisSettings::within(-swing, swing);
            }
            joint
                .ends
                .iter_mut()
                .for_each(|end| end.frame.rotation = end.frame.rotation.compose(turn).normalized());
            joint
                .orientation_drive
                .iter_mut()
                .for_each(|drive| drive.target = turn.conjugate().compose(drive.target).compose(turn));
        });
        Ok(())
    }

    /// Changes the ratio of a gear or a pulley, from where its joints are now. A pulley's rope is then taut.
    ///
    /// # Errors
    /// For any other kind, and for a ratio that it could not be made with.
    pub fn set_ratio(&mut self, ratio: f32) -> Result<()> {
        if self.get().ratio()? != check::ratio(self.get().kind(), ratio)? {
            self.world
                .change_joint(self.index, |joint| joint.coupling.iter_mut().for_each(|it| it.ratio = ratio));
            self.world.state.stores.joints.engage(self.index, &self.world.state.stores.bodies);
        }
        Ok(())
    }

    /// Pays out a pulley's rope, or hauls it in, to a `length` (m).
    ///
    /// # Errors
    /// For any other kind, or if the length is beyond [`MAX_JOINT_POSITION`].
    pub fn set_rope_length(&mut self, length: f32) -> Result<()> {
        let has_slider = |ids: [JointId; 2]| {
            ids.iter().any(|id| self.world.state.stores.joints.all[id.index].kind == JointKind::Slider)
        };
        let old = self.get().rope_length()?;
        // The position of a slider may be negative.
        let min = if has_slider(self.get().coupled_joints()?) { -MAX_JOINT_POSITION } else { 0.0 };
        if within("the length", length, min..=MAX_JOINT_POSITION)? != old {
            self.world.change_joint(self.index, |joint| {
                joint.coupling.iter_mut().for_each(|it| it.constant = length.into())
            });
        }
        Ok(())
    }
}
