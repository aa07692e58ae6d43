//! Where a joint is attached to each of its bodies.

use b3d_physics::JointFrame;
use glam::{Quat, Vec3};

use super::access::{read, write};
use crate::check;
use crate::error::Blame;
use crate::handle::Joint;

/// Attaches a joint by an anchor and an orientation in each body's own space, whatever their poses are now.
///
/// The joint holds the two frames together, but for the motion that it allows, and draws them together within a few steps. So a
/// grip snaps, and a rig can be loaded in any pose. The axis of a hinge, a slider or a cone is the frames' X, and every position is
/// 0 where they coincide. A distance joint keeps its length.
///
/// An anchor is in metres from the body's origin, which the entity's scale does not multiply. For
/// [`Body::WORLD`](crate::Body::WORLD), the frame is in the world. It fails for a gear or a pulley.
///
/// ```
/// use b3d_api::*;
///
/// b3d_init_physics();
/// let sword = b3d_create_physics_body(b3d_create_pivot(), BODY_BOX, 2.0, 0.05, 1.0, 0.02);
/// let grip = b3d_create_weld_joint(Body::WORLD, sword);
/// b3d_set_joint_frames(grip, [0.3, 0.0, 0.0], Quat::IDENTITY, [0.0, -0.4, 0.0], Quat::IDENTITY);
/// for _ in 0..60 {
///     b3d_step_physics();
/// }
/// assert!(b3d_get_physics_body_position(sword).abs_diff_eq(Vec3::new(0.3, 0.4, 0.0), 0.002));
/// ```
#[doc(alias = "b3dSetJointFrames")]
#[track_caller]
pub fn b3d_set_joint_frames(
    joint: Joint,
    anchor_a: impl Into<Vec3>,
    orientation_a: impl Into<Quat>,
    anchor_b: impl Into<Vec3>,
    orientation_b: impl Into<Quat>,
) {
    let (anchor_a, anchor_b) = (anchor_a.into(), anchor_b.into());
    let (orientation_a, orientation_b) = (orientation_a.into(), orientation_b.into());
    write("b3d_set_joint_frames", joint, |joint| {
        joint.get().frames().blame("joint")?;
        let on_a = JointFrame::new(
            check::point("anchor_a", anchor_a)?,
            check::orientation("orientation_a", orientation_a)?,
        );
        let on_b = JointFrame::new(
            check::point("anchor_b", anchor_b)?,
            check::orientation("orientation_b", orientation_b)?,
        );
        let is_a_further = joint.get().bodies().0.is_some() && anchor_a.length() > anchor_b.length();
        joint.set_frames(on_a, on_b).blame(if is_a_further { "anchor_a" } else { "anchor_b" })
    })
}

/// A joint's anchor and orientation on its first body, and those on its second, each in that body's own space.
#[doc(alias = "b3dGetJointFrames")]
#[track_caller]
pub fn b3d_get_joint_frames(joint: Joint) -> (Vec3, Quat, Vec3, Quat) {
    read("b3d_get_joint_frames", joint, |joint| {
        let [a, b] = joint.frames().blame("joint")?;
        Ok((a.position.as_vec3(), a.rotation, b.position.as_vec3(), b.rotation))
    })
}
