//! What a pair of shapes remembers from one look to the next.

use parry3d::bounding_volume::{Aabb, BoundingVolume};

use super::convex::Triangle;
use super::gjk::Hint;
use crate::shape::Mesh;

/// How much further than needed the triangles are fetched, as a share of the shape's size.
const FETCH_MARGIN: f32 = 0.25;

/// It holds for one pair of shapes: when either changes, start from the default again.
#[derive(Clone, Debug, Default)]
pub(crate) struct PairCache {
    pub(super) hint: Hint,
    nearby: Option<Box<NearbyTriangles>>,
}

/// The triangles near a shape, fetched again only when it has left the region that they cover.
#[derive(Clone, Debug, Default)]
struct NearbyTriangles {
    region: Option<Aabb>,
    /// Copies, since in the mesh each would be several cache misses away.
    triangles: Vec<Triangle>,
}

impl PairCache {
    /// At least the triangles whose bounds meet `needed`, in the mesh's own space.
    pub(super) fn triangles(&mut self, mesh: &Mesh, needed: &Aabb) -> &[Triangle] {
        let NearbyTriangles { region, triangles } = &mut **self.nearby.get_or_insert_default();
        if !region.is_some_and(|region| region.contains(needed)) {
            let region = region.insert(needed.loosened(FETCH_MARGIN * needed.half_extents().max_element()));
            triangles.clear();
            mesh.tree.visit(region, |index| triangles.push(Triangle::of(mesh, index)));
        }
        triangles
    }
}
