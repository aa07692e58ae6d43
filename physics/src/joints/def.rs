//! The description of a joint that is to be added.

use glam::{DVec3, Quat, Vec3};

use super::{AxisSettings, Joint, JointEnd, JointFrame, JointKind, TWIST, check};
use crate::base::error::{Error, Result};
use crate::base::portable::Rotation;

use crate::base::math::Pose;
use crate::base::validate::{unit_vector, world_point};
use crate::bodies::{Bodies, Body, BodyId};

/// A joint to add with [`World::add_joint`](crate::World::add_joint).
///
/// Anchors (m) and axes are in world space, at the poses that the bodies have then. The first body may
/// be `None`, for the world. Limits, motors and the rest are set through [`JointMut`](crate::JointMut).
///
/// ```
/// use b3d_physics::{BodyDef, JointDef, Motor, Shape, Vec3, World};
///
/// let mut world = World::new();
/// let door = world.add_body(BodyDef::dynamic(Shape::cuboid([1.0, 2.0, 0.05])?, 20.0))?;
/// let hinge = world.add_joint(JointDef::hinge(None, door, [-0.5, 0.0, 0.0], Vec3::Y))?;
/// world.joint_mut(hinge)?.set_limits(0.0, 1.5)?;
/// world.joint_mut(hinge)?.set_motor(Motor::new(2.0, 50.0))?;
///
/// for _ in 0..120 {
///     world.step(1.0 / 60.0)?;
/// }
/// assert!((world.joint(hinge)?.position()? - 1.5).abs() < 0.01);
/// # Ok::<(), b3d_physics::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct JointDef {
    kind: JointKind,
    a: Option<BodyId>,
    b: BodyId,
    /// On A and on B, or `None` to derive them from the bodies.
    anchors: Option<[DVec3; 2]>,
    axis: Option<Vec3>,
    /// In place of the anchors and the axis.
    frames: Option<[JointFrame; 2]>,
    /// The swing and the twist (rad).
    cone: (f32, f32),
    user_data: u64,
}

impl JointDef {
    fn new(kind: JointKind, a: Option<BodyId>, b: BodyId, anchor: Option<DVec3>) -> Self {
        Self {
            kind,
            a,
            b,
            anchors: anchor.map(|anchor| [anchor; 2]),
            axis: None,
            frames: None,
            cone: (0.0, 0.0),
            user_data: 0,
        }
    }

    /// A ball and socket: the bodies share a point, and turn freely about it.
    #[doc(alias = "ball", alias = "spherical")]
    pub fn pin(a: impl Into<Option<BodyId>>, b: BodyId, anchor: impl Into<DVec3>) -> Self {
        Self::new(JointKind::Pin, a.into(), b, Some(anchor.into()))
    }

    /// A door or a wheel. Its position starts at 0, and rises as `b` turns about the axis.
    #[doc(alias = "revolute")]
    pub fn hinge(
        a: impl Into<Option<BodyId>>,
        b: BodyId,
        anchor: impl Into<DVec3>,
        axis: impl Into<Vec3>,
    ) -> Self {
        Self { axis: Some(axis.into()), ..Self::new(JointKind::Hinge, a.into(), b, Some(anchor.into())) }
    }

    /// A drawer or a piston. Its position starts at 0, and rises as `b` moves along the axis. Its anchor is `b`'s centre of mass.
    #[doc(alias = "prismatic")]
    pub fn slider(a: impl Into<Option<BodyId>>, b: BodyId, axis: impl Into<Vec3>) -> Self {
        Self { axis: Some(axis.into()), ..Self::new(JointKind::Slider, a.into(), b, None) }
    }

    /// A shoulder. The axis may lean by `swing` in any direction, and `b` may turn about it by `twist`
    /// either way (rad). π or more is no limit.
    pub fn cone_twist(
        a: impl Into<Option<BodyId>>,
        b: BodyId,
        anchor: impl Into<DVec3>,
        axis: impl Into<Vec3>,
        swing: f32,
        twist: f32,
    ) -> Self {
        Self { kind: JointKind::ConeTwist, cone: (swing, twist), ..Self::hinge(a, b, anchor, axis) }
    }

    /// Fixes the bodies' relative pose. Its anchor is where they are nearest, or `b`'s centre of mass if `a` is the
    /// world.
    #[doc(alias = "fixed")]
    pub fn weld(a: impl Into<Option<BodyId>>, b: BodyId) -> Self {
        Self::new(JointKind::Weld, a.into(), b, None)
    }

    /// A rod between two points. With limits it is a rope, and it may have a spring. Its position is its length.
    #[doc(alias = "rope")]
    pub fn distance(
        a: impl Into<Option<BodyId>>,
        b: BodyId,
        anchor_a: impl Into<DVec3>,
        anchor_b: impl Into<DVec3>,
    ) -> Self {
        Self {
            anchors: Some([anchor_a.into(), anchor_b.into()]),
            ..Self::new(JointKind::Distance, a.into(), b, None)
        }
    }

    /// Starts as a weld, and each [`JointAxis`](crate::JointAxis) of `a` can be given limits and a drive.
    #[doc(alias = "6dof")]
    pub fn six_dof(a: impl Into<Option<BodyId>>, b: BodyId, anchor: impl Into<DVec3>) -> Self {
        Self::new(JointKind::SixDof, a.into(), b, Some(anchor.into()))
    }

    /// Attaches it by a frame in each body's own space, in place of the anchors and the axis that it was given. The bodies may
    /// then be in any pose, as for a rig that is loaded in the middle of a stride.
    pub fn frames(mut self, on_a: JointFrame, on_b: JointFrame) -> Self {
        self.frames = Some([on_a, on_b]);
        self
    }

    /// A number of the caller's own; 0 by default.
    pub fn user_data(mut self, data: u64) -> Self {
        self.user_data = data;
        self
    }

    pub(crate) fn has_frames(&self) -> bool {
        self.frames.is_some()
    }

    /// `weld_anchor` finds the anchor of a weld.
    pub(crate) fn build(
        self,
        bodies: &Bodies,
        weld_anchor: impl FnOnce(&Body, &Body) -> DVec3,
    ) -> Result<Joint> {
        let indices = [self.a.map(|a| bodies.find(a)).transpose()?, Some(bodies.find(self.b)?)];
        if indices[0] == indices[1] {
            return Err(Error::SameBody);
        }
        let a = indices[0].map(|a| &bodies.all[a]);
        let b = &bodies.all[self.b.index];
        let anchors = match (self.anchors, a) {
            (Some([on_a, on_b]), _) => [world_point("the anchor", on_a)?, world_point("the anchor", on_b)?],
            (None, Some(a)) if self.kind == JointKind::Weld => [weld_anchor(a, b); 2],
            (None, _) => [b.pose.position; 2],
        };
        let rotation = match self.axis {
            Some(axis) => Quat::from_mat3(&axes_around(unit_vector(axis)?)).normalized(),
            None => a.map_or(Quat::IDENTITY, |a| a.pose.rotation),
        };
        let end = |side: usize| {
            let body = indices[side];
            let frame = Pose { position: anchors[side], rotation };
            let frame = body.map_or(frame, |body| frame.relative_to(&bodies.all[body].pose));
            JointEnd::new(body, frame)
        };
        let ends = match self.frames {
            Some([on_a, on_b]) => {
                [JointEnd::at(indices[0], on_a, bodies)?, JointEnd::at(indices[1], on_b, bodies)?]
            }
            None => [end(0)?, end(1)?],
        };
        let anchors = if self.frames.is_some() { ends.map(|end| end.pose(bodies).position) } else { anchors };
        let mut joint = Joint::new(self.kind, ends, self.axes()?);
        joint.length = (self.kind == JointKind::Distance).then(|| anchors[0].distance(anchors[1]) as f32);
        joint.user_data = self.user_data;
        Ok(joint)
    }

    fn axes(&self) -> Result<[AxisSettings; 6]> {
        let mut axes = [AxisSettings::LOCKED; 6];
        match self.kind {
            JointKind::Pin => axes[3..].fill(AxisSettings::FREE),
            JointKind::Hinge => axes[TWIST] = AxisSettings::FREE,
            JointKind::Slider => axes[0] = AxisSettings::FREE,
            JointKind::ConeTwist => axes[TWIST..].copy_from_slice(&check::cone(self.cone.0, self.cone.1)?),
            JointKind::Distance => axes.fill(AxisSettings::FREE),
            JointKind::Weld | JointKind::SixDof | JointKind::Gear | JointKind::Pulley => (),
        }
        Ok(axes)
    }
}

/// An orthonormal basis whose first axis is the unit vector `axis`.
fn axes_around(axis: Vec3) -> glam::Mat3 {
    let second = axis.any_orthonormal_vector();
    glam::Mat3::from_cols(axis, second, axis.cross(second))
}
