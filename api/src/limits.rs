//! How much an engine can hold. `docs/limits.md` lists these with the limits of the other crates.

use crate::error::{Fault, Outcome};

/// The largest coordinate, in metres, and the largest scale.
pub(crate) const MAX_COORDINATE: f32 = b3d_physics::MAX_COORDINATE as f32;
/// The longest side of an image or of the picture, in pixels.
pub(crate) const MAX_SIDE: u32 = 16_384;
/// The most entities at one time, and so the depth of the deepest hierarchy.
pub(crate) const MAX_ENTITIES: usize = 1 << 24;
pub(crate) const MAX_SNAPSHOTS: usize = 100_000;

/// Fails for a `count` of things that is over `limit`.
#[inline]
pub(crate) fn room_for(count: usize, limit: usize, things: &str) -> Outcome {
    if count <= limit { Ok(()) } else { Err(full(limit, things)) }
}

#[cold]
fn full(limit: usize, things: &str) -> Fault {
    Fault::new(format!("there can be at most {limit} {things} at one time: free some first"))
}

/// The largest factor on a light.
pub(crate) const MAX_INTENSITY: f32 = 1e6;
