//! Manifolds that are generated at a later time in the step.

use glam::{Vec3, Vec3A};

use crate::base::math::Pose;
use crate::base::portable::{Direction, Rotation};
use crate::bodies::Body;
use crate::contacts::Manifold;
use crate::geometry::Patch;

/// A pair, extrapolated at its present velocities.
pub(crate) struct PredictedPair<'a> {
    bodies: [&'a Body; 2],
    /// How far ahead (s).
    time: f32,
    /// B's displacement from its extrapolated position, in world axes (m).
    correction: Vec3,
    pub poses: [Pose; 2],
}

impl<'a> PredictedPair<'a> {
    #[inline]
    pub fn new(bodies: [&'a Body; 2], time: f32) -> Self {
        let later =
            |body: &Body| body.pose.advanced(body.velocity * time, body.shape_angular_velocity() * time);
        Self { bodies, time, correction: Vec3::ZERO, poses: [later(bodies[0]), later(bodies[1])] }
    }

    /// The same, with B displaced by `correction` in world axes.
    #[inline]
    pub fn corrected(mut self, correction: Vec3) -> Self {
        self.poses[1].position += correction.as_dvec3();
        Self { correction, ..self }
    }

    /// B's pose in A's space.
    #[inline]
    pub fn relative_pose(&self) -> Pose {
        self.poses[1].relative_to(&self.poses[0])
    }

    /// The manifold for a patch found at the predicted poses. It has their normal and lever arms. Its separations
    /// are extrapolated back to the start of the step, so that the solver closes them at the predicted time.
    #[inline]
    pub fn manifold(&self, patch: &Patch) -> Manifold {
        let [a, b] = self.bodies;
        let [pose_a, pose_b] = &self.poses;
        let normal = pose_a.rotation.rotate(patch.normal);
        let offset = (pose_b.position - pose_a.position).as_vec3a();
        let (spin_a, spin_b) = (Vec3A::from(a.angular_velocity), Vec3A::from(b.angular_velocity));
        // The closing speed at B's centre of mass, and its gradient with respect to the lever arm.
        let closing = (Vec3A::from(a.velocity - b.velocity) + spin_a.crossed(offset)).dot(normal);
        let gradient = normal.crossed(spin_a - spin_b);
        let origin = pose_b.rotation.rotate(Vec3A::from(b.shape_offset));

        let mut manifold =
            Manifold::blank(patch, pose_a.rotation.conjugate().rotate(offset + origin).as_dvec3());
        manifold.normal = normal.into();
        manifold.offset = offset.into();
        for (point, found) in manifold.points.iter_mut().zip(&patch.points) {
            let arm = pose_a.rotation.rotate(found.position) + origin;
            let separation = found.separation + (closing + gradient.dot(arm)) * self.time
                - normal.dot(self.correction.into());
            *point = b.pose.rotation.conjugate().rotate(arm).extend(separation);
        }
        manifold
    }
}
