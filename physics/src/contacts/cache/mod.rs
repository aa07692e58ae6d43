//! Temporal coherence: deciding whether last step's result still holds for a pair, and warm starting.
//!
//! While a pair has hardly moved its manifolds are recycled: only the separations are recomputed. That is cheaper
//! and steadier than generating new points. The idea is from Erin Catto's Box3D.

mod separating_axis;
mod shapes;
mod triangles;

use glam::{Mat3A, Quat, Vec3, Vec3A};
use serde::{Deserialize, Serialize};

pub(crate) use separating_axis::{BodyMotion, CachedAxis};
pub(crate) use shapes::ShapeCache;
pub(crate) use triangles::{CachedTriangle, Envelope, TriangleCache};

use super::contact::shape_pose;
use super::{Contact, ContactUpdate, Manifold};
use crate::base::aabb::Aabb;
use crate::base::math::{Pose, rotated_extents};
use crate::base::portable::{MinMax, Rotation};
use crate::base::tuning::{RECYCLE_FRACTION, ROLLING_RECYCLE_FRACTION, SAME_NORMAL};
use crate::bodies::Body;
use crate::ccd::Sweep;
use crate::geometry::PlacedShape;
use crate::geometry::pairs::near;
use crate::geometry::shape::Geometry;

/// A clearance is measured up to this many times what one step needs. A longer search would seldom be repaid.
const CLEAR_STEPS: f32 = 4.0;

/// What a contact knows about its pair at its cached pose.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) enum ContactState {
    /// Nothing that can be reused.
    Stale,
    /// The shapes are convex and have no manifold.
    Separated(Separation),
    /// One shape is a compound, and they are at least this far apart (m).
    Clear(f32),
    /// The manifolds, if any, are between polyhedral features, and their points are fixed in B.
    Fixed,
    /// The manifolds are on a curved surface, whose contact point is fixed in neither body.
    Rolling {
        /// How much further B may move in A's space before they must be generated again (m).
        budget: f32,
    },
}

/// A separating axis.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Separation {
    /// From A to B, in A's axes.
    pub normal: Vec3,
    /// A positive lower bound on the distance along it (m).
    pub distance: f32,
}

pub(super) enum Lookup {
    /// The cached axis still separates the shapes, throughout the step.
    Separated(Separation),
    /// The manifolds are up to date.
    Hit,
    /// They must be generated.
    Miss,
}

/// Reuses the cached result if it can. `pose` is B's in A's space, and `sweep` is set for a fast pair.
#[inline]
pub(super) fn look_up(
    contact: &mut Contact,
    [a, b]: [&Body; 2],
    pose: &Pose,
    sweep: Option<&Sweep>,
    gap: f32,
) -> Lookup {
    let (translation, chord) = motion_since_cached(contact, pose);
    let angular_motion = chord * b.angular_bound;

    if let ContactState::Separated(Separation { normal, distance }) = contact.state {
        let closing = sweep.map_or(0.0, |sweep| sweep.closing_bound(normal.into()) - contact.slop());
        let distance = distance + Vec3A::from(normal).dot(translation) - angular_motion;
        if distance > gap.fmax(closing) {
            return Lookup::Separated(Separation { normal, distance });
        }
    } else if !contact.convex && contact.manifolds.is_empty() {
        let needed = gap.fmax(sweep.map_or(0.0, Sweep::motion_bound));
        if contact.clearance(b, pose) > needed
            || is_over_field([a, b], pose, sweep, gap)
            || is_clear_of_parts([a, b], pose, sweep, gap)
            || measure_clearance(contact, [a, b], pose, needed)
        {
            return Lookup::Hit;
        }
    }

    let poses = [&a.pose, &b.pose];
    match &mut contact.state {
        _ if sweep.is_some() => return Lookup::Miss,
        ContactState::Stale | ContactState::Clear(_) => return Lookup::Miss,
        ContactState::Separated(_) | ContactState::Fixed => {
            if translation.length() + angular_motion > gap.fmin(RECYCLE_FRACTION * contact.inner_radius) {
                return Lookup::Miss;
            }
            contact
                .manifolds
                .iter_mut()
                .for_each(|manifold| manifold.refresh(poses, pose.rotation, translation));
        }
        ContactState::Rolling { budget } => {
            // Each step also costs a sixteenth, so that rounding errors cannot add up for ever.
            let per_step = ROLLING_RECYCLE_FRACTION * contact.inner_radius / 16.0;
            *budget -= translation.length() + chord * b.bounding_radius + per_step;
            if *budget < 0.0 {
                return Lookup::Miss;
            }
            let rotations = [std::mem::replace(&mut contact.cached_pose, *pose).rotation, pose.rotation];
            contact
                .manifolds
                .iter_mut()
                .for_each(|manifold| manifold.refresh_rolling(poses, rotations, translation));
        }
    }
    Lookup::Hit
}

/// How far B has moved in A's space since the state was cached, and the chord of its rotation on a unit circle.
#[inline]
fn motion_since_cached(contact: &Contact, pose: &Pose) -> (Vec3A, f32) {
    // The vector part of a quaternion is the sine of half its angle, so twice that is the chord.
    let chord = 2.0 * pose.rotation.compose(contact.cached_pose.rotation.conjugate()).xyz().length();
    ((pose.position - contact.cached_pose.position).as_vec3a(), chord)
}

impl Contact {
    /// A lower bound on the distance of a pair with parts, when B has `pose` in A's space. It is not positive if none is known (m).
    #[inline]
    pub fn clearance(&self, b: &Body, pose: &Pose) -> f32 {
        let ContactState::Clear(distance) = self.state else { return 0.0 };
        let (translation, chord) = motion_since_cached(self, pose);
        distance - translation.length() - chord * b.angular_bound
    }
}

/// Caches the distance of a pair with a compound, and returns `true`, if that is more than is `needed` for this step.
/// No one axis separates such shapes, so it stands in for one.
fn measure_clearance(contact: &mut Contact, [a, b]: [&Body; 2], pose: &Pose, needed: f32) -> bool {
    let range = needed..b.bounding_radius.fmin(CLEAR_STEPS * needed);
    // After a failure it is left to the manifolds, until they are no longer recycled.
    let is_recycled = || {
        let (translation, chord) = motion_since_cached(contact, pose);
        matches!(contact.state, ContactState::Fixed)
            && translation.length() + chord * b.angular_bound <= RECYCLE_FRACTION * contact.inner_radius
    };
    // An edit of a height field does not find every contact that has measured its distance.
    if range.is_empty()
        || ![a, b].iter().any(|it| matches!(it.shape.geometry(), Geometry::Compound(_)))
        || matches!(a.shape.geometry(), Geometry::HeightField(_))
        || is_recycled()
    {
        return false;
    }
    let placed = shape_pose([a, b], pose);
    let Some(distance) = near::clearance(&PlacedShape::pair([&a.shape, &b.shape], &placed), range) else {
        return false;
    };
    (contact.state, contact.cached_pose) = (ContactState::Clear(distance), *pose);
    true
}

/// Gives the warm start of each old manifold to the new one with the most similar normal. Parts with unlike settings have a
/// manifold each on one plane, so like settings count for a little too.
#[inline]
pub(super) fn match_warm_start(old: &[Manifold], new: &mut [Manifold], [a, b]: [&Body; 2]) {
    let settings = |manifold: &Manifold| [a.part(manifold.parts[0]), b.part(manifold.parts[1])];
    let has_settings = a.part_table().is_some() || b.part_table().is_some();
    // The force of an impact is no guide to the next step's.
    for old in old.iter().filter(|old| old.impact_fraction == 0.0) {
        let likeness = |new: &Manifold| {
            new.normal_cosine(old)
                + if has_settings && settings(new) == settings(old) { 1.0 - SAME_NORMAL } else { 0.0 }
        };
        let nearest = new.iter_mut().max_by(|x, y| likeness(x).total_cmp(&likeness(y)));
        if let Some(new) = nearest.filter(|new| new.is_similar_to(old)) {
            new.add_warm_start(old);
        }
    }
}

/// What the next step can reuse of an update.
#[inline]
pub(super) fn state_after(update: &ContactUpdate) -> ContactState {
    let rolling = update.lead_time > 0.0;
    match update.separation {
        _ if !update.recyclable => ContactState::Stale,
        Some(separation) => ContactState::Separated(separation),
        None if !update.curved && !rolling => ContactState::Fixed,
        None if update.curved && rolling && !update.manifolds.is_empty() => {
            ContactState::Rolling { budget: ROLLING_RECYCLE_FRACTION * update.inner_radius }
        }
        // It has just started or stopped rolling, so it was generated at the wrong time in the step.
        None => ContactState::Stale,
    }
}

/// Replaces the manifolds with those generated at `pose`. Returns the separating axis, if there is one.
#[inline]
pub(super) fn store(
    contact: &mut Contact,
    pose: &Pose,
    state: ContactState,
    manifolds: &[Manifold],
) -> Option<Separation> {
    contact.cached_pose = *pose;
    contact.state = state;
    contact.manifolds.clear();
    manifolds.iter().for_each(|manifold| contact.manifolds.push(*manifold));
    if let ContactState::Separated(separation) = state { Some(separation) } else { None }
}

/// Whether A is a height field, and stays under the lowest face of B's bounding box in this step, as a road does under a chassis.
#[inline]
fn is_over_field([a, b]: [&Body; 2], pose: &Pose, sweep: Option<&Sweep>, gap: f32) -> bool {
    let (Geometry::HeightField(surface), Some(sweep)) = (a.shape.geometry(), sweep) else { return false };
    let ((center, half), axes) = (b.shape.rotated_aabb(Quat::IDENTITY), Mat3A::from_quat(pose.rotation));
    let center = shape_pose([a, b], pose).point(center.into()).as_vec3a();
    let up = axes.row(1) * surface.scale.y.signum();
    let axis = up.abs().max_position();
    let (normal, margin) = (axes.col(axis) * up[axis].signum(), gap + b.shape.skin());
    let region = Aabb::from_center(Vec3A::ZERO, rotated_extents(&axes, half) + margin + sweep.angular_motion);
    let path = sweep.path_aabb(center);
    let region = Aabb { min: path.min + region.min, max: path.max + region.max };
    surface.is_behind(&region, center - normal * (half[axis] + margin + sweep.closing_bound(normal)), normal)
}

/// Whether A has parts, and B's bounding sphere comes near none of them in this step.
#[inline]
fn is_clear_of_parts([a, b]: [&Body; 2], pose: &Pose, sweep: Option<&Sweep>, gap: f32) -> bool {
    let center = (pose.position - a.shape_offset.as_dvec3()).as_vec3a();
    let path = sweep.map_or(Aabb::from_center(center, Vec3A::ZERO), |sweep| sweep.path_aabb(center));
    let region = path.loosened(b.bounding_radius + b.shape.skin() + gap);
    !a.shape.geometry().may_intersect(&region)
}
