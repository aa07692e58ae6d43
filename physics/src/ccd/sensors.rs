//! The sensors that a fast body passes through within a step.

use glam::Vec3;

use super::Sweep;
use super::paths::{Pair, Paths};
use crate::base::math::Pose;
use crate::base::portable::{MinMax, Rotation};
use crate::bodies::{Bodies, Body};
use crate::contacts::{Contact, ContactInfo, SweptContact};
use crate::stores::Stores;

/// Adds the overlaps that begin along the path of a body, which may be a sensor itself, each with its time.
pub(super) fn find_overlaps(
    index: u32,
    paths: &Paths,
    stores: &Stores,
    found: &mut Vec<(f32, SweptContact)>,
) {
    let all = &stores.bodies.all;
    let region = paths.of(index, stores).aabb(&all[index]);
    let has_sensor = |pair: &Pair| {
        let [a, b] = pair.bodies.map(|body| &all[body]);
        (a.sensor || b.sensor) && a.layers_match(b)
    };
    for pair in paths.neighbours(index, &region, stores).into_iter().filter(has_sensor) {
        found.extend(paths.with_pair(pair, stores, |bodies, pair| {
            let hit = pair.first_overlap()?;
            let frame = pair.frame_at(hit.time);
            let normal = frame.rotation.rotate(Vec3::from(hit.impact.normal));
            let point = frame.then(&hit.pose).position + frame.rotation.rotate(hit.impact.point).as_dvec3();
            let [a, b] = pair.paths.map(|path| path.rates_at(hit.time).linear);
            let info = ContactInfo {
                point,
                normal,
                speed: (a - b).dot(normal).abs() / paths.dt(),
                impulse: 0.0,
                parts: hit.impact.parts,
            };
            let before_impact =
                bodies.iter().any(|&body| paths.impact_of(body).is_some_and(|time| hit.time < time));
            Some((hit.time, SweptContact { bodies, before_impact, info }))
        }));
    }
}

/// The poses at which a fast rotation makes the bodies of a sensor contact overlap in this step. Translations are
/// tested after the solve.
pub(crate) fn rotation_into_sensor(contact: &Contact, bodies: &Bodies, dt: f32) -> Option<[Pose; 2]> {
    let (a, b) = (&bodies.all[contact.a], &bodies.all[contact.b]);
    let rotates_fast =
        |body: &Body| body.ccd && body.angular_speed_bound * dt > a.inner_radius.fmin(b.inner_radius);
    if !rotates_fast(a) && !rotates_fast(b) {
        return None;
    }
    let sweep = Sweep::new(a, b, dt);
    Some(sweep.at(sweep.time_of_impact(contact.slop(), contact.inner_radius, None, |_| true)?).poses)
}
