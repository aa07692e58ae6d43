//! Manifold generation: from the shapes and their relative pose to normals and points.

mod collider;
mod predicted;

pub(crate) use collider::{Collider, PairCollider};
pub(crate) use predicted::PredictedPair;

use super::{ContactUpdate, Manifold};
use crate::base::math::Pose;
use crate::base::portable::MinMax;
use crate::base::tuning::ROLLING_LEAD;
use crate::ccd::Sweep;

/// Fills `update` with the pair's manifolds, including speculative ones. `pose` is B's in A's space, and `sweep`
/// is set for a fast pair.
#[inline]
pub(super) fn manifolds(update: &mut ContactUpdate, pose: &Pose, sweep: Option<&Sweep>, had_manifolds: bool) {
    update.manifolds.clear();
    // A body that rotates while it touches can bring down corners that are still far away.
    let angular_motion = sweep.filter(|_| had_manifolds).map_or(0.0, |sweep| sweep.angular_motion);
    let max_separation = update.gap + angular_motion.fmin(update.bodies[1].bounding_radius);
    // A touching pair that rotates fast but hardly travels is rocking, and cannot pass through anything by mid-step.
    let is_rocking =
        |sweep: &Sweep| sweep.translation_bound() < update.inner_radius.fmin(4.0 * angular_motion);
    if update.curved && sweep.is_none_or(is_rocking) {
        at_mid_step(update, max_separation);
    } else {
        at_start(update, pose, max_separation, 0.5 * angular_motion);
    }
    update.curved = update.collider.was_curved();
    if update.curved {
        update.manifolds.iter_mut().for_each(Manifold::start_rolling);
    }
}

#[inline]
fn at_start(update: &mut ContactUpdate, pose: &Pose, max_separation: f32, travel: f32) {
    for patch in update.collider.patches_in_motion(pose, max_separation, travel) {
        let manifold = update.manifolds.push_mut(Manifold::at_poses(patch, pose, update.bodies));
        if manifold.min_separation() > update.gap {
            update.manifolds.pop();
        }
    }
    update.separation = update.collider.separation();
}

/// For a rolling contact. Generated at the start of the step it would always lag, which feeds a rocking motion.
#[inline]
fn at_mid_step(update: &mut ContactUpdate, max_separation: f32) {
    update.lead_time = ROLLING_LEAD * update.dt;
    let predicted = PredictedPair::new(update.bodies, update.lead_time);
    let patches = update.collider.patches(&predicted.relative_pose(), max_separation);
    let near = patches.iter().filter(|patch| patch.points.iter().any(|point| point.separation <= update.gap));
    update.manifolds.extend(near.map(|patch| predicted.manifold(patch)));
}
