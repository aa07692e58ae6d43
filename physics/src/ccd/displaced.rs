//! The impact of a body that an attached body has displaced at the end of a step.

use glam::Vec3;

use super::rebound::{self, ImpactBody, ImpactPoints, fallen};
use crate::base::portable::Rotation;
use crate::base::step::StepContext;
use crate::bodies::Bodies;
use crate::contacts::modify::{Material, Touch, may_bounce};
use crate::contacts::{Collider, PairScale, ShapeCache, SweptContact};

/// A dynamic body that has been put against the surface of another.
pub(crate) struct Displaced {
    /// The body that it now touches, and then itself.
    pub bodies: [u32; 2],
    /// The attached body that displaced it, directly or through others.
    pub source: u32,
    /// How far it was moved (m).
    pub push: Vec3,
}

impl Displaced {
    /// Gives it the impulse of each surface that it touches, and adds those impacts to `contacts`.
    pub fn rebound(
        &self,
        bodies: &mut Bodies,
        step: &StepContext,
        collider: &mut Collider,
        contacts: &mut Vec<SweptContact>,
    ) {
        let [a, b] = self.bodies.map(|index| &bodies.all[index]);
        // With no bounce, all that lies between it and the source takes the velocity of that, whatever its mass.
        let obstacle = if may_bounce(a, b) { self.bodies[0] } else { self.source };
        let source = &bodies.all[obstacle];
        let mut pair = [source, b].map(|body| ImpactBody::new(body, body.pose.rotation));
        // It has not fallen as far as the solver took it.
        let gravity = step.gravity * b.gravity_scale;
        pair[1].velocity = fallen(b.velocity, gravity, self.push.as_dvec3(), -0.5 * step.dt);

        let pose = b.pose.relative_to(&a.pose);
        let origin = pose.rotation.rotate(b.shape_offset);
        let (slop, cache) = (PairScale::of([a, b]).slop(), &mut ShapeCache::default());
        for patch in collider.for_pair(self.bodies, [a, b], slop, cache).patches(&pose, slop) {
            let points = ImpactPoints {
                normal: a.pose.rotation.rotate(Vec3::from(patch.normal)),
                offset: (b.pose.position - source.pose.position).as_vec3(),
                arms: patch
                    .points
                    .iter()
                    .map(|it| a.pose.rotation.rotate(Vec3::from(it.position) + origin))
                    .collect(),
                parts: patch.parts,
            };
            let (point, separation) =
                (b.pose.position + points.arms[0].as_dvec3(), patch.points[0].separation);
            let touch =
                Touch { point, normal: points.normal, separation, parts: patch.parts, was_held: true };
            let Some(material) = Material::at(self.bodies, [a, b], &touch) else { continue };
            let blow = rebound::collide(&mut pair, &points, material, step.bounce_threshold);
            contacts.push(blow.to_contact(self.bodies, &points, b.pose.position));
        }
        for (index, after) in [obstacle, self.bodies[1]].into_iter().zip(pair) {
            let body = &mut bodies.all[index];
            after.store(body, body.pose.rotation);
        }
    }
}
