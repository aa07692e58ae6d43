//! Attaching bodies to a parent, and putting them where the parent has gone.

use glam::Vec3;

use super::{BodyMut, BodyRef, State, World};
use crate::base::error::{Error, Result};
use crate::base::kinds::BodyMode;
use crate::base::limits::{MAX_ANGULAR_SPEED, MAX_COORDINATE, MAX_SPEED};
use crate::base::math::{Pose, clamp_length, rotation_vector};
use crate::base::portable::Rotation;
use crate::bodies::BodyId;
use crate::solver::attachments::{frame_of, pose_in};
use crate::solver::sleep;

impl BodyRef<'_> {
    /// The body or character that it is [attached](BodyMut::attach_to) to.
    pub fn parent(&self) -> Option<BodyId> {
        let State { stores, kinematics, .. } = &self.world.state;
        Some(stores.bodies.id(kinematics.attachments.get(self.index)?.parent))
    }
}

impl BodyMut<'_> {
    /// Attaches a static or kinematic body to a body or a character, at the pose that it has now.
    ///
    /// From then on it moves with that parent within each step, and is teleported with it. It pushes and carries what
    /// it touches, and the parent feels none of that. The two do not collide, though a sensor still reports its parent.
    /// A character's heading does not turn it.
    ///
    /// [`Self::set_pose`] and [`Self::move_to`] change where it is on the parent. It is detached when it is given a
    /// velocity or made dynamic, and when the parent is removed. Attachments do not nest: a body that is attached to a
    /// child is attached to that child's parent.
    ///
    /// ```
    /// use b3d_physics::{BodyDef, Shape, World};
    ///
    /// let mut world = World::new();
    /// let shell = world.add_body(BodyDef::dynamic(Shape::sphere(0.1)?, 5.0).velocity([300.0, 0.0, 0.0]))?;
    /// let fuse = world.add_body(BodyDef::kinematic(Shape::sphere(2.0)?).sensor(true))?;
    /// world.body_mut(fuse)?.attach_to(shell)?;
    /// world.step(1.0 / 60.0)?;
    /// assert_eq!(world.body(fuse)?.position(), world.body(shell)?.position());
    /// # Ok::<(), b3d_physics::Error>(())
    /// ```
    ///
    /// # Errors
    /// If it is dynamic, or the parent has been removed, is this body or is attached to it.
    pub fn attach_to(&mut self, parent: BodyId) -> Result<()> {
        let State { stores, kinematics, .. } = &self.world.state;
        let parent = stores.bodies.find(parent)?;
        let parent = kinematics.attachments.get(parent).map_or(parent, |attachment| attachment.parent);
        if parent == self.index {
            return Err(Error::SameBody);
        }
        self.require_mode(&[BodyMode::Static, BodyMode::Kinematic], "be attached")?;
        while let Some(&child) = self.world.state.kinematics.attachments.children(self.index).last() {
            BodyMut { world: self.world, index: child }.attach_at(parent);
        }
        self.attach_at(parent);
        Ok(())
    }

    /// Detaches it from its parent, if it has one. It stops where it is.
    pub fn detach(&mut self) {
        let mode = self.get().mode();
        if self.unlink().is_some() {
            self.stop_as(mode);
        }
    }

    pub(super) fn attach_at(&mut self, parent: u32) {
        let is_static = self.get().mode() == BodyMode::Static;
        self.unlink();
        let State { stores, kinematics, .. } = &mut self.world.state;
        let bodies = &mut stores.bodies;
        let [child, carrier] = [self.index, parent].map(|index| &bodies.all[index]);
        let origin = Pose { position: child.origin(), ..child.pose };
        kinematics.attachments.insert(
            self.index,
            parent,
            origin.relative_to(&frame_of(carrier, &carrier.pose)),
        );
        // A child of infinite mass would push its own parent along for ever.
        if !child.sensor {
            bodies.count_joint(self.index, parent, true);
        }
        bodies.attached_statics.set(self.index, is_static);
        self.stop_as(BodyMode::Kinematic);
    }

    /// Removes its attachment, and returns the parent. It is left kinematic, and the caller must refresh it.
    pub(super) fn unlink(&mut self) -> Option<u32> {
        let State { stores, kinematics, .. } = &mut self.world.state;
        let parent = kinematics.attachments.remove(self.index)?;
        if !stores.bodies.all[self.index].sensor {
            stores.bodies.count_joint(self.index, parent, false);
        }
        stores.bodies.attached_statics.remove(self.index);
        Some(parent)
    }

    /// A pose of its origin in its parent's frame, if it is attached.
    pub(super) fn to_parent_frame(&self, origin: Pose) -> Option<Pose> {
        let State { stores, kinematics, .. } = &self.world.state;
        let parent = &stores.bodies.all[kinematics.attachments.get(self.index)?.parent];
        Some(origin.relative_to(&frame_of(parent, &parent.pose)))
    }

    /// For a body that has been teleported.
    pub(super) fn teleport_children(&mut self) {
        for nth in 0..self.world.state.kinematics.attachments.children(self.index).len() {
            let child = self.world.state.kinematics.attachments.children(self.index)[nth];
            let state = &self.world.state;
            let attachment = state.kinematics.attachments.get(child);
            if let Some(pose) = attachment.and_then(|it| state.attached_pose(child, &it.local)) {
                BodyMut { world: self.world, index: child }.teleport(pose);
            }
        }
    }

    /// For a body that is about to be removed.
    pub(super) fn remove_attachments(&mut self) {
        self.unlink();
        while let Some(&child) = self.world.state.kinematics.attachments.children(self.index).last() {
            BodyMut { world: self.world, index: child }.detach();
        }
    }

    fn stop_as(&mut self, mode: BodyMode) {
        self.world.state.kinematics.cancel(self.index);
        self.edit_and_refresh(|body| {
            body.mode = mode;
            body.set_velocities(Vec3::ZERO, Vec3::ZERO);
        });
    }
}

/// Working memory.
#[derive(Default)]
pub(super) struct AttachmentScratch {
    parents: Vec<u32>,
    /// The children that were corrected, each with the pose that it had.
    corrected: Vec<(u32, Pose)>,
}

impl World {
    /// Corrects the children of the parents that have moved in this step. It must follow every stage that moves them.
    pub(super) fn follow_parents(&mut self, dt: f32) {
        let Self { state, scratch, workers, .. } = self;
        scratch.attachments.parents.clear();
        if state.kinematics.attachments.is_empty() {
            return;
        }
        state.place_children(&mut scratch.attachments, dt);
        // What is pushed may have children of its own.
        let step = state.step_context(dt, workers);
        if scratch.push_out.run(state, &step, &scratch.attachments.corrected) {
            state.place_children(&mut scratch.attachments, dt);
        }
    }

    /// Follows the parents for the last time in a step.
    pub(super) fn finish_attachments(&mut self, dt: f32) {
        self.follow_parents(dt);
        let State { stores, kinematics, .. } = &mut self.state;
        kinematics.attachments.finish(&self.scratch.attachments.parents, &stores.bodies);
    }
}

impl State {
    /// Where a child's centre of mass is when its origin is at `local` on its parent, unless that is out of range.
    fn attached_pose(&self, child: u32, local: &Pose) -> Option<Pose> {
        let attachment = self.kinematics.attachments.get(child)?;
        let bodies = &self.stores.bodies.all;
        let parent = &bodies[attachment.parent];
        let pose = pose_in(&frame_of(parent, &parent.pose), local, &bodies[child]);
        (pose.position.abs().max_element() <= MAX_COORDINATE).then_some(pose)
    }

    fn place_children(&mut self, AttachmentScratch { parents, corrected }: &mut AttachmentScratch, dt: f32) {
        self.kinematics.attachments.list_active(&self.stores.bodies, parents);
        corrected.clear();
        for &parent in &*parents {
            for nth in 0..self.kinematics.attachments.children(parent).len() {
                let child = self.kinematics.attachments.children(parent)[nth];
                if let Some(predicted) = self.place_child(child, dt) {
                    corrected.push((child, predicted));
                }
            }
        }
    }

    /// Returns the pose that it had, if that was another.
    fn place_child(&mut self, child: u32, dt: f32) -> Option<Pose> {
        let attachment = *self.kinematics.attachments.get(child)?;
        let pose = self.attached_pose(child, &attachment.target.unwrap_or(attachment.local))?;
        let predicted = self.stores.bodies.all[child].pose;
        if pose == predicted && !self.stores.bodies.awake.contains(child) {
            return None;
        }

        let bodies = &mut self.stores.bodies.all;
        let parent = &bodies[attachment.parent];
        let mut linear = parent.velocity_at((pose.position - parent.pose.position).as_vec3());
        let mut angular = parent.angular_velocity;
        if attachment.target.is_some() {
            let unmoved = pose_in(&frame_of(parent, &parent.pose), &attachment.local, &bodies[child]);
            linear += (pose.position - unmoved.position).as_vec3() / dt;
            angular += rotation_vector(pose.rotation.compose(unmoved.rotation.conjugate())) / dt;
        }
        let body = &mut bodies[child];
        body.pose = pose;
        if !body.enabled {
            return None;
        }
        body.last_displacement += (pose.position - predicted.position).as_vec3();
        body.set_velocities(clamp_length(linear, MAX_SPEED), clamp_length(angular, MAX_ANGULAR_SPEED));
        self.kinematics.mark_arrived(child);
        if sleep::wake_one(&mut self.stores, child) {
            self.kinematics.list_moved(child);
        }
        (pose != predicted).then_some(predicted)
    }
}
