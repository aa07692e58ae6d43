//! A target that is given for the end of a frame, and where that puts it at the end of each step.

use b3d_physics::{MAX_COORDINATE, Target};
use glam::{DVec3, Vec3};

use crate::motion::{VelocityEstimate, turned};

#[derive(Clone)]
pub(super) struct MovingTarget {
    /// As it was given.
    pub goal: Target,
    /// If not, they are estimated.
    has_velocities: bool,
    estimate: VelocityEstimate,
    /// Whether it has been given since the last frame.
    is_new: bool,
    /// From the time that it was for to the end of this frame (s).
    age: f32,
    /// Whether the world lacks its last word.
    pub is_pending: bool,
}

impl MovingTarget {
    /// Puts a goal in place of any that `slot` has.
    pub fn set(slot: &mut Option<Self>, goal: Target, velocities: Option<(Vec3, Vec3)>) {
        let (estimate, age) = slot.as_ref().map_or_else(Default::default, |old| (old.estimate, old.age));
        let (linear, angular) = velocities.unwrap_or_default();
        let (goal, has_velocities) = (goal.moving(linear, angular), velocities.is_some());
        *slot = Some(Self { goal, has_velocities, estimate, is_new: true, age, is_pending: true });
    }

    /// For a frame, or a step that the program runs itself.
    pub fn begin_frame(&mut self, seconds: f32) {
        self.age += seconds;
        if std::mem::take(&mut self.is_new) {
            let elapsed = std::mem::take(&mut self.age);
            self.estimate.update(self.goal.position.as_vec3(), self.goal.rotation, elapsed);
        }
    }

    /// The target for a step that ends `until_end` before the frame does (s). Estimated velocities only lead up to the goal.
    /// Given ones go on past it, which the world sees to.
    pub fn for_step(&mut self, until_end: f32) -> Target {
        let time = self.age - until_end;
        let (linear, angular) = if self.has_velocities || time > 0.0 {
            (self.goal.velocity, self.goal.angular_velocity)
        } else {
            (self.estimate.linear, self.estimate.angular)
        };
        let time = if self.is_pending { time } else { 0.0 };
        self.is_pending &= if self.has_velocities { time < 0.0 } else { time <= 0.0 };

        let mut target = self.goal.moving(linear, angular);
        let limit = DVec3::splat(MAX_COORDINATE);
        target.position = (target.position + (linear * time).as_dvec3()).clamp(-limit, limit);
        target.rotation = turned(target.rotation, angular, time);
        target
    }
}
