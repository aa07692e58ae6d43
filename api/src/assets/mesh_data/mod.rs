//! A mesh on the CPU: vertices and triangles, in submeshes that each have one material.

mod adjacency;
mod bounds;
mod combine;
mod edit_log;
mod normals;
mod transform;

use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;
use std::sync::atomic::{AtomicU64, Ordering};

use b3d_render::{Influence, MeshId, MorphDelta, Vertex, Water};
use glam::Vec3;
use parry3d::partitioning::Bvh;

use self::adjacency::Adjacency;
pub(crate) use self::combine::Surface;
use self::edit_log::EditLog;
pub(crate) use self::edit_log::MeshRevision;
use self::normals::SmoothGroups;
pub(super) use self::transform::{normal_matrix, skin_vertex, transform_tangent};
use super::{GpuHandle, ModelMaterial};

/// A range of triangles with one material. Those that share a material are one draw call. The material's colour is baked
/// into the vertices.
#[derive(Clone, Default)]
pub(crate) struct Submesh {
    /// The submesh runs from here to where the next one starts.
    pub first_triangle: u32,
    pub material: Rc<ModelMaterial>,
}

/// The corners of each of some convex hulls.
pub(crate) type Hulls = Rc<[Vec<Vec3>]>;

/// A simpler mesh that is drawn in place of another, under the conditions of [`b3d_render::Level`].
#[derive(Clone)]
pub(crate) struct MeshLevel {
    pub geometry: Rc<MeshData>,
    pub error: f32,
    pub distance: f32,
}

/// A mesh's copy on the GPU, and the revision that it has.
#[derive(Default)]
pub(crate) struct MeshUpload {
    pub handle: GpuHandle<MeshId>,
    pub revision: Cell<MeshRevision>,
    /// The indices that were sent, if their order is not the mesh's own.
    pub regrouped_indices: RefCell<Option<Vec<u32>>>,
}

/// Data that is derived from the vertices and triangles. An edit of a vertex keeps most of it, and any other clears it.
#[derive(Default)]
struct MeshCache {
    log: EditLog,
    content_id: OnceCell<u64>,
    /// They contain every vertex, and are exact unless they are marked as loose.
    bounds: Cell<Option<(Vec3, Vec3)>>,
    has_loose_bounds: Cell<bool>,
    joint_bounds: OnceCell<Vec<Option<(Vec3, Vec3)>>>,
    morph_reaches: OnceCell<Vec<Vec3>>,
    adjacency: OnceCell<Adjacency>,
    bvh: RefCell<Option<(Rc<Bvh>, MeshRevision)>>,
    smooth_groups: Option<SmoothGroups>,
    /// The latest convex decomposition, and the limit on its number of hulls.
    hulls: RefCell<Option<(usize, Hulls)>>,
    /// As it is, and with tangents for every part.
    uploads: [MeshUpload; 2],
}

/// A mesh is copied only to be edited, so the copy starts with nothing.
impl Clone for MeshCache {
    fn clone(&self) -> Self {
        Self::default()
    }
}

#[derive(Clone)]
pub(crate) struct MeshData {
    vertices: Vec<Vertex>,
    /// One for each vertex if it has a skin, and else none.
    influences: Vec<Influence>,
    morph_deltas: Vec<MorphDelta>,
    triangles: Vec<[u32; 3]>,
    /// Never empty.
    parts: Vec<Submesh>,
    /// From the finest.
    levels: Vec<MeshLevel>,
    cache: MeshCache,
    /// How many times an upload of it has had to be replaced.
    outdated_uploads: Cell<u8>,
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
            outdated_uploads: Cell::new(0),
            morph_deltas: Vec::new(),
            levels: Vec::new(),
        }
    }

    pub(super) fn deformable(self, influences: Vec<Influence>, morph_deltas: Vec<MorphDelta>) -> Self {
        Self { influences, morph_deltas, ..self }
    }

    pub fn morph_deltas(&self) -> &[MorphDelta] {
        &self.morph_deltas
    }

    /// Whether it has a skin or morph targets.
    pub fn is_deformable(&self) -> bool {
        !self.influences.is_empty() || !self.morph_deltas.is_empty()
    }

    /// Whether a pose of `other` has all that this needs.
    pub fn can_be_posed_as(&self, other: &Self) -> bool {
        let last_target = |mesh: &Self| mesh.morph_deltas.iter().map(|delta| delta.target).max();
        !other.is_deformable()
            || self.is_deformable()
                && self.influences.is_empty() == other.influences.is_empty()
                && self.joint_bounds().len() <= other.joint_bounds().len()
                && last_target(self) <= last_target(other)
    }

    pub fn levels(&self) -> &[MeshLevel] {
        &self.levels
    }

    pub fn set_levels(&mut self, levels: Vec<MeshLevel>) {
        self.cache.uploads = Default::default();
        self.levels = levels;
    }

    /// The positions of a triangle's corners.
    pub fn corners(&self, triangle: u32) -> [Vec3; 3] {
        self.triangles[triangle as usize].map(|index| self.vertices[index as usize].position)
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

    /// The settings of its first part that is water.
    pub fn water(&self) -> Option<Water> {
        self.parts.iter().find_map(|part| part.material.factors.water)
    }

    /// For every part that is water. It drops any levels of detail, which have materials of their own.
    pub fn set_water(&mut self, water: Water) {
        self.set_levels(Vec::new());
        for part in self.parts.iter_mut().filter(|part| part.material.factors.water.is_some()) {
            Rc::make_mut(&mut part.material).factors.water = Some(water);
        }
    }

    pub fn uploads(&self) -> &[MeshUpload; 2] {
        &self.cache.uploads
    }

    pub fn drop_uploads(&self) {
        let was_uploaded = self.cache.uploads.iter().any(|upload| upload.handle.is_uploaded());
        self.outdated_uploads.update(|count| count.saturating_add(was_uploaded.into()));
        self.cache.uploads.iter().for_each(|upload| upload.handle.clear());
    }

    /// Whether it keeps changing while it is drawn, as a flag does.
    pub fn is_dynamic(&self) -> bool {
        self.outdated_uploads.get() > 2
    }

    /// For an edit of more than single vertices.
    fn invalidate(&mut self) {
        self.drop_uploads();
        self.levels.clear();
        self.cache = MeshCache::default();
    }

    /// An id that changes with every edit, so that equal ids imply equal vertices and triangles.
    pub fn content_id(&self) -> u64 {
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);
        *self.cache.content_id.get_or_init(|| NEXT_ID.fetch_add(1, Ordering::Relaxed))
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

    /// Edits one vertex, in a time that does not depend on the size of the mesh. It drops any levels of detail.
    pub fn edit_vertex(&mut self, index: u32, edit: impl FnOnce(&mut Vertex)) {
        let vertex = &mut self.vertices[index as usize];
        let old = *vertex;
        edit(vertex);
        let new = *vertex;
        if new.normal != old.normal {
            self.cache.smooth_groups = None;
        }
        self.log_edit(index, old, new);
    }

    fn log_edit(&mut self, index: u32, old: Vertex, new: Vertex) {
        if new == old {
            return;
        }
        if !self.levels.is_empty() {
            self.set_levels(Vec::new());
        }
        let has_moved = new.position != old.position;
        if has_moved {
            self.cache.content_id.take();
            self.cache.joint_bounds.take();
            self.cache.hulls.take();
            self.update_bounds(old.position, new.position);
        }
        if self.cache.log.push(index, has_moved, self.vertices.len()) {
            // So many edits pay for exact bounds.
            self.cache.bounds.take();
        }
    }

    /// Takes the positions of some vertices from a mesh that has the same triangles. It is for a body's copy, which is never drawn.
    pub fn follow(&mut self, source: &Self, moved: &[u32]) {
        self.invalidate();
        moved.iter().for_each(|&index| {
            self.vertices[index as usize].position = source.vertices[index as usize].position
        });
    }
}
