//! What the narrow phase keeps for a pair of shapes: GJK's simplex, the triangles near a convex shape, or the
//! last contacts of two meshes.

use super::TriangleCache;
use crate::geometry::SimplexCache;
use crate::geometry::pairs::Untangler;

/// It is valid for one pair of shapes. When either changes, start from the default again.
#[derive(Clone, Debug)]
pub(crate) struct ShapeCache(Cached);

#[derive(Clone, Debug)]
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
