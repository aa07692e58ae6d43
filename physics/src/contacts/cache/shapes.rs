//! What the narrow phase keeps for a pair of shapes: GJK's simplex, the triangles near a convex shape, or the
//! last contacts of two meshes.

use serde::{Deserialize, Serialize};

use super::TriangleCache;
use crate::geometry::SimplexCache;
use crate::geometry::pairs::Untangler;
use crate::geometry::shape::Geometry;

/// It is valid for one pair of shapes. When either changes, start from the default again.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct ShapeCache(Cached);

#[derive(Clone, Debug, Serialize, Deserialize)]
enum Cached {
    Simplex(SimplexCache),
    Triangles(TriangleCache),
    Meshes(Box<Untangler>),
}

impl Default for ShapeCache {
    fn default() -> Self {
        Self(Cached::Simplex(SimplexCache::default()))
    }
}

impl ShapeCache {
    /// For one that was deserialised.
    pub fn is_valid(&self, [a, b]: [&Geometry; 2]) -> bool {
        match &self.0 {
            Cached::Simplex(simplex_cache) => simplex_cache.is_valid(),
            Cached::Triangles(triangles) => a.is_surface() && b.is_convex() && triangles.is_valid(a),
            Cached::Meshes(untangler) => a.is_surface() && b.is_surface() && untangler.is_valid(),
        }
    }

    #[inline]
    pub fn simplex_cache(&mut self) -> &mut SimplexCache {
        let Cached::Simplex(simplex_cache) = &mut self.0 else { unreachable!("a mesh stays a mesh") };
        simplex_cache
    }

    pub fn untangler(&mut self) -> &mut Untangler {
        if let Cached::Simplex(_) = self.0 {
            self.0 = Cached::Meshes(Box::default());
        }
        let Cached::Meshes(untangler) = &mut self.0 else { unreachable!("it was just made one") };
        untangler
    }

    #[inline]
    pub fn triangles(&mut self) -> &mut TriangleCache {
        if let Cached::Simplex(_) = self.0 {
            self.0 = Cached::Triangles(TriangleCache::default());
        }
        let Cached::Triangles(triangles) = &mut self.0 else { unreachable!("it was just made one") };
        triangles
    }

    /// Prefetches its triangles.
    #[inline]
    pub fn prefetch(&self) {
        if let Cached::Triangles(triangles) = &self.0 {
            triangles.prefetch();
        }
    }
}
