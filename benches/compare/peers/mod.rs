//! The other engines, each built from a scene's definition at its default settings.

pub mod box3d;
pub mod jolt;
pub mod rapier;
