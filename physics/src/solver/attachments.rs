//! Kinematic bodies that are attached to a parent body, and the prediction of where a step will take them.
//!
//! The solver needs a child's velocity before it has found the parent's. So a child moves to a predicted pose, as any
//! kinematic body moves to a target, and is corrected once the parent's true pose is known.

use glam::{Quat, Vec3};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::base::arena::IndexSet;
use crate::base::error::Result;
use crate::base::math::{Pose, rotation_vector};
use crate::base::portable::Rotation;
use crate::base::stored::{in_range, is_pose};
use crate::bodies::{Bodies, Body};

/// No body is both a parent and a child.
#[derive(Clone, Debug, Default)]
pub(crate) struct Attachments {
    /// By the index of the child.
    by_child: FxHashMap<u32, Attachment>,
    by_parent: FxHashMap<u32, Parent>,
    parents: IndexSet,
    /// The parents of the children that have a target.
    retargeted: IndexSet,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Attachment {
    pub parent: u32,
    /// The pose of the child's origin in the parent's [frame](frame_of).
    pub local: Pose,
    /// What that should be at the end of the next step.
    pub target: Option<Pose>,
    /// Its position in [`Parent::children`].
    list_position: usize,
}

#[derive(Clone, Debug, Default)]
struct Parent {
    children: Vec<u32>,
    /// Where a dynamic parent's velocities alone would take it in this step.
    unaccelerated: Option<Pose>,
    /// The translation (m) and the rotation (rad) by which it ended each of its last two steps away from that.
    residuals: [[Vec3; 2]; 2],
}

/// What the prediction of one parent goes on from.
#[derive(Serialize, Deserialize)]
pub(crate) struct ParentCache {
    is_retargeted: bool,
    unaccelerated: Option<Pose>,
    residuals: [[Vec3; 2]; 2],
}

/// The frame that a parent's children are fixed in, when its centre of mass is at `pose`. A character's heading jumps
/// between steps, so it is left out.
pub(crate) fn frame_of(parent: &Body, pose: &Pose) -> Pose {
    let rotation = if parent.character.is_some() { Quat::IDENTITY } else { pose.rotation };
    Pose { position: pose.point(-parent.local_center()), rotation }
}

/// The pose of the centre of mass of a child whose origin is at `local` in `frame`.
pub(crate) fn pose_in(frame: &Pose, local: &Pose, child: &Body) -> Pose {
    let origin = frame.then(local);
    child.pose_from_origin(origin.position, origin.rotation.normalized())
}

impl Attachments {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.by_child.is_empty()
    }

    #[inline]
    pub fn get(&self, child: u32) -> Option<&Attachment> {
        self.by_child.get(&child)
    }

    #[inline]
    pub fn children(&self, parent: u32) -> &[u32] {
        self.by_parent.get(&parent).map_or(&[], |parent| &parent.children)
    }

    pub fn insert(&mut self, child: u32, parent: u32, local: Pose) {
        let children = &mut self.by_parent.entry(parent).or_default().children;
        self.by_child
            .insert(child, Attachment { parent, local, target: None, list_position: children.len() });
        children.push(child);
        self.parents.insert(parent);
    }

    /// Each child with its attachment, parent by parent.
    pub fn iter(&self) -> impl Iterator<Item = (u32, &Attachment)> {
        self.parents
            .iter()
            .flat_map(|parent| self.children(parent))
            .map(|&child| (child, &self.by_child[&child]))
    }

    /// In ascending order of the parents.
    pub fn caches(&self) -> Vec<ParentCache> {
        let cache = |index: u32| {
            let Parent { unaccelerated, residuals, .. } = self.by_parent[&index];
            ParentCache { is_retargeted: self.retargeted.contains(index), unaccelerated, residuals }
        };
        self.parents.iter().map(cache).collect()
    }

    pub fn restore_caches(&mut self, caches: Vec<ParentCache>) -> Result<()> {
        for (index, ParentCache { is_retargeted, unaccelerated, residuals }) in
            self.parents.iter().zip(caches)
        {
            let is_finite = residuals.as_flattened().iter().all(|residual| residual.is_finite());
            in_range(is_finite && unaccelerated.as_ref().is_none_or(is_pose), "the prediction of a parent")?;
            self.by_parent
                .entry(index)
                .and_modify(|it| (it.unaccelerated, it.residuals) = (unaccelerated, residuals));
            if is_retargeted {
                self.retargeted.insert(index);
            }
        }
        Ok(())
    }

    /// Returns the parent that it had.
    pub fn remove(&mut self, child: u32) -> Option<u32> {
        let Attachment { parent, list_position, .. } = self.by_child.remove(&child)?;
        let children = &mut self.by_parent.get_mut(&parent)?.children;
        children.swap_remove(list_position);
        if let Some(moved) = children.get(list_position) {
            self.by_child.get_mut(moved)?.list_position = list_position;
        } else if children.is_empty() {
            self.by_parent.remove(&parent);
            self.parents.remove(parent);
            self.retargeted.remove(parent);
        }
        Some(parent)
    }

    /// Puts a child at `local` at once, and drops its target.
    pub fn set_local(&mut self, child: u32, local: Pose) {
        if let Some(attachment) = self.by_child.get_mut(&child) {
            attachment.local = local;
            attachment.target = None;
        }
    }

    pub fn set_target(&mut self, child: u32, target: Pose) {
        if let Some(attachment) = self.by_child.get_mut(&child) {
            attachment.target = Some(target);
            self.retargeted.insert(attachment.parent);
        }
    }

    /// Lists the parents whose children may move in this step.
    pub fn list_active(&self, bodies: &Bodies, active: &mut Vec<u32>) {
        active.clear();
        active.extend(bodies.awake.iter().filter(|&index| self.parents.contains(index)));
        active.extend(self.retargeted.iter().filter(|&index| !bodies.awake.contains(index)));
    }

    /// Whether a body is a child that moves only because its parent is coming to rest.
    pub fn is_settling(&self, child: u32, bodies: &Bodies) -> bool {
        self.get(child).is_some_and(|it| it.target.is_none() && bodies.all[it.parent].rest_time > 0.0)
    }

    /// Where a dynamic parent's centre of mass is expected at the end of the step.
    pub fn extrapolate(&mut self, index: u32, body: &Body, dt: f32) -> Pose {
        let unaccelerated = body.pose.advanced(body.velocity * dt, body.angular_velocity * dt);
        let Some(parent) = self.by_parent.get_mut(&index) else { return unaccelerated };
        parent.unaccelerated = Some(unaccelerated);
        // A steady acceleration is in both residuals. An impact is in one only, and must not be repeated.
        let [last, before] = parent.residuals;
        unaccelerated.advanced(minmod(last[0], before[0]), minmod(last[1], before[1]))
    }

    /// At the end of a step: makes the targets the local poses, and measures the residuals of the `active` parents.
    pub fn finish(&mut self, active: &[u32], bodies: &Bodies) {
        for index in active {
            let Some(parent) = self.by_parent.get_mut(index) else { continue };
            if self.retargeted.remove(*index) {
                for child in &parent.children {
                    let Some(attachment) = self.by_child.get_mut(child) else { continue };
                    attachment.local = attachment.target.take().unwrap_or(attachment.local);
                }
            }
            let Some(expected) = parent.unaccelerated.take() else { continue };
            let pose = bodies.all[*index].pose;
            let translation = (pose.position - expected.position).as_vec3();
            let rotation = match pose.rotation == expected.rotation {
                true => Vec3::ZERO,
                false => rotation_vector(pose.rotation.compose(expected.rotation.conjugate())),
            };
            parent.residuals = [[translation, rotation], parent.residuals[0]];
        }
    }
}

/// On each axis, the value that is nearer to zero, or zero if their signs differ.
fn minmod(a: Vec3, b: Vec3) -> Vec3 {
    a.min(b).max(Vec3::ZERO) + a.max(b).min(Vec3::ZERO)
}
