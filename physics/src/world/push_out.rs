//! Pushing bodies out of the way of an attached body that has been corrected after the solve.
//!
//! When a parent hits something, its child ends far from the predicted pose that the solver kept other bodies clear of.
//! The correction is swept, and what it meets is displaced, and rebounds.

use glam::{DVec3, Vec3};
use rustc_hash::FxHashMap;

use super::State;
use crate::base::kinds::BodyMode;
use crate::base::limits::MAX_COORDINATE;
use crate::base::math::{Pose, rotation_vector};
use crate::base::portable::{MinMax, Rotation};
use crate::base::step::StepContext;
use crate::bodies::{Body, ShapePair};
use crate::ccd::Displaced;
use crate::contacts::{Collider, SweptContact};
use crate::queries::{Candidate, Enclosing, Query, Scope, cast_shape_at};
use crate::solver::sleep;
use crate::stores::Stores;

/// A correction that moves no point this far is not looked into (m).
const MIN_CORRECTION: f32 = 1e-4;
/// One that is under this fraction of a pair's smaller inner radius is left to their contact.
const CONTACT_FRACTION: f32 = 0.1;
/// A body is pushed by at most this many surfaces of another, as in the corner of a box.
const MAX_SURFACES: usize = 3;

/// Working memory.
#[derive(Default)]
pub(super) struct PushOut {
    /// The bodies that have been pushed, in order, each with the child that began it. They push others in turn.
    pushed: Vec<[u32; 2]>,
    /// Where the centre of mass of each was.
    origins: FxHashMap<u32, DVec3>,
    collider: Collider,
    /// The impacts of this step.
    pub contacts: Vec<SweptContact>,
}

impl PushOut {
    /// `corrected` has each child with its predicted pose. Returns whether anything was pushed.
    pub fn run(
        &mut self,
        State { stores, kinematics, .. }: &mut State,
        step: &StepContext,
        corrected: &[(u32, Pose)],
    ) -> bool {
        for &(child, predicted) in corrected {
            self.push_neighbours(stores, step, [child, child], &predicted);
        }
        let mut next = 0;
        while let Some(&[index, source]) = self.pushed.get(next) {
            let before = Pose { position: self.origins[&index], ..stores.bodies.all[index].pose };
            self.push_neighbours(stores, step, [index, source], &before);
            next += 1;
        }
        for &[index, _] in self.pushed.iter().filter(|it| !stores.bodies.awake.contains(it[0])) {
            kinematics.list_moved(index);
        }
        for [index, _] in self.pushed.drain(..) {
            sleep::wake_with_dependents(stores, index);
            self.origins.remove(&index);
        }
        next > 0
    }

    /// For a body that has moved from the pose `before`.
    fn push_neighbours(
        &mut self,
        stores: &mut Stores,
        step: &StepContext,
        [index, source]: [u32; 2],
        before: &Pose,
    ) {
        let pusher = &stores.bodies.all[index];
        let translation = (pusher.pose.position - before.position).as_vec3();
        let angle = rotation_vector(pusher.pose.rotation.compose(before.rotation.conjugate())).length();
        let angular_motion = angle * pusher.angular_bound;
        if pusher.sensor || translation.length() + angular_motion < MIN_CORRECTION {
            return;
        }
        let region = pusher.aabb(angular_motion).swept(-translation);
        for other in stores.broad_phase.query(&region) {
            let [pusher, body] = [index, other].map(|index| &stores.bodies.all[index]);
            let is_movable = body.is_dynamic() || body.character.is_some();
            if other == index || !is_movable || body.sensor || !stores.bodies.passes_filter(index, other) {
                continue;
            }
            let origin = self.origins.get(&other).copied().unwrap_or(body.pose.position);
            // Where it would be, had it moved with the pusher.
            let start =
                pusher.pose.then(&Pose { position: origin, ..body.pose }.relative_to(before)).position;
            let push = clip_to_statics(stores, other, displacement(pusher, body, start));
            let body = &mut stores.bodies.all[other];
            let position = body.pose.position + push.as_dvec3();
            if push != Vec3::ZERO && position.abs().cmple(DVec3::splat(MAX_COORDINATE)).all() {
                body.pose.position = position;
                body.last_displacement += push;
                if body.is_dynamic() {
                    let displaced = Displaced { bodies: [index, other], source, push };
                    displaced.rebound(&mut stores.bodies, step, &mut self.collider, &mut self.contacts);
                }
                if self.origins.insert(other, origin).is_none() {
                    self.pushed.push([other, source]);
                }
            }
        }
    }
}

/// How far from its position `body` ends, if it slides there from `start` along what it meets of `obstacle`.
fn displacement(obstacle: &Body, body: &Body, start: DVec3) -> Vec3 {
    let mut delta = body.pose.position - start;
    if delta.length() < f64::from(CONTACT_FRACTION * obstacle.inner_radius.fmin(body.inner_radius)) {
        return Vec3::ZERO;
    }
    let mut pose = body.shape_pose();
    pose.position -= delta;
    let mut push = DVec3::ZERO;
    for _ in 0..MAX_SURFACES {
        let Some(hit) = cast_shape_at(obstacle, ShapePair::solids([obstacle, body]).shapes, &pose, delta)
        else {
            break;
        };
        let normal = obstacle.pose.rotation.rotate(hit.normal);
        if !obstacle.is_solid_towards(normal) || !body.is_solid_towards(-normal) {
            break;
        }
        let normal = normal.as_dvec3();
        pose.position += delta * hit.fraction;
        delta *= 1.0 - hit.fraction;
        let blocked = normal * (-delta.dot(normal)).fmax(0.0);
        delta += blocked;
        push += blocked;
    }
    push.as_vec3()
}

/// The part of `push` that takes a body through no static one.
fn clip_to_statics(stores: &Stores, index: u32, push: Vec3) -> Vec3 {
    if push == Vec3::ZERO {
        return push;
    }
    let bodies = &stores.bodies;
    let accepts = |other: u32| {
        let obstacle = &bodies.all[other];
        obstacle.mode == BodyMode::Static
            && obstacle.is_solid_towards(-push.normalize())
            && bodies.passes_filter(index, other)
    };
    let body = &bodies.all[index];
    let query = Query {
        stores,
        proxies: None,
        scope: Scope { mask: Some(body.solid_mask()), skips_sensors: true },
        accepts,
    };
    let Some(hit) = query.shape(
        Candidate::of(body.solid_shape(), body.shape_pose()),
        Enclosing::Skipped,
        push.as_dvec3(),
    ) else {
        return push;
    };
    push.clamp_length_max(hit.distance)
}
