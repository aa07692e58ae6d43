//! Where a shape's mass is centred.

use glam::Vec3;

use super::{Shape, UnitInertia};

impl Shape {
    /// The centre of mass that it gives a body, in the body's space (m).
    pub fn center_of_mass(&self) -> Vec3 {
        self.offset() + UnitInertia::of(self).center
    }
}
