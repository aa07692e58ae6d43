//! Whether a wheel can get onto what its cast has found.
//!
//! A cast finds every face that looks up the strut: also one that is buried in a wall of boxes, the underside of the road when the vehicle
//! is on its roof, and a sloping roof overhead. A hit that continues the wheel's path needs no check, and nearly all do.

use glam::{Mat3A, Vec3A};

use super::cast::{MIN_COSINE, WheelHit};
use crate::base::aabb::Aabb;
use crate::base::math::Pose;
use crate::base::portable::{Direction, MinMax};
use crate::bodies::Body;
use crate::geometry::convex::Sphere;
use crate::geometry::shape::Shape;
use crate::geometry::{ConvexPart, PlacedShape, Ray, SimplexCache, Tolerance, axis};

/// A hub that must rise by more than this fraction of its radius has come onto other ground. There must be as much room over that.
const STEP: f32 = 0.1;

/// A body near the wheels, at the end of the step.
pub(super) struct Obstacle<'a> {
    pub index: u32,
    pub body: &'a Body,
    pub shape: &'a Shape,
    /// Of its centre of mass.
    pub pose: Pose,
    /// The chassis' axes in the shape's space.
    pub axes: Mat3A,
    /// Their sum is the chassis' centre of mass there. The first alone is rounded too coarsely on a large shape.
    pub base: Vec3A,
    pub remainder: Vec3A,
    /// How far that moves over the body within the step, and the chassis' rotation vector against it, in the chassis' axes.
    pub moved: Vec3A,
    pub turned: Vec3A,
}

/// One wheel over one step.
pub(super) struct Reach<'a> {
    pub obstacles: &'a [Obstacle<'a>],
    /// The origin and the axes of wheel space, from the chassis' centre of mass in its axes.
    pub rest: Vec3A,
    pub axes: Mat3A,
    pub radius: f32,
    /// The height of the hub at the start, and the highest that it can have (m).
    pub hub: f32,
    pub travel: f32,
}

impl Reach<'_> {
    /// How far the wheel moves over an obstacle, in wheel space.
    #[inline]
    pub fn moved(&self, obstacle: &Obstacle) -> Vec3A {
        self.axes.mul_transpose_vec3a(obstacle.moved + obstacle.turned.crossed(self.rest))
    }

    /// `is_middle` says that the hit is under the middle of the tread. Only then may the wheel be sunk in the ground beyond its hub.
    #[inline]
    pub fn allows(&self, hit: &WheelHit, obstacle: &Obstacle, moved: Vec3A, is_middle: bool) -> bool {
        if hit.point.y > self.travel && !self.enters(obstacle, hit.point.with_y(self.travel), moved) {
            return false;
        }
        // How much lower the plane was at the start.
        let approach = (hit.normal.dot(moved) / hit.normal.y.fmax(MIN_COSINE)).fmin(0.0);
        if hit.height + approach <= self.hub + STEP * self.radius {
            return true;
        }
        let center_of_mass = -self.axes.mul_transpose_vec3a(self.rest) - moved;
        let touch = hit.point.y + approach;
        (touch <= self.hub
            || is_middle && touch <= self.travel && hit.normal.dot(center_of_mass - hit.point) > 0.0)
            && self.has_room(hit)
    }

    /// Whether a point of wheel space passes through an obstacle's surface within the step.
    #[cold]
    fn enters(&self, obstacle: &Obstacle, point: Vec3A, moved: Vec3A) -> bool {
        let start = self.in_shape(obstacle, point - moved).as_dvec3() + obstacle.base.as_dvec3();
        let ray = Ray { origin: start, delta: (obstacle.axes * (self.axes * moved)).as_dvec3() };
        ray.cast(obstacle.shape.geometry(), 1.0).is_some()
    }

    #[cold]
    fn has_room(&self, hit: &WheelHit) -> bool {
        let radius = 0.5 * STEP * self.radius;
        let probe = ConvexPart::Sphere(Sphere { center: Vec3A::ZERO, radius });
        let mut has_room = true;
        for obstacle in self.obstacles {
            let center = self.in_shape(obstacle, hit.point + hit.normal * 2.0 * radius);
            let placed = PlacedShape::of(obstacle.shape.geometry(), Mat3A::IDENTITY, -obstacle.base);
            placed.visit(&Aabb::from_center(center, Vec3A::splat(radius)), |_, part| {
                let cache = &mut SimplexCache::default();
                has_room &=
                    axis::search(&part.translated(-center), &probe, Tolerance::EXACT, cache).separation > 0.0;
            });
        }
        has_room
    }

    /// A point of wheel space in the axes of an obstacle's shape, from its `base`.
    fn in_shape(&self, obstacle: &Obstacle, point: Vec3A) -> Vec3A {
        obstacle.remainder + obstacle.axes * (self.rest + self.axes * point)
    }
}
