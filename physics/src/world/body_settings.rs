//! Changing a body's mode, shape, mass, material and collision filter.

use glam::Vec3;

use super::BodyMut;
use crate::base::error::{Error, Result};
use crate::base::kinds::BodyMode;
use crate::bodies::{Body, Locks, check};
use crate::geometry::shape::Shape;
use crate::joints::Joint;

impl BodyMut<'_> {
    /// Sets its mode. Only a body that becomes dynamic keeps its velocities; if it has never had a mass, it gets 1 kg.
    pub fn set_mode(&mut self, mode: BodyMode) {
        if mode == self.get().mode() {
            return;
        }
        let parent = self.unlink();
        self.world.state.kinematics.cancel(self.index);
        self.edit_and_refresh(|body| {
            body.mode = mode;
            if mode == BodyMode::Dynamic {
                body.mass = if body.mass > 0.0 { body.mass } else { 1.0 };
                body.set_velocities(body.velocity, body.angular_velocity);
            } else {
                body.set_velocities(Vec3::ZERO, Vec3::ZERO);
                if let Some(loads) = &mut body.loads {
                    loads.force = Vec3::ZERO;
                    loads.torque = Vec3::ZERO;
                }
            }
        });
        if let Some(parent) = parent.filter(|_| mode != BodyMode::Dynamic) {
            self.attach_at(parent);
        }
    }

    /// Excludes it from steps and queries, or includes it again with its state unchanged.
    pub fn set_enabled(&mut self, enabled: bool) {
        if enabled != self.get().is_enabled() {
            self.edit_and_refresh(|body| body.enabled = enabled);
        }
    }

    /// Makes it a sensor, or solid.
    pub fn set_sensor(&mut self, sensor: bool) {
        if sensor != self.get().is_sensor() {
            let state = &mut self.world.state;
            // Only a solid child is kept from colliding with its parent.
            if let Some(attachment) = state.kinematics.attachments.get(self.index) {
                state.stores.bodies.count_joint(self.index, attachment.parent, !sensor);
            }
            self.edit_and_refresh(|body| body.sensor = sensor);
        }
    }

    /// Sets the layers that it is in and those that it collides with.
    pub fn set_layers(&mut self, layers: u32, mask: u32) {
        if (layers, mask) != (self.get().layers(), self.get().mask()) {
            self.edit_and_refresh(|body| (body.layers, body.mask) = (layers, mask));
        }
    }

    /// Gives it another shape. Its origin, mass and velocities are kept, and its joints stay anchored where they are.
    pub fn set_shape(&mut self, shape: Shape) {
        self.reshape(|body| body.replace_shape(shape));
    }

    /// Sets its centre of mass in its own space (m), or with `None` goes back to the shape's.
    ///
    /// # Errors
    /// If a coordinate is beyond [`MAX_SIZE`](crate::MAX_SIZE).
    pub fn set_local_center_of_mass(&mut self, center: Option<Vec3>) -> Result<()> {
        let center = center.map(check::center_of_mass).transpose()?;
        self.reshape(|body| body.set_center_of_mass(center));
        Ok(())
    }

    /// Sets the mass that it has when dynamic (kg). Its inertia scales with that.
    ///
    /// # Errors
    /// If it is not from [`MIN_MASS`](crate::MIN_MASS) to [`MAX_MASS`](crate::MAX_MASS).
    pub fn set_mass(&mut self, mass: f32) -> Result<()> {
        let mass = check::mass(mass)?;
        if std::mem::replace(&mut self.edit().mass, mass) != mass {
            self.clear_warm_start();
            // Which linkages are solved directly depends on the masses.
            self.world.state.stores.graph.joint_revision += 1;
        }
        Ok(())
    }

    /// Sets its moments of inertia about its own axes, through its centre of mass (kg·m²), or with `None` goes back to
    /// the shape's. They scale with a later change of mass, and stay as they are in a change of shape.
    ///
    /// # Errors
    /// If it has no mass, or a moment is not within a factor of a million of its mass times its radius squared.
    pub fn set_inertia(&mut self, moments: Option<Vec3>) -> Result<()> {
        let body = &self.world.state.stores.bodies.all[self.index];
        if body.mass == 0.0 && moments.is_some() {
            return Err(Error::WrongMode {
                mode: self.get().mode(),
                action: "have an inertia before it has a mass",
            });
        }
        let radii = moments.map(|moments| check::inertia(moments, body)).transpose()?;
        self.edit().set_inertia(radii);
        self.clear_warm_start();
        Ok(())
    }

    /// Sets its friction coefficient.
    ///
    /// # Errors
    /// If it is not from 0 to 10,000.
    pub fn set_friction(&mut self, friction: f32) -> Result<()> {
        let friction = check::friction(friction)?;
        self.edit().friction = friction;
        self.update_materials();
        Ok(())
    }

    /// Sets its restitution.
    ///
    /// # Errors
    /// If it is not from 0 to 1.
    pub fn set_restitution(&mut self, restitution: f32) -> Result<()> {
        let restitution = check::restitution(restitution)?;
        self.edit().restitution = restitution;
        self.update_materials();
        Ok(())
    }

    /// Sets the damping of its velocity and of its angular velocity (1/s).
    ///
    /// # Errors
    /// If either is not from 0 to 10,000.
    pub fn set_damping(&mut self, linear: f32, angular: f32) -> Result<()> {
        let damping = check::damping(linear, angular)?;
        let body = self.edit();
        (body.linear_damping, body.angular_damping) = damping;
        Ok(())
    }

    /// Sets its factor on the world's gravity.
    ///
    /// # Errors
    /// If it is beyond ±10,000.
    pub fn set_gravity_scale(&mut self, scale: f32) -> Result<()> {
        let scale = check::gravity_scale(scale)?;
        self.edit().gravity_scale = scale;
        Ok(())
    }

    /// Sets the world axes along and about which it may not move, and zeroes those components of its velocities.
    pub fn set_locks(&mut self, locks: Locks) {
        let body = self.edit();
        if std::mem::replace(&mut body.locks, locks) != locks {
            body.set_velocities(body.velocity, body.angular_velocity);
            if body.enabled {
                self.world.state.stores.broad_phase.mark_dirty(self.index);
            }
            self.clear_warm_start();
        }
    }

    /// Sets whether it uses continuous collision detection.
    pub fn set_ccd(&mut self, ccd: bool) {
        self.edit().ccd = ccd;
    }

    /// Sets whether it may fall asleep.
    pub fn set_can_sleep(&mut self, can_sleep: bool) {
        self.edit().can_sleep = can_sleep;
    }

    /// Sets its user data. This wakes nothing.
    pub fn set_user_data(&mut self, data: u64) {
        self.world.state.stores.bodies.all[self.index].user_data = data;
    }

    pub(super) fn reshape(&mut self, change: impl FnOnce(&mut Body)) {
        let before = self.world.state.stores.bodies.all[self.index].local_center();
        self.edit().reshape(change);
        let index = self.index;
        let center_shift = self.get().local_center_of_mass() - before;
        self.world.state.kinematics.recentre(index, center_shift);
        self.world.state.stores.joints.change_all(index, |joint| joint.recentre(index, center_shift));
        // Which linkages are solved directly depends on the sizes.
        self.world.state.stores.graph.joint_revision += 1;
        self.world.refresh_body(index);
    }

    /// After a change of mass or locks, the old warm-start impulses would launch the body.
    fn clear_warm_start(&mut self) {
        self.world.state.stores.contacts.clear_warm_start(self.index);
        self.world.state.stores.joints.change_all(self.index, Joint::forget_forces);
        self.world.refresh_joints_of(self.index);
    }

    pub(super) fn edit_and_refresh(&mut self, change: impl FnOnce(&mut Body)) {
        change(self.edit());
        self.world.refresh_body(self.index);
    }
}
