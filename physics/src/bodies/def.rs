//! The description of a new body.

use glam::{DVec3, Quat, Vec3};

use super::{Body, BodyMode, Locks, check};
use crate::base::error::{Error, Result};
use crate::base::math::Pose;
use crate::base::validate::unit_rotation;
use crate::geometry::shape::Shape;

/// A body to be added with [`World::add_body`](crate::World::add_body), which checks the settings.
///
/// Each method gives its default and its range. All can be changed afterwards, through
/// [`BodyMut`](crate::BodyMut).
///
/// ```
/// # use b3d_physics::{BodyDef, Shape};
/// let ball = BodyDef::dynamic(Shape::sphere(0.1)?, 0.4).position([0.0, 2.0, 0.0]).restitution(0.8);
/// # Ok::<(), b3d_physics::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct BodyDef(Body); // Not yet validated. Its derived fields are unset, and its pose is that of its origin.

impl BodyDef {
    /// A [static](BodyMode::Static) body: immovable, never awake, and never tested against other static bodies.
    #[doc(alias = "static")]
    pub fn fixed(shape: Shape) -> Self {
        Self(Body {
            pose: Pose { position: DVec3::ZERO, rotation: Quat::IDENTITY },
            bounding_radius: 0.0,
            angular_speed_bound: 0.0,
            mass: 0.0,
            mode: BodyMode::Static,
            sensor: false,
            ccd: true,
            angular_bound: 0.0,
            inertia: Default::default(),
            shape,
            shape_offset: Vec3::ZERO,
            inner_radius: 0.0,
            velocity: Vec3::ZERO,
            angular_velocity: Vec3::ZERO,
            last_displacement: Vec3::ZERO,
            rest_time: 0.0,
            gravity_scale: 1.0,
            linear_damping: DEFAULT_DAMPING,
            angular_damping: DEFAULT_DAMPING,
            locks: Locks::default(),
            can_sleep: true,
            enabled: true,
            has_own_inertia: false,
            jointed: false,
            joint_count: 0,
            character: None,
            loads: None,
            friction: 0.5,
            restitution: 0.0,
            layers: 1,
            mask: u32::MAX,
            has_own_center: false,
            own_center: Vec3::ZERO,
            surface: None,
            user_data: 0,
            serial: 0,
        })
    }

    /// A body that the program moves. It pushes and carries dynamic bodies, and is never pushed back.
    pub fn kinematic(shape: Shape) -> Self {
        Self(Body { mode: BodyMode::Kinematic, ..Self::fixed(shape).0 })
    }

    /// A body that gravity, forces and contacts move, of uniform density. Its `mass` in kilograms is from
    /// [`MIN_MASS`](crate::MIN_MASS) to [`MAX_MASS`](crate::MAX_MASS).
    pub fn dynamic(shape: Shape, mass: f32) -> Self {
        Self(Body { mode: BodyMode::Dynamic, mass, ..Self::fixed(shape).0 })
    }

    /// Where its origin starts (m), within [`MAX_COORDINATE`](crate::MAX_COORDINATE). The default is the world's origin.
    pub fn position(mut self, position: impl Into<DVec3>) -> Self {
        self.0.pose.position = position.into();
        self
    }

    /// Its initial rotation; the identity by default. The quaternion need not have unit length.
    pub fn rotation(mut self, rotation: Quat) -> Self {
        self.0.pose.rotation = rotation;
        self
    }

    /// The starting velocity of its centre of mass (m/s), up to [`MAX_SPEED`](crate::MAX_SPEED); zero by default, as
    /// it must be for a static body.
    pub fn velocity(mut self, velocity: impl Into<Vec3>) -> Self {
        self.0.velocity = velocity.into();
        self
    }

    /// Its starting angular velocity about the world axes (rad/s), up to
    /// [`MAX_ANGULAR_SPEED`](crate::MAX_ANGULAR_SPEED); zero by default, as it must be for a static body.
    pub fn angular_velocity(mut self, velocity: impl Into<Vec3>) -> Self {
        self.0.angular_velocity = velocity.into();
        self
    }

    /// Its friction coefficient, up to 10,000. 0 is ice and 1 rubber; the default is 0.5. A pair uses the square
    /// root of the product, unless either has a [rule](crate::BodyMut::set_combine_rules).
    pub fn friction(mut self, friction: f32) -> Self {
        self.0.friction = friction;
        self
    }

    /// Its restitution, from 0, no bounce and the default, to 1, a perfectly elastic one. A pair uses the larger.
    pub fn restitution(mut self, restitution: f32) -> Self {
        self.0.restitution = restitution;
        self
    }

    /// Its coefficient of rolling resistance, from 0, the default, to 10,000. A pair uses the larger.
    ///
    /// It is a torque against rolling and spinning, of at most this times the normal force times the radius. So a solid ball
    /// slows by 5/7 of it times g, and stays on a slope whose tangent is less. The radius is that of the pair's smaller sphere,
    /// capsule or cylinder, and at most that of a sphere around its smaller dynamic body.
    pub fn rolling_resistance(mut self, coefficient: f32) -> Self {
        self.0.change_surface(|surface| surface.rolling_resistance = coefficient);
        self
    }

    /// The velocity of its surface in its own axes, as of a conveyor belt (m/s), up to [`MAX_SPEED`](crate::MAX_SPEED); zero by
    /// default. Friction drags bodies along at the part of it that lies in the surface, and characters are carried.
    pub fn surface_velocity(mut self, velocity: impl Into<Vec3>) -> Self {
        self.0.change_surface(|surface| surface.velocity = velocity.into());
        self
    }

    /// The rates at which its velocity and its angular velocity decay (1/s), from 0 to 10,000; 0.05 each by
    /// default. In t seconds a rate r leaves about e^(−r·t) of a velocity.
    pub fn damping(mut self, linear: f32, angular: f32) -> Self {
        self.0.linear_damping = linear;
        self.0.angular_damping = angular;
        self
    }

    /// The factor on the world's gravity for this body, within ±10,000; 1 by default.
    pub fn gravity_scale(mut self, scale: f32) -> Self {
        self.0.gravity_scale = scale;
        self
    }

    /// Whether it may fall asleep, as it does by default. One that may not keeps all it touches awake.
    pub fn can_sleep(mut self, can_sleep: bool) -> Self {
        self.0.can_sleep = can_sleep;
        self
    }

    /// Its centre of mass in its own space (m), within [`MAX_SIZE`](crate::MAX_SIZE); by default, that of the shape. Its
    /// inertia about that point is the shape's.
    pub fn local_center_of_mass(mut self, center: impl Into<Vec3>) -> Self {
        self.0.set_center_of_mass(Some(center.into()));
        self
    }

    /// Whether it uses continuous collision detection, so that it cannot tunnel however fast it goes. On by default.
    pub fn ccd(mut self, ccd: bool) -> Self {
        self.0.ccd = ccd;
        self
    }

    /// Whether it only reports what overlaps it, and neither pushes nor is pushed. Off by default.
    pub fn sensor(mut self, sensor: bool) -> Self {
        self.0.sensor = sensor;
        self
    }

    /// The world axes along and about which it may not move while it is dynamic; none by default.
    pub fn locks(mut self, locks: Locks) -> Self {
        self.0.locks = locks;
        self
    }

    /// The layers that it is in and those that it collides with, as bits; 1 and all by default. Two bodies collide
    /// only if each has a layer in the other's mask.
    pub fn layers(mut self, layers: u32, mask: u32) -> Self {
        self.0.layers = layers;
        self.0.mask = mask;
        self
    }

    /// A number for the program's own use, such as the id of the body's game object; 0 by default.
    pub fn user_data(mut self, data: u64) -> Self {
        self.0.user_data = data;
        self
    }

    pub(crate) fn build(self) -> Result<Body> {
        let mut body = self.0;
        if body.is_dynamic() {
            check::mass(body.mass)?;
        }
        if body.mode == BodyMode::Static && (body.velocity, body.angular_velocity) != Default::default() {
            return Err(Error::WrongMode { mode: body.mode, action: "be given a velocity" });
        }
        check::velocity(body.velocity)?;
        check::angular_velocity(body.angular_velocity)?;
        check::friction(body.friction)?;
        check::restitution(body.restitution)?;
        check::rolling_resistance(body.surface_settings().rolling_resistance)?;
        check::velocity(body.surface_settings().velocity)?;
        check::damping(body.linear_damping, body.angular_damping)?;
        check::gravity_scale(body.gravity_scale)?;
        body.center_of_mass().map(check::center_of_mass).transpose()?;
        body.update_shape_properties();
        body.pose =
            body.pose_from_origin(check::position(body.pose.position)?, unit_rotation(body.pose.rotation)?);
        Ok(body)
    }
}

/// Of a body's velocity and of its angular velocity (1/s).
pub(crate) const DEFAULT_DAMPING: f32 = 0.05;
