//! Where and how hard the bodies of a contact touch, as an event reports it.

use glam::{DVec3, Vec3};
use serde::{Deserialize, Serialize};

use crate::base::math::Pose;
use crate::base::portable::{MinMax, Rotation};
use crate::base::stored::{are_finite, is_point};
use crate::bodies::{Bodies, Body};
use crate::contacts::{Collider, Contact, Manifold};

/// The fields of a [`ContactEvent`](super::ContactEvent) that describe the contact. The normal runs from the
/// first body to the second.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct ContactInfo {
    pub point: DVec3,
    pub normal: Vec3,
    pub speed: f32,
    pub impulse: f32,
    pub parts: [u32; 2],
}

impl ContactInfo {
    /// For one that was read from bytes.
    pub fn is_valid(&self) -> bool {
        is_point(self.point) && self.normal.is_finite() && are_finite(&[self.speed, self.impulse])
    }

    /// From the second body to the first.
    pub fn reversed(self) -> Self {
        Self { normal: Vec3::ZERO - self.normal, parts: [self.parts[1], self.parts[0]], ..self }
    }

    /// The fallback for bodies that have separated or have no manifold.
    pub fn at_center_of(body: &Body) -> Self {
        Self { point: body.pose.position, ..Self::default() }
    }

    /// From the manifold with the largest impulse, or else the deepest that is enabled. The point is right only
    /// before the solve, or for bodies that the solve hardly moved.
    pub fn of_manifolds(contact: &Contact, bodies: &Bodies) -> Option<Self> {
        Self::of_strongest(contact, &contact.manifolds, bodies)
    }

    /// The same between steps. A rolling body has turned since its points were found.
    pub(super) fn of_present(contact: &Contact, bodies: &Bodies, collider: &mut Collider) -> Option<Self> {
        let rolled = contact
            .curved
            .then(|| Self::of_strongest(contact, &contact.present_manifolds(bodies, collider), bodies));
        rolled.flatten().or_else(|| Self::of_manifolds(contact, bodies))
    }

    fn of_strongest(contact: &Contact, manifolds: &[Manifold], bodies: &Bodies) -> Option<Self> {
        let (a, b) = (&bodies.all[contact.a], &bodies.all[contact.b]);
        let rank = |x: &&Manifold, y: &&Manifold| {
            let by_depth = y.min_separation().total_cmp(&x.min_separation());
            x.impulse.total_cmp(&y.impulse).then(x.is_enabled().cmp(&y.is_enabled())).then(by_depth)
        };
        let manifold = manifolds.iter().max_by(rank)?;
        let max_separation = manifold.min_separation() + contact.slop();
        let deepest = manifold.points().iter().filter(|point| point.w <= max_separation);
        let arm = b.pose.rotation.rotate(deepest.clone().map(|point| point.truncate()).sum::<Vec3>())
            / deepest.count() as f32;
        Some(Self {
            point: a.pose.position + (manifold.offset + arm).as_dvec3(),
            normal: manifold.normal,
            speed: manifold.closing_speed(a, b, arm).fmax(0.0),
            impulse: total_impulse(contact),
            parts: manifold.parts,
        })
    }

    /// Of a sensor contact, if its shapes overlap.
    pub(super) fn of_overlap(
        contact: &mut Contact,
        bodies: &Bodies,
        collider: &mut Collider,
    ) -> Option<Self> {
        // With hysteresis, so that a body at rest on the boundary does not flicker.
        let max_separation = if contact.touching { contact.slop() } else { 0.0 };
        let poses = [bodies.all[contact.a].pose, bodies.all[contact.b].pose];
        Self::of_overlap_at(contact, poses, max_separation, bodies, collider)
    }

    /// Of a sensor contact whose bodies have the given poses, if its shapes are within `max_separation`.
    pub(super) fn of_overlap_at(
        contact: &mut Contact,
        [pose_a, pose_b]: [Pose; 2],
        max_separation: f32,
        bodies: &Bodies,
        collider: &mut Collider,
    ) -> Option<Self> {
        let (a, b) = (&bodies.all[contact.a], &bodies.all[contact.b]);
        let mut collider =
            collider.for_pair([contact.a, contact.b], [a, b], contact.slop(), &mut contact.shape_cache);
        let patch = collider.patches(&pose_b.relative_to(&pose_a), max_separation).first()?;
        let normal = pose_a.rotation.rotate(Vec3::from(patch.normal));
        let point =
            pose_b.point(b.shape_offset) + pose_a.rotation.rotate(patch.points[0].position).as_dvec3();
        let closing = a.velocity_at((point - pose_a.position).as_vec3())
            - b.velocity_at((point - pose_b.position).as_vec3());
        Some(Self { point, normal, speed: closing.dot(normal).fmax(0.0), impulse: 0.0, parts: patch.parts })
    }
}

/// The normal impulse of all its manifolds over the last step (N·s).
pub(super) fn total_impulse(contact: &Contact) -> f32 {
    contact.manifolds.iter().fold(0.0, |sum, manifold| sum + manifold.impulse)
}
