//! Casts, overlaps, distances and picks: what lies along a path, in or near a place, or under a pixel.
//!
//! A cast takes an `origin` and a `delta`, which is the whole path and not a direction. It hits the bodies and
//! characters that are in a layer of its `mask`, and `u32::MAX` is all layers. A query sees a body as soon as it is
//! made or moved, and never changes the simulation.
//!
//! A camera is drawn between two steps, behind the body or character that carries it. A cast or a pick from the camera
//! does not hit that carrier, unless it would do so where the carrier is drawn.
//!
//! A miss is not an error. A point beyond ±10⁷ m is an error, and so is a radius that is negative or above 50 km.

mod casts;
mod picking;
mod proximity;
mod shapes;

pub(super) use self::casts::entity_hit;
pub use self::casts::*;
pub use self::picking::*;
pub use self::proximity::*;
pub use self::shapes::*;
