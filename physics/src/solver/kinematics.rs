//! Kinematic bodies, which move by their velocity or to a target pose, and are not affected by constraints.

use glam::Vec3;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::attachments::{Attachments, frame_of, pose_in};
use super::{OutOfRangeBodies, sleep};
use crate::base::limits::{MAX_ANGULAR_SPEED, MAX_COORDINATE, MAX_SPEED};
use crate::base::math::{Pose, rotation_vector};
use crate::base::portable::Rotation;
use crate::bodies::{Bodies, Body};
use crate::ccd::FastBodies;
use crate::stores::Stores;

#[derive(Clone, Debug, Default)]
pub(crate) struct Kinematics {
    /// By body index.
    pub targets: FxHashMap<u32, KinematicTarget>,
    /// The kinematic bodies that move in this step. After the solve, also what attachments have woken by moving it.
    moving: Vec<u32>,
    pub attachments: Attachments,
    /// Working memory for the parents whose children may move.
    parents: Vec<u32>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum KinematicTarget {
    /// The pose that the centre of mass should have at the end of the next step.
    To(Pose),
    /// It reached its target in the last step, and stops unless it is given another.
    Arrived,
}

impl KinematicTarget {
    fn set_velocities(&self, body: &mut Body, dt: f32) {
        let Self::To(target) = self else { return body.set_velocities(Vec3::ZERO, Vec3::ZERO) };
        let shift = (target.position - body.pose.position).as_vec3();
        let same_rotation = target.rotation == body.pose.rotation;
        let turn = if same_rotation {
            Vec3::ZERO
        } else {
            rotation_vector(target.rotation.compose(body.pose.rotation.conjugate()))
        };
        body.set_velocities(
            (shift / dt).clamp_length_max(MAX_SPEED),
            (turn / dt).clamp_length_max(MAX_ANGULAR_SPEED),
        );
    }
}

impl Kinematics {
    pub fn send(&mut self, body: u32, pose: Pose) {
        self.targets.insert(body, KinematicTarget::To(pose));
    }

    /// Removes a body's target. Returns whether it had arrived, in which case its velocities came only from the
    /// target.
    pub fn cancel(&mut self, body: u32) -> bool {
        matches!(self.targets.remove(&body), Some(KinematicTarget::Arrived))
    }

    /// Adjusts a target so that the body's origin ends at the same place, when its centre of mass moves by `change`
    /// in body space.
    pub fn recentre(&mut self, body: u32, change: Vec3) {
        if let Some(KinematicTarget::To(target)) = self.targets.get_mut(&body) {
            target.position = target.point(change);
        }
    }

    pub fn moving(&self) -> &[u32] {
        &self.moving
    }

    /// Lists a body that moved in this step, and is in none of its islands. It must follow the solve.
    pub fn list_moved(&mut self, body: u32) {
        self.moving.push(body);
    }

    /// Has a body stop in the next step, unless it is given a target.
    pub fn mark_arrived(&mut self, body: u32) {
        self.targets.insert(body, KinematicTarget::Arrived);
    }

    /// Gives attached bodies their predicted poses as targets. Until the characters have moved, they are expected to
    /// keep their velocities.
    fn send_children(&mut self, stores: &mut Stores, dt: f32, characters_have_moved: bool) {
        if self.attachments.is_empty() {
            return;
        }
        self.attachments.list_active(&stores.bodies, &mut self.parents);
        for &index in &self.parents {
            let parent = &stores.bodies.all[index];
            let pose = match self.targets.get(&index) {
                _ if !stores.bodies.awake.contains(index) => parent.pose,
                _ if parent.is_dynamic() => self.attachments.extrapolate(index, parent, dt),
                Some(&KinematicTarget::To(target)) => target,
                Some(KinematicTarget::Arrived) if parent.character.is_none() || characters_have_moved => {
                    parent.pose
                }
                _ => parent.pose.advanced(parent.velocity * dt, parent.angular_velocity * dt),
            };
            let frame = frame_of(parent, &pose);
            for &child in self.attachments.children(index) {
                let body = &stores.bodies.all[child];
                let Some(attachment) = self.attachments.get(child).filter(|_| body.enabled) else { continue };
                let target = pose_in(&frame, &attachment.target.unwrap_or(attachment.local), body);
                if target != body.pose || stores.bodies.awake.contains(child) {
                    self.targets.insert(child, KinematicTarget::To(target));
                    sleep::wake_one(stores, child);
                    stores.broad_phase.mark_dirty(child);
                }
            }
        }
    }

    /// Sets the velocities with which bodies other than characters will move, so that characters can predict their
    /// motion.
    pub fn set_velocities(&mut self, stores: &mut Stores, dt: f32) {
        self.send_children(stores, dt, false);
        let bodies = &mut stores.bodies;
        for (&index, target) in &self.targets {
            if bodies.all[index].character.is_none() {
                target.set_velocities(&mut bodies.all[index], dt);
            }
        }
    }

    /// Sets the velocities that reach the targets. A body that moves wakes what it touches, and any other is put to
    /// sleep.
    pub fn start(&mut self, stores: &mut Stores, dt: f32) {
        self.send_children(stores, dt, true);
        self.moving.clear();
        if stores.bodies.kinematic.len() > 0 {
            self.moving
                .extend(stores.bodies.awake.iter().filter(|&index| stores.bodies.kinematic.contains(index)));
        }
        self.moving.retain(|&index| {
            let body = &mut stores.bodies.all[index];
            self.targets.get(&index).into_iter().for_each(|target| target.set_velocities(body, dt));
            let moves = (body.velocity, body.angular_velocity) != Default::default();
            if moves && self.attachments.is_settling(index, &stores.bodies) {
                wake_linked(stores, index);
            } else if moves {
                sleep::wake_with_dependents(stores, index);
            } else {
                self.targets.remove(&index);
                sleep::sleep_one(stores, index);
                // Its contacts were last updated before its final move.
                stores.contacts.invalidate(index);
            }
            moves
        });
    }

    /// Moves the bodies. It runs after the solver, which uses their poses from the start of the step.
    pub fn finish(
        &mut self,
        bodies: &mut Bodies,
        fast: &FastBodies,
        out_of_range: &OutOfRangeBodies,
        dt: f32,
    ) {
        for &index in &self.moving {
            let body = &mut bodies.all[index];
            let pose = match self
                .targets
                .get_mut(&index)
                .map(|target| std::mem::replace(target, KinematicTarget::Arrived))
            {
                Some(KinematicTarget::To(target)) => target,
                _ => body.pose.advanced(body.velocity * dt, body.angular_velocity * dt),
            };
            if pose.position.abs().max_element() <= MAX_COORDINATE {
                body.last_displacement = (pose.position - body.pose.position).as_vec3();
                body.pose = pose;
                fast.add_if_fast(index, body, body.last_displacement, dt);
            } else {
                body.set_velocities(Vec3::ZERO, Vec3::ZERO);
                if body.character.is_none() {
                    out_of_range.push(index);
                }
            }
        }
    }
}

/// Wakes what touches a body or is joined to it, and lets that go on coming to rest. Otherwise a body that touched both
/// a child and its parent would keep all three awake.
fn wake_linked(stores: &mut Stores, index: u32) {
    let linked =
        stores.contacts.linked(index).chain(stores.joints.linked(index)).chain(stores.graph.wheels.on(index));
    let asleep: SmallVec<[u32; 16]> = linked.filter(|&other| !stores.bodies.awake.contains(other)).collect();
    for other in asleep {
        sleep::wake_island(stores, other);
    }
}
