//! The path of a body through a step.

use glam::Vec3;
use smallvec::{SmallVec, smallvec};

use crate::base::math::{Pose, rotation_vector};
use crate::bodies::Body;
use crate::contacts::BodyMotion;

/// The poses of a centre of mass over time, which runs from 0 to 1. Its velocities are constant between knots.
#[derive(Clone, Debug)]
pub(super) struct Path {
    /// In order of time. The first is at 0, and the last at 1.
    knots: SmallVec<[Knot; 3]>,
}

#[derive(Clone, Copy, Debug)]
struct Knot {
    time: f32,
    pose: Pose,
    /// The angular velocity until the next knot (rad a step).
    spin: Vec3,
}

/// Linear and angular velocity, in metres and radians a step.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Rates {
    pub linear: Vec3,
    pub angular: Vec3,
}

impl Path {
    /// It must be continued to the time 1 before it is read.
    pub fn new(start: Pose) -> Self {
        Self { knots: smallvec![Knot { time: 0.0, pose: start, spin: Vec3::ZERO }] }
    }

    /// The path that the solver gave a body. It kept the velocities of its `start` until the time of its `impact`.
    pub fn solved(start: &BodyMotion, body: &Body, impact: Option<f32>, dt: f32) -> Self {
        let mut path = Self::new(start.pose());
        if let Some(time) = impact.filter(|&time| time < 1.0 && body.is_dynamic()) {
            // The spin before the impact is not kept, so the rotation is spread over the step.
            let rotation = rotation_between(&start.pose(), &body.pose);
            path.move_to(time, start.pose().advanced(start.velocity() * (dt * time), rotation * time));
        }
        path.move_to(1.0, body.pose);
        path
    }

    pub fn start(&self) -> &Pose {
        &self.knots[0].pose
    }

    pub fn end(&self) -> &Pose {
        &self.knots[self.knots.len() - 1].pose
    }

    pub fn pose_at(&self, time: f32) -> Pose {
        if time >= 1.0 {
            return *self.end();
        }
        let [from, to] = self.piece_at(time);
        let elapsed = time - from.time;
        let position = from.pose.position.lerp(to.pose.position, (elapsed / (to.time - from.time)).into());
        Pose { position, ..from.pose.advanced(Vec3::ZERO, from.spin * elapsed) }
    }

    /// Those that it has just after `time`.
    pub fn rates_at(&self, time: f32) -> Rates {
        let [from, to] = self.piece_at(time);
        let duration = (to.time - from.time).max(f32::EPSILON);
        Rates { linear: (to.pose.position - from.pose.position).as_vec3() / duration, angular: from.spin }
    }

    /// The time of the first knot after `time`.
    pub fn next_knot(&self, time: f32) -> f32 {
        self.piece_at(time)[1].time
    }

    /// The positions of its knots, from its start (m).
    pub fn offsets(&self) -> impl Iterator<Item = Vec3> {
        self.knots.iter().map(|knot| (knot.pose.position - self.start().position).as_vec3())
    }

    /// The total angle that it turns through (rad).
    pub fn angle(&self) -> f32 {
        self.knots.array_windows().map(|[from, to]| from.spin.length() * (to.time - from.time)).sum()
    }

    /// Ends it at `time`, in `pose`. It must be continued to the time 1 before it is read again.
    pub fn cut(&mut self, time: f32, pose: Pose) {
        self.knots.retain(|knot| knot.time < time);
        self.knots.push(Knot { time, pose, spin: Vec3::ZERO });
    }

    /// Continues it to a pose, by the shortest rotation.
    pub fn move_to(&mut self, time: f32, pose: Pose) {
        let last = self.knots.last_mut().expect("a first knot");
        last.spin = rotation_between(&last.pose, &pose) / (time - last.time).max(f32::EPSILON);
        self.knots.push(Knot { time, pose, spin: Vec3::ZERO });
    }

    /// Continues it to the end of the step.
    pub fn coast(&mut self, rates: Rates) {
        let last = self.knots.last_mut().expect("a first knot");
        let left = 1.0 - last.time;
        last.spin = rates.angular;
        let pose = last.pose.advanced(rates.linear * left, rates.angular * left);
        self.knots.push(Knot { time: 1.0, pose, spin: Vec3::ZERO });
    }

    fn piece_at(&self, time: f32) -> [&Knot; 2] {
        let last = self.knots.len() - 1;
        let next = (1..last).find(|&index| self.knots[index].time > time).unwrap_or(last);
        [&self.knots[next - 1], &self.knots[next]]
    }
}

fn rotation_between(from: &Pose, to: &Pose) -> Vec3 {
    if from.rotation == to.rotation {
        Vec3::ZERO
    } else {
        rotation_vector(to.rotation * from.rotation.conjugate())
    }
}
