//! The shape that a ball-shaped character is swept as.

use std::sync::Arc;

use parry3d::shape::SharedShape;

use super::mass::MassProperties;
use super::{CoreFeatures, Geometry, Shape, SupportShape};

impl Shape {
    /// A level disc with a round rim, whose `half_height` is less than its `radius` (m). It is only for casts, so it takes
    /// the mass properties of a ball: sampling its own would cost as much as a hundred moves.
    pub(crate) fn flattened_ball(radius: f32, half_height: f32) -> Self {
        Self::new(Geometry::SupportMapped(Arc::new(SupportShape {
            parry: SharedShape::round_cylinder(0.0, radius - half_height, half_height),
            convex_radius: half_height,
            features: CoreFeatures::Sampled,
            mass: MassProperties::of_ball(radius),
            bounding_radius: radius,
            size: radius,
            inner_radius: half_height,
        })))
    }
}
