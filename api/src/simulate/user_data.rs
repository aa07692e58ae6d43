//! What is stored in the user data of bodies and joints, so that steps, hits and events need no look-up.

use crate::handle::{Entity, Joint};
use crate::scene::BodyPoseId;

/// A body's user data has its entity in the high half, and its pose id in the low half.
pub(super) fn body_user_data(entity: Entity, pose: Option<BodyPoseId>) -> u64 {
    ((entity.0 as u64) << 32) | pose.map_or(0, |pose| u64::from(pose.index()))
}

pub(crate) fn entity_of(user_data: u64) -> Entity {
    Entity((user_data >> 32) as i32)
}

pub(super) fn body_pose_of(user_data: u64) -> BodyPoseId {
    BodyPoseId::new(user_data as u32)
}

/// A joint's user data is its handle.
pub(super) fn joint_user_data(joint: Joint) -> u64 {
    joint.0 as u64
}

pub(crate) fn joint_of(user_data: u64) -> Joint {
    Joint(user_data as i32)
}
