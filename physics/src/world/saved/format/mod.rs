//! The durable part of a saved world, in format 1. `docs/saved-worlds.md` describes the bytes.
//!
//! **These types are the format, and released files hold them.** postcard writes fields and variants by their order, with no names. So
//! never change one: to store more, raise the version, keep these types for reading, and convert them to the new ones.
//!
//! Units and meanings are those of the public types. A body or a joint is named by its index in its [`Slots`].

mod joints;
mod settings;
mod shapes;

use glam::{DVec3, Quat, Vec2, Vec3, Vec4};
use serde::{Deserialize, Serialize};

pub(super) use joints::{Axis, Constraint, Drive, End, Joint, Motion, Orientation, RowForce};
pub(super) use settings::Rule;
pub(super) use shapes::{Geometry, Mass, Shape, Shapes, Tile};

/// A position and a rotation.
pub(super) type Pose = (DVec3, Quat);

#[derive(Serialize, Deserialize)]
pub(super) struct World {
    pub gravity: Vec3,
    pub bounce_threshold: f32,
    pub shapes: Shapes,
    pub bodies: Slots<Body>,
    pub joints: Slots<Joint>,
    pub characters: Slots<Character>,
    pub vehicles: Slots<Vehicle>,
    /// How many bodies, joints and vehicles were ever added. Each has its place in that count as its serial number.
    pub created: [u64; 3],
    /// The pairs of bodies that do not collide, the lower first, in ascending order.
    pub ignored: Vec<[u32; 2]>,
    pub attachments: Vec<Attachment>,
    pub contacts: Vec<Contact>,
    /// The touching pairs that include a character, the lower first, in ascending order.
    pub character_contacts: Vec<([u32; 2], Touch)>,
}

/// The items have the indices that are not free, in ascending order. An index is part of an id.
#[derive(Serialize, Deserialize)]
pub(super) struct Slots<T> {
    pub items: Vec<T>,
    /// The last is the first to be reused.
    pub free: Vec<u32>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Body {
    pub serial: u64,
    pub user_data: u64,
    pub shape: u32,
    #[serde(with = "settings::BodyMode")]
    pub mode: crate::BodyMode,
    /// Of its centre of mass.
    pub pose: Pose,
    /// Where that is in its own space. If a reader finds another for its shape, the origin stays where it was.
    pub center: Vec3,
    pub velocity: Vec3,
    pub angular_velocity: Vec3,
    pub sleep: Sleep,
    /// How long it has been slow enough to sleep.
    pub rest_time: f32,
    /// 0 if it never had one.
    pub mass: f32,
    pub friction: f32,
    pub restitution: f32,
    /// Linear, then angular.
    pub damping: [f32; 2],
    pub gravity_scale: f32,
    pub layers: u32,
    pub mask: u32,
    pub is_enabled: bool,
    pub is_sensor: bool,
    pub can_sleep: bool,
    pub has_ccd: bool,
    /// Whether the program set [`Self::center`].
    pub has_own_center: bool,
    /// Bits 0 to 2 lock translation along X, Y and Z, and bits 3 to 5 rotation.
    pub locks: u8,
    /// Its radii of gyration about its own axes, if the program set its inertia.
    pub radii: Option<Vec3>,
    /// The force and the torque for the next step, and then the constant ones.
    pub loads: Option<Box<[Vec3; 4]>>,
    pub surface: Option<Box<Surface>>,
    pub kinematic_move: Option<Box<KinematicMove>>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) enum Sleep {
    Awake,
    /// Also what is static, disabled, or kinematic and still.
    Asleep,
    /// It is asleep, but something was put near it after the last step, which may wake it in the next.
    Disturbed,
}

#[derive(Serialize, Deserialize)]
pub(super) enum KinematicMove {
    /// The pose that its centre of mass has at the end of the next step.
    To(Pose),
    /// Its velocities are those of its last move, and it stops unless it is given another.
    Arrived,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Surface {
    pub rolling_resistance: f32,
    pub velocity: Vec3,
    pub one_way: Option<Vec3>,
    pub friction_rule: Option<Rule>,
    pub restitution_rule: Option<Rule>,
    pub has_hook: bool,
    /// Its density, its drag and its current.
    pub fluid: Option<(f32, f32, Vec3)>,
    pub parts: Vec<Parts>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Parts {
    pub first: u32,
    /// One more than the last.
    pub end: u32,
    #[serde(with = "settings::PartSettings")]
    pub settings: crate::PartSettings,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Attachment {
    pub child: u32,
    pub parent: u32,
    /// Of the child's origin in the parent's space, without the heading of a character.
    pub pose: Pose,
    /// What that is at the end of the next step.
    pub target: Option<Pose>,
}

/// Two bodies that touch, or nearly do. It gives events their ends, and keeps a load where it is.
#[derive(Serialize, Deserialize)]
pub(super) struct Contact {
    pub bodies: [u32; 2],
    /// The parts that its begin event named, if it has had no end event since.
    pub touching: Option<[u32; 2]>,
    pub patches: Vec<Patch>,
    /// Whether any of those is on a curved surface, so that it may be rolling.
    pub is_curved: bool,
    /// The sensor parts that the other body is in. Each is after `true` if it is the second body's.
    pub sensed: Vec<(bool, Touch)>,
}

/// The forces on the second body of a contact across one plane, in world axes. A reader may ignore them, at the cost of a jolt.
#[derive(Serialize, Deserialize)]
pub(super) struct Patch {
    pub parts: [u32; 2],
    /// From the first body to the second.
    pub normal: Vec3,
    /// One to four. Each is from the second body's centre of mass in its axes, with the separation in `w`, and has its normal force.
    pub points: smallvec::SmallVec<[(Vec4, f32); 4]>,
    /// With the torque about the normal in `w`.
    pub friction: Vec4,
    /// The torque of rolling resistance, over the normal force.
    pub rolling: Vec3,
    /// The normal impulse in the last step.
    pub impulse: f32,
}

/// As in a [`ContactEvent`](crate::ContactEvent).
#[derive(Serialize, Deserialize)]
pub(super) struct Touch {
    /// Those that its begin event named.
    pub first_parts: [u32; 2],
    pub parts: [u32; 2],
    pub point: DVec3,
    pub normal: Vec3,
    pub speed: f32,
    pub impulse: f32,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Character {
    pub body: u32,
    #[serde(with = "settings::CharacterShape")]
    pub shape: crate::CharacterShape,
    /// The one that it moves with, which differs while the other does not fit.
    #[serde(with = "settings::CharacterShape")]
    pub present_shape: crate::CharacterShape,
    pub is_resizing: bool,
    /// Whether it is a box whose heading was changed after the last step.
    pub has_turned: bool,
    #[serde(with = "settings::CharacterSettings")]
    pub settings: crate::CharacterSettings,
    pub up: Vec3,
    pub has_own_up: bool,
    /// Whether it was added or teleported after the last step.
    pub is_placed: bool,
    pub velocity: Vec3,
    pub walking_velocity: Vec3,
    /// From impulses, forces and gravity. On the ground it is relative to that.
    pub external_velocity: Vec3,
    /// For the next step.
    pub impulse: Vec3,
    pub ground: Option<Ground>,
    /// The ground that it left after the last step.
    pub jumped_from: Option<Ground>,
    /// Of the surface that it last stood on, above its feet.
    pub ground_height: f32,
    /// Upwards, if its weight is on a dynamic body.
    pub riding_velocity: Option<f32>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Ground {
    /// A serial number and an index. It may have been removed.
    pub body: crate::BodyId,
    pub part: u32,
    pub point: DVec3,
    pub normal: Vec3,
    /// Of the plane in which its next walk starts.
    pub walk_normal: Vec3,
    pub velocity: Vec3,
    pub is_steep: bool,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Vehicle {
    pub serial: u64,
    pub chassis: u32,
    #[serde(with = "settings::VehicleSettings")]
    pub settings: crate::VehicleSettings,
    #[serde(with = "settings::Controls")]
    pub controls: crate::Controls,
    pub wheels: Vec<Wheel>,
    pub gear: i32,
    pub held_gear: Option<i32>,
    /// Until a change of gear ends. It is not positive if there is none.
    pub shift_time: f32,
    pub engine_speed: f32,
    /// It follows that of the controls.
    pub steering: f32,
    pub speed: f32,
    /// That which a motorcycle is being brought to, and the torque that does so.
    pub lean: Option<f32>,
    pub balance_torque: f32,
    /// Whether it was added or teleported after the last step.
    pub is_placed: bool,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Wheel {
    #[serde(with = "settings::WheelDef")]
    pub def: crate::WheelDef,
    /// The direction that it rolls in, as X and Z of the chassis.
    pub heading: Vec2,
    pub compression: f32,
    pub spin: f32,
    pub angle: f32,
    /// Of its hub over the ground, along and across.
    pub velocity: Vec2,
    /// Along, across and normal.
    pub force: Vec3,
    /// That which the differential moves to it from the other wheels.
    pub differential_force: f32,
    pub ground: Option<WheelGround>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct WheelGround {
    pub body: u32,
    pub part: u32,
    /// The body under that, if it bears the wheel through a loose one.
    pub support: Option<u32>,
    /// From the ground's centre of mass, in its axes.
    pub point: Vec3,
    /// In world axes.
    pub normal: Vec3,
    /// The coefficients along the wheel and across it.
    pub friction: Vec2,
}
