//! Changing a body.

use glam::{DVec3, Quat, Vec3};

use super::{BodyRef, World};
use crate::body::{Body, check};
use crate::error::{Error, Result, components_within, unit_rotation, world_point};
use crate::limits::{MAX_ANGULAR_SPEED, MAX_LOAD, MAX_SPEED};
use crate::shape::Shape;

/// A body of a [`World`], to change. Every change wakes it and whatever rests on it.
///
/// A setter fails, and changes nothing, where [`World::add_body`] would for the same value.
/// [`BodyDef`](crate::BodyDef) says what the settings mean.
#[derive(Debug)]
pub struct BodyMut<'a> {
    world: &'a mut World,
    index: u32,
}

impl<'a> BodyMut<'a> {
    pub(super) fn new(world: &'a mut World, index: u32) -> Self {
        Self { world, index }
    }

    /// The body, to read.
    pub fn get(&self) -> BodyRef<'_> {
        BodyRef::new(self.world, self.index)
    }

    /// Teleports its origin, and turns it. Its velocities are kept.
    pub fn set_pose(&mut self, position: impl Into<DVec3>, rotation: Quat) -> Result<()> {
        let (position, rotation) = (check::position(position.into())?, unit_rotation(rotation)?);
        self.edit().place(position, rotation);
        self.world.contacts.expire(self.index);
        self.update_bounds();
        Ok(())
    }

    /// Teleports its origin.
    pub fn set_position(&mut self, position: impl Into<DVec3>) -> Result<()> {
        self.set_pose(position, self.get().rotation())
    }

    /// Turns it about its origin.
    pub fn set_rotation(&mut self, rotation: Quat) -> Result<()> {
        self.set_pose(self.get().position(), rotation)
    }

    /// Sets the velocity of its centre of mass (m/s).
    pub fn set_velocity(&mut self, velocity: impl Into<Vec3>) -> Result<()> {
        let velocity = check::velocity(velocity.into())?;
        self.edit_dynamic("a velocity")?.velocity = velocity;
        Ok(())
    }

    /// Sets its angular velocity about the world axes (rad/s).
    pub fn set_angular_velocity(&mut self, velocity: impl Into<Vec3>) -> Result<()> {
        let velocity = check::angular_velocity(velocity.into())?;
        self.edit_dynamic("a velocity")?.angular_velocity = velocity;
        Ok(())
    }

    /// Strikes it through its centre of mass (N·s). Its speed is capped at [`MAX_SPEED`].
    pub fn apply_impulse(&mut self, impulse: impl Into<Vec3>) -> Result<()> {
        self.apply_impulse_at(impulse, self.get().center_of_mass())
    }

    /// Strikes it at a point in the world (N·s), which also sets it turning.
    pub fn apply_impulse_at(&mut self, impulse: impl Into<Vec3>, point: impl Into<DVec3>) -> Result<()> {
        let impulse = components_within("the impulse", impulse.into(), MAX_LOAD)?.as_dvec3();
        let point = world_point("the point", point.into())?;
        let body = self.edit_dynamic("an impulse")?;
        let add = |velocity: Vec3, change: DVec3, limit: f32| {
            (velocity.as_dvec3() + change).clamp_length_max(limit.into()).as_vec3()
        };
        let spin = body.spin_from((point - body.pose.position).cross(impulse));
        body.velocity = add(body.velocity, impulse / f64::from(body.mass), MAX_SPEED);
        body.angular_velocity = add(body.angular_velocity, spin, MAX_ANGULAR_SPEED);
        Ok(())
    }

    /// Gives it another shape. Its origin, mass and velocities are kept.
    pub fn set_shape(&mut self, shape: Shape) -> Result<()> {
        if self.get().is_dynamic() {
            check::dynamic_shape(&shape)?;
        }
        self.edit().set_shape(shape);
        let World { contacts, broad_phase, graph, .. } = self.world;
        contacts.remove_all(self.index, broad_phase, graph);
        self.update_bounds();
        Ok(())
    }

    /// Sets the mass of a dynamic body (kg). Its inertia follows.
    pub fn set_mass(&mut self, mass: f32) -> Result<()> {
        let mass = check::mass(mass)?;
        self.edit_dynamic("a mass")?.mass = mass;
        self.world.contacts.forget_forces(self.index);
        Ok(())
    }

    /// Sets its friction coefficient.
    pub fn set_friction(&mut self, friction: f32) -> Result<()> {
        let friction = check::friction(friction)?;
        self.edit().friction = friction;
        self.world.contacts.expire(self.index);
        Ok(())
    }

    /// Sets its restitution.
    pub fn set_restitution(&mut self, restitution: f32) -> Result<()> {
        let restitution = check::restitution(restitution)?;
        self.edit().restitution = restitution;
        self.world.contacts.expire(self.index);
        Ok(())
    }

    /// Sets the damping of its velocity and of its angular velocity (1/s).
    pub fn set_damping(&mut self, linear: f32, angular: f32) -> Result<()> {
        let damping = check::damping(linear, angular)?;
        let body = self.edit();
        (body.linear_damping, body.angular_damping) = damping;
        Ok(())
    }

    /// Sets what gravity is multiplied by for it.
    pub fn set_gravity_scale(&mut self, scale: f32) -> Result<()> {
        let scale = check::gravity_scale(scale)?;
        self.edit().gravity_scale = scale;
        Ok(())
    }

    /// Sets whether it may fall asleep.
    pub fn set_can_sleep(&mut self, can_sleep: bool) {
        self.edit().can_sleep = can_sleep;
    }

    /// Wakes it or, if it is static, what rests on it.
    pub fn wake(&mut self) {
        self.world.sleep().disturb(self.index);
    }

    fn edit(&mut self) -> &mut Body {
        self.wake();
        &mut self.world.bodies.all[self.index]
    }

    fn edit_dynamic(&mut self, gift: &'static str) -> Result<&mut Body> {
        if self.get().is_dynamic() { Ok(self.edit()) } else { Err(Error::NotDynamic(gift)) }
    }

    fn update_bounds(&mut self) {
        self.world.broad_phase.place(self.index, &self.world.bodies.all[self.index]);
    }
}
