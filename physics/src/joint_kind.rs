//! The kinds of joint, and the axes of the most general.

/// What a joint lets its bodies do. [`JointDef`](crate::JointDef) describes each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum JointKind {
    /// Turn about a point.
    Pin,
    /// Turn about an axis.
    Hinge,
    /// Move along an axis.
    Slider,
    /// Swing within a cone, and twist.
    ConeTwist,
    /// Nothing.
    Weld,
    /// All that keeps two points at their distance.
    Distance,
    /// What is set for each of six axes.
    SixDof,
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
        })
    }
}

/// One of the six ways in which a 6DOF joint can move, in the axes of its first body.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum JointAxis {
    /// Along X (m).
    X,
    /// Along Y (m).
    Y,
    /// Along Z (m).
    Z,
    /// About X (rad).
    RotationX,
    /// About Y (rad).
    RotationY,
    /// About Z (rad).
    RotationZ,
}
