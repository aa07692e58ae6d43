//! The kinds of body and of joint. They are in this layer because errors refer to them.

/// What moves a body.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BodyMode {
    /// It does not move. It is never awake, and never tested against other static bodies.
    Static,
    /// It moves by its velocity, or to its target pose. It pushes and carries dynamic bodies, and is never pushed back.
    Kinematic,
    /// Gravity, forces and contacts move it.
    Dynamic,
}

/// The relative motion that a joint allows. [`JointDef`](crate::JointDef) describes each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum JointKind {
    /// Rotation about a point.
    Pin,
    /// Rotation about an axis.
    Hinge,
    /// Translation along an axis.
    Slider,
    /// Swing within a cone, and twist.
    ConeTwist,
    /// No motion.
    Weld,
    /// Any motion that keeps the distance between two points.
    Distance,
    /// The motion that is set for each of the six axes.
    SixDof,
    /// Any motion of two other joints in a fixed ratio.
    Gear,
    /// Any motion of two other joints that a rope through both allows.
    Pulley,
}

impl std::fmt::Display for JointKind {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(match self {
            Self::Pin => "pin",
            Self::Hinge => "hinge",
            Self::Slider => "slider",
            Self::ConeTwist => "cone-twist",
            Self::Weld => "weld",
            Self::Distance => "distance",
            Self::SixDof => "6DOF",
            Self::Gear => "gear",
            Self::Pulley => "pulley",
        })
    }
}
