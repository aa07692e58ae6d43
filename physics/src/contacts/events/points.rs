//! Every point at which a body touches others.

use glam::{DVec3, Vec3};

use crate::base::portable::{Lanes4, MinMax};
use crate::bodies::{Bodies, BodyId};
use crate::contacts::{Collider, Contact, Contacts, Manifold, cache};

/// One point at which a body touches another, from [`BodyRef::contact_points`](crate::BodyRef::contact_points).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ContactPoint {
    /// The body or the character that it touches.
    pub other: BodyId,
    /// The [part](crate::Hit::part) of its own body, and of the other.
    pub parts: [u32; 2],
    /// In the world (m).
    pub point: DVec3,
    /// A unit vector out of the other's surface, along which that pushes.
    pub normal: Vec3,
    /// The gap between the surfaces, negative for a penetration (m).
    pub separation: f32,
    /// Its share of the normal impulse over the last step (N·s).
    pub impulse: f32,
}

impl Contacts {
    /// The points of a body's touching contacts.
    pub fn points(&self, body: u32, bodies: &Bodies) -> Vec<ContactPoint> {
        let (mut points, mut collider) = (Vec::new(), Collider::default());
        for contact in self.of(body).iter().map(|&index| &self.all[index]).filter(|contact| contact.touching)
        {
            let b = &bodies.all[contact.b];
            for manifold in contact.present_manifolds(bodies, &mut collider) {
                let [of_a, of_b] = manifold.parts;
                let (other, parts, normal) = match contact.b == body {
                    true => (contact.a, [of_b, of_a], manifold.normal),
                    false => (contact.b, [of_a, of_b], -manifold.normal),
                };
                let all = manifold.points().iter().zip(manifold.forces.to_array());
                points.extend(
                    all.filter(|&(point, impulse)| impulse > 0.0 || point.w <= contact.slop()).map(
                        |(point, impulse)| ContactPoint {
                            other: bodies.id(other),
                            parts,
                            point: b.pose.point(point.truncate()),
                            normal,
                            separation: point.w,
                            impulse,
                        },
                    ),
                );
            }
        }
        points
    }
}

impl Contact {
    /// Its manifolds where the bodies are now, and not where they began the last step. In place of each point's force is its
    /// impulse over that step.
    pub(super) fn present_manifolds(&self, all: &Bodies, collider: &mut Collider) -> Vec<Manifold> {
        let solved = self.manifolds.iter().filter(|manifold| manifold.is_enabled()).map(|manifold| {
            let mut manifold = *manifold;
            let shares =
                if manifold.force() > 0.0 { manifold.forces } else { manifold.friction_weights(self.slop()) };
            manifold.forces = shares * (manifold.impulse / shares.sum_lanes().fmax(f32::MIN_POSITIVE));
            manifold.impact_fraction = 0.0;
            manifold
        });
        let solved: Vec<_> = solved.collect();
        if solved.is_empty() {
            return solved;
        }
        let bodies @ [a, b] = [&all.all[self.a], &all.all[self.b]];
        let (pose, shape_cache) = (b.pose.relative_to(&a.pose), &mut self.shape_cache.clone());
        let mut collider = collider.for_pair([self.a, self.b], bodies, self.slop(), shape_cache);
        let mut present: Vec<_> = (collider.patches(&pose, self.slop()).iter())
            .map(|patch| Manifold::at_poses(patch, &pose, bodies))
            .filter(|new| solved.iter().any(|old| old.is_similar_to(new)))
            .collect();
        cache::match_warm_start(&solved, &mut present, bodies);
        present.iter_mut().for_each(|manifold| manifold.impulse = manifold.force());
        present
    }
}
