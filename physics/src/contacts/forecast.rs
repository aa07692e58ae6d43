//! Contacts that are still to come: a fast pair is swept before the solve, and a true hit becomes a manifold.
//!
//! The solver then meets the impact at its proper time within the step, with friction and bounce, and
//! the rest of the step is not lost.

use glam::Vec3;

use super::Manifold;
use crate::body::Body;
use crate::collide::{self, Leg, Patch, Pivoted, Start};
use crate::math::{Pose, rotation_vector};
use crate::tuning::{LEG_ANGLE, MAX_LEGS};

/// Where a pair would go in this step at its present velocities.
pub(super) struct Forecast<'a> {
    a: &'a Body,
    b: &'a Body,
    dt: f32,
    legs: u32,
    /// The first leg, which is most often the only one.
    first: Leg,
}

impl<'a> Forecast<'a> {
    /// `now` is B's pose in A's space.
    pub fn new(a: &'a Body, b: &'a Body, now: &Pose, dt: f32) -> Self {
        let turn_a = if a.round { 0.0 } else { a.angular_velocity.length() * dt };
        let legs = (turn_a / LEG_ANGLE).ceil().clamp(1.0, MAX_LEGS) as u32;
        let mut forecast = Self {
            a,
            b,
            dt,
            legs,
            first: Leg { start: *now, shift: Vec3::ZERO, turn: Vec3::ZERO, swing: 0.0 },
        };
        forecast.first = forecast.leg(*now, 0);
        forecast
    }

    /// About how far any point of B moves in A's space (m).
    pub fn length(&self) -> f32 {
        (self.first.shift.length() + self.first.swing) * self.legs as f32
    }

    /// How far B's turning moves any point of it (m).
    pub fn swing(&self) -> f32 {
        self.first.swing * self.legs as f32
    }

    /// The most that a gap along `normal`, in A's axes, can shrink (m).
    pub fn closing(&self, normal: Vec3) -> f32 {
        if self.legs == 1 {
            (-self.first.shift.dot(normal)).max(0.0) + self.first.swing
        } else {
            self.length()
        }
    }

    /// The share of the step that passes before parts that are now apart run into each other.
    pub fn time_of_impact(&self, slop: f32, thickness: f32) -> Option<f32> {
        let shapes = [self.a, self.b].map(|body| Pivoted { shape: &body.shape, offset: body.shape_offset });
        (0..self.legs).find_map(|index| {
            let (leg, start) = match index {
                0 => (self.first, Start::Ignore),
                _ => (self.leg(self.relative(index as f32 / self.legs as f32), index), Start::MayDeepen),
            };
            let impact = collide::first_impact(shapes, &leg, start, slop, 0.5 * thickness)?;
            Some((index as f32 + impact.time) / self.legs as f32)
        })
    }

    /// The poses of A and B after a share of the step.
    pub fn poses(&self, time: f32) -> [Pose; 2] {
        let spin = |body: &Body| if body.round { Vec3::ZERO } else { body.angular_velocity };
        [self.a, self.b]
            .map(|body| body.pose.advanced(body.velocity * (self.dt * time), spin(body) * (self.dt * time)))
    }

    /// The manifold for a patch found at `time`. It has the impact's normal and arms, and the gaps that
    /// the present velocities would close just then.
    pub fn manifold(&self, patch: &Patch, time: f32) -> Manifold {
        let [then_a, then_b] = self.poses(time);
        let relative = then_a.rotation.conjugate() * then_b.rotation;
        let mut manifold = Manifold::new(patch, relative, relative * self.b.shape_offset);
        manifold.follow([&then_a, &then_b], relative, Vec3::ZERO);
        manifold.time = time.max(f32::MIN_POSITIVE);
        for i in 0..patch.points.len() {
            let arm = then_b.rotation * manifold.points[i].truncate();
            let gap = manifold.points[i].w + manifold.closing_speed(self.a, self.b, arm) * self.dt * time;
            manifold.points[i] = (self.b.pose.rotation.conjugate() * arm).extend(gap);
        }
        manifold
    }

    fn relative(&self, time: f32) -> Pose {
        let [a, b] = self.poses(time);
        b.relative_to(&a)
    }

    fn leg(&self, start: Pose, index: u32) -> Leg {
        let end = self.relative((index + 1) as f32 / self.legs as f32);
        let turn = if self.b.round {
            Vec3::ZERO
        } else if self.a.round || self.a.angular_velocity == Vec3::ZERO {
            // Exact however many turns B makes.
            self.a.pose.rotation.conjugate() * self.b.angular_velocity * self.dt
        } else {
            rotation_vector(end.rotation * start.rotation.conjugate())
        };
        Leg {
            start,
            shift: (end.position - start.position).as_vec3(),
            turn,
            swing: turn.length() * self.b.reach,
        }
    }
}
