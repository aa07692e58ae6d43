//! The number of sub-steps for a heap, which has too many loops to be solved directly.
//!
//! A soft contact's stiffness is in proportion to 1/h², for a sub-step h. So a heap keeps its shape if h² g n / r is
//! small, for n layers of inner radius r. This is a Courant condition: a pressure wave must cross the heap before the
//! top has fallen far. It depends on no mass and no force, so it holds from the first step, and does not feed back.

use super::softness::SoftContacts;
use crate::base::tuning::{MAX_HEAP_LAYERS, MAX_HEAP_SUBSTEPS, MAX_ITERATIVE_SAG};

/// The proportions of an island.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Heap {
    /// Its loose bodies and linkages.
    pub parts: f32,
    /// From its lowest centre to its highest (m).
    pub height: f32,
    /// The mean of its bodies (m).
    pub inner_radius: f32,
    /// The fraction of its bodies that are spheres, which cannot tip, and so need half the stiffness.
    pub spheres: f32,
    /// How many of its bodies rest on static ones. It is 0 until they are counted.
    pub grounded: u32,
}

impl Heap {
    /// At its deepest, which in a pyramid is twice the mean. The height overstates them on a slope, and the bodies for
    /// each grounded one do on a dynamic support.
    fn layers(&self) -> f32 {
        let by_height = 1.0 + self.height / (2.0 * self.inner_radius);
        by_height.min(2.0 * self.parts / self.grounded.max(1) as f32).min(MAX_HEAP_LAYERS)
    }

    /// The fewest with which it sags by no more than [`MAX_ITERATIVE_SAG`].
    pub fn substeps(&self, soft: &SoftContacts) -> u32 {
        let excess =
            soft.sag(self.layers() - 0.5, self.inner_radius) / MAX_ITERATIVE_SAG * (1.0 - 0.5 * self.spheres);
        if excess > 1.0 {
            ((soft.substeps as f32 * excess.sqrt()).round() as u32).min(MAX_HEAP_SUBSTEPS).max(soft.substeps)
        } else {
            soft.substeps
        }
    }
}
