//! The path of a body through a step.

use glam::{DVec3, Vec3, Vec3A};
use smallvec::{SmallVec, smallvec};

use crate::base::aabb::Aabb;
use crate::base::math::{Pose, rotation_vector};
use crate::base::portable::{MinMax, Rotation};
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
    /// The angular velocity until the next knot (rad a step). `None` is that of the shortest rotation, which is
    /// slow to compute and seldom needed.
    spin: Option<Vec3>,
}

impl Knot {
    fn spin_to(&self, next: &Knot) -> Vec3 {
        match self.spin {
            Some(spin) => spin,
            None if self.pose.rotation == next.pose.rotation => Vec3::ZERO,
            None => {
                let rotation = rotation_vector(next.pose.rotation.compose(self.pose.rotation.conjugate()));
                rotation / (next.time - self.time).fmax(f32::EPSILON)
            }
        }
    }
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
        Self { knots: smallvec![Knot { time: 0.0, pose: start, spin: None }] }
    }

    /// The path that the solver gave a body. It kept the velocities of its `start` until the time of its `impact`.
    pub fn solved(start: &BodyMotion, body: &Body, impact: Option<f32>, dt: f32) -> Self {
        let mut path = Self::new(start.pose());
        if let Some(time) = impact.filter(|&time| time < 1.0 && body.is_dynamic()) {
            // The spin before the impact is not kept, so the rotation is spread over the step.
            let Pose { position, mut rotation } = start.pose();
            if rotation != body.pose.rotation {
                rotation = rotation.nlerp(body.pose.rotation, time);
            }
            path.move_to(
                time,
                Pose { position: position + (start.velocity() * (dt * time)).as_dvec3(), rotation },
            );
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
        if elapsed == 0.0 {
            return from.pose;
        }
        Pose {
            position: self.position_at(time),
            ..from.pose.advanced(Vec3::ZERO, from.spin_to(to) * elapsed)
        }
    }

    #[inline]
    fn position_at(&self, time: f32) -> DVec3 {
        if time >= 1.0 {
            return self.end().position;
        }
        let [from, to] = self.piece_at(time);
        from.pose.position.lerp(to.pose.position, ((time - from.time) / (to.time - from.time)).into())
    }

    /// Whether `holds` for every straight piece of the path of `other` relative to this one, given by its two ends.
    #[inline]
    pub fn all_pieces(&self, other: &Self, holds: impl Fn(Vec3A, Vec3A) -> bool) -> bool {
        let mut time = 0.0;
        let mut from = (other.start().position - self.start().position).as_vec3a();
        while time < 1.0 {
            time = self.next_knot(time).fmin(other.next_knot(time));
            let to = (other.position_at(time) - self.position_at(time)).as_vec3a();
            if !holds(std::mem::replace(&mut from, to), to) {
                return false;
            }
        }
        true
    }

    /// Those that it has just after `time`.
    pub fn rates_at(&self, time: f32) -> Rates {
        let [from, to] = self.piece_at(time);
        let duration = (to.time - from.time).fmax(f32::EPSILON);
        Rates {
            linear: (to.pose.position - from.pose.position).as_vec3() / duration,
            angular: from.spin_to(to),
        }
    }

    /// The time of the first knot after `time`.
    pub fn next_knot(&self, time: f32) -> f32 {
        self.piece_at(time)[1].time
    }

    /// Contains a `body` that follows it.
    pub fn aabb(&self, body: &Body) -> Aabb {
        let reach = if body.angular_bound > 0.0 { self.angular_motion() * body.angular_bound } else { 0.0 };
        let aabb = body.aabb(reach.fmin(body.bounding_radius));
        let at = |knot: &Knot| aabb.translated((knot.pose.position - body.pose.position).as_vec3());
        self.knots.iter().map(at).fold(Aabb::EMPTY, Aabb::merged)
    }

    /// The furthest that its rotation takes a point at unit distance from where it began.
    pub fn angular_motion(&self) -> f32 {
        let of_piece = |[from, to]: &[Knot; 2]| match from.spin {
            Some(spin) => spin.length() * (to.time - from.time),
            None => 2.0 * to.pose.rotation.compose(from.pose.rotation.conjugate()).xyz().length(),
        };
        self.knots.array_windows().map(of_piece).sum()
    }

    /// Ends it at `time`, in `pose`. It must be continued to the time 1 before it is read again.
    pub fn cut(&mut self, time: f32, pose: Pose) {
        self.knots.retain(|knot| knot.time < time);
        self.knots.push(Knot { time, pose, spin: None });
    }

    /// Continues it to a pose, by the shortest rotation.
    pub fn move_to(&mut self, time: f32, pose: Pose) {
        self.knots.push(Knot { time, pose, spin: None });
    }

    /// Continues it to the end of the step.
    pub fn coast(&mut self, rates: Rates) {
        let last = self.knots.last_mut().expect("a first knot");
        let left = 1.0 - last.time;
        last.spin = Some(rates.angular);
        let pose = last.pose.advanced(rates.linear * left, rates.angular * left);
        self.knots.push(Knot { time: 1.0, pose, spin: None });
    }

    fn piece_at(&self, time: f32) -> [&Knot; 2] {
        let last = self.knots.len() - 1;
        let next = (1..last).find(|&index| self.knots[index].time > time).unwrap_or(last);
        [&self.knots[next - 1], &self.knots[next]]
    }
}
