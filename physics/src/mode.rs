//! The three ways in which a body can move.

/// What moves a body.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BodyMode {
    /// Nothing does. It is never awake, and never tested against other static bodies.
    Static,
    /// Its velocity or its target does. It pushes and carries dynamic bodies, and is never pushed back.
    Kinematic,
    /// Gravity, forces and contacts do.
    Dynamic,
}
