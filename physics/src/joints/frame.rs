//! Where a joint is attached to a body, and the shape of an oval cone, as the program sees them.

use glam::{DVec3, Quat, Vec3};

use super::JointEnd;
use crate::base::error::Result;
use crate::base::limits::MAX_SIZE;
use crate::base::math::Pose;
use crate::base::validate::{unit_rotation, within, world_point};
use crate::bodies::Bodies;

/// Where a joint is attached to one of its bodies, in that body's own space. For the world it is in world space.
///
/// The joint holds its two frames together, but for the motion that it allows. The axis of a hinge, a slider or a cone is the
/// frames' X, and every position is 0 where they coincide.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct JointFrame {
    /// The anchor, from the body's origin (m).
    pub position: DVec3,
    /// It takes the frame's axes to the body's.
    pub rotation: Quat,
}

impl JointFrame {
    /// A frame at an anchor, and turned by a `rotation`.
    pub fn new(position: impl Into<DVec3>, rotation: Quat) -> Self {
        Self { position: position.into(), rotation }
    }
}

/// How far the axis of a cone-twist joint may lean, where that is an ellipse. π or more is no limit.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct OvalCone {
    /// A direction across the axis, in world axes at the present pose of the first body.
    pub direction: Vec3,
    /// The swing towards that direction, and away from it (rad).
    pub swing_along: f32,
    /// The swing at a right angle to it (rad).
    pub swing_across: f32,
}

impl JointEnd {
    /// `frame` is from the body's centre of mass.
    pub(super) fn new(body: Option<u32>, frame: Pose) -> Result<Self> {
        let arm = if body.is_some() { frame.position.length() as f32 } else { 0.0 };
        within("the distance from a body to its anchor", arm, 0.0..=MAX_SIZE).map(|_| Self { body, frame })
    }

    pub fn at(body: Option<u32>, frame: JointFrame, bodies: &Bodies) -> Result<Self> {
        let position = world_point("the anchor", frame.position)? - local_center(body, bodies);
        Self::new(body, Pose { position, rotation: unit_rotation(frame.rotation)? })
    }

    pub fn local_frame(&self, bodies: &Bodies) -> JointFrame {
        JointFrame::new(self.frame.position + local_center(self.body, bodies), self.frame.rotation)
    }
}

fn local_center(body: Option<u32>, bodies: &Bodies) -> DVec3 {
    body.map_or(DVec3::ZERO, |body| bodies.all[body].local_center().as_dvec3())
}
