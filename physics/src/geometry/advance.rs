//! Conservative advancement: the time of impact of two convex parts. CCD, shape casts and characters all use it.
//!
//! The separating plane keeps the parts apart until their closing motion has used up the distance. So each
//! iteration advances that far, and finds the plane again.

use std::ops::{Add, Mul, Sub};

use glam::Vec3A;

use super::SeparatingAxis;
use crate::base::portable::{Direction, MinMax};

/// Only a path that grazes a curved surface, or a thin part that spins fast, comes near this.
const MAX_ITERATIONS: u32 = 48;
/// A thin part that pivots on its tip would never reach the end. So from this iteration on, the rest of a rotation is
/// sampled evenly, and a brief hit may be missed.
pub(crate) const SAMPLING_ITERATION: u32 = 16;
/// Of the interval in which a sample has found a hit.
const BISECTIONS: u32 = 8;

/// The motion of B relative to A, as the fraction goes from 0 to 1, and what counts as a hit.
///
/// The parts touch at [`Self::margin`], but that is a hit only if they go on to close by [`Self::depth`] more. So a
/// shape that slides over a floor does not hit the edge of the next triangle or tile, and a near miss is a miss.
#[derive(Clone, Copy)]
pub(crate) struct Advancement {
    pub translation: Vec3A,
    /// The unit axis that B rotates about, or zero.
    pub rotation_axis: Vec3A,
    /// The furthest that the rotation moves any point of B (m).
    pub angular_motion: f32,
    /// The penetration that rotation alone may cause between two iterations. The bound on it is loose, so with
    /// none a spinning part would hardly advance (m).
    pub angular_tolerance: f32,
    /// The separation at which the parts touch (m).
    pub margin: f32,
    /// How much closer they must then come (m).
    pub depth: f32,
    /// A separation has been reached when it is within this (m).
    pub tolerance: f32,
    /// Parts that close by no more than this over the whole motion are sliding, and do not hit (m).
    pub min_closing: f32,
    pub initial_contact: InitialContact,
}

/// How to treat parts that touch at the start.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum InitialContact {
    /// No hit, if they start within the depth of touching. The caller has a contact for them already.
    Ignore,
    /// The depth is measured from where they start.
    HitIfDeeper,
    /// The same, and the hit is where they reach that depth. Its normal is then never that of an internal edge.
    HitAtDepth,
    /// The depth is measured from the margin, so parts that start beyond it hit if they are closing at all.
    HitIfClosing,
}

/// Where two parts first touch.
#[derive(Clone, Copy)]
pub(crate) struct PartHit<F> {
    pub fraction: F,
    pub axis: SeparatingAxis,
}

impl Advancement {
    /// For a part that does not rotate, and hits as soon as it touches.
    pub fn linear(translation: Vec3A, tolerance: f32, min_closing: f32) -> Self {
        Self {
            translation,
            rotation_axis: Vec3A::ZERO,
            angular_motion: 0.0,
            angular_tolerance: 0.0,
            margin: 0.0,
            depth: 0.0,
            tolerance,
            min_closing,
            initial_contact: InitialContact::HitIfClosing,
        }
    }

    /// The first hit before the fraction `limit`. `axis_at` gives the separating axis at a fraction, and may
    /// understate the separation. The fraction is an `f32` within a step, and an `f64` for a query, whose path may
    /// be far longer than the shapes.
    #[inline]
    pub fn first_hit<F>(&self, limit: f32, mut axis_at: impl FnMut(F) -> SeparatingAxis) -> Option<PartHit<F>>
    where
        F: Copy + PartialOrd + From<f32> + Add<Output = F> + Sub<Output = F> + Mul<Output = F>,
    {
        let mut fraction = F::from(0.0);
        let mut axis = axis_at(fraction);
        let hit_separation = match self.initial_contact {
            InitialContact::Ignore if axis.separation <= self.margin + self.depth => return None,
            InitialContact::HitIfDeeper | InitialContact::HitAtDepth => {
                axis.separation.fmin(self.margin) - self.depth
            }
            _ => self.margin - self.depth,
        };
        let margin =
            if self.initial_contact == InitialContact::HitAtDepth { hit_separation } else { self.margin };
        let (mut touch, mut last) = (None, fraction);
        for iteration in 0..MAX_ITERATIONS {
            let linear_closing = -self.translation.dot(axis.normal);
            // Rotation about the normal brings nothing closer.
            let closing =
                linear_closing + self.angular_motion * self.rotation_axis.crossed(axis.normal).length();
            if closing <= self.min_closing {
                return None;
            }
            if touch.is_none() && axis.separation <= margin + self.tolerance {
                let found = PartHit { fraction, axis };
                let is_sampled = iteration > SAMPLING_ITERATION;
                touch = Some(if is_sampled { bisect(last, found, margin, &mut axis_at) } else { found });
            }
            if axis.separation <= hit_separation + self.tolerance {
                return touch;
            }

            // Once they touch, the rest of the motion decides whether that was a hit.
            let (target, end) = if touch.is_some() { (hit_separation, 1.0) } else { (margin, limit) };
            let (distance, end) = (axis.separation - target, F::from(end));
            let time_to_close =
                |distance: f32, speed: f32| if speed > 0.0 { distance / speed } else { f32::INFINITY };
            let mut turning = F::from(time_to_close(distance + self.angular_tolerance, closing));
            if iteration >= SAMPLING_ITERATION {
                let even = (end - fraction) * F::from(1.0 / (MAX_ITERATIONS - 1 - iteration).max(1) as f32);
                turning = if even > turning { even } else { turning };
            }
            let moving = F::from(time_to_close(distance, linear_closing));
            let next = fraction + if moving < turning { moving } else { turning };
            // The angular tolerance may have skipped a hit just before the end, so the end itself is then tested.
            let is_clear_to_end = F::from(time_to_close(distance, closing)) >= end - fraction;
            if fraction >= end || next >= end && is_clear_to_end {
                return None;
            }
            last = fraction;
            fraction = if next > end { end } else { next };
            axis = axis_at(fraction);
            if axis.separation > self.margin + self.depth + self.tolerance {
                touch = None;
            }
        }
        None
    }
}

/// Moves a hit back towards the fraction at which the parts were `clear`, to where they just reach a `separation`.
#[cold]
fn bisect<F>(
    mut clear: F,
    mut hit: PartHit<F>,
    separation: f32,
    axis_at: &mut impl FnMut(F) -> SeparatingAxis,
) -> PartHit<F>
where
    F: Copy + From<f32> + Add<Output = F> + Mul<Output = F>,
{
    for _ in 0..BISECTIONS {
        let fraction = (clear + hit.fraction) * F::from(0.5);
        match axis_at(fraction) {
            axis if axis.separation <= separation => hit = PartHit { fraction, axis },
            _ => clear = fraction,
        }
    }
    hit
}
