//! Adding and removing joints, and keeping the other stores consistent with them.

use glam::DVec3;
use smallvec::SmallVec;

use super::{JointMut, JointRef, World};
use crate::base::error::{Error, Result};
use crate::base::limits::MAX_JOINTS;
use crate::base::portable::{MinMax, Rotation};
use crate::base::validate::at_most;
use crate::bodies::Body;
use crate::contacts::lifetime;
use crate::geometry;
use crate::joints::{Joint, JointBreak, JointDef, JointId, JointKind, Release, check};
use crate::solver::sleep;
use crate::stores::Stores;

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
        let (has_frames, bodies) = (def.has_frames(), &self.state.stores.bodies);
        let index = self.insert_joint(def.build(bodies, weld_anchor)?);
        if has_frames {
            self.state.stores.joints.all[index].restart(&self.state.stores.bodies);
        }
        Ok(self.state.stores.joints.id(index))
    }

    /// Adds a gear, which changes the position of the `second` joint by `ratio` times that of the `first`, from where they are now.
    ///
    /// Each is a hinge, a slider or a distance joint, on any bodies. Two hinges are gears or a belt: wheels that mesh on parallel
    /// axes have a negative ratio. A hinge and a slider are a rack and pinion, and a hinge and a distance joint a winch. The bodies
    /// that they move no longer collide, and a distance joint gives up its fixed length. It is removed with either joint.
    ///
    /// ```
    /// use b3d_physics::{BodyDef, JointDef, Motor, Shape, Vec3, World};
    ///
    /// let mut world = World::new();
    /// let [small, large] = [(0.0, 0.1), (0.4, 0.3)].map(|(x, radius)| {
    ///     let wheel = world.add_body(BodyDef::dynamic(Shape::cylinder(radius, 0.02)?, 1.0).position([x, 0.0, 0.0]))?;
    ///     world.add_joint(JointDef::hinge(None, wheel, [x, 0.0, 0.0], Vec3::Y))
    /// });
    /// let (small, large) = (small?, large?);
    /// world.add_gear(small, large, -1.0 / 3.0)?;
    /// world.joint_mut(small)?.set_motor(Motor::new(6.0, 100.0))?;
    /// for _ in 0..10 {
    ///     world.step(1.0 / 60.0)?;
    /// }
    /// assert!((world.joint(large)?.speed()? + 2.0).abs() < 0.01);
    /// # Ok::<(), b3d_physics::Error>(())
    /// ```
    ///
    /// # Errors
    /// If a joint has been removed or is of another kind, the two are the same, the ratio is beyond
    /// [`MAX_RATIO`](crate::MAX_RATIO), or the world has [`MAX_JOINTS`] already.
    #[doc(alias = "rack")]
    pub fn add_gear(&mut self, first: JointId, second: JointId, ratio: f32) -> Result<JointId> {
        self.add_coupling(JointKind::Gear, [first, second], ratio)
    }

    /// Adds a pulley: a rope through two distance joints or sliders, each from a wheel to its load.
    ///
    /// The position of the `first`, plus `ratio` times that of the `second`, stays at most what it is now. So with a ratio of 2 the
    /// second load hangs in two falls of the rope. The wheels may be on any bodies. A distance joint gives up its fixed length, and
    /// a low limit keeps its load from the wheel. The pulley is removed with either joint.
    ///
    /// # Errors
    /// As for [`Self::add_gear`], or if a joint is a hinge, or the ratio is below the reciprocal of that limit.
    pub fn add_pulley(&mut self, first: JointId, second: JointId, ratio: f32) -> Result<JointId> {
        self.add_coupling(JointKind::Pulley, [first, second], ratio)
    }

    fn add_coupling(&mut self, kind: JointKind, ids: [JointId; 2], ratio: f32) -> Result<JointId> {
        for id in ids {
            match kind {
                JointKind::Gear => self.joint(id)?.main_slot("position").map(drop)?,
                _ => self.joint(id)?.require(&[JointKind::Distance, JointKind::Slider], "length")?,
            }
        }
        if ids[0] == ids[1] {
            return Err(Error::SameJoint);
        }
        let Stores { joints, bodies, .. } = &self.state.stores;
        at_most(MAX_JOINTS, "joints", joints.count() + 1)?;
        let sides = ids.map(|id| id.index);
        let index =
            self.insert_joint(Joint::coupling(kind, sides, check::ratio(kind, ratio)?, joints, bodies));
        sides.into_iter().for_each(|side| self.refresh_joint(side));
        self.state.stores.joints.engage(index, &self.state.stores.bodies);
        Ok(self.state.stores.joints.id(index))
    }

    /// Takes the joints that have broken since the last call, oldest first. Only the latest [`MAX_EVENTS`](crate::MAX_EVENTS) are
    /// kept.
    pub fn take_joint_breaks(&mut self) -> impl Iterator<Item = JointBreak> {
        self.state.stores.joints.breaks.drain()
    }

    /// Removes a joint with its gears and pulleys, and wakes its bodies.
    ///
    /// If it is a weld by which a body with a [target](crate::Target) holds a dynamic one, that is a hand which lets go. What it throws passes through it for a quarter
    /// of a second, and what overlaps it does until they have parted.
    ///
    /// # Errors
    /// If it has been removed already.
    pub fn remove_joint(&mut self, id: JointId) -> Result<()> {
        let Stores { joints, bodies, .. } = &self.state.stores;
        let index = joints.find(id)?;
        if let Some(release) =
            joints.release_of(&joints.all[index], bodies, self.state.gravity, |pair| self.distance_of(pair))
        {
            self.state.stores.bodies.count_joint(release.bodies[0], release.bodies[1], true);
            self.state.stores.joints.releases.push(release);
        }
        self.remove_joint_at(index);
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
        while let Some(&coupling) = self.state.stores.joints.all[index].couplings().last() {
            self.remove_joint_at(coupling);
        }
        let sides = self.state.stores.joints.all[index].weighted_joints();
        self.wake_joint(index);
        self.count_non_colliding(self.state.stores.joints.all[index].non_colliding_pair(), false);
        self.state.stores.joints.remove(index, &mut self.state.stores.bodies, &mut self.state.stores.graph);
        sides.for_each(|(side, _)| self.refresh_joint(side));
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
        // A gear may move to another body's list.
        for joint in SmallVec::<[u32; 8]>::from_slice(self.state.stores.joints.of(body)) {
            self.refresh_joint(joint);
        }
    }

    /// Lets hands collide again with what they have let go of, once they have parted.
    pub(super) fn update_releases(&mut self, dt: f32) {
        self.state
            .stores
            .joints
            .releases
            .iter_mut()
            .for_each(|release| release.remaining = (release.remaining - dt).fmax(0.0));
        self.end_releases(|world, release| {
            release.remaining == 0.0 && world.distance_of(release.bodies) > 0.0
        });
    }

    pub(super) fn end_releases(&mut self, has_ended: impl Fn(&Self, &Release) -> bool) {
        let mut releases = std::mem::take(&mut self.state.stores.joints.releases);
        releases.retain(|release| {
            let has_ended = has_ended(self, release);
            self.count_non_colliding(has_ended.then_some(release.bodies.into()), false);
            !has_ended
        });
        self.state.stores.joints.releases = releases;
    }

    /// Between the surfaces of two bodies. It is negative if they overlap.
    fn distance_of(&self, pair: [u32; 2]) -> f32 {
        let [a, b] = pair.map(|body| self.state.stores.bodies.id(body));
        self.queries().separation(a, b).ok().flatten().map_or(f32::INFINITY, |separation| separation.distance)
    }

    /// Keeps driven bodies awake, and deactivates the joints that broke in this step.
    pub(super) fn finish_joints(&mut self) {
        let broken = self.state.stores.joints.after_solve(&mut self.state.stores.bodies);
        for &index in &broken {
            let Stores { joints, bodies, .. } = &mut self.state.stores;
            let (joint, Joint { user_data, load: [force, torque], ends, .. }) =
                (joints.id(index), &joints.all[index]);
            let point = ends[1].pose(bodies).position;
            joints.breaks.push(JointBreak {
                joint,
                user_data: *user_data,
                point,
                force: *force,
                torque: *torque,
            });
        }
        // Afterwards, since this clears the loads of their gears.
        for index in broken {
            self.state.stores.joints.all[index].broken = false;
            self.change_joint(index, |joint| joint.broken = true);
        }
    }

    fn refresh_joint(&mut self, index: u32) {
        self.state.stores.joints.refresh(index, &mut self.state.stores.bodies, &mut self.state.stores.graph);
        self.wake_joint(index);
        for nth in 0..self.state.stores.joints.all[index].couplings().len() {
            let Stores { joints, bodies, graph, .. } = &mut self.state.stores;
            let coupling = joints.all[index].couplings()[nth];
            let was_linked = joints.all[coupling].link.is_some();
            joints.refresh(coupling, bodies, graph);
            // One that stays inactive may reach another island, which a collision step must not wake.
            if was_linked || joints.all[coupling].link.is_some() {
                self.wake_joint(coupling);
            }
        }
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
            - outside.map_or(DVec3::ZERO, |it| {
                (frame.rotation.rotate(it.axis.normal) * it.axis.separation).as_dvec3()
            })
    };
    nearest(small, nearest(large, small.pose.position))
}
