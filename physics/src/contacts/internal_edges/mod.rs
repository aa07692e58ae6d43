//! Internal-edge removal: finds the ghost contacts of bodies, shape casts and characters.
//!
//! A convex part knows nothing of its neighbours, so a shape that slides over a flat floor of triangles or tiles
//! collides with the edge of the next one. The main rule is [`ContactPlane::covers`]: a part that does not rise above the
//! plane of an accepted contact cannot push in any other direction. It needs no adjacency data, so it also holds at
//! T-junctions, cracks and chamfers. [`ContactPlane::covers_feature`] extends it to the foot of a part that does rise.
//!
//! | Module | Applies to | A ghost contact is |
//! |---|---|---|
//! | [`parts`] | the parts of one mesh or compound, as manifolds are generated | given the plane's normal, or dropped |
//! | [`bodies`] | separate static or kinematic bodies, after the narrow phase and its CCD | disabled |
//! | [`casts`] | the surface that a shape cast starts on, and the surfaces that a character touches | left out |
//! | [`rolling`] | the speculative contact of a slow round shape with an edge that it is nearing | generated again, nearer the edge |
//!
//! A sweep makes no ghost hit in the first place: CCD and a character's casts count a hit only if the motion goes on
//! to penetrate by [`Advancement::depth`](crate::geometry::advance::Advancement::depth). Where a character hits or
//! overlaps several parts at once, it takes the deepest first.

pub(crate) mod bodies;
pub(crate) mod casts;
pub(super) mod part_pair;
pub(super) mod parts;
pub(crate) mod rolling;

use glam::Vec3A;

use crate::geometry::ConvexPart;

/// A face or a feature is a ghost only if it is buried, so it is covered with this fraction of the slop.
const BURIED_FRACTION: f32 = 0.1;
/// Tilting a direction by this much picks one vertex of the feature that faces along it (rad).
const FEATURE_TILT: f32 = 0.01;
/// The normal of two polyhedra may be that of either's face. So a face of the part counts as facing along it within
/// this angle (rad).
const FACE_TILT: f32 = 0.14;

/// The plane of an accepted contact, on the surface of the obstacle.
#[derive(Clone, Copy, Debug)]
struct ContactPlane {
    /// Out of the obstacle.
    normal: Vec3A,
    /// Its distance from the origin along the normal (m).
    offset: f32,
}

impl ContactPlane {
    /// The plane with this normal that touches `part`.
    #[inline]
    fn supporting(part: &ConvexPart, normal: Vec3A) -> Self {
        Self { normal, offset: part.extent(normal) }
    }

    /// Whether `part` rises above the plane by no more than `tolerance`.
    #[inline]
    fn covers(&self, part: &ConvexPart, tolerance: f32) -> bool {
        part.extent(self.normal) <= self.offset + tolerance
    }

    /// The same for only the vertex, edge or face of `part` that faces along `normal`. The foot of a ramp is covered in
    /// this way: a shape on the plane will touch the ramp's face, and never its lowest edge. The shape `is_curved`,
    /// or is a polyhedron.
    #[inline]
    fn covers_feature(&self, part: &ConvexPart, normal: Vec3A, is_curved: bool, tolerance: f32) -> bool {
        let tilt = if is_curved {
            self.normal * FEATURE_TILT
        } else {
            self.normal.reject_from_normalized(normal).normalize_or_zero() * FACE_TILT
        };
        let highest = part.core_support(normal + tilt);
        !part.is_curved() && highest.dot(self.normal) <= self.offset + BURIED_FRACTION * tolerance
    }
}
