//! The bodies of a cluster, and the conversions between their velocities and the solver's scaled ones.

use glam::{DMat3, DVec3, Quat, Vec3, Vec3A};

use super::block::Vec6;
use crate::base::limits::MAX_ANGULAR_SPEED;
use crate::base::math::{clamp_length, rotation_by};
use crate::base::portable::{Lanes4, Rotation};
use crate::bodies::Body;
use crate::solver::body::{InertiaFrame, SolverBody, SpatialVector, last_solved_spin};

#[derive(Clone, Copy, Debug)]
pub(super) struct ClusterBody {
    pub mass: f64,
    root_mass: f64,
    /// 1/√m along each world axis, or 0 where that is locked.
    inverse_root_mass: DVec3,
    /// Takes a world angular impulse to [solver space](crate::solver::body).
    pub to_solver: DMat3,
    /// The reciprocals of its moments of inertia about the axes of that space (1/kg·m²).
    pub inverse_moments: DVec3,
    pub bounding_radius: f32,
    /// Of the centre of mass, at the start of the step.
    pub position: DVec3,
    /// With the present rotation, if it has joints.
    pub frame: InertiaFrame,
    /// Since the start of the step.
    pub translation: Vec3,
    /// The velocity at the end of the last sub-step.
    pub last_velocity: Vec6,
    /// What the cluster's rows have added to the velocity in this sub-step. The warm start repeats it in the next.
    pub velocity_change: Vec6,
    /// What restitution has added to the velocity and to the displacement in this sub-step.
    pub rebound: Option<[Vec6; 2]>,
    /// If it has joints and precesses: its spin after the last solve, and what the gyroscopic term has added.
    pub gyroscopic: Option<[DVec3; 2]>,
}

impl ClusterBody {
    pub fn new(body: &Body, records: &SolverBody) -> Self {
        let mass = f64::from(body.mass);
        let root_mass = mass.sqrt();
        let [x, y, z] = records.frame.to_solver.map(|row| row.truncate().as_dvec3());
        let mut this = Self {
            mass,
            root_mass,
            inverse_root_mass: DVec3::select(
                body.locks.translation,
                DVec3::ZERO,
                DVec3::splat(1.0 / root_mass),
            ),
            to_solver: DMat3::from_cols(x, y, z).transpose(),
            inverse_moments: DVec3::new(x.length_squared(), y.length_squared(), z.length_squared()),
            bounding_radius: body.bounding_radius,
            position: body.pose.position,
            frame: *records.frame,
            translation: Vec3::ZERO,
            last_velocity: Vec6::ZERO,
            velocity_change: Vec6::ZERO,
            rebound: None,
            gyroscopic: last_solved_spin(body, records.initial).map(|spin| {
                [spin, Vec3A::from_vec4(records.initial.velocity.angular) - spin].map(Vec3A::as_dvec3)
            }),
        };
        this.last_velocity = this.scaled(&records.initial.velocity);
        this
    }

    #[inline]
    pub fn has_locked_translation(&self) -> bool {
        self.inverse_root_mass.cmpeq(DVec3::ZERO).any()
    }

    #[inline]
    pub fn scaled(&self, velocity: &SpatialVector) -> Vec6 {
        Vec6::new(
            velocity.linear.truncate().as_dvec3() * self.root_mass,
            velocity.angular.truncate().as_dvec3(),
        )
    }

    #[inline]
    pub fn unscaled(&self, velocity: &Vec6) -> SpatialVector {
        SpatialVector {
            linear: (velocity.linear() * self.inverse_root_mass).as_vec3().extend(0.0),
            angular: velocity.angular().as_vec3().extend(0.0),
        }
    }

    /// Its part of a Jacobian, from a linear part and an angular part that is already in solver space.
    #[inline]
    pub fn jacobian(&self, direction: DVec3, angular: DVec3) -> Vec6 {
        Vec6::new(direction * self.inverse_root_mass, angular)
    }

    /// Its part of the Jacobian of a force along `direction` and a `torque`, both in world axes.
    #[inline]
    pub fn wrench_jacobian(&self, direction: DVec3, torque: DVec3) -> Vec6 {
        self.jacobian(direction, self.to_solver * torque)
    }

    /// In world axes (rad/s).
    #[inline]
    pub fn angular_velocity(&self, velocity: &Vec6) -> Vec3A {
        clamp_length((self.to_solver.transpose() * velocity.angular()).as_vec3a(), MAX_ANGULAR_SPEED)
    }

    /// Its rotation in a sub-step `h` at `velocity`, plus its translation over its bounding radius.
    #[inline]
    pub fn relative_motion(&self, velocity: &Vec6, h: f32) -> f32 {
        let speed = self.unscaled(velocity).linear.norm();
        (self.angular_velocity(velocity).length() + speed / self.bounding_radius) * h
    }

    /// About the root mean square of its points' speeds (m/s).
    pub fn speed(&self, velocity: &Vec6) -> f64 {
        (*velocity * *velocity).sum().sqrt() / self.root_mass
    }

    /// Whether two of its velocities differ by no more than `speed` at any of its points.
    #[inline]
    pub fn is_near(&self, first: &Vec6, second: &Vec6, speed: f64) -> bool {
        // The scaled length is √m times the root mean square of its points' speeds.
        let difference = *first - *second;
        (difference * difference).sum() <= 0.25 * speed * speed * self.mass
    }

    /// Its translation and rotation after a sub-step `h` at `velocity`.
    pub fn pose_after(&self, velocity: &Vec6, h: f32) -> (Vec3, Quat) {
        let rotation =
            rotation_by(self.angular_velocity(velocity) * h).compose(Quat::from_vec4(self.frame.rotation));
        (self.translation + self.unscaled(velocity).linear.truncate() * h, rotation)
    }
}
