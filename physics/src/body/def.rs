//! The description of a new body, and the limits on each of its settings.

use glam::{DVec3, Quat, Vec3};

use super::Body;
use crate::error::{Error, Result, unit_rotation};
use crate::math::Pose;
use crate::shape::{Inertia, Shape};

/// A body to be added to a [`World`](crate::World), which checks the settings.
///
/// ```
/// # use b3d_physics::{BodyDef, Shape};
/// let ball = BodyDef::dynamic(Shape::sphere(0.1)?, 0.4).position([0.0, 2.0, 0.0]).restitution(0.8);
/// # Ok::<(), b3d_physics::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct BodyDef {
    /// Unchecked, and posed by its origin.
    body: Body,
    dynamic: bool,
}

impl BodyDef {
    /// A static body: immovable, never awake, and never tested against other static bodies.
    pub fn fixed(shape: Shape) -> Self {
        let body = Body {
            pose: Pose { position: DVec3::ZERO, rotation: Quat::IDENTITY },
            reach: shape.reach(),
            inertia: Inertia::of(&shape),
            shape,
            mass: 0.0,
            velocity: Vec3::ZERO,
            angular_velocity: Vec3::ZERO,
            rest_time: 0.0,
            gravity_scale: 1.0,
            linear_damping: 0.05,
            angular_damping: 0.05,
            friction: 0.2,
            restitution: 0.0,
            can_sleep: true,
            user_data: 0,
            serial: 0,
        };
        Self { body, dynamic: false }
    }

    /// A body that falls and is pushed, with `mass` kilograms spread evenly through its shape.
    pub fn dynamic(shape: Shape, mass: f32) -> Self {
        Self { body: Body { mass, ..Self::fixed(shape).body }, dynamic: true }
    }

    /// Where its origin starts. The default is the world's origin.
    pub fn position(mut self, position: impl Into<DVec3>) -> Self {
        self.body.pose.position = position.into();
        self
    }

    /// How it is turned at the start.
    pub fn rotation(mut self, rotation: Quat) -> Self {
        self.body.pose.rotation = rotation;
        self
    }

    /// The starting velocity of its centre of mass (m/s).
    pub fn velocity(mut self, velocity: impl Into<Vec3>) -> Self {
        self.body.velocity = velocity.into();
        self
    }

    /// Its starting angular velocity about the world axes (rad/s).
    pub fn angular_velocity(mut self, velocity: impl Into<Vec3>) -> Self {
        self.body.angular_velocity = velocity.into();
        self
    }

    /// 0 is ice and 1 rubber; the default is 0.2. A pair uses the square root of the product.
    pub fn friction(mut self, friction: f32) -> Self {
        self.body.friction = friction;
        self
    }

    /// From 0, dead and the default, to 1, a perfect bounce. A pair uses the larger.
    pub fn restitution(mut self, restitution: f32) -> Self {
        self.body.restitution = restitution;
        self
    }

    /// The share of its velocity and of its angular velocity that it loses in a second; 0.05 each by default.
    pub fn damping(mut self, linear: f32, angular: f32) -> Self {
        (self.body.linear_damping, self.body.angular_damping) = (linear, angular);
        self
    }

    /// What the world's gravity is multiplied by for this body; 1 by default.
    pub fn gravity_scale(mut self, scale: f32) -> Self {
        self.body.gravity_scale = scale;
        self
    }

    /// Whether it may fall asleep, as it does by default. One that may not keeps all it touches awake.
    pub fn can_sleep(mut self, can_sleep: bool) -> Self {
        self.body.can_sleep = can_sleep;
        self
    }

    /// A number of the caller's own, such as the game object that the body stands for.
    pub fn user_data(mut self, data: u64) -> Self {
        self.body.user_data = data;
        self
    }

    pub(crate) fn build(self) -> Result<Body> {
        let Self { mut body, dynamic } = self;
        if dynamic {
            check::mass(body.mass)?;
            check::dynamic_shape(&body.shape)?;
        } else if body.velocity != Vec3::ZERO || body.angular_velocity != Vec3::ZERO {
            return Err(Error::NotDynamic("a velocity"));
        }
        check::velocity(body.velocity)?;
        check::angular_velocity(body.angular_velocity)?;
        check::friction(body.friction)?;
        check::restitution(body.restitution)?;
        check::damping(body.linear_damping, body.angular_damping)?;
        check::gravity_scale(body.gravity_scale)?;
        body.place(check::position(body.pose.position)?, unit_rotation(body.pose.rotation)?);
        Ok(body)
    }
}

/// Each passes its value on if a body may have it.
pub(crate) mod check {
    use glam::{DVec3, Vec3};

    use crate::error::{Error, Result, length_within, within, world_point};
    use crate::limits::{MAX_ANGULAR_SPEED, MAX_MASS, MAX_SETTING, MAX_SPEED, MIN_MASS};
    use crate::shape::{Geometry, Shape};

    pub fn position(position: DVec3) -> Result<DVec3> {
        world_point("the position", position)
    }

    pub fn mass(mass: f32) -> Result<f32> {
        within("the mass", mass, MIN_MASS..=MAX_MASS)
    }

    pub fn dynamic_shape(shape: &Shape) -> Result<()> {
        if matches!(shape.geometry(), Geometry::Mesh(_)) { Err(Error::DynamicMesh) } else { Ok(()) }
    }

    pub fn velocity(velocity: Vec3) -> Result<Vec3> {
        length_within("the speed", velocity, MAX_SPEED)
    }

    pub fn angular_velocity(velocity: Vec3) -> Result<Vec3> {
        length_within("the angular speed in radians a second", velocity, MAX_ANGULAR_SPEED)
    }

    pub fn friction(friction: f32) -> Result<f32> {
        within("the friction", friction, 0.0..=MAX_SETTING)
    }

    pub fn restitution(restitution: f32) -> Result<f32> {
        within("the restitution", restitution, 0.0..=1.0)
    }

    pub fn damping(linear: f32, angular: f32) -> Result<(f32, f32)> {
        let linear = within("the linear damping", linear, 0.0..=MAX_SETTING)?;
        Ok((linear, within("the angular damping", angular, 0.0..=MAX_SETTING)?))
    }

    pub fn gravity_scale(scale: f32) -> Result<f32> {
        within("the gravity scale", scale, -MAX_SETTING..=MAX_SETTING)
    }
}
