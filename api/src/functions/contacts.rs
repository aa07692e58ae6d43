//! Contacts between bodies and characters: those that begin, those that end, and those that exist now.
//!
//! ```
//! use b3d_api::*;
//!
//! b3d_init_physics();
//! let (goal, ball) = (b3d_create_pivot(), b3d_create_pivot());
//! b3d_set_position(goal, 0.0, -3.0, 0.0);
//! b3d_set_physics_body_sensor(b3d_create_physics_body(goal, BODY_BOX, 0.0, 2.0, 1.0, 2.0), true);
//! b3d_create_physics_body(ball, BODY_SPHERE, 0.5, 0.2, 0.0, 0.0);
//!
//! let mut score = 0;
//! for _ in 0..120 {
//!     b3d_render_world();
//!     // Either of `a` and `b` may be the goal.
//!     score += b3d_contact_events().iter().filter(|event| event.began && [event.a, event.b].contains(&goal)).count();
//!     b3d_flip();
//! }
//! assert_eq!(score, 1);
//! ```

use glam::Vec3;

use crate::engine::call;
use crate::handle::Entity;
use crate::simulate::entity_of;

/// Two bodies or characters began or ceased to touch.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ContactEvent {
    /// Whether the contact began. If not, it ended.
    pub began: bool,
    /// Whether one of them is a sensor.
    pub sensor: bool,
    /// The entity of one, which may have been freed since.
    pub a: Entity,
    /// The entity of the other, likewise.
    pub b: Entity,
    /// Where they touch, in the world. For an end, the centre of mass of the smaller or moving one.
    pub point: Vec3,
    /// A unit vector from `a` to `b`; zero for an end.
    pub normal: Vec3,
    /// Their closing speed along the normal, in m/s.
    pub speed: f32,
    /// The normal impulse between them over the step, in newton-seconds.
    pub impulse: f32,
}

fn convert(event: b3d_physics::ContactEvent) -> ContactEvent {
    let b3d_physics::ContactEvent { began, sensor, normal, speed, impulse, .. } = event;
    let [a, b] = event.user_data.map(entity_of);
    ContactEvent { began, sensor, a, b, point: event.point.as_vec3(), normal, speed, impulse }
}

/// Takes the events since the last call, oldest first. Past 100,000 unread, the oldest are dropped.
///
/// Each beginning is followed by exactly one end, with the same `a` and `b`: `a` has the older body.
/// Falling asleep does not end a contact, but freeing, replacing, disabling or filtering out a body does.
/// [`b3d_clear_world`](crate::b3d_clear_world) drops the events with the bodies.
#[doc(alias = "b3dContactEvents")]
#[track_caller]
pub fn b3d_contact_events() -> Vec<ContactEvent> {
    call("b3d_contact_events", |engine| Ok(engine.simulation.world.take_events().map(convert).collect()))
}

/// What has been touching an entity's body or character since the last step, with that step's impulses.
///
/// In each, `a` is the entity. An entity with no body or character has no contacts.
#[doc(alias = "b3dGetContacts")]
#[track_caller]
pub fn b3d_get_contacts(entity: Entity) -> Vec<ContactEvent> {
    call("b3d_get_contacts", |engine| {
        let Some(actor) = engine.scene[engine.scene.find("entity", entity)?].actor() else {
            return Ok(Vec::new());
        };
        let from_entity = |event: ContactEvent| match event.a == entity {
            true => event,
            false => ContactEvent { a: entity, b: event.a, normal: -event.normal, ..event },
        };
        Ok(engine.simulation.actor(actor)?.contacts().map(convert).map(from_entity).collect())
    })
}
