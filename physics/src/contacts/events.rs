//! Reports of bodies meeting and parting.

use std::collections::VecDeque;

use glam::{DVec3, Vec3};

use super::{Contact, Manifold};
use crate::body::{Bodies, BodyId};
use crate::collide::Collider;
use crate::limits::MAX_EVENTS;

/// Two bodies began or ceased to touch. Each beginning is followed by exactly one end: sleep makes
/// none, and removing a body does.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ContactEvent {
    /// Whether they met; if not, they parted.
    pub began: bool,
    /// Whether one is a sensor.
    pub sensor: bool,
    /// The body that was added first. It may have been removed since.
    pub a: BodyId,
    /// The other.
    pub b: BodyId,
    /// The user data of `a` and of `b`.
    pub user_data: [u64; 2],
    /// Where they touch. For an end, the centre of mass of the smaller or moving body.
    pub point: DVec3,
    /// A unit vector from `a` to `b`; zero for an end.
    pub normal: Vec3,
    /// How fast they closed in along the normal when they met (m/s).
    pub speed: f32,
    /// What they pushed each other with along the normal, over the step (N·s).
    pub impulse: f32,
}

/// How two bodies touch. The normal runs from the first to the second.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Touch {
    pub point: DVec3,
    pub normal: Vec3,
    pub speed: f32,
    pub impulse: f32,
}

impl ContactEvent {
    /// A beginning if there is a touch, and else an end.
    pub(crate) fn new(
        bodies: &Bodies,
        [first, second]: [u32; 2],
        sensor: bool,
        touch: Option<Touch>,
    ) -> Self {
        let parted = || Touch { point: bodies.all[second].pose.position, ..Touch::default() };
        let Touch { point, normal, speed, impulse } = touch.unwrap_or_else(parted);
        let (a, b) = (bodies.id(first), bodies.id(second));
        let (a, b, normal) = if a < b { (a, b, normal) } else { (b, a, Vec3::ZERO - normal) };
        let user_data = [a, b].map(|id| bodies.all[id.index].user_data);
        Self { began: touch.is_some(), sensor, a, b, user_data, point, normal, speed, impulse }
    }
}

impl Contact {
    /// How solid bodies touch, going by the manifold that pushed hardest or else is nearest. The point
    /// is right only before the solve, or for bodies that it hardly moved.
    pub(crate) fn touch(&self, bodies: &Bodies) -> Option<Touch> {
        let (a, b) = (&bodies.all[self.a], &bodies.all[self.b]);
        let rank = |x: &&Manifold, y: &&Manifold| {
            x.impulse.total_cmp(&y.impulse).then(y.least_gap().total_cmp(&x.least_gap()))
        };
        let manifold = self.manifolds.iter().max_by(rank)?;
        let least = manifold.least_gap();
        let nearest = manifold.points().iter().filter(|point| point.w <= least + self.slop());
        let arm = b.pose.rotation * nearest.clone().map(|point| point.truncate()).sum::<Vec3>()
            / nearest.count() as f32;
        Some(Touch {
            point: a.pose.position + (manifold.offset + arm).as_dvec3(),
            normal: manifold.normal,
            speed: manifold.closing_speed(a, b, arm).max(0.0),
            impulse: self.impulse(),
        })
    }

    /// What it pushed with over the last step (N·s).
    pub(crate) fn impulse(&self) -> f32 {
        self.manifolds.iter().fold(0.0, |sum, manifold| sum + manifold.impulse)
    }

    /// How the shapes of a sensor pair overlap, if they do.
    pub(crate) fn overlap(&mut self, bodies: &Bodies, collider: &mut Collider) -> Option<Touch> {
        let (a, b) = (&bodies.all[self.a], &bodies.all[self.b]);
        // An overlap ends a little further out than it begins, so that one at rest does not flicker.
        let gap = if self.begun { self.slop() } else { 0.0 };
        let patch = self.patches([a, b], &b.pose.relative_to(&a.pose), gap, collider).first()?;
        let (normal, arm) = (a.pose.rotation * patch.normal, a.pose.rotation * patch.points[0].position);
        let speed = (a.velocity - b.velocity).dot(normal).max(0.0);
        Some(Touch { point: b.shape_pose().position + arm.as_dvec3(), normal, speed, impulse: 0.0 })
    }
}

/// The events not yet read, oldest first.
#[derive(Clone, Debug, Default)]
pub(crate) struct Events(VecDeque<ContactEvent>);

impl Events {
    pub fn push(&mut self, event: ContactEvent) {
        if self.0.len() == MAX_EVENTS {
            self.0.pop_front();
        }
        self.0.push_back(event);
    }

    pub fn drain(&mut self) -> impl Iterator<Item = ContactEvent> {
        self.0.drain(..)
    }
}
