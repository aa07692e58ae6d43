//! Shapes, and pure functions of shapes and poses.
//!
//! Every query takes a shape as a set of convex parts ([`parts`]), and works on two [`ConvexPart`]s at a time.
//!
//! | To find | Module | Method |
//! |---|---|---|
//! | the distance, or the penetration depth | [`axis`] | a closed form ([`closest`]), [`sat`], or [`gjk`] and [`epa`] |
//! | the contact points | [`clip`], [`patch`] | clipping two [`feature`]s, then reducing to four points |
//! | the pairs of parts of two meshes or compounds | [`pairs`] | descending both BVHs at once |
//! | the time of impact | [`advance`] | conservative advancement |
//! | a closed surface of triangles | [`tessellation`] | faces, or a profile that is revolved |
//! | where a ray hits | [`ray`] | a closed form, or conservative advancement |

pub(crate) mod advance;
pub(crate) mod axis;
pub(crate) mod clip;
pub(crate) mod closest;
pub(crate) mod convex;
mod distance;
mod epa;
mod feature;
mod gjk;
pub(crate) mod pairs;
mod parts;
mod patch;
pub(crate) mod ray;
mod sat;
pub(crate) mod shape;
mod simplex;
pub(crate) mod tessellation;
#[cfg(test)]
mod tests;
mod triangles;
mod vec3x4;

pub(crate) use axis::{SeparatingAxis, Tolerance};
pub(crate) use convex::ConvexPart;
pub(crate) use distance::{
    FLUSH_FRACTION, SurfacePoint, are_within, closest_point, closest_points, contact_center, overlaps,
};
pub(crate) use gjk::SimplexCache;
pub(crate) use parts::{LocalPart, PlacedShape};
pub(crate) use patch::{ContactPoint, MAX_POINTS, Patch};
pub(crate) use ray::{CastHit, Ray};
pub(crate) use vec3x4::Vec3x4;
