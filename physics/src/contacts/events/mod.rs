//! Begin and end events.

mod info;
mod report;

use std::collections::VecDeque;
use std::sync::Arc;

use glam::{DVec3, Vec3};

pub(crate) use info::ContactInfo;
pub(crate) use report::{Reporter, SweptContact};

use crate::base::limits::MAX_EVENTS;
use crate::bodies::{Bodies, BodyId};

/// Two bodies began or ceased to touch. Each beginning is followed by exactly one end: sleep makes
/// none, and removing a body does. [`World::take_events`](crate::World::take_events) gives them.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ContactEvent {
    /// Whether they began to touch; if not, they ceased to.
    pub began: bool,
    /// Whether one is a sensor.
    pub sensor: bool,
    /// The body that was added first. It may have been removed since.
    pub a: BodyId,
    /// The other.
    pub b: BodyId,
    /// The user data of `a` and of `b`.
    pub user_data: [u64; 2],
    /// Where they touch, in the world (m). For an end, the centre of mass of the smaller or moving body.
    pub point: DVec3,
    /// A unit vector from `a` to `b`; zero for an end.
    pub normal: Vec3,
    /// Their closing speed along the normal when they met (m/s).
    pub speed: f32,
    /// The normal impulse between them over the step (N·s).
    pub impulse: f32,
}

impl ContactEvent {
    /// A begin event if there is `info`, and otherwise an end event.
    pub(crate) fn new(
        bodies: &Bodies,
        [first, second]: [u32; 2],
        sensor: bool,
        info: Option<ContactInfo>,
    ) -> Self {
        let fallback = || ContactInfo::at_center_of(&bodies.all[second]);
        let ContactInfo { point, normal, speed, impulse } = info.unwrap_or_else(fallback);
        let (a, b) = (bodies.id(first), bodies.id(second));
        let (a, b, normal) = if a < b { (a, b, normal) } else { (b, a, Vec3::ZERO - normal) };
        let user_data = [a, b].map(|id| bodies.all[id.index].user_data);
        Self { began: info.is_some(), sensor, a, b, user_data, point, normal, speed, impulse }
    }
}

/// The events not yet read, oldest first. The queue is copy-on-write, so cloning the state does not copy it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Events(Arc<VecDeque<ContactEvent>>);

impl Events {
    pub fn push(&mut self, event: ContactEvent) {
        let events = Arc::make_mut(&mut self.0);
        if events.len() == MAX_EVENTS {
            events.pop_front();
        } else if events.len() == events.capacity() {
            // A ring buffer comes to use all its capacity.
            events.reserve_exact(events.len().max(16).min(MAX_EVENTS - events.len()));
        }
        events.push_back(event);
    }

    pub fn drain(&mut self) -> impl Iterator<Item = ContactEvent> {
        Arc::make_mut(&mut self.0).drain(..)
    }
}
