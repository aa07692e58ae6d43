//! Ghost contacts between a round shape and an edge that it is nearing.
//!
//! A speculative contact treats its obstacle as a plane. Between a curved surface and an edge that plane rotates as
//! they approach, so to a ball the edge of a hill's next facet is a ramp far steeper than the facet.

use glam::Vec3;

use crate::base::portable::{MinMax, Rotation};
use crate::base::tuning::{EDGE_NORMAL_ERROR, MAX_EDGE_ITERATIONS};
use crate::bodies::Body;
use crate::contacts::{ContactUpdate, Manifold, PredictedPair};

/// Generates each one-point speculative manifold again at the pose where its plane would be reached. The new plane
/// still keeps the shape out, and is nearer the true one. For a fast pair the sweep does this.
pub(in crate::contacts) fn correct_speculative(update: &mut ContactUpdate) {
    let [a, b] = update.bodies;
    let penetrating = update.manifolds.iter().filter(|it| it.count == 1 && it.points[0].w <= 0.0);
    let support = penetrating.min_by(|x, y| x.points[0].w.total_cmp(&y.points[0].w)).copied();
    // The shape is predicted to leave the surface that it penetrates, and to move along it.
    let position_correction = support.map_or(Vec3::ZERO, |it| it.normal * -it.points[0].w);
    let velocity_correction = support.map_or(Vec3::ZERO, |it| it.normal * closing_speed(&it, a, b).fmax(0.0));
    let time_to_reach = |manifold: &Manifold| {
        let is_support = support.is_some_and(|support| support.is_parallel_to(manifold));
        let separation = manifold.points[0].w + manifold.normal.dot(position_correction);
        let speed = closing_speed(manifold, a, b) - manifold.normal.dot(velocity_correction);
        (manifold.count == 1 && !is_support && speed > 0.0).then(|| separation.fmax(0.0) / speed)
    };
    let mut generated_at = update.lead_time;
    for _ in 0..MAX_EDGE_ITERATIONS {
        let times = update.manifolds.iter().filter_map(|manifold| Some((manifold, time_to_reach(manifold)?)));
        let first = times.filter(|&(_, time)| time < update.horizon()).min_by(|x, y| x.1.total_cmp(&y.1));
        let Some((manifold, time)) = first else { return };
        let sliding = (b.velocity - a.velocity_at(manifold.offset)).reject_from_normalized(manifold.normal);
        if sliding.length() * (time - generated_at) < EDGE_NORMAL_ERROR * update.inner_radius {
            return;
        }

        let predicted =
            PredictedPair::new([a, b], time).corrected(position_correction + velocity_correction * time);
        let patches = update.collider.patches(&predicted.relative_pose(), update.gap);
        // The path there is not swept, so it may have ended inside something else.
        if patches.iter().flat_map(|patch| &patch.points).any(|point| point.separation < -update.slop) {
            return;
        }
        let later = || patches.iter().map(|patch| predicted.manifold(patch));
        update
            .manifolds
            .retain(|old| time_to_reach(old).is_none() || later().any(|new| new.is_parallel_to(old)));
        for new in later().filter(|new| closing_speed(new, a, b) > 0.0) {
            if !update.manifolds.iter().any(|old| old.is_parallel_to(&new)) {
                update.manifolds.push(new);
            }
        }
        update.recyclable = false;
        generated_at = time;
    }
}

/// At the manifold's first point (m/s).
fn closing_speed(manifold: &Manifold, a: &Body, b: &Body) -> f32 {
    manifold.closing_speed(a, b, b.pose.rotation.rotate(manifold.points[0].truncate()))
}
