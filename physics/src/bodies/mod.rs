//! Bodies as they are stored.

pub(crate) mod check;
mod def;
mod filter;
mod fluid;
mod hook;
mod jitter;
mod parts;
mod store;
mod surface;

use std::sync::Arc;

use glam::{BVec3, DMat3, DVec3, Mat3, Quat, Vec3, Vec3A};

pub use def::BodyDef;
pub(crate) use def::DEFAULT_DAMPING;
pub(crate) use filter::{Filter, ShapePair};
pub use fluid::Fluid;
pub(crate) use hook::hooks_allow;
pub use hook::{ContactHook, HookBody, HookContact};
pub use parts::PartSettings;
pub(crate) use parts::PartTable;
pub(crate) use store::Bodies;
pub use store::BodyId;
pub use surface::Combine;
pub(crate) use surface::SurfaceSettings;

use crate::base::aabb::Aabb;
use crate::base::kinds::BodyMode;
use crate::base::math::Pose;
use crate::base::portable::{MinMax, Reduce, Rotation};
use crate::base::tuning::{SLEEP_SPEED, SLEEP_SPEED_FRACTION};
use crate::geometry::shape::{Geometry, Shape, UnitInertia};

/// The world axes along and about which a dynamic body may not move. The default is none.
///
/// ```
/// # use b3d_physics::{BVec3, Locks};
/// let upright = Locks { rotation: BVec3::TRUE, ..Locks::default() };
/// let in_the_xy_plane =
///     Locks { translation: BVec3::new(false, false, true), rotation: BVec3::new(true, true, false) };
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Locks {
    /// The coordinates of its centre of mass that are fixed.
    pub translation: BVec3,
    /// The components of its angular velocity that stay zero.
    pub rotation: BVec3,
}

#[derive(Clone, Debug)]
#[repr(C, align(64))] // The fields that the narrow phase reads come first.
pub(crate) struct Body {
    /// Of the centre of mass.
    pub pose: Pose,
    pub velocity: Vec3,
    /// The most speed that rotation gives its surface: the angular speed times [`Self::angular_bound`] (m/s).
    pub angular_speed_bound: f32,
    /// The angular motion bound: how far a rotation of one radian can move its surface. It is 0 for a sphere that
    /// is centred on its centre of mass (m).
    pub angular_bound: f32,
    /// From the centre of mass to the furthest point (m).
    pub bounding_radius: f32,
    pub mass: f32,
    pub mode: BodyMode,
    pub sensor: bool,
    pub ccd: bool,
    /// Whether [`Self::own_center`] overrides the shape's centre of mass.
    has_own_center: bool,
    pub shape: Shape,
    /// `None` while all are at their defaults.
    pub surface: Option<Arc<SurfaceSettings>>,
    /// From the centre of mass to the shape's origin, in the body's axes.
    pub shape_offset: Vec3,
    /// The shape's smallest half extent, which tolerances are scaled to (m).
    pub inner_radius: f32,
    pub angular_velocity: Vec3,
    pub friction: f32,
    pub restitution: f32,
    /// The index of the character that owns it. Every access to the arena reads it, since its tag also marks a free slot.
    pub character: Option<u32>,
    /// How long it has been below the sleep speed (s).
    pub rest_time: f32,
    pub inertia: PrincipalInertia,
    /// How far it moved in the last step, if it is awake.
    pub last_displacement: Vec3,
    pub gravity_scale: f32,
    pub linear_damping: f32,
    pub angular_damping: f32,
    pub locks: Locks,
    pub can_sleep: bool,
    pub enabled: bool,
    /// Whether the program has set [`Self::inertia`], which then does not follow the shape.
    pub has_own_inertia: bool,
    /// Whether a joint is acting on it.
    pub jointed: bool,
    /// How many joints it has, acting or not.
    pub joint_count: u16,
    pub layers: u32,

    /// `None` until a force or a torque is applied, since most bodies never get one.
    pub loads: Option<Box<AppliedLoads>>,

    pub mask: u32,
    /// In the body's space.
    own_center: Vec3,
    pub user_data: u64,
    pub serial: u64,
}

// A world may hold very many bodies, and one more field would add a cache line to each.
const _: () = assert!(size_of::<Option<Body>>() <= 256);

/// The inertia tensor about the centre of mass, diagonalised and divided by the mass.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct PrincipalInertia {
    /// The principal axes, in the body's space.
    pub axes: Quat,
    /// The radius of gyration about each (m).
    pub radii: Vec3,
}

impl PrincipalInertia {
    /// Whether its moments differ, so that a spinning body precesses.
    #[inline]
    pub fn is_anisotropic(&self) -> bool {
        self.radii.min_element() < 0.999 * self.radii.max_element()
    }
}

/// Forces through the centre of mass (N) and torques (N·m), in world axes.
#[derive(Clone, Debug, Default)]
pub(crate) struct AppliedLoads {
    /// For the next step only.
    pub force: Vec3,
    pub torque: Vec3,
    pub constant_force: Vec3,
    pub constant_torque: Vec3,
    /// The characters that stand on it. They are listed only during a step.
    pub riders: Vec<Rider>,
}

/// A character as the body under it feels it: a point mass that moves only along the character's up.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Rider {
    /// The character's index.
    pub character: u32,
    /// From the body's centre of mass to where it stands.
    pub arm: Vec3,
    /// A unit vector.
    pub up: Vec3,
    pub mass: f32,
    /// Its downward acceleration in free fall (m/s²).
    pub gravity: f32,
    /// Upwards (m/s). The solver updates it.
    pub velocity: f32,
}

impl Body {
    /// How many leading bytes the narrow phase reads, for prefetching.
    pub const NARROW_PHASE_BYTES: usize = std::mem::offset_of!(Self, rest_time);
    /// How many the solver reads.
    pub const SOLVED_BYTES: usize = std::mem::offset_of!(Self, mask);

    #[inline]
    pub fn is_dynamic(&self) -> bool {
        self.mode == BodyMode::Dynamic
    }

    #[inline]
    pub fn riders(&self) -> &[Rider] {
        self.loads.as_ref().map_or(&[], |loads| &loads.riders)
    }

    /// If it is a height field, starts to load the heights under another body.
    #[inline]
    pub fn prefetch_under(&self, other: &Self) {
        if let Geometry::HeightField(surface) = self.shape.geometry() {
            let center =
                self.pose.rotation.conjugate().rotate((other.pose.position - self.pose.position).as_vec3a());
            surface.prefetch(center - Vec3A::from(self.shape_offset), other.bounding_radius);
        }
    }

    /// How much it adds to the height of a stack, at least (m). A mesh may be flatter than its inner radius suggests.
    #[inline]
    pub fn thickness(&self) -> f32 {
        // The test of the radii spares most bodies a read of their shape.
        if 8.0 * self.inner_radius < self.bounding_radius
            && let Geometry::Mesh(mesh) = self.shape.geometry()
        {
            return (2.0 * mesh.bounds.1.fmin_element()).fmax(mesh.skin);
        }
        2.0 * self.inner_radius
    }

    /// The centre of mass that the program has set, in the body's space.
    #[inline]
    pub fn center_of_mass(&self) -> Option<Vec3> {
        self.has_own_center.then_some(self.own_center)
    }

    /// Call it within [`Self::reshape`].
    pub fn set_center_of_mass(&mut self, center: Option<Vec3>) {
        (self.has_own_center, self.own_center) = (center.is_some(), center.unwrap_or_default());
    }

    /// The centre of mass in the body's space.
    #[inline]
    pub fn local_center(&self) -> Vec3 {
        self.center_of_mass().unwrap_or(self.shape.offset() - self.shape_offset)
    }

    #[inline]
    pub fn origin(&self) -> DVec3 {
        self.pose.point(-self.local_center())
    }

    /// The pose of the geometry's origin.
    #[inline]
    pub fn shape_pose(&self) -> Pose {
        Pose { position: self.pose.point(self.shape_offset), ..self.pose }
    }

    /// The pose of its centre of mass, given the pose of its origin.
    pub fn pose_from_origin(&self, origin: DVec3, rotation: Quat) -> Pose {
        Pose { position: Pose { position: origin, rotation }.point(self.local_center()), rotation }
    }

    /// Changes the shape or the centre of mass, and keeps the origin where it is.
    pub fn reshape(&mut self, change: impl FnOnce(&mut Self)) {
        let origin = self.origin();
        change(self);
        self.update_shape_properties();
        self.pose = self.pose_from_origin(origin, self.pose.rotation);
    }

    /// Sets its radii of gyration about its own axes, or with `None` those of its shape.
    pub fn set_inertia(&mut self, radii: Option<Vec3>) {
        self.has_own_inertia = radii.is_some();
        self.inertia = PrincipalInertia { axes: Quat::IDENTITY, radii: radii.unwrap_or_default() };
        self.update_shape_properties();
    }

    /// Recomputes the fields that derive from the shape and the centre of mass.
    pub fn update_shape_properties(&mut self) {
        let is_compound = matches!(self.shape.geometry(), Geometry::Compound(_));
        let solid = is_compound.then(|| self.solid_shape()).filter(|solid| solid.geometry().part_count() > 0);
        let solid = solid.unwrap_or(&self.shape);
        let (UnitInertia { axes, radii, center }, inner_radius) =
            (UnitInertia::of(solid), solid.inner_radius());
        if !self.has_own_inertia {
            self.inertia = PrincipalInertia { axes, radii };
        }
        self.shape_offset = self.center_of_mass().map_or(-center, |chosen| self.shape.offset() - chosen);
        self.bounding_radius = self.shape.bounding_radius() + self.shape_offset.length();
        self.inner_radius = inner_radius;
        self.angular_bound = self.bounding_radius - self.shape.geometry().convex_radius();
        self.set_velocities(self.velocity, self.angular_velocity);
    }

    /// Sets both velocities, with their locked components zeroed.
    #[inline]
    pub fn set_velocities(&mut self, linear: Vec3, angular: Vec3) {
        let locks = if self.is_dynamic() { self.locks } else { Locks::default() };
        self.velocity = Vec3::select(locks.translation, Vec3::ZERO, linear);
        self.angular_velocity = Vec3::select(locks.rotation, Vec3::ZERO, angular);
        self.angular_speed_bound = self.angular_velocity.length() * self.angular_bound;
    }

    /// An upper bound on the speed at which its surface can approach anything (m/s).
    #[inline]
    pub fn speed_bound(&self) -> f32 {
        self.velocity.length() + self.angular_speed_bound
    }

    /// The angular velocity, or zero if rotation does not change the space that its shape takes up.
    #[inline]
    pub fn shape_angular_velocity(&self) -> Vec3 {
        if self.angular_bound == 0.0 { Vec3::ZERO } else { self.angular_velocity }
    }

    /// The angular velocity, without the part about an axis of symmetry, which does not move its outline.
    #[inline]
    pub fn outline_spin(&self) -> Vec3 {
        let axis = match self.shape.geometry() {
            Geometry::Cylinder(_) => Vec3::Y,
            Geometry::Capsule(capsule) => (capsule.segment.b - capsule.segment.a).normalize(),
            _ => return self.shape_angular_velocity(),
        };
        // The centre of mass may have been moved off the axis.
        if self.has_own_center {
            self.angular_velocity
        } else {
            self.angular_velocity.reject_from_normalized(self.pose.rotation.rotate(axis))
        }
    }

    /// How fast the gyroscopic term changes its angular velocity, relative to the size of that (1/s).
    pub fn precession_rate(&self) -> f32 {
        let spin = self.pose.rotation.compose(self.inertia.axes).conjugate().rotate(self.angular_velocity);
        let radii = self.inertia.radii;
        (spin.cross(spin * radii * radii) / radii).length() / (spin * radii).length().fmax(f32::MIN_POSITIVE)
    }

    /// It rests while none of its points is faster than this (m/s).
    #[inline]
    pub fn sleep_speed(&self) -> f32 {
        SLEEP_SPEED.fmin(SLEEP_SPEED_FRACTION * self.bounding_radius)
    }

    /// The velocity of its point at `arm` from the centre of mass.
    pub fn velocity_at(&self, arm: Vec3) -> Vec3 {
        self.velocity + self.angular_velocity.cross(arm)
    }

    /// The AABB in world space, grown by `margin`.
    #[inline]
    pub fn aabb(&self, margin: f32) -> Aabb {
        let (center, half_extents) = self.shape.rotated_aabb(self.pose.rotation);
        Aabb::in_world(
            self.pose.position
                + (center + self.pose.rotation.rotate(Vec3A::from(self.shape_offset))).as_dvec3(),
            half_extents + margin,
        )
    }

    /// The principal axes of inertia in world space, as columns.
    #[inline]
    pub fn principal_axes(&self) -> Mat3 {
        Mat3::from_quat(self.pose.rotation.compose(self.inertia.axes))
    }

    /// A square root of the inertia about the axes that are not locked: `root * rootᵀ` is that tensor,
    /// in world axes, and `inverseᵀ * inverse` is its inverse. Both are zero along a locked axis.
    pub fn inertia_roots(&self) -> (DMat3, DMat3) {
        let scaled = self.principal_axes().as_dmat3() * DMat3::from_diagonal(self.inertia.radii.as_dvec3());
        let free = DMat3::from_diagonal(DVec3::select(self.locks.rotation, DVec3::ZERO, DVec3::ONE));
        // A locked axis is decoupled from the others and given a moment of 1, so that the rest can be factored.
        let tensor =
            free * scaled * scaled.transpose() * free * f64::from(self.mass) + (DMat3::IDENTITY - free);
        let Some(factors) = nalgebra::Matrix3::from(tensor).cholesky() else {
            return (DMat3::ZERO, DMat3::ZERO);
        };
        let root = DMat3::from(factors.unpack());
        (root * free, root.inverse() * free)
    }
}
