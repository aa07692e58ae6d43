//! Internal edges where separate bodies meet flush.
//!
//! A manifold sees only its own two shapes, so to a sliding box the side of the next floor tile is a wall. This
//! compares all of a body's manifolds with static and kinematic bodies, and disables those that another covers. One
//! that is nearly parallel to the other takes its normal instead.

use glam::{DVec3, Mat3A, Vec3, Vec4};
use smallvec::SmallVec;

use super::ContactPlane;
use crate::base::aabb::Aabb;
use crate::base::kinds::BodyMode;
use crate::base::math::Pose;
use crate::base::parallel::{PerThread, Workers};
use crate::base::portable::{MinMax, Rotation};
use crate::base::tuning::{SAME_NORMAL, SAME_PLANE, SPECULATIVE_GAP};
use crate::bodies::{Bodies, Body};
use crate::contacts::cache::ContactState;
use crate::contacts::{Contact, Contacts, Manifold};
use crate::geometry::{ConvexPart, PlacedShape, SimplexCache};
use crate::stores::Stores;

/// The index of a contact, and of one of its manifolds.
type ManifoldId = (u32, usize);

/// A covered manifold, and the normal of the one that covers it.
type Ghost = (ManifoldId, Vec3);

/// A covered manifold still supports the body if the cosine between the two normals is above this (8°).
const SUPPORTING_NORMAL: f32 = 0.99;

/// A sweep finds a hit before the body has sunk by this many slops, so one further below a surface is not its ghost.
const MAX_GHOST_DEPTH: f32 = 6.0;

/// Working memory.
#[derive(Debug, Default)]
pub(crate) struct BodyFilter {
    candidates: Vec<u32>,
    ghosts: PerThread<Vec<Ghost>>,
}

impl BodyFilter {
    pub fn disable_ghosts(&mut self, Stores { bodies, contacts, graph, .. }: &mut Stores, workers: &Workers) {
        self.candidates.clear();
        self.candidates.extend(bodies.awake.iter().filter(|&body| graph.touches_several_static(body)));
        let lists = self.ghosts.first(workers.threads_for(self.candidates.len()));
        workers.distribute(lists, self.candidates.chunks(64), |ghosts, chunk| {
            chunk.iter().for_each(|&body| find_ghosts(body, contacts, bodies, &mut ghosts.0));
        });
        for ((contact, manifold), normal) in self.ghosts.iter_mut().flat_map(|ghosts| ghosts.drain(..)) {
            let contact = &mut contacts.all[contact];
            if contact.convex && contact.manifolds[manifold].min_separation() < 0.0 {
                // GJK would stay in the local minimum of the ghost, and never find the face.
                let start = bodies.all[contact.a].pose.rotation.conjugate().rotate(normal);
                *contact.shape_cache.simplex_cache() = SimplexCache::along(start.into());
                contact.state = ContactState::Stale;
            }
            let manifold = &mut contact.manifolds[manifold];
            // The points of the covering manifold lie only over its own tile, which may be too little to stand on.
            if manifold.count > 2
                && manifold.normal.dot(normal) > SUPPORTING_NORMAL
                && manifold.impact_fraction == 0.0
            {
                manifold.normal = normal;
            } else {
                manifold.disable();
            }
        }
    }
}

fn find_ghosts(body: u32, contacts: &Contacts, bodies: &Bodies, ghosts: &mut Vec<Ghost>) {
    let mut kept = SmallVec::<[(ManifoldId, &Contact, &Manifold); 16]>::new();
    for (index, contact) in contacts.of(body).iter().map(|&index| (index, &contacts.all[index])) {
        if !bodies.all[contact.a].is_dynamic() {
            kept.extend(
                contact.manifolds.iter().enumerate().map(|(i, manifold)| ((index, i), contact, manifold)),
            );
        }
    }
    // Two contacts on one edge can cover each other, so the one that would do more harm is tested first.
    let body = &bodies.all[body];
    let harm = |&(_, contact, manifold): &(ManifoldId, &Contact, &Manifold)| {
        manifold.closing_speed(
            &bodies.all[contact.a],
            body,
            body.pose.rotation.rotate(manifold.points[0].truncate()),
        )
    };
    kept.sort_by(|x, y| harm(y).total_cmp(&harm(x)));
    let mut next = 0;
    while let Some(&(id, contact, manifold)) = kept.get(next) {
        // The manifolds of one contact have been filtered against each other already.
        let mut others = kept.iter().filter(|other| other.0.0 != id.0);
        if let Some(&(.., support)) = others.find(|it| covers((it.1, it.2), (contact, manifold), bodies)) {
            ghosts.push((kept.remove(next).0, support.normal));
        } else {
            next += 1;
        }
    }
}

/// Whether staying above the plane of `support` keeps the body clear of what `manifold` touches.
fn covers(
    (support_contact, support): (&Contact, &Manifold),
    (contact, manifold): (&Contact, &Manifold),
    bodies: &Bodies,
) -> bool {
    let (obstacle, body) = (&bodies.all[contact.a], &bodies.all[contact.b]);
    let slop = contact.slop();
    // A moving obstacle that is below the floor now may come up through it within the step.
    let is_moving_in = manifold.impact_fraction > 0.0 && obstacle.speed_bound() > 0.0;
    // A face that lands a little tilted on several tiles needs them all.
    let lands_on_both = manifold.impact_fraction > 0.0 && support.impact_fraction > 0.0;
    if is_moving_in
        || support.normal.dot(manifold.normal) > if lands_on_both { SAME_NORMAL } else { SAME_PLANE }
    {
        return false;
    }
    // A contact's witness points on the body and on what it touches: in the obstacle's axes, from the body's centre of mass.
    let to_obstacle = obstacle.pose.rotation.conjugate();
    let witnesses = |owner: &Contact, manifold: &Manifold, point: &Vec4| {
        let present_offset = (body.pose.position - bodies.all[owner.a].pose.position).as_vec3();
        let on_body = body.pose.rotation.rotate(point.truncate()) + (manifold.offset - present_offset);
        let separation = if manifold.impact_fraction > 0.0 { 0.0 } else { point.w };
        [on_body, on_body - manifold.normal * separation].map(|witness| to_obstacle.rotate(witness))
    };
    let up = to_obstacle.rotate(support.normal);
    let Some(deepest) = support.points().iter().min_by(|a, b| a.w.total_cmp(&b.w)) else { return false };
    let body_height = witnesses(support_contact, support, deepest)[0].dot(up);
    let from_support =
        (body.pose.position - bodies.all[support_contact.a].pose.position).dot(support.normal.as_dvec3());
    let plane_height = support.plane_offset - from_support as f32;

    // The plane does not constrain a part of the body that hangs below it, like a table's leg on a lower step.
    let points = || manifold.points().iter().map(|point| witnesses(contact, manifold, point));
    if points().any(|[on_body, _]| on_body.dot(up) < body_height.fmin(plane_height) - slop) {
        return false;
    }
    let plane = ContactPlane { normal: up.into(), offset: plane_height };
    let on_obstacle = points().map(|[_, on_obstacle]| on_obstacle);
    plane.covers_parts_at(
        on_obstacle,
        to_obstacle.rotate(manifold.normal),
        (obstacle, body.pose.position),
        contact.curved,
        slop,
    )
}

/// The plane of a static body's surface, where another touches it or nearly does.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Surface {
    pub body: u32,
    pub point: DVec3,
    pub normal: Vec3,
}

impl Surface {
    /// Those of a body's manifolds.
    pub fn near(body: u32, Stores { bodies, contacts, .. }: &Stores) -> impl Iterator<Item = Self> {
        let contacts = contacts.of(body).iter().map(|&index| &contacts.all[index]);
        contacts.filter(|contact| bodies.all[contact.a].mode == BodyMode::Static).flat_map(|contact| {
            contact.manifolds.iter().map(|&Manifold { normal, plane_offset, .. }| Self {
                body: contact.a,
                point: bodies.all[contact.a].pose.position + (normal * plane_offset).as_dvec3(),
                normal,
            })
        })
    }

    /// Whether a later hit on a static `obstacle` is a ghost. It is at the `point` of the `other`, and the moving
    /// shape `is_curved` there.
    pub fn covers(&self, other: &Self, obstacle: &Body, is_curved: bool, slop: f32) -> bool {
        let to_obstacle = obstacle.pose.rotation.conjugate();
        let plane = ContactPlane {
            normal: to_obstacle.rotate(self.normal).into(),
            offset: (self.point - other.point).as_vec3().dot(self.normal),
        };
        self.body != other.body
            && plane.offset.abs() < MAX_GHOST_DEPTH * slop
            && self.normal.dot(other.normal) < SUPPORTING_NORMAL
            && plane.covers_parts_at(
                [Vec3::ZERO],
                to_obstacle.rotate(other.normal),
                (obstacle, other.point),
                is_curved,
                slop,
            )
    }
}

impl ContactPlane {
    /// Whether it covers the parts of an obstacle at the `points` of a contact with this `normal`. All are in the
    /// obstacle's axes, from the `origin` in the world.
    fn covers_parts_at(
        &self,
        points: impl IntoIterator<Item = Vec3>,
        normal: Vec3,
        (obstacle, origin): (&Body, DVec3),
        is_curved: bool,
        slop: f32,
    ) -> bool {
        let position = Pose { position: origin, ..obstacle.pose }.relative_to(&obstacle.pose).position;
        let shape_origin = obstacle.shape_offset - position.as_vec3();
        let shape = PlacedShape::new(obstacle.solid_shape(), Mat3A::IDENTITY, shape_origin.into());
        let covers = |part: &ConvexPart| {
            self.covers(part, slop) || self.covers_feature(part, normal.into(), is_curved, slop)
        };
        if shape.geometry.is_convex() {
            return covers(&shape.part(0));
        }
        // At a corner, a point can lie a little beside the part that it was generated on.
        let region = Aabb::from_points(points).loosened(SPECULATIVE_GAP);
        let mut all_covered = None;
        shape.visit(&region, |_, part| all_covered = Some(all_covered.unwrap_or(true) && covers(part)));
        all_covered.unwrap_or(false)
    }
}
