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
    /// Whether one of them, or the part of it that touches, is a sensor.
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
    /// The [part](crate::Hit::part) of `a` that touches. An end has that of its beginning.
    pub part_a: i32,
    /// The part of `b`, likewise.
    pub part_b: i32,
}

/// One point at which a body or a character touches another.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ContactPoint {
    /// The entity that it touches.
    pub other: Entity,
    /// Its own [part](crate::Hit::part).
    pub part: i32,
    /// The part of the other.
    pub other_part: i32,
    /// In the world.
    pub point: Vec3,
    /// A unit vector out of the other's surface.
    pub normal: Vec3,
    /// The gap between the surfaces in metres, which is negative where they overlap.
    pub separation: f32,
    /// Its share of the normal impulse over the last step, in newton-seconds. It is 0 for a character.
    pub impulse: f32,
}

fn convert(event: b3d_physics::ContactEvent) -> ContactEvent {
    let b3d_physics::ContactEvent { began, sensor, normal, speed, impulse, .. } = event;
    let [a, b] = event.user_data.map(entity_of);
    let [part_a, part_b] = event.parts.map(u32::cast_signed);
    ContactEvent { began, sensor, a, b, point: event.point.as_vec3(), normal, speed, impulse, part_a, part_b }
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
        let Some(actor) = engine.scene[engine.scene.find("entity", entity)?].colliding_actor() else {
            return Ok(Vec::new());
        };
        let from_entity = |event: ContactEvent| match event.a == entity {
            true => event,
            false => ContactEvent {
                a: entity,
                b: event.a,
                normal: -event.normal,
                part_a: event.part_b,
                part_b: event.part_a,
                ..event
            },
        };
        Ok(engine.simulation.actor(actor)?.contacts().map(convert).map(from_entity).collect())
    })
}

/// Every point at which an entity's body is touched since the last step, such as the four corners of a crate on a floor. For a
/// character, it is one point for each solid surface that it touches now.
///
/// Sensors have none, and nor has an entity with no body or character.
#[doc(alias = "b3dGetContactPoints")]
#[track_caller]
pub fn b3d_get_contact_points(entity: Entity) -> Vec<ContactPoint> {
    call("b3d_get_contact_points", |engine| {
        let Some(actor) = engine.scene[engine.scene.find("entity", entity)?].colliding_actor() else {
            return Ok(Vec::new());
        };
        let convert = |found: b3d_physics::ContactPoint| {
            let b3d_physics::ContactPoint { normal, separation, impulse, .. } = found;
            let other = entity_of(engine.simulation.world.body(found.other)?.user_data());
            let [part, other_part] = found.parts.map(u32::cast_signed);
            Ok(ContactPoint {
                other,
                part,
                other_part,
                point: found.point.as_vec3(),
                normal,
                separation,
                impulse,
            })
        };
        engine.simulation.actor(actor)?.contact_points().into_iter().map(convert).collect()
    })
}
