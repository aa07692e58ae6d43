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
    /// How B's centre sets out, in A's space (m).
    shift: Vec3,
    /// How B turns, in A's space (rad).
    turn: Vec3,
    /// The most that A's turning bends that path away from its tangent (m).
    bend: f32,
    /// How far B's turning moves any point of it (m).
    pub swing: f32,
}

impl<'a> Forecast<'a> {
    #[inline]
    pub fn new(a: &'a Body, b: &'a Body, dt: f32) -> Self {
        let (offset, spin_a) = ((b.pose.position - a.pose.position).as_vec3(), spin(a));
        let (velocity, turn_a) = (b.velocity - a.velocity, spin_a.length() * dt);
        let to_a = a.pose.rotation.conjugate();
        let turn = to_a * (b.angular_velocity - spin_a) * dt;
        Self {
            a,
            b,
            dt,
            turn,
            shift: to_a * (velocity - spin_a.cross(offset)) * dt,
            bend: turn_a * (velocity.length() * dt + 0.5 * turn_a * offset.length()),
            swing: turn.length() * b.swing(),
        }
    }

    /// The most that any point of B moves in A's space (m).
    #[inline]
    pub fn length(&self) -> f32 {
        self.shift.length() + self.bend + self.swing
    }

    /// The most that a gap along `normal`, in A's axes, can shrink (m).
    #[inline]
    pub fn closing(&self, normal: Vec3) -> f32 {
        // A turn about the normal brings nothing nearer.
        (-self.shift.dot(normal)).max(0.0) + self.bend + self.turn.cross(normal).length() * self.b.swing()
    }

    /// The share of the step that passes before parts that are now apart run into each other.
    pub fn time_of_impact(&self, slop: f32, thickness: f32) -> Option<f32> {
        let shapes = [self.a, self.b].map(|body| Pivoted { shape: &body.shape, offset: body.shape_offset });
        let legs = (spin(self.a).length() * self.dt / LEG_ANGLE).ceil().clamp(1.0, MAX_LEGS);
        let mut start = self.b.pose.relative_to(&self.a.pose);
        (0..legs as u32).find_map(|index| {
            let [a, b] = self.poses((index + 1) as f32 / legs);
            let end = b.relative_to(&a);
            let leg = self.leg(std::mem::replace(&mut start, end), &end);
            let touching = if index == 0 { Start::Ignore } else { Start::MayDeepen };
            let impact = collide::first_impact(shapes, &leg, touching, slop, 0.5 * thickness)?;
            Some((index as f32 + impact.time) / legs)
        })
    }

    /// The poses of A and B after a share of the step.
    pub fn poses(&self, time: f32) -> [Pose; 2] {
        let (a, b, time) = (self.a, self.b, self.dt * time);
        [
            a.pose.advanced(a.velocity * time, spin(a) * time),
            b.pose.advanced(b.velocity * time, spin(b) * time),
        ]
    }

    /// The manifold for a patch found at `time`. It has that moment's normal and arms, and the gaps that
    /// the present velocities would close just then.
    pub fn manifold(&self, patch: &Patch, time: f32) -> Manifold {
        let [then_a, then_b] = self.poses(time);
        let relative = then_a.rotation.conjugate() * then_b.rotation;
        let mut manifold = Manifold::new(patch, relative, relative * self.b.shape_offset);
        manifold.follow([&then_a, &then_b], relative, Vec3::ZERO);
        for i in 0..patch.points.len() {
            let arm = then_b.rotation * manifold.points[i].truncate();
            let gap = manifold.points[i].w + manifold.closing_speed(self.a, self.b, arm) * self.dt * time;
            manifold.points[i] = (self.b.pose.rotation.conjugate() * arm).extend(gap);
        }
        manifold
    }

    fn leg(&self, start: Pose, end: &Pose) -> Leg {
        let turn = if self.b.round {
            Vec3::ZERO
        } else if spin(self.a) == Vec3::ZERO {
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

/// The angular velocity, as far as it changes the body's outline.
#[inline]
fn spin(body: &Body) -> Vec3 {
    if body.round { Vec3::ZERO } else { body.angular_velocity }
}
