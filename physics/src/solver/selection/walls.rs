//! Finds the sub-steps that keep a wall from buckling on soft contacts, when it is too large to solve directly.
//!
//! A column buckles under its own weight when its height cubed passes a multiple of its bending stiffness (Greenhill's
//! problem). If each of n courses sinks by the fraction s under one body's weight, and the wall is t courses thick, that is
//! a bound on n³ s / t².

use glam::{DVec3, Vec3};

use super::proportions::{Proportions, is_slow};
use super::softness::SoftContacts;
use crate::base::portable::{MinMax, Rotation, Square};
use crate::bodies::{Bodies, Body};

/// The bound. A wall in running bond buckles at about 8.
const MAX_SLENDERNESS: f32 = 3.0;
/// A taller wall of 1 m blocks needs ten times the usual sub-steps. It takes them only if it may sleep, which ends that cost.
const MAX_COURSES: f32 = 80.0;
/// Enough for 40 courses of 5 mm at 60 Hz.
const MAX_WALL_SUBSTEPS: u32 = 256;
/// A body is upright if one of its axes has this cosine with the vertical.
const MIN_UPRIGHT: f32 = 0.98;

/// Whether an island would need more sub-steps if it were one body thick, and this many were `grounded`.
#[inline]
pub(super) fn may_buckle(island: &Proportions, grounded: u32, soft: &SoftContacts) -> bool {
    let height = island.height + 2.0 * island.mean_inner_radius;
    soft.substeps_for(slenderness(island, grounded, height, soft), MAX_WALL_SUBSTEPS) > soft.substeps
}

/// The sub-steps for the `members` of an island, if they form a wall.
pub(super) fn substeps(
    members: impl Iterator<Item = u32> + Clone,
    (island, grounded): (&Proportions, u32),
    bodies: &Bodies,
    soft: &SoftContacts,
) -> u32 {
    let is_too_dear =
        || island.layers(grounded) > MAX_COURSES && !members.clone().all(|it| bodies.all[it].can_sleep);
    if grounded == 0 || !may_buckle(island, grounded, soft) || is_too_dear() {
        return soft.substeps;
    }
    let course = 2.0 * island.mean_inner_radius;
    let factor =
        Slab::of(members.clone().map(|body| &bodies.all[body]), course, soft.up).map_or(0.0, |slab| {
            slenderness(island, grounded, slab.height, soft) / (slab.thickness / course).fmax(1.0).squared()
        });
    soft.substeps_for(factor, MAX_WALL_SUBSTEPS)
}

/// n³ s over its bound, for a wall of this `height` (m). Its courses may be taller than they are thick.
#[inline]
fn slenderness(island: &Proportions, grounded: u32, height: f32, soft: &SoftContacts) -> f32 {
    let widths = height / (2.0 * island.mean_inner_radius);
    // A gable buckles as a wall with a third more than its mean number of courses does.
    let courses = widths.fmin(4.0 / 3.0 * island.parts / grounded.max(1) as f32);
    soft.sag(courses * courses * widths, island.mean_inner_radius) / MAX_SLENDERNESS
}

/// The rectangular wall with the same volume, centre and horizontal spread as a set of bodies (m).
struct Slab {
    height: f32,
    thickness: f32,
}

impl Slab {
    /// `None` unless most are upright, and are not falling. A loose heap can be tall only where something holds it up.
    fn of<'a>(bodies: impl Iterator<Item = &'a Body>, course: f32, up: DVec3) -> Option<Self> {
        let mut count = 0;
        let mut origin = None;
        let (mut sum, mut squares, mut lowest) = (DVec3::ZERO, 0.0, 0f64);
        let (mut volume, mut standing) = (0.0, 0);
        for body in bodies {
            count += 1;
            let offset = body.pose.position - *origin.get_or_insert(body.pose.position);
            sum += offset;
            squares += offset.reject_from_normalized(up).length_squared();
            lowest = lowest.fmin(offset.dot(up));
            // That of the box with the same inertia.
            let radii = body.inertia.radii * body.inertia.radii;
            volume += (6.0 * (radii.element_sum() - 2.0 * radii)).element_product().fmax(0.0).sqrt();
            let axes: Vec3 = body.pose.rotation.conjugate().rotate(up.as_vec3());
            let is_upright = body.angular_bound > 0.0 && axes.abs().max_element() > MIN_UPRIGHT;
            standing +=
                usize::from(is_upright && is_slow(body.velocity.project_onto_normalized(up.as_vec3())));
        }
        let mean = sum / count as f64;
        let height = 2.0 * (mean.dot(up) - lowest) as f32 + course;
        let variance = squares / count as f64 - mean.reject_from_normalized(up).length_squared();
        let length = (12.0 * variance.fmax(0.0)).sqrt() as f32 + course;
        (2 * standing > count).then_some(Self { height, thickness: volume / (height * length) })
    }
}
