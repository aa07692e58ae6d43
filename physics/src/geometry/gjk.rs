//! GJK (Gilbert, Johnson and Keerthi): the distance of two convex cores, extended to shallow penetrations.
//!
//! The cores touch if their Minkowski difference, A − B, contains the origin. GJK finds the point of that set
//! closest to a target outside it. While the cores may overlap, the target is held just outside the best support
//! plane so far, so the search descends to a local minimum of the penetration. Warm-started from the last step's
//! simplex, that often takes one iteration.

use glam::{DVec3, Vec3A};
use serde::{Deserialize, Serialize};

use super::convex::ConvexPart;
use super::simplex::{Simplex, VertexIds};
use crate::base::portable::MinMax;
use crate::base::stored::is_unit;

/// A distance is found to this fraction of the smaller shape's size.
const PRECISION: f64 = 2e-6;
/// How far outside the target starts, as a fraction of that size.
const TARGET_OFFSET: f64 = 0.1;
/// The normal of a cached simplex is tried first if the cosine between it and the last is above this (25°).
const RESUMED: f64 = 0.9;
/// Only curved surfaces come near this.
const MAX_ITERATIONS: usize = 48;

/// It is in `f64`, which costs no more and keeps thin simplices accurate.
pub(crate) struct MinkowskiDifference<'a> {
    pub a: &'a ConvexPart<'a>,
    pub b: &'a ConvexPart<'a>,
    /// Of the smaller shape (m).
    pub size: f64,
}

/// A supporting plane of the Minkowski difference.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SupportPlane {
    pub normal: DVec3,
    /// The penetration of the cores along the normal, negative if they are apart (m).
    pub depth: f64,
}

/// Where the last search of a pair ended, and so where the next starts. A wrong one only costs time.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct SimplexCache {
    /// Zero if there was no search.
    pub normal: Vec3A,
    ids: [VertexIds; 3],
    count: u8,
}

impl SimplexCache {
    /// For one that was deserialised.
    pub fn is_valid(&self) -> bool {
        usize::from(self.count) <= self.ids.len() && (self.normal == Vec3A::ZERO || is_unit(self.normal))
    }

    pub fn along(normal: Vec3A) -> Self {
        Self { normal, ..Self::default() }
    }
}

impl MinkowskiDifference<'_> {
    pub fn support(&self, direction: DVec3) -> DVec3 {
        self.support_vertex(direction).0
    }

    /// The plane of locally minimum depth, starting from the cache, or the first that separates the cores by more than `enough`.
    pub fn gjk(&self, cache: &mut SimplexCache, enough: f64) -> SupportPlane {
        let (precision, mut target_offset) = (PRECISION * self.size, TARGET_OFFSET * self.size);
        let mut simplex = Simplex::default();
        let (mut normal, mut reached) = self.resume(cache, &mut simplex);
        let mut best = SupportPlane { normal, depth: f64::MAX };
        for iteration in 0..MAX_ITERATIONS {
            let (point, ids) = self.support_vertex(normal);
            let depth = point.dot(normal);
            if depth < best.depth {
                best = SupportPlane { normal, depth };
            }
            let apart = best.depth < 0.0;
            if -best.depth > enough {
                break;
            } else if depth - reached > 0.5 * precision {
                simplex.push(point, ids);
            } else if iteration > 0 {
                // The target is over an edge or a vertex, and a nearer target gets round that in fewer iterations.
                target_offset *= 0.25;
            }

            let target = if apart { DVec3::ZERO } else { best.normal * (best.depth + target_offset) };
            let offset = simplex.shrink_towards(target);
            let distance = offset.length();
            let converged = match apart {
                true => distance + best.depth <= precision,
                false => {
                    (offset + best.normal * target_offset).length_squared() <= 100.0 * precision * precision
                }
            };
            if converged || distance.fmin(target_offset) <= precision {
                break;
            }
            normal = offset * -distance.recip();
            reached = (target + offset).dot(normal);
        }
        let ([a, b, c, _], count) = simplex.ids();
        *cache = SimplexCache { normal: best.normal.as_vec3a(), ids: [a, b, c], count: count.min(3) as u8 };
        best
    }

    /// Puts the cached vertices in `simplex`. Returns the normal to try first, and their extent along it.
    #[inline]
    fn resume(&self, cache: &SimplexCache, simplex: &mut Simplex) -> (DVec3, f64) {
        for &ids in &cache.ids[..usize::from(cache.count)] {
            if let (Some(a), Some(b)) = (self.a.vertex(ids[0]), self.b.vertex(ids[1])) {
                simplex.push(a.as_dvec3() - b.as_dvec3(), ids);
            }
        }
        let last = cache.normal.as_dvec3();
        let perpendicular = match *simplex.points() {
            [] => return (last, f64::MIN),
            [a] => a,
            [a, b] => a.reject_from(b - a),
            [a, b, c, ..] => (b - a).cross(c - a),
        };
        let perpendicular = perpendicular.normalize_or_zero();
        let normal = if perpendicular.dot(last).abs() > RESUMED {
            perpendicular * perpendicular.dot(last).signum()
        } else {
            last
        };
        (normal, simplex.points().iter().map(|point| point.dot(normal)).fold(f64::MIN, f64::fmax))
    }

    #[inline(always)]
    fn support_vertex(&self, direction: DVec3) -> (DVec3, VertexIds) {
        let direction = direction.as_vec3a();
        let ((a, of_a), (b, of_b)) = (self.a.support_vertex(direction), self.b.support_vertex(-direction));
        (a.as_dvec3() - b.as_dvec3(), [of_a, of_b])
    }
}
