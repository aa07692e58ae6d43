//! Where a sphere ends up, once it has stopped at or slid along all that is in its way.

use glam::DVec3;

use super::sweep::{Sweep, Touch};

/// The most surfaces that one move meets. It ends at the last.
const MAX_TOUCHES: usize = 8;
/// How far a sphere may sink into a surface unnoticed, in metres. One that rests on a floor then does
/// not catch on the edges within it.
const SKIN: f64 = 1e-4;
/// The least upward part of the normal of ground that holds without creep: a slope of 80°.
const GROUND: f64 = 0.17;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Response {
    Stop,
    Slide,
    SlideNoCreep,
}

/// The places where a sphere's centre is clear of a surface: `normal · centre >= offset`.
#[derive(Clone, Copy, Default)]
struct Plane {
    normal: DVec3,
    offset: f64,
}

impl Plane {
    fn depth(&self, point: DVec3) -> f64 {
        self.offset - self.normal.dot(point)
    }
}

/// Takes a sphere from `start` towards `wish`, and gives where it ends.
///
/// `first` finds the earliest touch of a sweep, and `report` is told each with the metres gone by then.
pub(super) fn travel<T>(
    start: DVec3,
    mut wish: DVec3,
    radius: f64,
    first: impl Fn(&Sweep) -> Option<(Touch, Response, T)>,
    mut report: impl FnMut(T, Touch, f64),
) -> DVec3 {
    // Far from the origin, the rounding of an entity's position is thicker than the skin.
    let skin = SKIN.max(2.0 * f64::from(f32::EPSILON) * start.abs().max(wish.abs()).max_element());
    let radius = radius.max(2.0 * skin);
    let (mut position, mut goal, mut gone) = (start, wish, 0.0);
    let mut planes = [Plane::default(); MAX_TOUCHES];
    for count in 0..MAX_TOUCHES {
        let sweep = Sweep { start: position, delta: goal - position, radius: radius - skin };
        let Some((touch, response, target)) = first(&sweep) else { return goal };
        let plane = Plane { normal: touch.normal, offset: touch.normal.dot(touch.point) + radius };
        // Back from where the skin is used up, to where the sphere just touches.
        let share = (touch.share() - skin / touch.normal.dot(sweep.delta).abs()).max(0.0);
        position = sweep.at(share);
        gone += share * sweep.delta.length();
        report(target, touch, gone);

        match response {
            Response::Stop => break,
            // The ground takes the fall, so that none of it is turned downhill.
            Response::SlideNoCreep if plane.normal.y > GROUND => {
                wish.y += (plane.depth(wish) / plane.normal.y).min(position.y - wish.y).max(0.0);
            }
            Response::Slide | Response::SlideNoCreep => {}
        }
        planes[count] = plane;
        let deepest = planes[..=count].iter().map(|plane| plane.depth(position)).fold(skin, f64::max);
        // A narrow wedge would else shoot a sphere that overlaps it a long way out.
        let is_near = |goal: &DVec3| goal.distance(position) <= wish.distance(position) + 2.0 * deepest;
        let Some(next) = nearest_clear(wish, plane, &planes[..count]).filter(is_near) else { break };
        goal = next;
    }
    position
}

/// The point of `plane` that is nearest to `wish` and clear of the `others`: on its face, along a crease or
/// in a corner.
fn nearest_clear(wish: DVec3, plane: Plane, others: &[Plane]) -> Option<DVec3> {
    let is_clear =
        |point: &DVec3| point.is_finite() && others.iter().all(|other| other.depth(*point) < SKIN / 2.0);
    let onto =
        |point: DVec3, way: DVec3, other: &Plane| point + way * (other.depth(point) / way.dot(other.normal));
    let on_face = onto(wish, plane.normal, &plane);
    if is_clear(&on_face) {
        return Some(on_face);
    }
    let on_creases_and_corners = others.iter().flat_map(|second| {
        let on_crease = onto(on_face, second.normal.reject_from_normalized(plane.normal), second);
        let crease = plane.normal.cross(second.normal);
        others.iter().map(move |third| onto(on_crease, crease, third)).chain([on_crease])
    });
    on_creases_and_corners
        .filter(is_clear)
        .min_by(|a, b| a.distance_squared(wish).total_cmp(&b.distance_squared(wish)))
}
