//! A mesh on the CPU: vertices and triangles, in submeshes that each have one material.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;
use std::sync::atomic::{AtomicU64, Ordering};

use b3d_render::{Influence, MeshId, Vertex};
use glam::{Vec3, Vec4};
use parry3d::bounding_volume::Aabb;
use parry3d::partitioning::{Bvh, BvhBuildStrategy};
use rustc_hash::FxHashMap;

use super::{GpuHandle, ModelMaterial};

/// A range of triangles with one material, and so one draw call. The material's colour is baked into the
/// vertices.
#[derive(Clone, Default)]
pub(crate) struct Submesh {
    /// The submesh runs from here to where the next one starts.
    pub first_triangle: u32,
    pub material: Rc<ModelMaterial>,
}

/// The corners of each of some convex hulls.
pub(crate) type Hulls = Rc<[Vec<Vec3>]>;

/// Data that is derived from the vertices and triangles. Any edit clears it.
#[derive(Clone, Default)]
struct MeshCache {
    content_id: OnceCell<u64>,
    bounds: OnceCell<(Vec3, Vec3)>,
    joint_bounds: OnceCell<Vec<Option<(Vec3, Vec3)>>>,
    bvh: OnceCell<Rc<Bvh>>,
    /// The latest convex decomposition, and the limit on its number of hulls.
    hulls: RefCell<Option<(usize, Hulls)>>,
    /// As it is, and with tangents for every part.
    gpu_handles: [GpuHandle<MeshId>; 2],
}

#[derive(Clone)]
pub(crate) struct MeshData {
    vertices: Vec<Vertex>,
    /// One for each vertex if it has a skin, and else none.
    influences: Vec<Influence>,
    triangles: Vec<[u32; 3]>,
    /// Never empty.
    parts: Vec<Submesh>,
    cache: MeshCache,
    /// How many times it has been edited after an upload.
    outdated_uploads: u8,
}

impl Default for MeshData {
    fn default() -> Self {
        Self::new(Vec::new(), Vec::new(), Vec::new())
    }
}

impl MeshData {
    pub const MAX_VERTICES: usize = b3d_physics::MAX_VERTICES;
    pub const MAX_TRIANGLES: usize = b3d_physics::MAX_TRIANGLES;

    /// With no `parts`, all the triangles are one plain part.
    pub(super) fn new(vertices: Vec<Vertex>, triangles: Vec<[u32; 3]>, mut parts: Vec<Submesh>) -> Self {
        if parts.is_empty() {
            parts.push(Submesh::default());
        }
        Self {
            vertices,
            influences: Vec::new(),
            triangles,
            parts,
            cache: MeshCache::default(),
            outdated_uploads: 0,
        }
    }

    pub(super) fn skinned(self, influences: Vec<Influence>) -> Self {
        Self { influences, ..self }
    }

    pub fn influences(&self) -> &[Influence] {
        &self.influences
    }

    pub fn vertices(&self) -> &[Vertex] {
        &self.vertices
    }

    pub fn triangles(&self) -> &[[u32; 3]] {
        &self.triangles
    }

    /// Each part, with the number of the triangle after its last.
    pub fn parts(&self) -> impl Iterator<Item = (&Submesh, u32)> {
        let ends =
            self.parts[1..].iter().map(|next| next.first_triangle).chain([self.triangles.len() as u32]);
        self.parts.iter().zip(ends)
    }

    pub fn gpu_handle(&self, always_tangents: bool) -> &GpuHandle<MeshId> {
        &self.cache.gpu_handles[usize::from(always_tangents)]
    }

    /// Whether it keeps changing while it is drawn, as a flag does.
    pub fn is_dynamic(&self) -> bool {
        self.outdated_uploads > 2
    }

    fn invalidate(&mut self) {
        let was_uploaded = self.cache.gpu_handles.iter().any(GpuHandle::is_uploaded);
        self.outdated_uploads = self.outdated_uploads.saturating_add(was_uploaded.into());
        self.cache = MeshCache::default();
    }

    /// An id that changes with every edit, so that equal ids imply equal vertices and triangles.
    pub fn content_id(&self) -> u64 {
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);
        *self.cache.content_id.get_or_init(|| NEXT_ID.fetch_add(1, Ordering::Relaxed))
    }

    /// The AABB of the vertices, as its minimum and maximum; zeros if there are none.
    pub fn bounds(&self) -> (Vec3, Vec3) {
        *self.cache.bounds.get_or_init(|| {
            let corners = self.vertices.iter().map(|vertex| (vertex.position, vertex.position));
            corners.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or_default()
        })
    }

    /// By joint of its skin: the AABB of the vertices that it moves, if there are any.
    pub fn joint_bounds(&self) -> &[Option<(Vec3, Vec3)>] {
        self.cache.joint_bounds.get_or_init(|| {
            let mut bounds = Vec::new();
            for (&Vertex { position, .. }, influence) in self.vertices.iter().zip(&self.influences) {
                for (joint, _) in influence.joints.into_iter().zip(influence.weights).filter(|it| it.1 > 0.0)
                {
                    bounds.resize(bounds.len().max(usize::from(joint) + 1), None);
                    let (min, max) = bounds[usize::from(joint)].get_or_insert((position, position));
                    (*min, *max) = (position.min(*min), position.max(*max));
                }
            }
            bounds
        })
    }

    /// A BVH whose leaves are triangle indices.
    pub fn bvh(&self) -> &Bvh {
        self.cache.bvh.get_or_init(|| {
            let bounds = |corners: &[u32; 3]| {
                Aabb::from_points(corners.map(|index| self.vertices[index as usize].position))
            };
            Rc::new(Bvh::from_iter(BvhBuildStrategy::Binned, self.triangles.iter().map(bounds).enumerate()))
        })
    }

    /// Its convex decomposition into at most `max_hulls`, which `find` makes unless it is known.
    pub fn hulls<E>(&self, max_hulls: usize, find: impl FnOnce() -> Result<Hulls, E>) -> Result<Hulls, E> {
        let known = self.cache.hulls.take().filter(|known| known.0 == max_hulls);
        let hulls = known.map_or_else(find, |known| Ok(known.1))?;
        self.cache.hulls.replace(Some((max_hulls, hulls.clone())));
        Ok(hulls)
    }

    /// In a skinned mesh, the new vertex is bound to the first joint.
    pub fn push_vertex(&mut self, vertex: Vertex) {
        self.invalidate();
        if !self.influences.is_empty() {
            self.influences.push(Influence::rigid(0));
        }
        self.vertices.push(vertex);
    }

    /// Adds to the last part. The corners must be vertices of this geometry.
    pub fn push_triangle(&mut self, corners: [u32; 3]) {
        self.invalidate();
        self.triangles.push(corners);
    }

    pub fn vertex_mut(&mut self, index: u32) -> &mut Vertex {
        self.invalidate();
        &mut self.vertices[index as usize]
    }

    /// Gives each vertex the mean normal of its triangles, weighted by their angles there.
    ///
    /// Vertices that had the same position and normal count as one, so the seam of a sphere stays
    /// smooth and the edges of a cube stay sharp.
    pub fn update_normals(&mut self) {
        self.invalidate();
        let mut first_alike = FxHashMap::default();
        let representative_of = |(index, vertex): (usize, &Vertex)| {
            let key =
                [vertex.position, vertex.normal].map(|vector| (vector + 0.0).to_array().map(f32::to_bits));
            if vertex.normal == Vec3::ZERO { index } else { *first_alike.entry(key).or_insert(index) }
        };
        let representatives: Vec<usize> = self.vertices.iter().enumerate().map(representative_of).collect();

        let mut sums = vec![Vec3::ZERO; self.vertices.len()];
        for triangle in &self.triangles {
            let corners = triangle.map(|index| self.vertices[index as usize].position);
            let edges = [0, 1, 2].map(|from| (corners[(from + 1) % 3] - corners[from]).normalize_or_zero());
            let normal = edges[0].cross(edges[1]).normalize_or_zero();
            for (corner, &index) in triangle.iter().enumerate() {
                let angle = (-edges[corner].dot(edges[(corner + 2) % 3])).clamp(-1.0, 1.0).acos();
                sums[representatives[index as usize]] += normal * angle;
            }
        }
        for (vertex, representative) in self.vertices.iter_mut().zip(representatives) {
            vertex.normal = sums[representative].normalize_or_zero();
            vertex.tangent = Vec4::ZERO;
        }
    }
}
