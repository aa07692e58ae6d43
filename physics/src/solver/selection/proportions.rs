//! Predicts how far soft contacts let a set of bodies sag, from its proportions.
//!
//! A soft contact has the stiffness m ω² of its lighter body, and ω is in proportion to 1/h, for a sub-step h. So the
//! lowest of n layers of inner radius r is strained in proportion to n g h² / r. That depends on no force,
//! so it is known before anything has sunk.

use glam::Vec3;

use super::softness::SoftContacts;
use crate::base::portable::MinMax;
use crate::base::tuning::MAX_ITERATIVE_SAG;
use crate::bodies::{Bodies, Body};

/// A heap takes more sub-steps the deeper it is, up to this many layers. It is then as stiff as if its bodies were 1 m across.
const MAX_HEAP_LAYERS: f32 = 24.0;
/// The most sub-steps that it takes, which bounds the cost of very thin bodies. Cubes of 5 mm need no more at 60 Hz.
const MAX_HEAP_SUBSTEPS: u32 = 64;
/// Unequal masses at most double the sub-steps. Beyond that, load paths are cheaper.
const MAX_MASS_SPREAD: f32 = 4.0;
/// A soft tower of n layers buckles when n³ times the sag of one nears 38, and leans long before.
const MAX_SLENDERNESS: f32 = 3.0;
/// Sag does not show in bodies that are in motion, so this many times more is accepted there. They are in motion if
/// one is faster than the speed (m/s), unless all were solved directly in the last step.
const MOVING_TOLERANCE: f32 = 4.0;
const MOVING_SPEED: f32 = 0.3;
/// This many times more again is accepted if most of them differ by that speed, since then they are no stack.
const TUMBLING_TOLERANCE: f32 = 16.0;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Proportions {
    /// The number of loose bodies and linkages.
    pub parts: f32,
    /// The most layers that they form, if those have been counted.
    pub max_layers: f32,
    /// From the lowest centre to the highest (m).
    pub height: f32,
    min_thickness: f32,
    pub min_inner_radius: f32,
    pub mean_inner_radius: f32,
    /// The fraction of the bodies that are spheres.
    spheres: f32,
    /// Their geometric mean mass over their harmonic mean: how much more than its own the lighter ones must bear. A few
    /// heavy bodies hardly change it.
    mass_spread: f32,
}

impl Proportions {
    /// Of at least one body, with this many `joints` among them.
    #[inline]
    pub fn of<'a>(bodies: impl Iterator<Item = &'a Body>, joints: usize, soft: &SoftContacts) -> Self {
        let mut count = 0usize;
        let [mut lowest, mut highest] = [f64::MAX, f64::MIN];
        let (mut min_inner_radius, mut radii, mut spheres) = (f32::MAX, 0.0, 0);
        let mut min_thickness = f32::MAX;
        let (mut mass_bits, mut inverse_masses) = (0, 0.0);
        for body in bodies {
            count += 1;
            let height = body.pose.position.dot(soft.up);
            lowest = if height < lowest { height } else { lowest };
            highest = if height > highest { height } else { highest };
            min_inner_radius = min_inner_radius.fmin(body.inner_radius);
            min_thickness = min_thickness.fmin(body.thickness());
            mass_bits += u64::from(body.mass.to_bits());
            inverse_masses += body.mass.recip();
            radii += body.inner_radius;
            spheres += u32::from(body.angular_bound == 0.0);
        }
        // The bits of a float are nearly linear in its logarithm.
        let typical_mass = f32::from_bits((mass_bits / count as u64) as u32);
        Self {
            parts: count.saturating_sub(joints).max(1) as f32,
            max_layers: f32::MAX,
            height: (highest - lowest) as f32,
            min_thickness,
            min_inner_radius,
            mean_inner_radius: radii / count as f32,
            spheres: spheres as f32 / count as f32,
            mass_spread: (typical_mass * inverse_masses / count as f32).clamp(1.0, MAX_MASS_SPREAD),
        }
    }

    /// The layers if they were one tower of their thinnest.
    #[inline]
    pub fn tower_layers(&self) -> f32 {
        (1.0 + self.height / self.min_thickness).fmin(self.parts).fmin(self.max_layers)
    }

    /// The sag of that tower, over the most that is accurate and stable. The contact under
    /// it has the `base_compliance` of the others.
    #[inline]
    pub fn tower_sag(&self, base_compliance: f32, soft: &SoftContacts) -> f32 {
        let layers = self.tower_layers();
        let sag = soft.sag(layers - 1.0 + base_compliance, self.min_inner_radius);
        sag * (layers * layers / MAX_SLENDERNESS).fmax(1.0 / MAX_ITERATIVE_SAG)
    }

    /// The layers in the middle of a heap of them, if this many are `grounded`.
    #[inline]
    pub fn layers(&self, grounded: u32) -> f32 {
        // The height overstates the depth on a slope, and the count does on a dynamic support. The middle of a
        // pyramid is twice as deep as its mean.
        let by_height = 1.0 + self.height / (2.0 * self.mean_inner_radius);
        by_height.fmin(2.0 * self.parts / grounded.max(1) as f32).fmin(self.max_layers)
    }

    /// The fewest sub-steps with which a heap of them sags by no more than [`MAX_ITERATIVE_SAG`], if this many are
    /// `grounded`. It is a Courant condition: a pressure wave must cross the heap before the top has fallen far.
    /// `tolerance` is a factor on that sag.
    #[inline]
    pub fn heap_substeps(&self, grounded: u32, tolerance: f32, soft: &SoftContacts) -> u32 {
        let layers = self.layers(grounded).fmin(MAX_HEAP_LAYERS);
        // Half a weight more allows for unequal masses. Two spheres touch at one point, which is made stiffer.
        let weights = (layers - 0.5).fmin(1.5 * (layers - 1.0)) * (1.0 - 0.7 * self.spheres);
        let excess =
            soft.sag(weights * self.mass_spread, self.mean_inner_radius) / (tolerance * MAX_ITERATIVE_SAG);
        soft.substeps_for(excess, MAX_HEAP_SUBSTEPS)
    }

    /// The factor by which a heap's flow hides its sag. One whose `members` move by over a radius in a step is being
    /// struck, and needs all its stiffness.
    pub fn flow_tolerance(&self, members: &[u32], bodies: &Bodies, dt: f32) -> f32 {
        let flows = |[a, b]: &&[u32; 2]| {
            let [a, b] = [*a, *b].map(|body| bodies.all[body].velocity);
            !is_slow(a - b) && a.length().fmax(b.length()) * dt < self.mean_inner_radius
        };
        if 2 * members.array_windows().filter(flows).count() > members.len() { MOVING_TOLERANCE } else { 1.0 }
    }
}

/// The part of a [`Proportions::tower_sag`] that shows in spite of the motion of the `members`.
pub(super) fn visible_sag(sag: f32, members: &[u32], bodies: &Bodies) -> f32 {
    let velocity = |body: u32| bodies.all[body].velocity;
    if sag <= 1.0 || members.iter().all(|&body| is_slow(velocity(body))) {
        return sag;
    }
    let was_direct = members.iter().all(|&body| bodies.direct.contains(body));
    let differing = members.windows(2).filter(|pair| !is_slow(velocity(pair[0]) - velocity(pair[1]))).count();
    let moving = if was_direct { 1.0 } else { MOVING_TOLERANCE };
    sag / (moving * if 2 * differing > members.len() { TUMBLING_TOLERANCE } else { 1.0 })
}

#[inline]
pub(super) fn is_slow(velocity: Vec3) -> bool {
    velocity.length_squared() <= MOVING_SPEED * MOVING_SPEED
}
