//! The program's own rules for the contacts of a body.

use glam::{DVec3, Quat, Vec3};

use super::{Body, BodyId};

/// Filters the pairs of a body, or changes its contacts. See [`BodyMut::set_hook`](crate::BodyMut::set_hook).
///
/// A step calls it from any thread, in any order, and perhaps several times for one contact. So its answers must depend only on
/// its arguments and on what is constant during the step, and it must not panic. It is not asked about sensors, nor about bodies
/// that sleep: [wake](crate::BodyMut::wake) them when its answer changes. A snapshot shares the hook, and does not copy its state.
///
/// ```
/// use std::sync::Arc;
/// use b3d_physics::{BodyDef, ContactHook, HookBody, HookContact, Shape, World};
///
/// /// Lets its own team through, and is slippery to the rest.
/// #[derive(Debug)]
/// struct Shield;
///
/// impl ContactHook for Shield {
///     fn collides(&self, own: &HookBody, other: &HookBody) -> bool {
///         own.user_data != other.user_data
///     }
///
///     fn modify(&self, _: &HookBody, _: &HookBody, contact: &mut HookContact) {
///         contact.friction = 0.0;
///     }
/// }
///
/// let mut world = World::new();
/// let shield = world.add_body(BodyDef::fixed(Shape::sphere(2.0)?).user_data(1))?;
/// world.body_mut(shield)?.set_hook(Some(Arc::new(Shield)));
/// # Ok::<(), b3d_physics::Error>(())
/// ```
pub trait ContactHook: std::fmt::Debug + Send + Sync {
    /// Whether its body collides in this step with another, or with a character, that is near and passes the layers.
    fn collides(&self, own: &HookBody, other: &HookBody) -> bool {
        _ = (own, other);
        true
    }

    /// Changes one contact manifold for this step. If both bodies have a hook, one sees the other's changes. A character's own
    /// movement is not changed by this.
    fn modify(&self, own: &HookBody, other: &HookBody, contact: &mut HookContact) {
        _ = (own, other, contact);
    }
}

/// A body as a [`ContactHook`] sees it, at the start of the step or, for a fast body that is swept again, at its end.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct HookBody {
    /// Its id.
    pub id: BodyId,
    /// Its user data.
    pub user_data: u64,
    /// Of its origin, in the world (m).
    pub position: DVec3,
    /// Its rotation.
    pub rotation: Quat,
    /// Of its centre of mass (m/s).
    pub velocity: Vec3,
    /// About the world axes (rad/s).
    pub angular_velocity: Vec3,
}

/// A contact manifold as a [`ContactHook`] sees it. Changes to the first four fields are ignored, and so is a value that is out
/// of a body's range.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct HookContact {
    /// Its deepest point, in the world (m).
    pub point: DVec3,
    /// A unit vector from the hook's own body to the other.
    pub normal: Vec3,
    /// The gap there, negative for a penetration (m).
    pub separation: f32,
    /// The [part](crate::Hit::part) of its own body, and of the other.
    pub parts: [u32; 2],
    /// Whether the contact acts at all.
    pub enabled: bool,
    /// The pair's coefficient.
    pub friction: f32,
    /// The pair's coefficient.
    pub restitution: f32,
    /// The pair's coefficient.
    pub rolling_resistance: f32,
    /// The velocity, relative to its own body and in world axes, to which friction brings the other (m/s).
    pub surface_velocity: Vec3,
}

impl HookBody {
    pub(crate) fn new(index: u32, body: &Body) -> Self {
        let &Body { user_data, velocity, angular_velocity, .. } = body;
        let (position, rotation) = (body.origin(), body.pose.rotation);
        Self { id: body.id(index), user_data, position, rotation, velocity, angular_velocity }
    }
}

/// Whether the hooks of two bodies let them collide.
#[inline]
pub(crate) fn hooks_allow(indices: [u32; 2], bodies: [&Body; 2]) -> bool {
    let view = |side: usize| HookBody::new(indices[side], bodies[side]);
    (0..2).all(|side| {
        let hook = bodies[side].surface_settings().hook.as_ref();
        hook.is_none_or(|hook| hook.collides(&view(side), &view(1 - side)))
    })
}
