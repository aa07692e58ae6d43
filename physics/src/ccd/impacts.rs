//! The sweep before the solve: time-of-impact contacts for a fast pair.

use glam::Vec4;
use smallvec::SmallVec;

use super::Sweep;
use crate::base::portable::{MinMax, Rotation};
use crate::base::tuning::{RESWEEP_FRACTION, SAME_NORMAL, SAME_ROLLING_NORMAL, SIMILAR_NORMAL};
use crate::contacts::{Contact, ContactUpdate, Manifold};
use crate::geometry::shape::Geometry;
use crate::stores::Stores;

/// A time-of-impact contact is generated where the pair penetrates by this fraction of the slop more than it does
/// already, so the foot of the next facet gives way to its face. A body that sinks by less is lifted out, and gains energy.
const IMPACT_DEPTH: f32 = 0.1;
const MAX_IMPACT_DEPTH: f32 = 0.3;
/// The same between two curved shapes, which have no internal edges.
const CURVED_IMPACT_DEPTH: f32 = 0.02;

/// An impact leaves no corner faster than about this many times the fastest one before it, which bounds the reach of its manifolds.
const SWING: f32 = 2.5;

/// Replaces a fast pair's speculative manifolds with those at its time of impact. Returns whether it found one. If not,
/// those that it would pass are dropped, or disabled. `last` are those of the last step.
pub(crate) fn add_impacts(update: &mut ContactUpdate, sweep: &Sweep, last: &[Manifold]) -> bool {
    let [a, b] = update.bodies;
    let is_smooth = matches!(a.shape.geometry(), Geometry::Sphere(_) | Geometry::Capsule(_));
    let sunk = -update.manifolds.iter().map(Manifold::min_separation).fold(0.0, f32::fmin);
    let depth = match is_smooth {
        true => CURVED_IMPACT_DEPTH * update.slop,
        false => (IMPACT_DEPTH * update.slop + sunk).fmin(MAX_IMPACT_DEPTH * update.slop),
    };
    let mut dropped = drop_speculative(update, depth, last);
    let stays_apart =
        update.separation.is_some_and(|it| it.distance + depth > sweep.closing_bound(it.normal.into()));
    if stays_apart || update.convex && !update.manifolds.is_empty() && dropped.is_empty() {
        return false;
    }
    // The solver has the planes of the manifolds that are left.
    let known = update.manifolds.len();
    let same = if update.curved { SAME_ROLLING_NORMAL } else { SAME_NORMAL };
    let is_new = |manifolds: &[Manifold], normal| {
        manifolds[..known].iter().all(|it| it.local_normal().dot(normal) < same)
    };
    let Some(fraction) =
        sweep.time_of_impact(depth, update.inner_radius, update.collider.triangles(), |normal| {
            is_new(update.manifolds, normal)
        })
    else {
        if update.convex && !a.is_dynamic() {
            // Their planes still cover the internal edges of the bodies beyond.
            dropped.iter_mut().for_each(Manifold::disable);
            update.manifolds.extend(dropped);
        }
        return false;
    };

    let predicted = sweep.at(fraction);
    // The far corners of a face are included, since an impact on one corner swings the others in.
    let swing = SWING * sweep.motion_bound() * (update.horizon() / update.dt - fraction);
    // Among parts, the cost grows with the reach.
    let reach = update.gap + if update.convex { b.angular_bound } else { swing.fmin(b.angular_bound) };
    let travel = 0.5 * sweep.motion_bound();
    let patches = update.collider.patches_in_motion(&predicted.relative_pose(), reach, travel);
    // The planes of the parts that it has not reached would be ghost contacts.
    let max_separation = if update.convex { update.gap } else { update.slop };
    for patch in patches {
        let manifold = predicted.manifold(patch);
        if patch.points.iter().all(|point| point.separation > max_separation)
            || !is_new(update.manifolds, patch.normal)
        {
            continue;
        }
        if manifold.min_separation() > -update.slop {
            update.manifolds.push(manifold.with_impact_fraction(fraction));
            update.recyclable = false;
        } else if let Some(index) = dropped.iter().position(|it| it.normal_cosine(&manifold) > SIMILAR_NORMAL)
        {
            // The pair grazes as it turns, so it starts behind that plane. The speculative one holds from the start.
            update.manifolds.push(dropped.swap_remove(index));
        }
    }
    true
}

/// Drops the speculative manifolds that the pair would pass by more than `depth` in this step, since their planes
/// would also deflect a body that is only passing by. Returns them.
fn drop_speculative(update: &mut ContactUpdate, depth: f32, last: &[Manifold]) -> SmallVec<[Manifold; 2]> {
    let [a, b] = update.bodies;
    let horizon = update.horizon();
    // The sweep leaves two meshes that nearly touch to their contacts.
    let are_meshes = a.shape.skin().fmin(b.shape.skin()) > 0.0;
    let dropped: SmallVec<_> = update
        .manifolds
        .extract_if(.., |manifold| {
            let closes = |point: &Vec4| {
                manifold.closing_speed(a, b, b.pose.rotation.rotate(point.truncate())) * horizon
                    > point.w + depth
            };
            // The warm start goes to the most similar manifold, so a force proves nothing across a gap, nor of a round
            // shape unless it was on the same plane.
            let is_loaded = manifold.force() > 0.0
                && (!(update.curved && manifold.count <= 2)
                    || last.iter().any(|it| it.force() > 0.0 && it.is_parallel_to(manifold)));
            manifold.min_separation() > if is_loaded || are_meshes { update.slop } else { 0.0 }
                && manifold.points().iter().any(closes)
        })
        .collect();
    update.recyclable &= dropped.is_empty();
    dropped
}

/// Disables the time-of-impact contacts that a body will not reach, since an earlier impact deflects it. The sweep
/// after the solve finds what it hits instead. A body with joints keeps them: only the solver moves its linkage as one.
pub(crate) fn disable_later_impacts(Stores { bodies, contacts, .. }: &mut Stores, swept: &[u32], dt: f32) {
    for &index in swept {
        let Some(contact) =
            contacts.all.get(index).filter(|it| contacts.of(it.b).len() > 1 || it.manifolds.len() > 1)
        else {
            continue;
        };
        let body = &bodies.all[contact.b];
        let time = contact.manifolds.iter().map(|manifold| manifold.impact_fraction).fold(0.0, f32::fmax);
        // The later sweep is exact against what cannot move, so such a contact goes as soon as it is in doubt.
        let is_fixed = !bodies.all[contact.a].is_dynamic();
        let max_depth = if is_fixed { contact.slop() } else { RESWEEP_FRACTION * body.inner_radius };
        let deflects = |other: &Contact| {
            let obstacle = &bodies.all[other.a];
            let is_passed = |manifold: &Manifold| {
                let depth = |point: &Vec4| {
                    manifold.closing_speed(obstacle, body, body.pose.rotation.rotate(point.truncate()))
                        * time
                        * dt
                        - point.w
                };
                manifold.points().iter().any(|point| depth(point) > max_depth)
            };
            let mut earlier = other
                .manifolds
                .iter()
                .filter(|it| it.impact_fraction < time && (is_fixed || it.is_enabled()));
            other.b == contact.b
                && (!obstacle.is_dynamic() || obstacle.mass > body.mass)
                && earlier.any(is_passed)
        };
        let mut others = contacts.of(contact.b).iter();
        if time > 0.0 && !body.jointed && others.any(|&other| deflects(&contacts.all[other])) {
            let manifolds = contacts.all[index].manifolds.iter_mut();
            manifolds.filter(|manifold| manifold.impact_fraction > 0.0).for_each(Manifold::disable);
        }
    }
}
