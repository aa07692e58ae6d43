//! Begin and end events, and what touches a body now.

mod info;
mod points;
mod report;
mod sensor_parts;

use glam::{DVec3, Vec3};

pub(crate) use info::ContactInfo;
pub use points::ContactPoint;
pub(crate) use report::{Reporter, SweptContact};
pub(crate) use sensor_parts::SensedPart;

use crate::bodies::{Bodies, BodyId};

/// Two bodies began or ceased to touch. Each beginning is followed by exactly one end: sleep makes
/// none, and removing a body does. [`World::take_events`](crate::World::take_events) gives them.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ContactEvent {
    /// Whether they began to touch; if not, they ceased to.
    pub began: bool,
    /// Whether one is a sensor, or its part is.
    pub sensor: bool,
    /// The body that was added first. It may have been removed since.
    pub a: BodyId,
    /// The other.
    pub b: BodyId,
    /// The user data of `a` and of `b`.
    pub user_data: [u64; 2],
    /// The [part](crate::Hit::part) of `a` and of `b`. An end has those of its beginning. Two solids begin to touch once,
    /// however many of their parts do, but a [sensor part](crate::PartSettings::sensor) has events of its own.
    pub parts: [u32; 2],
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
    pub(crate) fn begin(bodies: &Bodies, pair: [u32; 2], sensor: bool, info: ContactInfo) -> Self {
        let [a, b] = pair.map(|index| bodies.id(index));
        let (a, b, info) = if a < b { (a, b, info) } else { (b, a, info.reversed()) };
        let ContactInfo { point, normal, speed, impulse, parts } = info;
        let user_data = [a, b].map(|id| bodies.all[id.index].user_data);
        Self { began: true, sensor, a, b, user_data, parts, point, normal, speed, impulse }
    }

    pub(crate) fn end(bodies: &Bodies, pair: [u32; 2], sensor: bool, parts: [u32; 2]) -> Self {
        let info = ContactInfo { parts, ..ContactInfo::at_center_of(&bodies.all[pair[1]]) };
        Self { began: false, ..Self::begin(bodies, pair, sensor, info) }
    }
}
