//! How the functions of this family reach a joint.

use b3d_physics::{JointMut, JointRef};

use crate::engine::call;
use crate::error::Outcome;
use crate::handle::Joint;

#[track_caller]
pub(super) fn read<T: Default>(
    function: &'static str,
    joint: Joint,
    part: impl FnOnce(JointRef<'_>) -> Outcome<T>,
) -> T {
    call(function, |engine| part(engine.simulation.joint(joint)?))
}

#[track_caller]
pub(super) fn write(function: &'static str, joint: Joint, change: impl FnOnce(&mut JointMut<'_>) -> Outcome) {
    call(function, |engine| change(&mut engine.physics().joint_mut(joint)?))
}
