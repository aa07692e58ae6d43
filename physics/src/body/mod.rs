//! Bodies as they are stored.

mod def;

use glam::{DVec3, Mat3, Quat, Vec3};
use parry3d::bounding_volume::Aabb;

pub use def::BodyDef;
pub(crate) use def::check;

use crate::arena::{Arena, IndexSet};
use crate::error::{Error, Result};
use crate::math::{Pose, world_bounds};
use crate::shape::{Inertia, Shape};

/// Names a body of one [`World`](crate::World), or of a clone of it. Once the body is removed, its id
/// is refused: it never comes to name another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct BodyId {
    pub(crate) index: u32,
    serial: u64,
}

#[derive(Clone, Debug)]
#[repr(C)] // What every pair reads comes first, and shares a cache line.
pub(crate) struct Body {
    /// Of the centre of mass, which is the shape's origin.
    pub pose: Pose,
    pub shape: Shape,
    /// From the centre of mass to the furthest point (m).
    pub reach: f32,
    /// 0 for a static body.
    pub mass: f32,
    pub velocity: Vec3,
    pub angular_velocity: Vec3,
    /// How long it has been too slow to matter (s).
    pub rest_time: f32,
    pub gravity_scale: f32,
    pub inertia: Inertia,
    pub linear_damping: f32,
    pub angular_damping: f32,
    pub friction: f32,
    pub restitution: f32,
    pub can_sleep: bool,
    pub user_data: u64,
    serial: u64,
}

impl Body {
    #[inline]
    pub fn is_dynamic(&self) -> bool {
        self.mass > 0.0
    }

    pub fn origin(&self) -> DVec3 {
        self.pose.point(-self.shape.center())
    }

    pub fn place(&mut self, origin: DVec3, rotation: Quat) {
        self.pose =
            Pose { position: Pose { position: origin, rotation }.point(self.shape.center()), rotation };
    }

    /// Keeps the origin where it is.
    pub fn set_shape(&mut self, shape: Shape) {
        let origin = self.origin();
        (self.reach, self.inertia, self.shape) = (shape.reach(), Inertia::of(&shape), shape);
        self.place(origin, self.pose.rotation);
    }

    /// The world bounds, grown by `margin`.
    #[inline]
    pub fn bounds(&self, margin: f32) -> Aabb {
        let (middle, half) = self.shape.turned_bounds(self.pose.rotation);
        world_bounds(self.pose.position + middle.as_dvec3(), half + margin)
    }

    /// The principal axes of inertia in world space, as columns.
    #[inline]
    pub fn principal_axes(&self) -> Mat3 {
        Mat3::from_quat(self.pose.rotation * self.inertia.axes)
    }

    /// The change of angular velocity that an angular impulse makes.
    pub fn spin_from(&self, impulse: DVec3) -> DVec3 {
        let (axes, radii) = (self.principal_axes().as_dmat3(), self.inertia.radii.as_dvec3());
        axes * (axes.transpose() * impulse / (radii * radii * f64::from(self.mass)))
    }
}

/// Every body of a world.
#[derive(Clone, Debug, Default)]
pub(crate) struct Bodies {
    pub all: Arena<Body>,
    /// The dynamic bodies that are not asleep.
    pub awake: IndexSet,
    created: u64,
    created_before_last_step: u64,
}

impl Bodies {
    pub fn insert(&mut self, mut body: Body) -> BodyId {
        self.created += 1;
        body.serial = self.created;
        BodyId { index: self.all.insert(body), serial: self.created }
    }

    pub fn id(&self, index: u32) -> BodyId {
        BodyId { index, serial: self.all[index].serial }
    }

    pub fn begin_step(&mut self) {
        self.created_before_last_step = self.created;
    }

    /// Whether the body at `index` is the one that was there in the last step.
    #[inline]
    pub fn predates_last_step(&self, index: u32) -> bool {
        self.all.get(index).is_some_and(|body| body.serial <= self.created_before_last_step)
    }

    /// The index of a body that still exists.
    pub fn find(&self, id: BodyId) -> Result<u32> {
        self.all
            .get(id.index)
            .filter(|body| body.serial == id.serial)
            .map(|_| id.index)
            .ok_or(Error::UnknownBody)
    }
}
