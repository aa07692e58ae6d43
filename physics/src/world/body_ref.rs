//! Reading a body.

use glam::{DVec3, Mat3, Quat, Vec3};

use super::{JointRef, State, World};
use crate::base::kinds::BodyMode;
use crate::bodies::{Body, BodyId, Locks};
use crate::characters::touched_points;
use crate::contacts::{ContactEvent, ContactPoint};
use crate::geometry::shape::Shape;
use crate::joints::Target;
use crate::stores::Stores;

/// Read access to a body, from [`World::body`]. [`BodyDef`](crate::BodyDef) says what its settings mean.
#[derive(Clone, Copy)]
pub struct BodyRef<'a> {
    pub(super) world: &'a World,
    pub(super) body: &'a Body,
    pub(super) index: u32,
}

impl<'a> BodyRef<'a> {
    #[inline]
    pub(super) fn new(world: &'a World, index: u32) -> Self {
        Self { world, body: &world.state.stores.bodies.all[index], index }
    }

    /// Its id.
    pub fn id(&self) -> BodyId {
        self.world.state.stores.bodies.id(self.index)
    }

    /// Its user data.
    #[inline]
    pub fn user_data(&self) -> u64 {
        self.body.user_data
    }

    /// Whether its mode is [`BodyMode::Dynamic`].
    pub fn is_dynamic(&self) -> bool {
        self.body.is_dynamic()
    }

    /// Whether it is a character's.
    pub fn is_character(&self) -> bool {
        self.body.character.is_some()
    }

    /// Its shape.
    pub fn shape(&self) -> &'a Shape {
        &self.body.shape
    }

    /// The position of its origin, in world space (m).
    #[inline]
    pub fn position(&self) -> DVec3 {
        self.body.origin()
    }

    /// Its rotation.
    #[inline]
    pub fn rotation(&self) -> Quat {
        self.body.pose.rotation
    }

    /// Its centre of mass, in world space (m).
    pub fn center_of_mass(&self) -> DVec3 {
        self.body.pose.position
    }

    /// The velocity of its centre of mass (m/s).
    pub fn velocity(&self) -> Vec3 {
        self.body.velocity
    }

    /// Its angular velocity about the world axes (rad/s).
    pub fn angular_velocity(&self) -> Vec3 {
        self.body.angular_velocity
    }

    /// The velocity of the point of it that is at `point` in the world (m/s).
    pub fn velocity_at(&self, point: impl Into<DVec3>) -> Vec3 {
        self.body.velocity_at((point.into() - self.center_of_mass()).as_vec3())
    }

    /// The mass that it has when dynamic (kg); 0 if it was never given one.
    pub fn mass(&self) -> f32 {
        self.body.mass
    }

    /// Its inertia tensor about its centre of mass, in its own axes (kg·m²).
    pub fn inertia(&self) -> Mat3 {
        let axes = Mat3::from_quat(self.body.inertia.axes);
        let radii = self.body.inertia.radii;
        axes * Mat3::from_diagonal(radii * radii * self.body.mass) * axes.transpose()
    }

    /// Its friction coefficient.
    pub fn friction(&self) -> f32 {
        self.body.friction
    }

    /// Its restitution.
    pub fn restitution(&self) -> f32 {
        self.body.restitution
    }

    /// The damping of its velocity (1/s).
    pub fn linear_damping(&self) -> f32 {
        self.body.linear_damping
    }

    /// The damping of its angular velocity (1/s).
    pub fn angular_damping(&self) -> f32 {
        self.body.angular_damping
    }

    /// Its factor on the world's gravity.
    pub fn gravity_scale(&self) -> f32 {
        self.body.gravity_scale
    }

    /// Whether it may fall asleep.
    pub fn can_sleep(&self) -> bool {
        self.body.can_sleep
    }

    /// Whether it is static, kinematic or dynamic.
    #[inline]
    pub fn mode(&self) -> BodyMode {
        self.world.state.stores.bodies.mode(self.index)
    }

    /// Whether it takes part in steps and queries.
    pub fn is_enabled(&self) -> bool {
        self.body.enabled
    }

    /// Whether it only reports what overlaps it.
    pub fn is_sensor(&self) -> bool {
        self.body.sensor
    }

    /// Whether it uses continuous collision detection.
    pub fn has_ccd(&self) -> bool {
        self.body.ccd
    }

    /// The world axes along and about which it may not move.
    pub fn locks(&self) -> Locks {
        self.body.locks
    }

    /// The layers that it is in, as bits.
    pub fn layers(&self) -> u32 {
        self.body.layers
    }

    /// The layers that it collides with, as bits.
    pub fn mask(&self) -> u32 {
        self.body.mask
    }

    /// Its centre of mass in its own space (m).
    pub fn local_center_of_mass(&self) -> Vec3 {
        self.body.local_center()
    }

    /// The force that acts on it in every step (N).
    pub fn constant_force(&self) -> Vec3 {
        self.body.loads.as_ref().map_or(Vec3::ZERO, |loads| loads.constant_force)
    }

    /// The torque that acts on it in every step (N·m).
    pub fn constant_torque(&self) -> Vec3 {
        self.body.loads.as_ref().map_or(Vec3::ZERO, |loads| loads.constant_torque)
    }

    /// Its touching contacts, each as an event that [began](ContactEvent::began), with the last step's impulse.
    /// This body may be either `a` or `b`.
    pub fn contacts(&self) -> impl Iterator<Item = ContactEvent> + use<'a> {
        let State { stores: Stores { bodies, contacts, .. }, characters, .. } = &self.world.state;
        contacts.touching(self.index, bodies).chain(characters.touching(self.index, bodies))
    }

    /// Every point at which it touches a solid now: up to four for each face. A character has one for each surface, with no impulse.
    pub fn contact_points(&self) -> Vec<ContactPoint> {
        let World { state, workers, .. } = self.world;
        match self.body.character {
            Some(index) => {
                touched_points(&state.stores, &state.step_context(0.0, workers), &state.characters.all[index])
            }
            None => state.stores.contacts.points(self.index, &state.stores.bodies),
        }
    }

    /// Its joints, broken ones too. Gears and pulleys are [on those](JointRef::couplings).
    pub fn joints(&self) -> impl Iterator<Item = JointRef<'a>> + use<'a> {
        let world = self.world;
        let joints = &world.state.stores.joints;
        // A target is stored as a joint, which the program does not see.
        let target_joint = joints.target_drive_of(self.index);
        let is_visible =
            move |&&index: &&u32| Some(index) != target_joint && joints.all[index].coupling.is_none();
        let visible = joints.of(self.index).iter().filter(is_visible);
        visible.map(move |&index| JointRef::new(world, index))
    }

    /// The target that it is driven towards, as last set.
    pub fn target(&self) -> Option<Target> {
        self.world.state.stores.joints.target_of(self.index).copied()
    }

    /// Whether steps skip it. That is also true of a static or disabled body, and of a kinematic one at rest.
    pub fn is_sleeping(&self) -> bool {
        !self.world.state.stores.bodies.awake.contains(self.index) || self.mode() == BodyMode::Static
    }
}

impl std::fmt::Debug for BodyRef<'_> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter
            .debug_struct("BodyRef")
            .field("id", &self.id())
            .field("mode", &self.mode())
            .field("shape", &self.shape())
            .field("position", &self.position())
            .field("rotation", &self.rotation())
            .field("velocity", &self.velocity())
            .field("angular_velocity", &self.angular_velocity())
            .finish_non_exhaustive()
    }
}
