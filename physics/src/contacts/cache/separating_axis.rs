//! Cached separating axes, which prove that a pair is still apart.
//!
//! Most pairs of nearby bodies do not touch. These records are one cache line each, in dense lists, so such a
//! pair is skipped without reading its contact or its bodies.

use glam::{DVec3, Quat, Vec3, Vec3A, Vec4};
use serde::{Deserialize, Serialize};

use super::Separation;
use crate::base::math::Pose;
use crate::base::portable::{Lanes4, MinMax, Reduce, Rotation};
use crate::base::stored::{are_finite, is_rotation, is_unit};
use crate::bodies::Body;

/// A compact copy of a body's pose and velocity.
#[derive(Clone, Copy, Debug)]
#[repr(C, align(64))]
pub(crate) struct BodyMotion {
    rotation: Quat,
    /// `w` is [`Body::angular_speed_bound`].
    velocity: Vec4,
    position: DVec3,
    angular_bound: f32,
    /// The square of its angular speed (rad²/s²).
    pub spin_squared: f32,
}

/// A separating axis of two bodies, fixed in the world.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[repr(C, align(64))]
pub(crate) struct CachedAxis {
    /// The direction from A to B. `w` is how far apart along it their centres would be if they touched (m).
    plane: Vec4,
    /// Of A and B, when it was cached.
    rotations: [Quat; 2],
    pub bodies: [u32; 2],
    /// The pair's speculative gap (m).
    gap: f32,
    valid: bool,
    /// Whether its bodies could be a [near pair](crate::contacts::near_pairs).
    pub may_be_near: bool,
    /// The same for contacts that are likely to run the same code in the next step. It is 0 for one that was recycled.
    pub code_path: u8,
}

impl BodyMotion {
    #[inline]
    pub fn of(body: &Body) -> Self {
        Self {
            rotation: body.pose.rotation,
            velocity: body.velocity.extend(body.angular_speed_bound),
            position: body.pose.position,
            angular_bound: body.angular_bound,
            spin_squared: body.angular_velocity.length_squared(),
        }
    }

    #[inline]
    pub fn pose(&self) -> Pose {
        Pose { position: self.position, rotation: self.rotation }
    }

    #[inline]
    pub fn velocity(&self) -> Vec3 {
        self.velocity.truncate()
    }

    /// Whether it is up to date.
    pub fn matches(&self, body: &Body) -> bool {
        let Self { rotation, velocity, position, angular_bound, .. } = Self::of(body);
        (self.rotation, self.velocity, self.position, self.angular_bound)
            == (rotation, velocity, position, angular_bound)
    }
}

impl CachedAxis {
    pub fn invalid(bodies: [u32; 2], may_be_near: bool) -> Self {
        Self {
            plane: Vec4::ZERO,
            rotations: [Quat::IDENTITY; 2],
            bodies,
            gap: 0.0,
            valid: false,
            may_be_near,
            code_path: 0,
        }
    }

    /// Caches a separation at the bodies' present poses. `None` invalidates it.
    #[inline]
    pub fn set(&mut self, [a, b]: [&Body; 2], separation: Option<Separation>, gap: f32) {
        self.gap = gap;
        self.valid = separation.is_some();
        if let Some(Separation { normal, distance }) = separation {
            let normal = a.pose.rotation.rotate(Vec3A::from(normal));
            let offset = (b.pose.position - a.pose.position).as_vec3a();
            let rounding = 4.0 * f32::EPSILON * offset.abs().fmax_element();
            self.plane = normal.extend(normal.dot(offset) - distance + rounding);
            self.rotations = [a.pose.rotation, b.pose.rotation];
        }
    }

    /// The direction from A to B, in world axes.
    #[inline]
    pub fn normal(&self) -> Option<Vec3A> {
        self.valid.then(|| Vec3A::from_vec4(self.plane))
    }

    /// For one that was deserialised.
    pub fn is_sound(&self) -> bool {
        let is_plane = || is_unit(Vec3A::from_vec4(self.plane)) && are_finite(&[self.plane.w, self.gap]);
        !self.valid || is_plane() && self.rotations.into_iter().all(is_rotation)
    }

    pub fn invalidate(&mut self) {
        self.valid = false;
    }

    /// Whether the bodies are too far apart for a manifold, and cannot touch within `dt`, by a factor of `margin`. `motions` is by body index.
    #[inline]
    pub fn separates(&self, motions: &[BodyMotion], dt: f32, margin: f32) -> bool {
        if !self.valid {
            return false;
        }
        let (a, b) = (&motions[self.bodies[0] as usize], &motions[self.bodies[1] as usize]);
        self.plane_for([a, b]).is_some_and(|(normal, reach)| {
            let distance = normal.dot((b.position - a.position).as_vec3a()) - reach;
            let closing = normal.dot(Vec3A::from_vec4(a.velocity - b.velocity)) + a.velocity.w + b.velocity.w;
            distance > margin * self.gap.fmax(closing * dt)
        })
    }

    /// The direction from A to B, and a distance along it between their centres at which they are apart (m).
    #[inline]
    pub fn plane_for(&self, [a, b]: [&BodyMotion; 2]) -> Option<(Vec3A, f32)> {
        // A unit vector moves at most twice as far as the unit quaternion that rotates it.
        let angular_motion =
            |body: &BodyMotion, then: Quat| 2.0 * (body.rotation - then).norm() * body.angular_bound;
        self.valid.then(|| {
            let turned = angular_motion(a, self.rotations[0]) + angular_motion(b, self.rotations[1]);
            (Vec3A::from_vec4(self.plane), self.plane.w + turned)
        })
    }
}
