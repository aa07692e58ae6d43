//! Adding and removing joints, and keeping the other stores consistent with them.

use glam::DVec3;

use super::{JointMut, JointRef, World};
use crate::base::error::Result;
use crate::base::limits::MAX_JOINTS;
use crate::base::validate::at_most;
use crate::bodies::Body;
use crate::contacts::lifetime;
use crate::geometry;
use crate::joints::{Joint, JointDef, JointId};
use crate::solver::sleep;

impl World {
    /// Adds a joint, and wakes its bodies. They no longer collide with each other.
    ///
    /// It acts while both bodies are enabled and at least one is dynamic. It is removed with either body.
    ///
    /// # Errors
    /// If a body has been removed, the two are the same, an axis is zero, a number is not finite or beyond its limits,
    /// or the world has [`MAX_JOINTS`] already.
    pub fn add_joint(&mut self, def: JointDef) -> Result<JointId> {
        at_most(MAX_JOINTS, "joints", self.state.stores.joints.count() + 1)?;
        let index = self.insert_joint(def.build(&self.state.stores.bodies, weld_anchor)?);
        Ok(self.state.stores.joints.id(index))
    }

    /// Removes a joint, and wakes its bodies.
    ///
    /// # Errors
    /// If it has been removed already.
    pub fn remove_joint(&mut self, id: JointId) -> Result<()> {
        self.remove_joint_at(self.state.stores.joints.find(id)?);
        Ok(())
    }

    /// A joint, to read.
    ///
    /// # Errors
    /// If it, or one of its bodies, has been removed.
    pub fn joint(&self, id: JointId) -> Result<JointRef<'_>> {
        Ok(JointRef::new(self, self.state.stores.joints.find(id)?))
    }

    /// A joint, to change.
    ///
    /// # Errors
    /// If it, or one of its bodies, has been removed.
    pub fn joint_mut(&mut self, id: JointId) -> Result<JointMut<'_>> {
        let index = self.state.stores.joints.find(id)?;
        Ok(JointMut { world: self, index })
    }

    /// Every joint, broken ones too.
    pub fn joints(&self) -> impl Iterator<Item = JointRef<'_>> {
        let made = self.state.stores.joints.all.iter().filter(|(_, joint)| joint.target_drive.is_none());
        made.map(|(index, _)| JointRef::new(self, index))
    }

    pub(super) fn insert_joint(&mut self, joint: Joint) -> u32 {
        self.count_non_colliding(joint.non_colliding_pair(), true);
        let index = self.state.stores.joints.insert(joint);
        self.refresh_joint(index);
        index
    }

    pub(super) fn remove_joint_at(&mut self, index: u32) {
        self.wake_joint(index);
        self.count_non_colliding(self.state.stores.joints.all[index].non_colliding_pair(), false);
        self.state.stores.joints.remove(index, &mut self.state.stores.bodies, &mut self.state.stores.graph);
    }

    pub(super) fn change_joint(&mut self, index: u32, change: impl FnOnce(&mut Joint)) {
        let joint = &mut self.state.stores.joints.all[index];
        let before = joint.non_colliding_pair();
        change(joint);
        let after = joint.non_colliding_pair();
        if before != after {
            self.count_non_colliding(before.or(after), after.is_some());
        }
        self.refresh_joint(index);
    }

    /// Updates the joints of a body after a change to its mode, mass or size.
    pub(super) fn refresh_joints_of(&mut self, body: u32) {
        for nth in 0..self.state.stores.joints.of(body).len() {
            self.refresh_joint(self.state.stores.joints.of(body)[nth]);
        }
    }

    /// Keeps driven bodies awake, and deactivates the joints that broke in this step.
    pub(super) fn finish_joints(&mut self) {
        for index in self.state.stores.joints.after_solve(&mut self.state.stores.bodies) {
            self.state.stores.joints.all[index].broken = false;
            self.change_joint(index, |joint| joint.broken = true);
        }
    }

    fn refresh_joint(&mut self, index: u32) {
        self.state.stores.joints.refresh(index, &mut self.state.stores.bodies, &mut self.state.stores.graph);
        self.wake_joint(index);
    }

    fn wake_joint(&mut self, index: u32) {
        for body in self.state.stores.joints.all[index].bodies() {
            self.state.stores.bodies.all[body].rest_time = 0.0;
            sleep::wake_island(&mut self.state.stores, body);
        }
    }

    /// Counts one more, or one fewer, joint that keeps a pair from colliding.
    fn count_non_colliding(&mut self, pair: Option<(u32, u32)>, added: bool) {
        let Some((a, b)) = pair else { return };
        self.state.stores.bodies.count_joint(a, b, added);
        if let Some(contact) = lifetime::find(&mut self.state.stores, a, b) {
            lifetime::remove(&mut self.state.stores, contact);
        } else if !added {
            self.state.stores.broad_phase.search_again(
                if self.state.stores.bodies.all[b].is_dynamic() { b } else { a },
                &self.state.stores.bodies,
            );
        }
    }
}

/// Projects the smaller body's centre onto the larger body, and that point back onto the smaller.
fn weld_anchor(a: &Body, b: &Body) -> DVec3 {
    let (large, small) = if a.bounding_radius >= b.bounding_radius { (a, b) } else { (b, a) };
    let nearest = |body: &Body, point: DVec3| {
        let frame = body.shape_pose();
        let local = frame.rotation.conjugate().as_dquat() * (point - frame.position);
        let outside =
            geometry::closest_point(&body.shape, local, f32::INFINITY).filter(|it| it.axis.separation > 0.0);
        point
            - outside
                .map_or(DVec3::ZERO, |it| (frame.rotation * it.axis.normal * it.axis.separation).as_dvec3())
    };
    nearest(small, nearest(large, small.pose.position))
}
