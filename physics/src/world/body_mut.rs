//! Changing how a body moves: its pose, its velocities and the forces on it.

use glam::{DVec3, Quat, Vec3};

use super::{BodyRef, World};
use crate::base::error::{Error, Result};
use crate::base::kinds::BodyMode;
use crate::base::limits::{MAX_ANGULAR_SPEED, MAX_SPEED};
use crate::base::math::{Pose, add_loads};
use crate::base::validate::{unit_rotation, world_point};
use crate::bodies::{AppliedLoads, Body, check};
use crate::joints::{Joint, Target};
use crate::solver::sleep;

/// Write access to a body, from [`World::body_mut`]. A change wakes it and whatever rests on it.
///
/// [`BodyDef`](crate::BodyDef) says what the settings mean, and gives their defaults. A call that fails
/// changes nothing, and a number that is not finite is always out of range.
pub struct BodyMut<'a> {
    pub(super) world: &'a mut World,
    pub(super) index: u32,
}

impl std::fmt::Debug for BodyMut<'_> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.get().fmt(formatter)
    }
}

impl BodyMut<'_> {
    /// Read access to the body.
    pub fn get(&self) -> BodyRef<'_> {
        BodyRef::new(self.world, self.index)
    }

    /// Teleports its origin, and sets its rotation. Its velocities are kept, and any [`Self::move_to`] is dropped.
    ///
    /// # Errors
    /// If a coordinate is beyond [`MAX_COORDINATE`](crate::MAX_COORDINATE), or the rotation is zero.
    pub fn set_pose(&mut self, position: impl Into<DVec3>, rotation: Quat) -> Result<()> {
        let position = check::position(position.into())?;
        let rotation = unit_rotation(rotation)?;
        match self.to_parent_frame(Pose { position, rotation }) {
            Some(local) => self.world.state.kinematics.attachments.set_local(self.index, local),
            None => self.cancel_move(),
        }
        self.teleport(self.world.state.stores.bodies.all[self.index].pose_from_origin(position, rotation));
        self.teleport_children();
        Ok(())
    }

    /// Teleports its origin.
    ///
    /// # Errors
    /// If a coordinate is beyond [`MAX_COORDINATE`](crate::MAX_COORDINATE).
    pub fn set_position(&mut self, position: impl Into<DVec3>) -> Result<()> {
        self.set_pose(position, self.get().rotation())
    }

    /// Sets its rotation, and keeps its origin where it is.
    ///
    /// # Errors
    /// If the rotation is zero.
    pub fn set_rotation(&mut self, rotation: Quat) -> Result<()> {
        self.set_pose(self.get().position(), rotation)
    }

    /// Moves a kinematic body to a pose over the next step, pushing and carrying what it touches. It stops there.
    ///
    /// If it is [attached](Self::attach_to), the pose is taken relative to where its parent is now, and moves with that.
    ///
    /// # Errors
    /// If it is not kinematic, a coordinate is beyond [`MAX_COORDINATE`](crate::MAX_COORDINATE), or the rotation is zero.
    pub fn move_to(&mut self, position: impl Into<DVec3>, rotation: Quat) -> Result<()> {
        let position = check::position(position.into())?;
        let rotation = unit_rotation(rotation)?;
        let pose = self
            .require_mode(&[BodyMode::Kinematic], "be sent to a pose")?
            .pose_from_origin(position, rotation);
        if let Some(local) = self.to_parent_frame(Pose { position, rotation }) {
            self.world.state.kinematics.attachments.set_target(self.index, local);
            return Ok(());
        }
        self.cancel_move();
        self.world.state.kinematics.send(self.index, pose);
        sleep::wake_one(&mut self.world.state.stores, self.index);
        Ok(())
    }

    /// Sets the velocity of its centre of mass (m/s). A kinematic body keeps it, and drops any [`Self::move_to`].
    ///
    /// # Errors
    /// If it is static, or the speed is above [`MAX_SPEED`].
    pub fn set_velocity(&mut self, velocity: impl Into<Vec3>) -> Result<()> {
        let velocity = check::velocity(velocity.into())?;
        self.change_velocities(|body| (velocity, body.angular_velocity))
    }

    /// Sets its angular velocity about the world axes (rad/s). A kinematic body keeps it, and drops any [`Self::move_to`].
    ///
    /// # Errors
    /// If it is static, or the speed is above [`MAX_ANGULAR_SPEED`].
    pub fn set_angular_velocity(&mut self, velocity: impl Into<Vec3>) -> Result<()> {
        let velocity = check::angular_velocity(velocity.into())?;
        self.change_velocities(|body| (body.velocity, velocity))
    }

    /// Applies an impulse to a dynamic body at its centre of mass (N·s). Its speed is capped at [`MAX_SPEED`].
    ///
    /// # Errors
    /// If it is not dynamic, or a component is beyond [`MAX_LOAD`](crate::MAX_LOAD).
    pub fn apply_impulse(&mut self, impulse: impl Into<Vec3>) -> Result<()> {
        self.apply_impulses(check::load("the impulse", impulse.into())?.as_dvec3(), DVec3::ZERO)
    }

    /// Applies an impulse to a dynamic body at a point in world space (N·s), which also changes its angular velocity.
    ///
    /// # Errors
    /// As for [`Self::apply_impulse`], or if the point is beyond [`MAX_COORDINATE`](crate::MAX_COORDINATE).
    pub fn apply_impulse_at(&mut self, impulse: impl Into<Vec3>, point: impl Into<DVec3>) -> Result<()> {
        let impulse = check::load("the impulse", impulse.into())?.as_dvec3();
        let arm = world_point("the point", point.into())? - self.get().center_of_mass();
        self.apply_impulses(impulse, arm.cross(impulse))
    }

    /// Applies an angular impulse to a dynamic body, about the world axes (N·m·s).
    ///
    /// # Errors
    /// If it is not dynamic, or a component is beyond [`MAX_LOAD`](crate::MAX_LOAD).
    pub fn apply_angular_impulse(&mut self, impulse: impl Into<Vec3>) -> Result<()> {
        self.apply_impulses(DVec3::ZERO, check::load("the angular impulse", impulse.into())?.as_dvec3())
    }

    /// Applies a force to a dynamic body at its centre of mass, during the next step (N). Forces add up.
    ///
    /// # Errors
    /// If it is not dynamic, or a component is beyond [`MAX_LOAD`](crate::MAX_LOAD).
    pub fn apply_force(&mut self, force: impl Into<Vec3>) -> Result<()> {
        let force = check::load("the force", force.into())?;
        self.change_loads(|loads| loads.force = add_loads(loads.force, force))
    }

    /// Applies a force to a dynamic body at a point in world space, during the next step (N), which also gives it a torque.
    ///
    /// # Errors
    /// As for [`Self::apply_force`], or if the point is beyond [`MAX_COORDINATE`](crate::MAX_COORDINATE).
    pub fn apply_force_at(&mut self, force: impl Into<Vec3>, point: impl Into<DVec3>) -> Result<()> {
        let force = check::load("the force", force.into())?;
        let arm = (world_point("the point", point.into())? - self.get().center_of_mass()).as_vec3();
        self.change_loads(|loads| {
            loads.force = add_loads(loads.force, force);
            loads.torque = add_loads(loads.torque, arm.cross(force));
        })
    }

    /// Applies a torque to a dynamic body about the world axes, during the next step (N·m). Torques add up.
    ///
    /// # Errors
    /// If it is not dynamic, or a component is beyond [`MAX_LOAD`](crate::MAX_LOAD).
    pub fn apply_torque(&mut self, torque: impl Into<Vec3>) -> Result<()> {
        let torque = check::load("the torque", torque.into())?;
        self.change_loads(|loads| loads.torque = add_loads(loads.torque, torque))
    }

    /// Sets a force that acts on a dynamic body in every step (N). While it is not zero, the body stays awake.
    ///
    /// # Errors
    /// If it is not dynamic, or a component is beyond [`MAX_LOAD`](crate::MAX_LOAD).
    pub fn set_constant_force(&mut self, force: impl Into<Vec3>) -> Result<()> {
        let force = check::load("the force", force.into())?;
        self.change_loads(|loads| loads.constant_force = force)
    }

    /// Sets a torque that acts on a dynamic body in every step (N·m). While it is not zero, the body stays awake.
    ///
    /// # Errors
    /// If it is not dynamic, or a component is beyond [`MAX_LOAD`](crate::MAX_LOAD).
    pub fn set_constant_torque(&mut self, torque: impl Into<Vec3>) -> Result<()> {
        let torque = check::load("the torque", torque.into())?;
        self.change_loads(|loads| loads.constant_torque = torque)
    }

    /// Drives a dynamic body towards a target pose, until another is set or [`Self::clear_target`] is called.
    ///
    /// # Errors
    /// If it is not dynamic, a force or torque budget is negative or NaN, or the pose or a velocity is out of a body's range.
    pub fn set_target(&mut self, target: Target) -> Result<()> {
        let target = target.checked()?;
        self.require_mode(&[BodyMode::Dynamic], "have a target")?;
        let is_moving = (target.velocity, target.angular_velocity) != Default::default();
        match self.world.state.stores.joints.target_drive_of(self.index) {
            None => _ = self.world.insert_joint(Joint::for_target(self.index, target)),
            Some(_) if self.get().target() == Some(target) && !is_moving => (),
            Some(index) => self.world.change_joint(index, |joint| {
                joint.target_drive.iter_mut().for_each(|drive| (drive.target, drive.age) = (target, None));
            }),
        }
        Ok(())
    }

    /// Removes its target, if it has one. It keeps its velocities.
    pub fn clear_target(&mut self) {
        if let Some(index) = self.world.state.stores.joints.target_drive_of(self.index) {
            self.world.remove_joint_at(index);
        }
    }

    /// Wakes it and what rests on it.
    pub fn wake(&mut self) {
        sleep::wake_with_dependents(&mut self.world.state.stores, self.index);
    }

    /// Stops a dynamic body and puts it to sleep, with all that it touches or is joined to, even in mid-air. Forces for the next
    /// step are dropped, and constant forces and motors wait. It wakes as any other does, so to have bodies start asleep, call this once they are all set up.
    ///
    /// # Errors
    /// If it is not dynamic.
    pub fn sleep(&mut self) -> Result<()> {
        self.require_mode(&[BodyMode::Dynamic], "be put to sleep")?;
        sleep::put_island_to_sleep(&mut self.world.state.stores, self.index);
        Ok(())
    }

    pub(super) fn edit(&mut self) -> &mut Body {
        self.wake();
        &mut self.world.state.stores.bodies.all[self.index]
    }

    /// `pose` is that of its centre of mass.
    pub(super) fn teleport(&mut self, pose: Pose) {
        self.edit().pose = pose;
        if let Some(vehicle) = self.world.state.stores.vehicles.of_mut(self.index) {
            vehicle.is_placed = true;
        }
        self.world.state.stores.contacts.invalidate(self.index);
        self.world.state.stores.joints.change_all(self.index, Joint::reset_turns);
        self.world.update_broad_phase(self.index);
    }

    /// Drops a kinematic body's target, and zeroes the velocities that were computed to reach the last one.
    pub(super) fn cancel_move(&mut self) {
        if self.world.state.kinematics.cancel(self.index) {
            self.world.state.stores.bodies.all[self.index].set_velocities(Vec3::ZERO, Vec3::ZERO);
        }
    }

    pub(super) fn require_mode(&self, modes: &[BodyMode], action: &'static str) -> Result<&Body> {
        let body = &self.world.state.stores.bodies.all[self.index];
        let mode = self.get().mode();
        if modes.contains(&mode) { Ok(body) } else { Err(Error::WrongMode { mode, action }) }
    }

    fn change_velocities(&mut self, change: impl FnOnce(&Body) -> (Vec3, Vec3)) -> Result<()> {
        let enabled =
            self.require_mode(&[BodyMode::Kinematic, BodyMode::Dynamic], "be given a velocity")?.enabled;
        self.detach();
        self.cancel_move();
        let body = self.edit();
        let (linear, angular) = change(body);
        body.set_velocities(linear, angular);
        if enabled {
            self.world.state.stores.broad_phase.mark_dirty(self.index);
        }
        Ok(())
    }

    pub(super) fn apply_impulses(&mut self, linear: DVec3, angular: DVec3) -> Result<()> {
        self.require_mode(&[BodyMode::Dynamic], "be given an impulse")?;
        let add = |velocity: Vec3, change: DVec3, limit: f32| {
            (velocity.as_dvec3() + change).clamp_length_max(limit.into()).as_vec3()
        };
        self.change_velocities(|body| {
            let (_, inverse) = body.inertia_roots();
            (
                add(body.velocity, linear / f64::from(body.mass), MAX_SPEED),
                add(body.angular_velocity, inverse.transpose() * (inverse * angular), MAX_ANGULAR_SPEED),
            )
        })
    }

    fn change_loads(&mut self, change: impl FnOnce(&mut AppliedLoads)) -> Result<()> {
        self.require_mode(&[BodyMode::Dynamic], "be given a force or a torque")?;
        change(self.edit().loads.get_or_insert_default());
        Ok(())
    }
}
